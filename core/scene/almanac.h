#pragma once

#include "core/base/task.h"
#include "core/orbits/time.h"

#include <future>

namespace tellurion {

class Ephemeris;

/// The built-in planets for a view that needs only the Sun's place, got ready in the background.
/// One thread at a time.
class Almanac {
public:
    /// `ready` is called on another thread when a far date has been reached.
    explicit Almanac(std::function<void()> ready);
    ~Almanac();

    const Ephemeris &ephemeris() const { return *m_ephemeris; }
    /// `wanted` if the ephemeris is ready at it. If not, it starts on that, and gives the last date
    /// that was. Throws Error for a date that is not served.
    Time nearestReady(Time wanted);
    bool isBusy() const;

private:
    std::shared_ptr<const Ephemeris> m_ephemeris;
    std::function<void()> m_ready;
    Time m_lastReady = builtInEpoch;
    Task m_task;
    std::atomic<bool> m_isBusy = false;
    std::future<void> m_work;
};

} // namespace tellurion
