#include "core/measure/grid_series.h"

#include "core/base/error.h"
#include "core/terrain/computed_grid.h"

#include <algorithm>
#include <cmath>

namespace tellurion {

int coarseLevelsOf(const Terrain &terrain)
{
    const TerrainLayout &layout = terrain.layout();
    return std::min(layout.topLevel(), std::ilogb(std::min(layout.cellsX, layout.cellsY))) + 1;
}

std::shared_ptr<GridSource> coarseGrid(std::shared_ptr<const Terrain> terrain, int level)
{
    const TerrainLayout &layout = terrain->layout();
    GridDescription grid = terrain->description();
    if (level > 0) {
        Georeference &place = grid.georeference;
        place.origin = toMap(place, {0, -double(layout.firstGridRow)});
        for (MapPoint *step : {&place.columnStep, &place.rowStep})
            *step = {std::ldexp(step->x, level), std::ldexp(step->y, level)};
        grid = {grid.name, (layout.cellsX >> level) + 1, (layout.cellsY >> level) + 1, place, {}};
    }
    const int firstRow = level == 0 ? layout.firstGridRow : 0;
    return gridReadBy(grid, [=](GridWindow window, std::span<float> samples) {
        window.row += firstRow;
        terrain->readLevel(level, window, samples);
    });
}

void requireSameDates(const GridSeries &a, const GridSeries &b)
{
    const auto isSame = [](Time first, Time second) {
        return std::abs(first.daysSince(second)) < 1e-4;
    };
    if (!a.dates.empty() && !b.dates.empty() && !std::ranges::equal(a.dates, b.dates, isSame))
        throw Error(QString("%1 and %2 have different dates. Take one step of either, with ⟦step⟧.")
                        .arg(a.name, b.name));
}

} // namespace tellurion
