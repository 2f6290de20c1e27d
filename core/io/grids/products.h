#pragma once

#include "core/io/grids/raster.h"
#include "core/io/grids/variable.h"

/// Products that state their place in a way of their own. Each function fills in `facts` and
/// returns true if the grid is of its product.
namespace tellurion {

/// IHO S-102 bathymetry.
bool readS102(const VariableFile &file, const Variable &grid, RasterFacts &facts,
              LoadContext &context);
/// Of the grids of an S-102 file, its depths; else all of them.
QStringList depthsOfS102(const QStringList &paths);

/// A grid of HDF-EOS5.
bool readHdfEos(const VariableFile &file, const Variable &grid, RasterFacts &facts,
                LoadContext &context);

/// MintPy's geocoded files.
bool readMintPy(const VariableFile &file, const Variable &grid, RasterFacts &facts,
                LoadContext &context);

} // namespace tellurion
