#pragma once

#include "core/io/grids/raster.h"

namespace tellurion {

struct LoadedFile;

/// Adds an image whose samples are packed pixels. With no placement it is stretched.
void addPicture(RasterFacts facts, RasterReader pixels, LoadContext &context, LoadedFile &loaded);

/// A PNG or JPEG photo with its world file, for an installation that has no GDAL. False for any
/// other file, and for one that is not wanted as an image.
bool loadPlainPicture(LoadContext &context, LoadedFile &loaded);

} // namespace tellurion
