#include "core/scene/almanac.h"

#include "core/orbits/ephemeris.h"

namespace tellurion {

Almanac::Almanac(std::function<void()> ready)
    : m_ephemeris(Ephemeris::builtIn(false)), m_ready(std::move(ready))
{
}

Almanac::~Almanac()
{
    m_task.cancel();
}

Time Almanac::nearestReady(Time wanted)
{
    m_ephemeris->requireServed(wanted);
    if (m_ephemeris->isReady(wanted)) {
        m_lastReady = wanted;
    } else if (!m_isBusy.exchange(true)) {
        m_work = std::async(std::launch::async, [this, wanted] {
            m_ephemeris->prepare(wanted, m_task);
            m_isBusy = false;
            m_ready();
        });
    }
    return m_lastReady;
}

bool Almanac::isBusy() const
{
    return m_isBusy;
}

} // namespace tellurion
