#pragma once

#include <QSize>
#include <QStringList>

namespace tellurion {

/// ffmpeg's output options for the best H.264 encoder of its own that works on this machine.
/// Empty if there is none.
QStringList h264Options(const QString &ffmpeg, QSize size, double framesPerSecond);

} // namespace tellurion
