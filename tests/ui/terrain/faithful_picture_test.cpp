#include "core/geodata/raster.h"
#include "core/geodata/vectors.h"
#include "core/session/datasets.h"
#include "core/stage/layer_style.h"
#include "operations/recipes.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"
#include "tests/support/made_terrain.h"
#include "tests/support/pictures.h"
#include "tests/ui/terrain/studio.h"
#include "ui/export/exporter.h"
#include "ui/render/gl_context.h"

using namespace tellurion;
using namespace tellurion::test;

/// A picture shows what the data holds: its colours, and all of its cells.
class FaithfulPictureTest : public QObject {
    Q_OBJECT

    /// Of Matplotlib's viridis, at three quarters.
    static constexpr QRgb green = 0xff5ec962;

    Scratch m_scratch;
    Task m_task;
    std::unique_ptr<GlContext> m_context;
    std::unique_ptr<StandaloneRenderer> m_renderer;

    static int missOf(QRgb a, QRgb b)
    {
        return std::max({std::abs(qRed(a) - qRed(b)), std::abs(qGreen(a) - qGreen(b)),
                         std::abs(qBlue(a) - qBlue(b))});
    }

    /// Rows for grids of about 80 × 60 cells of 50 m.
    static void addGridRows()
    {
        QTest::addColumn<QString>("crs");
        for (const char *crs : {"EPSG:3413", "degrees"})
            QTest::newRow(crs) << crs;
    }

    static GridDescription gridOfRow()
    {
        QFETCH(QString, crs);
        return crs == "degrees" ? degreeGrid(80, 60, {180, -44}, 5e-4)
                                : projected(metreGrid(80, 60, 50, 50), crs);
    }

    /// Steep hills, over the columns and rows of `grid`.
    static double hillsAt(const GridDescription &grid, MapPoint point)
    {
        const GridPoint at = toGrid(grid, point);
        return 2000 + 150 * std::sin(at.column / 6) + 120 * std::cos(at.row / 5);
    }

    static std::shared_ptr<const Terrain> hillsOn(const GridDescription &grid, QRect hole = {})
    {
        return madeTerrain(grid, [&](MapPoint point) {
            const GridPoint at = toGrid(grid, point);
            return hole.contains(qRound(at.column), qRound(at.row)) ? NAN : hillsAt(grid, point);
        });
    }

    /// `cells` of a grid, in cells that are `size` of its own.
    static GridDescription partOf(const GridDescription &grid, QRect cells, int size = 1)
    {
        GridDescription part = grid;
        part.columns = cells.width() / size;
        part.rows = cells.height() / size;
        part.georeference.origin =
            toMap(grid.georeference, {cells.x() + (size - 1) / 2.0, cells.y() + (size - 1) / 2.0});
        part.georeference.columnStep.x *= size;
        part.georeference.rowStep.y *= size;
        return part;
    }

    /// The layer's settings.
    Settings &addGreenValues(Studio &studio, const GridDescription &grid)
    {
        studio.scene.add(
            {.name = "values",
             .data = std::make_shared<const Values>(madeTerrain(grid, [](MapPoint) { return 7.5; }),
                                                    Quantity(), cachingKeeper(m_task))});
        studio.scene.datasets.back().settings.set("layer.color_range", "0,10");
        return studio.scene.datasets.back().settings;
    }

    static void addOutline(Studio &studio, const GridDescription &grid, QRectF cells)
    {
        std::vector<MapPoint> ring;
        for (const QPointF corner : QPolygonF(cells))
            ring.push_back(toMap(grid.georeference, {corner.x(), corner.y()}));
        auto outline = std::make_shared<Vectors>(Vectors{.name = "outline",
                                                         .crs = crsOf(grid.georeference),
                                                         .isDegrees = grid.georeference.isDegrees});
        outline->add(Vectors::Kind::Shell, ring);
        studio.scene.add({.name = "outline", .data = std::shared_ptr<const Vectors>(outline)});
        studio.scene.datasets.back().settings.set("layer.color", "#0000ff");
        studio.scene.datasets.back().settings.set("layer.width", "4");
    }

    /// Of the colours that a map has on some cells.
    static double worstMiss(const Studio &studio, QRect cells, QRgb expected)
    {
        Worst worst;
        for (int row = cells.top(); row <= cells.bottom(); ++row) {
            for (int column = cells.left(); column <= cells.right(); ++column)
                worst.add(missOf(studio.colorAt({1.0 * column, 1.0 * row},
                                                2000 * studio.drawn.stage.terrains[0].exaggeration),
                                 expected));
        }
        return worst.value();
    }

    static int countPixels(const QImage &picture, const std::function<bool(QRgb)> &counts)
    {
        return int(
            std::ranges::count_if(std::span(reinterpret_cast<const QRgb *>(picture.constBits()),
                                            picture.sizeInBytes() / 4),
                                  counts));
    }

    /// The pixels with some of the backdrop in `picture` that are well within the ground in
    /// `whole`.
    static int countGaps(const QImage &picture, const QImage &whole)
    {
        constexpr int margin = 4;
        int gaps = 0;
        for (int y = margin; y < picture.height() - margin; ++y) {
            for (int x = margin; x < picture.width() - margin; ++x) {
                const QRgb color = picture.pixel(x, y);
                if (std::min(qRed(color), qBlue(color)) > qGreen(color) + 20)
                    gaps += int(countPixels(whole.copy(x - margin, y - margin, 2 * margin + 1,
                                                       2 * margin + 1),
                                            [](QRgb other) { return other == backdrop; })
                                == 0);
            }
        }
        return gaps;
    }

    QString exported(const Studio &studio, const QString &name, const Film &film)
    {
        const auto sink = createFrameSink(m_scratch.path(name), film);
        exportFilm(*m_renderer, studio.scene, film, {}, *sink, m_task);
        sink->commit();
        return m_scratch.path(name);
    }

private slots:
    void initTestCase()
    {
        m_context = GlContext::create(GlContext::Kind::Any);
        m_renderer = std::make_unique<StandaloneRenderer>(openTestDevice("cpu", Precision::Any),
                                                          SharedDevice::TransferChoice::Auto);
    }
    void cleanupTestCase() { m_renderer.reset(); }

    void aValueOnAMapHasItsColourInShadowsOutlinesAndVoids_data() { addGridRows(); }
    void aValueOnAMapHasItsColourInShadowsOutlinesAndVoids()
    {
        const GridDescription grid = gridOfRow();
        Studio studio(*m_renderer);
        studio.add(hillsOn(grid, {30, 20, 20, 15}));
        addOutline(studio, grid, {10, 10, 30, 40});
        addGreenValues(studio, grid);
        studio.set({{"camera.mode", "map"},
                    {"terrain.shadows", "on"},
                    {"view.antialiasing", "on"},
                    {"sun.elevation", 12}});
        studio.draw();
        QVERIFY(worstMiss(studio, {13, 13, 25, 35}, green) <= 1);
        QVERIFY(worstMiss(studio, {43, 1, 36, 58}, green) <= 1);
        QCOMPARE(worstMiss(studio, {40, 12, 1, 36}, 0xff0000ff), 0);
    }

    void eachLayerIsShadedOrNotByItself()
    {
        const GridDescription grid = metreGrid(80, 60, 50, 50);
        Studio studio(*m_renderer);
        studio.add(hillsOn(grid));
        addGreenValues(studio, partOf(grid, {0, 0, 60, 60}));
        const std::vector<float> pixels(20UL * 60, packPixel(200, 40, 40, 255));
        studio.scene.add({.name = "photo",
                          .data = std::make_shared<const Image>(
                              Terrain::inMemory(partOf(grid, {30, 0, 20, 60}), pixels), false,
                              cachingKeeper(m_task))});
        const auto shade = [&](int dataset, const char *choice) {
            studio.scene.datasets[dataset].settings.set("layer.shaded", choice);
            studio.draw();
        };
        const QRect values(2, 2, 25, 56);
        const QRect photo(33, 2, 14, 56);
        studio.set({{"camera.mode", "map"}});
        studio.draw();
        QVERIFY(worstMiss(studio, values, green) <= 1 && worstMiss(studio, photo, 0xffc82828) > 30);
        const QRgb shadedPhoto = studio.colorAt({40, 30}, 2000);
        shade(1, "on");
        QVERIFY(worstMiss(studio, values, green) > 30);
        QCOMPARE(studio.colorAt({40, 30}, 2000), shadedPhoto);
        shade(2, "off");
        QCOMPARE(worstMiss(studio, photo, 0xffc82828), 0);

        const auto countGreen = [&] {
            return countPixels(studio.picture,
                               [](QRgb color) { return missOf(color, green) <= 1; });
        };
        studio.set({{"camera.mode", "orbit"}});
        shade(1, "auto");
        const int byChance = countGreen();
        shade(1, "off");
        QVERIFY(countGreen() > std::max(5000, 10 * byChance));
    }

    void slopesAndMeasuredChangeOnAMapHaveTheirColours()
    {
        const GridDescription grid = metreGrid(80, 60, 50, 50);
        Studio studio(*m_renderer);
        const auto roof = [](MapPoint p) { return std::abs(p.x - 2000) * std::tan(M_PI / 6); };
        studio.add(madeTerrain(grid, roof));
        studio.set({{"camera.mode", "map"},
                    {"terrain.color_by", "slope"},
                    {"terrain.color_map", "viridis"},
                    {"terrain.slope_range", "0,39.9"}});
        studio.draw();
        for (const QRect side : {QRect(0, 0, 37, 60), QRect(43, 0, 37, 60)})
            QVERIFY(worstMiss(studio, side, green) <= 1);

        studio.add(madeTerrain(grid, [&](MapPoint p) { return roof(p) + 5.04; }));
        studio.scene.views[TerrainView].layers.back().isVisible = false;
        Settings &style =
            studio.scene.dataset(addRecipe(studio.scene, "difference", TerrainView))->settings;
        studio.set({{"terrain.color_by", "none"}});
        style.set("layer.color_map", "viridis");
        style.set("layer.color_range", "-10,10");
        studio.draw();
        VERIFY_BELOW(worstMiss(studio, {0, 0, 80, 60}, green), 1.5);
    }

    void noChangeIsPaleWhateverTheRange()
    {
        Settings layer;
        layer.set("layer.color_range", "-100,900");
        const ValuesStyle style({"Change", "m", {.colorMap = "change"}}, {-900, 900}, layer);
        const glm::vec3 zero = style.colors.at(0.1);
        QVERIFY(std::min({zero.r, zero.g, zero.b}) > 0.8);
        QVERIFY(style.colors.at(0).r > style.colors.at(0).b
                && style.colors.at(1).r < style.colors.at(1).b);
    }

    void scalesPercentilesAndASwipeGiveTheirColours()
    {
        const GridDescription grid = metreGrid(80, 60, 50, 50);
        Studio studio(*m_renderer);
        studio.add(hillsOn(grid));
        // 10 in the first 8 columns, 1000 in the next 56, 10,000 in 15, and an outlier.
        const auto steps = [](MapPoint p) {
            return p.x < 400 ? 10 : p.x < 3200 ? 1000 : p.x < 3950 ? 1e4 : 1e9;
        };
        const int id =
            studio.scene.add({.name = "steps",
                              .data = std::make_shared<const Values>(
                                  madeTerrain(grid, steps), Quantity(), cachingKeeper(m_task))});
        studio.set({{"camera.mode", "map"}});
        const auto missWith = [&](const QString &range, const QString &scale,
                                  const QString &reverse, QRect cells) {
            Settings &style = studio.scene.dataset(id)->settings;
            style.set("layer.color_range", range);
            style.set("layer.scale", scale);
            style.set("layer.reverse", reverse);
            studio.draw();
            return worstMiss(studio, cells, green);
        };
        const QRect middle(10, 0, 50, 60);
        QVERIFY(missWith("1,10000", "log", "off", middle) <= 2);
        QVERIFY(missWith("0,4000", "linear", "on", middle) <= 2);
        QVERIFY(missWith("100,1000000", "log", "on", middle) <= 2);
        missWith("2%,98%", "log", "off", middle);
        const QImage byShares = studio.picture;
        missWith("10,10000", "log", "off", middle);
        VERIFY_BELOW(differingShare(byShares, studio.picture, 2), 1e-3);

        studio.set({{"view.swipe", 0.5}});
        QVERIFY(missWith("1,10000", "log", "off", {10, 0, 28, 60}) <= 2);
        const QImage swiped = studio.picture;
        studio.set({{"view.swipe", "off"}});
        studio.scene.view(TerrainView).layers.back().isVisible = false;
        const QRect right(160, 0, 160, 200);
        QCOMPARE(differingShare(swiped.copy(right), studio.draw().copy(right), 1), 0);
        studio.add(hillsOn(grid));
        studio.set({{"view.swipe", 0.5}});
        QCOMPARE(swipedLayerOf(studio.scene, TerrainView), 0);
    }

    void tilesLeaveNoGap_data() { addGridRows(); }
    void tilesLeaveNoGap()
    {
        const GridDescription grid = gridOfRow();
        Studio whole(*m_renderer);
        Studio tiled(*m_renderer);
        whole.add(hillsOn(grid));
        for (const auto &[cells, size] : {std::pair(QRect(40, 30, 40, 30), 2),
                                          {{0, 0, 80, 15}, 1},
                                          {{0, 30, 40, 30}, 1},
                                          {{0, 15, 80, 15}, 1}})
            tiled.add(madeTerrain(partOf(grid, cells, size),
                                  [&](MapPoint p) { return hillsAt(grid, p); }));
        for (const int azimuth : {-1, 20, 110, 200, 290}) {
            for (Studio *studio : {&whole, &tiled}) {
                studio->lookAt(toMap(grid.georeference, {41, 31}));
                studio->set({{"camera.mode", azimuth < 0 ? "map" : "orbit"},
                             {"camera.azimuth", std::max(azimuth, 0)},
                             {"camera.zoom", azimuth < 0 ? 1.5 : 1},
                             {"camera.distance", azimuth < 0 ? "auto" : "3.5"},
                             {"terrain.color_by", "none"},
                             {"view.antialiasing", "on"}});
                studio->draw();
            }
            QCOMPARE(countGaps(tiled.picture, whole.picture), 0);
            QVERIFY(coveredShare(tiled.picture) > 0.3);
        }
    }

    void groundReachesTheEdgesOfItsCells()
    {
        // Two surveys on one grid, each of which has what the other lacks, but for one cell.
        const GridDescription grid = metreGrid(12, 10, 50, 50);
        Studio studio(*m_renderer);
        studio.add(madeTerrain(grid, [](MapPoint p) { return p.x < 260 ? p.y : NAN; }));
        studio.add(madeTerrain(grid, [](MapPoint p) {
            return p.x < 260 || (p.x == 450 && p.y == 200) ? NAN : p.y - 100;
        }));
        studio.set({{"camera.mode", "map"}, {"camera.zoom", 0.8}});
        studio.draw();
        const auto isGround = [&](double column, double row) {
            return studio.colorAt({column, row}, 0) != backdrop;
        };
        for (const double cells : {0.4, 0.6}) {
            for (const GridPoint point : {GridPoint{-cells, -cells},
                                          {11 + cells, 4},
                                          {3, 9 + cells},
                                          {9, 6 - cells},
                                          {8 + cells, 5}})
                QCOMPARE(isGround(point.column, point.row), cells < 0.5);
        }
        for (int tenth = 0; tenth <= 10; ++tenth)
            QVERIFY(isGround(5 + tenth / 10.0, 4.5));
    }

    void inPerspectiveLayersSpanAVoidAtTheHeightOfItsRim_data() { addGridRows(); }
    void inPerspectiveLayersSpanAVoidAtTheHeightOfItsRim()
    {
        const GridDescription grid = gridOfRow();
        Studio studio(*m_renderer);
        studio.size = {480, 320};
        // A plateau, with the lowest ground far below it.
        studio.add(madeTerrain(grid, [&](MapPoint p) {
            const GridPoint at = toGrid(grid, p);
            return std::hypot(at.column - 40, at.row - 30) < 15 ? NAN : at.column < 3 ? 0 : 900;
        }));
        addOutline(studio, grid, {10, 10, 30, 40});
        studio.draw();
        for (const double row : {12, 20, 30, 40, 48}) {
            const QRgb line = studio.colorAt({40, row}, 900);
            QVERIFY(qBlue(line) > 180 && qRed(line) < 60);
        }
        QCOMPARE(studio.colorAt({46, 30}, 900), backdrop);
        addGreenValues(studio, grid).set("layer.shaded", "off");
        studio.draw();
        QVERIFY(missOf(studio.colorAt({46, 30}, 900), green) <= 1);
    }

    void aVoidHidesNoGround()
    {
        // A valley that ends in a void, which the ridges to both sides would span like a dam.
        Studio studio(*m_renderer);
        studio.add(madeTerrain(metreGrid(61, 61, 50, 50), [](MapPoint p) {
            return p.y < 1500 && std::abs(p.x - 1500) < 600 ? NAN
                                                            : std::min(std::abs(p.x - 1500), 600.0);
        }));
        studio.set(
            {{"camera.elevation", 6}, {"camera.azimuth", 0}, {"terrain.color_map", "viridis"}});
        studio.set({{"view.background", "#ffffff"}});
        studio.draw();
        const QRgb floor = studio.colorAt({30, 20}, 0);
        QVERIFY(qBlue(floor) > qGreen(floor) + 20);
    }

    void onWhiteAVoidAtTheFarEdgeIsHatched()
    {
        const GridDescription grid = metreGrid(80, 60, 50, 50);
        Studio studio(*m_renderer);
        studio.add(madeTerrain(grid, [](MapPoint p) {
            return p.y > 2200 && p.y < 2900 && std::abs(p.x - 2000) < 900 ? NAN : p.y / 3;
        }));
        studio.set({{"view.background", "#ffffff"}, {"camera.azimuth", 0}});
        studio.draw();
        for (const double row : {3, 7, 12})
            VERIFY_NEAR(qGray(studio.colorAt({40, row}, (59 - row) * 50 / 3)), 160, 30);
    }

    void valuesCoverTheOceansOfAGlobeOfLand()
    {
        const GridDescription grid = degreeGrid(720, 300, {0, 0}, 0.5);
        Studio studio(*m_renderer);
        studio.add(madeTerrain(grid, [](MapPoint p) { return std::abs(p.x) > 100 ? 500 : NAN; }));
        addGreenValues(studio, degreeGrid(90, 90, {0, 0}, 1)).set("layer.shaded", "off");
        studio.lookAt({0, 0});
        studio.set({{"camera.elevation", 90}});
        studio.draw();
        QVERIFY(worstMiss(studio, {290, 80, 140, 140}, green) <= 1);
    }

    void aSummitOnAnOrthographicMapIsWhereGdalPutsIt()
    {
        REQUIRE_GDAL_PROGRAMS();
        // Drawn upright, the summit would lie 13 pixels too far out.
        const GridDescription grid = degreeGrid(201, 201, {86, 28}, 0.01);
        const MapPoint summit{86.8, 28.7};
        Studio studio(*m_renderer);
        studio.add(madeTerrain(grid, [&](MapPoint p) {
            return std::hypot(p.x - summit.x, p.y - summit.y) < 0.045 ? 8000 : 0;
        }));
        studio.scene.datasets[0].settings.set("layer.shaded", "off");
        studio.set({{"camera.mode", "map"},
                    {"terrain.exaggeration", 100},
                    {"terrain.color_map", "viridis"}});
        const QString map = exported(studio, "summit.tif", {.size = {500, 500}});
        outputOf("gdal_translate", {"-q", map, m_scratch.path("summit.png")});
        const QImage picture(m_scratch.path("summit.png"));
        QPointF sum;
        double count = 0;
        for (int i = 0; i < 500 * 500; ++i) {
            if (const QPoint at(i % 500, i / 500);
                qRed(picture.pixel(at)) > 200 && qBlue(picture.pixel(at)) < 90) {
                sum += at + QPointF(0.5, 0.5);
                ++count;
            }
        }
        const QList<QByteArray> place =
            outputOf("gdaltransform", {"-i", "-t_srs", "EPSG:4326", map}, "86.8 28.7\n").split(' ');
        VERIFY_BELOW(QLineF(sum / count, {place.at(0).toDouble(), place.at(1).toDouble()}).length(),
                     0.3);
    }

    void anExportRefusesATerrainThatItCannotPlaceOrLight()
    {
        Studio studio(*m_renderer);
        studio.add(hillsOn(metreGrid(80, 60, 50, 50)));
        studio.set({{"sun.mode", "date"}});
        VERIFY_CONTAINS(errorOf([&] { studio.draw(); }), "cannot light it");
        studio.add(hillsOn(degreeGrid(80, 60, {0, 0}, 1)));
        VERIFY_CONTAINS(errorOf([&] { studio.draw(); }), "shares no map or body");
        studio.draw(Quality::Live);
        QCOMPARE(studio.drawn.stage.terrains.size(), 1U);
    }

    void everyDeviceDrawsTheSameVoidsAndSeams_data() { addDeviceRows(); }
    void everyDeviceDrawsTheSameVoidsAndSeams()
    {
        OPEN_DEVICE(device, Precision::Any);
        StandaloneRenderer renderer(device, SharedDevice::TransferChoice::Staged);
        const GridDescription grid = degreeGrid(80, 60, {10, 50}, 5e-4);
        Studio expected(*m_renderer);
        Studio actual(renderer);
        for (Studio *studio : {&expected, &actual}) {
            studio->add(hillsOn(partOf(grid, {0, 0, 40, 60}), {20, 20, 20, 15}));
            studio->add(hillsOn(partOf(grid, {40, 0, 40, 60})));
            addOutline(*studio, grid, {10, 10, 20, 40});
            studio->set({{"view.background", "#ffffff"}, {"view.antialiasing", "on"}});
            studio->draw();
        }
        QVERIFY(coveredShare(actual.picture) > 0.2);
        VERIFY_BELOW(differingShare(actual.picture, expected.picture, 2), 0.002);
    }
};

REGISTER_TEST(FaithfulPictureTest)
#include "faithful_picture_test.moc"
