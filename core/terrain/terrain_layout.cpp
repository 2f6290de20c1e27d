#include "core/terrain/terrain_layout.h"

#include "core/base/error.h"
#include "core/terrain/grid_mapping.h"

#include <cmath>

namespace tellurion {
namespace {

constexpr std::int64_t longestSide = 1 << 20;
constexpr std::int64_t mostSamples = std::int64_t(1) << 32;

void checkGrid(const GridDescription &grid)
{
    const QString found =
        QString("%1: the grid has %2×%3 samples")
            .arg(grid.name, QString::number(grid.columns), QString::number(grid.rows));
    if (grid.columns < 2 || grid.rows < 2)
        throw Error(found + "; a terrain needs at least 2×2.");
    if (grid.columns > longestSide || grid.rows > longestSide
        || grid.columns * grid.rows > mostSamples) {
        throw Error(found
                    + QString("; the limits are %1 along a side and %2 in all. Cut it into parts.")
                          .arg(longestSide)
                          .arg(mostSamples));
    }
    const Georeference &g = grid.georeference;
    const double area = glm::determinant(g.steps());
    const double scale = g.isDegrees ? g.equatorialRadiusMetres : g.metresPerUnit;
    if (!std::isnormal(area * scale) || scale < 0 || !std::isfinite(g.origin.x + g.origin.y))
        throw Error(grid.name + ": the cells have no size or no place. Give ⟦cell_size⟧.");
}

/// Rows from `row` outwards to the pole that lies that way.
double rowsToPole(const Georeference &georeference, std::int64_t row, int outwards)
{
    const double step = georeference.rowStep.y * outwards;
    return (std::copysign(90.0, step) - toMap(georeference, {0, double(row)}).y) / step;
}

int piecesOf(int cells, std::int64_t pieceCells)
{
    return int((cells + pieceCells - 1) / pieceCells);
}

} // namespace

TerrainLayout::TerrainLayout(const GridDescription &grid)
{
    checkGrid(grid);
    const std::int64_t turn = columnsPerTurn(grid);
    wraps = turn > 0;
    cellsX = int(wraps ? turn : grid.columns - 1);
    cellsY = int(grid.rows - 1);
    if (wraps) {
        constexpr double onPole = 0.25;
        constexpr double besidePole = 1.25;
        const double before = rowsToPole(grid.georeference, 0, -1);
        const double after = rowsToPole(grid.georeference, grid.rows - 1, 1);
        startsAtPole = before < besidePole;
        endsAtPole = after < besidePole;
        firstGridRow = int(startsAtPole && before > onPole);
        cellsY += firstGridRow + int(endsAtPole && after > onPole);
    }

    for (std::int64_t stride = 1; levels.empty() || levels.back().nodesX * levels.back().nodesY > 1;
         stride *= 2) {
        const Level level{piecesOf(cellsX, stride) + 1,
                          piecesOf(cellsY, stride) + 1,
                          piecesOf(cellsX, stride * patchCells),
                          piecesOf(cellsY, stride * patchCells),
                          piecesOf(cellsX, stride * tileCells),
                          piecesOf(cellsY, stride * tileCells),
                          nodeCount,
                          tileCount};
        nodeCount += level.nodesX * level.nodesY;
        tileCount += level.tilesX * level.tilesY;
        levels.push_back(level);
    }
}

std::optional<TileKey> TerrainLayout::child(TileKey tile, int quarter) const
{
    const TileKey finer{tile.level - 1, 2 * tile.x + quarter % 2, 2 * tile.y + quarter / 2};
    if (finer.level < 0 || finer.x >= levels[finer.level].tilesX
        || finer.y >= levels[finer.level].tilesY)
        return {};
    return finer;
}

} // namespace tellurion
