#pragma once

#include "core/base/error.h"
#include "core/io/grids/raster.h"
#include "core/text/text_input.h"

/// Grids in plain text. They are read here, not by GDAL, because people edit them: GDAL refuses a
/// byte-order mark or a title, and takes a mistyped number for 0.
namespace tellurion {

/// Esri's ASCII grid.
bool isAsciiGrid(std::span<const Line> head);
std::shared_ptr<GridSource> readAsciiGrid(TextInput &input, LoadContext &context);

/// Rows of x, y and z lie on no lattice.
class ScatteredPoints : public Error {
public:
    using Error::Error;
};

/// Rows of x, y and z on a regular lattice, in any order. Points that are absent are missing data.
bool isXyzGrid(std::span<const Line> head);
std::shared_ptr<GridSource> readXyzGrid(TextInput &input, LoadContext &context);

/// The name, and the CRS of a .prj file beside the grid.
RasterFacts factsOfTextGrid(LoadContext &context);

} // namespace tellurion
