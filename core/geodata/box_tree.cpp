#include "core/geodata/box_tree.h"

#include <algorithm>
#include <numeric>

namespace tellurion {

void MapBox::include(MapPoint point)
{
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
}

BoxTree::BoxTree(std::span<const MapBox> boxes)
{
    std::vector<std::size_t> indices(boxes.size());
    std::iota(indices.begin(), indices.end(), 0);
    m_nodes.reserve(2 * boxes.size());
    if (!boxes.empty())
        add(boxes, indices);
}

void BoxTree::add(std::span<const MapBox> boxes, std::span<std::size_t> indices)
{
    MapBox all;
    for (const std::size_t index : indices) {
        all.include(boxes[index].low);
        all.include(boxes[index].high);
    }
    m_nodes.push_back({all, 2 * indices.size() - 1, indices.front()});
    if (indices.size() == 1)
        return;
    const bool isWide = all.high.x - all.low.x > all.high.y - all.low.y;
    const auto placeOf = [&](std::size_t index) {
        const auto &[low, high] = boxes[index];
        return isWide ? low.x + high.x : low.y + high.y;
    };
    const std::size_t half = indices.size() / 2;
    std::ranges::nth_element(indices, indices.begin() + std::ptrdiff_t(half), {}, placeOf);
    add(boxes, indices.first(half));
    add(boxes, indices.subspan(half));
}

std::size_t BoxTree::nextMeeting(const MapBox &box, std::size_t node) const
{
    while (node < m_nodes.size()) {
        const bool isMet = m_nodes[node].box.meets(box);
        if (isMet && m_nodes[node].size == 1)
            break;
        node += isMet ? 1 : m_nodes[node].size;
    }
    return node;
}

bool BoxTree::meets(const MapBox &box) const
{
    return nextMeeting(box, 0) < m_nodes.size();
}

std::vector<std::size_t> BoxTree::meeting(const MapBox &box) const
{
    std::vector<std::size_t> found;
    for (std::size_t node = 0; (node = nextMeeting(box, node)) < m_nodes.size(); ++node)
        found.push_back(m_nodes[node].index);
    std::ranges::sort(found);
    return found;
}

} // namespace tellurion
