#pragma once

#include "backends/engines/orbit_view/body_viewer.h"
#include "backends/engines/orbits/propagator.h"

namespace tellurion {

/// All that decides where the bodies are at a date.
struct SimulationInputs {
    std::vector<std::shared_ptr<const Bodies>> catalogues;
    ForceModel model;
    Integration integration;

    bool operator==(const SimulationInputs &) const = default;
};

/// A solar system on a device, with room for the states of two dates: one to show, and one to
/// compute meanwhile.
class Simulation {
public:
    struct Date {
        Time time;
        std::vector<State> massive;
        const StateBuffer *small = nullptr; ///< null if there are none
        std::vector<KernelTime> kernels;    ///< what reaching it cost, summed by kernel
    };

    /// Does no work yet. `system` is that of the inputs, if the caller has it.
    Simulation(std::shared_ptr<Device> device, SimulationInputs inputs,
               std::shared_ptr<const SolarSystem> system = {});

    const SimulationInputs &inputs() const { return m_inputs; }

    /// Builds what is missing and integrates. One thread at a time. Leaves `shown`, the states of
    /// an earlier Date, untouched. After Error or Cancelled it can be called again.
    Date reach(Time time, const StateBuffer *shown, Task &task);

    /// These hold once a date is reached, and another thread may then use them during reach().
    const std::shared_ptr<const SolarSystem> &system() const { return m_system; }
    BodyViewer &viewer() const { return *m_viewer; }
    /// The small bodies' median distance from the barycentre.
    double typicalDistanceAu() const { return m_typicalDistanceAu; }

private:
    void build(Task &task);

    std::shared_ptr<Device> m_device;
    SimulationInputs m_inputs;
    std::shared_ptr<const SolarSystem> m_system;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<Propagator> m_propagator;
    std::unique_ptr<BodyViewer> m_viewer;
    std::vector<StateBuffer> m_states;
    double m_typicalDistanceAu = 1;
};

} // namespace tellurion
