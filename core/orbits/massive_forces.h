#pragma once

#include "core/base/vector_clones.h"
#include "core/orbits/ephemeris.h"

namespace tellurion {

inline constexpr int nodeCount = 8;

/// One number at each node of a collocation step.
using NodeValues = double __attribute__((vector_size(nodeCount * sizeof(double))));

struct alignas(sizeof(NodeValues)) NodeVector {
    NodeValues axis[3] = {};
};

/// One vector for each massive body.
using NodeVectors = std::vector<NodeVector>;

/// Newton's gravity, Earth's J2 about `earthPole`, and the Moon's figure and tidal recession.
/// Accelerations are in au/day².
void classicalAccelerations(const Ephemeris &system, const glm::dvec3 &earthPole,
                            const NodeVectors &positions, NodeVectors &accelerations);

/// What the Einstein-Infeld-Hoffmann equations add to `classical`. A body under a billionth of the
/// Sun's mass feels these terms but is no source of them.
void relativisticAccelerations(const Ephemeris &system, const NodeVectors &positions,
                               const NodeVectors &velocities, const NodeVectors &classical,
                               NodeVectors &accelerations);

} // namespace tellurion
