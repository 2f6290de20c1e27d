#pragma once

#include "core/orbits/ephemeris.h"

#include <span>

namespace tellurion {

/// How the rows of a catalogue become a system.
struct SystemOptions {
    bool hasRelativity = true;
    bool hasMassiveAsteroids = true; ///< the 16 heaviest, in the built-in system
    bool keepsDuplicates = false;    ///< rows of one identity stay apart

    bool operator==(const SystemOptions &) const = default;
};

/// The ephemeris of these massive rows, which start with the Sun if they have one, and else join
/// the built-in bodies. A row of another epoch joins when the integration reaches it. Throws Error.
std::shared_ptr<const Ephemeris> buildEphemeris(const Bodies &bodies,
                                                std::span<const std::uint32_t> rows,
                                                const SystemOptions &options, Task &task);

/// The bodies of `massive` whose centre of mass a row's centre is: one, the Earth and the Moon, or
/// none for the barycentre of all. Throws Error if it is not among them.
std::vector<std::size_t> findCenter(const std::vector<Body> &massive, const QString &center);

/// Of a centre that findCenter gave. The barycentre has that of all.
double gmOfCenter(const std::vector<Body> &massive, std::span<const std::size_t> members);
/// Their centre of mass, if `states` are those of `massive`. With no members, the origin.
State centerOfMass(const std::vector<Body> &massive, std::span<const std::size_t> members,
                   std::span<const State> states);

} // namespace tellurion
