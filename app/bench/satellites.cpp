#include "app/bench_case.h"
#include "app/invocation.h"
#include "backends/device_list.h"
#include "backends/engines/orbits/propagator.h"
#include "core/orbits/satellite.h"
#include "core/orbits/solar_system.h"

#include <tbb/global_control.h>

#include <random>

namespace tellurion {

namespace {

/// Low orbits, but for a share of geostationary, navigation and Molniya ones.
std::shared_ptr<const Bodies> madeSatellites(qint64 count, double deepShare)
{
    std::mt19937_64 random(1); // NOLINT(cert-msc51-cpp): every run has the same work
    const auto between = [&](double least, double most) {
        return std::uniform_real_distribution(least, most)(random);
    };
    const auto bodies = std::make_shared<Bodies>();
    bodies->isSynthetic = true;
    const double epoch = builtInEpoch.days();
    for (int number = 1; number <= count; ++number) {
        ElementSet set{epoch,
                       epoch,
                       between(13, 15.5),
                       between(1e-4, 5e-3),
                       between(30, 100),
                       between(0, 360),
                       between(0, 360),
                       between(0, 360),
                       between(0, 2e-4)};
        if (const double kind = between(0, 1); kind < deepShare) {
            const bool isDaily = kind < 0.7 * deepShare;
            set.turnsPerDay = isDaily ? 1.0027 : 2.0057;
            set.inclinationDegrees = isDaily ? between(0, 8) : between(55, 64);
            set.eccentricity = kind < 0.95 * deepShare ? set.eccentricity : 0.72;
        }
        addSatellite(*bodies, {}, number, set);
    }
    return bodies;
}

/// By the kernel's own time, at dates through the week after the epoch.
QJsonObject timeSgp4(const QString &label, Device &device,
                     const std::shared_ptr<const Bodies> &satellites, Task &task)
{
    constexpr int dates = 50;
    const std::unique_ptr<Queue> queue = device.createQueue();
    Propagator propagator(
        device, *queue, std::make_shared<SolarSystem>(satellites, SystemOptions(), task), {}, task);
    StateBuffer states = propagator.createStateBuffer();
    propagator.statesAt(builtInEpoch, states, task);
    queue->setTimed(true);
    for (int date = 1; date <= dates; ++date)
        propagator.statesAt(builtInEpoch.plusDays(7.0 * date / dates), states, task);
    double milliseconds = 0;
    for (const KernelTime &time : propagator.takeTimes())
        milliseconds += time.milliseconds / dates;
    return {{"label", label},
            {"device", device.info().id},
            {"satellites", qint64(satellites->size())},
            {"kernel_ms", milliseconds},
            {"states_per_s", 1e3 * double(satellites->size()) / milliseconds}};
}

std::vector<QJsonObject> measureSatellites(Invocation &invocation)
{
    constexpr double deepShare = 0.15;
    constexpr qint64 mostPlayed = 100'000;
    invocation.glContext();
    Task &task = invocation.task();
    const std::shared_ptr<Device> device = invocation.openDevice(Precision::Fp64);
    const qint64 count = invocation.integer("count", 1, 10'000'000)
                             .value_or(device->info().isGpu ? 500'000 : mostPlayed);
    std::vector<QJsonObject> results;
    {
        const tbb::global_control oneCore(tbb::global_control::max_allowed_parallelism, 1);
        results.push_back(timeSgp4("baseline: near the Earth, on one core",
                                   *openDevice("cpu", Precision::Fp64, task),
                                   madeSatellites(std::min(count, mostPlayed), 0), task));
    }
    results.push_back(timeSgp4("near the Earth", *device, madeSatellites(count, 0), task));
    const auto mixed = madeSatellites(std::min(count, mostPlayed), deepShare);
    results.push_back(timeSgp4("15% in deep space", *device, mixed, task));

    Scene scene;
    scene.add({.name = "satellites", .data = mixed});
    scene.apply(Scene::firstOrbitView, invocation.settings());
    results.push_back(timePlaying("those, as the window plays", scene, device, invocation));
    return results;
}

} // namespace

BenchCase satellitesBench()
{
    return {.name = "satellites",
            .summary = "SGP4 beside one CPU core, and 100,000 satellites playing at 1920×1080.",
            .flags = {{{"count"}, "N", "The number of small bodies."}},
            .run = measureSatellites};
}

} // namespace tellurion
