#include "core/stage/camera.h"
#include "core/terrain/terrain.h"

#include <glm/gtc/quaternion.hpp>

namespace tellurion {
namespace {

/// What the camera looks at, which keepAboveGround has not moved.
glm::dvec3 pivotOf(const Stage &stage)
{
    return stage.anchor.isOnGround ? stage.anchor.pose.origin : stage.eye.lookedAt();
}

double heightOf(const Stage &stage, const glm::dvec3 &world)
{
    if (!stage.anchor.terrain)
        return 0;
    const PlacedTerrain &placed = stage.terrains[*stage.anchor.terrain];
    return placed.locate(world).heightMetres;
}

/// Makes the camera look at `world`; over a terrain, at `heightMetres` above that place.
void aimAt(Camera &camera, const Stage &stage, const glm::dvec3 &world, double heightMetres)
{
    if (!stage.anchor.terrain) {
        camera.offsetMetres = stage.anchor.pose.toLocal(world);
        return;
    }

    const PlacedTerrain &placed =
        stage.terrains[terrainUnder(stage, world).value_or(*stage.anchor.terrain)];
    const Terrain &terrain = *placed.terrain;
    const GridPoint wanted = placed.locate(world).grid;
    const GridPoint inside{placed.geometry.isGlobe()
                               ? wanted.column
                               : std::clamp(wanted.column, 0.0, double(terrain.columns() - 1)),
                           std::clamp(wanted.row, 0.01, double(terrain.rows()) - 1.01)};
    const double ground = drawnHeight(placed, inside).value_or(middleHeightOf(placed));
    const glm::dvec3 target = placed.geometry.positionAtGrid(inside, ground);
    camera.target = toMap(terrain.georeference(), inside);
    camera.offsetMetres = (placed.geometry.positionAtGrid(wanted, heightMetres) - target)
                          * placed.geometry.eastNorthUp(target);
}

} // namespace

void turnCamera(Camera &camera, const Stage &stage, const glm::dvec3 &pivot, double azimuthDegrees,
                double elevationDegrees)
{
    const Anchor &anchor = stage.anchor;
    if (camera.mode == CameraMode::Map && !stage.bodies)
        return;
    const double lowest = anchor.terrain && !anchor.isOnGround && !stage.bodies ? -15 : -90;
    const double elevation = std::clamp(anchor.elevationDegrees + elevationDegrees, lowest, 90.0);
    const double azimuth = std::remainder(camera.azimuthDegrees + azimuthDegrees, 360);
    camera.elevationDegrees = elevation;
    camera.azimuthDegrees = azimuth < 0 ? azimuth + 360 : azimuth;
    if (anchor.isOnGround || pivot == pivotOf(stage))
        return;
    const glm::dquat swing = glm::angleAxis(glm::radians(-azimuthDegrees), anchor.pose.rotation[2])
                             * glm::angleAxis(glm::radians(anchor.elevationDegrees - elevation),
                                              stage.eye.pose.rotation[0]);
    const glm::dvec3 moved = pivot + swing * (pivotOf(stage) - pivot);
    aimAt(camera, stage, moved, heightOf(stage, moved));
}

void zoomCamera(Camera &camera, const Stage &stage, const glm::dvec3 &point, double factor)
{
    if (stage.anchor.isOnGround) {
        camera.fieldOfViewDegrees /= factor;
        return;
    }
    camera.zoom = stage.anchor.fitDistanceMetres / stage.eye.distanceMetres * factor;
    if (point == pivotOf(stage))
        return;
    aimAt(camera, stage, glm::mix(point, pivotOf(stage), 1 / factor),
          glm::mix(heightOf(stage, point), heightOf(stage, pivotOf(stage)), 1 / factor));
}

void shiftCamera(Camera &camera, const Stage &stage, const glm::dvec3 &metres)
{
    aimAt(camera, stage, pivotOf(stage) + metres,
          heightOf(stage, pivotOf(stage)) + glm::dot(metres, stage.anchor.pose.rotation[2]));
}

} // namespace tellurion
