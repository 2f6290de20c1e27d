#include "core/orbits/body_name.h"

#include <algorithm>

namespace tellurion {
namespace {

qsizetype leadingDigits(QStringView text)
{
    return std::find_if(text.begin(), text.end(), [](QChar c) { return !c.isDigit(); })
           - text.begin();
}

bool isAllDigits(QStringView text)
{
    return !text.isEmpty() && leadingDigits(text) == text.size();
}

/// "2004 mn4", "a801 aa", or a survey's "2040 p-l" and "3138 t-1".
bool isAsteroidDesignation(QStringView text)
{
    if (text.size() < 7 || text[4] != ' ' || !isAllDigits(text.mid(1, 3))
        || !(text[0].isDigit() || text[0] == 'a') || !text[5].isLetter())
        return false;
    if (text[6] == '-')
        return text.size() == 8;
    return text[6].isLetter() && (text.size() == 7 || isAllDigits(text.mid(7)));
}

bool isCometLetter(QChar letter)
{
    return QStringView(u"pcdxai").contains(letter);
}

/// The length of a trailing "-b" or "-aa", or 0. No discoverer's name ends in so short a part,
/// but for a few such as Li and Wu, which count as fragments of nothing else and so do no harm.
qsizetype fragmentLength(QStringView text)
{
    const qsizetype dash = text.lastIndexOf('-');
    const qsizetype length = text.size() - dash;
    return dash >= 0 && (length == 2 || length == 3) && text[dash + 1].isLetter() ? length : 0;
}

/// "1p", "1p/halley", "332p-a/ikeya-murakami" or "73p/schwassmann-wachmann 3-b".
bool parseNumberedComet(QStringView text, BodyName &parts)
{
    const qsizetype digits = leadingDigits(text);
    if (digits == 0 || digits == text.size() || !isCometLetter(text[digits]))
        return false;
    const qsizetype slash = text.indexOf('/');
    const QStringView number = slash < 0 ? text : text.left(slash);
    if (number.size() - fragmentLength(number) != digits + 1)
        return false;
    const QStringView name = slash < 0 ? QStringView() : text.mid(slash + 1);
    const qsizetype fragment = fragmentLength(number) > 0 ? 0 : fragmentLength(name);
    parts.number = number.toString().append(name.right(fragment));
    parts.name = name.chopped(fragment).toString();
    return true;
}

void parseAsteroid(QStringView text, QStringView remark, BodyName &parts)
{
    if (!isAsteroidDesignation(text)) {
        const qsizetype open = text.startsWith('(') ? 1 : 0;
        const qsizetype digits = leadingDigits(text.mid(open));
        const qsizetype end = digits + 2 * open;
        if (digits > 0 && end <= text.size() && (open == 0 || text[end - 1] == ')')
            && (end == text.size() || text[end] == ' ')) {
            parts.number = text.mid(open, digits).toString();
            text = text.mid(end).trimmed();
        }
    }
    if (text.endsWith(u" barycenter"))
        text.chop(11);
    (isAsteroidDesignation(text) ? parts.designation : parts.name) = text.toString();
    if (isAsteroidDesignation(remark))
        parts.designation = remark.toString();
}

} // namespace

BodyName BodyName::parse(const QString &text)
{
    const QString plain = text.simplified().toLower();
    QStringView head = plain;
    QStringView remark;
    const qsizetype open = head.lastIndexOf('(');
    if (open >= 0 && head.endsWith(')')) {
        remark = head.mid(open + 1).chopped(1);
        head = head.left(open).trimmed();
    }
    if (head.isEmpty())
        std::swap(head, remark);

    BodyName parts;
    if (head.size() > 2 && isCometLetter(head[0]) && head[1] == '/') {
        parts.isComet = true;
        parts.designation = head.toString();
        parts.name = remark.toString();
    } else if (parseNumberedComet(head, parts)) {
        parts.isComet = true;
    } else {
        // Horizons adds its own code, "Earth (399)". Any other remark tells bodies apart, such as
        // "Apophis (clone 2)", so such a name is taken whole.
        const bool isWhole =
            !remark.isEmpty() && !isAllDigits(remark) && !isAsteroidDesignation(remark);
        if (isWhole)
            parts.name = plain;
        else
            parseAsteroid(head, remark, parts);
    }
    return parts;
}

bool BodyName::isSameBody(const BodyName &other) const
{
    if (!number.isEmpty() && !other.number.isEmpty())
        return number == other.number;
    if (!designation.isEmpty() && designation == other.designation)
        return true;
    return !isComet && !other.isComet && !name.isEmpty() && name == other.name;
}

bool BodyName::answersTo(const BodyName &query) const
{
    const bool isBareName = query.number.isEmpty() && query.designation.isEmpty();
    return isSameBody(query) || (isBareName && !name.isEmpty() && name == query.name);
}

} // namespace tellurion
