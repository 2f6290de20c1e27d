#pragma once

#include "core/measure/profile.h"
#include "core/settings/setting_spec.h"

namespace tellurion {

/// A point, a line or a region that a recipe names.
struct GroundMark {
    int recipe = 0; ///< its dataset
    std::shared_ptr<const Terrain> terrain;
    SettingSpec::Kind kind = SettingSpec::Kind::Point;
    QString text;

    bool operator==(const GroundMark &) const = default;
};

/// Its places on the ground, of which only those of a line have distances. Empty if it is not on
/// the terrain. May wait for a file. Throws Cancelled.
std::vector<ProfileSample> placesOf(const GroundMark &mark, Task &task);

} // namespace tellurion
