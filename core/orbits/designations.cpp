#include "core/orbits/designations.h"

#include "core/text/numbers.h"

#include <QRegularExpression>

namespace tellurion {
namespace {

QString provisionalDesignation(int year, char halfMonth, char letter, int cycle)
{
    return QString("%1 %2%3%4")
        .arg(QString::number(year), QChar::fromLatin1(halfMonth), QChar::fromLatin1(letter),
             cycle > 0 ? QString::number(cycle) : QString());
}

} // namespace

int base62Digit(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    if (c >= 'A' && c <= 'Z')
        return c - 'A' + 10;
    return c >= 'a' && c <= 'z' ? c - 'a' + 36 : -1;
}

int packedValue(std::string_view digits, int base)
{
    int value = 0;
    for (const char c : digits) {
        const int digit = base62Digit(c);
        if (digit < 0 || digit >= base)
            return -1;
        value = value * base + digit;
    }
    return value;
}

QString unpackDesignation(std::string_view packed)
{
    const auto part = [&](std::size_t first, std::size_t count, int base) {
        return packedValue(packed.substr(first, count), base);
    };
    if (packed.size() == 5 && packed[0] == '~' && part(1, 4, 62) >= 0)
        return QString("(%1)").arg(620000 + part(1, 4, 62));
    if (packed.size() == 5 && part(0, 1, 62) >= 0 && part(1, 4, 10) >= 0)
        return QString("(%1)").arg(10000 * part(0, 1, 62) + part(1, 4, 10));
    if (packed.size() != 7)
        return toQString(packed);

    if (packed[2] == 'S' && (packed[0] == 'P' || packed[0] == 'T') && part(3, 4, 10) >= 0)
        return toQString(packed.substr(3)) + ' ' + packed[0] + '-' + packed[1];
    if (packed[0] == '_' && part(1, 1, 62) >= 0 && part(3, 4, 62) >= 0) {
        const int order = 15500 + part(3, 4, 62);
        return provisionalDesignation(2000 + part(1, 1, 62), packed[2],
                                      "ABCDEFGHJKLMNOPQRSTUVWXYZ"[order % 25], order / 25);
    }
    if (part(0, 1, 62) < 10 || part(1, 2, 10) < 0 || part(4, 1, 62) < 0 || part(5, 1, 10) < 0)
        return toQString(packed);
    const int year = 100 * part(0, 1, 62) + part(1, 2, 10);
    const int cycle = 10 * part(4, 1, 62) + part(5, 1, 10);
    if (packed[6] >= 'A' && packed[6] <= 'Z')
        return provisionalDesignation(year, packed[3], packed[6], cycle);
    const QString comet = QString("%1 %2%3").arg(year).arg(QChar::fromLatin1(packed[3])).arg(cycle);
    return packed[6] == '0' ? comet : comet + '-' + QChar::fromLatin1(packed[6]).toUpper();
}

std::string usualSpelling(std::string_view text)
{
    static const QRegularExpression packed(
        R"(^(?:([PCDXAI])?([I-K]\d\d[A-Y]\w\d\w)|_\w[A-Y]\w{4}|(?:PL|T[123])S\d{4}|[A-Za-z]\d{4}|~\w{4})$)");
    static const QRegularExpression comet(R"(^([PCDXAI])[/ ]?(\d{4}) ?([A-Z]+\d*(?:-[A-Z]+)?)$)",
                                          QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression joined(
        R"((^|[ (/])([\dA]\d{3})([A-Z]{1,2}\d*|P-L|T-[123])(?=$|[ )]))",
        QRegularExpression::CaseInsensitiveOption);
    QString name = toQString(text);
    if (const auto match = packed.match(name); match.capturedLength(1) > 0)
        name = match.captured(1) + '/' + unpackDesignation(text.substr(1));
    else if (match.hasMatch())
        name = unpackDesignation(text);
    return name.replace('_', ' ')
        .replace(comet, R"(\1/\2 \3)")
        .replace(joined, R"(\1\2 \3)")
        .toStdString();
}

} // namespace tellurion
