#include "core/io/load.h"
#include "core/io/pyramids/pyramid_cache.h"
#include "operations/visibility.h"
#include "tests/support/devices.h"
#include "tests/ui/terrain/studio.h"
#include "ui/render/gl_context.h"

using namespace tellurion;

class SunlitGroundTest : public QObject {
    Q_OBJECT

private slots:
    void theGroundThatIsDrawnLitIsMeasuredLit_data() { test::addDeviceRows(); }
    void theGroundThatIsDrawnLitIsMeasuredLit()
    {
        OPEN_DEVICE(device, Precision::Any);
        if (!test::hasData() || !QFile::exists(test::dataPath("terrain/moon_south_pole.tif")))
            QSKIP("needs moon_south_pole.tif in TELLURION_TEST_DATA");
        const auto context = GlContext::create(GlContext::Kind::Any);
        StandaloneRenderer renderer(device, SharedDevice::TransferChoice::Auto);
        test::Studio studio(renderer);
        const auto terrain = loadTerrain(
            *loadFile({test::dataPath("terrain/moon_south_pole.tif"), {}}, studio.task).grids.at(0),
            studio.task);
        const Time date = Time::parse("2026-06-01").value();
        const auto queue = device->createQueue();
        GridArrays measured;
        measure(VisibilityRequest{.terrain = terrain, .span = {date, date}},
                {*device, *queue, studio.task}, &measured);

        studio.add(terrain);
        studio.size = {1000, 1000};
        studio.scene.clock.now = date;
        studio.set({{"sun.mode", "date"},
                    {"camera.elevation", 90},
                    {"camera.zoom", 0.9},
                    {"terrain.color_by", "none"}});
        const QImage unshaded = studio.draw();
        studio.set({{"terrain.shadows", "on"}});
        studio.draw();
        int both = 0;
        int either = 0;
        for (int i = 0; i < terrain->columns() * terrain->rows(); ++i) {
            const auto [row, column] = std::div(i, int(terrain->columns()));
            const GridPoint point{1.0 * column, 1.0 * row};
            const QPointF place = studio.drawn.projection
                                      .project(studio.geometry().positionAtGrid(
                                          point, terrain->heightAtGrid(point).value()))
                                      .value();
            const QPoint pixel(int(place.x()), int(place.y()));
            if (unshaded.pixel(pixel) == test::backdrop)
                continue;
            const auto lightIn = [&](const QImage &picture) {
                return std::pow(qGreen(picture.pixel(pixel)), 2.2);
            };
            const bool isDrawnLit = lightIn(studio.picture) > lightIn(unshaded) / 2;
            const bool isMeasuredLit = measured.kept()[0].cells()[i] > 0.5;
            both += int(isDrawnLit && isMeasuredLit);
            either += int(isDrawnLit || isMeasuredLit);
        }
        qInfo("intersection over union: %.3f", double(both) / either);
        QVERIFY(either > 5000 && both >= 0.9 * either);
    }
};

REGISTER_TEST(SunlitGroundTest)
#include "sunlit_ground_test.moc"
