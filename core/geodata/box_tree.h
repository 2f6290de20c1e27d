#pragma once

#include "core/terrain/georeference.h"

#include <span>
#include <vector>

namespace tellurion {

/// A rectangle along the axes. It starts empty.
struct MapBox {
    MapPoint low{1e300, 1e300};
    MapPoint high{-1e300, -1e300};

    void include(MapPoint point);
    bool meets(const MapBox &other) const
    {
        return low.x <= other.high.x && high.x >= other.low.x && low.y <= other.high.y
               && high.y >= other.low.y;
    }
};

/// Finds, among many boxes, those that meet another.
class BoxTree {
public:
    explicit BoxTree(std::span<const MapBox> boxes = {});

    bool meets(const MapBox &box) const;
    /// Their indices, in rising order.
    std::vector<std::size_t> meeting(const MapBox &box) const;

private:
    /// Followed by its two subtrees, unless it is one of the given boxes.
    struct Node {
        MapBox box;
        std::size_t size = 1; ///< of its subtree
        std::size_t index = 0;
    };

    void add(std::span<const MapBox> boxes, std::span<std::size_t> indices);
    /// The first given box that meets `box`, from that node on, or the number of nodes.
    std::size_t nextMeeting(const MapBox &box, std::size_t node) const;

    std::vector<Node> m_nodes;
};

} // namespace tellurion
