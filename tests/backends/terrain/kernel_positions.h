#pragma once

#include "backends/engines/terrain/terrain_placement.h"
#include "backends/kernels/prelude.h"

namespace tellurion::test {
namespace kernel {
#include "backends/kernels/terrain_place.h"
}

/// Where the kernels put a sample of the lattice, in the layer's frame.
inline glm::dvec3 drawnPosition(const TerrainPlacement &placement, glm::ivec2 sample,
                                double heightMetres)
{
    const Float3 local = kernel::samplePosition(&placement.forKernels(), placement.knots().data(),
                                                sample.x, sample.y, float(heightMetres));
    return placement.origin() + placement.axes() * glm::dvec3(local.x, local.y, local.z);
}

} // namespace tellurion::test
