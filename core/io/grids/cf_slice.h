#pragma once

#include "core/io/grids/cf_axes.h"

namespace tellurion {

/// Those that are longer than 1.
std::vector<int> longDimensions(const Extent &shape);

/// Where one grid lies in a variable of any number of dimensions.
struct GridSlice {
    GridDimensions dimensions;
    Extent start;                 ///< the first index along each dimension
    std::optional<int> time = {}; ///< the dimension of time
    std::vector<std::uint64_t> steps =
        {}; ///< the index along it of each date, from the earliest on
};

/// Finds the dimensions of the map and of time, and applies the options step and slice. Gives the
/// context the dates, if the request follows the clock. `plane` counts grids in the order in which
/// they are stored, and stands for both options. `map` are the map's dimensions, if those are
/// known.
GridSlice sliceOf(const VariableFile &file, const Variable &grid, std::optional<int> plane,
                  std::optional<GridDimensions> map, LoadContext &context);

} // namespace tellurion
