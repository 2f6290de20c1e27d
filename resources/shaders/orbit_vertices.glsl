// A BodyVertex: metres in the eye's frame, then colour and size.
layout(std430, binding = 0) readonly buffer Vertices { uvec4 vertices[]; };

bool isShown(uvec4 vertex)
{
    return (vertex.w >> 24) != 0u && -uintBitsToFloat(vertex.z) > near;
}
