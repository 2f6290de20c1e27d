// A body's own space, in which it is the unit sphere and z is its pole.
uniform mat3 eyeToBody;
uniform vec3 eye;
uniform float eyeExcess; // dot(eye, eye) - 1, which floats cannot find near the ground
uniform vec3 toSun;

struct Pass {
    vec3 direction;
    float nearest;   // how far along it the ray comes nearest to the centre
    float halfChord; // squared; negative if it misses
};

Pass passOf(vec3 ray)
{
    Pass pass;
    pass.direction = normalize(eyeToBody * ray);
    pass.nearest = -dot(eye, pass.direction);
    vec3 aside = cross(eye, pass.direction);
    pass.halfChord = eyeExcess < 1.0 ? pass.nearest * pass.nearest - eyeExcess
                                     : 1.0 - dot(aside, aside);
    return pass;
}

// Where the ray meets the sphere, or passes nearest to it.
float rangeOf(Pass pass)
{
    if (pass.halfChord <= 0.0)
        return pass.nearest;
    return eyeExcess / (pass.nearest + sqrt(pass.halfChord));
}
