// One instance is one patch: 33×33 vertices, numbered 64 to the row.

#include "resources/shaders/terrain_place.glsl"
#ifndef DEPTH_ONLY
#define VARYING out
#include "resources/shaders/terrain_varyings.glsl"
#endif

struct Node {
    float low;
    float high;
    float error;
    uint flags;
};
layout(std430, binding = 0) readonly buffer Nodes { Node nodes[]; };

// Patch, of backends/kernels/terrain_types.h.
layout(location = 0) in ivec4 instance;

uniform mat4 toClip;

void main()
{
    ivec2 corner = instance.xy & 0xffffff;
    int level = instance.x >> 24;
    int stitches = instance.y >> 24;

    // Beside a coarser patch, each odd vertex of the side falls on the even one before it.
    ivec2 index = ivec2(gl_VertexID & 63, gl_VertexID >> 6);
    bool onEast = index.x == patchCells || corner.x + (index.x << level) >= cells.x;
    int sides = stitches & ((index.x == 0 ? 1 : 0) | (onEast ? 2 : 0) | (index.y == 0 ? 4 : 0)
                            | (index.y == patchCells ? 8 : 0));
    index &= ivec2((sides & 12) != 0 ? ~1 : ~0, (sides & 3) != 0 ? ~1 : ~0);

    ivec2 lattice = min(corner + (index << level), cells);
    ivec2 texel = ((corner >> level) & (tileCells - 1)) + 1 + ((lattice - corner + (1 << level) - 1) >> level);
    float height = texelFetch(tiles, ivec3(texel, instance.z), 0).r;
#ifdef HOLES
    // A triangle with a missing corner is clipped away.
    gl_ClipDistance[0] = isnan(height) ? -1e9 : 1.0;
    if (isnan(height))
        height = nodes[instance.w].low;
#endif

    vec3 position = positionOf(lattice, height);
    gl_Position = toClip * vec4(position, 1.0);

#ifndef DEPTH_ONLY
    ivec2 offset = lattice - anchor;
#ifdef WRAPS
    int twiceOffset = 2 * (corner.x - anchor.x);
    offset.x += twiceOffset < -cells.x ? cells.x : twiceOffset > cells.x ? -cells.x : 0;
#endif
    meshPoint = vec3(offset, height);
#ifdef CURVED
    meshPosition = position;
#endif
#ifdef HAS_FOOTPRINT
    pixelCells = vec2(offset);
#endif
#ifdef BY_LEVEL
    patchLevel = level;
#endif
#endif
}
