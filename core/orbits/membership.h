#pragma once

#include "core/orbits/massive_system.h"

namespace tellurion {

/// Which rows of a catalogue make up a system.
struct Membership {
    std::shared_ptr<const Ephemeris> ephemeris;
    std::size_t builtInCount = 0; ///< the ephemeris starts with so many bodies that are no rows
    std::vector<std::uint32_t> smallRows;
    /// By massive body: the first row that is that body, or that gave way to it.
    std::map<std::size_t, std::uint32_t> massiveRows;
};

/// Applies the rules of identity, which docs/orbits.md gives, and warns of each row that is left
/// out for being there twice or not finite. Throws Error or Cancelled.
Membership chooseMembers(const Bodies &bodies, const SystemOptions &options, Task &task);

} // namespace tellurion
