#pragma once

#include "core/terrain/quantity.h"
#include "core/terrain/terrain.h"

#include <QString>

#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace tellurion {

/// Scattered samples, in their file's own coordinates.
struct PointSet {
    static constexpr std::size_t mostPoints = 1'000'000'000;

    struct Column {
        QString name;
        Quantity quantity;
        std::vector<float> values;            ///< NaN where missing, which the first never is
        std::pair<double, double> range = {}; ///< the least and the greatest
    };

    /// Fills in what follows from one point or more. Of `place`, the lattice does not count.
    static std::shared_ptr<const PointSet> of(PointSet points, Georeference place);

    QString name;
    std::vector<double> x = {};
    std::vector<double> y = {};
    std::vector<Column> columns = {};
    bool hasHeights = false; ///< the first column is metres above the datum
    MapBounds bounds = {};
    /// An empty grid round them, with their CRS and their range of heights. A view that has no
    /// terrain is arranged about it.
    std::shared_ptr<const Terrain> frame = {};

    std::size_t size() const { return x.size(); }
    const Georeference &georeference() const { return frame->georeference(); }
    /// In any letter case; without a name, the first. Throws Error, listing the columns.
    const Column &column(const std::optional<QString> &wanted) const;
};

/// Of the numbers that are not NaN. With none, the first is above the second.
std::pair<double, double> extremesOf(const std::vector<double> &numbers);
std::pair<double, double> extremesOf(const std::vector<float> &numbers);

} // namespace tellurion
