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
            bodies.add(bodyOnOrbit(name, 2, 0.1));
        return bodies;
    }

    static QStringList smallNames(const SolarSystem &system)
    {
        QStringList names;
        for (const std::uint32_t row : system.smallRows())
            names << system.catalogue().names.text(row);
        return names;
    }

private slots:
    void rowsOfOneIdentityAreOneBodyUnlessDuplicatesAreKept()
    {
        const QStringList names{"99942 Apophis (2004 MN4)", "2004 MN4", "(99942) Apophis",
                                "C/2020 F3 (NEOWISE)", "NEOWISE (C/2020 F3)"};
        Task task;
        const auto bodies = std::make_shared<Bodies>(named(names));
        QCOMPARE(smallNames(SolarSystem(bodies, {}, task)), QStringList({names[0], names[3]}));
        VERIFY_CONTAINS(task.warnings().join(' '), "3 bodies were already there");
        const SolarSystem all(bodies, {.keepsDuplicates = true}, task);
        QCOMPARE(smallNames(all), names);
        QCOMPARE(all.findAll("99942").size(), 2U);
    }

    void aRowGivesWayOnlyWhereTheMassiveBodyIs()
    {
        const std::vector<Body> builtIn = builtInBodies(true);
        const auto at = [&](const char *name, const char *body, double offsetAu) {
            State state = builtIn[builtInIndexNamed(body).value()].state;
            state.position.x += offsetAu;
            return Body{name, state, builtInEpoch};
        };
        const Bodies bodies = bodiesOf({at("(1) Ceres", "Ceres", 0), at("4", "Vesta", 0.009),
                                        at("hygiea", "Hygiea", 0), at("(134340) Pluto", "Pluto", 0),
                                        at("Earth (399)", "Earth", 0), at("Juno", "Juno", 0.011),
                                        at("2", "Vesta", 0), at("Europa (502)", "Europa", 0)});
        const auto system = systemOf(bodies, {true, true});
        QCOMPARE(smallNames(*system), QStringList({"Juno", "2", "Europa (502)"}));
        QCOMPARE(smallNames(*systemOf(bodies, {true, false})).size(), 6);
        // The user's own rows win a look-up.
        for (const char *query : {"juno", "2", "Europa"})
            QVERIFY2(!system->find(query).isMassive(), query);
        QVERIFY(system->find("Pallas").isMassive());
        QCOMPARE(system->nameOf(BodyIndex::ofMassive(system->findMassive("Juno", {}))), "Juno");
    }

    void labelsAreAllKept()
    {
        QStringList names{"2024 YR4",
                          "2024 YR4 clone 1",
                          "2024 YR4 clone 2",
                          "2024 YR4_1",
                          "99942 Apophis a",
                          "99942 Apophis B",
                          "(99942) Apophis clone",
                          "1P/Halley clone 1",
                          "1P/Halley clone 2",
                          "C/2020 F3 a",
                          "C/2020 F3 (clone 1)",
                          "C/2020 F3 (clone 2)",
                          "K12TB3C",
                          "K12Tb3C",
                          "Probe",
                          "Probe",
                          "Clone (399)",
                          "Test (399)"};
        for (int number = 1; number <= 1000; ++number)
            names << QString::number(number);
        const auto system = systemOf(named(names), {true, true});
        QCOMPARE(smallNames(*system), names);
        QCOMPARE(system->nameOf(system->find("K12Tb3C")), "K12Tb3C");
        QCOMPARE(system->findAll("Probe").size(), 2U);
        QCOMPARE(system->find(system->queryFor(BodyIndex::ofSmall(15))), BodyIndex::ofSmall(15));
        VERIFY_CONTAINS(errorOf([&] { system->find("2024 YR4 clone 9"); }), "there is no body");
    }

    void aFormatsOwnFieldsGiveIdentities()
    {
        QVERIFY(Identity::ofField("433").isSameBody(parseName("(433) Eros").identity));
        QVERIFY(Identity::ofField("2020 F3").isSameBody(parseName("C/2020 F3 (NEOWISE)").identity));
        QVERIFY(Identity::ofField("73P-B").isSameBody(
            parseName("73P/Schwassmann-Wachmann 3-B").identity));
        QVERIFY(Identity::ofNaifId(20000433).isSameBody(Identity::ofNaifId(2000433)));
        QVERIFY(!Identity::ofNaifId(502).isSameBody(Identity::ofField("502")));
        QCOMPARE(builtInIndexOf(Identity::ofNaifId(5)), JupiterIndex);
        QCOMPARE(parseName("2705 Wu").identity.number, 2705);
        QCOMPARE(parseName("4457 van Gogh (1989 RU)").properName, "van Gogh");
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
        bodies.gms[0] = sunGm / 999;
        bodies.gms[1] = sunGm;
        bodies.identities[1] = identityOfName("SUN", sunGm);
        const auto system = systemOf(bodies);
        QCOMPARE(system->massive().size(), 2U);
        QCOMPARE(system->nameOf({}), "SUN");
        VERIFY_NEAR(glm::length(system->massive()[0].state.position), 0.005, 1e-14);
        VERIFY_NEAR(
            glm::distance(system->startOf(0).state.position, system->massive()[0].state.position),
            2, 1e-14);
    }

    void aMassiveRowJoinsAtItsOwnEpoch()
    {
        Body eros = bodyOnOrbit("433 Eros", 1.13, 0.22, yearsOn(-2));
        eros.gm = 1e-18;
        const auto system = systemOf(bodiesOf({eros}));
        const std::vector<State> then = system->ephemeris().states(yearsOn(-2));
        VERIFY_BELOW(kilometresBetween((then[system->find("eros").massive()] - then[0]).position,
                                       eros.state.position),
                     1e-6);
        VERIFY_BELOW(kilometresBetween(system->ephemeris().state(EarthIndex, builtInEpoch).position,
                                       builtInBodies(false)[EarthIndex].state.position),
                     0.01);

        // With the whole force model, it finds the planets where JPL has them.
        eros.epoch = yearsOn(500);
        const auto later = systemOf(bodiesOf({eros}), {});
        QVERIFY(!later->ephemeris().followsJpl());
        QCOMPARE(later->ephemeris().state(MoonIndex, eros.epoch).position,
                 Ephemeris::builtIn()->state(MoonIndex, eros.epoch).position);
    }

    void centresAreResolved()
    {
        Bodies bodies = bodiesOf({{"a", {}, builtInEpoch}});
        bodies.centers[0] = 2;
        bodies.centerNames.emplace_back("Earth-Moon Barycenter");
        const auto system = systemOf(bodies);
        const glm::dvec3 earth = system->massive()[EarthIndex].state.position;
        VERIFY_NEAR(glm::distance(system->massive()[MoonIndex].state.position, earth)
                        / glm::distance(system->startOf(0).state.position, earth),
                    82.3006, 1e-4);
        bodies.centerNames.back() = "Titan";
        VERIFY_CONTAINS(errorOf([&] { systemOf(bodies); }), "\"Titan\", which is not among");
    }

    void theEpochIsThatOfMostRows()
    {
        const auto system = systemOf(bodiesOf(
            {bodyOnOrbit("a", 2, 0), bodyOnOrbit("b", 2, 0, yearsOn(-1)),
             bodyOnOrbit("c", 2, 0, yearsOn(-1)), bodyOnOrbit("old", 1, 1, yearsOn(-2000))}));
        QCOMPARE(system->epoch(), yearsOn(-1));
        QVERIFY(system->startOf(3).isFromOutside && !system->startOf(2).isFromOutside);
    }

    void aRowThatIsNotFiniteIsLeftOut()
    {
        Bodies bodies = named({"good", "bad"});
        bodies.velocities[1].y = std::nan("");
        Task task;
        QCOMPARE(smallNames(SolarSystem(std::make_shared<Bodies>(bodies), {}, task)), {"good"});
        VERIFY_CONTAINS(task.warnings().join(' '), "not finite, or a negative GM: bad");
    }

    void theCatalogPopulationHasItsSharesAndGaps()
    {
        Task task;
        const Bodies bodies = generatePopulation(Population::Catalog, 40000, 5, task);
        std::map<QString, int> counts;
        for (const Body &body : test::rowsOf(bodies)) {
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

        const glm::dvec3 place = bodies.row(9).state.position;
        QCOMPARE(generatePopulation(Population::Catalog, 10, 5, task).row(9).state.position, place);
        QVERIFY(generatePopulation(Population::Catalog, 10, 6, task).row(9).state.position
                != place);
    }
};

REGISTER_TEST(SolarSystemTest)
#include "solar_system_test.moc"
