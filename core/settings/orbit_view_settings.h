#pragma once

#include "core/orbits/orbit_class.h"

#include <QStringList>

#include <array>
#include <optional>

namespace tellurion {

class Settings;

/// In the order of OrbitClass: "Near-Earth".
QStringList orbitClassTitles();
/// In the order of BodyQuantity: "Semi-major axis (au)".
QStringList quantityTitles();

/// Which small bodies are shown, and what colours them.
struct BodyStyle {
    using Range = std::pair<double, double>;
    static constexpr unsigned allClasses = (1U << OrbitClassCount) - 1;

    std::optional<BodyQuantity> colorBy; ///< empty for the class
    Range colorRange{0, 1};
    unsigned classes = allClasses; ///< a bit for each OrbitClass
    std::array<std::optional<Range>, BodyQuantityCount> ranges;
    bool isAtSemiMajorAxis = false;

    bool isFiltered() const { return classes != allClasses || ranges != decltype(ranges){}; }
    bool operator==(const BodyStyle &) const = default;
};

/// From the bodies.* settings.
BodyStyle bodyStyleFrom(const Settings &settings);

} // namespace tellurion
