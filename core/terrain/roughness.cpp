#include "core/terrain/roughness.h"

#include "core/terrain/terrain.h"
#include "core/terrain/tile_survey.h"

#include <algorithm>
#include <map>

namespace tellurion {

std::array<double, 4> medianPatchErrors(const Terrain &terrain)
{
    // A patch of level 4 covers a square of four tiles.
    constexpr int mostSquaresAlongASide = 8;
    const TerrainLayout &layout = terrain.layout();
    const int squaresX = layout.cellsX / (2 * tileCells);
    const int squaresY = layout.cellsY / (2 * tileCells);
    std::array<std::map<int, float>, 4> errorsByNode;
    std::vector<float> heights(tileSamples);
    for (int y = 0; y < squaresY; y += 1 + (squaresY - 1) / mostSquaresAlongASide) {
        for (int x = 0; x < squaresX; x += 1 + (squaresX - 1) / mostSquaresAlongASide) {
            for (int quarter = 0; quarter < 4; ++quarter) {
                const TileKey tile{0, 2 * x + quarter % 2, 2 * y + quarter / 2};
                terrain.readTile(tile, heights);
                for (const TileSurvey::Patch &patch : surveyTile(layout, tile, heights).patches) {
                    if (patch.level < 1 || patch.level > 4)
                        continue;
                    float &error = errorsByNode[patch.level - 1]
                                               [layout.nodeIndex(patch.level, patch.x, patch.y)];
                    error = std::max(error, patch.roughnessMetres);
                }
            }
        }
    }

    std::array<double, 4> medians{};
    for (std::size_t i = 0; i < medians.size() && !errorsByNode[i].empty(); ++i) {
        std::vector<float> errors;
        for (const auto &entry : errorsByNode[i])
            errors.push_back(entry.second);
        std::sort(errors.begin(), errors.end());
        medians[i] = (errors[errors.size() / 2] + errors[(errors.size() - 1) / 2]) / 2;
    }
    return medians;
}

} // namespace tellurion
