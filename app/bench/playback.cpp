#include "app/bench_case.h"
#include "app/invocation.h"
#include "core/orbits/population.h"
#include "ui/render/gl_context.h"
#include "ui/render/renderer.h"

#include <numeric>

namespace tellurion {
namespace {

constexpr QSize playbackSize(1920, 1080);
constexpr double playbackFramesPerSecond = 60;

/// Every frame waits for its own date and for its drawing, so nothing is hidden by overlap.
QJsonObject play(Scene scene, int frames, const std::shared_ptr<Device> &device,
                 SharedDevice::TransferChoice transfer, Task &task)
{
    Renderer renderer(device, transfer);
    RenderTarget target;
    std::vector<double> totalsMs;
    double computeMs = 0;
    double transferMs = 0;
    double drawMs = 0;
    FrameStatistics last;
    // The first frames build the shaders, the system and the multistep rings.
    constexpr int unmeasuredFrames = 2;
    for (int frame = -unmeasuredFrames; frame < frames; ++frame) {
        QElapsedTimer timer;
        timer.start();
        renderer.render(scene, {.view = OrbitView, .size = playbackSize}, target, task);
        glFinish();
        const double totalMs = static_cast<double>(timer.nsecsElapsed()) * 1e-6;
        last = renderer.takeStatistics().back();
        scene.clock.now = scene.clock.now.plusDays(Time::daysPerYear / playbackFramesPerSecond);
        if (frame < 0)
            continue;
        totalsMs.push_back(totalMs);
        computeMs += last.computeMs();
        transferMs += last.transferMs;
        drawMs += last.drawMs;
    }
    std::sort(totalsMs.begin(), totalsMs.end());
    return {{"device", device->info().id},
            {"transfer", transferName(renderer.fp64Device().transfer())},
            {"gl", GlContext::describeCurrent()},
            {"bodies", static_cast<qint64>(last.bodies)},
            {"frames", frames},
            {"frame_ms", std::accumulate(totalsMs.begin(), totalsMs.end(), 0.0) / frames},
            {"frame_median_ms", totalsMs[totalsMs.size() / 2]},
            {"frame_worst_ms", totalsMs.back()},
            {"compute_ms", computeMs / frames},
            {"transfer_ms", transferMs / frames},
            {"draw_ms", drawMs / frames},
            {"host_bytes", static_cast<qint64>(last.hostBytes)}};
}

std::vector<QJsonObject> measurePlayback(Invocation &invocation)
{
    using Choice = SharedDevice::TransferChoice;
    invocation.glContext();
    const std::shared_ptr<Device> device = invocation.openDevice(Precision::Fp64);
    const bool isGpu = device->info().isGpu;
    const qint64 count =
        invocation.integer("count", 1, 100'000'000).value_or(isGpu ? 1'500'000 : 50'000);
    const int frames = isGpu ? 240 : 20;
    Task &task = invocation.task();

    Scene scene;
    scene.add({.name = "catalog",
               .source = {},
               .bodies = std::make_shared<Bodies>(
                   generatePopulation(Population::Catalog, count, 1, task))});
    scene.apply(OrbitView, invocation.settings());
    QJsonObject played = play(scene, frames, device, invocation.transferChoice(), task);
    played.insert("label", "a year a second, 60 frames a second, 1920×1080");

    scene.settings.set("orbits.integrator", "abm11");
    scene.settings.setNumber("orbits.step_days", 1.0 / 6);
    QJsonObject baseline = play(scene, frames / 10, device, Choice::Staged, task);
    baseline.insert("label", "baseline: abm11 at 4 hours, staged through the host");
    played.insert("times_faster_than_baseline",
                  baseline["frame_ms"].toDouble() / played["frame_ms"].toDouble());
    return {played, baseline};
}

} // namespace

BenchCase playbackBench()
{
    return {.name = "playback",
            .summary = "Plays a catalogue at a year a second, integrating and drawing each frame.",
            .flags = {{{"count"}, "N", "The number of small bodies."}},
            .run = measurePlayback};
}

} // namespace tellurion
