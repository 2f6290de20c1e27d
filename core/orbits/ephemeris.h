#pragma once

#include "core/orbits/bodies.h"

#include <memory>

namespace tellurion {

class Task;

/// The massive bodies' positions over a run of adjoining segments of time. In a segment each
/// coordinate is a polynomial in a variable that runs from -1 to 1.
struct Segments {
    static constexpr int terms = 10;

    std::vector<double> boundaries;   ///< ascending, as Time::days(); one more than the segments
    std::vector<double> coefficients; ///< [segment][body][axis][power], au
    /// By segment, in au/day²: the pull on JPL's Sun of the bodies that are not here. Small bodies
    /// get it too, or they would feel it as a jolt of the Sun. It may be empty if there is none,
    /// but not from Ephemeris::segments.
    std::vector<glm::dvec3> commonPulls = {};
};

/// 1550 to 2650, or as long a span about an epoch outside that.
TimeSpan datesServedAbout(Time epoch);
/// Throws Error, with the span, unless it holds `time`.
void requireServed(const TimeSpan &served, Time time);

/// The motion of the massive bodies, integrated as dates are asked for: Newton's gravity, the
/// Einstein-Infeld-Hoffmann terms, Earth's J2, and the Moon's figure and tidal recession. An answer
/// does not depend on earlier questions. Safe from any thread, and a date that is ready never waits
/// for another's integration.
class Ephemeris {
public:
    /// Integrates outward from `bodies`, which share an epoch and an inertial frame. The Sun is
    /// first.
    Ephemeris(std::vector<Body> bodies, bool hasRelativity);
    ~Ephemeris();

    /// Index it with BuiltInIndex. With the whole force model it follows JPL, and else it is
    /// integrated outward from builtInEpoch. The process keeps one of each model.
    static std::shared_ptr<const Ephemeris> builtIn(bool withAsteroids = true,
                                                    bool hasRelativity = true);

    /// As they are at the epoch.
    const std::vector<Body> &bodies() const { return m_bodies; }
    Time epoch() const { return m_bodies.front().epoch; }
    bool hasRelativity() const { return m_hasRelativity; }
    /// Whether it is held to JPL's states, so that no date depends on the years before it.
    bool followsJpl() const { return m_followsJpl; }
    /// 0 for a body of unknown size.
    double radiusAu(std::size_t body) const { return m_radiiAu[body]; }
    /// The first body that has the identity of a built-in one.
    std::optional<std::size_t> indexOf(std::size_t builtInIndex) const;
    std::optional<std::size_t> earth() const { return m_earth; }
    std::optional<std::size_t> moon() const { return m_moon; }

    /// The dates served.
    Time earliest() const { return m_served.first; }
    Time latest() const { return m_served.last; }
    bool serves(Time time) const { return m_served.holds(time); }
    /// Throws Error, with the span, unless `time` is served.
    void requireServed(Time time) const { tellurion::requireServed(m_served, time); }

    /// Barycentric. Unless it follows JPL, the first question about a far date takes some
    /// milliseconds for each year from the epoch. Throws Error for a date that is not served, or if
    /// massive bodies collide before it.
    State state(std::size_t body, Time time) const;
    std::vector<State> states(Time time) const;

    /// Does now, with progress and a way to cancel, the work that `time` needs.
    void prepare(Time time, Task &task) const;
    /// Whether state() would answer without integrating.
    bool isReady(Time time) const;

    /// The segments that cover `from` to `to`, which may overhang the served span.
    Segments segments(Time from, Time to, Task &task) const;

private:
    class Chunks;

    Ephemeris(std::vector<Body> bodies, bool hasRelativity, bool followsJpl);

    std::vector<Body> m_bodies;
    bool m_hasRelativity;
    bool m_followsJpl;
    std::vector<double> m_radiiAu;
    std::optional<std::size_t> m_earth;
    std::optional<std::size_t> m_moon;
    TimeSpan m_served;
    std::unique_ptr<Chunks> m_chunks;
};

} // namespace tellurion
