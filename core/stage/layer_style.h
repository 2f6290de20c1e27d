#pragma once

#include "core/geodata/vectors.h"
#include "core/scene/scene.h"
#include "core/settings/color_map.h"
#include "core/settings/layer_settings.h"
#include "core/terrain/quantity.h"

#include <span>

/// The layer.* settings of values and vectors, with every "auto" resolved.
namespace tellurion {

struct ValuesStyle {
    /// `extremes` are the least and the greatest value.
    ValuesStyle(const Quantity &quantity, Interval extremes, const Settings &layer);
    ValuesStyle(const Values &values, const Settings &layer);

    /// The value that has the colour at a share of the map, from 0 to 1.
    double valueAt(double share) const;
    glm::vec3 colorOf(double value) const;
    /// The edges between two classes of layer.classes.
    std::span<const double> breaks() const
    {
        return edges.empty() ? edges : std::span(edges).subspan(1, edges.size() - 2);
    }

    QString title; ///< with the unit
    QString mapName;
    ColorMap colors;
    double low = 0;
    double high = 1;
    bool isLog = false;
    QStringList classes; ///< the names of 0, 1 and so on, if there are no other values
    /// Of the classes of layer.classes, whose colours then come first in `colors`. An open end is
    /// infinite.
    std::vector<double> edges;

private:
    void classify(const std::vector<double> &wanted, Interval extremes, bool isDiverging,
                  bool isReversed);
};

/// The attribute that layer.color_by names. Texts are classes. Throws Error if there is none.
struct FeatureValues {
    FeatureValues(const Vectors &vectors, const QString &field);

    ValuesStyle styleFor(const Settings &layer) const;

    std::vector<float> values; ///< NaN for a feature with none
    Quantity quantity;
};

/// The layer that layer.clip names, or null. Throws Error if it is no layer of vectors.
std::shared_ptr<const Vectors> clipOf(const Scene &scene, const Settings &layer);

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
