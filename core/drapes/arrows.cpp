#include "core/drapes/arrows.h"

#include "core/base/task.h"
#include "core/geodata/projected_vectors.h"
#include "core/measure/grid_to_grid.h"
#include "core/measure/ground_scale.h"

#include <cmath>

namespace tellurion {

std::vector<Arrow> arrowsOf(const ArrowField &field, Task &task)
{
    const GridDescription &grid = field.terrain->description();
    const GridDescription &own = field.x->description();
    const GridToGrid toLayer(grid, field.layer->grid().description(), task);
    const GridToGrid toX(grid, own, task);
    const GridToGrid toY(grid, field.y->description(), task);
    const GridToGrid back(own, grid, task);
    const ProjectedVectors clip =
        field.clip ? projectOnto(*field.clip, grid, task) : ProjectedVectors();
    const auto valueOf = [](const Terrain &values, const std::optional<GridPoint> &place) {
        return place ? values.heightAtGrid(*place).value_or(NAN) : NAN;
    };
    const Georeference &axes = own.georeference;

    std::vector<Arrow> arrows;
    for (int i = 0; i < field.window.z * field.window.w; ++i) {
        task.throwIfCancelled();
        const auto [row, column] = std::div(i, field.window.z);
        const GridPoint point{(field.window.x + column + 0.5) * field.spacingCells.x,
                              (field.window.y + row + 0.5) * field.spacingCells.y};
        if (!contains(grid, point) || (field.clip && !clip.featureAt(point))
            || std::isnan(valueOf(field.layer->grid(), toLayer(point))))
            continue;
        const std::optional<GridPoint> there = toX(point);
        const glm::dvec2 vector(valueOf(*field.x, there), valueOf(*field.y, toY(point)));
        if (!there || !(glm::length(vector) > 0))
            continue;
        const glm::dmat2 steps =
            axes.isDegrees || field.pointsEastAndNorth ? trueSteps(own, *there) : axes.steps();
        const glm::dvec2 way = 0.01 * glm::normalize(glm::inverse(steps) * vector);
        const std::optional<GridPoint> from = back(*there);
        const std::optional<GridPoint> to = back({there->column + way.x, there->row + way.y});
        if (from && to)
            arrows.push_back(
                {*from, *to,
                 field.terrain->heightAtGrid(point).value_or(field.terrain->minMetres()),
                 glm::length(vector)});
    }
    return arrows;
}

} // namespace tellurion
