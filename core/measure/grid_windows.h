#pragma once

#include "core/terrain/grid_mapping.h"

#include <vector>

/// The parts of a grid that are measured. On a grid that goes around its body, a window may run
/// past the last column and on into the first.
namespace tellurion {

class Terrain;

/// Two opposite corners, in map coordinates.
struct MapRegion {
    MapPoint first;
    MapPoint second;
    bool operator==(const MapRegion &) const = default;
};

inline std::size_t cellsOf(const GridWindow &window)
{
    return std::size_t(window.columns) * std::size_t(window.rows);
}

/// Every cell once: a last column that repeats the first is left out.
GridWindow wholeGrid(const GridDescription &grid);

/// "x,y", for a message.
QString mapPointText(MapPoint point);

/// Where a point lies among the samples. Throws Error, with the bounds, if it is outside the grid.
GridPoint placeInside(const GridDescription &grid, MapPoint point);

/// The cells whose centres lie in a region, or the whole grid. Longitudes run east from the first
/// corner to the second, unless the second is less than 180° to its west. Throws Error, with the
/// bounds, if there is no such cell.
GridWindow windowOf(const GridDescription &grid, const std::optional<MapRegion> &region);

/// `window` and a margin around it, as far as the grid goes.
GridWindow widened(const GridDescription &grid, const GridWindow &window, std::int64_t columns,
                   std::int64_t rows);

/// `window` in blocks of at most this size, row by row.
std::vector<GridWindow> blocksOf(const GridWindow &window, std::int64_t columns, std::int64_t rows);

/// The runs of columns of `window` that lie in `frame`, a window of the same grid.
struct WindowPart {
    std::int64_t offset = 0; ///< columns from the start of `window`
    GridWindow inFrame;      ///< counted from the frame's corner
};
std::vector<WindowPart> partsIn(const GridDescription &grid, const GridWindow &window,
                                const GridWindow &frame);

/// Full-resolution heights, row by row.
std::vector<float> readHeights(const Terrain &terrain, const GridWindow &window);

std::vector<float> readHeights(GridSource &source, const GridWindow &window);
/// The same for a window that may overhang the grid, with NaN there.
std::vector<float> readPadded(const Terrain &terrain, const GridWindow &window);
/// The whole grid in blocks that a file gives quickly, of about so many cells.
std::vector<GridWindow> blocksForOnePass(const GridDescription &grid, std::int64_t cells);
/// A window as a grid of its own.
GridDescription describeWindow(const GridDescription &grid, const GridWindow &window);

} // namespace tellurion
