#pragma once

#include <QString>

#include <optional>
#include <string>
#include <string_view>

namespace tellurion {

std::string_view trimmed(std::string_view text);

/// The finite number that is the whole of `text`, blanks aside, the same in every locale. A plus
/// sign, Unicode's minus, a decimal comma and Fortran's D exponent are accepted; digit grouping is
/// not.
std::optional<double> parseNumber(std::string_view text);

inline bool isNumber(std::string_view text)
{
    return parseNumber(text).has_value();
}

/// Appends the shortest text that reads back as the same number.
void appendNumber(std::string &text, double number);

inline QString toQString(std::string_view utf8)
{
    return QString::fromUtf8(utf8.data(), qsizetype(utf8.size()));
}

/// A short, printable quotation of a file's text, for a message.
QString quotation(std::string_view text);

} // namespace tellurion
