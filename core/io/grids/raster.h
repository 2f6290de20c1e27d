#pragma once

#include "core/terrain/grid_source.h"

#include <algorithm>
#include <cfloat>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

namespace tellurion {

struct LoadContext;

inline constexpr std::int64_t maxGridSamples = std::int64_t(1) << 32;
inline constexpr std::int64_t maxGridSide = std::int64_t(1) << 24;

/// The centre of the first sample, and the steps to its neighbours.
struct Placement {
    MapPoint origin;
    MapPoint columnStep;
    MapPoint rowStep;

    /// From GDAL's six numbers, which start at the outer corner of the first cell.
    static Placement fromGeoTransform(std::span<const double, 6> transform);
};

/// What a file says about a raster. Whatever it does not say stays empty.
struct RasterFacts {
    QString name;
    QString storage; ///< changes when any other file that holds the values does
    std::int64_t columns = 0;
    std::int64_t rows = 0;

    std::optional<Placement> placement;
    QString crs;     ///< in any form that GDAL reads
    QString xyUnits; ///< "degrees", "km"
    std::optional<double> bodyRadiusMetres;
    double flattening = 0; ///< goes with bodyRadiusMetres

    QString verticalDatum; ///< counts if the CRS has none
    QString zUnit;
    double scale = 1; ///< height = stored value × scale + offset, in zUnit
    double offset = 0;
    bool isDepth = false; ///< the values grow downwards
    bool isFloat32 = false;
    bool isImage = false;       ///< the values are packed pixels
    std::vector<double> nodata; ///< as stored, like the valid range
    double validMinimum = -std::numeric_limits<double>::infinity();
    double validMaximum = std::numeric_limits<double>::infinity();
};

/// Values as a file stores them. One thread at a time. Throws Error.
using RasterReader = std::function<void(const GridWindow &window, std::span<double> values)>;

/// A number beyond the range of floats becomes the largest one, and not infinite.
inline float clampedToFloat(double number)
{
    return float(std::clamp<double>(number, -FLT_MAX, FLT_MAX));
}

/// Refuses a size outside the limits, with the figures.
void checkGridSize(double columns, double rows, const LoadContext &context);

/// From a number as it is stored to its value, or to NaN if it is missing.
using Unpacker = std::function<float(double stored)>;
/// By what the file declares, and no more.
Unpacker unpackerOf(RasterFacts facts);

struct ScatteredRule {
    Georeference place;
    Unpacker unpack;
};

/// As interpretRaster, for samples of which `probed` are some, and whose bounds `facts` span.
ScatteredRule interpretScattered(RasterFacts facts, const std::vector<double> &probed,
                                 bool areHeights, LoadContext &context);

/// Applies the request's overrides, fills in what the file leaves open, with a warning each, and
/// gives heights in metres with columns running east and rows running south.
std::shared_ptr<GridSource> interpretRaster(RasterFacts facts, RasterReader reader,
                                            LoadContext &context);

} // namespace tellurion
