#pragma once

#include "core/scene/scene.h"
#include "core/settings/color_map.h"
#include "core/settings/layer_settings.h"

/// The layer.* settings of values and vectors, with every "auto" resolved.
namespace tellurion {

struct ValuesStyle {
    ValuesStyle(const Values &values, const Settings &layer);

    QString title; ///< with the unit
    ColorMap colors;
    double low = 0;
    double high = 1;
};

/// layer.shaded. `isRead` is for colours that a reader matches with a legend.
bool isShaded(const Settings &layer, const View &view, bool isRead);

/// Two colour maps in one picture would be mistaken for each other, so the usual colours of height
/// make way for values. Chosen ones stay.
void greyTerrainUnderValues(Scene &scene);

/// Each layer of vectors in a scene gets its own.
Rgb colorOfVectors(const Scene &scene, const Dataset &dataset);

} // namespace tellurion
