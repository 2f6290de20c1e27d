#include "core/text/angles.h"

#include "core/text/numbers.h"

#include <QRegularExpression>

namespace tellurion {
namespace {

std::optional<double> parseAngle(const QString &text, QChar positive, QChar negative)
{
    static const QRegularExpression form(QStringLiteral(
        R"(^([NSEW]?)\s*([-+−]?)(\d+(?:[.,]\d+)?)\s*(?:[°º˚d:-]|deg)?)"
        R"((?:\s*(?<![\d.,])(\d\d?(?:[.,]\d+)?)\s*(['′’´:m-]?))"
        R"((?:\s*(?<![\d.,])(\d\d?(?:[.,]\d+)?)\s*(?:["″”]|['′’´]{2}|(?<=\d)(s))?)?)?\s*([NSEWnsew]?)$)"));
    const QRegularExpressionMatch match = form.match(text.trimmed());
    if (!match.hasMatch())
        return parseNumber(text.toStdString());
    // A small s marks seconds only after an m, and else it is the south.
    const QString side =
        (match.captured(1) + (match.captured(5) == "m" ? QString() : match.captured(7))
         + match.captured(8))
            .toUpper();
    const auto part = [&](int group) { return match.captured(group).replace(',', '.').toDouble(); };
    const bool hasMinus = !match.captured(2).isEmpty() && match.captured(2) != "+";
    const auto isCut = [&](int group, int next) {
        return match.hasCaptured(next) && part(group) != std::floor(part(group));
    };
    if ((!side.isEmpty() && side != positive && side != negative) || (hasMinus && side == positive)
        || part(4) >= 60 || part(6) > 60 || isCut(3, 4) || isCut(4, 6))
        return {};
    return (hasMinus || side == negative ? -1 : 1) * (part(3) + part(4) / 60 + part(6) / 3600);
}

} // namespace

std::optional<double> parseLongitude(const QString &text)
{
    return parseAngle(text, 'E', 'W');
}

std::optional<double> parseLatitude(const QString &text)
{
    return parseAngle(text, 'N', 'S');
}

} // namespace tellurion
