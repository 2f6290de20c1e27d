#include "ui/render/drapes/drape_sight.h"

#include "core/stage/camera.h"
#include "core/stage/map_camera.h"
#include "core/terrain/terrain.h"

#include <bit>
#include <queue>

namespace tellurion {
namespace {

double longerSideMetres(const Terrain &terrain, GridPoint point)
{
    const CellSize cell = cellSizeAt(terrain.georeference(), point);
    return std::max(cell.columnMetres, cell.rowMetres);
}

} // namespace

void DrapeSight::look(const Frame &frame, const PlacedTerrain &placed, double focalPixels)
{
    constexpr std::size_t mostRemembered = 20000;
    if (!m_placed || m_placed->terrain != placed.terrain
        || m_placed->exaggeration != placed.exaggeration
        || m_placed->geometry.isCurved() != placed.geometry.isCurved()
        || m_bounds.size() > mostRemembered)
        m_bounds.clear();
    m_placed = placed;
    const Terrain &terrain = *placed.terrain;
    const int sideBits =
        int(std::bit_width(std::uint64_t(std::max(terrain.columns(), terrain.rows()) + 2)));
    m_topLevel = sideBits - 8;
    // A tile's number must fit an int, and a float's fraction of a cell must reach its texels.
    m_finestLevel = std::max(sideBits - 38, -18);

    const Projection &projection = frame.projection;
    m_focalPixels = focalPixels;
    m_eye = projection.eyeIn(placed.pose);
    const QRectF part = QRectF(projection.tile)
                            .translated(-QRectF({}, projection.pictureSize).center())
                            .adjusted(-2, -2, 2, 2);
    const double focal = projection.focalPixels();
    m_sides = {glm::dvec3(focal, 0, part.left()),
               {-focal, 0, -part.right()},
               {0, -focal, part.top()},
               {0, focal, -part.bottom()}};
    for (glm::dvec3 &side : m_sides)
        side = m_eye.rotation * side;

    // The bounds of heights are loose, and must not bring the ground right up to the eye.
    const TerrainGeometry::Location eye = placed.geometry.locate(m_eye.origin);
    const std::optional<double> ceiling = terrain.ceilingAt(eye.grid);
    m_nearestMetres = 0.02 * std::min(projection.eye.distanceMetres, 50.0);
    if (ceiling && eye.heightMetres < terrain.maxMetres() * placed.exaggeration)
        m_nearestMetres = std::max(
            m_nearestMetres,
            0.5 * (eye.heightMetres - drawnHeight(placed, eye.grid).value_or(eye.heightMetres)));

    m_mapLevel.reset();
    if (isMap(frame.scene.view(frame.view))) {
        const double cellPixels = longerSideMetres(terrain, centreOf(terrain.description()))
                                  * focalPixels / projection.eye.distanceMetres;
        m_mapLevel = std::clamp(int(std::floor(std::log2(widestTexelPixels / cellPixels))),
                                m_finestLevel, m_topLevel);
        m_mapTexelPixels = std::ldexp(cellPixels, *m_mapLevel);
    }
}

std::optional<double> DrapeSight::evenTexelPixels() const
{
    return m_mapLevel ? std::optional(m_mapTexelPixels) : std::nullopt;
}

/// A node's bounds take in its neighbours, so one of half the tile's size is enough.
Interval DrapeSight::heightsOf(DrapeKey key, GridPoint middle) const
{
    const Terrain &terrain = *m_placed->terrain;
    const TerrainLayout &layout = terrain.layout();
    const int level = std::clamp(key.level + 3, 0, layout.topLevel());
    const auto indexOf = [&](double cell, int count) {
        return std::clamp(int(cell) / (patchCells << level), 0, count - 1);
    };
    const TerrainNode &node = terrain.summary().nodes[layout.nodeIndex(
        level, indexOf(middle.column, layout.levels[level].nodesX),
        indexOf(middle.row + layout.firstGridRow, layout.levels[level].nodesY))];
    const bool isKnown = node.lowMetres <= node.highMetres;
    return {(isKnown ? node.lowMetres : terrain.minMetres()) * m_placed->exaggeration,
            (isKnown ? node.highMetres : terrain.maxMetres()) * m_placed->exaggeration};
}

const DrapeSight::Bounds &DrapeSight::boundsOf(DrapeKey key)
{
    if (const auto known = m_bounds.find(key); known != m_bounds.end())
        return known->second;
    const Terrain &terrain = *m_placed->terrain;
    const TerrainGeometry &geometry = m_placed->geometry;
    const MapBox box = key.box();
    const auto at = [&](double across, double down) {
        return GridPoint{
            std::lerp(box.low.x, std::min(box.high.x, double(terrain.columns())), across),
            std::lerp(box.low.y, std::min(box.high.y, double(terrain.rows())), down)};
    };
    const auto [lowest, highest] = heightsOf(key, at(0.5, 0.5));
    const glm::dvec3 middle = geometry.positionAtGrid(at(0.5, 0.5), lowest);
    const double cellMetres = longerSideMetres(terrain, at(0.5, 0.5));
    const double sideMetres = cellMetres * key.cellsPerTexel() * drapeTexels;
    Bounds bounds{{geometry.eastNorthUp(middle), middle},
                  glm::dvec3(0),
                  glm::dvec3(0),
                  sideMetres / drapeTexels,
                  (highest - lowest) / (2 * std::max(sideMetres, patchCells * cellMetres))};
    const int steps = !geometry.isCurved() ? 1 : sideMetres > geometry.radiusMetres() / 2 ? 8 : 2;
    for (int i = 0; i <= steps; ++i) {
        for (int j = 0; j <= steps; ++j) {
            const glm::dvec3 local = bounds.pose.toLocal(
                geometry.positionAtGrid(at(double(i) / steps, double(j) / steps), lowest));
            bounds.low = glm::min(bounds.low, local);
            bounds.high = glm::max(bounds.high, local);
        }
    }
    // Verticals spread, and the ground bulges between the points.
    const double spread =
        geometry.isCurved() ? 0.06 + (highest - lowest) / geometry.radiusMetres() : 0;
    const glm::dvec3 pad = (bounds.high - bounds.low) * spread;
    bounds.low -= pad;
    bounds.high += pad + glm::dvec3(0, 0, highest - lowest);
    return m_bounds.emplace(key, bounds).first->second;
}

std::optional<double> DrapeSight::coarsenessOf(DrapeKey key)
{
    const Bounds &bounds = boundsOf(key);
    const glm::dvec3 eye = bounds.pose.toLocal(m_eye.origin);
    const glm::dvec3 half = (bounds.high - bounds.low) / 2.0;
    for (const glm::dvec3 &side : m_sides) {
        const glm::dvec3 normal = side * bounds.pose.rotation;
        if (glm::dot(normal, bounds.low + half - eye) + glm::dot(glm::abs(normal), half) < 0)
            return {};
    }
    const double distance =
        std::max(glm::distance(eye, glm::clamp(eye, bounds.low, bounds.high)), m_nearestMetres);
    const double rise = (eye.z - bounds.low.z) / distance;
    if (const double radius = m_placed->geometry.radiusMetres(); radius > 0) {
        const double relief = (m_placed->terrain->maxMetres() - m_placed->terrain->minMetres())
                              * m_placed->exaggeration;
        if (rise < -2 * glm::length(half) / radius - std::sqrt(2 * relief / radius))
            return {};
    }
    if (m_mapLevel)
        return std::ldexp(0.75, key.level - *m_mapLevel);
    // At a slant, a pixel takes up to four texels along its length, and then a coarser level.
    const double slant = std::clamp(4 * (std::abs(rise) + bounds.slope), 0.3, 1.0);
    return bounds.texelMetres * m_focalPixels * slant / (distance * widestTexelPixels);
}

std::vector<DrapeSight::Choice> DrapeSight::choose(const Drapes &drapes, std::size_t mostTiles)
{
    constexpr double widestLineTexels = 64;
    std::vector<Choice> chosen;
    std::priority_queue<std::pair<double, DrapeKey>> tooCoarse;
    const auto consider = [&](DrapeKey key) {
        const MapPoint corner = key.box().low;
        if (corner.x > double(m_placed->terrain->columns())
            || corner.y > double(m_placed->terrain->rows()))
            return;
        const std::optional<double> coarseness = coarsenessOf(key);
        if (!coarseness)
            return;
        int finest = std::numeric_limits<int>::max();
        for (const std::shared_ptr<const Drape> &drape : drapes) {
            if (drape->meets(key.box(widestLineTexels)))
                finest = std::min(finest, drape->finestLevel());
        }
        chosen.push_back({key, finest == std::numeric_limits<int>::max()});
        if (*coarseness > 1 && key.level > std::max(finest, m_finestLevel))
            tooCoarse.emplace(*coarseness, key);
    };
    consider({m_topLevel, 0, 0});
    while (!tooCoarse.empty() && chosen.size() + 4 <= mostTiles) {
        const DrapeKey parent = tooCoarse.top().second;
        tooCoarse.pop();
        for (int i = 0; i < 4; ++i)
            consider({parent.level - 1, 2 * parent.x + i % 2, 2 * parent.y + i / 2});
    }
    return chosen;
}

} // namespace tellurion
