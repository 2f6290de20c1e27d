#pragma once

namespace tellurion {

class Overlay;
struct Frame;
struct TerrainStyle;

/// The colour bar, or the key to the levels.
void paintColorLegend(const TerrainStyle &style, int dataset, Overlay &overlay);

/// The north arrow and the scale bar, which holds at the point that the camera looks at.
void paintCompassAndScale(const Frame &frame, Overlay &overlay);

} // namespace tellurion
