// The .slf of SOLEX and OpenCL Solar System: a Julian date and a frame code, then three lines a
// body.
//   mass (1e24 kg)  radius (Gm)  H  relativity term # name
//   position (Gm)
//   velocity (km/s)

#include "core/io/bodies/slf.h"

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/base/task.h"
#include "core/io/bodies/readers.h"
#include "core/io/bodies/row_log.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/constants.h"
#include "core/orbits/frames.h"
#include "core/text/numbers.h"

#include <QRegularExpression>

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

constexpr double auPerGigametre = 1e6 / kilometresPerAu;
constexpr double auPerDayPerKmPerSecond = Time::secondsPerDay / kilometresPerAu;
/// The masses in these files go with G = 6.6725985e-11, which makes 1e24 kg this many km³/s².
constexpr double gmPerMassUnit =
    66725.985 * auPerDayPerKmPerSecond * auPerDayPerKmPerSecond / kilometresPerAu;
constexpr int heliocentricEquatorial = 3;

/// On the Sun's name, in the form of those below: the massive bodies are the built-in ones.
constexpr const char *builtInTag = "-0-[built-in]";

/// OrbToSlf appends an uncertainty and a class to each name: "Eris-2-[Centaur]".
const QRegularExpression &nameTags()
{
    static const QRegularExpression tags(R"((?<! T)-\d(-\[[^\]]*\])*$|-\w?(-\[[^\]]*\])+$)");
    return tags;
}

/// Empty if any word is not a number.
std::vector<double> slfNumbers(std::string_view text)
{
    std::vector<double> numbers;
    const bool commasSeparate = text.find('.') != std::string_view::npos;
    while (!text.empty() && numbers.size() < 8) {
        const std::string_view word =
            text.substr(0, text.find_first_of(commasSeparate ? " \t;," : " \t;"));
        text.remove_prefix(std::min(word.size() + 1, text.size()));
        if (word.empty())
            continue;
        const auto number = parseNumber(word);
        if (!number)
            return {};
        numbers.push_back(*number);
    }
    return numbers;
}

std::vector<double> numbersBeforeName(std::string_view line)
{
    const std::size_t hash = line.find('#');
    return hash == std::string_view::npos ? std::vector<double>()
                                          : slfNumbers(line.substr(0, hash));
}

std::optional<std::size_t> rowNamed(const Bodies &bodies, const char *name)
{
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (equalsIgnoringCase(bodies.names[i], name))
            return i;
    }
    return {};
}

class SlfReader {
public:
    SlfReader(TextInput &input, bool isStrict) : m_input(input), m_log(input, isStrict) {}

    Bodies read()
    {
        while (const std::optional<Line> line = m_input.nextLine()) {
            if (trimmed(line->text).empty())
                continue;
            if (m_preamble.size() < 2 && !readPreamble(*line))
                continue;
            if (line->text.find('#') != std::string_view::npos)
                startBody(*line);
            else
                addVector(*line);
        }
        if (m_vectorsDue > 0)
            m_input.fail(m_bodyLine, "the file ends within this body, so it is truncated.");
        settleMasses();
        for (Body &body : m_rows) {
            body.isBuiltIn = m_isBuiltIn && body.gm > 0;
            m_log.add(body);
        }
        Bodies bodies = m_log.finish();
        const auto moon = rowNamed(bodies, "Moon");
        const auto earth = rowNamed(bodies, "Earth");
        if (moon && earth) {
            bodies.positions[*moon] += bodies.positions[*earth];
            bodies.velocities[*moon] += bodies.velocities[*earth];
        }
        return bodies;
    }

private:
    /// The frame code has a line of its own, or leads the first body's. True in the second case.
    bool readPreamble(const Line &line)
    {
        std::vector<double> numbers = numbersBeforeName(line.text);
        const bool isBody = numbers.size() >= 4;
        if (isBody)
            numbers.resize(numbers.size() - 4);
        else
            numbers = slfNumbers(line.text);
        m_preamble.insert(m_preamble.end(), numbers.begin(), numbers.end());
        if (m_preamble.size() > 2 || (isBody && m_preamble.size() < 2))
            m_input.fail(line.number, "an .slf file starts with a Julian date and a frame code.");
        if (m_preamble.size() == 2 && m_preamble[1] != heliocentricEquatorial)
            m_input.fail(line.number, QString("the frame code is %1. Only 3, heliocentric and "
                                              "equatorial, is read.")
                                          .arg(m_preamble[1]));
        m_leadingNumbers = isBody ? numbers.size() : 0;
        return isBody;
    }

    void startBody(const Line &line)
    {
        if (m_vectorsDue > 0)
            m_log.skip(m_bodyLine, "the body lacks its position or velocity");
        m_bodyLine = line.number;
        m_vectorsDue = 0;
        m_isSkipping = true;
        const std::vector<double> numbers = numbersBeforeName(line.text);
        const std::size_t first = std::exchange(m_leadingNumbers, 0);
        if (numbers.size() != first + 4 || numbers[first] < 0) {
            if (!trimmed(line.text).starts_with('#'))
                m_log.skip(line.number,
                           "a mass, a radius, H and a relativity term belong before #");
            return;
        }
        m_isBuiltIn |= trimmed(line.text).ends_with(builtInTag);
        m_body = {};
        m_body.name =
            m_log.name(trimmed(line.text.substr(line.text.find('#') + 1, 200)), line.number)
                .remove(nameTags());
        m_body.isComet = startsLikeComet(m_body.name.toStdString());
        m_body.epoch = Time::fromJulianDate(m_preamble[0]);
        m_body.center = Bodies::sun;
        m_body.gm = numbers[first] * gmPerMassUnit;
        if (numbers[first + 2] != 0)
            m_body.absoluteMagnitude = float(numbers[first + 2]);
        m_vectorsDue = 2;
        m_isSkipping = false;
    }

    void addVector(const Line &line)
    {
        const std::vector<double> numbers = slfNumbers(line.text);
        if (m_isSkipping)
            return;
        if (m_vectorsDue > 0 && numbers.size() != 3 && !line.hasEnd)
            m_input.reportCutRow(line.number, true);
        if (m_vectorsDue == 0 || numbers.size() != 3) {
            m_log.skip(line.number, quotation(line.text)
                                        + (m_vectorsDue == 0 ? " belongs to no body"
                                                             : " is not three finite numbers"));
            m_vectorsDue = 0;
            m_isSkipping = true;
            return;
        }
        const glm::dvec3 vector(numbers[0], numbers[1], numbers[2]);
        if (--m_vectorsDue == 1) {
            m_body.state.position = vector * auPerGigametre;
        } else {
            m_body.state.velocity = vector * auPerDayPerKmPerSecond;
            m_rows.push_back(m_body);
        }
    }

    /// A whole catalogue gives every body a mass, of which OpenCL Solar System uses the first 16.
    void settleMasses()
    {
        constexpr std::size_t mostMassive = 64;
        constexpr std::size_t usualMassive = 16;
        constexpr double placeholderGm = 1e-8 * gmPerMassUnit;
        for (Body &body : m_rows)
            body.gm = body.gm > placeholderGm ? body.gm : 0;
        const auto massive = std::size_t(std::count_if(
            m_rows.begin(), m_rows.end(), [](const Body &body) { return body.gm > 0; }));
        if (massive <= mostMassive)
            return;
        m_log.warn(QString("%1 bodies have a mass, and only the first %2 keep it. Import the file "
                           "as a state CSV to choose others.")
                       .arg(massive)
                       .arg(usualMassive));
        for (std::size_t i = usualMassive; i < m_rows.size(); ++i)
            m_rows[i].gm = 0;
    }

    TextInput &m_input;
    RowLog m_log;
    std::vector<double> m_preamble; ///< the date and the frame code
    std::size_t m_leadingNumbers = 0;
    std::vector<Body> m_rows;
    Body m_body;
    std::size_t m_bodyLine = 0;
    int m_vectorsDue = 0;
    bool m_isSkipping = false;
    bool m_isBuiltIn = false;
};

void appendSlfLine(std::string &text, std::initializer_list<double> numbers, std::string_view end)
{
    for (const double number : numbers) {
        text += ' ';
        appendNumber(text, number);
    }
    text += end;
}

/// The coefficient of that program's model of relativity: -9 GM / (c² a), in Gm.
double relativityTerm(const State &heliocentric, double gm)
{
    const double inverseAxis = 2 / glm::length(heliocentric.position)
                               - glm::dot(heliocentric.velocity, heliocentric.velocity) / gm;
    const double term = -9 * gm / (lightSpeedAuPerDay * lightSpeedAuPerDay) * inverseAxis;
    return std::isfinite(term) ? term : 0;
}

class SlfWriter : public StateWriter {
public:
    SlfWriter(const QString &path, Task &task) : m_path(path), m_file(path), m_task(task) {}

    void begin(const StateTable &table) override
    {
        if (table.dateCount > 1)
            throw Error(m_path
                        + ": an .slf file holds one date. Leave out ⟦every⟧, or write .csv.");
        if (!rowNamed(table.rows, "Sun"))
            throw Error(m_path + ": an .slf file needs the Sun among its bodies.");
        if (!table.rows.nonGravitational.empty())
            m_task.warn(m_path
                        + ": an .slf file cannot hold the non-gravitational forces. "
                          "Write .csv or .h5 to keep them.");
    }

    void add(const StateTable &table) override
    {
        const Bodies &bodies = table.rows;
        const std::size_t sun = rowNamed(bodies, "Sun").value();
        const auto earth = rowNamed(bodies, "Earth");
        const auto moon = earth ? rowNamed(bodies, "Moon") : std::nullopt;
        appendSlfLine(m_text, {table.time.julianDate()}, "\n 3");
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            const bool isMoon = earth && i == moon;
            const State heliocentric = bodies.state(isMoon ? *earth : i) - bodies.state(sun);
            appendBody(bodies.row(i),
                       isMoon ? bodies.state(i) - bodies.state(*earth) : heliocentric,
                       relativityTerm(heliocentric, bodies.gms[sun]));
        }
        m_file.write(m_text);
    }

    void commit() override { m_file.commit(); }

private:
    void appendBody(const Body &body, const State &state, double relativity)
    {
        const double radiusKm = body.gm > 0 ? radiusKmOf(body.identity) : 0;
        QString name = body.name.simplified();
        if (body.isBuiltIn && builtInIndexOf(body.identity) == SunIndex)
            name += builtInTag;
        else if (name.isEmpty() || name.contains(nameTags()))
            name += "-0";
        const double magnitude =
            std::isnan(body.absoluteMagnitude) ? 0 : std::round(body.absoluteMagnitude * 1e3) / 1e3;
        appendSlfLine(m_text, {body.gm / gmPerMassUnit, radiusKm * 1e-6, magnitude, relativity},
                      "# " + name.toStdString() + '\n');
        for (const glm::dvec3 &v :
             {state.position / auPerGigametre, state.velocity / auPerDayPerKmPerSecond})
            appendSlfLine(m_text, {v.x, v.y, v.z}, "\n");
    }

    QString m_path;
    OutputFile m_file;
    Task &m_task;
    std::string m_text;
};

} // namespace

bool isSlf(std::span<const Line> head)
{
    constexpr std::size_t mostLinesBeforeABody = 40;
    head = head.first(std::min(head.size(), mostLinesBeforeABody));
    return std::any_of(head.begin(), head.end(), [](const Line &line) {
        const std::size_t count = numbersBeforeName(line.text).size();
        return count == 4 || count == 5;
    });
}

Bodies readSlf(TextInput &input, bool isStrict)
{
    return SlfReader(input, isStrict).read();
}

std::unique_ptr<StateWriter> openSlfWriter(const QString &path, Task &task)
{
    return std::make_unique<SlfWriter>(path, task);
}

} // namespace tellurion
