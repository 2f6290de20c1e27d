// Tables of elements with named columns: JPL's Small-Body Database as CSV and JSON, the Minor
// Planet Center's JSON, and Sorcha's orbit files.

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/io/bodies/orbit_columns.h"
#include "core/io/bodies/readers.h"
#include "core/io/bodies/row_log.h"
#include "core/io/bodies/uncertain_orbits.h"
#include "core/text/numbers.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace tellurion {
namespace {

using OptionalColumn = std::optional<std::size_t>;

/// SBDB's parameters of forces that Tellurion does not model.
constexpr std::array unusedForces{"RHO", "S0", "AJ1", "AJ2", "ET1", "ET2", "DTH"};

std::size_t significantDigits(std::string_view number)
{
    number = number.substr(0, number.find_first_of("eEdD"));
    number.remove_prefix(std::min(number.find_first_of("123456789"), number.size()));
    return std::ranges::count_if(number, [](char c) { return c >= '0' && c <= '9'; });
}

class ElementTable {
public:
    ElementTable(const TableHeader &header, const TextInput &input, RowLog &log)
        : m_header(header), m_input(input), m_log(log)
    {
        header.refuseDuplicates({"e", "a", "q", "i", "om", "w", "ma", "tp", "epoch"}, input);
        if (!m_a && !m_q)
            refuse("a or q");
        if (!m_tp && !(m_ma && m_epoch))
            refuse("tp, nor both ma and epoch");
    }

    /// Returns the problem, or empty text.
    QString add(std::span<const std::string> cells, std::size_t row)
    {
        RecordNumbers record(m_header, cells);
        CatalogElements elements;
        elements.eccentricity = record.required(m_e);
        elements.inclination = m_i.requiredIn(record);
        elements.node = m_node.requiredIn(record);
        elements.argumentOfPerihelion = m_peri.requiredIn(record);
        elements.semiMajorAxisAu = valueIn(record, m_a);
        elements.perihelionAu = valueIn(record, m_q);
        elements.meanAnomaly = valueIn(record, m_ma);
        // As a Julian date, so small a number would lie before 4000 BC.
        if (const auto date = m_tp ? record.optional(m_tp->column) : std::nullopt; date && m_tp)
            elements.perihelionTime = m_tp->timeOf(*date, std::abs(*date) < 2e5);
        if (const auto date = m_epoch ? record.optional(m_epoch->column) : std::nullopt;
            date && m_epoch)
            elements.epoch = m_epoch->timeOf(*date);

        Body body;
        body.name = nameOf(record, row);
        body.identity = identityOf(record, body.name.toStdString());
        body.isComet =
            body.identity.kind == Identity::Kind::Comet || startsLikeComet(body.name.toStdString());
        const auto lenient = [&](OptionalColumn column) {
            return parseNumber(record.text(column));
        };
        setMagnitudes(body, {lenient(m_h), lenient(m_g), lenient(m_m1), lenient(m_k1)});
        body.nonGravitational =
            forceFrom(body.isComet, [&](std::size_t i) { return record.optional(m_force[i]); });
        if (!record.problem().isEmpty())
            return record.problem();
        const QString equinox = toQString(record.text(m_equinox)).toUpper();
        if (!equinox.isEmpty() && equinox != "J2000")
            return "the equinox is " + quotation(record.text(m_equinox)) + ", not J2000";
        if (elements.epoch && elements.epoch->julianDate() < 1e5)
            return "the epoch is no Julian date; a modified one goes in a column epoch_mjd";
        if (QString problem = place(body, elements, record); !problem.isEmpty())
            return problem;

        for (std::size_t i = 0; i < unusedForces.size(); ++i) {
            if (parseNumber(record.text(m_unusedForces[i])).value_or(0) != 0)
                m_log.warnOfUnusedForce(unusedForces[i]);
        }
        const std::size_t digits =
            significantDigits(record.text((elements.semiMajorAxisAu ? m_a : m_q).value().column));
        m_roundedLead +=
            digits >= 3 && digits <= 5 && significantDigits(record.text(m_node.column)) <= 6 ? 1
                                                                                             : -1;
        m_log.add(body);
        return {};
    }

    Bodies finish()
    {
        if (m_roundedLead > 0)
            m_log.warn("the elements have only a few digits, which misplaces a body by thousands "
                       "of km. Download them with full precision (full-prec=true in SBDB's API).");
        return m_log.finish();
    }

private:
    [[noreturn]] void refuse(const QString &missing) const
    {
        m_input.fail(QString("the table has no column %1. Elements need e, i, om, w, a or q, and "
                             "either tp or both ma and epoch.")
                         .arg(missing));
    }

    template<typename Column>
    Column required(const std::optional<Column> &found, const char *title) const
    {
        if (!found)
            refuse(title);
        return *found;
    }

    std::optional<ScaledColumn> angle(const QStringList &aliases) const
    {
        return ScaledColumn::findAngle(m_header, aliases, m_input);
    }

    std::optional<ScaledColumn> length(const QStringList &aliases) const
    {
        return ScaledColumn::find(m_header, aliases, StateQuantity::Position, m_input);
    }

    QString place(Body &body, const CatalogElements &elements, const RecordNumbers &record)
    {
        Origin origin;
        if (QString problem = m_origin.read(record, false, origin); !problem.isEmpty())
            return problem;
        try {
            if (!m_frames.contains(origin.center))
                m_frames[origin.center] = ElementsFrame::about(origin.center, true, m_log.bodies());
        } catch (const Error &error) {
            return error.message();
        }
        ElementsFrame frame = m_frames[origin.center];
        frame.isEcliptic = origin.isEcliptic.value_or(true);
        return placeOnOrbit(body, elements, frame);
    }

    QString nameOf(const RecordNumbers &record, std::size_t row)
    {
        if (const std::string_view full = record.text(m_fullName); !full.empty()) {
            const bool isBracketed = full.starts_with('(') && full.find(')') == full.size() - 1
                                     && full.find(' ') != std::string_view::npos;
            return m_log.name(isBracketed ? full.substr(1, full.size() - 2) : full, row);
        }
        const QString name = m_log.name(withoutFormulaGuard(record.text(m_name)), row);
        const QString prefix = toQString(record.text(m_prefix));
        const QString number = toQString(record.text(m_number));
        const QString designation = toQString(record.text(m_designation));
        if (!number.isEmpty())
            return (number + ' ' + (name.isEmpty() ? designation : name)).trimmed();
        if (!prefix.isEmpty() && designation.contains(' '))
            return prefix + '/' + designation + (name.isEmpty() ? "" : " (" + name + ')');
        if (designation.isEmpty() && name.isEmpty())
            return toQString(record.text(m_spkId));
        const bool isComet = startsLikeComet(designation.toStdString() + '/') && !name.isEmpty();
        if (designation.contains(' ') && !name.isEmpty() && !isComet)
            return name + " (" + designation + ')';
        return (designation + (isComet ? '/' : ' ') + name).trimmed();
    }

    Identity identityOf(const RecordNumbers &record, std::string_view name) const
    {
        const Identity named = parseName(name).identity;
        for (const OptionalColumn &column : {m_number, m_designation}) {
            // The name may give the designation of a numbered body too.
            if (const Identity field = Identity::ofField(record.text(column)); field.isKnown())
                return field.isSameBody(named) ? named : field;
        }
        const double spkId = parseNumber(record.text(m_spkId)).value_or(0);
        return named.isKnown() || std::abs(spkId) > 1e9 ? named
                                                        : Identity::ofNaifId(std::int64_t(spkId));
    }

    const TableHeader &m_header;
    const TextInput &m_input;
    RowLog &m_log;
    std::size_t m_e = required(m_header.find({"e"}), "e");
    ScaledColumn m_i = required(angle({"i", "incl", "inc"}), "i");
    ScaledColumn m_node = required(angle({"om", "node"}), "om");
    ScaledColumn m_peri = required(angle({"w", "peri", "argperi", "arg_peri"}), "w");
    std::optional<ScaledColumn> m_a = length({"a"});
    std::optional<ScaledColumn> m_q = length({"q", "perihelion_dist"});
    std::optional<ScaledColumn> m_ma = angle({"ma", "m", "mean_anomaly"});
    std::optional<DateColumn> m_tp = DateColumn::find(m_header, {"tp", "t_p"}, m_input);
    std::optional<DateColumn> m_epoch =
        DateColumn::find(m_header, {"epoch", "jd_tdb", "mjd_tdb"}, m_input);
    OptionalColumn m_equinox = m_header.find({"equinox"});
    OptionalColumn m_h = m_header.find({"h"});
    OptionalColumn m_g = m_header.find({"g"});
    OptionalColumn m_m1 = m_header.find({"m1"});
    OptionalColumn m_k1 = m_header.find({"k1"});
    OptionalColumn m_fullName = m_header.find({"full_name", "fullname"});
    OptionalColumn m_name = m_header.find({"name", "body", "objid", "provid"});
    OptionalColumn m_spkId = m_header.find({"spkid"});
    OptionalColumn m_number = m_header.find({"number"});
    OptionalColumn m_designation = m_header.find({"pdes", "principal_desig"});
    OptionalColumn m_prefix = m_header.find({"prefix"});
    std::vector<OptionalColumn> m_force = findForceColumns(m_header, m_input);
    std::vector<OptionalColumn> m_unusedForces = m_header.findEach(unusedForces);
    OriginColumns m_origin{m_header};
    std::map<QString, ElementsFrame> m_frames{{QString(), {}}}; ///< by centre
    std::int64_t m_roundedLead = 0; ///< rows with few digits, less the others
};

std::string cellOf(const QJsonValue &value)
{
    std::string text;
    if (value.isDouble())
        appendNumber(text, value.toDouble());
    return value.isString() ? value.toString().trimmed().toStdString() : text;
}

/// `cellsOf` turns an entry of `rows` into cells under `titles`.
Bodies readJsonRows(TextInput &input, bool isStrict, const QStringList &titles,
                    const QJsonArray &rows,
                    const std::function<QJsonArray(const QJsonValue &)> &cellsOf)
{
    TableHeader header;
    for (const QString &title : titles)
        header.addColumn(title);
    RowLog log(input, isStrict, "row");
    ElementTable table(header, input, log);
    std::vector<std::string> cells;
    for (qsizetype row = 0; row < rows.size(); ++row) {
        if (row % 65536 == 0)
            input.task().report("Converting elements", double(row) / double(rows.size()));
        cells.clear();
        for (const auto &value : cellsOf(rows[row]))
            cells.push_back(cellOf(value));
        log.skip(std::size_t(row + 1), table.add(cells, std::size_t(row + 1)));
    }
    return table.finish();
}

/// A list of objects, whose keys vary from one to the next.
Bodies readJsonObjects(TextInput &input, bool isStrict, const QJsonArray &objects)
{
    constexpr qsizetype mostKeys = 200;
    constexpr qsizetype objectsSearched = 1000;
    QStringList keys;
    for (qsizetype i = 0; i < objects.size(); i += i < objectsSearched ? 1 : objectsSearched) {
        for (const QString &key : objects[i].toObject().keys()) {
            if (keys.size() < mostKeys && !keys.contains(key))
                keys << key;
        }
    }
    return readJsonRows(input, isStrict, keys, objects, [&](const QJsonValue &entry) {
        const QJsonObject object = entry.toObject();
        QJsonArray cells;
        for (const QString &key : keys)
            cells << object[key];
        return cells;
    });
}

/// The reply about one body lists each element as a name and a value.
QJsonObject flattenedLookup(const QJsonObject &reply, const RowLog &log)
{
    const QJsonObject orbit = reply["orbit"].toObject();
    QJsonObject flat{{"full_name", reply["object"][u"fullname"]},
                     {"epoch", orbit["epoch"]},
                     {"equinox", orbit["equinox"]}};
    const auto take = [&](const QJsonValue &list, const auto &isWanted) {
        for (const auto &entry : list.toArray()) {
            if (const QString name = entry[u"name"].toString(); isWanted(name))
                flat[name] = entry[u"value"];
        }
    };
    take(orbit["elements"], [](const QString &) { return true; });
    // The others include I, the thermal inertia, which is not the inclination.
    take(reply["phys_par"], [](const QString &name) {
        return QStringList{"H", "G", "M1", "K1"}.contains(name);
    });
    take(orbit["model_pars"], [&](const QString &name) {
        const bool isApplied = std::ranges::count(NonGravitational::names, name) > 0;
        if (!isApplied)
            log.warnOfUnusedForce(name);
        return isApplied;
    });
    return flat;
}

Bodies readLookup(TextInput &input, bool isStrict, const QJsonObject &reply)
{
    RowLog log(input, isStrict);
    log.bodies() = readJsonObjects(input, isStrict, QJsonArray{flattenedLookup(reply, log)});
    addSbdbCovariance(reply["orbit"].toObject(), log);
    return log.finish();
}

/// The mpc_orb objects of a file, which may hold one, a list, or the reply of the MPC's API.
QJsonArray mpcOrbsIn(const QJsonValue &value)
{
    if (value[u"mpc_orb"].isArray() || value[u"mpc_orb"].isObject())
        return mpcOrbsIn(value[u"mpc_orb"]);
    if (value[u"epoch_data"].isObject())
        return {value};
    QJsonArray found;
    for (const auto &entry : value.toArray()) {
        const QJsonArray inner = mpcOrbsIn(entry);
        if (inner.isEmpty() && found.isEmpty())
            break;
        for (const auto &orbit : inner)
            found << orbit;
    }
    return found;
}

Bodies readMpcOrbs(TextInput &input, bool isStrict, const QJsonArray &orbits)
{
    RowLog log(input, isStrict, "orbit");
    for (qsizetype i = 0; i < orbits.size(); ++i)
        log.skip(std::size_t(i + 1), addMpcOrb(orbits[i].toObject(), log));
    return log.finish();
}

QJsonValue memberOf(const QJsonObject &object, const QString &key)
{
    for (auto member = object.begin(); member != object.end(); ++member) {
        if (member.key().compare(key, Qt::CaseInsensitive) == 0)
            return member.value();
    }
    return {};
}

} // namespace

std::optional<TableHeader> findSbdbHeader(std::span<const Line> head)
{
    return findTableHeader(head,
                           {"full_name", "pdes", "epoch", "e", "a", "q", "i", "om", "w", "ma", "tp",
                            "node", "peri", "inc", "argperi", "t_p", "mean_anomaly"},
                           4);
}

Bodies readSbdbCsv(TextInput &input, const TableHeader &header, bool isStrict)
{
    RowLog log(input, isStrict);
    ElementTable table(header, input, log);
    log.readRows(input, header,
                 [&](auto cells, std::size_t line) { log.skip(line, table.add(cells, line)); });
    return table.finish();
}

QJsonDocument parseJson(TextInput &input)
{
    constexpr std::size_t maxJsonBytes = std::size_t(1536) << 20;
    const std::string text = input.readAll(maxJsonBytes);
    QJsonParseError error{};
    QJsonDocument document = QJsonDocument::fromJson(
        QByteArray::fromRawData(text.data(), qsizetype(text.size())), &error);
    if (document.isNull())
        input.fail(QString("the JSON is truncated or damaged at byte %1 (%2).")
                       .arg(error.offset)
                       .arg(error.errorString()));
    return document;
}

bool isJsonText(std::string_view start)
{
    start = trimmed(start);
    const std::string_view second = start.empty() ? start : trimmed(start.substr(1));
    return (start.starts_with('{') && second.starts_with('"'))
           || (start.starts_with('[') && second.starts_with('{'));
}

Bodies readJsonBodies(TextInput &input, bool isStrict)
{
    const QJsonDocument document = parseJson(input);
    if (const QJsonArray orbits =
            mpcOrbsIn(document.isArray() ? QJsonValue(document.array()) : document.object());
        !orbits.isEmpty())
        return readMpcOrbs(input, isStrict, orbits);
    if (document.isArray())
        return readJsonObjects(input, isStrict, document.array());
    const QJsonObject reply = document.object();
    if (reply["result"].isString()) {
        TextInput table(input.path(), reply["result"].toString().toStdString(), input.task());
        return readHorizons(table);
    }
    if (reply["orbit"].isObject())
        return readLookup(input, isStrict, reply);

    QStringList titles;
    for (const auto &field : memberOf(reply, "fields").toArray())
        titles << field.toString();
    if (titles.isEmpty())
        input.fail(
            "the JSON has no \"fields\" and \"data\", as a query of JPL's Small-Body Database "
            "has, and is no reply of Horizons.");
    return readJsonRows(input, isStrict, titles, memberOf(reply, "data").toArray(),
                        [](const QJsonValue &row) { return row.toArray(); });
}

} // namespace tellurion
