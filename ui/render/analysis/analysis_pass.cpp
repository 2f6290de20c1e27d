#include "core/settings/color_map.h"
#include "core/settings/layer_settings.h"
#include "ui/render/analysis/mark_painting.h"
#include "ui/render/analysis/result_style.h"
#include "ui/render/renderer.h"

namespace tellurion {
namespace {

ResultStyle withSettings(ResultStyle style, const Settings &settings)
{
    if (const std::optional<Interval> range = settings[setting::resultColorRange];
        range && style.classes.isEmpty())
        std::tie(style.low, style.high) = *range;
    if (!settings.isAuto(setting::resultColorMap)) {
        const ColorMap map = ColorMap::named(settings[setting::resultColorMap].text);
        for (std::size_t i = 0; i < style.colors.size(); ++i)
            style.colors[i] = {map.colors[i], 1};
    }
    for (glm::vec4 &color : style.colors)
        color.a *= float(settings[setting::resultOpacity]);
    return style;
}

/// Shows a scene's measurements. Their grid goes, without leaving the device, into a shared buffer
/// that the terrain's shader reads; their lines and legend are painted on top.
class AnalysisPass : public RenderPass {
public:
    explicit AnalysisPass(Renderer &renderer)
        : m_device(renderer.device()), m_models(renderer.models())
    {
    }

    void prepare(Frame &frame, std::vector<SharedBuffer *> &buffers) override
    {
        if (m_map != m_models.map.answer())
            adoptMap(frame);
        // In the window, the Measure dock says it.
        for (const QString &failure : {m_map->failure, m_models.marks.answer()->failure}) {
            if (frame.quality == Quality::Final && !failure.isEmpty())
                frame.task.warn("A measurement is left out: " + failure);
        }
        if (m_areValuesStale)
            buffers.push_back(m_values.get());
        const MapQuestion asked = MapQuestion::of(frame.scene);
        if (!m_values || asked.kind != m_map->question.kind
            || asked.terrain != m_map->question.terrain)
            return;
        const ThinnedGrid &grid = m_map->result->grid;
        const ResultStyle style = withSettings(m_style, frame.settings);
        frame.tints[asked.dataset] = {m_values->glName(), grid.window, grid.spacing,
                                      grid.columns,       grid.rows,   float(style.low),
                                      float(style.high),  style.colors};
    }

    void compute(Frame &) override
    {
        if (!m_areValuesStale)
            return;
        m_device.queue().copy(**m_map->result->values, 0, m_values->forKernels(), 0,
                              m_map->result->grid.bytes());
        m_device.queue().finish();
        m_areValuesStale = false;
    }

    void draw(Frame &) override {}

    void paint(Frame &frame, Overlay &overlay) override
    {
        // Among the planets, a terrain's measurements would only be clutter.
        if (frame.stage.bodies && !frame.stage.anchor.terrain)
            return;
        const Models::MarksAnswer &marks = *m_models.marks.answer();
        for (const PlacedTerrain &placed : frame.stage.terrains) {
            if (marks.result && placed.terrain == marks.question.terrain)
                paintMarks(overlay, frame.projection, placed, *marks.result);
            if (frame.tints.contains(placed.dataset))
                paintLegend(overlay, withSettings(m_style, frame.settings));
        }
    }

private:
    void adoptMap(Frame &frame)
    {
        const std::optional<ResultMap> &result = m_models.map.answer()->result;
        const std::size_t bytes = result && result->values ? result->grid.bytes() : 0;
        m_areValuesStale = false;
        if (bytes == 0 || (m_values && m_values->bytes() < bytes))
            m_values.reset();
        if (bytes > 0) {
            if (!m_values)
                m_values = m_device.createBuffer(bytes);
            m_values->setUsedBytes(bytes);
            m_areValuesStale = true;
            m_style = styleOf(m_models.map.answer()->question, *result);
            std::ranges::copy(result->kernelTimes, std::back_inserter(frame.statistics.kernels));
        }
        m_map = m_models.map.answer();
    }

    SharedDevice &m_device;
    Models &m_models;
    std::shared_ptr<const Models::MapAnswer> m_map; ///< that m_values and m_style are of
    ResultStyle m_style;
    std::unique_ptr<SharedBuffer> m_values;
    bool m_areValuesStale = false;
};

} // namespace

PassKind analysisPass()
{
    return {.order = 10, .create = [](Renderer &renderer) -> std::unique_ptr<RenderPass> {
                return std::make_unique<AnalysisPass>(renderer);
            }};
}

} // namespace tellurion
