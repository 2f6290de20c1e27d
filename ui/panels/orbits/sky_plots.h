#pragma once

#include "operations/night.h"
#include "ui/widgets/plot.h"

namespace tellurion {

/// A body's altitude through a night, with twilight, the Moon and the skyline below the body.
PlotData nightPlot(const Night &night, const QString &body, Time now);

/// The stars about a body at `time`, north up and east to the left, with some degrees of its track.
/// Throws Error or Cancelled.
PlotData finderChart(const SkySubject &subject, const NamedSite &site, Time time, Task &task);

/// "2026-03-01 04:05".
QString minuteText(Time time);

} // namespace tellurion
