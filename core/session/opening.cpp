#include "core/session/opening.h"

#include "core/io/hdf5.h"
#include "core/io/pyramid_cache.h"
#include "core/io/pyramid_file.h"
#include "core/terrain/terrain.h"

#include <QFileInfo>

namespace tellurion {
namespace {

std::vector<Dataset> datasetsOf(LoadedFile file, const FileRequest &request, Task &task)
{
    std::vector<Dataset> datasets;
    const auto addTerrain = [&](const FileRequest &source, std::shared_ptr<const Terrain> terrain) {
        const QString name = terrain->name();
        datasets.push_back({0, name, source, file.assumptions, std::move(terrain)});
    };
    for (const std::shared_ptr<GridSource> &grid : file.grids)
        addTerrain(request, loadTerrain(*grid, task));
    for (const StoredPyramid &pyramid : file.pyramids) {
        addTerrain({pyramid.path + ':' + pyramid.group, request.overrides},
                   openPyramid(hdf5::open(hdf5::openFile(pyramid.path), pyramid.group)));
    }
    if (!file.bodies.rows.empty()) {
        datasets.push_back({.name = QFileInfo(file.path).completeBaseName(),
                            .source = request,
                            .bodies = std::make_shared<Bodies>(std::move(file.bodies))});
    }
    return datasets;
}

} // namespace

std::vector<Dataset> loadDatasets(const FileRequest &request, Task &task)
{
    return datasetsOf(loadFile(request, task), request, task);
}

Dataset reloaded(const Dataset &dataset, const FileRequest &request, Task &task)
{
    std::vector<Dataset> found = loadDatasets(request, task);
    // Only a file's bodies share a request with another dataset, and they come last.
    Dataset result = found.back();
    result.id = dataset.id;
    result.name = dataset.name;
    return result;
}

Session OpenedFiles::joinedTo(const Session &base) const
{
    Session joined = session.value_or(base);
    bool hasTerrain = false;
    for (const Dataset &dataset : datasets) {
        joined.scene.add(dataset);
        hasTerrain = hasTerrain || dataset.terrain;
    }
    if (!drape.isEmpty())
        joined.scene.settings.set("terrain.drape", drape);
    if (!session && !datasets.empty())
        joined.activeView = hasTerrain ? TerrainView : OrbitView;
    return joined;
}

OpenedFiles openFiles(const std::vector<FileRequest> &requests, Task &task, bool hasTerrain)
{
    OpenedFiles opened;
    for (const FileRequest &request : requests) {
        if (!isSessionFile(request.argument)) {
            LoadedFile file = loadFile(request, task);
            hasTerrain =
                hasTerrain || (opened.session && opened.session->scene.hasContent(TerrainView));
            if (file.isPicture && hasTerrain) {
                opened.drape = file.path;
                continue;
            }
            hasTerrain = hasTerrain || !file.grids.empty() || !file.pyramids.empty();
            const std::vector<Dataset> more = datasetsOf(std::move(file), request, task);
            opened.datasets.insert(opened.datasets.end(), more.begin(), more.end());
        } else if (opened.session) {
            throw Error(QString("%1: only one session can be open at a time, and %2 is one too.")
                            .arg(request.argument, opened.sessionPath));
        } else {
            opened.session = loadSession(request.argument, task);
            opened.sessionPath = request.argument;
        }
    }
    return opened;
}

} // namespace tellurion
