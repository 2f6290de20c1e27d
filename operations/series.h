#pragma once

#include "core/measure/grid_series.h"
#include "operations/open.h"

namespace tellurion {

/// The one grid or layer of vectors that an input holds. A file is left unread, and builds no
/// pyramid. `files` gains those that it is made of. Throws Error or Cancelled.
GridSeries openSeries(const Input &input, QStringList &files, Task &task);

} // namespace tellurion
