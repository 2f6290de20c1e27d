#include "core/base/large_memory.h"
#include "core/base/many_rows.h"
#include "core/io/grids/cf_crs.h"
#include "core/io/grids/cf_grid.h"
#include "core/io/grids/cf_swath.h"
#include "core/io/points/point_readers.h"
#include "core/io/reading/load_context.h"
#include "core/terrain/crs.h"

#include <QRegularExpression>

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

constexpr qsizetype mostNeighbours = 500;

/// A dataset, or one column of a dataset of rows.
struct PointColumn {
    Variable variable;
    std::optional<std::uint64_t> index = {};

    double count() const
    {
        double product = 1;
        for (const std::uint64_t side : variable.shape)
            product *= double(side);
        return index ? double(variable.shape.front()) : product;
    }

    /// As stored, some rows at a time.
    void read(const Task &task,
              const std::function<void(std::size_t first, std::span<const double>)> &take) const
    {
        const std::uint64_t rows = variable.shape.front();
        const auto width = std::uint64_t(count()) / std::max<std::uint64_t>(rows, 1);
        Extent start(variable.shape.size());
        Extent size = variable.shape;
        if (index)
            std::tie(start.back(), size.back()) = std::pair(*index, 1);
        std::vector<double> piece;
        for (; start[0] < rows && width > 0; start[0] += size[0]) {
            task.throwIfCancelled();
            size[0] = std::min(rows - start[0], (1U << 21) / width + 1);
            piece.resize(size[0] * width);
            variable.read(start, size, piece);
            take(start[0] * width, piece);
        }
    }
};

QStringList childrenOfAny(const VariableFile &file, const QString &path)
{
    return file.childrenOf(path).mid(0, mostNeighbours);
}

QStringList pathsMatching(const VariableFile &file, const QString &pattern)
{
    QStringList paths("/");
    for (const QString &part : pattern.split('/', Qt::SkipEmptyParts)) {
        QStringList deeper;
        for (const QString &path : std::as_const(paths)) {
            const QStringList names = file.namesIn(path) + file.fieldsOf(path);
            for (const QString &name : names.contains(part)
                                           ? QStringList(part)
                                           : names.filter(QRegularExpression::fromWildcard(part)))
                deeper << pathIn(path, name);
        }
        paths = deeper.mid(0, mostNeighbours);
    }
    return paths;
}

Direction directionOfPoints(const Variable &variable)
{
    static const QRegularExpression plane(
        "^(?:projection_)?(?:(x|easting)|y|northing)(?:_coordinate)?$",
        QRegularExpression::CaseInsensitiveOption);
    for (const QString &hint : {variable.attributes.text("standard_name"), variable.name()}) {
        if (const QRegularExpressionMatch match = plane.match(hint); match.hasMatch())
            return match.hasCaptured(1) ? Direction::X : Direction::Y;
    }
    return kindOfCoordinate(variable);
}

/// The columns of one group.
class PointGroup {
public:
    PointGroup(const VariableFile &file, const PointOptions &options, const QString &path)
        : m_file(file), m_options(options)
    {
        if (const std::optional<Variable> named = file.numericArray(path))
            value = {*named};
        else
            value = usualValueIn(path);
        if (value)
            findCoordinates();
    }

    /// By its name here or in a group above, by its path, or by its position in a dataset of rows.
    std::optional<PointColumn> named(const QString &name) const
    {
        const Variable &own = value->variable;
        bool isPosition = false;
        const std::uint64_t position = name.toUInt(&isPosition);
        if (isPosition && own.shape.size() == 2 && position < own.shape[1])
            return PointColumn{own, position};
        const std::optional<Variable> found =
            m_file.numericArray(pathOfReference(m_file, own, name));
        return found ? std::optional(PointColumn{*found}) : std::nullopt;
    }

    /// The others that have a number for each point.
    std::vector<PointColumn> neighbours() const
    {
        std::vector<PointColumn> all;
        const Variable &own = value->variable;
        for (std::uint64_t i = 0;
             value->index && i < std::min<std::uint64_t>(own.shape[1], mostNeighbours); ++i) {
            if (i != value->index && i != x->index && i != y->index)
                all.push_back({own, i});
        }
        QStringList paths =
            childrenOfAny(m_file, own.groupPath()) + childrenOfAny(m_file, x->variable.groupPath());
        paths.removeDuplicates();
        for (const QString &path : std::as_const(paths)) {
            const std::optional<Variable> one = m_file.numericArray(path);
            if (one && one->shape == own.shape && !value->index && path != own.path
                && path != x->variable.path && path != y->variable.path)
                all.push_back({*one});
        }
        return all;
    }

    std::optional<PointColumn> value;
    std::optional<PointColumn> x;
    std::optional<PointColumn> y;

private:
    /// Heights, or else the only dataset that is no coordinate.
    std::optional<PointColumn> usualValueIn(const QString &group) const
    {
        std::vector<PointColumn> others;
        for (const QString &path : childrenOfAny(m_file, group)) {
            const std::optional<Variable> one = m_file.numericArray(path);
            if (!one)
                continue;
            if (m_options.columns.size() == 3 ? one->name() == m_options.columns[2]
                                              : isHeightName(one->name()))
                return PointColumn{*one};
            if (directionOfPoints(*one) == Direction::Unknown
                && !m_options.columns.contains(one->name()))
                others.push_back({*one});
        }
        return others.size() == 1 ? std::optional(others.front()) : std::nullopt;
    }

    void findCoordinates()
    {
        const Variable own = value->variable;
        if (const QStringList &names = m_options.columns; !names.isEmpty()) {
            x = named(names[0]);
            y = named(names[1]);
            value = names.size() == 3 ? named(names[2]) : x && x->index ? named("2") : value;
            return;
        }
        takeCoordinatesAmong(pathsOfCoordinates(m_file, own));
        for (QString group = own.path; !(x && y) && group != "/";)
            takeCoordinatesAmong(childrenOfAny(m_file, group = '/' + group.section('/', 1, -2)));
        if (!(x && y) && own.shape.size() == 2 && own.shape[1] >= 3 && own.shape[1] <= 16)
            std::tie(x, y, value) = std::tuple(named("0"), named("1"), named("2"));
    }

    /// Longitudes go with latitudes, and of several, those whose names end as the value's does.
    void takeCoordinatesAmong(const QStringList &paths)
    {
        const Variable &own = value->variable;
        std::map<Direction, std::pair<int, PointColumn>> best;
        for (const QString &path : paths) {
            const std::optional<Variable> one = m_file.numericArray(path);
            if (!one || one->shape != own.shape)
                continue;
            const int merit = 1 + 2 * (kindOfCoordinate(*one) != Direction::Unknown)
                              + (one->name().section('_', 1) == own.name().section('_', 1));
            if (auto &held = best[directionOfPoints(*one)]; merit > held.first)
                held = {merit, {*one}};
        }
        const int east = best[Direction::X].first;
        const int north = best[Direction::Y].first;
        if (east > 0 && north > 0 && (east > 2) == (north > 2))
            std::tie(x, y) = std::pair(best[Direction::X].second, best[Direction::Y].second);
    }

    const VariableFile &m_file;
    const PointOptions &m_options;
};

QString nameOfColumn(const PointColumn &column)
{
    return !column.index        ? column.variable.name()
           : column.index == 2U ? "z"
                                : QString::number(*column.index);
}

/// Unpacked, and NaN where missing. It gives each with its row.
void readExactly(const PointColumn &column, const Task &task, const auto &take)
{
    RasterFacts packing;
    readPacking(column.variable, packing);
    column.read(task, [&](std::size_t first, std::span<const double> stored) {
        forEachOfMany(stored.size(), [&](std::size_t i) {
            const bool isMissing =
                !(std::abs(stored[i]) < 1e15) || std::ranges::count(packing.nodata, stored[i]) > 0;
            take(first + i, isMissing ? NAN : stored[i] * packing.scale + packing.offset);
        });
    });
}

void applyFilters(const PointGroup &group, const PointOptions &options, std::span<double> x,
                  LoadContext &context)
{
    for (const PointOptions::Filter &filter : options.filters) {
        std::optional<PointColumn> column = group.named(filter.column);
        if (column && column->variable.shape.size() == 2 && column->count() > double(x.size())) {
            column->index = context.request.overrides.value("slice").section('=', -1).toUInt();
            context.hasDimensions = true;
            if (!context.request.overrides.contains("slice"))
                context.assume("slice", "1=0",
                               QString("of the %1 columns of %2, the first filters the points")
                                   .arg(column->variable.shape[1])
                                   .arg(filter.column));
        }
        if (!column || column->count() != double(x.size()))
            context.fail(QString("⟦keep⟧ names %1, but beside %2 there is no such dataset with a "
                                 "number for each point.")
                             .arg(filter.column, group.value->variable.path));
        readExactly(*column, context.task,
                    [&](std::size_t i, double value) { x[i] = filter.passes(value) ? x[i] : NAN; });
    }
}

/// Those of the first group. Of very many points, the value and the one that colours them.
std::vector<StoredPoints::Column> columnsOf(const PointGroup &group, double count,
                                            const LoadContext &context)
{
    constexpr double mostNumbers = 1 << 28;
    std::vector<PointColumn> sources = group.neighbours();
    std::stable_partition(sources.begin(), sources.end(), [&](const PointColumn &one) {
        return nameOfColumn(one) == context.request.layer.value("color_by");
    });
    sources.resize(std::min(sources.size(), std::size_t(std::max(mostNumbers / count - 1, 1.0))));
    sources.insert(sources.begin(), *group.value);
    std::vector<StoredPoints::Column> columns;
    for (const PointColumn &source : sources) {
        columns.push_back({nameOfColumn(source), source.variable.attributes.text("long_name")});
        readPacking(source.variable, columns.back().packing);
    }
    return columns;
}

void readGroup(const PointGroup &group, const PointOptions &options, std::size_t start,
               StoredPoints &points, LoadContext &context)
{
    const Task &task = context.task;
    // Undeclared fills, such as -9999, are no longitudes or latitudes.
    const double least = kindOfCoordinate(group.x->variable) == Direction::X ? -998 : -HUGE_VAL;
    readExactly(*group.x, task,
                [&](std::size_t i, double x) { points.x[start + i] = x > least ? x : NAN; });
    readExactly(*group.y, task,
                [&](std::size_t i, double y) { points.y[start + i] = y > least ? y : NAN; });
    applyFilters(group, options,
                 std::span(points.x).subspan(start, std::size_t(group.value->count())), context);
    std::vector<PointColumn> sources = group.neighbours();
    sources.insert(sources.begin(), *group.value);
    for (StoredPoints::Column &column : points.columns) {
        const auto source = std::ranges::find(sources, column.name, nameOfColumn);
        if (source == sources.end())
            continue;
        context.files << source->variable.files;
        source->read(task, [&](std::size_t first, std::span<const double> stored) {
            forEachOfMany(stored.size(), [&](std::size_t i) {
                column.values[start + first + i] = clampedToFloat(stored[i]);
            });
        });
    }
}

void describePoints(const VariableFile &file, const PointGroup &group, StoredPoints &points,
                    LoadContext &context)
{
    const Variable &value = group.value->variable;
    RasterFacts &facts = points.columns.front().packing;
    facts.name = context.dataName();
    facts.xyUnits = kindOfCoordinate(group.x->variable) == Direction::X ? "degrees"
                    : group.x->index                                    ? QString()
                                     : group.x->variable.attributes.text("units");
    readCoordinateSystem(file, value, facts, context);
    if (facts.xyUnits == "degrees" && !describeCrs(facts.crs).value_or(CrsFacts()).degreesPerUnit)
        facts.crs.clear();
    if (facts.isDepth
        || value.attributes.text("standard_name")
               .contains(QRegularExpression("altitude|height_above|elevation")))
        points.hasHeights = true;
    describeIcesat2(value.path, points);
}

} // namespace

bool asksForPoints(const VariableFile &file, const LoadContext &context)
{
    if (const std::optional<Use> use = context.request.use())
        return use == Use::Points;
    return (context.innerPath.contains('*') && !file.variable(context.innerPath))
           || ((context.innerPath.isEmpty() || file.variable(context.innerPath))
               && !heightsOfIcesat2(file).isEmpty());
}

bool hasPointCoordinates(const VariableFile &file, const QString &path)
{
    const PointOptions none;
    return PointGroup(file, none, path).y.has_value();
}

std::shared_ptr<const PointSet> readVariablePoints(const VariableFile &file, bool areWanted,
                                                   LoadContext &context)
{
    const PointOptions options(context);
    const QString pattern =
        context.innerPath.isEmpty() ? heightsOfIcesat2(file) : context.innerPath;
    std::vector<PointGroup> groups;
    double count = 0;
    for (const QString &path : pathsMatching(file, pattern)) {
        const PointGroup &group = groups.emplace_back(file, options, path);
        const bool isWhole = group.value && group.x && group.y
                             && group.x->count() == group.value->count()
                             && group.y->count() == group.value->count();
        if (!isWhole && !areWanted)
            return nullptr;
        if (!isWhole)
            context.fail(
                QString("%1 has no value with two coordinates of the same shape. Name the value as "
                        "FILE:/path, and its coordinates with ⟦columns X,Y⟧.")
                    .arg(path));
        count += group.value->count();
        if (const std::optional<double> stored = group.x->variable.storedBytes;
            stored && group.x->count() > 1e4 + 1e4 * *stored)
            context.fail(QString("%1 declares points, but next to none were written.")
                             .arg(group.x->variable.path));
    }
    if (groups.empty() && !areWanted)
        return nullptr;
    if (groups.empty() || count == 0 || count > double(PointSet::mostPoints))
        context.fail(
            groups.empty()
                ? QString("there is nothing at %1.").arg(pattern)
                : QString("there are %1 points; it takes from one to a billion.").arg(count));

    StoredPoints points{{}, {}, columnsOf(groups.front(), count, context)};
    describePoints(file, groups.front(), points, context);
    const auto size = std::size_t(count);
    tbb::parallel_invoke([&] { points.x = largeVector<double>(size); },
                         [&] { points.y = largeVector<double>(size); },
                         [&] {
                             for (StoredPoints::Column &column : points.columns)
                                 column.values = largeVector<float>(size, NAN);
                         });
    std::vector<float> numbers;
    for (std::size_t i = 0, start = 0; i < groups.size();
         start += std::size_t(groups[i++].value->count())) {
        context.task.report("Reading points", double(start) / count);
        readGroup(groups[i], options, start, points, context);
        if (groups.size() > 1)
            numbers.insert(numbers.end(), std::size_t(groups[i].value->count()), float(i));
    }
    if (!numbers.empty())
        points.columns.push_back({"group", {}, {}, std::move(numbers)});
    return interpretPoints(std::move(points), context);
}

} // namespace tellurion
