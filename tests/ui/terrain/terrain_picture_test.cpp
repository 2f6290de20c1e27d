#include "core/io/pyramids/pyramid_cache.h"
#include "core/io/pyramids/pyramid_file.h"
#include "tests/support/devices.h"
#include "tests/support/pictures.h"
#include "tests/support/terrains.h"
#include "tests/ui/terrain/studio.h"
#include "ui/render/gl_context.h"

#include <QTemporaryDir>

using namespace tellurion;
using test::backdrop;
using test::Studio;

class TerrainPictureTest : public QObject {
    Q_OBJECT

    std::unique_ptr<GlContext> m_context;
    std::unique_ptr<StandaloneRenderer> m_renderer;
    std::mt19937 m_random{11};

    double uniform(double low, double high)
    {
        return std::uniform_real_distribution(low, high)(m_random);
    }

private slots:
    void initTestCase()
    {
        m_context = GlContext::create(GlContext::Kind::Any);
        m_renderer = std::make_unique<StandaloneRenderer>(
            test::openTestDevice("cpu", Precision::Any), SharedDevice::TransferChoice::Auto);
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
            const glm::dvec3 ray = studio.drawn.projection.rayThrough({160.5, 100.5});
            const double expected =
                -1
                / glm::dot(ray,
                           studio.geometry().eastNorthUp(studio.drawn.stage.eye.pose.origin)[2]);
            VERIFY_NEAR(studio.drawn.projection.nearMetres()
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
                studio.drawn.projection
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
            studio.drawn.stage.eye.distanceMetres / studio.drawn.projection.focalPixels() / 10;
        for (int degrees = 0; degrees < 360; degrees += 5) {
            for (const double pixels : {-2.0, 2.0}) {
                const double radius = 100 + pixels * cellsPerPixel;
                const GridPoint point{433 + radius * std::cos(glm::radians(1.0 * degrees)),
                                      471 + radius * std::sin(glm::radians(1.0 * degrees))};
                QCOMPARE(studio.colorAt(point, 50) == backdrop, pixels < 0);
            }
        }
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
        const double fitMetres = studio.drawn.stage.eye.distanceMetres;
        for (const double distance : {3e5, 6e4, 4e3}) {
            for (const double azimuth : {0.0, 80.0, 200.0, 270.0}) {
                studio.set({{"camera.zoom", fitMetres / distance},
                            {"camera.azimuth", azimuth},
                            {"camera.elevation", distance < 1e4 ? 8 : 35}});
                studio.draw();
                const auto [inside, leaks] = studio.countLeaksInSphere(6363950);
                QVERIFY(inside > 20000);
                QCOMPARE(leaks, 0);
            }
        }
        studio.lookAt({9.85, 45});
        studio.set({{"camera.zoom", fitMetres / 2e4}, {"camera.elevation", 90}});
        studio.draw();
        VERIFY_NEAR(studio.drawn.projection.nearMetres() / studio.target.depthAt({0.5, 0.5}),
                    studio.geometry().locate(studio.drawn.stage.eye.pose.origin).heightMetres, 1);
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
        const double fitMetres = studio.drawn.stage.anchor.fitDistanceMetres;
        int checked = 0;
        for (int step = 0; step <= 24; ++step) {
            const double distance = 115 * std::pow(5 * metresPerAu / 115, 1 - step / 24.0);
            studio.set({{"camera.zoom", fitMetres / distance * 1.0002}});
            const QImage nearer = studio.draw();
            studio.set({{"camera.zoom", fitMetres / distance}});
            VERIFY_BELOW(test::differingShare(studio.draw(), nearer, 24), 0.002);
            if (distance > 1e8)
                continue;
            // The target lies on the fine terrain, which the globe must neither hide nor fight.
            const double pixel = distance / studio.drawn.projection.focalPixels();
            VERIFY_NEAR(studio.drawn.projection.nearMetres() / studio.target.depthAt({0.5, 0.5}),
                        distance, 2 * pixel + 5);
            const glm::dvec3 centre = studio.drawn.stage.terrains[0].pose.origin;
            const auto [inside, leaks] =
                studio.countLeaks([&](const glm::dvec3 &eye, const glm::dvec3 &ray) {
                    return glm::length(glm::cross(eye - centre, ray)) < 6345000 - pixel;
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
            VERIFY_BELOW(
                test::differingShare(studio.draw(Quality::Final, tile), whole.copy(tile), 2),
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
                toMap(studio.scene.datasets[0].terrain()->georeference(), {1.0 * column, 130}));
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
        StandaloneRenderer renderer(device, deviceId == "cpu" ? SharedDevice::TransferChoice::Staged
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
            VERIFY_BELOW(test::differingShare(actual.picture, expected.picture, 2), 0.002);
        }
    }
};

REGISTER_TEST(TerrainPictureTest)
#include "terrain_picture_test.moc"
