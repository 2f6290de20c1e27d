#include "resources/shaders/earth_shadow.glsl"
#include "resources/shaders/orbit_screen.glsl"
#include "resources/shaders/orbit_vertices.glsl"

uniform float opacity;
uniform float radiusPoints;
uniform float focusMetres;

flat out vec3 disc; // pixel and radius
flat out vec4 color;

void main()
{
    uvec4 vertex = vertices[gl_VertexID];
    vec3 seen = uintBitsToFloat(vertex.xyz);
    vec4 unpacked = unpackUnorm4x8(vertex.w);
    float nearness = clamp(sqrt(focusMetres / length(seen)), 0.65, 1.0);
    float radius = radiusPoints * (0.8 + 0.9 * unpacked.a * unpacked.a) * nearness * pointPixels;
    // A dot under a pixel would twinkle as it moves, so it fades instead of shrinking.
    disc = vec3(pixelOf(seen), max(radius, 0.6));
    float strength = opacity * (0.8 + 0.4 * unpacked.a) * nearness * radius / disc.z;
    color = vec4(unpacked.rgb, 1.0) * min(strength, 1.0) * strengthAt(seen);

    // A driver may drop a point whose centre lies in the next tile, so that centre moves inside.
    vec2 inTile = clamp(disc.xy, tileOrigin + 0.25, tileOrigin + tileSize - 0.25);
    bool isDrawn = isShown(vertex) && distance(inTile, disc.xy) < disc.z + 1.0;
    gl_Position = isDrawn ? clipPlace(inTile, near / -seen.z) : vec4(2.0, 2.0, 0.0, 1.0);
    gl_PointSize = 2.0 * disc.z + 1.5;
}
