#include "backends/engines/orbits/clone_run.h"
#include "core/orbits/built_in_bodies.h"
#include "core/sky/rotation.h"
#include "operations/risk.h"
#include "tests/backends/orbits/orbit_run.h"

#include <Random123/philox.h>

#include <numbers>
#include <random>

using namespace tellurion;
using namespace tellurion::test;

class RiskTest : public OrbitTest {
    Q_OBJECT

    static constexpr double kmPerSecond = Time::secondsPerDay / kilometresPerAu;
    static constexpr double startKm = 200'000;
    static constexpr double startSpeed = 12;

    static std::shared_ptr<SolarSystem> systemWith(const Covariance &covariance)
    {
        Body body = heliocentricBody("visitor", covariance.stateOf(covariance.nominal()));
        body.covariance = std::make_shared<Covariance>(covariance);
        return systemOf(bodiesOf({body}));
    }

    static Covariance independent(Covariance::Kind kind, const std::array<double, 6> &elements,
                                  const std::array<double, 6> &sigmas)
    {
        Covariance covariance{kind, builtInEpoch, elements, {}, {}, std::vector<double>(36)};
        for (std::size_t i = 0; i < 6; ++i)
            covariance.matrix[7 * i] = sigmas[i] * sigmas[i];
        return covariance;
    }

    /// It comes along the ecliptic's x axis, so far off the Earth's centre, and is uncertain
    /// across.
    static Covariance headingForTheEarth(double offKm, double sigmaKm)
    {
        const auto ephemeris = Ephemeris::builtIn();
        const auto [x, v] = icrfToEcliptic(ephemeris->state(EarthIndex, builtInEpoch)
                                           - ephemeris->state(SunIndex, builtInEpoch))
                            + State{glm::dvec3(-startKm, offKm, 0) / kilometresPerAu,
                                    {startSpeed * kmPerSecond, 0, 0}};
        const double sigma = sigmaKm / kilometresPerAu;
        return independent(Covariance::Kind::Cartesian, {x.x, x.y, x.z, v.x, v.y, v.z},
                           {0, sigma, sigma, 0, 0, 0});
    }

    static RiskRequest oneDay(std::int64_t clones)
    {
        return {.to = builtInEpoch.plusDays(1), .clones = clones, .with = QStringList("earth")};
    }

    Task m_task;

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void clonesThatStrikeBeforeTheSpanCount()
    {
        ORBIT_DEVICE(device);
        const auto system = systemWith(headingForTheEarth(0, 100));
        RiskRequest request{.to = yearsOn(2.1), .from = yearsOn(2), .clones = 20};
        const Risk risk = assessRisk(*system, {}, request, device, m_task);
        QCOMPARE(risk.encounters.size(), 1U);
        QCOMPARE(risk.encounters[0].probability, 1.0);
        QCOMPARE(risk.encounters[0].corridor.size(), 20U);

        Task task;
        request.with = {"mars"};
        QVERIFY(assessRisk(*system, {}, request, device, task).encounters.empty());
        VERIFY_CONTAINS(task.warnings().join(' '), "20 of the 20 clones of visitor strike Earth");
    }

    void clonesDifferInTheirAreaToMassRatio()
    {
        ORBIT_DEVICE(device);
        Covariance covariance{Covariance::Kind::Cometary, builtInEpoch, {0.9, 0.4, 0.2, 1, 2, 30},
                              {.areaToMass = 0.01},       {9},          std::vector<double>(49)};
        covariance.matrix.back() = 0.002 * 0.002;
        const Bodies clones =
            drawClones(*systemWith(covariance), BodyIndex::ofSmall(0), 4000, 1, device, m_task);
        double squares = 0;
        for (const auto &[clone, force] : clones.nonGravitational)
            squares += std::pow(force.areaToMass - 0.01, 2);
        VERIFY_NEAR(std::sqrt(squares / 4000), 0.002, 0.0001);
    }

    void anOrbitThatGaveWayToAMassiveAsteroidIsExplained()
    {
        ORBIT_DEVICE(device);
        Body vesta = Ephemeris::builtIn()->bodies().at(builtInIndexNamed("Vesta").value());
        vesta.gm = 0;
        vesta.covariance = std::make_shared<Covariance>(headingForTheEarth(0, 100));
        const auto assess = [&](const std::vector<Body> &rows, Task &task) {
            assessRisk(*systemOf(bodiesOf(rows), {true, true}), {}, oneDay(2), device, task);
        };
        Task task;
        VERIFY_CONTAINS(errorOf([&] { assess({vesta}, task); }), "orbits.massive_asteroids=off");
        assess({vesta, systemWith(headingForTheEarth(0, 100))->body(BodyIndex::ofSmall(0))}, task);
        VERIFY_CONTAINS(task.warnings().join(' '), "Vesta is left out: it is a massive body");
    }

    void clonesRecoverTheirCovariance()
    {
        ORBIT_DEVICE(device);
        constexpr std::size_t n = 7;
        constexpr int count = 20'000;
        const std::array<double, n> scales{1e-6, 1e-7, 1e-5, 1e-4, 1e-4, 1e-2, 1e-14};
        Covariance covariance{
            Covariance::Kind::Cometary, builtInEpoch, {0.9, 0.4, 0.2, 1, 2, 30}, {.a2 = 3e-14}, {1},
            std::vector<double>(n * n)};
        std::mt19937 random(3);
        for (std::size_t column = 0; column < n; ++column) {
            std::array<double, n> vector = scales;
            for (double &value : vector)
                value *= std::normal_distribution<double>()(random);
            for (std::size_t i = 0; i < n * n; ++i)
                covariance.matrix[i] += vector[i / n] * vector[i % n];
        }
        const Bodies clones =
            drawClones(*systemWith(covariance), BodyIndex::ofSmall(0), count, 5, device, m_task);
        const std::vector<double> nominal = covariance.nominal();
        std::vector<double> moments(n * n);
        for (int clone = 0; clone < count; ++clone) {
            const Elements o = elementsFromState(icrfToEcliptic(clones.state(clone)), sunGm);
            const std::array<double, n> p{o.perihelionAu,
                                          o.eccentricity,
                                          o.inclination,
                                          o.node,
                                          o.argumentOfPerihelion,
                                          -o.daysSincePerihelion,
                                          clones.nonGravitational.at(clone).a2};
            for (std::size_t i = 0; i < n * n; ++i)
                moments[i] += (p[i / n] - nominal[i / n]) * (p[i % n] - nominal[i % n]) / count;
        }
        for (std::size_t i = 0; i < n * n; ++i) {
            const double scale =
                std::sqrt(covariance.at(i / n, i / n) * covariance.at(i % n, i % n));
            VERIFY_NEAR(moments[i], covariance.matrix[i], 4 * std::sqrt(2.0 / count) * scale);
        }
    }

    /// Random123 is the reference for the generator, and the host for the elements.
    void aSeedGivesTheSameClonesInEveryKindOfElements()
    {
        ORBIT_DEVICE(device);
        using enum Covariance::Kind;
        for (const auto &[kind, elements] : {std::pair<Covariance::Kind, std::array<double, 6>>{
                                                 Cometary, {1.2, 1.3, 2, 1, 2, -90}},
                                             {Keplerian, {2.5, 0.66, 0.1, 4, 2, 5.5}},
                                             {Equinoctial, {1.4, 0.2, -0.3, 0.05, -0.1, 2}},
                                             {Cartesian, {1, 0.5, 0.1, -0.01, 0.01, 0.001}}}) {
            const Covariance covariance = independent(kind, elements, {1e-3, 1e-3, 0, 0, 0, 1e-3});
            const Bodies clones =
                drawClones(*systemWith(covariance), BodyIndex::ofSmall(0), 4, 77, device, m_task);
            for (std::uint32_t clone = 0; clone < 4; ++clone) {
                std::vector<double> values = covariance.nominal();
                for (const std::uint32_t i : {0, 1, 5}) {
                    const auto words = r123::Philox4x32()({{clone, i / 2, 0, 0}}, {{77, 0}});
                    const auto uniform = [&](int k) {
                        return (words[k] * 0x1p20 + (words[k + 1] >> 12) + 0.5) * 0x1p-52;
                    };
                    const double angle = 2 * std::numbers::pi * uniform(2);
                    values[i] += (clone > 0) * 1e-3 * std::sqrt(-2 * std::log(uniform(0)))
                                 * (i % 2 ? std::sin(angle) : std::cos(angle));
                }
                const State expected = covariance.stateOf(values);
                VERIFY_BELOW(kilometresBetween(clones.positions[clone], expected.position), 1e-4);
                VERIFY_BELOW(kilometresBetween(clones.velocities[clone], expected.velocity), 1e-6);
            }
        }
    }

    /// Energy and angular momentum give the disc that strikes, and Rayleigh's law its share.
    void theProbabilityIsThatOfTheCaptureDisc()
    {
        ORBIT_DEVICE(device);
        constexpr double gm = 398600.4;
        constexpr double radius = 6371;
        constexpr double sigmaKm = 6000;
        const double vInfinity = std::sqrt(startSpeed * startSpeed - 2 * gm / startKm);
        const double discKm =
            radius * std::sqrt(vInfinity * vInfinity + 2 * gm / radius) / startSpeed;
        const auto system = systemWith(headingForTheEarth(0, sigmaKm));
        const Risk risk = assessRisk(*system, {}, oneDay(2000), device, m_task);
        QCOMPARE(risk.encounters.size(), 1U);
        const Encounter &found = risk.encounters.front();
        const double expected = 1 - std::exp(-discKm * discKm / (2 * sigmaKm * sigmaKm));
        QVERIFY(found.probabilityLow < expected && expected < found.probabilityHigh);
        VERIFY_NEAR(found.probabilityHigh - found.probabilityLow, 0.042, 0.003);
        // At the equator, J2 adds 3 m/s to the osculating hyperbola's.
        VERIFY_NEAR(found.vInfinityKmPerSecond.value(), vInfinity + 0.003, 0.001);
        VERIFY_NEAR(found.minKm, 6356.8, 1);
        QCOMPARE(found.passes, 2000U);
        QCOMPARE(found.sample.size(), 2000U);
        QCOMPARE(found.corridor.size(), found.impacts);
        for (const auto &[clone, point, isImpact] : found.sample) {
            const double outsideKm = std::hypot(point.xiKm, point.zetaKm) - *found.captureRadiusKm;
            QVERIFY(isImpact ? outsideKm < 10 : outsideKm > -30);
        }

        const Risk onCpu = assessRisk(*system, {}, oneDay(2000), sharedDevice("cpu"), m_task);
        QVERIFY(std::ranges::equal(found.corridor, onCpu.encounters.at(0).corridor, {},
                                   &Impact::clone, &Impact::clone));
        QCOMPARE(m_task.warnings(), QStringList());
    }

    void batchesChangeNothing()
    {
        ORBIT_DEVICE(device);
        const auto ephemeris = Ephemeris::builtIn();
        CloneRun run{
            "visitor",
            headingForTheEarth(9000, 4000),
            300,
            9,
            {builtInEpoch.plusDays(-3), builtInEpoch.plusDays(3), {EarthIndex, MoonIndex}}};
        run.keptClones = run.clones;
        const auto follow = [&](std::uint32_t batchSize) {
            run.batchSize = batchSize;
            std::vector<std::tuple<BodyIndex, BodyIndex, double>> kept;
            const auto keep = [&](std::span<const Approach> approaches) {
                for (const Approach &one : approaches)
                    kept.emplace_back(one.body, one.with, one.distanceAu * kilometresPerAu);
            };
            const CloneOutcome outcome = followClones(device, *ephemeris, run, keep, m_task);
            return std::tuple(outcome.passes, kept, outcome.otherImpacts);
        };
        const auto [passes, kept, unseen] = follow(0);
        QVERIFY(follow(47) == std::tie(passes, kept, unseen));
        QVERIFY(unseen.empty());

        double sum = 0;
        double squares = 0;
        for (const auto &[clone, with, km] : kept) {
            sum += with.massive() == EarthIndex ? km : 0;
            squares += with.massive() == EarthIndex ? km * km : 0;
        }
        const PassSums earth = groupPasses(passes.at(EarthIndex)).at(0).sums;
        QCOMPARE(earth.passes, 300U);
        VERIFY_NEAR(earth.sigmaKm(), std::sqrt((squares - sum * sum / 300) / 299), 1e-6);
    }

    void clonesThatAreNotCountedAreNamed()
    {
        ORBIT_DEVICE(device);
        Task task;
        RiskRequest request = oneDay(20);
        request.with = QStringList("moon");
        assessRisk(*systemWith(headingForTheEarth(0, 10)), {}, request, device, task);
        VERIFY_CONTAINS(task.warnings().join(' '), "20 of the 20 clones of visitor strike");
        const Covariance wild =
            independent(Covariance::Kind::Cometary, {2, 0.1, 0, 0, 0, 0}, {9, 0, 0, 0, 0, 0});
        assessRisk(*systemWith(wild), {}, request, device, task);
        VERIFY_CONTAINS(task.warnings().join(' '), "clones of visitor have no orbit");
        VERIFY_CONTAINS(errorOf([&] {
                            assessRisk(*systemOf(bodiesOf({bodyOnOrbit("sure", 1, 0.1)})), {},
                                       request, device, task);
                        }),
                        "sure has no covariance");
    }

    /// Each body is put 100 km over a chosen place, and taken 20 s back on its conic.
    void anImpactEntersWhereItWasAimedAndStaysOnTheGround()
    {
        ORBIT_DEVICE(device);
        const Time entered = builtInEpoch.plusDays(0.3);
        const double gm = builtInBodies(false)[EarthIndex].gm;
        std::mt19937 random(11);
        const auto between = [&](double low, double high) {
            return std::uniform_real_distribution<double>(low, high)(random);
        };
        for (int turn = 0; turn < 6; ++turn) {
            const double longitude = between(-3, 3);
            const double latitude = between(-1.5, 1.5);
            const double angle = between(0.3, 1.4);
            const double heading = between(0.1, 6.2);
            const glm::dvec3 up(std::cos(latitude) * std::cos(longitude),
                                std::cos(latitude) * std::sin(longitude), std::sin(latitude));
            const glm::dvec3 east(-std::sin(longitude), std::cos(longitude), 0);
            const MapPoint place{glm::degrees(longitude), glm::degrees(latitude)};
            const glm::dvec3 km = Figure().position(place, 1e5) / 1e3;
            const glm::dvec3 velocity =
                17.0
                    * (std::cos(angle)
                           * (std::cos(heading) * glm::cross(up, east) + std::sin(heading) * east)
                       - std::sin(angle) * up)
                + glm::cross(glm::dvec3(0, 0, 7.292115e-5), km);
            const glm::dmat3 axes = bodyFixedToIcrf(RotatingBody::Earth, entered);
            const double days = -20.0 / Time::secondsPerDay;
            Bodies bodies =
                bodiesOf({{"stone",
                           keplerDrift({axes * km / kilometresPerAu, axes * velocity * kmPerSecond},
                                       gm, days),
                           entered.plusDays(days)}});
            bodies.centers[0] = bodies.centerIndex("Earth");
            const auto system = systemOf(bodies);
            const Ephemeris &ephemeris = system->ephemeris();
            OrbitRun run(device, system);
            const Approach impact =
                run.propagator
                    .findApproaches({system->epoch(), yearsOn(0.01), {EarthIndex}}, m_task)
                    .at(0);
            const Entry entry = entryOf(ephemeris, impact);
            VERIFY_NEAR(entry.time.daysSince(entered) * Time::secondsPerDay, 0, 0.003);
            VERIFY_NEAR(entry.longitudeDegrees, place.x, 0.002);
            VERIFY_NEAR(entry.latitudeDegrees, place.y, 0.0005);
            VERIFY_NEAR(entry.speedKmPerSecond, 17, 0.002);
            VERIFY_NEAR(entry.angleDegrees, glm::degrees(angle), 0.005);
            VERIFY_NEAR(entry.headingDegrees, glm::degrees(heading), 0.03);

            const auto groundMetres = [&](Time time) {
                const State state = run.at(time)[0].stateOrRestingPlace(ephemeris, time);
                return (state - ephemeris.state(EarthIndex, time)).position
                       * bodyFixedToIcrf(RotatingBody::Earth, time) * kilometresPerAu * 1e3;
            };
            const glm::dvec3 spot = groundMetres(entered.plusDays(0.01));
            VERIFY_NEAR(Figure().locate(spot).heightMetres, 0, 3);
            VERIFY_BELOW(glm::distance(spot, groundMetres(entered.plusDays(9.125))), 0.01);
        }
    }

    /// A light planet hardly bends a path, so the point is the offset across it. This one comes
    /// from the Sun's side, behind the planet and north of it.
    void theBPlaneHasOpiksAxes()
    {
        const Ephemeris ephemeris({{"Sun", {}, builtInEpoch, sunGm},
                                   {"Planet", {{1, 0, 0}, {0, 0.017, 0}}, builtInEpoch, 1e-20}},
                                  false);
        Approach approach{{}, BodyIndex::ofMassive(1), builtInEpoch};
        approach.relative = {glm::dvec3(50, -700, 200) / kilometresPerAu, {9 * kmPerSecond, 0, 0}};
        const BPlanePoint point = bPlanePointOf(ephemeris, approach).value();
        VERIFY_NEAR(point.zetaKm, 700, 1e-3);
        VERIFY_NEAR(point.xiKm, -200, 1e-3);
        VERIFY_NEAR(point.vInfinityKmPerSecond, 9, 1e-6);
        approach.relative.velocity *= 1e-9;
        QVERIFY(!bPlanePointOf(ephemeris, approach));
    }

    /// The limits for no hit and for all hits have closed forms, and those between are SciPy's.
    void theIntervalIsClopperAndPearsons()
    {
        QCOMPARE(binomialInterval(0, 100'000).first, 0.0);
        VERIFY_NEAR(binomialInterval(0, 100'000).second, 1 - std::pow(0.025, 1e-5), 1e-13);
        VERIFY_NEAR(binomialInterval(40, 40).first, std::pow(0.025, 1.0 / 40), 1e-12);
        QCOMPARE(binomialInterval(40, 40).second, 1.0);
        VERIFY_NEAR(binomialInterval(9500, 1'000'000).first, 0.009310797596061602, 1e-10);
        VERIFY_NEAR(binomialInterval(9500, 1'000'000).second, 0.00969205161012165, 1e-10);
    }

    void passesAreGroupedByDate()
    {
        std::map<int, PassSums> byDay;
        for (const int day : {-3, 0, 9, 30, 31})
            byDay[day].passes = 1;
        for (int day = 100; day < 400; ++day)
            byDay[day].passes = day == 250 ? 1 : 5;
        std::vector<std::tuple<int, int, std::uint64_t>> found;
        for (const PassGroup &group : groupPasses(byDay))
            found.emplace_back(group.firstDay, group.lastDay, group.sums.passes);
        QVERIFY(
            (found == decltype(found){{-3, 9, 3}, {30, 31, 2}, {100, 250, 751}, {251, 399, 745}}));
    }
};

REGISTER_TEST(RiskTest)
#include "risk_test.moc"
