#include "core/io/grids/cf_axes.h"

#include "core/io/grids/cf_time.h"
#include "core/io/grids/length_unit.h"
#include "core/io/reading/load_context.h"

#include <cfloat>
#include <cmath>

namespace tellurion {
namespace {

struct Axis {
    Variable variable;
    QString name;
    Direction direction = Direction::Unknown;
    QString units; ///< "degrees" for any spelling of them
    bool runsWest = false;
    std::uint64_t length = 0;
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
                                  "degrees_west",
                                  "degree_west",
                                  "grid_longitude",
                                  "projection_x_coordinate"};
    static const QStringList north{"y",
                                   "lat",
                                   "lats",
                                   "latitude",
                                   "northing",
                                   "degrees_north",
                                   "degree_north",
                                   "grid_latitude",
                                   "projection_y_coordinate"};
    if (east.contains(name, Qt::CaseInsensitive))
        return Direction::X;
    return north.contains(name, Qt::CaseInsensitive) ? Direction::Y : Direction::Unknown;
}

/// The values along one dimension of a 2-D dataset, at its first or last index on the other.
std::vector<double> edgeOfMesh(const Variable &mesh, int dimension, bool isLast)
{
    Extent count = mesh.shape;
    Extent start(2);
    start[1 - dimension] = isLast ? count[1 - dimension] - 1 : 0;
    count[1 - dimension] = 1;
    std::vector<double> values(count[dimension]);
    mesh.read(start, count, values);
    return values;
}

/// NumPy's meshgrid repeats an axis in every row or every column. Curved coordinates do not.
std::optional<int> dimensionOfMesh(const Variable &mesh)
{
    if (mesh.shape.size() != 2 || std::ranges::min(mesh.shape) < 2
        || std::ranges::max(mesh.shape) > std::uint64_t(maxGridSide))
        return {};
    for (const int dimension : {1, 0}) {
        if (edgeOfMesh(mesh, dimension, false) == edgeOfMesh(mesh, dimension, true))
            return dimension;
    }
    return {};
}

std::optional<Axis> openAxis(const VariableFile &file, const QString &path)
{
    const std::optional<Variable> variable = file.numericArray(path);
    if (!variable)
        return {};
    Axis axis;
    axis.variable = *variable;
    axis.name = variable->name();
    axis.meshDimension = dimensionOfMesh(*variable);
    if (variable->shape.size() != 1 && !axis.meshDimension)
        return {};
    axis.length = variable->shape[axis.meshDimension.value_or(0)];
    const Attributes &attributes = variable->attributes;
    axis.units = attributes.text("units");
    axis.runsWest = axis.units.endsWith("west", Qt::CaseInsensitive) || axis.units.endsWith("_W");
    for (const QString &hint :
         {attributes.text("axis"), axis.units, attributes.text("standard_name"), axis.name,
          attributes.text("NAME")}) {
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

std::optional<Axis> axisBeside(const VariableFile &file, const Variable &grid, Direction direction)
{
    for (const QString &name : file.namesIn(grid.groupPath())) {
        if (directionOfName(name) != direction)
            continue;
        if (auto axis = openAxis(file, pathIn(grid.groupPath(), name)))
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
    const Variable &stored = axis.variable;
    std::vector<double> values(axis.length);
    if (axis.meshDimension)
        values = edgeOfMesh(stored, *axis.meshDimension, false);
    else
        stored.read({0}, stored.shape, values);
    const double scale = stored.attributes.number("scale_factor").value_or(1);
    const double offset = stored.attributes.number("add_offset").value_or(0);
    for (double &value : values)
        value = (value * scale + offset) * (axis.runsWest ? -1 : 1);
    if (axis.units == "degrees" && axis.direction != Direction::Y) {
        for (std::size_t i = 1; i < values.size(); ++i)
            values[i] -= 360 * std::trunc((values[i] - values[i - 1]) / 240);
    }

    const Spacing spacing{values.front(),
                          (values.back() - values.front()) / double(values.size() - 1)};
    const bool isFloat32 = !stored.isInteger && stored.elementBytes == 4;
    // Coordinates that were printed with few decimals are even all the same.
    double printed = 0.5;
    while (printed > 1e-9 && !std::ranges::all_of(values, [&](double value) {
               return std::abs(std::remainder(value, 2 * printed)) <= FLT_EPSILON * std::abs(value);
           }))
        printed /= 10;
    const double allowedCells = std::clamp(2 * printed / std::abs(spacing.step), 0.05, 0.25);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double rounding = isFloat32 ? FLT_EPSILON * std::abs(values[i]) : 0;
        const double off = std::abs(values[i] - spacing.first - spacing.step * double(i));
        const double cells = (off - rounding) / std::abs(spacing.step);
        if (!(cells < allowedCells) || spacing.step == 0)
            context.fail(QString("the axis %1 is not evenly spaced (its value %2, at index %3). "
                                 "Resample the grid first, for example with gdalwarp.")
                             .arg(axis.name)
                             .arg(values[i])
                             .arg(i));
    }
    return spacing;
}

} // namespace

Direction directionOfDimension(const VariableFile &file, const QString &path)
{
    static const QRegularExpression time("^(t|years?|dates?|(.*_)?times?(_.*|\\d*))$",
                                         QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression vertical("^(z|depth|lev|level|plev|height|altitude|pressure)$",
                                             QRegularExpression::CaseInsensitiveOption);
    const std::optional<Axis> axis = openAxis(file, path);
    if (axis && axis->direction != Direction::Unknown)
        return axis->direction;
    const Attributes attributes = axis ? axis->variable.attributes : Attributes();
    const QString name = path.section('/', -1);
    if (cfDates(attributes.text("units"), {})(1) || attributes.text("units").contains(" since "))
        return Direction::Time;
    for (const QString &hint : {attributes.text("axis"), attributes.text("standard_name"), name}) {
        if (time.match(hint).hasMatch())
            return Direction::Time;
        if (vertical.match(hint).hasMatch())
            return Direction::Vertical;
    }
    return attributes.text("positive").isEmpty() ? directionOfName(name) : Direction::Vertical;
}

bool isAxisName(const QString &name)
{
    return directionOfName(name) != Direction::Unknown;
}

void readAxes(const VariableFile &file, const Variable &grid, GridDimensions dimensions,
              RasterFacts &facts, LoadContext &context)
{
    const Extent &shape = grid.shape;
    std::optional<Axis> x = openAxis(file, grid.axes[dimensions.column]);
    std::optional<Axis> y = openAxis(file, grid.axes[dimensions.row]);
    const bool isAttached = x && y;
    if (!isAttached) {
        x = axisBeside(file, grid, Direction::X);
        y = axisBeside(file, grid, Direction::Y);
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

    context.files << x->variable.files << y->variable.files;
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
