// Files, and grids and vectors from arrays.

#include "python/native/binding.h"

#include "core/geodata/point_set.h"
#include "core/geodata/vectors.h"
#include "core/io/grids/grid_writer.h"
#include "core/io/hdf5/hdf5.h"
#include "core/terrain/crs.h"
#include "operations/outputs.h"
#include "python/native/array_grids.h"

namespace tellurion::python {
namespace {

const Terrain &samplesOf(const Dataset &dataset)
{
    if (const std::shared_ptr<const Terrain> grid = gridOf(dataset.data))
        return *grid;
    if (dataset.ground())
        return *dataset.ground();
    throw UsageError(dataset.name + " is no grid.");
}

void saveGrid(const QString &path, const Dataset &dataset, Task &task)
{
    checkOutputs({path}, dataset.files);
    const Quantity quantity =
        dataset.as<Values>() ? dataset.as<Values>()->quantity : Quantity{dataset.name, "m"};
    writeGrid(path, *asGridSource(gridOf(dataset.data)),
              {dataset.name, quantity.unit, quantity.title, quantity.coloring}, task);
}

Array readGrid(const Dataset &dataset, Task &task)
{
    const Terrain &grid = samplesOf(dataset);
    std::vector<float> all = largeVector<float>(grid.columns() * grid.rows());
    for (const GridWindow &band :
         blocksOf(wholeGrid(grid.description()), grid.columns(), tileCells)) {
        task.report("Reading " + dataset.name, double(band.row) / double(grid.rows()));
        grid.read(band, std::span(all).subspan(band.row * grid.columns(), cellsOf(band)));
    }
    return Array::of(std::move(all), {std::size_t(grid.rows()), std::size_t(grid.columns())});
}

/// A feature is its parts, each a Vectors::Kind with its points, and then its attributes.
using Feature = std::pair<std::vector<std::pair<int, std::vector<MapPoint>>>, QStringList>;

Dataset vectorsOf(const std::vector<Feature> &features, const QStringList &fields,
                  const QString &crs, const QString &name)
{
    Vectors vectors{.name = name, .crs = crs, .fields = fields};
    for (const auto &[parts, attributes] : features) {
        for (const auto &[kind, points] : parts) {
            const auto kindOfPart = Vectors::Kind(kind);
            if (points.size() < (kindOfPart == Vectors::Kind::Point  ? 1U
                                 : kindOfPart == Vectors::Kind::Line ? 2U
                                                                     : 4U))
                throw Error(name + ": a line or a ring has too few points.");
            vectors.parts.push_back({kindOfPart, std::uint32_t(vectors.featureCount),
                                     std::uint32_t(vectors.points.size()),
                                     std::uint32_t(points.size())});
            vectors.points.insert(vectors.points.end(), points.begin(), points.end());
        }
        for (const QString &text : attributes)
            vectors.attributes.push_back(text.toStdString());
        ++vectors.featureCount;
    }
    if (!vectors.isConsistent() || !describeCrs(crs))
        throw Error(name + ": the features are damaged, or their CRS is none that PROJ knows.");
    return {0, name, std::make_shared<const Vectors>(std::move(vectors))};
}

/// Over the points' own memory.
Columns columnsOfPoints(const Dataset &dataset)
{
    const std::shared_ptr<const PointSet> points = dataset.as<PointSet>();
    Columns all{{"x", Array::over(points, points->x.data(), {points->size()})},
                {"y", Array::over(points, points->y.data(), {points->size()})}};
    for (const PointSet::Column &column : points->columns)
        all.emplace_back(column.name.toStdString(),
                         Array::over(points, column.values.data(), {points->size()}));
    return all;
}

Dataset withLayer(Dataset dataset, const Texts &layer)
{
    for (const auto &[key, value] : layer)
        dataset.settings.set("layer." + key, value);
    return dataset;
}

OpenedFiles openArgument(const FileArgument &argument, bool followsLinks, Task &task)
{
    hdf5::allowLinksOutsideFolder(followsLinks);
    OpenedFiles opened = openFiles({requestOf(argument)}, task);
    opened.argument = std::get<0>(argument);
    return opened;
}

/// What pickle keeps: a session that holds everything.
void pack(const OpenedFiles &files, const QString &path, Task &task)
{
    Session session = files.session.value_or(Session());
    for (const Dataset &dataset : files.datasets)
        session.scene.add(dataset);
    saveSession(path, session, Embedding::All, task);
}

OpenedFiles unpack(const QString &path, const QString &argument, const QStringList &files,
                   bool isSession, Task &task)
{
    OpenedFiles opened{
        loadSession(path, task), isSession ? argument : QString(), {}, files, argument};
    for (Dataset &dataset : opened.session->scene.datasets) {
        dataset.source = {};
        dataset.files = files;
    }
    if (!isSession)
        opened.datasets = std::exchange(opened.session, std::nullopt)->scene.datasets;
    return opened;
}

void bindPlace(nb::module_ &module)
{
    nb::class_<GridDescription>(module, "Place")
        .def("shape",
             [](const GridDescription &grid) { return std::pair(grid.rows, grid.columns); })
        .def("crs", [](const GridDescription &grid) { return grid.georeference.crs; })
        .def("is_degrees", [](const GridDescription &grid) { return grid.georeference.isDegrees; })
        .def("lattice", [](const GridDescription &grid) {
            const Georeference &place = grid.georeference;
            return std::array{place.origin.x, place.columnStep.x, place.rowStep.x,
                              place.origin.y, place.columnStep.y, place.rowStep.y};
        });
}

} // namespace

FileRequest requestOf(const FileArgument &argument)
{
    const auto &[path, overrides, layer, isStrict] = argument;
    return {path, QMap(overrides), isStrict, QMap(layer)};
}

std::vector<Input> inputsOf(const std::vector<InputArgument> &arguments)
{
    std::vector<Input> inputs;
    for (const InputArgument &argument : arguments) {
        const auto *opened = std::get_if<OpenedFiles>(&argument);
        inputs.push_back(opened ? Input(*opened) : requestOf(std::get<FileArgument>(argument)));
    }
    return inputs;
}

void bindData(nb::module_ &module)
{
    bindPlace(module);
    nb::class_<Dataset>(module, "Dataset")
        .def("kind", &Dataset::kind)
        .def("files",
             [](const Dataset &one) {
                 return OpenedFiles{{}, {}, {one}, one.files, one.name};
             })
        .def("name", [](const Dataset &dataset) { return dataset.name; })
        .def("place", [](const Dataset &dataset) { return samplesOf(dataset).description(); })
        .def("unit",
             [](const Dataset &one) {
                 return one.as<Values>() ? one.as<Values>()->quantity.unit : "m";
             })
        .def("with_layer", withLayer);
    nb::class_<OpenedFiles>(module, "Files")
        .def("datasets", [](const OpenedFiles &files) { return files.joinedTo({}).scene.datasets; })
        .def("origin",
             [](const OpenedFiles &files) {
                 return std::tuple(files.argument, files.allFiles(), files.session.has_value());
             })
        .def("pack", pack, WithoutGil());

    module.def("open_file", openArgument, WithoutGil());
    module.def("unpack", unpack, WithoutGil());
    module.def("grid_of_variables", gridOfVariables, WithoutGil());
    module.def("points_of_variables", pointsOfVariables, WithoutGil());
    module.def("columns_of_points", columnsOfPoints);
    module.def("save_grid", saveGrid, WithoutGil());
    module.def("read_grid", readGrid, WithoutGil());
    module.def("vectors_of", vectorsOf);
}

} // namespace tellurion::python
