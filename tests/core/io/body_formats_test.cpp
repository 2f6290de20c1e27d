#include "core/io/bodies/conventions.h"
#include "core/io/bodies/readers.h"
#include "core/orbits/constants.h"
#include "core/orbits/designations.h"
#include "core/orbits/elements.h"
#include "core/orbits/frames.h"
#include "tests/support/files.h"

#include <QRegularExpression>

#include <glm/geometric.hpp>

#include <clocale>

using namespace tellurion;
using namespace tellurion::test;

class BodyFormatsTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    Bodies read(const QByteArray &text)
    {
        return m_scratch.load(m_scratch.save("file", text)).bodies;
    }
    QString refusal(const QByteArray &text)
    {
        return errorOf([&] { read(text); });
    }
    Bodies real(const QString &name) { return m_scratch.load(dataPath("orbits/" + name)).bodies; }

    static double metresBetween(const glm::dvec3 &a, const glm::dvec3 &b)
    {
        return glm::length(a - b) * kilometresPerAu * 1000;
    }

    static QString statesText(const Bodies &bodies)
    {
        QString text;
        for (const Body &body : test::rowsOf(bodies))
            text += QString::asprintf("%.17g %.17g %.17g %.17g %d\n", body.epoch.days(),
                                      body.state.position.x, body.state.velocity.z, body.gm,
                                      body.center);
        return text;
    }

    static void addFixtureRows()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<double>("toleranceMetres");
        for (const char *name :
             {"mpc_orbits.dat", "sbdb_csv.csv", "json_query.json", "json_lookup.json",
              "json_mpc.json", "json_horizons.json", "horizons_vectors.txt",
              "horizons_unlabelled.txt", "horizons_elements.txt", "state_csv.csv", "slf.slf"})
            QTest::newRow(name) << name << 1.0;
        // Its time of perihelion is printed to 9 s.
        QTest::newRow("mpc_comets.txt") << "mpc_comets.txt" << 1e5;
    }

private slots:
    void everyFormatGivesTheSameOrbit_data() { addFixtureRows(); }
    void everyFormatGivesTheSameOrbit()
    {
        QFETCH(QString, name);
        QFETCH(double, toleranceMetres);
        const Body body = read(formatFixture(name)).row(0);
        // a = 2.5, e = 0.2, i = 10°, node 80°, perihelion 70°, M = 30°, by Kepler's equation in
        // Python.
        const State expected{{-2.0052398522847614, -0.6166178760104396, 0.09456236754761937},
                             {0.00159804447078268, -0.011357166409522562, -0.005649124813031113}};
        VERIFY_BELOW(metresBetween(body.state.position, expected.position), toleranceMetres);
        VERIFY_BELOW(metresBetween(body.state.velocity, expected.velocity), toleranceMetres / 100);
        QCOMPARE(body.epoch.julianDate(), 2461000.5);
        QCOMPARE(body.center, Bodies::sun);
        VERIFY_CONTAINS(body.name, "Example");
        QCOMPARE(m_scratch.warnings, QStringList());
    }

    void waysOfSavingChangeNothing_data() { addFixtureRows(); }
    void waysOfSavingChangeNothing()
    {
        QFETCH(QString, name);
        const QByteArray text = formatFixture(name);
        QMap<QString, QByteArray> variants{
            {"CRLF", QByteArray(text).replace("\n", "\r\n")},
            {"CR", QByteArray(text).replace('\n', '\r')},
            {"BOM", "\xEF\xBB\xBF" + text},
            {"UTF-16", QStringEncoder(QStringEncoder::Utf16LE,
                                      QStringEncoder::Flag::WriteBom)(QString(text))},
            {"blank rows", '\n' + QByteArray(text).replace("\n", "\n \n")},
            {"no last line end", text.chopped(1)},
            {"gzip", outputOf("gzip", {}, text)}};
        if (!name.endsWith("json")) {
            variants["title"] = "Orbits for the 2026 survey, version 2\n\n" + text;
            variants["upper case"] = text.toUpper();
            variants["lower case"] = text.toLower();
        }
        if (name.endsWith("csv") || name == "horizons_elements.txt") {
            const QByteArray semicolons = QByteArray(text).replace(',', ';');
            variants["semicolons"] = semicolons;
            variants["tabs"] = QByteArray(text).replace(',', '\t');
            variants["decimal commas"] =
                QString(semicolons)
                    .replace(QRegularExpression(R"((\d)\.(\d))"), "\\1,\\2")
                    .toUtf8();
        }
        const QString expected = statesText(read(text));
        for (auto variant = variants.cbegin(); variant != variants.cend(); ++variant) {
            const QString error = refusal(*variant);
            QVERIFY2(error.isEmpty(), qPrintable(variant.key() + ": " + error));
            QVERIFY2(statesText(read(*variant)) == expected, qPrintable(variant.key()));
            QCOMPARE(m_scratch.warnings, QStringList());
        }
    }

    void aGermanLocaleChangesNothing()
    {
        outputOf("localedef", {"-i", "de_DE", "-f", "ISO-8859-1", m_scratch.path("de_DE")});
        const QStringList names{"mpc_orbits.dat", "mpc_comets.txt",        "sbdb_csv.csv",
                                "json_mpc.json",  "horizons_elements.txt", "state_csv.csv",
                                "slf.slf"};
        const auto readAll = [&] {
            QString text;
            for (const QString &name : names)
                text += statesText(read(formatFixture(name)));
            for (const char *name : {"ascii_grid.asc", "xyz_grid.xyz"})
                text += textOf(allHeights(
                    *m_scratch.load(m_scratch.save(name, formatFixture(name))).grids.at(0)));
            return text;
        };
        const QString expected = readAll();
        qputenv("LOCPATH", QFile::encodeName(m_scratch.path("")));
        const auto restore = qScopeGuard([] {
            std::setlocale(LC_NUMERIC, "C");
            QLocale::setDefault(QLocale::c());
            qunsetenv("LOCPATH");
        });
        if (!std::setlocale(LC_NUMERIC, "de_DE"))
            SKIP_FOR_TOOL("needs the package locales");
        QLocale::setDefault(QLocale::German);
        QCOMPARE(std::strtod("1,5", nullptr), 1.5);
        QCOMPARE(readAll(), expected);
    }

    void packedDesignationsUnpackAsTheMpcLists()
    {
        const std::map<std::string, QString> examples{
            {"00433", "(433)"},         {"A0001", "(100001)"},        {"z9999", "(619999)"},
            {"~zzzz", "(15396335)"},    {"J95X00A", "1995 XA"},       {"K07Tf8A", "2007 TA418"},
            {"PLS2040", "2040 P-L"},    {"T3S4101", "4101 T-3"},      {"_QC0000", "2026 CA620"},
            {"_QC0aEM", "2026 CZ6190"}, {"_QCzzzz", "2026 CL591673"}, {"J94P01b", "1994 P1-B"}};
        for (const auto &[packed, unpacked] : examples)
            QCOMPARE(unpackDesignation(packed), unpacked);
        const Bodies comets = read(formatFixture("mpc_comets.txt"));
        QCOMPARE(comets.row(1).name, "C/2025 X2-B");
        QCOMPARE(comets.row(2).name, "999P-A");
    }

    void theCalendarIsJulianBefore1582()
    {
        // Meeus, Astronomical Algorithms, chapter 7.
        QCOMPARE(timeOfCalendarDate(1957, 10, 4.81).value().julianDate(), 2436116.31);
        QCOMPARE(timeOfCalendarDate(837, 4, 10.3).value().julianDate(), 2026871.8);
        QCOMPARE(timeOfCalendarDate(-1000, 2, 29).value().julianDate(), 1355866.5);
    }

    void unreadableRowsAreCountedOnce()
    {
        const QByteArray text =
            "jd_tdb,body,x,y,z,vx,vy,vz,center,frame\n1,a,1,0,0,0,1,0,sun,icrf\n"
            "1,b,nan,0,0,0,1,0,sun,icrf\n1,c,1,0\n1,d,e,1,0,0,0,1,0,sun,icrf\n"
            "2,a,5,0,0,0,1,0,sun,icrf\n";
        const Bodies bodies = read(text);
        QCOMPARE(bodies.size(), 1U);
        QCOMPARE(bodies.row(0).state.position.x, 1.0);
        QCOMPARE(m_scratch.warnings.size(), 1);
        VERIFY_CONTAINS(m_scratch.warnings[0], "3 rows were skipped");
        Task task;
        VERIFY_CONTAINS(errorOf([&] {
                            loadFile({m_scratch.path("file"), {}, true}, task);
                        }),
                        "line 3: x is \"nan\"");
    }

    void unitsInAHeaderAreHonoured()
    {
        const Bodies bodies = read("# jd_tdb body x_km y_km z_km vx_km_s vy_km_s vz_km_s\n"
                                   "1 a 149597870.7 0 0 0 1 0\n");
        VERIFY_NEAR(bodies.row(0).state.position.x, 1, 1e-15);
        VERIFY_NEAR(bodies.row(0).state.velocity.y, 86400 / 149597870.7, 1e-18);
        VERIFY_CONTAINS(m_scratch.warnings.at(0), "center and frame");
    }

    void aFileThatEndsWithinARowIsNoticed()
    {
        VERIFY_CONTAINS(refusal(formatFixture("mpc_orbits.dat").chopped(100)), "truncated");
        VERIFY_CONTAINS(refusal(formatFixture("sbdb_csv.csv").chopped(30)), "truncated");
        VERIFY_CONTAINS(refusal(formatFixture("slf.slf").chopped(5)), "truncated");
        read("jd_tdb,body,x,y,z,vx,vy,vz\n1,a,1,0,0,0,1,3.0328600133e-06\n1,b,1,0,0,0,1,4."
             "8504659377");
        VERIFY_CONTAINS(m_scratch.warnings.join(""), "may be truncated");
    }

    void aRowOfUnitsIsHonoured()
    {
        const Bodies bodies = read("jd_tdb,body,x,y,z,vx,vy,vz\nday,-,km,km,km,km/s,km/s,km/"
                                   "s\n1,a,149597870.7,0,0,0,1,0\n");
        VERIFY_NEAR(bodies.row(0).state.position.x, 1, 1e-15);
    }

    void aSpreadsheetErrorIsNoComment()
    {
        VERIFY_CONTAINS(refusal("jd_tdb,body,x,y,z,vx,vy,vz\n# a remark\n#DIV/0!,a,1,0,0,0,1,0\n"),
                        "line 3: jd_tdb is");
    }

    void onlyAmbiguousDecimalMarksAreRefused()
    {
        const QByteArray header = "jd_tdb;body;x;y;z;vx;vy;vz\n";
        QCOMPARE(read(header + "1;a;1,5;0;0;0;5.3e-06;0\n").row(0).state.position.x, 1.5);
        QCOMPARE(read(header + "1;a;−1,5;0;0;0;1;0\n").row(0).state.position.x, -1.5);
        VERIFY_CONTAINS(refusal(header + "1;a;1,500;0;0;0;0.5;0\n"), "mixes decimal points");
    }

    void forcesComeWithTheirModel()
    {
        for (const char *name : {"sbdb_csv.csv", "json_lookup.json", "horizons_vectors.txt"}) {
            const NonGravitational force = read(formatFixture(name)).nonGravitational.at(0);
            QCOMPARE(force.a2 * 1e14, -1.0);
            QCOMPARE(force.m, 2.0);
        }
    }

    void aReplyCopiedFromAWebPageKeepsItsNameAndForces()
    {
        const Body body = read(formatFixture("horizons_vectors.txt").replace(' ', "\u00a0")).row(0);
        VERIFY_CONTAINS(body.name, "Example");
        QCOMPARE(body.nonGravitational.value().a2 * 1e14, -1.0);
    }

    void theSlfMoonIsGeocentric()
    {
        const Body moon = read(formatFixture("slf.slf")).row(2);
        QCOMPARE(moon.name, "Moon");
        VERIFY_NEAR(moon.state.position.x * kilometresPerAu, 150.4e6, 1e-3);
    }

    void b1950TurnsToIcrf()
    {
        const QByteArray text = formatFixture("horizons_vectors.txt");
        const glm::dvec3 given = read(text).row(0).state.position;
        const glm::dvec3 turned =
            read(QByteArray(text).replace("ICRF", "FK4/B1950")).row(0).state.position;
        // Two rows of the matrix of Standish (1982).
        VERIFY_NEAR(turned.x, glm::dot(given, {0.9999256795, -0.0111814832, -0.0048590038}), 1e-9);
        VERIFY_NEAR(turned.z, glm::dot(given, {0.0048590038, -0.0000271703, 0.9999881946}), 1e-9);
    }

    void whatCannotBeReadIsExplained()
    {
        const QByteArray horizons = formatFixture("horizons_vectors.txt");
        const auto changed = [&](const char *from, const char *to) {
            return refusal(QByteArray(horizons).replace(from, to));
        };
        VERIFY_CONTAINS(changed("$$EOE", ""), "truncated");
        VERIFY_CONTAINS(changed("ICRF", "Mars equator and node of date"), "REF_PLANE");
        VERIFY_CONTAINS(changed("BODY CENTER", "Mauna Kea"), "500@399");
        VERIFY_CONTAINS(changed("VX", "LT"), "VEC_TABLE=2");
        VERIFY_CONTAINS(refusal(formatFixture("mpc_orbits.dat").replace("  ", "\t")),
                        "fixed-width");
        VERIFY_CONTAINS(refusal(formatFixture("json_query.json").left(90)), "truncated");
        VERIFY_CONTAINS(refusal(outputOf("gzip", {}, horizons).chopped(20)), "gzip");
        VERIFY_CONTAINS(refusal(formatFixture("slf.slf").chopped(13)), "truncated");
        VERIFY_CONTAINS(refusal(formatFixture("slf.slf").replace("\n 3 ", "\n 1 ")),
                        "frame code is 1");
        VERIFY_CONTAINS(refusal("jd_tdb,body,x,y,z,vx,vy\n"), "no column vz");
        VERIFY_CONTAINS(refusal("jd_tdb,body,x,y,z,vx,vy,vz\n"), "no usable row");
        VERIFY_CONTAINS(refusal("jd_tdb,body,x,y,z,vx,vy,vz\n1,\"a,1,1,1,1,1,1\n"),
                        "line 2: a quotation");
        VERIFY_CONTAINS(refusal("full_name,e,a,i,om,w\nx,0,1,0,0,0\n"), "no column tp");
    }

    void realCataloguesGiveTheirRows()
    {
        REQUIRE_TEST_DATA();
        QCOMPARE(real("MPCORB.DAT").size(), 14108U);
        QCOMPARE(m_scratch.warnings.size(), 1);
        VERIFY_CONTAINS(m_scratch.warnings[0], "1 row was skipped");
        const std::map<QString, std::size_t> counts{{"NEA.txt", 5015},
                                                    {"CometEls.txt", 929},
                                                    {"sbdb_comets.csv", 3914},
                                                    {"mpcsmall_first16.slf", 16},
                                                    {"start_de440_j2000.csv", 11},
                                                    {"start_27_bodies_jd2459800.5.csv", 27},
                                                    {"apophis_vectors.txt", 1}};
        for (const auto &[name, count] : counts) {
            QCOMPARE(real(name).size(), count);
            QCOMPARE(m_scratch.warnings, QStringList());
        }
        VERIFY_NEAR(real("mpcsmall_first16.slf").row(0).gm / sunGm, 1, 1e-8);
    }

    void openOrbitsAreKept()
    {
        REQUIRE_TEST_DATA();
        const auto parabolasAndHyperbolas = [&](const QString &name) {
            std::pair<int, int> counts;
            for (const Body &body : test::rowsOf(real(name))) {
                const double excess = elementsFromState(body.state, sunGm).eccentricity - 1;
                counts.first += int(std::abs(excess) < 1e-13);
                counts.second += int(excess >= 1e-13);
            }
            return counts;
        };
        QCOMPARE(parabolasAndHyperbolas("CometEls.txt"), std::pair(3, 87));
        QCOMPARE(parabolasAndHyperbolas("sbdb_comets.csv"), std::pair(1763, 477));
    }

    void aCometRowWithItsPeriodInsertedIsRecovered()
    {
        QByteArray row = formatFixture("mpc_comets.txt").split('\n').first();
        const Body sound = read(row).row(0);
        const Body shifted = read(row.replace(" 70.0000   80.0000   10.0000  20251121",
                                              "  3.95     70.0000   80.0000   10.0000"))
                                 .row(0);
        const State drifted =
            keplerDrift(shifted.state, sunGm, sound.epoch.daysSince(shifted.epoch));
        VERIFY_BELOW(metresBetween(drifted.position, sound.state.position), 1);
    }

    void ceresIsTheSameFromElementsAndVectors()
    {
        REQUIRE_TEST_DATA();
        const double metres = metresBetween(real("ceres_elements_range.txt").row(0).state.position,
                                            real("ceres_vectors_range.txt").row(0).state.position);
        qInfo() << metres << "m";
        VERIFY_BELOW(metres, 5);
    }
};

REGISTER_TEST(BodyFormatsTest)
#include "body_formats_test.moc"
