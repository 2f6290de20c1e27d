#pragma once

#include "backends/device.h"
#include "backends/engines/orbits/state_buffer.h"
#include "core/orbits/approach.h"
#include "core/settings/orbit_settings.h"

#include <functional>

namespace tellurion {

class Cohort;
class Placer;

/// Moves the small bodies of a system on one device, each from its own epoch or by its Motion. A
/// date has one answer there, whatever was asked before. Nearby dates are cheap in either
/// direction: it keeps its place, and checkpoints.
///
/// One thread at a time. Every call has finished its device work when it returns. After Cancelled
/// it can be used again. Failures throw Error.
class Propagator {
public:
    /// `device` and `queue` must outlive it. Builds the kernels and uploads the bodies; refuses,
    /// with the figures, more than the device holds.
    Propagator(Device &device, Queue &queue, std::shared_ptr<const SolarSystem> system,
               const Integration &integration, Task &task);
    ~Propagator();

    const SolarSystem &system() const { return *m_system; }

    /// Room for the states of all small bodies. Keep two to read one while the other is written.
    StateBuffer createStateBuffer() const;
    /// Writes every small body's state at `time`. The massive bodies are then ready at it too.
    void statesAt(Time time, StateBuffer &states, Task &task);
    /// The same, on the host.
    std::vector<BodyState> statesAt(Time time, Task &task);

    /// Every approach in the span, and every impact on a target on the way there from a body's own
    /// epoch. They are in order of time, and found on the polynomials of adaptive steps.
    /// `meanwhile` may call statesAt: the two then share one integration.
    std::vector<Approach> findApproaches(const ApproachSearch &search, Task &task,
                                         const std::function<void()> &meanwhile = {});

    /// Checkpoints make going back fast. At first they may take an eighth of the device's memory,
    /// up to 2 GiB. The epoch's own is always kept.
    void setCheckpointBytes(std::size_t bytes);

    struct Statistics {
        std::size_t deviceBytes = 0; ///< checkpoints and state buffers aside
        std::size_t checkpointBytes = 0;
        double adaptiveBodyDays = 0; ///< integrated so far by the adaptive tier, replays included
    };
    Statistics statistics() const;
    /// As Queue::takeTimes, with the launches on its own queues, which run beside the others.
    std::vector<KernelTime> takeTimes();

private:
    /// Leaves no work queued, even when it fails or is cancelled.
    void runToCompletion(const std::function<void()> &work);

    Device &m_device;
    Queue &m_queue;
    std::shared_ptr<const SolarSystem> m_system;
    std::vector<std::unique_ptr<Queue>> m_sideQueues; ///< of the cohorts after the first
    std::vector<std::unique_ptr<Cohort>> m_cohorts;
    std::vector<std::unique_ptr<Placer>> m_placers;
};

/// The path of one body, massive or small, at each of `times`: for a trail or an inspector. It runs
/// a Propagator of its own, so any device will do, and the CPU is quickest. To follow a small body
/// frame after frame, keep a Propagator of SolarSystem::withSmallBodies instead.
std::vector<BodyState> trackBody(Device &device, const SolarSystem &system, BodyIndex body,
                                 std::span<const Time> times, const Integration &integration,
                                 Task &task);

} // namespace tellurion
