#pragma once

#include "core/scene/scene.h"
#include "core/settings/color_map.h"
#include "core/settings/layer_settings.h"
#include "core/terrain/quantity.h"

/// The layer.* settings of values and vectors, with every "auto" resolved.
namespace tellurion {

struct ValuesStyle {
    /// `extremes` are the least and the greatest value.
    ValuesStyle(const Quantity &quantity, Interval extremes, const Settings &layer);
    ValuesStyle(const Values &values, const Settings &layer);

    /// The value that has the colour at a share of the map, from 0 to 1.
    double valueAt(double share) const;

    QString title; ///< with the unit
    QString mapName;
    ColorMap colors;
    double low = 0;
    double high = 1;
    bool isLog = false;
    QStringList classes; ///< the names of 0, 1 and so on, if there are no other values
};

/// layer.shaded. `isRead` is for colours that a reader matches with a legend.
bool isShaded(const Settings &layer, const View &view, bool isRead);

/// The dataset that view.swipe takes away from a view's right side, or 0.
int swipedLayerOf(const Scene &scene, int view);

/// Two colour maps in one picture would be mistaken for each other, so the usual colours of height
/// make way for values. Chosen ones stay.
void greyTerrainUnderValues(Scene &scene);

/// Each layer of vectors in a scene gets its own.
Rgb colorOfVectors(const Scene &scene, const Dataset &dataset);

} // namespace tellurion
