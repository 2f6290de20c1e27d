#include "core/orbits/built_in_bodies.h"
#include "core/orbits/population.h"
#include "tests/support/orbits.h"

using namespace tellurion;
using namespace tellurion::test;

class SolarSystemTest : public QObject {
    Q_OBJECT

    static Bodies named(const QStringList &names)
    {
        Bodies bodies;
        for (const QString &name : names)
            bodies.rows.push_back(bodyOnOrbit(name, 2, 0.1));
        return bodies;
    }

    static QStringList smallNames(const SolarSystem &system)
    {
        QStringList names;
        for (const Body &body : system.smallBodies())
            names << body.name;
        return names;
    }

private slots:
    void twinsAreLeftOutByNumberOrName()
    {
        const Bodies bodies = named({"(1) Ceres", "4", "hygiea", "(134340) Pluto", "Earth (399)",
                                     "99942 Apophis (2004 MN4)", "2004 MN4", "(99942) Apophis"});
        QCOMPARE(smallNames(*systemOf(bodies, {true, true})), {"99942 Apophis (2004 MN4)"});
        QCOMPARE(smallNames(*systemOf(bodies, {true, false})),
                 QStringList({"(1) Ceres", "4", "hygiea", "99942 Apophis (2004 MN4)"}));
    }

    void differentBodiesAllStay()
    {
        const QStringList names{"1P/Halley",
                                "(2688) Halley",
                                "332P/Ikeya-Murakami",
                                "332P/Ikeya-Murakami-A",
                                "332P-B/Ikeya-Murakami",
                                "C/2019 Y4 (ATLAS)",
                                "C/2019 Y4-A (ATLAS)",
                                "C/2020 M3 (ATLAS)",
                                "2004 MN4",
                                "2004 MN41",
                                "(2004) Lexell",
                                "2040 P-L",
                                "Apophis (clone 1)",
                                "Apophis (clone 2)",
                                "1I/'Oumuamua",
                                "",
                                ""};
        QCOMPARE(smallNames(*systemOf(named(names), {true, true})), names);
    }

    void bodiesAreFoundByNumberNameOrDesignation()
    {
        const auto system =
            systemOf(named({"99942 Apophis (2004 MN4)", "1P/Halley", "73P/Schwassmann-Wachmann 3-B",
                            "C/1995 O1 (Hale-Bopp)", "C/2019 Y4 (ATLAS)", "C/2020 M3 (ATLAS)", ""}),
                     {true, true});
        const auto find = [&](const char *query) { return system->nameOf(system->find(query)); };
        for (const char *query : {"99942", "apophis", "2004 mn4", " (99942)  APOPHIS"})
            QCOMPARE(find(query), "99942 Apophis (2004 MN4)");
        QCOMPARE(find("1"), "Ceres");
        QCOMPARE(find("1p"), "1P/Halley");
        QCOMPARE(find("halley"), "1P/Halley");
        QCOMPARE(find("73P-B"), "73P/Schwassmann-Wachmann 3-B");
        QCOMPARE(find("hale-bopp"), "C/1995 O1 (Hale-Bopp)");
        QCOMPARE(find("c/2020 m3"), "C/2020 M3 (ATLAS)");
        QCOMPARE(find("#7"), "#7");
        VERIFY_CONTAINS(errorOf([&] { find("atlas"); }), "names 2 bodies");
        VERIFY_CONTAINS(errorOf([&] { find("apoph"); }), "such as 99942 Apophis");
    }

    void aMassiveSunDefinesTheWholeSystem()
    {
        Bodies bodies =
            bodiesOf({bodyOnOrbit("b", 5, 0), heliocentricBody("SUN", {}), bodyOnOrbit("c", 2, 0)});
        bodies.rows[0].gm = sunGm / 999;
        bodies.rows[1].gm = sunGm;
        const auto system = systemOf(bodies);
        QCOMPARE(system->massiveCount(), 2U);
        QCOMPARE(system->nameOf(0), "SUN");
        VERIFY_NEAR(glm::length(system->body(0).state.position), 0.005, 1e-14);
        VERIFY_NEAR(glm::distance(system->body(2).state.position, system->body(0).state.position),
                    2, 1e-14);
    }

    void aMassiveRowJoinsAtItsOwnEpoch()
    {
        Body eros = bodyOnOrbit("433 Eros", 1.13, 0.22, yearsOn(-2));
        eros.gm = 1e-18;
        const auto system = systemOf(bodiesOf({eros}));
        const std::vector<State> then = system->ephemeris().states(yearsOn(-2));
        VERIFY_BELOW(
            kilometresBetween((then[system->find("eros")] - then[0]).position, eros.state.position),
            1e-6);
        VERIFY_BELOW(kilometresBetween(system->ephemeris().state(EarthIndex, builtInEpoch).position,
                                       builtInBodies(false)[EarthIndex].state.position),
                     0.01);
    }

    void centresAreResolved()
    {
        Bodies bodies = bodiesOf({{"a", {}, builtInEpoch}});
        bodies.rows[0].center = 2;
        bodies.centers.emplace_back("Earth-Moon Barycenter");
        const auto system = systemOf(bodies);
        const glm::dvec3 earth = system->body(EarthIndex).state.position;
        VERIFY_NEAR(glm::distance(system->body(MoonIndex).state.position, earth)
                        / glm::distance(system->smallBodies()[0].state.position, earth),
                    82.3006, 1e-4);
        bodies.centers.back() = "Titan";
        VERIFY_CONTAINS(errorOf([&] { systemOf(bodies); }), "\"Titan\", which is not among");
    }

    void theEpochIsThatOfMostRows()
    {
        const auto system = systemOf(bodiesOf(
            {bodyOnOrbit("a", 2, 0), bodyOnOrbit("b", 2, 0, yearsOn(-1)),
             bodyOnOrbit("c", 2, 0, yearsOn(-1)), bodyOnOrbit("old", 1, 1, yearsOn(-2000))}));
        QCOMPARE(system->epoch(), yearsOn(-1));
        QCOMPARE(system->broughtInByKepler(), std::vector<std::size_t>{3});
    }

    void aRowThatIsNotFiniteIsLeftOut()
    {
        Bodies bodies = named({"good", "bad"});
        bodies.rows[1].state.velocity.y = std::nan("");
        Task task;
        QCOMPARE(smallNames(SolarSystem(bodies, {}, task)), {"good"});
        VERIFY_CONTAINS(task.warnings().join(' '), "not finite, or a negative GM: bad");
    }

    void theCatalogPopulationHasItsSharesAndGaps()
    {
        Task task;
        const Bodies bodies = generatePopulation(Population::Catalog, 40000, 5, task);
        std::map<QString, int> counts;
        for (const Body &body : bodies.rows) {
            const Elements elements = elementsFromState(body.state, sunGm);
            const double a = elements.semiMajorAxisAu();
            ++counts[body.isComet                  ? "comet"
                     : elements.perihelionAu < 1.3 ? "near"
                     : a > 6                       ? "outer"
                     : a > 4.6                     ? "trojan"
                                                   : "belt"];
            counts["gap"] += std::abs(a - 2.502) < 0.01 && elements.perihelionAu > 1.3;
            counts["beside"] += std::abs(a - 2.6) < 0.01;
        }
        QCOMPARE(counts["near"], 1000);
        QCOMPARE(counts["trojan"], 400);
        QCOMPARE(counts["outer"], 160);
        QCOMPARE(counts["comet"], 40);
        VERIFY_BELOW(counts["gap"], counts["beside"] / 20.0);
        QVERIFY(bodies.isSynthetic);

        const glm::dvec3 place = bodies.rows[9].state.position;
        QCOMPARE(generatePopulation(Population::Catalog, 10, 5, task).rows[9].state.position,
                 place);
        QVERIFY(generatePopulation(Population::Catalog, 10, 6, task).rows[9].state.position
                != place);
    }
};

REGISTER_TEST(SolarSystemTest)
#include "solar_system_test.moc"
