// Turns the states of small bodies into what a view shows: vertices, a pick and densities.

#include "backends/kernels/orbit_view_types.h"
#include "backends/kernels/orbits/body_states.h"

CONSTANT float cosineOfObliquity = 0.917482062f;
CONSTANT float sineOfObliquity = 0.397777156f;

typedef struct {
    float value[BodyQuantityCount];
    uint orbitClass;
    uint isShown;
} Description;

FUNCTION uint classOf(float a, float e, float q, uint isComet)
{
    if (isComet || a <= 0)
        return ClassComet;
    if (q < 1.3f)
        return ClassNearEarth;
    if (q < 1.666f && a < 3.2f)
        return ClassMarsCrosser;
    if (a < 3.7f)
        return ClassMainBelt;
    if (a < 4.6f)
        return ClassHilda;
    if (a < 5.5f && e < 0.3f)
        return ClassTrojan;
    return a < 30.1f ? ClassCentaur : ClassTransNeptunian;
}

/// Floats are enough for a colour or a bin, once the Sun's state is subtracted.
FUNCTION Description describe(GLOBAL const double *states, GLOBAL const BodyTraits *traits,
                              const BodyFilter *filter, uint body, uint needsInclination)
{
    float s[6];
    UNROLL
    for (int k = 0; k < 6; ++k)
        s[k] = (float)(STATE_AT(states, filter->pitch, PlanePosition + k, body) - filter->sun[k]);
    const float hx = s[1] * s[5] - s[2] * s[4];
    const float hy = s[2] * s[3] - s[0] * s[5];
    const float hz = s[0] * s[4] - s[1] * s[3];
    const float hSquared = hx * hx + hy * hy + hz * hz;
    const float inverseA = 2 / sqrt(s[0] * s[0] + s[1] * s[1] + s[2] * s[2])
                           - (s[3] * s[3] + s[4] * s[4] + s[5] * s[5]) * filter->inverseGm;
    const float semiLatusRectum = hSquared * filter->inverseGm;
    const float e = sqrt(max(1 - semiLatusRectum * inverseA, 0.0f));

    Description d;
    d.value[QuantitySemiMajorAxis] = 1 / inverseA;
    d.value[QuantityEccentricity] = e;
    d.value[QuantityInclination] = 0;
    d.value[QuantityMagnitude] = traits[body].magnitude;
    if (needsInclination || (filter->limited & (1U << QuantityInclination))) {
        const float cosine = (cosineOfObliquity * hz - sineOfObliquity * hy) / sqrt(hSquared);
        d.value[QuantityInclination] = acos(min(max(cosine, -1.0f), 1.0f)) * 57.2957795f;
    }
    d.orbitClass = classOf(1 / inverseA, e, semiLatusRectum / (1 + e), traits[body].isComet);
    d.isShown = !(FLAGS_AT(states, filter->pitch, body) & BodyEnded)
                && (filter->classes & (1U << d.orbitClass));
    UNROLL
    for (int k = 0; k < BodyQuantityCount; ++k) {
        const int isInside = d.value[k] >= filter->low[k] && d.value[k] <= filter->high[k];
        if ((filter->limited & (1U << k)) && !isInside)
            d.isShown = 0;
    }
    return d;
}

/// Moves a position to the ecliptic, at its own longitude and `a` from the Sun.
FUNCTION void moveToSemiMajorAxis(double *position, const BodyFilter *filter, float a)
{
    const float x = (float)(position[0] - filter->sun[0]);
    const float y = (float)(position[1] - filter->sun[1]) * cosineOfObliquity
                    + (float)(position[2] - filter->sun[2]) * sineOfObliquity;
    const float scale = a / sqrt(x * x + y * y);
    position[0] = filter->sun[0] + x * scale;
    position[1] = filter->sun[1] + y * scale * cosineOfObliquity;
    position[2] = filter->sun[2] + y * scale * sineOfObliquity;
}

/// The eye is subtracted and turned in fp64, so a float's error is the same angle at any scale.
FUNCTION BodyVertex seenFrom(GLOBAL const double *states, const BodyFilter *filter,
                             const BodyEye *eye, const Description *d, uint body)
{
    double position[3];
    UNROLL
    for (int k = 0; k < 3; ++k)
        position[k] = STATE_AT(states, filter->pitch, PlanePosition + k, body);
    if (filter->isAtSemiMajorAxis && d->value[QuantitySemiMajorAxis] > 0)
        moveToSemiMajorAxis(position, filter, d->value[QuantitySemiMajorAxis]);
    const double x = position[0] - eye->positionAu[0];
    const double y = position[1] - eye->positionAu[1];
    const double z = position[2] - eye->positionAu[2];
    BodyVertex vertex;
    vertex.x = (float)(eye->axes[0] * x + eye->axes[1] * y + eye->axes[2] * z);
    vertex.y = (float)(eye->axes[3] * x + eye->axes[4] * y + eye->axes[5] * z);
    vertex.z = (float)(eye->axes[6] * x + eye->axes[7] * y + eye->axes[8] * z);
    vertex.color = 0;
    return vertex;
}

FUNCTION uint paletteEntry(const Description *d, const BodyFilter *filter)
{
    if (filter->colorBy == BodyQuantityCount)
        return PaletteRampSize + d->orbitClass;
    float value = 0;
    UNROLL
    for (uint k = 0; k < BodyQuantityCount; ++k)
        value = k == filter->colorBy ? d->value[k] : value;
    if (value != value || (filter->colorBy == QuantitySemiMajorAxis && value <= 0))
        return PaletteUnknown;
    const float place = (value - filter->colorLow) * filter->colorScale;
    return (uint)min(max(place, 0.0f), (float)(PaletteRampSize - 1));
}

/// From 2 at magnitude 18 to 255 at magnitude 5. A comet's magnitude is on another scale.
FUNCTION uint sizeOf(const Description *d)
{
    const float magnitude = d->value[QuantityMagnitude];
    if (magnitude != magnitude || d->orbitClass == ClassComet)
        return 40;
    return (uint)min(max((18 - magnitude) * 19.6f, 2.0f), 255.0f);
}

KERNEL(placeBodies, GLOBAL const double *RESTRICT states, GLOBAL const BodyTraits *RESTRICT traits,
       GLOBAL const uint *RESTRICT palette, BodyFilter filter, BodyEye eye,
       GLOBAL BodyVertex *RESTRICT vertices)
{
    FOR_EACH_ITEM (body, filter.count) {
        const Description d =
            describe(states, traits, &filter, body, filter.colorBy == QuantityInclination);
        BodyVertex vertex = seenFrom(states, &filter, &eye, &d, body);
        const uint style = (sizeOf(&d) & ~1U) | (d.orbitClass > ClassMainBelt);
        if (d.isShown)
            vertex.color = palette[paletteEntry(&d, &filter)] | (style << 24);
        vertices[body] = vertex;
    }
}

/// Marks each class that has a shown body within these slopes of the eye's axis. An item takes a
/// run of bodies, so that few of them meet at the marks.
KERNEL(findClassesInView, GLOBAL const double *states, GLOBAL const BodyTraits *traits,
       BodyFilter filter, BodyEye eye, float slopeX, float slopeY, GLOBAL uint *marks)
{
    FOR_EACH_ITEM (run, (filter.count + BodiesPerClassSearch - 1) / BodiesPerClassSearch) {
        const uint end = min((run + 1) * (uint)BodiesPerClassSearch, filter.count);
        uint found = 0;
        for (uint body = run * BodiesPerClassSearch; body < end; ++body) {
            const Description d = describe(states, traits, &filter, body, 0);
            if (!d.isShown || (found & (1U << d.orbitClass)))
                continue;
            const BodyVertex seen = seenFrom(states, &filter, &eye, &d, body);
            if (fabs(seen.x) <= slopeX * -seen.z && fabs(seen.y) <= slopeY * -seen.z) {
                found |= 1U << d.orbitClass;
                atomicMaxUint(marks + d.orbitClass, 1U);
            }
        }
    }
}

/// Finds the shown body nearest to the ray (rayX, rayY, -1), within `reach` on that plane.
KERNEL(pickBody, GLOBAL const double *states, GLOBAL const BodyTraits *traits, BodyFilter filter,
       BodyEye eye, float rayX, float rayY, float reach, GLOBAL uint *nearest)
{
    FOR_EACH_ITEM (body, filter.count) {
        const Description d = describe(states, traits, &filter, body, 0);
        const BodyVertex vertex = seenFrom(states, &filter, &eye, &d, body);
        const float dx = vertex.x / -vertex.z - rayX;
        const float dy = vertex.y / -vertex.z - rayY;
        const float miss = sqrt(dx * dx + dy * dy) / reach;
        if (vertex.z < 0 && miss < 1 && d.isShown)
            atomicMinUint(nearest, ((uint)(miss * (float)PickSteps) << PickIndexBits) | body);
    }
}

FUNCTION void countInBin(GLOBAL uint *plane, uint column, float fraction)
{
    if (fraction >= 0 && fraction < 1)
        atomicAddUint(plane + (uint)(fraction * (float)DensityRows) * DensityColumns + column, 1U);
}

/// `counts` is two planes, a-e and a-i, each row by row from the least value.
KERNEL(countOrbits, GLOBAL const double *states, GLOBAL const BodyTraits *traits, BodyFilter filter,
       DensityRange range, GLOBAL uint *counts)
{
    FOR_EACH_ITEM (body, filter.count) {
        const Description d = describe(states, traits, &filter, body, 1);
        const float across =
            (d.value[QuantitySemiMajorAxis] - range.lowAu) / (range.highAu - range.lowAu);
        if (!(d.isShown && across >= 0 && across < 1))
            continue;
        const uint column = (uint)(across * (float)DensityColumns);
        countInBin(counts, column, d.value[QuantityEccentricity] / range.highEccentricity);
        countInBin(counts + (uint)DensityColumns * DensityRows, column,
                   d.value[QuantityInclination] / range.highInclination);
    }
}
