// Turns the triangles that the samples show into one lit fragment for each pixel.

#include "backends/kernels/terrain_sun.h"

/// Items run through the picture in blocks of 8×4 pixels, so that neighbouring lanes read the same
/// heights. Returns a pixel's index, or -1.
FUNCTION int pixelOfItem(const Viewport *viewport, uint item, int *x, int *y)
{
    const uint across = (uint)(viewport->width + 7) / 8;
    *x = (int)(item / 32 % across * 8 + item % 8);
    *y = (int)(item / 32 / across * 4 + item / 8 % 4);
    return *x < viewport->width && *y < viewport->height ? *y * viewport->width + *x : -1;
}

FUNCTION uint upperHalfOf(float value)
{
    return (floatBits(value) + 0x8000U) & 0xffff0000U;
}

FUNCTION uint pairOf(float first, float second)
{
    return upperHalfOf(first) >> 16 | upperHalfOf(second);
}

FUNCTION uint lightUnits(float light)
{
    return (uint)clampFloat(light * (float)LIGHT_SCALE + 0.5F, 0, 65535);
}

/// The samples of a pixel that show its main piece of ground.
typedef struct {
    uint mask;
    uint otherMask;
    int sample; ///< one of them
    float x;    ///< their centre, in the pixel
    float y;
    float depth;
    float otherDepth;
} Coverage;

/// Where a ridge stands before farther ground, the pixel belongs to the one that has more samples.
FUNCTION Coverage coverageOf(const Viewport *viewport, GLOBAL const uint *depths)
{
    float nearest = 0;
    float farthest = 1;
    for (int i = 0; i < viewport->samples; ++i) {
        const float depth = bitsToFloat(depths[i]);
        nearest = max(nearest, depth);
        farthest = depth > 0 ? min(farthest, depth) : farthest;
    }
    // A piece is at most as deep as 16 pixels are wide, or as floats can tell.
    const int isSplit = nearest - farthest > nearest * max(16 / viewport->focalPixels, 2e-6F);
    const float parting = isSplit ? 0.5F * (nearest + farthest) : 0;
    int nearLead = 0;
    for (int i = 0; i < viewport->samples; ++i)
        nearLead += depths[i] == 0 ? 0 : bitsToFloat(depths[i]) > parting ? 1 : -1;

    Coverage coverage = {0, 0, 0, 0, 0, 0, nearLead >= 0 ? farthest : nearest};
    float count = 0;
    for (int i = 0; i < viewport->samples; ++i) {
        if (depths[i] == 0)
            continue;
        if ((bitsToFloat(depths[i]) > parting) != (nearLead >= 0)) {
            coverage.otherMask |= 1U << i;
            continue;
        }
        coverage.mask |= 1U << i;
        coverage.sample = i;
        count += 1;
        coverage.x += (sampleX(viewport, i) - coverage.x) / count;
        coverage.y += (sampleY(viewport, i) - coverage.y) / count;
        coverage.depth += (bitsToFloat(depths[i]) - coverage.depth) / count;
    }
    return coverage;
}

/// A triangle's weights for its three corners at a place on the screen, and their changes in a
/// pixel.
typedef struct {
    Float3 at;
    Float3 perX;
    Float3 perY;
} Weights;

FUNCTION Weights weightsAt(Float3 a, Float3 b, Float3 c, float x, float y)
{
    const Float3 xs = float3Of(a.x - x * a.z, b.x - x * b.z, c.x - x * c.z);
    const Float3 ys = float3Of(a.y - y * a.z, b.y - y * b.z, c.y - y * c.z);
    const Float3 zs = float3Of(a.z, b.z, c.z);
    const Float3 ones = float3Of(1, 1, 1);
    const Float3 areas = cross3(xs, ys);
    const float scale = 1 / dot3(areas, ones);
    Weights weights = {scaled3(areas, scale), cross3(ys, zs), cross3(zs, xs)};
    weights.perX = scaled3(plusScaled(weights.perX, weights.at, -dot3(weights.perX, ones)), scale);
    weights.perY = scaled3(plusScaled(weights.perY, weights.at, -dot3(weights.perY, ones)), scale);
    // Seen edge on, a triangle has no weights.
    if (!(dot3(weights.at, weights.at) < 2)) {
        const Weights middle = {scaled3(ones, 1.0F / 3), {0, 0, 0}, {0, 0, 0}};
        return middle;
    }
    return weights;
}

/// From the first corner's value, so that a large one loses no digits.
FUNCTION float changeBy(Float3 weights, float a, float b, float c)
{
    return weights.y * (b - a) + weights.z * (c - a);
}

FUNCTION float shownValue(const LatticePlace *place, const Lighting *light, Float3 up,
                          Float3 gradient, int level)
{
    const float degrees = 57.2957795F;
    if (light->shows == SHOWS_SLOPE)
        return degrees * atan(sqrt(dot3(gradient, gradient)));
    if (light->shows != SHOWS_ASPECT)
        return (float)level;
    const Float3 east = cross3(place->pole, up);
    const float noAspect = 500;
    return dot3(gradient, gradient) == 0
               ? noAspect
               : 180 + degrees * atan2(dot3(gradient, east), dot3(gradient, cross3(up, east)));
}

/// Writes the fragments of one terrain, and those of no terrain. `lit` is the terrain on its body,
/// where it is drawn flat under the Sun of a date; else it lies as `place` does. Light goes by its
/// exaggeration.
KERNEL(lightGround, Viewport viewport, LatticePlace place, LatticePlace lit, TerrainPart part,
       Lighting light, GLOBAL const Float3 *knots, GLOBAL const Float3 *litKnots,
       GLOBAL const float *tiles, GLOBAL const int *tileSlots, GLOBAL const PyramidLevel *levels,
       GLOBAL const float *overview, GLOBAL const TilePatches *drawn,
       GLOBAL const WallPiece *pieces, GLOBAL const uint *depths, GLOBAL const uint *triangles,
       GLOBAL GroundFragment *fragments, uint items)
{
    const Pyramid pyramid = {tiles, tileSlots, levels, part.topLevel};
    FOR_EACH_ITEM (item, items) {
        int x;
        int y;
        const int pixel = pixelOfItem(&viewport, item, &x, &y);
        if (pixel < 0)
            continue;
        const Coverage coverage = coverageOf(&viewport, depths + pixel * viewport.samples);
        const uint triangle = triangles[pixel * viewport.samples + coverage.sample] - 1;
        const uint fan = triangle >> FAN_SHIFT;
        if (triangle == ~0U)
            fragments[pixel].cover = 0;
        if (fan < part.firstFan || fan >= part.endFan)
            continue;

        const int k = (int)(triangle & 7);
        const int isWall = fan >= part.firstWallFan;
        int meshLevel = 0;
        MeshVertex corners[3];
        if (isWall) {
            GLOBAL const WallPiece *piece = pieces + (fan - part.firstWallFan);
            UNROLL
            for (int i = 0; i < 3; ++i)
                corners[i] = wallVertex(&viewport, &place, &part, knots, &pyramid, piece, k, i);
        } else {
            const int isRim = fan >= part.firstRimFan;
            const uint index =
                isRim ? (fan - part.firstRimFan) / RIM_FANS : (fan - part.firstFan) / PATCH_FANS;
            const Patch patch = drawn[index / TILE_NODES].patches[index % TILE_NODES];
            const int inPatch = (int)((fan - part.firstFan) % (isRim ? RIM_FANS : PATCH_FANS));
            meshLevel = (int)(patch.columnAndLevel >> 24);
            UNROLL
            for (int i = 0; i < 3; ++i)
                corners[i] =
                    patchVertex(&viewport, &place, &part, knots, tiles, overview, patch,
                                isRim ? rimCorner(inPatch, k, i) : fanCorner(inPatch, k, i));
        }
        const MeshVertex a = corners[0];
        const MeshVertex b = corners[1];
        const MeshVertex c = corners[2];

        // From the sample that hit the triangle to the centre of them all, unless that runs away.
        const float sx = viewport.left + (float)x + sampleX(&viewport, coverage.sample);
        const float sy = viewport.bottom + (float)y + sampleY(&viewport, coverage.sample);
        const Weights weights = weightsAt(a.seen, b.seen, c.seen, sx, sy);
        const Float3 shift =
            plusScaled(scaled3(weights.perX, coverage.x - sampleX(&viewport, coverage.sample)),
                       weights.perY, coverage.y - sampleY(&viewport, coverage.sample));
        const int isVoid = coverage.depth <= VOID_DEPTH_SCALE;
        const float ahead = viewport.near / coverage.depth * (isVoid ? VOID_DEPTH_SCALE : 1);
        const float recession = fabs(changeBy(shift, a.seen.z, b.seen.z, c.seen.z));
        const float furthest = 4 * ahead / viewport.focalPixels;
        const Float3 at = plusScaled(weights.at, shift, furthest / max(recession, furthest));

        GroundFragment fragment;
        fragment.depth = coverage.depth;
        fragment.column = a.column + changeBy(at, a.column, b.column, c.column);
        fragment.row = a.row + changeBy(at, a.row, b.row, c.row);
        const float columnsPerX = changeBy(weights.perX, a.column, b.column, c.column);
        const float rowsPerX = changeBy(weights.perX, a.row, b.row, c.row);
        const float columnsPerY = changeBy(weights.perY, a.column, b.column, c.column);
        const float rowsPerY = changeBy(weights.perY, a.row, b.row, c.row);
        fragment.cellsPerX = pairOf(columnsPerX, rowsPerX);
        fragment.cellsPerY = pairOf(columnsPerY, rowsPerY);
        fragment.cover = coverage.mask | coverage.otherMask << 4 | (uint)part.terrain << 8
                         | upperHalfOf(coverage.otherDepth / coverage.depth - 1);

        const CellPoint point =
            cellPointAt(&place, place.anchorColumn, place.anchorRow, fragment.column, fragment.row);
        const float range = rangeOf(&viewport, scaled3(float3Of(sx, sy, 1), ahead));
        const float detail = detailAt(&part, range);
        const float fade = light.fades ? fadeAt(detail) : 0;
        const Ground ground = groundAt(&place, &pyramid, point, (int)detail, fade);
        const float height =
            validOr(ground.height, a.height + changeBy(at, a.height, b.height, c.height));
        fragment.height = isVoid                          ? bitsToFloat(0x7fc00000U)
                          : isWall && k == FLOOR_TRIANGLE ? ground.height
                                                          : height;

        LevelPlane plane = levelPlaneAt(&place, knots, point);
        const Float3 gradient =
            plusScaled(scaled3(plane.perMetreX, ground.riseX), plane.perMetreY, ground.riseY);
        const float perX = ground.riseX * columnsPerX + ground.riseY * rowsPerX;
        const float perY = ground.riseX * columnsPerY + ground.riseY * rowsPerY;
        // No contour follows the heights that are made up beside a void.
        const float change = ground.height == ground.height ? sqrt(perX * perX + perY * perY) : 0;
        fragment.value = upperHalfOf(change)
                         | (uint)(128 * shownValue(&place, &light, plane.up, gradient, meshLevel));

        const float steepening =
            lit.exaggeration
            * min(ground.relief, max(ground.relief * range / light.fullReliefRange, 1.0F));
        const float upright = rsqrt(1 + dot3(gradient, gradient) * steepening * steepening);
        const float open = light.skyLevels > 0
                               ? openSkyAt(&place, &pyramid, &plane, point, height, (int)detail,
                                           light.skyLevels, fade, steepening)
                               : 0.45F + 0.55F * upright * upright;
        if (lit.isCurved != place.isCurved)
            plane = levelPlaneAt(&lit, litKnots, point);
        const Sunward sun = sunwardAt(&light, &plane);
        const float climb = ground.riseX * sun.columnsPerMetre + ground.riseY * sun.rowsPerMetre;
        float sunlight = max((sun.sine - sun.cosine * climb * steepening) * upright, 0.0F);
        sunlight = (sunlight + light.fill * open) * (isWall ? 0.6F : 1.0F);
        float skylight = open;
        if (light.isByDate) {
            const HorizonEye eye = {height * lit.exaggeration, lit.curvature};
            sunlight *= sunAbove(&light, sun, horizonDip(eye, light.lowest));
            // Twilight lasts until the Sun is six degrees down.
            const float day = clampFloat((sun.sine + 0.11F) / 0.31F, 0, 1);
            skylight *= light.night + (0.97F - light.night) * day * day * (3 - 2 * day);
        }
        fragment.light =
            lightUnits(sunlight * sun.modelling) | lightUnits(skylight * sun.modelling) << 16;
        fragments[pixel] = fragment;
    }
}

/// Deepens the shade of one terrain's pixels, from 0 to 1, by the shadows of a caster: itself, or
/// another terrain that `maps[mapIndex]` finds. The light's highest and lift are the caster's. If
/// the lit terrain replaces a part of the caster, the ray starts at its edge.
KERNEL(castShadows, Viewport viewport, LatticePlace place, LatticePlace lit, int terrain,
       Lighting light, GLOBAL const Float3 *knots, GLOBAL const Float3 *litKnots,
       LatticePlace caster, TerrainPart casterPart, int mapIndex, int isReplaced,
       GLOBAL const LatticeMap *maps, GLOBAL const float *entries, GLOBAL const float *tiles,
       GLOBAL const int *tileSlots, GLOBAL const PyramidLevel *levels,
       GLOBAL const GroundFragment *fragments, GLOBAL float *shades, uint items)
{
    const Pyramid pyramid = {tiles, tileSlots, levels, casterPart.topLevel};
    FOR_EACH_ITEM (item, items) {
        int x;
        int y;
        const int pixel = pixelOfItem(&viewport, item, &x, &y);
        if (pixel < 0 || (fragments[pixel].cover & 15) == 0
            || (fragments[pixel].cover >> 8 & 255) != (uint)terrain)
            continue;
        const GroundFragment fragment = fragments[pixel];
        if ((fragment.light & 0xffff) == 0)
            shades[pixel] = 1;
        if (shades[pixel] == 1 || fragment.height != fragment.height)
            continue;
        CellPoint point =
            cellPointAt(&place, place.anchorColumn, place.anchorRow, fragment.column, fragment.row);
        const LevelPlane plane = levelPlaneAt(&lit, litKnots, point);
        const Sunward sun = sunwardAt(&light, &plane);
        const Float3 seen =
            scaled3(float3Of(viewport.left + (float)x + 0.5F, viewport.bottom + (float)y + 0.5F, 1),
                    viewport.near / fragment.depth);
        const int level = (int)detailAt(&casterPart, rangeOf(&viewport, seen));
        // The series for the curvature holds to 30°.
        HorizonLeg ray = {point.dx,         point.dy, sun.columnsPerMetre,
                          sun.rowsPerMetre, 0,        0.5F / max(lit.curvature, 1e-9F),
                          light.highest,    0};
        float height = fragment.height;
        if (mapIndex < 0) {
            height = validOr(heightOf(levelPointOf(&place, &pyramid, point, level)), height);
        } else {
            if (isReplaced) {
                HorizonLeg own = ray;
                own.column += (float)point.column;
                own.row += (float)point.row;
                ray.nearMetres =
                    horizonClipped(own, (float)place.cellsX, (float)place.cellsY).farMetres;
            }
            const Surface surface = surfaceAt(&place, knots, point.column, point.row, 0, 0);
            const Float3 towards = plusScaled(scaled3(surface.perColumn, sun.columnsPerMetre),
                                              surface.perRow, sun.rowsPerMetre);
            const LatticeMap map = maps[mapIndex];
            const Float3 start = mappedPoint(&map, entries, seen);
            const Float3 next = mappedPoint(
                &map, entries, plusScaled(seen, seenStep(&viewport, towards), map.stepMetres));
            if (!(fabs(next.x - start.x) + fabs(next.y - start.y) > 0))
                continue;
            point.column = (int)floor(start.x);
            point.row = (int)floor(start.y);
            ray.column = start.x - floor(start.x);
            ray.row = start.y - floor(start.y);
            ray.columnsPerMetre = (next.x - start.x) / map.stepMetres;
            ray.rowsPerMetre = (next.y - start.y) / map.stepMetres;
        }
        const float cellMetres =
            (float)(1 << level)
            / max(max(fabs(ray.columnsPerMetre), fabs(ray.rowsPerMetre)), 1e-12F);
        ray.nearMetres = max(ray.nearMetres, 0.25F * cellMetres);
        const HorizonEye eye = {height * lit.exaggeration + light.lift * cellMetres, lit.curvature};
        const float spread = spreadOfSun(&light, sun);
        const float skyline = skylineOf(&caster, &pyramid, point.column, point.row, eye, ray, level,
                                        slopeOfSun(sun) - spread, slopeOfSun(sun) + spread);
        shades[pixel] = max(shades[pixel], 1 - sunAbove(&light, sun, skyline));
    }
}

/// Dims each fragment's sunlight. With several samples to a pixel, its neighbours' shade counts
/// too, which smooths the edges of shadows that are sharper than a pixel.
KERNEL(applyShadows, Viewport viewport, GLOBAL const float *shades,
       GLOBAL GroundFragment *fragments)
{
    FOR_EACH_ITEM (pixel, viewport.width * viewport.height) {
        const int x = (int)pixel % viewport.width;
        const int y = (int)pixel / viewport.width;
        float shade = shades[pixel];
        if (viewport.samples > 1 && x > 0 && y > 0 && x + 1 < viewport.width
            && y + 1 < viewport.height)
            shade = 0.375F * shade
                    + 0.15625F
                          * (shades[pixel - 1] + shades[pixel + 1] + shades[pixel - viewport.width]
                             + shades[pixel + viewport.width]);
        if (shade > 0 && (fragments[pixel].cover & 15) != 0) {
            const uint light = fragments[pixel].light;
            fragments[pixel].light =
                (light & 0xffff0000U) | (uint)((float)(light & 0xffff) * (1 - shade) + 0.5F);
        }
    }
}
