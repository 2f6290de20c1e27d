#pragma once

#include "backends/engines/points/point_cloud.h"
#include "ui/render/frame.h"

namespace tellurion {

/// How a picture sees points with these layer.* settings.
PointCamera pointCameraOf(const Stage &stage, const Projection &projection, const Settings &layer);

} // namespace tellurion
