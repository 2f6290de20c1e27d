#include "core/stage/camera.h"
#include "tests/support/terrains.h"
#include "tests/support/test.h"

using namespace tellurion;

class CameraTest : public QObject {
    Q_OBJECT

    static Scene sceneOf(const test::TestGrid &grid)
    {
        Scene scene;
        scene.add({.name = "grid", .data = grid.terrain()});
        return scene;
    }

    static Stage stageOf(const Scene &scene) { return setStage(scene, {TerrainView, 1.5}); }

    /// The slopes of the line of sight to a point.
    static glm::dvec2 sightOf(const Stage &stage, const glm::dvec3 &point)
    {
        const glm::dvec3 local = stage.eye.pose.toLocal(point);
        return glm::dvec2(local) / -local.z;
    }

private slots:
    void azimuthIsWhereTheCameraIsSeenFromItsTarget()
    {
        Scene scene = sceneOf({101, 101, [](int, int) { return 50.0F; }});
        scene.set(TerrainView, "camera.target", "500200,4099700");
        scene.set(TerrainView, "camera.azimuth", "90");
        scene.set(TerrainView, "camera.elevation", "30");
        const Eye eye = stageOf(scene).eye;
        const glm::dvec3 away =
            (eye.pose.origin - glm::dvec3(500200, 4099700, 50)) / eye.distanceMetres;
        VERIFY_BELOW(glm::distance(away, glm::dvec3(std::sqrt(0.75), 0, 0.5)), 1e-9);
        scene.set(TerrainView, "camera.zoom", "4");
        VERIFY_NEAR(stageOf(scene).eye.distanceMetres, eye.distanceMetres / 4, 1e-9);
    }

    void aTargetOffTheGridGivesItsBounds()
    {
        Scene scene = sceneOf({101, 101, [](int, int) { return 0.0F; }});
        scene.set(TerrainView, "camera.target", "1,2");
        VERIFY_CONTAINS(test::errorOf([&] { stageOf(scene); }), "499995,4098995 to 501005,4100005");
    }

    void thePointUnderTheCursorStaysThere()
    {
        std::mt19937 random(3);
        std::uniform_real_distribution<double> unit(0, 1);
        Scene scene = sceneOf({200, 150, [](int x, int y) { return float(x + y); }});
        for (int i = 0; i < 100; ++i) {
            Camera &camera = scene.views[TerrainView].camera = {};
            camera.azimuthDegrees = 360 * unit(random);
            const Stage before = stageOf(scene);
            const GridPoint at{199 * unit(random), 149 * unit(random)};
            const glm::dvec3 point =
                before.terrains[0].geometry.positionAtGrid(at, at.column + at.row);
            if (i % 2 == 0)
                zoomCamera(camera, before, point, 0.5 + 2 * unit(random));
            else
                turnCamera(camera, before, point, 90 * unit(random) - 45, 30 * unit(random));
            VERIFY_BELOW(glm::distance(sightOf(stageOf(scene), point), sightOf(before, point)),
                         1e-6);
        }
    }

    void theEyeStaysAboveTheGround()
    {
        std::mt19937 random(4);
        std::uniform_real_distribution<double> unit(0, 1);
        Scene scene = sceneOf(test::ruggedGrid(200, 200, random, false));
        scene.set(TerrainView, "terrain.exaggeration", "3");
        for (int i = 0; i < 300; ++i) {
            Camera &camera = scene.views[TerrainView].camera;
            camera.azimuthDegrees = 360 * unit(random);
            camera.elevationDegrees = 40 * unit(random) - 30;
            camera.zoom = 6 + 200 * unit(random);
            const glm::dvec3 eye = stageOf(scene).eye.pose.origin;
            QVERIFY(eye.z > 3 * scene.datasets[0].terrain()->heightAt({eye.x, eye.y}).value());
        }
    }

    void aFlightStartsAndEndsOnItsCamerasInEvenSteps()
    {
        const Eye from{{glm::dmat3(1), {0, 0, 7e11}}, 7e11, 1};
        const Eye to{{glm::dmat3(1), {1.5e11, 0, 100}}, 100, 1};
        VERIFY_BELOW(glm::distance(eyeBetween(from, to, 0, {}).pose.origin, from.pose.origin), 1);
        VERIFY_BELOW(glm::distance(eyeBetween(from, to, 1, {}).pose.origin, to.pose.origin), 1e-3);
        for (int i = 0; i < 500; ++i) {
            const Eye now = eyeBetween(from, to, i / 500.0, {});
            const Eye next = eyeBetween(from, to, (i + 1) / 500.0, {});
            // The whole way is ln(7e9), or 22.7 distances, long.
            VERIFY_NEAR(glm::distance(now.pose.origin, next.pose.origin) / now.distanceMetres,
                        22.7 / 500, 0.003);
        }
    }

    void terrainsOfDifferentWorldsAreNotMixed()
    {
        test::TestGrid globe(36, 18, [](int, int) { return 0.0F; });
        globe.makeGlobal(false);
        Scene scene = sceneOf({10, 10, [](int, int) { return 0.0F; }});
        scene.add({.name = "globe", .data = globe.terrain()});
        const Stage stage = stageOf(scene);
        QCOMPARE(stage.terrains.size(), 1U);
        VERIFY_CONTAINS(stage.warnings.join(' '), "grid cannot be drawn");
    }
};

REGISTER_TEST(CameraTest)
#include "camera_test.moc"
