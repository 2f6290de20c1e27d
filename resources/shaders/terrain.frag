// Colours the fragments that backends/kernels/terrain_light.cl wrote for one terrain.

#include "resources/shaders/drape.glsl"
#include "resources/shaders/orbit_screen.glsl"
#include "resources/shaders/orbit_sky.glsl"
#include "resources/shaders/terrain_paint.glsl"

// GroundFragment, of backends/kernels/terrain_picture_types.h.
struct Fragment {
    float depth;
    float column;
    float row;
    uint cellsPerX;
    uint cellsPerY;
    float height;
    uint value;
    uint light;
    uint cover;
};
layout(std430, binding = 0) readonly buffer Fragments { Fragment fragments[]; };

layout(location = 0) out vec4 fragmentColor;

uniform ivec2 firstPixel; // of the fragments, in the target
uniform int rowLength;
uniform uint terrain;
uniform bool drawsEdges;
uniform ivec2 anchor; // in the grid
uniform int firstGridRow;
uniform int columnsPerTurn; // 0 but for a globe
uniform float contourInterval;
uniform vec3 sunlight;
uniform vec3 skylight;
uniform float eyeHeight;
uniform float hazePerMetre;
uniform float voidOpacity; // of the hatching

const float voidDepthScale = 5.42101086e-20; // VOID_DEPTH_SCALE

vec2 pairIn(uint word)
{
    return uintBitsToFloat(uvec2(word << 16, word & 0xffff0000u));
}

// A pixel's samples on other ground take the fragment of the neighbour that is nearest to it in
// depth.
int neighbourLike(int own)
{
    float depth = fragments[own].depth * (1.0 + pairIn(fragments[own].cover).y);
    int best = own;
    float least = 2.0;
    for (int i = 0; i < 9; ++i) {
        int other = own + (i / 3 - 1) * rowLength + i % 3 - 1;
        float miss = abs(fragments[other].depth - depth);
        if ((fragments[other].cover & 15u) != 0u && miss < least) {
            least = miss;
            best = other;
        }
    }
    return best;
}

vec3 albedoOf(Fragment fragment)
{
    float value = float(fragment.value & 0xffffu) / 128.0;
#if defined(BY_HEIGHT)
    return colorOf(fragment.height);
#else
    // Level ground has no aspect.
    return value > 400.0 ? vec3(0.5) : colorOf(value);
#endif
}

// The share of the light that contours and the outlines of patches leave.
float leftByLines(Fragment fragment, vec2 place, mat2 footprint)
{
    float left = 1.0;
#ifdef CONTOURS
    float contour = fragment.height / contourInterval;
    float change = pairIn(fragment.value).y / contourInterval;
    left *= 1.0 - max(0.55 * lineCoverage(contour, change, 0.8 * pointPixels),
                      0.8 * lineCoverage(0.2 * contour, 0.2 * change, 1.4 * pointPixels));
#endif
#ifdef BY_LEVEL
    float patchSize = 32.0 * exp2(float(fragment.value & 0xffffu) / 128.0);
    vec2 patches = (place + vec2(0, firstGridRow)) / patchSize;
    vec2 patchesPerPixel = (abs(footprint[0]) + abs(footprint[1])) / patchSize;
    left *= 1.0 - 0.8 * max(lineCoverage(patches.x, patchesPerPixel.x, pointPixels),
                            lineCoverage(patches.y, patchesPerPixel.y, pointPixels));
#endif
    return left;
}

vec3 encoded(vec3 linear)
{
    return max(min(12.92 * linear, 0.04045), 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055);
}

vec3 decoded(vec3 color)
{
    return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
}

// To sRGB, with a shoulder that keeps the shape of sunlit snow.
vec3 displayed(vec3 linear)
{
    vec3 excess = max(linear - 0.8, 0.0);
    return encoded(linear + 0.2 * excess / (0.2 + excess) - excess);
}

// The air thins with a scale height of 8 km, and scatters blue most.
vec3 throughHaze(vec3 color, Fragment fragment, vec2 pixel)
{
    vec3 ray = rayThrough(pixel);
    float metres = length(ray) * near / fragment.depth;
    float density = exp(-max(eyeHeight + fragment.height, 0.0) / 16000.0);
    vec3 clearness = exp(-metres * density * hazePerMetre * vec3(0.8, 1.0, 1.35));
    vec3 level = normalize(ray - skyUp * dot(ray, skyUp) + 1e-6);
    return mix(skyColor(level), color, clearness);
}

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy) - firstPixel;
    int index = at.y * rowLength + at.x;
    uint samples = fragments[index].cover >> (drawsEdges ? 4 : 0) & 15u;
    if (samples == 0u)
        discard;
    if (drawsEdges)
        index = neighbourLike(index);
    Fragment fragment = fragments[index];
    if ((fragment.cover >> 8 & 255u) != terrain)
        discard;

    vec2 pixel = gl_FragCoord.xy + tileOrigin;
    vec2 place = vec2(fragment.column, fragment.row);
    ivec2 cell = anchor + ivec2(floor(place));
    cell.x += cell.x < 0 ? columnsPerTurn : cell.x >= columnsPerTurn ? -columnsPerTurn : 0;
    mat2 footprint = mat2(pairIn(fragment.cellsPerX), pairIn(fragment.cellsPerY));
    bool isVoid = isnan(fragment.height);
    fragment.height = isVoid ? 0.0 : fragment.height;
    fragment.depth /= fragment.depth <= voidDepthScale ? voidDepthScale : 1.0;

    vec3 albedo = albedoOf(fragment);
    Drape drape = drapeIn(vec4(encoded(albedo), 1.0), GROUND_IS_SHADED);
    if (isVoid) {
        float line = lineCoverage((pixel.x + pixel.y) / (7.0 * pointPixels), 0.2 / pointPixels, 0.7 * pointPixels);
        drape = drapeIn(vec4(vec3(0.72 - 0.2 * line), 1.0) * voidOpacity, false);
    }
#if defined(DRAPE_SETS) || defined(DRAPE_TINT)
    // Layers are blended as they are displayed, like those of a GIS.
    drape = over(drapeOf(cell, fract(place), footprint), drape);
    albedo = decoded(drape.shaded.rgb / max(drape.shaded.a, 1e-4));
#endif
    float opacity = isVoid ? drape.shaded.a + drape.plain.a : 1.0;
    if (opacity == 0.0)
        discard;

    float left = isVoid ? 1.0 : leftByLines(fragment, vec2(cell) + fract(place), footprint);
    vec2 light = vec2(fragment.light & 0xffffu, fragment.light >> 16) / 16384.0;
    vec3 lit = displayed(albedo * left * (sunlight * light.x + skylight * light.y));
#ifdef HAZE
    lit = throughHaze(lit, fragment, pixel);
#endif
    fragmentColor = vec4(lit * drape.shaded.a + drape.plain.rgb * pow(left, 1.0 / 2.2), opacity);
    gl_FragDepth = fragment.depth;
    gl_SampleMask[0] = int(samples);
}
