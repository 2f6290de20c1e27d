#include "core/measure/point_reading.h"

#include "core/measure/grid_windows.h"
#include "core/measure/ground_scale.h"
#include "core/terrain/terrain.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

using Neighbourhood = std::array<double, 9>;

Neighbourhood neighbourhoodOf(const Terrain &terrain, GridPoint sample)
{
    Neighbourhood heights{};
    for (int i = 0; i < int(heights.size()); ++i) {
        const auto [row, column] = std::div(i, 3);
        heights[i] =
            terrain.heightAtGrid({sample.column + column - 1, sample.row + row - 1}).value_or(NAN);
    }
    return heights;
}

/// The rise for one step `along`, over three lines that lie `across` apart. NaN if none has two
/// heights side by side.
double risePerStep(const Neighbourhood &heights, int along, int across)
{
    double rise = 0;
    double steps = 0;
    for (int line = 0; line < 3; ++line) {
        const double weight = line == 1 ? 2 : 1;
        for (int step = 0; step < 2; ++step) {
            const int from = line * across + step * along;
            if (const double change = heights[from + along] - heights[from]; !std::isnan(change)) {
                rise += weight * change;
                steps += weight;
            }
        }
    }
    return steps > 0 ? rise / steps : NAN;
}

} // namespace

PointReading readPoint(const Terrain &terrain, MapPoint point)
{
    const GridDescription &grid = terrain.description();
    const GridPoint place = placeInside(grid, point);
    PointReading reading{point, lonLatOf(grid, place), terrain.heightAtGrid(place), {}, {}, {}};
    if (!reading.heightMetres)
        return reading;

    const GridPoint sample = sampleNearest(grid, place);
    const Neighbourhood heights = neighbourhoodOf(terrain, sample);
    const glm::dvec2 rise(risePerStep(heights, 1, 3), risePerStep(heights, 3, 1));
    const auto gradientOn = [&](const glm::dmat2 &steps) {
        return glm::inverse(glm::transpose(steps)) * rise;
    };
    const auto aspectOn = [&](const glm::dmat2 &steps) {
        const glm::dvec2 gradient = gradientOn(steps);
        return std::fmod(glm::degrees(std::atan2(gradient.x, gradient.y)) + 180, 360);
    };
    const glm::dmat2 steps = GroundScale(grid).stepsAt(sample);
    const double steepness = glm::length(gradientOn(steps));
    if (std::isfinite(steepness))
        reading.slopeDegrees = glm::degrees(std::atan(steepness));
    if (!(reading.slopeDegrees > 0))
        return reading;
    const Georeference &g = grid.georeference;
    reading.aspectDegrees = aspectOn(g.isDegrees ? steps : g.steps());
    if (const double aspect = aspectOn(trueSteps(grid, sample)); std::isfinite(aspect))
        reading.trueAspectDegrees = aspect;
    return reading;
}

} // namespace tellurion
