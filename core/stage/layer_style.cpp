#include "core/stage/layer_style.h"

#include "core/geodata/raster.h"
#include "core/stage/map_camera.h"

#include <algorithm>

namespace tellurion {

ValuesStyle::ValuesStyle(const Values &values, const Settings &layer)
    : title(layer[setting::layerTitle].value_or(values.quantity.label())),
      low(values.grid().minMetres()), high(values.grid().maxMetres())
{
    const std::optional<Interval> range = layer[setting::layerColorRange];
    if (range)
        std::tie(low, high) = *range;
    // A change, which goes well to both sides of nothing.
    const bool diverges = range ? low == -high : std::min(-low, high) > 0.2 * std::max(-low, high);
    const QString name = layer.isAuto(setting::layerColorMap) ? (diverges ? "vik" : "viridis")
                                                              : layer[setting::layerColorMap].text;
    colors = ColorMap::named(name);
    if (name == "vik" && !range && low < 0 && high > 0)
        low = -(high = std::max(-low, high));
    if (low >= high)
        high = low + std::max(1.0, std::abs(low));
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
