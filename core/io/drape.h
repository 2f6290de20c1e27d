#pragma once

#include "core/terrain/grid_source.h"

#include <QByteArray>

namespace tellurion {

class Task;

/// An image in a grid's own columns and rows. It spans the grid's cells from outer edge to outer
/// edge, so the sample in column c and row r lies at u = (c + ½) / columns, v = (r + ½) / rows.
struct DrapeImage {
    int width = 0;
    int height = 0;
    /// Rows from v = 0, four bytes a pixel, not premultiplied. Alpha is 0 where there is no image.
    QByteArray rgba;
};

/// Lays an image of any format and CRS that GDAL reads onto a grid, at about the image's own
/// resolution but with no side above `maxSide`. One with no georeference is stretched over the
/// grid, with a warning. Throws Error if it misses the grid or the GDAL helper is absent.
DrapeImage drapeImage(const QString &path, const GridDescription &grid, int maxSide, Task &task);

} // namespace tellurion
