#include "ui/render/frame.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/settings/terrain_style.h"

#include <numeric>

namespace tellurion {

double FrameStatistics::computeMs() const
{
    return std::accumulate(
        kernels.begin(), kernels.end(), 0.0,
        [](double sum, const KernelTime &time) { return sum + time.milliseconds; });
}

double FrameStatistics::hostMs() const
{
    return std::max(totalMs - computeMs() - transferMs - drawMs, 0.0);
}

void Frame::complain(const QString &failure) const
{
    if (isStrict)
        throw Error(failure);
    task.warn(failure);
}

int Frame::styleGroupOf(const PlacedTerrain &placed) const
{
    if (TerrainStyle::isOwnStyle(scene.dataset(placed.dataset)->settings))
        return placed.dataset;
    // A globe's range would flatten a local grid's.
    return placed.geometry.isGlobe() ? -1 : 0;
}

bool Frame::outlives(std::pair<int, int> viewAndDataset, const std::vector<int> &shown) const
{
    const auto [own, dataset] = viewAndDataset;
    return own == view ? std::ranges::count(shown, dataset) == 0 : isViewClosed(own);
}

double Projection::focalPixels() const
{
    return pictureSize.height() / (2 * std::tan(eye.fieldOfViewRadians / 2));
}

double Projection::nearMetres() const
{
    // Reversed float depth loses nothing to a close near plane.
    return std::max(0.02, 1e-5 * eye.distanceMetres);
}

QRect Projection::tileFromBottom() const
{
    return {QPoint(tile.x(), pictureSize.height() - tile.y() - tile.height()), tile.size()};
}

Pose Projection::eyeIn(const Pose &frame) const
{
    return {glm::transpose(frame.rotation) * eye.pose.rotation, frame.toLocal(eye.pose.origin)};
}

std::optional<QPointF> Projection::project(const glm::dvec3 &world) const
{
    const glm::dvec3 local = eye.pose.toLocal(world);
    if (local.z > -nearMetres())
        return {};
    return (QRectF({}, pictureSize).center()
            + QPointF(local.x, -local.y) * (focalPixels() / -local.z))
           / pixelScale;
}

glm::dvec3 Projection::rayThrough(QPointF place) const
{
    const QPointF slope = (place * pixelScale - QRectF({}, pictureSize).center()) / focalPixels();
    return eye.pose.rotation * glm::dvec3(slope.x(), -slope.y(), -1);
}

} // namespace tellurion
