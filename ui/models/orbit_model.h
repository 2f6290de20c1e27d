#pragma once

#include "core/base/error.h"
#include "core/base/job.h"
#include "ui/models/simulation.h"

#include <QElapsedTimer>

namespace tellurion {

/// Follows a clock: integrates in a job, and publishes the latest date that is finished.
class OrbitModel {
public:
    enum class Pace {
        Running, ///< a clock that moves on: if it outruns the device, show dates on the way
        Paused,  ///< give up a long jump to a date that is no longer wanted
        Exact    ///< wait for the date
    };

    OrbitModel(std::shared_ptr<Device> device, Wake wake)
        : m_device(std::move(device)), m_wake(std::move(wake))
    {
    }

    /// Takes what is finished, and starts towards `time`. Throws Error if that fails and the pace
    /// is exact or there is no date to show. Else the last date stays, and failure() says why.
    void follow(const SimulationInputs &inputs, Time time, Pace pace, Task &task);
    /// Only takes what is finished.
    void collect(Task &task);

    /// Null until a date of these catalogues is finished.
    const std::shared_ptr<const Snapshot> &shown() const { return m_shown; }
    /// The body that a value of bodies.selected names in it. Throws Error if there is none.
    std::optional<BodyIndex> selected(const std::optional<QString> &name) const;

    std::optional<Error> failure() const
    {
        return m_failure ? std::optional(m_failure->error) : std::nullopt;
    }
    bool isBusy() const { return m_job.has_value(); }
    /// Of a job that takes too long to be one step of a smooth motion.
    std::optional<Task::Progress> longJump() const;

private:
    struct Failure {
        Time wanted;
        Error error;
    };
    struct Reached {
        std::shared_ptr<const Snapshot> snapshot;
        qint64 milliseconds;
    };

    void adopt(const SimulationInputs &inputs);
    void start(Time time, bool isHop);
    void finish(Task &task);

    std::shared_ptr<Device> m_device;
    Wake m_wake;
    std::shared_ptr<Simulation> m_simulation;
    std::shared_ptr<const Snapshot> m_shown;
    std::optional<Failure> m_failure;
    double m_hopDays = 128; ///< the furthest that one job follows a running clock

    std::shared_ptr<Simulation> m_jobSimulation;
    Time m_jobWanted; ///< the date that was asked for; a hop stops short of it
    QElapsedTimer m_jobTimer;
    bool m_isJobHop = false;
    std::optional<Job<Reached>> m_job;
};

} // namespace tellurion
