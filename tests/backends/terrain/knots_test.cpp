#include "tests/backends/terrain/kernel_positions.h"
#include "tests/support/files.h"
#include "tests/support/made_terrain.h"
#include "tests/support/test.h"

#include <random>

using namespace tellurion;
using namespace tellurion::test;

class KnotsTest : public QObject {
    Q_OBJECT

private slots:
    void samplesLieWhereProjPutsThem_data()
    {
        QTest::addColumn<QString>("crs");
        QTest::addColumn<QString>("body");
        QTest::addColumn<QPointF>("centre");
        QTest::addColumn<double>("width");
        QTest::addColumn<double>("turnDegrees");
        const QString earth = "+datum=WGS84";
        const auto add = [](const char *name, const QString &crs, const QString &body,
                            QPointF centre, double width, double turn = 0) {
            QTest::newRow(name) << crs << body << centre << width << turn;
        };
        add("UTM", "EPSG:32632", earth, {5e5, 51e5}, 4e5);
        add("UTM, rotated", "EPSG:32718", earth, {6e5, 48e5}, 3e3, 33);
        add("US feet", "EPSG:2227", earth, {6e6, 2e6}, 2e5);
        add("Swiss", "EPSG:2056", earth, {26e5, 12e5}, 2e5);
        add("Antarctic", "EPSG:3031", earth, {0, 0}, 6e6);
        add("Greenland", "EPSG:3413", earth, {0, -2e6}, 3e6, -12);
        add("Europe, northing first", "EPSG:3035", earth, {43e5, 32e5}, 4e6);
        add("Albers", "+proj=aea +lat_1=29.5 +lat_2=45.5 +lon_0=-96 +datum=WGS84", earth, {0, 4e6},
            4e6);
        add("Web Mercator", "EPSG:3857", earth, {0, 0}, 4e7);
        add("Equal Earth", "EPSG:8857", earth, {0, 0}, 1.8e7);
        add("sinusoidal", "+proj=sinu +datum=WGS84", earth, {0, 0}, 2.4e7);
        add("degrees, over the date line", "EPSG:4326", earth, {180, -20}, 60);
        add("degrees, rotated", "EPSG:4326", earth, {10, 60}, 20, 25);
        add("Moon's south pole", "+proj=stere +lat_0=-90 +R=1737400", "+R=1737400", {0, 0}, 6e5);
        add("Mars, polar sphere", "+proj=stere +lat_0=90 +R=3376200", "+R=3376200", {0, 0}, 2e6);
        add("Mars, ellipsoid", "+proj=tmerc +lon_0=137 +a=3396190 +b=3376200",
            "+a=3396190 +b=3376200", {0, -3e5}, 5e5, 70);
    }

    void samplesLieWhereProjPutsThem()
    {
        REQUIRE_GDAL_PROGRAMS();
        QFETCH(QString, crs);
        QFETCH(QString, body);
        QFETCH(QPointF, centre);
        QFETCH(double, width);
        QFETCH(double, turnDegrees);
        constexpr int columns = 601;
        constexpr int rows = 401;
        GridDescription grid = projected(metreGrid(columns, rows, 1, 1), crs);
        Georeference &g = grid.georeference;
        const CrsFacts facts = describeCrs(crs).value();
        g.isDegrees = facts.degreesPerUnit.has_value();
        g.metresPerUnit = facts.metresPerUnit;
        const double turn = glm::radians(turnDegrees);
        g.columnStep = {width / columns * std::cos(turn), width / columns * std::sin(turn)};
        g.rowStep = {g.columnStep.y, -g.columnStep.x};
        g.origin = {};
        const MapPoint offset = toMap(g, centreOf(grid));
        g.origin = {centre.x() - offset.x, centre.y() - offset.y};
        const auto terrain = Terrain::inMemory(grid, std::vector<float>(columns * rows));
        TerrainPlacement placement(*terrain, TerrainGeometry(grid, TerrainFrame::Body));

        std::mt19937 random(5);
        std::vector<glm::ivec2> samples;
        QString input;
        while (samples.size() < 200) {
            const glm::ivec2 sample(random() % columns, random() % rows);
            const MapPoint map = toMap(g, {1.0 * sample.x, 1.0 * sample.y});
            // The corners of this map are no place.
            if (crs.contains("sinu") && std::abs(map.x) > 2e7 * std::cos(map.y / 6.37e6))
                continue;
            samples.push_back(sample);
            input += QString::asprintf("%.12f %.12f 0\n", map.x, map.y);
        }
        // PROJ's own longitudes and latitudes, and then its own positions for them at 1,000 m.
        const QString lonLatCrs = body.contains("WGS84") ? "EPSG:4326" : "+proj=longlat " + body;
        QByteArray places = outputOf(
            "gdaltransform", {"-s_srs", crs, "-t_srs", lonLatCrs, "-output_xy"}, input.toLatin1());
        const QByteArrayList lines =
            outputOf("gdaltransform",
                     {"-s_srs", "+proj=longlat " + body, "-t_srs", "+proj=geocent " + body},
                     places.replace("\n", " 1000\n"))
                .split('\n');
        QCOMPARE(std::size_t(lines.size()), samples.size() + 1);
        for (std::size_t i = 0; i < samples.size(); ++i) {
            const QByteArrayList words = lines[qsizetype(i)].split(' ');
            QCOMPARE(words.size(), 3);
            const glm::dvec3 truth(words[0].toDouble(), words[1].toDouble(), words[2].toDouble());
            if (i % 50 == 0)
                placement.follow(truth, 1);
            const glm::dmat3 cell =
                placement.geometry().cellAxes({1.0 * samples[i].x, 1.0 * samples[i].y});
            VERIFY_BELOW(glm::distance(drawnPosition(placement, samples[i], 1000), truth),
                         0.01 * std::min(glm::length(cell[0]), glm::length(cell[1])));
            const GridPoint found = placement.geometry().locate(truth).grid;
            VERIFY_BELOW(std::hypot(found.column - samples[i].x, found.row - samples[i].y), 0.01);
        }
    }
};

REGISTER_TEST(KnotsTest)
#include "knots_test.moc"
