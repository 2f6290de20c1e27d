#include "resources/shaders/orbit_screen.glsl"
#include "resources/shaders/orbit_sky.glsl"

out vec4 result;

void main()
{
    vec2 pixel = gl_FragCoord.xy + tileOrigin;
    // Half a level of dither keeps so smooth a gradient from showing bands.
    float dither = fract(dot(mod(pixel, 64.0), vec2(0.7548777, 0.5698403))) - 0.5;
    result = vec4(skyColor(normalize(rayThrough(pixel))) + dither / 255.0, 1.0) * skyOpacity;
}
