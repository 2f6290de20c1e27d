#pragma once

#include "backends/device.h"
#include "core/io/bodies/state_table.h"
#include "core/orbits/approach.h"
#include "core/orbits/solar_system.h"
#include "core/settings/orbit_settings.h"
#include "operations/open.h"
#include "operations/orbit_device.h"

namespace tellurion {

/// From `from` in steps, and last of all `to`. Without a step, `to` alone.
struct DateSeries {

    Time from;
    Time to;
    std::optional<double> everyDays;

    std::int64_t count() const;
    Time at(std::int64_t index) const;
};

inline constexpr Interval withinAuRange{1e-9, 1e6};

/// The bodies that some queries name, each once, the massive ones first.
std::vector<BodyIndex> findBodies(const SolarSystem &system, const QStringList &queries);

/// The massive bodies that some queries name, each once.
std::vector<std::size_t> findTargets(const SolarSystem &system, const QStringList &queries);

struct Approaches {
    std::shared_ptr<const SolarSystem> system; ///< that they refer to
    std::vector<Approach> list;
};

struct PropagateRequest {
    OpenedBodies input;
    Time to;
    std::optional<Time> from = {}; ///< by default the session's date, else the data's epoch
    std::optional<double> everyDays = {};
    std::optional<QStringList> bodies = {}; ///< only these
    Share part = {};
    std::optional<QString> center = {}; ///< by default the barycentre, or with elements the Sun
    bool withElements = false;
    bool findsApproaches = false;
    QStringList with = {"Earth"}; ///< massive bodies
    double withinAu = 0.05;
    /// If not, and without elements, the table has only states and statuses.
    bool describesRows = true;

    /// Judged before the files are read.
    bool isLikelySmall(const std::vector<FileRequest> &files) const
    {
        return bodies || !mayNeedGpu(files, yearsUntil(to), part.count);
    }
};

/// Moves bodies to some dates. The constructor resolves names and dates, and needs no device.
/// Throws Error or Cancelled.
class Propagation {
public:
    Propagation(const PropagateRequest &request, Task &task);

    /// Holds only the small bodies that are needed. Approaches refer to it.
    const std::shared_ptr<const SolarSystem> &system() const { return m_system; }
    /// Whether the states that it gives hold all that the input did, at one date.
    bool keepsEveryBody() const { return m_keepsEveryBody; }
    const OrbitWork &work() const { return m_work; }

    /// Gives each date to `sink`, if there is one, and returns the approaches.
    std::vector<Approach> run(Device &device, StateSink *sink, Task &task);

private:
    void choose(const PropagateRequest &request);
    void describeRows();
    void fillDate(Time time, const class StateBuffer &states, Queue &queue);

    std::shared_ptr<const SolarSystem> m_system;
    Integration m_integration;
    DateSeries m_dates;
    std::optional<ApproachSearch> m_search;
    std::vector<std::size_t> m_massive; ///< that are written, before the small ones
    std::size_t m_smallCount = 0;       ///< that are written; one more may be the centre
    std::optional<BodyIndex> m_center;
    bool m_keepsEveryBody = false;
    bool m_describesRows;
    OrbitWork m_work;
    StateTable m_table;
};

} // namespace tellurion
