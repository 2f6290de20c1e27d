#include "backends/engines/analysis/body_visibility.h"

#include <algorithm>
#include <numbers>

namespace tellurion {
namespace {

void traceBearings(const HorizonBlock &block, const Buffer &bearings, int count,
                   const Buffer &slopes)
{
    const std::size_t items = (count + HORIZON_RAYS_PER_ITEM - 1) / HORIZON_RAYS_PER_ITEM;
    block.launch("traceHorizons", items * block.setup().cells, 1, bearings, count, slopes);
}

/// The bearings of a table of horizons, each wanted only between the altitudes at which some
/// observer of the block may see the body there.
std::vector<HorizonBearing> bearingsFor(const std::vector<HorizonTarget> &targets,
                                        double spreadRadians)
{
    using std::numbers::pi;
    constexpr double binRadians = 2 * pi / double(HORIZON_BINS);
    std::vector<glm::dvec2> ranges(HORIZON_BINS, {pi, -pi});
    for (const HorizonTarget &target : targets) {
        const double altitude = std::atan2(target.z, std::hypot(target.x, target.y));
        const double spread = 1.1 * (spreadRadians + target.nearness) + 1e-3;
        const double aside = std::abs(altitude) + spread < pi / 2
                                 ? std::asin(std::sin(spread) / std::cos(altitude))
                                 : pi;
        const double azimuth = std::atan2(target.x, target.y) + 2 * pi;
        // The margin keeps a skyline that is cut off in one bin from bending that in the next.
        const double margin = spread + binRadians;
        for (int bin = int((azimuth - aside) / binRadians);
             bin <= int((azimuth + aside) / binRadians) + 1; ++bin) {
            glm::dvec2 &range = ranges[bin % HORIZON_BINS];
            range = {std::min(range.x, altitude - margin), std::max(range.y, altitude + margin)};
        }
    }
    std::vector<HorizonBearing> bearings = evenBearings(HORIZON_BINS);
    for (std::size_t bin = 0; bin < bearings.size(); ++bin) {
        const glm::dvec2 slopes = glm::tan(glm::clamp(ranges[bin], -1.57, 1.57));
        bearings[bin].floor = float(slopes.x);
        bearings[bin].ceiling = float(slopes.y);
    }
    return bearings;
}

} // namespace

std::vector<double> traceSkyline(const Analysis &analysis, const HorizonBlock &block,
                                 std::span<const double> azimuthsDegrees)
{
    std::vector<HorizonBearing> bearings;
    for (const double degrees : azimuthsDegrees)
        bearings.push_back(bearingAlong(glm::radians(degrees)));
    if (bearings.empty())
        return {};
    ScratchBuffer onDevice;
    ScratchBuffer slopes;
    traceBearings(block, onDevice.assign(analysis, bearings), int(bearings.size()),
                  slopes.reserve(analysis, bearings.size() * sizeof(float)));
    std::vector<double> altitudes;
    for (const float slope : analysis.queue.read<float>(*slopes, bearings.size()))
        altitudes.push_back(glm::degrees(std::atan(double(slope))));
    return altitudes;
}

std::vector<ValueSummary> mapVisibility(const Analysis &analysis, const HorizonScene &scene,
                                        const GridWindow &window, const BodyPath &path,
                                        const ResultSink &sink)
{
    // A ray that only asks "above or below?" is cheaper than one for the table.
    const auto dates = int(path.positions.size());
    const bool hasTable = dates > 2 * HORIZON_BINS;
    constexpr std::size_t bytesPerCell = HORIZON_BINS * sizeof(float);
    const DeviceInfo &device = analysis.device.info();
    const std::size_t tableBytes = std::min(device.memoryBytes / 8, device.largestBufferBytes);
    // On a CPU the table stays in the cache, whose sets a power of two would crowd.
    const auto tableCells =
        int(std::min<std::size_t>(device.isGpu ? 1 << 18 : 2000 * std::max(device.computeUnits, 1),
                                  tableBytes / bytesPerCell));

    HorizonBlock block(analysis, scene);
    ScratchBuffer targets;
    ScratchBuffer bearings;
    ScratchBuffer table;
    const auto work = [&](std::span<const ScratchBuffer> results) {
        const int cells = block.setup().cells;
        if (block.setup().firstCell == 0) {
            const std::vector<HorizonTarget> found = block.targetsAt(path.positions);
            targets.assign(analysis, found);
            table.reserve(analysis, (hasTable ? cells : 1) * bytesPerCell);
            if (hasTable)
                bearings.assign(analysis, bearingsFor(found, block.spreadRadians()));
        }
        if (hasTable)
            traceBearings(block, *bearings, HORIZON_BINS, *table);
        constexpr double lookUpsPerRay = 50;
        block.launch("followBody", cells, hasTable ? dates / lookUpsPerRay : dates, *targets, dates,
                     float(path.stepHours), float(path.spanHours), int(hasTable), *table,
                     *results[0], *results[1]);
    };
    return block.map(window, 2, hasTable ? tableCells : cellsPerBatchOn(analysis.device),
                     "Finding what the ground hides", work, sink);
}

} // namespace tellurion
