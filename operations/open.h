#pragma once

#include "core/session/datasets.h"
#include "core/session/session.h"

/// From FILE arguments to data: the one way in for every command and the window. Safe from any
/// thread. Everything here throws what loadFile() throws.
namespace tellurion {

struct OpenedFiles {
    std::optional<Session> session;
    QString sessionPath;
    std::vector<Dataset> datasets; ///< of the other files

    QStringList files; ///< all that were read, but for the session's own
    QString argument;  ///< what messages call them

    QStringList allFiles() const { return session ? files + QStringList(sessionPath) : files; }
    /// Whether they are no session, and hold data of these kinds alone.
    bool holdsOnly(const QStringList &kinds) const;

    /// The session, or else `base`, with those datasets added. Without a session, the active view
    /// is the one that shows them, terrain first.
    Session joinedTo(const Session &base) const;
};

/// A file that is still to be opened, or data.
using Input = std::variant<FileRequest, OpenedFiles>;

/// What KEY=VALUE sets.
struct Assignments {
    Settings settings;
    QMap<QString, QMap<QString, QString>> arguments; ///< by operation and parameter

    bool operator==(const Assignments &) const = default;
};

/// One file or session, for a measurement.
OpenedFiles openFile(const FileRequest &request, Task &task);

/// For a scene: grids with a time axis follow the clock, and a colour raster is an image if there
/// is a terrain among the files, or the scene `hasTerrain` already. Throws Error if more than one
/// file is a session. With `skip`, a file that cannot be read is handed to it, and the others are
/// still opened.
OpenedFiles openFiles(const std::vector<FileRequest> &requests, Task &task, bool hasTerrain = false,
                      const std::function<void(const Error &)> &skip = {});

/// The same for files and data in any order.
OpenedFiles openInputs(std::span<const Input> inputs, Task &task);

/// Warns again of what was assumed when a session's embedded data was read.
void repeatAssumptions(const OpenedFiles &opened, Task &task);

/// Every file that a scene draws from, the members of mosaics too. No output may
/// replace them.
QStringList filesUnder(const Scene &scene);

/// The one dataset of the first of these kinds that the files hold. Throws Error if there is none,
/// or several. Unless `takesAllSteps`, it warns of a time axis.
Dataset onlyDataset(const OpenedFiles &opened, const QStringList &kinds, Task &task,
                    bool takesAllSteps = false);

/// The bodies of some files and sessions, as one catalogue.
struct OpenedBodies {
    std::shared_ptr<const Bodies> bodies;
    Settings settings = {}; ///< a session's
    std::optional<Time> sessionDate = {};
    QStringList files = {};
    std::vector<std::shared_ptr<const Terrain>> terrains = {};
};

/// Throws Error for a file that is no session and holds no bodies.
OpenedBodies openBodies(const std::vector<FileRequest> &requests, Task &task);
/// The same for any inputs. With `takesTerrains`, a terrain will do too.
OpenedBodies bodiesOf(std::span<const Input> inputs, bool takesTerrains, Task &task);

/// Several catalogues as one. A single one is shared, not copied.
std::shared_ptr<const Bodies> joined(const std::vector<std::shared_ptr<const Bodies>> &catalogues);

/// What files hold, with their grids still unread, for work that passes over them only once. A
/// session gives one for each of its datasets.
std::vector<LoadedFile> openForOnePass(const std::vector<FileRequest> &requests, Task &task);

} // namespace tellurion
