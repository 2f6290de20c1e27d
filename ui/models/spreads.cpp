#include "ui/models/spreads.h"

#include "ui/models/models.h"

namespace tellurion {

Spreads::Spreads(Models &models)
    : m_orbits(models.orbits),
      m_latest([this](const Question &question, Task &task) { return trace(question, task); },
               models.wakeFor(everyOrbitView))
{
}

void Spreads::follow(const Scene &, Task &task)
{
    m_latest.collect(task);
    // An answer would keep a closed catalogue's memory.
    const std::shared_ptr<const SolarSystem> &system = answer().question.system;
    if (system && (!m_orbits.shown() || m_orbits.shown()->simulation().system() != system)
        && !isBusy())
        m_latest.ask({});
}

std::vector<Spread> Spreads::trace(const Question &question, Task &task)
{
    if (question.system != m_traced.system || question.integration != m_traced.integration)
        m_tracer = std::make_unique<SpreadTracer>(question.system, question.integration);
    m_traced = question;
    std::vector<Spread> spreads;
    spreads.reserve(question.bodies.size());
    for (const BodyIndex body : question.bodies)
        spreads.push_back(m_tracer->at(body, question.time, task));
    return spreads;
}

} // namespace tellurion
