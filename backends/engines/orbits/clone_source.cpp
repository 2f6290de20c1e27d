#include "backends/engines/orbits/clone_source.h"

#include "backends/kernels/orbits/clones.h"
#include "core/orbits/constants.h"
#include "core/orbits/frames.h"

#include <cmath>

namespace tellurion {

static_assert(CloneParameters == Covariance::mostParameters);
static_assert(CloneCartesian == int(Covariance::Kind::Cartesian));

CloneSource::CloneSource(Device &device, Queue &queue, const Covariance &covariance,
                         const QString &name, std::uint32_t seed)
    : m_queue(queue), m_epoch(covariance.epoch),
      m_hasForces(covariance.force.acts() || !covariance.forceParameters.empty()),
      m_model(device.allocate(sizeof(CloneModel)))
{
    constexpr std::size_t elements = Covariance::elementCount;
    const std::size_t size = covariance.size();
    CloneModel model{{},
                     {},
                     std::cos(obliquityRadians),
                     std::sin(obliquityRadians),
                     int(covariance.kind),
                     int(size),
                     m_hasForces,
                     seed};
    std::ranges::copy(covariance.elements, model.nominal);
    for (std::size_t i = 0; i < NonGravitational::members.size(); ++i)
        model.nominal[elements + i] = covariance.force.*NonGravitational::members[i];
    const std::vector<double> factor = covariance.factor(name);
    for (std::size_t row = 0; row < size; ++row) {
        const std::size_t parameter =
            row < elements ? row : elements + covariance.forceParameters[row - elements];
        for (std::size_t draw = 0; draw < size; ++draw)
            model.factor[draw][parameter] = factor[row * size + draw];
    }
    queue.write(*m_model, 0, &model, sizeof model);
}

void CloneSource::draw(std::uint32_t first, std::uint32_t count, const State &sun,
                       StateBuffer &states, ForceRows &forces) const
{
    const auto &[x, v] = sun;
    m_queue.launch(Launch::over("drawClones", states.pitch()),
                   {*m_model, CentralBody{{x.x, x.y, x.z}, {v.x, v.y, v.z}, sunGm}, first, count,
                    states.buffer(), states.pitch(), *forces.buffer, forces.count});
}

} // namespace tellurion
