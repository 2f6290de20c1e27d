#include "resources/shaders/earth_shadow.glsl"
#include "resources/shaders/orbit_screen.glsl"

// A SkyVertex: metres in the eye's frame, and a magnitude.
layout(std430, binding = 0) readonly buffer Vertices { vec4 vertices[]; };

uniform float limit;
uniform vec4 ink;

flat out vec3 disc; // pixel and radius
flat out vec4 color;

void main()
{
    vec4 vertex = vertices[gl_VertexID];
    float excess = clamp(limit - vertex.w, 0.0, 8.0);
    disc = vec3(pixelOf(vertex.xyz), max((0.9 + 0.16 * excess) * pointPixels, 0.6));
    color = vec4(ink.rgb, 1.0) * ink.a * min(0.55 + 0.12 * excess, 1.0) * strengthAt(vertex.xyz);

    // A driver may drop a point whose centre lies in the next tile, so that centre moves inside.
    vec2 inTile = clamp(disc.xy, tileOrigin + 0.25, tileOrigin + tileSize - 0.25);
    bool isDrawn = vertex.w <= limit && -vertex.z > near && distance(inTile, disc.xy) < disc.z + 1.0;
    gl_Position = isDrawn ? clipPlace(inTile, near / -vertex.z) : vec4(2.0, 2.0, 0.0, 1.0);
    gl_PointSize = 2.0 * disc.z + 1.5;
}
