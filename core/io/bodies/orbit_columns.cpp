#include "core/io/bodies/orbit_columns.h"

#include "core/text/numbers.h"

#include <QRegularExpression>
#include <QtMath>

namespace tellurion {
namespace {

[[noreturn]] void refuseUnit(const TableHeader &header, const TableHeader::Quantity &found,
                             const QString &advice, const TextInput &input)
{
    input.fail(QString("the unit \"%1\" of column %2 is unknown. %3.")
                   .arg(found.unit, header.names[qsizetype(found.column)], advice));
}

} // namespace

std::optional<ScaledColumn> ScaledColumn::find(const TableHeader &header,
                                               const QStringList &aliases, StateQuantity quantity,
                                               const TextInput &input)
{
    const std::optional<TableHeader::Quantity> found = header.findQuantity(aliases);
    if (!found)
        return {};
    const std::optional<double> factor = factorToAuAndDays(found->unit, quantity);
    if (!factor)
        refuseUnit(header, *found, "Lengths are in au, km or m, and times in day, s or yr", input);
    return ScaledColumn{found->column, *factor};
}

std::optional<ScaledColumn> ScaledColumn::findAngle(const TableHeader &header,
                                                    const QStringList &aliases,
                                                    const TextInput &input)
{
    static const std::map<QString, double> degreesOfUnit{{"", 1},
                                                         {"°", 1},
                                                         {"deg", 1},
                                                         {"degree", 1},
                                                         {"arcmin", 1.0 / 60},
                                                         {"arcsec", 1.0 / 3600},
                                                         {"rad", qRadiansToDegrees(1.0)},
                                                         {"radian", qRadiansToDegrees(1.0)}};
    static const QRegularExpression plural(R"((?<=\w)[s.]$)");
    const std::optional<TableHeader::Quantity> found = header.findQuantity(aliases);
    if (!found)
        return {};
    const auto factor = degreesOfUnit.find(found->unit.trimmed().remove(plural));
    if (factor == degreesOfUnit.end())
        refuseUnit(header, *found, "Angles are in deg, rad, arcmin or arcsec", input);
    return ScaledColumn{found->column, factor->second};
}

std::optional<double> valueIn(RecordNumbers &record, const std::optional<ScaledColumn> &column)
{
    const std::optional<double> value = column ? record.optional(column->column) : std::nullopt;
    return value && column ? std::optional(*value * column->factor) : std::nullopt;
}

std::vector<std::optional<std::size_t>> findForceColumns(const TableHeader &header,
                                                         const TextInput &input)
{
    constexpr std::array units{"au/d^2", "au/d^2", "au/d^2", "1", "au",
                               "1",      "1",      "1",      "d", "m^2/kg"};
    static_assert(units.size() == NonGravitational::names.size());
    const auto plain = [](const QString &unit) {
        static const QRegularExpression decoration("ays?|[^a-z0-9]|1$");
        return unit.normalized(QString::NormalizationForm_KC).remove(decoration);
    };
    std::vector<std::optional<std::size_t>> columns;
    for (std::size_t i = 0; i < units.size(); ++i) {
        const auto found = header.findQuantity({QString(NonGravitational::names[i]).toLower()});
        if (found && !found->unit.isEmpty() && plain(found->unit) != plain(units[i]))
            refuseUnit(header, *found, QString("It must be ") + units[i], input);
        columns.push_back(found ? std::optional(found->column) : std::nullopt);
    }
    return columns;
}

OriginColumns::OriginColumns(const TableHeader &header)
    : m_center(header.find({"center", "centre", "origin", "central_body", "center_body"})),
      m_frame(header.find({"frame", "reference_frame", "ref_frame", "ref_plane"})),
      m_format(header.find({"format"}))
{
}

QString OriginColumns::read(const RecordNumbers &record, bool isCartesian, Origin &origin) const
{
    static const QStringList ofStates{"CART", "BCART", "BCART_EQ"};
    static const QStringList ofElements{"KEP", "BKEP", "COM", "BCOM"};
    if (const QString format = toQString(record.text(m_format)).toUpper(); !format.isEmpty()) {
        const QStringList &formats = isCartesian ? ofStates : ofElements;
        if (!formats.contains(format))
            return "FORMAT is " + quotation(record.text(m_format))
                   + ", and these columns are those of " + formats.join(", ");
        origin = {format.startsWith('B') ? "barycenter" : "Sun", !format.endsWith("_EQ")};
    }
    if (const std::string_view center = record.text(m_center); !center.empty())
        origin.center = toQString(withoutFormulaGuard(center));
    if (const std::string_view frame = record.text(m_frame); !frame.empty()) {
        origin.isEcliptic = isEclipticFrame(toQString(frame));
        if (!origin.isEcliptic)
            return "frame is " + quotation(frame) + ", not icrf or ecliptic";
    }
    return {};
}

} // namespace tellurion
