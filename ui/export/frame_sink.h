#pragma once

#include "ui/export/film.h"

#include <QImage>

class QPainter;

namespace tellurion {

struct Stage;

/// Takes the frames of a film in order, and encodes them while later ones are drawn.
/// Without commit() it leaves no file. Failures throw Error.
class FrameSink {
public:
    virtual ~FrameSink() = default;

    /// The image's texts become the file's metadata. Waits while the encoders are all busy.
    virtual void add(int index, QImage image) = 0;
    virtual void commit() {}

    /// Whether it takes a map with no frame, title or legend, and its place.
    virtual bool isForGis() const { return false; }
    /// What the next image shows.
    virtual void place(const Stage &) {}
    /// If it keeps text as text: where the overlays go, in pixels, after an image without them.
    virtual QPainter *page() { return nullptr; }
};

/// By the path: "a.png", "a.jpg", "a.pdf", "a.tif", "a_%04d.png" or "a.mp4". Throws UsageError if
/// it cannot hold the film, and Error if it cannot be written or ffmpeg is missing.
std::unique_ptr<FrameSink> createFrameSink(const QString &path, const Film &film);

/// The files that a film becomes.
QStringList framePaths(const QString &path, const Film &film);

/// Whether a path names a numbered sequence or a video.
bool holdsManyFrames(const QString &path);

} // namespace tellurion
