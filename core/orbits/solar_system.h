#pragma once

#include "core/orbits/ephemeris.h"

#include <span>

namespace tellurion {

struct ForceModel {
    bool hasRelativity = true;
    bool hasMassiveAsteroids = true; ///< the 16 heaviest, in the built-in system

    bool operator==(const ForceModel &) const = default;
};

/// The massive bodies and the small ones that they move. Bodies are numbered with the massive ones
/// first, and the Sun is 0. Immutable, so safe from any thread.
class SolarSystem {
public:
    /// Rows that hold a massive Sun define the whole system; any others join the built-in one. A
    /// body that is already there, by number or name, is left out. Integrates the massive bodies to
    /// each row's epoch. Throws Error or Cancelled.
    SolarSystem(Bodies bodies, const ForceModel &model, Task &task);

    const Ephemeris &ephemeris() const { return *m_ephemeris; }
    const std::shared_ptr<const Ephemeris> &ephemerisPointer() const { return m_ephemeris; }
    /// The epoch that most small bodies have. Integration runs outward from it.
    Time epoch() const { return m_epoch; }
    bool isSynthetic() const { return m_isSynthetic; }

    std::size_t massiveCount() const { return m_ephemeris->bodies().size(); }
    std::size_t bodyCount() const { return massiveCount() + m_small.size(); }
    const Body &body(std::size_t index) const;

    /// Barycentric, each at its own epoch. Small body i is body massiveCount() + i.
    const std::vector<Body> &smallBodies() const { return m_small; }
    /// By index into smallBodies().
    const std::map<std::size_t, NonGravitational> &nonGravitational() const { return m_forces; }
    /// The small bodies, in ascending order, whose epoch lay outside the dates served, and which
    /// came to epoch() on their Kepler orbits.
    const std::vector<std::size_t> &broughtInByKepler() const { return m_broughtIn; }

    /// The body with this number, name or designation, in any letter case. "#7" is the seventh
    /// small body, for those without a name. Throws Error if there is none, or several. Asking
    /// again is free.
    std::size_t find(const QString &query) const;
    /// Up to `limit` bodies for a search box: exact answers, then names that contain the text.
    std::vector<std::size_t> search(const QString &text, std::size_t limit) const;
    /// The body's name, or what find() takes in place of one.
    QString nameOf(std::size_t index) const;

    /// The same system with only these small bodies, in this order. They move exactly as before.
    SolarSystem withSmallBodies(std::span<const std::size_t> smallIndices) const;

private:
    struct RecentAnswers;

    SolarSystem();
    void placeSmallBodies(Bodies &bodies, std::span<const std::size_t> rows, Task &task);
    std::vector<std::size_t> answers(const QString &query) const;
    std::vector<std::size_t> rememberedAnswers(const QString &query) const;

    std::shared_ptr<const Ephemeris> m_ephemeris;
    Time m_epoch;
    bool m_isSynthetic = false;
    std::vector<Body> m_small;
    std::map<std::size_t, NonGravitational> m_forces;
    std::vector<std::size_t> m_broughtIn;
    std::shared_ptr<RecentAnswers> m_recent;
};

} // namespace tellurion
