#pragma once

#include "core/scene/scene.h"

#include <QJsonObject>

namespace tellurion {

class Device;
class Invocation;

/// Plays a scene's orbits at its clock's speed, 60 frames a second and 1920×1080, as the window
/// does, and gives the times of the frames. It needs a GL context. Throws Error or Cancelled.
QJsonObject timePlaying(const QString &label, Scene scene, const std::shared_ptr<Device> &device,
                        Invocation &invocation);

} // namespace tellurion
