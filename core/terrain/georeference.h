#pragma once

#include <QString>

#include "core/terrain/figure.h"

namespace tellurion {

/// Where the samples of a grid lie.
struct Georeference {
    /// The centre of the sample in column c and row r is origin + c × columnStep + r × rowStep.
    /// Readers turn unrotated grids so that columns run east and rows run south.
    MapPoint origin;
    MapPoint columnStep{1, 0};
    MapPoint rowStep{0, -1};

    bool isDegrees = false;   ///< x is longitude and y is latitude
    double metresPerUnit = 1; ///< of x and y, unless isDegrees

    QString crs;            ///< WKT, or empty if unknown
    QString body = "Earth"; ///< as Figure::body
    double equatorialRadiusMetres = 6378137.0;
    double flattening = 1 / 298.257223563;

    QString verticalDatum; ///< of heights, as vertical_datum.h names it; empty if unknown

    Figure figure() const { return {equatorialRadiusMetres, flattening}; }
    /// Its columns are columnStep and rowStep.
    glm::dmat2 steps() const { return {columnStep.x, columnStep.y, rowStep.x, rowStep.y}; }

    bool operator==(const Georeference &) const = default;
};

} // namespace tellurion
