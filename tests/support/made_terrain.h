#pragma once

#include "core/base/task.h"
#include "core/io/grids/grid_writer.h"
#include "core/terrain/terrain.h"

#include <functional>

/// Small terrains whose heights are a formula, so that their measurements can be worked out.
namespace tellurion::test {

/// In metres with no CRS. The first sample is at x = 0, and the last row at y = 0.
inline GridDescription metreGrid(int columns, int rows, double dx, double dy)
{
    GridDescription grid{"made", columns, rows, {}, {}};
    grid.georeference.origin = {0, (rows - 1) * dy};
    grid.georeference.columnStep = {dx, 0};
    grid.georeference.rowStep = {0, -dy};
    return grid;
}

inline GridDescription degreeGrid(int columns, int rows, MapPoint centre, double stepDegrees)
{
    GridDescription grid = metreGrid(columns, rows, stepDegrees, stepDegrees);
    grid.georeference.isDegrees = true;
    grid.georeference.origin = {centre.x - (columns - 1) * stepDegrees / 2,
                                centre.y + (rows - 1) * stepDegrees / 2};
    return grid;
}

/// Puts a grid in metres on its body.
inline GridDescription projected(GridDescription grid, const QString &crs)
{
    Georeference &g = grid.georeference;
    const Figure figure = describeCrs(crs).value().figure.value();
    g.crs = crs;
    g.equatorialRadiusMetres = figure.equatorialRadiusMetres;
    g.flattening = figure.flattening;
    g.body = figure.body();
    return grid;
}

/// A square grid with the origin of its CRS in the middle.
inline GridDescription centredGrid(int side, double cellMetres, const QString &crs)
{
    GridDescription grid = projected(metreGrid(side, side, cellMetres, cellMetres), crs);
    grid.georeference.origin = {-(side - 1) * cellMetres / 2, (side - 1) * cellMetres / 2};
    return grid;
}

inline std::shared_ptr<const Terrain> madeTerrain(const GridDescription &grid,
                                                  const std::function<double(MapPoint)> &height)
{
    std::vector<float> heights;
    for (std::int64_t row = 0; row < grid.rows; ++row) {
        for (std::int64_t column = 0; column < grid.columns; ++column)
            heights.push_back(
                float(height(toMap(grid.georeference, {double(column), double(row)}))));
    }
    return Terrain::inMemory(grid, heights);
}

inline void writeMadeTerrain(const QString &path, const GridDescription &grid,
                             const std::function<double(MapPoint)> &height)
{
    Task task;
    writeGrid(path, *asGridSource(madeTerrain(grid, height)), {"height", "m"}, task);
}

} // namespace tellurion::test
