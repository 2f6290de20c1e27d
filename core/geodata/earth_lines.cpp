#include "core/geodata/earth_lines.h"

#include "core/base/error.h"
#include "core/base/resources.h"
#include "core/base/ticks.h"
#include "core/geodata/projected_vectors.h"
#include "core/terrain/grid_mapping.h"

#include <cmath>

namespace tellurion {
namespace {

/// tools/generate_earth_lines.py gives the format.
Vectors embeddedLines(const QString &name)
{
    Vectors lines{"the Earth's " + name, lonLatCrsOn({})};
    for (const QByteArray &line :
         embeddedFile("resources/earth/" + name + ".txt").trimmed().split('\n')) {
        const QList<QByteArray> steps = line.split(' ');
        std::vector<MapPoint> path;
        glm::ivec2 sum(0);
        for (qsizetype i = 0; i + 1 < steps.size(); i += 2) {
            sum += glm::ivec2(steps[i].toInt(), steps[i + 1].toInt());
            path.push_back({sum.x / 1000.0, sum.y / 1000.0});
        }
        lines.add(Vectors::Kind::Line, path);
    }
    return lines;
}

/// The longitudes and latitudes that a grid spans.
MapBox degreesOf(const GridDescription &grid)
{
    constexpr int steps = 16;
    const GridPlace place(grid);
    if (!place)
        throw Error(grid.name
                    + " has no place on a body, and so no graticule. Give it one with ⟦crs⟧.");
    const double middle = place.lonLatOf(centreOf(grid)).value_or(MapPoint()).x;
    MapBox box;
    for (int i = 0; i <= steps; ++i) {
        for (int j = 0; j <= steps; ++j) {
            if (const auto found = place.lonLatOf(
                    {double(grid.columns - 1) * i / steps, double(grid.rows - 1) * j / steps}))
                box.include({middle + std::remainder(found->x - middle, 360),
                             std::clamp(found->y, -90.0, 90.0)});
        }
    }
    if (box.high.x - box.low.x > 300)
        box = {{-180, box.low.y}, {180, box.high.y}};
    return box;
}

} // namespace

Vectors earthCoasts()
{
    return embeddedLines("coasts");
}

Vectors earthBorders()
{
    return embeddedLines("borders");
}

double roundDegreeStep(double spanDegrees, double count)
{
    const double step = 1.5 * spanDegrees / count;
    return step >= 30 ? 30 : step >= 15 ? 15 : roundDownToNice(step);
}

Vectors graticuleOver(const GridDescription &grid)
{
    const MapBox box = degreesOf(grid);
    const MapPoint step{roundDegreeStep(box.high.x - box.low.x, 5),
                        roundDegreeStep(box.high.y - box.low.y, 5)};
    const MapPoint first{std::floor(box.low.x / step.x), std::floor(box.low.y / step.y)};
    const MapPoint last{std::ceil(box.high.x / step.x), std::ceil(box.high.y / step.y)};
    Vectors lines{.name = "the graticule", .isDegrees = true};
    for (const bool isMeridian : {true, false}) {
        const auto across = isMeridian ? &MapPoint::x : &MapPoint::y;
        const auto along = isMeridian ? &MapPoint::y : &MapPoint::x;
        for (double line = first.*across; line <= last.*across; ++line) {
            std::vector<MapPoint> path;
            for (double node = first.*along; node <= last.*along; node += 1.0 / 16) {
                MapPoint &point = path.emplace_back();
                point.*across = line * step.*across;
                point.*along = node * step.*along;
                point.y = std::clamp(point.y, -90.0, 90.0);
            }
            if (isMeridian || std::abs(path.front().y) < 90)
                lines.add(Vectors::Kind::Line, path);
        }
    }
    return lines;
}

} // namespace tellurion
