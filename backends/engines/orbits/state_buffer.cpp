#include "backends/engines/orbits/state_buffer.h"

#include "backends/kernels/orbits/body_states.h"
#include "core/base/many_rows.h"
#include "core/orbits/ephemeris.h"
#include "core/sky/impact.h"

namespace tellurion {
namespace {

/// A multiple of every vector's and warp's width.
std::size_t pitchFor(std::size_t count)
{
    return (count / 32 + 1) * 32;
}

/// A run of bodies on the host, laid out as on the device.
class HostPlanes {
public:
    /// The planes are a line of the cache apart, or a power of two would put them all in one set.
    explicit HostPlanes(std::size_t count)
        : m_count(count), m_pitch(count + 8),
          m_values(std::make_unique_for_overwrite<double[]>(PlaneFlags * m_pitch)),
          m_flags(std::make_unique_for_overwrite<std::uint32_t[]>(count))
    {
    }

    double &at(std::size_t plane, std::size_t body) { return m_values[plane * m_pitch + body]; }
    std::uint32_t &flagsAt(std::size_t body) { return m_flags[body]; }

    /// Gives each plane's offset in a buffer of that pitch, its values here, and their bytes.
    template<typename Copy>
    void forEachPlane(std::size_t pitch, std::size_t first, const Copy &copy)
    {
        if (m_count == 0)
            return;
        for (std::size_t plane = 0; plane < PlaneFlags; ++plane)
            copy((plane * pitch + first) * sizeof(double), &at(plane, 0), m_count * sizeof(double));
        copy(PlaneFlags * pitch * sizeof(double) + first * sizeof m_flags[0], m_flags.get(),
             m_count * sizeof m_flags[0]);
    }

private:
    std::size_t m_count;
    std::size_t m_pitch;
    std::unique_ptr<double[]> m_values;
    std::unique_ptr<std::uint32_t[]> m_flags;
};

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

std::uint32_t givenFlags(BodyStatus status)
{
    return BodyGiven | std::uint32_t(status) << BodyLevelShift | (isLost(status) ? BodyLost : 0);
}

BodyStatus BodyState::status() const
{
    if (flags & BodyGiven)
        return BodyStatus(flags >> BodyLevelShift & BodyLevelMask);
    if (flags & BodyImpact)
        return BodyStatus::Impact;
    if (flags & BodyLost)
        return BodyStatus::Lost;
    if (flags & BodyStepTooLong)
        return BodyStatus::StepTooLong;
    if (flags & BodyFromOutside)
        return BodyStatus::FromOutside;
    if (flags & BodyBeyondTrack)
        return BodyStatus::BeyondTrack;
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
    HostPlanes planes(count);
    planes.forEachPlane(m_pitch, first, [&](std::size_t offset, void *values, std::size_t bytes) {
        queue.read(*m_buffer, offset, values, bytes);
    });
    forEachOfMany(count, [&](std::size_t i) {
        for (int axis = 0; axis < 3; ++axis) {
            states[i].state.position[axis] = planes.at(PlanePosition + axis, i);
            states[i].state.velocity[axis] = planes.at(PlaneVelocity + axis, i);
        }
        states[i].time = m_epoch.plusDays(planes.at(PlaneClock, i));
        states[i].flags = planes.flagsAt(i);
    });
    return states;
}

void StateBuffer::write(Queue &queue, std::size_t first, std::span<const BodyState> states)
{
    HostPlanes planes(states.size());
    forEachOfMany(states.size(), [&](std::size_t i) {
        for (int axis = 0; axis < 3; ++axis) {
            planes.at(PlanePosition + axis, i) = states[i].state.position[axis];
            planes.at(PlaneVelocity + axis, i) = states[i].state.velocity[axis];
        }
        planes.at(PlaneClock, i) = states[i].time.daysSince(m_epoch);
        planes.flagsAt(i) = states[i].flags;
    });
    planes.forEachPlane(m_pitch, first, [&](std::size_t offset, void *values, std::size_t bytes) {
        queue.write(*m_buffer, offset, values, bytes);
    });
}

std::vector<std::uint32_t> StateBuffer::readFlags(Queue &queue) const
{
    std::vector<std::uint32_t> flags(m_count);
    if (m_count > 0)
        queue.read(*m_buffer, PlaneFlags * sizeof(double) * m_pitch, flags.data(),
                   m_count * sizeof(std::uint32_t));
    return flags;
}

void StateBuffer::copyFrom(Queue &queue, const StateBuffer &other)
{
    Q_ASSERT(other.m_count == m_count);
    queue.copy(*other.m_buffer, 0, *m_buffer, 0, bytesFor(m_count));
}

} // namespace tellurion
