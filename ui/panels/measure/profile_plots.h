#pragma once

#include "core/stage/ground_marks.h"
#include "ui/widgets/plot.h"

namespace tellurion {

/// The heights of every terrain, then a plot for each layer of values.
QList<PlotData> profilePlots(const MarksQuestion &question, const GroundMarks &marks);

} // namespace tellurion
