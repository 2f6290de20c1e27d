#pragma once

#include "backends/engines/sky/sky_placer.h"
#include "backends/shared_device.h"
#include "ui/render/orbits/labels.h"
#include "ui/render/orbits/sky.h"

namespace tellurion {

class Renderer;
class ViewSkyline;
struct DrawnView;
struct EarthShadow;

/// What an eye on the ground sees beside the planets: the stars, a grid of right ascension and
/// declination, and the small bodies. The steps are those of a RenderPass, and after prepare()
/// without a groundObserver they do nothing.
class StarSky {
public:
    explicit StarSky(Renderer &renderer);

    /// `vertices` has room for a SkyVertex for each small body. Null if there are none.
    void prepare(const Frame &frame, const std::optional<GroundObserver> &groundObserver,
                 SharedBuffer *vertices, std::vector<SharedBuffer *> &buffers);
    void compute(const Frame &frame);
    /// Needs blending on, and the planets drawn.
    void draw(const Frame &frame, const Screen &screen, const Sky &sky, const EarthShadow &shadow,
              Strokes &strokes, std::vector<Label> &labels);
    void paint(const Frame &frame, Overlay &overlay) const;

    /// Whether the terrain hides a far place. It asks the heights and not the picture, so that all
    /// tiles agree.
    bool hides(const Frame &frame, const glm::dvec3 &world) const;

private:
    void askSkyline(const Frame &frame);
    glm::dvec3 farPlace(const glm::dvec3 &direction) const;
    void addStars(const Frame &frame, const Screen &screen, double glare, Strokes &strokes,
                  std::vector<Label> &labels) const;
    void addMassiveAsteroids(const Frame &frame, const glm::vec4 &ink, Strokes &strokes,
                             std::vector<Label> &labels) const;
    void addHorizonGrid(const Frame &frame, const glm::vec4 &color, Strokes &strokes,
                        std::vector<Label> &labels) const;
    void addGrid(const Screen &screen, const glm::vec4 &color, Strokes &strokes,
                 std::vector<Label> &labels) const;

    SharedDevice &m_device;
    ViewSkyline &m_skyline;
    std::weak_ptr<const SolarSystem> m_placed; ///< that the placer is of
    std::optional<SkyPlacer> m_placer;
    std::optional<GlProgram> m_program;

    /// Of the frame.
    std::optional<GroundObserver> m_groundObserver;
    SkyObserver m_observer{};
    SharedBuffer *m_vertices = nullptr;
    std::optional<double> m_exaggeration; ///< of the terrain underfoot
    bool m_showsBodies = false;
};

/// The small body that a view from the ground draws nearest to a place, in points, if one is near.
std::optional<BodyIndex> pickInSky(Device &device, const DrawnView &drawn, const Snapshot &snapshot,
                                   double limit, QPointF place);

/// Whether bodies' tracks run over the horizon through the night. The grid is then the horizon's
/// too: over one of RA and Dec, such a track would seem to cross the stars.
bool showsNightTrack(const Frame &frame);

} // namespace tellurion
