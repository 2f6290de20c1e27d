// Satellites' element sets. A set that cannot be read is counted in one warning, or is an error if
// `isStrict`. The readers throw Error or Cancelled, and take nothing from a file of another format.
#pragma once

#include "core/orbits/bodies.h"

#include <optional>

namespace tellurion {

class TextInput;

/// Two-line elements, with or without names. A wrong checksum is a warning unless `isStrict`.
std::optional<Bodies> readTle(TextInput &input, bool isStrict);

/// CCSDS Orbit Mean-elements Messages as CSV, JSON, XML or lines of KEY = VALUE.
std::optional<Bodies> readOmm(TextInput &input, bool isStrict);

/// Of several sets for one satellite the latest comes first, so a system takes that one.
Bodies withLatestSetsFirst(Bodies read);

/// Either format, in that order of sets.
inline std::optional<Bodies> readSatellites(TextInput &input, bool isStrict)
{
    std::optional<Bodies> bodies = readOmm(input, isStrict);
    if (!bodies)
        bodies = readTle(input, isStrict);
    return bodies ? std::optional(withLatestSetsFirst(std::move(*bodies))) : std::nullopt;
}

} // namespace tellurion
