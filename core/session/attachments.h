#pragma once

#include "core/base/file_stamp.h"

#include <QDir>
#include <QFile>
#include <QMap>
#include <memory>

/// Files that a session refers to.
namespace tellurion {

class Task;

/// "crc32:1a2b3c4d:1048576": the checksum and length of a file's bytes. Throws Error or Cancelled.
QString checksumOfFile(const QString &path, Task &task);

/// That of the first file, and after a plus sign one for all the others. The overviews and
/// statistics that a GIS adds on viewing a file are left out.
QString checksumOfFiles(const QStringList &paths, Task &task);

/// The folder that a file is in, with links resolved: where ".." leads from is the system's choice.
QDir realFolderOf(const QString &path);

} // namespace tellurion
