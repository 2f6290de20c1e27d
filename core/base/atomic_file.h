#pragma once

#include <QString>
#include <QStringList>

#include <optional>
#include <string_view>

namespace tellurion {

/// A file that appears whole or not at all, for writers that need a path: HDF5, GDAL, ffmpeg.
/// Write to temporaryPath(), close it, then commit(). Without a commit the temporary file goes,
/// and an older file at the target stays as it was. Failures throw Error naming the target.
class AtomicFile {
public:
    /// Refuses a target that is write-protected.
    explicit AtomicFile(const QString &path);
    AtomicFile(const AtomicFile &) = delete;
    AtomicFile &operator=(const AtomicFile &) = delete;
    ~AtomicFile();

    const QString &path() const { return m_path; }
    /// An empty file beside the target, hidden, whose name ends in the target's.
    const QString &temporaryPath() const { return m_temporaryPath; }

    /// Throws Error, with the figures, unless the target's disk has so many bytes free.
    void requireRoom(double bytes) const;

    /// Syncs the file to disk and renames it over the target, whose side files go. What GDAL has
    /// written beside the temporary file takes their place.
    void commit();

    /// The files beside `path` that describe it to a GIS: overviews, masks, statistics, a place.
    static QStringList sideFilesOf(const QString &path);

    /// Removes the temporary files that killed processes have left in a folder.
    static void removeLeftovers(const QString &folder);

    /// The target that a temporary path stands for; any other path unchanged. For messages.
    static QString shownPath(const QString &path);

private:
    QString m_path;
    QString m_target; ///< m_path with a symbolic link resolved, so that the link survives.
    QString m_temporaryPath;
};

/// The way that all bytes go out: to an AtomicFile, or for the path "-" to standard output.
/// Nothing is buffered, and each failure throws Error with its cause.
class OutputFile {
public:
    explicit OutputFile(const QString &path);
    ~OutputFile();

    void requireRoom(double bytes) const;
    void write(std::string_view bytes);
    void write(const QByteArray &bytes)
    {
        write(std::string_view(bytes.constData(), bytes.size()));
    }
    void commit();

private:
    std::optional<AtomicFile> m_file;
    int m_descriptor;
};

/// Replaces the file at `path` with `contents`, whole or not at all. Throws Error.
void writeFile(const QString &path, const QByteArray &contents);

} // namespace tellurion
