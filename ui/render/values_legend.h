#pragma once

#include "core/stage/layer_style.h"
#include "ui/render/frame.h"
#include "ui/render/overlay.h"

namespace tellurion {

/// A colour bar or a key, and what "auto" stands for in the layer's settings.
void paintValuesLegend(const ValuesStyle &style, int dataset, Frame &frame, Overlay &overlay);
/// With the names that the result's inputs have now.
void paintCaptions(const Scene &scene, const Recipe &recipe, const QStringList &captions,
                   Overlay &overlay);

} // namespace tellurion
