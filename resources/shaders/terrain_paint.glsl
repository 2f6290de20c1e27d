// The ground's own colour, in linear RGB.


// Its rows: below the hinge, above it, and the overlay's colours.
layout(binding = 1) uniform sampler2D ramps;
uniform vec3 rampValues; // low, hinge and high

vec4 rampColor(float fraction, float row)
{
    return textureLod(ramps, vec2((clamp(fraction, 0.0, 1.0) * 255.0 + 0.5) / 256.0, (row + 0.5) / 3.0), 0.0);
}

vec3 colorOf(float value)
{
    bool isBelow = value <= rampValues.y;
    vec2 ends = isBelow ? rampValues.xy : rampValues.yz;
    return rampColor((value - ends.x) / max(ends.y - ends.x, 1e-20), isBelow ? 0.0 : 1.0).rgb;
}

// How much of a pixel a line covers that is drawn at each whole `value`. Lines too close to tell
// apart fade away.
float lineCoverage(float value, float changePerPixel, float widthPixels)
{
    float pixels = abs(fract(value + 0.5) - 0.5) / max(changePerPixel, 1e-9);
    float crowding = smoothstep(0.15, 0.5, changePerPixel * widthPixels);
    return clamp(0.5 * widthPixels + 0.5 - pixels, 0.0, 1.0) * (1.0 - crowding) * step(1e-7, changePerPixel);
}

#ifdef DRAPE
layout(binding = 3) uniform sampler2D drape; // premultiplied
uniform vec2 gridSize;
#endif

#ifdef OVERLAY
layout(std430, binding = 2) readonly buffer OverlayValues { float overlayValues[]; };
uniform ivec2 overlayCorner; // on the lattice
uniform ivec2 overlaySize;
uniform float overlayStride;
uniform float overlayTurn;
uniform vec2 overlayRange;

float overlayValue(ivec2 index)
{
    index = clamp(index, ivec2(0), overlaySize - 1);
    return overlayValues[index.y * overlaySize.x + index.x];
}

vec4 overlayAt(ivec2 cell, vec2 fraction)
{
    vec2 place = vec2(cell - overlayCorner) + fraction;
    if (overlayTurn > 0.0)
        place.x = mod(place.x + 0.5 * overlayStride, overlayTurn) - 0.5 * overlayStride;
    place /= overlayStride;
    if (any(lessThan(place, vec2(-0.5))) || any(greaterThan(place, vec2(overlaySize) - 0.5)))
        return vec4(0.0);
    ivec2 index = ivec2(floor(place));
    vec2 t = fract(place);
    float value = mix(mix(overlayValue(index), overlayValue(index + ivec2(1, 0)), t.x),
                      mix(overlayValue(index + ivec2(0, 1)), overlayValue(index + 1), t.x), t.y);
    if (isnan(value))
        value = overlayValue(ivec2(floor(place + 0.5)));
    return isnan(value) ? vec4(0.0)
                        : rampColor((value - overlayRange.x) / (overlayRange.y - overlayRange.x), 2.0);
}
#endif

vec3 covered(vec3 albedo, ivec2 cell, vec2 fraction, mat2 footprint)
{
#ifdef DRAPE
    vec2 place = (vec2(cell) + fraction + 0.5) / gridSize;
    vec4 image = textureGrad(drape, place, footprint[0] / gridSize, footprint[1] / gridSize);
    albedo = albedo * (1.0 - image.a) + image.rgb;
#endif
#ifdef OVERLAY
    vec4 tint = overlayAt(cell, fraction);
    albedo = mix(albedo, tint.rgb, tint.a);
#endif
    return albedo;
}
