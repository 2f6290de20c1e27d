#include "operations/visibility.h"
#include "app/bench_case.h"
#include "app/invocation.h"
#include "core/terrain/terrain.h"
#include "core/terrain/terrain_generator.h"
#include "operations/measure.h"

#include <QElapsedTimer>

namespace tellurion {
namespace {

/// Generated mountains with 90 m cells, round the Moon's south pole.
std::shared_ptr<const Terrain> polarMountains(qint64 side)
{
    const std::unique_ptr<GridSource> source = generatedTerrain(side, side, 1);
    GridDescription grid = source->description();
    std::vector<float> heights(side * side);
    source->read({0, 0, side, side}, heights);
    Georeference &g = grid.georeference;
    g.origin = {-g.columnStep.x * double(side - 1) / 2, -g.rowStep.y * double(side - 1) / 2};
    g.crs = "+proj=stere +lat_0=-90 +R=1737400 +type=crs";
    g.body = "Moon";
    g.equatorialRadiusMetres = 1737400;
    g.flattening = 0;
    return Terrain::inMemory(grid, heights);
}

/// The whole operation, from heights in the host's memory to the figures.
QJsonObject timeMap(const QString &what, Device &device, const auto &request, double dates,
                    Task &task)
{
    const std::unique_ptr<Queue> queue = device.createQueue();
    device.prepare("followBody");
    device.prepare("summarizeRows");
    queue->setTimed(true);
    QElapsedTimer timer;
    timer.start();
    const auto found = measure(request, {device, *queue, task}, nullptr);
    const double seconds = double(timer.nsecsElapsed()) * 1e-9;
    double kernelMilliseconds = 0;
    for (const KernelTime &time : queue->takeTimes())
        kernelMilliseconds += time.milliseconds;
    const GridDescription &grid = request.terrain->description();
    QJsonObject line{
        {"label",
         QString("%1, %2², %3").arg(what, QString::number(grid.columns), device.info().id)},
        {"cells", double(grid.columns * grid.rows)},
        {"dates", dates},
        {"seconds", seconds},
        {"kernel_seconds", kernelMilliseconds / 1000}};
    if constexpr (requires { found.meanHours; })
        line["mean_hours"] = found.meanHours;
    else
        line["mean_visible_fraction"] = found.visibleFraction.mean();
    return line;
}

std::vector<QJsonObject> runVisibilityBench(Invocation &invocation)
{
    Task &task = invocation.task();
    const std::shared_ptr<Device> device = invocation.openDevice(Precision::Any);
    const std::shared_ptr<Device> cpu = openDevice("cpu", Precision::Any, task);
    const bool isGpu = device->info().isGpu;
    const qint64 side =
        invocation.integer("visibility-size", 64, 16384).value_or(isGpu ? 4096 : 256);
    const auto whole = polarMountains(side);
    const auto tenth = polarMountains(std::llround(double(side) / std::sqrt(10.0)));
    const Time start = Time::parse("2026-01-01").value();
    const auto timeSpan = [&](const QString &what, Device &on, const auto &terrain, double days) {
        const VisibilityRequest request{terrain, {}, "Sun", {start, start.plusDays(days)}};
        return timeMap(what, on, request, double(request.dates().size()), task);
    };
    const auto timeDay = [&](const auto &terrain) {
        return timeMap("hours of sun", *device, SunHoursRequest{terrain, start}, 360, task);
    };

    std::vector<QJsonObject> lines{timeSpan("a year", *device, tenth, 365),
                                   timeSpan("a year", *device, whole, 365), timeDay(tenth),
                                   timeDay(whole), timeSpan("a day (baseline)", *cpu, whole, 1)};
    for (const int larger : {1, 3})
        lines[larger]["times_a_tenth"] =
            lines[larger]["seconds"].toDouble() / lines[larger - 1]["seconds"].toDouble();
    if (device->info().id != "cpu") {
        lines.push_back(timeSpan("a day", *device, whole, 1));
        lines.back()["speedup"] =
            lines[4]["seconds"].toDouble() / lines.back()["seconds"].toDouble();
    }
    return lines;
}

} // namespace

BenchCase visibilityBench()
{
    return {"visibility",
            "The Sun at hourly steps over a polar grid and over a tenth of it, beside the CPU.",
            {{{"visibility-size"},
              "N",
              "The side of the polar grid. Default: 4096 on a GPU, else 256."}},
            runVisibilityBench};
}

} // namespace tellurion
