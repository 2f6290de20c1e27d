#include "app/bench_case.h"
#include "app/invocation.h"
#include "core/orbits/population.h"
#include "ui/render/gl_context.h"
#include "ui/render/renderer.h"

#include <QSemaphore>

#include <numeric>

namespace tellurion {
namespace {

/// Draws frames that each show a new date, and waits for each one's drawing.
class PlaybackRun {
public:
    PlaybackRun(Scene scene, const std::shared_ptr<Device> &device,
                SharedDevice::TransferChoice transfer, Task &task)
        : m_scene(std::move(scene)), m_task(task),
          m_renderer(device, transfer, device, [this](auto...) { m_finishedDates.release(); })
    {
        m_scene.clock.isPlaying = true;
    }

    /// At Quality::Live the next date is integrated while one is drawn; at Final they take turns.
    QJsonObject play(const QString &label, Quality quality, int frames)
    {
        // These build the shaders, the system and the multistep rings.
        drawFrame(Quality::Final);
        drawFrame(Quality::Final);
        m_finishedDates.acquire(m_finishedDates.available());
        const Time start = drawFrame(quality).time;

        std::vector<double> totalsMs;
        std::vector<double> waitsMs;
        std::vector<FrameStatistics> costs;
        for (int frame = 0; frame < frames; ++frame) {
            QElapsedTimer timer;
            timer.start();
            if (quality == Quality::Live && m_renderer.isBusy())
                m_finishedDates.acquire();
            waitsMs.push_back(static_cast<double>(timer.nsecsElapsed()) * 1e-6);
            costs.push_back(drawFrame(quality));
            totalsMs.push_back(static_cast<double>(timer.nsecsElapsed()) * 1e-6);
        }
        const auto worst = std::ranges::max_element(totalsMs) - totalsMs.begin();
        std::sort(totalsMs.begin(), totalsMs.end());
        const auto mean = [&](auto part) {
            double sum = 0;
            for (const FrameStatistics &cost : costs)
                sum += std::invoke(part, cost);
            return sum / frames;
        };
        return {{"label", label},
                {"device", m_renderer.fp64Device().device().info().id},
                {"transfer", transferName(m_renderer.fp64Device().transfer())},
                {"bodies", static_cast<qint64>(costs.back().bodies)},
                {"frames", frames},
                {"days_a_frame", costs.back().time.daysSince(start) / frames},
                {"frame_ms", std::accumulate(totalsMs.begin(), totalsMs.end(), 0.0) / frames},
                {"frame_median_ms", totalsMs[totalsMs.size() / 2]},
                {"frame_worst_ms", totalsMs.back()},
                {"frame_p99_ms", totalsMs[totalsMs.size() * 99 / 100]},
                {"worst_frame", static_cast<qint64>(worst)},
                {"worst_wait_ms", waitsMs[worst]},
                {"worst_compute_ms", costs[worst].computeMs()},
                {"worst_transfer_ms", costs[worst].transferMs},
                {"compute_ms", mean(&FrameStatistics::computeMs)},
                {"transfer_ms", mean(&FrameStatistics::transferMs)},
                {"draw_ms", mean(&FrameStatistics::drawMs)},
                {"host_bytes", static_cast<qint64>(costs.back().hostBytes)}};
    }

private:
    FrameStatistics drawFrame(Quality quality)
    {
        m_task.throwIfCancelled();
        m_renderer.render(m_scene,
                          {.view = Scene::firstOrbitView, .size = {1920, 1080}, .quality = quality},
                          m_target, m_task);
        glFinish();
        m_scene.clock.now = m_scene.clock.now.plusDays(m_scene.clock.daysPerSecond / 60);
        return m_renderer.takeStatistics().back();
    }

    Scene m_scene;
    Task &m_task;
    QSemaphore m_finishedDates;
    StandaloneRenderer m_renderer;
    RenderTarget m_target;
};

std::vector<QJsonObject> measurePlayback(Invocation &invocation)
{
    invocation.glContext();
    const std::shared_ptr<Device> device = invocation.openDevice(Precision::Fp64);
    const bool isGpu = device->info().isGpu;
    const qint64 count =
        invocation.integer("count", 1, 100'000'000).value_or(isGpu ? 1'500'000 : 50'000);
    const int frames = isGpu ? 240 : 20;
    Task &task = invocation.task();

    Scene scene;
    scene.add({.name = "catalog",
               .data = std::make_shared<const Bodies>(
                   generatePopulation(Population::Catalog, count, 1, task))});
    scene.apply(Scene::firstOrbitView, invocation.settings());
    scene.clock.daysPerSecond = Time::daysPerYear;
    std::vector<QJsonObject> results;
    {
        PlaybackRun run(scene, device, invocation.transferChoice(), task);
        results.push_back(run.play("a year a second, as the window plays", Quality::Live, frames));
        results.push_back(run.play("as an export draws: no overlap", Quality::Final, frames));
    }

    // With a step this long the baseline loses a few comets, which is beside the point here.
    Task quiet;
    scene.settings.set("orbits.integrator", "abm11");
    scene.settings.set(setting::orbitsStepDays, 1.0 / 6);
    results.push_back(PlaybackRun(scene, device, SharedDevice::TransferChoice::Staged, quiet)
                          .play("baseline: abm11 at 4 hours, staged", Quality::Live, frames / 5));
    results.front().insert("gl", GlContext::describeCurrent());
    results.front().insert("times_faster_than_baseline",
                           results.back()["frame_ms"].toDouble()
                               / results.front()["frame_ms"].toDouble());
    return results;
}

} // namespace

QJsonObject timePlaying(const QString &label, Scene scene, const std::shared_ptr<Device> &device,
                        Invocation &invocation)
{
    return PlaybackRun(std::move(scene), device, invocation.transferChoice(), invocation.task())
        .play(label, Quality::Live, device->info().isGpu ? 240 : 20);
}

BenchCase playbackBench()
{
    return {.name = "playback",
            .summary = "Plays a catalogue at a year a second and 60 frames a second, at 1920×1080.",
            .flags = {{{"count"}, "N", "The number of small bodies."}},
            .run = measurePlayback};
}

} // namespace tellurion
