// Turns the triangles that the samples show into one lit fragment for each pixel.

#define BUILD_FOR_EACH_VECTOR_WIDTH
#define BUILD_IN_GANGS
#include "backends/kernels/terrain_sun.h"

typedef struct {
    Whole x;
    Whole y;
} Pixel;

FUNCTION int bricksAcross(const Viewport *viewport)
{
    return (viewport->width + BRICK_WIDTH - 1) / BRICK_WIDTH;
}

/// Of the gang that starts at an item. A brick is two squares, and may overhang the viewport.
FUNCTION Pixel pixelOfItem(const Viewport *viewport, int first)
{
    const int brick = first / BRICK_PIXELS;
    const Whole item = gangFrom(first);
    const Pixel pixel = {brick % bricksAcross(viewport) * BRICK_WIDTH + (item & 3)
                             + (item >> 2 & 4),
                         brick / bricksAcross(viewport) * BRICK_HEIGHT + (item >> 2 & 3)};
    return pixel;
}

/// Of the nearest pixel in the viewport.
FUNCTION Whole itemAt(const Viewport *viewport, Whole x, Whole y)
{
    x = min(max(x, 0), viewport->width - 1);
    y = min(max(y, 0), viewport->height - 1);
    return ((y >> 2) * bricksAcross(viewport) + (x >> 3)) * BRICK_PIXELS + (x & 4) * 4 + (y & 3) * 4
           + (x & 3);
}

#define WORD_OF(item, word)                                                                        \
    ((((item) >> 5) * FRAGMENT_WORDS + (word)) * BRICK_PIXELS + ((item) & (BRICK_PIXELS - 1)))

/// Words of a fragment lie too far apart for a CPU to see them coming.
#define FETCH_LATER_FRAGMENTS(item)                                                                \
    for (int word = 0; word < FRAGMENT_WORDS; ++word)                                              \
    FETCH_AHEAD(fragments[WORD_OF((item) + 2 * BRICK_PIXELS, word)])

FUNCTION Whole upperHalfOf(Real value)
{
    return ((bitsOf(value) >> 15) + 1) >> 1 << 16;
}

FUNCTION Whole pairOf(Real first, Real second)
{
    return (upperHalfOf(first) >> 16 & 0xffff) | upperHalfOf(second);
}

FUNCTION Whole lightUnits(Real light)
{
    return toWhole(clampFloat(light * asReal(LIGHT_SCALE) + 0.5F, 0, 65535));
}

/// What a pixel's four samples show. With one sample, all four are that.
typedef struct {
    Real depth[4];
    Whole triangle[4]; ///< one more than its number, so that 0 is none
} Hits;

#ifdef HITS_ARE_TEXTURES
// Triangles, then depths.
layout(binding = 0) uniform sampler2D oneSample[2];
layout(binding = 2) uniform sampler2DMS fourSamples[2];
#define HIT(k, i)                                                                                  \
    (isOne ? texelFetch(oneSample[k], ivec2(x, y), 0) : texelFetch(fourSamples[k], ivec2(x, y), i))
#endif

FUNCTION Hits hitsAt(const Viewport *viewport, GLOBAL const float *hits, Pixel pixel)
{
    const Whole x = min(pixel.x, viewport->width - 1);
    const Whole y = min(pixel.y, viewport->height - 1);
    const bool isOne = viewport->samples == 1;
    Hits found;
#ifdef HITS_ARE_TEXTURES
    for (int i = 0; i < 4; ++i) {
        found.depth[i] = HIT(1, i).r;
        found.triangle[i] = int(packUnorm4x8(HIT(0, i)));
    }
#else
    for (int k = 0; k < GANG; k += 2)
        FETCH_AHEAD(
            hits[2 * (MEMBER(y * viewport->width + x, k) + 2 * BRICK_WIDTH) * viewport->samples]);
    UNROLL
    for (int i = 0; i < 4; i += 2) {
        const Four two =
            FOUR_AT(hits, 2 * (y * viewport->width + x) * viewport->samples, isOne ? 0 : 2 * i);
        found.triangle[i] = bitsOf(two.at[0]);
        found.depth[i] = two.at[1];
        found.triangle[i + 1] = bitsOf(isOne ? two.at[0] : two.at[2]);
        found.depth[i + 1] = isOne ? two.at[1] : two.at[3];
    }
#endif
    return found;
}

/// The samples of a pixel that show its main piece of ground.
typedef struct {
    Whole count;
    Whole otherCount;
    Whole triangle; ///< of one of them, or -1
    Real sampleX;   ///< of that one, in the pixel
    Real sampleY;
    Real x; ///< their centre
    Real y;
    Real depth;
    Real otherDepth;
} Coverage;

/// Where a ridge stands before farther ground, the pixel belongs to the one that has more samples.
FUNCTION Coverage coverageOf(const Viewport *viewport, Hits found)
{
    Real nearest = 0;
    Real farthest = 1;
    UNROLL
    for (int i = 0; i < 4; ++i) {
        nearest = max(nearest, found.depth[i]);
        farthest = CHOOSE(found.depth[i] > 0, min(farthest, found.depth[i]), farthest);
    }
    // A piece is at most as deep as 16 pixels are wide, or as floats can tell.
    const Truth isSplit = nearest - farthest > nearest * max(16 / viewport->focalPixels, 2e-6F);
    const Real parting = CHOOSE(isSplit, 0.5F * (nearest + farthest), 0.0F);
    Whole all = 0;
    Whole nearer = 0;
    UNROLL
    for (int i = 0; i < 4; ++i) {
        all += toWhole(found.depth[i] > 0);
        nearer += toWhole(found.depth[i] > parting);
    }
    const Truth isFar = 2 * nearer < all;
    const Real base = CHOOSE(isFar, farthest, nearest);
    Coverage coverage = {CHOOSE(isFar, all - nearer, nearer), 0, -1, 0, 0, 0, 0, 0,
                         CHOOSE(isFar, nearest, farthest)};
    coverage.otherCount = all - coverage.count;
    UNROLL
    for (int i = 0; i < 4; ++i) {
        const Truth isOwn = found.depth[i] > 0 && (found.depth[i] > parting) != isFar;
        coverage.triangle = CHOOSE(isOwn, found.triangle[i] - 1, coverage.triangle);
        coverage.sampleX = CHOOSE(isOwn, sampleX(viewport, i), coverage.sampleX);
        coverage.sampleY = CHOOSE(isOwn, sampleY(viewport, i), coverage.sampleY);
        coverage.x += CHOOSE(isOwn, sampleX(viewport, i), 0.0F);
        coverage.y += CHOOSE(isOwn, sampleY(viewport, i), 0.0F);
        coverage.depth += CHOOSE(isOwn, found.depth[i] - base, 0.0F);
    }
    const Real share = 1 / asReal(max(coverage.count, 1));
    coverage.x *= share;
    coverage.y *= share;
    coverage.depth = base + coverage.depth * share;
    return coverage;
}

typedef struct {
    MeshVertex corners[3];
    Real level; ///< of its patch
} Facet;

/// Triangles that share a patch, or a side of its rim, share a key. A wall's has its own.
FUNCTION Whole keyOf(const TerrainPart *part, Whole triangle)
{
    const Whole fan = triangle >> FAN_SHIFT;
    return triangle
           & CHOOSE(fan < part->firstRimFan, -(PATCH_FANS << FAN_SHIFT),
                    CHOOSE(fan < part->firstWallFan, -(PATCH_CELLS << FAN_SHIFT), -1));
}

FUNCTION Facet facetOf(const Viewport *viewport, const LatticePlace *place, const TerrainPart *part,
                       GLOBAL const Float3 *knots, const Pyramid *pyramid,
                       GLOBAL const float *overview, GLOBAL const TilePatches *drawn,
                       GLOBAL const WallPiece *pieces, int key, Whole triangle)
{
    const int fan = key >> FAN_SHIFT;
    Facet facet;
    facet.level = 0;
    if (fan >= part->firstWallFan) {
        const WallPiece piece = pieces[fan - part->firstWallFan];
        UNROLL
        for (int k = 0; k < 3; ++k)
            facet.corners[k] = wallVertex(viewport, place, part, knots, pyramid, piece, key & 7, k);
        return facet;
    }
    const bool isRim = fan >= part->firstRimFan;
    const int index =
        isRim ? (fan - part->firstRimFan) / RIM_FANS : (fan - part->firstFan) / PATCH_FANS;
    const Patch patch = drawn[index / TILE_NODES].patches[index % TILE_NODES];
    const Whole inPatch = triangle >> FAN_SHIFT & (isRim ? PATCH_CELLS - 1 : PATCH_FANS - 1);
    facet.level = asReal(levelOfPatch(patch));
    UNROLL
    for (int k = 0; k < 3; ++k)
        facet.corners[k] =
            patchVertex(viewport, place, part, knots, pyramid->tiles, overview, patch,
                        isRim ? rimCorner(fan / PATCH_CELLS % SIDES, inPatch, triangle & 3, k)
                              : fanCorner(inPatch, triangle & 7, k));
    return facet;
}

/// A triangle's weights for its three corners at a place on the screen, and their changes in a
/// pixel.
typedef struct {
    Real3 at;
    Real3 perX;
    Real3 perY;
} Weights;

FUNCTION Weights weightsAt(Real3 a, Real3 b, Real3 c, Real x, Real y)
{
    const Real3 xs = float3Of(a.x - x * a.z, b.x - x * b.z, c.x - x * c.z);
    const Real3 ys = float3Of(a.y - y * a.z, b.y - y * b.z, c.y - y * c.z);
    const Real3 zs = float3Of(a.z, b.z, c.z);
    const Real3 ones = float3Of(1, 1, 1);
    const Real3 areas = cross3(xs, ys);
    const Real scale = 1 / dot3(areas, ones);
    Weights weights = {scaled3(areas, scale), cross3(ys, zs), cross3(zs, xs)};
    weights.perX = scaled3(plusScaled(weights.perX, weights.at, -dot3(weights.perX, ones)), scale);
    weights.perY = scaled3(plusScaled(weights.perY, weights.at, -dot3(weights.perY, ones)), scale);
    // Seen edge on, a triangle has no weights.
    const Weights middle = {scaled3(ones, 1.0F / 3), {0, 0, 0}, {0, 0, 0}};
    return CHOOSE(dot3(weights.at, weights.at) < 2, weights, middle);
}

/// From the first corner's value, so that a large one loses no digits.
FUNCTION Real changeBy(Real3 weights, Real a, Real b, Real c)
{
    return weights.y * (b - a) + weights.z * (c - a);
}

FUNCTION Real shownValue(const LatticePlace *place, const Lighting *light, Real3 up, Real3 gradient,
                         Real level)
{
    const float degrees = 57.2957795F;
    if (light->shows == SHOWS_SLOPE)
        return degrees * atan2(sqrt(dot3(gradient, gradient)), 1.0F);
    if (light->shows != SHOWS_ASPECT)
        return level;
    const Real3 east = cross3(place->pole, up);
    const float noAspect = 500;
    return CHOOSE(dot3(gradient, gradient) == 0, noAspect,
                  180 + degrees * atan2(dot3(gradient, east), dot3(gradient, cross3(up, east))));
}

/// Writes the fragments of one terrain, and those of no terrain. `lit` is the terrain on its body,
/// where it is drawn flat under the Sun of a date; else it lies as `place` does. Light goes by its
/// exaggeration, and the knots are its own.
KERNEL(lightGround, Viewport viewport, LatticePlace place, LatticePlace lit, TerrainPart part,
       Lighting light, GLOBAL const Float3 *knots, GLOBAL const float *tiles,
       GLOBAL const int *tileSlots, GLOBAL const PyramidLevel *levels, GLOBAL const float *overview,
       GLOBAL const TilePatches *drawn, GLOBAL const WallPiece *pieces, GLOBAL const float *hits,
       GLOBAL int *fragments, int items)
{
    const Pyramid pyramid = {tiles, tileSlots, levels, part.topLevel};
    FOR_EACH_GANG (item, items) {
        FETCH_LATER_FRAGMENTS(item);
        const Pixel pixel = pixelOfItem(&viewport, item);
        const Coverage coverage = coverageOf(&viewport, hitsAt(&viewport, hits, pixel));
        if (ANY(coverage.triangle < 0)) {
            STORE_GANG(fragments[WORD_OF(item, FRAGMENT_DEPTH)], coverage.triangle < 0, 0);
            STORE_GANG(fragments[WORD_OF(item, FRAGMENT_COVER)], coverage.triangle < 0, 0);
        }
        const Truth isOwn = coverage.triangle >= part.firstFan << FAN_SHIFT
                            && coverage.triangle < part.endFan << FAN_SHIFT;
        if (!ANY(isOwn))
            continue;

        const Whole triangle = CHOOSE(isOwn, coverage.triangle, FIRST_OF(isOwn, coverage.triangle));
        const Real depth = CHOOSE(isOwn, coverage.depth, FIRST_OF(isOwn, coverage.depth));
        Facet facet;
        BY_DISTINCT(facet, key, keyOf(&part, triangle),
                    facetOf(&viewport, &place, &part, knots, &pyramid, overview, drawn, pieces, key,
                            triangle));
        const MeshVertex a = facet.corners[0];
        const MeshVertex b = facet.corners[1];
        const MeshVertex c = facet.corners[2];

        // From the sample that hit the triangle to the centre of them all, unless that runs away.
        const Real sx = viewport.left + asReal(pixel.x) + coverage.sampleX;
        const Real sy = viewport.bottom + asReal(pixel.y) + coverage.sampleY;
        const Weights weights = weightsAt(a.seen, b.seen, c.seen, sx, sy);
        const Real3 shift = plusScaled(scaled3(weights.perX, coverage.x - coverage.sampleX),
                                       weights.perY, coverage.y - coverage.sampleY);
        const Truth isVoid = depth <= VOID_DEPTH_SCALE;
        const Real ahead = viewport.near / depth * CHOOSE(isVoid, VOID_DEPTH_SCALE, 1.0F);
        const Real recession = fabs(changeBy(shift, a.seen.z, b.seen.z, c.seen.z));
        const Real furthest = 4 * ahead / viewport.focalPixels;
        const Real3 at = plusScaled(weights.at, shift, furthest / max(recession, furthest));

        const Real column = a.column + changeBy(at, a.column, b.column, c.column);
        const Real row = a.row + changeBy(at, a.row, b.row, c.row);
        const Real columnsPerX = changeBy(weights.perX, a.column, b.column, c.column);
        const Real rowsPerX = changeBy(weights.perX, a.row, b.row, c.row);
        const Real columnsPerY = changeBy(weights.perY, a.column, b.column, c.column);
        const Real rowsPerY = changeBy(weights.perY, a.row, b.row, c.row);
        STORE_GANG(fragments[WORD_OF(item, FRAGMENT_DEPTH)], isOwn, bitsOf(depth));
        STORE_GANG(fragments[WORD_OF(item, FRAGMENT_COLUMN)], isOwn, bitsOf(column));
        STORE_GANG(fragments[WORD_OF(item, FRAGMENT_ROW)], isOwn, bitsOf(row));
        STORE_GANG(fragments[WORD_OF(item, FRAGMENT_CELLS_PER_X)], isOwn,
                   pairOf(columnsPerX, rowsPerX));
        STORE_GANG(fragments[WORD_OF(item, FRAGMENT_CELLS_PER_Y)], isOwn,
                   pairOf(columnsPerY, rowsPerY));
        STORE_GANG(fragments[WORD_OF(item, FRAGMENT_COVER)], isOwn,
                   coverage.count | coverage.otherCount << 4 | part.terrain << 8
                       | upperHalfOf(coverage.otherDepth / depth - 1));

        const CellPoint point =
            cellPointAt(&place, place.anchorColumn, place.anchorRow, column, row);
        const Real range = rangeOf(&viewport, scaled3(float3Of(sx, sy, 1), ahead));
        const Real detail = detailAt(&part, range);
        const Real fade = fadeAt(detail) * asReal(light.fades);
        Ground ground;
        BY_DISTINCT(ground, level, toWhole(detail), groundAt(&place, &pyramid, point, level, fade));
        const Real height =
            validOr(ground.height, a.height + changeBy(at, a.height, b.height, c.height));
        const Truth isWall = triangle >= part.firstWallFan << FAN_SHIFT;
        const Truth isFloor = isWall && (triangle & 7) == FLOOR_TRIANGLE;
        STORE_GANG(fragments[WORD_OF(item, FRAGMENT_HEIGHT)], isOwn,
                   bitsOf(CHOOSE(isVoid, NO_NUMBER, CHOOSE(isFloor, ground.height, height))));

        LevelPlane plane = levelPlaneAt(&place, knots, point);
        const Real3 gradient =
            plusScaled(scaled3(plane.perMetreX, ground.riseX), plane.perMetreY, ground.riseY);
        const Real perX = ground.riseX * columnsPerX + ground.riseY * rowsPerX;
        const Real perY = ground.riseX * columnsPerY + ground.riseY * rowsPerY;
        // No contour follows the heights that are made up beside a void.
        const Real change = CHOOSE(isNan(ground.height), 0.0F, sqrt(perX * perX + perY * perY));
        STORE_GANG(fragments[WORD_OF(item, FRAGMENT_VALUE)], isOwn,
                   upperHalfOf(change)
                       | (toWhole(128 * shownValue(&place, &light, plane.up, gradient, facet.level))
                          & 0xffff));

        const Real steepening =
            lit.exaggeration
            * min(ground.relief, max(ground.relief * range / light.fullReliefRange, 1.0F));
        const Real upright = rsqrt(1 + dot3(gradient, gradient) * steepening * steepening);
        Real open = 0.45F + 0.55F * upright * upright;
        if (light.skyLevels > 0) {
            BY_DISTINCT(open, level, toWhole(detail),
                        openSkyAt(&place, &pyramid, &plane, point, height, level, light.skyLevels,
                                  fade, steepening));
        }
        if (lit.isCurved != place.isCurved)
            plane = levelPlaneAt(&lit, knots, point);
        const Sunward sun = sunwardAt(&light, &plane);
        const Real climb = ground.riseX * sun.columnsPerMetre + ground.riseY * sun.rowsPerMetre;
        Real sunlight = max((sun.sine - sun.cosine * climb * steepening) * upright, 0.0F);
        sunlight = (sunlight + light.fill * open) * CHOOSE(isWall, 0.6F, 1.0F);
        Real skylight = open;
        if (light.isByDate != 0) {
            const HorizonEye eye = {height * lit.exaggeration, lit.curvature};
            sunlight *= sunAbove(&light, sun, horizonDip(eye, light.lowest));
            // Twilight lasts until the Sun is six degrees down.
            const Real day = clampFloat((sun.sine + 0.11F) / 0.31F, 0, 1);
            skylight *= light.night + (0.97F - light.night) * day * day * (3 - 2 * day);
        }
        STORE_GANG(fragments[WORD_OF(item, FRAGMENT_LIGHT)], isOwn,
                   lightUnits(sunlight * sun.modelling)
                       | lightUnits(skylight * sun.modelling) << 16);
    }
}

/// Deepens the shade of one terrain's pixels, from 0 to 1, by the shadows of a caster: itself, or
/// another terrain that `maps[mapIndex]` finds. The light's highest and lift are the caster's. If
/// the lit terrain replaces a part of the caster, the ray starts at its edge.
KERNEL(castShadows, Viewport viewport, LatticePlace place, LatticePlace lit, int terrain,
       Lighting light, GLOBAL const Float3 *knots, LatticePlace caster, TerrainPart casterPart,
       int mapIndex, int isReplaced, GLOBAL const LatticeMap *maps, GLOBAL const float *entries,
       GLOBAL const float *tiles, GLOBAL const int *tileSlots, GLOBAL const PyramidLevel *levels,
       GLOBAL const int *fragments, GLOBAL float *shades, int items)
{
    const Pyramid pyramid = {tiles, tileSlots, levels, casterPart.topLevel};
    FOR_EACH_GANG (item, items) {
        FETCH_LATER_FRAGMENTS(item);
        const Whole cover = LOAD_GANG(fragments[WORD_OF(item, FRAGMENT_COVER)]);
        const Truth isOwn = (cover & 15) != 0 && (cover >> 8 & 255) == terrain;
        if (!ANY(isOwn))
            continue;
        const Truth isDark = (LOAD_GANG(fragments[WORD_OF(item, FRAGMENT_LIGHT)]) & 0xffff) == 0;
        const Real shade = CHOOSE(isDark, 1.0F, LOAD_GANG(shades[item]));
        STORE_GANG(shades[item], isOwn && isDark, 1.0F);
        Real height = realOf(LOAD_GANG(fragments[WORD_OF(item, FRAGMENT_HEIGHT)]));
        Truth isLit = isOwn && shade < 1 && !isNan(height);
        if (!ANY(isLit))
            continue;

        const Real3 own = float3Of(realOf(LOAD_GANG(fragments[WORD_OF(item, FRAGMENT_COLUMN)])),
                                   realOf(LOAD_GANG(fragments[WORD_OF(item, FRAGMENT_ROW)])),
                                   realOf(LOAD_GANG(fragments[WORD_OF(item, FRAGMENT_DEPTH)])));
        const Real3 spot = CHOOSE(
            isLit, own,
            float3Of(FIRST_OF(isLit, own.x), FIRST_OF(isLit, own.y), FIRST_OF(isLit, own.z)));
        CellPoint point = cellPointAt(&place, place.anchorColumn, place.anchorRow, spot.x, spot.y);
        const LevelPlane plane = levelPlaneAt(&lit, knots, point);
        const Sunward sun = sunwardAt(&light, &plane);
        const Pixel pixel = pixelOfItem(&viewport, item);
        const Real3 seen = scaled3(float3Of(viewport.left + asReal(pixel.x) + 0.5F,
                                            viewport.bottom + asReal(pixel.y) + 0.5F, 1),
                                   viewport.near / spot.z);
        const Whole level = toWhole(detailAt(&casterPart, rangeOf(&viewport, seen)));
        // The series for the curvature holds to 30°.
        HorizonLeg ray = {point.dx,         point.dy, sun.columnsPerMetre,
                          sun.rowsPerMetre, 0,        0.5F / max(lit.curvature, 1e-9F),
                          light.highest,    0};
        if (mapIndex < 0) {
            Real inLevel = 0;
            BY_DISTINCT(inLevel, same, level, heightAt(&place, &pyramid, point, same));
            height = validOr(inLevel, height);
        } else {
            if (isReplaced != 0) {
                HorizonLeg whole = ray;
                whole.column += asReal(point.column);
                whole.row += asReal(point.row);
                ray.nearMetres =
                    horizonClipped(whole, asReal(place.cellsX), asReal(place.cellsY)).farMetres;
            }
            const Surface surface = surfaceAt(&place, knots, point.column, point.row, 0, 0);
            const Real3 towards = plusScaled(scaled3(surface.perColumn, sun.columnsPerMetre),
                                             surface.perRow, sun.rowsPerMetre);
            const LatticeMap map = maps[mapIndex];
            const MappedPoint start = mappedPoint(&map, entries, seen);
            const MappedPoint next = mappedPoint(
                &map, entries, plusScaled(seen, seenStep(&viewport, towards), map.stepMetres));
            isLit = isLit && start.isInTable && next.isInTable
                    && fabs(next.column - start.column) + fabs(next.row - start.row) > 0;
            point.column = toWhole(floor(start.column));
            point.row = toWhole(floor(start.row));
            ray.column = start.column - floor(start.column);
            ray.row = start.row - floor(start.row);
            ray.columnsPerMetre = (next.column - start.column) / map.stepMetres;
            ray.rowsPerMetre = (next.row - start.row) / map.stepMetres;
        }
        if (!ANY(isLit))
            continue;
        const Real cellMetres =
            asReal(1 << level)
            / max(max(fabs(ray.columnsPerMetre), fabs(ray.rowsPerMetre)), 1e-12F);
        ray.nearMetres = max(ray.nearMetres, 0.25F * cellMetres);
        ray.farMetres = CHOOSE(isLit, ray.farMetres, 0.0F);
        const HorizonEye eye = {height * lit.exaggeration + light.lift * cellMetres, lit.curvature};
        const Real spread = spreadOfSun(&light, sun);
        const Real skyline = skylineOf(&caster, &pyramid, point.column, point.row, eye, ray, level,
                                       slopeOfSun(sun) - spread, slopeOfSun(sun) + spread);
        STORE_GANG(shades[item], isLit, max(shade, 1 - sunAbove(&light, sun, skyline)));
    }
}

/// Dims each fragment's sunlight. With several samples to a pixel, its neighbours' shade counts
/// too, which smooths the edges of shadows that are sharper than a pixel. Its samples on other
/// ground take the fragment of the neighbour that is nearest to that in depth.
KERNEL(finishGround, Viewport viewport, int hasShadows, GLOBAL const float *shades,
       GLOBAL int *fragments, int items)
{
    FOR_EACH_GANG (item, items) {
        FETCH_LATER_FRAGMENTS(item);
        const Whole cover = LOAD_GANG(fragments[WORD_OF(item, FRAGMENT_COVER)]);
        const Truth isGround = (cover & 15) != 0;
        if (!ANY(isGround))
            continue;
        const Pixel pixel = pixelOfItem(&viewport, item);
        if (hasShadows != 0) {
            Real shade = LOAD_GANG(shades[item]);
            if (viewport.samples > 1)
                shade = 0.375F * shade
                        + 0.15625F
                              * (AT(shades, itemAt(&viewport, pixel.x - 1, pixel.y))
                                 + AT(shades, itemAt(&viewport, pixel.x + 1, pixel.y))
                                 + AT(shades, itemAt(&viewport, pixel.x, pixel.y - 1))
                                 + AT(shades, itemAt(&viewport, pixel.x, pixel.y + 1)));
            if (ANY(isGround && shade > 0)) {
                const Whole light = LOAD_GANG(fragments[WORD_OF(item, FRAGMENT_LIGHT)]);
                STORE_GANG(fragments[WORD_OF(item, FRAGMENT_LIGHT)], isGround,
                           (light & ~0xffff)
                               | toWhole(asReal(light & 0xffff) * (1 - shade) + 0.5F));
            }
        }
        const Truth isSplit = (cover & 0xf0) != 0;
        if (!ANY(isSplit))
            continue;
        const Real depth = realOf(LOAD_GANG(fragments[WORD_OF(item, FRAGMENT_DEPTH)]))
                           * (1 + realOf(cover & ~0xffff));
        Whole best = 4;
        Real least = 2;
        for (int i = 0; i < 9; ++i) {
            const Whole neighbour = itemAt(&viewport, pixel.x + i % 3 - 1, pixel.y + i / 3 - 1);
            const Real other = realOf(AT(fragments, WORD_OF(neighbour, FRAGMENT_DEPTH)));
            const Truth isBetter = other > 0 && fabs(other - depth) < least;
            least = CHOOSE(isBetter, fabs(other - depth), least);
            best = CHOOSE(isBetter, i, best);
        }
        STORE_GANG(fragments[WORD_OF(item, FRAGMENT_COVER)], isSplit,
                   (cover & 0xffff) | best << 16);
    }
}
