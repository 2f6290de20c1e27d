#include "resources/shaders/orbit_screen.glsl"
#include "resources/shaders/orbit_vertices.glsl"

uniform float opacity;
uniform float radiusPoints;
uniform float focusMetres;

flat out vec3 disc; // pixel and radius
flat out vec4 color;

// Quads, since a driver may drop a point whose centre lies in the next tile.
void main()
{
    uvec4 vertex = vertices[gl_VertexID / 6];
    vec3 seen = uintBitsToFloat(vertex.xyz);
    vec4 unpacked = unpackUnorm4x8(vertex.w);
    float nearness = clamp(sqrt(focusMetres / length(seen)), 0.65, 1.0);
    float radius = radiusPoints * (0.8 + 0.9 * unpacked.a * unpacked.a) * nearness * pointPixels;
    disc = vec3(pixelOf(seen), max(radius, 0.6));
    color = vec4(unpacked.rgb, 1.0) * min(opacity * (0.8 + 0.4 * unpacked.a) * nearness, 1.0);
    bool isInTile = all(lessThan(abs(disc.xy - tileOrigin - 0.5 * tileSize),
                                 0.5 * tileSize + disc.z + 1.0));
    gl_Position = isShown(vertex) && isInTile
                      ? clipPlace(disc.xy + quadCorner(gl_VertexID) * (disc.z + 1.0), near / -seen.z)
                      : vec4(2.0, 2.0, 0.0, 1.0);
}
