#pragma once

#include "core/base/file_stamp.h"
#include "core/io/hdf5/hdf5.h"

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

/// A file and those beside it that place it on the map, held open, so that they can still be read
/// after they are moved, replaced or deleted.
class HeldFile {
public:
    explicit HeldFile(const QString &path);

    const QString &path() const { return m_path; }
    bool exists() const;
    /// Copies them into `group`. Safe from any thread.
    void attachTo(hid_t group) const;

private:
    QString m_path;
    QMap<QString, std::shared_ptr<QFile>> m_files; ///< by name
};

/// The path of a file with the contents that attachTo() stored: `original` if that still has
/// them, else a copy in the user's cache.
QString restoreFile(hid_t group, const QString &original);

} // namespace tellurion
