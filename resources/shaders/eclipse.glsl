// The Moon's shadow on the Earth, or the Earth's on the Moon, as in core/sky/eclipse.h. Places are
// in the shaded body's own frame, in its equatorial radii.
#ifdef ECLIPSE
uniform vec4 eclipsedSun; // centre and radius
uniform vec4 caster;
uniform vec3 shadedShape; // its three radii
uniform float shadedMetres;
uniform vec3 umbraLight;

// The area of a disc that lies beyond a chord, `offset` from its centre.
float segmentArea(float radius, float offset)
{
    float cosine = clamp(offset / radius, -1.0, 1.0);
    float sine = sqrt(1.0 - cosine * cosine);
    return radius * radius * (atan(sine, cosine) - cosine * sine);
}

// What the eclipse leaves of the light, over the point of the ground in a direction from the centre.
vec3 eclipseLight(vec3 direction, float heightMetres)
{
    vec3 place = direction * ((1.0 + heightMetres / shadedMetres) / length(direction / shadedShape));
    vec3 toSun = eclipsedSun.xyz - place;
    vec3 toCaster = caster.xyz - place;
    // In radii of the Sun's disc. The angles are under two degrees, so chords will do.
    float sunAngle = eclipsedSun.w / length(toSun);
    float size = caster.w / length(toCaster) / sunAngle;
    float apart = max(distance(normalize(toSun), normalize(toCaster)) / sunAngle, 1e-4);
    float chord = (1.0 + (apart - size) * (apart + size)) / (2.0 * apart);
    float hidden = (segmentArea(1.0, chord) + segmentArea(size, apart - chord)) / 3.14159265;
    // The shadow does not go through to the night side.
    hidden *= smoothstep(-0.15, -0.03, dot(normalize(place), normalize(toSun)));
    return mix(vec3(1.0), umbraLight, clamp(hidden, 0.0, 1.0));
}
#endif
