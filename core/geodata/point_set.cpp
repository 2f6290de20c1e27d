#include "core/geodata/point_set.h"

#include "core/base/error.h"

#include <QStringList>

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

template<typename Number>
std::pair<double, double> extremesAmong(const std::vector<Number> &numbers)
{
    using Ends = std::pair<Number, Number>;
    return tbb::parallel_reduce(
        tbb::blocked_range<std::size_t>(0, numbers.size(), 1 << 16), Ends(INFINITY, -INFINITY),
        [&](const auto &range, Ends ends) {
            for (std::size_t i = range.begin(); i < range.end(); ++i)
                ends = {std::min(ends.first, numbers[i]), std::max(ends.second, numbers[i])};
            return ends;
        },
        [](Ends a, Ends b) {
            return Ends(std::min(a.first, b.first), std::max(a.second, b.second));
        });
}

struct NoTiles : TileStore {
    void read(TileKey, std::span<float> heights) const override { std::ranges::fill(heights, NAN); }
};

std::shared_ptr<const Terrain> frameOf(const PointSet &points, Georeference place)
{
    constexpr int side = 64;
    const MapBounds &box = points.bounds;
    const glm::dvec2 middle((box.west + box.east) / 2, (box.south + box.north) / 2);
    glm::dvec2 size = 1.08 * glm::dvec2(box.east - box.west, box.north - box.south);
    // A single track, or a single point, still needs a map about it.
    size = glm::max(size, std::max({size.x / 3, size.y / 3, place.isDegrees ? 1e-4 : 1.0}));
    double north = middle.y + size.y / 2;
    if (place.isDegrees) {
        north = std::min(north, 90.0);
        size = {std::min(size.x, 360.0), std::min(size.y, north + 90)};
    }
    place.columnStep = {size.x / side, 0};
    place.rowStep = {0, -size.y / side};
    place.origin = {middle.x - size.x / 2 + size.x / side / 2, north - size.y / side / 2};

    const GridDescription grid{points.name, side, side, place, {}};
    TerrainSummary summary =
        Terrain::inMemory(grid, std::vector<float>(std::size_t(side) * side, NAN))->summary();
    if (points.hasHeights)
        std::tie(summary.minMetres, summary.maxMetres) = points.columns.front().range;
    return std::make_shared<Terrain>(grid, std::move(summary), std::make_unique<NoTiles>());
}

} // namespace

std::pair<double, double> extremesOf(const std::vector<double> &numbers)
{
    return extremesAmong(numbers);
}

std::pair<double, double> extremesOf(const std::vector<float> &numbers)
{
    return extremesAmong(numbers);
}

std::shared_ptr<const PointSet> PointSet::of(PointSet points, Georeference place)
{
    std::tie(points.bounds.west, points.bounds.east) = extremesOf(points.x);
    std::tie(points.bounds.south, points.bounds.north) = extremesOf(points.y);
    for (Column &column : points.columns)
        column.range = extremesOf(column.values);
    std::erase_if(points.columns,
                  [](const Column &one) { return one.range.first > one.range.second; });
    points.frame = frameOf(points, std::move(place));
    return std::make_shared<const PointSet>(std::move(points));
}

const PointSet::Column &PointSet::column(const std::optional<QString> &wanted) const
{
    QStringList names;
    for (const Column &one : columns) {
        if (!wanted || names.emplace_back(one.name).compare(*wanted, Qt::CaseInsensitive) == 0)
            return one;
    }
    throw Error(QString("%1 has no column \"%2\". It has: %3.")
                    .arg(name, wanted.value_or(QString()), names.join(", ")));
}

} // namespace tellurion
