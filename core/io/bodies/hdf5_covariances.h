#pragma once

#include "core/io/hdf5/hdf5.h"
#include "core/orbits/bodies.h"

namespace tellurion {

/// Gives `bodies`, whose states are read and on ICRF axes, the covariances in their group: those
/// that writeCovariances() wrote, or a user's dataset `covariance`, N×6×6 in the frame of the
/// states. `factors` take that dataset's lengths and speeds to au and au/day. Throws Error.
void readCovariances(hid_t group, Bodies &bodies, bool isEcliptic, std::array<double, 2> factors);

void writeCovariances(hid_t group, const Bodies &bodies);

} // namespace tellurion
