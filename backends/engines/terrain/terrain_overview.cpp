#include "backends/engines/terrain/terrain_overview.h"

#include "core/base/error.h"

namespace tellurion {
namespace {

/// The mean of the samples from `first` to `last` that are there; NaN if none is.
float meanOfTile(const std::vector<float> &tile, glm::ivec2 first, glm::ivec2 last)
{
    float sum = 0;
    float count = 0;
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            const float height = tile[tileOffset(x, y)];
            sum += std::isnan(height) ? 0 : height;
            count += std::isnan(height) ? 0 : 1;
        }
    }
    return sum / count;
}

/// A missing sample starts from the grid of half the size, and relaxes towards its neighbours.
void spanVoids(std::vector<float> &tile, glm::ivec2 size, float fallback)
{
    std::vector<glm::ivec2> missing;
    for (int i = 0; i < size.x * size.y; ++i) {
        if (std::isnan(tile[tileOffset(i % size.x, i / size.x)]))
            missing.emplace_back(i % size.x, i / size.x);
    }
    if (missing.empty())
        return;
    const glm::ivec2 half = (size + 1) / 2;
    std::vector<float> halved(tileOffset(0, half.y), fallback);
    if (half != size) {
        for (int i = 0; i < half.x * half.y; ++i) {
            const glm::ivec2 at(i % half.x, i / half.x);
            halved[tileOffset(at.x, at.y)] =
                meanOfTile(tile, 2 * at, glm::min(2 * at + 1, size - 1));
        }
        spanVoids(halved, half, fallback);
    }
    for (const glm::ivec2 at : missing)
        tile[tileOffset(at.x, at.y)] = halved[tileOffset(at.x / 2, at.y / 2)];
    for (int round = 0; round < 4; ++round) {
        for (const glm::ivec2 at : missing)
            tile[tileOffset(at.x, at.y)] =
                meanOfTile(tile, glm::max(at - 1, 0), glm::min(at + 1, size - 1));
    }
}

} // namespace

TerrainOverview::TerrainOverview(const Terrain &terrain)
    : m_terrain(terrain), m_heights(tileSamples)
{
    const std::vector<TerrainLayout::Level> &levels = terrain.layout().levels;
    while (levels[m_level].tilesX * levels[m_level].tilesY > 1)
        ++m_level;
    m_size = {levels[m_level].samplesX, levels[m_level].samplesY};
    try {
        terrain.readTile({m_level, 0, 0}, m_heights);
    } catch (const Error &) {
        std::ranges::fill(m_heights, NAN); // The atlas reports the damage.
    }
    const auto middle = float((terrain.minMetres() + terrain.maxMetres()) / 2);
    spanVoids(m_heights, m_size, middle);
    std::ranges::replace_if(
        m_heights, [](float height) { return std::isnan(height); }, middle);
}

double TerrainOverview::heightNear(GridPoint point) const
{
    const glm::dvec2 cell(point.column, point.row + m_terrain.layout().firstGridRow);
    const glm::ivec2 at =
        glm::clamp(glm::ivec2(glm::round(cell / double(1 << m_level))), glm::ivec2(0), m_size - 1);
    return m_heights[tileOffset(at.x, at.y)];
}

double TerrainOverview::errorMetres() const
{
    const TerrainLayout::Level &level = m_terrain.layout().levels[m_level];
    return std::ranges::max(std::span(m_terrain.summary().nodes)
                                .subspan(level.firstNode, std::size_t(level.nodesX) * level.nodesY),
                            {}, &TerrainNode::errorMetres)
        .errorMetres;
}

void TerrainOverview::widen(TerrainNode &node, glm::ivec2 firstCell, glm::ivec2 lastCell) const
{
    glm::ivec2 first = glm::max(firstCell, 0) >> m_level;
    glm::ivec2 last = glm::min((lastCell >> m_level) + 1, m_size - 1);
    if (const TerrainLayout &layout = m_terrain.layout();
        layout.wraps && (firstCell.x <= 0 || lastCell.x >= layout.cellsX)) {
        first.x = 0;
        last.x = m_size.x - 1;
    }
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            node.lowMetres = std::min(node.lowMetres, m_heights[tileOffset(x, y)]);
            node.highMetres = std::max(node.highMetres, m_heights[tileOffset(x, y)]);
        }
    }
}

std::vector<TerrainNode> TerrainOverview::spanningNodes() const
{
    const TerrainLayout &layout = m_terrain.layout();
    std::vector<TerrainNode> nodes = m_terrain.summary().nodes;
    for (int level = 0; level <= layout.topLevel(); ++level) {
        // With this margin, a node's bounds still hold its children's and their neighbours'.
        const int side = patchCells << level;
        const int margin = side - patchCells;
        for (int y = 0; y < layout.levels[level].nodesY; ++y) {
            for (int x = 0; x < layout.levels[level].nodesX; ++x) {
                TerrainNode &node = nodes[layout.nodeIndex(level, x, y)];
                const glm::ivec2 corner = glm::ivec2(x, y) * side;
                if (node.flags != 0)
                    widen(node, corner - margin, corner + side + margin);
                node.flags &= ~TerrainNode::Empty;
            }
        }
    }
    return nodes;
}

} // namespace tellurion
