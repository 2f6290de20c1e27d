#pragma once

#include "core/io/bodies/state_writer.h"

namespace tellurion {

/// Writes one date, heliocentric and equatorial, with the Moon geocentric.
std::unique_ptr<StateWriter> openSlfWriter(const QString &path, Task &task);

} // namespace tellurion
