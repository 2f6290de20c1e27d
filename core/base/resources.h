#pragma once

#include <QByteArray>
#include <QString>

namespace tellurion {

/// A file that is compiled into the program, by its path in the source tree:
/// "resources/colormaps/viridis.txt". A missing one is a bug.
QByteArray embeddedFile(const QString &treePath);

/// The text of an embedded kernel or shader. Each `#include "tree/path"` line is replaced by that
/// file's text, the first time only.
QByteArray embeddedSource(const QString &treePath);

} // namespace tellurion
