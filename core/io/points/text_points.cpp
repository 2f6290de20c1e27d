#include "core/io/grids/length_unit.h"
#include "core/io/grids/text_grids.h"
#include "core/io/points/point_readers.h"
#include "core/io/reading/load_context.h"
#include "core/text/numbers.h"
#include "core/text/table_header.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

const QStringList eastTitles{"longitude", "lon", "long", "lng", "lon_ph", "x", "easting", "east"};
const QStringList northTitles{"latitude", "lat", "lat_ph", "y", "northing", "north"};

QString asInHeader(const QString &title)
{
    TableHeader header;
    header.addColumn(title);
    return header.names.front();
}

bool meansMissing(std::string_view cell)
{
    return QStringList{"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none"}.contains(
        toQString(cell), Qt::CaseInsensitive);
}

/// For a table whose header has none of the usual names, or that has no header.
std::optional<TableHeader> headerByFirstRow(std::span<const Line> head)
{
    for (std::size_t row = 0; row < head.size(); ++row) {
        for (const char separator : {';', '\t', ',', ' '}) {
            const std::vector<std::string> cells =
                splitCsvLine(head[row].text.substr(0, 4000), separator);
            if (cells.size() < 3 || !isNumber(cells[0]) || !isNumber(cells[1])
                || !(isNumber(cells[2]) || meansMissing(cells[2])))
                continue;
            TableHeader header{head[row].number - 1, separator, {}, {}};
            const std::vector<std::string> above = row > 0 && !isCommentLine(head[row - 1].text)
                                                       ? splitCsvLine(head[row - 1].text, separator)
                                                       : std::vector<std::string>();
            for (std::size_t i = 0; i < cells.size(); ++i)
                header.addColumn(above.size() == cells.size() ? toQString(above[i])
                                 : i < 3                      ? QString("xyz"[i])
                                                              : QString::number(i));
            return header;
        }
    }
    return {};
}

class PointTable {
public:
    PointTable(TextInput &input, LoadContext &context)
        : m_input(input), m_context(context), m_options(context)
    {
        QStringList titles = eastTitles + northTitles;
        std::ranges::transform(m_options.columns, std::back_inserter(titles), asInHeader);
        std::optional<TableHeader> header = findTableHeader(input.head(), titles, 2);
        header = header ? header : headerByFirstRow(input.head());
        if (!header)
            context.fail(
                "points are rows of at least three numbers, x, y and z, and there is no such row.");
        m_header = *header;
        m_x = chosen(0, eastTitles);
        m_y = chosen(1, northTitles);
        m_z = m_options.columns.size() == 3 ? named(m_options.columns[2]) : usualValue();
        m_header.refuseDuplicates({nameOf(m_x), nameOf(m_y), nameOf(m_z)}, input);
    }

    StoredPoints read()
    {
        std::vector<std::size_t> sources{m_z};
        for (std::size_t i = 0; i < std::size_t(m_header.names.size()); ++i) {
            if (i != m_x && i != m_y && i != m_z && !nameOf(i).isEmpty())
                sources.push_back(i);
        }
        StoredPoints points;
        for (const std::size_t source : sources) {
            points.columns.push_back(
                {nameOf(source), {}, source == m_z ? factsOfTextGrid(m_context) : RasterFacts()});
            points.columns.back().packing.zUnit = unitOf(source);
        }
        points.columns.front().packing.xyUnits =
            nameOf(m_y).startsWith("lat") || unitOf(m_y).startsWith("deg") ? "degrees"
                                                                           : unitOf(m_x);
        const double yScale =
            metresPerUnit(unitOf(m_y)).value_or(NAN) / metresPerUnit(unitOf(m_x)).value_or(NAN);
        std::vector<std::size_t> filtered;
        for (const PointOptions::Filter &filter : m_options.filters)
            filtered.push_back(named(filter.column));

        readTable(m_input, m_header, [&](std::span<const std::string> cells, std::size_t line) {
            RecordNumbers numbers(m_header, cells);
            const auto lenient = [&](std::size_t column) {
                return parseNumber(numbers.text(column)).value_or(NAN);
            };
            const auto strict = [&](std::size_t column) {
                return !isNumber(numbers.text(column)) && meansMissing(numbers.text(column))
                           ? NAN
                           : numbers.required(column);
            };
            const glm::dvec3 point(strict(m_x), strict(m_y), strict(m_z));
            const QString problem =
                numbers.problem().isEmpty() ? m_header.mismatchOf(cells) : numbers.problem();
            if (!problem.isEmpty() || points.x.size() == PointSet::mostPoints)
                m_input.fail(line, (problem.isEmpty() ? "there are over a billion points, the limit"
                                                      : problem)
                                       + '.');
            for (std::size_t i = 0; i < filtered.size(); ++i) {
                if (!m_options.filters[i].passes(lenient(filtered[i])))
                    return;
            }
            points.x.push_back(point.x);
            points.y.push_back(point.y * (std::isnan(yScale) ? 1 : yScale));
            for (std::size_t i = 0; i < sources.size(); ++i)
                points.columns[i].values.push_back(
                    clampedToFloat(i == 0 ? point.z : lenient(sources[i])));
        });
        return points;
    }

private:
    QString nameOf(std::size_t column) const { return m_header.names[qsizetype(column)]; }
    QString unitOf(std::size_t column) const
    {
        const QString stated = m_header.units[qsizetype(column)];
        const QString ending = nameOf(column).section('_', 1).section('_', -1);
        return stated.isEmpty() && metresPerUnit(ending) ? ending : stated;
    }

    /// By its title, or by its position from 0.
    std::size_t named(const QString &title) const
    {
        bool isPosition = false;
        const qsizetype position = title.toInt(&isPosition);
        const qsizetype column = isPosition ? position : m_header.names.indexOf(asInHeader(title));
        if (column < 0 || column >= m_header.names.size())
            m_context.fail(QString("there is no column \"%1\". There are: %2.")
                               .arg(title, m_header.names.join(", ")));
        return column;
    }

    std::size_t chosen(int axis, const QStringList &titles) const
    {
        if (!m_options.columns.isEmpty())
            return named(m_options.columns[axis]);
        if (const auto found = m_header.findQuantity(titles))
            return found->column;
        m_context.fail(
            QString("none of its columns, %1, is a longitude or an x, with a latitude or a y. "
                    "Name them with ⟦columns X,Y,Z⟧.")
                .arg(m_header.names.join(", ")));
    }

    /// Heights, or else the only other column that is no row's name.
    std::size_t usualValue() const
    {
        std::vector<std::size_t> others;
        for (std::size_t i = 0; i < std::size_t(m_header.names.size()); ++i) {
            if (i != m_x && i != m_y && isHeightName(nameOf(i)))
                return i;
            if (i != m_x && i != m_y
                && !QStringList{"", "id", "fid", "index", "name"}.contains(nameOf(i)))
                others.push_back(i);
        }
        if (others.size() != 1)
            m_context.fail(QString("none of its columns, %1, is plainly the value. Name it with "
                                   "⟦columns %2,%3,Z⟧.")
                               .arg(m_header.names.join(", "), nameOf(m_x), nameOf(m_y)));
        return others.front();
    }

    TextInput &m_input;
    LoadContext &m_context;
    PointOptions m_options;
    TableHeader m_header;
    std::size_t m_x = 0;
    std::size_t m_y = 0;
    std::size_t m_z = 0;
};

} // namespace

std::shared_ptr<const PointSet> readTextPoints(TextInput &input, LoadContext &context)
{
    return interpretPoints(PointTable(input, context).read(), context);
}

} // namespace tellurion
