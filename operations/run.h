#pragma once

#include "backends/device_list.h"
#include "core/base/job.h"
#include "core/io/tables/table_file.h"
#include "core/scene/dataset.h"
#include "operations/grid_sink.h"
#include "operations/orbit_device.h"

#include <any>

namespace tellurion {

/// What an operation gives, but for what went to files.
struct Result {
    /// Its class in Python. A "Table" is its table `rows`, and other kinds without figures are
    /// their `detail`.
    QString kind = {};
    Report figures = {};
    std::map<QString, Table> tables = {};
    QStringList tablesInJson = {}; ///< those that are printed with the figures
    QString mainTable = {};        ///< printed in place of the figures, if no file takes it
    std::vector<KeptGrid> grids = {};
    QString partsName = {};         ///< "encounters"
    std::vector<Result> parts = {}; ///< each with figures of its own
    QStringList captions = {};      ///< for a picture of its grid. They may mention inputs.
    QString listing = {};           ///< for a person, in place of the figures
    std::any detail = {};           ///< the engine's own result, for a panel that shows it

    QMap<QString, QString> defaults = {}; ///< what parameters that were not given stood for
    QStringList files = {};               ///< that were read for it
    /// What it is as a layer, if not its first grid: points, or values with their time axis.
    std::optional<Dataset> layer = {};
    /// The outlines that it was measured inside, with its figures as further attributes.
    std::shared_ptr<const Vectors> outlines = {};

    QJsonObject toJson() const;
};

/// Where a run takes place, and what becomes of the results that no file takes.
struct Environment {
    QString device = "auto";
    QString orbitDevice = "auto";
    std::function<std::shared_ptr<Device>(const QString &, Precision, Task &)> open = openDevice;
    bool isStaged = false; ///< results go to GL through the host
    bool mayUseDisplay = false;
    bool isScene = false; ///< it runs a recipe

    QString deviceFor(Precision precision) const
    {
        return precision == Precision::Fp64 && orbitDevice != "auto" ? orbitDevice : device;
    }

    bool keepsGrids = false;
    bool keepsStreams = false;    ///< tables and states, which may be of any length
    GridSink *gridSink = nullptr; ///< takes the grids instead
    /// If there is one, a long result goes here as it comes, as lines for a person.
    std::function<void(const QString &)> print = {};
    /// Whatever the operation keeps for its next run on the same device. May be null.
    std::any *memory = nullptr;
    std::vector<KernelTime> *kernelTimes = nullptr;
};

/// What an operation has while it runs. A path may be empty. Files appear only if it succeeds.
class Run {
public:
    Run(const Environment &environment, Task &task) : environment(environment), task(task) {}

    const Environment &environment;
    Task &task;

    /// Waits until it is open.
    Device &device();
    /// For orbits, once the size of the job is known. That overrules the guess of startDevice().
    Device &device(const OrbitWork &work);
    const Analysis &analysis();

    /// The grids go to the file, or else into the result. Null if nobody wants them.
    GridSink *grids(const QString &path);
    /// The same for a table of any length. With `isWanted` it is never null.
    TableSink *stream(const QString &name, const QString &path, bool isWanted = false,
                      TableHeading heading = {});
    /// A table that the result has too.
    void write(const QString &path, const Table &table);

    void startDevice(Precision precision, bool isSmall);
    /// Commits the files, and adds what was kept.
    void finish(Result &result);

private:
    struct KeptTable : TableSink {
        void add(const Table &rows) override { table.append(rows); }
        Table table;
    };

    QString m_choice; ///< that is being opened
    std::optional<Job<std::shared_ptr<Device>>> m_opening;
    std::shared_ptr<Device> m_device;
    std::unique_ptr<Queue> m_queue;
    std::optional<Analysis> m_analysis;
    std::optional<GridFile> m_gridFile;
    GridArrays m_grids;
    std::vector<std::unique_ptr<TableFile>> m_tableFiles;
    std::map<QString, KeptTable> m_tables;
};

} // namespace tellurion
