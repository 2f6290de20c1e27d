#pragma once

#include "backends/engines/orbits/adaptive_tier.h"
#include "core/settings/orbit_settings.h"

namespace tellurion {

/// What every integrator works with.
struct OrbitWorkspace {
    Device &device;
    Queue &queue;
    const Ephemeris &ephemeris;
    StateBuffer states; ///< where integration stands
    ForceRows forces;
    PerturberTables tables; ///< for PerturberTables::loadLeg alone
    AdaptiveTier adaptive;
};

/// A method that moves the workspace's states outward from the epoch in whole units of time. Units
/// make up legs. A leg starts from the states alone, so they are all that a checkpoint holds.
class Integrator {
public:
    virtual ~Integrator() = default;

    virtual double unitDays() const = 0;
    virtual int unitsPerLeg() const = 0;
    /// Device memory beside the workspace's.
    virtual std::size_t bytes() const = 0;

    virtual void startLeg(double direction, std::int64_t leg, Task &task) = 0;
    /// Whether it can search as it advances. Its unit is then the tables'.
    virtual bool canSearch() const = 0;
    /// Units count from the start of the leg. A search changes no state.
    virtual void advance(int fromUnit, int toUnit, ApproachRecorder *recorder, Task &task) = 0;
    /// Writes the states at `clock`, inside the next unit, to `out`, and changes nothing else.
    virtual void sample(int unit, double clock, StateBuffer &out, Task &task) = 0;
};

/// The doubles of history that an integrator keeps for each body.
int historyPlanes(const Integration &integration);

std::unique_ptr<Integrator> createTieredIntegrator(OrbitWorkspace &workspace,
                                                   const Integration &integration);
std::unique_ptr<Integrator> createAdamsIntegrator(OrbitWorkspace &workspace,
                                                  const Integration &integration);
/// Warns of an Adams step that is too long for the order to be stable.
void warnOfInstability(const SolarSystem &system, const Integration &integration, Task &task);

} // namespace tellurion
