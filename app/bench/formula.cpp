#include "app/bench_case.h"
#include "app/invocation.h"
#include "core/io/pyramids/pyramid_cache.h"
#include "core/terrain/terrain_generator.h"
#include "operations/recipes.h"
#include "ui/render/render_target.h"
#include "ui/render/renderer.h"

#include <QSemaphore>

#include <algorithm>

namespace tellurion {
namespace {

std::vector<QJsonObject> measureFormula(Invocation &invocation)
{
    invocation.glContext();
    Task &task = invocation.task();
    const std::shared_ptr<Device> device = invocation.openDevice(Precision::Any);
    const qint64 side =
        invocation.integer("formula-size", 64, 65536).value_or(device->info().isGpu ? 32768 : 4096);
    Scene scene;
    QList<int> inputs;
    for (const int seed : {1, 2})
        inputs << scene.add({.name = "grid",
                             .data = loadTerrain(*generatedTerrain(side, side, seed), task),
                             .startsHidden = seed == 2});
    const int id = scene.add(
        {.name = "formula", .data = NoData(), .recipe = Recipe{"calc", {}, {{"inputs", inputs}}}});
    scene.apply(Scene::firstTerrainView, invocation.settings());

    QSemaphore wakes;
    StandaloneRenderer renderer(device, invocation.transferChoice(), {},
                                [&](auto...) { wakes.release(); });
    RenderTarget target;
    // As the window does: a frame after each wake, until nothing is left to come.
    const auto show = [&](int number) {
        scene.dataset(id)->recipe->arguments["formula"] =
            QString("if(a > b, hypot(a, b), a - b * %1)").arg(number);
        do {
            wakes.acquire(wakes.available());
            renderer.models().follow(scene, task);
            renderer.render(scene, {.size = {1920, 1080}, .quality = Quality::Live}, target, task);
            glFinish();
        } while (renderer.isBusy() && (wakes.tryAcquire(1, 100), task.throwIfCancelled(), true));
    };
    const auto millisecondsOf = [&](int number) { return 1e3 * secondsOf([&] { show(number); }); };
    const double firstMs = millisecondsOf(0);
    std::vector<double> times;
    for (int number = 1; number <= 9; ++number)
        times.push_back(millisecondsOf(number));

    const double wholeSeconds = secondsOf([&] {
        perform("calc", RecipeQuestion::of(scene, *scene.dataset(id)->recipe).call(),
                invocation.environment(), task);
    });
    return {{{"label", "a changed formula, until every tile of it is on the screen"},
             {"side", side},
             {"first_ms", firstMs},
             {"change_median_ms", medianOf(times)},
             {"change_worst_ms", std::ranges::max(times)},
             {"baseline_whole_grid_ms", 1e3 * wholeSeconds}}};
}

} // namespace

BenchCase formulaBench()
{
    return {"formula",
            "Changes a formula over two generated grids in a view of 1920×1080.",
            {{{"formula-size"}, "N", "The side of the formula's grids."}},
            measureFormula};
}

} // namespace tellurion
