// Grids from NumPy and xarray, by the rules for a netCDF file.

#include "python/native/array_grids.h"

#include "core/io/grids/cf_crs.h"
#include "core/io/grids/cf_grid.h"
#include "core/io/grids/gdal_helper.h"
#include "core/io/points/point_readers.h"
#include "core/io/reading/load_context.h"
#include "core/terrain/computed_grid.h"

namespace tellurion::python {
namespace {

/// Copies a block of an array with any strides.
template<typename Number>
void copyBlock(const AnyArray &array, const Number *first, std::size_t dimension,
               const Extent &start, const Extent &count, double *&values)
{
    const std::int64_t stride = array.stride(dimension);
    for (std::uint64_t i = 0; i < count[dimension]; ++i) {
        const Number *next = first + std::int64_t(start[dimension] + i) * stride;
        if (dimension + 1 == count.size())
            *values++ = *next;
        else
            copyBlock(array, next, dimension + 1, start, count, values);
    }
}

class ArrayFile : public VariableFile {
public:
    explicit ArrayFile(const Variables &variables) : m_variables(variables) {}

    std::optional<Variable> variable(const QString &path) const override
    {
        const auto found = m_variables.find(path.mid(1));
        if (found == m_variables.end())
            return {};
        const AnyArray &array = std::get<0>(found->second);
        const bool isSingle = array.dtype() == nb::dtype<float>();
        if (!isSingle && array.dtype() != nb::dtype<double>())
            throw UsageError("a grid is float32 or float64.");
        Variable variable;
        variable.path = path;
        variable.shape.assign(array.shape_ptr(), array.shape_ptr() + array.ndim());
        variable.isNumeric = true;
        variable.elementBytes = array.itemsize();
        variable.attributes = attributesOf(path);
        for (const QString &dimension : std::get<1>(found->second))
            variable.axes << '/' + dimension;
        variable.axes.resize(qsizetype(array.ndim()));
        variable.read = [&array, isSingle](const Extent &start, const Extent &count,
                                           std::span<double> values) {
            double *next = values.data();
            isSingle
                ? copyBlock(array, static_cast<const float *>(array.data()), 0, start, count, next)
                : copyBlock(array, static_cast<const double *>(array.data()), 0, start, count,
                            next);
        };
        return variable;
    }

    Attributes attributesOf(const QString &path) const override
    {
        const auto found = m_variables.find(path.mid(1));
        if (found == m_variables.end())
            return {};
        return {[&all = std::get<2>(found->second)](const char *name) {
            const auto one = all.find(name);
            if (one == all.end())
                return Attributes::Value();
            const auto *text = std::get_if<QString>(&one->second);
            return text ? Attributes::Value{*text}
                        : Attributes::Value{{}, std::get<1>(one->second), true};
        }};
    }

    QStringList namesIn(const QString &group) const override
    {
        return group == "/" ? QMap(m_variables).keys() : QStringList();
    }
    std::function<std::unique_ptr<VariableFile>()> opener() const override { return {}; }

private:
    const Variables &m_variables;
};

/// No file stands behind it, so nothing made of it may be cached.
std::unique_ptr<GridSource> uncached(const std::shared_ptr<GridSource> &source, const QString &name)
{
    GridDescription grid = source->description();
    grid.name = name;
    grid.identity.clear();
    return gridReadBy(grid, std::bind_front(&GridSource::read, source), source);
}

} // namespace

Dataset pointsOfVariables(const Variables &variables, const QString &name, const Texts &overrides,
                          Task &task)
{
    LoadContext context{{{}, QMap(overrides)}, name, {}, task, std::make_shared<GdalHelper>()};
    const std::shared_ptr<const PointSet> points =
        readVariablePoints(ArrayFile(variables), true, context);
    return {0, points->name, points};
}

Dataset gridOfVariables(const Variables &variables, const QString &name,
                        const std::optional<std::array<double, 6>> &transform,
                        const Texts &overrides, Task &task)
{
    const FileRequest request{{}, QMap(overrides)};
    LoadContext context{request, name, {}, task, std::make_shared<GdalHelper>()};
    const ArrayFile arrays(variables);
    RasterFacts known;
    if (transform) {
        readCoordinateSystem(arrays, arrays.variable("/samples").value(), known, context);
        known.placement = Placement::fromGeoTransform(*transform);
    }
    const auto source = uncached(openCfGrid(arrays, {"/samples"}, context, known), name);
    LoadedFile file;
    file.terrains.push_back({{}, Terrain::inMemory(*source, task)});
    file.use = request.use().value_or(Use::Terrain);
    file.title = context.title == "samples" ? name : context.title;
    file.unit = context.unit;
    file.coloring = context.coloring;
    return datasetsOf(std::move(file), {}, task).front();
}

} // namespace tellurion::python
