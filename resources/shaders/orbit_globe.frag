// A body at its true size, traced as an ellipsoid.
#include "resources/shaders/eclipse.glsl"
#include "resources/shaders/orbit_screen.glsl"
#include "resources/shaders/orbit_sky.glsl"
#include "resources/shaders/orbit_sphere.glsl"

uniform float radiusMetres;
uniform vec3 albedo;
uniform float belts;     // the contrast of a giant's cloud belts
uniform float dustiness; // 0 shades as Lambert's law, and 1 as the Moon does
uniform bool isLuminous;
uniform bool hasRings;
uniform float faceShare;  // of the albedo
uniform float faceGain;
uniform float nightLight; // lets a face be read where the Sun is down
layout(binding = 0) uniform sampler2D face;

out vec4 result;

// Saturn's C, B and A rings, in its radii, as an opacity.
float ringsAt(float radius, float blur)
{
    vec4 inner = smoothstep(-blur, blur, radius - vec4(1.239, 1.527, 1.951, 2.027));
    float outer = smoothstep(-blur, blur, radius - 2.269);
    return dot(inner, vec4(0.22, 0.68, -0.78, 0.5)) - 0.62 * outer;
}

// The level comes from the size of a pixel on the ground, since derivatives break at 180°.
vec3 faceColor(vec3 normal, float pixelRadii)
{
    const float turn = 6.2831853;
    vec2 place = 0.5 + vec2(atan(normal.y, normal.x), -2.0 * asin(clamp(normal.z, -1.0, 1.0))) / turn;
    float level = log2(pixelRadii * float(textureSize(face, 0).x) / turn);
    return 0.06 + pow(textureLod(face, place, level).rgb, vec3(0.72));
}

vec3 surfaceColor(vec3 normal, vec3 direction, float pixelRadii)
{
    float facing = max(-dot(normal, direction), 0.0);
    if (isLuminous)
        return mix(albedo, vec3(1.0, 0.99, 0.93), 0.7 + 0.3 * facing);
    float lit = max(dot(normal, toSun), 0.0);
    float light = mix(lit, min(1.6 * lit / (lit + facing + 0.02), 1.0), dustiness);
    if (hasRings && normal.z * toSun.z < 0.0)
        light *= 1.0 - ringsAt(length((normal - toSun * (normal.z / toSun.z)).xy), 0.02);
    float belt = (0.5 + 0.5 * cos(normal.z * 15.0 + 3.1)) * (1.0 - normal.z * normal.z)
                 + 0.25 * sin(normal.z * 37.0) + 0.7 * pow(abs(normal.z), 4.0);
    vec3 color = albedo * (1.0 - belts * belt * vec3(0.75, 1.0, 1.25));
    if (faceShare > 0.0)
        color = mix(color, faceGain * faceColor(normal, pixelRadii / sqrt(max(facing, 0.1))), faceShare);
    // The step at the terminator keeps it plain against a night that is lit.
    light = max(light, min(14.0 * lit, 1.0) * nightLight);
    vec3 night = nightLight * vec3(0.75, 0.9, 1.25);
    vec3 total = light * (1.0 - night) + night;
#ifdef ECLIPSE
    total *= eclipseLight(normal * shadedShape, 0.0);
#endif
    return min(color, 1.0) * sqrt(total + 0.008);
}

void main()
{
    vec3 ray = rayThrough(gl_FragCoord.xy + tileOrigin);
    Pass pass = passOf(ray);
    float range = rangeOf(pass);
    float pixelRadii = abs(pass.nearest) / focal;
    float cover = pass.nearest > 0.0 ? clamp(0.5 + 0.5 * pass.halfChord / pixelRadii, 0.0, 1.0) : 0.0;
    vec3 aside = cross(pass.direction, cross(eye, pass.direction));
    vec3 normal = normalize(aside - pass.direction * sqrt(max(pass.halfChord, 0.0)));
    result = vec4(surfaceColor(normal, pass.direction, range / focal), 1.0) * cover;

    float toPlane = -eye.z / pass.direction.z;
    if (hasRings && toPlane > 0.0) {
        vec3 place = eye + pass.direction * toPlane;
        float opacity = ringsAt(length(place), pixelRadii / max(abs(pass.direction.z), 0.1));
        float shade = dot(place, toSun) < 0.0 ? smoothstep(0.97, 1.02, length(cross(place, toSun)))
                                              : 1.0;
        vec4 ring = vec4(vec3(0.84, 0.77, 0.63) * mix(0.1, 1.0, shade), 1.0) * opacity;
        result = toPlane < range ? ring + result * (1.0 - ring.a) : result + ring * (1.0 - cover);
        if (cover == 0.0 || (toPlane < range && opacity > 0.5))
            range = toPlane;
    }
    if (result.a < 0.004)
        discard;
    // Far ground fades into the sky, and the Moon's night side is blue by day.
    float veil = skyOpacity * (1.0 - exp(-range * radiusMetres / 60e3));
    vec3 sky = skyColor(normalize(ray));
    result.rgb += veil * (eyeExcess < 1.0 ? sky * result.a - result.rgb : sky * (result.a - result.rgb));
    gl_FragDepth = min(near * length(eyeToBody * ray) / (range * radiusMetres), 1.0);
}
