// Gauss-Legendre collocation of order 16 on the host (Hairer, Lubich and Wanner, Geometric
// Numerical Integration, II.1).
#pragma once

#include "core/base/vector_clones.h"
#include "core/orbits/ephemeris.h"

#include <bit>
#include <cmath>

// The tables are shared with the kernels, in whose language they are written.
#define CONSTANT [[maybe_unused]] constexpr
#include "core/orbits/collocation_table.h"
#undef CONSTANT

// Every function that returns a wide vector is inlined, so its calling convention is never used.
#pragma GCC diagnostic ignored "-Wpsabi"

namespace tellurion {

inline constexpr int nodeCount = 8;

/// One number at each node of a collocation step. GCC would keep a single vector of eight in
/// memory, unless the processor has AVX-512.
struct alignas(32) NodeValues {
    using Half = double __attribute__((vector_size(32)));

    Half low = {};
    Half high = {};

    NodeValues() = default;
    [[gnu::always_inline]] NodeValues(const Half &low, const Half &high) : low(low), high(high) {}
    // NOLINTNEXTLINE(google-explicit-constructor): formulas mix it with numbers
    [[gnu::always_inline]] NodeValues(double value) : low(value - Half{}), high(low) {}

    [[gnu::always_inline]] double operator[](int node) const
    {
        return node < 4 ? low[node] : high[node - 4];
    }
    void set(int node, double value) { (node < 4 ? low : high)[node % 4] = value; }
};

#define DEFINE_NODE_OPERATOR(sign)                                                                 \
    [[gnu::always_inline]] inline NodeValues operator sign(const NodeValues &a,                    \
                                                           const NodeValues &b)                    \
    {                                                                                              \
        return {a.low sign b.low, a.high sign b.high};                                             \
    }
DEFINE_NODE_OPERATOR(+)
DEFINE_NODE_OPERATOR(-)
DEFINE_NODE_OPERATOR(*)
DEFINE_NODE_OPERATOR(/)
#undef DEFINE_NODE_OPERATOR

[[gnu::always_inline]] inline void operator+=(NodeValues &sum, const NodeValues &more)
{
    sum = sum + more;
}

/// The nodes, as fractions of a step.
[[gnu::always_inline]] inline NodeValues nodeFractions()
{
    return std::bit_cast<NodeValues>(gaussNodes);
}

struct NodeVector {
    NodeValues axis[3] = {};
};

/// One vector for each massive body.
using NodeVectors = std::vector<NodeVector>;

[[gnu::always_inline]] inline NodeValues dotAtNodes(const NodeVector &a, const NodeVector &b)
{
    return a.axis[0] * b.axis[0] + a.axis[1] * b.axis[1] + a.axis[2] * b.axis[2];
}

[[gnu::always_inline]] inline NodeVector operator-(const NodeVector &a, const NodeVector &b)
{
    return {{a.axis[0] - b.axis[0], a.axis[1] - b.axis[1], a.axis[2] - b.axis[2]}};
}

[[gnu::always_inline]] inline void addScaled(NodeVector &sum, const NodeValues &factor,
                                             const NodeVector &vector)
{
    sum.axis[0] += factor * vector.axis[0];
    sum.axis[1] += factor * vector.axis[1];
    sum.axis[2] += factor * vector.axis[2];
}

[[gnu::always_inline]] inline NodeValues inverseLength(const NodeVector &vector)
{
    NodeValues length = dotAtNodes(vector, vector);
    for (int node = 0; node < nodeCount / 2; ++node) {
        length.low[node] = std::sqrt(length.low[node]);
        length.high[node] = std::sqrt(length.high[node]);
    }
    return 1 / length;
}

[[gnu::always_inline]] inline glm::dvec3 atNode(const NodeVector &values, int node)
{
    return {values.axis[0][node], values.axis[1][node], values.axis[2][node]};
}

/// Eight weighted sums of the values at the nodes.
class NodeMatrix {
public:
    /// Up to eight rows of weights, each times `scale`.
    NodeMatrix(std::span<const double[nodeCount]> rows, double scale)
    {
        for (std::size_t row = 0; row < rows.size(); ++row) {
            for (int node = 0; node < nodeCount; ++node)
                m_columns[node].set(int(row), scale * rows[row][node]);
        }
    }

    [[gnu::always_inline]] void addProduct(const NodeVector &values, NodeVector &sum) const
    {
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            NodeValues product = m_columns[0] * values.axis[axis][0];
#pragma GCC unroll 7
            for (int node = 1; node < nodeCount; ++node)
                product += m_columns[node] * values.axis[axis][node];
            sum.axis[axis] += product;
        }
    }

private:
    NodeValues m_columns[nodeCount] = {};
};

/// Writes a solved step's polynomials, as a segment of Segments in the direction of time, and moves
/// `states` to its end.
void finishStep(double days, const NodeVectors &accelerations, std::span<State> states,
                double *coefficients);

} // namespace tellurion
