#pragma once

#include "core/text/quantities.h"

#include <QStringList>

#include <glm/vec4.hpp>

#include <array>

namespace tellurion {

class Overlay;
struct MapQuestion;
struct ResultMap;

/// How a grid of results is coloured, and what its legend says.
struct ResultStyle {
    QString title;
    double low = 0;
    double high = 1;
    std::array<glm::vec4, 256> colors{}; ///< sRGB and opacity, from low to high
    QStringList classes;                 ///< names of low and high, if nothing lies between
    QStringList captions;                ///< the figures that go with the picture
};

ResultStyle styleOf(const MapQuestion &question, const ResultMap &result);
void paintLegend(Overlay &overlay, const ResultStyle &style);

} // namespace tellurion
