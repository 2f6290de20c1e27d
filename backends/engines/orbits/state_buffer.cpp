#include "backends/engines/orbits/state_buffer.h"

#include "backends/kernels/orbits/body_states.h"
#include "core/orbits/ephemeris.h"
#include "core/orbits/impact.h"

namespace tellurion {
namespace {

/// A multiple of every vector's and warp's width.
std::size_t pitchFor(std::size_t count)
{
    return (count / 32 + 1) * 32;
}

} // namespace

bool BodyState::hasEnded() const
{
    return flags & BodyEnded;
}

std::optional<std::size_t> BodyState::struckBody() const
{
    return flags & BodyImpact ? std::optional<std::size_t>(flags >> BodyStruckShift) : std::nullopt;
}

bool BodyState::isInQuietTier() const
{
    return flags & BodyQuiet;
}

BodyStatus BodyState::status() const
{
    if (flags & BodyImpact)
        return BodyStatus::Impact;
    if (flags & BodyLost)
        return BodyStatus::Lost;
    if (flags & BodyStepTooLong)
        return BodyStatus::StepTooLong;
    if (flags & BodyFromOutside)
        return BodyStatus::FromOutside;
    return BodyStatus::Ok;
}

State BodyState::stateOrRestingPlace(const Ephemeris &ephemeris, Time now) const
{
    const std::optional<std::size_t> struck = struckBody();
    return struck && ephemeris.serves(time)
               ? restingState(ephemeris, *struck, state.position, time, now)
               : state;
}

StateBuffer::StateBuffer(Device &device, std::size_t count, Time epoch)
    : m_count(count), m_epoch(epoch), m_pitch(std::uint32_t(pitchFor(count))),
      m_buffer(device.allocate(bytesFor(count)))
{
}

std::size_t StateBuffer::bytesFor(std::size_t count)
{
    return pitchFor(count) * (PlaneFlags * sizeof(double) + sizeof(std::uint32_t));
}

std::vector<BodyState> StateBuffer::read(Queue &queue, std::size_t first, std::size_t count) const
{
    std::vector<BodyState> states(count);
    if (count == 0)
        return states;
    const auto plane = [&](std::size_t index) {
        return queue.read<double>(*m_buffer, count, index * m_pitch + first);
    };
    for (int axis = 0; axis < 3; ++axis) {
        const std::vector<double> positions = plane(PlanePosition + axis);
        const std::vector<double> velocities = plane(PlaneVelocity + axis);
        for (std::size_t i = 0; i < count; ++i) {
            states[i].state.position[axis] = positions[i];
            states[i].state.velocity[axis] = velocities[i];
        }
    }
    const std::vector<double> clocks = plane(PlaneClock);
    const auto flags =
        queue.read<std::uint32_t>(*m_buffer, count, std::size_t(m_pitch) * PlaneFlags * 2 + first);
    for (std::size_t i = 0; i < count; ++i) {
        states[i].time = m_epoch.plusDays(clocks[i]);
        states[i].flags = flags[i];
    }
    return states;
}

void StateBuffer::write(Queue &queue, std::size_t first, std::span<const BodyState> states)
{
    const auto writePlane = [&](std::size_t index, auto valueOf) {
        std::vector<decltype(valueOf(states[0]))> values(states.size());
        std::transform(states.begin(), states.end(), values.begin(), valueOf);
        queue.write(*m_buffer, index * m_pitch * sizeof(double) + first * sizeof values[0],
                    values.data(), values.size() * sizeof values[0]);
    };
    for (int axis = 0; axis < 3; ++axis) {
        writePlane(PlanePosition + axis,
                   [=](const BodyState &s) { return s.state.position[axis]; });
        writePlane(PlaneVelocity + axis,
                   [=](const BodyState &s) { return s.state.velocity[axis]; });
    }
    writePlane(PlaneClock, [&](const BodyState &s) { return s.time.daysSince(m_epoch); });
    writePlane(PlaneFlags, [](const BodyState &s) { return s.flags; });
}

void StateBuffer::copyFrom(Queue &queue, const StateBuffer &other)
{
    Q_ASSERT(other.m_count == m_count);
    queue.copy(*other.m_buffer, 0, *m_buffer, 0, bytesFor(m_count));
}

} // namespace tellurion
