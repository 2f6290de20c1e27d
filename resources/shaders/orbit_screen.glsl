// Places are pixels of the whole picture, from its bottom left, so that every tile computes the
// same numbers. See ui/render/orbits/screen.h.
uniform vec2 centre;
uniform vec2 tileOrigin;
uniform vec2 tileSize;
uniform float focal;
uniform float near;
uniform float pointPixels;

vec2 pixelOf(vec3 seen)
{
    return centre + focal * (seen.xy / -seen.z);
}

vec3 rayThrough(vec2 pixel)
{
    return vec3((pixel - centre) / focal, -1.0);
}

vec4 clipPlace(vec2 pixel, float depth)
{
    return vec4((pixel - tileOrigin) / tileSize * 2.0 - 1.0, depth, 1.0);
}

// The corners of a quad drawn as two triangles, from (-1, -1) to (1, 1).
vec2 quadCorner(int vertex)
{
    int bit = 1 << (vertex % 6);
    return vec2((bit & 0x16) != 0 ? 1.0 : -1.0, (bit & 0x34) != 0 ? 1.0 : -1.0);
}
