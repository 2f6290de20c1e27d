#include "tests/support/orbits.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QTemporaryDir>

using namespace tellurion;
using namespace tellurion::test;

class RiskCommandTest : public QObject {
    Q_OBJECT

    static ProgramResult risk(const QString &file, const QString &flags)
    {
        return runProgram(QStringList{"risk", file} + flags.split(' '));
    }

    static QJsonObject encounterIn(const ProgramResult &result, const QString &with,
                                   const QString &year)
    {
        for (const auto &row : result.json()["encounters"].toArray()) {
            if (row.toObject()["with"] == with && row.toObject()["utc"].toString().startsWith(year))
                return row.toObject();
        }
        return {};
    }

    QTemporaryDir m_folder;

private slots:
    /// ASSIST finds 0.947%, between about 100° W and 73° E. The limit is three sigma.
    void theJanuaryOrbitOf2024Yr4HasItsCorridor()
    {
        REQUIRE_TEST_DATA();
        const QString path = m_folder.filePath("corridor.geojson");
        const ProgramResult result = risk(dataPath("orbits/2024YR4_2025-01-29.ke1"),
                                          "--to 2033-01-01 --clones 10000 --json -o " + path);
        QCOMPARE(result.errors, "");
        const QJsonObject earth = encounterIn(result, "Earth", "2032-12-22");
        VERIFY_NEAR(earth["probability"].toDouble(), 0.00947, 0.003);
        int onEarth = 0;
        for (const auto &one : QJsonDocument::fromJson(readFile(path))["features"].toArray()) {
            const QJsonValue feature = one;
            if (feature["properties"]["with"] != "Earth")
                continue;
            ++onEarth;
            VERIFY_NEAR(feature["geometry"]["coordinates"][0].toDouble(), -13, 105);
            VERIFY_NEAR(feature["geometry"]["coordinates"][1].toDouble(), 12, 15);
        }
        QCOMPARE(onEarth, earth["impacts"].toInt());
    }

    void bx1EntersAsAssistSays()
    {
        REQUIRE_TEST_DATA();
        const ProgramResult result =
            risk(dataPath("orbits/2024BX1.ke0"), "--to 2024-02-01 --clones 3 -o -");
        const QStringList lines = result.output.trimmed().split('\n');
        QCOMPARE(lines.size(), 4);
        QCOMPARE(lines[0], "body,clone,with,jd_tdb,utc,latitude_deg,longitude_deg,height_km,"
                           "speed_km_s,entry_angle_deg,heading_deg");
        const QStringList nominal = lines[1].split(',');
        QCOMPARE(nominal[1], "0");
        VERIFY_NEAR(
            Time::parse(nominal[4]).value().daysSince(*Time::parse("2024-01-21T00:32:38.03Z")), 0,
            0.02 / Time::secondsPerDay);
        VERIFY_NEAR(nominal[5].toDouble(), 52.5843, 0.001);
        VERIFY_NEAR(nominal[6].toDouble(), 12.3563, 0.002);
        VERIFY_NEAR(nominal[7].toDouble(), 100, 1e-3);
        VERIFY_NEAR(nominal[8].toDouble(), 15.196, 0.002);
        VERIFY_NEAR(nominal[9].toDouble(), 75.61, 0.02);
        VERIFY_NEAR(nominal[10].toDouble(), 73.85, 0.05);
    }

    /// JPL's own table is in that file.
    void apophisHasJplsDistanceAndSpread()
    {
        REQUIRE_TEST_DATA();
        const ProgramResult result = risk(dataPath("orbits/apophis_with_ca.json"),
                                          "--from 2029-01-01 --to 2029-06-01 --clones 5000 --json");
        const QJsonObject earth = encounterIn(result, "Earth", "2029-04-13T21:4");
        VERIFY_NEAR(earth["nominal_km"].toDouble(), 37724.5, 2);
        VERIFY_NEAR(earth["sigma_km"].toDouble(), 232.4, 0.03 * 232.4);
        VERIFY_NEAR(earth["v_infinity_km_s"].toDouble(), 5.84141, 1e-4);
        QCOMPARE(earth["impacts"], 0);
        VERIFY_NEAR(earth["probability_high"].toDouble(), 3.689 / 5000, 1e-6);
        VERIFY_NEAR(encounterIn(result, "Moon", "2029-04-14")["nominal_km"].toDouble(), 96694, 10);
    }

    void wrongUsageAndMissingCovariancesAreToldApart()
    {
        const QString apophis = sourcePath("examples/apophis.csv");
        const QString out = m_folder.filePath("none.csv");
        const ProgramResult result = risk(apophis, "--to 2030-01-01 -o " + out);
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.errors, "Apophis (2004 MN4) has no covariance");
        QVERIFY(!QFile::exists(out));
        for (const QString flags :
             {"--clones 0", "--seed -1", "--within 0", "--with ,", "-o x.tif", "-o - --json"})
            QCOMPARE(risk(apophis, "--to 2030-01-01 " + flags).status, 2);
    }

    /// JPL gives 5.841 km/s at infinity. The impact parameter follows from the angular momentum.
    void propagateGivesTheBPlaneOfSeveralTargets()
    {
        const QString path = m_folder.filePath("e.csv");
        QCOMPARE(runProgram({"propagate", sourcePath("examples/apophis.csv"), "--to", "2030-01-01",
                             "--with", "earth,moon,Earth", "--encounters", path})
                     .errors,
                 "");
        const QList<QByteArrayList> rows = readTable(path);
        QCOMPARE(rows.size(), 2);
        QCOMPARE(rows[1][1], "Moon");
        QCOMPARE(rows[0].size(), readFile(path).split('\n').front().count(',') + 1);
        const auto earth = [&](int column) { return rows[0][column].toDouble(); };
        VERIFY_NEAR(earth(7), 5.841, 0.001);
        VERIFY_NEAR(std::hypot(earth(8), earth(9)), earth(4) * earth(5) / earth(7), 0.02);
    }
};

REGISTER_TEST(RiskCommandTest)
#include "risk_command_test.moc"
