#pragma once

#include "core/stage/camera.h"

/// camera.mode=map: an eye straight above the ground, so far off that no perspective is left.
namespace tellurion {

/// A view with orbits is never one.
bool isMap(const View &view);

/// The verticals of a body spread, and would carry high ground outwards on a map. This lowers the
/// exaggeration of the terrains' shapes until they do so by less than a 20,000th.
void flattenForMap(Stage &stage);

/// Points of the world round the edges of the terrains, at their lowest and their highest. They lie
/// `rimCells` beyond the outermost samples.
std::vector<glm::dvec3> outlineOf(const Stage &stage, double rimCells = 0.5);

/// The same for a map: round its extent, if it has one.
std::vector<glm::dvec3> outlineOfMap(const Stage &stage);

/// `anchor` is at the camera's target, and on a terrain.
PlacedCamera placeMapCamera(const Camera &camera, const Stage &stage, Anchor anchor, double aspect);

/// The point of the world on a terrain's middle height that a map shows in line with `world`.
/// Empty beside a globe.
std::optional<glm::dvec3> groundInLine(const Stage &stage, const glm::dvec3 &world);

/// Where a picture of a map lies, in the terms of a GIS.
struct MapPlace {
    QString crs;                     ///< empty if the terrain has none
    std::array<double, 6> transform; ///< GDAL's, from the outer corner of the first pixel
};
MapPlace placeOfMap(const Stage &stage, int width, int height);

} // namespace tellurion
