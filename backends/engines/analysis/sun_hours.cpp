#include "backends/engines/analysis/sun_hours.h"

#include "backends/engines/analysis/horizon_block.h"
#include "core/sky/solar_day.h"

namespace tellurion {

SunHoursSummary countSunHours(const Analysis &analysis, const Terrain &terrain,
                              const GridWindow &window, const SolarDay &day, const ResultSink &sink,
                              std::span<const std::shared_ptr<const Terrain>> far)
{
    // The Sun's parallax is under 0.01° on every planet.
    constexpr double distanceMetres = 1e15;
    std::vector<glm::dvec3> positions = day.sunDirections;
    for (glm::dvec3 &position : positions)
        position *= distanceMetres;
    HorizonBlock block(analysis, {terrain, far});
    ScratchBuffer suns;
    const auto work = [&](std::span<const ScratchBuffer> results) {
        if (block.setup().firstCell == 0)
            suns.assign(analysis, block.targetsAt(positions));
        block.launch("timeSunlight", block.setup().cells, double(positions.size()), *suns,
                     int(positions.size()), float(day.intervalHours), *results[0]);
    };
    const ValueSummary hours =
        block.map(window, 1, cellsPerBatchOn(analysis.device), "Following the Sun", work, sink)[0];
    if (hours.areaSquareMetres <= 0)
        return {NAN, NAN, NAN};
    return {hours.mean(), hours.lowest, hours.highest};
}

} // namespace tellurion
