#include "core/io/text/table_header.h"

#include "core/io/text/csv.h"
#include "core/io/text/numbers.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace tellurion {

void TableHeader::addColumn(const QString &title)
{
    static const QRegularExpression withUnit(
        R"(^(.*?) ?[(\[](.*)[)\]]$|^(v?[xyz]|gm)_((?:au|km|m)(?:\d?_.*)?)$)");
    static const QRegularExpression joint("[ .-]");
    QString name = title.left(100).simplified().toLower();
    if (name.startsWith('#'))
        name = name.mid(1).trimmed();
    const auto match = withUnit.match(name);
    if (match.hasMatch())
        name = match.captured(1) + match.captured(3);
    names << name.replace(joint, "_");
    units << match.captured(2) + match.captured(4);
}

std::optional<std::size_t> TableHeader::find(std::initializer_list<const char *> aliases) const
{
    for (const char *alias : aliases) {
        if (const qsizetype column = names.indexOf(QLatin1String(alias)); column >= 0)
            return std::size_t(column);
    }
    return {};
}

std::vector<std::optional<std::size_t>>
TableHeader::findEach(std::span<const char *const> titles) const
{
    std::vector<std::optional<std::size_t>> columns;
    for (const char *title : titles)
        columns.push_back(find({QByteArray(title).toLower().constData()}));
    return columns;
}

void TableHeader::refuseDuplicates(const QStringList &used, const TextInput &input) const
{
    for (const QString &name : used) {
        if (names.count(name) > 1)
            input.fail(line, QString("two columns are named %1. Rename or remove one.").arg(name));
    }
}

bool TableHeader::isRemark(std::span<const std::string> cells) const
{
    // A whole record that starts with # is a body such as #7, or a spreadsheet's #N/A.
    const auto hasText = [](const std::string &cell) { return !cell.empty(); };
    if (cells[0].starts_with('#')
        && (cells[0].size() == 1 || cells[0][1] == ' '
            || std::count_if(cells.begin(), cells.end(), hasText) < 6))
        return true;

    TableHeader other;
    for (const std::string &cell : cells.first(std::min<std::size_t>(cells.size(), 3)))
        other.addColumn(toQString(cell));
    return other.names == names.mid(0, 3);
}

QString TableHeader::mismatchOf(std::span<const std::string> cells) const
{
    const auto columns = std::size_t(names.size());
    const bool spills = cells.size() > columns
                        && std::any_of(cells.begin() + std::ptrdiff_t(columns), cells.end(),
                                       [](const std::string &cell) { return !cell.empty(); });
    // Blanks cannot mark an empty cell, so a short record does not say which one it lacks.
    if (!spills && (separator != ' ' || cells.size() == columns))
        return {};
    return QString("it has %1 cells and the header has %2; quote any cell that holds the separator")
        .arg(cells.size())
        .arg(columns);
}

std::optional<TableHeader> findTableHeader(std::span<const Line> head, const QStringList &names,
                                           int least)
{
    constexpr std::size_t mostTitleLines = 200;
    constexpr std::size_t mostColumns = 1000;
    for (const Line &line : head.first(std::min(head.size(), mostTitleLines))) {
        for (const char separator : {',', ';', '\t', '|', ' '}) {
            std::string_view text = line.text;
            if (text.starts_with('#'))
                text.remove_prefix(1);
            const std::vector<std::string> cells = splitCsvLine(text, separator);
            if (cells.size() < std::size_t(least) || cells.size() > mostColumns)
                continue;
            TableHeader header{line.number, separator, {}, {}};
            for (const std::string &cell : cells)
                header.addColumn(parseNumber(cell) ? QString() : toQString(cell));
            const auto isThere = [&](const QString &name) { return header.names.contains(name); };
            const auto found = std::count_if(names.begin(), names.end(), isThere);
            // A sentence that lists the columns is not their header.
            if (found >= least && (separator != ' ' || text.find_first_of(",;:") == text.npos))
                return header;
        }
    }
    return {};
}

std::string_view RecordNumbers::text(std::optional<std::size_t> column) const
{
    return column && *column < m_cells.size() ? m_cells[*column] : std::string_view();
}

std::optional<double> RecordNumbers::optional(std::optional<std::size_t> column)
{
    const std::string_view cell = text(column);
    if (cell.empty() || !column)
        return {};
    const auto number = parseNumber(cell);
    const std::size_t mark = cell.find_first_of(".,");
    if (!number)
        complain(*column, quotation(cell) + ", not a finite number");
    if (!number || mark == std::string_view::npos)
        return number;
    // Beside 0.5, 1,234 may be a thousand; and so may 1.234 beside 0,5.
    m_mayGroupDigits |=
        cell.size() - mark == 4 && std::abs(*number) >= 1 && std::abs(*number) < 1000;
    (cell[mark] == '.' ? m_hasPoint : m_hasComma) = true;
    if (m_mayGroupDigits && m_hasPoint && m_hasComma)
        complain(*column, quotation(cell) + " in a row that mixes decimal points and commas");
    return number;
}

double RecordNumbers::required(std::size_t column)
{
    if (text(column).empty())
        complain(column, "empty");
    return optional(column).value_or(0);
}

void RecordNumbers::complain(std::size_t column, const QString &what)
{
    if (m_problem.isEmpty())
        m_problem = m_header.names[qsizetype(column)] + " is " + what;
}

} // namespace tellurion
