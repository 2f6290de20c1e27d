#include "backends/engines/points/point_binning.h"
#include "core/base/ticks.h"
#include "operations/operation.h"

namespace tellurion {
namespace {

Result resultOfGridding(const GridDescription &grid, std::size_t points,
                        const ValueSummary &summary)
{
    return {"Gridded",
            {{"points", qint64(points)},
             {"columns", qint64(grid.columns)},
             {"rows", qint64(grid.rows)},
             {"cell", grid.georeference.columnStep.x},
             {"mean", summary.mean()},
             {"min", summary.lowest},
             {"max", summary.highest}}};
}

class GridOperation : public Operation {
public:
    GridOperation()
        : Operation({.name = "grid",
                     .label = "Grid of points",
                     .summary = "A grid of the points that fall into each cell.",
                     .examples = {resultOfGridding({}, 0, {})}})
    {
        datasets({"points", "Points", "Scattered samples."}, {"points"}, m_points)
            .required()
            .operand()
            .isSeveral = false;
        number({"cell", "Cell",
                "The side of a cell, in the points' own coordinates. By default a cell has about "
                "ten points."},
               m_cell, "", {1e-12, 1e9})
            .shownAs("SIZE");
        choice({"method", "Method",
                "What a cell takes of its points: mean, median, min, max or count."},
               m_method, {"mean", "median", "min", "max", "count"});
        gridOutput(m_output);
    }

private:
    Result run(Run &run) override
    {
        const PointSet &points = *m_points.front().as<PointSet>();
        const Georeference &frame = points.georeference();
        const double frameArea = -frame.columnStep.x * frame.rowStep.y
                                 * double(points.frame->columns() * points.frame->rows());
        const double cell = m_cell.value_or(
            std::min(roundDownToNice(std::sqrt(20 * frameArea / double(points.size()))),
                     8 * frame.columnStep.x));
        const GridDescription grid = gridAround(points, m_cell ? cell : roundDownToNice(cell));
        const Quantity &quantity = points.columns.front().quantity;
        const GridPlan plan =
            planOfRegion(grid, {},
                         {m_method == BinMethod::Count ? GridLayer{"count", "1", "Points in a cell"}
                                                       : GridLayer{points.columns.front().name,
                                                                   quantity.unit,
                                                                   quantity.title,
                                                                   {},
                                                                   points.hasHeights}});
        const Analysis &analysis = run.analysis();
        Result result = resultOfGridding(grid, points.size(),
                                         binPoints(analysis, points, grid, m_method,
                                                   blocksFor(run.grids(m_output), analysis, plan)));
        result.defaults["cell"] = QString::number(grid.georeference.columnStep.x);
        return result;
    }

    std::vector<Dataset> m_points;
    std::optional<double> m_cell;
    BinMethod m_method = BinMethod::Mean;
    QString m_output;
};

} // namespace

OperationMaker gridOperation()
{
    return makeOperation<GridOperation>;
}

} // namespace tellurion
