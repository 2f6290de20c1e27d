#include "core/orbits/built_in_bodies.h"
#include "core/orbits/population.h"
#include "tests/support/catalogues.h"
#include "tests/support/devices.h"
#include "tests/support/terrains.h"
#include "ui/export/exporter.h"
#include "ui/render/gl_context.h"
#include "ui/render/orbits/body_cloud.h"

#include <QPainter>

#include <numbers>

namespace tellurion {
namespace {

constexpr QSize orbitPictureSize(400, 300);
constexpr std::size_t cloudBodies = BodyCloud::mostSprites + 1;

using SettingValues = QMap<QString, QString>;

Scene sceneOfBodies(Bodies bodies)
{
    Scene scene;
    scene.add({.name = "bodies", .data = std::make_shared<Bodies>(std::move(bodies))});
    scene.settings.set("orbits.massive_asteroids", "off");
    return scene;
}

Scene sceneOfCatalog(std::size_t count)
{
    Task task;
    return sceneOfBodies(generatePopulation(Population::Catalog, count, 7, task));
}

/// One renderer, and pictures of the orbit view from it.
class OrbitStudio {
public:
    explicit OrbitStudio(std::shared_ptr<Device> device = test::openTestDevice("cpu",
                                                                               Precision::Fp64))
        : m_renderer(std::move(device), SharedDevice::TransferChoice::Auto)
    {
    }

    QImage take(Scene scene, const SettingValues &values = {}, int tileSide = 4096)
    {
        for (auto value = values.begin(); value != values.end(); ++value)
            scene.set(OrbitView, value.key(), value.value());
        return exportImage(m_renderer, scene, film, m_task, {.tileSide = tileSide});
    }

    /// The value of camera.zoom that puts the eye so far from its target.
    QString zoomFor(const Scene &scene, double metres)
    {
        RenderTarget target;
        const DrawnView drawn =
            m_renderer.render(scene, {.view = OrbitView, .size = film.size}, target, m_task);
        return QString::number(drawn.stage.anchor.fitDistanceMetres / metres, 'g', 15);
    }

    Film film{.view = OrbitView, .size = orbitPictureSize};

private:
    Task m_task;
    StandaloneRenderer m_renderer;
};

double shareThatDiffers(const QImage &a, const QImage &b, int levels)
{
    int count = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            const QRgb p = a.pixel(x, y);
            const QRgb q = b.pixel(x, y);
            count += std::max({std::abs(qRed(p) - qRed(q)), std::abs(qGreen(p) - qGreen(q)),
                               std::abs(qBlue(p) - qBlue(q))})
                     > levels;
        }
    }
    return static_cast<double>(count) / (a.width() * a.height());
}

/// The pixels brighter than `least`: how many, and their middle from that of the picture.
struct BrightPatch {
    BrightPatch(const QImage &image, int least)
    {
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                if (qGray(image.pixel(x, y)) > least) {
                    ++pixels;
                    offset += QPointF(x + 0.5, y + 0.5) - QRectF(image.rect()).center();
                }
            }
        }
        offset /= std::max(pixels, 1);
    }

    int pixels = 0;
    QPointF offset;
};

/// A camera 300 m above the sea at 36.6° N, 84.25° W, with a wall of this height all round.
Scene sceneOnGround(float wallMetres)
{
    test::TestGrid grid(65, 65, [&](int x, int y) {
        return std::max(std::abs(x - 32), std::abs(y - 32)) > 16 ? 298 + wallMetres : 298.0F;
    });
    grid.placeInDegrees({-84.25 - 0.032, 36.6 + 0.032}, 0.001, 0.001);
    Scene scene = sceneOfCatalog(1);
    scene.add({.name = "ground", .data = grid.terrain()});
    scene.clock.now = *Time::parse("2026-01-25T23:30:00");
    scene.set(OrbitView, "camera.mode", "ground");
    scene.set(OrbitView, "camera.target", "-84.25,36.6");
    scene.set(OrbitView, "view.overlays", "off");
    return scene;
}

SettingValues lookingAt(double azimuth, double altitude, double fieldOfView)
{
    return {{"camera.azimuth", QString::number(azimuth, 'f', 6)},
            {"camera.elevation", QString::number(altitude, 'f', 6)},
            {"camera.field_of_view", QString::number(fieldOfView)}};
}

} // namespace

class OrbitPictureTest : public QObject {
    Q_OBJECT

    std::unique_ptr<GlContext> m_context;

private Q_SLOTS:
    void initTestCase() { m_context = GlContext::create(GlContext::Kind::Any); }
    void cleanupTestCase() { m_context.reset(); }

    void tilesMakeTheSamePicture()
    {
        OrbitStudio studio;
        for (const std::size_t count : {std::size_t{3000}, cloudBodies}) {
            const Scene scene = sceneOfCatalog(count);
            const SettingValues saturn{{"camera.target", "Saturn"},
                                       {"camera.zoom", studio.zoomFor(scene, 5e8)}};
            for (const SettingValues &values :
                 {SettingValues{{"bodies.selected", "Mars"}}, saturn}) {
                const QImage whole = studio.take(scene, values);
                QVERIFY(BrightPatch(whole, 60).pixels > 1500);
                VERIFY_BELOW(shareThatDiffers(whole, studio.take(scene, values, 150), 8), 2e-4);
            }
        }
    }

    void everyDeviceDrawsTheSamePicture_data() { test::addDeviceRows(); }
    void everyDeviceDrawsTheSamePicture()
    {
        OPEN_DEVICE(device, Precision::Fp64);
        OrbitStudio reference;
        OrbitStudio studio(device);
        for (const std::size_t count : {std::size_t{3000}, cloudBodies}) {
            Scene scene = sceneOfCatalog(count);
            scene.clock.now = builtInEpoch.plusDays(count == cloudBodies ? 0 : 100);
            for (const char *color : {"class", "i"}) {
                const SettingValues values{{"bodies.color", color}};
                VERIFY_BELOW(
                    shareThatDiffers(reference.take(scene, values), studio.take(scene, values), 2),
                    2e-3);
            }
        }
    }

    void aPlanetHidesTheBodiesBehindIt()
    {
        OrbitStudio studio;
        for (const std::size_t count : {std::size_t{20'000}, cloudBodies}) {
            const Scene scene = sceneOfCatalog(count);
            SettingValues values{{"camera.target", "Venus"},
                                 {"camera.elevation", "0"},
                                 {"camera.zoom", studio.zoomFor(scene, 4e7)}};
            const QImage shown = studio.take(scene, values);
            values["bodies.classes"] = "none";
            const QImage bare = studio.take(scene, values);
            // The disc's radius is 63 pixels.
            const QRect onDisc(160, 110, 80, 80);
            const QRect beside = onDisc.translated(-120, 0);
            QCOMPARE(shareThatDiffers(shown.copy(onDisc), bare.copy(onDisc), 0), 0.0);
            QVERIFY(shareThatDiffers(shown.copy(beside), bare.copy(beside), 8) > 0.005);
        }
    }

    void aBodyOfTheOortCloudHoldsStillFromAKilometre()
    {
        Bodies bodies;
        bodies.add(test::bodyOnOrbit("far", 20'000, 0.1, 30));
        Scene scene = sceneOfBodies(bodies);
        OrbitStudio studio;
        const SettingValues values{{"camera.target", "far"},
                                   {"camera.zoom", "1e13"},
                                   {"camera.elevation", "-80"},
                                   {"view.overlays", "off"}};
        for (const double days : {0.0, 0.37, 55.1}) {
            scene.clock.now = builtInEpoch.plusDays(days);
            const BrightPatch dot(studio.take(scene, values).copy(180, 130, 40, 40), 128);
            QVERIFY(dot.pixels > 0);
            VERIFY_BELOW(dot.offset.manhattanLength(), 0.6);
        }
    }

    void aTransparentPictureLaidOnItsBackgroundIsTheOpaqueOne()
    {
        const Scene scene = sceneOfCatalog(cloudBodies);
        for (const QString background : {"#000000", "#ffffff"}) {
            OrbitStudio studio;
            const QImage opaque = studio.take(scene, {{"view.background", background}});
            studio.film.isTransparent = true;
            const QImage clear = studio.take(scene, {{"view.background", background}});
            QImage projected(opaque.size(), QImage::Format_RGB32);
            projected.fill(QColor(background));
            QPainter(&projected).drawImage(0, 0, clear);
            QCOMPARE(qAlpha(clear.pixel(2, 2)), 0);
            QCOMPARE(shareThatDiffers(projected, opaque, 4), 0.0);
        }
    }

    void anExportRefusesAnUnknownSelection()
    {
        OrbitStudio studio;
        const Scene scene = sceneOfCatalog(1);
        for (int attempt = 0; attempt < 2; ++attempt) {
            VERIFY_CONTAINS(test::errorOf([&] {
                                studio.take(scene, {{"bodies.selected", "Vulcan"}});
                            }),
                            "no body \"Vulcan\"");
        }
    }

    // Places, the Moon's distance and its lit share are Skyfield's, with DE440.
    void theSkyFromTheGroundIsTheApparentOne()
    {
        OrbitStudio studio;
        const Scene scene = sceneOnGround(0);
        // A pixel is 0.001°, a third of the aberration.
        const BrightPatch jupiter(studio.take(scene, lookingAt(78.964994, 23.995765, 0.3)), 130);
        QVERIFY(jupiter.pixels > 50);
        VERIFY_BELOW(std::hypot(jupiter.offset.x(), jupiter.offset.y()), 1.5);

        const BrightPatch moon(studio.take(scene, lookingAt(191.328321, 69.234686, 1)), 70);
        const double radiusPixels = glm::degrees(1737.4 / 366545.6) * orbitPictureSize.height();
        VERIFY_NEAR(moon.pixels / (std::numbers::pi * radiusPixels * radiusPixels), 0.4748, 0.02);
        // The Sun has set in the west.
        QVERIFY(moon.offset.x() > 0.3 * radiusPixels);
    }

    void theSkylineHidesAPlanetAndItsLabel()
    {
        OrbitStudio studio;
        SettingValues values = lookingAt(78.964994, 23.995765, 20);
        values["view.overlays"] = "on";
        const QRect middle(150, 130, 120, 40);
        QVERIFY(BrightPatch(studio.take(sceneOnGround(300), values).copy(middle), 130).pixels > 30);
        QCOMPARE(BrightPatch(studio.take(sceneOnGround(1500), values).copy(middle), 130).pixels, 0);
    }

    void theSkyIsBlueByDayAndDarkByNight()
    {
        OrbitStudio studio;
        Scene scene = sceneOnGround(0);
        const auto skyAt = [&](const char *time) {
            scene.clock.now = *Time::parse(time);
            return studio.take(scene, lookingAt(0, 45, 20)).pixelColor(200, 150);
        };
        const QColor noon = skyAt("2026-01-25T17:45:00");
        QVERIFY(noon.blue() > 170 && noon.blue() > noon.red() + 60);
        VERIFY_BELOW(skyAt("2026-01-25T05:45:00").value(), 30);
    }
};

REGISTER_TEST(OrbitPictureTest)

} // namespace tellurion

#include "orbit_picture_test.moc"
