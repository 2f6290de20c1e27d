#include "core/settings/color_map.h"

#include "core/base/resources.h"
#include <cmath>

#include <glm/common.hpp>

#include <algorithm>

namespace tellurion {

QStringList ColorMap::names()
{
    return {"relief",  "oleron", "batlow", "bilbao", "lipari", "lajolla", "viridis",
            "cividis", "grayC",  "vik",    "romaO",  "change", "sight"};
}

ColorMap ColorMap::named(const QString &name)
{
    ColorMap map;
    if (name == "change" || name == "sight") {
        const ColorMap vik = named("vik");
        for (int i = 0; i < size; ++i) {
            // Colour comes early, so that a thin deposit shows beside a deep crater.
            const double side = 2.0 * i / (size - 1) - 1;
            map.colors[i] =
                name == "change"
                    ? vik.at(0.5 - 0.43 * std::copysign(std::pow(std::abs(side), 0.6), side))
                    : glm::mix(glm::vec3(0.45, 0.5, 0.58), glm::vec3(1, 0.82, 0.25),
                               float(i) / (size - 1));
        }
        return map;
    }
    const QByteArray bytes =
        QByteArray::fromHex(embeddedFile("resources/colormaps/" + name + ".txt"));
    Q_ASSERT(bytes.size() == 3 * qsizetype(size));
    for (int i = 0; i < 3 * size; ++i)
        map.colors[i / 3][i % 3] = float(quint8(bytes[i])) / 255;
    return map;
}

glm::vec3 ColorMap::at(double fraction) const
{
    const double place = (fraction > 0 ? std::min(fraction, 1.0) : 0) * (size - 1);
    const int below = std::min(int(place), size - 2);
    return glm::mix(colors[below], colors[below + 1], float(place - below));
}

ColorMap ColorMap::part(double from, double to) const
{
    ColorMap map;
    for (int i = 0; i < size; ++i)
        map.colors[i] = at(from + (to - from) * i / (size - 1));
    return map;
}

} // namespace tellurion
