// Slope, aspect and hill shade, with gdaldem's conventions.
#include "backends/kernels/analysis_types.h"
#include "backends/kernels/ground_rise.h"

KERNEL(deriveFromRise, GLOBAL const float *RESTRICT heights,
       GLOBAL const RiseScale *RESTRICT scales, DeriveSetup setup, GLOBAL float *RESTRICT results)
{
    const float degrees = 57.29578f;
    FOR_EACH_ITEM (i, setup.columns * setup.rows) {
        const int row = (int)i / setup.columns;
        const int column = (int)i - row * setup.columns;
        const int x = column + setup.left;
        const int y = row + setup.top;
        const GroundRise rise = groundRiseAt(heights, setup.heightColumns, setup.heightRows, x, y);

        const float along = (float)column * setup.scalesPerColumn;
        const int span = min((int)along, setup.scalesPerRow - 2);
        const RiseScale a = scales[row * setup.scalesPerRow + span];
        const RiseScale b = scales[row * setup.scalesPerRow + span + 1];
        const float part = along - (float)span;
        const float east =
            rise.perColumn * (a.columnsPerEast + (b.columnsPerEast - a.columnsPerEast) * part)
            + rise.perRow * (a.rowsPerEast + (b.rowsPerEast - a.rowsPerEast) * part);
        const float north =
            rise.perColumn * (a.columnsPerNorth + (b.columnsPerNorth - a.columnsPerNorth) * part)
            + rise.perRow * (a.rowsPerNorth + (b.rowsPerNorth - a.rowsPerNorth) * part);
        const float squared = east * east + north * north;

        float result = NAN;
        if (setup.kind == DERIVE_SLOPE) {
            result = degrees * atan(sqrt(squared));
        } else if (setup.kind == DERIVE_ASPECT && squared > 0.0f) {
            result = degrees * atan2(east, north) + 180.0f;
            result = result >= 360.0f ? 0.0f : result;
        } else if (setup.kind == DERIVE_HILLSHADE && !isnan(squared)) {
            // The light comes from the north-west, 45 degrees up.
            const float light = (0.70710678f + 0.5f * (east - north)) * rsqrt(1.0f + squared);
            result = 1.0f + 254.0f * max(light, 0.0f);
        }
        results[i] = isnan(heights[y * setup.heightColumns + x]) ? NAN : result;
    }
}
