#include "backends/engines/analysis/derived_grids.h"
#include "operations/measure.h"
#include "operations/operation.h"

namespace tellurion {
namespace {

Result resultOf(const ValueSummary &summary)
{
    return {"Derived",
            {{"mean", summary.mean()}, {"min", summary.lowest}, {"max", summary.highest}}};
}

class DeriveOperation : public Operation {
public:
    DeriveOperation()
        : Operation({.name = "derive",
                     .label = "Slope, aspect or shade",
                     .summary = "A grid of slope or aspect in degrees, hillshade from 1 to 255, or "
                                "sky view from 0 to 1.",
                     .examples = {resultOf(ValueSummary())},
                     .selector = "derive"})
    {
        terrain(m_request.terrain).alsoTaking("values");
        choice({"derive", "Kind", "A grid of slope, aspect, hillshade or sky-view."},
               m_request.derivative, derivativeNames())
            .required()
            .shownAs("KIND");
        far(m_request.far).needing("derive sky-view");
        region(m_request.region);
        gridOutput(m_output);
    }

private:
    Result run(Run &run) override
    {
        return resultOf(measure(m_request, run.analysis(), run.grids(m_output)));
    }

    DeriveRequest m_request;
    QString m_output;
};

} // namespace

ValueSummary measure(const DeriveRequest &request, const Analysis &analysis, GridSink *sink)
{
    const std::array<GridLayer, 4> layers{
        {{"slope", "degree", "Slope", {"batlow"}},
         {"aspect", "degree", "Aspect", {"romaO", Interval(0, 360)}},
         {"hillshade", "1", "Hill shade", {"grayC", Interval(1, 255)}},
         {"sky_view", "1", "Sky view", {"cividis"}}}};
    const GridPlan plan = planOfRegion(request.terrain->description(), request.region,
                                       {layers.at(std::size_t(request.derivative))});
    const ValueSummary found =
        deriveGrid(analysis, *request.terrain, plan.computed, request.derivative, request.far,
                   blocksFor(sink, analysis, plan));
    if (sink && request.derivative == Derivative::Slope)
        sink->layers[0].coloring.range = {0, std::clamp(std::ceil(found.highest), 1.0, 60.0)};
    if (sink && request.derivative == Derivative::SkyView)
        sink->layers[0].coloring.range = {std::min(std::floor(10 * found.lowest) / 10, 0.9), 1};
    return found;
}

OperationMaker deriveOperation()
{
    return makeOperation<DeriveOperation>;
}

} // namespace tellurion
