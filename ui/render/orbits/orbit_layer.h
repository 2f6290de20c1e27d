#pragma once

#include "ui/render/layer_renderer.h"
#include "ui/render/orbits/body_cloud.h"
#include "ui/render/orbits/globes.h"
#include "ui/render/orbits/trail_view.h"

namespace tellurion {

struct Shot;

/// Draws the solar system, and the sky of a camera on the ground. Panels ask it about the date that
/// it shows.
class OrbitLayer : public LayerRenderer {
public:
    explicit OrbitLayer(Renderer &renderer);

    std::optional<BodyPlaces> settle(const Scene &scene, Quality quality, Task &task) override;
    void prepare(Frame &frame, std::vector<SharedBuffer *> &buffers) override;
    void compute(Frame &frame) override;
    void draw(Frame &frame) override;
    void paint(Frame &frame, Overlay &overlay) override;
    bool isBusy() const override { return m_playback.job() || m_trail.isBusy(); }

    /// Null until a date is finished. Keep it no longer than the next frame.
    const Snapshot *shown() const { return m_playback.shown().get(); }
    /// The work towards the scene's date, if any is under way.
    std::shared_ptr<JobWatch> job() const { return m_playback.job(); }

    /// The body that bodies.selected names in the system that is shown.
    std::optional<std::size_t> selected() const
    {
        return shown() ? m_selection.body : std::nullopt;
    }
    /// The value of bodies.selected for a body. That value then needs no search.
    QString nameToSelect(std::size_t body);
    /// The body that a picture shows at a place, in points. Planets go before small bodies.
    std::optional<std::size_t> pick(const Shot &shot, QPointF place) const;
    /// Of the small bodies that the filters let through; empty if there are no small bodies.
    std::optional<OrbitDensity> density(const DensityRange &range) const;
    /// As the last frame had it.
    const BodyStyle &style() const { return m_style; }

private:
    struct Selection {
        QString name = "none";
        std::optional<std::size_t> body;
    };

    void adoptSystem();
    void readSettings(const Frame &frame);
    ShownBodies shownBodies() const { return {*shown()->small(), shown()->massive()[0], m_style}; }
    bool drawsCloud() const { return !m_planets.empty() && !m_stargazer && shown()->small(); }
    void drawCloud(const Frame &frame, const Screen &screen, double opacity, bool isDepthNeeded);
    void addLines(const Frame &frame, const Screen &screen, const Sky &sky);
    void markBodies(const Frame &frame, const Screen &screen, const Sky &sky);
    void mark(const Screen &screen, std::size_t body, const glm::vec3 &ink);
    void paintSeparation(Overlay &overlay, std::size_t body, std::size_t centre) const;
    std::optional<glm::dvec3> placeOf(std::size_t body) const;

    SharedDevice &m_device;
    Playback m_playback;
    TrailView m_trail;
    std::shared_ptr<const SolarSystem> m_system; ///< that the next three are of
    std::vector<PlanetLooks> m_looks;
    Selection m_selection;
    std::unique_ptr<SharedBuffer> m_vertices;
    BodyStyle m_style;

    /// Of the last frame. There are no planets if it showed no orbits.
    std::vector<Planet> m_planets;
    std::optional<Stargazer> m_stargazer;
    std::vector<Label> m_labels;     ///< of bodies, the most important first
    std::vector<Label> m_lineLabels; ///< of lines, which give way to those

    BodyCloud m_cloud;
    Globes m_globes;
    Strokes m_strokes;
};

} // namespace tellurion
