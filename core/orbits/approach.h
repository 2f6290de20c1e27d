#pragma once

#include "core/orbits/body_index.h"
#include "core/orbits/time.h"

namespace tellurion {

/// A least distance between a small body and a massive one, or an impact.
struct Approach {
    BodyIndex body;
    BodyIndex with;
    Time time;
    double distanceAu = 0; ///< centre to centre
    double speedAuPerDay = 0;
    bool isImpact = false;
};

struct ApproachSearch {
    Time from;
    Time to;
    std::size_t with = 0; ///< in the Ephemeris
    double withinAu = 0.05;
};

} // namespace tellurion
