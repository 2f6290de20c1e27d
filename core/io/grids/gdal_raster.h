#pragma once

#include <QString>

namespace tellurion {

struct LoadContext;
struct LoadedFile;

/// Opens a raster through the GDAL helper. The inner path names a variable or a band's number.
/// False if GDAL does not know the format.
bool loadGdalRaster(LoadContext &context, LoadedFile &loaded);

/// The CRS that GDAL finds for a file. Empty if it finds none.
QString crsByGdal(LoadContext &context);

} // namespace tellurion
