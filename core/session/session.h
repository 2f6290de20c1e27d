#pragma once

#include "core/scene/scene.h"

#include <QByteArray>

/// A scene in one HDF5 file. docs/sessions.md gives the layout.
namespace tellurion {

class Task;

struct Thumbnail {
    int width = 0;
    int height = 0;
    QByteArray rgb; ///< rows from the top, three bytes a pixel
};

struct Session {
    Scene scene;
    int activeView = Scene::firstTerrainView;
    QByteArray dockLayout = {};
    Thumbnail thumbnail = {};
};

/// Which datasets a session holds, and not merely links to.
enum class Embedding {
    Small, ///< those of up to largestEmbeddedBytes
    All,
    /// Only those whose file is gone or has changed, with only a stamp for the rest: quick enough
    /// to do often.
    ForRecovery
};

inline constexpr std::int64_t largestEmbeddedBytes = 256 << 20;

/// Replaces the file at `path`, whole or not at all. Throws Error or Cancelled.
void saveSession(const QString &path, const Session &session, Embedding embedding, Task &task,
                 std::int64_t embeddedBytesLimit = largestEmbeddedBytes);

bool isSessionFile(const QString &path);

/// A linked file that is missing or has changed is a warning, and leaves its dataset with
/// MissingData. Throws Error or Cancelled.
Session loadSession(const QString &path, Task &task);
/// Reads no data. Throws Error.
Thumbnail loadThumbnail(const QString &path);

} // namespace tellurion
