#include "core/orbits/anchors.h"
#include "core/orbits/built_in_bodies.h"
#include "tests/support/orbits.h"

#include <future>
#include <glm/glm.hpp>

using namespace tellurion;
using namespace tellurion::test;

class EphemerisTest : public QObject {
    Q_OBJECT

    /// Heliocentric, and the Moon's geocentric, of each body `years` after 1960.
    static std::vector<double> errorsAgainstDe405Km(int years, bool hasRelativity)
    {
        const auto table = readTable(dataPath("orbits/truth_de405_from1960_yearly.csv"));
        std::vector<Body> start;
        std::vector<Body> truth;
        for (int i = 0; i < int(FirstAsteroidIndex); ++i) {
            start.push_back(bodyIn(table[i]));
            truth.push_back(bodyIn(table[years * int(FirstAsteroidIndex) + i]));
        }
        const std::vector<State> states = Ephemeris(start, hasRelativity).states(truth[0].epoch);
        std::vector<double> errors;
        for (std::size_t i = 0; i < states.size(); ++i) {
            const std::size_t center = i == MoonIndex ? EarthIndex : SunIndex;
            errors.push_back(kilometresBetween((states[i] - states[center]).position,
                                               (truth[i].state - truth[center].state).position));
        }
        return errors;
    }

private slots:
    /// First, since the process keeps what it has worked out.
    void aFarDateNeedsNoYearsBetween()
    {
        const auto ephemeris = Ephemeris::builtIn();
        ephemeris->state(MoonIndex, yearsOn(612));
        QVERIFY(ephemeris->isReady(yearsOn(612)));
        QVERIFY(!ephemeris->isReady(yearsOn(610)));
    }

    void planetsFollowDe405()
    {
        REQUIRE_TEST_DATA();
        for (const auto &[years, inner, moon, outer] :
             {std::tuple(10, 3, 1, 50), std::tuple(50, 15, 9, 200)}) {
            const std::vector<double> errors = errorsAgainstDe405Km(years, true);
            qInfo() << years << "years, km:" << errors;
            for (std::size_t i = 1; i < errors.size(); ++i)
                VERIFY_BELOW(errors[i], i < MoonIndex ? inner : i == MoonIndex ? moon : outer);
        }
    }

    void mercuryNeedsRelativity()
    {
        REQUIRE_TEST_DATA();
        const double error = errorsAgainstDe405Km(10, false)[MercuryIndex];
        qInfo() << error << "km";
        QVERIFY(error > 1000);
    }

    /// tools/generate_anchors.py takes the values from NASA/JPL's DE440 and SB441-N16.
    void theBuiltInBodiesFollowJplFrom1550To2650()
    {
        const auto ephemeris = Ephemeris::builtIn();
        const auto table = readTable(sourcePath("tests/fixtures/orbits/de440_dates.csv"));
        QCOMPARE(table.size(), 1002);
        Worst moon, inner, outer, asteroids;
        for (const QByteArrayList &row : table) {
            const auto states = ephemeris->states(Time::fromJulianDate(row[0].toDouble()));
            moon.add(kilometresBetween((states[MoonIndex] - states[EarthIndex]).position,
                                       vectorIn(row, 1) / kilometresPerAu));
            const std::size_t body = row[4].toUInt();
            (body < JupiterIndex         ? inner
             : body < FirstAsteroidIndex ? outer
                                         : asteroids)
                .add(kilometresBetween(states[body].position, vectorIn(row, 5) / kilometresPerAu));
        }
        qInfo() << moon.value() << inner.value() << outer.value() << asteroids.value() << "km";
        VERIFY_BELOW(moon.value(), 0.1);
        VERIFY_BELOW(inner.value(), 0.3);
        VERIFY_BELOW(outer.value(), 0.05);
        VERIFY_BELOW(asteroids.value(), 1);
    }

    /// At every boundary: anchors, the middles of spans, and where the anchors end.
    void theirPathsHaveNoJumps()
    {
        const auto ephemeris = Ephemeris::builtIn();
        Task task;
        Worst km, kmPerDay;
        for (const int anchor : {firstAnchor, -100, 0, 333, lastAnchor}) {
            const Time time = builtInEpoch.plusDays(anchor * anchorDays);
            const Segments path =
                ephemeris->segments(time.plusDays(-400), time.plusDays(400), task);
            const std::size_t coordinates = 3 * ephemeris->bodies().size();
            const auto endOf = [&](std::size_t polynomial, double tau) {
                const double *bounds = &path.boundaries[polynomial / coordinates];
                glm::dvec2 end{};
                for (int power = Segments::terms - 1; power >= 0; --power)
                    end = {end.x * tau + path.coefficients[polynomial * Segments::terms + power],
                           end.y * tau + end.x};
                return kilometresPerAu * glm::dvec2(end.x, end.y * 2 / (bounds[1] - bounds[0]));
            };
            for (std::size_t i = coordinates; i < path.coefficients.size() / Segments::terms; ++i) {
                const glm::dvec2 jump = endOf(i, -1) - endOf(i - coordinates, 1);
                km.add(jump.x);
                kmPerDay.add(jump.y);
            }
        }
        VERIFY_BELOW(km.value(), 1e-5);
        VERIFY_BELOW(kmPerDay.value(), 1e-6);
    }

    /// Single values from NASA/JPL's DE440: heliocentric, and the Moon's geocentric.
    void integratedFromTheEpochTheyStayNearDe440()
    {
        const QMap<QByteArray, double> kmPerDecade{{"Mercury", 3}, {"Venus", 0.5}, {"Earth", 0.5},
                                                   {"Moon", 1},    {"Mars", 3},    {"Jupiter", 15},
                                                   {"Saturn", 15}};
        const auto ephemeris = std::make_unique<Ephemeris>(builtInBodies(true), true);
        const auto table = readTable(sourcePath("tests/fixtures/orbits/de440_planets.csv"));
        QCOMPARE(table.size(), 20);
        for (qsizetype row = 0; row < table.size(); ++row) {
            const std::size_t body = row % 10 + 1;
            const double years = table[row][1].toDouble();
            const std::vector<State> states = ephemeris->states(yearsOn(years));
            const State found = states[body] - states[body == MoonIndex ? EarthIndex : SunIndex];
            const double km =
                kilometresBetween(found.position, vectorIn(table[row], 2) / kilometresPerAu);
            qInfo() << table[row][0] << years << "years:" << km << "km";
            VERIFY_BELOW(km, kmPerDecade.value(table[row][0], 100) * std::abs(years) / 10);
        }
    }

    void anAnswerDoesNotDependOnEarlierQuestions()
    {
        const auto busy = std::make_unique<Ephemeris>(builtInBodies(false), true);
        auto other =
            std::async(std::launch::async, [&] { return busy->state(MoonIndex, yearsOn(9)); });
        busy->state(MoonIndex, yearsOn(-3));
        busy->state(MoonIndex, yearsOn(7));
        other.get();
        QCOMPARE(busy->state(MoonIndex, yearsOn(5)).position,
                 Ephemeris(builtInBodies(false), true).state(MoonIndex, yearsOn(5)).position);
    }

    void aSungrazingCompanionFollowsKepler()
    {
        const double gm = sunGm * 1.001;
        const State relative = stateFromElements({0.01, 0.95, 0.3, 1, 2, 5}, gm);
        const Ephemeris pair(
            {{"Sun", {}, builtInEpoch, sunGm}, {"b", relative, builtInEpoch, gm - sunGm}}, false);
        for (const double days : {-333.3, 0.7, 500.1}) {
            const std::vector<State> states = pair.states(builtInEpoch.plusDays(days));
            VERIFY_BELOW(kilometresBetween((states[1] - states[0]).position,
                                           keplerDrift(relative, gm, days).position),
                         0.1);
        }
    }

    void aCollisionNamesBothBodies()
    {
        std::vector<Body> bodies = builtInBodies(false);
        bodies.push_back({"Theia", bodies[EarthIndex].state, builtInEpoch, 1e-10});
        bodies.back().state.position.z += 0.0005;
        const Ephemeris ephemeris(bodies, true);
        VERIFY_CONTAINS(errorOf([&] { ephemeris.states(yearsOn(1)); }), "Earth and Theia collide");
    }

    void datesOutsideTheSpanAreRefused()
    {
        const auto ephemeris = Ephemeris::builtIn();
        QVERIFY(ephemeris->serves(*Time::parse("1600-01-01")));
        QVERIFY(ephemeris->serves(*Time::parse("2600-12-31")));
        VERIFY_CONTAINS(errorOf([&] { ephemeris->state(0, yearsOn(900)); }), "1550 to 2650");
    }
};

REGISTER_TEST(EphemerisTest)
#include "ephemeris_test.moc"
