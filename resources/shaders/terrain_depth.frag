// Copies the ground's depths into the depth buffer, which no compute shader can write.

layout(binding = 0) uniform sampler2D depths;

void main()
{
    gl_FragDepth = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r;
}
