#include "ui/render/drapes/drape_source.h"

#include "core/drapes/vector_drape.h"
#include "core/session/datasets.h"
#include "core/settings/layer_settings.h"

#include <glm/gtc/packing.hpp>

namespace tellurion {

DrapeSource::DrapeSource(const GridDescription &grid, const Wake &wake)
    : m_projected(
        [grid](const Subject &subject, Task &task) {
            Projected projected{subject.read(task)};
            const Dataset held{0, {}, projected.data};
            if (const auto vectors = held.as<Vectors>())
                projected.vectors =
                    std::make_shared<ProjectedVectors>(projectOnto(*vectors, grid, task));
            else
                projected.raster.emplace(gridOf(projected.data)->description(),
                                         held.as<Image>() && held.as<Image>()->isStretched, grid,
                                         task);
            if (subject.clip)
                projected.clip =
                    std::make_shared<ProjectedVectors>(projectOnto(*subject.clip, grid, task));
            return projected;
        },
        wake),
      m_labels(findLabels, wake)
{
}

void DrapeSource::update(const Subject &subject, const std::shared_ptr<const Values> &step,
                         const Look &look, const std::shared_ptr<const Terrain> &terrain,
                         bool waits, Task &task)
{
    const auto follow = [&](auto &latest, const auto &question) {
        latest.ask(question, Superseded::Cancel);
        // A line that is being drawn keeps up with the pointer.
        waits ? latest.wait(task)
              : latest.collectWithin(std::chrono::milliseconds(m_drape ? 1 : 0), task);
    };
    follow(m_projected, subject);
    if (m_shown != m_projected.answer() || m_step != step || m_look != look) {
        m_shown = m_projected.answer();
        m_step = step;
        m_look = look;
        makeDrape(terrain->georeference());
        // The column may be among what is still to come.
        if (m_shown->question != subject)
            m_colorFailure.clear();
    }
    const std::optional<QString> field = look.layer[setting::layerLabel];
    const bool hasLabels = isVectors() && (field || look.layer.isAuto(setting::layerLabel));
    follow(m_labels, hasLabels ? LabelQuestion{m_shown, terrain, field} : LabelQuestion());
}

void DrapeSource::makeDrape(const Georeference &place)
{
    m_drape.reset();
    m_coveredShare = 0;
    m_featureStyle.reset();
    m_colorFailure.clear();
    if (!m_shown->result)
        return;
    const Projected &projected = *m_shown->result;
    const Dataset held{0, {}, m_step ? Data(m_step) : projected.data};
    const double opacity = m_look.layer[setting::layerOpacity];
    if (projected.vectors) {
        m_drape = vectorDrape(projected.vectors, place, lookOf(*held.as<Vectors>()));
        return;
    }
    m_drape = held.as<Values>() ? valuesDrape(held.as<Values>(), *projected.raster)
                                : imageDrape(held.as<Image>(), *projected.raster, opacity);
    if (projected.clip)
        m_drape = clippedDrape(m_drape, projected.clip, place);
    else
        m_coveredShare =
            projected.raster->coveredShare * (1 - gridOf(held.data)->missingFraction());
}

VectorLook DrapeSource::lookOf(const Vectors &vectors)
{
    const Settings &layer = m_look.layer;
    const auto rgb = std::uint32_t(m_look.color);
    const double width = layer[setting::layerWidth];
    VectorLook look{0xff000000 | rgb >> 16 | (rgb & 0xff00) | (rgb & 0xff) << 16,
                    width * m_look.texelsPerPoint, (3 + 2 * width) * m_look.texelsPerPoint,
                    layer[setting::layerOpacity], layer[setting::layerFill].value_or(0)};
    if (const std::optional<double> number = layer[setting::layerHighlight])
        look.highlighted = std::uint32_t(*number) - 1;
    if (!layer[setting::layerColorBy])
        return look;
    try {
        const FeatureValues features(vectors, *layer[setting::layerColorBy]);
        const ValuesStyle &style = m_featureStyle.emplace(features.styleFor(layer));
        for (const float value : features.values)
            look.featureColors.push_back(
                std::isnan(value) ? 0 : glm::packUnorm4x8(glm::vec4(style.colorOf(value), 1)));
        look.fillOpacity = layer[setting::layerFill].value_or(1);
        look.color = layer[setting::layerColor] ? look.color : 0xff303030;
        if (vectors.has(Vectors::Kind::Shell)
            && layer.text(setting::layerWidth.key)
                   == settingSpec(setting::layerWidth.key).defaultValue)
            look.widthTexels /= 2;
    } catch (const Error &error) {
        m_colorFailure = error.message();
    }
    return look;
}

DrapeSource::Labels DrapeSource::findLabels(const LabelQuestion &question, Task &task)
{
    if (!question.projected)
        return {};
    const Projected &projected = *question.projected->result;
    const Vectors &vectors = *std::get<std::shared_ptr<const Vectors>>(projected.data);
    const std::optional<qsizetype> field = vectors.labelField(question.field);
    if (!field)
        return {};
    return {featureLabels(vectors, *projected.vectors, *field, !question.field, *question.terrain,
                          task),
            Silhouette(*question.terrain)};
}

const DrapeSource::Labels *DrapeSource::labels() const
{
    const std::optional<Labels> &found = m_labels.answer()->result;
    return found && !found->list.empty() ? &*found : nullptr;
}

} // namespace tellurion
