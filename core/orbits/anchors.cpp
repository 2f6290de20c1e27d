// The bodies go from both anchors to the middle of the span, and what they miss there is spread
// over the steps on either side. Half a year allows a quicker method than massive_integrator.cpp:
// the steps are fixed, and only the strong pulls are iterated.
#include "core/orbits/anchors.h"

#include "core/base/resources.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/frames.h"
#include "core/orbits/massive_forces.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cstring>

namespace tellurion {
namespace {

/// At longer steps, the Moon's velocity between their ends would be too rough to integrate on from.
constexpr double anchoredStepDays = 4;
constexpr int halfSpanSteps = int(anchorDays / anchoredStepDays) / 2;
constexpr std::size_t anchoredCount = FirstAsteroidIndex + 16;
constexpr std::size_t termsOfBody = 3 * std::size_t(Segments::terms);

using NodeFloats = float __attribute__((vector_size(nodeCount * sizeof(float))));
using HalfFloats = float __attribute__((vector_size(sizeof(NodeFloats) / 2)));

[[gnu::always_inline]] inline NodeFloats floatsOf(const NodeValues &values)
{
    return __builtin_shufflevector(__builtin_convertvector(values.low, HalfFloats),
                                   __builtin_convertvector(values.high, HalfFloats), 0, 1, 2, 3, 4,
                                   5, 6, 7);
}

[[gnu::always_inline]] inline NodeValues valuesOf(const NodeFloats &floats)
{
    return {NodeValues::Half{floats[0], floats[1], floats[2], floats[3]},
            NodeValues::Half{floats[4], floats[5], floats[6], floats[7]}};
}

/// The strong pulls are the Sun's on each body, and that between the Earth and the Moon.
class AnchoredStepper {
public:
    AnchoredStepper(const Ephemeris &system, int anchor, double days)
        : m_toPosition(gaussPosition, days * days), m_toVelocity(gaussVelocity, days),
          m_system(system), m_days(days), m_states(anchorStates(anchor))
    {
        for (std::size_t body = 0; body < anchoredCount; ++body)
            m_gms[body] = system.bodies()[body].gm;
        for (std::size_t body = 1; body < anchoredCount; ++body)
            m_relativisticPulls.push_back({body, SunIndex});
        for (std::size_t body = 1; body < PlutoIndex; ++body)
            m_relativisticPulls.push_back({SunIndex, body});
        m_relativisticPulls.push_back({EarthIndex, MoonIndex});
        m_relativisticPulls.push_back({MoonIndex, EarthIndex});
        // With no step before it, the first is solved twice.
        solve({0, 0, 1});
    }

    const std::vector<State> &states() const { return m_states; }

    void step(const glm::dvec3 &earthPole, double *coefficients)
    {
        solve(earthPole);
        finishStep(m_days, m_accelerations, m_states, coefficients);
    }

private:
    /// More sweeps would move no body by more than a few metres.
    WITH_AND_WITHOUT_AVX2 void solve(const glm::dvec3 &earthPole)
    {
        const NodeValues days = m_days * nodeFractions();
        for (std::size_t body = 0; body < anchoredCount; ++body) {
            for (int axis = 0; axis < 3; ++axis) {
                m_lines[body].axis[axis] =
                    m_states[body].position[axis] + days * m_states[body].velocity[axis];
                for (NodeVector *held : {&m_weak[body], &m_accelerations[body]})
                    held->axis[axis] = held->axis[axis][nodeCount - 1];
            }
        }
        sweep(anchoredCount, 1);
        sweep(JupiterIndex, 3);
        updateWeakForces(earthPole);
        sweep(anchoredCount, 1);
        sweep(JupiterIndex, 4);
    }

    /// Iterates the strong pulls on the first `count` bodies.
    [[gnu::always_inline]] void sweep(std::size_t count, int times)
    {
        for (; times > 0; --times) {
            for (std::size_t body = 0; body < count; ++body) {
                NodeVector position = m_lines[body];
                m_toPosition.addProduct(m_accelerations[body], position);
                m_positions[body] = position;
            }
            for (std::size_t body = 1; body < count; ++body) {
                m_accelerations[body] = m_weak[body];
                addPull(SunIndex, body, false);
            }
            addPull(EarthIndex, MoonIndex, true);
        }
    }

    [[gnu::always_inline]] void addPull(std::size_t from, std::size_t on, bool isMutual)
    {
        const NodeVector offset = m_positions[from] - m_positions[on];
        const NodeValues inverse = inverseLength(offset);
        const NodeValues cube = inverse * inverse * inverse;
        addScaled(m_accelerations[on], m_gms[from] * cube, offset);
        if (isMutual)
            addScaled(m_accelerations[from], -m_gms[on] * cube, offset);
    }

    [[gnu::always_inline]] void updateWeakForces(const glm::dvec3 &earthPole)
    {
        for (std::size_t body = 0; body < anchoredCount; ++body) {
            for (int axis = 0; axis < 3; ++axis)
                m_velocities[body].axis[axis] = m_states[body].velocity[axis];
            m_toVelocity.addProduct(m_accelerations[body], m_velocities[body]);
            m_strong[body] = m_accelerations[body] - m_weak[body];
        }
        relativisticAccelerations(m_system, m_relativisticPulls, m_positions, m_velocities,
                                  m_accelerations, m_weak);
        addFigures(m_system, earthPole, MarsIndex, m_positions, m_weak);
        addMutualPulls();
        // The pull on the Sun is the reaction to its own, since those of the Earth and Moon cancel.
        for (std::size_t body = 1; body < anchoredCount; ++body)
            addScaled(m_weak[SunIndex], -m_gms[body] / m_gms[SunIndex], m_strong[body]);
        for (std::size_t body = 0; body < anchoredCount; ++body) {
            for (int axis = 0; axis < 3; ++axis)
                m_accelerations[body].axis[axis] =
                    m_strong[body].axis[axis] + m_weak[body].axis[axis];
        }
    }

    /// Between all pairs that do not pull strongly, in fp32.
    [[gnu::always_inline]] void addMutualPulls()
    {
        NodeFloats places[anchoredCount][3];
        NodeFloats sums[anchoredCount][3];
        float gms[anchoredCount];
        for (std::size_t i = 1; i < anchoredCount; ++i) {
            gms[i] = float(m_gms[i]);
            NodeFloats own[3];
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; ++axis)
                own[axis] = floatsOf(m_positions[i].axis[axis]);
            NodeFloats sum[3] = {};
            for (std::size_t j = 1; j < i; ++j) {
                if (i == MoonIndex && j == EarthIndex)
                    continue;
                const NodeFloats apart[3] = {places[j][0] - own[0], places[j][1] - own[1],
                                             places[j][2] - own[2]};
                const NodeFloats square =
                    apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2];
                NodeFloats length;
                for (int node = 0; node < nodeCount; ++node)
                    length[node] = std::sqrt(square[node]);
                const NodeFloats cube = 1 / (length * square);
#pragma GCC unroll 3
                for (int axis = 0; axis < 3; ++axis) {
                    sum[axis] += gms[j] * cube * apart[axis];
                    sums[j][axis] -= gms[i] * cube * apart[axis];
                }
            }
            std::ranges::copy(own, places[i]);
            std::ranges::copy(sum, sums[i]);
        }
        for (std::size_t i = 1; i < anchoredCount; ++i) {
            for (int axis = 0; axis < 3; ++axis)
                m_weak[i].axis[axis] += valuesOf(sums[i][axis]);
        }
    }

    NodeMatrix m_toPosition;
    NodeMatrix m_toVelocity;
    const Ephemeris &m_system;
    double m_days;
    std::array<double, anchoredCount> m_gms{};
    std::vector<State> m_states;
    std::vector<Pull> m_relativisticPulls;
    NodeVectors m_lines{anchoredCount}; ///< where the bodies would be with no force
    NodeVectors m_positions{anchoredCount};
    NodeVectors m_velocities{anchoredCount};
    NodeVectors m_strong{anchoredCount};
    NodeVectors m_weak{anchoredCount};
    NodeVectors m_accelerations{anchoredCount};
};

double *termsOf(Segments &span, int segment, std::size_t body)
{
    return &span.coefficients[(segment * anchoredCount + body) * termsOfBody];
}

/// An error turns with the orbit, so a miss is spread over only as many steps as a radian takes.
int stepsOfARadian(const State &orbit)
{
    const double days = glm::length(orbit.position) / glm::length(orbit.velocity);
    return std::clamp(int(days / anchoredStepDays), 1, halfSpanSteps);
}

/// Closes the gap in the middle of a body's path by the cubics that bend it least, over so many
/// steps on either side. `miss` is the later half's state there minus the earlier one's.
void spreadMiss(Segments &span, std::size_t body, const State &miss, int steps)
{
    for (const int side : {-1, 1}) {
        // In a variable that grows from 0 to 1 towards the middle.
        const glm::dvec3 cubic = side * 0.25 * miss.position;
        const glm::dvec3 square = steps * anchoredStepDays / 4 * miss.velocity - 3.0 * cubic;
        const double slope = -side * 0.5 / steps;
        for (int step = 0; step < steps; ++step) {
            const double s = 1 - (step + 0.5) / steps;
            double *terms = termsOf(span, halfSpanSteps + (side < 0 ? -1 - step : step), body);
            for (int axis = 0; axis < 3; ++axis, terms += Segments::terms) {
                terms[0] += s * s * (square[axis] + s * cubic[axis]);
                terms[1] += slope * s * (2 * square[axis] + 3 * s * cubic[axis]);
                terms[2] += slope * slope * (square[axis] + 3 * s * cubic[axis]);
                terms[3] += slope * slope * slope * cubic[axis];
            }
        }
    }
}

} // namespace

std::vector<State> anchorStates(int anchor)
{
    static const QByteArray all = embeddedFile("resources/orbits/de440_anchors.bin");
    constexpr std::size_t bytes = anchoredCount * sizeof(State);
    Q_ASSERT(anchor >= firstAnchor && anchor <= lastAnchor
             && all.size() == (lastAnchor - firstAnchor + 1) * bytes);
    std::vector<State> states(anchoredCount);
    std::memcpy(static_cast<void *>(states.data()),
                all.constData() + (anchor - firstAnchor) * bytes, bytes);
    return states;
}

Segments integrateFromAnchor(const Ephemeris &system, int anchor)
{
    constexpr int steps = 2 * halfSpanSteps;
    const Time start = builtInEpoch.plusDays(anchor * anchorDays);
    Segments span{{}, std::vector<double>(steps * anchoredCount * termsOfBody)};
    for (int step = 0; step <= steps; ++step)
        span.boundaries.push_back(start.days() + step * anchoredStepDays);

    AnchoredStepper early(system, anchor, anchoredStepDays);
    AnchoredStepper late(system, anchor + 1, -anchoredStepDays);
    const glm::dvec3 pole = earthPole(start.plusDays(anchorDays / 2));
    for (int step = 0; step < halfSpanSteps; ++step)
        early.step(pole, termsOf(span, step, 0));
    for (int step = steps - 1; step >= halfSpanSteps; --step)
        late.step(pole, termsOf(span, step, 0));

    const std::vector<State> &middle = early.states();
    const auto missOf = [&](std::size_t body) { return late.states()[body] - middle[body]; };
    for (std::size_t body = 0; body < anchoredCount; ++body) {
        const std::size_t carrier = body == MoonIndex ? EarthIndex : body;
        spreadMiss(span, body, missOf(carrier),
                   body == SunIndex ? halfSpanSteps : stepsOfARadian(middle[carrier]));
    }
    spreadMiss(span, MoonIndex, missOf(MoonIndex) - missOf(EarthIndex),
               stepsOfARadian(middle[MoonIndex] - middle[EarthIndex]));
    // The second derivative of the Sun's cubics.
    const State miss = missOf(SunIndex);
    for (int step = 0; step < steps; ++step) {
        const double fromMiddle = (step + 0.5) / steps - 0.5;
        span.commonPulls.push_back(miss.velocity / anchorDays
                                   - 12 * fromMiddle / (anchorDays * anchorDays) * miss.position);
    }
    return span;
}

} // namespace tellurion
