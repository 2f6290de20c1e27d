#include "core/io/pyramid_cache.h"
#include "core/io/pyramid_file.h"
#include "tests/support/devices.h"
#include "tests/support/terrains.h"
#include "ui/render/gl_context.h"
#include "ui/render/renderer.h"
#include "ui/render/terrain/terrain_layer.h"

#include <QTemporaryDir>

using namespace tellurion;

namespace {

constexpr QRgb backdrop = 0xffff00ff;

/// A scene with a backdrop that no ground has, and its last picture.
struct Studio {
    explicit Studio(Renderer &renderer, int view = TerrainView) : renderer(renderer), view(view)
    {
        set({{"view.background", "#ff00ff"},
             {"view.overlays", "off"},
             {"view.antialiasing", "off"},
             {"terrain.shadows", "off"}});
    }

    int add(const std::shared_ptr<const Terrain> &terrain)
    {
        return scene.add({.name = terrain->name(), .source = {}, .terrain = terrain});
    }

    void set(const QList<std::pair<QString, QVariant>> &settings)
    {
        for (const auto &[key, value] : settings)
            scene.set(view, key, value.toString());
    }

    void lookAt(MapPoint point)
    {
        set({{"camera.target", QString("%1,%2").arg(point.x, 0, 'f', 9).arg(point.y, 0, 'f', 9)}});
    }

    const QImage &draw(Quality quality = Quality::Final, QRect tile = {})
    {
        shot = renderer.render(
            scene, {.view = view, .size = size, .tile = tile, .quality = quality}, target, task);
        statistics = renderer.takeStatistics().back();
        picture = target.readOutput().convertToFormat(QImage::Format_ARGB32);
        return picture;
    }

    const TerrainGeometry &geometry(int index = 0) const
    {
        return shot.stage.terrains[index].geometry;
    }

    QRgb colorAt(GridPoint point, double heightMetres, int terrain = 0) const
    {
        const QPointF place =
            shot.projection.project(geometry(terrain).positionAtGrid(point, heightMetres)).value();
        return picture.pixel(int(place.x()), int(place.y()));
    }

    /// Counts the pixels whose ray, by `mustHit(eye, direction)`, cannot miss the ground, and those
    /// of them that show the backdrop.
    template<typename MustHit>
    std::pair<int, int> countLeaks(MustHit mustHit) const
    {
        std::pair<int, int> counts;
        for (int y = 0; y < size.height(); ++y) {
            for (int x = 0; x < size.width(); ++x) {
                if (mustHit(shot.stage.eye.pose.origin,
                            glm::normalize(shot.projection.rayThrough({x + 0.5, y + 0.5})))) {
                    ++counts.first;
                    counts.second += int(picture.pixel(x, y) == backdrop);
                }
            }
        }
        return counts;
    }

    std::pair<int, int> countLeaksInSphere(double radiusMetres) const
    {
        return countLeaks([&](const glm::dvec3 &eye, const glm::dvec3 &ray) {
            return glm::dot(eye, ray) < 0 && glm::length(glm::cross(eye, ray)) < radiusMetres;
        });
    }

    Renderer &renderer;
    int view;
    Scene scene;
    QSize size{320, 200};
    RenderTarget target;
    Task task;
    Shot shot;
    FrameStatistics statistics;
    QImage picture;
};

double shareThatDiffers(const QImage &a, const QImage &b, int levels = 2)
{
    int different = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            const QRgb p = a.pixel(x, y);
            const QRgb q = b.pixel(x, y);
            different += int(std::max({std::abs(qRed(p) - qRed(q)), std::abs(qGreen(p) - qGreen(q)),
                                       std::abs(qBlue(p) - qBlue(q))})
                             > levels);
        }
    }
    return double(different) / (a.width() * a.height());
}

} // namespace

class TerrainPictureTest : public QObject {
    Q_OBJECT

    std::unique_ptr<GlContext> m_context;
    std::unique_ptr<Renderer> m_renderer;
    std::mt19937 m_random{11};

    double uniform(double low, double high)
    {
        return std::uniform_real_distribution(low, high)(m_random);
    }

private slots:
    void initTestCase()
    {
        m_context = GlContext::create();
        m_renderer = std::make_unique<Renderer>(test::openTestDevice("cpu", Precision::Any),
                                                SharedDevice::TransferChoice::Auto);
    }

    void cleanupTestCase() { m_renderer.reset(); }

    void noBackdropShowsInsideAFlatTerrainEvenWhileTilesLoad()
    {
        test::TestGrid grid = test::ruggedGrid(1301, 1111, m_random, false);
        int checked = 0;
        for (int view = 0; view < 10; ++view) {
            Studio studio(*m_renderer);
            studio.add(grid.terrain());
            studio.lookAt(toMap(grid.grid.georeference, {uniform(300, 1000), uniform(300, 800)}));
            studio.set({{"terrain.max_pixel_error", uniform(4, 16)},
                        {"camera.zoom", uniform(2, 12)},
                        {"camera.azimuth", uniform(0, 360)},
                        {"camera.elevation", uniform(25, 80)}});
            const auto crossesSlab = [&](const glm::dvec3 &eye, const glm::dvec3 &ray) {
                const auto isOver = [&](double height) {
                    const GridPoint at =
                        studio.geometry()
                            .locate(eye + ray * std::max((height - eye.z) / ray.z, 0.0))
                            .grid;
                    return at.column > 1 && at.row > 1 && at.column < 1299 && at.row < 1109;
                };
                return ray.z < 0 && isOver(500) && isOver(-500);
            };
            do {
                studio.draw(Quality::Live);
                const auto [inside, leaks] = studio.countLeaks(crossesSlab);
                if (studio.statistics.triangles > 0) {
                    QCOMPARE(leaks, 0);
                    checked += inside;
                }
            } while (m_renderer->isBusy());
        }
        QVERIFY(checked > 300000);
    }

    void aGlobeHasNoSeamAndNoHoleAtThePoles()
    {
        int checked = 0;
        for (const bool onCorners : {false, true}) {
            test::TestGrid grid = test::ruggedGrid(1001, 433, m_random, false);
            grid.makeGlobal(onCorners);
            grid.grid.georeference.equatorialRadiusMetres = 10000;
            grid.grid.georeference.flattening = 0;
            Studio studio(*m_renderer);
            studio.add(grid.terrain());
            for (const MapPoint target :
                 {MapPoint{30, 90}, {-70, -90}, {180, 10}, {179, -60}, {0, 0}}) {
                for (const double zoom : {1.0, 12.0}) {
                    studio.lookAt(target);
                    studio.set({{"terrain.max_pixel_error", 6},
                                {"camera.zoom", zoom},
                                {"camera.azimuth", uniform(0, 360)},
                                {"camera.elevation", uniform(40, 90)}});
                    studio.draw();
                    const auto [inside, leaks] = studio.countLeaksInSphere(9000);
                    QCOMPARE(leaks, 0);
                    checked += inside;
                }
            }
        }
        QVERIFY(checked > 500000);
    }

    void groundAMetreAwayHoldsStillOnAPlanet()
    {
        test::TestGrid grid(300, 300, [](int, int) { return 4000.0F; });
        grid.placeInDegrees({137.3, 51.7}, 1e-5, 1e-5);
        Studio studio(*m_renderer);
        studio.add(grid.terrain());
        studio.set(
            {{"camera.mode", "ground"}, {"camera.eye_height", 1}, {"camera.elevation", -30}});
        for (int step = 0; step < 8; ++step) {
            studio.lookAt({137.3015 + 1.7e-6 * step, 51.6985});
            studio.draw();
            const glm::dvec3 ray = studio.shot.projection.rayThrough({160.5, 100.5});
            const double expected =
                -1 / glm::dot(ray, glm::normalize(studio.shot.stage.eye.pose.origin));
            VERIFY_NEAR(studio.shot.projection.nearMetres()
                            / studio.target.depthAt({160.5 / 320, 100.5 / 200}),
                        expected, 0.002);
        }
    }

    void aRidgeOfOneRowMakesTheSkyline()
    {
        // Coarse levels hold only even rows, so nothing but the measured error can bring it in.
        Studio studio(*m_renderer);
        studio.add(test::TestGrid(1500, 1500, [](int, int y) {
                       return y == 333 ? 1500.0F : 0.0F;
                   }).terrain());
        studio.set({{"camera.elevation", 5}});
        studio.draw();
        VERIFY_BELOW(studio.statistics.triangles, 0.2 * 2 * 1500 * 1500);
        for (const double column : {300, 701, 1200}) {
            const QPointF crest =
                studio.shot.projection
                    .project(studio.geometry().positionAtGrid({column, 333}, 1500))
                    .value();
            QCOMPARE(studio.picture.pixel(int(crest.x()), int(crest.y() - 1)), backdrop);
            QVERIFY(studio.picture.pixel(int(crest.x()), int(crest.y() + 1)) != backdrop);
        }
    }

    void missingDataIsAHole()
    {
        Studio studio(*m_renderer);
        studio.add(test::TestGrid(900, 900, [](int x, int y) {
                       return std::hypot(x - 433, y - 471) < 100 ? NAN : 50.0F;
                   }).terrain());
        studio.set({{"camera.elevation", 90}, {"camera.zoom", 3}});
        studio.draw();
        const double cellsPerPixel =
            studio.shot.stage.eye.distanceMetres / studio.shot.projection.focalPixels() / 10;
        for (int degrees = 0; degrees < 360; degrees += 5) {
            for (const double pixels : {-2.0, 2.0}) {
                const double radius = 100 + pixels * cellsPerPixel;
                const GridPoint point{433 + radius * std::cos(glm::radians(1.0 * degrees)),
                                      471 + radius * std::sin(glm::radians(1.0 * degrees))};
                QCOMPARE(studio.colorAt(point, 50) == backdrop, pixels < 0);
            }
        }
    }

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

    void anOverlayTintsItsOwnSamples()
    {
        Studio studio(*m_renderer);
        const int dataset =
            studio.add(test::TestGrid(101, 101, [](int, int) { return 0.0F; }).terrain());
        studio.set({{"camera.elevation", 90}, {"terrain.color_by", "none"}});
        const std::array<float, 4> values{0, 1, NAN, NAN};
        const GlBuffer buffer = createGlBuffer(sizeof values, values.data());
        TerrainOverlay overlay{buffer, {30, 40, 21, 21}, 20, 2, 2};
        for (int i = 0; i < 256; ++i)
            overlay.colors[i] = {i < 128, 0, i >= 128, 1};
        m_renderer->layer<TerrainLayer>().setOverlay(dataset, overlay);
        studio.draw();
        QVERIFY(qRed(studio.colorAt({30, 40}, 0)) > 200 && qBlue(studio.colorAt({30, 40}, 0)) == 0);
        QVERIFY(qBlue(studio.colorAt({50, 40}, 0)) > 200 && qRed(studio.colorAt({50, 40}, 0)) == 0);
        QCOMPARE(studio.colorAt({30, 60}, 0), studio.colorAt({90, 90}, 0));
        QCOMPARE(studio.colorAt({15, 40}, 0), studio.colorAt({90, 90}, 0));
    }

    void aFineTerrainReplacesTheGlobeUnderItWithNoGap()
    {
        // The globe is above the fine terrain in the west, and below it in the east.
        test::TestGrid globe(720, 360, [](int x, int) { return x <= 379 ? 3000.0F : -3000.0F; });
        globe.makeGlobal(false);
        test::TestGrid fine(201, 201, [](int, int) { return 0.0F; });
        fine.placeInDegrees({9.8, 45.2}, 0.002, 0.002);
        Studio studio(*m_renderer);
        studio.add(globe.terrain());
        studio.add(fine.terrain());
        studio.lookAt({10, 45});
        studio.set({{"camera.elevation", 90}});
        studio.draw();
        const double fitMetres = studio.shot.stage.eye.distanceMetres;
        for (const double distance : {3e5, 6e4, 4e3}) {
            for (const double azimuth : {0.0, 80.0, 200.0, 270.0}) {
                studio.set({{"camera.zoom", fitMetres / distance},
                            {"camera.azimuth", azimuth},
                            {"camera.elevation", distance < 1e4 ? 8 : 35}});
                studio.draw();
                const auto [inside, leaks] = studio.countLeaksInSphere(6367500);
                QVERIFY(inside > 20000);
                QCOMPARE(leaks, 0);
            }
        }
        studio.lookAt({9.85, 45});
        studio.set({{"camera.zoom", fitMetres / 2e4}, {"camera.elevation", 90}});
        studio.draw();
        VERIFY_NEAR(
            studio.shot.projection.nearMetres() / studio.target.depthAt({0.5, 0.5}),
            glm::length(studio.shot.stage.eye.pose.origin) - studio.geometry().radiusMetres(), 1);
    }

    void aZoomFromTheBeltToTheGroundIsSteady()
    {
        Studio studio(*m_renderer, OrbitView);
        studio.size = {241, 151};
        for (const char *sample : {"sample:earth", "sample:jacksboro"})
            studio.add(loadTerrain(*loadFile({sample, {}}, studio.task).grids.at(0), studio.task));
        studio.scene.clock.now = Time::parse("2026-01-01T20:00").value();
        studio.lookAt({-84.25, 36.6});
        studio.set({{"terrain.shadows", "on"}, {"camera.elevation", 60}});
        studio.draw();
        const double fitMetres = studio.shot.stage.anchor.fitDistanceMetres;
        int checked = 0;
        for (int step = 0; step <= 24; ++step) {
            const double distance = 115 * std::pow(5 * metresPerAu / 115, 1 - step / 24.0);
            studio.set({{"camera.zoom", fitMetres / distance * 1.0002}});
            const QImage nearer = studio.draw();
            studio.set({{"camera.zoom", fitMetres / distance}});
            VERIFY_BELOW(shareThatDiffers(studio.draw(), nearer, 24), 0.002);
            if (distance > 1e8)
                continue;
            // The target lies on the fine terrain, which the globe must neither hide nor fight.
            const double pixel = distance / studio.shot.projection.focalPixels();
            VERIFY_NEAR(studio.shot.projection.nearMetres() / studio.target.depthAt({0.5, 0.5}),
                        distance, 2 * pixel + 5);
            const glm::dvec3 centre = studio.shot.stage.terrains[0].pose.origin;
            const auto [inside, leaks] =
                studio.countLeaks([&](const glm::dvec3 &eye, const glm::dvec3 &ray) {
                    return glm::length(glm::cross(eye - centre, ray)) < 6360000 - pixel;
                });
            QCOMPARE(leaks, 0);
            checked += inside;
        }
        QVERIFY(checked > 300000);
    }

    void theTilesOfAPosterMatchTheWholePicture()
    {
        Studio studio(*m_renderer);
        studio.add(test::ruggedGrid(700, 700, m_random, true).terrain());
        studio.set({{"terrain.shadows", "on"},
                    {"sun.elevation", 15},
                    {"camera.zoom", 3},
                    {"terrain.max_pixel_error", 4}});
        const QImage whole = studio.draw();
        for (const QRect tile : {QRect(0, 0, 160, 100), QRect(160, 100, 160, 100)})
            VERIFY_BELOW(shareThatDiffers(studio.draw(Quality::Final, tile), whole.copy(tile)),
                         0.005);
    }

    void aFullBudgetCoarsensThePictureAndSaysSo()
    {
        Studio studio(*m_renderer);
        studio.add(test::ruggedGrid(16000, 260, m_random, false).terrain());
        studio.set({{"terrain.tile_memory", 16}, {"terrain.max_pixel_error", 0}});
        studio.draw();
        VERIFY_CONTAINS(studio.task.warnings().join('\n'), "terrain.tile_memory");
        QVERIFY(studio.statistics.pixelError > 0 && studio.statistics.triangles > 0);

        // Flying on, tiles make room for others, and the picture depends on none that went before.
        studio.set({{"terrain.max_pixel_error", 8}, {"camera.zoom", 100}});
        QImage first;
        for (const int column : {500, 3000, 5000, 7000, 9000, 11000, 13000, 15000, 500}) {
            studio.lookAt(
                toMap(studio.scene.datasets[0].terrain->georeference(), {1.0 * column, 130}));
            studio.draw();
            first = first.isNull() ? studio.picture : first;
        }
        QCOMPARE(studio.picture, first);
    }

    void aDamagedTileIsAHoleAndTheRestDraws()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("damaged.h5");
        test::TestGrid grid = test::ruggedGrid(600, 600, m_random, false);
        Studio studio(*m_renderer);
        writePyramidFile(path, grid, studio.task);
        {
            const hdf5::Handle file(H5Fopen(qPrintable(path), H5F_ACC_RDWR, H5P_DEFAULT));
            const std::array<hsize_t, 4> offset{1, 1, 0, 0};
            H5Dwrite_chunk(hdf5::Handle(H5Dopen2(file, "terrain/level_0", H5P_DEFAULT)),
                           H5P_DEFAULT, 0, offset.data(), 7, "rubbish");
        }
        studio.add(openPyramid(hdf5::open(hdf5::openFile(path), "terrain")));
        studio.set({{"terrain.max_pixel_error", 0}, {"camera.elevation", 90}});
        studio.draw();
        VERIFY_CONTAINS(studio.task.warnings().join('\n'),
                        "columns 256 to 512 and rows 256 to 512");
        QCOMPARE(studio.colorAt({380, 380}, 0), backdrop);
        for (const GridPoint point : {GridPoint{200, 380}, {380, 200}, {560, 380}, {380, 560}})
            QVERIFY(studio.colorAt(point, 0) != backdrop);
    }

    void everyDeviceDrawsTheSameSamples_data() { test::addDeviceRows(); }
    void everyDeviceDrawsTheSameSamples()
    {
        OPEN_DEVICE(device, Precision::Any);
        // The CPU is compared with itself across another transfer.
        Renderer renderer(device, deviceId == "cpu" ? SharedDevice::TransferChoice::Staged
                                                    : SharedDevice::TransferChoice::Auto);
        for (const char *sample : {"sample:jacksboro", "sample:earth"}) {
            Studio expected(*m_renderer);
            Studio actual(renderer);
            const auto terrain =
                loadTerrain(*loadFile({sample, {}}, actual.task).grids.at(0), actual.task);
            for (Studio *studio : {&expected, &actual}) {
                studio->add(terrain);
                studio->set({{"terrain.shadows", "on"}, {"terrain.exaggeration", 4}});
                studio->draw();
            }
            QVERIFY(actual.statistics.triangles > 10000);
            QCOMPARE(actual.statistics.triangles, expected.statistics.triangles);
            VERIFY_BELOW(shareThatDiffers(actual.picture, expected.picture), 0.002);
        }
    }
};

REGISTER_TEST(TerrainPictureTest)
#include "terrain_picture_test.moc"
