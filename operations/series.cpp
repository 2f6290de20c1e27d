#include "operations/series.h"

#include "core/base/task.h"
#include "core/geodata/raster.h"
#include "core/io/load.h"
#include "core/session/datasets.h"

#include <mutex>

namespace tellurion {
namespace {

/// Keeps the first steps that are opened, up to a count, and the last.
template<typename Step>
auto keepingSteps(std::function<Step(int)> open, std::size_t most)
{
    struct Kept {
        std::mutex mutex;
        std::map<int, Step> steps;
        int last = -1;
    };
    return [open = std::move(open), most, kept = std::make_shared<Kept>()](int step) {
        if (const std::scoped_lock lock(kept->mutex); kept->steps.contains(step))
            return kept->steps[step];
        Step opened = open(step);
        const std::scoped_lock lock(kept->mutex);
        if (kept->steps.size() > most)
            kept->steps.erase(kept->last);
        return kept->steps[kept->last = step] = opened;
    };
}

GridSeries seriesOf(const OpenedFiles &opened, Task &task)
{
    const Dataset dataset = onlyDataset(opened, {"values", "terrain", "vectors"}, task, true);
    if (const auto vectors = dataset.as<Vectors>())
        return {.name = dataset.name, .quantity = {{}, "condition"}, .vectors = vectors};
    const std::shared_ptr<const Terrain> first = gridOf(dataset.data);
    const auto terrainAt = keepingSteps<std::shared_ptr<const Terrain>>(
        [first, axis = dataset.timeAxis](int step) {
            Task unheard;
            return axis ? gridOf(axis->read(step, unheard)) : first;
        },
        (std::size_t(1) << 27) / std::size_t(first->columns() * first->rows()));
    return {dataset.name,
            first->description(),
            dataset.terrain() ? Quantity{"Height", "m"} : dataset.as<Values>()->quantity,
            dataset.timeAxis ? dataset.timeAxis->dates : std::vector<Time>(),
            [terrainAt](int step, int level) { return coarseGrid(terrainAt(step), level); },
            coarseLevelsOf(*first)};
}

} // namespace

GridSeries openSeries(const Input &input, QStringList &files, Task &task)
{
    const auto *given = std::get_if<FileRequest>(&input);
    if (!given || isSessionFile(given->argument)) {
        const OpenedFiles opened = given ? openFile(*given, task) : std::get<OpenedFiles>(input);
        files << opened.allFiles();
        return seriesOf(opened, task);
    }
    FileRequest request = *given;
    request.followsClock = request.mayBeValues = true;
    LoadedFile file = loadFile(request, task);
    files << file.files;
    if (file.grids.size() != 1 || file.use == Use::Image)
        return seriesOf({{}, {}, datasetsOf(std::move(file), request, task), {}, request.argument},
                        task);
    const GridDescription &grid = file.grids.front()->description();
    const auto sourceAt = keepingSteps<std::shared_ptr<GridSource>>(
        [first = file.grids.front(), openStep = file.openStep](int step) {
            return step == 0 ? first : openStep(step);
        },
        64);
    return {grid.name, grid,
            file.use == Use::Values
                ? Quantity{file.title.isEmpty() ? grid.name : file.title, file.unit, file.coloring}
                : Quantity{"Height", "m"},
            file.dates, [sourceAt](int step, int) { return sourceAt(step); }};
}

} // namespace tellurion
