#include "ui/models/almanac.h"

namespace tellurion {

Almanac::Almanac(Wake wake)
    : m_preparing(
        [this](Time time, Task &task) {
            m_ephemeris->prepare(time, task);
            return time;
        },
        std::move(wake))
{
}

Time Almanac::nearestReady(Time wanted)
{
    m_ephemeris->requireServed(wanted);
    if (m_ephemeris->isReady(wanted))
        m_lastReady = wanted;
    else
        m_preparing.ask(wanted);
    return m_lastReady;
}

} // namespace tellurion
