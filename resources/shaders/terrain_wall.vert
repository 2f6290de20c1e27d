// The walls and floor that close the ground round a finer terrain. terrain.frag cuts them off at
// the surface.

#define VARYING out
#include "resources/shaders/terrain_varyings.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 point;

uniform mat4 toClip;

void main()
{
    gl_Position = toClip * vec4(position, 1.0);
    meshPoint = point;
#ifdef CURVED
    meshPosition = position;
#endif
#ifdef HAS_FOOTPRINT
    pixelCells = point.xy;
#endif
#ifdef BY_LEVEL
    patchLevel = 0;
#endif
}
