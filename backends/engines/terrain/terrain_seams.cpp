#include "backends/engines/terrain/terrain_seams.h"

#include "backends/engines/terrain/terrain_overview.h"

#include <map>

namespace tellurion {
namespace {

class SeamFinder {
public:
    explicit SeamFinder(std::span<const PlacedTerrain> terrains) : m_terrains(terrains)
    {
        for (const PlacedTerrain &placed : terrains) {
            const glm::dmat3 cell =
                placed.geometry.cellAxes(centreOf(placed.terrain->description()));
            m_spheres.push_back(placed.geometry.boundingSphere(0, 0));
            m_cellMetres.push_back(glm::length(cell[0]) + glm::length(cell[1]));
            m_seams.push_back({{}, m_seams.size()});
        }
    }

    std::vector<TerrainSeams> find()
    {
        for (std::size_t own = 0; own < m_terrains.size(); ++own) {
            std::vector<std::size_t> near;
            for (std::size_t other = 0; other < m_terrains.size(); ++other) {
                if (other != own && shareAFrame(m_terrains[own], m_terrains[other])
                    && glm::distance(m_spheres[own].centre, m_spheres[other].centre)
                           < reachOf(own) + reachOf(other))
                    near.push_back(other);
            }
            for (int side = m_terrains[own].terrain->layout().wraps ? 2 : 0;
                 side < 4 && !near.empty(); ++side)
                walk(own, side, near);
        }
        return m_seams;
    }

private:
    double reachOf(std::size_t index) const
    {
        return m_spheres[index].radiusMetres + m_cellMetres[index];
    }

    const TerrainOverview &overviewOf(std::size_t index)
    {
        return m_overviews.try_emplace(index, *m_terrains[index].terrain).first->second;
    }

    void walk(std::size_t own, int side, std::span<const std::size_t> near)
    {
        const PlacedTerrain &placed = m_terrains[own];
        const glm::dvec2 last(placed.terrain->columns() - 1, placed.terrain->rows() - 1);
        const int across = side / 2;
        const int steps = std::clamp(int(last[1 - across]), 1, tileCells);
        const auto pointAt = [&](int step, double cellsOut) {
            glm::dvec2 at = last * (double(step) / steps);
            at[across] = side % 2 == 0 ? -cellsOut : last[across] + cellsOut;
            return GridPoint{at.x, at.y};
        };
        TerrainSeam &seam = m_seams[own].sides[side];
        seam.isWhole = true;
        for (int step = 0; step <= steps; ++step) {
            const auto adjoins = [&](std::size_t other) {
                const auto found = [&](double cellsOut) {
                    const GridPoint point =
                        m_terrains[other]
                            .geometry
                            .locate(placed.geometry.positionAtGrid(pointAt(step, cellsOut), 0))
                            .grid;
                    return contains(m_terrains[other].terrain->description(), point)
                               ? std::optional(point)
                               : std::nullopt;
                };
                // Tiles may share a row of samples. What reaches further in lies under or over it.
                const std::optional<GridPoint> beyond = found(0.6);
                if (!beyond || found(-1.25))
                    return false;
                join(own, pointAt(step, 0), seam, other, *beyond);
                return true;
            };
            seam.isWhole &= std::ranges::any_of(near, adjoins);
        }
    }

    void join(std::size_t own, GridPoint edge, TerrainSeam &seam, std::size_t other,
              GridPoint beyond)
    {
        const TerrainOverview &here = overviewOf(own);
        const TerrainOverview &there = overviewOf(other);
        seam.dropMetres =
            std::max(seam.dropMetres.value_or(0), here.heightNear(edge) - there.heightNear(beyond)
                                                      + here.errorMetres() + there.errorMetres());
        const auto [kept, merged] = std::pair(m_seams[own].sheet, m_seams[other].sheet);
        for (std::size_t i = 0; i < m_seams.size() && kept != merged; ++i)
            m_seams[i].sheet = m_seams[i].sheet == merged ? kept : m_seams[i].sheet;
    }

    std::span<const PlacedTerrain> m_terrains;
    std::vector<TerrainGeometry::Sphere> m_spheres;
    std::vector<double> m_cellMetres;
    std::map<std::size_t, TerrainOverview> m_overviews;
    std::vector<TerrainSeams> m_seams;
};

} // namespace

std::vector<TerrainSeams> seamsOf(std::span<const PlacedTerrain> terrains)
{
    return SeamFinder(terrains).find();
}

bool shareAFrame(const PlacedTerrain &a, const PlacedTerrain &b)
{
    return a.geometry.isCurved() == b.geometry.isCurved() && a.body == b.body;
}

} // namespace tellurion
