#pragma once

#include "core/base/text_column.h"
#include "core/orbits/identity.h"
#include "core/orbits/time.h"

#include <QString>

#include <glm/vec3.hpp>

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace tellurion {

/// Position in au and velocity in au/day, on ICRF axes.
struct State {
    glm::dvec3 position{};
    glm::dvec3 velocity{};
};

/// Marsden's non-gravitational acceleration: (a1 radial + a2 transverse + a3 normal) g(r), with
/// g(r) = alpha (r/r0)^-m (1 + (r/r0)^n)^-k. The defaults are those of water ice.
struct NonGravitational {
    double a1 = 0; ///< au/day², like a2 and a3
    double a2 = 0;
    double a3 = 0;
    double alpha = 0.1112620426;
    double r0Au = 2.808;
    double m = 2.15;
    double n = 5.093;
    double k = 4.6142;
    double delayDays = 0; ///< DT: g takes the distance that the body had so many days before

    /// Of the members above, in order, as JPL names them.
    static constexpr std::array<const char *, 9> names{"A1", "A2", "A3", "ALN", "R0",
                                                       "NM", "NN", "NK", "DT"};
    static constexpr std::array members{
        &NonGravitational::a1,    &NonGravitational::a2,   &NonGravitational::a3,
        &NonGravitational::alpha, &NonGravitational::r0Au, &NonGravitational::m,
        &NonGravitational::n,     &NonGravitational::k,    &NonGravitational::delayDays};

    bool acts() const { return a1 != 0 || a2 != 0 || a3 != 0; }

    bool operator==(const NonGravitational &) const = default;
};

/// One row of Bodies, as a value: a state at its own epoch, about its own centre.
struct Body {
    /// As the file gives it, with packed designations unpacked: "(99942) Apophis",
    /// "99942 Apophis (2004 MN4)", "1P/Halley", "2004 MN4", "Earth". May be empty.
    QString name;
    State state;
    Time epoch;
    double gm = 0; ///< au³/day²; 0 is massless
    float absoluteMagnitude = std::numeric_limits<float>::quiet_NaN();
    std::uint16_t center = 0; ///< index into Bodies::centerNames
    bool isComet = false;
    /// An asteroid's G. A comet's K1, with which its absolute magnitude is M1.
    float magnitudeSlope = std::numeric_limits<float>::quiet_NaN();
    Identity identity = {}; ///< from its format's own fields, if it has any
    std::optional<NonGravitational> nonGravitational = {};
};

/// A catalogue, in columns of equal length: what files give, before the bodies join a system.
struct Bodies {
    static constexpr std::uint16_t barycenter = 0;
    static constexpr std::uint16_t sun = 1;
    static constexpr std::size_t mostRows = 100'000'000;

    TextColumn names;
    std::vector<Identity> identities;
    std::vector<glm::dvec3> positions;
    std::vector<glm::dvec3> velocities;
    std::vector<Time> epochs;
    std::vector<double> gms;
    std::vector<float> absoluteMagnitudes;
    std::vector<float> magnitudeSlopes;
    std::vector<std::uint16_t> centers;
    std::vector<std::uint8_t> areComets;
    std::map<std::size_t, NonGravitational> nonGravitational; ///< by row

    /// Names of the origins that rows refer to.
    std::vector<QString> centerNames{"barycenter", "Sun"};
    bool isSynthetic = false;

    std::size_t size() const { return positions.size(); }
    bool empty() const { return positions.empty(); }
    State state(std::size_t row) const { return {positions[row], velocities[row]}; }
    Body row(std::size_t row) const;

    /// A body without an identity takes the one that its name gives, if any.
    void add(const Body &body);
    /// Adds these rows of another catalogue. Throws Error past mostRows.
    void append(const Bodies &more, std::span<const std::uint32_t> rows);
    void append(const Bodies &more);
    /// Gives the columns that are still empty their defaults for every position: no name, no mass,
    /// the barycentre, and the identities that the names give.
    void completeColumns();

    /// The index of a centre, however it is spelled; centerNames gains it if it is new. Throws
    /// Error if there are more than 65,535.
    std::uint16_t centerIndex(const QString &name);
    /// The first row that is the Sun and has a mass: such a catalogue is a system of its own.
    std::optional<std::size_t> ownSun() const;
    /// The date of the data: the epoch that most small bodies have, among the dates that are
    /// served; with no small body, that of most massive ones.
    Time usualEpoch() const;
};

/// What a name says of a row: a designation's identity, or with a mass a built-in body's.
Identity identityOfName(std::string_view name, double gm);

bool isFiniteState(const State &state);

} // namespace tellurion
