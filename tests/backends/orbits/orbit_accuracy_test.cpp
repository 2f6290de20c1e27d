#include "core/orbits/built_in_bodies.h"
#include "core/orbits/population.h"
#include "tests/backends/orbits/orbit_run.h"

using namespace tellurion;
using namespace tellurion::test;

class OrbitAccuracyTest : public OrbitTest {
    Q_OBJECT

    static QList<QByteArrayList> fixture(const QString &name)
    {
        return readTable(sourcePath("tests/fixtures/orbits/" + name));
    }

    static std::shared_ptr<SolarSystem> newtonianSystem(const QList<QByteArrayList> &table)
    {
        Bodies bodies;
        for (const QByteArrayList &row : table)
            bodies.add(heliocentricBody("", stateIn(row, 0)));
        return systemOf(bodies, {false, false});
    }

    /// The worst error in velocity, km a day, through the perihelion of a fast hyperbola. Its pull
    /// is sharp but weak, so high orders are above rounding at steps where they are still stable.
    static double adamsError(Device &device, int order, double stepDays)
    {
        const Body body = bodyOnOrbit("", 1, 20);
        OrbitRun run(device, twoBodySystem(bodiesOf({body})),
                     {Integration::Method::Adams, order, stepDays});
        Worst worst;
        for (int step = int(25 / stepDays); step * stepDays < 55; ++step) {
            const double days = step * stepDays;
            worst.add(kilometresBetween(run.at(builtInEpoch.plusDays(days))[0].state.velocity,
                                        keplerDrift(body.state, sunGm, days).velocity));
        }
        return worst.value();
    }

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void beltAgreesWithIas15()
    {
        ORBIT_DEVICE(device);
        const auto table = fixture("ias15_belt.csv");
        QCOMPARE(table.size(), 100);
        const auto system = newtonianSystem(table);
        const glm::dvec3 sun = system->ephemeris().state(0, yearsOn(10)).position;
        for (const auto method : {Integration::Method::Auto, Integration::Method::Adaptive}) {
            const std::vector<BodyState> states =
                OrbitRun(device, system, {method}).at(yearsOn(10));
            Worst worst;
            for (int i = 0; i < table.size(); ++i)
                worst.add(kilometresBetween(states[i].state.position - sun, vectorIn(table[i], 6)));
            qInfo() << "worst" << worst.value() << "km";
            // The quiet tier takes 8-day steps here, and its light bodies pull in fp32.
            VERIFY_BELOW(worst.value(), method == Integration::Method::Auto ? 0.06 : 0.003);
        }
    }

    void approachesAreThoseOfIas15()
    {
        ORBIT_DEVICE(device);
        const auto system = newtonianSystem(fixture("ias15_near_earth.csv"));
        OrbitRun run(device, system);
        auto found = run.propagator.findApproaches({builtInEpoch, yearsOn(10), {EarthIndex}, 0.05},
                                                   run.task);
        std::stable_sort(found.begin(), found.end(),
                         [](auto &a, auto &b) { return a.body < b.body; });
        const auto expected = fixture("ias15_approaches.csv");
        QCOMPARE(qsizetype(found.size()), expected.size());
        for (int i = 0; i < expected.size(); ++i) {
            QCOMPARE(found[i].body.small(), expected[i][0].toULong());
            VERIFY_NEAR(found[i].time.julianDate(), expected[i][1].toDouble(), 5e-5);
            VERIFY_NEAR(found[i].distanceAu * kilometresPerAu, expected[i][2].toDouble(), 5);
        }
    }

    /// The state is JPL Horizons' solution 220.
    void apophisPassesTheEarthIn2029()
    {
        ORBIT_DEVICE(device);
        const State state{
            glm::dvec3(9.480954597570202E+07, -5.596500837806697E+07, -1.840700813915400E+07)
                / kilometresPerAu,
            glm::dvec3(1.962918159611483E+01, 2.993050516524555E+01, 1.161621104926178E+01)
                * 86400.0 / kilometresPerAu};
        for (const bool withYarkovsky : {false, true}) {
            Bodies bodies = bodiesOf({heliocentricBody("Apophis", state)});
            if (withYarkovsky)
                bodies.nonGravitational[0] = {
                    4.999999873689E-13, -2.901766720242E-14, 0, 1, 1, 2, 5.093, 0};
            OrbitRun run(device, systemOf(bodies, {true, true}));
            const auto found = run.propagator.findApproaches(
                {builtInEpoch, yearsOn(4), {EarthIndex}, 0.01}, run.task);
            QCOMPARE(found.size(), 1U);
            const double seconds = (found[0].time.julianDate() - 2462239.5) * 86400;
            qInfo("%.2f km, %.2f s after 21:46 TDB", found[0].distanceAu * kilometresPerAu,
                  seconds - 78360);
            // The Yarkovsky effect moves it by 3 km.
            const double missKm = std::abs(found[0].distanceAu * kilometresPerAu - 38011.4);
            QVERIFY(withYarkovsky ? missKm < 0.6 : missKm > 2 && missKm < 5);
            VERIFY_NEAR(seconds, 21 * 3600 + 46 * 60 + 13, 1);
        }
    }

    /// Three heliocentric states of (42) Isis from NASA/JPL's Horizons.
    void isisFollowsHorizonsForACentury()
    {
        ORBIT_DEVICE(device);
        const Bodies isis = bodiesOf({heliocentricBody(
            "Isis",
            {{-1.624854797463188, 2.13026163160248, 1.2276281172360972},
             {-0.007718572302844557, -0.004420415515427903, -0.0007358415656969572}},
            Time::fromJulianDate(2459800.5))});
        const auto errorsKm = [&](bool withAsteroids) {
            OrbitRun run(device, systemOf(isis, {true, withAsteroids}));
            const double decade =
                kilometresBetween(run.heliocentric(Time::fromJulianDate(2456148.0)),
                                  {-1.6158755760468575, -1.6554769102765006, -0.48244549866073383});
            const double century =
                kilometresBetween(run.heliocentric(Time::fromJulianDate(2423275.5)),
                                  {1.0961683652775986, 2.0442453296306864, 0.7364420825132411});
            qInfo() << withAsteroids << decade << century << "km";
            return std::pair(decade, century);
        };
        const auto [decade, century] = errorsKm(true);
        VERIFY_BELOW(decade, 0.05);
        VERIFY_BELOW(century, 0.7);
        QVERIFY(errorsKm(false).second > 100);
    }

    void bothTiersAgreeWithATightRunEitherWay()
    {
        ORBIT_DEVICE(device);
        Task task;
        const auto system =
            systemOf(generatePopulation(Population::Catalog, 1000, 2, task), {true, true});
        OrbitRun run(device, system);
        OrbitRun tight(device, system,
                       {.method = Integration::Method::Adaptive, .tolerance = 1e-6});
        for (const double years : {0.003, 3.1, -2.9}) {
            const std::vector<BodyState> states = run.at(yearsOn(years));
            const std::vector<BodyState> truth = tight.at(yearsOn(years));
            int quiet = 0;
            for (std::size_t i = 0; i < states.size(); ++i) {
                VERIFY_BELOW(kilometresBetween(states[i].state.position, truth[i].state.position),
                             0.3);
                VERIFY_BELOW(kilometresBetween(states[i].state.velocity, truth[i].state.velocity),
                             0.01);
                quiet += states[i].isInQuietTier();
            }
            QVERIFY(quiet > 950);
        }
        QVERIFY(run.propagator.statistics().adaptiveBodyDays > 1000);
    }

    void aCatalogueStaysWithinMetresOfATightRunForTenYears()
    {
        ORBIT_DEVICE(device);
        Task task;
        const auto system =
            systemOf(generatePopulation(Population::Catalog, 1000, 1, task), {true, true});
        const std::vector<BodyState> states = OrbitRun(device, system).at(yearsOn(10));
        const std::vector<BodyState> truth =
            OrbitRun(device, system, {.method = Integration::Method::Adaptive, .tolerance = 1e-6})
                .at(yearsOn(10));
        const auto countWithin = [&](double km) {
            int count = 0;
            for (std::size_t i = 0; i < states.size(); ++i)
                count += kilometresBetween(states[i].state.position, truth[i].state.position) < km;
            return count;
        };
        QVERIFY(countWithin(0.01) > 500);
        QVERIFY(countWithin(0.2) > 990);
    }

    void everyConicFollowsKeplerAboutALoneSun()
    {
        ORBIT_DEVICE(device);
        const Bodies bodies =
            bodiesOf({bodyOnOrbit("", 2, 0.1), bodyOnOrbit("", 0.1, 0.9, yearsOn(-3.3)),
                      bodyOnOrbit("", 0.006, 1), bodyOnOrbit("", 1, 3, yearsOn(4.1)),
                      bodyOnOrbit("", 5000, 0.5)});
        for (const auto method : {Integration::Method::Auto, Integration::Method::Kepler}) {
            OrbitRun run(device, twoBodySystem(bodies), {method});
            for (const Time time : {yearsOn(-2), builtInEpoch, yearsOn(5)}) {
                for (std::size_t i = 0; i < bodies.size(); ++i) {
                    const Body &body = bodies.row(i);
                    const State exact = keplerDrift(body.state, sunGm, time.daysSince(body.epoch));
                    VERIFY_BELOW(kilometresBetween(run.heliocentric(time, i), exact.position), 0.1);
                }
            }
        }
    }

    /// An outward push that falls as 1/r² is a lighter Sun, and one along the track gives Gauss's
    /// da/dt = 2 A2 g / n.
    /// Sunlight takes a share β from the Sun's pull, which is 7.66e-4 for 1 m²/kg. A comet's law of
    /// outgassing, which is the default one, has no part in that.
    void radiationPressureWeakensTheSunsPull()
    {
        ORBIT_DEVICE(device);
        const double gm = sunGm * (1 - 0.1 * 7.65555e-4);
        const double rate = std::sqrt(gm / 27);
        Bodies bodies = bodiesOf({heliocentricBody("", {{3, 0, 0}, {0, 3 * rate, 0}})});
        bodies.nonGravitational[0] = {.areaToMass = 0.1};
        const auto system = twoBodySystem(bodies);
        const glm::dvec3 expected(3 * std::cos(500 * rate), 3 * std::sin(500 * rate), 0);
        for (const auto method : {Integration::Method::Auto, Integration::Method::Adaptive}) {
            // Without the pressure it would be 50,000 km off, and β has six digits.
            const BodyState found = OrbitRun(device, system, {method}).at(yearsOn(500 / 365.25))[0];
            QCOMPARE(found.isInQuietTier(), method == Integration::Method::Auto);
            VERIFY_BELOW(kilometresBetween(found.state.position, expected), 1);
        }
    }

    void nonGravitationalForcesActAsMarsdenSays()
    {
        ORBIT_DEVICE(device);
        Bodies bodies = bodiesOf({bodyOnOrbit("", 2, 0), bodyOnOrbit("", 0.5, 0.6),
                                  bodyOnOrbit("", 1, 0), bodyOnOrbit("", 1, 0)});
        bodies.nonGravitational[1] = {1e-7, 0, 0, 1, 1, 2, 0, 0};
        bodies.nonGravitational[2] = {0, 1e-9, 0};
        bodies.nonGravitational[3] = {0, 0, 1e-9};
        OrbitRun run(device, twoBodySystem(bodies));
        VERIFY_BELOW(
            kilometresBetween(run.heliocentric(yearsOn(2), 1),
                              keplerDrift(bodies.row(1).state, sunGm - 1e-7, 730.5).position),
            0.01);
        VERIFY_NEAR(elementsFromState(run.at(yearsOn(2))[2].state, sunGm).semiMajorAxisAu() - 1,
                    2e-9 / std::sqrt(sunGm) * 730.5, 1e-7);
        const State &start = bodies.row(3).state;
        const glm::dvec3 normal = glm::normalize(glm::cross(start.position, start.velocity));
        VERIFY_NEAR(glm::dot(run.heliocentric(yearsOn(0.5), 3), normal), 2e-9 / sunGm, 1e-8);
    }

    void eachAdamsMethodShowsItsOrder()
    {
        ORBIT_DEVICE(device);
        for (const int order : {4, 8, 10, 11, 12}) {
            const double observed =
                std::log(adamsError(device, order, 0.625) / adamsError(device, order, 0.5))
                / std::log(1.25);
            qInfo() << "abm" << order << "shows order" << observed;
            VERIFY_NEAR(observed, order, 0.45);
        }
    }

    void abm16StaysAccurateAtFifteenMinutes()
    {
        ORBIT_DEVICE(device);
        const Body likeMercury = bodyOnOrbit("", 0.31, 0.2);
        OrbitRun run(device, twoBodySystem(bodiesOf({likeMercury})),
                     {Integration::Method::Adams, 16, 1.0 / 96});
        const double error = kilometresBetween(
            run.heliocentric(yearsOn(1)), keplerDrift(likeMercury.state, sunGm, 365.25).position);
        qInfo() << error << "km";
        VERIFY_BELOW(error, 0.001);
    }
};

REGISTER_TEST(OrbitAccuracyTest)
#include "orbit_accuracy_test.moc"
