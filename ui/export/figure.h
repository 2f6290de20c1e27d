#pragma once

#include "ui/export/exporter.h"

namespace tellurion {

/// As exportFilm, for a film with panels. They are lettered, and their legends stand once, in one
/// column. Layers whose colour bars have one title get one range, unless they were given their own.
std::vector<FrameStatistics> exportFigure(Renderer &renderer, const Scene &scene, const Film &film,
                                          const ExportOptions &options, FrameSink &sink,
                                          Task &task);

} // namespace tellurion
