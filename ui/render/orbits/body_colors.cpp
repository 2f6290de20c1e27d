#include "ui/render/orbits/body_colors.h"

#include "core/settings/color_map.h"
#include "ui/render/overlay.h"

#include <glm/packing.hpp>

namespace tellurion {
namespace {

constexpr std::array<QRgb, OrbitClassCount> classColorsOnDark{
    0xff6b57, 0xf5b050, 0x86b4f0, 0xe58ae8, 0x6fe0a0, 0xe6dc6a, 0xa593ff, 0x7fdfe6};
constexpr std::array<QRgb, OrbitClassCount> classColorsOnLight{
    0xd62f1e, 0xd98200, 0x3767b0, 0xb135b5, 0x11904f, 0x8f8400, 0x6545d6, 0x00909e};

std::uint32_t packed(const glm::vec3 &channels)
{
    return glm::packUnorm4x8(glm::vec4(channels, 0));
}

QColor unpacked(std::uint32_t color)
{
    return colorOf(glm::unpackUnorm4x8(color));
}

BodyPalette makePalette(bool isDark)
{
    // Without the end of the map that would sink into the background.
    const ColorMap ramp = ColorMap::named("viridis").part(isDark ? 0.22 : 0, isDark ? 1 : 0.86);
    BodyPalette palette{};
    for (int entry = 0; entry < PaletteRampSize; ++entry)
        palette[entry] = packed(ramp.colors[entry]);
    for (int index = 0; index < OrbitClassCount; ++index) {
        palette[PaletteRampSize + index] =
            packed(channelsOf((isDark ? classColorsOnDark : classColorsOnLight)[index]));
    }
    palette[PaletteUnknown] = packed(glm::vec3(0.55F));
    return palette;
}

} // namespace

BodyPalette bodyPalette(bool isDark)
{
    static const std::array palettes{makePalette(false), makePalette(true)};
    return palettes[isDark ? 1 : 0];
}

void paintBodyLegend(Overlay &overlay, const BodyStyle &style, unsigned classes, bool isDark)
{
    const BodyPalette palette = bodyPalette(isDark);
    if (style.colorBy) {
        QList<QColor> colors;
        for (int entry = 0; entry < PaletteRampSize; entry += 15)
            colors << unpacked(palette[entry]);
        overlay.colorBar({quantityTitles()[*style.colorBy], colors, style.colorRange.first,
                          style.colorRange.second});
        return;
    }
    Overlay::Entries entries;
    for (int index = 0; index < OrbitClassCount; ++index) {
        if (classes & (1U << index))
            entries.append({unpacked(palette[PaletteRampSize + index]), orbitClassTitles()[index]});
    }
    if (!entries.isEmpty())
        overlay.key("Orbit class", entries);
}

glm::vec3 pinnedInk(std::size_t place, bool isDark)
{
    constexpr std::array<QRgb, 8> onDark{0x5fe3b0, 0xf08ae0, 0xc8e85a, 0xff8a5c,
                                         0x5fdcf0, 0xb79cff, 0xff7d98, 0xf2f2f2};
    constexpr std::array<QRgb, 8> onLight{0x0a8a5c, 0xb02aa0, 0x6f8500, 0xd1440f,
                                          0x00869e, 0x6a3fd8, 0xd01c4c, 0x303030};
    return channelsOf((isDark ? onDark : onLight)[place % onDark.size()]);
}

glm::vec3 channelsOf(QRgb color)
{
    return glm::vec3(qRed(color), qGreen(color), qBlue(color)) / 255.0F;
}

QColor colorOf(const glm::vec3 &channels)
{
    return QColor::fromRgbF(channels.r, channels.g, channels.b);
}

} // namespace tellurion
