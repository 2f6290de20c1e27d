#pragma once

#include "backends/engines/orbits/timeline.h"

namespace tellurion {

/// By how fast the pull of a Sun of this GM turns at the perihelion of a barycentric orbit. About
/// the real Sun, steps are long if that is beyond 1.55 au.
Pace paceOf(const State &state, double gm);

/// Small bodies that one timeline moves.
///
/// Every body is integrated outward from its own epoch, so that what it meets does not depend on
/// the others' epochs. Those at the system's epoch are one cohort. The rest are in two more, of
/// which one gives their dates after their own epoch, and the other those before. Each of the three
/// is split by pace. A track is in the last two, for the dates beyond its ends.
class Cohort {
public:
    using Plan = Timeline::Plan;

    /// The largest first. Together they give every body at every date that no Motion covers.
    static std::vector<Plan> plansFor(const SolarSystem &system, const Integration &integration);

    Cohort(Device &device, Queue &queue, const SolarSystem &system, Plan plan,
           const Integration &integration, Task &task);

    Timeline &timeline() { return m_timeline; }
    /// The system's index of a body of the timeline.
    std::uint32_t member(std::size_t index) const { return m_plan.members[index]; }
    /// Of device memory, checkpoints aside.
    std::size_t bytes();

    /// Queues the work that finds the members that it gives at `clock`. The only cohort of a system
    /// writes them to `states`, and any other keeps them.
    void sample(double clock, StateBuffer &states, Task &task);
    /// Once that work has ended, queues the work that puts what it kept among the system's states.
    void scatter(Queue &queue, double clock, StateBuffer &states) const;

private:
    Plan m_plan;
    Timeline m_timeline;
    /// Neither is needed by the only cohort of a system.
    std::optional<StateBuffer> m_sampled;
    std::unique_ptr<Buffer> m_places;
};

} // namespace tellurion
