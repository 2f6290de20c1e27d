#include "core/sky/sky_grid.h"

#include "core/sky/figures.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

/// In seconds, of arc or of time.
int gridStepAbove(double seconds, std::initializer_list<int> steps)
{
    return *std::lower_bound(steps.begin(), steps.end() - 1, seconds);
}

/// Without the parts that the step makes needless.
QString gridLabel(int seconds, int step, const std::array<const char *, 3> &units)
{
    QString text = QString::number(seconds / 3600) + units[0];
    if (step < 3600)
        text += QString::asprintf(" %02d", seconds / 60 % 60) + units[1];
    return step < 60 ? text + QString::asprintf(" %02d", seconds % 60) + units[2] : text;
}

} // namespace

glm::dvec3 SkyGridLine::directionAt(double fraction) const
{
    const glm::dvec2 place = glm::mix(from, to, fraction);
    return directionOf(place.x, place.y);
}

std::vector<SkyGridLine> skyGridAbout(glm::dvec2 centre, double radiusDegrees)
{
    constexpr int day = 86400;
    const double halfWidth = std::abs(centre.y) + radiusDegrees >= 90
                                 ? 180
                                 : glm::degrees(std::asin(std::sin(glm::radians(radiusDegrees))
                                                          / std::cos(glm::radians(centre.y))));
    const int decStep = gridStepAbove(
        radiusDegrees * 900, {30, 60, 120, 300, 600, 1200, 1800, 3600, 7200, 18000, 36000, 54000});
    const int raStep = gridStepAbove(halfWidth * 60,
                                     {2, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 1800, 3600, 7200});
    const glm::dvec2 step(raStep / 240.0, decStep / 3600.0);
    const double highest = 90 - step.y; // meridians would crowd the pole
    const glm::dvec2 low(centre.x - halfWidth, std::max(centre.y - radiusDegrees, -highest));
    const glm::dvec2 high(centre.x + halfWidth, std::min(centre.y + radiusDegrees, highest));
    // Labels stand between the lines that cross theirs.
    glm::dvec2 middle = (glm::floor(centre / step) + 0.5) * step;
    middle.y = std::clamp(middle.y, step.y * 1.5 - 90, 90 - step.y * 1.5);

    std::vector<SkyGridLine> lines;
    for (int i = int(std::ceil(low.y / step.y - 1e-9)); i * step.y <= high.y + 1e-9; ++i) {
        const double dec = i * step.y;
        lines.push_back({{low.x, dec},
                         {high.x, dec},
                         (i < 0   ? "−"
                          : i > 0 ? "+"
                                  : "")
                             + gridLabel(std::abs(i) * decStep, decStep, {"°", "′", "″"}),
                         directionOf(middle.x, dec)});
    }
    for (int i = int(std::ceil(low.x / step.x)); i * step.x < high.x; ++i) {
        const double ra = i * step.x;
        lines.push_back({{ra, low.y},
                         {ra, high.y},
                         gridLabel((i * raStep + day) % day, raStep, {"h", "m", "s"}),
                         directionOf(ra, middle.y)});
    }
    return lines;
}

} // namespace tellurion
