// Adds each body into the pixels that it covers. Whole numbers add up the same in any order.
#include "resources/shaders/earth_shadow.glsl"
#include "resources/shaders/orbit_screen.glsl"
#include "resources/shaders/orbit_vertices.glsl"

layout(local_size_x = 256) in;
layout(std430, binding = 1) buffer Sums { uint sums[]; }; // red, green, blue and count by pixel
layout(binding = 0) uniform sampler2D depths;

uniform uint count;
uniform float paper; // the grey that a body fades to
uniform ivec2 rows; // the first of the tile's that `sums` holds, and one past the last

void add(ivec2 pixel, uint color, float depth)
{
    if (pixel.x < 0 || pixel.x >= int(tileSize.x) || pixel.y < rows.x || pixel.y >= rows.y)
        return;
#if HAS_DEPTH
    if (texelFetch(depths, pixel, 0).r > depth)
        return;
#endif
    int cell = 4 * ((pixel.y - rows.x) * int(tileSize.x) + pixel.x);
    uint weight = 1u + 3u * ((color >> 24) & 1u);
    atomicAdd(sums[cell], weight * (color & 255u));
    atomicAdd(sums[cell + 1], weight * ((color >> 8) & 255u));
    atomicAdd(sums[cell + 2], weight * ((color >> 16) & 255u));
    atomicAdd(sums[cell + 3], weight);
}

void main()
{
    if (gl_GlobalInvocationID.x >= count)
        return;
    uvec4 vertex = vertices[gl_GlobalInvocationID.x];
    if (!isShown(vertex))
        return;
    vec3 seen = uintBitsToFloat(vertex.xyz);
#if HAS_DEPTH
    // Without that, the Earth is too small for its shadow to show.
    uint faded = packUnorm4x8(mix(vec4(paper), unpackUnorm4x8(vertex.w), strengthAt(seen)));
    vertex.w = bitfieldInsert(vertex.w, faded, 0, 24);
#endif
    vec2 corner = floor(clamp(pixelOf(seen) - 0.5 * float(SIDE - 1), -1e6, 1e7));
    ivec2 first = ivec2(corner) - ivec2(tileOrigin);
    for (int y = 0; y < SIDE; ++y) {
        for (int x = 0; x < SIDE; ++x) {
            if (length(vec2(x, y) - 0.5 * float(SIDE - 1)) <= 0.5 * float(SIDE))
                add(first + ivec2(x, y), vertex.w, near / -seen.z);
        }
    }
}
