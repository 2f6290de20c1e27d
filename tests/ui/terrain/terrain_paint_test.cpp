#include "core/io/grids/gdal_helper.h"
#include "operations/open.h"
#include "operations/recipes.h"
#include "tests/support/devices.h"
#include "tests/support/terrains.h"
#include "tests/ui/terrain/studio.h"
#include "ui/render/gl_context.h"

#include <QTemporaryDir>

using namespace tellurion;
using test::Studio;

class TerrainPaintTest : public QObject {
    Q_OBJECT

    std::unique_ptr<GlContext> m_context;
    std::unique_ptr<StandaloneRenderer> m_renderer;

private slots:
    void initTestCase()
    {
        m_context = GlContext::create(GlContext::Kind::Any);
        m_renderer = std::make_unique<StandaloneRenderer>(
            test::openTestDevice("cpu", Precision::Any), SharedDevice::TransferChoice::Auto);
    }

    void cleanupTestCase() { m_renderer.reset(); }

    void aTowerCastsItsShadowWithinACell()
    {
        Studio studio(*m_renderer);
        studio.size = {600, 600};
        studio.add(test::TestGrid(101, 101, [](int x, int y) {
                       return std::hypot(x - 50, y - 50) < 3.5 ? 150.0F : 0.0F;
                   }).terrain());
        for (const auto &[azimuth, elevation] :
             {std::pair(90.0, 30.0), {180.0, 20.0}, {315.0, 45.0}}) {
            studio.set({{"terrain.shadows", "on"},
                        {"terrain.sky_light", "off"},
                        {"camera.elevation", 90},
                        {"sun.azimuth", azimuth},
                        {"sun.elevation", elevation}});
            studio.draw();
            const glm::dvec2 away(-std::sin(glm::radians(azimuth)),
                                  std::cos(glm::radians(azimuth)));
            const auto brightnessAt = [&](double along, double across) {
                return qGray(studio.colorAt(
                    {50 + along * away.x + across * away.y, 50 + along * away.y - across * away.x},
                    0));
            };
            const double tip = 3 + 15 / std::tan(glm::radians(elevation));
            const int lit = brightnessAt(-20, 0);
            QVERIFY(brightnessAt(tip - 1, 0) < 0.8 * lit);
            QCOMPARE(brightnessAt(tip + 1, 0), lit);
            QCOMPARE(brightnessAt(tip - 4, 4.5), lit);
            QCOMPARE(brightnessAt(tip - 4, -4.5), lit);
        }
    }

    void aFarTerrainCastsAShadowAsWideAsTheSun()
    {
        // A wall 1 km high, 4 km east of the middle of a plain that ends before it.
        Studio studio(*m_renderer);
        studio.size = {400, 400};
        test::TestGrid far(
            201, 201, [](int x, int) { return x == 140 ? 1000.0F : -5.0F; }, 100);
        far.grid.georeference.origin = {500500 - 10000, 4099500 + 10000};
        studio.add(far.terrain());
        studio.add(test::TestGrid(101, 101, [](int, int) { return 0.0F; }).terrain());
        studio.lookAt({500500, 4099500});
        studio.set({{"camera.elevation", 90},
                    {"camera.zoom", 40},
                    {"terrain.color_by", "none"},
                    {"terrain.sky_light", "off"},
                    {"terrain.shadows", "on"},
                    {"sun.azimuth", 90},
                    {"sun.elevation", glm::degrees(std::atan(0.25))}});
        studio.draw();
        const auto lightAt = [&](double metresEast) {
            return std::pow(qGreen(studio.colorAt({50 + metresEast / 10, 50}, 0, 1)) / 255.0, 2.2);
        };
        // The Sun's radius of 0.267° spreads the edge over 79 m to either side.
        const auto shareAt = [&](double metres) {
            return (lightAt(metres) - lightAt(200)) / (lightAt(-200) - lightAt(200));
        };
        QVERIFY(lightAt(-200) > 1.5 * lightAt(200));
        for (const auto &[metres, share] :
             {std::pair(-95, 1.0), {-40, 0.8}, {0, 0.5}, {40, 0.2}, {95, 0.0}})
            VERIFY_NEAR(shareAt(metres), share, 0.08);
    }

    void shadeIsAsBrightAsTheSkyThatItSees()
    {
        // From the bottom of a cone of 30°, half of the sky's dome is hidden.
        Studio studio(*m_renderer);
        studio.add(test::TestGrid(129, 129, [](int x, int y) {
                       return float(std::min(std::hypot(x - 64, y - 64), 40.0) * 10
                                    * std::tan(M_PI / 6));
                   }).terrain());
        studio.size = {300, 300};
        studio.set({{"camera.elevation", 90},
                    {"terrain.color_by", "none"},
                    {"terrain.shading", 1},
                    {"terrain.shadows", "on"},
                    {"sun.elevation", 0}});
        studio.draw();
        const auto lightAt = [&](GridPoint point, double height) {
            return std::pow(qGreen(studio.colorAt(point, height)) / 255.0, 2.2);
        };
        VERIFY_NEAR(lightAt({64, 64}, 0) / lightAt({8, 8}, 231), 0.5, 0.06);
    }

    void shadowsAreBlackWithoutAir()
    {
        Studio studio(*m_renderer);
        test::TestGrid grid(101, 101, [](int x, int) { return x == 70 ? 200.0F : 0.0F; });
        grid.grid.georeference.body = "Moon";
        studio.add(grid.terrain());
        studio.set({{"camera.elevation", 90},
                    {"terrain.shadows", "on"},
                    {"sun.azimuth", 90},
                    {"sun.elevation", 30}});
        studio.draw();
        QCOMPARE(studio.colorAt({50, 50}, 0), qRgb(0, 0, 0));
        const QRgb lit = studio.colorAt({10, 50}, 0);
        QVERIFY(qRed(lit) > 60 && qRed(lit) == qGreen(lit) && qRed(lit) == qBlue(lit));
    }

    void seaAtExactlyZeroIsSeaAndVoidsAreNoSnow()
    {
        Studio studio(*m_renderer);
        studio.add(test::TestGrid(101, 101, [](int x, int y) {
                       return y > 60 && y < 90 && x > 60 && x < 90 ? NAN
                                                                   : float(std::max(x - 40, 0));
                   }).terrain());
        studio.set({{"camera.elevation", 90}, {"view.background", "#ffffff"}});
        studio.draw();
        QVERIFY(qBlue(studio.colorAt({20, 50}, 0)) > qGreen(studio.colorAt({20, 50}, 0)));
        QVERIFY(qBlue(studio.colorAt({44, 50}, 4)) < qGreen(studio.colorAt({44, 50}, 4)));
        VERIFY_BELOW(qGray(studio.colorAt({75, 75}, 0)), 210);
    }

    void coloursFollowHeightSlopeAndAspect()
    {
        // It falls eastwards at 20°. The expected colours are Matplotlib's viridis.
        Studio studio(*m_renderer);
        const float drop = 10 * std::tan(glm::radians(20.0F));
        studio.add(
            test::TestGrid(101, 101, [&](int x, int) { return drop * float(50 - x); }).terrain());
        studio.set(
            {{"camera.elevation", 90}, {"terrain.shading", 0}, {"terrain.color_map", "viridis"}});
        const auto missOf = [&](QColor expected) {
            studio.draw();
            const QRgb drawn = studio.colorAt({50, 50}, 0);
            return std::max({std::abs(qRed(drawn) - expected.red()),
                             std::abs(qGreen(drawn) - expected.green()),
                             std::abs(qBlue(drawn) - expected.blue())});
        };
        studio.set({{"terrain.color_range", "-300,100"}});
        VERIFY_BELOW(missOf({0x5e, 0xc9, 0x62}), 12);
        studio.set({{"terrain.color_by", "aspect"}});
        VERIFY_BELOW(missOf({0x3b, 0x52, 0x8b}), 12);
        studio.set({{"terrain.color_by", "slope"}, {"terrain.exaggeration", 3}});
        VERIFY_BELOW(missOf({0x31, 0x68, 0x8e}), 12);
        studio.set({{"terrain.color_by", "height"},
                    {"terrain.color_map", "relief"},
                    {"terrain.sea_level", 20}});
        studio.draw();
        QVERIFY(qBlue(studio.colorAt({47, 50}, 33)) > qGreen(studio.colorAt({47, 50}, 33)));
        QVERIFY(qBlue(studio.colorAt({42, 50}, 87)) < qGreen(studio.colorAt({42, 50}, 87)));
    }

    void contoursLieAtTheirHeights()
    {
        Studio studio(*m_renderer);
        studio.add(test::TestGrid(101, 101, [](int x, int) { return float(x); }).terrain());
        studio.set(
            {{"camera.elevation", 90}, {"terrain.contours", 20}, {"terrain.color_by", "none"}});
        studio.draw();
        const int plain = qGray(studio.colorAt({10, 50}, 10));
        for (int height = 10; height < 100; height += 10)
            QCOMPARE(qGray(studio.colorAt({1.0 * height, 50}, height)) < plain - 8,
                     height % 20 == 0);
    }

    void aMapOfResultsTintsItsOwnSamples()
    {
        Studio studio(*m_renderer);
        studio.add(test::TestGrid(101, 101, [](int, int) { return 0.0F; }).terrain());
        studio.add(test::TestGrid(101, 101, [](int x, int y) {
                       return y < 25 || y > 55 || x < 25 ? NAN : x < 40 ? -5.0F : 5.0F;
                   }).terrain());
        studio.set({{"camera.elevation", 90}, {"terrain.color_by", "none"}});
        studio.scene.views[TerrainView].layers.back().isVisible = false;
        addRecipe(studio.scene, "difference", TerrainView);
        studio.draw();
        QCOMPARE(studio.task.warnings().size(), 1);
        VERIFY_CONTAINS(studio.task.warnings().front(), "-5.00 m up");
        QVERIFY(qRed(studio.colorAt({37, 40}, 0)) > 2 * qBlue(studio.colorAt({37, 40}, 0)));
        QVERIFY(qBlue(studio.colorAt({42, 40}, 0)) > 2 * qRed(studio.colorAt({42, 40}, 0)));
        QCOMPARE(studio.colorAt({30, 80}, 0), studio.colorAt({90, 90}, 0));
        QCOMPARE(studio.colorAt({15, 40}, 0), studio.colorAt({90, 90}, 0));
    }

    void aLayerMayHaveColoursOfItsOwn()
    {
        Studio studio(*m_renderer);
        studio.add(test::TestGrid(101, 101, [](int, int) { return 10.0F; }).terrain());
        studio.set(
            {{"camera.elevation", 90}, {"terrain.shading", 0}, {"terrain.color_map", "grayC"}});
        studio.scene.datasets[0].settings.set("layer.color_map", "viridis");
        studio.scene.datasets[0].settings.set("layer.color_range", "0,10");
        studio.draw();
        const QRgb yellow = studio.colorAt({50, 50}, 10);
        QVERIFY(qRed(yellow) > 220 && qGreen(yellow) > 200 && qBlue(yellow) < 70);
    }

    void aDrapedImageLiesNorthUpOnItsTerrain()
    {
        const QTemporaryDir folder;
        QImage image(64, 64, QImage::Format_RGB32);
        for (int y = 0; y < 64; ++y) {
            for (int x = 0; x < 64; ++x)
                image.setPixel(x, y, qRgb(x < 32 ? 0 : 255, y < 32 ? 0 : 255, 0));
        }
        QVERIFY(image.save(folder.filePath("quarters.png")));
        Studio studio(*m_renderer);
        studio.add(test::TestGrid(101, 101, [](int, int) { return 0.0F; }).terrain());
        studio.set({{"camera.elevation", 90}});
        studio.scene.add(
            openFiles({{folder.filePath("quarters.png")}}, studio.task, true).datasets.at(0));
        studio.draw();
        VERIFY_CONTAINS(studio.task.warnings().join('\n'), "stretched over the terrain");
        for (const double column : {10, 47, 53, 90}) {
            for (const double row : {10, 47, 53, 90}) {
                const QRgb drawn = studio.colorAt({column, row}, 0);
                QCOMPARE(qRed(drawn) > 128, column > 50);
                QCOMPARE(qGreen(drawn) > 128, row > 50);
            }
        }
    }
};

REGISTER_TEST(TerrainPaintTest)
#include "terrain_paint_test.moc"
