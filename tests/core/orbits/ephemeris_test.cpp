#include "core/orbits/built_in_bodies.h"
#include "tests/support/orbits.h"

#include <future>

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

    /// Single values from NASA/JPL's DE440: heliocentric, and the Moon's geocentric.
    void builtInSystemFollowsDe440()
    {
        const QMap<QByteArray, double> kmPerDecade{{"Mercury", 3}, {"Venus", 0.5}, {"Earth", 0.5},
                                                   {"Moon", 1},    {"Mars", 3},    {"Jupiter", 15},
                                                   {"Saturn", 15}};
        const auto ephemeris = Ephemeris::builtIn();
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
