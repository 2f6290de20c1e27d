#include "tests/support/devices.h"
#include "tests/support/made_terrain.h"
#include "tests/ui/terrain/studio.h"
#include "ui/render/gl_context.h"
#include "ui/render/terrain/way_choice.h"

#include <QScopeGuard>
#include <QSettings>
#include <QStandardPaths>

using namespace tellurion;
using namespace tellurion::test;

/// OpenGL draws what the kernels draw.
class GroundWayTest : public QObject {
    Q_OBJECT

    std::unique_ptr<GlContext> m_context;

    /// A globe with a void, and on it at 180° a finer terrain, which cuts it and has walls.
    static void addWorld(Studio &studio)
    {
        const auto hills = [](MapPoint p) {
            return 9000 * std::sin(glm::radians(90 * p.x)) * std::cos(2 * p.y);
        };
        studio.add(madeTerrain(degreeGrid(720, 360, {0, 0}, 0.5), [&](MapPoint p) {
            return std::hypot(p.x + 177, p.y - 42) < 1 ? NAN : hills(p);
        }));
        studio.add(madeTerrain(degreeGrid(90, 70, {180, 40}, 0.03), [&](MapPoint p) {
            return hills(p) + 4000 * std::sin(11 * p.x) * std::sin(9 * p.y);
        }));
        studio.lookAt({180, 40});
        studio.set({{"camera.distance", 900},
                    {"terrain.exaggeration", 3},
                    {"terrain.shadows", "on"},
                    {"sun.elevation", 12},
                    {"view.antialiasing", "on"},
                    {"view.background", "#ffffff"}});
    }

    static void compareWithKernels(Studio &studio)
    {
        const QImage expected = studio.draw();
        const std::size_t triangles = studio.statistics.triangles;
        QCOMPARE(studio.statistics.drawing,
                 studio.renderer.device().device().info().backend + " kernels");
        QVERIFY(coveredShare(expected) > 0.3);
        const auto forget = qScopeGuard([] { qunsetenv("TELLURION_OPENGL_DRAWING"); });
        // The pipeline snaps corners to 1/256 of a pixel, which moves a few samples.
        for (const auto &[way, limit] : {std::pair("compute", 0.002), {"pipeline", 0.01}}) {
            qputenv("TELLURION_OPENGL_DRAWING", way);
            studio.set({{"terrain.drawing", "opengl"}});
            VERIFY_BELOW(differingShare(studio.draw(), expected, 2), limit);
            QCOMPARE(studio.statistics.drawing, QString("OpenGL ") + way);
            QCOMPARE(studio.statistics.triangles, triangles);
            QCOMPARE(studio.statistics.kernels.front().kernel, "selectPatches");
            studio.set({{"terrain.drawing", "kernels"}});
            QCOMPARE(studio.draw(), expected);
        }
    }

private slots:
    void initTestCase() { m_context = GlContext::create(GlContext::Kind::Any); }

    void openGlDrawsWhatEachDeviceSelects_data() { addDeviceRows(); }
    void openGlDrawsWhatEachDeviceSelects()
    {
        OPEN_DEVICE(device, Precision::Any);
        StandaloneRenderer renderer(device, SharedDevice::TransferChoice::Auto);
        Studio studio(renderer);
        addWorld(studio);
        compareWithKernels(studio);
    }

    void andWhatIsStagedWithOneSampleAPixel()
    {
        StandaloneRenderer renderer(openTestDevice("cpu", Precision::Any),
                                    SharedDevice::TransferChoice::Staged);
        Studio studio(renderer);
        addWorld(studio);
        studio.set({{"view.antialiasing", "off"}});
        compareWithKernels(studio);
        QVERIFY(studio.statistics.hostBytes > 0);
    }

    void bandsFitAndCoverEachRowOnce()
    {
        const QRect pixels(-1, 7, 3842, 2162);
        constexpr std::size_t leastBlockBytes = 1 << 27;
        int next = pixels.top() + 1;
        for (const auto &band : GroundDrawer::bandsOf({pixels, {3840, 2160}}, leastBlockBytes)) {
            QVERIFY(36UL * 3848 * band.pixels.height() <= leastBlockBytes);
            QCOMPARE(band.pixels.width(), pixels.width());
            QCOMPARE(band.pixels.top() + 1, std::exchange(next, band.pixels.bottom()));
        }
        QCOMPARE(next, pixels.bottom());
    }

    void aFrameNamesItsPasses()
    {
        StandaloneRenderer renderer(openTestDevice("cpu", Precision::Any),
                                    SharedDevice::TransferChoice::Auto);
        Studio studio(renderer);
        addWorld(studio);
        studio.set({{"terrain.drawing", "opengl"}});
        studio.draw();
        QStringList names;
        double sumMs = studio.statistics.computeMs() + studio.statistics.transferMs
                       + studio.statistics.hostMs();
        for (const KernelTime &pass : studio.statistics.passes) {
            names << pass.kernel;
            sumMs += pass.milliseconds;
        }
        for (const char *name : {"lightGround", "castShadows", "colorGround", "overlay"})
            QCOMPARE(names.count(name), 1);
        VERIFY_NEAR(sumMs, studio.statistics.totalMs, 0.01);
    }

    void theMeasuredWayIsKept()
    {
        SharedDevice device(openTestDevice("cpu", Precision::Any),
                            SharedDevice::TransferChoice::Auto);
        const std::vector ways{GroundWay::Kernels, GroundWay::Pipeline};
        Task task;
        const GroundWay winner = fastestWay(ways, device, task);
        QCOMPARE(task.warnings(), QStringList());
        QSettings cache(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation)
                            + "/tellurion/drawing.ini",
                        QSettings::IniFormat);
        const GroundWay loser = winner == ways[0] ? ways[1] : ways[0];
        for (const QString &key : cache.allKeys())
            cache.setValue(key, int(loser));
        QVERIFY(fastestWay(ways, device, task) == loser);
        // Other ways have a winner of their own.
        QVERIFY(fastestWay({winner}, device, task) == winner);
    }
};

REGISTER_TEST(GroundWayTest)
#include "ground_way_test.moc"
