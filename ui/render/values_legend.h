#pragma once

#include "core/stage/layer_style.h"
#include "ui/models/results.h"
#include "ui/render/frame.h"
#include "ui/render/overlay.h"

namespace tellurion {

/// A colour bar or a key, and what "auto" stands for in the layer's settings.
void paintValuesLegend(const ValuesStyle &style, int dataset, Frame &frame, Overlay &overlay);
/// Those of a dataset's result, if it has one, with the names that its inputs have now.
void paintCaptions(const Scene &scene, const Results &results, int dataset, Overlay &overlay);

} // namespace tellurion
