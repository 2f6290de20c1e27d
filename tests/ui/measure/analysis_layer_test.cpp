#include "core/session/session.h"
#include "tests/support/devices.h"
#include "tests/support/made_terrain.h"
#include "ui/render/analysis/mark_painting.h"
#include "ui/render/gl_context.h"
#include "ui/render/renderer.h"

#include <QJsonArray>
#include <QJsonObject>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

using namespace tellurion;
using namespace tellurion::test;

class AnalysisLayerTest : public QObject {
    Q_OBJECT

    struct Picture {
        DrawnView drawn;
        QImage image;

        /// Of level ground at height 0.
        QColor colorAt(MapPoint point) const
        {
            const QPointF place =
                projectMark(drawn.projection, drawn.stage.terrains.at(0), {0, point, 0}).value();
            return image.pixelColor(int(place.x()), int(place.y()));
        }
    };

    static Scene sceneFromAbove(const std::shared_ptr<const Terrain> &terrain)
    {
        Scene scene;
        scene.add({.name = "made", .data = terrain});
        scene.set(TerrainView, "camera.elevation", "90");
        scene.set(TerrainView, "view.overlays", "off");
        scene.set(TerrainView, "view.antialiasing", "off");
        return scene;
    }

    static Picture draw(Renderer &renderer, const Scene &scene, int side)
    {
        RenderTarget target;
        Task task;
        const DrawnView drawn = renderer.render(scene, {.size = {side, side}}, target, task);
        return {drawn, target.readOutput()};
    }

    static bool isVisibleColor(const QColor &color) { return color.red() > color.blue() + 40; }

    std::unique_ptr<GlContext> m_context;

private slots:
    void initTestCase() { m_context = GlContext::create(GlContext::Kind::Any); }
    void cleanupTestCase() { m_context.reset(); }

    void aViewshedReachesTheShaderWithoutTheHost_data() { addDeviceRows(); }
    void aViewshedReachesTheShaderWithoutTheHost()
    {
        OPEN_DEVICE(device, Precision::Any);
        Scene scene = sceneFromAbove(
            madeTerrain(metreGrid(101, 81, 1, 1), [](MapPoint p) { return p.y == 50 ? 3 : 0; }));
        scene.set(TerrainView, "terrain.shadows", "off");
        scene.measurements.map = Measurements::Map::Viewshed;
        for (const auto transfer :
             {SharedDevice::TransferChoice::Auto, SharedDevice::TransferChoice::Staged}) {
            StandaloneRenderer renderer(device, transfer);
            for (const double y : {20, 70}) {
                scene.measurements.observer.point = {30, y};
                const Picture picture = draw(renderer, scene, 200);
                QCOMPARE(isVisibleColor(picture.colorAt({70, 40})), y < 50);
                QCOMPARE(isVisibleColor(picture.colorAt({70, 60})), y > 50);
                const std::size_t hostBytes = renderer.takeStatistics().back().hostBytes;
                if (renderer.device().transfer() == Transfer::Staged)
                    QVERIFY(hostBytes >= sizeof(float) * 101 * 81);
                else
                    QCOMPARE(hostBytes, 0U);
            }
        }
    }

    void aSessionKeepsItsMeasurements()
    {
        const auto flat = madeTerrain(metreGrid(9, 9, 1, 1), [](MapPoint) { return 0; });
        Session session{sceneFromAbove(flat)};
        Scene &scene = session.scene;
        const int first = scene.datasets.front().id;
        scene.measurements.terrain = scene.add({.name = "second", .data = flat});
        scene.measurements.others = {first, scene.add({.name = "third", .data = flat})};
        scene.measurements.map = Measurements::Map::Difference;
        scene.measurements.profile = {{1, 2}, {7, 8}};
        scene.remove(first);
        QCOMPARE(scene.measurements.others.size(), 1U);

        const QTemporaryDir folder;
        Task task;
        saveSession(folder.filePath("a.tellurion"), session, Embedding::All, task);
        const Scene loaded = loadSession(folder.filePath("a.tellurion"), task).scene;
        QVERIFY(loaded.measurements == scene.measurements);
        QCOMPARE(measuredDataset(loaded)->name, "second");
    }

    void aTowersShadowIsWhereSkyfieldsSunPutsIt()
    {
        const QJsonDocument references =
            QJsonDocument::fromJson(readFile(sourcePath("tests/fixtures/sky_references.json")));
        StandaloneRenderer renderer(openTestDevice("cpu", Precision::Any),
                                    SharedDevice::TransferChoice::Auto);
        int checked = 0;
        test::Worst worstCells;
        for (const QJsonValue &sun : references["earth"].toArray()) {
            const double altitude = sun["altitude"].toDouble();
            if (sun["body"] != "Sun" || altitude < 12 || altitude > 60 || checked == 4)
                continue;
            ++checked;
            // Every other grid is in degrees, and the rest in metres. A cell is a metre both ways.
            GridDescription grid = degreeGrid(129, 129, {}, 1);
            const MapPoint site{sun["longitude"].toDouble(), sun["latitude"].toDouble()};
            const CellSize degree = cellSizeAt(grid.georeference, toGrid(grid, site));
            const auto toLonLat = [&](MapPoint p) {
                return MapPoint{site.x + (p.x - 64) / degree.columnMetres,
                                site.y + (p.y - 64) / degree.rowMetres};
            };
            grid.georeference.origin = toLonLat({0, 128});
            grid.georeference.columnStep = {1 / degree.columnMetres, 0};
            grid.georeference.rowStep = {0, -1 / degree.rowMetres};
            if (checked % 2 == 0)
                grid = centredGrid(129, 1,
                                   QString("+proj=tmerc +lon_0=%1 +lat_0=%2 +datum=WGS84")
                                       .arg(site.x, 0, 'f', 6)
                                       .arg(site.y, 0, 'f', 6));

            // A square tower with a top 6 wide, which its shadow repeats 40 away.
            const double height = 40 * std::tan(glm::radians(altitude));
            Scene scene = sceneFromAbove(madeTerrain(grid, [&](MapPoint p) {
                const GridPoint cell = toGrid(grid, p);
                return std::max(std::abs(cell.column - 64), std::abs(cell.row - 64)) < 3.5 ? height
                                                                                           : 0;
            }));
            scene.set(TerrainView, "sun.mode", "date");
            scene.set(TerrainView, "terrain.sea_level", "none");
            scene.clock.now = Time::parse(sun["utc"].toString()).value();
            const Picture picture = draw(renderer, scene, 560);

            const double azimuth = glm::radians(sun["azimuth"].toDouble());
            const auto grayAt = [&](double along, double aside) {
                const GridPoint cell{64 - along * std::sin(azimuth) + aside * std::cos(azimuth),
                                     64 + along * std::cos(azimuth) + aside * std::sin(azimuth)};
                return qGray(picture.colorAt(toMap(grid.georeference, cell)).rgb());
            };
            QVERIFY(grayAt(20, 0) + 10 < grayAt(55, 0));
            const int half = (grayAt(20, 0) + grayAt(55, 0)) / 2;
            const auto edgeFrom = [&](double along, glm::dvec2 step) {
                glm::dvec2 place(along, 0);
                while (glm::length(place) < 55 && grayAt(place.x, place.y) < half)
                    place += step;
                return place;
            };
            const double farEdge =
                3 / std::max(std::abs(std::sin(azimuth)), std::abs(std::cos(azimuth)));
            const double lengthMiss = edgeFrom(20, {0.05, 0}).x - (40 + farEdge);
            const double sideMiss = (edgeFrom(36, {0, 0.05}).y + edgeFrom(36, {0, -0.05}).y) / 2;
            worstCells.add(lengthMiss);
            worstCells.add(sideMiss);
        }
        QCOMPARE(checked, 4);
        qInfo() << "largest miss in cells:" << worstCells.value();
        VERIFY_BELOW(worstCells.value(), 1);
    }
};

REGISTER_TEST(AnalysisLayerTest)
#include "analysis_layer_test.moc"
