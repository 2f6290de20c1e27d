#include "ui/models/trails.h"

#include "ui/models/models.h"

namespace tellurion {

Trails::Trails(Models &models) : m_wake(models.wakeFor(everyOrbitView)) {}

Trail &Trails::at(std::size_t slot)
{
    while (m_trails.size() <= slot) {
        m_trails.emplace_back(
            [tracer = std::shared_ptr<TrailTracer>()](const TrailQuestion &asked,
                                                      Task &task) mutable {
                if (!tracer || tracer->subject() != asked.subject)
                    tracer = std::make_shared<TrailTracer>(asked.subject);
                return tracer->trace(asked.span, task);
            },
            m_wake);
    }
    return m_trails[slot];
}

void Trails::follow(const Scene &, Task &)
{
    // The view's own integration has given these bodies' warnings already.
    Task unheard;
    for (Trail &trail : m_trails)
        trail.collect(unheard);
}

} // namespace tellurion
