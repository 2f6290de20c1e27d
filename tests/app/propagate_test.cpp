#include "tests/support/orbits.h"

#include <QTemporaryDir>

using namespace tellurion;
using namespace tellurion::test;

class PropagateTest : public QObject {
    Q_OBJECT

    using Row = QMap<QByteArray, QByteArray>;

    QString path(const QString &name) const { return m_folder.filePath(name); }

    static ProgramResult propagate(const QStringList &arguments)
    {
        return runProgram(QStringList{"propagate", "--device", "cpu"} + arguments);
    }

    static QList<Row> rowsOf(const QString &file)
    {
        const QByteArrayList header = readFile(file).split('\n').front().trimmed().split(',');
        QList<Row> rows;
        for (const QByteArrayList &cells : readTable(file)) {
            rows.emplace_back();
            for (int i = 0; i < header.size(); ++i)
                rows.back()[header[i]] = cells.value(i);
        }
        return rows;
    }

    static glm::dvec3 positionIn(const Row &row)
    {
        return {row["x"].toDouble(), row["y"].toDouble(), row["z"].toDouble()};
    }

    QString stateFile(const QByteArray &rows) const
    {
        QFile file(path("in.csv"));
        file.open(QIODevice::WriteOnly);
        file.write("jd_tdb,body,x,y,z,vx,vy,vz,center,frame\n" + rows);
        return file.fileName();
    }

    QTemporaryDir m_folder;
    QString m_apophis = sourcePath("examples/apophis.csv");

private slots:
    void theExampleFindsApophisIn2029()
    {
        const ProgramResult result = propagate(
            {m_apophis, "--to", "2030-01-01", "-o", path("a.csv"), "--encounters", path("e.csv")});
        QCOMPARE(result.errors, "");
        const QList<Row> approaches = rowsOf(path("e.csv"));
        QCOMPARE(approaches.size(), 1);
        QCOMPARE(approaches[0]["with"], "Earth");
        VERIFY_NEAR(approaches[0]["distance_km"].toDouble(), 38011, 10);
        VERIFY_NEAR(approaches[0]["speed_km_s"].toDouble(), 7.42, 0.01);
        QVERIFY(approaches[0]["utc"].startsWith("2029-04-13T21:45:0"));
        QCOMPARE(rowsOf(path("a.csv")).size(), 28);
    }

    void aCometsDelayedOutgassingIsApplied()
    {
        REQUIRE_TEST_DATA();
        QCOMPARE(propagate({dataPath("orbits/67P_with_ca.json"), "--from", "1958-06-01", "--to",
                            "1960-01-01", "--with", "jupiter", "--within", "0.1", "--encounters",
                            path("e.csv")})
                     .status,
                 0);
        // JPL's own table, in that file.
        const Row pass = rowsOf(path("e.csv")).at(0);
        VERIFY_NEAR(pass["distance_km"].toDouble(), 7'713'034, 1000);
        VERIFY_NEAR(pass["jd_tdb"].toDouble(), 2436603.766386549, 5.0 / 1440);
    }

    void itsOutputCanBePropagatedBack()
    {
        for (const char *name : {"there.csv", "there.h5"}) {
            QCOMPARE(
                propagate({m_apophis, "--to", "2028-01-01", "--center", "earth", "-o", path(name)})
                    .status,
                0);
            QCOMPARE(propagate({path(name), "--to", "JD2461041.5", "--center", "sun", "--bodies",
                                "2004 mn4", "-o", path("back.csv")})
                         .errors,
                     "");
            VERIFY_BELOW(kilometresBetween(positionIn(rowsOf(path("back.csv")).front()),
                                           glm::dvec3(9.480954597570202E+07, -5.596500837806697E+07,
                                                      -1.840700813915400E+07)
                                               / kilometresPerAu),
                         0.01);
        }
    }

    /// The Moon from the Earth at JD 2488069.5, by SPICE from DE440. Integrated from 2030, it is
    /// much further off.
    void aContinuedRunFollowsDe440UnlessThePlanetsAreTheFilesOwn()
    {
        QString errors;
        const auto missKm = [&](const QString &file) {
            errors = propagate({file, "--to", "JD2488069.5", "--bodies", "moon", "--center",
                                "earth", "-o", path("moon.csv")})
                         .errors;
            return glm::distance(positionIn(rowsOf(path("moon.csv"))[0]) * kilometresPerAu,
                                 glm::dvec3(-339519.599, 135866.823, 66602.107));
        };
        for (const char *name : {"first.h5", "first.slf", "first.csv"}) {
            propagate({m_apophis, "--to", "2030-01-01", "-o", path(name)});
            VERIFY_BELOW(missKm(path(name)), 0.1);
            QCOMPARE(errors, "");
        }
        runProgram({"import", path("first.csv"), "-o", path("imported.h5")});
        VERIFY_BELOW(missKm(path("imported.h5")), 0.1);

        const auto edited = [&](const char *before, const char *after) {
            QFile file(path("edited.csv"));
            file.open(QIODevice::WriteOnly);
            file.write(readFile(path("first.csv")).replace(before, after));
            return file.fileName();
        };
        const double unmarked = missKm(edited(",built_in", ",note"));
        QVERIFY(unmarked > 0.2 && unmarked < 20);
        QCOMPARE(errors, "");
        QVERIFY(missKm(edited("Jupiter,2.8", "Jupiter,3.8")) > 20);
        VERIFY_CONTAINS(errors,
                        "Jupiter is marked as built in, but its state or GM has been changed");

        propagate({m_apophis, "--to", "2030-01-01", "--set", "orbits.relativity=off", "-o",
                   path("newton.csv")});
        QVERIFY(!rowsOf(path("newton.csv"))[0].contains("built_in"));
    }

    void everyWritesBothEndsInEitherDirection()
    {
        QCOMPARE(propagate({m_apophis, "--from", "JD2461100.5", "--to", "JD2461000.5", "--every",
                            "40", "--bodies", "99942", "--elements", "-o", path("a.csv")})
                     .status,
                 0);
        QList<double> dates;
        for (const Row &row : rowsOf(path("a.csv"))) {
            dates << row["jd_tdb"].toDouble();
            QCOMPARE(row["center"], "Sun");
            VERIFY_NEAR(row["e"].toDouble(), 0.1912, 0.0005);
        }
        QCOMPARE(dates, QList<double>({2461100.5, 2461060.5, 2461020.5, 2461000.5}));
    }

    void partsAreTheWholeRunToTheBit()
    {
        QCOMPARE(
            runProgram({"generate", "orbits", "--count", "100", "--seed", "3", "-o", path("c.h5")})
                .status,
            0);
        const QStringList common{path("c.h5"),   "--to", "2028-01-01", "--center",
                                 "catalog-3-50", "-o",   path("p.csv")};
        QCOMPARE(propagate(common).status, 0);
        const QList<Row> whole = rowsOf(path("p.csv"));
        QCOMPARE(whole.size(), 127);
        QList<Row> joined = whole.first(27);
        for (const char *part : {"0/3", "1/3", "2/3"}) {
            QCOMPARE(propagate(common + QStringList{"--part", part}).status, 0);
            joined << rowsOf(path("p.csv")).mid(27);
        }
        QCOMPARE(joined.size(), whole.size());
        for (int i = 0; i < whole.size(); ++i)
            QCOMPARE(positionIn(joined[i]), positionIn(whole[i]));
    }

    void brokenBodiesAreNamedAndTheRestGoOn()
    {
        const QString input = stateFile("2461041.5,buried,0,0,0,0,0,0,Sun,icrf\n"
                                        "2461041.5,void,nan,0,0,0,0,0,Sun,icrf\n"
                                        "2461041.5,=fine,2,0,0,0,0.012,0,Sun,icrf\n");
        const ProgramResult result = propagate({input, "--to", "2027-01-01", "-o", path("a.csv")});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.errors, "buried starts inside Sun");
        VERIFY_CONTAINS(result.errors, "1 row was skipped");
        const QList<Row> rows = rowsOf(path("a.csv"));
        QCOMPARE(rows[27]["status"], "impact");
        QCOMPARE(rows[28]["status"], "ok");
        QCOMPARE(propagate({input, "--to", "2027-01-01", "--strict", "-o", path("b.csv")}).status,
                 1);
    }

    void theSampleOpensWithoutWarningOrTwins()
    {
        for (const char *setting :
             {"orbits.massive_asteroids=on", "orbits.massive_asteroids=off"}) {
            const ProgramResult result =
                propagate({"sample:solar-system", "--to", "2026-02-01", "--set", setting,
                           "--bodies", "ceres,433,1P", "-o", path("a.csv")});
            QCOMPARE(result.errors, "");
            QCOMPARE(rowsOf(path("a.csv")).size(), 3);
        }
    }

    void aFailedRunSaysWhyAndLeavesNothing_data()
    {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        QTest::newRow("far date") << "--to 3000-01-01" << 1 << "outside the dates served";
        QTest::newRow("no date") << "--elements" << 2 << "--to";
        QTest::newRow("no such body")
            << "--to 2027-01-01 --bodies vulcan" << 1 << "no body \"vulcan\"";
        QTest::newRow("part") << "--to 2027-01-01 --part 3/3" << 2 << "is no share";
        QTest::newRow("every") << "--to 2027-01-01 --every 0" << 2 << "--every";
        QTest::newRow("massless") << "--to 2027-01-01 --with apophis" << 1
                                  << "needs a massive body";
        QTest::newRow("kepler") << "--to 2027-01-01 --set orbits.integrator=kepler" << 1
                                << "planets' pull";
    }

    void aFailedRunSaysWhyAndLeavesNothing()
    {
        QFETCH(QString, flags);
        QFETCH(int, status);
        QFETCH(QString, message);
        const QTemporaryDir out;
        const ProgramResult result = propagate(QStringList{m_apophis, "-o", out.filePath("a.csv"),
                                                           "--encounters", out.filePath("e.csv")}
                                               + flags.split(' '));
        QCOMPARE(result.status, status);
        VERIFY_CONTAINS(result.errors, message);
        QVERIFY(QDir(out.path()).isEmpty(QDir::Files | QDir::Hidden));
    }
};

REGISTER_TEST(PropagateTest)
#include "propagate_test.moc"
