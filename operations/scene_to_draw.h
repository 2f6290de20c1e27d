#pragma once

#include "operations/open.h"

namespace tellurion {

/// The files as one scene, at `time` and with `settings`. Its active view is "terrain" or "orbits";
/// by default, what the files hold. Throws Error if that view would have nothing to draw.
Session sessionToDraw(const OpenedFiles &opened, const std::optional<QString> &view,
                      std::optional<Time> time, const Assignments &assignments);

} // namespace tellurion
