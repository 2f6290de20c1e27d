#pragma once

#include "core/base/text_column.h"
#include "core/orbits/covariance.h"
#include "core/orbits/identity.h"
#include "core/orbits/time.h"

#include <QString>

#include <glm/vec3.hpp>

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

namespace tellurion {

class Motion;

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
    std::shared_ptr<const Covariance> covariance = {};
    bool isBuiltIn = false; ///< its file says that it is the built-in body, as that follows JPL
    /// Null if it is integrated. Otherwise `state` is only one of the states that this gives.
    std::shared_ptr<const Motion> motion = {};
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
    /// By row. A Cartesian one has its row's state, so its centre need not be the Sun:
    /// SolarSystem::body moves it there.
    std::map<std::size_t, std::shared_ptr<const Covariance>> covariances;
    std::set<std::size_t> builtInRows; ///< those that have Body::isBuiltIn
    std::map<std::size_t, std::shared_ptr<const Motion>> motions; ///< by row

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
    /// The first row that is the Sun and has a mass: such a catalogue is a system of its own. One
    /// of builtInRows is passed over, unless they count.
    std::optional<std::size_t> ownSun(bool countsBuiltInRows = false) const;
    /// The date of the data: the epoch that most small bodies have, among the dates that are
    /// served; with no small body, that of most massive ones. Satellites have their median.
    Time usualEpoch() const;
    /// How many of NonGravitational::members a file of these rows holds: AMRAT only if one has it.
    std::size_t storedForceCount() const;
};

/// What a name says of a row: a designation's identity, or with a mass a built-in body's.
Identity identityOfName(std::string_view name, double gm);

bool isFiniteState(const State &state);

} // namespace tellurion
