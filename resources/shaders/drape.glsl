// All that lies on a terrain: rasters, a measured tint and vectors. GroundDrapes binds it.

// Premultiplied sRGB: what light falls on, and what keeps its colour. Each has lost what the other
// hides of it, so they add up.
struct Drape {
    vec4 shaded;
    vec4 plain;
};

Drape over(Drape top, Drape below)
{
    float open = max(1.0 - top.shaded.a - top.plain.a, 0.0);
    return Drape(top.shaded + below.shaded * open, top.plain + below.plain * open);
}

Drape drapeIn(vec4 color, bool isShaded)
{
    return isShaded ? Drape(color, vec4(0.0)) : Drape(vec4(0.0), color);
}

uniform float drapeSharpness; // the widest texel that is used, in pixels

const int drapeTexels = 256;
const int drapeBorder = 4;
const int drapeTableSide = 64;
const int drapeNoLevel = 1000;

// The layer of a tile, -1 if it is clear, or -2 if it is not there. As in drape_tiles.cpp.
int drapeSlot(isampler2D table, ivec3 key)
{
    uint hash = (uint(key.x) * 0x9e3779b1u ^ uint(key.y) * 0x85ebca6bu ^ uint(key.z) * 0xc2b2ae35u) * 0x27d4eb2fu;
    for (uint i = hash >> 20;; ++i) {
        ivec4 entry = texelFetch(table, ivec2(i, i / drapeTableSide) & (drapeTableSide - 1), 0);
        if (entry.xyz == key || entry.x == drapeNoLevel)
            return entry.w;
    }
}

// From the tile of this level, or of the next that is there. `axes` are those of the pixel.
vec4 drapeLevel(isampler2D table, sampler2DArray tiles, inout int level, int top, ivec2 cell, vec2 fraction, mat2 axes)
{
    int slot = -2;
    vec2 inTile;
    for (; level <= top; ++level) {
        int shift = level + 8;
        vec2 fine = fraction * exp2(float(-shift));
        ivec2 tile = shift >= 0 ? cell >> shift : (cell << -shift) + ivec2(fine);
        inTile = shift >= 0 ? vec2(cell - (tile << shift)) * exp2(float(-shift)) + fine : fract(fine);
        slot = drapeSlot(table, ivec3(level, tile));
        if (slot != -2)
            break;
    }
    if (slot < 0)
        return vec4(0.0);
    const float perTexel = 1.0 / float(drapeTexels + 2 * drapeBorder);
    vec3 place = vec3((inTile * float(drapeTexels) + float(drapeBorder)) * perTexel, slot);
    // Bilinear filtering already spans most of a texel.
    for (int i = 0; i < 2; ++i) {
        float span = length(axes[i]);
        axes[i] *= clamp(span * exp2(float(-level)) - 0.8, 0.0, 8.0) * perTexel / max(span, 1e-20);
    }
    vec3 a = vec3(axes * vec2(0.375, 0.125), 0.0);
    vec3 b = vec3(axes * vec2(0.125, -0.375), 0.0);
    return 0.25 * (textureLod(tiles, place + a, 0.0) + textureLod(tiles, place - a, 0.0)
                   + textureLod(tiles, place + b, 0.0) + textureLod(tiles, place - b, 0.0));
}

// Premultiplied sRGB. `levels` are the finest and the top one.
vec4 drapeAt(isampler2D table, sampler2DArray tiles, ivec2 levels, ivec2 cell, vec2 fraction, mat2 axes)
{
    float detail = log2(max(max(length(axes[1]), 0.25 * length(axes[0])) * drapeSharpness, 1e-12));
    int level = clamp(int(floor(detail)), levels.x, levels.y);
    vec4 color = drapeLevel(table, tiles, level, levels.y, cell, fraction, axes);
    float coarser = smoothstep(0.65, 1.0, detail - float(level));
    if (coarser > 0.0 && ++level <= levels.y)
        color = mix(color, drapeLevel(table, tiles, level, levels.y, cell, fraction, axes), coarser);
    return color;
}

// The long and the short axis of the ellipse that a pixel is on the grid.
mat2 drapeAxes(mat2 footprint)
{
    float size = max(length(footprint[0]) + length(footprint[1]), 1e-20);
    mat2 unit = footprint / size;
    mat2 m = unit * transpose(unit);
    float half_ = 0.5 * (m[0][0] - m[1][1]);
    float spread = length(vec2(half_, m[0][1]));
    vec2 way = normalize(half_ >= 0.0 ? vec2(half_ + spread + 1e-12, m[0][1]) : vec2(m[0][1], spread - half_));
    float major = sqrt(0.5 * (m[0][0] + m[1][1]) + spread + 1e-12);
    return mat2(way * major, vec2(-way.y, way.x) * abs(determinant(unit)) / major) * size;
}

// DRAPE_SETS has a bit for each that is there: shaded and plain rasters, then vectors.
#ifdef DRAPE_SETS
layout(binding = 4) uniform isampler2D drapeTables[4];
layout(binding = 8) uniform sampler2DArray drapeTiles[4];
uniform ivec2 drapeLevels[4];
#define SET_AT(i) ((DRAPE_SETS >> i & 1) == 0 ? vec4(0.0) : drapeAt(drapeTables[i], drapeTiles[i], drapeLevels[i], cell + 1, fraction, axes))
#else
#define SET_AT(i) vec4(0.0)
#endif

#ifdef DRAPE_TINT
layout(binding = 12) uniform samplerBuffer tintValues;
layout(binding = 13) uniform sampler2D tintColors;
uniform ivec2 tintCorner;
uniform ivec2 tintSize;
uniform float tintSpacing;
uniform float tintTurn; // the columns round a globe, or 0
uniform vec2 tintRange;
uniform bool isTintShaded;

float tintValue(ivec2 index)
{
    index = clamp(index, ivec2(0), tintSize - 1);
    return texelFetch(tintValues, index.y * tintSize.x + index.x).r;
}

vec4 tintAt(ivec2 cell, vec2 fraction)
{
    vec2 place = vec2(cell - tintCorner) + fraction;
    if (tintTurn > 0.0)
        place.x = mod(place.x + 0.5 * tintSpacing, tintTurn) - 0.5 * tintSpacing;
    place /= tintSpacing;
    if (any(lessThan(place, vec2(-0.5))) || any(greaterThan(place, vec2(tintSize) - 0.5)))
        return vec4(0.0);
    ivec2 index = ivec2(floor(place));
    vec2 t = fract(place);
    float value = mix(mix(tintValue(index), tintValue(index + ivec2(1, 0)), t.x),
                      mix(tintValue(index + ivec2(0, 1)), tintValue(index + 1), t.x), t.y);
    if (isnan(value))
        value = tintValue(ivec2(floor(place + 0.5)));
    if (isnan(value))
        return vec4(0.0);
    float share = clamp((value - tintRange.x) / (tintRange.y - tintRange.x), 0.0, 1.0);
    vec4 color = textureLod(tintColors, vec2((share * 255.0 + 0.5) / 256.0, 0.5), 0.0);
    return vec4(color.rgb * color.a, color.a);
}
#endif

// At the grid position cell + fraction. `footprint` is the position's change from one pixel to the
// next.
Drape drapeOf(ivec2 cell, vec2 fraction, mat2 footprint)
{
    cell += ivec2(floor(fraction));
    fraction = min(fract(fraction), 0.9999999);
    mat2 axes = drapeAxes(footprint);
    Drape drape = Drape(SET_AT(0), SET_AT(1));
#ifdef DRAPE_TINT
    drape = over(drapeIn(tintAt(cell, fraction), isTintShaded), drape);
#endif
    return over(Drape(SET_AT(2), SET_AT(3)), drape);
}
