#include "core/settings/color_map.h"

#include "core/base/resources.h"

#include <glm/common.hpp>

#include <algorithm>

namespace tellurion {

QStringList ColorMap::names()
{
    return {"relief",  "oleron",  "batlow", "bilbao", "lipari", "lajolla",
            "viridis", "cividis", "grayC",  "vik",    "romaO"};
}

ColorMap ColorMap::named(const QString &name)
{
    const QByteArray bytes =
        QByteArray::fromHex(embeddedFile("resources/colormaps/" + name + ".txt"));
    Q_ASSERT(bytes.size() == 3 * qsizetype(size));
    ColorMap map;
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
