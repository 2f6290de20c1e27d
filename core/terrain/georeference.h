#pragma once

#include <QString>

#include <array>

namespace tellurion {

/// A position in a file's own coordinates: easting and northing, or longitude and latitude.
struct MapPoint {
    double x = 0;
    double y = 0;
    bool operator==(const MapPoint &) const = default;
};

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
    QString body = "Earth"; ///< "Earth", "Moon", "Mars", or empty if unknown
    double equatorialRadiusMetres = 6378137.0;
    double flattening = 1 / 298.257223563;

    /// For a projected grid with a CRS: longitude and latitude, in degrees, at 4×4 evenly spaced
    /// places from the first sample to the last, row by row. Longitudes do not jump at 180°.
    /// Cubic interpolation between them puts the grid on its body with no projection library.
    bool hasLonLatLattice = false;
    std::array<MapPoint, 16> lonLatLattice{};

    bool operator==(const Georeference &) const = default;
};

} // namespace tellurion
