#pragma once

#include "core/measure/grid_windows.h"

#include <glm/vec2.hpp>

#include <array>
#include <functional>

namespace tellurion {

/// From the samples of one grid to those of another.
struct GridMap {
    std::function<std::optional<GridPoint>(GridPoint)> find;
    double turnColumns = 0; ///< round the other grid, if it is in degrees
    double marginCells = 0; ///< how far a patch's corners lie beyond the centres of its cells
};

/// Some cells, with what a few probes tell of their places on the other grid.
struct BilinearPatch {
    GridWindow cells;
    std::array<glm::dvec2, 4> corners{}; ///< top left, top right, bottom left, bottom right
    bool isFound = false;                ///< at any probe
    bool isWhole = true;                 ///< at every probe; the rest means nothing without it
    glm::dvec2 bend{0};                  ///< the most by which at() misses, along each axis
    glm::dvec2 low{INFINITY};
    glm::dvec2 high{-INFINITY};

    glm::dvec2 at(glm::dvec2 fraction) const
    {
        return glm::mix(glm::mix(corners[0], corners[1], fraction.x),
                        glm::mix(corners[2], corners[3], fraction.x), fraction.y);
    }
};

/// Offers `take` a patch of the cells, and the quarters of each that it refuses, down to single
/// cells. Cells that are not `wanted` are passed over before they are probed.
void splitUntilBilinear(const GridWindow &cells, const GridMap &map,
                        const std::function<bool(const BilinearPatch &)> &take,
                        const std::function<bool(const GridWindow &)> &isWanted = {});

} // namespace tellurion
