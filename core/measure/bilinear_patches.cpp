#include "core/measure/bilinear_patches.h"

namespace tellurion {
namespace {

BilinearPatch probe(const GridWindow &cells, const GridMap &map)
{
    // The middle alone misses what is symmetric about it, such as a patch wider than a turn.
    constexpr std::array<glm::dvec2, 8> probes{
        {{0.5, 0.5}, {0, 0}, {1, 0}, {0, 1}, {1, 1}, {0.5, 0}, {0, 0.5}, {0.3, 0.1}}};
    const glm::dvec2 first = glm::dvec2(cells.column, cells.row) - map.marginCells;
    const glm::dvec2 span = glm::dvec2(cells.columns - 1, cells.rows - 1) + 2 * map.marginCells;
    BilinearPatch patch{cells};
    std::array<glm::dvec2, probes.size()> places{};
    for (std::size_t i = 0; i < probes.size(); ++i) {
        const glm::dvec2 at = first + probes[i] * span;
        const GridPoint found = map.find({at.x, at.y}).value_or(GridPoint{NAN, NAN});
        places[i] = {found.column, found.row};
        if (!std::isfinite(found.column + found.row)) {
            patch.isWhole = false;
            continue;
        }
        if (map.turnColumns > 0 && patch.isWhole)
            places[i].x = places[0].x + std::remainder(found.column - places[0].x, map.turnColumns);
        patch.isFound = true;
        patch.low = glm::min(patch.low, places[i]);
        patch.high = glm::max(patch.high, places[i]);
    }
    std::copy_n(&places[1], patch.corners.size(), patch.corners.begin());
    // Cells that are all corners need nothing between them.
    for (std::size_t i = 0; i < probes.size() && (map.marginCells > 0 || span.x > 1 || span.y > 1);
         ++i)
        patch.bend = glm::max(patch.bend, glm::abs(places[i] - patch.at(probes[i])));
    return patch;
}

} // namespace

void splitUntilBilinear(const GridWindow &cells, const GridMap &map,
                        const std::function<bool(const BilinearPatch &)> &take,
                        const std::function<bool(const GridWindow &)> &isWanted)
{
    if ((isWanted && !isWanted(cells)) || take(probe(cells, map)) || cellsOf(cells) == 1)
        return;
    for (const GridWindow &quarter : blocksOf(cells, (cells.columns + 1) / 2, (cells.rows + 1) / 2))
        splitUntilBilinear(quarter, map, take, isWanted);
}

} // namespace tellurion
