#pragma once

#include "backends/device.h"
#include "core/sky/place_types.h"
#include "core/sky/sky.h"
#include "core/terrain/terrain.h"
#include "operations/open.h"
#include "operations/report.h"

namespace tellurion {

/// Where a body is seen from a place on a terrain.
struct ObserveRequest {
    std::shared_ptr<const Terrain> terrain;
    MapPoint point;
    QString body;
    OpenedBodies input;            ///< with no bodies, an asteroid is looked for in the sample
    std::optional<Time> time = {}; ///< by default the data's epoch
};

struct Sighting {
    QString body;
    Time time;
    SkyPlace place;
    SkyFigures figures = {};
};

/// One body is quickest on the CPU. Throws Error or Cancelled.
Sighting observe(const ObserveRequest &request, Device &device, Task &task);
Report reportOf(const Sighting &sighting);

} // namespace tellurion
