// From a terrain's lattice to positions in the frame of its LatticePlace. The host's tile planner
// and every terrain kernel go by these functions.
#pragma once

#include "backends/kernels/gang.h"
#include "backends/kernels/terrain_types.h"

#if GANG == 1
typedef Float3 Real3;
#endif

FUNCTION Real3 float3Of(Real x, Real y, Real z)
{
    const Real3 vector = {x, y, z};
    return vector;
}

/// a + b × factor
FUNCTION Real3 plusScaled(Real3 a, Real3 b, Real factor)
{
    return float3Of(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
}

FUNCTION Real3 scaled3(Real3 a, Real factor)
{
    return float3Of(a.x * factor, a.y * factor, a.z * factor);
}

FUNCTION Real dot3(Real3 a, Real3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

FUNCTION Real3 cross3(Real3 a, Real3 b)
{
    return float3Of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/// NaN gives `low`.
FUNCTION Real clampFloat(Real value, Real low, Real high)
{
    return min(CHOOSE(value > low, value, low), high);
}

/// 2^-exponent
FUNCTION Real halvedBy(Whole exponent)
{
    return realOf((127 - exponent) << 23);
}

/// A place on the datum, and its change from one column, and from one row, to the next.
typedef struct {
    Real3 at;
    Real3 perColumn;
    Real3 perRow;
} Surface;

/// Lagrange's cubics through -1, 0, 1 and 2, and their derivatives.
typedef struct {
    Real value[4];
    Real change[4];
} KnotWeights;

FUNCTION KnotWeights knotWeights(Real t)
{
    const float sixth = 1.0F / 6;
    const Real square = 3 * t * t;
    const KnotWeights weights = {{-sixth * t * (t - 1) * (t - 2),
                                  0.5F * (t + 1) * (t - 1) * (t - 2), -0.5F * (t + 1) * t * (t - 2),
                                  sixth * (t + 1) * t * (t - 1)},
                                 {-sixth * (square - 6 * t + 2), 0.5F * (square - 4 * t - 1),
                                  -0.5F * (square - 2 * t - 2), sixth * (square - 1)}};
    return weights;
}

/// Through the 4×4 knots from `first` on, at a place that is counted in knots from the second.
FUNCTION Surface bicubicAt(const LatticePlace *place, GLOBAL const Float3 *knots, int first, Real x,
                           Real y)
{
    const KnotWeights across = knotWeights(x);
    const KnotWeights down = knotWeights(y);
    const Real perCell = halvedBy(place->knotShift);
    // Differences from the nearest knot keep the sums' rounding small far from the origin.
    const Real3 base = knots[first + place->knotsX + 1];
    Surface surface = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    UNROLL
    for (int j = 0; j < 4; ++j) {
        Real3 value = {0, 0, 0};
        Real3 change = {0, 0, 0};
        UNROLL
        for (int i = 0; i < 4; ++i) {
            const Real3 knot = plusScaled(knots[first + j * place->knotsX + i], base, -1);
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

/// At (column + dx, row + dy). NaN where the grid's projection has no place.
FUNCTION Surface surfaceAt(const LatticePlace *place, GLOBAL const Float3 *knots, Whole column,
                           Whole row, Real dx, Real dy)
{
    Surface surface = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    if (place->isCurved == 0) {
        const Real x = asReal(column - place->anchorColumn) + dx;
        const Real y = asReal(row - place->anchorRow) + dy;
        surface.at = float3Of(x * place->stepX + y * place->shear, y * place->stepY, 0);
        surface.perColumn.x = place->stepX;
        surface.perRow = float3Of(place->shear, place->stepY, 0);
    } else {
        const int shift = place->knotShift;
        const Whole left = min(max(column >> shift, 0), place->knotsX - 4);
        const Whole top = min(max(row >> shift, 0), place->knotsY - 4);
        const Real x = (asReal(column - (left << shift)) + dx) * halvedBy(shift);
        const Real y = (asReal(row - (top << shift)) + dy) * halvedBy(shift);
        BY_DISTINCT(surface, first, top * place->knotsX + left,
                    bicubicAt(place, knots, first, x, y));
    }
    return surface;
}

/// The ellipsoid's normal. Its length is set by a series, since roots differ between devices.
FUNCTION Real3 verticalAt(const LatticePlace *place, Real3 onDatum)
{
    if (place->isCurved == 0)
        return float3Of(0, 0, 1);
    const Real3 along =
        float3Of(dot3(place->toVertical[0], onDatum), dot3(place->toVertical[1], onDatum),
                 dot3(place->toVertical[2], onDatum) + 1);
    const Real excess = dot3(along, along) - 1;
    return scaled3(along,
                   1 + excess * (-0.5F + excess * (0.375F + excess * (0.27F * excess - 0.3125F))));
}

FUNCTION Real3 raisedBy(const LatticePlace *place, Real3 onDatum, Real heightMetres)
{
    const Real drawn = heightMetres * place->exaggeration;
    return plusScaled(onDatum, verticalAt(place, onDatum),
                      CHOOSE(drawn < place->lowestDrawn, place->lowestDrawn, drawn));
}

/// Samples that coincide, along the seam or at a pole, get the very same position.
FUNCTION Real3 samplePosition(const LatticePlace *place, GLOBAL const Float3 *knots, Whole column,
                              Whole row, Real heightMetres)
{
    column = CHOOSE(place->wraps != 0 && column == place->cellsX, 0, column);
    Real3 onDatum = surfaceAt(place, knots, column, row, 0, 0).at;
    if (place->firstRowIsPole != 0)
        onDatum = CHOOSE(row != 0, onDatum, place->firstPole);
    if (place->lastRowIsPole != 0)
        onDatum = CHOOSE(row != place->cellsY, onDatum, place->lastPole);
    return raisedBy(place, onDatum, heightMetres);
}

/// Brings a column of a globe into its lattice.
FUNCTION Whole wrappedColumn(const LatticePlace *place, Whole column)
{
    if (place->wraps == 0 || !ANY(column < 0 || column >= place->cellsX))
        return column;
    const Whole rest = CHOOSE(column < 0, -1 - column, column) % place->cellsX;
    return CHOOSE(column < 0, place->cellsX - 1 - rest, rest);
}
