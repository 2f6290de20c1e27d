#include "core/orbits/node_vectors.h"

#include <cstring>

namespace tellurion {

WITH_AND_WITHOUT_AVX2 void finishStep(double days, const NodeVectors &accelerations,
                                      std::span<State> states, double *coefficients)
{
    // The ten powers, then the end's position and velocity.
    double rows[Segments::terms + 2][nodeCount];
    for (int node = 0; node < nodeCount; ++node) {
        for (int power = 0; power < Segments::terms; ++power)
            rows[power][node] = gaussPowers[power][node] * (days < 0 && power % 2 ? -1 : 1);
        rows[Segments::terms][node] = gaussEndPosition[node];
        rows[Segments::terms + 1][node] = gaussEndVelocity[node];
    }
    const NodeMatrix toLow({rows, nodeCount}, days * days);
    const NodeMatrix toHigh({rows + nodeCount, std::end(rows)}, days * days);
    for (std::size_t body = 0; body < states.size(); ++body) {
        NodeVector low;
        NodeVector high;
        toLow.addProduct(accelerations[body], low);
        toHigh.addProduct(accelerations[body], high);
        auto &[position, velocity] = states[body];
        for (int axis = 0; axis < 3; ++axis, coefficients += Segments::terms) {
            std::memcpy(coefficients, &low.axis[axis], sizeof(NodeValues));
            coefficients[0] += position[axis] + days / 2 * velocity[axis];
            coefficients[1] += std::abs(days) / 2 * velocity[axis];
            coefficients[8] = high.axis[axis][0];
            coefficients[9] = high.axis[axis][1];
            position[axis] += days * velocity[axis] + high.axis[axis][2];
            velocity[axis] += high.axis[axis][3] / days;
        }
    }
}

} // namespace tellurion
