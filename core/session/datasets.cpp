#include "core/session/datasets.h"

#include "core/io/pyramid_cache.h"
#include "core/session/attachments.h"

#include <QFileInfo>

namespace tellurion {

std::vector<Dataset> datasetsOf(LoadedFile file, const FileRequest &request, Task &task)
{
    Dataset common{0, {}, {}, request, file.files, file.assumptions};
    common.stamp = stampOfFile(file.path);
    for (const auto &[key, value] : request.layer.asKeyValueRange())
        common.settings.set("layer." + key, value);
    std::vector<Dataset> datasets;
    const auto add = [&](const QString &name, Data data, const QString &argument) {
        Dataset &dataset = datasets.emplace_back(common);
        dataset.name = name;
        dataset.data = std::move(data);
        dataset.source.argument = argument;
    };
    for (std::size_t i = 0; i < file.grids.size(); ++i) {
        const auto reopen = [request, i](Task &later) {
            return loadFile(request, later).grids.at(i);
        };
        add(file.grids[i]->description().name,
            loadTerrain(*file.grids[i], task, PyramidCache::fromEnvironment(), reopen),
            request.argument);
    }
    for (const StoredTerrain &stored : file.terrains)
        add(stored.terrain->name(), stored.terrain, stored.argument);
    if (!file.bodies.empty())
        add(QFileInfo(file.path).completeBaseName(),
            std::make_shared<const Bodies>(std::move(file.bodies)), request.argument);
    return datasets;
}

Dataset reloaded(const Dataset &dataset, const FileRequest &request, Task &task)
{
    // Only a file's bodies share a request with another dataset, and they come last.
    Dataset result = datasetsOf(loadFile(request, task), request, task).back();
    result.id = dataset.id;
    result.name = dataset.name;
    result.settings = dataset.settings;
    return result;
}

} // namespace tellurion
