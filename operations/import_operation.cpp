
#include "core/io/bodies/hdf5_bodies.h"
#include "core/io/grids/mosaic.h"
#include "core/io/load.h"
#include "core/io/pyramids/pyramid_file.h"
#include "core/io/tables/approach_tables.h"
#include "core/io/tables/ephemeris_table.h"
#include "core/io/tables/parts.h"
#include "core/terrain/vertical_datum.h"
#include "operations/operation.h"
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
    const QString datum = verticalDatumIn(given.toUInt() > 0 ? "EPSG:" + given : given);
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

void importFiles(const std::vector<FileRequest> &files, const QString &output, bool isMosaic,
                 const std::optional<QString> &verticalDatum, Task &task)
{
    QStringList paths;
    for (const FileRequest &file : files)
        paths << pathOfArgument(file.argument);
    if (std::ranges::all_of(paths, isApproachTable))
        return joinApproachTables(paths, output, task);
    if (std::ranges::all_of(paths, isEphemerisFile))
        return joinEphemerisParts(paths, output, task);
    if (areParts(paths, task))
        return joinParts(paths, output, task);
    if (!QStringList{"h5", "hdf5"}.contains(QFileInfo(output).suffix(), Qt::CaseInsensitive))
        throw UsageError(output + ": import writes HDF5, so the name must end in .h5.");

    GridSources grids;
    Bodies bodies;
    for (LoadedFile &file : openForOnePass(files, task)) {
        checkOutputs({output}, file.files);
        file.use = file.points ? Use::Points : file.use;
        if (file.vectors || file.use != Use::Terrain) {
            const QString why = "import converts heights and bodies. A session can hold values, "
                                "images, vectors and points.";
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
    if (grids.empty() && (bodies.empty() || isMosaic))
        throw Error(paths.first() + ": there is no terrain to import.");
    if (verticalDatum)
        convertAll(grids, *verticalDatum);
    if (isMosaic)
        grids = {mosaicOf(grids, QFileInfo(output).completeBaseName(), task)};
    writeImported(output, grids, bodies, task);
}

class ImportOperation : public Operation {
public:
    ImportOperation()
        : Operation(
            {.name = "import_files",
             .label = "Import",
             .summary = "Convert files to Tellurion's HDF5, or join the parts of a propagation.",
             .command = "import",
             .precision = {},
             .isRecipe = false})
    {
        files({"files", "Files", "Name at least one file."}, m_files);
        output({"output", "Output", "The file to write: .h5. Joined parts may also be .csv."},
               m_output, {"csv", "h5", "*"})
            .required()
            .offered(Offer::Everywhere)
            .shownAs("OUT.h5");
        toggle({"mosaic", "Mosaic", "Join the terrains into one grid; later files lie on top."},
               m_isMosaic);
        text({"vertical_datum", "Vertical datum",
              "Convert the heights to this vertical datum: EPSG:5773."},
             m_verticalDatum)
            .shownAs("CRS");
    }

private:
    Result run(Run &run) override
    {
        std::vector<FileRequest> requests;
        for (const Input &file : m_files) {
            if (!std::holds_alternative<FileRequest>(file))
                throw UsageError("⟦files⟧ takes paths.");
            requests.push_back(std::get<FileRequest>(file));
        }
        importFiles(requests, m_output, m_isMosaic, m_verticalDatum, run.task);
        return {};
    }

    std::vector<Input> m_files;
    QString m_output;
    bool m_isMosaic = false;
    std::optional<QString> m_verticalDatum;
};

} // namespace

OperationMaker importOperation()
{
    return makeOperation<ImportOperation>;
}

} // namespace tellurion
