#pragma once

#include "core/session/session.h"
#include "ui/export/frame_sink.h"
#include "ui/render/renderer.h"

namespace tellurion {

struct ExportOptions {
    int firstFrame = 0;
    std::optional<int> endFrame = {}; ///< one past the last; if absent, the film's end
    int tileSide = 2048;              ///< a larger picture is drawn in tiles
};

/// Throws UsageError if the sink cannot take that view.
void checkExport(const Scene &scene, const Film &film, FrameSink &sink);

/// Draws frames of a film at Quality::Final and gives them to `sink`, which it does not commit.
/// Each picture is read back while the next is drawn. Returns what each frame cost.
/// Needs the renderer's context current. Throws Error or Cancelled.
std::vector<FrameStatistics> exportFilm(Renderer &renderer, const Scene &scene, const Film &film,
                                        const ExportOptions &options, FrameSink &sink, Task &task);

/// The first frame of a film, in memory.
QImage exportImage(Renderer &renderer, const Scene &scene, const Film &film, Task &task,
                   const ExportOptions &options = {});

/// The picture that a session carries.
Thumbnail thumbnailOf(const QImage &picture);

} // namespace tellurion
