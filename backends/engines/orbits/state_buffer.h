#pragma once

#include "backends/device.h"
#include "core/orbits/bodies.h"
#include "core/orbits/body_status.h"

namespace tellurion {

class Ephemeris;

struct BodyState {
    State state;             ///< barycentric; once the body has ended, its last
    Time time;               ///< of `state`: the date asked for, or when the body ended
    std::uint32_t flags = 0; ///< as in backends/kernels/orbits/body_states.h

    /// Whether it has struck a massive body, or could not be followed.
    bool hasEnded() const;
    /// The index of the massive body that it struck.
    std::optional<std::size_t> struckBody() const;
    bool isInQuietTier() const;
    BodyStatus status() const;
    /// `state`, or after an impact the place on the ground where it lies at `now`.
    State stateOrRestingPlace(const Ephemeris &ephemeris, Time now) const;
};

/// The flags of a state that a Motion gave.
std::uint32_t givenFlags(BodyStatus status);

/// The states of all small bodies at one date, in device memory. Kernels read it through
/// backends/kernels/orbits/body_states.h.
class StateBuffer {
public:
    StateBuffer(Device &device, std::size_t count, Time epoch);
    static std::size_t bytesFor(std::size_t count);

    Buffer &buffer() const { return *m_buffer; }
    std::size_t count() const { return m_count; }
    /// What the plane of clocks counts from.
    Time epoch() const { return m_epoch; }
    /// Doubles from one plane to the next: count(), padded.
    std::uint32_t pitch() const { return m_pitch; }

    /// Copies `count` bodies from `first` on to the host, or from it.
    std::vector<BodyState> read(Queue &queue, std::size_t first, std::size_t count) const;
    void write(Queue &queue, std::size_t first, std::span<const BodyState> states);
    /// Every body's BodyState::flags alone.
    std::vector<std::uint32_t> readFlags(Queue &queue) const;
    void copyFrom(Queue &queue, const StateBuffer &other);

private:
    std::size_t m_count;
    Time m_epoch;
    std::uint32_t m_pitch;
    std::unique_ptr<Buffer> m_buffer;
};

} // namespace tellurion
