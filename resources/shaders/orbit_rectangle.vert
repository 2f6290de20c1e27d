#include "resources/shaders/orbit_screen.glsl"

uniform vec4 rectangle; // left, bottom, right, top
uniform float depth;

void main()
{
    vec2 corner = quadCorner(gl_VertexID) * 0.5 + 0.5;
    gl_Position = clipPlace(mix(rectangle.xy, rectangle.zw, corner), depth);
}
