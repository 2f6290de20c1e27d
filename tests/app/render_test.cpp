#include "core/base/atomic_file.h"
#include "tests/support/pictures.h"
#include "tests/support/test.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

using namespace tellurion;

class RenderTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_folder;

    QString path(const QString &name) const { return m_folder->filePath(name); }
    QStringList filesMade() const
    {
        return QDir(m_folder->path()).entryList(QDir::Files | QDir::Hidden);
    }
    QJsonObject jsonIn(const QString &name) const
    {
        return QJsonDocument::fromJson(test::readFile(path(name))).object();
    }

    /// `words` are split at blanks, and @ stands for this test's folder.
    test::ProgramResult run(const QString &words, const QStringList &environment = {}) const
    {
        QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
        for (const QString &assignment : environment)
            variables.insert(assignment.section('=', 0, 0), assignment.section('=', 1));
        return test::runProgram(words.split(' ').replaceInStrings("@", m_folder->path() + '/'),
                                variables);
    }

    void render(const QString &words, const QStringList &environment = {}) const
    {
        const test::ProgramResult result = run("render --size 240x160 " + words, environment);
        QVERIFY2(result.status == 0, qPrintable(result.errors));
    }

private slots:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void aGpuThatBuildsNothingIsPassedOver()
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/mesa.icd");
        environment.insert("LP_CL", "1");
        environment.insert("CLOVER_DEVICE_TYPE", "gpu");
        environment.insert("CUDA_VISIBLE_DEVICES", "");
        if (test::runProgram({"devices"}, environment).output.contains("no OpenCL driver"))
            SKIP_FOR_TOOL(
                "needs a Clover that runs on llvmpipe, as in Debian 12's mesa-opencl-icd");
        const QTemporaryDir folder;
        const test::ProgramResult result = test::runProgram(
            {"render", "sample:jacksboro", "--size", "32x32", "-o", folder.filePath("a.png")},
            environment);
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.errors, "not using opencl:0");
    }

    void labelsAreTheSameOnAMachineWithNoFont()
    {
        const QString font = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";
        if (!QFile::exists(font))
            SKIP_FOR_TOOL("needs fonts-dejavu-core");
        // A prefix as the wheel has it.
        const QDir prefix(m_folder->path());
        QVERIFY(prefix.mkpath("bin") && prefix.mkpath("share/tellurion/fonts"));
        QVERIFY(QFile::copy(test::programPath(), path("bin/tellurion")));
        QVERIFY(QFile::link(font, path("share/tellurion/fonts/DejaVuSans.ttf")));
        writeFile(path("none.conf"),
                  "<fontconfig><cachedir>" + path("").toUtf8() + "</cachedir></fontconfig>");

        const QString terrain = test::sourcePath("resources/samples/jacksboro.h5");
        const QStringList words{"render", terrain, "--device", "cpu", "--size", "400x300", "-o"};
        QCOMPARE(test::runProgram(words + QStringList(path("usual.png"))).status, 0);
        QCOMPARE(QProcess::execute("env", QStringList{"FONTCONFIG_FILE=" + path("none.conf"),
                                                      path("bin/tellurion")}
                                              + words + QStringList(path("bare.png"))),
                 0);
        QVERIFY(test::coveredShare(QImage(path("usual.png"))) > 0.1);
        QCOMPARE(QImage(path("bare.png")), QImage(path("usual.png")));
    }

    void startsWithNoDisplayAndNoGpuDriver()
    {
        const QStringList bare{"DISPLAY=", "WAYLAND_DISPLAY=", "OCL_ICD_VENDORS=" + path(""),
                               "CUDA_VISIBLE_DEVICES=-1"};
        const QJsonArray devices = run("devices --json", bare).json().array();
        QCOMPARE(devices.size(), 3);
        for (const QJsonValue &device : devices) {
            QCOMPARE(device["usable"].toBool(), device["id"] == "cpu");
            QVERIFY(!device["reason"].toString().isEmpty());
        }
        render("sample:jacksboro -o @a.jpg --stats @a.json", bare);
        QVERIFY(test::coveredShare(QImage(path("a.jpg"))) > 0.1);
        QCOMPARE(jsonIn("a.json")["device"], "cpu");
        QCOMPARE(run("render sample:jacksboro -o @b.png --device opencl", bare).status, 1);
        for (const char *sample : {"sample:earth", "sample:glacier-2000"})
            VERIFY_CONTAINS(run(sample, bare).errors, "needs a display");
    }

    void sessionsReopenToTheSamePixelsWithoutTheirSources_data()
    {
        QTest::addColumn<QString>("sample");
        QTest::addColumn<QString>("flags");
        QTest::newRow("terrain") << "jacksboro"
                                 << "--set terrain.exaggeration=3 --set camera.azimuth=70";
        QTest::newRow("orbits") << "solar-system"
                                << "--time 2026-02-03T04:05:06.789 --set camera.target=Earth";
    }
    void sessionsReopenToTheSamePixelsWithoutTheirSources()
    {
        QFETCH(QString, sample);
        QFETCH(QString, flags);
        QVERIFY(QFile::copy(test::sourcePath("resources/samples/" + sample + ".h5"),
                            path("source.h5")));
        render("@source.h5 -o @first.png --save-session @s.tellurion " + flags);
        QVERIFY(QFile::remove(path("source.h5")));
        render("@s.tellurion -o @again.png");
        QCOMPARE(test::differingShare(QImage(path("first.png")), QImage(path("again.png"))), 0);
        render("@s.tellurion -o @cpu.png --device cpu");
        VERIFY_BELOW(test::differingShare(QImage(path("first.png")), QImage(path("cpu.png"))),
                     0.002);
    }

    void aRangeHasTheFramesOfTheWholeRun()
    {
        const QString film =
            "sample:solar-system --time JD2461041.5 --to JD2461141.5 --turn 90 --frames 5 ";
        render(film + "-o @whole_%02d.png --stats @s.json --trace @trace.json");
        render(film + "--range 3:5 -o @part_%02d.png --stats @s.csv");
        QVERIFY(!QFile::exists(path("part_02.png")));
        for (const QString frame : {"_03.png", "_04.png"})
            QCOMPARE(
                test::differingShare(QImage(path("whole" + frame)), QImage(path("part" + frame))),
                0);
        QVERIFY(test::differingShare(QImage(path("whole_03.png")), QImage(path("whole_04.png")))
                > 0.01);

        const QJsonObject statistics = jsonIn("s.json");
        QCOMPARE(statistics["frames"][4]["jd_tdb"], 2461141.5);
        QCOMPARE(statistics["frames"][4]["host_bytes"], 0);
        const QByteArrayList lines = test::readFile(path("s.csv")).split('\n');
        QVERIFY(lines[0].startsWith("frame,jd_tdb,compute_ms,transfer_ms,draw_ms,total_ms,host_"
                                    "bytes,triangles,pixel_error,bodies,"));
        QVERIFY(lines.value(1).startsWith("3,2461116.5,"));
        const QJsonArray events = jsonIn("trace.json")["traceEvents"].toArray();
        QCOMPARE(std::count_if(events.begin(), events.end(),
                               [](const QJsonValue &event) { return event["name"] == "overlay"; }),
                 5);

        const QImage last(path("whole_04.png"));
        QCOMPARE(last.text("Date"), "2026-04-10T23:58:51Z");
        VERIFY_CONTAINS(last.text("Device"), statistics["device"].toString());
        QCOMPARE(last.text("Software").toLower(), run("--version").output.trimmed());
    }

    void aVideoHasItsSizeAndFrames()
    {
        const test::ProgramResult without =
            run("render sample:jacksboro --frames 2 -o @a.mp4", {"PATH=/nowhere"});
        QCOMPARE(without.status, 1);
        VERIFY_CONTAINS(without.errors, "Install the package ffmpeg");
        if (QStandardPaths::findExecutable("ffprobe").isEmpty())
            SKIP_FOR_TOOL("needs ffmpeg");
        for (const QString size : {"240x160", "121x81"}) {
            render("sample:solar-system --turn 360 --frames 7 -o @a.mp4 --size " + size);
            QProcess probe;
            probe.start("ffprobe", {"-v", "error", "-count_frames", "-show_entries",
                                    "stream=width,height,nb_read_frames", "-of", "csv=p=0:s=x",
                                    path("a.mp4")});
            QVERIFY(probe.waitForFinished());
            QCOMPARE(probe.readAll().trimmed(), size + "x7");
        }
    }

    void aVideoTakesWhicheverH264EncoderWorks()
    {
        const QString real = QStandardPaths::findExecutable("ffmpeg");
        if (real.isEmpty())
            SKIP_FOR_TOOL("needs ffmpeg");
        // An ffmpeg without x264 and its options, which lists a GPU's encoder that fails.
        writeFile(path("ffmpeg"), R"(#!/bin/bash
case "$*" in
*-encoders*) printf ' V....D %s H.264 (codec h264)\n' $ENCODERS; exit ;;
*libx264* | *-crf* | *-preset* | *yuv444p* | *h264_gpu*) exit 1 ;;
esac
exec )" + real.toUtf8() + R"( "${@/h264_other/h264}")");
        QVERIFY(QFile::setPermissions(path("ffmpeg"), QFile::ReadOwner | QFile::ExeOwner));
        const auto film = [&](const QString &encoders) {
            return run("render sample:jacksboro --frames 3 --size 65x48 -o @a.mp4",
                       {"PATH=" + m_folder->path(), "ENCODERS=" + encoders});
        };
        VERIFY_CONTAINS(film("h264_gpu").errors, "no H.264 encoder");
        QCOMPARE(film("h264_gpu h264_other").errors, "");
        QProcess probe;
        probe.start("ffprobe",
                    {"-v", "error", "-show_entries", "stream=codec_name,width,height,nb_frames",
                     "-of", "csv=p=0", path("a.mp4")});
        QVERIFY(probe.waitForFinished());
        QCOMPARE(probe.readAll().trimmed(), "h264,66,48,3");
    }

    void theApophisExampleFliesThroughItsViewpoints()
    {
        QVERIFY(QFile::copy(test::sourcePath("examples/apophis.tellurion"), path("a.tellurion")));
        render("@a.tellurion --viewpoints --frames 2 -o @%d.png");
        QCOMPARE(QImage(path("0.png")).text("Date"), "2029-04-13T21:46:00Z");
        QCOMPARE(QImage(path("1.png")).text("Date"), "2029-04-14T00:45:00Z");
        QVERIFY(test::coveredShare(QImage(path("1.png"))) > 0.5);
    }

    void anInterruptedFilmLeavesNothing()
    {
        QProcess process;
        process.start(test::programPath(), {"render", "sample:solar-system", "--size", "64x64",
                                            "--frames", "99999", "-o", path("f%d.png")});
        QTRY_VERIFY_WITH_TIMEOUT(filesMade().size() > 3, 120'000);
        process.terminate();
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), 1);
        QCOMPARE(filesMade(), QStringList());
    }

    void failuresHaveAStatusAndACause_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char *words, int status, const char *cause) {
            QTest::newRow(words) << status << cause;
        };
        row("render @missing.h5 -o @a.png", 1, "missing.h5");
        row("render sample:jacksboro -o @no/a.png", 1, "No such file or directory");
        row("render sample:solar-system --view terrain -o @a.png", 1, "no terrain");
        row("render sample:solar-system --set camera.target=Vulcan -o @a.png", 1, "Vulcan");
        row("render sample:solar-system --time 9999-01-01 -o @a.png", 1, "2650");
        row("render sample:jacksboro", 2, "needs -o");
        row("render sample:jacksboro -o @a.gif", 2, ".png");
        row("render sample:jacksboro --frames 3 -o @a.png", 2, "%04d");
        row("render sample:jacksboro --size 0x5 -o @a.png", 2, "--size");
        row("render sample:jacksboro --time yesterday -o @a.png", 2, "2029-04-13");
        row("render sample:jacksboro --set sun.mode=moon -o @a.png", 2, "fixed, date");
        row("render sample:jacksboro --device tpu -o @a.png", 2, "cuda[:N]");
        row("render --z-unit ft sample:jacksboro -o @a.png", 2, "after the file");
        row("bench nothing", 2, "transfer");
        row("rendr", 1, "no such file or command");
    }
    void failuresHaveAStatusAndACause()
    {
        QFETCH(int, status);
        QFETCH(QString, cause);
        const test::ProgramResult result = run(QTest::currentDataTag());
        VERIFY_CONTAINS(result.errors, cause);
        QCOMPARE(result.status, status);
        QCOMPARE(filesMade(), QStringList());
    }
};

REGISTER_TEST(RenderTest)
#include "render_test.moc"
