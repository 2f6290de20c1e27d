#include "core/io/points/stored_points.h"

#include "core/base/many_rows.h"
#include "core/io/grids/length_unit.h"
#include "core/io/reading/load_context.h"
#include "core/text/numbers.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

constexpr int latticeSide = 1000;

/// Points are placed by the rules for a grid over the same ground.
Placement latticeOver(const StoredPoints &stored, const LoadContext &context)
{
    const auto [west, east] = extremesOf(stored.x);
    const auto [south, north] = extremesOf(stored.y);
    if (west > east || south > north)
        context.fail(context.request.overrides.contains("keep") ? "⟦keep⟧ leaves no point."
                                                                : "no point has a place.");
    return {{west, north},
            {std::max((east - west) / (latticeSide - 1), 1e-9), 0},
            {0, -std::max((north - south) / (latticeSide - 1), 1e-9)}};
}

/// With both extremes, where markers of missing data lie.
std::vector<double> probeOf(const std::vector<float> &values)
{
    const auto [lowest, highest] = extremesOf(values);
    std::vector<double> probed{lowest, highest};
    for (std::size_t i = 0; i < values.size(); i += values.size() / 100000 + 1)
        probed.push_back(values[i]);
    return probed;
}

void dropUnusable(PointSet &points)
{
    const std::vector<float> &values = points.columns.front().values;
    const auto isUsable = [&](std::size_t i) {
        return !std::isnan(points.x[i] + points.y[i] + values[i]);
    };
    if (holdsForAllOfMany(points.size(), isUsable))
        return;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (!isUsable(i))
            continue;
        points.x[kept] = points.x[i];
        points.y[kept] = points.y[i];
        for (PointSet::Column &column : points.columns)
            column.values[kept] = column.values[i];
        ++kept;
    }
    points.x.resize(kept);
    points.y.resize(kept);
    for (PointSet::Column &column : points.columns)
        column.values.resize(kept);
}

/// A survey across 180°, or across 0° in longitudes up to 360°, stays in one piece.
void closeSeam(std::vector<double> &longitudes)
{
    const auto [west, east] = extremesOf(longitudes);
    const double middle = (west + east) / 2;
    if (east - west > 270 && holdsForAllOfMany(longitudes.size(), [&](std::size_t i) {
            return std::abs(longitudes[i] - middle) > 90;
        }))
        forEachOfMany(longitudes.size(), [&, isSigned = west < 0](std::size_t i) {
            longitudes[i] +=
                isSigned ? (longitudes[i] < middle) * 360 : (longitudes[i] > middle) * -360;
        });
}

} // namespace

PointOptions::PointOptions(const LoadContext &context)
{
    const QMap<QString, QString> &options = context.request.overrides;
    for (const QString &name : options.value("columns").split(',', Qt::SkipEmptyParts))
        columns << name.trimmed();
    if (options.contains("columns") && columns.size() != 2 && columns.size() != 3)
        throw UsageError(
            QString("⟦columns⟧ takes X,Y or X,Y,Z, not \"%1\".").arg(options["columns"]));
    for (const QString &text : options.value("keep").split(';', Qt::SkipEmptyParts)) {
        const QStringList ends = text.section('=', -1).split(',');
        const Filter &filter =
            filters.emplace_back(Filter{text.section('=', 0, -2).trimmed(),
                                        parseNumber(ends.first().toStdString()).value_or(NAN),
                                        parseNumber(ends.last().toStdString()).value_or(NAN)});
        if (filter.column.isEmpty() || ends.size() > 2 || !(filter.low <= filter.high))
            throw UsageError(
                QString("⟦keep⟧ takes COLUMN=LOW,HIGH, such as quality=0,1, not \"%1\".")
                    .arg(text));
    }
}

bool isHeightName(const QString &name)
{
    static const QRegularExpression names("^(z|h|ht|dem|(height|depth|elev(ation)?|alt(itude)?|"
                                          "topo(graphy)?|bathy(metry)?)s?)(_\\w+)?$",
                                          QRegularExpression::CaseInsensitiveOption);
    return names.match(name).hasMatch();
}

std::shared_ptr<const PointSet> interpretPoints(StoredPoints stored, LoadContext &context)
{
    const QString &name = stored.columns.front().name;
    RasterFacts facts = stored.columns.front().packing;
    const Placement lattice = facts.placement.emplace(latticeOver(stored, context));
    facts.columns = facts.rows = latticeSide;
    facts.isFloat32 = true;
    const std::vector<double> probed = probeOf(stored.columns.front().values);
    const std::optional<double> givenUnit =
        metresPerUnit(context.request.overrides.value("z-unit"));
    const bool hasHeights = givenUnit || stored.hasHeights.value_or(isHeightName(name));
    if (hasHeights && name.startsWith("depth", Qt::CaseInsensitive))
        facts.isDepth |= std::ranges::count_if(probed, [](double one) { return one > 0; })
                         > std::ssize(probed) / 2;

    const ScatteredRule rule = interpretScattered(facts, probed, hasHeights, context);
    PointSet points{facts.name, std::move(stored.x), std::move(stored.y), {}, hasHeights};
    const Georeference &place = rule.place;
    if (place.origin != lattice.origin || place.columnStep != lattice.columnStep)
        forEachOfMany(points.size(), [&](std::size_t i) {
            const MapPoint map =
                toMap(place, {(points.x[i] - lattice.origin.x) / lattice.columnStep.x,
                              (points.y[i] - lattice.origin.y) / lattice.rowStep.y});
            std::tie(points.x[i], points.y[i]) = std::pair(map.x, map.y);
        });
    for (StoredPoints::Column &column : stored.columns) {
        const bool isValue = points.columns.empty();
        const Unpacker unpack = isValue ? rule.unpack : unpackerOf(column.packing);
        forEachOfMany(column.values.size(),
                      [&](std::size_t i) { column.values[i] = unpack(column.values[i]); });
        const bool isHeight = isValue && hasHeights;
        const QString unit =
            isValue ? context.request.overrides.value("z-unit", facts.zUnit) : column.packing.zUnit;
        const QString title = isHeight && (facts.isDepth || column.name.size() == 1) ? "Height"
                              : column.title.isEmpty()                               ? column.name
                                                                                     : column.title;
        points.columns.push_back(
            {column.name, {title, isHeight ? "m" : unit}, std::move(column.values)});
    }
    dropUnusable(points);
    if (points.size() == 0)
        context.fail(QString("every point's %1 is missing.").arg(name));
    if (place.isDegrees)
        closeSeam(points.x);
    return PointSet::of(std::move(points), place);
}

} // namespace tellurion
