#include "core/base/atomic_file.h"
#include "tests/app/measure_command.h"
#include "tests/support/exploradores.h"
#include "tests/support/files.h"

#include <QJsonArray>
#include <QJsonObject>

#include <numbers>
#include <random>

using namespace tellurion;
using namespace tellurion::test;

/// Horizons and change from the command line, against outside references.
class MeasureJobsTest : public QObject, MeasureCommand {
    Q_OBJECT

    QString geoJson(const QString &name, const QString &type, const QJsonArray &geometries,
                    const QString &crs = "EPSG:32632") const
    {
        QJsonArray features;
        for (const QJsonValue &coordinates : geometries)
            features.append(QJsonObject{
                {"type", "Feature"},
                {"properties", QJsonObject()},
                {"geometry", QJsonObject{{"type", type}, {"coordinates", coordinates}}}});
        const QJsonObject named{{"type", "name"}, {"properties", QJsonObject{{"name", crs}}}};
        writeFile(path(name), QJsonDocument(QJsonObject{{"type", "FeatureCollection"},
                                                        {"crs", named},
                                                        {"features", features}})
                                  .toJson());
        return path(name);
    }

    static GridDescription utmGrid()
    {
        GridDescription grid = metreGrid(90, 70, 10, 10);
        grid.georeference.origin = {400005, 5000695};
        grid.georeference.crs = describeCrs("EPSG:32632").value().wkt;
        return grid;
    }

private slots:
    void initTestCase()
    {
        REQUIRE_GDAL_PROGRAMS();
        writeMadeTerrain(path("utm.tif"), utmGrid(), [](MapPoint p) { return p.x - 400000; });
    }

    void theLunarPoleHasSpicesVisibleFractions()
    {
        REQUIRE_TEST_DATA();
        struct Site {
            MapPoint point;
            QString from;
            QString to;
            std::array<double, 2> fractions;
        };
        const QString pole = dataPath("terrain/moon_south_pole.tif");
        Worst atPlace;
        Worst onMap;
        for (const Site &site : {Site{{-10000, -13000}, "2026-06-01", "2026-07-01", {0.811, 0.454}},
                                 {{103000, 126000}, "2026-06-01", "2026-07-01", {0.665, 1}},
                                 {{2000, 122000}, "2026-12-01", "2026-12-31", {0.604, 0.473}},
                                 {{0, 95000}, "2026-12-01", "2026-12-31", {0.076, 0}}}) {
            for (const int body : {0, 1}) {
                const QStringList asked{pole,
                                        "--visibility",
                                        body == 0 ? "sun" : "earth",
                                        "--from",
                                        site.from,
                                        "--to",
                                        site.to,
                                        "--every",
                                        "30m",
                                        "--observer-height",
                                        "10"};
                const auto text = [&](double by) {
                    return QString("%1,%2").arg(site.point.x + by).arg(site.point.y + by);
                };
                atPlace.add(
                    measure(asked + QStringList{"--at", text(0)})["visible_fraction"].toDouble(NAN)
                    - site.fractions[body]);
                measure(asked
                        + QStringList{"--region", text(-5000) + ':' + text(5000), "-o",
                                      path("seen.h5")});
                const std::vector<float> fractions = valuesOf(path("seen.h5"), "visible_fraction");
                onMap.add(fractions.at(fractions.size() / 2) - site.fractions[body]);
            }
        }
        qInfo() << "largest miss at a place:" << atPlace.value()
                << "and on a map:" << onMap.value();
        VERIFY_BELOW(atPlace.value(), 0.03);
        VERIFY_BELOW(onMap.value(), 0.03);

        const double lit = measure({pole, "--visibility", "sun", "--from", "2026-06-01", "--to",
                                    "2026-06-01"})["mean_visible_fraction"]
                               .toDouble();
        qInfo() << "lit at one instant:" << lit;
        VERIFY_NEAR(lit, 0.105, 0.015);
    }

    void theSkylineIsATableAndHidesTheSky()
    {
        // The ground rises at 45° to the east.
        const QStringList place{path("utm.tif"), "--at", "400405,5000305", "--observer-height",
                                "0"};
        measure(place + QStringList{"--horizon", "-o", path("skyline.csv")});
        const QByteArrayList lines = readFile(path("skyline.csv")).split('\n');
        QCOMPARE(lines[0], "azimuth_deg,altitude_deg");
        QVERIFY(lines[361].startsWith("90,"));
        VERIFY_NEAR(lines[361].mid(3).toDouble(), 45, 0.05);
        for (const auto &[hour, isAbove] : {std::pair{"06", false}, {"16", true}}) {
            const QJsonDocument sun = measure(
                place
                + QStringList{"--sky", "sun", "--time", QString("2026-06-21T%1:00").arg(hour)});
            QVERIFY(sun["altitude_deg"].toDouble() > 10);
            QCOMPARE(sun["is_above_skyline"], isAbove);
        }
    }

    void insideCellsAreThoseOfGdalRasterize()
    {
        std::mt19937 random(7);
        std::uniform_real_distribution<double> unit;
        // Every second shape has its corners on the centres and the edges of cells.
        const auto ring = [&](glm::dvec2 centre, double radius, bool isSnapped) {
            QJsonArray points;
            for (int i = 0; i < 9; ++i) {
                const double angle = 2 * std::numbers::pi * i / 9;
                glm::dvec2 p = centre
                               + radius * (0.6 + 0.4 * unit(random))
                                     * glm::dvec2(std::cos(angle), std::sin(angle));
                p = isSnapped ? glm::round(p / 10.0) * 10.0 + glm::dvec2(5 * (i % 2), 2) : p;
                points.append(QJsonArray{p.x, p.y});
            }
            points.append(points.first());
            return points;
        };
        QJsonArray features;
        for (int feature = 0; feature < 6; ++feature) {
            QJsonArray parts;
            for (int part = 0; part < 3; ++part) {
                const glm::dvec2 centre(400000 + 300 * (part + unit(random) / 4),
                                        5000000 + 700 * unit(random));
                parts.append(QJsonArray{ring(centre, 110, feature % 2 == 0),
                                        ring(centre, 50, feature % 2 == 0)});
            }
            features.append(parts);
        }
        const QString outlines = geoJson("parts.geojson", "MultiPolygon", features);
        QCOMPARE(QProcess::execute("gdal_rasterize",
                                   gdalOptionsFor(utmGrid())
                                       + QStringList{"-burn", "1", "-ot", "Byte", "-of", "ENVI",
                                                     outlines, path("burnt.raw")}),
                 0);
        const QJsonValue found = measure({path("utm.tif"), "--against", path("utm.tif"), "--inside",
                                          outlines, "-o", path("inside.h5")})["differences"][0];
        QByteArray ours;
        for (const float change : valuesOf(path("inside.h5"), "difference"))
            ours += std::isnan(change) ? '\0' : '\1';
        QVERIFY(ours.count('\1') > 1500);
        QVERIFY(ours == readFile(path("burnt.raw")));
        QCOMPARE(found["features"].toArray().size(), 6);
    }

    void derivedGridsAreGdaldems()
    {
        writeMadeTerrain(path("hills.tif"), utmGrid(),
                         [](MapPoint p) { return 40 * std::sin(p.x / 70) * std::cos(p.y / 45); });
        for (const QString kind : {"slope", "aspect", "hillshade"}) {
            QCOMPARE(
                QProcess::execute("gdaldem", {kind, "-q", path("hills.tif"), path("gdal.tif")}), 0);
            measure({path("hills.tif"), "--derive", kind, "-o", path("ours.tif")});
            const QJsonValue found =
                measure({path("gdal.tif"), "--against", path("ours.tif")})["differences"][0];
            QCOMPARE(found["compared_area_m2"].toDouble(), 88 * 68 * 100.0);
            // gdaldem rounds a hill shade to whole numbers.
            VERIFY_BELOW(found["max_m"].toDouble() - found["min_m"].toDouble(),
                         kind == "hillshade" ? 1.05 : 0.02);
        }
    }

    void aProfileFollowsEveryCornerOfALine()
    {
        const QJsonArray line{QJsonArray{400105, 5000105}, QJsonArray{400125, 5000105},
                              QJsonArray{400125, 5000115}};
        QJsonArray lines;
        lines.append(line);
        const ProgramResult result =
            runProgram({"measure", path("utm.tif"), path("utm.tif"), "--profile",
                        geoJson("line.geojson", "LineString", lines)});
        QCOMPARE(result.output, "distance_m,x,y,height_m,height_m "
                                "utm\n0,400105,5000105,105,105\n10,400115,5000105,115,115\n"
                                "20,400125,5000105,125,125\n30,400125,5000115,125,125\n");
    }

    void outlinesThatCannotBeUsedSayWhy()
    {
        const auto failure = [&](const QString &outlines) {
            const ProgramResult result =
                runProgram({"measure", path("utm.tif"), "--against", path("utm.tif"), "--inside",
                            outlines, "--align"});
            return result.status == 1 ? result.errors : QString();
        };
        const auto square = [&](const QString &name, double x, double y) {
            QJsonArray rings;
            rings.append(QJsonArray{QJsonArray{x, y}, QJsonArray{x + 2000, y},
                                    QJsonArray{x + 2000, y + 2000}, QJsonArray{x, y + 2000},
                                    QJsonArray{x, y}});
            QJsonArray polygons;
            polygons.append(rings);
            return geoJson(name, "Polygon", polygons);
        };
        VERIFY_CONTAINS(failure(square("all.geojson", 399500, 4999500)),
                        "too little stable ground");
        VERIFY_CONTAINS(failure(square("far.geojson", 700000, 4000000)), "wholly outside");
        VERIFY_CONTAINS(
            failure(geoJson("place.geojson", "Point",
                            {QJsonArray{400100, 5000100}, QJsonArray{400200, 5000100}})),
            "no polygon");
    }

    void exploradoresIsAlignedAndLosesTwentyMetres()
    {
        REQUIRE_TEST_DATA();
        QVERIFY(writeLaterExploradores(path("later.tif")));
        const QStringList pair{dataPath("terrain/exploradores_aster.tif"), "--against",
                               path("later.tif"), "--inside",
                               dataPath("terrain/exploradores_rgi.gpkg")};
        VERIFY_CONTAINS(runProgram(QStringList("measure") + pair).errors, "look like a shift");
        const QJsonValue found = measure(pair + QStringList{"--align"})["differences"][0];
        qInfo() << "shift:" << found["shift_m"] << "mean:" << found["mean_m"];
        VERIFY_NEAR(found["shift_m"][0].toDouble(), -11, 0.5);
        VERIFY_NEAR(found["shift_m"][1].toDouble(), 7, 0.5);
        VERIFY_NEAR(found["shift_m"][2].toDouble(), -2.5, 0.5);
        VERIFY_NEAR(found["mean_m"].toDouble(), -20, 0.5);
    }

    void aletschLosesItsVolumeBetweenTwoSteps()
    {
        REQUIRE_TEST_DATA();
        const QString surfaces = dataPath("terrain/aletsch_surfaces.nc");
        VERIFY_NEAR(
            measure({surfaces, "--against", surfaces, "--step", "6"})["differences"][0]["loss_m3"]
                .toDouble(),
            7.371e9, 0.001e9);
    }
};

REGISTER_TEST(MeasureJobsTest)
#include "measure_jobs_test.moc"
