#include "ui/render/analysis/mark_painting.h"
#include "ui/render/renderer.h"

namespace tellurion {
namespace {

/// Brings the results that stay on the device into shared buffers, which the terrain's shader
/// reads, and paints the places that recipes name.
class AnalysisPass : public RenderPass {
public:
    explicit AnalysisPass(Renderer &renderer)
        : m_device(renderer.device()), m_models(renderer.models())
    {
    }

    void prepare(Frame &frame, std::vector<SharedBuffer *> &buffers) override
    {
        std::erase_if(m_held,
                      [&](const auto &entry) { return !m_models.results.answer(entry.first); });
        for (const Dataset *dataset : frame.scene.shownIn(frame.view)) {
            const std::shared_ptr<const Results::Answer> answer =
                m_models.results.answer(dataset->id);
            if (!answer)
                continue;
            // In the window, the layer says it.
            if (!answer->result && frame.quality == Quality::Final && givesGrid(*dataset->recipe))
                frame.complain(dataset->name + " is left out: " + answer->failure);
            Held &held = m_held[dataset->id];
            if (held.answer != answer)
                adopt(held, answer, frame);
            if (held.isStale)
                buffers.push_back(held.values.get());
            if (held.values)
                frame.sharedGrids[dataset->id] = {
                    held.values->glName(), &*answer->result->deviceGrid,
                    answer->question.inputs["terrain"].front().terrain().get()};
        }
    }

    void compute(Frame &frame) override
    {
        for (const auto &[id, shared] : frame.sharedGrids) {
            if (Held &held = m_held.at(id); held.isStale) {
                m_device.queue().copy(**shared.grid->values, 0, held.values->forKernels(), 0,
                                      shared.grid->bytes());
                m_device.queue().finish();
                held.isStale = false;
            }
        }
    }

    void paint(Frame &frame, Overlay &overlay) override
    {
        const std::vector<GroundMark> &marks = m_models.marks.answer()->question;
        const auto &places = m_models.marks.answer()->result;
        // Among the planets, they would only be clutter.
        if (!places || (frame.stage.bodies && !frame.stage.anchor.terrain))
            return;
        for (std::size_t i = 0; i < marks.size(); ++i) {
            const auto placed =
                std::ranges::find_if(frame.stage.terrains, [&](const PlacedTerrain &one) {
                    return one.terrain == marks[i].terrain
                           || one.terrain->georeference().crs
                                  == marks[i].terrain->georeference().crs;
                });
            if (placed != frame.stage.terrains.end()
                && frame.scene.view(frame.view).shows(marks[i].recipe))
                paintMark(overlay, frame.projection, *placed, marks[i].kind, places->at(i));
        }
    }

private:
    struct Held {
        std::shared_ptr<const Results::Answer> answer;
        std::unique_ptr<SharedBuffer> values;
        bool isStale = false;
    };

    void adopt(Held &held, const std::shared_ptr<const Results::Answer> &answer, Frame &frame)
    {
        const std::size_t bytes =
            answer->result && answer->result->deviceGrid ? answer->result->deviceGrid->bytes() : 0;
        held.isStale = false; // also if there is no room
        if (bytes > 0)
            reserveShared(held.values, m_device, bytes);
        else
            held.values.reset();
        held.isStale = bytes > 0;
        if (answer->result)
            std::ranges::copy(answer->result->kernelTimes,
                              std::back_inserter(frame.statistics.kernels));
        held.answer = answer;
    }

    SharedDevice &m_device;
    Models &m_models;
    std::map<int, Held> m_held; ///< by dataset
};

} // namespace

PassKind analysisPass()
{
    return {.order = 10, .create = makePass<AnalysisPass>};
}

} // namespace tellurion
