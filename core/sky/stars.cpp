#include "core/sky/stars.h"

#include "core/base/resources.h"
#include "core/sky/sky.h"
#include "core/terrain/figure.h"

namespace tellurion {

glm::dvec3 Star::directionAt(Time time) const
{
    return glm::normalize(direction + motion * time.days());
}

const std::vector<Star> &brightStars()
{
    static const std::vector<Star> all = [] {
        constexpr double daysSinceCatalogue = 8.75 * Time::daysPerYear;
        constexpr double radiansPerDay = glm::radians(1 / 3.6e6) / Time::daysPerYear;
        std::vector<Star> read;
        for (const QByteArray &line : embeddedFile("resources/sky/stars.txt").split('\n')) {
            const QByteArrayList cells = line.split(' ');
            if (cells.size() < 6 || line.startsWith('#'))
                continue;
            const glm::dmat3 axes = eastNorthUp({cells[0].toDouble(), cells[1].toDouble()});
            const glm::dvec3 motion =
                axes * glm::dvec3(cells[2].toDouble(), cells[3].toDouble(), 0) * radiansPerDay;
            read.push_back({axes[2] + motion * daysSinceCatalogue, motion, cells[4].toFloat(),
                            cells[5].toFloat(), QString::fromUtf8(cells.mid(6).join(' '))});
        }
        return read;
    }();
    return all;
}

} // namespace tellurion
