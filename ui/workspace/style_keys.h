#pragma once

#include "core/scene/scene.h"

namespace tellurion {

/// The settings that the inspector shows for a selection, in order.
struct StyleKeys {
    QStringList usual;
    QStringList advanced = {};

    bool operator==(const StyleKeys &) const = default;
};

/// For a dataset, or if that is 0 for the view.
StyleKeys styleKeysOf(const Scene &scene, int dataset, int view);

} // namespace tellurion
