#pragma once

#include "core/terrain/tile_survey.h"

namespace tellurion {

/// Gathers the surveys of every full-resolution tile, in any order, into the quadtree's nodes.
class NodeTableBuilder {
public:
    /// `layout` must outlive the builder.
    explicit NodeTableBuilder(const TerrainLayout &layout);

    void add(const TileSurvey &survey);
    std::vector<TerrainNode> finish();

private:
    void gatherRanges(int level);
    void takeFromChildren(int level, int x, int y, std::vector<TerrainNode> &nodes) const;

    const TerrainLayout &m_layout;
    std::vector<PatchError> m_errors;
    std::vector<HeightRange> m_ranges;
};

} // namespace tellurion
