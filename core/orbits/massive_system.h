#pragma once

#include "core/orbits/solar_system.h"

namespace tellurion {

/// The rows of a file, sorted by their part in the system.
struct SortedRows {
    bool hasOwnSun = false;
    std::vector<std::size_t> massive; ///< the Sun first, if there is one
    std::vector<std::size_t> small;
};

/// Leaves out, with a warning, twins of other bodies and rows that are not finite.
SortedRows sortRows(const Bodies &bodies, const ForceModel &model, Task &task);

/// The ephemeris of the massive rows, with the built-in bodies unless they have their own Sun.
/// A row of another epoch joins the others when their integration reaches it. Throws Error.
std::shared_ptr<const Ephemeris> buildEphemeris(const Bodies &bodies, const SortedRows &rows,
                                                const ForceModel &model, Task &task);

/// The bodies of `massive` whose centre of mass a row's centre is: one, the Earth and the Moon, or
/// none for the barycentre of all. Throws Error if it is not among them.
std::vector<std::size_t> findCenter(const std::vector<Body> &massive, const QString &center);

/// Their centre of mass, if `states` are those of `massive`. With no members, the origin.
State centerOfMass(const std::vector<Body> &massive, std::span<const std::size_t> members,
                   std::span<const State> states);

} // namespace tellurion
