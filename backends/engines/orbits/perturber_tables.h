#pragma once

#include "backends/device.h"
#include "backends/kernels/orbits/perturbers.h"
#include "core/orbits/ephemeris.h"

#include <future>

namespace tellurion {

/// The Sun at `time`, or at the nearest date that is served.
CentralBody sunAt(const Ephemeris &ephemeris, Time time);

/// The massive bodies over a stretch of time, in device memory. Stretches are in days from the
/// epoch, times the direction.
class PerturberTables {
public:
    /// In which precision the light bodies pull at fixed steps.
    enum class LightPulls { Fp32, Fp64 };

    PerturberTables(Device &device, Queue &queue, const Ephemeris &ephemeris, Time epoch,
                    LightPulls lightPulls, Pace pace = PlainStepDays);

    double blockDays() const { return m_perturbers.quietDays * int(BlockSteps); }
    /// Whole blocks and whole adaptive steps, so that stopping after one changes nothing.
    double unitDays() const { return std::max<double>(blockDays(), LongestAdaptiveDays); }
    double legDays() const { return blockDays() * m_perturbers.legBlocks; }

    /// Segments alone.
    void loadStretch(double direction, double from, double to, Task &task);
    /// A leg of the grid, a block on either side, and its table of nodes. Free if it is loaded.
    void loadLeg(double direction, std::int64_t leg, Task &task);
    /// Makes room for a leg. While a GPU is busy, another thread uploads it, unless that may take
    /// long.
    void expectLeg(double direction, std::int64_t leg);
    /// Fills `table` with rows of StepEntry from what is loaded.
    void tabulateSteps(Buffer &table, std::int64_t firstStep, double stepDays, int rows) const;
    std::size_t stepTableBytes(int rows) const;

    const Perturbers &perturbers() const { return m_perturbers; }
    /// The number that kernels know a massive body by.
    int rankOf(std::size_t body) const;
    const Buffer &planets() const { return *m_planets; }
    /// Some buffer, if the perturbers has no table of nodes.
    const Buffer &nodes() const { return m_nodes ? *m_nodes : *m_planets; }
    std::size_t bytes() const;

private:
    struct Stretch {
        int segments = 0;
        std::vector<double> values;
    };

    Stretch stretchOf(double direction, double from, double to, Task &task) const;
    /// Returns its count of segments.
    int upload(const Stretch &stretch, Queue &queue, std::unique_ptr<Buffer> &buffer);
    std::size_t nodeRows() const;

    Device &m_device;
    Queue &m_queue;
    const Ephemeris &m_ephemeris;
    Time m_epoch;
    std::vector<std::size_t> m_byRank;
    Perturbers m_perturbers{};
    std::unique_ptr<Buffer> m_planets;
    std::unique_ptr<Buffer> m_nodes;
    std::pair<double, std::int64_t> m_nextLeg;
    std::unique_ptr<Queue> m_nextQueue;
    std::unique_ptr<Buffer> m_nextPlanets;
    std::future<int> m_next; ///< last, so that it ends before what it uses
};

} // namespace tellurion
