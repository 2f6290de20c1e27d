#include "core/text/quantities.h"
#include "operations/measure.h"
#include "operations/operation.h"

namespace tellurion {
namespace {

Result resultOf(const ViewshedSummary &viewshed)
{
    return {.kind = "Viewshed",
            .figures = {{"eye_height_m", viewshed.eyeMetres},
                        {"radius_m", viewshed.radiusMetres.value_or(NAN)},
                        {"visible_area_m2", viewshed.visibleSquareMetres},
                        {"examined_area_m2", viewshed.examinedSquareMetres},
                        {"visible_fraction",
                         viewshed.visibleSquareMetres / viewshed.examinedSquareMetres}},
            .captions = {"Visible: " + areaText(viewshed.visibleSquareMetres)}};
}

class ViewshedOperation : public Operation {
public:
    ViewshedOperation()
        : Operation({.name = "viewshed",
                     .label = "Viewshed",
                     .summary = "What an observer sees. The grid is 1 where the ground is seen, "
                                "and 0 where it is hidden.",
                     .examples = {resultOf(ViewshedSummary())},
                     .selector = "viewshed",
                     .isDragged = true})
    {
        Observer &observer = m_request.observer;
        terrain(m_request.terrain);
        point({"at", "Observer", "What an observer at this place sees."}, observer.point)
            .required()
            .spelled("viewshed");
        eyeHeight(observer.heightMetres, 1e8);
        number({"target_height", "Target height", "What is looked for, above its own ground."},
               observer.targetHeightMetres, "m", {0, 1e8});
        number({"radius", "Radius", "How far the observer looks."}, observer.radiusMetres, "m",
               {1e-6, 1e8});
        number({"refraction", "Refraction",
                "Its coefficient: by default 1/7 on the Earth, and 0 elsewhere."},
               observer.refraction, "", {-1, 1});
        gridOutput(m_output);
    }

private:
    Result run(Run &run) override
    {
        using Kept = std::shared_ptr<Viewshed>;
        std::any own;
        std::any &memory = run.environment.memory ? *run.environment.memory : own;
        if (!memory.has_value()
            || &std::any_cast<Kept>(memory)->terrain() != m_request.terrain.get())
            memory = std::make_shared<Viewshed>(m_request.terrain);
        const ViewshedSummary found = measure(m_request, run.analysis(), run.grids(m_output),
                                              std::any_cast<Kept>(memory).get());
        Result result = resultOf(found);
        result.defaults = {
            {"radius", found.radiusMetres ? QString::number(*found.radiusMetres) : "all"},
            {"refraction", m_request.terrain->georeference().body == "Earth" ? "0.143" : "0"}};
        return result;
    }

    ViewshedRequest m_request;
    QString m_output;
};

} // namespace

ViewshedSummary measure(const ViewshedRequest &request, const Analysis &analysis, GridSink *sink,
                        Viewshed *kept)
{
    Viewshed fresh(request.terrain);
    Viewshed &viewshed = kept ? *kept : fresh;
    const GridLayer layer{"visible",
                          "1",
                          QString("From %1 m above the +").arg(request.observer.heightMetres),
                          {"sight", Interval(0, 1), {"Hidden", "Visible"}}};
    GridPlan plan{
        request.terrain->description(), viewshed.windowFor(request.observer), {}, {layer}};
    if (cellsOf(wholeGrid(plan.grid)) > mostCellsAtOnce)
        plan.frame = plan.computed;
    return viewshed.compute(analysis, request.observer, blocksFor(sink, analysis, plan));
}

OperationMaker viewshedOperation()
{
    return makeOperation<ViewshedOperation>;
}

} // namespace tellurion
