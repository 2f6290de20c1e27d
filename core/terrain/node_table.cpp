#include "core/terrain/node_table.h"

#include <algorithm>
#include <optional>

namespace tellurion {

NodeTableBuilder::NodeTableBuilder(const TerrainLayout &layout)
    : m_layout(layout), m_errors(layout.nodeCount), m_ranges(layout.nodeCount)
{
}

void NodeTableBuilder::add(const TileSurvey &survey)
{
    for (const TileSurvey::Patch &patch : survey.patches) {
        const int index = m_layout.nodeIndex(patch.level, patch.x, patch.y);
        m_errors[index].include(patch.error);
        m_ranges[index].include(patch.range);
    }
}

std::vector<TerrainNode> NodeTableBuilder::finish()
{
    std::vector<TerrainNode> nodes(m_layout.nodeCount);
    for (int level = 0; level <= m_layout.topLevel(); ++level) {
        if (level > 0)
            gatherRanges(level);
        for (int y = 0; y < m_layout.levels[level].nodesY; ++y) {
            for (int x = 0; x < m_layout.levels[level].nodesX; ++x) {
                const int index = m_layout.nodeIndex(level, x, y);
                const HeightRange &range = m_ranges[index];
                if (const float span = range.span(); level > coarsestMeasuredLevel)
                    m_errors[index] = {span, {span, span, span, span}};
                nodes[index] = {range.low, range.high, m_errors[index].plain, 0};
                if (range.hasMissing)
                    nodes[index].flags = range.hasHeights() ? TerrainNode::Gap : TerrainNode::Empty;
                if (level > 0)
                    takeFromChildren(level, x, y, nodes);
            }
        }
    }
    return nodes;
}

void NodeTableBuilder::gatherRanges(int level)
{
    const TerrainLayout::Level &children = m_layout.levels[level - 1];
    for (int y = 0; y < children.nodesY; ++y) {
        for (int x = 0; x < children.nodesX; ++x) {
            m_ranges[m_layout.nodeIndex(level, x / 2, y / 2)].include(
                m_ranges[m_layout.nodeIndex(level - 1, x, y)]);
        }
    }
}

void NodeTableBuilder::takeFromChildren(int level, int x, int y,
                                        std::vector<TerrainNode> &nodes) const
{
    TerrainNode &node = nodes[m_layout.nodeIndex(level, x, y)];
    const TerrainLayout::Level &finer = m_layout.levels[level - 1];
    // A neighbour is stitched only while this node stays whole, so that error is this node's too.
    const auto take = [&](int column, int row, std::optional<Side> stitchedSide) {
        column = m_layout.wraps ? (column + finer.nodesX) % finer.nodesX : column;
        if (column < 0 || row < 0 || column >= finer.nodesX || row >= finer.nodesY)
            return;
        const int index = m_layout.nodeIndex(level - 1, column, row);
        const TerrainNode &other = nodes[index];
        // The margin keeps "a parent splits before its child" true through any rounding.
        constexpr float margin = 1.002F;
        node.lowMetres = std::min(node.lowMetres, other.lowMetres);
        node.highMetres = std::max(node.highMetres, other.highMetres);
        node.errorMetres = std::max({node.errorMetres, other.errorMetres * margin,
                                     stitchedSide ? m_errors[index].stitched[*stitchedSide] : 0});
        node.flags |= other.flags & TerrainNode::Gap;
    };
    const int lastColumn = std::min(2 * x + 1, finer.nodesX - 1);
    const int lastRow = std::min(2 * y + 1, finer.nodesY - 1);
    for (int row = 2 * y; row <= lastRow; ++row) {
        take(2 * x - 1, row, East);
        take(lastColumn + 1, row, West);
        for (int column = 2 * x; column <= lastColumn; ++column)
            take(column, row, {});
    }
    for (int column = 2 * x; column <= lastColumn; ++column) {
        take(column, 2 * y - 1, South);
        take(column, lastRow + 1, North);
    }
}

} // namespace tellurion
