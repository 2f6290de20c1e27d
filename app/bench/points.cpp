#include "app/bench_case.h"
#include "app/invocation.h"
#include "core/base/large_memory.h"
#include "core/base/many_rows.h"
#include "core/geodata/point_set.h"
#include "core/io/hdf5/hdf5.h"
#include "ui/render/render_target.h"
#include "ui/render/renderer.h"

#include <QTemporaryDir>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

/// At random over 10 km square of hills, in no order.
std::shared_ptr<const PointSet> generatedPoints(std::size_t count)
{
    PointSet points{"generated points",
                    largeVector<double>(count),
                    largeVector<double>(count),
                    {{"z", {"Height", "m"}, largeVector<float>(count)}},
                    true};
    forEachOfMany(count, [&](std::size_t i) {
        std::uint64_t bits = (i + 1) * 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        const double x = points.x[i] = std::ldexp(1e4, -32) * double(bits >> 32);
        const double y = points.y[i] = std::ldexp(1e4, -32) * double(bits & 0xffffffff);
        points.columns[0].values[i] =
            float(500 * std::sin(x / 900) * std::cos(y / 1300) + 60 * std::sin(x / 130 + y / 170));
    });
    return PointSet::of(std::move(points), {});
}

QJsonObject timeDrawing(const std::shared_ptr<const PointSet> &points, Invocation &invocation)
{
    constexpr int frames = 40;
    Scene scene;
    scene.add({.name = points->name, .data = points});
    scene.apply(Scene::firstTerrainView, invocation.settings());
    StandaloneRenderer renderer(invocation.openDevice(Precision::Any), invocation.transferChoice());
    RenderTarget target;
    FrameStatistics last;
    const auto draw = [&](Quality quality, double turnDegrees) {
        scene.view(Scene::firstTerrainView).camera.azimuthDegrees += turnDegrees;
        const double seconds = secondsOf([&] {
            renderer.render(scene, {.size = {1920, 1080}, .quality = quality}, target,
                            invocation.task());
            glFinish();
        });
        last = renderer.takeStatistics().back();
        return 1e3 * seconds;
    };
    const auto medianOfTurn = [&](Quality quality) {
        std::vector<double> times(frames);
        std::ranges::generate(times, [&] { return draw(quality, -3); });
        return medianOf(times);
    };
    QJsonObject result{{"label", QString("drawing %L1 points").arg(points->size())},
                       {"first_frame_ms", draw(Quality::Final, 0)}};
    result["baseline_every_point_ms"] = medianOfTurn(Quality::Final);
    const QImage whole = target.readOutput();
    result["frame_median_ms"] = medianOfTurn(Quality::Live);
    result["points_a_frame"] = double(last.points);
    result["compute_ms"] = last.computeMs();
    result["host_bytes"] = double(last.hostBytes);
    int resting = 1;
    for (draw(Quality::Live, 3 * frames); renderer.isBusy() && resting < 1000; ++resting)
        draw(Quality::Live, 0);
    const QImage rested = target.readOutput();
    const auto *pixels = reinterpret_cast<const std::uint32_t *>(rested.constBits());
    const std::size_t count = rested.sizeInBytes() / sizeof *pixels;
    result["frames_until_whole"] = resting;
    result["same_pixels_at_rest"] =
        std::transform_reduce(pixels, pixels + count,
                              reinterpret_cast<const std::uint32_t *>(whole.constBits()), 0.0,
                              std::plus(), std::equal_to())
        / double(count);
    return result;
}

QJsonObject timeGridding(const PointSet &points, Invocation &invocation)
{
    const QTemporaryDir folder;
    const QString path = folder.filePath("points.h5");
    {
        const hdf5::Handle file(
            H5Fcreate(QFile::encodeName(path), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
        const hsize_t count = points.size();
        const auto write = [&](const char *name, hid_t type, const void *values) {
            const hdf5::Handle dataset(
                H5Dcreate2(file, name, type, hdf5::Handle(H5Screate_simple(1, &count, nullptr)),
                           H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
            hdf5::check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values), file,
                        "write");
        };
        write("x", H5T_NATIVE_DOUBLE, points.x.data());
        write("y", H5T_NATIVE_DOUBLE, points.y.data());
        write("z", H5T_NATIVE_FLOAT, points.columns[0].values.data());
    }
    const auto secondsOn = [&](const QString &device) {
        const QString output = folder.filePath("grid.h5");
        return timeCommand("grid", {"grid", path, "--cell", "10", "-o", output, "--device", device})
            .value("seconds");
    };
    return {{"label", QString("the command grid, of %L1 points by the mean").arg(points.size())},
            {"baseline_cpu_seconds", secondsOn("cpu")},
            {"seconds", secondsOn(invocation.environment().device)}};
}

std::vector<QJsonObject> measurePoints(Invocation &invocation)
{
    invocation.glContext();
    const bool isGpu = invocation.openDevice(Precision::Any)->info().isGpu;
    const qint64 count = invocation.integer("points", 100, PointSet::mostPoints)
                             .value_or(isGpu ? 100'000'000 : 10'000'000);
    std::vector<QJsonObject> results;
    for (const qint64 size : {count / 10, count}) {
        const std::shared_ptr<const PointSet> points = generatedPoints(size);
        results.insert(results.end(),
                       {timeDrawing(points, invocation), timeGridding(*points, invocation)});
    }
    return results;
}

} // namespace

BenchCase pointsBench()
{
    return {"points",
            "Turns a cloud of points at 1920×1080, and grids it; and the same for a tenth of them.",
            {{{"points"}, "N", "The number of points."}},
            measurePoints};
}

} // namespace tellurion
