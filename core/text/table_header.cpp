#include "core/text/table_header.h"

#include "core/text/numbers.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <set>

namespace tellurion {
namespace {

constexpr std::size_t mostColumns = 1000;

TableHeader headerOf(const Line &line, char separator)
{
    const std::vector<std::string> cells =
        splitCsvLine(line.text.substr(line.text.starts_with('#') ? 1 : 0), separator);
    TableHeader header{line.number, separator, {}, {}};
    for (std::size_t i = 0; i < cells.size() && cells.size() <= mostColumns; ++i)
        header.addColumn(isNumber(cells[i]) ? QString() : toQString(cells[i]));
    return header;
}

std::vector<Line> linesUnder(const TableHeader &header, std::span<const Line> head)
{
    std::vector<Line> lines;
    std::ranges::copy_if(head, std::back_inserter(lines), [&](const Line &line) {
        return line.number > header.line && !isCommentLine(line.text)
               && line.text.find_first_not_of(" \t,;") != std::string_view::npos;
    });
    return lines;
}

/// Tabs that only line up the columns come in runs, or among blanks.
bool isAlignedWithTabs(const TableHeader &tabbed, const TableHeader &spaced,
                       std::span<const Line> head)
{
    const std::vector<Line> rows = linesUnder(tabbed, head);
    const auto fits = [&](const TableHeader &header) {
        return std::ranges::count_if(rows, [&](const Line &row) {
            return std::ssize(splitCsvLine(row.text, header.separator)) == header.names.size();
        });
    };
    const bool hasGaps = tabbed.names.size() != spaced.names.size();
    return fits(spaced) > fits(tabbed) || (hasGaps && fits(spaced) == std::ssize(rows));
}

void takeRowOfUnits(TableHeader &header, std::span<const Line> head)
{
    static const QRegularExpression brackets(R"(^[(\[]|[)\]]$|^-+$)");
    static const QRegularExpression usual("^(au|km|m|deg(rees?)?|°|rad(ians?)?)$");
    const std::vector<Line> rows = linesUnder(header, head);
    if (rows.empty())
        return;
    const std::vector<std::string> cells = splitCsvLine(rows.front().text, header.separator);
    QStringList units;
    for (const std::string &cell : cells)
        units << toQString(cell).toLower().remove(brackets);
    // A number without a unit may have the unit 1.
    const auto isValue = [](const std::string &cell) { return cell != "1" && isNumber(cell); };
    if (units.indexOf(usual) < 0 || std::ranges::any_of(cells, isValue)
        || std::ranges::count(cells, "1") > 1)
        return;
    header.unitsLine = rows.front().number;
    for (qsizetype i = 0; i < std::min(units.size(), header.units.size()); ++i) {
        if (!units[i].isEmpty())
            header.units[i] = units[i];
    }
}

} // namespace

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

std::optional<TableHeader::Quantity> TableHeader::findQuantity(const QStringList &aliases) const
{
    static const QRegularExpression unit(
        "^(_?m?jd|_(deg(rees)?|rad(ians)?|arcmin|arcsec|au|km|m|s|tdb|tt|tai|utc))(_.*)?$");
    for (const QString &alias : aliases) {
        std::optional<qsizetype> shortest;
        for (qsizetype i = 0; i < names.size(); ++i) {
            const QString &name = names[i];
            if (name.startsWith(alias) && (!shortest || name.size() < names[*shortest].size())
                && (name == alias || name.mid(alias.size()).contains(unit)))
                shortest = i;
        }
        if (shortest) {
            const QString ending = names[*shortest].mid(alias.size()).replace('_', ' ').trimmed();
            const QString &stated = units[*shortest];
            return Quantity{std::size_t(*shortest), stated.isEmpty() ? ending : stated};
        }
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
    const auto isRule = [](const std::string &cell) {
        return cell.find_first_not_of("-=+") == std::string::npos;
    };
    const bool hasHash = cells[0].starts_with('#');
    if (!hasHash && std::ranges::any_of(cells, isNumber))
        return false;
    // A spreadsheet fills a comment up with empty cells, and may put it in quotation marks.
    if (std::ranges::all_of(cells.subspan(hasHash ? 1 : 0), isRule))
        return true;
    // A row may leave out its last cells, and is then still no comment.
    const auto numbers = std::ranges::count_if(cells, isNumber);
    const bool isRow = std::ssize(cells) == names.size() || (separator != ' ' && numbers >= 2);
    if (hasHash && (!isRow || (numbers == 0 && isCommentLine(cells[0]))))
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
    const auto hasEnough = [&](const TableHeader &header) {
        std::set<std::size_t> columns;
        for (const QString &name : names) {
            if (const auto found = header.findQuantity({name}))
                columns.insert(found->column);
        }
        return std::ssize(columns) >= least;
    };
    for (const Line &line : head.first(std::min(head.size(), mostTitleLines))) {
        for (const char separator : {',', ';', '\t', '|', ' '}) {
            TableHeader header = headerOf(line, separator);
            // A sentence that lists the columns is not their header.
            if (!hasEnough(header)
                || (separator == ' ' && line.text.find_first_of(",;:") != std::string_view::npos))
                continue;
            if (separator == '\t' && isAlignedWithTabs(header, headerOf(line, ' '), head))
                header = headerOf(line, ' ');
            takeRowOfUnits(header, head);
            return header;
        }
    }
    return {};
}

void readTable(TextInput &input, const TableHeader &header, const CsvRecordHandler &handler)
{
    readCsv(input, header.separator, std::max(header.line, header.unitsLine) + 1,
            [&](std::span<const std::string> cells, std::size_t line) {
                if (!header.isRemark(cells))
                    handler(cells, line);
            });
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
