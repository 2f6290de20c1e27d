#pragma once

#include "backends/engines/orbits/timeline.h"

namespace tellurion {

/// Small bodies that one timeline moves.
///
/// Every body is integrated outward from its own epoch, so that what it meets does not depend on
/// the others' epochs. Those at the system's epoch are one cohort. The rest are in two more, of
/// which one gives their dates after their own epoch, and the other those before.
class Cohort {
public:
    struct Plan {
        std::vector<std::uint32_t> members; ///< ascending
        double way = 0;                     ///< as Timeline takes it
    };

    /// At least one, and together they give every body at every date.
    static std::vector<Plan> plansFor(const SolarSystem &system, const Integration &integration);

    Cohort(Device &device, Queue &queue, const SolarSystem &system, Plan plan,
           const Integration &integration, Task &task);

    Timeline &timeline() { return m_timeline; }
    /// The system's index of a body of the timeline.
    std::uint32_t member(std::size_t index) const { return m_plan.members[index]; }
    /// Of device memory, checkpoints aside.
    std::size_t bytes();

    /// Queues the work that writes the members that it gives at `clock` among the system's states.
    void sample(double clock, StateBuffer &states, Task &task);

private:
    Plan m_plan;
    Timeline m_timeline;
    /// Neither is needed by the only cohort of a system.
    std::optional<StateBuffer> m_sampled;
    std::unique_ptr<Buffer> m_places;
};

} // namespace tellurion
