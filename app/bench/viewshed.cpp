#include "backends/engines/analysis/viewshed.h"
#include "app/bench_case.h"
#include "app/invocation.h"
#include "core/terrain/terrain.h"
#include "core/terrain/terrain_generator.h"

#include <oneapi/tbb/task_arena.h>

namespace tellurion {
namespace {

/// Five observers, 100 m above the ground, as when one is dragged: the heights are on the device.
QJsonObject timeViewsheds(const QString &label, Device &device,
                          const std::shared_ptr<const Terrain> &terrain, Task &task)
{
    const std::unique_ptr<Queue> queue = device.createQueue();
    const Analysis analysis{device, *queue, task};
    Viewshed viewshed(terrain);
    double visible = 0;
    const auto millisecondsAt = [&](double across, double down) {
        const GridPoint place{across * double(terrain->columns()), down * double(terrain->rows())};
        const Observer observer{toMap(terrain->georeference(), place), 100};
        return 1e3 * secondsOf([&] {
                   visible += viewshed.compute(analysis, observer).visibleSquareMetres;
               });
    };
    device.prepare("castSightRays");
    device.prepare("summarizeRows");
    const double firstMs = millisecondsAt(0.5, 0.5);

    queue->setTimed(true);
    std::vector<double> totalMs;
    std::vector<double> kernelMs;
    visible = 0; // The first run does not count.
    for (const auto &[across, down] :
         {std::pair{0.5, 0.5}, {0.3, 0.3}, {0.7, 0.35}, {0.25, 0.7}, {0.65, 0.75}}) {
        totalMs.push_back(millisecondsAt(across, down));
        kernelMs.push_back(summedByKernel(queue->takeTimes()).front().milliseconds);
    }
    return {{"label", label},
            {"cells", double(terrain->columns() * terrain->rows())},
            {"viewshed_ms", medianOf(totalMs)},
            {"kernel_ms", medianOf(kernelMs)},
            {"first_with_upload_ms", firstMs},
            {"visible_km2", visible * 1e-6}};
}

std::vector<QJsonObject> runViewshedBench(Invocation &invocation)
{
    Task &task = invocation.task();
    const qint64 side = invocation.integer("viewshed-size", 64, 8192).value_or(4096);
    const auto terrain = Terrain::inMemory(*generatedTerrain(side, side, 1), task);
    const std::shared_ptr<Device> cpu = openDevice("cpu", Precision::Any, task);

    std::vector<QJsonObject> results;
    tbb::task_arena(1).execute(
        [&] { results.push_back(timeViewsheds("cpu, one core (baseline)", *cpu, terrain, task)); });
    results.push_back(timeViewsheds("cpu, all cores", *cpu, terrain, task));
    if (const auto device = invocation.openDevice(Precision::Any); device->info().id != "cpu")
        results.push_back(
            timeViewsheds(device->info().id + ", " + device->info().name, *device, terrain, task));
    const double baselineMs = results.front()["viewshed_ms"].toDouble();
    for (QJsonObject &result : results)
        result["speedup"] = baselineMs / result["viewshed_ms"].toDouble();
    return results;
}

} // namespace

BenchCase viewshedBench()
{
    return {"viewshed",
            "A viewshed of a generated grid, beside one core of the CPU.",
            {{{"viewshed-size"}, "N", "The side of the viewshed's grid. Default: 4096."}},
            runViewshedBench};
}

} // namespace tellurion
