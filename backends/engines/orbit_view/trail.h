#pragma once

#include "backends/engines/orbits/propagator.h"

#include <glm/mat3x3.hpp>

#include <functional>

namespace tellurion {

class Hopper;

/// Whose path a trail is, and from where it is seen.
struct TrailSubject {
    std::shared_ptr<const SolarSystem> system;
    Integration integration;
    BodyIndex body;
    BodyIndex centre;
    std::optional<std::size_t> turnsWith; ///< a massive body

    bool operator==(const TrailSubject &) const = default;
};

/// The dates that are whole multiples of `stepDays`, from `first` to `last`. While a clock runs,
/// one span shares most of its dates with the one before.
struct TrailSpan {
    double stepDays = 1;
    std::int64_t first = 0;
    std::int64_t last = 0;
    Time start; ///< tracing goes outward from here

    /// A few hundred steps that cover `from` to `to`, with the start close to `present`.
    static TrailSpan covering(Time from, Time to, Time present);
    bool operator==(const TrailSpan &) const = default;
};

struct TrailPoint {
    Time time;
    /// From the centre to the body: on ICRF axes, or on turningAxes() of its own date.
    State offset;
    State centre; ///< barycentric
};

/// x points from the Sun to a planet, and z along the pole of its orbit.
glm::dmat3 turningAxes(const State &heliocentric);

/// `stateOf` gives the barycentric state at `time` of any body that the subject names, and the Sun.
TrailPoint trailPoint(const TrailSubject &subject, Time time,
                      const std::function<State(BodyIndex)> &stateOf);
/// The point at `time` on the cubic through two others.
TrailPoint interpolate(const TrailPoint &from, const TrailPoint &to, Time time);

/// Integrates one body on the CPU, as the view's own device does, and remembers its path.
/// One thread at a time.
class TrailTracer {
public:
    explicit TrailTracer(TrailSubject subject);
    ~TrailTracer();

    const TrailSubject &subject() const { return m_subject; }

    /// The points of the span in order, with more between them wherever the path bends. The path
    /// ends on the ground that the body strikes, at the last date that is served or at which it can
    /// be followed, or after some thousands of revolutions. Throws Error or Cancelled.
    std::vector<TrailPoint> trace(const TrailSpan &span, Task &task);

private:
    struct Knot {
        TrailPoint point;
        std::vector<BodyState> small; ///< as m_smallBodies lists them
    };
    using Knots = std::map<Time, std::optional<Knot>>;

    void startPropagator(Task &task);
    /// `near` may save going there from further away.
    std::optional<Knot> integrateTo(Time time, const Knot *near, Task &task);
    const std::optional<Knot> &knotAt(Time time, const Knot *near, Task &task);
    /// Appends the points after `from`, up to `to`.
    void bend(std::vector<TrailPoint> &path, const Knot &from, const Knot &to, Task &task);
    std::vector<TrailPoint> traceOutward(const TrailSpan &span, int direction, Task &task);

    TrailSubject m_subject;
    std::vector<std::size_t> m_smallBodies; ///< those of the subject
    std::shared_ptr<Device> m_device;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<Propagator> m_propagator;
    std::unique_ptr<Hopper> m_hopper; ///< null with abm and kepler, whose paths differ from its own
    Knots m_knots;
    Knots m_earlierKnots;
};

} // namespace tellurion
