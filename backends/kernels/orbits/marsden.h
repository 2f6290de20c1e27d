// The non-gravitational force of Marsden, Sekanina and Yeomans (1973), and radiation pressure.
#pragma once

#include "backends/kernels/orbits/pack.h"
#include "backends/kernels/orbits/perturbers.h"

/// In au/day², on 1 m²/kg at 1 au: the IAU's nominal irradiance, 1361 W/m², over the speed of
/// light.
#define SUNLIGHT_PUSH (1361 / 299792458.0 * (86400.0 * 86400.0 / 149597870700.0))

/// The row of a body with BodyNonGravitational. `forces` has one for each of them, in order.
FUNCTION int findForce(GLOBAL const MarsdenForce *forces, int rows, uint body)
{
    if (body < (uint)rows && forces[body].body == body)
        return (int)body;
    int low = 0;
    for (int high = rows; high - low > 1;) {
        const int middle = (low + high) / 2;
        if (forces[middle].body <= body)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/// Asteroids have this law, which needs no logarithm.
FUNCTION int isInverseSquare(GLOBAL const MarsdenForce *force)
{
    return force->k == 0 && force->m == 2;
}

/// g(r).
FUNCTION double marsdenLaw(GLOBAL const MarsdenForce *force, double distance)
{
    const double logarithm = log(distance / force->r0);
    return force->alpha
           * exp(-force->m * logarithm - force->k * log(1 + exp(force->n * logarithm)));
}

/// `parts` are the radial, transverse and normal accelerations, and `inverse` is 1 / |offset|.
FUNCTION void addOnOrbitAxes(const Pack *parts, const Pack *offset, const Pack *velocity,
                             Pack inverse, Pack *acceleration)
{
    Pack normal[3];
    FOR_AXES (a) {
        normal[a] = offset[(a + 1) % 3] * velocity[(a + 2) % 3]
                    - offset[(a + 2) % 3] * velocity[(a + 1) % 3];
    }
    const Pack momentum2 = dotPacks(normal, normal) + 1e-30;
    const Pack inverseMomentum = overCube(1, momentum2) * momentum2;
    FOR_AXES (a) {
        const Pack transverse =
            normal[(a + 1) % 3] * offset[(a + 2) % 3] - normal[(a + 2) % 3] * offset[(a + 1) % 3];
        acceleration[a] = acceleration[a] + (parts[0] * inverse) * offset[a]
                          + (parts[1] * inverse * inverseMomentum) * transverse
                          + (parts[2] * inverseMomentum) * normal[a];
    }
}
