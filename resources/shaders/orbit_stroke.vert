#include "resources/shaders/orbit_screen.glsl"

struct Stroke {
    vec4 from; // pixel, depth, half the width
    vec4 to;   // pixel, depth, kind
    vec4 fromColor;
    vec4 toColor;
};
layout(std430, binding = 0) readonly buffer Strokes { Stroke strokes[]; };

flat out vec4 shape; // a pixel on it, and a line's normal or a glow's core
flat out vec2 sizeAndKind;
out vec4 color;

void main()
{
    Stroke stroke = strokes[gl_VertexID / 6];
    vec2 corner = quadCorner(gl_VertexID);
    float reach = stroke.from.w + 1.0;
    sizeAndKind = vec2(stroke.from.w, stroke.to.w);
    if (stroke.to.w == 0.0) {
        vec2 along = normalize(stroke.to.xy - stroke.from.xy);
        vec2 normal = vec2(-along.y, along.x);
        vec3 end = corner.x < 0.0 ? stroke.from.xyz : stroke.to.xyz;
        shape = vec4(stroke.from.xy, normal);
        color = corner.x < 0.0 ? stroke.fromColor : stroke.toColor;
        gl_Position = clipPlace(end.xy + normal * corner.y * reach, end.z);
    } else {
        shape = vec4(stroke.from.xy, stroke.to.xy);
        color = stroke.fromColor;
        vec2 pixel = clamp(stroke.from.xy + corner * reach, tileOrigin, tileOrigin + tileSize);
        gl_Position = clipPlace(pixel, stroke.from.z);
    }
}
