#pragma once

#include <QString>

#include <string_view>

/// The Minor Planet Center's packed forms, and other ways in which files spell a designation.
namespace tellurion {

/// 0-9, A-Z and a-z count from 0 to 61. Anything else gives -1.
int base62Digit(char c);
/// The number that such digits make, or -1 if one of them is not under `base`.
int packedValue(std::string_view digits, int base);

/// "00433" → "(433)", "K04M04N" → "2004 MN4", "PLS2040" → "2040 P-L". Other text stays as it is.
QString unpackDesignation(std::string_view packed);

/// A designation that is packed, or has no blank or an underscore for it, in its usual form:
/// "K24Y04R", "2024YR4" and "2024_YR4" → "2024 YR4", "CK20F030" and "C/2020F3" → "C/2020 F3". Other
/// text loses only its underscores.
std::string usualSpelling(std::string_view text);

} // namespace tellurion
