// Files, and grids and vectors from arrays.

#include "python/native/binding.h"

#include "core/geodata/vectors.h"
#include "core/io/grids/gdal_helper.h"
#include "core/io/grids/grid_writer.h"
#include "core/io/grids/raster.h"
#include "core/io/hdf5/hdf5.h"
#include "core/io/reading/load_context.h"
#include "core/terrain/crs.h"
#include "operations/import.h"
#include "operations/outputs.h"

namespace tellurion::python {
namespace {

/// A FILE argument, its overrides, its layer's settings, and whether it is strict.
using FileArgument = std::tuple<QString, Texts, Texts, bool>;
using AnyGrid = nb::ndarray<nb::ro, nb::ndim<2>, nb::device::cpu>;
using FloatGrid = nb::ndarray<const float, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

std::vector<FileRequest> requestsOf(const std::vector<FileArgument> &arguments)
{
    std::vector<FileRequest> requests;
    requests.reserve(arguments.size());
    for (const auto &[argument, overrides, layer, isStrict] : arguments)
        requests.push_back({argument, QMap(overrides), isStrict, QMap(layer)});
    return requests;
}

/// Of float32 or float64, with any strides. The array outlasts it.
class ArrayReader : public RasterReader {
public:
    explicit ArrayReader(const AnyGrid &array) : m_array(array) {}

    void read(const GridWindow &window, std::span<double> values) override
    {
        if (m_array.dtype() == nb::dtype<float>())
            copy(static_cast<const float *>(m_array.data()), window, values.data());
        else
            copy(static_cast<const double *>(m_array.data()), window, values.data());
    }

private:
    void copy(const auto *samples, const GridWindow &window, double *values) const
    {
        const std::int64_t down = m_array.stride(0);
        const std::int64_t across = m_array.stride(1);
        for (std::int64_t row = window.row; row < window.row + window.rows; ++row) {
            for (std::int64_t i = 0; i < window.columns; ++i)
                *values++ = samples[row * down + (window.column + i) * across];
        }
    }

    const AnyGrid &m_array;
};

/// No file stands behind it, so nothing made of it may be cached.
class Uncached : public GridSource {
public:
    explicit Uncached(std::shared_ptr<GridSource> source)
        : m_source(std::move(source)), m_description(m_source->description())
    {
        m_description.identity.clear();
    }
    const GridDescription &description() const override { return m_description; }
    void read(const GridWindow &window, std::span<float> samples) override
    {
        m_source->read(window, samples);
    }

private:
    std::shared_ptr<GridSource> m_source;
    GridDescription m_description;
};

Dataset datasetOf(std::shared_ptr<const Terrain> grid, Use use, const QString &unit, Task &task)
{
    LoadedFile file;
    file.terrains.push_back({{}, std::move(grid)});
    file.use = use;
    file.unit = unit;
    return datasetsOf(std::move(file), {}, task).front();
}

/// Placed and cleaned by the rules for a file. `labels` has name, crs, unit and xy_unit.
Dataset gridOfArray(const AnyGrid &array, const std::optional<std::array<double, 6>> &transform,
                    Texts labels, const Texts &overrides, Task &task)
{
    RasterFacts facts;
    facts.name = labels["name"];
    facts.crs = labels["crs"];
    facts.zUnit = labels["unit"];
    facts.xyUnits = labels["xy_unit"];
    facts.rows = std::int64_t(array.shape(0));
    facts.columns = std::int64_t(array.shape(1));
    facts.isFloat32 = array.dtype() == nb::dtype<float>();
    if (!facts.isFloat32 && array.dtype() != nb::dtype<double>())
        throw UsageError("a grid is float32 or float64.");
    if (transform)
        facts.placement = Placement::fromGeoTransform(*transform);
    const FileRequest request{{}, QMap(overrides)};
    LoadContext context{request, facts.name, {}, task, std::make_shared<GdalHelper>()};
    Uncached source(interpretRaster(facts, std::make_unique<ArrayReader>(array), context));
    return datasetOf(Terrain::inMemory(source, task), request.use().value_or(Use::Terrain),
                     facts.zUnit, task);
}

std::span<const float> samplesOn(const GridDescription &grid, const FloatGrid &array)
{
    if (std::int64_t(array.shape(0)) != grid.rows || std::int64_t(array.shape(1)) != grid.columns)
        throw UsageError("the array has not the shape of its grid.");
    return {array.data(), array.size()};
}

Dataset valuesOn(GridDescription grid, const FloatGrid &array, const QString &name,
                 const QString &unit, Task &task)
{
    grid.name = name;
    grid.georeference.verticalDatum.clear();
    grid.identity.clear();
    return datasetOf(Terrain::inMemory(grid, samplesOn(grid, array)), Use::Values, unit, task);
}

void saveGrid(const QString &path, const GridDescription &grid, const FloatGrid &array,
              const QString &name, const QString &unit, Task &task)
{
    const std::span<const float> samples = samplesOn(grid, array);
    const auto writer = openGridWriter(path, grid, {{name, unit}});
    for (const GridWindow &band : blocksOf(wholeGrid(grid), grid.columns, tileCells)) {
        task.report("Writing " + path, double(band.row) / double(grid.rows));
        writer->write(0, band, samples.subspan(band.row * grid.columns, cellsOf(band)));
    }
    writer->commit();
}

const Terrain &samplesOf(const Dataset &dataset)
{
    if (const std::shared_ptr<const Terrain> grid = gridOf(dataset.data))
        return *grid;
    throw UsageError(dataset.name + " is no grid.");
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

QString kindOf(const Dataset &dataset)
{
    static constexpr std::array names{"missing", "terrain", "bodies", "values", "image", "vectors"};
    static_assert(names.size() == std::variant_size_v<Data>);
    return names.at(dataset.data.index());
}

Dataset withLayer(Dataset dataset, const Texts &layer)
{
    for (const auto &[key, value] : layer)
        dataset.settings.set("layer." + key, value);
    return dataset;
}

void addFiles(OpenedFiles &all, const OpenedFiles &more)
{
    if (all.session && more.session)
        throw Error("only one session can be open at a time.");
    if (more.session) {
        all.session = more.session;
        all.sessionPath = more.sessionPath;
    }
    all.datasets.insert(all.datasets.end(), more.datasets.begin(), more.datasets.end());
    all.files << more.files;
}

OpenedFiles openArguments(const std::vector<FileArgument> &arguments, bool hasTerrain,
                          bool followsLinks, Task &task)
{
    hdf5::allowLinksOutsideFolder(followsLinks);
    return openFiles(requestsOf(arguments), task, hasTerrain);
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

QStringList filesOf(const OpenedFiles &files)
{
    return files.files + QStringList(files.sessionPath);
}

void bindData(nb::module_ &module)
{
    bindPlace(module);
    nb::class_<Dataset>(module, "Dataset")
        .def("kind", kindOf)
        .def("name", [](const Dataset &dataset) { return dataset.name; })
        .def("place", [](const Dataset &dataset) { return samplesOf(dataset).description(); })
        .def("unit",
             [](const Dataset &one) {
                 return one.as<Values>() ? one.as<Values>()->quantity.unit : "m";
             })
        .def("with_layer", withLayer);
    nb::class_<OpenedFiles>(module, "Files")
        .def(nb::init<>())
        .def("datasets", [](const OpenedFiles &files) { return files.joinedTo({}).scene.datasets; })
        .def("has_session", [](const OpenedFiles &files) { return files.session.has_value(); })
        .def("extend", addFiles)
        .def("append", [](OpenedFiles &files, const Dataset &dataset) {
            files.datasets.push_back(dataset);
            files.files << dataset.files;
        });

    module.def("open_files", openArguments, WithoutGil());
    module.def("grid_of_array", gridOfArray, WithoutGil());
    module.def("values_on", valuesOn, WithoutGil());
    module.def("save_grid", saveGrid, WithoutGil());
    module.def("read_grid", readGrid, WithoutGil());
    module.def("vectors_of", vectorsOf);
    module.def(
        "import_files",
        [](const std::vector<FileArgument> &files, const QString &output, bool isMosaic,
           const std::optional<QString> &verticalDatum, Task &task) {
            importFiles({requestsOf(files), output, isMosaic, verticalDatum}, task);
        },
        WithoutGil());
}

} // namespace tellurion::python
