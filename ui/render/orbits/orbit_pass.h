#pragma once

#include "ui/render/orbits/globes.h"
#include "ui/render/orbits/risk_view.h"
#include "ui/render/orbits/sky_ellipses.h"
#include "ui/render/orbits/star_sky.h"
#include "ui/render/orbits/trail_view.h"
#include "ui/render/render_pass.h"

namespace tellurion {

class GlTimer;

/// Draws the solar system, and the sky of a camera on the ground.
class OrbitPass : public RenderPass {
public:
    explicit OrbitPass(Renderer &renderer);

    void prepare(Frame &frame, std::vector<SharedBuffer *> &buffers) override;
    void compute(Frame &frame) override;
    void drawBackdrop(Frame &frame) override;
    void draw(Frame &frame) override;
    void paint(Frame &frame, Overlay &overlay) override;
    bool isBusy() const override { return m_globes.isBusy(); }

private:
    /// The selected body, or a pinned one.
    struct Subject {
        BodyIndex body;
        std::optional<std::size_t> pin = {}; ///< its place among the pinned, unless it is selected
        const TrailView *trail = nullptr;    ///< without one, its osculating orbit stands in
    };

    void adoptSystem(const Frame &frame);
    void readSettings(const Frame &frame);
    void chooseSubjects(const Frame &frame);
    bool isSubject(BodyIndex body) const;
    bool isMajor(BodyIndex body) const
    {
        return body.isMassive() && m_looks[body.massive()].isMajor;
    }
    glm::vec3 inkOfSubject(const Subject &subject, const Screen &screen, const Sky &sky) const;
    bool drawsCloud() const { return !m_planets.empty() && !m_groundObserver && m_shown->small(); }
    bool explainsCloud(const Frame &frame) const;
    void drawCloud(const Frame &frame, const Screen &screen, double opacity, bool isDepthNeeded);
    void addLines(const Frame &frame, const Screen &screen, const Sky &sky);
    void markBodies(const Frame &frame, const Screen &screen, const Sky &sky);
    void mark(const Screen &screen, BodyIndex body, const glm::vec3 &ink, bool isEssential);
    void paintSeparation(Overlay &overlay, BodyIndex body, BodyIndex centre) const;
    std::optional<glm::dvec3> placeOf(BodyIndex body) const;

    SharedDevice &m_device;
    GlTimer &m_timer;
    bool m_isSoftware;
    const OrbitModel &m_orbits;
    Trails &m_trails;
    const Snapshot *m_shown = nullptr;           ///< during a frame
    std::weak_ptr<const Snapshot> m_counted;     ///< whose kernels a frame's statistics hold
    std::deque<TrailView> m_trailViews;          ///< by slot
    std::shared_ptr<const SolarSystem> m_system; ///< that the next two are of
    std::vector<PlanetLooks> m_looks;
    std::unique_ptr<SharedBuffer> m_vertices;
    BodyStyle m_style;
    std::optional<BodyIndex> m_selected;

    /// Of the last frame. There are no planets if it showed no orbits.
    std::vector<Planet> m_planets;
    std::optional<GroundObserver> m_groundObserver;
    std::vector<Subject> m_subjects;
    unsigned m_classesInView = 0;
    std::vector<Label> m_labels;     ///< of bodies, the most important first
    std::vector<Label> m_lineLabels; ///< of lines, which give way to those
    std::vector<QLineF> m_lines;

    BodyCloud m_cloud;
    Globes m_globes;
    Strokes m_strokes;
    StarSky m_stars;
    Spreads &m_spreads;
    RiskView m_risk;
};

} // namespace tellurion
