#include "core/io/bodies/conventions.h"
#include "core/io/bodies/readers.h"
#include "core/io/bodies/row_log.h"
#include "core/io/state_table.h"
#include "core/io/text/csv.h"
#include "core/io/text/numbers.h"
#include "core/orbits/frames.h"

#include <QHash>

#include <array>
#include <cmath>

namespace tellurion {
namespace {

constexpr std::array stateColumnNames{"x", "y", "z", "vx", "vy", "vz"};

class StateCsvReader {
public:
    StateCsvReader(TextInput &input, const TableHeader &header, bool isStrict,
                   std::vector<BodyStatus> *statuses)
        : m_input(input), m_header(header), m_log(input.path(), input.task(), isStrict),
          m_statuses(statuses), m_date(column({"jd_tdb", "jdtdb", "epoch_jd_tdb"})),
          m_body(column({"body", "name"})), m_gm(header.find({"gm"})),
          m_center(header.find({"center", "centre"})), m_frame(header.find({"frame"})),
          m_status(header.find({"status"}))
    {
        header.refuseDuplicates(
            {"jd_tdb", "body", "gm", "x", "y", "z", "vx", "vy", "vz", "center", "frame"}, input);
        for (std::size_t i = 0; i < 6; ++i)
            m_state[i] = column({stateColumnNames[i]});
        setFactors();
    }

    Bodies read()
    {
        readCsv(m_input, m_header.separator, m_header.line + 1,
                [this](auto cells, std::size_t line) {
                    const QString problem = addRow(cells, line);
                    if (!problem.isEmpty() && !m_header.isRemark(cells) && !takeUnits(cells))
                        m_log.skip(line, problem);
                });
        Bodies bodies = m_log.finish();
        QStringList assumed;
        if (m_lacksCenter)
            assumed << "about the barycenter";
        if (m_lacksFrame)
            assumed << "on ICRF axes";
        if (!assumed.isEmpty() && !bodies.ownSun())
            m_log.warn(QString("the states are taken to be %1; the columns center and frame "
                               "override this.")
                           .arg(assumed.join(" and ")));
        return bodies;
    }

private:
    std::size_t column(std::initializer_list<const char *> aliases) const
    {
        const auto found = m_header.find(aliases);
        if (!found)
            m_input.fail(m_header.line, QString("the header has no column %1. A state CSV needs "
                                                "jd_tdb, body, x, y, z, vx, vy and vz.")
                                            .arg(*aliases.begin()));
        return *found;
    }

    double factor(std::size_t index, StateQuantity quantity) const
    {
        const QString &unit = m_header.units[qsizetype(index)];
        const auto value = factorToAuAndDays(unit, quantity);
        if (!value)
            m_input.fail(
                m_header.line,
                QString("the unit \"%1\" of column %2 is unknown. Lengths are in au, km or "
                        "m, and times in day, s or yr.")
                    .arg(unit, m_header.names[qsizetype(index)]));
        return *value;
    }

    void setFactors()
    {
        for (std::size_t i = 0; i < 6; ++i)
            m_factors[i] =
                factor(m_state[i], i < 3 ? StateQuantity::Position : StateQuantity::Velocity);
        m_gmFactor = m_gm ? factor(*m_gm, StateQuantity::Gm) : 1;
    }

    /// True if the record is a row of units below the header.
    bool takeUnits(std::span<const std::string> cells)
    {
        const QString length = toQString(RecordNumbers(m_header, cells).text(m_state[0]));
        if (!m_log.bodies().empty() || length.isEmpty()
            || !factorToAuAndDays(length, StateQuantity::Position))
            return false;
        for (std::size_t i = 0; i < std::min<std::size_t>(cells.size(), m_header.units.size()); ++i)
            m_header.units[qsizetype(i)] = cells[i] == "-" ? QString() : toQString(cells[i]);
        setFactors();
        return true;
    }

    QString addRow(std::span<const std::string> cells, std::size_t line)
    {
        if (QString mismatch = m_header.mismatchOf(cells); !mismatch.isEmpty())
            return mismatch;
        RecordNumbers record(m_header, cells);
        Body body;
        body.epoch = Time::fromJulianDate(record.required(m_date));
        for (int axis = 0; axis < 3; ++axis) {
            body.state.position[axis] = record.required(m_state[axis]) * m_factors[axis];
            body.state.velocity[axis] = record.required(m_state[axis + 3]) * m_factors[axis + 3];
        }
        body.gm = record.optional(m_gm).value_or(0) * m_gmFactor;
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

        const std::string_view frame = record.text(m_frame);
        const auto isEcliptic = frame.empty() ? false : isEclipticFrame(toQString(frame));
        if (!isEcliptic)
            return "frame is " + quotation(frame) + ", not icrf or ecliptic";
        if (*isEcliptic)
            body.state = eclipticToIcrf(body.state);
        if (!isFiniteState(body.state) || !std::isfinite(body.gm))
            return "a number is too large";
        const std::string_view center = withoutFormulaGuard(record.text(m_center));
        body.center = center.empty() ? Bodies::barycenter : m_log.center(toQString(center));
        m_lacksFrame |= frame.empty();
        m_lacksCenter |= center.empty();
        if (m_statuses) {
            const std::optional<BodyStatus> status = statusNamed(record.text(m_status));
            if (!status)
                return "status is " + quotation(record.text(m_status))
                       + ", which propagate does not write";
            m_statuses->push_back(*status);
        } else if (const auto first = m_firstDates.constFind(body.name);
                   first == m_firstDates.cend()) {
            m_firstDates.insert(body.name, body.epoch);
        } else if (*first != body.epoch) {
            return {};
        }
        m_log.add(body);
        return {};
    }

    TextInput &m_input;
    TableHeader m_header;
    RowLog m_log;
    std::vector<BodyStatus> *m_statuses;
    std::size_t m_date;
    std::size_t m_body;
    std::optional<std::size_t> m_gm;
    std::optional<std::size_t> m_center;
    std::optional<std::size_t> m_frame;
    std::optional<std::size_t> m_status;
    std::vector<std::optional<std::size_t>> m_magnitudes =
        m_header.findEach(std::array{"H", "G", "M1", "K1"});
    std::vector<std::optional<std::size_t>> m_force = m_header.findEach(NonGravitational::names);
    std::array<std::size_t, 6> m_state{};
    std::array<double, 6> m_factors{};
    double m_gmFactor = 1;
    QHash<QString, Time> m_firstDates;
    bool m_lacksCenter = false;
    bool m_lacksFrame = false;
};

} // namespace

std::optional<TableHeader> findStateHeader(std::span<const Line> head)
{
    return findTableHeader(head, {"jd_tdb", "body", "x", "y", "z", "vx", "vy", "vz"}, 5);
}

Bodies readStateCsv(TextInput &input, const TableHeader &header, bool isStrict,
                    std::vector<BodyStatus> *statuses)
{
    return StateCsvReader(input, header, isStrict, statuses).read();
}

} // namespace tellurion
