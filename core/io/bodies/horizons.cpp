#include "core/io/bodies/conventions.h"
#include "core/io/bodies/dated_rows.h"
#include "core/io/bodies/readers.h"
#include "core/io/bodies/row_log.h"
#include "core/orbits/constants.h"
#include "core/orbits/frames.h"
#include "core/text/numbers.h"

#include <QDateTime>
#include <QMap>
#include <QRegularExpression>
#include <QTimeZone>
#include <QtMath>

#include <functional>

namespace tellurion {
namespace {

/// What stands above a table. Keys and, but for names, values are in lower case.
struct HorizonsHeader {
    QMap<QString, QString> entries;   ///< "output units" → "km-s"
    QMap<QString, double> parameters; ///< "a2" → -2.9e-14
    QString target;
    QString center;
    QStringList legend; ///< the lines between the last two rules of asterisks
    QStringList sinceRule;

    void add(const QString &line)
    {
        static const QRegularExpression parameter(
            R"(\b(h|g|m1|k1|amrat|a1|a2|a3|aln|nk|nm|nn|r0|dt) ?= ?([-+.\d][^ ]*))");
        constexpr qsizetype mostLines = 64;
        if (line.startsWith("****")) {
            legend = std::exchange(sinceRule, {});
            return;
        }
        const QString lower = line.toLower();
        if (sinceRule.size() < mostLines && !line.isEmpty())
            sinceRule << lower;
        const QString key = lower.section(':', 0, 0).trimmed();
        const QString value = line.section(':', 1).section('{', 0, 0).trimmed();
        if (key == "target body name")
            target = value;
        else if (key == "center body name")
            center = value;
        else if (line.contains(':') && entries.size() < 1000)
            entries[key] = value.toLower();
        for (const auto &match : parameter.globalMatch(lower)) {
            if (const auto number = parseNumber(match.captured(2).toStdString()))
                parameters[match.captured(1)] = *number;
        }
    }
};

/// FK4 is the mean equator of B1950 with Standish's equinox correction of 0.525″, as in SPICE.
glm::dvec3 fk4ToIcrf(const glm::dvec3 &v)
{
    constexpr double arcsecond = M_PI / 648000;
    const glm::dvec3 a = turnedAbout<'z'>(v, (0.525 + 1152.84248596724) * arcsecond);
    const glm::dvec3 b = turnedAbout<'y'>(a, -1002.26108439117 * arcsecond);
    return turnedAbout<'z'>(b, 1153.04066200330 * arcsecond);
}

/// A reply that was copied from a web page has no-break spaces.
QString plainTextOf(std::string_view line)
{
    return toQString(line).replace(QChar::Nbsp, ' ').trimmed();
}

/// The name without Horizons' own code: "Earth (399)" → "Earth".
QString withoutCode(QString name)
{
    static const QRegularExpression code(R"( \(-?\d+\)$)");
    return name.remove(code);
}

/// "a.d. 2026-apr-02 01:59:00.0000", in TDB.
std::optional<Time> parseHorizonsDate(const QString &text)
{
    static const QRegularExpression pattern(
        R"(a\.d\. (\d{4})-([a-z]{3})-(\d\d) (\d\d):(\d\d):([\d.]+))");
    const QRegularExpressionMatch match = pattern.match(text);
    const auto field = [&](int index) { return match.captured(index).toDouble(); };
    const qsizetype month = QString("jan feb mar apr may jun jul aug sep oct nov dec")
                                .split(' ')
                                .indexOf(match.captured(2));
    const std::optional<Time> day = timeOfCalendarDate(int(field(1)), int(month) + 1, field(3));
    return day ? std::optional(day->plusDays(((field(6) / 60 + field(5)) / 60 + field(4)) / 24))
               : day;
}

/// One date of a table, with the table's header.
class HorizonsRecord {
public:
    HorizonsRecord(const TextInput &input, std::size_t line, const HorizonsHeader &header,
                   const QStringList &record)
        : m_input(input), m_line(line), m_header(header)
    {
        static const QRegularExpression separator("[,;\t]");
        const QString legend = header.legend.join('\n');
        if (const auto match = separator.match(legend); match.hasMatch())
            readSeparatedRecord(legend, record.first(), match.captured()[0]);
        else
            readPlainRecord(legend, record);
    }

    /// In a table of positions the velocity is NaN.
    State state(std::uint16_t center) const
    {
        const QString units = entry("output units");
        const double au = units.startsWith("km") ? 1 / kilometresPerAu : 1;
        const double perDay = units.startsWith("km-s") ? Time::secondsPerDay : 1;
        if (!units.startsWith("km-s") && !units.startsWith("km-d") && !units.startsWith("au-d"))
            fail("the header has no \"Output units\" of KM-S, KM-D or AU-D. Save the whole reply.");
        const State state =
            toIcrf(m_values.contains("x") ? vectors(au, perDay) : elements(au, center));
        if (!isFiniteState({state.position, hasVelocity() ? state.velocity : glm::dvec3(0)}))
            fail("the numbers describe no orbit.");
        return state;
    }

    bool hasVelocity() const { return !m_values.contains("x") || m_values.contains("vx"); }

    Time epoch() const
    {
        for (const char *label : {"jdtdb", "jdct", "jdtt"}) {
            if (m_values.contains(label))
                return unrounded(Time::fromJulianDate(value(label)), m_values[label].trimmed());
        }
        if (m_values.contains("jdut") && std::abs(value("jdut") - 3.5e6) < 1.77e6) {
            const double unixDays = value("jdut") - 2440587.5;
            const auto date =
                QDateTime::fromMSecsSinceEpoch(std::llround(unixDays * 864e5), QTimeZone::utc());
            if (const auto time = Time::parse(date.toString(Qt::ISODateWithMs)))
                return *time;
        }
        fail("the table has no column JDTDB. Ask Horizons for Julian dates (CAL_FORMAT=BOTH).");
    }

    void addTo(RowLog &log) const
    {
        if (!m_values.contains("x") && !m_values.contains("ec"))
            fail("the table has neither vectors nor elements. Ask Horizons for a Vector Table or "
                 "for Osculating Orbital Elements.");
        Body body;
        body.name = withoutCode(m_header.target);
        const QStringView code = QStringView(m_header.target).mid(body.name.size() + 2);
        body.identity = parseName(body.name.toStdString()).identity;
        if (!body.identity.isKnown() && !code.isEmpty())
            body.identity = Identity::ofNaifId(code.chopped(1).toLongLong());
        body.isComet =
            body.identity.kind == Identity::Kind::Comet || startsLikeComet(body.name.toStdString());
        body.epoch = epoch();
        body.center = log.center(center());
        body.state = state(body.center);
        setMagnitudes(body, {parameter("H"), parameter("G"), parameter("M1"), parameter("K1")});
        if (const QString type = entry("output type");
            !type.isEmpty() && !type.startsWith("geometric"))
            fail("the states are corrected for light time, so they are not where the body is. Ask "
                 "Horizons for VEC_CORR=NONE.");
        body.nonGravitational = forceFrom(
            body.isComet, [&](std::size_t i) { return parameter(NonGravitational::names[i]); });
        log.add(body);
    }

private:
    [[noreturn]] void fail(const QString &what) const { m_input.fail(m_line, what); }
    QString entry(const QString &key) const { return m_header.entries.value(key); }

    void readSeparatedRecord(const QString &legend, const QString &record, QChar separator)
    {
        const QStringList labels = legend.split(separator);
        const QStringList cells = record.split(separator);
        for (qsizetype i = 0; i < std::min(labels.size(), cells.size()); ++i)
            m_values[labels[i].trimmed()] = cells[i];
    }

    /// The date has a line of its own. The numbers below it have labels, or follow the legend.
    void readPlainRecord(const QString &legend, const QStringList &record)
    {
        static const QRegularExpression labelled(R"((\w+) ?= ?(\S+))");
        m_values[legend.simplified().section(' ', 0, 0)] =
            record.first().simplified().section(' ', 0, 0);
        const QString numbers = record.mid(1).join(' ').simplified();
        for (const auto &match : labelled.globalMatch(numbers))
            m_values[match.captured(1)] = match.captured(2);
        const QStringList labels = legend.section('\n', 1).simplified().split(' ');
        const QStringList cells = numbers.split(' ');
        for (qsizetype i = 0; !numbers.contains('=') && i < std::min(labels.size(), cells.size());
             ++i)
            m_values[labels[i]] = cells[i];
    }

    double value(const QString &label) const
    {
        if (!m_values.contains(label))
            fail(QString("the table has no %1. Ask Horizons for both position and velocity "
                         "(VEC_TABLE=2), or for elements.")
                     .arg(label.toUpper()));
        const std::string text = m_values[label].toStdString();
        const auto number = parseNumber(text);
        if (!number)
            fail(QString("%1 is %2, not a finite number.").arg(label.toUpper(), quotation(text)));
        return *number;
    }

    /// A spreadsheet rounds a Julian date to a minute or so, and leaves the calendar's date alone.
    Time unrounded(Time julian, const QString &text) const
    {
        constexpr qsizetype wholeLength = 17;
        const std::optional<Time> calendar =
            text.size() < wholeLength ? parseHorizonsDate(m_values["calendar date (tdb)"])
                                      : std::nullopt;
        const double rounding = std::pow(10.0, -double(std::max<qsizetype>(text.size() - 8, 0)));
        return calendar && std::abs(calendar->daysSince(julian)) < rounding ? *calendar : julian;
    }

    QString center() const
    {
        const QString site = entry("center-site name");
        if (m_header.center.isEmpty())
            fail("the header has no \"Center body name\". Save the whole reply.");
        if (!site.isEmpty() && site != "body center" && site != "geocentric")
            fail(QString("the origin is the site \"%1\" on the surface. Ask Horizons for a body's "
                         "centre, such as 500@399.")
                     .arg(site));
        static const QRegularExpression planetWithMoons(R"(\([5-9]99\)$)");
        if (m_header.center.contains(planetWithMoons))
            fail(QString("the origin is %1 itself, and only the barycenter of its moons is known, "
                         "up to some thousand km away. Ask Horizons for that, as 500@%2.")
                     .arg(m_header.center, m_header.center.right(4).left(1)));
        return withoutCode(m_header.center);
    }

    State vectors(double au, double perDay) const
    {
        return {glm::dvec3(value("x"), value("y"), value("z")) * au,
                hasVelocity() ? glm::dvec3(value("vx"), value("vy"), value("vz")) * (au * perDay)
                              : glm::dvec3(NAN)};
    }

    double keplerianGm(std::uint16_t center) const
    {
        const QString text =
            entry("keplerian gm").isEmpty() ? entry("system gm") : entry("keplerian gm");
        const auto number = parseNumber(text.section(' ', 0, 0).toStdString());
        const auto factor = factorToAuAndDays(text.section(' ', 1, 1), StateQuantity::Gm);
        if (number && factor)
            return *number * *factor;
        if (center != Bodies::sun)
            fail("the header has no \"Keplerian GM\" for these elements. Save the whole reply.");
        return sunGm;
    }

    /// The true anomaly serves every conic, and has more digits than the time of perihelion.
    State elements(double au, std::uint16_t center) const
    {
        const double e = value("ec");
        const double anomaly = qDegreesToRadians(value("ta"));
        const double semiLatusRectum = value("qr") * au * (1 + e);
        const double distance = semiLatusRectum / (1 + e * std::cos(anomaly));
        const double speed = std::sqrt(keplerianGm(center) / semiLatusRectum);
        const auto outOfPlane = [&](const glm::dvec3 &v) {
            return turnedAbout<'z'>(
                turnedAbout<'x'>(turnedAbout<'z'>(v, qDegreesToRadians(value("w"))),
                                 qDegreesToRadians(value("in"))),
                qDegreesToRadians(value("om")));
        };
        return {outOfPlane(distance * glm::dvec3(std::cos(anomaly), std::sin(anomaly), 0)),
                outOfPlane(speed * glm::dvec3(-std::sin(anomaly), e + std::cos(anomaly), 0))};
    }

    /// Replies before 2020 give the plane apart from the frame, as "Coordinate systm".
    State toIcrf(State state) const
    {
        const QString frame =
            (entry("reference frame") + ' ' + entry("coordinate systm")).trimmed();
        const bool isEcliptic = frame.contains("ecliptic");
        const bool isB1950 = frame.contains("1950") || frame.contains("fk4");
        if (frame.contains("of date") || frame.contains("node")
            || !(isEcliptic || isB1950 || frame.contains("icrf") || frame.contains("j2000")))
            fail(QString("the reference frame is \"%1\". Ask Horizons for the ecliptic or the "
                         "equator of ICRF (REF_PLANE=ECLIPTIC or FRAME).")
                     .arg(frame));
        if (!isB1950)
            return isEcliptic ? eclipticToIcrf(state) : state;
        const double obliquity = isEcliptic ? qDegreesToRadians(84404.836 / 3600) : 0;
        return {fk4ToIcrf(turnedAbout<'x'>(state.position, obliquity)),
                fk4ToIcrf(turnedAbout<'x'>(state.velocity, obliquity))};
    }

    std::optional<double> parameter(const QString &name) const
    {
        const auto found = m_header.parameters.find(name.toLower());
        return found == m_header.parameters.end() ? std::nullopt : std::optional(*found);
    }

    const TextInput &m_input;
    std::size_t m_line;
    const HorizonsHeader &m_header;
    QMap<QString, QString> m_values;
};

/// Takes the lines up to $$EOE, and visits those of each date, in lower case.
void forEachRecord(TextInput &input, std::size_t startLine,
                   const std::function<void(const QStringList &, std::size_t line)> &visit)
{
    constexpr qsizetype mostLines = 16;
    // A spreadsheet quotes the calendar date, and pads blank lines with separators.
    static const QRegularExpression date(R"(a\.d\.|b\.c\.|^\d{7}(?:[.,]\d*)?(?:$|[\s,;]))");
    static const QRegularExpression blank(R"(^[\s,;]*$)");
    QStringList record;
    std::size_t recordLine = 0;
    while (const std::optional<Line> line = input.nextLine()) {
        const QString text = plainTextOf(line->text).toLower().remove('"');
        if (text.startsWith("$$") && record.isEmpty())
            input.fail(startLine, "the table has no rows.");
        if (text.startsWith("$$"))
            return visit(record, recordLine);
        if (!line->hasEnd || text.contains(blank))
            continue;
        if (!record.isEmpty() && text.contains(date))
            visit(std::exchange(record, {}), recordLine);
        if (record.isEmpty())
            recordLine = line->number;
        if (record.size() == mostLines)
            input.fail(line->number, "a row with a Julian date should have begun by here.");
        record << text;
    }
    input.fail(startLine,
               "the table has no $$EOE, so the file is truncated. Save the whole reply.");
}

void readHorizonsTable(TextInput &input, std::size_t startLine, const HorizonsHeader &header,
                       RowLog &log)
{
    Bodies &bodies = log.bodies();
    const std::size_t body = bodies.size();
    std::vector<LaterRow> later;
    forEachRecord(input, startLine, [&](const QStringList &lines, std::size_t line) {
        const HorizonsRecord record(input, line, header, lines);
        if (bodies.size() == body)
            return record.addTo(log);
        if (record.hasVelocity() == std::isnan(bodies.velocities[body].x))
            input.fail(line, "the row does not have the columns of the first.");
        const std::uint16_t center = bodies.centers[body];
        later.push_back({body, record.epoch(), record.state(center), center});
    });
    if (later.empty() && std::isnan(bodies.velocities[body].x))
        input.fail(startLine + 1, "the table has no VX, and only one date. Ask Horizons for both "
                                  "position and velocity (VEC_TABLE=2), or for elements.");
    makeTracks(bodies, std::move(later), input.path());
}

} // namespace

bool isHorizons(std::span<const Line> head)
{
    return std::any_of(head.begin(), head.end(), [](const Line &line) {
        const QString start = toQString(trimmed(line.text).substr(0, 40)).toLower();
        return start.startsWith("$$soe") || start.startsWith("target body name:")
               || start.startsWith("api source: nasa/jpl horizons");
    });
}

Bodies readHorizons(TextInput &input)
{
    RowLog log(input, true);
    HorizonsHeader header;
    while (const std::optional<Line> line = input.nextLine()) {
        // A spreadsheet pads short lines with separators, and may quote them.
        static const QRegularExpression padding(R"("|[\s,;]+$)");
        QString text = plainTextOf(line->text.substr(0, 2000)).remove(padding);
        if (!text.startsWith("$$SOE", Qt::CaseInsensitive)) {
            // Tabs stay, as they may separate the legend's columns.
            static const QRegularExpression blanks(" {2,}");
            header.add(text.replace(blanks, " "));
            continue;
        }
        readHorizonsTable(input, line->number, header, log);
        header = {};
    }
    if (log.bodies().empty())
        input.fail("the Horizons reply has no table between $$SOE and $$EOE. It is truncated, or "
                   "Horizons refused the request.");
    return log.finish();
}

} // namespace tellurion
