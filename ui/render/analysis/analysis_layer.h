#pragma once

#include "backends/engines/analysis/overlay_maker.h"
#include "core/base/latest_job.h"
#include "core/scene/ground_marks.h"
#include "ui/render/analysis/overlay_style.h"
#include "ui/render/layer_renderer.h"

namespace tellurion {

/// Answers a scene's measurements on workers. Their grid goes, without leaving the device, into a
/// shared buffer that the terrain's shader reads; their lines and legend are painted on top.
class AnalysisLayer : public LayerRenderer {
public:
    using OverlayJob = LatestJob<OverlayQuestion, OverlayResult>;
    using MarksJob = LatestJob<MarksQuestion, GroundMarks>;

    explicit AnalysisLayer(Renderer &renderer);
    ~AnalysisLayer() override;

    /// What was drawn last, which may answer an earlier state of the scene.
    const OverlayJob::Answer &overlay() const { return m_overlay; }
    const MarksJob::Answer &marks() const { return m_marks; }
    /// Of the overlay that is being computed.
    Task::Progress progress() const { return m_overlayJob.progress(); }

    void prepare(Frame &frame, std::vector<SharedBuffer *> &buffers) override;
    void compute(Frame &frame) override;
    void draw(Frame &) override {}
    void paint(Frame &frame, Overlay &overlay) override;
    bool isBusy() const override { return m_overlayJob.isBusy() || m_marksJob.isBusy(); }

private:
    void takeOverlay(Frame &frame);
    void handToTerrain() const;

    Renderer &m_renderer;
    OverlayMaker m_maker;
    OverlayJob::Answer m_overlay;
    MarksJob::Answer m_marks;
    OverlayStyle m_style;
    std::unique_ptr<SharedBuffer> m_values;
    bool m_areValuesStale = false;
    bool m_isOverlayWanted = false; ///< whether m_overlay is of the kind that the scene asks for
    OverlayJob m_overlayJob;
    MarksJob m_marksJob;
};

} // namespace tellurion
