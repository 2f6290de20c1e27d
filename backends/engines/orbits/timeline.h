#pragma once

#include "backends/engines/orbits/checkpoints.h"
#include "backends/engines/orbits/integrator.h"

namespace tellurion {

/// Where integration stands, and how to get from there to any date: on if the date lies further
/// out, else from a checkpoint. Clocks are days from the system's epoch.
class Timeline {
public:
    Timeline(Device &device, Queue &queue, const SolarSystem &system,
             const Integration &integration, Task &task);
    ~Timeline();

    OrbitWorkspace &workspace() { return m_work; }
    Checkpoints &checkpoints() { return m_checkpoints; }
    /// Null for two-body motion, which needs none.
    const Integrator *integrator() const { return m_integrator.get(); }

    /// Queues the work that writes the states at `clock` to `out`.
    void sample(double clock, StateBuffer &out, Task &task);

private:
    struct Place {
        double direction = 1;
        std::int64_t unit = 0;
        bool isLegStarted = false;
    };

    void upload(Task &task);
    void bringToEpoch(Task &task);
    Place moveTo(double direction, std::int64_t unit, Task &task);

    OrbitWorkspace m_work;
    Checkpoints m_checkpoints;
    std::unique_ptr<Integrator> m_integrator;
    std::optional<Place> m_place; ///< empty while work is under way, and so after it has failed
};

} // namespace tellurion
