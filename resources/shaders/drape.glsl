// All that lies on a terrain: images, values and vectors. GroundDrapes binds it.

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

// In the tile of this level, or of the next that is there: the texel and the layer.
vec3 drapePlace(isampler2D table, inout int level, int top, ivec2 cell, vec2 fraction)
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
    return vec3(inTile * float(drapeTexels) + float(drapeBorder), slot);
}

// `axes` are those of the pixel.
vec4 drapeLevel(isampler2D table, sampler2DArray tiles, inout int level, int top, ivec2 cell, vec2 fraction, mat2 axes)
{
    vec3 place = drapePlace(table, level, top, cell, fraction);
    if (place.z < 0.0)
        return vec4(0.0);
    const float perTexel = 1.0 / float(drapeTexels + 2 * drapeBorder);
    place.xy *= perTexel;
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

layout(binding = 3) uniform sampler2D drapeColors;
uniform int drapeHidden; // the sheet that a swipe takes away
uniform float drapeTurn; // the columns round a globe, or 0

// Blends the four values round a place before it colours them. `known` is 0 for a missing one.
// `scale` has the lowest value, the colours for each unit, the opacity, and 1 if low values hide
// plus 2 if the first two are of logarithms plus 4 for each break between classes. The breaks are
// the colours' fourth channel.
vec4 colorOfValues(vec4 values, vec4 known, vec2 share, int sheet, vec4 scale)
{
    vec4 weights = known * vec4(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec4(vec2(1.0 - share.y), vec2(share.y));
    float weight = dot(weights, vec4(1.0));
    // About one of them, so that equal values blend to exactly that.
    float first = known.x > 0.0 ? values.x : known.y > 0.0 ? values.y : known.z > 0.0 ? values.z : values.w;
    float value = first + dot(weights, values - first) / max(weight, 1e-9);
    float place = ((mod(scale.w, 4.0) >= 2.0 ? log(max(value, 1e-37)) : value) - scale.x) * scale.y;
    if (weight < 1e-6 || (mod(scale.w, 2.0) > 0.0 && place <= 0.0))
        return vec4(0.0);
    place = scale.w >= 4.0 ? 0.0 : place;
    for (int i = 0; i < int(scale.w) / 4; ++i)
        place += float(value >= texelFetch(drapeColors, ivec2(i, sheet), 0).a);
    return vec4(texelFetch(drapeColors, ivec2(clamp(place, 0.0, 255.0), sheet), 0).rgb, 1.0) * weight * scale.z;
}

// The texels of these tiles are the bits of floats, and 0 where there is no value.
vec4 valuesAt(isampler2D table, sampler2DArray tiles, ivec2 levels, int sheet, vec4 scale, ivec2 cell, vec2 fraction, mat2 axes)
{
    float detail = log2(max(max(length(axes[1]), 0.5 * length(axes[0])) * drapeSharpness, 1e-12));
    int level = clamp(int(floor(detail)), levels.x, levels.y);
    vec3 place = drapePlace(table, level, levels.y, cell, fraction) - vec3(0.5, 0.5, 0.0);
    if (place.z < 0.0)
        return vec4(0.0);
    uvec4 bits;
    for (int i = 0; i < 4; ++i)
        bits[i] = packUnorm4x8(texelFetch(tiles, ivec3(place) + ivec3(i & 1, i >> 1, 0), 0));
    return colorOfValues(uintBitsToFloat(bits), vec4(notEqual(bits, uvec4(0u))), fract(place.xy), sheet, scale);
}

// `size` has the columns, the rows, and the cells from one value to the next.
vec4 sharedAt(samplerBuffer grid, ivec2 corner, vec3 size, int sheet, vec4 scale, ivec2 cell, vec2 fraction)
{
    vec2 place = vec2(cell - corner) + fraction;
    if (drapeTurn > 0.0)
        place.x = mod(place.x + 0.5 * size.z, drapeTurn) - 0.5 * size.z;
    place /= size.z;
    if (any(lessThan(place, vec2(-0.5))) || any(greaterThan(place, size.xy - 0.5)))
        return vec4(0.0);
    vec4 values;
    for (int i = 0; i < 4; ++i) {
        ivec2 index = clamp(ivec2(floor(place)) + ivec2(i & 1, i >> 1), ivec2(0), ivec2(size.xy) - 1);
        values[i] = texelFetch(grid, index.y * int(size.x) + index.x).r;
    }
    vec4 color = colorOfValues(mix(values, vec4(0.0), isnan(values)), vec4(not(isnan(values))), fract(place), sheet, scale);
    // A missing value ends at the edge of its cell.
    return color.a < 0.5 * scale.z ? vec4(0.0) : color * (scale.z / max(color.a, 1e-9));
}

// GroundDrapes lists its sheets in DRAPE_SAMPLERS, and from the bottom up in DRAPE_STACK.
#define TILED_SAMPLERS(i, unit) layout(binding = unit) uniform sampler2DArray drapeTiles##i; layout(binding = unit + 1) uniform isampler2D drapeTable##i; uniform ivec2 drapeLevels##i; uniform vec4 drapeScale##i;
#define SHARED_SAMPLERS(i, unit) layout(binding = unit) uniform samplerBuffer drapeGrid##i; uniform ivec2 drapeCorner##i; uniform vec3 drapeSize##i; uniform vec4 drapeScale##i;
#define LAY(i, color, isShaded) if (i != drapeHidden) drape = over(drapeIn(color, isShaded), drape);
#define PAINTED(i, isShaded) LAY(i, drapeAt(drapeTable##i, drapeTiles##i, drapeLevels##i, cell + 1, fraction, axes), isShaded)
#define VALUES(i, isShaded) LAY(i, valuesAt(drapeTable##i, drapeTiles##i, drapeLevels##i, i, drapeScale##i, cell + 1, fraction, axes), isShaded)
#define SHARED(i, isShaded) LAY(i, sharedAt(drapeGrid##i, drapeCorner##i, drapeSize##i, i, drapeScale##i, cell, fraction), isShaded)
#ifdef DRAPE_STACK
DRAPE_SAMPLERS
#endif

// At the grid position cell + fraction. `footprint` is the position's change from one pixel to the
// next.
Drape drapeOf(ivec2 cell, vec2 fraction, mat2 footprint)
{
    cell += ivec2(floor(fraction));
    fraction = min(fract(fraction), 0.9999999);
    mat2 axes = drapeAxes(footprint);
    Drape drape = Drape(vec4(0.0), vec4(0.0));
#ifdef DRAPE_STACK
    DRAPE_STACK
#endif
    return drape;
}
