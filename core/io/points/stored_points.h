#pragma once

#include "core/geodata/point_set.h"
#include "core/io/grids/raster.h"

#include <QStringList>

namespace tellurion {

/// Points as a file has them, before units, missing values and the CRS are settled.
struct StoredPoints {
    struct Column {
        QString name;
        QString title = {};
        RasterFacts packing = {}; ///< its unit, scale and missing values
        std::vector<float> values = {};
    };

    std::vector<double> x; ///< NaN for a row that is left out
    std::vector<double> y;
    /// The value comes first, and its facts have the name and the CRS of them all.
    std::vector<Column> columns;
    std::optional<bool> hasHeights = {}; ///< if the file says so
};

/// The options `columns` and `keep`. Throws UsageError.
struct PointOptions {
    PointOptions() = default;
    explicit PointOptions(const LoadContext &context);

    struct Filter {
        QString column;
        double low = 0;
        double high = 0;

        bool passes(double value) const { return value >= low && value <= high; }
    };

    QStringList columns; ///< none, X and Y, or X, Y and Z
    std::vector<Filter> filters;
};

/// Whether a column of this name holds heights or depths.
bool isHeightName(const QString &name);
/// Applies the overrides, and leaves out the rows that lack a place or a value. Throws Error if
/// that is all of them.
std::shared_ptr<const PointSet> interpretPoints(StoredPoints stored, LoadContext &context);

} // namespace tellurion
