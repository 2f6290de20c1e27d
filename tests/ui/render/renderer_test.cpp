#include "operations/open.h"
#include "tests/support/devices.h"
#include "tests/support/pictures.h"
#include "tests/support/troubled_device.h"
#include "ui/export/exporter.h"
#include "ui/render/gl_context.h"

using namespace tellurion;

namespace {

using Choice = SharedDevice::TransferChoice;

/// A real device with a fault: it may lack fp64, or its shared buffers may not be GL's at all.
class FaultyDevice : public test::TroubledDevice {
public:
    FaultyDevice(const DeviceInfo &info, const std::shared_ptr<Device> &real, bool breaksSharing)
        : TroubledDevice(info, real), m_breaksSharing(breaksSharing)
    {
    }

    std::unique_ptr<GlInterop> createGlInterop() override
    {
        return m_breaksSharing ? std::make_unique<SilentInterop>(*this)
                               : TroubledDevice::createGlInterop();
    }

private:
    struct SilentInterop : GlInterop {
        explicit SilentInterop(Device &device) : device(device) {}
        Transfer transfer() const override { return Transfer::InPlace; }
        QString description() const override { return "all is well"; }
        std::unique_ptr<Buffer> wrap(unsigned, void *, std::size_t bytes) override
        {
            return device.allocate(bytes);
        }
        void acquire(Queue &, std::span<Buffer *const>) override {}
        void release(Queue &queue, std::span<Buffer *const>) override { queue.finish(); }

        Device &device;
    };

    bool m_breaksSharing;
};

} // namespace

class RendererTest : public QObject {
    Q_OBJECT

    static constexpr QSize size{400, 260};

    std::unique_ptr<GlContext> m_context;
    std::unique_ptr<StandaloneRenderer> m_cpu;
    Scene m_scene;
    std::array<QImage, 2> m_expected;
    Task m_task;

    QImage draw(Renderer &renderer, int view)
    {
        return exportImage(renderer, m_scene, {view, size}, m_task);
    }

    void verifyPictures(Renderer &renderer)
    {
        for (const int view : {TerrainView, OrbitView})
            VERIFY_BELOW(test::differingShare(draw(renderer, view), m_expected.at(view)), 0.002);
    }

private slots:
    void initTestCase()
    {
        m_context = GlContext::create(GlContext::Kind::Any);
        m_scene =
            openFiles({{"sample:jacksboro"}, {"sample:solar-system"}}, m_task).joinedTo({}).scene;
        m_scene.clock.now = m_scene.clock.now.plusDays(20);
        m_cpu = std::make_unique<StandaloneRenderer>(test::openTestDevice("cpu", Precision::Any),
                                                     Choice::Auto);
        for (const int view : {TerrainView, OrbitView}) {
            m_expected.at(view) = draw(*m_cpu, view);
            QVERIFY(test::coveredShare(m_expected.at(view)) > 0.1);
        }
    }

    void cleanupTestCase()
    {
        m_cpu.reset();
        m_context.reset();
    }

    void everyDeviceAndTransferDrawsTheSamePicture_data() { test::addDeviceRows(); }
    void everyDeviceAndTransferDrawsTheSamePicture()
    {
        OPEN_DEVICE(device, Precision::Any);
        for (const Choice choice : {Choice::Auto, Choice::Staged}) {
            StandaloneRenderer renderer(device, choice);
            verifyPictures(renderer);
            RenderTarget target;
            renderer.render(m_scene, {OrbitView, size}, target, m_task);
            const bool isStaged = renderer.device().transfer() == Transfer::Staged;
            QCOMPARE(renderer.takeStatistics().back().hostBytes > 0, isStaged);
            if (choice == Choice::Staged || !device->info().isGpu)
                QCOMPARE(renderer.device().transfer(),
                         choice == Choice::Staged ? Transfer::Staged : Transfer::Mapped);
        }
    }

    void sharingThatFailsSilentlyIsNoticed_data() { test::addDeviceRows(); }
    void sharingThatFailsSilentlyIsNoticed()
    {
        OPEN_DEVICE(device, Precision::Any);
        StandaloneRenderer renderer(std::make_shared<FaultyDevice>(device->info(), device, true),
                                    Choice::Auto);
        QCOMPARE(renderer.device().transfer(), Transfer::Staged);
        Task task;
        renderer.device().warnOfFallback(task);
        VERIFY_CONTAINS(task.warnings().join(' '), "test pattern");
        verifyPictures(renderer);
    }

    void withoutFp64OrbitsRunOnTheCpu()
    {
        const auto real = test::openTestDevice("auto", Precision::Any);
        DeviceInfo info = real->info();
        info.id = "integrated";
        info.hasFp64 = false;
        StandaloneRenderer renderer(std::make_shared<FaultyDevice>(info, real, false),
                                    Choice::Auto);
        QCOMPARE(renderer.fp64Device().device().info().id, "cpu");
        verifyPictures(renderer);
    }

    void tilesJoinWithoutSeams()
    {
        for (const int view : {TerrainView, OrbitView}) {
            const QImage tiled =
                exportImage(*m_cpu, m_scene, {view, size}, m_task, {.tileSide = 150});
            // An edge can fall on the other side of a sample, because each tile rounds for itself.
            VERIFY_BELOW(test::differingShare(tiled, m_expected.at(view), 2), 0.002);
        }
    }

    void aTransparentBackgroundLeavesTheTerrainOpaque()
    {
        const QImage picture = exportImage(*m_cpu, m_scene, {TerrainView, size, true}, m_task);
        QCOMPARE(picture.pixelColor(size.width() / 2, 0).alpha(), 0);
        QCOMPARE(picture.pixelColor(picture.rect().center()),
                 m_expected[TerrainView].pixelColor(picture.rect().center()));
    }

    void stereoGivesEachEyeItsOwnPicture()
    {
        Scene scene = m_scene;
        scene.set(TerrainView, "view.overlays", "off");
        scene.set(TerrainView, "view.stereo", "side-by-side");
        const QImage pair = exportImage(*m_cpu, scene, {TerrainView, {800, 260}}, m_task);
        scene.set(TerrainView, "view.stereo", "anaglyph");
        const QImage anaglyph = exportImage(*m_cpu, scene, {TerrainView, size}, m_task);
        QVERIFY(test::differingShare(pair.copy({{}, size}), pair.copy({{400, 0}, size}), 8) > 0.02);
        for (int x = 0; x < size.width(); x += 7) {
            const QColor left = pair.pixelColor(x, 150);
            QCOMPARE(anaglyph.pixelColor(x, 150).blue(), pair.pixelColor(400 + x, 150).blue());
            VERIFY_NEAR(anaglyph.pixelColor(x, 150).red(),
                        0.299 * left.red() + 0.587 * left.green() + 0.114 * left.blue(), 1.5);
        }
    }

    void aFilmPassesThroughItsViewpoints()
    {
        Scene scene = m_scene;
        for (const double zoom : {1, 3, 2}) {
            const Camera camera{.target = {}, .zoom = zoom};
            scene.viewpoints.push_back({"", TerrainView, camera, Time::fromDays(zoom)});
        }
        const Film film{.frames = 9, .visitsViewpoints = true};
        const auto distanceAt = [&](int frame) {
            return setStage(sceneAtFrame(scene, film, frame), {}).eye.distanceMetres;
        };
        VERIFY_NEAR(distanceAt(0) / distanceAt(4), 3, 1e-9);
        VERIFY_NEAR(distanceAt(0) / distanceAt(8), 2, 1e-9);
        VERIFY_NEAR(distanceAt(0) / distanceAt(2), std::sqrt(3), 1e-6);
        QCOMPARE(sceneAtFrame(scene, film, 4).clock.now.days(), 3);
    }
};

REGISTER_TEST(RendererTest)
#include "renderer_test.moc"
