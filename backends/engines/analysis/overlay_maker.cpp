#include "backends/engines/analysis/overlay_maker.h"

#include "backends/kernels/analysis_types.h"
#include "core/orbits/ephemeris.h"
#include "core/scene/scene.h"
#include "core/sky/solar_day.h"
#include "core/terrain/terrain.h"

#include <cmath>

namespace tellurion {
namespace {

using OverlayKind = Measurements::Overlay;

std::int64_t dividedUp(std::int64_t count, int stride)
{
    return (count + stride - 1) / stride;
}

OverlayGrid overlayGridOf(const GridWindow &window, std::int64_t mostValues)
{
    int stride = 1;
    while (dividedUp(window.columns, stride) * dividedUp(window.rows, stride) > mostValues)
        ++stride;
    return {window, stride, int(dividedUp(window.columns, stride)),
            int(dividedUp(window.rows, stride))};
}

GatherSetup gatherOf(const OverlayGrid &grid, const GridWindow &block)
{
    const std::int64_t left = block.column - grid.window.column;
    const std::int64_t top = block.row - grid.window.row;
    const std::int64_t column = dividedUp(left, grid.stride);
    const std::int64_t row = dividedUp(top, grid.stride);
    return {.sourceFirst =
                int((row * grid.stride - top) * block.columns + column * grid.stride - left),
            .sourceColumns = int(block.columns),
            .targetFirst = int(row * grid.columns + column),
            .targetColumns = grid.columns,
            .columns = int(dividedUp(left + block.columns, grid.stride) - column),
            .rows = int(dividedUp(top + block.rows, grid.stride) - row),
            .stride = grid.stride};
}

SolarDay dayOf(const OverlayQuestion &question)
{
    const GridDescription &grid = question.terrain->description();
    return solarDayOn(describeWindow(grid, windowOf(grid, question.region)), question.sunDay,
                      *Ephemeris::builtIn(false));
}

} // namespace

OverlayQuestion OverlayQuestion::of(const Scene &scene)
{
    const Measurements &asked = scene.measurements;
    const Dataset *measured = measuredDataset(scene);
    if (!measured || asked.overlay == OverlayKind::None)
        return {};
    OverlayQuestion question{asked.overlay, measured->id, measured->terrain};
    if (asked.overlay == OverlayKind::Viewshed) {
        question.observer = asked.observer;
        return question;
    }
    question.region = asked.region;
    if (asked.overlay == OverlayKind::SunHours) {
        question.sunDay = asked.sunDay.value_or(scene.clock.now);
        return question;
    }
    question.leastChangeMetres = asked.leastChangeMetres;
    for (const int id : asked.others) {
        if (const Dataset *other = scene.dataset(id); other && other->terrain) {
            if (id == asked.shownOther)
                question.shownOther = question.others.size();
            question.others.push_back(other->terrain);
        }
    }
    return question.others.empty() ? OverlayQuestion() : question;
}

OverlayMaker::OverlayMaker(std::shared_ptr<Device> device, std::int64_t mostValues)
    : m_device(std::move(device)), m_mostValues(mostValues), m_queue(m_device->createQueue())
{
    m_queue->setTimed(true);
}

OverlayMaker::~OverlayMaker() = default;

void OverlayMaker::recycle(std::unique_ptr<ScratchBuffer> values)
{
    const std::scoped_lock lock(m_spareMutex);
    if (values)
        m_spares.push_back(std::move(values));
}

ResultSink OverlayMaker::gatherInto(OverlayResult &result, const Analysis &analysis,
                                    const GridWindow &window, std::size_t layer)
{
    result.grid = overlayGridOf(window, m_mostValues);
    const std::size_t count = result.grid.bytes() / sizeof(float);
    m_queue->launch(Launch::over("fillMissing", count, 256),
                    {result.values->reserve(analysis, result.grid.bytes()), std::uint32_t(count)});
    m_queue->finish(); // so that a failure before the first block may free the values
    return [this, &result, layer](std::size_t from, const GridWindow &block, const Buffer &values) {
        const GatherSetup setup = gatherOf(result.grid, block);
        if (from == layer)
            m_queue->launch(
                Launch::over("gatherValues", std::size_t(setup.columns) * setup.rows, 256),
                {values, setup, **result.values});
        m_queue->finish();
    };
}

OverlayResult OverlayMaker::make(const OverlayQuestion &question, Task &task)
{
    std::unique_lock lock(m_spareMutex);
    std::vector<std::unique_ptr<ScratchBuffer>> spares = std::exchange(m_spares, {});
    lock.unlock();
    if (m_viewshed
        && (question.kind != OverlayKind::Viewshed
            || &m_viewshed->terrain() != question.terrain.get()))
        m_viewshed.reset();
    OverlayResult result;
    if (question.kind == OverlayKind::None)
        return result;

    result.values = spares.empty() ? std::make_unique<ScratchBuffer>() : std::move(spares.back());
    const Analysis analysis{*m_device, *m_queue, task};
    const Terrain &terrain = *question.terrain;
    const GridWindow window = windowOf(terrain.description(), question.region);
    m_queue->takeTimes(); // of work that was cancelled
    if (question.kind == OverlayKind::Difference) {
        result.differences =
            compareTerrains(analysis, terrain, question.others, window, question.leastChangeMetres,
                            gatherInto(result, analysis, window, question.shownOther));
    } else if (question.kind == OverlayKind::SunHours) {
        const SolarDay day = dayOf(question);
        result.sunHours =
            countSunHours(analysis, terrain, window, day, gatherInto(result, analysis, window, 0));
    } else {
        if (!m_viewshed)
            m_viewshed = std::make_unique<Viewshed>(question.terrain);
        result.viewshed = m_viewshed->compute(
            analysis, question.observer,
            gatherInto(result, analysis, m_viewshed->windowFor(question.observer), 0));
    }
    for (const KernelTime &time : m_queue->takeTimes()) {
        const auto same = std::find_if(
            result.kernelTimes.begin(), result.kernelTimes.end(),
            [&](const KernelTime &sum) { return qstrcmp(sum.kernel, time.kernel) == 0; });
        if (same == result.kernelTimes.end())
            result.kernelTimes.push_back(time);
        else
            same->milliseconds += time.milliseconds;
    }
    return result;
}

void exportOverlay(Device &device, const OverlayQuestion &question, const QString &path, Task &task)
{
    const std::unique_ptr<Queue> queue = device.createQueue();
    const Analysis analysis{device, *queue, task};
    if (question.kind == OverlayKind::Difference)
        exportDifferences(analysis, *question.terrain, question.others, question.region,
                          question.leastChangeMetres, path);
    else if (question.kind == OverlayKind::SunHours)
        exportSunHours(analysis, *question.terrain, question.region, dayOf(question), path);
    else if (question.kind == OverlayKind::Viewshed)
        exportViewshed(analysis, question.terrain, question.observer, path);
}

} // namespace tellurion
