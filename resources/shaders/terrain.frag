#define VARYING in
#include "resources/shaders/terrain_varyings.glsl"

#include "resources/shaders/terrain_ground.glsl"
#include "resources/shaders/terrain_light.glsl"
#include "resources/shaders/terrain_paint.glsl"

layout(location = 0) out vec4 fragmentColor;

uniform vec3 eye;
uniform float focalPixels;
uniform float pixelScale;
uniform float firstGridRow;
uniform float fullReliefRange; // nearer, shading returns to true slopes
uniform float contourInterval;
uniform float chartBearing; // of the chart's y axis, in degrees

#ifdef INSETS
// Four half-spaces for each finer terrain that replaces this one: of directions if CURVED.
uniform vec4 insetSides[32];
uniform int insetSideCount;

bool isReplaced(vec3 position)
{
#ifdef CURVED
    position = normalize(position + vec3(0.0, 0.0, radius));
#endif
    bool isInside = false;
    for (int i = 0; i < insetSideCount; i += 4) {
        mat4 sides = mat4(insetSides[i], insetSides[i + 1], insetSides[i + 2], insetSides[i + 3]);
        isInside = isInside || all(greaterThan(vec4(position, 1.0) * sides, vec4(0.0)));
    }
    return isInside;
}
#endif

// The chart's x, y and up at a point, and the metres from one column and row to the next.
mat3 axesAt(vec2 offset, out vec2 cellMetres)
{
#ifdef CURVED
    vec2 angles = offset * cellStep;
    angles.y = clamp(angles.y, poles.x, poles.y);
    vec2 sine = sin(angles);
    vec2 cosine = cos(angles);
    float sinLatitude = latitude.x * cosine.y + latitude.y * sine.y;
    float cosLatitude = latitude.y * cosine.y - latitude.x * sine.y;
    vec3 pole = vec3(0.0, latitude.y, latitude.x);
    vec3 meridian = vec3(0.0, -latitude.x, latitude.y);
    vec3 outwards = cosine.x * meridian + vec3(sine.x, 0.0, 0.0);
    // Close to a pole, columns are too narrow for their differences to be slopes.
    cellMetres = radius * cellStep * vec2(max(cosLatitude, min(8.0 * abs(cellStep.y), 0.2)), 1.0);
    return mat3(vec3(cosine.x, 0.0, 0.0) - sine.x * meridian,
                cosLatitude * pole - sinLatitude * outwards, cosLatitude * outwards + sinLatitude * pole);
#else
    cellMetres = cellStep;
    return mat3(1.0);
#endif
}

vec3 baseColor(float height, vec2 slope)
{
#if defined(BY_SLOPE)
    return colorOf(degrees(atan(length(slope))));
#elif defined(BY_ASPECT)
    return slope == vec2(0.0) ? vec3(0.5) : colorOf(mod(degrees(atan(-slope.x, -slope.y)) + chartBearing, 360.0));
#elif defined(BY_LEVEL)
    return colorOf(float(patchLevel));
#else
    return colorOf(height);
#endif
}

vec3 albedoAt(ivec2 cell, vec2 fraction, Ground ground, vec2 slope, mat2 footprint)
{
    vec3 albedo = baseColor(ground.height, slope);
#ifdef DRAPE
    vec2 place = (vec2(cell) + fraction + vec2(0.5, 0.5 - firstGridRow)) / gridSize;
    vec4 image = textureGrad(drape, place, footprint[0] / gridSize, footprint[1] / gridSize);
    albedo = albedo * (1.0 - image.a) + image.rgb;
#endif
#ifdef OVERLAY
    vec4 tint = overlayAt(cell, fraction);
    albedo = mix(albedo, tint.rgb, tint.a);
#endif
#ifdef CONTOURS
    float contour = ground.height / contourInterval;
    float change = length(ground.rise * footprint) / contourInterval;
    albedo *= 1.0 - max(0.55 * lineCoverage(contour, change, 0.8 * pixelScale),
                        0.8 * lineCoverage(0.2 * contour, 0.2 * change, 1.4 * pixelScale));
#endif
#ifdef BY_LEVEL
    float patchSize = float(patchCells << patchLevel);
    vec2 patches = (vec2(cell) + fraction) / patchSize;
    vec2 patchesPerPixel = (abs(footprint[0]) + abs(footprint[1])) / patchSize;
    albedo *= 1.0 - 0.8 * max(lineCoverage(patches.x, patchesPerPixel.x, pixelScale),
                              lineCoverage(patches.y, patchesPerPixel.y, pixelScale));
#endif
    return albedo;
}

void main()
{
#ifdef CURVED
    vec3 position = meshPosition;
#else
    vec3 position = vec3(meshPoint.xy * cellStep, drawnHeight(meshPoint.z));
#endif
#ifdef HAS_FOOTPRINT
    mat2 footprint = mat2(dFdx(pixelCells), dFdy(pixelCells));
#else
    mat2 footprint = mat2(0.0);
#endif
#ifdef INSETS
    // A finer terrain may cover the whole picture, so nothing is read for what it replaces.
    if (isReplaced(position))
        discard;
#endif
    float range = distance(position, eye);
    vec2 fraction;
    ivec2 cell = cellAt(meshPoint.xy, fraction);
    Ground ground = groundAt(cell, fraction, range);
    bool isMissing = isnan(ground.height);
    ground.height = isMissing ? meshPoint.z : ground.height;
    float depthBelowGround = (ground.height - meshPoint.z) * exaggeration;

    vec2 cellMetres;
    mat3 axes = axesAt(meshPoint.xy, cellMetres);
    vec2 slope = ground.rise / cellMetres;
    vec3 color = albedoAt(cell, fraction, ground, slope, footprint);

    float sunshine = 1.0;
#ifdef WALL
    // The surface is within the pixel bound of these heights, and no gap may show below it.
    if (isMissing || -depthBelowGround > 1.5 * range / focalPixels)
        discard;
    sunshine = 0.6;
#endif
#ifdef SHADOWS
    sunshine = sunshineAt(position + axes[2] * max(depthBelowGround, 0.0),
                          axes * normalize(vec3(-slope * exaggeration, 1.0)));
#endif
    float relief = min(ground.relief, max(ground.relief * range / fullReliefRange, 1.0));
    vec3 normal = axes * normalize(vec3(-slope * exaggeration * relief, 1.0));
    fragmentColor = vec4(displayed(color * lightOn(normal, axes[2], sunshine)), 1.0);
}
