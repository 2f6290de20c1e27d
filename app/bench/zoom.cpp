#include "app/bench_case.h"
#include "app/invocation.h"
#include "core/orbits/population.h"
#include "operations/open.h"
#include "ui/export/film.h"
#include "ui/render/gl_context.h"
#include "ui/render/renderer.h"

#include <thread>

namespace tellurion {
namespace {

/// The first frame builds everything, and is given apart.
QJsonObject timeZoom(const QString &label, const Scene &scene, const Film &film, Quality quality,
                     Invocation &invocation)
{
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::microseconds refresh(16'667);
    const std::shared_ptr<Device> device = invocation.openDevice(Precision::Fp64);
    StandaloneRenderer renderer(device, invocation.transferChoice(), device);
    RenderTarget target;
    std::vector<double> framesMs;
    std::vector<FrameStatistics> costs;
    for (int frame = 0; frame < film.frames; ++frame) {
        invocation.task().throwIfCancelled();
        const Clock::time_point start = Clock::now();
        renderer.render(sceneAtFrame(scene, film, frame),
                        {.view = Scene::firstOrbitView,
                         .size = film.size,
                         .quality = frame == 0 ? Quality::Final : quality},
                        target, invocation.task());
        glFinish();
        framesMs.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
        costs.push_back(renderer.takeStatistics().back());
        // Tiles arrive as they would in a window at 60 Hz.
        if (quality == Quality::Live)
            std::this_thread::sleep_until(start + refresh);
    }
    const std::span later = std::span(framesMs).subspan(1);
    const auto worst = std::ranges::max_element(later) - later.begin() + 1;
    std::ranges::sort(later);
    return {{"label", label},
            {"device", device->info().id},
            {"bodies", qint64(costs.back().bodies)},
            {"frames", film.frames},
            {"first_frame_ms", framesMs.front()},
            {"frame_median_ms", later[later.size() / 2]},
            {"frame_p95_ms", later[later.size() * 95 / 100]},
            {"frame_worst_ms", later.back()},
            {"frames_over_16_ms", qint64(later.end() - std::ranges::upper_bound(later, 16.0))},
            {"worst_frame", qint64(worst)},
            {"worst_compute_ms", costs[worst].computeMs()},
            {"worst_transfer_ms", costs[worst].transferMs},
            {"worst_draw_ms", costs[worst].drawMs}};
}

std::vector<QJsonObject> measureZoom(Invocation &invocation)
{
    invocation.glContext();
    const bool isGpu = invocation.openDevice(Precision::Fp64)->info().isGpu;
    const qint64 count =
        invocation.integer("count", 1, 100'000'000).value_or(isGpu ? 1'500'000 : 50'000);
    Task &task = invocation.task();
    Scene scene = openFiles({{"sample:earth"}, {"sample:jacksboro"}}, task).joinedTo({}).scene;
    scene.add({.name = "catalog",
               .data = std::make_shared<const Bodies>(
                   generatePopulation(Population::Catalog, count, 1, task))});
    scene.clock.now = *Time::parse("2026-06-01T14:00");
    scene.set(Scene::firstOrbitView, "camera.target", "-84.25,36.6");
    scene.set(Scene::firstOrbitView, "camera.zoom", "3");
    scene.apply(Scene::firstOrbitView, invocation.settings());
    const Film film{.view = Scene::firstOrbitView, .frames = isGpu ? 300 : 12, .lastZoom = 2e10};

    std::vector<QJsonObject> results{
        timeZoom("as the window draws", scene, film, Quality::Live, invocation),
        timeZoom("as an export draws: waits for every tile", scene, film, Quality::Final,
                 invocation)};
    results.front().insert("gl", GlContext::describeCurrent());
    return results;
}

} // namespace

BenchCase zoomBench()
{
    return {.name = "zoom",
            .summary = "Zooms from the asteroid belt to the Jacksboro fault, at 1920×1080.",
            .flags = {{{"count"}, "N", "The number of small bodies."}},
            .run = measureZoom};
}

} // namespace tellurion
