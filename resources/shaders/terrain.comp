// Colours the fragments that backends/kernels/terrain_light.cl wrote for one terrain, and blends
// them over the scene. Some cards run compute shaders far faster than fragment shaders.

#include "resources/shaders/drape.glsl"
#include "resources/shaders/eclipse.glsl"
#include "resources/shaders/orbit_screen.glsl"
#include "resources/shaders/orbit_sky.glsl"
#include "resources/shaders/terrain_paint.glsl"

layout(local_size_x = 128) in; // a row of four bricks
layout(binding = 0) uniform usamplerBuffer fragments;
layout(binding = 2) uniform sampler2D backdropDepths;
layout(binding = 0, rgba8) uniform restrict image2D scene;
layout(binding = 1, r32f) uniform restrict writeonly image2D groundDepths;

// As in backends/kernels/terrain_picture_types.h.
const int Depth = 0, Column = 1, Row = 2, CellsPerX = 3, CellsPerY = 4, Height = 5, Value = 6, Light = 7, Cover = 8;

struct Fragment {
    float depth;
    float height;
    uint value;
};

uniform ivec2 firstPixel; // of the fragments, in the target
uniform ivec2 size;       // of the fragments, with an apron of one pixel
uniform uint terrain;
uniform ivec2 anchor; // in the grid
uniform int firstGridRow;
uniform int columnsPerTurn; // 0 but for a globe
uniform float contourInterval;
uniform vec3 sunlight;
uniform vec3 skylight;
uniform float eyeHeight;
uniform float hazePerMetre;
uniform mat3 eyeToBody; // to the body-fixed frame, in an eclipse
uniform vec3 eyeOnBody;
uniform float voidOpacity; // of the hatching

const float voidDepthScale = 5.42101086e-20; // VOID_DEPTH_SCALE

vec2 pairIn(uint word)
{
    return uintBitsToFloat(uvec2(word << 16, word & 0xffff0000u));
}

int fragmentAt(ivec2 at)
{
    int brick = (at.y >> 2) * ((size.x + 7) >> 3) + (at.x >> 3);
    return brick * 9 * 32 + (at.x & 4) * 4 + (at.y & 3) * 4 + (at.x & 3);
}

uint wordOf(int fragment, int word)
{
    return texelFetch(fragments, fragment + 32 * word).r;
}

float floatOf(int fragment, int word)
{
    return uintBitsToFloat(wordOf(fragment, word));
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

// Premultiplied.
vec4 colorAt(int index, vec2 pixel, out float depth)
{
    Fragment fragment = Fragment(floatOf(index, Depth), floatOf(index, Height), wordOf(index, Value));
    vec2 place = vec2(floatOf(index, Column), floatOf(index, Row));
    ivec2 cell = anchor + ivec2(floor(place));
    cell.x += cell.x < 0 ? columnsPerTurn : cell.x >= columnsPerTurn ? -columnsPerTurn : 0;
    mat2 footprint = mat2(pairIn(wordOf(index, CellsPerX)), pairIn(wordOf(index, CellsPerY)));
    bool isVoid = isnan(fragment.height);
    fragment.height = isVoid ? 0.0 : fragment.height;
    fragment.depth /= fragment.depth <= voidDepthScale ? voidDepthScale : 1.0;

    vec3 albedo = albedoOf(fragment);
    Drape drape = drapeIn(vec4(encoded(albedo), 1.0), GROUND_IS_SHADED);
    if (isVoid) {
        float line = lineCoverage((pixel.x + pixel.y) / (7.0 * pointPixels), 0.2 / pointPixels, 0.7 * pointPixels);
        drape = drapeIn(vec4(vec3(0.72 - 0.2 * line), 1.0) * voidOpacity, false);
    }
#ifdef DRAPE_STACK
    // Layers are blended as they are displayed, like those of a GIS.
    drape = over(drapeOf(cell, fract(place), footprint), drape);
    albedo = decoded(drape.shaded.rgb / max(drape.shaded.a, 1e-4));
#endif
    float opacity = isVoid ? drape.shaded.a + drape.plain.a : 1.0;

    float left = isVoid ? 1.0 : leftByLines(fragment, vec2(cell) + fract(place), footprint);
    vec2 light = unpackUnorm2x16(wordOf(index, Light)) * (65535.0 / 16384.0);
#ifdef ECLIPSE
    albedo *= eclipseLight(eyeOnBody + eyeToBody * rayThrough(pixel) * (near / fragment.depth), fragment.height);
#endif
    vec3 lit = displayed(albedo * left * (sunlight * light.x + skylight * light.y));
#ifdef HAZE
    lit = throughHaze(lit, fragment, pixel);
#endif
    depth = fragment.depth;
    return clamp(vec4(lit * drape.shaded.a + drape.plain.rgb * pow(left, 1.0 / 2.2), opacity), 0.0, 1.0);
}

void main()
{
    int item = int(gl_GlobalInvocationID.x);
    ivec2 at = ivec2((item >> 4) * 4 + (item & 3), int(gl_WorkGroupID.y) * 4 + (item >> 2 & 3));
    if (any(equal(at, ivec2(0))) || any(greaterThanEqual(at, size - 1)))
        return;
    ivec2 pixel = firstPixel + at;
    int index = fragmentAt(at);
    uint cover = wordOf(index, Cover);
    if ((cover & 15u) == 0u)
        return;

    // The pixel's own ground, and then any other, which a neighbour shows.
    vec4 sum = vec4(0.0);
    float later = 0.0; // the share that a later terrain will take of it
    bool isOwn = true;
    uint quarters = cover & 15u;
    uint owner = cover >> 8 & 255u;
    do {
        float share = 0.25 * float(quarters);
        later += owner > terrain ? share : 0.0;
        if (owner == terrain) {
            float depth;
            vec4 color = colorAt(index, vec2(pixel) + 0.5 + tileOrigin, depth);
#ifdef HAS_BACKDROP
            color *= float(depth > texelFetch(backdropDepths, pixel, 0).r);
#endif
            sum += share * color;
            if (isOwn && color.a > 0.0)
                imageStore(groundDepths, pixel, vec4(depth));
        }
        quarters = isOwn ? cover >> 4 & 15u : 0u;
        isOwn = false;
        if (quarters != 0u) {
            int neighbour = int(cover >> 16);
            index = fragmentAt(at + ivec2(neighbour % 3, neighbour / 3) - 1);
            owner = wordOf(index, Cover) >> 8 & 255u;
        }
    } while (quarters != 0u);
    if (sum.a == 0.0)
        return;
    sum /= 1.0 - later;
    if (sum.a < 1.0)
        sum += (1.0 - sum.a) * imageLoad(scene, pixel);
    imageStore(scene, pixel, sum);
}
