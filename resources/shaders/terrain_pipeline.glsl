// Finds the triangle that each sample of the picture shows with the graphics pipeline, in place of
// backends/kernels/terrain_raster.cl. It is written as kernels, to share their mesh.

#include "backends/kernels/terrain_mesh.h"

// The words of `lists`: two indirect draws, and then the patches of each in turn.
enum { PATCH_COUNT = 1, RIM_COUNT = 6, FIRST_LISTED = 9 };
enum { DRAWS_PATCHES, DRAWS_RIMS, DRAWS_WALLS };

KERNEL(listPatches, LatticePlace place, TerrainPart part, GLOBAL const TilePatches *drawn,
       GLOBAL int *lists)
{
    if (LANE >= drawn[GROUP].count)
        return;
    const int index = int(GROUP * LANES + LANE);
    lists[FIRST_LISTED + 2 * atomicAdd(lists[PATCH_COUNT], 1)] = index;
    int triangles = 0;
    for (int side = 0; side < SIDES; ++side)
        triangles += rimTriangles(place, part, drawn[GROUP].patches[LANE], side);
    if (triangles > 0)
        lists[FIRST_LISTED + 2 * atomicAdd(lists[RIM_COUNT], 1) + 1] = index;
}

// With IS_PER_SAMPLE, each sample is tested for voids and cuts.
#if defined(IS_PER_SAMPLE)
#undef sample
#define INTERPOLATED sample
#else
#define INTERPOLATED
#endif
#if defined(ON_VERTICES)
flat out int number; // of the triangle, or of a patch's first
INTERPOLATED out float missing;
#elif defined(ON_FRAGMENTS)
flat in int number;
INTERPOLATED in float missing;
out vec4 hit;
#endif
#define sample sample_

KERNEL(drawTriangles, Viewport viewport, LatticePlace place, TerrainPart part, int draws,
       GLOBAL const Float3 *knots, GLOBAL const float *tiles, GLOBAL const int *tileSlots,
       GLOBAL const PyramidLevel *levels, GLOBAL const float *overview,
       GLOBAL const TilePatches *drawn, GLOBAL const int *lists, GLOBAL const WallPiece *pieces,
       GLOBAL const LatticeMap *maps, GLOBAL const float *entries)
{
#ifdef ON_VERTICES
    const int k = gl_VertexID % 3;
    const int triangle = gl_VertexID / 3;
    MeshVertex vertex;
    bool isDrawn = true;
#ifdef HAS_WALLS
    const Pyramid pyramid = {tiles, tileSlots, levels, part.topLevel};
    const WallPiece piece = pieces[triangle / WALL_TRIANGLES];
    number = ((part.firstWallFan + triangle / WALL_TRIANGLES) << FAN_SHIFT) + triangle % WALL_TRIANGLES;
    isDrawn = hasTriangle(piece, triangle % WALL_TRIANGLES);
    vertex = wallVertex(viewport, place, part, knots, pyramid, piece, triangle % WALL_TRIANGLES, k);
#else
    const int index = lists[FIRST_LISTED + 2 * gl_InstanceID + draws];
    const Patch patch = drawn[index / TILE_NODES].patches[index % TILE_NODES];
    PatchCorner corner = {gl_VertexID % (PATCH_CELLS + 1), gl_VertexID / (PATCH_CELLS + 1), 0, 0};
    number = (part.firstFan + index * PATCH_FANS) << FAN_SHIFT;
    if (draws == DRAWS_RIMS) {
        const int fan = triangle / RIM_TRIANGLES;
        corner = rimCorner(fan / PATCH_CELLS, fan % PATCH_CELLS, triangle % RIM_TRIANGLES, k);
        number = ((part.firstRimFan + index * RIM_FANS + fan) << FAN_SHIFT) + triangle % RIM_TRIANGLES;
        isDrawn = triangle % RIM_TRIANGLES < rimTriangles(place, part, patch, corner.side);
    }
    vertex = patchVertex(viewport, place, part, knots, tiles, overview, patch, corner);
#endif
    const vec3 seen = vec3(vertex.seen.x, vertex.seen.y, vertex.seen.z);
    const vec2 size = vec2(viewport.width, viewport.height);
    const vec2 middle = vec2(viewport.left, viewport.bottom) + 0.5 * size;
    gl_Position = isDrawn ? vec4((seen.xy - middle * seen.z) * 2.0 / size, viewport.near, seen.z)
                          : vec4(0.0, 0.0, -1.0, 1.0);
    missing = float(vertex.isMissing);
#else
    hit = unpackUnorm4x8(uint(number + (draws == DRAWS_PATCHES ? gl_PrimitiveID : 0) + 1));
#ifdef IS_PER_SAMPLE
    const bool isVoid = missing > 0.5;
    const vec2 at = vec2(viewport.left, viewport.bottom) + floor(gl_FragCoord.xy) + gl_SamplePosition;
    const Real3 seen = scaled3(float3Of(at.x, at.y, 1), viewport.near / gl_FragCoord.z);
    if ((isVoid && part.showsVoids == 0) || isCutAway(part, maps, entries, seen))
        discard;
    gl_FragDepth = gl_FragCoord.z * (isVoid ? VOID_DEPTH_SCALE : 1.0);
#endif
#endif
}
