#include "backends/engines/orbit_view/body_viewer.h"

#include "core/orbits/solar_system.h"
#include "core/stage/stage.h"

namespace tellurion {
namespace {

constexpr std::size_t densityBins = std::size_t{DensityColumns} * DensityRows;
constexpr int viewLanes = 256;

BodyEye eyeFor(const Pose &pose)
{
    BodyEye eye{};
    for (int axis = 0; axis < 3; ++axis) {
        eye.positionAu[axis] = pose.origin[axis] / metresPerAu;
        for (int k = 0; k < 3; ++k)
            eye.axes[3 * axis + k] = pose.rotation[axis][k] * metresPerAu;
    }
    return eye;
}

} // namespace

BodyViewer::BodyViewer(Device &device, Queue &queue, const SolarSystem &system)
    : m_sunGm(system.massive()[0].gm),
      m_traits(device.allocate(system.smallCount() * sizeof(BodyTraits))),
      m_palette(device.allocate(sizeof(BodyPalette))),
      m_results(device.allocate(2 * densityBins * sizeof(std::uint32_t)))
{
    device.prepare("placeBodies");
    std::vector<BodyTraits> traits;
    traits.reserve(system.smallCount());
    for (const std::uint32_t row : system.smallRows())
        traits.push_back(
            {system.catalogue().absoluteMagnitudes[row], system.catalogue().areComets[row]});
    queue.write(*m_traits, traits);
    queue.finish();
}

BodyFilter BodyViewer::filterFor(const ShownBodies &bodies) const
{
    const BodyStyle &style = bodies.style;
    BodyFilter filter{};
    for (int axis = 0; axis < 3; ++axis) {
        filter.sun[axis] = bodies.sun.position[axis];
        filter.sun[3 + axis] = bodies.sun.velocity[axis];
    }
    for (int quantity = 0; quantity < BodyQuantityCount; ++quantity) {
        if (const auto &range = style.ranges[quantity]) {
            filter.limited |= 1U << quantity;
            filter.low[quantity] = static_cast<float>(range->first);
            filter.high[quantity] = static_cast<float>(range->second);
        }
    }
    filter.inverseGm = static_cast<float>(1 / m_sunGm);
    filter.classes = style.classes;
    filter.isAtSemiMajorAxis = style.isAtSemiMajorAxis ? 1 : 0;
    filter.count = static_cast<unsigned>(bodies.states.count());
    filter.pitch = bodies.states.pitch();
    filter.colorBy = style.colorBy.value_or(BodyQuantityCount);
    const auto [low, high] = style.colorRange;
    filter.colorLow = static_cast<float>(low);
    filter.colorScale = static_cast<float>(double{PaletteRampSize} / std::max(high - low, 1e-12));
    return filter;
}

void BodyViewer::place(Queue &queue, const ShownBodies &bodies, const BodyPalette &palette,
                       const Pose &eye, Buffer &vertices)
{
    if (m_uploadedPalette != palette) {
        queue.write(*m_palette, 0, palette.data(), sizeof palette);
        m_uploadedPalette = palette;
    }
    queue.launch(
        Launch::over("placeBodies", bodies.states.count(), viewLanes),
        {bodies.states.buffer(), *m_traits, *m_palette, filterFor(bodies), eyeFor(eye), vertices});
}

unsigned BodyViewer::classesInView(Queue &queue, const ShownBodies &bodies, const Pose &eye,
                                   glm::dvec2 slopes)
{
    const std::size_t runs =
        (bodies.states.count() + BodiesPerClassSearch - 1) / BodiesPerClassSearch;
    queue.zero(*m_results, 0, OrbitClassCount * sizeof(std::uint32_t));
    queue.launch(Launch::over("findClassesInView", runs, 64),
                 {bodies.states.buffer(), *m_traits, filterFor(bodies), eyeFor(eye),
                  static_cast<float>(slopes.x), static_cast<float>(slopes.y), *m_results});
    const auto marks = queue.read<std::uint32_t>(*m_results, OrbitClassCount);
    unsigned classes = 0;
    for (int index = 0; index < OrbitClassCount; ++index)
        classes |= marks[index] << index;
    return classes;
}

std::optional<std::size_t> BodyViewer::pick(Queue &queue, const ShownBodies &bodies,
                                            const Pose &eye, glm::dvec2 ray, double reach)
{
    constexpr std::uint32_t nothing = ~0U;
    BodyFilter filter = filterFor(bodies);
    filter.count = std::min(filter.count, 1U << PickIndexBits);
    queue.write(*m_results, 0, &nothing, sizeof nothing);
    queue.launch(Launch::over("pickBody", filter.count, viewLanes),
                 {bodies.states.buffer(), *m_traits, filter, eyeFor(eye), static_cast<float>(ray.x),
                  static_cast<float>(ray.y), static_cast<float>(reach), *m_results});
    const std::uint32_t nearest = queue.read<std::uint32_t>(*m_results, 1).front();
    if (nearest == nothing)
        return {};
    return nearest & ((1U << PickIndexBits) - 1);
}

OrbitDensity BodyViewer::count(Queue &queue, const ShownBodies &bodies, const DensityRange &range)
{
    queue.zero(*m_results, 0, m_results->bytes());
    queue.launch(Launch::over("countOrbits", bodies.states.count(), viewLanes),
                 {bodies.states.buffer(), *m_traits, filterFor(bodies), range, *m_results});
    return {queue.read<std::uint32_t>(*m_results, densityBins),
            queue.read<std::uint32_t>(*m_results, densityBins, densityBins)};
}

} // namespace tellurion
