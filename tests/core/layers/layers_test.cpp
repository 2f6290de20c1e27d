#include "core/drapes/ground_labels.h"
#include "core/drapes/raster_drape.h"
#include "core/drapes/vector_drape.h"
#include "core/geodata/earth_lines.h"
#include "core/geodata/paths.h"
#include "core/io/grids/cf_time.h"
#include "core/io/vectors/vector_files.h"
#include "core/session/datasets.h"
#include "core/session/session.h"
#include "tests/support/files.h"
#include "tests/support/made_terrain.h"

#include <numbers>
#include <random>
#include <set>

#include <QJsonArray>
#include <QJsonDocument>

using namespace tellurion;
using namespace tellurion::test;

namespace {

const QByteArray twoShapes = R"({"type":"FeatureCollection","features":[
{"type":"Feature","properties":{"name":"<b>Lake</b> é"},"geometry":{"type":"MultiPolygon","coordinates":[
 [[[8.0,46.0],[8.1,46.0],[8.1,46.1],[8.0,46.1],[8.0,46.0]],[[8.02,46.02],[8.02,46.04],[8.04,46.04],[8.02,46.02]]],
 [[[8.2,46.0],[8.3,46.0],[8.3,46.1],[8.2,46.0]]]]}},
{"type":"Feature","properties":{"name":"Tarn"},"geometry":{"type":"Polygon","coordinates":[
 [[8.0,46.2],[8.1,46.2],[8.1,46.3],[8.0,46.2]]]}}]})";

const QByteArray runInCdl = R"(netcdf run { dimensions: time = 3; y = 2; x = 2;
            variables: double time(time); time:units = "days since 2000-01-01"; time:calendar = "noleap";
              double y(y); y:units = "m"; double x(x); x:units = "m";
              float v(time, y, x); v:units = "km"; v:long_name = "Run-out"; :pyproj_srs = "+proj=utm +zone=32 +datum=WGS84";
            data: time = 0, 365, 3650; y = 5100010, 5100000; x = 400000, 400010;
              v = 1, 1, 1, 1, -5, 2, 2, 2, 3, 3, 3, 4e10; })";

const QByteArray walkInGpx =
    "<?xml version='1.0'?><gpx version='1.1' creator='test'>"
    "<wpt lat='46.1' lon='8.1'><name>Hut</name></wpt>"
    "<trk><trkseg><trkpt lat='46' lon='8'/><trkpt lat='46.1' lon='8.1'/></trkseg></trk></gpx>";

GridDescription swissGrid()
{
    GridDescription grid = projected(metreGrid(400, 400, 100, 100), "EPSG:32632");
    grid.georeference.origin = {415000, 5130000};
    return grid;
}

/// The texel of a drape at a place among a terrain's samples.
Texel texelAt(const std::shared_ptr<const Drape> &drape, GridPoint point, int level)
{
    const glm::ivec2 texel(std::ldexp(point.column + 1, -level), std::ldexp(point.row + 1, -level));
    const std::vector<Texel> tile =
        paintDrapeTile({drape}, {level, texel.x / drapeTexels, texel.y / drapeTexels});
    return tile.empty() ? 0
                        : tile[(texel.y % drapeTexels + drapeBorder) * drapeSide
                               + texel.x % drapeTexels + drapeBorder];
}

} // namespace

class LayersTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    Task m_task;

    Dataset open(FileRequest request)
    {
        request.followsClock = true;
        return datasetsOf(loadFile(request, m_task), request, m_task).front();
    }

    QString converted(const QString &source, const QString &name, const QString &options = {})
    {
        outputOf("ogr2ogr", options.split(' ', Qt::SkipEmptyParts)
                                << m_scratch.path(name) << source);
        return m_scratch.path(name);
    }

    std::shared_ptr<const Drape> imageOn(const GridDescription &grid, const QString &path)
    {
        const auto image = open({path, {{"as", "image"}}}).as<Image>();
        return imageDrape(image, ProjectedRaster(image->grid().description(), false, grid, m_task),
                          1);
    }

private slots:
    void datesFollowTheirCalendar_data()
    {
        QTest::addColumn<double>("value");
        QTest::addColumn<QString>("units");
        QTest::addColumn<QString>("calendar");
        QTest::addColumn<QString>("date");
        const auto add = [](double value, const char *units, const char *calendar,
                            const char *date) {
            QTest::addRow("%g %s, %s", value, units, calendar)
                << value << units << calendar << date;
        };
        add(36525, "days since 1880-01-01", "", "1980-01-02T00:00:00Z");
        add(1e9, "seconds since 1970-01-01T00:00:00Z", "standard", "2001-09-09T01:46:40Z");
        add(6, "hours since 1992-10-8 15:15:42 -6:00", "", "1992-10-09T03:15:42Z");
        add(59, "days since 2000-01-01", "gregorian", "2000-02-29T00:00:00Z");
        add(59 + 4 * 365, "days since 2000-01-01", "noleap", "2004-03-01T00:00:00Z");
        add(360 + 45, "days since 2000-01-01", "360_day", "2001-02-15T00:00:00Z");
        add(366 + 60, "days since 2001-01-01", "all_leap", "2002-03-01T00:00:00Z");
        add(0, "days since 2000-01-01", "julian", "2000-01-14T00:00:00Z");
        // NCEP's reanalyses count from the Julian year 1.
        add(17067072, "hours since 1-1-1 00:00:0.0", "", "1948-01-01T00:00:00Z");
        add(14, "months since 2000-01-01", "", "2001-03-01T00:00:00Z");
        add(2017, "yr", "", "2017-01-01T00:00:00Z");
    }
    void datesFollowTheirCalendar()
    {
        QFETCH(double, value);
        QFETCH(QString, units);
        QFETCH(QString, calendar);
        QFETCH(QString, date);
        VERIFY_NEAR(cfDates(units, calendar)(value).value().daysSince(Time::parse(date).value()), 0,
                    1e-5);
        QVERIFY(!cfDates("metres", calendar)(value));
    }

    void stepsFollowTheClockWithOneRangeAndSurviveASession()
    {
        if (QStandardPaths::findExecutable("ncgen").isEmpty())
            SKIP_FOR_TOOL("needs ncgen, of netcdf-bin");
        const QString path = m_scratch.path("run.nc");
        outputOf("ncgen", {"-4", "-o", path}, runInCdl);
        Scene scene;
        scene.add(open({path, {{"as", "values"}}}));
        saveSession(m_scratch.path("run.tellurion"), {scene}, Embedding::All, m_task);
        for (Scene shown : {scene, loadSession(m_scratch.path("run.tellurion"), m_task).scene}) {
            QCOMPARE(shown.stepDates().back().toUtcText(), "2010-01-01T00:00:00Z");
            for (const auto &[date, value] :
                 {std::pair("2004-01-01", 2.0), {"2006-01-01", 3.0}, {"1990-01-01", 1.0}}) {
                shown.clock.now = Time::parse(date).value();
                shown.followClock(m_task);
                const auto values = shown.datasets.front().as<Values>();
                QCOMPARE(values->grid().heightAtGrid({1, 0}), value);
                QCOMPARE(std::pair(values->grid().minMetres(), values->grid().maxMetres()),
                         std::pair(-5.0, double(4e10F)));
                QCOMPARE(values->quantity.label(), "Run-out (km)");
                QVERIFY(isSameCrs(values->grid().georeference().crs, "EPSG:32632"));
            }
        }
        const Dataset second = open({path, {{"step", "1"}}});
        QVERIFY(!second.timeAxis);
        QCOMPARE(second.terrain()->heightAtGrid({0, 0}), -5000);
        VERIFY_CONTAINS(m_scratch.errorOfLoading(path, {{"step", "3"}}), "only 3 steps");
    }

    void geoJsonIsCutAt180Degrees()
    {
        // A U on its side with a hole in each arm, of which one lies on 180°, and a line.
        Vectors shapes{.name = "u", .isDegrees = true};
        shapes.add(
            Vectors::Kind::Shell,
            Path{{170, 0}, {190, 0}, {190, 4}, {175, 4}, {175, 6}, {190, 6}, {190, 10}, {170, 10}});
        for (const Path &hole : {Path{{179, 1}, {181, 1}, {181, 2}, {179, 2}},
                                 {{184, 7}, {186, 7}, {186, 8}, {184, 8}}}) {
            shapes.add(Vectors::Kind::Hole, hole);
            shapes.parts.back().feature = --shapes.featureCount - 1;
        }
        shapes.add(Vectors::Kind::Line, Path{{178, 20}, {-178, 24}, {178, 28}});
        writeGeoJson(m_scratch.path("u.geojson"), shapes);
        const QJsonValue features =
            QJsonDocument::fromJson(readFile(m_scratch.path("u.geojson")))["features"];
        std::multiset<double> areas;
        for (const auto &polygon : features[0]["geometry"]["coordinates"].toArray()) {
            double area = 0;
            for (const auto &ring : polygon.toArray()) {
                Path path;
                for (const QJsonValue point : ring.toArray())
                    path.push_back({point[0].toDouble(), point[1].toDouble()});
                QVERIFY(boxOf(path).low.x >= -180 && boxOf(path).high.x <= 180);
                area += areaOf(path);
            }
            areas.insert(area);
        }
        QCOMPARE(areas, (std::multiset<double>{38, 39, 89}));
        QCOMPARE(QJsonDocument(features[1]["geometry"]["coordinates"].toArray())
                     .toJson(QJsonDocument::Compact),
                 "[[[178,20],[180,22]],[[180,26],[178,28]],[[-180,22],[-178,24],[-180,26]]]");
    }

    void everyVectorFormatGivesTheSameShapes()
    {
        REQUIRE_GDAL_PROGRAMS();
        const QString json = m_scratch.save("shapes.geojson", twoShapes);
        const QString again = m_scratch.path("again.geojson");
        writeGeoJson(again,
                     *m_scratch.load(converted(json, "swiss.gpkg", "-t_srs EPSG:2056")).vectors);
        const ProjectedVectors expected =
            projectOnto(*m_scratch.load(json).vectors, swissGrid(), m_task);
        for (const QString &path :
             {json, again, m_scratch.path("swiss.gpkg"),
              converted(json, "a.shp", "-lco ENCODING=UTF-8"), converted(json, "a.kml"),
              m_scratch.save("marked.json", "\xef\xbb\xbf" + twoShapes)}) {
            const auto vectors = m_scratch.load(path).vectors;
            QCOMPARE(vectors->featureCount, 2U);
            QCOMPARE(vectors->attribute(0, vectors->labelField().value()), "<b>Lake</b> é");
            const ProjectedVectors projected = projectOnto(*vectors, swissGrid(), m_task);
            QCOMPARE(projected.parts.size(), 4U);
            QCOMPARE(projected.parts[1].kind, Vectors::Kind::Hole);
            for (std::size_t i = 0; i < 4; ++i)
                VERIFY_BELOW(std::hypot(projected.boxes[i].low.x - expected.boxes[i].low.x,
                                        projected.boxes[i].high.y - expected.boxes[i].high.y),
                             0.05);
        }
        const auto track = m_scratch.load(m_scratch.save("walk.gpx", walkInGpx)).vectors;
        QCOMPARE(track->parts.size(), 2U);
        QCOMPARE(track->attribute(0, track->labelField().value()), "Hut");
    }

    void placesAreReadAsSpreadsheetsSaveThem()
    {
        for (const char *table :
             {"name,lat,lon\n\"Hut, upper\",46.5,8.25\n",
              "\xef\xbb\xbfLongitude;Latitude;Name\r\n8.25;46.5;Hut, upper\r\n"}) {
            const auto places = m_scratch.load(m_scratch.save("places.csv", table)).vectors;
            QCOMPARE(places->points, (std::vector<MapPoint>{{8.25, 46.5}}));
            QCOMPARE(places->attribute(0, places->labelField().value()), "Hut, upper");
        }
        VERIFY_CONTAINS(
            m_scratch.errorOfLoading(m_scratch.save("bad.csv", "name,lat,lon\nA,46,8\nB,146,8\n")),
            "146 is no latitude");
    }

    void whatCannotBeUsedIsRefusedWithItsCause()
    {
        REQUIRE_GDAL_PROGRAMS();
        const QString json = m_scratch.save("whole.geojson", twoShapes);
        for (const QString &whole : {json, converted(json, "cut.shp"), converted(json, "cut.gpkg"),
                                     converted(json, "cut.kml")}) {
            const QString cut = whole == json ? m_scratch.save("cut.geojson", twoShapes) : whole;
            QVERIFY(QFile::resize(cut, QFileInfo(cut).size() * 2 / 3));
            VERIFY_CONTAINS(m_scratch.errorOfLoading(cut), "damaged");
        }
        const auto errorOfLaying = [&](const QString &path, const GridDescription &grid,
                                       const QMap<QString, QString> &overrides = {}) {
            return errorOf(
                [&] { projectOnto(*m_scratch.load(path, overrides).vectors, grid, m_task); });
        };
        const QString bare = converted(json, "bare.shp");
        QVERIFY(QFile::remove(m_scratch.path("bare.prj")));
        VERIFY_CONTAINS(errorOfLaying(bare, swissGrid()), "bare has no CRS");
        QCOMPARE(errorOfLaying(bare, swissGrid(), {{"crs", "EPSG:4326"}}), "");
        VERIFY_CONTAINS(errorOfLaying(json, projected(swissGrid(), "EPSG:32718")),
                        "whole lies wholly outside made");
        VERIFY_CONTAINS(errorOfLaying(json, metreGrid(9, 9, 1, 1)), "made has no CRS");
        VERIFY_CONTAINS(
            m_scratch.errorOfLoading(m_scratch.save("cloud.laz", "LASF" + QByteArray(400, '\0'))),
            "point cloud, not a grid. Grid it first, for example with: pdal translate");
    }

    void theTreeFindsTheBoxesThatALookAtEachFinds()
    {
        std::mt19937 random(1);
        const auto anyBox = [&] {
            const MapPoint low{double(random() % 100), double(random() % 100)};
            return MapBox{low, {low.x + double(random() % 9), low.y + double(random() % 9)}};
        };
        for (const std::size_t count : {0, 1, 2, 7, 500}) {
            std::vector<MapBox> boxes(count);
            std::ranges::generate(boxes, anyBox);
            const BoxTree tree(boxes);
            for (int i = 0; i < 200; ++i) {
                const MapBox box = anyBox();
                std::vector<std::size_t> expected;
                for (std::size_t index = 0; index < count; ++index) {
                    if (boxes[index].meets(box))
                        expected.push_back(index);
                }
                QCOMPARE(tree.meeting(box), expected);
                QCOMPARE(tree.meets(box), !expected.empty());
            }
        }
    }

    void aFillCoversThePolygonsAreaAtAnyLevel()
    {
        std::mt19937 random(5);
        std::uniform_real_distribution<double> share;
        Worst worst;
        for (int trial = 0; trial < 12; ++trial) {
            Vectors star{"star"};
            double area = 0;
            for (const auto &[kind, size] :
                 {std::pair(Vectors::Kind::Shell, 60.0), {Vectors::Kind::Hole, 15.0}}) {
                constexpr int corners = 9;
                const double step = (random() % 2 == 0 ? 2 : -2) * std::numbers::pi / corners;
                std::vector<double> radii;
                std::vector<MapPoint> ring;
                for (int i = 0; i < corners; ++i) {
                    radii.push_back(size * (0.5 + 0.5 * share(random)));
                    ring.push_back(
                        {63 + radii[i] * std::cos(i * step), 63 + radii[i] * std::sin(i * step)});
                }
                for (int i = 0; i < corners; ++i)
                    area += (kind == Vectors::Kind::Shell ? 0.5 : -0.5) * radii[i]
                            * radii[(i + 1) % corners] * std::abs(std::sin(step));
                star.add(kind, ring);
            }
            const auto drape = vectorDrape(std::make_shared<ProjectedVectors>(projectOnto(
                                               star, metreGrid(127, 127, 1, 1), m_task)),
                                           {}, {.widthTexels = 0, .fillOpacity = 1});
            const int level = -1 - trial % 3;
            const int across = 1 << (-1 - level);
            double covered = 0;
            for (int tile = 0; tile < across * across; ++tile) {
                const std::vector<Texel> texels =
                    paintDrapeTile({drape}, {level, tile % across, tile / across});
                for (int i = 0; i < drapeTexels * drapeTexels && !texels.empty(); ++i)
                    covered += (texels[(i / drapeTexels + drapeBorder) * drapeSide + i % drapeTexels
                                       + drapeBorder]
                                >> 24)
                               / 255.0;
            }
            worst.add(std::ldexp(covered, 2 * level) / area - 1);
        }
        VERIFY_BELOW(worst.value(), 1e-3);
    }

    void layersFollowAGridPastTheDateLine()
    {
        REQUIRE_GDAL_PROGRAMS();
        GridDescription world = degreeGrid(360, 180, {0, 0}, 1);
        writeMadeTerrain(m_scratch.path("world.tif"), world,
                         [](MapPoint p) { return p.x < 0 ? 50 : 200; });
        outputOf("gdal_translate", {"-q", "-ot", "Byte", "-a_nodata", "none",
                                    m_scratch.path("world.tif"), m_scratch.path("grey.tif")});
        world.georeference.origin.x = 20.5;
        const auto image = imageOn(world, m_scratch.path("grey.tif"));
        for (const int level : {1, -3}) {
            for (const double column : {100.0, 157.0, 345.0})
                QCOMPARE(texelAt(image, {column, 90}, level), 0xffc8c8c8);
            for (const double column : {163.0, 200.0})
                QCOMPARE(texelAt(image, {column, 90}, level), 0xff323232);
        }

        Vectors tracks{.name = "tracks", .isDegrees = true};
        tracks.add(Vectors::Kind::Line, std::vector<MapPoint>{{170, 10.5}, {-170, 10.5}});
        tracks.add(Vectors::Kind::Line, std::vector<MapPoint>{{10, -9.5}, {30, -9.5}});
        const auto lines =
            vectorDrape(std::make_shared<ProjectedVectors>(projectOnto(tracks, world, m_task)),
                        world.georeference, {.widthTexels = 3});
        QCOMPARE(texelAt(lines, {162, 79}, -1), 0xff000000);
        QCOMPARE(texelAt(lines, {300, 79}, -1), 0U);
        for (const double column : {3.0, 355.0})
            QCOMPARE(texelAt(lines, {column, 99}, -1), 0xff000000);
    }

    void aRealImageLiesOnItsTerrain()
    {
        REQUIRE_TEST_DATA();
        REQUIRE_GDAL_PROGRAMS();
        const QString photo = dataPath("terrain/rmnp-rgb.tif");
        const GridDescription dem =
            m_scratch.load(dataPath("terrain/rmnp-dem.tif")).grids.at(0)->description();
        const std::vector<Texel> tile = paintDrapeTile({imageOn(dem, photo)}, {-2, 1, 1});
        const auto meanDifference = [&](double columnShift, double rowShift) {
            std::mt19937 random(2);
            QByteArray points;
            std::vector<int> reds;
            for (int i = 0; i < 400; ++i) {
                const int x = int(random() % drapeTexels);
                const int y = int(random() % drapeTexels);
                const MapPoint point = toMap(dem.georeference, {63 + (x + 0.5) / 4 + columnShift,
                                                                63 + (y + 0.5) / 4 + rowShift});
                points +=
                    QString("%1 %2\n").arg(point.x, 0, 'f', 9).arg(point.y, 0, 'f', 9).toUtf8();
                reds.push_back(int(tile.at((y + drapeBorder) * drapeSide + x + drapeBorder) & 255));
            }
            const QList<QByteArray> values =
                outputOf("gdallocationinfo", {"-valonly", "-wgs84", "-b", "1", photo}, points)
                    .split('\n');
            double sum = 0;
            for (int i = 0; i < 400; ++i)
                sum += std::abs(values.at(i).toInt() - reds[i]);
            return sum / 400;
        };
        const double inPlace = meanDifference(0, 0);
        for (const auto &[x, y] : {std::pair{0.5, 0.0}, {-0.5, 0.0}, {0.0, 0.5}, {0.0, -0.5}})
            VERIFY_BELOW(inPlace, 0.8 * meanDifference(x, y));
    }

    void coastsAndBordersPassKnownPlacesInAnyProjection()
    {
        const auto missesBy = [&](const Vectors &lines, const GridDescription &grid,
                                  MapPoint lonLat) {
            const GridPoint place = GridPlace(grid).pointAt(lonLat).value();
            double nearest = HUGE_VAL;
            for (const MapPoint point : projectOnto(lines, grid, m_task).points)
                nearest =
                    std::min(nearest, std::hypot(point.x - place.column, point.y - place.row));
            return nearest * cellSizeAt(grid.georeference, place).rowMetres;
        };
        // Cape Agulhas, McMurdo, and where France, Germany and Switzerland meet.
        VERIFY_BELOW(missesBy(earthCoasts(), degreeGrid(360, 180, {180, 0}, 1), {20.0, -34.83}),
                     10e3);
        VERIFY_BELOW(missesBy(earthCoasts(), centredGrid(600, 1e4, "EPSG:3031"), {166.67, -77.85}),
                     10e3);
        GridDescription basel = swissGrid();
        basel.georeference.origin = {375000, 5290000};
        VERIFY_BELOW(missesBy(earthBorders(), basel, {7.589, 47.59}), 5e3);
    }

    void contourLabelsLieAlongTheirContours()
    {
        const auto cone = madeTerrain(metreGrid(600, 600, 10, 10), [](MapPoint p) {
            return 2000 - 0.4 * std::hypot(p.x - 3000, p.y - 3000);
        });
        const std::vector<GroundLabel> labels =
            contourLabels(*cone, 250, {0, 0, 600, 600}, 128, m_task);
        QVERIFY(labels.size() > 12);
        for (const GroundLabel &label : labels) {
            const glm::dvec2 out(label.point.column - 300, label.point.row - 299);
            VERIFY_NEAR(2000 - 4 * glm::length(out), label.text.toDouble(), 0.5);
            QCOMPARE(label.text.toInt() % 250, 0);
            VERIFY_NEAR(glm::dot(glm::normalize(out), {label.along.column, label.along.row}), 0,
                        0.05);
        }
    }
};

REGISTER_TEST(LayersTest)
#include "layers_test.moc"
