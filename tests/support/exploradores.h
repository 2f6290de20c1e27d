#pragma once

#include "core/io/load.h"
#include "core/measure/grid_windows.h"
#include "tests/support/made_terrain.h"
#include "tests/support/test.h"

#include <QProcess>

namespace tellurion::test {

/// gdalwarp's and gdal_rasterize's options for the cells of a grid that is north up.
inline QStringList gdalOptionsFor(const GridDescription &grid)
{
    const MapBounds bounds = boundsOf(grid);
    QStringList options{"-q", "-ts", QString::number(grid.columns), QString::number(grid.rows),
                        "-te"};
    for (const double edge : {bounds.west, bounds.south, bounds.east, bounds.north})
        options << QString::number(edge, 'g', 17);
    return options;
}

/// Writes a later survey of the Exploradores glacier: the ASTER DEM lowered by 20 m inside the
/// outlines, moved 11 m east, 7 m south and 2.5 m up, and resampled onto its own grid by GDAL.
/// Needs the real files and gdal-bin.
inline bool writeLaterExploradores(const QString &path)
{
    Task task;
    const auto aster = Terrain::inMemory(
        *loadFile({dataPath("terrain/exploradores_aster.tif")}, task).grids.at(0), task);
    const QStringList onGrid = gdalOptionsFor(aster->description());
    if (QProcess::execute("ogr2ogr", {"-t_srs", aster->georeference().crs, path + ".gpkg",
                                      dataPath("terrain/exploradores_rgi.gpkg")})
            != 0
        || QProcess::execute("gdal_rasterize",
                             onGrid
                                 + QStringList{"-burn", "1", "-ot", "Byte", "-of", "ENVI",
                                               path + ".gpkg", path + ".raw"})
               != 0)
        return false;
    const QByteArray isInside = readFile(path + ".raw");
    std::vector<float> heights = readHeights(*aster, wholeGrid(aster->description()));
    for (qsizetype i = 0; i < isInside.size(); ++i)
        heights.at(i) += isInside[i] != 0 ? -17.5F : 2.5F;
    GridDescription moved = aster->description();
    moved.georeference.origin.x += 11;
    moved.georeference.origin.y -= 7;
    writeGrid(path + ".moved.tif", *asGridSource(Terrain::inMemory(moved, heights)),
              {"height", "m"}, task);
    return QProcess::execute("gdalwarp",
                             onGrid + QStringList{"-r", "cubic", path + ".moved.tif", path})
           == 0;
}

} // namespace tellurion::test
