#include "ui/models/result_map.h"

#include "backends/kernels/analysis_types.h"
#include "core/geodata/vectors.h"
#include "core/scene/scene.h"
#include "core/terrain/terrain.h"
#include "operations/visibility.h"

#include <cmath>

namespace tellurion {
namespace {

using MapKind = Measurements::Map;

std::int64_t dividedUp(std::int64_t count, int spacing)
{
    return (count + spacing - 1) / spacing;
}

ThinnedGrid thinnedGridOf(const GridWindow &window, std::int64_t mostValues)
{
    int spacing = 1;
    while (dividedUp(window.columns, spacing) * dividedUp(window.rows, spacing) > mostValues)
        ++spacing;
    return {window, spacing, int(dividedUp(window.columns, spacing)),
            int(dividedUp(window.rows, spacing))};
}

GatherSetup gatherOf(const ThinnedGrid &grid, const GridWindow &block)
{
    const std::int64_t left = block.column - grid.window.column;
    const std::int64_t top = block.row - grid.window.row;
    const std::int64_t column = dividedUp(left, grid.spacing);
    const std::int64_t row = dividedUp(top, grid.spacing);
    return {.sourceFirst =
                int((row * grid.spacing - top) * block.columns + column * grid.spacing - left),
            .sourceColumns = int(block.columns),
            .targetFirst = int(row * grid.columns + column),
            .targetColumns = grid.columns,
            .columns = int(dividedUp(left + block.columns, grid.spacing) - column),
            .rows = int(dividedUp(top + block.rows, grid.spacing) - row),
            .spacing = grid.spacing};
}

/// Keeps one layer of a measurement on the device.
class MapSink : public GridSink {
public:
    MapSink(ThinnedGrid &grid, ScratchBuffer &values, std::size_t layer, std::int64_t mostValues)
        : m_grid(grid), m_values(values), m_layer(layer), m_mostValues(mostValues)
    {
    }

    ResultSink begin(const Analysis &analysis, const GridPlan &plan) override
    {
        m_grid = thinnedGridOf(plan.computed, m_mostValues);
        const std::size_t count = m_grid.bytes() / sizeof(float);
        Queue &queue = analysis.queue;
        queue.launch(Launch::over("fillMissing", count, 256),
                     {m_values.reserve(analysis, m_grid.bytes()), std::uint32_t(count)});
        queue.finish(); // so that a failure before the first block may free the values
        return [this, &queue](std::size_t layer, const GridWindow &block, const Buffer &values) {
            const GatherSetup setup = gatherOf(m_grid, block);
            if (layer == m_layer)
                queue.launch(
                    Launch::over("gatherValues", std::size_t(setup.columns) * setup.rows, 256),
                    {values, setup, *m_values});
            queue.finish();
        };
    }

private:
    ThinnedGrid &m_grid;
    ScratchBuffer &m_values;
    std::size_t m_layer;
    std::int64_t m_mostValues;
};

void answer(const MapQuestion &asked, const Analysis &analysis, GridSink &sink, ResultMap &map,
            Viewshed *kept)
{
    if (asked.kind == MapKind::Difference)
        map.differences = measure(DifferenceRequest{asked.terrain, asked.others, asked.region,
                                                    asked.leastChangeMetres, asked.outlines},
                                  analysis, &sink);
    else if (asked.kind == MapKind::SunHours)
        map.sunHours = measure(
            SunHoursRequest{asked.terrain, asked.sunDay, asked.region, asked.far}, analysis, &sink);
    else if (asked.kind == MapKind::Visibility)
        map.summary = measure(VisibilityRequest{asked.terrain, asked.far, asked.site.mappedBody,
                                                asked.site.span.value(), asked.site.stepDays,
                                                asked.site.heightMetres, asked.region},
                              analysis, &sink)
                          .visibleFraction;
    else if (asked.kind == MapKind::Derived)
        map.summary =
            measure(DeriveRequest{asked.terrain, asked.derivative, asked.region, asked.far},
                    analysis, &sink);
    else
        map.viewshed =
            measure(ViewshedRequest{asked.terrain, asked.observer}, analysis, &sink, kept);
}

} // namespace

MapQuestion MapQuestion::of(const Scene &scene)
{
    const Measurements &asked = scene.measurements;
    const Dataset *measured = measuredDataset(scene);
    if (!measured || asked.map == MapKind::None)
        return {};
    MapQuestion question{asked.map, measured->id, measured->terrain()};
    if (asked.map == MapKind::Viewshed) {
        question.observer = asked.observer;
        return question;
    }
    question.region = asked.region;
    if (asked.map == MapKind::SunHours) {
        question.sunDay = asked.sunDay.value_or(scene.clock.now);
    } else if (asked.map == MapKind::Visibility) {
        question.site = asked.site;
        question.site.point.reset();
        question.site.span = siteSpanOf(scene);
    } else if (asked.map == MapKind::Derived) {
        question.derivative = asked.derivative;
    }
    if (asked.map != MapKind::Difference) {
        if (asked.map != MapKind::Derived || asked.derivative == Derivative::SkyView)
            question.far = terrainsAround(scene, *question.terrain);
        return question;
    }
    const auto vectorsOf = [&](int id) {
        const Dataset *dataset = scene.dataset(id);
        return dataset ? dataset->as<Vectors>() : nullptr;
    };
    question.outlines = {vectorsOf(asked.inside), vectorsOf(asked.stableOutside), asked.aligns};
    question.leastChangeMetres = asked.leastChangeMetres;
    for (const int id : asked.others) {
        if (const Dataset *other = scene.dataset(id); other && other->terrain()) {
            if (id == asked.shownOther)
                question.shownOther = question.others.size();
            question.others.push_back(other->terrain());
        }
    }
    return question.others.empty() ? MapQuestion() : question;
}

ResultMap ResultMapMaker::make(const MapQuestion &question, Task &task)
{
    if (question.kind != MapKind::Viewshed)
        m_viewshed.reset();
    else if (!m_viewshed || &m_viewshed->terrain() != question.terrain.get())
        m_viewshed = std::make_unique<Viewshed>(question.terrain);
    ResultMap map;
    if (question.kind == MapKind::None) {
        m_values = {};
        return map;
    }
    if (!m_queue)
        m_queue = m_device->createQueue();
    m_queue->setTimed(true);
    m_queue->takeTimes(); // of work that was cancelled
    const auto values = m_values.take(std::make_unique<ScratchBuffer>);
    MapSink sink(map.grid, *values, question.shownOther, m_mostValues);
    answer(question, {*m_device, *m_queue, task}, sink, map, m_viewshed.get());
    map.values = values;
    map.kernelTimes = summedByKernel(m_queue->takeTimes());
    return map;
}

void exportMap(Device &device, const MapQuestion &question, const QString &path, Task &task)
{
    const std::unique_ptr<Queue> queue = device.createQueue();
    GridFile file(path);
    ResultMap figures;
    answer(question, {device, *queue, task}, file, figures, nullptr);
    file.commit();
}
} // namespace tellurion
