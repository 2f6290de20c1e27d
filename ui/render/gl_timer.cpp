#include "ui/render/gl_timer.h"

#include "ui/render/gl_context.h"

namespace tellurion {

GlTimer::GlTimer() : m_isSoftware(GlContext::isCurrentSoftware())
{
    m_clock.start();
}

void GlTimer::lap(const char *name)
{
    // Mesa's software timer leaves out vertex work, so there each lap is finished and clocked.
    if (m_isSoftware) {
        glFinish();
    } else {
        if (m_queries.size() == m_laps.size())
            m_queries.push_back(GlQuery::create(glCreateQueries, GL_TIMESTAMP));
        glQueryCounter(m_queries[m_laps.size()], GL_TIMESTAMP);
    }
    m_laps.push_back({name, m_clock.nsecsElapsed()});
}

std::vector<KernelTime> GlTimer::take()
{
    std::vector<KernelTime> times;
    for (std::size_t i = 0; i < m_laps.size(); ++i) {
        Lap &lap = m_laps[i];
        if (!m_isSoftware)
            glGetQueryObjecti64v(m_queries[i], GL_QUERY_RESULT, &lap.endNanoseconds);
        if (i > 0 && lap.name != nullptr)
            times.push_back(
                {lap.name, double(lap.endNanoseconds - m_laps[i - 1].endNanoseconds) * 1e-6});
    }
    m_laps.clear();
    return times;
}

} // namespace tellurion
