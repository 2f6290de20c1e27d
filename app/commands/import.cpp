#include "app/invocation.h"
#include "core/io/hdf5_bodies.h"
#include "core/io/load.h"
#include "core/io/mosaic.h"
#include "core/io/parts.h"
#include "core/io/pyramid_file.h"

#include <QFileInfo>

namespace tellurion {
namespace {

using GridSources = std::vector<std::shared_ptr<GridSource>>;

void writeImported(const QString &path, const GridSources &grids, const Bodies &bodies, Task &task)
{
    hdf5::NewFile file(path, grids.empty()         ? "bodies"
                             : bodies.rows.empty() ? "terrain"
                                                   : "dataset");
    for (std::size_t i = 0; i < grids.size(); ++i) {
        // Groups are read in alphabetical order.
        const QString name =
            i == 0 ? "terrain" : QString("terrain_%1").arg(i + 1, 4, 10, QChar('0'));
        writePyramid(hdf5::createGroup(file.root(), name), *grids[i], task);
    }
    if (!bodies.rows.empty())
        writeBodies(hdf5::createGroup(file.root(), "bodies"), bodies);
    file.commit();
}

void importFiles(Invocation &invocation)
{
    const QString output = invocation.required("output");
    if (invocation.operands().empty())
        throw UsageError("name at least one file.");
    Task &task = invocation.task();
    std::vector<FileRequest> requests;
    QStringList paths;
    for (const Operand &operand : invocation.operands()) {
        requests.push_back({operand.text, operand.overrides, invocation.has("strict")});
        paths << pathOfArgument(operand.text);
        if (QFileInfo::exists(output) && QFileInfo(paths.last()) == QFileInfo(output))
            throw UsageError(output + " is also an input, and would be replaced. Name a new file.");
    }
    if (areParts(paths, task))
        return joinParts(paths, output, task);
    if (!QStringList{"h5", "hdf5"}.contains(QFileInfo(output).suffix(), Qt::CaseInsensitive))
        throw UsageError(output + ": import writes HDF5, so the name must end in .h5.");

    GridSources grids;
    Bodies bodies;
    for (LoadedFile &file : loadFiles(requests, task)) {
        grids.insert(grids.end(), file.grids.begin(), file.grids.end());
        for (const StoredPyramid &stored : file.pyramids)
            grids.push_back(
                asGridSource(openPyramid(hdf5::open(hdf5::openFile(stored.path), stored.group))));
        appendBodies(bodies, std::move(file.bodies));
    }
    if (grids.empty() && (bodies.rows.empty() || invocation.has("mosaic")))
        throw Error(paths.first() + ": there is no terrain to import.");
    if (invocation.has("mosaic"))
        grids = {mosaicOf(grids, QFileInfo(output).completeBaseName(), task)};
    writeImported(output, grids, bodies, task);
}

} // namespace

Command importCommand()
{
    return {.name = "import",
            .arguments = "FILE... -o OUT.h5",
            .summary = "Convert files to Tellurion's HDF5, or join the parts of a propagation.",
            .flags = {{{"o", "output"}, "OUT", "The file to write. Joined parts may also be .csv."},
                      {{"mosaic"}, "", "Join the terrains into one grid; later files lie on top."},
                      {{"strict"}, "", "Fail on a row that cannot be read."}},
            .readsFiles = true,
            .run = importFiles};
}

} // namespace tellurion
