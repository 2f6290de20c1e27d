#include "ui/render/analysis/analysis_layer.h"

#include "ui/render/analysis/mark_painting.h"
#include "ui/render/overlay.h"
#include "ui/render/renderer.h"
#include "ui/render/terrain/terrain_layer.h"

namespace tellurion {

AnalysisLayer::AnalysisLayer(Renderer &renderer)
    : m_renderer(renderer), m_maker(renderer.device().devicePointer()),
      m_overlayJob([this](const OverlayQuestion &question,
                          Task &task) { return m_maker.make(question, task); },
                   [this] { m_renderer.wake(); }),
      m_marksJob(layMarks, [this] { m_renderer.wake(); })
{
}

AnalysisLayer::~AnalysisLayer() = default;

void AnalysisLayer::prepare(Frame &frame, std::vector<SharedBuffer *> &buffers)
{
    const OverlayQuestion question = OverlayQuestion::of(frame.scene);
    // A dragged observer would never see a viewshed if each move cancelled the last.
    m_overlayJob.ask(question, question.kind == Measurements::Overlay::Viewshed && m_isOverlayWanted
                                   ? OverlayJob::Running::Finish
                                   : OverlayJob::Running::Cancel);
    m_marksJob.ask(MarksQuestion::of(frame.scene));
    if (frame.quality == Quality::Final) {
        m_overlayJob.wait(frame.task);
        m_marksJob.wait(frame.task);
    } else {
        // Nearly always enough for a line to keep up with the pointer.
        m_marksJob.waitFor(std::chrono::milliseconds(2));
    }
    if (std::optional<MarksJob::Answer> marks = m_marksJob.take())
        m_marks = std::move(*marks);
    takeOverlay(frame);
    // In the window, the Measure dock says it.
    for (const QString &failure : {m_overlay.failure, m_marks.failure}) {
        if (frame.quality == Quality::Final && !failure.isEmpty())
            frame.task.warn("A measurement is left out: " + failure);
    }

    m_isOverlayWanted = question.kind != Measurements::Overlay::None
                        && question.kind == m_overlay.question.kind
                        && question.terrain == m_overlay.question.terrain;
    if (m_areValuesStale)
        buffers.push_back(m_values.get());
    handToTerrain();
}

void AnalysisLayer::takeOverlay(Frame &frame)
{
    std::optional<OverlayJob::Answer> answer = m_overlayJob.take();
    if (!answer)
        return;
    SharedDevice &device = m_renderer.device();
    if (m_overlay.result && m_overlay.result->values) {
        device.queue().finish();
        m_maker.recycle(std::move(m_overlay.result->values));
    }
    m_overlay = std::move(*answer);
    m_areValuesStale = false;
    for (const QString &warning : m_overlay.warnings)
        frame.task.warn(warning);
    if (!m_overlay.result || !m_overlay.result->values) {
        m_values.reset();
        return;
    }

    const OverlayResult &result = *m_overlay.result;
    if (!m_values || m_values->bytes() < result.grid.bytes()) {
        m_values.reset();
        m_values = device.createBuffer(result.grid.bytes());
    }
    m_values->setUsedBytes(result.grid.bytes());
    m_areValuesStale = true;
    m_style = styleOf(m_overlay.question, result);
    std::vector<KernelTime> &kernels = frame.statistics.kernels;
    kernels.insert(kernels.end(), result.kernelTimes.begin(), result.kernelTimes.end());
}

void AnalysisLayer::handToTerrain() const
{
    TerrainOverlay overlay;
    if (m_isOverlayWanted && m_values) {
        const OverlayGrid &grid = m_overlay.result->grid;
        overlay.glBuffer = m_values->glName();
        overlay.window = grid.window;
        overlay.stride = grid.stride;
        overlay.columns = grid.columns;
        overlay.rows = grid.rows;
        overlay.low = float(m_style.low);
        overlay.high = float(m_style.high);
        overlay.colors = m_style.colors;
    }
    m_renderer.layer<TerrainLayer>().setOverlay(m_overlay.question.dataset, overlay);
}

void AnalysisLayer::compute(Frame &)
{
    if (!std::exchange(m_areValuesStale, false))
        return;
    const OverlayResult &result = *m_overlay.result;
    m_renderer.device().queue().copy(**result.values, 0, m_values->forKernels(), 0,
                                     result.grid.bytes());
}

void AnalysisLayer::paint(Frame &frame, Overlay &overlay)
{
    // Among the planets, a terrain's measurements would only be clutter.
    if (frame.stage.bodies && !frame.stage.anchor.terrain)
        return;
    for (const PlacedTerrain &placed : frame.stage.terrains) {
        if (m_marks.result && placed.terrain == m_marks.question.terrain)
            paintMarks(overlay, frame.projection, placed, *m_marks.result);
        if (m_isOverlayWanted && m_values && placed.terrain == m_overlay.question.terrain)
            paintLegend(overlay, m_style);
    }
}

LayerKind analysisLayer()
{
    return {.order = 10, .create = [](Renderer &renderer) -> std::unique_ptr<LayerRenderer> {
                return std::make_unique<AnalysisLayer>(renderer);
            }};
}

} // namespace tellurion
