// Copies a texture of premultiplied colour onto the viewport.

layout(binding = 0) uniform sampler2D source;
uniform int isTopDown;
uniform int isGrey; // for the red eye of an anaglyph, which would see nothing blue

in vec2 place;
out vec4 color;

void main()
{
    color = texture(source, vec2(place.x, isTopDown != 0 ? 1.0 - place.y : place.y));
    if (isGrey != 0)
        color.rgb = vec3(dot(color.rgb, vec3(0.299, 0.587, 0.114)));
}
