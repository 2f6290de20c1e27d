#pragma once

#include "core/io/hdf5.h"

/// Files that a session refers to.
namespace tellurion {

class Task;

/// "crc32:1a2b3c4d:1048576": the checksum and length of a file's bytes. Throws Error or Cancelled.
QString checksumOfFile(const QString &path, Task &task);

/// Copies a file into `group`, with the files beside it that place it on the map.
void attachFile(hid_t group, const QString &path);

/// The path of a file with the contents that attachFile() stored: `original` if that still has
/// them, else a copy in the user's cache.
QString restoreFile(hid_t group, const QString &original);

} // namespace tellurion
