#pragma once

#include "core/io/grids/raster.h"
#include "core/io/grids/variable.h"

namespace tellurion {

/// The two dimensions of a variable that the grid spans.
struct GridDimensions {
    int row = 0;
    int column = 1;
};

enum class Direction { Unknown, X, Y, Vertical, Time };

/// Of a dimension, by the coordinates at `path` or else by that path's name.
Direction directionOfDimension(const VariableFile &file, const QString &path);

/// Sets the placement and xyUnits of `facts` from the variable's own coordinates, or from ones
/// beside it.
void readAxes(const VariableFile &file, const Variable &grid, GridDimensions dimensions,
              RasterFacts &facts, LoadContext &context);

/// Whether a variable of this name holds coordinates.
bool isAxisName(const QString &name);

} // namespace tellurion
