#pragma once

#include "ui/export/frame_sink.h"

namespace tellurion {

/// One page: the picture without loss, under text and lines that stay such. Without a dpi of its
/// own, the film has the usual one.
std::unique_ptr<FrameSink> createPdfSink(const QString &path, const Film &film);

/// Red, green, blue and alpha, with a CRS. Needs the GDAL helper.
std::unique_ptr<FrameSink> createGeoTiffSink(const QString &path, const Film &film);

} // namespace tellurion
