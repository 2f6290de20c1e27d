#pragma once

#include <QByteArray>
#include <QString>

namespace tellurion {

/// A file that appears whole or not at all, for writers that need a path: HDF5, GDAL, ffmpeg.
/// Write to temporaryPath(), close it, then commit(). Without a commit the temporary file goes,
/// and an older file at the target stays as it was. Failures throw Error naming the target.
class AtomicFile {
public:
    explicit AtomicFile(const QString &path);
    AtomicFile(const AtomicFile &) = delete;
    AtomicFile &operator=(const AtomicFile &) = delete;
    ~AtomicFile();

    const QString &path() const { return m_path; }
    /// An empty file beside the target, hidden, whose name ends in the target's.
    const QString &temporaryPath() const { return m_temporaryPath; }
    /// Syncs the file to disk and renames it over the target.
    void commit();

    /// The target that a temporary path stands for; any other path unchanged. For messages.
    static QString shownPath(const QString &path);

private:
    [[noreturn]] void failWithErrno() const;

    QString m_path;
    QString m_target; ///< m_path with a symbolic link resolved, so that the link survives.
    QString m_temporaryPath;
};

/// Replaces the file at `path` with `contents`, whole or not at all. Throws Error.
void writeFile(const QString &path, const QByteArray &contents);

} // namespace tellurion
