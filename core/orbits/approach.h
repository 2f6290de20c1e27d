#pragma once

#include "core/orbits/time.h"

namespace tellurion {

/// A least distance between a small body and a massive one, or an impact.
struct Approach {
    std::size_t body = 0; ///< like `with`, an index into the SolarSystem
    std::size_t with = 0;
    Time time;
    double distanceAu = 0; ///< centre to centre
    double speedAuPerDay = 0;
    bool isImpact = false;
};

struct ApproachSearch {
    Time from;
    Time to;
    std::size_t with = 0; ///< a massive body
    double withinAu = 0.05;
};

} // namespace tellurion
