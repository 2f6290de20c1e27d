#include "ui/render/cover/cover_source.h"

#include "core/layers/vector_cover.h"
#include "core/scene/layer_style.h"
#include "core/session/datasets.h"

namespace tellurion {

CoverSource::CoverSource(const GridDescription &grid, const Wake &wake)
    : m_laid(
        [grid](const Subject &subject, Task &task) {
            Laid laid{subject.read(task)};
            const Dataset held{0, {}, laid.data};
            if (const auto vectors = held.as<Vectors>())
                laid.vectors = std::make_shared<LaidVectors>(layOn(*vectors, grid, task));
            else
                laid.raster.emplace(gridOf(laid.data)->description(),
                                    held.as<Image>() && held.as<Image>()->isStretched, grid, task);
            return laid;
        },
        wake),
      m_labels(findLabels, wake)
{
}

void CoverSource::update(const Subject &subject, const std::shared_ptr<const Values> &step,
                         const Look &look, const std::shared_ptr<const Terrain> &terrain,
                         bool waits, Task &task)
{
    const auto follow = [&](auto &latest, const auto &question) {
        latest.ask(question, Superseded::Cancel);
        // A line that is being drawn keeps up with the pointer.
        waits ? latest.wait(task)
              : latest.collectWithin(std::chrono::milliseconds(m_cover ? 1 : 0), task);
    };
    follow(m_laid, subject);
    if (m_shown != m_laid.answer() || m_step != step || m_look != look) {
        m_shown = m_laid.answer();
        m_step = step;
        m_look = look;
        makeCover(terrain->georeference());
        m_eraser = m_cover ? eraserOf(m_cover) : nullptr;
    }
    const std::optional<QString> field = look.layer[setting::layerLabel];
    const bool hasLabels = isVectors() && (field || look.layer.isAuto(setting::layerLabel));
    follow(m_labels, hasLabels ? LabelQuestion{m_shown, terrain, field} : LabelQuestion());
}

void CoverSource::makeCover(const Georeference &place)
{
    m_cover.reset();
    m_isOpaque = false;
    if (!m_shown->result)
        return;
    const Laid &laid = *m_shown->result;
    const Dataset held{0, {}, m_step ? Data(m_step) : laid.data};
    const double opacity = m_look.layer[setting::layerOpacity];
    if (laid.vectors) {
        const auto rgb = std::uint32_t(m_look.color);
        const double width = m_look.layer[setting::layerWidth];
        m_cover =
            vectorCover(laid.vectors, place,
                        {0xff000000 | rgb >> 16 | (rgb & 0xff00) | (rgb & 0xff) << 16,
                         width * m_look.texelsPerPoint, (3 + 2 * width) * m_look.texelsPerPoint,
                         opacity, m_look.layer[setting::layerFill]});
        return;
    }
    if (const auto values = held.as<Values>()) {
        const ValuesStyle style(*values, m_look.layer);
        m_cover = valuesCover(values, *laid.raster, style.colors, style.low, style.high, opacity,
                              m_look.layer[setting::layerHideLow]);
    } else {
        m_cover = imageCover(held.as<Image>(), *laid.raster, opacity);
    }
    m_isOpaque =
        !m_look.layer[setting::layerHideLow]
        && opacity * laid.raster->coveredShare * (1 - gridOf(held.data)->missingFraction()) > 0.8;
}

CoverSource::Labels CoverSource::findLabels(const LabelQuestion &question, Task &task)
{
    if (!question.laid)
        return {};
    const Laid &laid = *question.laid->result;
    const Vectors &vectors = *std::get<std::shared_ptr<const Vectors>>(laid.data);
    const std::optional<qsizetype> field = vectors.labelField(question.field);
    if (!field)
        return {};
    return {featureLabels(vectors, *laid.vectors, *field, !question.field, *question.terrain, task),
            Silhouette(*question.terrain)};
}

const CoverSource::Labels *CoverSource::labels() const
{
    const std::optional<Labels> &found = m_labels.answer()->result;
    return found && !found->list.empty() ? &*found : nullptr;
}

} // namespace tellurion
