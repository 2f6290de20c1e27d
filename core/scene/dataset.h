#pragma once

#include "core/io/reading/loaded_file.h"
#include "core/settings/settings.h"

namespace tellurion {

class Task;
struct Image;
struct PointSet;
struct Values;

/// Stands for a session's linked file that is missing or has changed.
struct MissingData {
    QString checksum; ///< that it should have

    bool operator==(const MissingData &) const = default;
};

/// Stands for a result that has no grid, or none yet.
struct NoData {
    bool operator==(const NoData &) const = default;
};

/// What an input of a formula is called until it is given a name: a, b, c and so on.
inline QString inputNameAt(qsizetype index)
{
    return index < 26 ? QString(QChar('a' + int(index))) : QString("a%1").arg(index + 1);
}

/// How a result is made. A scene holds the question, and a model keeps the answer.
struct Recipe {
    QString operation;
    QMap<QString, QString> arguments = {}; ///< as text, by parameter
    QMap<QString, QList<int>> inputs = {}; ///< the ids of datasets, by parameter

    /// The others of a formula keep their names.
    void removeInput(const QString &parameter, qsizetype place);
    bool operator==(const Recipe &) const = default;
};

/// The kinds of data. Data never changes, so copies of a scene share it.
using Data =
    std::variant<MissingData, std::shared_ptr<const Terrain>, std::shared_ptr<const Bodies>,
                 std::shared_ptr<const Values>, std::shared_ptr<const Image>,
                 std::shared_ptr<const Vectors>, std::shared_ptr<const PointSet>, NoData>;

/// The steps of heights or values that change with the date.
struct TimeAxis {
    std::vector<Time> dates; ///< rising; two or more
    /// Each step gives the lowest and highest of all steps as its own, so that colours and the
    /// camera hold still. Safe from any thread. Throws Error or Cancelled.
    std::function<Data(int step, Task &)> read;

    int nearestStep(Time time) const;
};

/// One piece of data that an opened file gave, or a result.
struct Dataset {
    int id = 0; ///< unique in its scene, and never 0
    QString name;
    Data data;
    FileRequest source = {};
    QStringList files = {}; ///< that it was read from
    std::vector<Assumption> assumptions = {};
    Settings settings = {}; ///< layer.*
    QString stamp = {};     ///< of its files when they were read, as stampOfFiles gives it

    std::shared_ptr<const TimeAxis> timeAxis = {}; ///< null unless it follows the clock
    int step = 0;                                  ///< of that axis, which `data` is
    std::optional<Recipe> recipe = {};
    std::vector<SliceAxis> sliceAxes = {}; ///< of its file, if it was read from one
    bool startsHidden = false;             ///< it was opened only to serve another layer's setting

    /// Null if the data is of another kind.
    template<typename Kind>
    std::shared_ptr<const Kind> as() const
    {
        const auto *held = std::get_if<std::shared_ptr<const Kind>>(&data);
        return held ? *held : nullptr;
    }
    std::shared_ptr<const Terrain> terrain() const { return as<Terrain>(); }
    std::shared_ptr<const Bodies> bodies() const { return as<Bodies>(); }
    /// The terrain, or the frame of points.
    std::shared_ptr<const Terrain> ground() const;
    /// Whether it lies on terrains: values, an image or vectors.
    bool isDraped() const { return as<Values>() || as<Image>() || as<Vectors>(); }
    /// "terrain", "bodies", "values", "image", "vectors", "points", "result" or "missing".
    QString kind() const;
    bool isMissing() const { return std::holds_alternative<MissingData>(data); }
    /// The date of its step, as short as its time axis allows. Empty if it has none.
    QString stepText() const;

    bool operator==(const Dataset &) const = default;
};

} // namespace tellurion
