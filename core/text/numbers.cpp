#include "core/text/numbers.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace tellurion {
namespace {

std::optional<double> parsePlainNumber(std::string_view text)
{
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number))
        return {};
    return number;
}

} // namespace

std::string_view trimmed(std::string_view text)
{
    const auto isBlank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
    while (!text.empty() && isBlank(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && isBlank(text.back()))
        text.remove_suffix(1);
    return text;
}

std::optional<double> parseNumber(std::string_view text)
{
    text = trimmed(text);
    if (text.size() > 1 && text[0] == '+' && text[1] != '-')
        text.remove_prefix(1);
    if (text.empty())
        return {};
    if (const auto number = parsePlainNumber(text))
        return number;
    if (constexpr std::string_view minus = "−"; text.starts_with(minus))
        return parseNumber('-' + std::string(text.substr(minus.size())));
    std::array<char, 64> plain{};
    if (text.size() > plain.size())
        return {};
    std::transform(text.begin(), text.end(), plain.begin(), [](char c) {
        return c == ',' ? '.' : c == 'D' || c == 'd' ? 'e' : c;
    });
    return parsePlainNumber({plain.data(), text.size()});
}

void appendNumber(std::string &text, double number)
{
    std::array<char, 32> digits{};
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

QString quotation(std::string_view text)
{
    constexpr std::size_t longest = 40;
    text = trimmed(text);
    QString shown = toQString(text.substr(0, longest));
    for (QChar &character : shown)
        character = character.isPrint() ? character : QChar(' ');
    return '"' + shown + (text.size() > longest ? "…\"" : "\"");
}

} // namespace tellurion
