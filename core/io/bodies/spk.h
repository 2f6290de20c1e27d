#pragma once

#include "core/orbits/bodies.h"

namespace tellurion {

class Task;

/// Whether it is one of SPICE's binary kernels, of which an SPK is one.
bool isDafFile(const QString &path);

/// A track for each body of an SPK but the Sun, the planets, the Moon and the barycentres, which
/// are the built-in ones. A segment that cannot be followed is counted in one warning, or is an
/// error if `isStrict`. Throws Error or Cancelled.
Bodies readSpk(const QString &path, Task &task, bool isStrict);

/// The warning for states about a planet that is known only by the barycentre of its moons.
QString problemOfPlanetAsCenter(const QString &planet);

} // namespace tellurion
