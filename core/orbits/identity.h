#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tellurion {

/// Who a body is. Rows that have one identity are one body; a row without one has only a label.
struct Identity {
    enum class Kind : std::uint8_t {
        None,
        MinorPlanet,
        Comet,
        Naif,     ///< the Sun, a planet, a moon or a spacecraft
        Satellite ///< of the Earth, by NORAD's number
    };

    std::int32_t number = 0; ///< of a minor planet or a periodic comet, or a NAIF id; 0 for none
    /// In capitals and without blanks: "2004MN4", "1995O1". A numbered comet's fragment is "-B".
    std::array<char, 11> designation{};
    Kind kind = Kind::None;

    /// Of a field that holds a number or a designation and nothing else, as SBDB's `pdes` does:
    /// "433", "2004 MN4", "1P", "2020 F3".
    static Identity ofField(std::string_view field);
    /// Of a NAIF id or an SPK-ID. A planet and the barycentre of its moons count as one.
    static Identity ofNaifId(std::int64_t id);

    bool isKnown() const { return kind != Kind::None; }
    bool isFragment() const { return designation[0] == '-'; }
    /// Numbers decide, then designations.
    bool isSameBody(const Identity &other) const;

    bool operator==(const Identity &) const = default;
};

struct ParsedName {
    Identity identity;
    std::string_view properName = {}; ///< "Apophis", "Halley"; a part of the text, or empty
};

/// Reads free text that is wholly a designation in a usual form: "(433) Eros", "2004 MN4",
/// "99942 Apophis (2004 MN4)", "1P/Halley", "C/1995 O1 (Hale-Bopp)", "NEOWISE (C/2020 F3)",
/// "Europa (502)". Any other text, such as "17" or "2024 YR4 clone 3", has no identity.
ParsedName parseName(std::string_view text);

/// The same for what a user types to find a body: a bare number counts, and so does a name in any
/// letter case. Text with no identity is all proper name.
ParsedName parseQuery(std::string_view text);

/// Whether a name starts as a comet's does, with "C/" or "1P/". A clone's label does too.
bool startsLikeComet(std::string_view text);

bool equalsIgnoringCase(std::string_view a, std::string_view b);

} // namespace tellurion
