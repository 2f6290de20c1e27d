// Maps the number of bodies in a pixel to an opacity, and gives it their mean colour.
#include "resources/shaders/orbit_screen.glsl"

layout(binding = 1) uniform usamplerBuffer sums;

uniform ivec2 rows;
uniform float single;  // the opacity of one body
uniform float crowded; // the number of bodies that is nearly opaque
uniform float opacity;
uniform vec3 highlight; // what the densest parts tend to

out vec4 result;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uvec4 sum = texelFetch(sums, (pixel.y - rows.x) * int(tileSize.x) + pixel.x);
    if (sum.w == 0u)
        discard;
    float bodies = float(sum.w);
    float density = bodies / crowded;
    float tone = density / (density + 0.6);
    // Past 2^24 bodies in a pixel, the sums of colour may have wrapped.
    vec3 color = sum.w < 0x1000000u ? vec3(sum.rgb) / (255.0 * bodies) : highlight;
    color = mix(color, highlight, 0.75 * smoothstep(0.45, 1.0, tone));
    float faint = single * min(sqrt(bodies), 2.0);
    result = vec4(color, 1.0) * (opacity * min(mix(faint, 1.25, tone * tone), 1.0));
}
