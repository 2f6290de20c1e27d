#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <string>

namespace tellurion {

/// Appends a number with so many decimals, up to 16, or nothing if it is not finite.
inline void appendFixed(std::string &text, double number, int decimals)
{
    std::array<char, 330> digits;
    if (std::isfinite(number)) {
        text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number,
                                                 std::chars_format::fixed, decimals)
                                       .ptr);
    }
}

} // namespace tellurion
