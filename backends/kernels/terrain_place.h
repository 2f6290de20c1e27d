// From a terrain's lattice to positions in the frame of its LatticePlace. The host's tile planner
// and every terrain kernel go by these functions.
#pragma once

#include "backends/kernels/terrain_types.h"

FUNCTION Float3 float3Of(float x, float y, float z)
{
    const Float3 vector = {x, y, z};
    return vector;
}

/// a + b × factor
FUNCTION Float3 plusScaled(Float3 a, Float3 b, float factor)
{
    return float3Of(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
}

FUNCTION Float3 scaled3(Float3 a, float factor)
{
    return float3Of(a.x * factor, a.y * factor, a.z * factor);
}

FUNCTION float dot3(Float3 a, Float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

FUNCTION Float3 cross3(Float3 a, Float3 b)
{
    return float3Of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

FUNCTION float clampFloat(float value, float low, float high)
{
    return value > low ? (value < high ? value : high) : low;
}

/// A place on the datum, and its change from one column, and from one row, to the next.
typedef struct {
    Float3 at;
    Float3 perColumn;
    Float3 perRow;
} Surface;

/// Lagrange's cubics through -1, 0, 1 and 2, and their derivatives.
typedef struct {
    float value[4];
    float change[4];
} KnotWeights;

FUNCTION KnotWeights knotWeights(float t)
{
    const float sixth = 1.0F / 6;
    const float square = 3 * t * t;
    const KnotWeights weights = {{-sixth * t * (t - 1) * (t - 2),
                                  0.5F * (t + 1) * (t - 1) * (t - 2), -0.5F * (t + 1) * t * (t - 2),
                                  sixth * (t + 1) * t * (t - 1)},
                                 {-sixth * (square - 6 * t + 2), 0.5F * (square - 4 * t - 1),
                                  -0.5F * (square - 2 * t - 2), sixth * (square - 1)}};
    return weights;
}

/// At (column + dx, row + dy). NaN where the grid's projection has no place.
FUNCTION Surface surfaceAt(const LatticePlace *place, GLOBAL const Float3 *knots, int column,
                           int row, float dx, float dy)
{
    Surface surface = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    if (!place->isCurved) {
        const float x = (float)(column - place->anchorColumn) + dx;
        const float y = (float)(row - place->anchorRow) + dy;
        surface.at = float3Of(x * place->stepX + y * place->shear, y * place->stepY, 0);
        surface.perColumn.x = place->stepX;
        surface.perRow = float3Of(place->shear, place->stepY, 0);
        return surface;
    }
    const int shift = place->knotShift;
    const int left = min(max(column >> shift, 0), place->knotsX - 4);
    const int top = min(max(row >> shift, 0), place->knotsY - 4);
    const float perCell = bitsToFloat((uint)(127 - shift) << 23);
    const KnotWeights across = knotWeights(((float)(column - (left << shift)) + dx) * perCell);
    const KnotWeights down = knotWeights(((float)(row - (top << shift)) + dy) * perCell);
    // Differences from the nearest knot keep the sums' rounding small far from the origin.
    const Float3 base = knots[(top + 1) * place->knotsX + left + 1];
    UNROLL
    for (int j = 0; j < 4; ++j) {
        Float3 value = {0, 0, 0};
        Float3 change = {0, 0, 0};
        UNROLL
        for (int i = 0; i < 4; ++i) {
            const Float3 knot = plusScaled(knots[(top + j) * place->knotsX + left + i], base, -1);
            value = plusScaled(value, knot, across.value[i]);
            change = plusScaled(change, knot, across.change[i]);
        }
        surface.at = plusScaled(surface.at, value, down.value[j]);
        surface.perColumn = plusScaled(surface.perColumn, change, down.value[j] * perCell);
        surface.perRow = plusScaled(surface.perRow, value, down.change[j] * perCell);
    }
    surface.at = plusScaled(base, surface.at, 1);
    return surface;
}

/// The ellipsoid's normal. Its length is set by a series, since roots differ between devices.
FUNCTION Float3 verticalAt(const LatticePlace *place, Float3 onDatum)
{
    if (!place->isCurved)
        return float3Of(0, 0, 1);
    const Float3 along =
        float3Of(dot3(place->toVertical[0], onDatum), dot3(place->toVertical[1], onDatum),
                 dot3(place->toVertical[2], onDatum) + 1);
    const float excess = dot3(along, along) - 1;
    return scaled3(along,
                   1 + excess * (-0.5F + excess * (0.375F + excess * (0.27F * excess - 0.3125F))));
}

FUNCTION float drawnHeightOf(const LatticePlace *place, float heightMetres)
{
    const float drawn = heightMetres * place->exaggeration;
    return drawn < place->lowestDrawn ? place->lowestDrawn : drawn;
}

FUNCTION Float3 raisedBy(const LatticePlace *place, Float3 onDatum, float heightMetres)
{
    return plusScaled(onDatum, verticalAt(place, onDatum), drawnHeightOf(place, heightMetres));
}

/// Samples that coincide, along the seam or at a pole, get the very same position.
FUNCTION Float3 samplePosition(const LatticePlace *place, GLOBAL const Float3 *knots, int column,
                               int row, float heightMetres)
{
    column = place->wraps && column == place->cellsX ? 0 : column;
    Float3 onDatum = surfaceAt(place, knots, column, row, 0, 0).at;
    if (place->firstRowIsPole && row == 0)
        onDatum = place->firstPole;
    if (place->lastRowIsPole && row == place->cellsY)
        onDatum = place->lastPole;
    return raisedBy(place, onDatum, heightMetres);
}

/// Brings a column of a globe into its lattice.
FUNCTION int wrappedColumn(const LatticePlace *place, int column)
{
    if (!place->wraps || (column >= 0 && column < place->cellsX))
        return column;
    column %= place->cellsX;
    return column < 0 ? column + place->cellsX : column;
}
