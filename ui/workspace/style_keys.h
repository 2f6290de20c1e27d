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
StyleKeys styleKeysOf(const Scene &scene, int id, int view);
/// The layers, attributes or columns that a dataset's setting could name.
QStringList suggestionsFor(const Scene &scene, int id, const QString &key);

} // namespace tellurion
