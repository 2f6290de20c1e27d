#pragma once

#include "core/session/session.h"

/// From FILE arguments to a scene. These read files, and are safe from any thread.
/// They throw what loadFile() throws.
namespace tellurion {

/// A dataset for each terrain in the file, and one for its bodies. They have no ids yet.
std::vector<Dataset> loadDatasets(const FileRequest &request, Task &task);

/// The same dataset with the data of another file, or of the same one with other overrides.
Dataset reloaded(const Dataset &dataset, const FileRequest &request, Task &task);

struct OpenedFiles {
    std::optional<Session> session;
    QString sessionPath;
    std::vector<Dataset> datasets; ///< of the other files
    QString drape;

    /// The session, or else `base`, with those datasets added. Without a session, the active view
    /// is the one that shows them, terrain first.
    Session joinedTo(const Session &base) const;
};

/// A colour image is a drape if a terrain comes before it, or the scene `hasTerrain` already.
/// Throws Error if more than one file is a session.
OpenedFiles openFiles(const std::vector<FileRequest> &requests, Task &task,
                      bool hasTerrain = false);

} // namespace tellurion
