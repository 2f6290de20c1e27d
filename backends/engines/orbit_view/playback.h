#pragma once

#include "backends/engines/orbit_view/background_job.h"
#include "backends/engines/orbit_view/simulation.h"

#include <QElapsedTimer>

namespace tellurion {

/// The bodies at a date that is finished. For the thread that owns the Playback.
class Snapshot {
public:
    Snapshot(std::shared_ptr<Simulation> simulation, Simulation::Date date, Queue &queue);

    const Simulation &simulation() const { return *m_simulation; }
    const SolarSystem &system() const { return *m_simulation->system(); }
    Time time() const { return m_date.time; }
    const std::vector<State> &massive() const { return m_date.massive; }
    /// Null if there are no small bodies.
    const StateBuffer *small() const { return m_date.small; }
    /// Of any body of the system. A small one's is read from the device, once.
    BodyState state(std::size_t body) const;

private:
    std::shared_ptr<Simulation> m_simulation;
    Simulation::Date m_date;
    Queue &m_queue;
    mutable std::map<std::size_t, BodyState> m_read;
};

/// Follows a clock: integrates on another thread, and keeps the latest date that is finished.
/// For one thread, whose `queue` is the one that reads the snapshots.
class Playback {
public:
    enum class Pace {
        Running, ///< a clock that moves on: if it outruns the device, show dates on the way
        Paused,  ///< give up a long jump to a date that is no longer wanted
        Exact    ///< wait for the date
    };

    /// `wake` is called, on another thread, when follow() has something new.
    Playback(std::shared_ptr<Device> device, Queue &queue, std::function<void()> wake);

    /// Takes what is finished, and starts towards `time`. Throws Error if that fails and the pace
    /// is exact or there is no date to show; else a failure is a warning.
    void follow(const SimulationInputs &inputs, Time time, Pace pace, Task &task);
    /// Only takes what is finished.
    void collect(Task &task);

    /// Null until a date of these catalogues is finished. Keep it no longer than the next call.
    const std::shared_ptr<const Snapshot> &shown() const { return m_shown; }
    /// What the dates since the last call cost.
    std::vector<KernelTime> takeKernelTimes() { return std::exchange(m_kernelTimes, {}); }
    /// Null if no job is under way or waits to be collected.
    std::shared_ptr<JobWatch> job() const { return m_job ? m_job->watch() : nullptr; }

private:
    struct Failure {
        Time wanted;
        QString message;
    };

    void adopt(const SimulationInputs &inputs);
    bool isShowing(Time time) const;
    void start(Time time, bool isStride);
    void finish(Task &task);

    std::shared_ptr<Device> m_device;
    Queue &m_queue;
    std::function<void()> m_wake;
    std::shared_ptr<Simulation> m_simulation;
    std::shared_ptr<const Snapshot> m_shown;
    std::vector<KernelTime> m_kernelTimes;
    std::optional<Failure> m_failure;
    double m_strideDays = 128; ///< the furthest that one job follows a running clock

    std::shared_ptr<Simulation> m_jobSimulation;
    Time m_jobWanted; ///< the date that was asked for; a stride stops short of it
    QElapsedTimer m_jobTimer;
    std::atomic<qint64> m_jobMilliseconds = 0;
    bool m_isJobStride = false;
    QThreadPool m_thread;
    std::optional<BackgroundJob<Simulation::Date>> m_job;
};

} // namespace tellurion
