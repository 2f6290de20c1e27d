#include "core/session/datasets.h"

#include "core/base/file_stamp.h"
#include "core/base/task.h"
#include "core/geodata/point_set.h"
#include "core/geodata/vectors.h"
#include "core/io/load.h"
#include "core/io/pyramids/pyramid_cache.h"
#include "core/measure/grid_windows.h"
#include "core/settings/layer_settings.h"

#include <QFileInfo>

#include <cmath>

namespace tellurion {
namespace {

class BorrowedTiles : public TileStore {
public:
    explicit BorrowedTiles(std::shared_ptr<const Terrain> owner) : m_owner(std::move(owner)) {}
    void read(TileKey tile, std::span<float> heights) const override
    {
        m_owner->tiles().read(tile, heights);
    }

private:
    std::shared_ptr<const Terrain> m_owner;
};

std::shared_ptr<const Terrain> widenedTo(const std::shared_ptr<const Terrain> &grid, Interval range)
{
    TerrainSummary summary = grid->summary();
    const bool hasSamples = grid->missingFraction() < 1;
    summary.minMetres = hasSamples ? std::min(summary.minMetres, range.first) : range.first;
    summary.maxMetres = hasSamples ? std::max(summary.maxMetres, range.second) : range.second;
    return std::make_shared<Terrain>(grid->description(), std::move(summary),
                                     std::make_unique<BorrowedTiles>(grid));
}

using StepOpener = std::function<std::shared_ptr<GridSource>(int step, Task &)>;

/// Of a long or large stack, only evenly spread steps are read.
Interval rangeOfSteps(const StepOpener &open, std::int64_t steps, const Terrain &first, Task &task)
{
    constexpr std::int64_t mostSteps = 256;
    constexpr std::int64_t mostSamples = std::int64_t(1) << 28;
    const std::int64_t count =
        std::min(steps, std::clamp<std::int64_t>(mostSamples / (first.columns() * first.rows()), 2,
                                                 mostSteps));
    float low = NAN;
    float high = NAN;
    std::vector<float> samples;
    // While one step is open the next finds the file's chunks, which may hold both, inflated.
    std::shared_ptr<GridSource> step;
    for (std::int64_t i = 0; i < count; ++i) {
        step = open(int(i * (steps - 1) / (count - 1)), task);
        for (const GridWindow &band :
             blocksOf({0, 0, first.columns(), first.rows()}, first.columns(), tileCells)) {
            task.report("Reading the steps of " + first.name(), double(i) / double(count));
            samples.resize(cellsOf(band));
            step->read(band, samples);
            for (const float sample : samples) {
                low = std::fmin(low, sample);
                high = std::fmax(high, sample);
            }
        }
    }
    return std::isnan(low) ? Interval() : Interval(low, high);
}

void followDates(Dataset &dataset, const LoadedFile &file, Task &task)
{
    const StepOpener open = [files = file.files, stamp = dataset.stamp,
                             openStep = file.openStep](int step, Task &) {
        if (stampOfFiles(files) != stamp)
            throw Error(files.first()
                        + ": the file has changed or gone since it was opened. Open it again.");
        return openStep(step);
    };
    giveTimeAxis(
        dataset, file.dates,
        rangeOfSteps(open, std::ssize(file.dates), *gridOf(dataset.data), task),
        [open](int step, Task &later) { return loadTerrain(*open(step, later), later); }, task);
}

Data dataOf(const std::shared_ptr<const Terrain> &grid, const LoadedFile &file, Task &task)
{
    if (file.use == Use::Values)
        return std::make_shared<const Values>(
            grid,
            Quantity{(file.title.isEmpty() ? grid->name() : file.title)
                         + (file.slice.isEmpty() ? "" : " at " + file.slice),
                     file.unit, file.coloring},
            cachingKeeper(task));
    if (file.use == Use::Image)
        return std::make_shared<const Image>(grid, file.isStretched, cachingKeeper(task));
    return grid;
}

} // namespace

GridKeeper cachingKeeper(Task &task)
{
    return [&task](GridSource &source) { return loadTerrain(source, task); };
}

std::shared_ptr<const Terrain> gridOf(const Data &data)
{
    const Dataset held{0, {}, data};
    return held.as<Values>()  ? held.as<Values>()->levels.front()
           : held.as<Image>() ? held.as<Image>()->levels.front()
                              : held.terrain();
}

void giveTimeAxis(Dataset &dataset, std::vector<Time> dates, Interval range, StepReader read,
                  Task &task)
{
    struct Recent {
        std::mutex mutex;
        int step = -1;
        Data data;
    };
    const std::optional<Quantity> quantity =
        dataset.as<Values>() ? std::optional(dataset.as<Values>()->quantity) : std::nullopt;
    // Frames of one step get the same data, so that nothing is computed or uploaded again.
    const auto readStep = [=, read = std::move(read),
                           recent = std::make_shared<Recent>()](int step, Task &later) {
        if (const std::scoped_lock lock(recent->mutex); recent->step == step)
            return recent->data;
        const std::shared_ptr<const Terrain> grid = widenedTo(read(step, later), range);
        Data data =
            quantity ? Data(std::make_shared<const Values>(grid, *quantity, cachingKeeper(later)))
                     : Data(grid);
        const std::scoped_lock lock(recent->mutex);
        recent->step = step;
        recent->data = data;
        return data;
    };
    dataset.timeAxis = std::make_shared<TimeAxis>(TimeAxis{std::move(dates), readStep});
    dataset.data = readStep(0, task);
}

std::vector<Dataset> datasetsOf(LoadedFile file, const FileRequest &request, Task &task)
{
    Dataset common{0, {}, {}, request, file.files, file.assumptions};
    common.stamp = stampOfFiles(file.files);
    common.source.overrides = file.overrides;
    common.sliceAxes = file.sliceAxes;
    common.source.isOfOlderSession = false;
    if (file.use == Use::Terrain && !file.slice.isEmpty())
        common.settings.set("layer.title", "Height at " + file.slice + " (m)");
    if (file.use == Use::Image)
        common.source.overrides.insert("as", "image");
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
            dataOf(loadTerrain(*file.grids[i], task, PyramidCache::fromEnvironment(), reopen), file,
                   task),
            request.argument);
    }
    if (!file.dates.empty())
        followDates(datasets.front(), file, task);
    for (const StoredTerrain &stored : file.terrains)
        add(stored.terrain->name(), dataOf(stored.terrain, file, task), stored.argument);
    if (file.vectors)
        add(file.vectors->name, file.vectors, request.argument);
    if (file.points)
        add(file.points->name, file.points, request.argument);
    if (!file.bodies.empty())
        add(QFileInfo(file.path).completeBaseName(),
            std::make_shared<const Bodies>(std::move(file.bodies)), request.argument);
    return datasets;
}

Dataset keptStepOf(Dataset dataset)
{
    dataset.name += ", " + dataset.timeAxis->dates[dataset.step].toDateText();
    // A step that a session holds has no file of its own to be linked to.
    if (dataset.files.isEmpty())
        dataset.source = {};
    else
        dataset.source.overrides.insert("step", QString::number(dataset.step));
    dataset.timeAxis.reset();
    dataset.step = 0;
    return dataset;
}

Dataset reloaded(const Dataset &dataset, FileRequest request, Task &task)
{
    request.followsClock = true;
    Dataset asked = dataset;
    asked.source = request;
    return reloaded(asked, loadFile(request, task), task);
}

Dataset reloaded(const Dataset &dataset, LoadedFile file, Task &task)
{
    // Only a file's bodies share a request with another dataset, and they come last.
    Dataset result = datasetsOf(std::move(file), dataset.source, task).back();
    result.id = dataset.id;
    result.name = dataset.name;
    const std::optional<QString> title = result.settings[setting::layerTitle];
    result.settings = dataset.settings;
    if (dataset.settings.text("layer.title").startsWith("Height at "))
        result.settings.set(setting::layerTitle, title);
    return result;
}

} // namespace tellurion
