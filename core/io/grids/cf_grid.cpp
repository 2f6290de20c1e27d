#include "core/io/grids/cf_grid.h"

#include "core/base/file_stamp.h"
#include "core/geodata/raster.h"
#include "core/io/grids/cf_crs.h"
#include "core/io/grids/cf_slice.h"
#include "core/io/grids/cf_swath.h"
#include "core/io/grids/plain_picture.h"
#include "core/io/grids/products.h"
#include "core/io/reading/load_context.h"
#include "core/terrain/crs.h"

#include <cmath>

namespace tellurion {
namespace {

/// `unsignedSpan` is as readPacking gives it.
RasterReader variableReader(const Variable &variable, GridDimensions dimensions, Extent start,
                            double unsignedSpan)
{
    return [=](const GridWindow &window, std::span<double> values) mutable {
        Extent count(start.size(), 1);
        start[dimensions.row] = window.row;
        start[dimensions.column] = window.column;
        count[dimensions.row] = window.rows;
        count[dimensions.column] = window.columns;
        variable.read(start, count, values);
        if (unsignedSpan > 0) {
            for (double &value : values)
                value += value < 0 ? unsignedSpan : 0;
        }
    };
}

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

/// Red, green, blue and perhaps opacity, along one dimension of a dataset of bytes.
RasterReader channelReader(const Variable &variable, GridDimensions dimensions,
                           int channelDimension)
{
    std::vector<RasterReader> channels;
    for (Extent start(3); start[channelDimension] < variable.shape[channelDimension];
         ++start[channelDimension])
        channels.push_back(variableReader(variable, dimensions, start, 0));
    return [channels](const GridWindow &window, std::span<double> values) {
        const std::size_t count = values.size();
        std::vector<double> bytes(4 * count, 255);
        for (std::size_t i = 0; i < channels.size(); ++i)
            channels[i](window, std::span(bytes).subspan(i * count, count));
        const auto byteAt = [&](std::size_t i) { return std::uint8_t(int(bytes[i])); };
        for (std::size_t i = 0; i < count; ++i)
            values[i] = packPixel(byteAt(i), byteAt(count + i), byteAt(2 * count + i),
                                  byteAt(3 * count + i));
    };
}

} // namespace

std::optional<int> channelDimensionOf(const Variable &variable)
{
    for (const int dimension : {2, 0}) {
        if (variable.isInteger && variable.elementBytes == 1 && variable.shape.size() == 3
            && (variable.shape[dimension] == 3 || variable.shape[dimension] == 4))
            return dimension;
    }
    return {};
}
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

namespace {

/// Columns × rows, then steps.
QString sizeText(const Variable &grid)
{
    QStringList sides;
    for (const int dimension : longDimensions(grid.shape))
        sides.prepend(QString::number(grid.shape[dimension]));
    return sides.join("×");
}

/// Leaves out the coordinates of the others, and the bounds of their cells.
QStringList withoutAuxiliaries(const VariableFile &file, const QStringList &paths)
{
    QStringList kept = paths;
    for (const QString &path : paths.size() > 1 ? paths : QStringList()) {
        const Variable grid = file.variable(path).value();
        QStringList serving = grid.axes;
        for (const QString &name :
             grid.attributes.text("coordinates").split(' ', Qt::SkipEmptyParts))
            serving << pathOfReference(file, grid, name);
        for (const QString &axis : std::as_const(serving)) {
            const Attributes attributes = axis.isEmpty() ? Attributes() : file.attributesOf(axis);
            for (const char *name : {"bounds", "climatology"}) {
                if (!attributes.text(name).isEmpty())
                    kept.removeAll(pathOfReference(file, grid, attributes.text(name)));
            }
            kept.removeAll(axis);
        }
    }
    return kept.isEmpty() ? paths : kept;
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

/// A geostationary imager's axes are its scan angles, and PROJ takes them times its height.
void scaleScanAngles(RasterFacts &facts)
{
    if (!facts.placement || !facts.xyUnits.startsWith("rad"))
        return;
    const QMap<QString, QString> parameters = projParametersOf(facts.crs);
    if (parameters.value("proj") == "geos")
        scaleByHeight(facts, parameters.value("h").toDouble());
}

/// Even axes count if a CRS or their unit puts them on a body. Else the places of the samples do,
/// if the file has those.
Resampler placeGrid(const VariableFile &file, const Variable &grid, GridDimensions dimensions,
                    const std::optional<SwathPlaces> &swath, RasterFacts &facts,
                    LoadContext &context)
{
    for (const auto read : {readS102, readHdfEos, readMintPy}) {
        if (facts.placement || read(file, grid, facts, context))
            return {};
    }
    try {
        readAxes(file, grid, dimensions, facts, context);
    } catch (const Error &) {
        if (!swath)
            throw;
    }
    readCoordinateSystem(file, grid, facts, context);
    scaleScanAngles(facts);
    const std::optional<CrsFacts> crs =
        swath ? describeCrs(context.request.overrides.value("crs", facts.crs)) : std::nullopt;
    const bool isPlaced =
        facts.placement && (facts.xyUnits == "degrees" || (crs && !crs->degreesPerUnit));
    return swath && !isPlaced ? resamplerFor(*swath, facts, context) : Resampler();
}

/// Opens the steps after the first with what is known of that one.
auto stepOpener(const VariableFile &file, const QString &path, GridSlice slice, RasterFacts facts,
                double unsignedSpan, const Resampler &resample, const LoadContext &context)
{
    return [=, reopen = file.opener(), request = context.request, filePath = context.path,
            inner = context.innerPath, gdal = context.gdal](int step) {
        Task unheard;
        LoadContext ofStep{request, filePath, inner, unheard, gdal};
        ofStep.request.overrides["step"] = QString::number(step);
        Extent start = slice.start;
        start[slice.time.value()] = slice.steps.at(step);
        const auto samples = interpretRaster(
            facts,
            variableReader(reopen()->variable(path).value(), slice.dimensions, start, unsignedSpan),
            ofStep);
        return resample ? resample(samples) : samples;
    };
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
                                       LoadContext &context, const RasterFacts &known,
                                       std::optional<int> plane)
{
    const Variable grid = chooseGrid(file, withoutAuxiliaries(file, paths), context);
    if (context.request.isOfOlderSession && context.request.step())
        plane = context.request.step();
    const std::optional<SwathPlaces> swath = findSwathPlaces(file, grid, context);
    const GridSlice slice = sliceOf(
        file, grid, plane, swath ? std::optional(swath->dimensions) : std::nullopt, context);
    const GridDimensions dimensions = slice.dimensions;
    checkGridSize(double(grid.shape[dimensions.column]), double(grid.shape[dimensions.row]),
                  context);

    RasterFacts facts = known;
    facts.name = context.dataName();
    facts.columns = std::int64_t(grid.shape[dimensions.column]);
    facts.rows = std::int64_t(grid.shape[dimensions.row]);
    const auto samples = double(facts.columns * facts.rows);
    if (grid.storedBytes
        && (grid.storedBytes == 0 || (samples > 1e8 && samples > 1e5 * *grid.storedBytes)))
        context.fail(QString("%1 declares %2 samples, but next to none were written.")
                         .arg(grid.path, sizeText(grid)));
    context.files << grid.files;
    facts.storage = stampOfFiles(grid.files);

    const double unsignedSpan = readPacking(grid, facts);
    const Resampler resample = placeGrid(file, grid, dimensions, swath, facts, context);
    if (!context.dates.empty())
        context.openStep =
            stepOpener(file, grid.path, slice, facts, unsignedSpan, resample, context);
    const QString longName = grid.attributes.text("long_name");
    context.title = longName.isEmpty() ? grid.name() : longName;
    context.coloring = Coloring::of([&](const char *name) { return grid.attributes.text(name); });
    const auto stored = interpretRaster(
        std::move(facts), variableReader(grid, dimensions, slice.start, unsignedSpan), context);
    return resample ? resample(stored) : stored;
}

void loadCfImage(const VariableFile &file, const QStringList &paths, LoadContext &context,
                 LoadedFile &loaded)
{
    const Variable grid = chooseGrid(file, withoutAuxiliaries(file, paths), context);
    const std::optional<int> channels = channelDimensionOf(grid);
    if (!channels)
        context.fail(
            "an image has three or four bytes for each pixel. Take this grid ⟦as values⟧.");
    const GridDimensions dimensions = channels == 0 ? GridDimensions{1, 2} : GridDimensions{0, 1};
    RasterFacts facts;
    facts.name = context.dataName();
    facts.columns = std::int64_t(grid.shape[dimensions.column]);
    facts.rows = std::int64_t(grid.shape[dimensions.row]);
    context.files << grid.files;
    placeGrid(file, grid, dimensions, {}, facts, context);
    addPicture(std::move(facts), channelReader(grid, dimensions, *channels), context, loaded);
}

bool loadNetCdf3(const VariableFile &file, LoadContext &context, LoadedFile &loaded)
{
    // FILE:/2 is the second grid of a stack, as it is the second band of any raster.
    const int band = context.innerPath.mid(1).toInt();
    const QString named = band > 0 ? QString() : context.innerPath;
    const bool isPlane = band > 0 && !context.request.step();
    QStringList paths;
    for (const QString &name : file.namesIn("/")) {
        if (longDimensionCount(file.variable('/' + name).value()) >= 2
            && (named.isEmpty() ? !isAuxiliaryName(name) : named == '/' + name))
            paths << '/' + name;
    }
    if (paths.isEmpty() && !named.isEmpty() && !file.variable(named))
        context.fail(QString("there is no grid %1 in the file.").arg(named));
    if (!paths.isEmpty())
        loaded.grids.push_back(
            openCfGrid(file, paths, context, {}, isPlane ? std::optional(band - 1) : std::nullopt));
    return !paths.isEmpty();
}

} // namespace tellurion
