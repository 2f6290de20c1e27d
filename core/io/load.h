#pragma once

#include "core/base/error.h"
#include "core/orbits/bodies.h"
#include "core/terrain/grid_source.h"

#include <QMap>
#include <QStringList>

#include <memory>
#include <vector>

namespace tellurion {

class GdalHelper;
class Task;
class Terrain;

/// A FILE argument: a path, "PATH:/path/in/hdf5" or "sample:NAME".
struct FileRequest {
    QString argument;
    /// Values of --z-unit, --cell-size, --nodata and --crs, by name without the dashes.
    QMap<QString, QString> overrides = {};
    bool isStrict = false; ///< a row that cannot be read is an error, not a warning
    /// Values of --layer, by key without "layer.".
    QMap<QString, QString> layer = {};
};

/// Something that a file did not say. Loading it again with `option` overridden corrects it.
struct Assumption {
    QString option;         ///< a key of FileRequest::overrides
    QString value;          ///< what was assumed, as the option takes it; may be empty
    QString warning;        ///< the text that Task::warn was given
    bool isEvident = false; ///< then nothing was warned of, and the text is only shown on request
};

/// A terrain that Tellurion wrote: a group of an HDF5 file.
struct StoredTerrain {
    QString argument; ///< "PATH:/group"
    std::shared_ptr<const Terrain> terrain;
};

struct LoadedFile {
    QString path;      ///< on disk
    QStringList files; ///< every file that it is made of, that one included
    /// Grids in the user's own format. They read their file as heights are asked for.
    std::vector<std::shared_ptr<GridSource>> grids;
    std::vector<StoredTerrain> terrains;
    Bodies bodies;
    std::vector<Assumption> assumptions;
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

/// The same for one of many files, which share a GDAL helper process.
LoadedFile loadFile(const FileRequest &request, Task &task, std::shared_ptr<GdalHelper> gdal);

/// The file on disk that a FILE argument names, whether or not it exists.
QString pathOfArgument(const QString &argument);

/// Name filters for a file dialog, the one for every supported file first.
QStringList fileDialogFilters();

} // namespace tellurion
