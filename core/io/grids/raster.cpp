#include "core/io/grids/raster.h"

#include "core/base/file_stamp.h"
#include "core/io/grids/length_unit.h"
#include "core/io/grids/placing.h"
#include "core/io/reading/load_context.h"
#include "core/text/numbers.h"

#include <QFileInfo>

#include <algorithm>
#include <cmath>
#include <set>

namespace tellurion {
namespace {

/// No surface is this far from its datum. Beyond lie the markers FLT_MAX, 1e20 and INT_MIN.
constexpr double implausibleValue = 2.147e9;
/// Other quantities may be anything below the marker 1e20.
constexpr double implausibleQuantity = 9e19;

bool isDeclaredMissing(double value, const RasterFacts &facts)
{
    return !(value >= facts.validMinimum && value <= facts.validMaximum)
           || std::find(facts.nodata.begin(), facts.nodata.end(), value) != facts.nodata.end();
}

/// For files whose rows run along x.
RasterReader transposedReader(RasterReader stored)
{
    return [stored = std::move(stored)](const GridWindow &window, std::span<double> values) {
        std::vector<double> columnWise(values.size());
        stored({window.row, window.column, window.rows, window.columns}, columnWise);
        for (std::int64_t row = 0; row < window.rows; ++row) {
            for (std::int64_t column = 0; column < window.columns; ++column)
                values[row * window.columns + column] = columnWise[column * window.rows + row];
        }
    };
}

/// How far a marker of missing data lies from all other values, at least.
constexpr double leastMarkerGap = 500;

QString markerText(double marker)
{
    return QString("%1 is not declared as nodata, but is taken as missing").arg(marker, 0, 'g', 10);
}

/// Values that mean missing data, though the file does not say so.
struct Markers {
    double least = 0; ///< every magnitude from this on, unpacked
    /// The customary ones that would be markers, but were not met when the grid was probed.
    std::vector<double> unmet = {};
    QString path = {};
};

class RasterGrid : public GridSource {
public:
    RasterGrid(GridDescription description, RasterFacts facts, const PlacedRaster &placed,
               RasterReader reader, Markers markers)
        : m_description(std::move(description)), m_facts(std::move(facts)),
          m_markers(std::move(markers)), m_reader(std::move(reader)),
          m_flipsColumns(placed.flipsColumns), m_flipsRows(placed.flipsRows)
    {
    }

    const GridDescription &description() const override { return m_description; }

    void read(const GridWindow &window, std::span<float> heightsMetres) override
    {
        constexpr std::int64_t samplesPerBand = std::int64_t(1) << 22;
        const std::int64_t bandRows = std::max<std::int64_t>(1, samplesPerBand / window.columns);
        const auto stored = std::make_unique_for_overwrite<double[]>(std::min(bandRows, window.rows)
                                                                     * window.columns);
        for (std::int64_t done = 0; done < window.rows; done += bandRows) {
            const GridWindow band{window.column, window.row + done, window.columns,
                                  std::min(bandRows, window.rows - done)};
            m_reader(storedWindow(band), {stored.get(), std::size_t(band.columns * band.rows)});
            for (std::int64_t row = 0; row < band.rows; ++row)
                convertRow(&stored[(m_flipsRows ? band.rows - 1 - row : row) * band.columns],
                           heightsMetres.subspan((done + row) * band.columns, band.columns));
        }
    }

    void warnOfSamples(Task &task) const override
    {
        for (const double marker : m_met)
            task.warn(QString("%1: %2; ⟦nodata⟧ overrides this.")
                          .arg(m_markers.path, markerText(marker)));
    }

private:
    GridWindow storedWindow(GridWindow window) const
    {
        if (m_flipsColumns)
            window.column = m_facts.columns - window.column - window.columns;
        if (m_flipsRows)
            window.row = m_facts.rows - window.row - window.rows;
        return window;
    }

    double metresOf(double stored) const { return stored * m_facts.scale + m_facts.offset; }

    bool isMissing(double stored) const
    {
        return !(std::abs(metresOf(stored)) < m_markers.least)
               || isDeclaredMissing(stored, m_facts);
    }

    /// A trench may be 9999 m deep too, but then so is the ground beside it, nearly.
    void dropMarker(double marker, const double *stored, std::span<float> heightsMetres)
    {
        const double *end = stored + heightsMetres.size();
        const auto isNear = [&](double value) { return std::abs(value - marker) < leastMarkerGap; };
        for (const double *run = stored; (run = std::find(run, end, marker)) != end;) {
            const double *after =
                std::find_if(run, end, [&](double value) { return value != marker; });
            if (!(run != stored && isNear(run[-1])) && !(after != end && isNear(*after))) {
                std::fill_n(&heightsMetres[run - stored], after - run, NAN);
                m_met.insert(marker);
            }
            run = after;
        }
    }

    void convertRow(const double *stored, std::span<float> heightsMetres)
    {
        // Most rows miss nothing, which their range shows sooner than a look at each sample.
        double lowest = HUGE_VAL;
        double highest = -HUGE_VAL;
        for (std::size_t i = 0; i < heightsMetres.size(); ++i) {
            heightsMetres[i] = float(metresOf(stored[i]));
            lowest = std::min(lowest, stored[i]);
            highest = std::max(highest, stored[i]);
        }
        const auto isWithin = [&](double nodata) { return lowest <= nodata && nodata <= highest; };
        if (isMissing(lowest) || isMissing(highest)
            || std::ranges::any_of(m_facts.nodata, isWithin)) {
            for (std::size_t i = 0; i < heightsMetres.size(); ++i)
                heightsMetres[i] = isMissing(stored[i]) ? NAN : heightsMetres[i];
        }
        for (const double marker : m_markers.unmet) {
            if (isWithin(marker))
                dropMarker(marker, stored, heightsMetres);
        }
        if (m_flipsColumns)
            std::reverse(heightsMetres.begin(), heightsMetres.end());
    }

    GridDescription m_description;
    RasterFacts m_facts; ///< with scale and offset in metres
    Markers m_markers;
    std::set<double> m_met;
    RasterReader m_reader;
    bool m_flipsColumns;
    bool m_flipsRows;
};

/// The whole of a small grid, or a lattice of windows that includes the corners of a large one.
std::vector<double> probeValues(const RasterFacts &facts, const RasterReader &read,
                                const Task &task)
{
    constexpr std::int64_t windowsPerSide = 6;
    static constexpr std::int64_t side = 256;
    const auto spans = [](std::int64_t length) {
        std::vector<std::pair<std::int64_t, std::int64_t>> result;
        if (length <= windowsPerSide * side)
            result.emplace_back(0, length);
        for (std::int64_t i = 0; length > windowsPerSide * side && i < windowsPerSide; ++i)
            result.emplace_back((length - side) * i / (windowsPerSide - 1), side);
        return result;
    };
    std::vector<double> values;
    for (const auto &[row, rows] : spans(facts.rows)) {
        for (const auto &[column, columns] : spans(facts.columns)) {
            task.throwIfCancelled();
            const std::size_t start = values.size();
            values.resize(start + std::size_t(columns * rows));
            read({column, row, columns, rows}, std::span(values).subspan(start));
        }
    }
    return values;
}

/// Finds the customary markers of missing data. -9999 is also a real depth, so a marker counts
/// only if it stands far outside every other value. Those that would, but are not among the values,
/// go to `unmet`.
std::vector<double> undeclaredMarkers(const std::vector<double> &values, const RasterFacts &facts,
                                      bool areHeights, Markers &known)
{
    static constexpr std::array customary{
        -999.0, -9999.0, -32767.0, -32768.0, -99999.0,  -999999.0,    -2147483647.0, -2147483648.0,
        9999.0, 32767.0, 65535.0,  99999.0,  1000000.0, 2147483647.0, 4294967295.0};
    constexpr std::size_t mostMarkers = 8;
    std::vector<double> markers;
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    for (const double value : values) {
        if (value >= lowest && value <= highest && std::abs(value) < 999)
            continue;
        if (!std::isfinite(value) || isDeclaredMissing(value, facts))
            continue;
        if (std::abs(value * facts.scale + facts.offset) < known.least
            && std::find(customary.begin(), customary.end(), value) == customary.end()) {
            lowest = std::min(lowest, value);
            highest = std::max(highest, value);
        } else if (markers.size() < mostMarkers
                   && std::find(markers.begin(), markers.end(), value) == markers.end()) {
            markers.push_back(value);
        }
    }
    // Heights are continuous. Other quantities may have a long tail, though not across zero.
    const double gap = areHeights ? leastMarkerGap : std::max(leastMarkerGap, highest - lowest);
    const auto isOrdinary = [&](double marker) {
        return marker > lowest - (lowest >= 0 ? leastMarkerGap : gap) && marker < highest + gap;
    };
    std::erase_if(markers, isOrdinary);
    if (std::ssize(values) < facts.columns * facts.rows)
        std::ranges::copy_if(customary, std::back_inserter(known.unmet), [&](double marker) {
            return !isOrdinary(marker) && (areHeights || marker < 0)
                   && std::ranges::count(markers, marker) == 0 && !isDeclaredMissing(marker, facts);
        });
    return markers;
}

/// The least and the greatest of some values, in the file's own unit.
struct ValueSpan {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;

    bool liesWithin(double from, double to) const
    {
        return low <= high && low >= from && high <= to;
    }
};

ValueSpan spanOf(const std::vector<double> &stored, const RasterFacts &facts)
{
    ValueSpan span;
    for (const double value : stored) {
        const double unpacked = value * facts.scale + facts.offset;
        if (std::abs(unpacked) < implausibleValue && !isDeclaredMissing(value, facts))
            span = {std::min(span.low, unpacked), std::max(span.high, unpacked)};
    }
    return span;
}

void settleNodata(RasterFacts &facts, const std::vector<double> &values, Markers &markers,
                  LoadContext &context)
{
    const bool isOverridden = context.request.overrides.contains("nodata");
    if (isOverridden) {
        const QString text = context.request.overrides["nodata"].trimmed().toLower();
        const auto value = parseNumber(text.toStdString());
        if (!value && text != "none" && text != "nan")
            throw UsageError(QString("⟦nodata⟧ takes a number or none, not \"%1\".").arg(text));
        facts.nodata.assign(value ? 1 : 0, value.value_or(0));
    }
    if (facts.isFloat32)
        std::ranges::transform(facts.nodata, facts.nodata.begin(), clampedToFloat);
    if (isOverridden)
        return;
    for (const double marker : undeclaredMarkers(values, facts, context.readsHeights(), markers)) {
        context.assume("nodata", QString::number(marker, 'g', 10), markerText(marker));
        facts.nodata.push_back(marker);
    }
}

/// Why values with no unit may not be metres; empty if nothing speaks against it.
QString doubtOfMetres(const Georeference &place, ValueSpan span)
{
    const double radiusKm = place.equatorialRadiusMetres / 1000;
    if (std::abs(place.metresPerUnit - 0.3048) < 1e-3)
        return "the coordinates are in feet";
    if (place.body == "Earth" && (span.high > 9000 || span.low < -11100)
        && span.high < radiusKm * 500)
        return "no ground on the Earth is so high or so deep";
    if (place.body != "Earth" && span.liesWithin(0.98 * radiusKm, 1.02 * radiusKm))
        return "they look like radii in km";
    if (place.isDegrees && std::abs(place.rowStep.y) > 0.05 && span.liesWithin(-30, 30))
        return "they are small enough to be km";
    return {};
}

double settleHeightUnit(const RasterFacts &facts, const PlacedRaster &placed, ValueSpan span,
                        LoadContext &context)
{
    if (context.request.overrides.contains("z-unit")) {
        const QString text = context.request.overrides["z-unit"];
        const double metres =
            metresPerUnit(text).value_or(parseNumber(text.toStdString()).value_or(0));
        if (metres == 0)
            throw UsageError(QString("⟦z_unit⟧ takes m, km, cm, mm, ft, us-ft, fathom or a number "
                                     "of metres, not \"%1\".")
                                 .arg(text));
        return metres;
    }
    const QString unit = facts.zUnit.isEmpty() ? placed.verticalUnit : facts.zUnit;
    if (const auto metres = metresPerUnit(unit))
        return *metres;
    const QString what = "the heights have no unit, so metres are assumed";
    if (!unit.isEmpty())
        context.assume("z-unit", "m",
                       QString("\"%1\" is no unit of length, so metres are assumed").arg(unit));
    else if (const QString doubt = doubtOfMetres(placed.georeference, span); !doubt.isEmpty())
        context.assume("z-unit", "m", what + ", although " + doubt);
    else
        context.note("z-unit", "m", what);
    return 1;
}

/// Brings the scale and offset to metres above the datum.
void settleHeights(RasterFacts &facts, PlacedRaster &placed, ValueSpan span, LoadContext &context)
{
    Georeference &place = placed.georeference;
    double metres = settleHeightUnit(facts, placed, span, context);
    if (facts.isDepth || placed.hasDepthAxis)
        metres = -std::abs(metres);
    facts.scale *= metres;
    facts.offset *= metres;
    const double radius = place.equatorialRadiusMetres / metres;
    if (std::abs(facts.offset / place.equatorialRadiusMetres - 1) < 0.01
        || span.liesWithin(0.5 * radius, 1.5 * radius)) {
        context.warn(QString("the values are distances from the body's centre, so its radius of "
                             "%1 m is subtracted.")
                         .arg(place.equatorialRadiusMetres, 0, 'g', 10));
        facts.offset -= place.equatorialRadiusMetres;
        place.flattening = 0;
    }
}

/// Rain in millimetres and speeds keep their numbers. Heights in feet become metres.
void chooseUse(const RasterFacts &facts, LoadContext &context)
{
    QMap<QString, QString> &options = context.request.overrides;
    const CrsFacts crs = describeCrs(options.value("crs", facts.crs)).value_or(CrsFacts());
    const QString unit =
        options.value("z-unit", facts.zUnit.isEmpty() ? crs.verticalUnit : facts.zUnit);
    const double metres = metresPerUnit(unit).value_or(0);
    if (metres < 0.3 && !facts.isDepth && (crs.verticalDatum + facts.verticalDatum).isEmpty())
        options["as"] = "values";
    else if (facts.isDepth || (metres != 1 && metres != 0 && !options.contains("z-unit")))
        context.warn(
            QString("its %1 are taken as heights in metres; ⟦as values⟧ keeps the numbers.")
                .arg(facts.isDepth ? "depths" : unit));
}

QString identityOf(const RasterFacts &facts, const Georeference &place, const LoadContext &context)
{
    QStringList parts{QFileInfo(context.path).canonicalFilePath(),
                      stampOfFile(context.path),
                      facts.name,
                      context.innerPath,
                      place.crs,
                      facts.storage,
                      place.verticalDatum,
                      facts.isImage            ? "image"
                      : context.readsHeights() ? "heights"
                                               : "values",
                      QString::number(context.request.step().value_or(0)),
                      context.request.overrides.value("slice"),
                      context.request.overrides.value("nodata")};
    std::vector<double> numbers{facts.scale,
                                facts.offset,
                                place.origin.x,
                                place.origin.y,
                                place.columnStep.x,
                                place.columnStep.y,
                                place.rowStep.x,
                                place.rowStep.y,
                                place.metresPerUnit,
                                place.isDegrees ? 1.0 : 0.0,
                                place.equatorialRadiusMetres};
    numbers.insert(numbers.end(), facts.nodata.begin(), facts.nodata.end());
    for (const double number : numbers)
        parts << QString::number(number, 'g', 17);
    return parts.join('\n');
}

} // namespace

void checkGridSize(double columns, double rows, const LoadContext &context)
{
    const QString size = QString("%1×%2").arg(columns, 0, 'g', 15).arg(rows, 0, 'g', 15);
    if (!(columns >= 2 && rows >= 2))
        context.fail(QString("the grid has %1 samples; a terrain needs at least 2×2.").arg(size));
    if (std::max(columns, rows) > double(maxGridSide) || columns * rows > double(maxGridSamples))
        context.fail(QString("the grid declares %1 samples; the limit is %2 in all and %3 a side. "
                             "Cut out a part, for example with gdal_translate -srcwin.")
                         .arg(size)
                         .arg(maxGridSamples)
                         .arg(maxGridSide));
}

Unpacker unpackerOf(RasterFacts facts)
{
    std::ranges::transform(facts.nodata, facts.nodata.begin(), clampedToFloat);
    return [facts = std::move(facts)](double stored) {
        const double value = stored * facts.scale + facts.offset;
        return std::abs(value) < implausibleQuantity && !isDeclaredMissing(stored, facts)
                   ? float(value)
                   : NAN;
    };
}

ScatteredRule interpretScattered(RasterFacts facts, const std::vector<double> &probed,
                                 bool areHeights, LoadContext &context)
{
    Markers markers{areHeights ? implausibleValue : implausibleQuantity, {}, context.path};
    settleNodata(facts, probed, markers, context);
    PlacedRaster placed = placeRaster(facts, context);
    if (areHeights)
        settleHeights(facts, placed, spanOf(probed, facts), context);
    return {placed.georeference, unpackerOf(std::move(facts))};
}

std::shared_ptr<GridSource> interpretRaster(RasterFacts facts, RasterReader reader,
                                            LoadContext &context)
{
    checkGridSize(double(facts.columns), double(facts.rows), context);
    if (!std::isnormal(facts.scale) || !std::isfinite(facts.offset))
        context.fail(QString("the heights have a scale of %1 and an offset of %2; both must be "
                             "finite, and the scale not 0.")
                         .arg(facts.scale)
                         .arg(facts.offset));
    // The probe also meets a truncated file's end.
    const std::vector<double> probed = probeValues(facts, reader, context.task);
    if (context.request.mayBeValues && !context.request.use())
        chooseUse(facts, context);
    const bool isHeights = context.readsHeights() && !facts.isImage;
    Markers markers{isHeights ? implausibleValue : implausibleQuantity, {}, context.path};
    if (!facts.isImage)
        settleNodata(facts, probed, markers, context);
    const ValueSpan span = spanOf(probed, facts);
    if (auto &stored = facts.placement;
        stored && stored->columnStep.x == 0 && stored->rowStep.y == 0) {
        std::swap(stored->columnStep, stored->rowStep);
        std::swap(facts.columns, facts.rows);
        reader = transposedReader(std::move(reader));
    }
    PlacedRaster placed = placeRaster(facts, context);
    const Georeference &place = placed.georeference;
    if (isHeights) {
        settleHeights(facts, placed, span, context);
    } else {
        context.unit = context.request.overrides.value("z-unit", facts.zUnit);
        placed.georeference.verticalDatum.clear();
    }

    GridDescription description{facts.name, facts.columns, facts.rows, place,
                                identityOf(facts, place, context)};
    return std::make_shared<RasterGrid>(std::move(description), std::move(facts), placed,
                                        std::move(reader), std::move(markers));
}

} // namespace tellurion
