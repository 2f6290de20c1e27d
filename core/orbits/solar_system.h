#pragma once

#include "core/base/task.h"
#include "core/orbits/body_index.h"
#include "core/orbits/massive_system.h"
#include "core/orbits/motion.h"

namespace tellurion {

/// Where a small body's integration starts.
struct Start {
    State state; ///< barycentric
    Time epoch;
    /// Its own epoch is outside the dates served, so it came to the massive bodies' on its Kepler
    /// orbit.
    bool isFromOutside = false;
};

/// What a Motion gives.
struct GivenState {
    State state; ///< barycentric
    BodyStatus status = BodyStatus::Ok;
};

/// The massive bodies and the small ones that they move: a view of a catalogue, which it shares.
/// Immutable, so safe from any thread.
class SolarSystem {
public:
    /// Rows that hold a massive Sun define the whole system; any others join the built-in one.
    /// Integrates the massive bodies to each row's epoch. Throws Error or Cancelled.
    SolarSystem(std::shared_ptr<const Bodies> catalogue, const SystemOptions &options, Task &task);

    const Ephemeris &ephemeris() const { return *m_ephemeris; }
    /// The catalogue's usual epoch. The grid of integration is laid out from it.
    Time epoch() const { return m_epoch; }

    const std::vector<Body> &massive() const { return m_ephemeris->bodies(); }
    std::size_t smallCount() const { return m_smallRows.size(); }
    /// Small body i is the row smallRows()[i] of the catalogue.
    const Bodies &catalogue() const { return *m_catalogue; }
    const std::vector<std::uint32_t> &smallRows() const { return m_smallRows; }
    Start startOf(std::size_t small) const;
    /// The epoch of that start.
    Time epochOf(std::size_t small) const;
    /// The start of integration into the future if `way` is above 0, and else into the past. That
    /// of a track is its end on that side, where the massive bodies must be ready.
    Start startOf(std::size_t small, double way) const;
    Time epochOf(std::size_t small, double way) const;

    /// The small bodies that have a Motion, ascending.
    const std::vector<std::uint32_t> &givenBodies() const { return m_given; }
    /// Null for a body that is only integrated.
    const Motion *motionOf(std::size_t small) const;
    /// At a date that is served, and that the body's motion covers.
    GivenState givenAt(std::size_t small, Time time) const;
    /// The body's name, and what its motion says of its status at `time`.
    QString nameWithTrouble(std::size_t small, Time time) const;
    /// By small body.
    const std::map<std::size_t, NonGravitational> &nonGravitational() const { return m_forces; }

    /// Its state and epoch are those of its start. A massive body has its row's magnitudes.
    Body body(BodyIndex index) const;
    /// The catalogue's own bodies in the order of its rows: the small ones, and the massive ones
    /// that a row is or gave way to, such as Ceres.
    std::vector<BodyIndex> listedBodies() const;
    /// The massive ones among them, each with its row of the catalogue.
    const std::map<std::size_t, std::uint32_t> &massiveRows() const { return m_massiveRows; }
    /// The small bodies that have a covariance.
    std::vector<BodyIndex> uncertainBodies() const;
    /// Throws Error, naming the body, if it has none.
    Covariance covarianceOf(BodyIndex index) const;
    /// The body's name; without one, "#7" for the seventh small body.
    QString nameOf(BodyIndex index) const;

    /// The bodies that a label, number, name or designation means, in any letter case: one, or the
    /// rows that share a label or an identity. The catalogue's own rows win over built-in bodies.
    /// Throws Error if there is none, or if it could mean different bodies. Asking again is free.
    std::vector<BodyIndex> findAll(const QString &query) const;
    /// Throws Error unless there is exactly one.
    BodyIndex find(const QString &query) const;
    /// The same among the massive bodies alone. `role` says in the message what needs one.
    std::size_t findMassive(const QString &query, const QString &role) const;
    /// A query that finds this body and no other.
    QString queryFor(BodyIndex index) const;
    /// Such a query by the body's place: "#7".
    QString numberSignOf(BodyIndex index) const;
    /// Up to `limit` bodies for a search box: exact answers, then names that contain the text.
    std::vector<BodyIndex> search(const QString &text, std::size_t limit) const;

    /// The same system with only these small bodies, in this order. They move exactly as before.
    SolarSystem withSmallBodies(std::span<const std::size_t> smallIndices) const;

private:
    struct RecentAnswers;

    SolarSystem() = default;
    std::vector<BodyIndex> answers(const QString &query) const;
    std::vector<BodyIndex> rememberedAnswers(const QString &query) const;
    std::vector<BodyIndex> suggestions(const QString &query) const;
    [[noreturn]] void refuse(const QString &query, std::size_t answerCount) const;
    static std::shared_ptr<RecentAnswers> noAnswers();

    std::shared_ptr<const Bodies> m_catalogue;
    std::shared_ptr<const Ephemeris> m_ephemeris;
    std::size_t m_builtInCount = 0;
    Time m_epoch;
    std::vector<std::uint32_t> m_smallRows;
    std::map<std::size_t, std::uint32_t> m_massiveRows;
    std::vector<std::uint32_t> m_places; ///< in the whole system; empty if this is the whole
    std::map<std::pair<Time, std::uint16_t>, State> m_origins; ///< by epoch and centre
    std::map<std::uint16_t, double> m_centerGms;
    std::map<std::size_t, NonGravitational> m_forces;
    std::vector<std::uint32_t> m_given;
    std::map<QString, std::vector<std::size_t>> m_motionCenters; ///< as findCenter gives them
    std::shared_ptr<RecentAnswers> m_recent = noAnswers();
};

} // namespace tellurion
