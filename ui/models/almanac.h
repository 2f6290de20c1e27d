#pragma once

#include "core/base/latest.h"
#include "core/orbits/ephemeris.h"

namespace tellurion {

/// The built-in planets for a view that needs only the Sun's place, got ready in the background.
class Almanac {
public:
    explicit Almanac(Wake wake);

    const Ephemeris &ephemeris() const { return *m_ephemeris; }

    /// `wanted` if the ephemeris is ready at it. If not, it starts on that, and gives the last date
    /// that was. Throws Error for a date that is not served.
    Time nearestReady(Time wanted);
    void collect(Task &task) { m_preparing.collect(task); }
    bool isBusy() const { return m_preparing.isBusy(); }

private:
    std::shared_ptr<const Ephemeris> m_ephemeris = Ephemeris::builtIn();
    Time m_lastReady = builtInEpoch;
    Latest<Time, Time> m_preparing;
};

} // namespace tellurion
