// Fields are told by their shapes and not by their columns, since mail and web pages merge blanks.
#include "core/base/error.h"
#include "core/io/satellites/element_record.h"
#include "core/io/satellites/satellite_readers.h"
#include "core/text/numbers.h"
#include "core/text/text_input.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace tellurion {

namespace {

constexpr qsizetype tleColumns = 69;

/// One of the two lines.
class TleLayout {
public:
    struct Field {
        const char *name;
        const char *shape;
    };

    TleLayout(std::initializer_list<Field> fields)
        : m_fields(fields), m_whole(firstOf(fields.size()))
    {
    }

    QRegularExpression firstOf(std::size_t count) const
    {
        QString pattern = "^";
        for (std::size_t i = 0; i < count; ++i)
            pattern += m_fields[i].shape;
        return QRegularExpression(pattern);
    }

    /// Throws Error, naming the first field that is wrong.
    QRegularExpressionMatch split(const QString &line) const
    {
        if (QRegularExpressionMatch whole = m_whole.match(line); whole.hasMatch())
            return whole;
        std::size_t good = m_fields.size() - 1;
        while (!firstOf(good).match(line).hasMatch())
            --good;
        const QString rest = line.mid(firstOf(good).match(line).capturedEnd()).trimmed();
        if (rest.isEmpty())
            throw Error(QString("it ends before the %1").arg(m_fields[good].name));
        throw Error(QString("the %1 at column %2 cannot be read from %3")
                        .arg(m_fields[good].name, QString::number(line.size() - rest.size() + 1),
                             quotation(rest.left(14).toStdString())));
    }

private:
    std::vector<Field> m_fields;
    QRegularExpression m_whole;
};

const TleLayout &firstTleLine()
{
    static const TleLayout layout{
        {"catalogue number", R"(1 +(?<number>[A-Z]?\d{1,5})[A-Z]?(?= ))"},
        {"epoch", R"((?: +[^. ]+){0,3}? +(?<year>\d\d)(?<day>(?:\d{3}| \d\d| {1,2}\d)\.\d{8}))"},
        {"mean motion's rate", R"( +[-+]?\d?\.\d{8})"},
        {"mean motion's second rate", R"((?: +[-+]?\d{1,5}[-+ ]\d\d?(?= +[-+]?\d{5}))?)"},
        {"drag term", R"( *(?<drag>[-+ ]\d{5})(?<power>[-+ ]\d\d?)(?= ))"},
        {"set's number", R"( +(?:(?<type>\d) +)?\d{1,5}$)"}};
    return layout;
}

const TleLayout &secondTleLine()
{
    static const TleLayout layout{{"catalogue number", R"(2 +(?<number>[A-Z]?\d{1,5})(?= ))"},
                                  {"inclination", R"( +(?<i>\d{0,3}\.\d{4})(?= ))"},
                                  {"node", R"( +(?<node>\d{0,3}\.\d{4})(?= ))"},
                                  {"eccentricity", R"( +(?<e>\d{7})(?= ))"},
                                  {"argument of perigee", R"( +(?<perigee>\d{0,3}\.\d{4})(?= ))"},
                                  {"mean anomaly", R"( +(?<anomaly>\d{0,3}\.\d{4})(?= ))"},
                                  {"mean motion", R"( +(?<n>\d{0,2}\.\d{8}))"},
                                  {"revolution number", R"([ \d]{1,6}$)"}};
    return layout;
}

/// Without what a spreadsheet, a web page or the joining of files adds.
QString plainTleLine(QString line)
{
    line.remove(QChar::ByteOrderMark).remove(QChar(0x1a));
    line = line.replace(QChar::Nbsp, ' ').replace('\t', ' ').replace(QChar(0x2212), '-').trimmed();
    while (line.endsWith(',') || line.endsWith(';'))
        line.chop(1);
    if (line.size() > 1 && line.startsWith('"') && line.endsWith('"'))
        line = line.mid(1).chopped(1).trimmed();
    return line;
}

/// 1 or 2; or 0 for a name, which has at most 24 letters.
int tleLineNumber(const QString &line)
{
    static const QRegularExpression start(R"(^[12] +([A-Z]?\d{4}|\d{1,3}U|.{23}))");
    return line.contains(start) ? line[0].digitValue() : 0;
}

bool hasRightChecksum(const QString &line)
{
    int sum = 0;
    for (const QChar letter : line.chopped(1))
        sum += letter == '-' ? 1 : std::max(letter.digitValue(), 0);
    return sum % 10 == line.back().digitValue();
}

class TleReader {
public:
    TleReader(TextInput &input, bool isStrict)
        : m_input(input), m_isStrict(isStrict), m_log(input, isStrict)
    {
    }

    Bodies read()
    {
        while (const std::optional<Line> line = m_input.nextLine()) {
            const QString text = plainTleLine(m_log.name(line->text, line->number));
            if (text.isEmpty() || text.startsWith('#'))
                continue;
            const int number = tleLineNumber(text);
            if (number != 2)
                dropFirstLine();
            if (number == 0)
                takeName(text, line->number);
            else
                takeElements(number, text.left(tleColumns).trimmed(), *line);
        }
        dropFirstLine();
        dropName();
        if (m_wrongSums > 0)
            m_log.warn(
                QString("the checksum of line %1%2 is wrong; ⟦strict⟧ makes this an error.")
                    .arg(m_firstWrongSum)
                    .arg(m_wrongSums > 1 ? QString(" (and %1 more)").arg(m_wrongSums - 1) : ""));
        return m_log.finish();
    }

private:
    void dropFirstLine()
    {
        if (const std::size_t line = std::exchange(m_firstLine, 0); line != 0 && m_record)
            m_log.skip(line, "no second line of elements follows it");
    }

    void dropName()
    {
        // Above the first set, it is a heading.
        if (const std::size_t line = std::exchange(m_nameLine, 0); line != 0 && m_hasBegun)
            m_log.skip(line, "no elements follow " + quotation(m_name.toStdString()));
    }

    void takeName(const QString &text, std::size_t line)
    {
        dropName();
        m_name = text.mid(text.startsWith("0 ") ? 2 : 0).simplified();
        m_nameLine = line;
    }

    void takeElements(int number, const QString &text, const Line &line)
    {
        m_hasBegun = true;
        const bool isNamed = std::exchange(m_nameLine, 0) != 0;
        const bool hasFirst = std::exchange(m_firstLine, number == 1 ? line.number : 0) != 0;
        std::optional<ElementRecord> record = std::exchange(m_record, {});
        try {
            if (number == 1)
                m_record = recordOf(firstTleLine().split(text), isNamed ? m_name : QString());
            else if (!hasFirst)
                throw Error("no first line of elements comes before it");
            else if (record)
                complete(*record, secondTleLine().split(text));
        } catch (const Error &error) {
            if (!line.hasEnd && text.size() < tleColumns)
                m_input.reportCutRow(line.number, true);
            return m_log.skip(line.number, error.message());
        }
        if (!hasRightChecksum(text) && m_wrongSums++ == 0) {
            if (m_isStrict)
                m_input.fail(line.number,
                             "the checksum is wrong. Without ⟦strict⟧ the set is used.");
            m_firstWrongSum = line.number;
        }
        if (number == 2 && record)
            addElementRecord(m_log, *record, line.number);
    }

    static ElementRecord recordOf(const QRegularExpressionMatch &first, const QString &name)
    {
        constexpr int firstYear = 57;
        refuseOtherTheory(first.captured("type"));
        const std::optional<int> number = parseCatalogueNumber(first.captured("number"));
        if (!number)
            throw Error(first.captured("number") + " is no catalogue number");
        const int year = first.captured("year").toInt();
        return {name,
                *number,
                dateOfYearDay(year + (year < firstYear ? 2000 : 1900),
                              first.captured("day").toDouble()),
                {.bStar = first.captured("drag").toInt()
                          * std::pow(10.0, first.captured("power").toInt() - 5)}};
    }

    static void complete(ElementRecord &record, const QRegularExpressionMatch &second)
    {
        if (parseCatalogueNumber(second.captured("number")) != record.number)
            throw Error(QString("it is of satellite %1, and the line before it of %2")
                            .arg(second.captured("number"))
                            .arg(record.number));
        ElementSet &elements = record.elements;
        elements.inclinationDegrees = second.captured("i").toDouble();
        elements.nodeDegrees = second.captured("node").toDouble();
        elements.eccentricity = second.captured("e").toDouble() / 1e7;
        elements.perigeeDegrees = second.captured("perigee").toDouble();
        elements.anomalyDegrees = second.captured("anomaly").toDouble();
        elements.turnsPerDay = second.captured("n").toDouble();
    }

    TextInput &m_input;
    bool m_isStrict;
    RowLog m_log;
    bool m_hasBegun = false;
    QString m_name;
    std::size_t m_nameLine = 0;            ///< 0 unless the last line was a name
    std::size_t m_firstLine = 0;           ///< 0 unless the last line was a first line
    std::optional<ElementRecord> m_record; ///< of that line, if it could be read
    std::size_t m_wrongSums = 0;
    std::size_t m_firstWrongSum = 0;
};

} // namespace

std::optional<Bodies> readTle(TextInput &input, bool isStrict)
{
    static const std::array starts{firstTleLine().firstOf(3), secondTleLine().firstOf(6)};
    const auto isOfElements = [](const Line &line) {
        const QString text = plainTleLine(toQString(line.text.substr(0, 200)));
        const int number = tleLineNumber(text);
        return number != 0 && text.contains(starts.at(number - 1));
    };
    if (std::ranges::none_of(input.head(), isOfElements))
        return {};
    return TleReader(input, isStrict).read();
}

} // namespace tellurion
