#pragma once

#include "core/stage/stage.h"

/// From a Camera to an eye, and back from the moves of a user.
namespace tellurion {

struct PlacedCamera {
    Anchor anchor;
    Eye eye;
};

/// Needs the stage's terrains and bodies. The eye stays above the ground. Throws Error if the
/// target is no body, or lies on no terrain.
PlacedCamera placeCamera(const Camera &camera, const Stage &stage, double aspect);

/// The eye part of the way along the path on which the picture seems to move at an even speed
/// (van Wijk and Nuij, "Smooth and efficient zooming and panning", 2003).
Eye eyeBetween(const Eye &from, const Eye &to, double fraction, const Stage &stage);

/// The eye's axes in those of its anchor, for an eye that lies in that direction from its target.
/// The third is that direction.
glm::dmat3 eyeAxes(double azimuthDegrees, double elevationDegrees);

/// The smallest terrain that has a point of the world within its edges, above or below it.
std::optional<std::size_t> terrainUnder(const Stage &stage, const glm::dvec3 &world);
/// The height as drawn, exaggeration included. Empty outside the grid and over a hole.
std::optional<double> drawnHeight(const PlacedTerrain &placed, GridPoint point);
/// The same halfway between the lowest and the highest ground.
double middleHeightOf(const PlacedTerrain &placed);

/// "X,Y", as camera.target and the commands take a place on a terrain.
QString targetText(MapPoint point);

// Each move changes the camera from which `stage` was set. Points are in the world.

/// Swings the camera about `pivot`. On the ground it turns the head.
void turnCamera(Camera &camera, const Stage &stage, const glm::dvec3 &pivot, double azimuthDegrees,
                double elevationDegrees);
/// Comes `factor` times closer to `point`, which keeps its place in the picture.
/// On the ground it narrows the field of view.
void zoomCamera(Camera &camera, const Stage &stage, const glm::dvec3 &point, double factor);
/// Moves the eye and what it looks at. A move along a terrain's level follows its curve.
void shiftCamera(Camera &camera, const Stage &stage, const glm::dvec3 &metres);

} // namespace tellurion
