#include "core/settings/terrain_style.h"

#include "core/base/ticks.h"
#include "core/settings/layer_settings.h"
#include "core/settings/settings.h"
#include "core/terrain/terrain.h"

#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

QString chosenMap(const Settings &settings, const QString &automatic)
{
    const auto key =
        settings.isAuto(setting::layerColorMap) ? setting::terrainColorMap : setting::layerColorMap;
    return settings.isAuto(key) ? automatic : settings[key].text;
}

bool hasSeaAndLand(const QString &mapName)
{
    return mapName == "relief" || mapName == "oleron";
}

ColorMap seaOf(const QString &mapName)
{
    return ColorMap::named(mapName).part(0, 127.0 / 255);
}

/// The whole map, or the land of one that has a sea.
ColorMap landOf(const QString &mapName)
{
    return ColorMap::named(mapName).part(hasSeaAndLand(mapName) ? 128.0 / 255 : 0, 1);
}

/// From dark rock through rust and ochre to pale dust, ever lighter.
ColorMap marsColors()
{
    const std::array<glm::vec3, 5> stops{{{0.24, 0.17, 0.14},
                                          {0.55, 0.32, 0.2},
                                          {0.79, 0.53, 0.33},
                                          {0.91, 0.75, 0.55},
                                          {1, 0.96, 0.89}}};
    ColorMap map;
    for (int i = 0; i < ColorMap::size; ++i) {
        const auto [stop, rest] = std::div(i * int(stops.size() - 1), ColorMap::size);
        map.colors[i] = glm::mix(stops[stop], stops[stop + 1], float(rest) / ColorMap::size);
    }
    return map;
}

/// Continents, and Mars, lie mostly low under a few summits, so low ground gets more of the
/// colours.
ColorMap favourLowland(const ColorMap &map)
{
    ColorMap bent;
    for (int i = 0; i < ColorMap::size; ++i)
        bent.colors[i] = map.at(std::pow(double(i) / (ColorMap::size - 1), 0.62));
    return bent;
}

} // namespace

TerrainStyle::TerrainStyle(const Settings &settings, std::span<const Terrain *const> terrains,
                           double steepness)
    : colorBy(settings[setting::terrainColorBy]), low(std::numeric_limits<double>::max()),
      high(-low), title(settings[setting::layerTitle])
{
    int topLevel = 1;
    for (const Terrain *terrain : terrains) {
        topLevel = std::max(topLevel, terrain->layout().topLevel());
        if (terrain->missingFraction() < 1) {
            low = std::min(low, terrain->minMetres());
            high = std::max(high, terrain->maxMetres());
        }
    }
    if (low >= high) {
        const double level = low > high ? 0 : low;
        low = level == 0 ? 0 : level - 1;
        high = level + 1;
    }
    contourIntervalMetres = settings[setting::terrainContours];
    if (settings.isAuto(setting::terrainContours))
        contourIntervalMetres = roundDownToNice((high - low) / 15);

    const auto useRamp = [&](const ColorMap &map, double end) {
        below = above = map;
        low = hinge = 0;
        high = end;
    };
    switch (colorBy) {
    case ColorBy::Height:
        colorHeights(settings, *terrains.front());
        if (settings[setting::layerReverse]) {
            below = hinge == low ? above.part(1, 1) : below.part(1, 0);
            above = above.part(1, 0);
        }
        break;
    case ColorBy::Slope: {
        const QString name = chosenMap(settings, "");
        const double steepest = glm::degrees(std::atan(std::clamp(5 * steepness, 1e-4, 2.0)));
        const double step = roundDownToNice(steepest / 4);
        useRamp(name.isEmpty() ? ColorMap::named("lajolla").part(1, 0.15) : landOf(name),
                step * std::round(steepest / step));
        std::tie(low, high) = settings[setting::terrainSlopeRange].value_or(Interval(low, high));
        hinge = low;
        break;
    }
    case ColorBy::Aspect:
        useRamp(landOf(chosenMap(settings, "romaO")), 360);
        break;
    case ColorBy::Level:
        useRamp(ColorMap::named("viridis").part(1, 0.1), topLevel);
        break;
    case ColorBy::None:
        useRamp(ColorMap::named("grayC").part(0.8, 0.8), 1);
        break;
    }
}

void TerrainStyle::colorHeights(const Settings &settings, const Terrain &first)
{
    const QString &body = first.georeference().body;
    const bool hasOceans = body == "Earth" || body.isEmpty();
    const QString name = mapName = chosenMap(settings, hasOceans ? "relief" : "grayC");
    const auto range =
        settings[settings.isAuto(setting::layerColorRange) ? setting::terrainColorRange
                                                           : setting::layerColorRange];
    if (range)
        std::tie(low, high) = *range;

    std::optional<double> seaLevel = settings[setting::terrainSeaLevel];
    if (settings.isAuto(setting::terrainSeaLevel) && hasSeaAndLand(name))
        seaLevel = 0;
    below = seaOf(hasSeaAndLand(name) ? name : "relief");
    above = landOf(name);
    if (!hasOceans && chosenMap(settings, "").isEmpty())
        above = body == "Mars" ? marsColors() : above.part(0.4, 0.9);
    if (body == "Mars" && !range && chosenMap(settings, "").isEmpty())
        above = favourLowland(above);
    hinge = std::clamp(seaLevel.value_or(low), low, high);
    // Ground at exactly the sea's level is sea, as in SRTM.
    if (hinge == low)
        below = seaLevel == low ? below.part(1, 1) : above.part(0, 0);
    else if (hinge == high && seaLevel != high)
        above = below.part(1, 1);
    else if (!range && name == "relief")
        above = favourLowland(above);
}

bool TerrainStyle::isOwnStyle(const Settings &layer)
{
    return !layer.isAuto(setting::layerColorMap) || !layer.isAuto(setting::layerColorRange)
           || layer[setting::layerReverse] || layer[setting::layerTitle];
}

glm::vec3 TerrainStyle::colorOf(double value) const
{
    return value < hinge ? below.at((value - low) / (hinge - low))
                         : above.at((value - hinge) / (high - hinge));
}

std::vector<double> typicalSlopes(const Terrain &terrain)
{
    const CellSize cell = middleCellOf(terrain.description());
    const TerrainLayout &layout = terrain.layout();
    std::vector<double> slopes;
    for (int level = 0; level <= layout.topLevel(); ++level) {
        const TerrainLayout::Level &nodes = layout.levels[level];
        double relief = 0;
        double count = 0;
        for (const TerrainNode &node :
             std::span(terrain.summary().nodes)
                 .subspan(nodes.firstNode, std::size_t(nodes.nodesX) * nodes.nodesY)) {
            if ((node.flags & TerrainNode::Empty) == 0) {
                relief += double(node.highMetres) - node.lowMetres;
                ++count;
            }
        }
        const double width = std::min(patchCells << level, std::max(layout.cellsX, layout.cellsY))
                             * (cell.columnMetres + cell.rowMetres) / 2;
        slopes.push_back(relief / std::max(count, 1.0) / width);
    }
    return slopes;
}

double shadingFactor(const Settings &settings, double drawnSlope)
{
    // Hills as steep as this read well as they are.
    constexpr double legibleSlope = 0.2;
    return settings[setting::terrainShading].value_or(
        std::clamp(legibleSlope / std::max(drawnSlope, 1e-9), 1.0, 100.0));
}

} // namespace tellurion
