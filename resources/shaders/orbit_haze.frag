// The atmosphere from above: thin over the ground, and bright along the limb.
#include "resources/shaders/eclipse.glsl"
#include "resources/shaders/orbit_screen.glsl"
#include "resources/shaders/orbit_sphere.glsl"

uniform float opacity;

out vec4 result;

void main()
{
    Pass pass = passOf(rayThrough(gl_FragCoord.xy + tileOrigin));
    if (pass.nearest < 0.0) {
        // A ray that climbs is lowest at the eye.
        pass.nearest = 0.0;
        pass.halfChord = -max(eyeExcess, 0.0);
    }
    float scaleHeight = max(0.005, 0.7 * pass.nearest / focal);
    float thickness = pass.halfChord > 0.0
                          ? 1.0 - exp(-0.07 / (sqrt(pass.halfChord) + 0.04))
                          : 0.826 * exp(0.5 * pass.halfChord / scaleHeight);
    if (thickness < 0.004)
        discard;
    vec3 up = normalize(eye + pass.direction * rangeOf(pass));
    float sunHeight = dot(up, toSun);
    vec3 color = mix(vec3(0.2, 0.42, 0.95), vec3(0.62, 0.8, 1.0), thickness);
    color = mix(vec3(0.9, 0.5, 0.32), color, smoothstep(-0.16, 0.1, sunHeight));
#ifdef ECLIPSE
    color *= sqrt(eclipseLight(up * shadedShape, 0.0));
#endif
    result = vec4(color, 1.0) * (opacity * thickness * smoothstep(-0.18, 0.2, sunHeight));
}
