#include "resources/shaders/orbit_screen.glsl"

flat in vec4 shape;
flat in vec2 sizeAndKind;
in vec4 color;
out vec4 result;

const float Line = 0.0, Dot = 1.0, Ring = 2.0;

void main()
{
    vec2 offset = gl_FragCoord.xy + tileOrigin - shape.xy;
    float size = sizeAndKind.x;
    float kind = sizeAndKind.y;
    float away = kind == Line ? abs(dot(offset, shape.zw)) : length(offset);
    float cover = clamp(size + 0.5 - away, 0.0, 1.0);
    vec3 rgb = color.rgb;
    if (kind == Ring) {
        cover *= clamp(away - (size - 1.3 * pointPixels) + 0.5, 0.0, 1.0);
    } else if (kind > Ring) {
        float core = shape.z;
        float beyond = clamp((away - core) / (size - core), 0.0, 1.0);
        float falloff = 1.0 / (1.0 + 9.0 * beyond + 30.0 * beyond * beyond);
        cover = falloff * (1.0 - beyond * beyond);
        rgb = mix(rgb, vec3(1.0, 0.97, 0.86), falloff * falloff * shape.w);
    }
    result = vec4(rgb, 1.0) * (color.a * cover);
}
