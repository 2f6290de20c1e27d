#include "backends/gl_interop.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/population.h"
#include "tests/backends/orbits/orbit_run.h"

#include <random>

#define CONSTANT [[maybe_unused]] constexpr
#include "backends/kernels/orbits/adams_table.h"
#include "core/sky/rotation.h"
#undef CONSTANT

using namespace tellurion;
using namespace tellurion::test;

namespace {

/// A device that says that it has a megabyte, and is never to be used.
class TinyDevice : public Device {
public:
    TinyDevice() : Device(describe()) {}
    std::unique_ptr<PinnedMemory> allocatePinned(std::size_t) override { return {}; }
    std::unique_ptr<Queue> makeQueue(Priority) override { return {}; }
    void prepare(const char *) override {}
    std::unique_ptr<GlInterop> createGlInterop() override { return {}; }

private:
    static DeviceInfo describe()
    {
        DeviceInfo info;
        info.id = "tiny";
        info.memoryBytes = info.largestBufferBytes = 1 << 20;
        return info;
    }
    std::unique_ptr<Buffer> tryAllocate(std::size_t) override { return {}; }
};

} // namespace

class OrbitBehaviourTest : public OrbitTest {
    Q_OBJECT

    static Bodies mixedBodies(std::size_t count = 150)
    {
        Task task;
        Bodies bodies = generatePopulation(Population::Catalog, count, 4, task);
        bodies.add(bodyOnOrbit("sungrazer", 0.02, 0.98));
        bodies.add(bodyOnOrbit("late", 0.7, 0.4, yearsOn(1.7)));
        return bodies;
    }

    static bool areIdentical(std::span<const BodyState> a, std::span<const BodyState> b)
    {
        return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](auto &x, auto &y) {
            return x.state.position == y.state.position && x.state.velocity == y.state.velocity;
        });
    }

    /// Passes the Earth at `perigeeKm`, three days after the epoch.
    static Bodies earthFlyby(double perigeeKm)
    {
        const double gm = builtInBodies(false)[EarthIndex].gm;
        const State perigee = stateFromElements({perigeeKm / kilometresPerAu, 5, 1, 0, 0, 0}, gm);
        Bodies bodies =
            bodiesOf({{"visitor", keplerDrift(perigee, gm, -0.25), builtInEpoch.plusDays(2.75)}});
        bodies.centers[0] = 2;
        bodies.centerNames.emplace_back("Earth");
        return bodies;
    }

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void aDateHasOneAnswer()
    {
        ORBIT_DEVICE(device);
        const auto system = systemOf(mixedBodies());
        for (const Integration &integration :
             {Integration(), Integration{Integration::Method::Adams, 8, 0.7}}) {
            const Time date = yearsOn(3.21);
            const std::vector<BodyState> jumped = OrbitRun(device, system, integration).at(date);

            OrbitRun played(device, system, integration);
            for (double years = 0; years < 3.21; years += 0.037)
                played.at(yearsOn(years));
            QVERIFY(areIdentical(played.at(date), jumped));

            OrbitRun wandering(device, system, integration);
            wandering.propagator.setCheckpointBytes(3 * StateBuffer::bytesFor(jumped.size()));
            std::mt19937 random(7);
            for (int i = 0; i < 6; ++i) {
                wandering.at(yearsOn(std::uniform_real_distribution<double>(-3, 9)(random)));
                QVERIFY(areIdentical(wandering.at(date), jumped));
            }
            QVERIFY(wandering.propagator.statistics().checkpointBytes
                    <= 3 * StateBuffer::bytesFor(jumped.size()));
        }
    }

    void aCancelledJumpLeavesItUsable()
    {
        ORBIT_DEVICE(device);
        const auto system = systemOf(mixedBodies());
        OrbitRun run(device, system);
        const std::vector<BodyState> expected = OrbitRun(device, system).at(yearsOn(6));
        Task impatient({.progress =
                            [&](const Task::Progress &progress) {
                                if (progress.fraction > 0.4)
                                    impatient.cancel();
                            },
                        .warning = {}});
        QCOMPARE(errorOf([&] { run.propagator.statesAt(yearsOn(6), impatient); }), "cancelled");
        QVERIFY(areIdentical(run.at(yearsOn(6)), expected));
    }

    void otherBodiesChangeNothingEvenBrokenOnes()
    {
        ORBIT_DEVICE(device);
        Bodies crowded = mixedBodies();
        Bodies first = bodiesOf(
            {{heliocentricBody("centre", {}), heliocentricBody("falling", {{0.5, 0, 0}, {}}),
              heliocentricBody("absurd", {{1e200, 0, 0}, {1e200, 0, 0}})}});
        first.append(crowded);
        crowded = first;
        const auto alone = systemOf(mixedBodies());
        const auto together = systemOf(crowded);
        const std::vector<BodyState> states = OrbitRun(device, together).at(yearsOn(2));
        QVERIFY(areIdentical(std::span(states).subspan(3), OrbitRun(device, alone).at(yearsOn(2))));
        QCOMPARE(together->ephemeris().state(MoonIndex, yearsOn(2)).position,
                 alone->ephemeris().state(MoonIndex, yearsOn(2)).position);
        QCOMPARE(states[0].status(), BodyStatus::Impact);
        QCOMPARE(states[0].time, builtInEpoch);
        QCOMPARE(states[1].struckBody(), SunIndex);
        VERIFY_NEAR(states[1].time.daysSince(builtInEpoch), 365.25 / 16, 0.02);
        QCOMPARE(states[2].status(), BodyStatus::Lost);

        const Time times[] = {yearsOn(2)};
        Task task;
        QVERIFY(areIdentical(trackBody(device, *together, BodyIndex::ofSmall(9), times, {}, task),
                             std::span(states).subspan(9, 1)));
    }

    void aGrazeIsToldFromAnImpact()
    {
        ORBIT_DEVICE(device);
        for (const double perigeeKm : {1000, 6360, 6400}) {
            OrbitRun run(device, systemOf(earthFlyby(perigeeKm)));
            const auto found = run.propagator.findApproaches(
                {builtInEpoch, yearsOn(0.1), {EarthIndex}, 0.001}, run.task);
            QCOMPARE(found.size(), 1U);
            QCOMPARE(found[0].isImpact, perigeeKm < 6378);
            const glm::dvec3 metres = found[0].relative.position * kilometresPerAu * 1e3
                                      * bodyFixedToIcrf(RotatingBody::Earth, found[0].time);
            if (found[0].isImpact)
                VERIFY_NEAR(Figure().locate(metres).heightMetres, 0, 3);
            else
                VERIFY_NEAR(found[0].distanceAu * kilometresPerAu, perigeeKm, 10);
            VERIFY_NEAR(found[0].time.daysSince(builtInEpoch), 3, 0.01);
            QCOMPARE(run.at(yearsOn(0.1))[0].status(),
                     perigeeKm < 6378 ? BodyStatus::Impact : BodyStatus::Ok);
        }
    }

    /// The search passes over quiet bodies that seem too far, and the adaptive method has none.
    void quietBodiesLoseNoApproach()
    {
        ORBIT_DEVICE(device);
        const auto system = systemOf(mixedBodies(500));
        for (const auto &[with, withinAu] : {std::pair(MarsIndex, 0.6), {MercuryIndex, 1.5}}) {
            const ApproachSearch search{yearsOn(2), yearsOn(-1), {with}, withinAu};
            OrbitRun tiered(device, system);
            OrbitRun adaptive(device, system, {Integration::Method::Adaptive});
            const auto found = tiered.propagator.findApproaches(search, tiered.task);
            const auto expected = adaptive.propagator.findApproaches(search, adaptive.task);
            QVERIFY(expected.size() > 20);
            QCOMPARE(found.size(), expected.size());
            for (std::size_t i = 0; i < found.size(); ++i)
                VERIFY_NEAR(found[i].distanceAu, expected[i].distanceAu, 1e-9);
        }
    }

    void aSearchChangesNoStateAndTakesSeveralTargets()
    {
        ORBIT_DEVICE(device);
        const auto system = systemOf(mixedBodies(300));
        const auto searchOf = [](const std::vector<std::size_t> &targets) {
            return ApproachSearch{yearsOn(-0.4), yearsOn(2.1), targets, 0.9};
        };
        OrbitRun plain(device, system);
        OrbitRun run(device, system);
        const auto found =
            run.propagator.findApproaches(searchOf({MarsIndex, VenusIndex}), run.task, [&] {
                for (const double years : {0.3, 1.5, 0.1, -0.2, 3.0})
                    QVERIFY(areIdentical(run.at(yearsOn(years)), plain.at(yearsOn(years))));
            });
        for (const std::size_t target : {MarsIndex, VenusIndex}) {
            const auto expected = plain.propagator.findApproaches(searchOf({target}), plain.task);
            std::vector<Approach> own;
            std::ranges::copy_if(found, std::back_inserter(own),
                                 [&](const Approach &one) { return one.with.massive() == target; });
            QVERIFY(expected.size() > 5);
            QCOMPARE(own.size(), expected.size());
            for (std::size_t i = 0; i < own.size(); ++i)
                VERIFY_NEAR(own[i].distanceAu, expected[i].distanceAu, 1e-10);
        }
        OrbitRun adams(device, system, {Integration::Method::Adams, 8, 0.25});
        const auto withMars = [](const Approach &one) {
            return one.with.massive() == MarsIndex && one.body.small() < 300;
        };
        QCOMPARE(std::ranges::count_if(
                     adams.propagator.findApproaches(searchOf({MarsIndex}), adams.task), withMars),
                 std::ranges::count_if(found, withMars));
    }

    /// Four are heavy and 29 light, which is more of each than the built-in system has.
    void manyMassiveBodiesAllPull()
    {
        ORBIT_DEVICE(device);
        Bodies bodies = bodiesOf({bodyOnOrbit("", 2, 0.1)});
        for (int i = 0; i < 33; ++i) {
            Body planet = bodyOnOrbit(QString("planet %1").arg(i), 5 + 2 * i, 0);
            planet.gm = sunGm * (i < 4 ? 2e-4 : 1e-6);
            bodies.add(planet);
        }
        const auto system = twoBodySystem(bodies);
        const BodyState quiet = OrbitRun(device, system).at(yearsOn(1)).at(0);
        const BodyState truth =
            OrbitRun(device, system, {Integration::Method::Adaptive}).at(yearsOn(1)).at(0);
        QVERIFY(quiet.isInQuietTier());
        VERIFY_BELOW(kilometresBetween(quiet.state.position, truth.state.position), 0.002);
    }

    void aBodyWithItsOwnForceIsQuietToo()
    {
        ORBIT_DEVICE(device);
        Bodies bodies = bodiesOf({bodyOnOrbit("", 2, 0.1), bodyOnOrbit("", 2, 0.1),
                                  bodyOnOrbit("", 2, 0.3), bodyOnOrbit("", 2, 0.3)});
        bodies.nonGravitational[1] = {1e-12, -1e-12, 1e-12, 1, 1, 2, 0, 0};
        bodies.nonGravitational[2] = {1e-9, 1e-10, -1e-10};
        bodies.nonGravitational[3] = {.a1 = 1e-9, .delayDays = 40};
        const auto system = systemOf(bodies);
        const std::vector<BodyState> states = OrbitRun(device, system).at(yearsOn(5));
        const std::vector<BodyState> truth =
            OrbitRun(device, system, {Integration::Method::Adaptive}).at(yearsOn(5));
        QVERIFY(kilometresBetween(truth[0].state.position, truth[1].state.position) > 10);
        for (std::size_t i = 0; i < states.size(); ++i) {
            QCOMPARE(states[i].isInQuietTier(), i < 3);
            VERIFY_BELOW(kilometresBetween(states[i].state.position, truth[i].state.position),
                         0.02);
        }
    }

    /// It takes more steps than one launch allows.
    void aSatelliteHasOnePerigeeInEachTurn()
    {
        ORBIT_DEVICE(device);
        const double gm = builtInBodies(false)[EarthIndex].gm;
        const Elements orbit{20000 / kilometresPerAu, 0.3, 1, 0, 0, 0.1};
        Bodies bodies = earthFlyby(1e5);
        bodies.positions[0] = stateFromElements(orbit, gm).position;
        bodies.velocities[0] = stateFromElements(orbit, gm).velocity;
        OrbitRun run(device, systemOf(bodies));
        const Time epoch = bodies.row(0).epoch;
        const double periodDays = 2 * M_PI / orbit.meanMotion(gm);
        const ApproachSearch search{
            epoch.plusDays(-10 * periodDays), epoch.plusDays(50 * periodDays), {EarthIndex}, 0.01};
        QCOMPARE(run.propagator.findApproaches(search, run.task).size(), 60U);
    }

    void aStepTooLongIsWarnedOfAndMarked()
    {
        ORBIT_DEVICE(device);
        const auto system =
            twoBodySystem(bodiesOf({bodyOnOrbit("", 1, 0), bodyOnOrbit("", 30, 0)}));
        for (const int order : {8, 12, 16}) {
            const double limitDays = adamsStableTurn[order - 1] / std::sqrt(sunGm);
            OrbitRun unstable(device, system, {Integration::Method::Adams, order, 2 * limitDays});
            VERIFY_CONTAINS(unstable.task.warnings().join(' '),
                            "stable at the perihelion of 1 of the 2");
            const std::vector<BodyState> states =
                unstable.at(builtInEpoch.plusDays(500 * limitDays));
            QVERIFY(states[0].status() != BodyStatus::Ok);
            QCOMPARE(states[1].status(), BodyStatus::Ok);
            QVERIFY(OrbitRun(device, system, {Integration::Method::Adams, order, limitDays / 2})
                        .task.warnings()
                        .isEmpty());
        }
    }

    /// The slope t^n over the step from 0 to 1, from its values at the steps before.
    void adamsWeightsAreExactOnPolynomials()
    {
        for (const int order : {4, 8, 10, 11, 12, 16}) {
            for (int power = 0; power < order; ++power) {
                long double predicted = 0;
                long double corrected = 0;
                long double size = 0;
                for (int j = 0; j < order; ++j) {
                    predicted += adamsBashforth[order - 1][j] * std::pow(-j * 1.0L, power);
                    corrected += adamsMoulton[order - 1][j] * std::pow(1.0L - j, power);
                    size += std::abs(adamsBashforth[order - 1][j]) * std::pow(j * 1.0L, power);
                }
                VERIFY_NEAR(predicted, 1.0 / (power + 1), 1.2e-16 * size + 1e-16);
                VERIFY_NEAR(corrected, 1.0 / (power + 1), 1.2e-16 * size + 1e-16);
            }
        }
    }

    void memoryStaysUnder600BytesABody()
    {
        ORBIT_DEVICE(device);
        const auto bytesFor = [&](std::size_t count) {
            OrbitRun run(device, systemOf(mixedBodies(count)));
            run.at(yearsOn(0.1));
            return double(run.propagator.statistics().deviceBytes
                          + 2 * StateBuffer::bytesFor(count));
        };
        VERIFY_BELOW((bytesFor(2048) - bytesFor(1024)) / 1024, 600);
    }

    void moreBodiesThanTheDeviceHoldsAreRefused()
    {
        ORBIT_DEVICE(device);
        TinyDevice tiny;
        Task task;
        const QString error = errorOf([&] {
            Propagator(tiny, *device.createQueue(), systemOf(mixedBodies(4000)), {}, task);
        });
        VERIFY_CONTAINS(error, "4002 small bodies need 2.4 MiB");
        VERIFY_CONTAINS(error, "tiny has 1.0 MiB");
    }
};

REGISTER_TEST(OrbitBehaviourTest)
#include "orbit_behaviour_test.moc"
