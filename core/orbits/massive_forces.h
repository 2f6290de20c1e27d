#pragma once

#include "core/orbits/node_vectors.h"

namespace tellurion {

/// What one body does to another.
struct Pull {
    std::size_t on;
    std::size_t from;
};

/// Newton's gravity, Earth's J2 about `earthPole`, and the Moon's figure and tidal recession.
/// Accelerations are in au/day².
void classicalAccelerations(const Ephemeris &system, const glm::dvec3 &earthPole,
                            const NodeVectors &positions, NodeVectors &accelerations);

/// Adds the terms of the Earth and the Moon alone. The J2 acts on the first `count` bodies.
void addFigures(const Ephemeris &system, const glm::dvec3 &earthPole, std::size_t count,
                const NodeVectors &positions, NodeVectors &accelerations);

/// What the Einstein-Infeld-Hoffmann equations add to `classical`, through these pulls.
void relativisticAccelerations(const Ephemeris &system, std::span<const Pull> pulls,
                               const NodeVectors &positions, const NodeVectors &velocities,
                               const NodeVectors &classical, NodeVectors &accelerations);

} // namespace tellurion
