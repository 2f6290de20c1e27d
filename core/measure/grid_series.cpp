#include "core/measure/grid_series.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

class CoarseGrid : public GridSource {
public:
    CoarseGrid(std::shared_ptr<const Terrain> terrain, int level)
        : m_terrain(std::move(terrain)), m_grid(m_terrain->description()), m_level(level)
    {
        if (level == 0)
            return;
        const TerrainLayout &layout = m_terrain->layout();
        Georeference &place = m_grid.georeference;
        place.origin = toMap(place, {0, -double(layout.firstGridRow)});
        for (MapPoint *step : {&place.columnStep, &place.rowStep})
            *step = {std::ldexp(step->x, level), std::ldexp(step->y, level)};
        m_grid = {
            m_grid.name, (layout.cellsX >> level) + 1, (layout.cellsY >> level) + 1, place, {}};
    }

    const GridDescription &description() const override { return m_grid; }
    void read(const GridWindow &window, std::span<float> samples) override
    {
        const int firstRow = m_level == 0 ? m_terrain->layout().firstGridRow : 0;
        m_terrain->readLevel(
            m_level, {window.column, window.row + firstRow, window.columns, window.rows}, samples);
    }

private:
    std::shared_ptr<const Terrain> m_terrain;
    GridDescription m_grid;
    int m_level;
};

} // namespace

int coarseLevelsOf(const Terrain &terrain)
{
    const TerrainLayout &layout = terrain.layout();
    return std::min(layout.topLevel(), std::ilogb(std::min(layout.cellsX, layout.cellsY))) + 1;
}

std::shared_ptr<GridSource> coarseGrid(std::shared_ptr<const Terrain> terrain, int level)
{
    return std::make_shared<CoarseGrid>(std::move(terrain), level);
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
