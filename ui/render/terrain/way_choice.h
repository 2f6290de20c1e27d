#pragma once

#include "core/settings/setting_keys.h"
#include "ui/render/terrain/ground_drawer.h"

namespace tellurion {

/// The best way that the setting allows, for this device and the current GL context. Both functions
/// throw Error or Cancelled.
GroundWay chooseWay(TerrainDrawing setting, SharedDevice &device, Task &task);

/// The first time on a machine, each way draws a test picture. The winner is kept in the user's
/// cache, so that later pictures are drawn alike.
GroundWay fastestWay(const std::vector<GroundWay> &ways, SharedDevice &device, Task &task);

} // namespace tellurion
