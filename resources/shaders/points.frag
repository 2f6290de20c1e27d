// Colours the pixels that backends/kernels/points.cl wrote.
layout(binding = 0) uniform usamplerBuffer pixels;
layout(binding = 1) uniform sampler2D groundDepths;
layout(binding = 2) uniform sampler2D colors;

uniform int width;
uniform float farDepth;
uniform float lenience; // a point shows from this far under the ground, as a share of its distance
uniform float opacity;

out vec4 result;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint key = texelFetch(pixels, pixel.y * width + pixel.x).r;
    float depth = farDepth * (1.0 + uintBitsToFloat((key & 0xffffff00u) >> 1));
    if (key == 0u || depth * (1.0 + lenience) < texelFetch(groundDepths, pixel, 0).r)
        discard;
    gl_FragDepth = depth;
    result = vec4(texelFetch(colors, ivec2(key & 255u, 0), 0).rgb, 1.0) * opacity;
}
