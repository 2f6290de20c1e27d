#pragma once

#include "backends/engines/orbit_view/body_viewer.h"

#include <QColor>

#include <glm/vec3.hpp>

namespace tellurion {

class Overlay;

/// Colours that stand out from a dark background, or from a light one.
BodyPalette bodyPalette(bool isDark);
/// The key or colour bar of a style. `classes` has a bit for each class to list.
void paintBodyLegend(Overlay &overlay, const BodyStyle &style, unsigned classes, bool isDark);

/// Tells pinned bodies apart, by their place in the list.
glm::vec3 pinnedInk(std::size_t place, bool isDark);

glm::vec3 channelsOf(QRgb color);
QColor colorOf(const glm::vec3 &channels);

} // namespace tellurion
