#include "core/io/hdf5/hdf5.h"
#include "tests/support/files.h"

#include <QJsonObject>
#include <QRegularExpression>
#include <QStringEncoder>

using namespace tellurion;
using test::runProgram;

class EphemerisCommandTest : public QObject {
    Q_OBJECT

    static QList<QStringList> cellsOf(const QString &csv)
    {
        QList<QStringList> rows;
        for (const QString &line : csv.split('\n', Qt::SkipEmptyParts))
            rows << line.split(',');
        return rows;
    }

    test::ProgramResult search(const QByteArray &log, const QStringList &more = {"-o", "-"})
    {
        return runProgram(QStringList{"ephemeris", "--site", "950", "--device", "cpu", m_bodies,
                                      "--fields", m_scratch.save("log.csv", log)}
                          + more);
    }

    test::Scratch m_scratch;
    QString m_bodies = m_scratch.path("belt.h5");
    const QByteArray m_log = "field,utc,ra_deg,dec_deg,radius_deg,limit\n"
                             "b,2026-01-09T04:30:00,150.125,-0.5,20.5,\n"
                             "a,2026-01-03T00:00:00,359.25,12.25,30,22.5\n";

private slots:
    void initTestCase()
    {
        QCOMPARE(runProgram({"generate", "orbits", "--count", "300", "-o", m_bodies}).status, 0);
    }

    // JPL has Apophis 38,011 km from the Earth's centre at 21:45:04.
    void aSeriesIsPrintedOrWritten()
    {
        const QStringList command{"ephemeris", test::sourcePath("examples/apophis.csv"),
                                  "--site",    "500",
                                  "--from",    "2029-Apr-13 21:25",
                                  "--to",      "2029-04-13T22:05",
                                  "--every",   "10m",
                                  "--bodies",  "apophis,moon"};
        const QList<QStringList> rows =
            cellsOf(runProgram(command + QStringList{"-o", "-"}).output);
        QCOMPARE(rows.size(), 11);
        QCOMPARE(
            rows[0].join(','),
            "body,jd_tdb,utc,ra_deg,dec_deg,ra_rate_arcsec_h,dec_rate_arcsec_h,azimuth_deg,"
            "altitude_deg,magnitude,distance_au,sun_distance_au,elongation_deg,phase_deg,"
            "is_sunlit,moon_separation_deg,sigma_major_arcsec,sigma_minor_arcsec,sigma_angle_deg,"
            "field");
        QCOMPARE(rows[5][0], "Moon");
        QCOMPARE(rows[6][2], "2029-04-13T21:45:00.000Z");
        QCOMPARE(rows[6][8], "");
        VERIFY_NEAR(rows[6][10].toDouble() * 149597870.7, 38'011, 30);

        const QStringList lines = runProgram(command).output.trimmed().split('\n');
        QCOMPARE(lines.size(), 12);
        QVERIFY(lines[7].contains(
            QRegularExpression(R"(21:45:00 +\d\d \d\d \d\d\.\d{3} +[+-]\d\d \d\d \d\d\.\d\d )")));
        for (const QString &line : lines.mid(2))
            QCOMPARE(line.size(), lines[1].size());
    }

    // Vesta was at opposition on 2025-05-02, at magnitude 5.6, near 15h 00m and -4°.
    void aFieldListsAMassiveAsteroid()
    {
        const QList<QStringList> rows = cellsOf(
            runProgram({"ephemeris", "sample:solar-system", "--site", "La Palma", "--from",
                        "2025-05-02", "--field", "15:00:00,-04:00:00,3", "--limit", "8", "-o", "-"})
                .output);
        // The others are comets, whose magnitudes the sample may lack.
        QCOMPARE(std::ranges::count_if(
                     rows, [](const QStringList &row) { return !row.value(9).isEmpty(); }),
                 2);
        VERIFY_CONTAINS(rows[1][0], "Vesta");
        VERIFY_NEAR(rows[1][9].toDouble(), 5.65, 0.15);
        const QList<QStringList> alone =
            cellsOf(runProgram({"ephemeris", "--bodies", "vesta", "--site", "950", "--from",
                                "2025-05-02", "-o", "-"})
                        .output);
        VERIFY_NEAR(alone.value(1).value(9).toDouble(), 5.65, 0.15);
    }

    void aPointOnATerrainIsTheSiteOfMeasure()
    {
        const QJsonDocument measured =
            runProgram({"measure", "sample:jacksboro", "--at", "-84.25,36.6", "--sky", "moon",
                        "--time", "2026-03-01", "--json"})
                .json();
        const QStringList row =
            cellsOf(runProgram({"ephemeris", "sample:jacksboro", "--site", "-84.25,36.6",
                                "--bodies", "moon", "--from", "2026-03-01", "-o", "-"})
                        .output)
                .value(1);
        VERIFY_NEAR(row.value(3).toDouble(), measured["ra_deg"].toDouble(NAN), 1e-8);
        VERIFY_NEAR(row.value(8).toDouble(), measured["altitude_deg"].toDouble(NAN), 1e-4);
    }

    void aLogReadsTheSameHoweverItWasSaved()
    {
        const QString clean = search(m_log).output;
        QVERIFY(clean.count(",a\n") > 2 && clean.count(",b\n") > 2);
        QVERIFY(clean.lastIndexOf(",a\n") < clean.indexOf(",b\n"));
        const auto with = [&](const char *before, const char *after) {
            return QByteArray(m_log).replace(before, after);
        };
        for (const QByteArray &log : QByteArrayList{
                 "\xef\xbb\xbf" + with("\n", "\r\n"), with("\n", "\r"), with(",", "\t"),
                 with(",", " , "), m_log.trimmed(), with(",", ";").replace('.', ','),
                 "sep=,\n# a survey\n" + m_log + ",,,,,\n\n", with("\n", ",,\n"),
                 '"' + with(",", "\",\"").replace("\n", "\"\n\"").chopped(1), with("T0", " 0"),
                 QStringEncoder(QStringEncoder::Utf16,
                                QStringEncoder::Flag::WriteBom)(QString(m_log)),
                 with("ra_deg,dec_deg", "RA (deg),Dec"), with("150.125,-0.5", "10:00:30,-00:30:00"),
                 with("359.25,12.25", "23h57m00s,+12 15 00"),
                 ("ra_deg,dec_deg,radius_deg,mjd_utc,field,limit\n"
                  "359.25,12.25,30,61043,a,22.5\n150.125,-0.5,20.5,61049.1875,b\n")}) {
            const test::ProgramResult result = search(log);
            QVERIFY2(result.output == clean, log + result.errors.toUtf8());
        }
    }

    void aWrongLogIsRefusedWithItsCause()
    {
        for (const auto &[before, after, cause] :
             {std::tuple("2026-01-09T04:30:00", "1/9/2026 4:30", "line 2: utc is"),
              {"2026-01-09T04:30:00", "2461049.6875", "mjd_utc"},
              {"150.125", "00:30.0", "the RA is"},
              {"12.25", "#NAME?", "line 3: the Dec is"},
              {"12.25", "95", "-90 to 90"},
              {"20.5", "0", "the radius is"},
              {"20.5", "", "radius_deg is empty"},
              {"22.5", "22,5", "7 cells"},
              {"radius_deg", "radius (arcmin)", "must be degrees"},
              {"radius_deg", "size", "no column is named radius_deg"},
              {"utc", "mjd", "no column is named utc"},
              {"limit", "utc", "two columns"},
              {",30,22.5\n", "", "line 3"}}) {
            const test::ProgramResult result = search(QByteArray(m_log).replace(before, after));
            QCOMPARE(result.status, 1);
            QCOMPARE(result.output, "");
            VERIFY_CONTAINS(result.errors, cause);
        }
    }

    void partsJoinIntoTheWhole()
    {
        const QString whole = m_scratch.path("whole.h5");
        const QList<QStringList> rows = cellsOf(search(m_log).output);
        QCOMPARE(search(m_log, {"-o", whole}).status, 0);
        const auto stored =
            hdf5::readArray<double>(hdf5::open(hdf5::openFile(whole), "dec_deg"), 1000);
        QCOMPARE(qsizetype(stored.size()), rows.size() - 1);
        VERIFY_NEAR(stored.back(), rows.back()[4].toDouble(), 1e-8);

        QStringList parts;
        for (const char *share : {"2/3", "0/3", "1/3"}) {
            parts << m_scratch.path(share[0] + QString(".h5"));
            QCOMPARE(search(m_log, {"--part", share, "-o", parts.back()}).status, 0);
        }
        const auto join = [](const QStringList &files) {
            return runProgram(QStringList{"import", "-o", "-"} + files);
        };
        const QString joined = join(parts).output;
        QCOMPARE(joined, join({whole}).output);
        QCOMPARE(cellsOf(joined).back().first(5), rows.back().first(5));
        VERIFY_CONTAINS(join(parts.first(2)).errors, "part 1 of this ephemeris is missing");
        VERIFY_CONTAINS(join(parts + parts.first(1)).errors, "twice");
        QCOMPARE(search(m_log, {"--part", "1/3", "--limit", "20", "-o", parts.back()}).status, 0);
        VERIFY_CONTAINS(join(parts).errors, "another run");
    }

    void wrongQuestionsAreRefused()
    {
        for (const auto &[words, status, cause] :
             {std::tuple("--site 250 --from 2026-01-01 --bodies mars", 1, "Hubble"),
              {"--site 500 --bodies mars", 2, "--from"},
              {"--site 500 --from 2026-01-01", 2, "--bodies"},
              {"--site 500 --from 2026-01-01 --bodies earth", 1, "the site is on it"},
              {"--site 500 --from 2026-01-01 --to 2026-02-01", 2, "--every"},
              {"--site 500 --from 2026-01-01 --field 1,2", 2, "RADIUS"},
              {"--site 500 --from 1200-01-01 --bodies mars", 1, "dates served"}}) {
            const test::ProgramResult result =
                runProgram(QStringList("ephemeris") + QString(words).split(' '));
            QCOMPARE(result.status, status);
            VERIFY_CONTAINS(result.errors, cause);
        }
        QCOMPARE(search(m_log, {"-o", m_scratch.path("log.csv")}).status, 2);
    }
};

REGISTER_TEST(EphemerisCommandTest)
#include "ephemeris_command_test.moc"
