// The Earth's shadow on the dots of small bodies. Places are metres in the eye's frame.
uniform vec4 earth;      // centre and radius
uniform vec4 shadowAxis; // away from the Sun, and the Sun's radius in radians
uniform float shadedStrength;

// The share of its opacity that a dot keeps.
float strengthAt(vec3 seen)
{
    vec3 offset = seen - earth.xyz;
    float behind = dot(offset, shadowAxis.xyz);
    float blur = max(behind * shadowAxis.w, 1.0);
    float outside = length(offset - behind * shadowAxis.xyz) - earth.w;
    float size = min(earth.w / blur, 1.0);
    float hidden = step(0.0, behind) * size * size * (1.0 - smoothstep(-blur, blur, outside));
    return mix(1.0, shadedStrength, hidden);
}
