#include "core/io/grids/cf_grid.h"

#include "core/io/grids/cf_axes.h"
#include "core/io/grids/cf_time.h"
#include "core/io/grids/gdal_raster.h"
#include "core/io/grids/netcdf3.h"
#include "core/io/load_context.h"
#include "core/io/text/numbers.h"

#include <QDateTime>
#include <QFileInfo>

#include <cmath>

namespace tellurion {
namespace {

std::vector<int> longDimensions(const Extent &shape)
{
    std::vector<int> dimensions;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        if (shape[i] != 1)
            dimensions.push_back(int(i));
    }
    return dimensions;
}

class VariableReader : public RasterReader {
public:
    VariableReader(Variable variable, GridDimensions dimensions, Extent start, double unsignedSpan)
        : m_variable(std::move(variable)), m_dimensions(dimensions), m_start(std::move(start)),
          m_unsignedSpan(unsignedSpan)
    {
    }

    void read(const GridWindow &window, std::span<double> values) override
    {
        Extent count(m_start.size(), 1);
        m_start[m_dimensions.row] = window.row;
        m_start[m_dimensions.column] = window.column;
        count[m_dimensions.row] = window.rows;
        count[m_dimensions.column] = window.columns;
        m_variable.read(m_start, count, values);
        if (m_unsignedSpan > 0) {
            for (double &value : values)
                value += value < 0 ? m_unsignedSpan : 0;
        }
    }

private:
    Variable m_variable;
    GridDimensions m_dimensions;
    Extent m_start;
    double m_unsignedSpan; ///< 2^bits where netCDF's _Unsigned says that the sign bit is a digit
};

void readValidRange(const Variable &grid, RasterFacts &facts)
{
    const auto apply = [&](const char *name, std::size_t index, bool isMinimum) {
        const Attributes::Value range = grid.attributes.find(name);
        if (index >= range.numbers.size())
            return;
        double limit = range.numbers[index];
        // CF gives the range as stored, but a range in floats on packed integers is in heights.
        if (grid.isInteger && range.isFloat) {
            limit = (limit - facts.offset) / facts.scale;
            isMinimum = isMinimum == (facts.scale > 0);
        }
        (isMinimum ? facts.validMinimum : facts.validMaximum) = limit;
    };
    apply("valid_min", 0, true);
    apply("valid_max", 0, false);
    apply("valid_range", 0, true);
    apply("valid_range", 1, false);
}

/// Returns the reader's unsignedSpan.
double readPacking(const Variable &grid, RasterFacts &facts)
{
    const Attributes &attributes = grid.attributes;
    facts.isFloat32 = !grid.isInteger && grid.elementBytes == 4;
    for (const char *name : {"units", "Units", "unit"})
        facts.zUnit = facts.zUnit.isEmpty() ? attributes.text(name) : facts.zUnit;
    facts.scale = attributes.number("scale_factor").value_or(1);
    facts.offset = attributes.number("add_offset").value_or(0);
    for (const char *name : {"_FillValue", "missing_value", "nodata"})
        std::ranges::copy(attributes.numbers(name), std::back_inserter(facts.nodata));
    readValidRange(grid, facts);
    const QString positive = attributes.text("positive").toLower();
    const QString quantity = attributes.text("standard_name");
    facts.isDepth = positive == "down"
                    || (positive != "up"
                        && (quantity == "depth" || quantity.contains("_depth_below_")
                            || quantity == "sea_floor_depth"));

    if (!grid.isInteger || attributes.text("_Unsigned") != "true")
        return 0;
    const double span = std::exp2(8 * double(grid.elementBytes));
    for (double &marker : facts.nodata)
        marker += marker < 0 ? span : 0;
    facts.validMaximum += facts.validMaximum < 0 ? span : 0;
    return span;
}

void readGeoTransform(const Attributes &attributes, RasterFacts &facts)
{
    std::vector<double> numbers = attributes.numbers("GeoTransform");
    for (const QString &word : attributes.text("GeoTransform").split(' ', Qt::SkipEmptyParts))
        numbers.push_back(parseNumber(word.toStdString()).value_or(NAN));
    if (numbers.size() == 6 && !facts.placement)
        facts.placement = Placement::fromGeoTransform(std::span(numbers).first<6>());
}

void takeCrs(const Attributes &attributes, std::initializer_list<const char *> names,
             RasterFacts &facts)
{
    for (const char *name : names)
        facts.crs = facts.crs.isEmpty() ? attributes.text(name) : facts.crs;
}

void readGridMapping(const Attributes &mapping, const QString &gridPath, RasterFacts &facts,
                     LoadContext &context)
{
    takeCrs(mapping, {"crs_wkt", "spatial_ref"}, facts);
    readGeoTransform(mapping, facts);
    for (const char *name : {"earth_radius", "semi_major_axis"}) {
        if (const auto radius = mapping.number(name))
            facts.bodyRadiusMetres = radius;
    }
    if (const auto inverse = mapping.number("inverse_flattening"))
        facts.flattening = *inverse > 0 ? 1 / *inverse : 0;
    else if (const auto minor = mapping.number("semi_minor_axis"))
        facts.flattening = 1 - *minor / facts.bodyRadiusMetres.value_or(*minor);

    const QString kind = mapping.text("grid_mapping_name");
    if (kind == "rotated_latitude_longitude")
        context.fail("the grid's pole is rotated. Reproject it first, for example with gdalwarp.");
    if (kind == "latitude_longitude")
        facts.xyUnits = "degrees";
    else if (!kind.isEmpty() && facts.crs.isEmpty())
        facts.crs = crsByGdal(context, gridPath);
}

void readCoordinateSystem(const VariableFile &file, const Variable &grid, RasterFacts &facts,
                          LoadContext &context)
{
    const QString mapping = grid.attributes.text("grid_mapping").section(':', 0, 0);
    for (const QString &group : {grid.groupPath(), QString("/")}) {
        if (file.namesIn(group).contains(mapping)) {
            readGridMapping(file.attributesOf(pathIn(group, mapping)), grid.path, facts, context);
            break;
        }
    }
    for (const Attributes &owner :
         {grid.attributes, file.attributesOf(grid.groupPath()), file.attributesOf("/")}) {
        takeCrs(owner, {"crs_wkt", "crs", "pyproj_srs"}, facts);
        if (!facts.bodyRadiusMetres)
            facts.bodyRadiusMetres = owner.number("body_radius_m");
    }
    readGeoTransform(grid.attributes, facts);
}

/// Columns × rows, then steps.
QString sizeText(const Variable &grid)
{
    QStringList sides;
    for (const int dimension : longDimensions(grid.shape))
        sides.prepend(QString::number(grid.shape[dimension]));
    return sides.join("×");
}

/// A file's one plain grid needs no name, whatever stacks lie beside it.
Variable chooseGrid(const VariableFile &file, const QStringList &paths, const LoadContext &context)
{
    std::vector<SeveralGrids::Choice> choices;
    std::vector<Variable> plain;
    for (const QString &path : paths) {
        const Variable grid = file.variable(path).value();
        if (paths.size() == 1)
            return grid;
        choices.push_back({context.path + ':' + path, path + ", " + sizeText(grid),
                           grid.attributes.text("long_name")});
        if (longDimensionCount(grid) == 2)
            plain.push_back(grid);
    }
    if (plain.size() != 1)
        throw SeveralGrids(context.path, std::move(choices));
    QStringList others = paths;
    others.removeAll(plain.front().path);
    context.warn(QString("%1 is read. It also holds %2, which FILE:%3 names.")
                     .arg(plain.front().path, others.join(", "), others.front()));
    return plain.front();
}

/// The first index of each dimension, for one grid of a stack.
Extent startOfStep(const VariableFile &file, const Variable &grid, GridDimensions dimensions,
                   LoadContext &context)
{
    double stepCount = 1;
    for (int i = 0; i < dimensions.row; ++i)
        stepCount *= double(grid.shape[i]);
    const QString attached = grid.axes.value(longDimensions(grid.shape).front());
    const std::optional<Variable> axis =
        stepCount > 1
            ? file.variable(attached.isEmpty() ? pathIn(grid.groupPath(), "time") : attached)
            : std::nullopt;
    if (axis && axis->shape.size() == 1 && double(axis->shape[0]) == stepCount)
        context.dates = readDates(*axis);
    std::uint64_t step = context.chooseStep(stepCount);
    Extent start(grid.shape.size());
    for (int i = dimensions.row; i-- > 0; step /= grid.shape[i])
        start[i] = step % grid.shape[i];
    return start;
}

} // namespace

int longDimensionCount(const Variable &variable)
{
    return variable.isNumeric ? int(longDimensions(variable.shape).size()) : 0;
}

bool isAuxiliaryName(const QString &name)
{
    return isAxisName(name) || name.endsWith("_bnds") || name.endsWith("_bounds")
           || name == "position" || name == "velocity";
}

std::shared_ptr<GridSource> openCfGrid(const VariableFile &file, const QStringList &paths,
                                       LoadContext &context, const RasterFacts &known)
{
    Variable grid = chooseGrid(file, paths, context);
    const std::vector<int> spanned = longDimensions(grid.shape);
    const GridDimensions dimensions{spanned.at(spanned.size() - 2), spanned.back()};
    checkGridSize(double(grid.shape[dimensions.column]), double(grid.shape[dimensions.row]),
                  context);

    RasterFacts facts = known;
    facts.name = QFileInfo(context.path).completeBaseName() + context.innerPath;
    facts.columns = std::int64_t(grid.shape[dimensions.column]);
    facts.rows = std::int64_t(grid.shape[dimensions.row]);
    const auto samples = double(facts.columns * facts.rows);
    if (grid.storedBytes
        && (grid.storedBytes == 0 || (samples > 1e8 && samples > 1e5 * *grid.storedBytes)))
        context.fail(QString("%1 declares %2 samples, but next to none were written.")
                         .arg(grid.path, sizeText(grid)));
    // The other files' dates are not known here, so such a grid is never taken from the cache.
    if (!grid.storedBytes)
        facts.storage = QString::number(QDateTime::currentMSecsSinceEpoch());

    const double unsignedSpan = readPacking(grid, facts);
    if (!facts.placement) {
        readAxes(file, grid, dimensions, facts, context);
        readCoordinateSystem(file, grid, facts, context);
    }
    Extent start = startOfStep(file, grid, dimensions, context);
    const QString longName = grid.attributes.text("long_name");
    context.title = longName.isEmpty() ? grid.name() : longName;
    auto reader = std::make_unique<VariableReader>(std::move(grid), dimensions, std::move(start),
                                                   unsignedSpan);
    return interpretRaster(std::move(facts), std::move(reader), context);
}

bool loadNetCdf3(LoadContext &context, LoadedFile &loaded)
{
    const std::unique_ptr<VariableFile> file = openNetCdf3(context.path);
    if (!file)
        return false;
    // FILE:/2 is the second grid of a stack, as it is the second band of any raster.
    const int band = context.innerPath.mid(1).toInt();
    const QString named = band > 0 ? QString() : context.innerPath;
    context.defaultStep = band > 0 ? std::optional(band - 1) : std::nullopt;
    QStringList paths;
    for (const QString &name : file->namesIn("/")) {
        if (longDimensionCount(file->variable('/' + name).value()) >= 2
            && (named.isEmpty() ? !isAuxiliaryName(name) : named == '/' + name))
            paths << '/' + name;
    }
    if (paths.isEmpty() && !named.isEmpty())
        context.fail(QString("there is no grid %1 in the file.").arg(named));
    if (!paths.isEmpty())
        loaded.grids.push_back(openCfGrid(*file, paths, context));
    return !paths.isEmpty();
}

} // namespace tellurion
