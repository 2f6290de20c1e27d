#include "tests/app/measure_command.h"
#include "tests/support/files.h"
#include "tests/support/made_terrain.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonObject>
#include <QProcess>
#include <QStandardPaths>

using namespace tellurion;
using namespace tellurion::test;

class MeasureTest : public QObject, MeasureCommand {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        const GridDescription grid = metreGrid(40, 30, 10, 5);
        const auto plane = [](MapPoint p) {
            return p == MapPoint{100, 50} ? NAN : 100 + 0.5 * p.x;
        };
        writeMadeTerrain(path("before.h5"), grid, plane);
        writeMadeTerrain(path("raised.h5"), grid, [&](MapPoint p) { return plane(p) + 2; });
        writeMadeTerrain(path("cut.h5"), grid,
                         [&](MapPoint p) { return plane(p) - (p.x < 95 ? 3 : 0.25); });
        writeMadeTerrain(path("plain.h5"), degreeGrid(9, 9, {-119.5, 37.7}, 0.001),
                         [](MapPoint) { return 0; });
    }

    void aPointIsBilinearAndNullOverMissingData()
    {
        const QJsonDocument point =
            measure({path("before.h5"), "--at", "203,71", "--set", "terrain.exaggeration=5"});
        QCOMPARE(point["height_m"].toDouble(), 201.5);
        VERIFY_NEAR(point["slope_deg"].toDouble(), 26.565051, 1e-5);
        QVERIFY(measure({path("before.h5"), "--at", "103,51"})["height_m"].isNull());
        const ProgramResult outside = runProgram({"measure", path("before.h5"), "--at", "-6,0"});
        QCOMPARE(outside.status, 1);
        VERIFY_CONTAINS(outside.errors, "x -5 to 395");
    }

    void aProfileIsCsv()
    {
        QCOMPARE(runProgram({"measure", path("before.h5"), "--profile", "90,50:110,50"}).output,
                 "distance_m,x,y,height_m\n0,90,50,145\n10,100,50,\n20,110,50,155\n");
    }

    void manyTerrainsAreComparedInOrder()
    {
        const QJsonValue found =
            measure({path("before.h5"), "--against", path("raised.h5"), path("cut.h5"),
                     "--min-change", "0.5", "--region", "0,0:195,145", "-o", path("change.h5"),
                     "--histogram", path("bins.csv")})["differences"];
        QCOMPARE(found[0]["gain_m3"].toDouble(), (20 * 30 - 1) * 50 * 2.0);
        QCOMPARE(found[1]["loss_m3"].toDouble(), 10 * 30 * 50 * 3.0);
        QCOMPARE(found[1]["compared_area_m2"].toDouble(), (20 * 30 - 1) * 50.0);
        const std::vector<float> second = valuesOf(path("change.h5"), "difference_2");
        QCOMPARE(second.size(), 20U * 30);
        QCOMPARE(second.front(), -3.0F);
        QCOMPARE(second.back(), -0.25F);
        VERIFY_CONTAINS(readFile(path("bins.csv")), "\n1,2,2.0078125,599\n");
    }

    void wrongUsageIsRefusedBeforeAnyWork()
    {
        const QString file = path("before.h5");
        for (const QStringList &arguments :
             QList<QStringList>{{file},
                                {"--at", "1,1"},
                                {file, "--at", "1"},
                                {file, "--at", "nan,1"},
                                {file, "--at", "1,1", "--viewshed", "1,1"},
                                {file, "--at", "1,1", "--radius", "5"},
                                {file, "--profile", "1,1"},
                                {file, "--sun-hours"},
                                {file, "--viewshed", "1,1", "--observer-height", "-1"},
                                {file, "--viewshed", "1,1", "-o", path("view.png")},
                                {file, "--viewshed", "1,1", "-o", file}})
            QVERIFY2(runProgram(QStringList("measure") + arguments).status == 2,
                     qPrintable(arguments.join(' ')));
    }

    void aFailedRunLeavesNoFile()
    {
        const auto files = [&] {
            return QDir(m_folder.path()).entryList(QDir::Files | QDir::Hidden);
        };
        const QStringList before = files();
        QCOMPARE(runProgram(
                     {"measure", path("before.h5"), "--viewshed", "100,50", "-o", path("none.h5")})
                     .status,
                 1);
        QCOMPARE(runProgram({"measure", path("before.h5"), "--against", path("cut.h5"), "-o",
                             path("none.h5"), "--histogram", path("no/folder.csv")})
                     .status,
                 1);
        QCOMPARE(files(), before);
    }

    void theSkyAndTheSunFollowTheFilesPlace()
    {
        const QJsonDocument references =
            QJsonDocument::fromJson(readFile(sourcePath("tests/fixtures/sky_references.json")));
        const QJsonValue moon = references["earth"][1];
        const MapPoint place{moon["longitude"].toDouble(), moon["latitude"].toDouble()};
        writeMadeTerrain(path("site.h5"), degreeGrid(3, 3, place, 0.01),
                         [&](MapPoint) { return moon["height"].toDouble(); });
        const QJsonDocument sky =
            measure({path("site.h5"), "--at", QString("%1,%2").arg(place.x + 360).arg(place.y),
                     "--sky", "moon", "--time", moon["utc"].toString()});
        for (const QString key : {"azimuth", "altitude", "ra", "dec"})
            VERIFY_NEAR(sky[key + "_deg"].toDouble(), moon[key].toDouble(), 0.01);

        measure({path("plain.h5"), "--sun-hours", "--time", "2024-06-21", "-o", path("sun.h5")});
        VERIFY_NEAR(valuesOf(path("sun.h5"), "sun_hours")[40],
                    references["daylight"][0]["hours"].toDouble(), 1.0 / 60);
    }

    void mountStHelensLostItsTop_data()
    {
        QTest::addColumn<QJsonObject>("device");
        for (const QJsonValue &device : runProgram({"devices", "--json"}).json().array())
            QTest::newRow(qPrintable(device["id"].toString())) << device.toObject();
    }

    void mountStHelensLostItsTop()
    {
        REQUIRE_GDAL_PROGRAMS();
        REQUIRE_TEST_DATA();
        QFETCH(QJsonObject, device);
        if (!device["usable"].toBool())
            QSKIP(qPrintable(device["reason"].toString()));
        const QJsonValue found = measure({dataPath("terrain/sthelens_pre1980.tif"), "--against",
                                          dataPath("terrain/SainteHelens.dem"), "--device",
                                          device["id"].toString()})["differences"][0];
        VERIFY_NEAR(found["loss_m3"].toDouble(), 2.840e9, 0.015e9);
        VERIFY_NEAR(found["gain_m3"].toDouble(), 0.865e9, 0.015e9);
    }

    void viewshedsOfYosemiteOverlapGdals()
    {
        REQUIRE_TEST_DATA();
        if (QStandardPaths::findExecutable("gdal_viewshed").isEmpty())
            SKIP_FOR_TOOL("needs gdal-bin");
        const QString utm = path("utm.tif");
        QCOMPARE(QProcess::execute("gdalwarp",
                                   {"-q", "-t_srs", "EPSG:32611", "-te", "265200", "4167300",
                                    "289200", "4193100", "-tr", "30", "30", "-r", "bilinear", "-ot",
                                    "Float32", dataPath("terrain/yosemite_ned1.tif"), utm}),
                 0);
        for (const QString point : {"277185,4180245", "270015,4187025", "284025,4187025",
                                    "270015,4173015", "284025,4173015"}) {
            QCOMPARE(QProcess::execute("gdal_viewshed",
                                       {"-q", "-cc", "0.85714", "-oz", "100", "-ox",
                                        point.section(',', 0, 0), "-oy", point.section(',', 1),
                                        "-f", "ENVI", utm, path("gdal.raw")}),
                     0);
            measure({utm, "--viewshed", point, "--observer-height", "100", "-o", path("ours.h5")});
            const QByteArray theirs = readFile(path("gdal.raw"));
            const std::vector<float> ours = valuesOf(path("ours.h5"), "visible");
            QCOMPARE(std::ssize(ours), theirs.size());
            double both = 0;
            double either = 0;
            for (qsizetype i = 0; i < theirs.size(); ++i) {
                both += theirs[i] != 0 && ours[i] == 1 ? 1 : 0;
                either += theirs[i] != 0 || ours[i] == 1 ? 1 : 0;
            }
            qInfo() << point << "overlap" << both / either;
            QVERIFY(both / either >= 0.93);
        }
    }
};

REGISTER_TEST(MeasureTest)
#include "measure_test.moc"
