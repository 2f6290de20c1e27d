#include "operations/import.h"

#include "core/io/bodies/hdf5_bodies.h"
#include "core/io/grids/mosaic.h"
#include "core/io/load.h"
#include "core/io/pyramids/pyramid_file.h"
#include "core/io/tables/encounter_csv.h"
#include "core/io/tables/ephemeris_table.h"
#include "core/io/tables/parts.h"
#include "core/terrain/vertical_datum.h"
#include "operations/outputs.h"

#include <QFileInfo>

namespace tellurion {
namespace {

using GridSources = std::vector<std::shared_ptr<GridSource>>;

void writeImported(const QString &path, const GridSources &grids, const Bodies &bodies, Task &task)
{
    hdf5::NewFile file(path, grids.empty() ? "bodies" : bodies.empty() ? "terrain" : "dataset");
    for (std::size_t i = 0; i < grids.size(); ++i) {
        // Groups are read in alphabetical order.
        const QString name =
            i == 0 ? "terrain" : QString("terrain_%1").arg(i + 1, 4, 10, QChar('0'));
        writePyramid(hdf5::createGroup(file.root(), name), *grids[i], task);
    }
    if (!bodies.empty())
        writeBodies(hdf5::createGroup(file.root(), "bodies"), bodies);
    file.commit();
}

void convertAll(GridSources &grids, const QString &given)
{
    const QString datum = verticalDatumIn(given);
    if (datum.isEmpty())
        throw UsageError(
            QString("⟦vertical_datum⟧ takes a vertical, compound or 3-D CRS, such as EPSG:5773 for "
                    "EGM96 or EPSG:4979 for WGS 84's ellipsoid, not \"%1\".")
                .arg(given));
    if (grids.empty())
        throw Error("⟦vertical_datum⟧ converts heights, and the files hold none.");
    for (std::shared_ptr<GridSource> &grid : grids) {
        const QString own = grid->description().georeference.verticalDatum;
        if (own.isEmpty())
            throw Error(grid->description().name
                        + " states no vertical datum to convert from. Give it one with ⟦crs⟧, such "
                          "as EPSG:32632+5773.");
        if (datumsDiffer(own, datum))
            grid = convertHeights(grid, datum);
    }
}

} // namespace

void importFiles(const ImportRequest &request, Task &task)
{
    const QString &output = request.output;
    QStringList paths;
    for (const FileRequest &file : request.files)
        paths << pathOfArgument(file.argument);
    checkOutputs({output}, paths);
    if (std::ranges::all_of(paths, isEncounterTable))
        return joinEncounterTables(paths, output, task);
    if (std::ranges::all_of(paths, isEphemerisFile))
        return joinEphemerisParts(paths, output, task);
    if (areParts(paths, task))
        return joinParts(paths, output, task);
    if (!QStringList{"h5", "hdf5"}.contains(QFileInfo(output).suffix(), Qt::CaseInsensitive))
        throw UsageError(output + ": import writes HDF5, so the name must end in .h5.");

    GridSources grids;
    Bodies bodies;
    for (LoadedFile &file : openForOnePass(request.files, task)) {
        checkOutputs({output}, file.files);
        if (file.vectors || file.use != Use::Terrain) {
            const QString why = "import converts heights and bodies. A session can hold values, "
                                "images and vectors.";
            if (!isSessionFile(file.path))
                throw Error(file.path + ": " + why);
            task.warn(QString("%1: its %2 \"%3\" are left out: %4")
                          .arg(file.path,
                               file.use == Use::Image ? "pixels of" : useNames().at(int(file.use)),
                               file.title, why));
            continue;
        }
        grids.insert(grids.end(), file.grids.begin(), file.grids.end());
        for (const StoredTerrain &stored : file.terrains)
            grids.push_back(asGridSource(stored.terrain));
        if (bodies.empty())
            bodies = std::move(file.bodies);
        else
            bodies.append(file.bodies);
    }
    if (grids.empty() && (bodies.empty() || request.isMosaic))
        throw Error(paths.first() + ": there is no terrain to import.");
    if (request.verticalDatum)
        convertAll(grids, *request.verticalDatum);
    if (request.isMosaic)
        grids = {mosaicOf(grids, QFileInfo(output).completeBaseName(), task)};
    writeImported(output, grids, bodies, task);
}

} // namespace tellurion
