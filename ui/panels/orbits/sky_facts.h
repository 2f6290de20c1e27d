#pragma once

#include "ui/panels/orbits/body_facts.h"

namespace tellurion {

struct Scene;

/// Where a body is seen from the scene's site at a snapshot's date, and how bright it is.
QList<BodyFact> skyFactsOf(const Scene &scene, const Snapshot &snapshot, BodyIndex body);

} // namespace tellurion
