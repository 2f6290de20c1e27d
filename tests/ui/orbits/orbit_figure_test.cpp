#include "core/stage/pinned_bodies.h"
#include "operations/open.h"
#include "tests/support/catalogues.h"
#include "tests/support/devices.h"
#include "ui/export/exporter.h"
#include "ui/render/gl_context.h"
#include "ui/render/orbits/body_colors.h"
#include "ui/render/orbits/labels.h"
#include "ui/render/overlay.h"

#include <random>

namespace tellurion {
namespace {

constexpr QSize figureSize(480, 360);

Scene sceneOfFourAsteroids()
{
    auto bodies = std::make_shared<Bodies>();
    for (const Body &body :
         {test::bodyOnOrbit("inner", 0.92, 0.19, 3), test::bodyOnOrbit("belt", 2.4, 0.16, 9, 150),
          test::bodyOnOrbit("long", 2.5, 0.66, 3, 200),
          test::bodyOnOrbit("far", 13.7, 0.38, 7, 20)})
        bodies->add(body);
    Scene scene;
    scene.add({.name = "four", .data = bodies});
    return scene;
}

int pixelsOfColor(const QImage &image, const QColor &color, int levels)
{
    int count = 0;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const QColor found = image.pixelColor(x, y);
            count += std::max({std::abs(found.red() - color.red()),
                               std::abs(found.green() - color.green()),
                               std::abs(found.blue() - color.blue())})
                     <= levels;
        }
    }
    return count;
}

} // namespace

class OrbitFigureTest : public QObject {
    Q_OBJECT

    using Values = QMap<QString, QString>;

    std::unique_ptr<GlContext> m_context;
    std::unique_ptr<StandaloneRenderer> m_renderer;
    Task m_task;

    static Scene with(Scene scene, const Values &values)
    {
        for (const auto &[key, value] : values.asKeyValueRange())
            scene.set(OrbitView, key, value);
        return scene;
    }

    QImage pictureOf(const Scene &scene, const Values &values = {})
    {
        return exportImage(*m_renderer, with(scene, values),
                           {.view = OrbitView, .size = figureSize}, m_task, {});
    }

    DrawnView drawnViewOf(const Scene &scene, const Values &values = {})
    {
        RenderTarget target;
        return m_renderer->render(with(scene, values), {.view = OrbitView, .size = figureSize},
                                  target, m_task);
    }

private Q_SLOTS:
    void initTestCase()
    {
        m_context = GlContext::create(GlContext::Kind::Any);
        m_renderer = std::make_unique<StandaloneRenderer>(
            test::openTestDevice("cpu", Precision::Fp64), SharedDevice::TransferChoice::Auto);
    }
    void cleanupTestCase()
    {
        m_renderer.reset();
        m_context.reset();
    }

    void aSmallFilesBodiesHaveTheirOwnPathsAndStayInThePicture()
    {
        Scene scene = sceneOfFourAsteroids();
        const Values inner{{"camera.distance", "13au"}, {"view.overlays", "off"}};
        const QImage pinned = pictureOf(scene, inner);
        const QImage bare = pictureOf(with(scene, {{"bodies.pinned", "none"}}), inner);
        for (const std::size_t pin : {0, 1, 2}) {
            const QColor ink = colorOf(pinnedInk(pin, true));
            QVERIFY(pixelsOfColor(pinned, ink, 30) > pixelsOfColor(bare, ink, 30) + 25);
        }
        // "far" goes out to 18.9 au.
        for (const double years : {0.0, 22.0}) {
            scene.clock.now = builtInEpoch.plusDays(years * Time::daysPerYear);
            const DrawnView drawn = drawnViewOf(scene, {{"camera.elevation", "90"}});
            QCOMPARE(drawn.stage.bodies->pinned.size(), 4U);
            VERIFY_BELOW(drawn.stage.eye.distanceMetres / metresPerAu, 60);
            for (const BodyIndex body : drawn.stage.bodies->pinned)
                QVERIFY(QRectF({}, figureSize)
                            .contains(*drawn.projection.project(drawn.stage.bodies->positionAu(body)
                                                                * metresPerAu)));
        }
    }

    void anySetCanBePinnedAndAnUnknownNameIsReported()
    {
        const DrawnView drawn =
            drawnViewOf(sceneOfFourAsteroids(), {{"bodies.pinned", "belt, Vesta,Vulcan,belt"}});
        QCOMPARE(pinnedText(*drawn.stage.bodies->system, drawn.stage.bodies->pinned), "belt,Vesta");
        VERIFY_CONTAINS(drawn.stage.warnings.join(' '), "no body \"Vulcan\"");
    }

    void theDistanceIsInKilometresOrAu()
    {
        const Scene scene = sceneOfFourAsteroids();
        const auto metresAt = [&](const char *distance, const char *zoom) {
            const DrawnView drawn = drawnViewOf(
                scene,
                {{"camera.target", "Mars"}, {"camera.distance", distance}, {"camera.zoom", zoom}});
            const BodyPlaces &places = *drawn.stage.bodies;
            return glm::distance(drawn.stage.eye.pose.origin,
                                 places.positionAu(places.system->find("Mars")) * metresPerAu);
        };
        VERIFY_NEAR(metresAt("60000", "1"), 6e7, 0.01);
        VERIFY_NEAR(metresAt("60000 km", "2"), 3e7, 0.01);
        VERIFY_NEAR(metresAt("2AU", "1"), 2 * 149'597'870'700.0, 0.01);
        VERIFY_CONTAINS(test::errorOf([&] { metresAt("3 pc", "1"); }), "camera.distance cannot be");
    }

    void theEarthAndTheMoonHaveFacesByDayAndByNight()
    {
        Scene scene;
        const auto colorAt = [&](const char *body, const char *place) {
            return pictureOf(scene, {{"camera.target", body},
                                     {"camera.place", place},
                                     {"camera.distance", "3000"},
                                     {"camera.elevation", "90"},
                                     {"view.overlays", "off"}})
                .copy(232, 172, 16, 16)
                .scaled(1, 1, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                .pixelColor(0, 0);
        };
        // Noon and midnight in Libya. The Moon was full on 2026-01-03, and new on 2026-01-18.
        for (const char *date : {"2026-01-03T10:30", "2026-01-18T22:30"}) {
            scene.clock.now = *Time::parse(date);
            const QColor desert = colorAt("Earth", "22,26");
            const QColor sea = colorAt("Earth", "18,35.5");
            QVERIFY(desert.red() > 80 && desert.red() > sea.red() + 50);
            QVERIFY(sea.blue() > sea.red() + 25);
            // Mare Crisium, and the highlands at its mirror image in the south.
            QVERIFY(colorAt("Moon", "59,17").value() + 15 < colorAt("Moon", "62,-28").value());
        }
        VERIFY_CONTAINS(test::errorOf([&] { colorAt("Jupiter", "0,0"); }), "rotation is known");
    }

    // On a sphere of the mean radius, one eye would be 7 km up and the other 14 km down.
    void theHorizonIsLevelAtTheEquatorAndAtThePole()
    {
        for (const char *place : {"30,0", "0,45", "0,89.9"}) {
            const QImage picture = pictureOf({}, {{"camera.target", "Earth"},
                                                  {"camera.place", place},
                                                  {"camera.mode", "ground"},
                                                  {"camera.elevation", "0"},
                                                  {"camera.azimuth", "0"},
                                                  {"camera.field_of_view", "6"},
                                                  {"view.background", "#ff00ff"},
                                                  {"view.overlays", "off"},
                                                  {"bodies.atmosphere", "off"}});
            // From 2 m the horizon dips by 0.045°, which is 2.7 pixels.
            VERIFY_NEAR(pixelsOfColor(picture, QColor("#ff00ff"), 40) / double(figureSize.width()),
                        182.7, 1.5);
        }
    }

    void labelsKeepOffEachOtherAndOffTheirLines()
    {
        std::mt19937 random(15);
        std::uniform_real_distribution<double> unit(-1, 1);
        const Projection projection{{}, figureSize, {{}, figureSize}};
        Overlay overlay;
        for (int round = 0; round < 40; ++round) {
            // Five places within 12 points of each other, on one line through the picture.
            const double angle = 3.2 * unit(random);
            const QPointF way(std::cos(angle), std::sin(angle));
            const QPointF middle = QPointF(240, 180) + 40 * QPointF(unit(random), unit(random));
            const QLineF line(middle - 500 * way, middle + 500 * way);
            std::vector<Label> labels;
            for (const char *name : {"Earth", "(99942) Apophis", "2024 YR4", "Bennu", "Eros"})
                labels.push_back(
                    {projection.rayThrough(middle + 6 * unit(random) * way), name, {}, 3, true});
            overlay.begin(figureSize, projection.tile, 1, Qt::black);
            const std::vector<QRectF> areas =
                paintLabels(overlay, projection, labels, {}, {&line, 1});
            for (std::size_t i = 0; i < areas.size(); ++i) {
                QVERIFY(!areas[i].isNull());
                const QRectF letters = areas[i].adjusted(1, 2, -1, -2);
                for (std::size_t other = 0; other < i; ++other)
                    QVERIFY(!letters.intersects(areas[other]));
                for (int step = 0; step < 1000 && i < 2; ++step)
                    QVERIFY(!letters.contains(line.pointAt(step / 1000.0)));
            }
        }
    }

    void theSamplesHoldApophisAndBennu()
    {
        const Scene scene = openFiles({{"sample:solar-system"}}, m_task).joinedTo({}).scene;
        const SolarSystem system(scene.catalogues().front(), {}, m_task);
        QCOMPARE(system.nameOf(system.search("bennu", 1).at(0)), "101955 Bennu (1999 RQ36)");
        const BodyIndex apophis = system.search("apophis", 1).at(0);
        QVERIFY(system.uncertainBodies() == std::vector{apophis});
        // NASA/JPL Horizons, solution JPL#220, from the Sun. 1e-7 au is 15 km.
        const glm::dvec3 sun = system.ephemeris().state(0, builtInEpoch).position;
        VERIFY_BELOW(
            glm::distance(system.body(apophis).state.position - sun,
                          {0.6337626700972959, -0.37410297430167216, -0.12304324956647929}),
            1e-7);
    }
};

REGISTER_TEST(OrbitFigureTest)

} // namespace tellurion

#include "orbit_figure_test.moc"
