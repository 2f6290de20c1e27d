#include "core/io/bodies/state_writer.h"
#include "core/io/hdf5/hdf5.h"
#include "operations/open.h"
#include "tests/support/files.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonObject>
#include <QRegularExpression>

using namespace tellurion;
using namespace tellurion::test;

class InfoImportTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    static QString fixture(const QString &name)
    {
        return sourcePath("tests/fixtures/formats/" + name);
    }
    static QJsonDocument info(const QStringList &arguments)
    {
        return runProgram(QStringList{"info", "--json"} + arguments).json();
    }

    /// A few kilobytes that declare a dataset of this shape.
    QString hollow(const QString &name, const QStringList &datasets, std::array<hsize_t, 2> shape)
    {
        hdf5::NewFile file(m_scratch.path(name), "grid");
        for (const QString &dataset : datasets) {
            const hdf5::Handle space(H5Screate_simple(2, shape.data(), nullptr));
            const hdf5::Handle made(H5Dcreate2(file.root(), dataset.toUtf8(), H5T_IEEE_F64LE, space,
                                               H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
        }
        file.commit();
        return m_scratch.path(name);
    }

    /// Three dates of the Sun and of small bodies `first` to before `end`.
    QString states(const QString &name, int first, int end, int part, int partCount)
    {
        Task task;
        const auto writer = openStateWriter(m_scratch.path(name), task);
        for (int day = 0; day < 3; ++day) {
            StateTable table{{}, {BodyStatus::Ok},  {}, "barycenter", 3e-4,
                             3,  {part, partCount}, {}};
            table.rows.add({"Sun", {}, {}, 3e-4});
            for (int i = first; i < end; ++i) {
                table.rows.add(
                    {QString("=%1").arg(i), {{1 + i / 7.0, day / 3.0, 0}, {0, 0.01, 0.001}}, {}});
                table.statuses.push_back(i + day > 5 ? BodyStatus::Impact : BodyStatus::Ok);
            }
            table.setTime(builtInEpoch.plusDays(day));
            if (day == 0)
                writer->begin(table);
            writer->add(table);
        }
        writer->commit();
        return m_scratch.path(name);
    }

private slots:
    void anOverrideAppliesToTheFileBeforeIt()
    {
        const QJsonDocument json =
            info({fixture("ascii_grid.asc"), "--z-unit", "km", "--crs", "EPSG:32610",
                  fixture("xyz_grid.xyz"), fixture("slf.slf")});
        const QJsonValue first = json["terrains"][0];
        QCOMPARE(first["max_m"], 6500);
        QCOMPARE(first["crs"], "WGS 84 / UTM zone 10N (EPSG:32610)");
        QCOMPARE(first["bounds"], (QJsonArray{500000, 4000000, 500030, 4000020}));
        QCOMPARE(first["cell_m"], (QJsonArray{10, 10}));
        VERIFY_NEAR(first["nodata_fraction"].toDouble(), 1.0 / 6, 1e-12);
        QCOMPARE(json["terrains"][1]["max_m"], 6.5);
        QCOMPARE(json["bodies"], (QJsonObject{{"massive", 2}, {"small", 1}}));
        QCOMPARE(json["warnings"].toArray().size(), 1);
        VERIFY_CONTAINS(json["terrains"][1]["assumptions"][0].toString(), "--z-unit");
    }

    void anImportedFileSaysTheSameWithoutWarnings()
    {
        const QStringList sources{fixture("ascii_grid.asc"), fixture("xyz_grid.xyz"),
                                  fixture("state_csv.csv"), fixture("mpc_comets.txt")};
        const QString imported = m_scratch.path("all.h5");
        QCOMPARE(runProgram(QStringList{"import", "-o", imported} + sources).status, 0);
        QJsonObject expected = info(sources).object();
        expected["warnings"] = QJsonArray();
        QJsonArray terrains;
        for (const auto &terrain : expected["terrains"].toArray()) {
            QJsonObject settled = terrain.toObject();
            settled["assumptions"] = QJsonArray();
            terrains << settled;
        }
        expected["terrains"] = terrains;
        QCOMPARE(info({imported}).object(), expected);
        QCOMPARE(info({imported + ":/terrain", "--z-unit", "km"})["terrains"][0]["max_m"], 6500);
        QCOMPARE(runProgram({"import", imported, "-o", imported}).status, 2);
    }

    void anImportedFileOfFormat1StillOpens()
    {
        const QJsonDocument json = info({sourcePath("tests/fixtures/imported_format1.h5")});
        QCOMPARE(json["terrains"][0]["max_m"], 6.5);
        QCOMPARE(json["terrains"][0]["bounds"], (QJsonArray{500000, 4000000, 500030, 4000020}));
        QCOMPARE(json["bodies"], (QJsonObject{{"massive", 1}, {"small", 3}}));
    }

    void aSessionGivesTheDataThatItLinksTo()
    {
        Task task;
        Session session;
        const QString linked = m_scratch.save("linked.asc", formatFixture("ascii_grid.asc"));
        const FileRequest request{linked, {{"z-unit", "km"}}};
        session.scene.add(datasetsOf(loadFile(request, task), request, task).at(0));
        const QString path = m_scratch.path("linked.tellurion");
        saveSession(path, session, Embedding::Small, task, 0);
        QCOMPARE(info({path})["terrains"][0]["max_m"], 6500);
        QVERIFY(QFile::remove(linked));
        VERIFY_CONTAINS(runProgram({"info", path}).errors, "missing or has changed");
    }

    void aMosaicSpansItsTiles()
    {
        const QString east =
            m_scratch.save("east.asc", formatFixture("ascii_grid.asc").replace("500000", "500030"));
        const QString joined = m_scratch.path("joined.h5");
        QCOMPARE(runProgram({"import", "--mosaic", east, fixture("ascii_grid.asc"), "-o", joined})
                     .status,
                 0);
        QCOMPARE(info({joined})["terrains"][0]["bounds"],
                 (QJsonArray{500000, 4000000, 500060, 4000020}));
    }

    void joinedPartsEqualTheWhole()
    {
        const QByteArray whole = readFile(states("whole.csv", 0, 7, 0, 1));
        const QString joined = m_scratch.path("joined.csv");
        for (const QString suffix : {".csv", ".h5"}) {
            QStringList parts{states("0" + suffix, 0, 2, 0, 3), states("1" + suffix, 2, 4, 1, 3),
                              states("2" + suffix, 4, 7, 2, 3)};
            if (suffix == ".h5")
                std::reverse(parts.begin(), parts.end());
            QCOMPARE(runProgram(QStringList{"import", "-o", joined} + parts).errors, "");
            QCOMPARE(readFile(joined), whole);
        }
        QCOMPARE(runProgram({"import", states("only.h5", 0, 7, 0, 1), "-o", joined}).errors, "");
        QCOMPARE(readFile(joined), whole);
        const auto refusal = [&](const char *a, const char *b) {
            return runProgram({"import", m_scratch.path(a), m_scratch.path(b), "-o", joined})
                .errors;
        };
        VERIFY_CONTAINS(refusal("0.h5", "2.h5"), "part 1/3 is missing");
        VERIFY_CONTAINS(refusal("0.h5", "0.h5"), "both part 0/3");
    }

    void badFilesGetOneLineAndLeaveNothing()
    {
        const QByteArray sound = readFile(states("sound.h5", 0, 2, 0, 1));
        REQUIRE_GDAL_PROGRAMS();
        const std::map<QString, QString> causes{
            {m_scratch.save("empty.tif", ""), "empty"},
            {m_scratch.save("page.h5", "<html>Not found</html>\n"), "format is unknown"},
            {m_scratch.save("noise.csv", QByteArray::fromHex("00ff1080").repeated(999)),
             "format is unknown"},
            {m_scratch.save("cut.h5", sound.left(sound.size() / 2)), "truncated"},
            {m_scratch.save("cut.asc", formatFixture("ascii_grid.asc").chopped(5)), "truncated"},
            {m_scratch.save(
                 "huge.asc",
                 "ncols 2000000\nnrows 2000000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1\n"),
             "limit"},
            {m_scratch.save("huge.vrt", "<VRTDataset rasterXSize='2000000' rasterYSize='2000000'>"
                                        "<VRTRasterBand dataType='Int16' band='1'/></VRTDataset>"),
             "limit"},
            {hollow("huge.h5", {"z"}, {1 << 20, 1 << 20}), "limit"},
            {hollow("unwritten.h5", {"z"}, {60000, 60000}), "none were written"},
            {hollow("swarm.h5", {"position", "velocity"}, {hsize_t(1) << 40, 3}), "limit"},
            {hollow("few.h5", {"position", "velocity"}, {90'000'000, 3}), "far fewer"},
            {m_scratch.path("absent.h5"), "no such file"},
            {"sample:atlantis", "no such sample"}};
        const QDir folder(m_scratch.path(""));
        const QStringList before = folder.entryList(QDir::Files | QDir::Hidden);
        for (const auto &[path, cause] : causes) {
            const ProgramResult result =
                runProgram({"import", path, "-o", m_scratch.path("out.h5")});
            VERIFY_CONTAINS(result.errors, path);
            VERIFY_CONTAINS(result.errors.mid(path.size()), cause);
            QCOMPARE(result.errors.count('\n'), 1);
            QCOMPARE(result.status, 1);
        }
        QCOMPARE(folder.entryList(QDir::Files | QDir::Hidden), before);
    }

    void damageThatCrashesTheLibraryIsSurvived()
    {
        // h5py's files with one bit flipped, in a string's reference to the global heap. The second
        // has it in the attribute that tells a session from other files.
        const QList<QStringList> commands{
            {"info"},
            {"import", "-o", m_scratch.path("damaged.h5")},
            {"render", "-o", m_scratch.path("damaged.png")},
            {"measure", "--at", "1,1"},
            {"propagate", "--to", "2027-01-01", "-o", m_scratch.path("damaged.csv")}};
        for (const char *name : {"flipped_bit.h5", "flipped_bit_in_format.h5"}) {
            for (const QStringList &command : commands) {
                const ProgramResult result = runProgram(command + QStringList{fixture(name)});
                VERIFY_CONTAINS(result.errors, "structures are damaged");
                QCOMPARE(result.status, 1);
            }
        }
    }

    void aDamagedTextIsNeverReadAsAnother()
    {
        // The reference to the 9 letters of "my survey": their count, the heap's place, an index.
        constexpr qsizetype reference = 880;
        QByteArray whole = readFile(fixture("flipped_bit_in_format.h5"));
        whole[reference + 13] = 0;
        QCOMPARE(whole.mid(reference, 16).toHex(), "09000000000800000000000001000000");
        QCOMPARE(runProgram({"info", m_scratch.save("whole.h5", whole)}).status, 0);
        for (const int bit : {0, 1, 3, 9, 22, 43, 96, 97, 100, 104, 110, 117, 127}) {
            QByteArray damaged = whole;
            damaged[reference + bit / 8] = char(whole[reference + bit / 8] ^ 1 << bit % 8);
            const ProgramResult result = runProgram({"info", m_scratch.save("bit.h5", damaged)});
            VERIFY_CONTAINS(result.errors, "structures are damaged");
            QCOMPARE(result.status, 1);
        }
    }

    void h5pysLzfIsBuiltIn()
    {
        // The numbers 0 to 9, over and over, written with compression="lzf".
        const QJsonValue terrain = info({fixture("lzf.h5")})["terrains"][0];
        QCOMPARE(terrain["max_m"], 9);
        QCOMPARE(terrain["nodata_fraction"], 0);
    }

    void withoutTheHelperHdf5StillOpens()
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("TELLURION_GDAL_HELPER", m_scratch.path("absent"));
        const ProgramResult sample = runProgram({"info", "sample:jacksboro"}, environment);
        VERIFY_CONTAINS(sample.output, "403×344");
        QCOMPARE(sample.errors, "");
        const QString tiff = m_scratch.save("a.tif", QByteArray("II*\0\x08\0\0\0", 8));
        VERIFY_CONTAINS(runProgram({"info", tiff}, environment).errors, "apt install gdal-bin");
    }

    void theManualsExamplesRun()
    {
        const QString python = "/usr/bin/python3";
        if (QProcess::execute(python, {"-c", "import h5py"}) != 0)
            SKIP_FOR_TOOL("needs python3-h5py");
        const QString manual = readFile(sourcePath("docs/formats.md"));
        QString script = QString("import os\nos.chdir('%1')\n").arg(m_scratch.path(""));
        for (const auto &block : QRegularExpression("```python\n([^`]*)```").globalMatch(manual))
            script += block.captured(1);
        outputOf(python, {"-"}, script.toUtf8());
        const QJsonDocument json = info({m_scratch.path("hill.h5"), m_scratch.path("probes.h5")});
        QCOMPARE(json["terrains"][0]["bounds"], (QJsonArray{-15, -15, 8985, 5985}));
        QCOMPARE(json["terrains"][0]["max_m"], 800);
        QCOMPARE(json["bodies"]["small"], 2);
        QCOMPARE(json["warnings"], QJsonArray());
    }

    void aBareDatasetOpens()
    {
        REQUIRE_TEST_DATA();
        VERIFY_CONTAINS(runProgram({"info", dataPath("terrain/jacksboro_plain.h5")}).output,
                        "403×344 samples\n  heights  236 to 1076 m");
    }
};

REGISTER_TEST(InfoImportTest)
#include "info_import_test.moc"
