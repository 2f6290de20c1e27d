#pragma once

#include "backends/engines/orbits/propagator.h"

#include <glm/mat3x3.hpp>

#include <functional>

namespace tellurion {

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

    /// A few hundred steps that cover `from` to `to`.
    static TrailSpan covering(Time from, Time to);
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

    /// The points of the span in order, with more between them wherever the path bends. Dates that
    /// are not served, or at which the body has ended, are left out. Throws Error or Cancelled.
    std::vector<TrailPoint> trace(const TrailSpan &span, Task &task);

private:
    using Points = std::map<Time, std::optional<TrailPoint>>;

    void startPropagator(Task &task);
    std::optional<TrailPoint> integrateTo(Time time, Task &task);
    std::optional<TrailPoint> pointAt(Time time, Task &task);
    void bend(std::vector<TrailPoint> &path, const TrailPoint &to, int halvings, Task &task);

    TrailSubject m_subject;
    std::vector<std::size_t> m_smallBodies; ///< those of the subject
    std::shared_ptr<Device> m_device;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<Propagator> m_propagator;
    Points m_points;
    Points m_earlierPoints;
};

} // namespace tellurion
