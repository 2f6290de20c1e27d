#include "core/io/bodies/hdf5_bodies.h"
#include "core/orbits/built_in_bodies.h"
#include "operations/ephemeris.h"
#include "operations/propagate.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"
#include "tests/support/operations.h"
#include "tests/support/orbits.h"

#include <random>

using namespace tellurion;
using namespace tellurion::test;

/// What becomes of a body does not depend on what else is opened, in which order, or through what.
class OrbitInvarianceTest : public QObject {
    Q_OBJECT

    /// By body.
    struct Outcome : StateSink {
        QMap<QString, std::vector<std::pair<glm::dvec3, BodyStatus>>> rows;
        QMap<QString, std::vector<Approach>> approaches;
        QMap<QString, std::vector<glm::dvec3>> seen; ///< RA, Dec and magnitude

        void add(const StateTable &table) override
        {
            for (std::size_t row = 0; row < table.rows.size(); ++row)
                rows[table.rows.names.text(row)].emplace_back(table.rows.positions[row],
                                                              table.statuses[row]);
        }
    };

    struct Misses {
        Worst km, seconds, arcseconds;
    };

    double uniform(double low, double high)
    {
        return std::uniform_real_distribution(low, high)(m_random);
    }

    /// It heads for the Earth, or comes from there, a few hours from its epoch.
    Body visitor(const QString &name, double days, double missKm, double speedKmPerSecond)
    {
        const glm::dvec3 way = glm::normalize(glm::dvec3(uniform(-1, 1), uniform(-1, 1), 1));
        const glm::dvec3 side = glm::normalize(glm::cross(way, {1, 0, 0}));
        const Time epoch = builtInEpoch.plusDays(days);
        const State offset{(missKm * side - 2e5 * way) / kilometresPerAu,
                           way * speedKmPerSecond * Time::secondsPerDay / kilometresPerAu};
        return {name, Ephemeris::builtIn()->state(EarthIndex, epoch) + offset, epoch};
    }

    /// Every kind of fate, before, in and after the span of outcomeOf().
    std::vector<Body> subjects()
    {
        std::vector<Body> bodies{visitor("early impactor", uniform(-300, -110), 0, 12),
                                 visitor("impactor", uniform(-90, 90), 1000, 15),
                                 visitor("launched", uniform(-90, 90), 0, -9),
                                 visitor("flyby", uniform(-90, 90), 20000, 7),
                                 bodyOnOrbit("belt", 2.2, 0.1, yearsOn(uniform(-2, 2))),
                                 bodyOnOrbit("ancient", 1.5, 0.9, yearsOn(-600))};
        bodies[4].nonGravitational = NonGravitational{.a2 = 1e-10, .areaToMass = 0.01};
        bodies[4].absoluteMagnitude = 14;
        return bodies;
    }

    /// So many that their epoch becomes the system's.
    std::vector<Body> crowdAt(Time epoch)
    {
        std::vector<Body> bodies(3);
        for (Body &body : bodies)
            body = bodyOnOrbit(QString("other %1").arg(m_random()), uniform(1, 3), 0.2, epoch);
        return bodies;
    }

    FileRequest save(const std::vector<Body> &bodies)
    {
        const QString path = m_scratch.path(QString("%1.h5").arg(++m_fileCount));
        writeBodiesFile(path, bodiesOf(bodies));
        return {path};
    }

    Outcome outcomeOf(const std::vector<FileRequest> &files, Device &device,
                      const char *integrator = "auto")
    {
        OpenedBodies input = openBodies(files, m_task);
        input.settings.set("orbits.integrator", integrator);
        const Time from = builtInEpoch.plusDays(-100);
        const Time to = builtInEpoch.plusDays(100);
        Outcome outcome;
        Propagation propagation(
            {.input = input, .to = to, .from = from, .everyDays = 25, .findsApproaches = true},
            m_task);
        for (const Approach &one : propagation.run(device, &outcome, m_task))
            outcome.approaches[propagation.system()->nameOf(one.body)].push_back(one);
        EphemerisRows sky;
        EphemerisRun({.input = input, .site = "X05", .from = from, .to = to, .everyDays = 50},
                     m_task)
            .run(device, sky, m_task);
        for (const auto &[field, body, seen, circumstances] : sky.rows)
            outcome.seen[QString::fromStdString(sky.table.nameOf(body))].emplace_back(
                seen.raDegrees, seen.decDegrees, std::isnan(seen.magnitude) ? 0 : seen.magnitude);
        return outcome;
    }

    /// For the bodies of `a`. A difference in kind is an infinite miss.
    static void compare(const Outcome &a, const Outcome &b, Misses &misses)
    {
        for (const QString &name : a.rows.keys()) {
            const auto forEachPair = [&](const auto &column, const auto &visit) {
                const auto first = (a.*column).value(name);
                const auto second = (b.*column).value(name);
                misses.km.add(first.size() == second.size() ? 0 : HUGE_VAL);
                for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i)
                    visit(first[i], second[i]);
            };
            forEachPair(&Outcome::rows, [&](const auto &x, const auto &y) {
                misses.km.add(x.second == y.second ? kilometresBetween(x.first, y.first)
                                                   : HUGE_VAL);
            });
            forEachPair(&Outcome::approaches, [&](const Approach &x, const Approach &y) {
                misses.km.add(x.isImpact == y.isImpact
                                  ? (x.distanceAu - y.distanceAu) * kilometresPerAu
                                  : HUGE_VAL);
                misses.seconds.add(x.time.daysSince(y.time) * Time::secondsPerDay);
            });
            forEachPair(&Outcome::seen, [&](const glm::dvec3 &x, const glm::dvec3 &y) {
                misses.arcseconds.add(3600 * glm::distance(x, y));
            });
        }
    }

    std::mt19937 m_random;
    Scratch m_scratch;
    int m_fileCount = 0;
    Task m_task;

private slots:
    void otherBodiesAndTheirEpochsChangeNothing_data() { addDeviceRows(); }
    void otherBodiesAndTheirEpochsChangeNothing()
    {
        OPEN_DEVICE(device, Precision::Fp64);
        Misses misses;
        for (unsigned seed = 1; seed <= 3; ++seed) {
            m_random.seed(seed);
            const std::vector<Body> bodies = subjects();
            const FileRequest all = save(bodies);
            const Outcome usual = outcomeOf({all}, *device);
            for (const char *name : {"early impactor", "impactor", "launched"})
                QVERIFY2(std::ranges::count(usual.approaches[name], true, &Approach::isImpact) == 1,
                         name);
            for (const double years : {uniform(-5, -1), uniform(-0.2, 0.2), uniform(1, 5)})
                compare(usual, outcomeOf({all, save(crowdAt(yearsOn(years)))}, *device), misses);
            for (const Body &body : bodies)
                compare(outcomeOf({save({body})}, *device), usual, misses);
        }
        qInfo() << misses.km.value() << "km," << misses.seconds.value() << "s,"
                << misses.arcseconds.value() << "arcseconds";
        VERIFY_BELOW(misses.km.value(), 0.02);
        VERIFY_BELOW(misses.seconds.value(), 0.0005);
        VERIFY_BELOW(misses.arcseconds.value(), 0.0001);
    }

    void theOrderOfFilesAndASessionChangeNoBit()
    {
        const auto device = openTestDevice("cpu", Precision::Fp64);
        Misses misses;
        for (unsigned seed = 1; seed <= 3; ++seed) {
            m_random.seed(seed);
            std::vector<FileRequest> files{save(crowdAt(yearsOn(1))), save(crowdAt(yearsOn(-1)))};
            for (const Body &body : subjects())
                files.push_back(save({body}));
            const Outcome usual = outcomeOf(files, *device);
            std::ranges::shuffle(files, m_random);
            compare(usual, outcomeOf(files, *device), misses);
            const QString session = m_scratch.path("all.tellurion");
            saveSession(session, openFiles(files, m_task).joinedTo({}), Embedding::All, m_task);
            compare(usual, outcomeOf({{session}}, *device), misses);
        }
        QCOMPARE(misses.km.value() + misses.seconds.value() + misses.arcseconds.value(), 0.0);
    }

    /// In a straight fall of 200,000 km at 12 km/s, gravity saves a few minutes of the 4.5 hours.
    void anImpactOnTheWayIsFoundByEveryIntegrator()
    {
        const auto device = openTestDevice("cpu", Precision::Fp64);
        const std::vector files{save({visitor("impactor", -200, 0, 12)}),
                                save(crowdAt(yearsOn(1)))};
        for (const char *integrator : {"auto", "adaptive", "abm8"}) {
            const std::vector<Approach> found =
                outcomeOf(files, *device, integrator).approaches["impactor"];
            QVERIFY(found.size() == 1 && found[0].isImpact);
            VERIFY_NEAR(24 * found[0].time.daysSince(builtInEpoch.plusDays(-200)), 4.35, 0.1);
        }
    }

    void anImpactOnWhatIsNoTargetIsNamed()
    {
        Task task;
        QVERIFY(test::approachesOf(
                    std::make_shared<Bodies>(bodiesOf({visitor("impactor", 0, 0, 12)})),
                    {{"from", "2027-01-01"}, {"to", "2028-01-01"}, {"with", "Mars"}}, task)
                    .empty());
        VERIFY_CONTAINS(task.warnings().join(' '), "impactor strikes Earth at 2026-01-01T04");
    }

    void aLimitKeepsOnlyTheNamedAmongUnknownMagnitudes()
    {
        std::vector<Body> bodies = crowdAt(builtInEpoch);
        bodies[0].absoluteMagnitude = 5;
        EphemerisRequest request{.input = {std::make_shared<Bodies>(bodiesOf(bodies))},
                                 .site = "500",
                                 .from = builtInEpoch};
        const auto device = openTestDevice("cpu", Precision::Fp64);
        Task task;
        const auto count = [&] {
            EphemerisRows found;
            return EphemerisRun(request, task).run(*device, found, task);
        };
        QCOMPARE(count(), 3U);
        request.limit = 20;
        QCOMPARE(count(), 1U);
        VERIFY_CONTAINS(task.warnings().join(' '), "2 bodies of unknown magnitude");
        request.bodies = {bodies[0].name, bodies[1].name};
        QCOMPARE(count(), 2U);
    }
};

REGISTER_TEST(OrbitInvarianceTest)
#include "orbit_invariance_test.moc"
