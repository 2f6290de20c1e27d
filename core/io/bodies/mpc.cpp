// The Minor Planet Center's fixed-width formats. Columns count from 1, as in its specifications.

#include "core/io/bodies/conventions.h"
#include "core/io/bodies/readers.h"
#include "core/io/bodies/row_log.h"
#include "core/orbits/constants.h"
#include "core/orbits/designations.h"
#include "core/text/numbers.h"

#include <QRegularExpression>
#include <QtMath>

#include <tbb/parallel_for.h>

#include <algorithm>

namespace tellurion {
namespace {

/// Takes the fields of one row, and remembers the first that is wrong.
class FixedRow {
public:
    explicit FixedRow(std::string_view line) : m_line(line) {}

    std::string_view text(std::size_t first, std::size_t last) const
    {
        return first > m_line.size() ? "" : trimmed(m_line.substr(first - 1, last - first + 1));
    }

    std::optional<double> optional(std::size_t first, std::size_t last, const char *what)
    {
        if (text(first, last).empty())
            return {};
        return required(first, last, what);
    }

    /// A field must end in its last column with a blank after it, so that a shifted or cut row is
    /// not misread.
    double required(std::size_t first, std::size_t last, const char *what)
    {
        const auto number = parseNumber(text(first, last));
        const auto isBlank = [&](std::size_t column) {
            return column > m_line.size() || m_line[column - 1] == ' ';
        };
        if (!number || last > m_line.size() || !isBlank(last + 1) || !isBlank(first - 1))
            complain(first, last, what);
        return number.value_or(0);
    }

    void complain(std::size_t first, std::size_t last, const char *what)
    {
        if (m_problem.isEmpty())
            m_problem = QString("columns %1 to %2 hold %3, where this fixed-width format has %4")
                            .arg(QString::number(first), QString::number(last),
                                 quotation(text(first, last)), what);
    }

    const QString &problem() const { return m_problem; }

private:
    std::string_view m_line;
    QString m_problem;
};

/// "K2669" is 2026 June 9.
std::optional<Time> unpackDate(std::string_view packed)
{
    if (packed.size() != 5)
        return {};
    const auto digit = [&](std::size_t i) {
        const int value = base62Digit(packed[i]);
        return value >= 36 ? value - 26 : value;
    };
    const int year = packedValue(packed.substr(1, 2), 10);
    if (digit(0) < 10 || year < 0 || digit(4) < 1 || digit(4) > 31)
        return {};
    return timeOfCalendarDate(100 * digit(0) + year, digit(3), digit(4));
}

struct ParsedRow {
    Body body;
    QString problem;
};

ParsedRow parseMinorPlanet(std::string_view line)
{
    FixedRow row(line);
    CatalogElements elements;
    elements.epoch = unpackDate(row.text(21, 25));
    if (!elements.epoch)
        row.complain(21, 25, "a packed epoch such as K2669");
    elements.meanAnomaly = row.required(27, 35, "the mean anomaly");
    elements.argumentOfPerihelion = row.required(38, 46, "the argument of perihelion");
    elements.node = row.required(49, 57, "the node");
    elements.inclination = row.required(60, 68, "the inclination");
    elements.eccentricity = row.required(71, 79, "the eccentricity");
    elements.semiMajorAxisAu = row.optional(93, 103, "the semi-major axis");
    if (!elements.semiMajorAxisAu) {
        // The field is left blank from 1000 au on, where the number does not fit.
        const double motion = qDegreesToRadians(row.required(81, 91, "the mean motion"));
        elements.semiMajorAxisAu = std::cbrt(sunGm / (motion * motion));
        if (line.size() < 103)
            row.complain(93, 103, "the semi-major axis");
    }
    ParsedRow parsed{{}, row.problem()};
    if (parsed.problem.isEmpty())
        parsed.problem = placeOnOrbit(parsed.body, elements);
    setMagnitudes(parsed.body,
                  {parseNumber(row.text(9, 13)), parseNumber(row.text(15, 19)), {}, {}});
    const QString unpacked = unpackDesignation(row.text(1, 7));
    parsed.body.identity = parseName(unpacked.toStdString()).identity;
    const std::string_view readable = row.text(167, 194);
    parsed.body.name = readable.empty() ? unpacked : toQString(readable);
    return parsed;
}

QString unpackComet(const FixedRow &row)
{
    const QString kind = toQString(row.text(5, 5));
    const std::string_view packed = row.text(6, 12);
    if (const int number = packedValue(row.text(1, 4), 10); number > 0)
        return QString::number(number) + kind
               + (packed.empty() || packed.size() > 2 ? "" : '-' + toQString(packed).toUpper());
    return kind + '/' + unpackDesignation(packed);
}

/// The MPC has published rows with the period in years before the angles, which moves each of them
/// one field to the right.
bool holdsPeriodAsArgument(const CatalogElements &elements)
{
    const double axisAu = elements.perihelionAu.value_or(0) / (1 - elements.eccentricity);
    return std::abs(std::pow(axisAu, 1.5) / elements.argumentOfPerihelion - 1) < 0.01;
}

ParsedRow parseComet(std::string_view line)
{
    FixedRow row(line);
    const auto whole = [](double number) { return int(std::clamp(number, -9999.0, 9999.0)); };
    CatalogElements elements;
    const int year = whole(row.required(14, 18, "the year of perihelion"));
    const int month = whole(row.required(20, 21, "the month of perihelion"));
    elements.perihelionTime =
        timeOfCalendarDate(year, month, row.required(23, 29, "the day of perihelion"));
    if (!elements.perihelionTime)
        row.complain(15, 29, "the date of perihelion");
    elements.perihelionAu = row.required(31, 39, "the perihelion distance");
    elements.eccentricity = row.required(42, 49, "the eccentricity");
    elements.argumentOfPerihelion = row.required(52, 59, "the argument of perihelion");
    elements.node = row.required(62, 69, "the node");
    elements.inclination = row.required(72, 79, "the inclination");
    const std::optional<double> epoch = row.optional(82, 89, "the epoch");
    if (epoch && *epoch <= 180 && holdsPeriodAsArgument(elements)) {
        elements.argumentOfPerihelion =
            std::exchange(elements.node, std::exchange(elements.inclination, *epoch));
    } else if (epoch) {
        elements.epoch = timeOfCalendarDate(whole(parseNumber(row.text(82, 85)).value_or(-9999)),
                                            packedValue(row.text(86, 87), 10),
                                            packedValue(row.text(88, 89), 10));
        if (!elements.epoch)
            row.complain(82, 89, "the epoch");
    }
    ParsedRow parsed{{}, row.problem()};
    if (parsed.problem.isEmpty())
        parsed.problem = placeOnOrbit(parsed.body, elements);
    parsed.body.isComet = true;
    // The MPC gives the exponent of the distance from the Sun, which is K1 / 2.5.
    const std::optional<double> magnitude = parseNumber(row.text(92, 95));
    const std::optional<double> exponent = parseNumber(row.text(97, 100));
    setMagnitudes(
        parsed.body,
        {magnitude, {}, magnitude, exponent ? std::optional(2.5 * *exponent) : std::nullopt});
    parsed.body.identity = parseName(unpackComet(row).toStdString()).identity;
    const std::string_view readable = row.text(103, 158);
    parsed.body.name = readable.empty() ? unpackComet(row) : toQString(readable);
    return parsed;
}

// These patterns are looser than the formats, so that a file whose columns have moved is still
// recognised, and its message can say so.
bool resemblesMinorPlanet(std::string_view line)
{
    static const QRegularExpression row(
        R"(^.{0,30}\b[I-Li-l]\d\d[1-9A-Ca-c][1-9A-Va-v]([\s,;|]+\d+[.,]\d+){5})");
    return row.match(toQString(line.substr(0, 120))).hasMatch();
}

bool resemblesComet(std::string_view line)
{
    static const QRegularExpression row(
        R"(^[\s,;|]*(\d{4})?[PCDXAIpcdxai][\w\s,;|]{0,12}[\s,;|]-?\d{1,4}[\s,;|]+\d\d([\s,;|]+\d+[.,]\d+){6})");
    return row.match(toQString(line.substr(0, 120))).hasMatch();
}

Bodies readFixedRows(TextInput &input, bool isStrict, bool (*resemblesRow)(std::string_view),
                     ParsedRow (*parse)(std::string_view))
{
    RowLog log(input, isStrict);
    bool isInHeader = true;
    std::size_t shortestRow = 0;
    std::vector<ParsedRow> parsed;
    for (auto lines = input.nextLines(); !lines.empty(); lines = input.nextLines()) {
        while (isInHeader && !lines.empty() && !resemblesRow(lines.front().text)) {
            isInHeader = !lines.front().text.starts_with(std::string(100, '-'));
            lines = lines.subspan(1);
        }
        isInHeader = isInHeader && lines.empty();
        parsed.resize(lines.size());
        tbb::parallel_for(std::size_t(0), lines.size(),
                          [&](std::size_t i) { parsed[i] = parse(lines[i].text); });
        for (std::size_t i = 0; i < lines.size(); ++i) {
            const Line &line = lines[i];
            const bool isReadable = parsed[i].problem.isEmpty();
            if (!line.hasEnd && line.text.size() < shortestRow
                && line.text.find('.') != std::string_view::npos)
                input.reportCutRow(line.number, !isReadable);
            if (isReadable) {
                log.add(parsed[i].body);
                shortestRow =
                    std::min(shortestRow > 0 ? shortestRow : line.text.size(), line.text.size());
            } else if (!trimmed(line.text).empty()) {
                log.skip(line.number, parsed[i].problem);
            }
        }
    }
    return log.finish();
}

} // namespace

bool isMpcOrbits(std::span<const Line> head)
{
    return std::ranges::any_of(head, resemblesMinorPlanet, &Line::text);
}

Bodies readMpcOrbits(TextInput &input, bool isStrict)
{
    return readFixedRows(input, isStrict, resemblesMinorPlanet, parseMinorPlanet);
}

bool isMpcComets(std::span<const Line> head)
{
    return std::ranges::any_of(head, resemblesComet, &Line::text);
}

Bodies readMpcComets(TextInput &input, bool isStrict)
{
    return readFixedRows(input, isStrict, resemblesComet, parseComet);
}

} // namespace tellurion
