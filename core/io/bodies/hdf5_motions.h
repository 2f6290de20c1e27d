#pragma once

#include "core/orbits/bodies.h"

#include <hdf5.h>

namespace tellurion {

/// The subgroup `motions` of a group of bodies, if any row has one. Both throw Error.
void readMotions(hid_t group, Bodies &bodies);
void writeMotions(hid_t group, const Bodies &bodies);

/// Makes tracks of the bodies of a group from its subgroup `series`, which a StateWriter wrote.
void readSeries(hid_t group, Bodies &bodies);

} // namespace tellurion
