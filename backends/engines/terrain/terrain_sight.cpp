#include "backends/engines/terrain/terrain_sight.h"

#include <numbers>

namespace tellurion {
namespace {

/// The plane normal · (position - through), in metres in the placement's frame.
Plane localPlane(const TerrainPlacement &placement, const glm::dvec3 &normal,
                 const glm::dvec3 &through)
{
    const glm::dvec3 unit = glm::normalize(normal);
    const glm::vec3 local = unit * placement.axes();
    return {local.x, local.y, local.z, float(glm::dot(unit, placement.origin() - through))};
}

/// A closed globe hides all that lies behind this plane.
Plane horizonOf(const TerrainPlacement &placement, const glm::dvec3 &eye)
{
    constexpr Plane none{0, 0, 0, 1};
    const LatticePlace &place = placement.forKernels();
    if (place.firstRowIsPole == 0 || place.lastRowIsPole == 0)
        return none;
    // Stretched along its axis, the body is a sphere.
    const Figure &figure = placement.geometry().figure();
    const glm::dvec3 stretch(1, 1, 1 / (1 - figure.flattening));
    const double low = placement.terrain().minMetres() * place.exaggeration;
    const double high = placement.terrain().maxMetres() * place.exaggeration;
    const double solid =
        figure.equatorialRadiusMetres + std::min(low, low * stretch.z) - place.cellSag;
    const double top = figure.equatorialRadiusMetres + std::max(high, high * stretch.z);
    const double eyeRadius = glm::length(eye * stretch);
    if (solid <= 0 || eyeRadius <= solid)
        return none;
    const double angle = std::acos(solid / eyeRadius) + std::acos(solid / top);
    if (angle >= std::numbers::pi)
        return none;
    const glm::dvec3 towardsEye = eye * stretch / eyeRadius;
    const double offset = std::min(solid * std::cos(angle), top * std::cos(angle));
    return localPlane(placement, towardsEye * stretch, towardsEye * offset / stretch);
}

} // namespace

SplitView splitViewOf(const TerrainPlacement &placement, const TerrainCamera &camera,
                      double maxPixelError)
{
    SplitView view{};
    view.place = placement.forKernels();
    const glm::vec3 eye = placement.toLocal(camera.eye);
    view.eye[0] = eye.x;
    view.eye[1] = eye.y;
    view.eye[2] = eye.z;
    const auto throughEye = [&](double x, double y, double z) {
        return localPlane(placement, camera.axes * glm::dvec3(x, y, z), camera.eye);
    };
    view.depth = throughEye(0, 0, -1);
    view.sight[0] = throughEye(1, 0, camera.windowLow.x);
    view.sight[1] = throughEye(-1, 0, -camera.windowHigh.x);
    view.sight[2] = throughEye(0, 1, camera.windowLow.y);
    view.sight[3] = throughEye(0, -1, -camera.windowHigh.y);
    view.sight[4] = horizonOf(placement, camera.eye);

    // A step d moves the point at screen position s by (d.xy + s × d.z) / depth: most at a corner.
    const glm::dvec2 corner = camera.halfPicture;
    const glm::dvec3 up = glm::abs(placement.axes()[2] * camera.axes);
    view.verticalGain = float(glm::length(glm::dvec2(up) + corner * up.z));
    view.cornerSecant = float(std::sqrt(1 + glm::dot(corner, corner)));
    constexpr double roundingMargin = 0.998;
    view.limit = float(maxPixelError / camera.focalPixels * roundingMargin);
    return view;
}

} // namespace tellurion
