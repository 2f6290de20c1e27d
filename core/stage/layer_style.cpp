#include "core/stage/layer_style.h"

#include "core/geodata/raster.h"
#include "core/stage/map_camera.h"

#include <algorithm>

namespace tellurion {

ValuesStyle::ValuesStyle(const Values &values, const Settings &layer)
    : ValuesStyle(values.quantity, {values.grid().minMetres(), values.grid().maxMetres()}, layer)
{
}

ValuesStyle::ValuesStyle(const Quantity &quantity, Interval extremes, const Settings &layer)
    : title(layer[setting::layerTitle].value_or(quantity.label())),
      classes(quantity.coloring.classes)
{
    const Coloring &own = quantity.coloring;
    std::optional<Interval> range =
        classes.isEmpty() ? layer[setting::layerColorRange] : std::nullopt;
    range = range ? range : own.range;
    std::tie(low, high) = range.value_or(extremes);
    isLog = layer[setting::layerScale] == Scale::Log && high > 0 && classes.isEmpty();
    if (isLog && low <= 0)
        low = high / 1000;
    // A change, which goes well to both sides of nothing.
    const bool diverges = range ? low == -high : std::min(-low, high) > 0.2 * std::max(-low, high);
    const QString name = mapName = !layer.isAuto(setting::layerColorMap)
                                       ? layer[setting::layerColorMap].text
                                   : ColorMap::names().contains(own.colorMap) ? own.colorMap
                                   : diverges                                 ? "vik"
                                                                              : "viridis";
    const ColorMap map = colors = ColorMap::named(name);
    if ((name == "vik" || name == "change") && !range && low < 0 && high > 0)
        low = -(high = std::max(-low, high));
    if (low >= high)
        high = low + std::max(1.0, std::abs(low));
    // No change must never look like a gain or a loss, whatever the range.
    const bool hasMiddle = name == "change" && !isLog;
    if (const double reach = 2 * std::max(-low, high); hasMiddle && low != -high)
        colors = map.part(0.5 + low / reach, 0.5 + high / reach);
    for (int i = 0; i < ColorMap::size && name == own.colorMap; ++i) {
        if (std::abs(valueAt((i + 0.5) / ColorMap::size)) < own.noise)
            colors.colors[i] = map.at(hasMiddle ? 0.5 : low / (low - high));
    }
    if (layer[setting::layerReverse])
        std::ranges::reverse(colors.colors);
}

double ValuesStyle::valueAt(double share) const
{
    return isLog ? low * std::pow(high / low, share) : std::lerp(low, high, share);
}

int swipedLayerOf(const Scene &scene, int view)
{
    if (!scene.view(view).settings[setting::viewSwipe] || scene.view(view).showsOrbits())
        return 0;
    // No terrain: where two overlap the higher one shows, whatever name the divider would bear.
    int top = 0;
    for (const Dataset *dataset : scene.shownIn(view)) {
        if (dataset->as<Values>() || dataset->as<Image>()
            || (dataset->recipe && dataset->recipe->operation == "viewshed"))
            top = dataset->id;
    }
    return top;
}

bool isShaded(const Settings &layer, const View &view, bool isRead)
{
    const Shaded choice = layer[setting::layerShaded];
    return choice == Shaded::Auto ? !(isRead && isMap(view)) : choice == Shaded::On;
}

void greyTerrainUnderValues(Scene &scene)
{
    if (scene.settings[setting::terrainColorBy] == ColorBy::Height
        && scene.settings.isAuto(setting::terrainColorMap))
        scene.settings.set(setting::terrainColorBy, ColorBy::None);
}

Rgb colorOfVectors(const Scene &scene, const Dataset &dataset)
{
    static constexpr std::array<std::uint32_t, 5> palette{0xd7191c, 0x0b4fd0, 0x111111, 0xf07c00,
                                                          0xa01fc0};
    const auto before = std::ranges::count_if(scene.datasets, [&](const Dataset &other) {
        return other.as<Vectors>() && other.id < dataset.id;
    });
    return dataset.settings[setting::layerColor].value_or(
        Rgb(palette[std::size_t(before) % palette.size()]));
}

} // namespace tellurion
