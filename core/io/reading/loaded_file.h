#pragma once

#include "core/base/error.h"
#include "core/orbits/bodies.h"
#include "core/terrain/grid_source.h"
#include "core/terrain/quantity.h"

#include <QMap>
#include <QStringList>

#include <functional>
#include <memory>
#include <vector>

namespace tellurion {

class Terrain;
struct PointSet;
struct Vectors;

/// What a file's data is taken as: the choices of the option `as`, in order.
enum class Use { Terrain, Values, Image, Vectors, Points };
QStringList useNames();

/// What changes how a file is read: "z-unit", "crs", "step" and so on.
QStringList fileOptions();

/// A FILE argument: a path, "PATH:/path/in/hdf5" or "sample:NAME".
struct FileRequest {
    QString argument;
    /// Values of the options in fileOptions(), by name. Several slices are joined by commas, and
    /// several of keep by semicolons.
    QMap<QString, QString> overrides = {};
    bool isStrict = false; ///< a row that cannot be read is an error, not a warning
    /// The layer.* settings, by key without "layer.".
    QMap<QString, QString> layer = {};
    bool isBesideTerrain = false; ///< a colour raster is then an image
    bool followsClock = false;    ///< a time axis is then kept, unless a step is named

    /// Sessions of formats 1 and 2 count a step through all further dimensions, and may hold
    /// options that do not apply.
    bool isOfOlderSession = false;
    bool mayBeValues = false; ///< a grid is then heights only if its unit or its datum says so

    /// Of the options `as` and `step`. Both throw UsageError for a value that means nothing.
    std::optional<Use> use() const;
    std::optional<int> step() const;

    bool operator==(const FileRequest &) const = default;
};

/// Something that a file did not say. Loading it again with `option` overridden corrects it.
struct Assumption {
    QString option;         ///< a key of FileRequest::overrides
    QString value;          ///< what was assumed, as the option takes it; may be empty
    QString warning;        ///< the text that Task::warn was given
    bool isEvident = false; ///< then nothing was warned of, and the text is only shown on request

    bool operator==(const Assumption &) const = default;
};

/// A terrain that Tellurion wrote: a group of an HDF5 file.
struct StoredTerrain {
    QString argument; ///< "PATH:/group"
    std::shared_ptr<const Terrain> terrain;
};

/// A dimension of a grid's dataset that is neither the map's nor time.
struct SliceAxis {
    QString name;
    std::uint64_t length = 0;
    std::uint64_t index = 0;

    bool operator==(const SliceAxis &) const = default;
};

struct LoadedFile {
    QString path;                     ///< on disk
    QStringList files;                ///< every file that it is made of, that one first
    QMap<QString, QString> overrides; ///< the request's, as they apply
    /// Grids in the user's own format. They read their file as heights are asked for.
    std::vector<std::shared_ptr<GridSource>> grids;
    std::vector<StoredTerrain> terrains;
    Bodies bodies;
    std::vector<Assumption> assumptions;
    std::shared_ptr<const Vectors> vectors;
    std::shared_ptr<const PointSet> points;

    Use use = Use::Terrain;   ///< of the grids and terrains. An image's samples are packed pixels.
    bool isStretched = false; ///< an image with no coordinates
    QString title;            ///< of values
    QString unit;
    Coloring coloring;
    QString slice; ///< where the grid lies in its other dimensions: "depth 150 m"
    std::vector<SliceAxis> sliceAxes;
    std::vector<Time> dates; ///< of a grid that follows the clock. What is here is its first step.
    /// Opens any of those steps, and warns of nothing. Safe from any thread.
    std::function<std::shared_ptr<GridSource>(int step)> openStep;
};

/// An HDF5 file with no grid and no bodies, which can still be looked into.
class NothingKnown : public Error {
public:
    NothingKnown(const QString &file, const QString &text) : Error(file + ": " + text), path(file)
    {
    }

    QString path;
};

/// The file holds several grids and the request named none. The message lists them.
class SeveralGrids : public Error {
public:
    struct Choice {
        QString argument;   ///< for FileRequest::argument
        QString label;      ///< "/bed, 403×344"
        QString title = {}; ///< what the file calls it in words
    };

    SeveralGrids(const QString &path, std::vector<Choice> choices);
    const std::vector<Choice> &choices() const { return m_choices; }

private:
    std::vector<Choice> m_choices;
};

} // namespace tellurion
