#pragma once

#include "core/base/error.h"
#include "core/orbits/bodies.h"
#include "core/terrain/grid_source.h"

#include <QMap>
#include <QStringList>

#include <memory>
#include <vector>

namespace tellurion {

class Task;

/// A FILE argument: a path, "PATH:/path/in/hdf5" or "sample:NAME".
struct FileRequest {
    QString argument;
    /// Values of --z-unit, --cell-size, --nodata and --crs, by name without the dashes.
    QMap<QString, QString> overrides = {};
    bool isStrict = false; ///< a row that cannot be read is an error, not a warning
};

/// Something that a file did not say. Loading it again with `option` overridden corrects it.
struct Assumption {
    QString option;  ///< a key of FileRequest::overrides
    QString value;   ///< what was assumed, as the option takes it; may be empty
    QString warning; ///< the text that Task::warn was given
};

/// A terrain pyramid that Tellurion wrote: a group of an HDF5 file.
struct StoredPyramid {
    QString path;
    QString group;
};

struct LoadedFile {
    QString path; ///< on disk
    /// Grids in the user's own format. They read their file as heights are asked for.
    std::vector<std::shared_ptr<GridSource>> grids;
    std::vector<StoredPyramid> pyramids;
    Bodies bodies;
    std::vector<Assumption> assumptions;
    bool isSession = false; ///< the data above is what the session embeds or links to
    bool isPicture = false; ///< a colour image: better draped than taken as heights
};

/// The file holds several grids and the request named none. The message lists them.
class SeveralGrids : public Error {
public:
    struct Choice {
        QString argument; ///< for FileRequest::argument
        QString label;    ///< "/bed, 403×344"
    };

    SeveralGrids(const QString &path, std::vector<Choice> choices);
    const std::vector<Choice> &choices() const { return m_choices; }

private:
    std::vector<Choice> m_choices;
};

/// Opens any supported file, recognised by its content. Never reaches the network, and integrates
/// nothing. Safe from any thread. Throws Error, SeveralGrids, Cancelled, or UsageError for an
/// override that cannot be understood.
LoadedFile loadFile(const FileRequest &request, Task &task);

/// The same for many files, which then share one GDAL helper process.
std::vector<LoadedFile> loadFiles(const std::vector<FileRequest> &requests, Task &task);

/// The file on disk that a FILE argument names, whether or not it exists.
QString pathOfArgument(const QString &argument);

/// Moves the rows of `more` to the end of `bodies`, with their centres and forces.
void appendBodies(Bodies &bodies, Bodies more);

/// Name filters for a file dialog, the one for every supported file first.
QStringList fileDialogFilters();

} // namespace tellurion
