#pragma once

#include "backends/engines/orbits/checkpoints.h"
#include "backends/engines/orbits/integrator.h"

namespace tellurion {

/// Where integration stands, and how to get from there to any date: on if the date lies further
/// out, else from a checkpoint. Clocks are days from the epoch.
///
/// Either all its bodies start at the epoch, and it goes both ways. Or it goes one way, from before
/// the first of their own epochs, and each body waits until its own comes.
class Timeline {
public:
    struct Plan {
        std::vector<std::uint32_t> members; ///< some of a system's small bodies, ascending
        double way = 0;                     ///< 1 into the future, -1 into the past, or 0 for both
        Pace pace = PlainStepDays;
    };

    Timeline(Device &device, Queue &queue, const SolarSystem &system, const Plan &plan,
             const Integration &integration, Task &task);
    /// Of bodies that the caller writes into the workspace before restart().
    Timeline(Device &device, Queue &queue, const Ephemeris &ephemeris, Time epoch,
             std::size_t count, std::size_t forceRows, const Integration &integration, Pace pace);
    ~Timeline();

    OrbitWorkspace &workspace() { return m_work; }
    Checkpoints &checkpoints() { return m_checkpoints; }
    /// Null for two-body motion, which needs none.
    const Integrator *integrator() const { return m_integrator.get(); }

    /// Takes the workspace's states as those of the epoch.
    void restart();
    /// Reports its progress as one of `parts` equal parts of a stage; with no stage, not at all.
    void reportAs(const QString &stage, std::uint64_t part, std::uint64_t parts);

    /// Whether any body has stopped waiting by then.
    bool reaches(double clock) const { return m_way * clock >= m_firstProgress; }
    /// Queues the work that writes the states at `clock` to `out`.
    void sample(double clock, StateBuffer &out, Task &task);

    /// Searches the whole units from the start to the far end of the recorder's span, each once.
    /// What `meanwhile` integrates by sample() is searched on the way, and not integrated again.
    void search(ApproachRecorder &recorder, Task &task,
                const std::function<void()> &meanwhile = {});

private:
    struct Place {
        double direction = 1;
        std::int64_t unit = 0;
        bool isLegStarted = false;
    };

    /// The units on one side of the epoch that a search still lacks.
    struct Unsearched {
        std::int64_t first = 0;
        std::int64_t end = 0;
    };

    void upload(const SolarSystem &system, std::span<const std::uint32_t> members, Task &task);
    std::int64_t legOf(std::int64_t unit) const;
    void report(double fraction, Task &task) const;
    /// Where to start from on the way to `unit`. The workspace then holds its states.
    Place resume(double direction, std::int64_t unit);
    Place moveTo(double direction, std::int64_t unit, Task &task);
    void searchOnCopies(double direction, Task &task);

    OrbitWorkspace m_work;
    Checkpoints m_checkpoints;
    std::unique_ptr<Integrator> m_integrator;
    double m_way = 0;
    double m_firstProgress = 0;   ///< the first body's clock, times the way
    std::int64_t m_firstLeg = 0;  ///< checkpoints count from it
    std::optional<Place> m_place; ///< empty while work is under way, and so after it has failed
    ApproachRecorder *m_recorder = nullptr;
    std::map<double, Unsearched> m_unsearched; ///< by direction
    QString m_stage = "Integrating";
    std::uint64_t m_part = 0;
    std::uint64_t m_parts = 1;
};

} // namespace tellurion
