// What the ground's vertex shaders hand to terrain.frag. VARYING is `out` or `in`.

// Cells from the anchor, and the height in metres. Extrapolated from a sliver that misses the
// pixel's centre, they could be anything.
layout(location = 0) centroid VARYING vec3 meshPoint;
#ifdef CURVED
layout(location = 1) centroid VARYING vec3 meshPosition;
#endif
#if defined(CONTOURS) || defined(DRAPE) || defined(BY_LEVEL)
#define HAS_FOOTPRINT
layout(location = 2) VARYING vec2 pixelCells; // at the pixel's centre, for derivatives
#endif
#ifdef BY_LEVEL
layout(location = 3) flat VARYING int patchLevel;
#endif
