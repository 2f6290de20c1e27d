// Height and slope under a pixel, from the level whose cells are about a pixel wide, however coarse
// the mesh is there.

#include "resources/shaders/terrain_place.glsl"

layout(std430, binding = 1) readonly buffer TileSlots { int tileSlots[]; };

uniform ivec2 levelTiles[16]; // the index of a level's first tile, and its tiles to the row
uniform float levelRelief[16]; // what shading multiplies a level's slopes by
uniform int topLevel;
uniform float finestRange; // level L serves from 2^L times this distance

struct Ground {
    float height; // NaN beside missing data
    vec2 rise;    // metres for each column and row
    float relief;
};

vec2 validOr(vec2 value, vec2 other)
{
    return mix(value, other, isnan(value));
}

// Interpolates the central differences at the corners of a cell. Each argument is a pair of
// samples, one from either side of the cell, in order along the axis.
float riseAlong(vec2 before, vec2 first, vec2 second, vec2 after, vec2 t)
{
    vec2 within = second - first;
    within = validOr(within, validOr(within.yx, vec2(0.0)));
    vec2 rise = 0.5 * (within + mix(validOr(first - before, within), validOr(after - second, within), t.x));
    return mix(rise.x, rise.y, t.y);
}

Ground groundOfLevel(int level, ivec2 cell, vec2 fraction)
{
    int slot = -1;
    for (--level; slot < 0 && level < topLevel;) {
        ++level;
        ivec2 tile = cell >> (level + 8);
        slot = tileSlots[levelTiles[level].x + tile.y * levelTiles[level].y + tile.x];
    }
    ivec2 first = cell >> level << level;
    vec2 t = (vec2(cell - first) + fraction) / vec2(min(ivec2(1 << level), cells - first));

    // A gather's components are (0,1), (1,1), (1,0) and (0,0).
    vec3 place = vec3(vec2(((cell >> level) & (tileCells - 1)) + 1) / tileSide, slot);
    vec4 a = textureGather(tiles, place);
    vec4 b = textureGatherOffset(tiles, place, ivec2(2, 0));
    vec4 c = textureGatherOffset(tiles, place, ivec2(0, 2));
    vec4 d = textureGatherOffset(tiles, place, ivec2(2, 2));

    Ground ground;
#ifdef WALL
    // The mesh's own triangles, so that the wall ends at the surface.
    bool joinsAAndD = (((cell.x ^ cell.y) >> level) & 1) == 0;
    float twist = a.y - b.x - c.z + d.w;
    ground.height = a.y + t.x * (b.x - a.y) + t.y * (c.z - a.y)
                    + twist * (joinsAAndD ? min(t.x, t.y) : max(t.x + t.y - 1.0, 0.0));
#else
    ground.height = mix(mix(a.y, b.x, t.x), mix(c.z, d.w, t.x), t.y);
#endif
    ground.rise = vec2(riseAlong(vec2(a.x, c.w), vec2(a.y, c.z), vec2(b.x, d.w), vec2(b.y, d.z), t),
                       riseAlong(vec2(a.z, b.w), vec2(a.y, b.x), vec2(c.z, d.w), vec2(c.y, d.x), t.yx))
                  / float(1 << level);
    ground.relief = levelRelief[level];
    return ground;
}

// The lattice cell that holds a point given in cells from the anchor, and the place within it.
ivec2 cellAt(vec2 offset, out vec2 fraction)
{
    ivec2 cell = anchor + ivec2(floor(offset));
#ifdef WRAPS
    cell.x += cell.x < 0 ? cells.x : 0;
    cell.x -= cell.x >= cells.x ? cells.x : 0;
#endif
    ivec2 inside = clamp(cell, ivec2(0), cells - 1);
    fraction = clamp(fract(offset) + vec2(cell - inside), 0.0, 1.0);
    return inside;
}

Ground groundAt(ivec2 cell, vec2 fraction, float range)
{
    float detail = clamp(log2(range / finestRange), 0.0, float(topLevel));
    Ground ground = groundOfLevel(int(detail), cell, fraction);
#ifndef DRAFT
    // The last third of a level's range fades into the next, so that no arc shows between them.
    float fade = 3.0 * fract(detail) - 2.0;
    if (fade > 0.0) {
        Ground coarser = groundOfLevel(int(detail) + 1, cell, fraction);
        if (!isnan(coarser.height)) {
            ground = Ground(mix(ground.height, coarser.height, fade), mix(ground.rise, coarser.rise, fade),
                            mix(ground.relief, coarser.relief, fade));
        }
    }
#endif
    return ground;
}
