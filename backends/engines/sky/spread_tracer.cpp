#include "backends/engines/sky/spread_tracer.h"

#include "backends/device_list.h"
#include "core/base/error.h"
#include "core/base/task.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/covariance.h"
#include "core/orbits/frames.h"

#include <algorithm>
#include <functional>
#include <iterator>

namespace tellurion {
namespace {

/// The orbit so many σ along one column of the covariance's factor.
Body neighbourOf(const Covariance &covariance, std::span<const double> factor, std::size_t column,
                 double sigmas)
{
    std::vector<double> values = covariance.nominal();
    for (std::size_t row = 0; row < values.size(); ++row)
        values[row] += sigmas * factor[row * values.size() + column];
    NonGravitational force = covariance.force;
    for (std::size_t i = 0; i < covariance.forceParameters.size(); ++i)
        force.*NonGravitational::members[covariance.forceParameters[i]] =
            values[Covariance::elementCount + i];
    Body body;
    body.state = covariance.stateOf(values);
    body.epoch = covariance.epoch;
    body.center = Bodies::sun;
    if (force.acts())
        body.nonGravitational = force;
    return body;
}

/// A step of at most 1σ that stays linear, and is far above the integration's rounding.
double linearSigmas(const Covariance &covariance, std::span<const double> factor,
                    std::size_t column)
{
    constexpr double probeSigmas = 1e-4;
    constexpr double stepAu = 1e-7;
    constexpr double daysPerRadian = 58; // at 1 au
    const State shift = neighbourOf(covariance, factor, column, probeSigmas).state
                        - neighbourOf(covariance, factor, column, 0).state;
    const double shiftAu =
        glm::length(shift.position) + daysPerRadian * glm::length(shift.velocity);
    return std::min(1.0, probeSigmas * stepAu / shiftAu);
}

} // namespace

SpreadTracer::SpreadTracer(std::shared_ptr<const SolarSystem> system,
                           const Integration &integration)
    : m_system(std::move(system)), m_integration(integration)
{
}

bool SpreadTracer::hasCovariance(const SolarSystem &system, BodyIndex body)
{
    return !body.isMassive()
           && system.catalogue().covariances.contains(system.smallRows()[body.small()]);
}

SpreadTracer::Neighbours SpreadTracer::neighboursOf(BodyIndex body, Task &task)
{
    const Covariance covariance = m_system->covarianceOf(body);
    std::vector<double> factor;
    try {
        factor = covariance.factor(m_system->nameOf(body));
    } catch (const Error &error) {
        task.warn("an ellipse is left out: " + error.message());
        return {};
    }
    const Bodies &catalogue = m_system->catalogue();
    std::vector<std::uint32_t> massiveRows;
    for (const auto &[index, row] : m_system->massiveRows()) {
        if (catalogue.gms[row] > 0)
            massiveRows.push_back(row);
    }
    const auto rows = std::make_shared<Bodies>();
    rows->append(catalogue, massiveRows);
    Neighbours neighbours;
    for (std::size_t column = 0; column < covariance.size(); ++column) {
        neighbours.sigmas.push_back(linearSigmas(covariance, factor, column));
        for (const double side : {-1, 1}) {
            const Body row =
                neighbourOf(covariance, factor, column, side * neighbours.sigmas.back());
            if (!isFiniteState(row.state))
                return {};
            rows->add(row);
        }
    }

    // The body's own run has given the warnings that these would repeat.
    Task unheard;
    if (!m_cpu) {
        m_cpu = openDevice("cpu", Precision::Fp64, unheard);
        m_queue = m_cpu->createQueue();
    }
    const Ephemeris &ephemeris = m_system->ephemeris();
    const SystemOptions options{ephemeris.hasRelativity(),
                                ephemeris.indexOf(FirstAsteroidIndex).has_value(), true};
    neighbours.propagator = std::make_unique<Propagator>(
        *m_cpu, *m_queue, std::make_shared<SolarSystem>(rows, options, unheard), m_integration,
        unheard);
    return neighbours;
}

Spread SpreadTracer::at(BodyIndex body, Time time, Task &task)
{
    constexpr std::size_t mostKept = 256;
    if (!hasCovariance(*m_system, body))
        return {};
    if (!m_neighbours.contains(body.small())) {
        // Bodies come in ascending order, so the first ones stay for the next date.
        if (m_neighbours.size() == mostKept)
            m_neighbours.erase(std::prev(m_neighbours.end()));
        m_neighbours[body.small()] = neighboursOf(body, task);
    }
    const Neighbours &neighbours = m_neighbours.at(body.small());
    if (!neighbours.propagator)
        return {};
    const std::vector<BodyState> states = neighbours.propagator->statesAt(time, task);
    if (std::ranges::any_of(states, std::mem_fn(&BodyState::hasEnded)))
        return {};
    Spread spread;
    for (std::size_t i = 0; i < neighbours.sigmas.size(); ++i)
        spread.axes.push_back({states[2 * i].state, states[2 * i + 1].state, neighbours.sigmas[i]});
    return spread;
}

} // namespace tellurion
