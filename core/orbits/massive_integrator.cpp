// Collocation, solved by fixed-point iteration. Each step's polynomial is its segment.
#include "core/orbits/massive_integrator.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/orbits/frames.h"
#include "core/orbits/massive_forces.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

constexpr double longestMassiveStepDays = 4;
constexpr double shortestMassiveStepDays = 0x1p-20;
/// The highest Legendre term of an acceleration, as a share of it.
constexpr double roughnessLimit = 1e-5;
/// How far two bodies may move past each other in a step, in units of their distance.
constexpr double sweepLimit = 1.35;

/// Each step is kept for all bodies, so a tighter orbit would fill the memory.
constexpr double mostMassiveStepsInADay = 256;

WITH_AND_WITHOUT_AVX2 void addProducts(const NodeMatrix &matrix, const NodeVectors &values,
                                       NodeVectors &sums)
{
    for (std::size_t body = 0; body < values.size(); ++body)
        matrix.addProduct(values[body], sums[body]);
}

glm::dvec3 weightedSum(const double (&weights)[nodeCount], const NodeVector &values)
{
    glm::dvec3 sum{};
    for (int axis = 0; axis < 3; ++axis) {
        for (int k = 0; k < nodeCount; ++k)
            sum[axis] += weights[k] * values.axis[axis][k];
    }
    return sum;
}

class MassiveStepper {
public:
    MassiveStepper(const Ephemeris &system, std::vector<State> &states)
        : m_system(system), m_states(states), m_positions(states.size()),
          m_velocities(states.size()), m_classical(states.size()), m_relativistic(states.size()),
          m_accelerations(states.size())
    {
        // A body under a billionth of the Sun's mass feels relativity, but is no source of it.
        const std::vector<Body> &bodies = system.bodies();
        for (std::size_t on = 0; on < bodies.size(); ++on) {
            for (std::size_t from = 0; from < bodies.size(); ++from) {
                if (from != on && bodies[from].gm > 1e-9 * bodies.front().gm)
                    m_relativisticPulls.push_back({on, from});
            }
        }
    }

    /// Solves one step of `days`, and says whether it is accurate.
    bool solve(double days, const glm::dvec3 &pole)
    {
        guess(days);
        double change = std::numeric_limits<double>::infinity();
        for (int iteration = 0; iteration < 24; ++iteration) {
            place(days);
            classicalAccelerations(m_system, pole, m_positions, m_classical);
            if (m_system.hasRelativity() && iteration > 0 && (iteration == 1 || change > 1e-4))
                updateRelativity(days);
            const double before = std::exchange(change, adoptAccelerations());
            const bool isAtRounding = change < 1e-8 && change >= before;
            if (iteration > 1 && (change < 1e-12 || isAtRounding))
                return isSmooth() && closestPair().sweep < sweepLimit;
        }
        return false;
    }

    /// Appends the solved step's polynomials, in the direction of time, and moves to its end.
    void accept(double days, std::vector<double> &coefficients)
    {
        const std::size_t first = coefficients.size();
        coefficients.resize(first + m_states.size() * 3 * Segments::terms);
        finishStep(days, m_accelerations, m_states, &coefficients[first]);
        m_acceptedDays = days;
    }

    struct Pair {
        std::size_t first = 0;
        std::size_t second = 0;
        double sweep = 0;
    };

    /// The two bodies that pass each other fastest for their distance. Touching ones come first.
    Pair closestPair() const
    {
        Pair closest;
        for (std::size_t i = 0; i < m_states.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                const glm::dvec3 before = atNode(m_positions[i], 3) - atNode(m_positions[j], 3);
                const glm::dvec3 after = atNode(m_positions[i], 4) - atNode(m_positions[j], 4);
                const double distance2 = glm::dot(before, after);
                const double contact = m_system.radiusAu(i) + m_system.radiusAu(j);
                const double moved2 = glm::dot(after - before, after - before);
                if (distance2 <= contact * contact || m_states[i].position == m_states[j].position)
                    return {j, i, std::numeric_limits<double>::infinity()};
                if (moved2 > closest.sweep * distance2)
                    closest = {j, i, moved2 / distance2};
            }
        }
        closest.sweep = std::sqrt(closest.sweep) / (gaussNodes[4] - gaussNodes[3]);
        return closest;
    }

private:
    void guess(double days)
    {
        const NodeVectors previous = std::exchange(m_accelerations, NodeVectors(m_states.size()));
        if (std::exchange(m_acceptedDays, 0) == days)
            addProducts({gaussNextStep, 1}, previous, m_accelerations);
        else
            m_relativistic = m_accelerations;
    }

    void place(double days)
    {
        for (std::size_t body = 0; body < m_states.size(); ++body) {
            const State &state = m_states[body];
            for (int axis = 0; axis < 3; ++axis) {
                m_positions[body].axis[axis] =
                    state.position[axis] + nodeFractions() * days * state.velocity[axis];
            }
        }
        addProducts({gaussPosition, days * days}, m_accelerations, m_positions);
    }

    void updateRelativity(double days)
    {
        for (std::size_t body = 0; body < m_states.size(); ++body) {
            for (int axis = 0; axis < 3; ++axis)
                m_velocities[body].axis[axis] = m_states[body].velocity[axis];
        }
        addProducts({gaussVelocity, days}, m_accelerations, m_velocities);
        relativisticAccelerations(m_system, m_relativisticPulls, m_positions, m_velocities,
                                  m_classical, m_relativistic);
    }

    /// Returns the largest relative change, at the last node, where it is greatest.
    double adoptAccelerations()
    {
        double change = 0;
        for (std::size_t body = 0; body < m_states.size(); ++body) {
            NodeVector &pull = m_accelerations[body];
            const glm::dvec3 before = atNode(pull, nodeCount - 1);
            for (int axis = 0; axis < 3; ++axis)
                pull.axis[axis] = m_classical[body].axis[axis] + m_relativistic[body].axis[axis];
            const glm::dvec3 after = atNode(pull, nodeCount - 1);
            change = std::max(change, glm::dot(after - before, after - before)
                                          / std::max(glm::dot(after, after), 1e-200));
        }
        return std::sqrt(change);
    }

    bool isSmooth() const
    {
        return std::all_of(m_accelerations.begin(), m_accelerations.end(), [](const auto &pull) {
            return glm::length(weightedSum(gaussRoughness, pull))
                   <= roughnessLimit * glm::length(atNode(pull, 3)) + 1e-20;
        });
    }

    const Ephemeris &m_system;
    std::vector<State> &m_states;
    std::vector<Pull> m_relativisticPulls;
    NodeVectors m_positions;
    NodeVectors m_velocities;
    NodeVectors m_classical;
    NodeVectors m_relativistic;
    NodeVectors m_accelerations;
    double m_acceptedDays = 0;
};

void reverseSegments(Segments &segments, std::size_t bodies)
{
    std::reverse(segments.boundaries.begin(), segments.boundaries.end());
    const std::size_t stride = bodies * 3 * Segments::terms;
    double *low = segments.coefficients.data();
    for (double *high = low + segments.coefficients.size() - stride; low < high; high -= stride) {
        std::swap_ranges(low, low + stride, high);
        low += stride;
    }
}

} // namespace

Segments integrateMassiveBodies(const Ephemeris &system, std::vector<State> &states, Time from,
                                Time to, const Task *task)
{
    const double direction = to < from ? -1 : 1;
    const double span = std::round(std::abs(to.daysSince(from)));
    const glm::dvec3 pole = earthPole(from.plusDays(direction * span / 2));
    MassiveStepper stepper(system, states);
    Segments segments{{from.days()}, {}};
    double step = longestMassiveStepDays;
    int successes = 0;
    for (double done = 0; done < span;) {
        if (task)
            task->throwIfCancelled();
        if (stepper.solve(direction * step, pole)) {
            stepper.accept(direction * step, segments.coefficients);
            done += step;
            segments.boundaries.push_back(done < span ? from.days() + direction * done : to.days());
            if (double(segments.boundaries.size()) > mostMassiveStepsInADay * (done + 4)) {
                const MassiveStepper::Pair pair = stepper.closestPair();
                throw Error(QString("the massive bodies %1 and %2 orbit each other too tightly: "
                                    "following them takes steps of %3 seconds. Join them into one "
                                    "body, or make one of them massless")
                                .arg(system.bodies()[pair.first].name,
                                     system.bodies()[pair.second].name,
                                     QString::number(step * Time::secondsPerDay, 'g', 3)));
            }
            if (++successes >= 4 && step < longestMassiveStepDays
                && std::fmod(done, 2 * step) == 0) {
                step *= 2;
                successes = 0;
            }
        } else if (step > shortestMassiveStepDays) {
            step /= 2;
            successes = 0;
        } else {
            const MassiveStepper::Pair pair = stepper.closestPair();
            throw Error(
                QString("the massive bodies %1 and %2 collide at %3. Check their states, or "
                        "make one of them massless")
                    .arg(system.bodies()[pair.first].name, system.bodies()[pair.second].name,
                         from.plusDays(direction * done).toUtcText()));
        }
    }
    if (direction < 0)
        reverseSegments(segments, states.size());
    return segments;
}

} // namespace tellurion
