#pragma once

#include "ui/export/film.h"

#include <QImage>

namespace tellurion {

/// Takes the frames of a film in order, and encodes them while later ones are drawn.
/// Without commit() it leaves no file. Failures throw Error.
class FrameSink {
public:
    virtual ~FrameSink() = default;

    /// The image's texts become the file's metadata. Waits while the encoders are all busy.
    virtual void add(int index, QImage image) = 0;
    virtual void commit() = 0;
};

/// By the path: "a.png", "a.jpg", "a_%04d.png" or "a.mp4". Throws UsageError if it cannot hold the
/// film, and Error if it cannot be written or ffmpeg is missing.
std::unique_ptr<FrameSink> createFrameSink(const QString &path, const Film &film);

/// The files that a film becomes.
QStringList framePaths(const QString &path, const Film &film);

/// Whether a path names a numbered sequence or a video.
bool holdsManyFrames(const QString &path);

} // namespace tellurion
