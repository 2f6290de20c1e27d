// The ground's own colour, in linear RGB.


// Its rows: below the hinge, and above it.
layout(binding = 1) uniform sampler2D ramps;
uniform vec3 rampValues; // low, hinge and high

vec4 rampColor(float fraction, float row)
{
    return textureLod(ramps, vec2((clamp(fraction, 0.0, 1.0) * 255.0 + 0.5) / 256.0, (row + 0.5) / 2.0), 0.0);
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
