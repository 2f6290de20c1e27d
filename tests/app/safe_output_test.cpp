#include "tests/support/files.h"
#include "tests/support/made_terrain.h"
#include "tests/support/orbits.h"

using namespace tellurion;
using namespace tellurion::test;

class SafeOutputTest : public QObject {
    Q_OBJECT

    static ProgramResult run(const QString &line, std::optional<long> largestFileBytes = {})
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("MESA_SHADER_CACHE_DISABLE", "true");
        environment.insert("DISPLAY", ":973"); // which nothing answers
        return runProgram(QProcess::splitCommand(line), environment, largestFileBytes);
    }

    /// One task of a job array.
    static int runTask(const QString &script, int task, int count, const QString &line)
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PATH",
                           QFileInfo(programPath()).path() + ':' + environment.value("PATH"));
        environment.insert("SLURM_ARRAY_TASK_ID", QString::number(task));
        environment.insert("SLURM_ARRAY_TASK_COUNT", QString::number(count));
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        process.start("bash",
                      QStringList(sourcePath("examples/" + script)) + QProcess::splitCommand(line));
        process.waitForFinished(-1);
        return process.exitCode();
    }

    std::optional<Scratch> m_folder;

private slots:
    void init()
    {
        QDir::setCurrent(m_folder.emplace().path({}));
        writeMadeTerrain("dem.h5", degreeGrid(200, 200, {8, 46}, 1e-3), [](MapPoint p) {
            return 300 * std::sin(170 * p.x) * std::sin(130 * p.y);
        });
        QFile::copy(sourcePath("examples/apophis.csv"), "in.csv");
    }

    void cleanup() { QDir::setCurrent("/"); }

    void everyWriterNoticesAFullDisk_data()
    {
        QTest::addColumn<QString>("line");
        for (const char *line :
             {"propagate in.csv --to 2026-01-05 --device cpu -o out.csv",
              "propagate in.csv --to 2026-01-05 --device cpu -o out.h5",
              "propagate in.csv --to 2026-01-05 --device cpu -o out.slf",
              "propagate in.csv --to 2046-01-05 --device cpu --within 9 --encounters out.csv",
              "measure dem.h5 --profile 7.95,45.95:8.05,46.05 -o out.csv",
              "measure dem.h5 --viewshed 8,46 --device cpu -o out.h5",
              "measure dem.h5 --viewshed 8,46 --device cpu -o out.tif", "import dem.h5 -o out.h5",
              "generate orbits --count 500 -o out.h5", "generate terrain --size 300x300 -o out.h5",
              "render dem.h5 --save-session out.tellurion",
              "render dem.h5 --device cpu --size 200x200 -o out.png",
              "render dem.h5 --device cpu --size 200x200 -o out.jpg",
              "render dem.h5 --device cpu --size 200x200 --frames 2 -o out.mp4",
              "render dem.h5 --device cpu --size 16x16 --frames 9 -o f%d.png --stats out.json",
              "render dem.h5 --device cpu --size 16x16 --frames 30 -o f%d.png --stats out.csv"})
            QTest::newRow(line) << line;
    }
    void everyWriterNoticesAFullDisk()
    {
        QFETCH(QString, line);
        if (line.endsWith(".mp4") && QStandardPaths::findExecutable("ffmpeg").isEmpty())
            SKIP_FOR_TOOL("needs ffmpeg");
        const QString output = m_folder->save(line.section(' ', -1), "OLD");
        const ProgramResult result = run(line, 1024);
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.errors, line.section(' ', -1));
        QCOMPARE(readFile(output), "OLD");
        QCOMPARE(QDir().entryList({".partial*"}, QDir::Hidden | QDir::Files), QStringList());
    }

    void aFullStandardOutputIsAnError()
    {
        QProcess process;
        process.setStandardOutputFile("/dev/full");
        process.start(programPath(), {"info", "dem.h5"});
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), 1);
        VERIFY_CONTAINS(process.readAllStandardError(), "No space left");
    }

    void noOutputDestroysAnInputOrAnotherOutput()
    {
        REQUIRE_GDAL_PROGRAMS();
        QVERIFY(QFile::link("in.csv", "link.csv"));
        QCOMPARE(run("measure dem.h5 --viewshed 8,46 -o dem.tif").status, 0);
        outputOf("gdalbuildvrt", {"-q", "inner.vrt", "dem.tif"});
        outputOf("gdalbuildvrt", {"-q", "outer.vrt", "inner.vrt"});
        QCOMPARE(run("render dem.h5 --size 32x32 -o photo.png").status, 0);
        outputOf("gdal_translate",
                 {"-q", "-a_ullr", "7", "47", "9", "45", "photo.png", "photo.vrt"});
        const auto inputs = [] {
            return readFile("in.csv") + readFile("dem.tif") + readFile("photo.png");
        };
        const QByteArray before = inputs();
        for (const char *line : {"propagate in.csv --to 2026-02-01 --bodies earth -o ./link.csv",
                                 "propagate in.csv --to 2026-02-01 -o o.csv --encounters in.csv",
                                 "propagate in.csv --to 2026-02-01 -o o.csv --encounters ./o.csv",
                                 "measure outer.vrt --viewshed 8,46 -o dem.tif",
                                 "render dem.tif --save-session dem.tif",
                                 "render dem.h5 photo.vrt --size 32x32 -o photo.png",
                                 "render dem.h5 photo.png --size 32x32 -o photo.png"}) {
            QVERIFY2(run(line).status > 0, line);
            QVERIFY(inputs() == before && !QFile::exists("o.csv"));
        }
    }

    void whatLosesNothingMayBeReplaced()
    {
        for (const char *line :
             {"propagate in.csv --to 2026-02-01 -o states.h5",
              "propagate states.h5 --to 2026-03-01 -o states.h5",
              "render states.h5 --save-session s.tellurion",
              "render s.tellurion --set camera.zoom=2 --save-session s.tellurion"})
            QCOMPARE(run(line).errors, "");
        QFile::setPermissions("states.h5", QFile::ReadOwner);
        VERIFY_CONTAINS(run("propagate in.csv --to 2026-02-01 -o states.h5").errors,
                        "write-protected");
    }

    void partsOfDifferentRunsDoNotJoin()
    {
        for (const char *line : {"generate orbits --count 20 --seed 1 -o a.h5",
                                 "generate orbits --count 20 --seed 2 -o b.h5",
                                 "propagate a.h5 --to 2026-02-01 --part 0/2 -o 0.h5",
                                 "propagate b.h5 --to 2026-02-01 --part 1/2 -o seed.h5",
                                 ("propagate a.h5 --to 2026-02-01 --part 1/2 --set "
                                  "orbits.integrator=kepler -o kepler.h5")})
            QCOMPARE(run(line).status, 0);
        QCOMPARE(run("import 0.h5 seed.h5 -o joined.csv").status, 1);
        QCOMPARE(run("import 0.h5 kepler.h5 -o joined.csv").status, 1);
    }

    void csvKeepsTheForcesAndSlfWarns()
    {
        QCOMPARE(run("propagate in.csv --to 2026-01-02 --bodies apophis -o middle.csv").status, 0);
        QCOMPARE(run("propagate middle.csv --to 2030-01-01 --encounters e.csv").status, 0);
        VERIFY_NEAR(readTable("e.csv")[0][4].toDouble(), 38'011.4, 0.7); // JPL's solution 220
        VERIFY_CONTAINS(run("propagate in.csv --to 2026-01-02 -o o.slf").errors, "force");
    }

    void aRunThatCannotFinishDoesNotStart()
    {
        VERIFY_CONTAINS(run("propagate in.csv --to 2036-01-01 --every 1e-6 -o out.csv").errors,
                        "the disk has");
        VERIFY_CONTAINS(run("render in.csv --to 2700-01-01 --frames 2000 -o f_%04d.png").errors,
                        "2650");
        QVERIFY(!QFile::exists("f_0000.png"));
        m_folder->save(
            "tight.csv",
            "jd_tdb,body,gm,x,y,z,vx,vy,vz\n2461041.5,Sun,2.959e-4,0,0,0,0,0,0\n"
            "2461041.5,A,1e-9,1,0,0,0,0.017,0\n2461041.5,B,1e-9,1.000001,0,0,0,0.0617,0\n");
        VERIFY_CONTAINS(run("propagate tight.csv --to 2030-01-01 -o out.csv").errors, "tight");
    }

    void theSlurmScriptJoinsAllEncountersAfterATaskIsRunAgain()
    {
        QCOMPARE(run("generate orbits --count 30 -o b.h5").status, 0);
        const QString line = "b.h5 --to 2028-01-01 --device cpu --within 3 --encounters ";
        QCOMPARE(run("propagate " + line + "whole.csv -o whole.h5").status, 0);
        for (const int task : {0, 2})
            QCOMPARE(runTask("slurm-propagate.sh", task, 3, "out.h5 " + line + "e.csv"), 0);
        QVERIFY(!QFile::exists("out.h5"));
        QCOMPARE(runTask("slurm-propagate.sh", 1, 1, "out.h5 " + line + "e.csv"), 0);
        QVERIFY(readTable("whole.csv").size() > 20);
        QCOMPARE(readFile("e.csv"), readFile("whole.csv"));
        QCOMPARE(run("info out.h5 --json").json()["bodies"]["small"], 30);
    }

    void theFilmScriptKeepsTheRateAndAnOddSize()
    {
        if (QStandardPaths::findExecutable("ffmpeg").isEmpty())
            SKIP_FOR_TOOL("needs ffmpeg");
        for (const int task : {1, 0})
            QCOMPARE(
                runTask("slurm-render.sh", task, 2, "film 3 dem.h5 --size 65x33 --fps 12 --turn 9"),
                0);
        QCOMPARE(outputOf("ffprobe", {"-v", "error", "-show_entries",
                                      "stream=width,height,r_frame_rate,nb_frames", "-of",
                                      "csv=p=0", "film.mp4"}),
                 "65,33,12/1,3\n");
    }
};

REGISTER_TEST(SafeOutputTest)
#include "safe_output_test.moc"
