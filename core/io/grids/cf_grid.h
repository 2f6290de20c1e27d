#pragma once

#include "core/io/grids/raster.h"
#include "core/io/grids/variable.h"

namespace tellurion {

/// How many dimensions are longer than 1: two for a grid, and more for a stack of grids. 0 for a
/// variable that holds no numbers.
int longDimensionCount(const Variable &variable);

/// Whether a variable of this name serves others: coordinates, their bounds, or bodies' states.
bool isAuxiliaryName(const QString &name);

/// Sets the unit, the scale and the missing values. Returns 2^bits where netCDF's _Unsigned says
/// that the sign bit is a digit, and else 0.
double readPacking(const Variable &grid, RasterFacts &facts);

/// Opens the grid that the request names or, of `paths`, the only one, with what the CF
/// conventions say about it. `known` holds what another part of the file has said, which comes
/// first. `plane` counts the grids of a stack as they are stored. Throws SeveralGrids if there is
/// a choice.
std::shared_ptr<GridSource> openCfGrid(const VariableFile &file, const QStringList &paths,
                                       LoadContext &context, const RasterFacts &known = {},
                                       std::optional<int> plane = {});

struct LoadedFile;

/// Along which a dataset of bytes has red, green, blue and perhaps opacity.
std::optional<int> channelDimensionOf(const Variable &variable);
/// As openCfGrid, for such a dataset.
void loadCfImage(const VariableFile &file, const QStringList &paths, LoadContext &context,
                 LoadedFile &loaded);

/// False if a netCDF-3 file holds no grid.
bool loadNetCdf3(const VariableFile &file, LoadContext &context, LoadedFile &loaded);

} // namespace tellurion
