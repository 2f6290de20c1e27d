#pragma once

#include <QStringList>

#include <glm/vec3.hpp>

#include <array>

namespace tellurion {

/// 256 sRGB colours from low to high, with channels from 0 to 1.
struct ColorMap {
    static constexpr int size = 256;

    /// The tables in resources/colormaps. vik diverges, romaO is cyclic, and relief and oleron have
    /// the sea in their lower half and the land in their upper. change is vik with loss in red, and
    /// sight runs from grey to yellow.
    static QStringList names();
    /// A name that is not among names() is a bug.
    static ColorMap named(const QString &name);

    /// Interpolates; `fraction` is clamped to 0 to 1.
    glm::vec3 at(double fraction) const;
    /// The colours between two fractions, stretched over a whole map. They may descend.
    ColorMap part(double from, double to) const;

    std::array<glm::vec3, size> colors{};
};

} // namespace tellurion
