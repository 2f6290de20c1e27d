#pragma once

#include "core/io/grids/cf_slice.h"

#include <functional>

namespace tellurion {

/// X for longitudes, Y for latitudes.
Direction kindOfCoordinate(const Variable &variable);

/// The longitudes and latitudes that a variable has for each of its samples.
struct SwathPlaces {
    Variable longitudes;
    Variable latitudes;

    /// The variable's dimensions that they span.
    GridDimensions dimensions;
    bool isTransposed = false;
};

/// By the attribute `coordinates`, or else by name or unit in the variable's group or the nearest
/// above it. Empty if there are none, or if the request gives a cell size.
std::optional<SwathPlaces> findSwathPlaces(const VariableFile &file, const Variable &grid,
                                           const LoadContext &context);

/// Makes a grid in degrees of samples as they are stored. Safe from any thread.
using Resampler = std::function<std::shared_ptr<GridSource>(std::shared_ptr<GridSource>)>;

/// Leaves `facts` placed so that the samples stay as they are stored.
Resampler resamplerFor(const SwathPlaces &places, RasterFacts &facts, LoadContext &context);

} // namespace tellurion
