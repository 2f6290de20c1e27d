#pragma once

#include "core/orbits/bodies.h"

#include <hdf5.h>

namespace tellurion {

class Task;

/// Whether the group holds `position` and `velocity`.
bool holdsBodies(hid_t group);

/// Reads a group that a user, writeBodies() or a StateWriter wrote. Of several dates it gives the
/// first. Rows with a non-finite number are counted in a warning, or are an error if `isStrict`.
/// With `keepsLostRows` a state may be NaN, as propagate writes that of a lost body.
Bodies readBodies(hid_t group, Task &task, bool isStrict = false, bool keepsLostRows = false);

/// Fills an empty group, such that readBodies() gives back exactly `bodies`.
void writeBodies(hid_t group, const Bodies &bodies);

/// Writes a new file of format "bodies", whole or not at all, with the group /bodies.
void writeBodiesFile(const QString &path, const Bodies &bodies);

} // namespace tellurion
