#include "core/io/bodies/dated_rows.h"
#include "core/io/bodies/orbit_columns.h"
#include "core/io/bodies/readers.h"
#include "core/io/bodies/row_log.h"
#include "core/io/bodies/state_table.h"
#include "core/orbits/frames.h"
#include "core/text/numbers.h"

#include <QHash>
#include <QVarLengthArray>

#include <array>
#include <charconv>
#include <cmath>

namespace tellurion {
namespace {

/// Of x, y, z, vx, vy and vz.
QStringList stateTitles(std::size_t index)
{
    const QString axis(QChar("xyz"[index % 3]));
    if (index < 3)
        return {axis};
    return {'v' + axis,    axis + "dot",      axis + "_dot",     "v_" + axis,
            "vel_" + axis, 'd' + axis + "dt", 'd' + axis + "/dt"};
}

/// What `rounded` lacks of a number that has more digits than a double needs.
double restOf(std::string_view text, double rounded)
{
    long double exact = rounded;
    if (text.size() > 20)
        std::from_chars(text.data(), text.data() + text.size(), exact);
    return double(exact) == rounded ? double(exact - rounded) : 0;
}

class StateCsvReader {
public:
    StateCsvReader(TextInput &input, const TableHeader &header, bool isStrict,
                   std::vector<BodyStatus> *statuses)
        : m_input(input), m_header(header), m_log(input, isStrict), m_statuses(statuses),
          m_date(required(DateColumn::find(header, {"jd_tdb", "jdtdb", "mjd_tdb", "epoch"}, input),
                          "jd_tdb")),
          m_body(required(header.find({"body", "name", "objid", "provid"}), "body"))
    {
        header.refuseDuplicates(
            {"jd_tdb", "body", "gm", "x", "y", "z", "vx", "vy", "vz", "center", "frame"}, input);
        for (std::size_t i = 0; i < 6; ++i) {
            const StateQuantity quantity =
                i < 3 ? StateQuantity::Position : StateQuantity::Velocity;
            m_state[i] = required(ScaledColumn::find(header, stateTitles(i), quantity, input),
                                  stateTitles(i).first());
        }
    }

    Bodies read()
    {
        m_log.readRows(m_input, m_header, [this](auto cells, std::size_t line) {
            m_log.skip(line, addRow(cells, line));
        });
        Bodies bodies = m_log.finish();
        makeTracks(bodies, std::move(m_later), m_input.path());
        m_log.warnOfAssumedOrigin(bodies, m_lacksCenter, m_lacksFrame, "columns");
        return bodies;
    }

private:
    template<typename Column>
    Column required(const std::optional<Column> &found, const QString &title) const
    {
        if (!found)
            m_input.fail(m_header.line, QString("the header has no column %1. A state CSV needs "
                                                "jd_tdb, body, x, y, z, vx, vy and vz.")
                                            .arg(title));
        return *found;
    }

    QString addRow(std::span<const std::string> cells, std::size_t line)
    {
        RecordNumbers record(m_header, cells);
        const std::optional<BodyStatus> status = statusNamed(record.text(m_status));
        const bool hasNoState = status && isLost(*status);
        if (hasNoState && !m_statuses)
            return {};
        Body body;
        const double date = record.required(m_date.column);
        body.epoch = m_date.timeOf(date).plusDays(restOf(record.text(m_date.column), date));
        for (int axis = 0; axis < 3 && !hasNoState; ++axis) {
            body.state.position[axis] = m_state[axis].requiredIn(record);
            body.state.velocity[axis] = m_state[axis + 3].requiredIn(record);
        }
        body.gm = valueIn(record, m_gm).value_or(0);
        body.isBuiltIn = record.optional(m_builtIn) == 1;
        body.name = m_log.name(withoutFormulaGuard(record.text(m_body)), line);
        body.isComet = startsLikeComet(body.name.toStdString());
        setMagnitudes(body, {record.optional(m_magnitudes[0]), record.optional(m_magnitudes[1]),
                             record.optional(m_magnitudes[2]), record.optional(m_magnitudes[3])});
        body.nonGravitational =
            forceFrom(body.isComet, [&](std::size_t i) { return record.optional(m_force[i]); });
        if (!record.problem().isEmpty())
            return record.problem();
        if (body.gm < 0)
            return "gm is negative";
        if (!m_date.isModified && date < 1e5)
            return "the epoch is no Julian date; a modified one goes in a column epoch_mjd";

        Origin origin;
        if (QString problem = m_origin.read(record, true, origin); !problem.isEmpty())
            return problem;
        if (origin.isEcliptic == true)
            body.state = eclipticToIcrf(body.state);
        if (!isFiniteState(body.state) || !std::isfinite(body.gm))
            return "a number is too large";
        if (QString problem = problemOfSpeed(body.state); !problem.isEmpty())
            return problem;
        body.center = origin.center.isEmpty() ? Bodies::barycenter : m_log.center(origin.center);
        m_lacksFrame |= !origin.isEcliptic;
        m_lacksCenter |= origin.center.isEmpty();
        if (m_statuses) {
            if (hasNoState)
                body.state = {glm::dvec3(NAN), glm::dvec3(NAN)};
            if (!status)
                return "status is " + quotation(record.text(m_status))
                       + ", which propagate does not write";
            m_statuses->push_back(*status);
        } else if (const std::optional<std::size_t> earlier = earlierRowOf(body)) {
            // After its end a body lies on the ground, or where it was lost.
            if (status != BodyStatus::Impact && status != BodyStatus::Lost)
                m_later.push_back({*earlier, body.epoch, body.state, body.center});
            return {};
        }
        m_log.add(body);
        return {};
    }

    /// Empty if the row starts a body. Bodies of one name start at one date, and then take turns.
    std::optional<std::size_t> earlierRowOf(const Body &body)
    {
        if (body.name.isEmpty())
            return {};
        Namesakes &namesakes = m_namesakes[body.name];
        if (namesakes.rows.empty() || m_log.bodies().epochs[namesakes.rows[0]] == body.epoch) {
            namesakes.rows.push_back(m_log.bodies().size());
            return {};
        }
        return namesakes.rows[qsizetype(namesakes.laterCount++) % namesakes.rows.size()];
    }

    struct Namesakes {
        QVarLengthArray<std::size_t, 1> rows;
        std::size_t laterCount = 0;
    };

    TextInput &m_input;
    const TableHeader &m_header;
    RowLog m_log;
    std::vector<BodyStatus> *m_statuses;
    DateColumn m_date;
    std::size_t m_body;
    std::array<ScaledColumn, 6> m_state;
    std::optional<ScaledColumn> m_gm =
        ScaledColumn::find(m_header, {"gm"}, StateQuantity::Gm, m_input);
    OriginColumns m_origin{m_header};
    std::optional<std::size_t> m_status = m_header.find({"status"});
    std::optional<std::size_t> m_builtIn = m_header.find({"built_in"});
    std::vector<std::optional<std::size_t>> m_magnitudes =
        m_header.findEach(std::array{"H", "G", "M1", "K1"});
    std::vector<std::optional<std::size_t>> m_force = findForceColumns(m_header, m_input);
    QHash<QString, Namesakes> m_namesakes;
    std::vector<LaterRow> m_later;
    bool m_lacksCenter = false;
    bool m_lacksFrame = false;
};

} // namespace

std::optional<TableHeader> findStateHeader(std::span<const Line> head)
{
    QStringList titles{"jd_tdb", "body"};
    for (std::size_t i = 0; i < 6; ++i)
        titles << stateTitles(i);
    return findTableHeader(head, titles, 5);
}

Bodies readStateCsv(TextInput &input, const TableHeader &header, bool isStrict,
                    std::vector<BodyStatus> *statuses)
{
    return StateCsvReader(input, header, isStrict, statuses).read();
}

} // namespace tellurion
