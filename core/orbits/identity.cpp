#include "core/orbits/identity.h"

#include "core/text/numbers.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>

namespace tellurion {
namespace {

using Kind = Identity::Kind;
using Text = std::string_view;

enum class Names { Proper, Any };

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

bool isCapital(char c)
{
    return c >= 'A' && c <= 'Z';
}

char capitalOf(char c)
{
    return c >= 'a' && c <= 'z' ? char(c - 'a' + 'A') : c;
}

bool isLetter(char c)
{
    return isCapital(capitalOf(c));
}

std::size_t countLeading(Text text, bool (*belongs)(char))
{
    return std::find_if_not(text.begin(), text.end(), belongs) - text.begin();
}

/// The number that is the whole of `text`, or 0.
std::int32_t wholeNumber(Text text)
{
    std::int32_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::max(number, 0) : 0;
}

Identity designated(Kind kind, Text designation, std::int32_t number = 0)
{
    Identity identity{number, {}, kind};
    std::size_t length = 0;
    for (const char c : designation) {
        if (c != ' ' && length == identity.designation.size())
            return {};
        if (c != ' ')
            identity.designation[length++] = capitalOf(c);
    }
    return identity;
}

/// "2004 MN4", "A801 AA", or a survey's "2040 P-L" and "3138 T-1". "2705 Wu" has a name.
bool isMinorPlanetDesignation(Text text)
{
    if (text.size() < 7 || text[4] != ' ' || countLeading(text.substr(1), isDigit) != 3
        || !(isDigit(text[0]) || capitalOf(text[0]) == 'A') || !isLetter(text[5]))
        return false;
    if (text[6] == '-')
        return text.size() == 8;
    return isLetter(text[6]) && isCapital(text[5]) == isCapital(text[6])
           && countLeading(text.substr(7), isDigit) == text.size() - 7;
}

/// A trailing "-B" or "-AA", or empty text.
Text fragmentOf(Text text)
{
    const Text tail = text.substr(std::min(text.rfind('-'), text.size()));
    const bool isFragment = (tail.size() == 2 || tail.size() == 3)
                            && countLeading(tail.substr(1), isLetter) == tail.size() - 1
                            && isCapital(tail[1]) == isCapital(tail.back());
    return isFragment ? tail : Text();
}

/// "2020 F3", "2014 UN271", "2019 Y4-B" or "-146 P1": what follows a comet's "C/".
bool isCometDesignation(Text text)
{
    text.remove_suffix(fragmentOf(text).size());
    text.remove_prefix(text.starts_with('-') ? 1 : 0);
    const std::size_t year = countLeading(text, isDigit);
    if (year == 0 || year > 4 || !text.substr(year).starts_with(' '))
        return false;
    text.remove_prefix(year + 1);
    const std::size_t letters = countLeading(text, isLetter);
    const std::size_t digits = countLeading(text.substr(letters), isDigit);
    return letters + digits == text.size() && (letters == 2 || (letters == 1 && digits > 0));
}

/// "Apophis", "van Gogh" and "Mr. Spock", but not "Apophis b", "Apophis_2" or "Apophis clone".
bool isProperName(Text text)
{
    if (std::any_of(text.begin(), text.end(), [](char c) { return isDigit(c) || c == '_'; }))
        return false;
    const Text last = text.substr(text.rfind(' ') + 1);
    return last.size() > 1
           && std::any_of(last.begin(), last.end(), [](char c) { return isCapital(c) || c < 0; });
}

/// "1P", "1P/Halley", "332P-A/Ikeya-Murakami" or "73P/Schwassmann-Wachmann 3-B".
ParsedName parseNumberedComet(Text text, Names names)
{
    const std::size_t digits = countLeading(text, isDigit);
    const Text code = text.substr(0, text.find('/'));
    if (digits == 0 || code.size() - fragmentOf(code).size() != digits + 1
        || Text("PDI").find(capitalOf(code[digits])) == Text::npos)
        return {};
    Text name = text.substr(std::min(code.size() + 1, text.size()));
    const Text fragment = fragmentOf(fragmentOf(code).empty() ? name : code);
    name.remove_suffix(fragmentOf(name).size());
    // The comets of one discoverer are counted: "Tempel 2", "LINEAR 12".
    const Text uncounted = trimmed(name.substr(0, name.find_last_not_of("0123456789") + 1));
    if (names == Names::Proper && !name.empty() && !isProperName(uncounted))
        return {};
    // 1I and 1P are two bodies.
    const int sign = capitalOf(code[digits]) == 'I' ? -1 : 1;
    return {designated(Kind::Comet, fragment, sign * wholeNumber(text.substr(0, digits))), name};
}

Identity unnumberedComet(Text text)
{
    return startsLikeComet(text) && text[1] == '/' && isCometDesignation(text.substr(2))
               ? designated(Kind::Comet, text.substr(2))
               : Identity();
}

/// `head` is "433 Eros", "(433)" or "523599 2003 RM", and `remark` a designation or empty.
ParsedName parseNumberedMinorPlanet(Text head, Text remark, Names names)
{
    const Text first = head.substr(0, head.find(' '));
    const bool isBracketed = first.size() > 2 && first.starts_with('(') && first.ends_with(')');
    const std::int32_t number =
        wholeNumber(isBracketed ? first.substr(1, first.size() - 2) : first);
    const Text rest = trimmed(head.substr(first.size()));
    if (number == 0)
        return {};
    if (isMinorPlanetDesignation(rest))
        return {designated(Kind::MinorPlanet, rest, number)};
    const bool isUsual = rest.empty() ? isBracketed || !remark.empty() : isProperName(rest);
    if (!isUsual && names == Names::Proper)
        return {};
    return {designated(Kind::MinorPlanet, remark, number), rest};
}

/// Horizons' "Europa (502)". Lower codes count only beside the body's own name, or a user's
/// "Clone (399)" would be the Earth.
Identity naifBody(Text name, std::int32_t code)
{
    constexpr std::array<std::pair<int, Text>, 11> known{{{10, "Sun"},
                                                          {199, "Mercury"},
                                                          {299, "Venus"},
                                                          {399, "Earth"},
                                                          {301, "Moon"},
                                                          {499, "Mars"},
                                                          {599, "Jupiter"},
                                                          {699, "Saturn"},
                                                          {799, "Uranus"},
                                                          {899, "Neptune"},
                                                          {999, "Pluto"}}};
    const bool isMoon = code > 400 && code < 999 && code % 100 != 99 && code % 100 != 0;
    const bool isNamed = std::any_of(known.begin(), known.end(), [&](const auto &body) {
        return Identity::ofNaifId(body.first) == Identity::ofNaifId(code)
               && equalsIgnoringCase(name.substr(0, name.find(' ')), body.second);
    });
    return isMoon || isNamed ? Identity::ofNaifId(code) : Identity();
}

ParsedName parse(Text text, Names names)
{
    Text head = trimmed(text);
    Text remark;
    if (const std::size_t open = head.rfind('('); open != Text::npos && head.ends_with(')')) {
        remark = head.substr(open + 1, head.size() - open - 2);
        if (open > 0 || wholeNumber(remark) == 0)
            head = trimmed(head.substr(0, open));
        else
            remark = {};
    }
    if (head.empty())
        std::swap(head, remark);
    if (const Identity comet = unnumberedComet(head); comet.isKnown())
        return names == Names::Any || remark.empty()
                       || isProperName(remark.substr(0, remark.find(' ')))
                   ? ParsedName{comet, remark}
                   : ParsedName();
    if (remark.empty() || unnumberedComet(remark).isKnown()) {
        if (const ParsedName comet = parseNumberedComet(head, names); comet.identity.isKnown())
            return comet;
        if (!remark.empty())
            return {unnumberedComet(remark), head};
        if (isMinorPlanetDesignation(head))
            return {designated(Kind::MinorPlanet, head)};
    }
    if (remark.empty() || isMinorPlanetDesignation(remark))
        return parseNumberedMinorPlanet(head, remark, names);
    const Identity major = naifBody(head, wholeNumber(remark));
    return major.isKnown() ? ParsedName{major, head} : ParsedName();
}

} // namespace

Identity Identity::ofField(std::string_view field)
{
    const ParsedName parsed = parse(field, Names::Any);
    if (!isMinorPlanetDesignation(field) && isCometDesignation(field)
        && !parsed.identity.isSameBody(parseName(field).identity))
        return designated(Kind::Comet, field);
    return parsed.identity.isKnown()
                   && (parsed.properName.empty() || isProperName(parsed.properName))
               ? parsed.identity
               : Identity();
}

Identity Identity::ofNaifId(std::int64_t id)
{
    constexpr std::int32_t pluto = 134340;
    if (id == 9 || id == 999)
        return {pluto, {}, Kind::MinorPlanet};
    if (id > 0 && id < 9 && id != 3)
        return {std::int32_t(100 * id + 99), {}, Kind::Naif};
    for (const std::int64_t numbered : {2'000'000, 20'000'000}) {
        if (id > numbered && id < numbered / 2 * 3)
            return {std::int32_t(id - numbered), {}, Kind::MinorPlanet};
    }
    if (id > 1'000'000 && id < 100'000'000)
        return designated(id < 2'000'000 ? Kind::Comet : Kind::MinorPlanet, std::to_string(id));
    return id != 0 && std::abs(id) < 1'000'000 ? Identity{std::int32_t(id), {}, Kind::Naif}
                                               : Identity();
}

bool Identity::isSameBody(const Identity &other) const
{
    if (number != 0 && other.number != 0)
        return kind == other.kind && number == other.number
               && (kind != Kind::Comet || designation == other.designation);
    return designation[0] != 0 && designation == other.designation;
}

ParsedName parseName(std::string_view text)
{
    // Nearly every label is known for one by its ends.
    if (text.size() < 2
        || !(isDigit(text[0]) || text[0] == '(' || text[0] == ' ' || text[1] == '/'
             || isDigit(text[1]) || text.back() == ')'))
        return {};
    return parse(text, Names::Proper);
}

ParsedName parseQuery(std::string_view text)
{
    const ParsedName parsed = parse(text, Names::Any);
    if (const Identity field = Identity::ofField(text);
        field.kind == Kind::Comet && parsed.identity.kind != Kind::Comet)
        return {field};
    return parsed.identity.isKnown() ? parsed : ParsedName{{}, trimmed(text)};
}

bool startsLikeComet(std::string_view text)
{
    text.remove_prefix(countLeading(text, isDigit));
    const Text code = text.substr(0, text.find('/'));
    return code.size() < text.size() && code.size() - fragmentOf(code).size() == 1
           && Text("PCDXAI").find(capitalOf(code[0])) != Text::npos;
}

bool equalsIgnoringCase(std::string_view a, std::string_view b)
{
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](char x, char y) { return capitalOf(x) == capitalOf(y); });
}

} // namespace tellurion
