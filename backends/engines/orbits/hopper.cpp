#include "backends/engines/orbits/hopper.h"

#include "core/orbits/solar_system.h"

#include <numeric>

namespace tellurion {
namespace {

std::vector<std::uint32_t> allSmallBodies(const SolarSystem &system)
{
    std::vector<std::uint32_t> all(system.smallCount());
    std::iota(all.begin(), all.end(), 0);
    return all;
}

} // namespace

Hopper::Hopper(Device &device, Queue &queue, const SolarSystem &system, double tolerance,
               Task &task)
    : m_timeline(device, queue, system, {allSmallBodies(system)},
                 {.method = Integration::Method::Adaptive, .tolerance = tolerance}, task)
{
}

std::vector<BodyState> Hopper::hop(std::span<const BodyState> states, Time to, Task &task)
{
    OrbitWorkspace &work = m_timeline.workspace();
    const double start = states.front().time.daysSince(work.states.epoch());
    const double end = to.daysSince(work.states.epoch());
    const double direction = end < start ? -1 : 1;
    work.states.write(work.queue, 0, states);
    work.tables.loadStretch(direction, direction * start, direction * end, task);
    work.adaptive.advance(work.states, work.tables, direction, end, task);
    return work.states.read(work.queue, 0, states.size());
}

} // namespace tellurion
