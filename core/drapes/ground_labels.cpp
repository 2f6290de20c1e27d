#include "core/drapes/ground_labels.h"

#include "core/base/task.h"

#include <algorithm>
#include <bit>
#include <map>

namespace tellurion {
namespace {

/// The middle of a line, or of the widest stretch across the middle of a ring.
MapPoint labelPlaceOf(const ProjectedVectors &projected, std::size_t index)
{
    const std::span<const MapPoint> points = projected.pointsOf(projected.parts[index]);
    if (!projected.parts[index].isRing()) {
        const MapPoint a = points[(points.size() - 1) / 2];
        const MapPoint b = points[points.size() / 2];
        return {(a.x + b.x) / 2, (a.y + b.y) / 2};
    }
    const double y = (projected.boxes[index].low.y + projected.boxes[index].high.y) / 2;
    std::vector<double> crossings;
    for (std::size_t i = 1; i < points.size(); ++i) {
        const MapPoint a = points[i - 1];
        const MapPoint b = points[i];
        if ((a.y < y) != (b.y < y))
            crossings.push_back(std::lerp(a.x, b.x, (y - a.y) / (b.y - a.y)));
    }
    std::ranges::sort(crossings);
    MapPoint best = points.front();
    double widest = 0;
    for (std::size_t i = 1; i < crossings.size(); i += 2) {
        if (const double width = crossings[i] - crossings[i - 1]; width > widest) {
            widest = width;
            best = {crossings[i] - width / 2, y};
        }
    }
    return best;
}

/// One tile of a pyramid's level. Places count its samples.
class ContourSearch {
public:
    ContourSearch(const Terrain &terrain, TileKey key, double interval)
        : m_heights(tileSamples), m_interval(interval)
    {
        terrain.readTile(key, m_heights);
    }

    struct Found {
        glm::dvec2 place{0};
        glm::dvec2 along{0};
        double height = 0;
        double cost = HUGE_VAL;
    };

    Found bestIn(glm::ivec2 corner, int side) const
    {
        Found best;
        const glm::dvec2 middle = glm::dvec2(corner) + side / 2.0;
        for (int y = corner.y; y < corner.y + side; ++y) {
            for (int x = corner.x; x < corner.x + side; ++x) {
                for (const glm::ivec2 step : {glm::ivec2(1, 0), glm::ivec2(0, 1)}) {
                    const double a = m_heights[tileOffset(x, y)] / m_interval;
                    const double b = m_heights[tileOffset(x + step.x, y + step.y)] / m_interval;
                    const double level = std::floor(std::max(a, b));
                    if (std::isnan(a + b) || level <= std::min(a, b))
                        continue;
                    Found found =
                        judge(glm::dvec2(x, y) + glm::dvec2(step) * ((level - a) / (b - a)),
                              level * m_interval, side / 8.0);
                    found.cost += 0.3 * glm::distance(found.place, middle) / side;
                    best = found.cost < best.cost ? found : best;
                }
            }
        }
        return best;
    }

private:
    double heightAt(glm::dvec2 place) const
    {
        const glm::ivec2 cell(glm::floor(place));
        if (std::min(cell.x, cell.y) < 0 || std::max(cell.x, cell.y) >= tileCells)
            return NAN;
        const glm::dvec2 share = place - glm::dvec2(cell);
        const float *at = &m_heights[tileOffset(cell.x, cell.y)];
        return glm::mix(glm::mix<double>(at[0], at[1], share.x),
                        glm::mix<double>(at[tileSide], at[tileSide + 1], share.x), share.y);
    }

    /// The cost is how far the contour strays from a label's line, and how near the next one is.
    Found judge(glm::dvec2 place, double height, double reach) const
    {
        const auto rise = [&](glm::dvec2 way) {
            return (heightAt(place + way * reach / 2.0) - heightAt(place - way * reach / 2.0))
                   / reach;
        };
        const glm::dvec2 slope(rise({1, 0}), rise({0, 1}));
        const glm::dvec2 along = glm::normalize(glm::dvec2(slope.y, -slope.x));
        double stray = 0;
        for (const double share : {-1.0, -0.5, 0.5, 1.0})
            stray += std::abs(heightAt(place + along * (share * reach)) - height);
        const double riseOverReach = glm::length(slope) * reach;
        return {place, along, height,
                stray / (4 * riseOverReach) + 0.3 * riseOverReach / m_interval};
    }

    std::vector<float> m_heights;
    double m_interval;
};

} // namespace

std::vector<GroundLabel> featureLabels(const Vectors &vectors, const ProjectedVectors &projected,
                                       qsizetype field, bool pointsOnly, const Terrain &terrain,
                                       Task &task)
{
    std::vector<GroundLabel> labels;
    std::optional<std::uint32_t> lastFeature;
    double lastSize = 0;
    for (std::size_t i = 0; i < projected.parts.size(); ++i) {
        const Vectors::Part &part = projected.parts[i];
        const bool isPoint = part.kind == Vectors::Kind::Point;
        const double size = projected.boxes[i].high.x - projected.boxes[i].low.x
                            + projected.boxes[i].high.y - projected.boxes[i].low.y;
        const bool isRepeat = !isPoint && lastFeature == part.feature;
        if ((pointsOnly && !isPoint) || part.kind == Vectors::Kind::Hole
            || (isRepeat && size <= lastSize))
            continue;
        const MapPoint place = labelPlaceOf(projected, i);
        const QString text = vectors.attribute(part.feature, field).simplified().left(80);
        if (text.isEmpty() || place.x < -0.5 || place.x >= double(terrain.columns())
            || !contains(terrain.description(), {place.x, place.y}))
            continue;
        if (isRepeat)
            labels.pop_back();
        labels.push_back({{place.x, place.y}, 0, text, isPoint});
        lastFeature = isPoint ? std::nullopt : std::optional(part.feature);
        lastSize = size;
    }
    // Tile by tile, so that each is read once.
    std::multimap<int, GroundLabel *> byTile;
    for (GroundLabel &label : labels)
        byTile.emplace(terrain.layout().tileIndex(terrain.finestTileAt(label.point)), &label);
    for (const auto &[tile, label] : byTile) {
        task.throwIfCancelled();
        label->heightMetres =
            terrain.heightAtGrid(label->point)
                .value_or(terrain.ceilingAt(label->point).value_or(terrain.minMetres()));
    }
    return labels;
}

std::vector<GroundLabel> contourLabels(const Terrain &terrain, double intervalMetres,
                                       const GridWindow &window, int spacing, Task &task)
{
    constexpr int mostSamplesApart = 64;
    constexpr double worstCost = 0.75;
    const TerrainLayout &layout = terrain.layout();
    const int level = std::min(int(std::bit_width(unsigned(spacing / (2 * mostSamplesApart)))),
                               layout.topLevel());
    const int side = std::min(spacing >> level, tileCells);
    const auto tileOf = [&](std::int64_t cell, int count) {
        return int(std::clamp<std::int64_t>((cell >> level) / tileCells, 0, count - 1));
    };
    const TerrainLayout::Level &tiles = layout.levels[level];
    std::vector<GroundLabel> labels;
    for (int y = tileOf(window.row, tiles.tilesY);
         y <= tileOf(window.row + window.rows, tiles.tilesY); ++y) {
        for (int x = tileOf(window.column, tiles.tilesX);
             x <= tileOf(window.column + window.columns, tiles.tilesX); ++x) {
            task.throwIfCancelled();
            const ContourSearch search(terrain, {level, x, y}, intervalMetres);
            for (int square = 0, count = tileCells / side; square < count * count; ++square) {
                const ContourSearch::Found found =
                    search.bestIn(glm::ivec2(square % count, square / count) * side, side);
                const glm::dvec2 cell =
                    (found.place + glm::dvec2(x, y) * double(tileCells)) * double(1 << level);
                if (found.cost < worstCost)
                    labels.push_back(
                        {{cell.x, cell.y - layout.firstGridRow},
                         found.height,
                         QString::number(found.height + 0.0, 'g', 8).replace('-', u'−'),
                         false,
                         {found.along.x, found.along.y}});
            }
        }
    }
    return labels;
}

Silhouette::Silhouette(const Terrain &terrain)
    : m_firstRow(terrain.layout().firstGridRow),
      m_cells(terrain.layout().cellsX, terrain.layout().cellsY), m_heights(tileSamples)
{
    const std::vector<TerrainLayout::Level> &levels = terrain.layout().levels;
    while (levels[m_level].tilesX * levels[m_level].tilesY > 1)
        ++m_level;
    terrain.readTile({m_level, 0, 0}, m_heights);
}

std::optional<double> Silhouette::floorAt(GridPoint point) const
{
    const glm::dvec2 cell(point.column, point.row + m_firstRow);
    if (!(cell.x >= 0 && cell.y >= 0 && cell.x < m_cells.x && cell.y < m_cells.y))
        return {};
    const float *at = &m_heights[tileOffset(int(cell.x) >> m_level, int(cell.y) >> m_level)];
    const std::array corners{at[0], at[1], at[tileSide], at[tileSide + 1]};
    if (std::isnan(corners[0] + corners[1] + corners[2] + corners[3]))
        return {};
    return std::ranges::min(corners);
}

} // namespace tellurion
