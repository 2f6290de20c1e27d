// The point-mass equations are those of Park et al., The JPL Planetary and Lunar Ephemerides DE440
// and DE441 (2021), with β = γ = 1.
#include "core/orbits/massive_forces.h"

#include "core/orbits/constants.h"
#include "core/orbits/frames.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

[[gnu::always_inline]] inline void addOblateness(std::span<const Body> bodies, std::size_t earth,
                                                 const glm::dvec3 &earthPole,
                                                 const NodeVectors &positions,
                                                 NodeVectors &accelerations)
{
    NodeVector pole;
    for (int axis = 0; axis < 3; ++axis)
        pole.axis[axis] += earthPole[axis];
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (i == earth)
            continue;
        const NodeVector offset = positions[i] - positions[earth];
        const NodeValues inverse = inverseLength(offset);
        const NodeValues inverse2 = inverse * inverse;
        const NodeValues z = dotAtNodes(offset, pole);
        const NodeValues scale =
            1.5 * earthJ2 * earthRadiusAu * earthRadiusAu * inverse2 * inverse2 * inverse;
        NodeVector field;
        addScaled(field, 5 * z * z * inverse2 - 1, offset);
        addScaled(field, -2.0 * z, pole);
        addScaled(accelerations[i], bodies[earth].gm * scale, field);
        addScaled(accelerations[earth], -bodies[i].gm * scale, field);
    }
}

/// The Moon keeps its long axis towards the Earth, so its figure only strengthens their pull. The
/// tides push it along its orbit, by as much as slows its mean motion 26″ a century squared.
[[gnu::always_inline]] inline void addLunarTerms(const std::vector<Body> &bodies, std::size_t earth,
                                                 std::size_t moon, const NodeVectors &positions,
                                                 NodeVectors &accelerations)
{
    constexpr double j2 = 2.0321e-4;
    constexpr double c22 = 2.238e-5;
    constexpr double radiusAu = 1738 / kilometresPerAu;
    constexpr double meanDistanceAu = 384400 / kilometresPerAu;
    constexpr double slowing = 26.0 / 206264.8 / (36525.0 * 36525.0);
    static const glm::dvec3 pole = eclipticToIcrf(glm::dvec3(0, 0, 1));

    const double gm = bodies[earth].gm + bodies[moon].gm;
    const NodeVector offset = positions[moon] - positions[earth];
    const NodeValues inverse = inverseLength(offset);
    const NodeValues inverse2 = inverse * inverse;
    const NodeValues nearness2 = meanDistanceAu * meanDistanceAu * inverse2;
    NodeVector relative;
    addScaled(relative,
              -gm * (1.5 * j2 + 9 * c22) * radiusAu * radiusAu * inverse2 * inverse2 * inverse,
              offset);
    for (int axis = 0; axis < 3; ++axis) {
        const int next = (axis + 1) % 3;
        const int last = (axis + 2) % 3;
        relative.axis[axis] += slowing / 3 * nearness2 * nearness2 * nearness2 * nearness2
                               * (pole[next] * offset.axis[last] - pole[last] * offset.axis[next]);
    }
    addScaled(accelerations[moon], bodies[earth].gm / gm, relative);
    addScaled(accelerations[earth], -bodies[moon].gm / gm, relative);
}

} // namespace

WITH_AND_WITHOUT_AVX2 void classicalAccelerations(const Ephemeris &system,
                                                  const glm::dvec3 &earthPole,
                                                  const NodeVectors &positions,
                                                  NodeVectors &accelerations)
{
    const std::vector<Body> &bodies = system.bodies();
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        NodeVector sum;
        for (std::size_t j = 0; j < i; ++j) {
            const NodeVector offset = positions[j] - positions[i];
            const NodeValues inverse = inverseLength(offset);
            const NodeValues cube = inverse * inverse * inverse;
            addScaled(sum, bodies[j].gm * cube, offset);
            addScaled(accelerations[j], -bodies[i].gm * cube, offset);
        }
        accelerations[i] = sum;
    }
    addFigures(system, earthPole, bodies.size(), positions, accelerations);
}

WITH_AND_WITHOUT_AVX2 void addFigures(const Ephemeris &system, const glm::dvec3 &earthPole,
                                      std::size_t count, const NodeVectors &positions,
                                      NodeVectors &accelerations)
{
    const std::vector<Body> &bodies = system.bodies();
    const std::optional<std::size_t> earth = system.earth();
    const std::optional<std::size_t> moon = system.moon();
    if (earth)
        addOblateness(std::span(bodies).first(count), *earth, earthPole, positions, accelerations);
    if (earth && moon)
        addLunarTerms(bodies, *earth, *moon, positions, accelerations);
}

WITH_AND_WITHOUT_AVX2 void
relativisticAccelerations(const Ephemeris &system, std::span<const Pull> pulls,
                          const NodeVectors &positions, const NodeVectors &velocities,
                          const NodeVectors &classical, NodeVectors &accelerations)
{
    const std::vector<Body> &bodies = system.bodies();
    std::vector<NodeValues> potentials(bodies.size());
    for (const auto &[i, j] : pulls)
        potentials[i] += bodies[j].gm * inverseLength(positions[j] - positions[i]);

    std::ranges::fill(accelerations, NodeVector());
    for (const auto &[i, j] : pulls) {
        const NodeVector &own = velocities[i];
        const NodeVector &other = velocities[j];
        const NodeVector offset = positions[j] - positions[i];
        const NodeValues inverse = inverseLength(offset);
        const NodeValues scale = bodies[j].gm / (lightSpeedAuPerDay * lightSpeedAuPerDay) * inverse;
        const NodeValues cube = scale * inverse * inverse;
        const NodeValues along = dotAtNodes(offset, other);
        const NodeValues bracket = -4 * potentials[i] - potentials[j] + dotAtNodes(own, own)
                                   + 2 * dotAtNodes(other, other) - 4 * dotAtNodes(own, other)
                                   - 1.5 * along * along * inverse * inverse
                                   + 0.5 * dotAtNodes(offset, classical[j]);
        NodeVector sum = accelerations[i];
        addScaled(sum, cube * bracket, offset);
        addScaled(sum, cube * (3 * along - 4 * dotAtNodes(offset, own)), own - other);
        addScaled(sum, 3.5 * scale, classical[j]);
        accelerations[i] = sum;
    }
}

} // namespace tellurion
