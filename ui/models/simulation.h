#pragma once

#include "backends/engines/orbit_view/body_viewer.h"
#include "backends/engines/orbits/propagator.h"
#include "core/base/job.h"
#include "core/base/pool.h"

namespace tellurion {

struct Scene;
class Snapshot;

/// The first clones of a body, as `risk` draws them.
struct CloudChoice {
    QString body; ///< if empty, the first that has a covariance
    std::size_t count = 0;
    std::int64_t seed = 0;

    bool operator==(const CloudChoice &) const = default;
};

/// All that decides where the bodies are at a date.
struct SimulationInputs {
    static SimulationInputs of(const Scene &scene);

    std::vector<std::shared_ptr<const Bodies>> catalogues;
    SystemOptions options;
    Integration integration;
    std::optional<CloudChoice> cloud = {};

    bool operator==(const SimulationInputs &) const = default;
};

/// A solar system on a device.
class Simulation : public std::enable_shared_from_this<Simulation> {
public:
    /// Does no work yet. `system` is that of the inputs, if the caller has it.
    Simulation(std::shared_ptr<Device> device, SimulationInputs inputs,
               std::shared_ptr<const SolarSystem> system = {});

    const SimulationInputs &inputs() const { return m_inputs; }

    /// Builds what is missing and integrates. One thread at a time. After Error or Cancelled it
    /// can be called again.
    std::shared_ptr<const Snapshot> reach(Time time, Task &task);

    /// These hold once a date is reached, and another thread may then use them during reach().
    const std::shared_ptr<const SolarSystem> &system() const { return m_system; }
    BodyViewer &viewer() const { return *m_viewer; }
    /// The small bodies' median distance from the barycentre.
    double typicalDistanceAu() const { return m_typicalDistanceAu; }
    BodyIndex cloudBody() const { return m_cloudBody; }
    /// Why the cloud of the inputs cannot be drawn, if it cannot.
    const QString &cloudFailure() const { return m_cloudFailure; }

private:
    friend Snapshot;
    void build(Task &task);
    void buildCloud(Task &task);
    void lookAhead(Time time);

    std::shared_ptr<Device> m_device;
    SimulationInputs m_inputs;
    std::shared_ptr<const SolarSystem> m_system;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<Queue> m_readingQueue; ///< of the snapshots
    std::unique_ptr<Propagator> m_propagator;
    std::unique_ptr<BodyViewer> m_viewer;
    Pool<StateBuffer> m_states;
    double m_typicalDistanceAu = 1;
    std::shared_ptr<Simulation> m_cloud;
    BodyIndex m_cloudBody;
    QString m_cloudFailure;
    std::optional<Time> m_lastReached;
    std::optional<Job<>> m_lookingAhead;
};

/// The bodies at one date. It never changes. One thread reads all snapshots of a simulation, and
/// finishes any kernel that it gave their states before it lets go. A device's failure throws
/// Error.
class Snapshot {
public:
    const Simulation &simulation() const { return *m_simulation; }
    const SolarSystem &system() const { return *m_simulation->system(); }
    Time time() const { return m_time; }
    const std::vector<State> &massive() const { return m_massive; }
    /// Null if there are no small bodies.
    const StateBuffer *small() const { return m_small.get(); }
    /// The clones at the same date, as the small bodies of a system of their own. May be null.
    const Snapshot *cloud() const { return m_cloud.get(); }
    /// What reaching it cost.
    const std::vector<KernelTime> &kernelTimes() const { return m_kernelTimes; }

    /// A small body's is read from the device, once. One that has struck lies where it fell.
    BodyState state(BodyIndex body) const;

    // These need small bodies. They are as in BodyViewer.
    ShownBodies shownBodies(const BodyStyle &style) const
    {
        return {*m_small, m_massive[0], style};
    }
    std::optional<BodyIndex> pick(const BodyStyle &style, const Pose &eye, glm::dvec2 ray,
                                  double reach) const;
    OrbitDensity density(const BodyStyle &style, const DensityRange &range) const;

private:
    friend Simulation;

    std::shared_ptr<Simulation> m_simulation;
    Time m_time;
    std::vector<State> m_massive;
    std::shared_ptr<const StateBuffer> m_small;
    std::shared_ptr<const Snapshot> m_cloud;
    std::vector<KernelTime> m_kernelTimes;
    mutable std::map<BodyIndex, BodyState> m_read;
};

} // namespace tellurion
