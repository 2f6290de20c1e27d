#include "core/base/latest.h"
#include "core/base/ticks.h"
#include "core/drapes/arrows.h"
#include "core/session/datasets.h"
#include "core/settings/layer_settings.h"
#include "core/stage/layer_style.h"
#include "core/stage/map_camera.h"
#include "ui/render/drapes/label_painting.h"
#include "ui/render/overlay.h"
#include "ui/render/render_pass.h"
#include "ui/render/renderer.h"

#include <QRegularExpression>

namespace tellurion {
namespace {

constexpr double arrowSpacing = 20; ///< points

struct FoundArrows {
    std::vector<Arrow> arrows;
    std::optional<Silhouette> hills = {};
};

/// Throws Error if the setting names no two grids.
ArrowField arrowFieldOf(const Frame &frame, const Dataset &dataset)
{
    const PlacedTerrain &placed = frame.stage.terrains[frame.stage.anchor.terrain.value_or(0)];
    const QStringList names = dataset.settings.text(setting::layerArrows.key).split(',');
    const Dataset *x = frame.scene.findDataset(names.front().trimmed());
    const Dataset *y = frame.scene.findDataset(names.back().trimmed());
    if (names.size() != 2 || !x || !y || !gridOf(x->data) || !gridOf(y->data))
        throw Error(QString("⟦layer.arrows⟧ takes two layers or files of values, X,Y, not \"%1\".")
                        .arg(names.join(',')));

    const Projection &projection = frame.projection;
    const auto [middle, cellMetres] = cellLookedAt(placed, projection.eye);
    const glm::dvec2 wanted = arrowSpacing * projection.metresPerPoint() / cellMetres;
    // In steps, so that arrows hold still while the camera moves.
    const glm::dvec2 spacing = glm::exp2(glm::round(4.0 * glm::log2(wanted)) / 4.0);
    const double reach = isMap(frame.scene.view(frame.view)) ? 0.6 : 1.5;
    const int half =
        int(std::min(reach
                         * std::max(projection.pictureSize.width(), projection.pictureSize.height())
                         / projection.pixelScale / arrowSpacing,
                     100.0))
        + 8;
    const glm::ivec2 centre =
        8
        * glm::ivec2(glm::clamp(glm::dvec2(middle.column, middle.row) / spacing / 8.0, -1e7, 1e7));
    static const QRegularExpression eastward("eastward|zonal",
                                             QRegularExpression::CaseInsensitiveOption);
    return {placed.terrain,
            dataset.as<Values>(),
            gridOf(x->data),
            gridOf(y->data),
            x->as<Values>() && x->as<Values>()->quantity.title.contains(eastward),
            clipOf(frame.scene, dataset.settings),
            spacing,
            {centre - half, 2 * half, 2 * half}};
}

/// Paints layer.arrows over the picture, so that a document has them as paths.
class ArrowPass : public RenderPass {
public:
    explicit ArrowPass(Renderer &renderer) : m_models(renderer.models()) {}

    void prepare(Frame &frame, std::vector<SharedBuffer *> &) override
    {
        m_shown.clear();
        for (const Dataset *dataset : frame.scene.shownIn(frame.view)) {
            if (!dataset->as<Values>() || !dataset->settings[setting::layerArrows]
                || frame.stage.terrains.empty() || frame.stage.bodies)
                continue;
            auto &latest =
                m_fields.try_emplace({frame.view, dataset->id}, find, m_models.wakeFor(frame.view))
                    .first->second;
            try {
                latest.ask(arrowFieldOf(frame, *dataset));
            } catch (const Error &error) {
                frame.complain(error.message());
                continue;
            }
            frame.quality == Quality::Final ? latest.wait(frame.task) : latest.collect(frame.task);
            if (!latest.answer()->failure.isEmpty())
                frame.complain(latest.answer()->failure);
            m_shown.push_back(dataset->id);
        }
        std::erase_if(m_fields,
                      [&](const auto &entry) { return frame.outlives(entry.first, m_shown); });
    }

    void paint(Frame &frame, Overlay &overlay) override
    {
        for (const int id : m_shown) {
            const auto &answer = *m_fields.at({frame.view, id}).answer();
            const auto placed = std::ranges::find(frame.stage.terrains, answer.question.terrain,
                                                  &PlacedTerrain::terrain);
            if (answer.result && !answer.result->arrows.empty()
                && placed != frame.stage.terrains.end())
                paintField(frame, *placed, *frame.scene.dataset(id), *answer.result, overlay);
        }
    }

    bool isBusy() const override
    {
        return std::ranges::any_of(m_fields,
                                   [](const auto &entry) { return entry.second.isBusy(); });
    }

private:
    static FoundArrows find(const ArrowField &field, Task &task)
    {
        return {arrowsOf(field, task), Silhouette(*field.terrain)};
    }

    /// Speeds that need a logarithmic scale would leave most arrows as dots, so those show only the
    /// way.
    static void paintField(const Frame &frame, const PlacedTerrain &placed, const Dataset &dataset,
                           const FoundArrows &found, Overlay &overlay)
    {
        const bool showsOnlyWay = dataset.settings[setting::layerScale] == Scale::Log;
        const double longest = std::ranges::max(found.arrows, {}, &Arrow::magnitude).magnitude;
        const double perUnit = 1.3 * arrowSpacing / longest;
        const glm::dvec3 eye = placed.pose.toLocal(frame.projection.eye.pose.origin);
        const bool isFromAbove = isMap(frame.scene.view(frame.view)) && !placed.geometry.isGlobe();
        QList<QLineF> lines;
        for (const Arrow &arrow : found.arrows) {
            const glm::dvec3 place = placed.geometry.positionAtGrid(
                arrow.point, arrow.heightMetres * placed.exaggeration);
            const auto from = frame.projection.project(placed.pose.toWorld(place));
            const auto to =
                frame.projection.project(placed.pose.toWorld(placed.geometry.positionAtGrid(
                    arrow.ahead, arrow.heightMetres * placed.exaggeration)));
            if (!from || !to || !overlay.dataArea().contains(*from)
                || (!isFromAbove && isOutOfSight(placed, &*found.hills, place, eye)))
                continue;
            const QPointF half = (*to - *from) / QLineF(*from, *to).length()
                                 * (showsOnlyWay ? 0.65 * arrowSpacing : arrow.magnitude * perUnit)
                                 / 2;
            if (half.manhattanLength() > 0.75)
                lines << QLineF(*from - half, *from + half);
        }
        overlay.arrows(lines);
        const double key = roundDownToNice(longest);
        const Dataset *x = frame.scene.findDataset(
            dataset.settings.text(setting::layerArrows.key).section(',', 0, 0).trimmed());
        const QString unit = x->as<Values>() && !x->as<Values>()->quantity.unit.isEmpty()
                                 ? x->as<Values>()->quantity.unit
                                 : dataset.as<Values>()->quantity.unit;
        overlay.key({}, {{{}, showsOnlyWay ? "Direction" : QString("%1 %2").arg(key).arg(unit)}},
                    showsOnlyWay ? 0.65 * arrowSpacing : key * perUnit);
    }

    Models &m_models;
    std::map<std::pair<int, int>, Latest<ArrowField, FoundArrows>>
        m_fields; ///< by view and dataset
    std::vector<int> m_shown;
};

} // namespace

PassKind arrowPass()
{
    return {.order = 16, .create = makePass<ArrowPass>};
}

} // namespace tellurion
