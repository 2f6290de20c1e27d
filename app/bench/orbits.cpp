#include "app/bench_case.h"
#include "app/invocation.h"
#include "backends/engines/orbits/cohort.h"
#include "backends/engines/orbits/propagator.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/constants.h"
#include "core/orbits/population.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <numeric>
#include <random>

namespace tellurion {
namespace {

/// In one long step of the quiet tier, with a multiply-add as two. Only the Sun, Jupiter and Saturn
/// pull in fp64, whatever the number of massive bodies. A short step takes more.
constexpr double quietStepFp64Flops = 242;

class OrbitBench {
public:
    explicit OrbitBench(Invocation &invocation)
        : m_task(invocation.task()), m_device(invocation.openDevice(Precision::Fp64)),
          m_queue(m_device->createQueue()),
          m_count(invocation.integer("count", 1, 100'000'000)
                      .value_or(m_device->info().isGpu ? 1'500'000 : 20'000)),
          m_years(invocation.number("years", 0.01, 500).value_or(10))
    {
        m_buildSeconds = secondsOf([&] {
            for (const char *kernel : {"queueLateBodies", "startQuietRings", "advanceQuietBodies",
                                       "advanceAdaptiveBodies", "advanceAdams"})
                m_device->prepare(kernel);
        });
        measurePeak();
    }

    double years() const { return m_years; }

    void load(bool withAsteroids)
    {
        m_system.reset();
        m_system = std::make_shared<SolarSystem>(
            std::make_shared<Bodies>(generatePopulation(Population::Catalog, m_count, 1, m_task)),
            SystemOptions{true, withAsteroids}, m_task);
        m_planetSeconds = secondsOf([&] { preparePlanets(); });
    }

    /// From states on the device to final states.
    QJsonObject propagation(const QString &name, const Integration &integration, double years)
    {
        Propagator propagator(*m_device, *m_queue, m_system, integration, m_task);
        propagator.setCheckpointBytes(0);
        StateBuffer states = propagator.createStateBuffer();
        m_queue->setTimed(true);
        const double seconds =
            secondsOf([&] { propagator.statesAt(dateAfter(years), states, m_task); });
        m_queue->setTimed(false);
        const Propagator::Statistics statistics = propagator.statistics();
        QJsonObject result{
            {"label", label(name)},
            {"bodies", double(m_count)},
            {"years", years},
            {"seconds", seconds},
            {"body_years_per_s", double(m_count) * years / seconds},
            {"device_bytes_per_body",
             double(statistics.deviceBytes + states.buffer().bytes()) / double(m_count)}};
        for (const KernelTime &time : propagator.takeTimes()) {
            const QString key = QString("kernel_%1_ms").arg(time.kernel);
            result[key] = result.value(key).toDouble() + time.milliseconds;
        }
        const std::vector<BodyState> all = states.read(*m_queue, 0, m_count);
        addErrors(result, all, dateAfter(years));
        if (integration.method != Integration::Method::Auto)
            return result;

        const double bodyDays = double(m_count) * years * Time::daysPerYear;
        const auto quiet =
            std::count_if(all.begin(), all.end(), std::mem_fn(&BodyState::isInQuietTier));
        const double quietDays = bodyDays - statistics.adaptiveBodyDays;
        double stepsInADay = 0;
        for (std::size_t i = 0; i < m_count; ++i)
            stepsInADay += 1 / (int(paceOf(m_system->startOf(i).state, sunGm)) * double(m_count));
        result["quiet_bodies"] = double(quiet);
        result["adaptive_bodies"] = double(m_count - quiet);
        result["adaptive_share_of_body_years"] = statistics.adaptiveBodyDays / bodyDays;
        result["quiet_step_fp64_flop"] = quietStepFp64Flops;
        result["fp64_peak_flop_per_s"] = m_peakFlops;
        result["fp64_peak_share"] =
            quietDays * stepsInADay * quietStepFp64Flops / seconds / m_peakFlops;
        result["planet_table_s"] = m_planetSeconds;
        result["kernel_build_s"] = m_buildSeconds;
        return result;
    }

    /// The same integration without and with a search for approaches to the Earth.
    QJsonObject encounters(const QString &name)
    {
        const ApproachSearch search{m_system->epoch(), dateAfter(m_years), {EarthIndex}};
        std::size_t approaches = 0;
        const auto secondsWith = [&](bool searches) {
            Propagator propagator(*m_device, *m_queue, m_system, {}, m_task);
            propagator.setCheckpointBytes(0);
            StateBuffer states = propagator.createStateBuffer();
            const auto integrate = [&] { propagator.statesAt(search.to, states, m_task); };
            return secondsOf([&] {
                if (searches)
                    approaches = propagator.findApproaches(search, m_task, integrate).size();
                else
                    integrate();
            });
        };
        const double plain = secondsWith(false);
        const double searching = secondsWith(true);
        return {{"label", label("encounters of " + name)},
                {"bodies", double(m_system->smallCount())},
                {"approaches", double(approaches)},
                {"seconds_without", plain},
                {"seconds", searching},
                {"added_share", searching / plain - 1}};
    }

    /// Some kilometres apart, about the state that JPL Horizons' solution 220 has on 2026-01-01.
    void loadClonesOfApophis()
    {
        const State apophis{
            glm::dvec3(9.480954597570202E+07, -5.596500837806697E+07, -1.840700813915400E+07),
            glm::dvec3(1.962918159611483E+01, 2.993050516524555E+01, 1.161621104926178E+01)};
        std::mt19937 random(1);
        std::normal_distribution<double> km;
        const auto clones = std::make_shared<Bodies>();
        while (clones->size() < std::max<std::size_t>(m_count * 2 / 15, 1)) {
            const glm::dvec3 offset{km(random), km(random), km(random)};
            clones->add({.name = {},
                         .state = {(apophis.position + offset) / kilometresPerAu,
                                   apophis.velocity * Time::secondsPerDay / kilometresPerAu},
                         .epoch = builtInEpoch,
                         .center = Bodies::sun});
        }
        m_system = std::make_shared<SolarSystem>(clones, SystemOptions{}, m_task);
        preparePlanets();
    }

    /// The states of each frame at 60 frames a second, out from the epoch and back.
    QJsonObject playback()
    {
        const int frames = m_device->info().isGpu ? 240 : 60;
        Propagator propagator(*m_device, *m_queue, m_system, {}, m_task);
        StateBuffer states = propagator.createStateBuffer();
        QJsonObject result{{"label", label("playing a year a second")},
                           {"bodies", double(m_count)}};
        for (const QString way : {"forward", "backward"}) {
            std::vector<double> times;
            for (int frame = 1; frame <= frames; ++frame) {
                const Time date = dateAfter((way == "forward" ? frame : frames - frame) / 60.0);
                times.push_back(1e3
                                * secondsOf([&] { propagator.statesAt(date, states, m_task); }));
            }
            result[way + "_mean_frame_ms"] = std::reduce(times.begin(), times.end()) / frames;
            result[way + "_worst_frame_ms"] = *std::max_element(times.begin(), times.end());
        }
        return result;
    }

private:
    Time dateAfter(double years) const { return builtInEpoch.plusDays(years * Time::daysPerYear); }

    void preparePlanets()
    {
        m_system->ephemeris().segments(dateAfter(-0.3), dateAfter(m_years + 3), m_task);
    }

    QString label(const QString &name) const
    {
        return QString("%1, %2 massive bodies, %3 (%4)")
            .arg(name, QString::number(m_system->massive().size()), m_device->info().id,
                 m_device->info().name);
    }

    void measurePeak()
    {
        constexpr int rounds = 4096;
        const auto items = std::uint32_t(m_device->info().computeUnits * 16384);
        const std::unique_ptr<Buffer> sums = m_device->allocate(items * sizeof(double));
        m_queue->zero(*sums, 0, sums->bytes());
        for (int run = 0; run < 3; ++run) {
            const double seconds = secondsOf([&] {
                m_queue->launch(Launch::over("spinMultiplyAdds", items),
                                {*sums, items, 0.5, rounds});
                m_queue->finish();
            });
            m_peakFlops = std::max(m_peakFlops, 32.0 * rounds * items / seconds);
        }
    }

    /// Against the adaptive tier alone, at a millionth of its usual error.
    void addErrors(QJsonObject &result, const std::vector<BodyState> &all, Time date)
    {
        std::vector<std::size_t> sample(std::min<std::size_t>(m_count, 1000));
        // The first thousand bodies have the population's exact shares.
        std::iota(sample.begin(), sample.end(), 0);
        Propagator tight(*m_device, *m_queue,
                         std::make_shared<SolarSystem>(m_system->withSmallBodies(sample)),
                         {.method = Integration::Method::Adaptive, .tolerance = 1e-6}, m_task);
        const std::vector<BodyState> truth = tight.statesAt(date, m_task);
        std::vector<double> metres;
        for (const std::size_t i : sample) {
            metres.push_back(glm::distance(all[i].state.position, truth[i].state.position)
                             * kilometresPerAu * 1e3);
        }
        std::sort(metres.begin(), metres.end());
        result["error_median_m"] = metres[metres.size() / 2];
        result["error_99_percent_m"] = metres[metres.size() * 99 / 100];
        result["error_worst_m"] = metres.back();
    }

    Task &m_task;
    std::shared_ptr<Device> m_device;
    std::unique_ptr<Queue> m_queue;
    std::size_t m_count;
    double m_years;
    std::shared_ptr<const SolarSystem> m_system;
    double m_buildSeconds = 0;
    double m_planetSeconds = 0;
    double m_peakFlops = 0;
};

std::vector<QJsonObject> runOrbitBench(Invocation &invocation)
{
    OrbitBench bench(invocation);
    std::vector<QJsonObject> results;
    for (const bool withAsteroids : {true, false}) {
        bench.load(withAsteroids);
        results.push_back(bench.propagation("auto", {}, bench.years()));
        if (invocation.has("quick"))
            return results;
        if (withAsteroids) {
            results.push_back(bench.encounters("the catalogue"));
        } else {
            // Its speed does not depend on the span, so a twentieth of it is enough.
            results.push_back(bench.propagation("baseline: abm11 at 4 hours",
                                                {Integration::Method::Adams, 11, 1.0 / 6},
                                                bench.years() / 20));
        }
        results.push_back(bench.playback());
    }
    bench.loadClonesOfApophis();
    results.push_back(bench.encounters("clones of Apophis"));
    return results;
}

} // namespace

BenchCase orbitsBench()
{
    return {"orbits",
            "A synthetic catalogue over ten years, beside abm11, and the cost of encounters and of "
            "each frame.",
            {{{"count"}, "N", "The number of bodies."},
             {{"years"}, "Y", "The span of bench orbits."},
             {{"quick"}, "", "Only the first line of bench orbits."}},
            runOrbitBench};
}

} // namespace tellurion
