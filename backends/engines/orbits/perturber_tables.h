#pragma once

#include "backends/device.h"
#include "backends/kernels/orbits/perturbers.h"
#include "core/orbits/solar_system.h"

namespace tellurion {

inline constexpr double legDays = int(BlockDays) * int(LegBlocks);

/// A massive body `clock` days after the system's epoch, or at the nearest date that is served.
CentralBody centralBody(const SolarSystem &system, std::size_t body, double clock);

/// The massive bodies over a stretch of time, in device memory. Stretches are in days from the
/// system's epoch, times the direction.
class PerturberTables {
public:
    PerturberTables(Device &device, Queue &queue, const SolarSystem &system);

    /// Segments alone.
    void loadStretch(double direction, double from, double to, Task &task);
    /// A leg of the grid, a block on either side, and its table of nodes. Free if it is loaded.
    void loadLeg(double direction, std::int64_t leg, Task &task);
    /// Fills `table` with rows of StepEntry from what is loaded.
    void tabulateSteps(Buffer &table, std::int64_t firstStep, double stepDays, int rows) const;
    std::size_t stepTableBytes(int rows) const;

    const Perturbers &perturbers() const { return m_perturbers; }
    const Buffer &planets() const { return *m_planets; }
    /// Some buffer, if the perturbers has no table of nodes.
    const Buffer &nodes() const { return m_nodes ? *m_nodes : *m_planets; }
    std::size_t bytes() const;

private:
    Device &m_device;
    Queue &m_queue;
    const SolarSystem &m_system;
    Perturbers m_perturbers{};
    std::unique_ptr<Buffer> m_planets;
    std::unique_ptr<Buffer> m_nodes;
};

} // namespace tellurion
