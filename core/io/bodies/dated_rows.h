#pragma once

#include "core/orbits/bodies.h"

#include <vector>

namespace tellurion {

/// A body of a table at another date than its first.
struct LaterRow {
    std::size_t body = 0; ///< its row in the Bodies
    Time time;
    State state; ///< the velocity is NaN in a table of positions
    std::uint16_t center = 0;
};

/// Makes a Track of each body that has later rows, in any order. A date that comes twice is a burn.
/// A body with positions alone gets its velocity from them. Throws Error, which names `path`.
void makeTracks(Bodies &bodies, std::vector<LaterRow> later, const QString &path);

/// Whether any body has a Track.
bool hasTracks(const Bodies &bodies);

/// Each body at the date `step` of its track, as one that is integrated. Dates count from 0 at its
/// row's own. The bodies that have no such date are left out.
Bodies bodiesAtStep(Bodies bodies, int step);

} // namespace tellurion
