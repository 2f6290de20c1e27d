#include "backends/engines/terrain/terrain_sight.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <numbers>

namespace tellurion {
namespace {

constexpr double quarterTurn = std::numbers::pi / 2;
constexpr float noHorizon = 2;

/// The plane normal · (position - eye) + offset, in the anchor's frame.
Plane localPlane(const TerrainAnchor &anchor, const TerrainCamera &camera,
                 const glm::dvec3 &cameraNormal, double offset)
{
    const glm::dvec3 normal = camera.axes * cameraNormal;
    const glm::vec3 local = normal * anchor.axes;
    return {local.x, local.y, local.z,
            float(offset + glm::dot(normal, anchor.origin - camera.eye))};
}

void setSight(SplitView &view, const TerrainAnchor &anchor, const TerrainCamera &camera)
{
    const auto side = [&](double x, double y, double bound) {
        return camera.isParallel ? localPlane(anchor, camera, {x, y, 0}, bound)
                                 : localPlane(anchor, camera, {x, y, -bound}, 0);
    };
    view.sight[0] = side(1, 0, -camera.windowLow.x);
    view.sight[1] = side(-1, 0, camera.windowHigh.x);
    view.sight[2] = side(0, 1, -camera.windowLow.y);
    view.sight[3] = side(0, -1, camera.windowHigh.y);
    view.sight[4] = localPlane(anchor, camera, {0, 0, 1}, camera.farDepthMetres);
}

float horizonHaversine(const TerrainAnchor &anchor, const TerrainCamera &camera)
{
    const double eyeRadius = glm::length(camera.eye);
    if (camera.isParallel || anchor.solidRadiusMetres <= 0 || eyeRadius <= anchor.solidRadiusMetres)
        return noHorizon;
    const double offAnchor = std::atan2(glm::length(glm::cross(camera.eye, anchor.axes[2])),
                                        glm::dot(camera.eye, anchor.axes[2]));
    const double angle = offAnchor + std::acos(anchor.solidRadiusMetres / eyeRadius)
                         + std::acos(anchor.solidRadiusMetres / anchor.topRadiusMetres);
    return angle < 2 * quarterTurn ? float(std::pow(std::sin(angle / 2), 2)) : noHorizon;
}

} // namespace

TerrainAnchor::TerrainAnchor(const Terrain &terrain, const TerrainGeometry &geometry,
                             const glm::dvec3 &eye, double exaggeration)
{
    const TerrainLayout &layout = terrain.layout();
    const TerrainGeometry::Chart &chart = geometry.chart();
    const TerrainGeometry::Location foot = geometry.locate(eye);
    const GridPoint sample{std::clamp(std::round(foot.grid.column), 0.0, double(layout.cellsX)),
                           std::clamp(std::round(foot.grid.row), 0.0, double(terrain.rows() - 1))};
    lattice.cellsX = layout.cellsX;
    lattice.cellsY = layout.cellsY;
    lattice.wraps = int(layout.wraps);
    lattice.anchorColumn = int(sample.column);
    lattice.anchorRow = int(sample.row) + layout.firstGridRow;
    lattice.exaggeration = float(exaggeration);
    lattice.anchorHeight = float(
        std::clamp(foot.heightMetres / exaggeration, terrain.minMetres(), terrain.maxMetres()));
    lattice.stepX = float(chart.stepX);
    lattice.stepY = float(chart.stepY);
    const double height = lattice.anchorHeight * exaggeration;
    const double diagonal = std::hypot(chart.stepX, chart.stepY);
    if (!geometry.isCurved()) {
        origin = geometry.positionAtGrid(sample, height);
        axes = chart.axes;
        lattice.cellDiagonal = float(diagonal);
        return;
    }

    const double latitude = chart.firstY + sample.row * chart.stepY;
    const double radius = std::max(geometry.radiusMetres() + height, 1.0);
    axes = chart.axes * localAxes(chart.firstX + sample.column * chart.stepX, latitude);
    origin = axes[2] * radius;
    topRadiusMetres = geometry.radiusMetres() + terrain.maxMetres() * exaggeration;
    if (layout.startsAtPole && layout.endsAtPole)
        solidRadiusMetres = geometry.radiusMetres() + terrain.minMetres() * exaggeration;
    lattice.radius = float(radius);
    lattice.sinLatitude = float(std::sin(latitude));
    lattice.cosLatitude = float(std::max(std::cos(latitude), 0.0));
    lattice.southPole = float(-quarterTurn - latitude);
    lattice.northPole = float(quarterTurn - latitude);
    lattice.cellDiagonal = float(topRadiusMetres * diagonal);
    lattice.cellSag = float(topRadiusMetres * diagonal * diagonal / 4);
    lattice.cellTwist = float(diagonal / 2);
}

glm::dvec3 TerrainAnchor::toLocal(const glm::dvec3 &position) const
{
    return glm::inverse(axes) * (position - origin);
}

SplitView splitViewOf(const TerrainAnchor &anchor, const TerrainCamera &camera,
                      double maxPixelError)
{
    SplitView view = anchor.lattice;
    const glm::vec3 eye = anchor.toLocal(camera.eye);
    view.eye[0] = eye.x;
    view.eye[1] = eye.y;
    view.eye[2] = eye.z;
    view.isParallel = int(camera.isParallel);
    view.depth = camera.isParallel ? Plane{0, 0, 0, 1} : localPlane(anchor, camera, {0, 0, -1}, 0);
    setSight(view, anchor, camera);
    view.horizonHaversine = horizonHaversine(anchor, camera);

    // A step d moves the point at screen position s by (d.xy + s × d.z) / depth: most at a corner.
    const glm::dvec2 corner = camera.isParallel ? glm::dvec2(0) : camera.halfPicture;
    const glm::dvec3 up = glm::abs(anchor.axes[2] * camera.axes);
    view.verticalGain = float(glm::length(glm::dvec2(up) + corner * up.z));
    view.cornerSecant = float(std::sqrt(1 + glm::dot(corner, corner)));
    constexpr double roundingMargin = 0.998;
    view.limit = float(maxPixelError / camera.focalPixels * roundingMargin);
    return view;
}

} // namespace tellurion
