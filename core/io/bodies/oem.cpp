// CCSDS 502.0-B, Orbit Data Messages: the Orbit Ephemeris Message.
#include "core/base/error.h"
#include "core/io/bodies/conventions.h"
#include "core/io/bodies/readers.h"
#include "core/io/bodies/row_log.h"
#include "core/io/bodies/spk.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/constants.h"
#include "core/orbits/track.h"
#include "core/text/numbers.h"

#include <QMap>
#include <QRegularExpression>
#include <QXmlStreamReader>

#include <erfam.h>

#include <algorithm>

namespace tellurion {

namespace {

/// "2020-06-01T12:00:00.5", or with the day of the year, in a scale that OemMessage accepts.
std::optional<Time> parseOemTime(const QString &text, const QString &scale)
{
    static const QRegularExpression pattern(
        R"(^(\d{4})-(?:(\d\d)-(\d\d)|(\d{3}))T(\d\d):(\d\d):(\d\d(?:\.\d*)?)Z?$)",
        QRegularExpression::CaseInsensitiveOption);
    const auto jd = dateOfCcsdsMatch(pattern.match(text), scale == "UTC");
    if (!jd)
        return {};
    if (scale == "UTC")
        return Time::fromUtc(*jd);
    if (scale == "TDB")
        return Time::fromJulianDate(jd->first).plusDays(jd->second);
    const double toTaiSeconds = scale == "GPS" ? 19 : scale == "TT" ? -ERFA_TTMTAI : 0;
    return Time::fromTai({jd->first, jd->second + toTaiSeconds / Time::secondsPerDay});
}

/// Takes the keywords and rows of a message in either notation.
class OemMessage {
public:
    explicit OemMessage(TextInput &input) : m_input(input), m_log(input, true) {}

    void startSegment(std::size_t line)
    {
        endSegment();
        m_entries.clear();
        m_segmentLine = line;
    }

    void addKeyword(const QString &key, const QString &value, std::size_t line)
    {
        m_entries[key.toUpper()] = {value.simplified(), line};
    }

    /// The date, the position and the velocity, and maybe an acceleration.
    void addRow(const QStringList &cells, std::size_t line)
    {
        if (m_segmentLine == 0)
            m_input.fail(line, "a row stands before any META_START.");
        if (m_piece.days.empty())
            readMetadata();
        if (cells.size() != 7 && cells.size() != 10)
            m_input.fail(line, QString("a row needs a date and 6 or 9 numbers, and this has %1. "
                                       "The file is damaged or truncated.")
                                   .arg(cells.size() - 1));
        const Time time = timeOf({cells[0], line});
        if (!m_piece.days.empty() && time.days() <= m_piece.days.back())
            m_input.fail(line, "the date is not after that of the row before.");
        State state;
        for (int k = 0; k < 6; ++k) {
            const std::string text = cells[1 + k].toStdString();
            const std::optional<double> number = parseNumber(text);
            if (!number || std::abs(*number) > 1e30)
                m_input.fail(line, quotation(text) + " is not a coordinate.");
            m_piece.values.push_back(*number / kilometresPerAu * (k < 3 ? 1 : Time::secondsPerDay));
            (k < 3 ? state.position : state.velocity)[k % 3] = m_piece.values.back();
        }
        if (const QString problem = problemOfSpeed(state); !problem.isEmpty())
            m_input.fail(line, problem + '.');
        m_piece.days.push_back(time.days());
        m_lastRowLine = line;
    }

    Bodies finish()
    {
        endSegment();
        if (m_objects.empty())
            m_input.fail("the message has no segment. It is truncated.");
        for (auto &[body, pieces] : m_objects)
            m_log.add(body, std::make_shared<Track>(std::move(pieces)));
        return m_log.finish();
    }

private:
    struct Entry {
        QString value;
        std::size_t line = 0;
    };

    Entry required(const QString &key) const
    {
        if (m_entries.value(key).value.isEmpty())
            m_input.fail(m_segmentLine, "the segment has no " + key + '.');
        return m_entries[key];
    }

    [[noreturn]] void refuse(const QString &key, const QString &known) const
    {
        const Entry entry = required(key);
        m_input.fail(entry.line, QString("%1 is %2. Tellurion reads %3.")
                                     .arg(key, quotation(entry.value.toStdString()), known));
    }

    Time timeOf(const Entry &entry) const
    {
        const std::optional<Time> time = parseOemTime(entry.value, m_scale);
        if (!time)
            m_input.fail(entry.line, quotation(entry.value.toStdString())
                                         + " is not a date such as 2026-03-01T12:00:00.");
        return *time;
    }

    Time timeOr(const QString &key, Time otherwise) const
    {
        return m_entries.contains(key) ? timeOf(m_entries[key]) : otherwise;
    }

    QString center()
    {
        static const std::vector<Body> massive = builtInBodies(true);
        static const QRegularExpression earthAndMoon("^(EARTH.(MOON.)?BARYCENT(ER|RE)|EMB)$");
        const QString given = required("CENTER_NAME").value.toUpper().replace('_', ' ');
        if (given.contains(earthAndMoon))
            return "Earth-Moon barycenter";
        if (Bodies().centerIndex(given) == Bodies::barycenter)
            return Bodies().centerNames[Bodies::barycenter];
        const std::optional<std::size_t> body = builtInIndexNamed(given.toStdString());
        if (!body)
            refuse("CENTER_NAME",
                   "states about the Sun, a planet, the Moon, a built-in asteroid or a barycenter");
        if (*body >= JupiterIndex && *body <= PlutoIndex && !given.contains(' ')
            && m_objects.empty())
            m_log.warn(problemOfPlanetAsCenter(massive[*body].name));
        return massive[*body].name;
    }

    void readMetadata()
    {
        m_scale = required("TIME_SYSTEM").value.toUpper();
        if (!QStringList{"UTC", "TAI", "GPS", "TT", "TDB"}.contains(m_scale))
            refuse("TIME_SYSTEM", "UTC, TAI, GPS, TT and TDB");
        const QString frame = required("REF_FRAME").value.toUpper();
        const std::optional<bool> isEcliptic =
            frame == "GCRF" || frame.startsWith("ICRF") ? false : isEclipticFrame(frame);
        if (!isEcliptic)
            refuse("REF_FRAME", "ICRF, GCRF, EME2000 and ECLIPJ2000");
        m_piece = {.center = center(), .span = {}, .isEcliptic = *isEcliptic};

        const QString method = m_entries.value("INTERPOLATION").value.toUpper();
        const bool hasDegree = m_entries.contains("INTERPOLATION_DEGREE");
        if (method != "LINEAR" && !(hasDegree && (method == "LAGRANGE" || method == "HERMITE")))
            return;
        const std::size_t degree =
            method == "LINEAR" ? 1 : required("INTERPOLATION_DEGREE").value.toUInt();
        if (degree < 1 || degree >= TrackPiece::widestWindow)
            refuse("INTERPOLATION_DEGREE", QString("1 to %1").arg(TrackPiece::widestWindow - 1));
        m_piece.form = method == "HERMITE" ? TrackPiece::Form::Hermite : TrackPiece::Form::Lagrange;
        m_piece.window =
            method == "HERMITE" ? std::max<std::size_t>(degree / 2 + 1, 2) : degree + 1;
    }

    void endSegment()
    {
        if (m_segmentLine == 0)
            return;
        const std::vector<double> &days = m_piece.days;
        if (days.empty())
            m_input.fail(m_segmentLine,
                         "the segment has no rows. The file is damaged or truncated.");
        const TimeSpan rows{Time::fromDays(days.front()), Time::fromDays(days.back())};
        const double lastStep = days.size() > 1 ? days.back() - days[days.size() - 2] : 0;
        if (const Time stop = timeOr("STOP_TIME", rows.last);
            stop.daysSince(rows.last) > 0.5 * lastStep)
            m_log.warn(
                QString("line %1: the rows end at %2, before the STOP_TIME %3. The file may be "
                        "truncated.")
                    .arg(QString::number(m_lastRowLine), rows.last.toUtcText(), stop.toUtcText()));
        m_piece.span = {std::max(rows.first, timeOr("USEABLE_START_TIME", rows.first)),
                        std::min(rows.last, timeOr("USEABLE_STOP_TIME", rows.last))};
        if (m_piece.span.last < m_piece.span.first)
            m_input.fail(m_segmentLine, "the segment has no rows in its useable span.");

        Body body;
        body.name = required("OBJECT_NAME").value;
        if (const int id = m_entries.value("OBJECT_ID").value.toInt(); id < 0)
            body.identity = Identity::ofNaifId(id);
        auto object =
            std::ranges::find(m_objects, body.name, [](const auto &one) { return one.first.name; });
        if (object == m_objects.end())
            object = m_objects.insert(object, {body, {}});
        object->second.push_back(std::exchange(m_piece, {}));
    }

    TextInput &m_input;
    RowLog m_log;
    QMap<QString, Entry> m_entries;
    QString m_scale;
    TrackPiece m_piece;
    std::size_t m_segmentLine = 0;
    std::size_t m_lastRowLine = 0;
    std::vector<std::pair<Body, std::vector<TrackPiece>>> m_objects;
};

void readOemText(TextInput &input, OemMessage &message)
{
    // A spreadsheet quotes cells, separates them in its own way, and pads short lines.
    static const QRegularExpression blanks(R"([\s;\x{a0}"]+)");
    static const QRegularExpression commas("[ ,]+");
    static const QRegularExpression padding("^[ ,]+|[ ,]+$");
    bool isCovariance = false;
    qsizetype lastCellSize = 0;
    while (const std::optional<Line> line = input.nextLine()) {
        const QString text = toQString(line->text).replace(blanks, " ").remove(padding);
        const QString upper = text.toUpper();
        if (upper == "COVARIANCE_START" || upper == "COVARIANCE_STOP") {
            isCovariance = upper == "COVARIANCE_START";
        } else if (upper == "META_START") {
            message.startSegment(line->number);
        } else if (isCovariance || text.isEmpty() || upper.startsWith("COMMENT")
                   || upper == "META_STOP") {
            continue;
        } else if (text.contains('=')) {
            message.addKeyword(text.section('=', 0, 0).remove(padding),
                               text.section('=', 1).remove(padding), line->number);
        } else {
            // Commas are decimal where the cells are apart without them.
            const QStringList cells =
                text.count(' ') >= 6 && !text.contains(", ") ? text.split(' ') : text.split(commas);
            message.addRow(cells, line->number);
            const qsizetype size = cells.last().size() - (cells.last().startsWith('-') ? 1 : 0);
            if (!line->hasEnd && size < lastCellSize)
                input.reportCutRow(line->number, false);
            lastCellSize = size;
        }
    }
}

void readOemStateVector(TextInput &input, QXmlStreamReader &xml, OemMessage &message)
{
    static const QStringList names{"EPOCH", "X", "Y", "Z", "X_DOT", "Y_DOT", "Z_DOT"};
    const auto line = std::size_t(xml.lineNumber());
    QStringList cells(names.size());
    while (xml.readNextStartElement()) {
        const qsizetype index = names.indexOf(xml.name());
        const QString unit = xml.attributes().value("units").toString().toLower();
        if (index > 0 && !unit.isEmpty() && unit != (index < 4 ? "km" : "km/s"))
            input.fail(line, names[index] + " is in " + quotation(unit.toStdString())
                                 + ", and an OEM has km and km/s.");
        if (const QString text = xml.readElementText().trimmed(); index >= 0)
            cells[index] = text;
    }
    cells.removeAll(QString());
    if (!xml.hasError())
        message.addRow(cells, line);
}

void readOemXml(TextInput &input, OemMessage &message)
{
    QXmlStreamReader xml(QString::fromStdString(input.readAll(std::size_t(1) << 30)).trimmed());
    while (!xml.atEnd()) {
        if (xml.readNext() != QXmlStreamReader::StartElement)
            continue;
        if (xml.name() == u"metadata") {
            message.startSegment(xml.lineNumber());
            while (xml.readNextStartElement()) {
                const QString key = xml.name().toString();
                const QString value = xml.readElementText();
                message.addKeyword(key, value, xml.lineNumber());
            }
        } else if (xml.name() == u"stateVector") {
            readOemStateVector(input, xml, message);
        }
    }
    if (xml.hasError())
        input.fail(xml.lineNumber(), "the XML is damaged or truncated: " + xml.errorString());
}

} // namespace

bool isOem(std::string_view start)
{
    static const QRegularExpression version(R"(^[\s"]*CCSDS_OEM_VERS|<(\w+:)?oem[\s>])",
                                            QRegularExpression::CaseInsensitiveOption
                                                | QRegularExpression::MultilineOption);
    return toQString(start.substr(0, 4096)).contains(version);
}

Bodies readOem(TextInput &input)
{
    OemMessage message(input);
    if (trimmed(input.start().substr(0, 4096)).find('<') < 4)
        readOemXml(input, message);
    else
        readOemText(input, message);
    return message.finish();
}

} // namespace tellurion
