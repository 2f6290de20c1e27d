#pragma once

#include "backends/engines/orbits/state_buffer.h"
#include "backends/kernels/orbit_view_types.h"
#include "core/settings/orbit_view_settings.h"

#include <glm/vec2.hpp>

namespace tellurion {

class SolarSystem;
struct Pose;

/// sRGB from the lowest byte up, indexed as PaletteEntry says.
using BodyPalette = std::array<std::uint32_t, PaletteSize>;

/// The small bodies at one date, and those of them that a view shows.
struct ShownBodies {
    const StateBuffer &states;
    State sun;
    const BodyStyle &style;
};

/// Counts of bodies in DensityRows rows, from the least value up, of DensityColumns bins of a.
struct OrbitDensity {
    std::vector<std::uint32_t> byEccentricity;
    std::vector<std::uint32_t> byInclination;
};

/// Places, picks and counts the small bodies of a system where their states are: on the device.
/// One thread at a time.
class BodyViewer {
public:
    /// Builds the kernels and uploads what the bodies' colours need. The system has small bodies.
    BodyViewer(Device &device, Queue &queue, const SolarSystem &system);

    /// Queues the writing of a BodyVertex for each body. `eye` is in barycentric metres.
    void place(Queue &queue, const ShownBodies &bodies, const BodyPalette &palette, const Pose &eye,
               Buffer &vertices);
    /// A bit for each OrbitClass that has a shown body within `slopes` of the eye's axis.
    unsigned classesInView(Queue &queue, const ShownBodies &bodies, const Pose &eye,
                           glm::dvec2 slopes);
    /// The small body nearest to the direction (ray, -1) of the eye's frame, within `reach` of it.
    std::optional<std::size_t> pick(Queue &queue, const ShownBodies &bodies, const Pose &eye,
                                    glm::dvec2 ray, double reach);
    OrbitDensity count(Queue &queue, const ShownBodies &bodies, const DensityRange &range);

private:
    BodyFilter filterFor(const ShownBodies &bodies) const;

    double m_sunGm;
    std::unique_ptr<Buffer> m_traits;
    std::unique_ptr<Buffer> m_palette;
    std::unique_ptr<Buffer> m_results;
    std::optional<BodyPalette> m_uploadedPalette;
};

} // namespace tellurion
