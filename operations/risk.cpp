#include "operations/risk.h"

#include "backends/engines/orbits/clone_run.h"
#include "backends/engines/orbits/clone_source.h"
#include "core/orbits/constants.h"
#include "operations/propagate.h"

#include <QJsonArray>

#include <oneapi/tbb/parallel_for.h>

namespace tellurion {
namespace {

std::vector<std::size_t> riskTargets(const SolarSystem &system, const RiskRequest &request)
{
    if (request.with)
        return findTargets(system, *request.with);
    std::vector<std::size_t> targets;
    for (const auto body : {system.ephemeris().earth(), system.ephemeris().moon()}) {
        if (body)
            targets.push_back(*body);
    }
    if (targets.empty())
        throw Error("this system has neither the Earth nor the Moon. Name a target with ⟦with⟧.");
    return targets;
}

std::vector<BodyIndex> riskBodies(const SolarSystem &system, const RiskRequest &request, Task &task)
{
    if (request.bodies)
        return findBodies(system, *request.bodies);
    const std::vector<BodyIndex> uncertain = system.uncertainBodies();
    // covarianceOf says why one of these has no clones.
    for (const auto &[massive, row] : system.massiveRows()) {
        if (!system.catalogue().covariances.contains(row))
            continue;
        if (uncertain.empty())
            return {BodyIndex::ofMassive(massive)};
        task.warn(system.nameOf(BodyIndex::ofMassive(massive))
                  + " is left out: it is a massive body, and only small bodies have clones");
    }
    if (system.listedBodies().empty())
        throw Error("there is no small body to draw clones of.");
    if (uncertain.empty())
        return {system.smallCount() > 0 ? BodyIndex::ofSmall(0) : system.listedBodies().back()};
    if (uncertain.size() < system.smallCount()) {
        std::size_t small = 0;
        while (small < uncertain.size() && uncertain[small].small() == small)
            ++small;
        const std::size_t others = system.smallCount() - uncertain.size() - 1;
        task.warn(QString("left out for want of a covariance: %1%2")
                      .arg(system.nameOf(BodyIndex::ofSmall(small)),
                           others > 0 ? QString(" and %1 more").arg(others) : QString()));
    }
    return uncertain;
}

/// What is kept of single clones while one body's are followed.
class CloneLog {
public:
    CloneLog(const SolarSystem &system, BodyIndex body, const ImpactSink &sink)
        : m_system(system), m_body(body), m_name(system.nameOf(body)), m_sink(sink)
    {
    }

    void add(std::span<const Approach> approaches)
    {
        std::vector<Approach> struck;
        for (const Approach &approach : approaches) {
            if (approach.body.small() < Encounter::plottedClones)
                m_plotted.push_back(approach);
            if (approach.isImpact
                && (m_sink || m_corridor.size() + struck.size() < Encounter::mostKeptImpacts))
                struck.push_back(approach);
        }
        std::vector<Impact> impacts(struck.size());
        tbb::parallel_for(std::size_t(0), struck.size(), [&](std::size_t i) {
            impacts[i] = {struck[i].body.small(), entryOf(m_system.ephemeris(), struck[i])};
        });
        for (std::size_t i = 0; i < struck.size() && m_corridor.size() < Encounter::mostKeptImpacts;
             ++i)
            m_corridor.push_back({struck[i].with, struck[i].time, impacts[i]});
        for (std::size_t first = 0, end = 0; m_sink && first < struck.size(); first = end) {
            while (end < struck.size() && struck[end].with == struck[first].with)
                ++end;
            m_sink(m_body, struck[first].with, std::span(impacts).subspan(first, end - first));
        }
    }

    Encounter encounterOf(const CloneRun &run, std::size_t target, const PassGroup &group) const
    {
        const Ephemeris &ephemeris = m_system.ephemeris();
        const BodyIndex with = BodyIndex::ofMassive(target);
        const PassSums &sums = group.sums;
        const auto [low, high] = binomialInterval(sums.impacts, run.clones);
        Encounter encounter{.body = m_body,
                            .with = with,
                            .bodyName = m_name,
                            .withName = m_system.nameOf(with),
                            .time = run.covariance.epoch.plusDays(sums.meanDays()),
                            .sigmaKm = sums.sigmaKm(),
                            .minKm = sums.minKm(),
                            .vInfinityKmPerSecond = sums.meanVInfinityKmPerSecond(),
                            .passes = sums.passes,
                            .impacts = sums.impacts,
                            .probability = double(sums.impacts) / run.clones,
                            .probabilityLow = low,
                            .probabilityHigh = high};
        const auto belongs = [&](BodyIndex body, Time time) {
            // With some slack, since a Time is rounded more coarsely than a clock.
            const double day = time.daysSince(run.covariance.epoch);
            return body == with && day > group.firstDay - 1e-9 && day < group.lastDay + 1 + 1e-9;
        };
        for (const Approach &approach : m_plotted) {
            if (!belongs(approach.with, approach.time))
                continue;
            const std::optional<BPlanePoint> point = bPlanePointOf(ephemeris, approach);
            if (point)
                encounter.sample.push_back({approach.body.small(), *point, approach.isImpact});
            const double km = approach.distanceAu * kilometresPerAu;
            if (approach.body.small() == 0 && km <= encounter.nominalKm.value_or(km)) {
                encounter.time = approach.time;
                encounter.nominalKm = km;
                encounter.minKm = std::min(encounter.minKm, km);
                if (point)
                    encounter.vInfinityKmPerSecond = point->vInfinityKmPerSecond;
            }
        }
        if (const std::optional<double> speed = encounter.vInfinityKmPerSecond)
            encounter.captureRadiusKm = captureRadiusKm(ephemeris, target, *speed);
        for (const KeptImpact &kept : m_corridor) {
            if (belongs(kept.with, kept.time))
                encounter.corridor.push_back(kept.impact);
        }
        return encounter;
    }

private:
    struct KeptImpact {
        BodyIndex with;
        Time time; ///< at the surface
        Impact impact;
    };

    const SolarSystem &m_system;
    BodyIndex m_body;
    QString m_name;
    const ImpactSink &m_sink;
    std::vector<Approach> m_plotted;
    std::vector<KeptImpact> m_corridor;
};

void warnOfMissingClones(const SolarSystem &system, const CloneRun &run,
                         const CloneOutcome &outcome, Task &task)
{
    const auto warn = [&](std::uint64_t count, const QString &fate) {
        if (count > 0)
            task.warn(
                QString("%1 of the %2 clones of %3 %4, and count as misses")
                    .arg(QString::number(count), QString::number(run.clones), run.name, fate));
    };
    warn(outcome.lost, "have no orbit or could not be followed");
    for (const auto &[body, count] : outcome.otherImpacts)
        warn(count,
             "strike " + system.nameOf(BodyIndex::ofMassive(body)) + ", which is not in ⟦with⟧");
}

} // namespace

QString probabilityText(const Encounter &encounter)
{
    // To the second digit of the interval's width, which says how much of the number is known.
    const double width = 100 * (encounter.probabilityHigh - encounter.probabilityLow);
    const int decimals = std::clamp(1 - int(std::floor(std::log10(std::max(width, 1e-12)))), 0, 12);
    const auto percent = [&](double share) { return QString::number(100 * share, 'f', decimals); };
    if (encounter.impacts == 0)
        return QString("under %1%").arg(percent(encounter.probabilityHigh));
    return QString("%1% (%2 to %3)")
        .arg(percent(encounter.probability), percent(encounter.probabilityLow),
             percent(encounter.probabilityHigh));
}

OrbitWork workOf(const SolarSystem &system, const RiskRequest &request)
{
    Task unheard;
    const std::vector<BodyIndex> bodies = riskBodies(system, request, unheard);
    return {double(request.clones)
            * bodyYearsOf(
                system, bodies.size(), [&](std::size_t i) { return bodies[i]; }, {},
                {request.from.value_or(request.to), request.to}, 0)};
}

Risk assessRisk(const SolarSystem &system, const Integration &integration,
                const RiskRequest &request, Device &device, Task &task, const ImpactSink &sink)
{
    if (integration.method != Integration::Method::Auto)
        task.warn("clones are followed with ⟦orbits.integrator auto⟧, whatever is set");
    const std::vector<std::size_t> targets = riskTargets(system, request);
    const std::vector<BodyIndex> bodies = riskBodies(system, request, task);
    for (const BodyIndex body : bodies)
        system.covarianceOf(body).factor(system.nameOf(body));

    Risk risk{request.clones, request.seed, {}};
    for (const BodyIndex body : bodies) {
        const CloneRun run{
            system.nameOf(body),
            system.covarianceOf(body),
            std::uint32_t(request.clones),
            std::uint32_t(request.seed),
            {request.from.value_or(system.body(body).epoch), request.to, targets, request.withinAu},
            integration.tolerance,
            Encounter::plottedClones};
        CloneLog log(system, body, sink);
        const CloneOutcome outcome = followClones(
            device, system.ephemeris(), run, [&](auto approaches) { log.add(approaches); }, task);
        warnOfMissingClones(system, run, outcome, task);
        const auto first = std::ssize(risk.encounters);
        for (const auto &[target, byDay] : outcome.passes) {
            for (const PassGroup &group : groupPasses(byDay))
                risk.encounters.push_back(log.encounterOf(run, target, group));
        }
        std::ranges::stable_sort(risk.encounters.begin() + first, risk.encounters.end(), {},
                                 &Encounter::time);
    }
    return risk;
}

Bodies drawClones(const SolarSystem &system, BodyIndex body, std::size_t count, std::int64_t seed,
                  Device &device, Task &task)
{
    const QString name = system.nameOf(body);
    const Body original = system.body(body);
    const std::unique_ptr<Queue> queue = device.createQueue();
    const CloneSource source(device, *queue, system.covarianceOf(body), name, std::uint32_t(seed));
    const std::size_t batchSize = std::min<std::size_t>(count, 1 << 16);
    StateBuffer states(device, batchSize, source.epoch());
    ForceRows forces(device, batchSize);
    Bodies clones;
    for (std::size_t first = 0; first < count; first += batchSize) {
        task.report("Drawing clones", double(first) / double(count));
        const std::size_t size = std::min(batchSize, count - first);
        source.draw(std::uint32_t(first), std::uint32_t(size), {}, states, forces);
        const std::vector<BodyState> drawn = states.read(*queue, 0, size);
        const auto rows = queue->read<MarsdenForce>(*forces.buffer, size);
        for (std::size_t i = 0; i < size; ++i) {
            const MarsdenForce &f = rows[i];
            const glm::dvec3 nowhere(std::nan(""));
            clones.add({.name = name + " clone " + QString::number(first + i),
                        .state = drawn[i].hasEnded() ? State{nowhere, nowhere} : drawn[i].state,
                        .epoch = source.epoch(),
                        .absoluteMagnitude = original.absoluteMagnitude,
                        .center = Bodies::sun,
                        .isComet = original.isComet,
                        .magnitudeSlope = original.magnitudeSlope,
                        .nonGravitational =
                            NonGravitational{f.radial, f.transverse, f.normal, f.alpha, f.r0, f.m,
                                             f.n, f.k, f.delayDays, f.areaToMass}});
        }
    }
    return clones;
}

} // namespace tellurion
