#pragma once

#include <QString>

#include <optional>

namespace tellurion {

/// Degrees east or north from decimal degrees, or from degrees, minutes and seconds: 46°30'15"N,
/// N 46 30.25, 46:30:15 or -84d15m. Empty for other text, and for a letter of the other axis.
std::optional<double> parseLongitude(const QString &text);
std::optional<double> parseLatitude(const QString &text);

} // namespace tellurion
