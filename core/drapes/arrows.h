#pragma once

#include "core/drapes/ground_labels.h"
#include "core/geodata/raster.h"
#include "core/geodata/vectors.h"

namespace tellurion {

/// Arrows of two components, on a lattice over a terrain.
struct ArrowField {
    std::shared_ptr<const Terrain> terrain;
    std::shared_ptr<const Values> layer = {}; ///< there is none where this has no value
    std::shared_ptr<const Terrain> x = {};    ///< along the axes of their own map
    std::shared_ptr<const Terrain> y = {};
    bool pointsEastAndNorth = false; ///< whatever those axes are
    std::shared_ptr<const Vectors> clip = {};
    glm::dvec2 spacingCells{1};
    glm::ivec4 window{0}; ///< its corner and size, in steps of that spacing

    bool operator==(const ArrowField &) const = default;
};

struct Arrow {
    GridPoint point;
    GridPoint ahead; ///< a little further along it
    double heightMetres = 0;
    double magnitude = 0;
};

/// May wait for a file. Throws Error or Cancelled.
std::vector<Arrow> arrowsOf(const ArrowField &field, Task &task);

} // namespace tellurion
