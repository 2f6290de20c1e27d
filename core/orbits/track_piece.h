#pragma once

#include "core/orbits/state.h"
#include "core/orbits/time.h"

#include <QString>

#include <vector>

namespace tellurion {

/// A stretch of a track: records of one form, about one centre.
struct TrackPiece {
    /// Files store these numbers.
    enum class Form {
        /// A record of the first three is a position in au, or that and a velocity in au/day.
        Table,    ///< rows with no rule: each interval takes the neighbours that are smoothest
        Lagrange, ///< positions and velocities apart, through `window` rows
        Hermite,  ///< positions with their velocities, through `window` rows
        /// The others are SPK's records, in km and seconds from J2000.
        Chebyshev,         ///< type 2
        ChebyshevVelocity, ///< type 3
        Differences        ///< types 1 and 21
    };
    static constexpr std::size_t widestWindow = 32;

    QString target = {}; ///< whose piece it is, where others name it as their centre
    QString center;      ///< a massive body, or the target of other pieces
    TimeSpan span;
    Form form = Form::Table;
    std::size_t window = 0;
    bool isEcliptic = false;
    bool isTrusted = false; ///< its maker chose the spacing for the form, so it is never in doubt
    /// For each record, as Time::days(): the date of a row, and the last date of any other.
    std::vector<double> days = {};
    std::vector<double> values = {}; ///< the records, each of the same length

    bool hasRows() const { return form <= Form::Hermite; }
    /// Why it cannot be evaluated, or empty text. The others need it to have no problem.
    QString problem() const;
    /// On ICRF axes. At a row's date it is that row.
    State stateAt(Time time) const;
    /// Whether the rows around `time` leave the position in doubt by over a kilometre, plus 1.5 km
    /// for each au from the centre.
    bool isInDoubtAt(Time time) const;
    /// The dates of the rows on both sides of `time`.
    TimeSpan rowsAround(Time time) const;
};

} // namespace tellurion
