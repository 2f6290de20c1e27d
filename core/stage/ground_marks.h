#pragma once

#include "core/scene/measurements.h"

#include <memory>

namespace tellurion {

/// All that the marks of a scene's measurements depend on.
struct MarksQuestion {
    static MarksQuestion of(const Scene &scene);

    int dataset = 0;
    std::shared_ptr<const Terrain> terrain = {}; ///< null if there is nothing to mark
    std::optional<ProfileLine> profile = {};
    std::vector<std::shared_ptr<const Terrain>> companions = {}; ///< shown, or compared
    std::vector<std::shared_ptr<const Values>> layers = {};      ///< shown
    std::optional<MapRegion> region = {};
    std::optional<MapPoint> observer = {};

    bool operator==(const MarksQuestion &) const = default;
};

/// The profile line, the region and the observer, laid on the ground.
struct GroundMarks {
    std::vector<ProfileSample> profile;
    std::vector<ProfileCompanion> companions;
    std::vector<ProfileSample> regionOutline; ///< closed; its distances are not set
    std::optional<ProfileSample> observer;
};

/// May wait for a file. Throws Error or Cancelled.
GroundMarks layMarks(const MarksQuestion &question, Task &task);

} // namespace tellurion
