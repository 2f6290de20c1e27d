// Places lattice samples in the anchor's frame: metres east, north and up from a sample near the
// eye. Cells are counted from the anchor in integers, so floats stay precise where it shows.

uniform ivec2 cells;
uniform ivec2 anchor;
uniform vec2 cellStep; // metres if flat, radians if CURVED
uniform float anchorHeight;
uniform float exaggeration;
uniform float radius;   // from the body's centre to the anchor
uniform vec2 latitude;  // the anchor's sine and cosine
uniform vec2 poles;     // south and north, in radians from the anchor
uniform ivec2 poleRows; // at those poles, or -1

const int patchCells = 32;
const int tileCells = 256;
const float tileSide = 259.0;

layout(binding = 0) uniform sampler2DArray tiles;

// For angles up to a quarter turn. The built-in functions lose their relative precision near 0.
vec2 smallSine(vec2 x)
{
    vec2 x2 = x * x;
    vec2 series = -1.66666667e-1
                  + x2 * (8.33333333e-3 + x2 * (-1.98412698e-4 + x2 * (2.75573192e-6 - x2 * 2.4668e-8)));
    return x + x * x2 * series;
}

// `angles` are longitude and latitude from the anchor's, within a half turn.
vec3 curvedPosition(vec2 angles, float height)
{
    vec2 sineOfHalf = smallSine(0.5 * angles);
    vec2 sine = 2.0 * sineOfHalf * smallSine(1.57079633 - abs(0.5 * angles));
    vec2 haversine = sineOfHalf * sineOfHalf;
    float cosine = latitude.y * (1.0 - 2.0 * haversine.y) - latitude.x * sine.y;
    float turn = 2.0 * cosine * haversine.x;
    vec3 offset = vec3(cosine * sine.x, sine.y + latitude.x * turn,
                       -2.0 * haversine.y - latitude.y * turn);
    return max(radius + height, 0.0) * offset + vec3(0.0, 0.0, max(height, -radius));
}

float drawnHeight(float heightMetres)
{
    return (heightMetres - anchorHeight) * exaggeration;
}

// Samples that coincide, along the seam or at a pole, get the very same position.
vec3 positionOf(ivec2 lattice, float heightMetres)
{
    ivec2 offset = lattice - anchor;
#ifdef WRAPS
    offset.x = (lattice.x == cells.x ? 0 : lattice.x) - anchor.x;
    offset.x += 2 * offset.x < -cells.x ? cells.x : 2 * offset.x > cells.x ? -cells.x : 0;
#endif
    vec2 place = vec2(offset) * cellStep;
#ifdef CURVED
    place = vec2(place.x - 6.28318531 * round(place.x / 6.28318531), clamp(place.y, poles.x, poles.y));
#ifdef WRAPS
    place = lattice.y == poleRows.x ? vec2(0.0, poles.x) : place;
    place = lattice.y == poleRows.y ? vec2(0.0, poles.y) : place;
#endif
    return curvedPosition(place, drawnHeight(heightMetres));
#else
    return vec3(place, drawnHeight(heightMetres));
#endif
}
