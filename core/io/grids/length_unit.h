#pragma once

#include <QString>

#include <optional>

namespace tellurion {

/// Metres in a unit of length as files and users spell it: "m", "Feet", "US survey foot", "km".
/// Words after the unit are ignored ("meters above sea level"). Empty if it is no known length.
std::optional<double> metresPerUnit(const QString &unit);

} // namespace tellurion
