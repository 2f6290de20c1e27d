#pragma once

#include "core/settings/setting_keys.h"
#include "ui/render/terrain/ground_drawer.h"

namespace tellurion {

/// The fastest way that the setting allows, for this device and the current GL context. The first
/// time on a machine, each draws a test picture; the winner is kept in the user's cache, so that
/// later pictures are drawn alike. Throws Error or Cancelled.
GroundWay chooseWay(TerrainDrawing setting, SharedDevice &device, Task &task);

} // namespace tellurion
