#include "core/io/grids/hdf5_axes.h"

#include "core/io/grids/length_unit.h"
#include "core/io/hdf5.h"
#include "core/io/load_context.h"

#include <cfloat>
#include <cmath>

namespace tellurion {
namespace {

enum class Direction { Unknown, X, Y };

struct Axis {
    hdf5::Handle dataset;
    QString name;
    Direction direction = Direction::Unknown;
    QString units; ///< "degrees" for any spelling of them
    hsize_t length = 0;
    std::optional<int> meshDimension; ///< the one along which a 2-D array of coordinates varies
};

Direction directionOfName(const QString &name)
{
    static const QStringList east{"x",
                                  "lon",
                                  "long",
                                  "lons",
                                  "longitude",
                                  "easting",
                                  "degrees_east",
                                  "degree_east",
                                  "projection_x_coordinate"};
    static const QStringList north{
        "y",        "lat",           "lats",         "latitude",
        "northing", "degrees_north", "degree_north", "projection_y_coordinate"};
    if (east.contains(name, Qt::CaseInsensitive))
        return Direction::X;
    return north.contains(name, Qt::CaseInsensitive) ? Direction::Y : Direction::Unknown;
}

/// The values along one dimension of a 2-D dataset, at its first or last index on the other.
std::vector<double> edgeOfMesh(hid_t dataset, int dimension, bool isLast)
{
    std::vector<hsize_t> count = hdf5::shapeOf(dataset);
    std::array<hsize_t, 2> start{};
    start[1 - dimension] = isLast ? count[1 - dimension] - 1 : 0;
    count[1 - dimension] = 1;
    const hdf5::Handle stored(H5Dget_space(dataset));
    const hdf5::Handle wanted(H5Screate_simple(2, count.data(), nullptr));
    H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);
    std::vector<double> values(count[dimension]);
    hdf5::check(H5Dread(dataset, H5T_NATIVE_DOUBLE, wanted, stored, H5P_DEFAULT, values.data()),
                dataset, "read");
    return values;
}

/// NumPy's meshgrid repeats an axis in every row or every column. Curved coordinates do not.
std::optional<int> dimensionOfMesh(hid_t dataset, const std::vector<hsize_t> &shape)
{
    if (shape.size() != 2 || std::min(shape[0], shape[1]) < 2
        || std::max(shape[0], shape[1]) > hsize_t(maxGridSide))
        return {};
    for (const int dimension : {1, 0}) {
        if (edgeOfMesh(dataset, dimension, false) == edgeOfMesh(dataset, dimension, true))
            return dimension;
    }
    return {};
}

std::optional<Axis> openAxis(hid_t group, const QString &path)
{
    Axis axis;
    axis.dataset = hdf5::open(group, path);
    axis.name = path.section('/', -1);
    if (H5Iget_type(axis.dataset) != H5I_DATASET)
        return {};
    const std::vector<hsize_t> shape = hdf5::shapeOf(axis.dataset);
    const QString scaleName = hdf5::textAttribute(axis.dataset, "NAME").value_or(QString());
    axis.meshDimension = dimensionOfMesh(axis.dataset, shape);
    if ((shape.size() != 1 && !axis.meshDimension)
        || scaleName.startsWith("This is a netCDF dimension but not"))
        return {};
    axis.length = shape[axis.meshDimension.value_or(0)];
    axis.units = hdf5::textAttribute(axis.dataset, "units").value_or(QString());
    for (const QString &hint :
         {hdf5::textAttribute(axis.dataset, "axis").value_or(QString()), axis.units,
          hdf5::textAttribute(axis.dataset, "standard_name").value_or(QString()), axis.name,
          scaleName}) {
        if (axis.direction == Direction::Unknown)
            axis.direction = directionOfName(hint);
    }
    const bool isNamedAsAngle = directionOfName(axis.name) != Direction::Unknown
                                && axis.name.startsWith('l', Qt::CaseInsensitive);
    if (axis.units.startsWith("deg", Qt::CaseInsensitive)
        || (isNamedAsAngle && !metresPerUnit(axis.units)))
        axis.units = "degrees";
    return axis;
}

/// The path of the first scale attached to each dimension, or empty text where there is none.
QStringList attachedScales(hid_t dataset, std::size_t rank)
{
    QStringList paths(qsizetype(rank), QString{});
    if (!hdf5::hasAttribute(dataset, "DIMENSION_LIST"))
        return paths;
    const hdf5::Handle attribute(H5Aopen(dataset, "DIMENSION_LIST", H5P_DEFAULT));
    const hdf5::Handle space(H5Aget_space(attribute));
    const hdf5::Handle type(H5Tvlen_create(H5T_STD_REF_OBJ));
    std::vector<hvl_t> lists(rank);
    if (H5Sget_simple_extent_npoints(space) != hssize_t(rank)
        || H5Aread(attribute, type, lists.data()) < 0)
        return paths;
    for (std::size_t i = 0; i < rank; ++i) {
        std::array<char, 1024> path{};
        if (lists[i].len > 0
            && H5Rget_name(dataset, H5R_OBJECT, lists[i].p, path.data(), path.size()) > 0)
            paths[qsizetype(i)] = QString::fromUtf8(path.data());
        H5free_memory(lists[i].p);
    }
    return paths;
}

std::optional<Axis> axisBeside(hid_t group, Direction direction)
{
    for (const QString &name : hdf5::childNames(group)) {
        if (directionOfName(name) != direction)
            continue;
        if (auto axis = openAxis(group, name))
            return axis;
    }
    return {};
}

struct Spacing {
    double first = 0;
    double step = 0;
};

Spacing evenSpacing(const Axis &axis, const LoadContext &context)
{
    std::vector<double> values = axis.meshDimension
                                     ? edgeOfMesh(axis.dataset, *axis.meshDimension, false)
                                     : hdf5::readArray<double>(axis.dataset, maxGridSide);
    const double scale = hdf5::numberAttribute(axis.dataset, "scale_factor").value_or(1);
    const double offset = hdf5::numberAttribute(axis.dataset, "add_offset").value_or(0);
    for (double &value : values)
        value = value * scale + offset;
    if (axis.units == "degrees" && axis.direction != Direction::Y) {
        for (std::size_t i = 1; i < values.size(); ++i)
            values[i] -= 360 * std::trunc((values[i] - values[i - 1]) / 240);
    }

    const Spacing spacing{values.front(),
                          (values.back() - values.front()) / double(values.size() - 1)};
    const hdf5::Handle type(H5Dget_type(axis.dataset));
    const bool isFloat32 = H5Tget_class(type) == H5T_FLOAT && H5Tget_size(type) == 4;
    double worstCells = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double rounding = isFloat32 ? FLT_EPSILON * std::abs(values[i]) : 0;
        const double off = std::abs(values[i] - spacing.first - spacing.step * double(i));
        const double cells = (off - rounding) / std::abs(spacing.step);
        if (!(cells < 0.25) || spacing.step == 0)
            context.fail(QString("the axis %1 is not evenly spaced (its value %2, at index %3). "
                                 "Resample the grid first, for example with gdalwarp.")
                             .arg(axis.name)
                             .arg(values[i])
                             .arg(i));
        worstCells = std::max(worstCells, cells);
    }
    if (worstCells > 0.02)
        context.warn(QString("the axis %1 is taken as evenly spaced, which moves samples by up to "
                             "%2 of a cell.")
                         .arg(axis.name)
                         .arg(worstCells, 0, 'f', 2));
    return spacing;
}

} // namespace

bool isAxisName(const QString &name)
{
    return directionOfName(name) != Direction::Unknown;
}

void readAxes(hid_t dataset, hid_t group, GridDimensions dimensions, RasterFacts &facts,
              LoadContext &context)
{
    const std::vector<hsize_t> shape = hdf5::shapeOf(dataset);
    const QStringList scales = attachedScales(dataset, shape.size());
    std::optional<Axis> x;
    std::optional<Axis> y;
    if (!scales[dimensions.row].isEmpty() && !scales[dimensions.column].isEmpty()) {
        y = openAxis(dataset, scales[dimensions.row]);
        x = openAxis(dataset, scales[dimensions.column]);
    }
    const bool isAttached = x && y;
    if (!isAttached) {
        x = axisBeside(group, Direction::X);
        y = axisBeside(group, Direction::Y);
    }
    if (!x || !y)
        return;

    const auto fits = [&] {
        return x->length == shape[dimensions.column] && y->length == shape[dimensions.row];
    };
    if (isAttached && (y->direction == Direction::X || x->direction == Direction::Y)) {
        std::swap(x, y);
        std::swap(dimensions.row, dimensions.column);
    } else if (!isAttached && (x->meshDimension == 0 || !fits())) {
        std::swap(dimensions.row, dimensions.column);
    }
    if (!fits())
        context.fail(
            QString("the axes %1 and %2 have %3 and %4 values, but the grid has %5 and %6. "
                    "Each axis needs one value for each sample along it.")
                .arg(y->name, x->name)
                .arg(y->length)
                .arg(x->length)
                .arg(shape[std::min(dimensions.row, dimensions.column)])
                .arg(shape[std::max(dimensions.row, dimensions.column)]));

    const Spacing east = evenSpacing(*x, context);
    Spacing north = evenSpacing(*y, context);
    if (const auto xMetres = metresPerUnit(x->units), yMetres = metresPerUnit(y->units);
        xMetres && yMetres)
        north = {north.first * *yMetres / *xMetres, north.step * *yMetres / *xMetres};
    facts.placement = Placement{{east.first, north.first}, {east.step, 0}, {0, north.step}};
    if (dimensions.column < dimensions.row)
        std::swap(facts.placement->columnStep, facts.placement->rowStep);
    facts.xyUnits = x->units.isEmpty() ? y->units : x->units;
}

} // namespace tellurion
