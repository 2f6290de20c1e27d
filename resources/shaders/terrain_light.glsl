// Light on the ground, in linear RGB. Vectors are in the anchor's frame.

uniform vec3 toSun;
uniform vec3 lampUp; // at the camera's target, where a fixed light has its stated direction
uniform float remoteness; // from 0 near the ground to 1 where a globe is seen whole

#ifdef SHADOWS
layout(binding = 2) uniform sampler2DArrayShadow shadowMaps;
uniform mat4 toShadow[4];
uniform vec4 shadowEnds;   // the depth at which each cascade ends; all 0 for none
uniform vec4 shadowTexels; // in metres
uniform vec4 depthPlane;
uniform float shadowLift;

// Outside uniform control flow, a look-up may not take derivatives.
float isLit(vec4 probe)
{
    return textureGrad(shadowMaps, probe, vec2(0.0), vec2(0.0));
}

// 1 in the sun and 0 in shadow.
float sunshineAt(vec3 position, vec3 normal)
{
    float depth = dot(depthPlane, vec4(position, 1.0));
    if (depth >= shadowEnds.w)
        return 1.0;
    int cascade = int(dot(vec3(greaterThan(vec3(depth), shadowEnds.xyz)), vec3(1.0)));
    // The mesh that casts is within a texel of the true ground.
    vec3 lifted = position + normal * (0.8 * shadowTexels[cascade] + shadowLift);
    vec3 place = (toShadow[cascade] * vec4(lifted, 1.0)).xyz;
    vec4 probe = vec4(place.xy, cascade, place.z);
    vec2 reach = vec2(0.7, 0.25) / float(textureSize(shadowMaps, 0).x);
    float lit = isLit(probe + vec4(reach.x, reach.y, 0.0, 0.0))
                + isLit(probe + vec4(-reach.y, reach.x, 0.0, 0.0))
                + isLit(probe + vec4(-reach.x, -reach.y, 0.0, 0.0))
                + isLit(probe + vec4(reach.y, -reach.x, 0.0, 0.0));
    return mix(0.25 * lit, 1.0, clamp(10.0 * depth / shadowEnds.w - 9.0, 0.0, 1.0));
}
#endif

const vec3 sunColor = vec3(0.92, 0.87, 0.77);
const vec3 skyColor = vec3(0.16, 0.19, 0.26);

vec3 lightOn(vec3 normal, vec3 up, float sunshine)
{
    float openness = dot(normal, up);
    vec3 sky = skyColor * (0.45 + 0.55 * openness * openness);
    // Level ground keeps nearly the colour of the colour bar.
    float exposure = 0.9 / (skyColor.g + sunColor.g * max(dot(toSun, lampUp), 0.3));
#ifdef BY_DATE
    // The Sun's disc sets within a degree, and twilight lasts for six more.
    float altitude = dot(toSun, up);
    float daylight = smoothstep(-0.11, 0.2, altitude);
    vec3 sun = sunColor * max(dot(normal, toSun), 0.0) * smoothstep(-0.02, 0.01, altitude);
    // From space the whole day side shows, and one place's light cannot set the exposure.
    return mix(exposure, 1.15, remoteness) * (sun * sunshine + sky * (0.12 + 0.85 * daylight));
#else
    // A fixed light keeps its elevation all over a globe, as on a map, and only models the sphere.
    vec3 lamp = toSun;
    float modelling = 1.0;
#ifdef CURVED
    vec3 between = lampUp + up;
    lamp += 2.0 * up * dot(lampUp, toSun)
            - between * dot(between, toSun) / max(1.0 + dot(lampUp, up), 1e-4);
    modelling = max(1.0 + 0.55 * dot(up - lampUp, toSun), 0.3);
#endif
    return modelling * exposure * (sunColor * max(dot(normal, lamp), 0.0) * sunshine + sky);
#endif
}

// To sRGB, with a shoulder that keeps the shape of sunlit snow.
vec3 displayed(vec3 linear)
{
    vec3 excess = max(linear - 0.8, 0.0);
    linear += 0.2 * excess / (0.2 + excess) - excess;
    return max(min(12.92 * linear, 0.04045), 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055);
}
