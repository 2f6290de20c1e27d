#include "resources/shaders/orbit_screen.glsl"

flat in vec3 disc;
flat in vec4 color;
out vec4 result;

void main()
{
    result = color * clamp(disc.z + 0.5 - distance(gl_FragCoord.xy + tileOrigin, disc.xy), 0.0, 1.0);
}
