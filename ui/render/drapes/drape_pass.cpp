#include "core/geodata/raster.h"
#include "core/stage/layer_style.h"
#include "core/stage/map_camera.h"
#include "ui/render/drapes/drape_source.h"
#include "ui/render/drapes/ground_drapes.h"
#include "ui/render/drapes/label_painting.h"
#include "ui/render/overlay.h"
#include "ui/render/renderer.h"

namespace tellurion {
namespace {

/// Whether a terrain is large enough in the picture for text about it.
bool isLegible(const Frame &frame, const PlacedTerrain &placed, double leastPixels)
{
    const TerrainGeometry::Sphere sphere = placed.geometry.boundingSphere(0, 0);
    const double distance =
        glm::distance(placed.pose.toWorld(sphere.centre), frame.projection.eye.pose.origin);
    return !frame.stage.bodies
           || frame.projection.focalPixels() * sphere.radiusMetres > leastPixels * distance;
}

QString stepText(const Dataset &dataset)
{
    const std::vector<Time> &dates = dataset.timeAxis->dates;
    const QString date = dates[dataset.step].toUtcText();
    const auto areClose = [](Time earlier, Time later) { return later.daysSince(earlier) < 0.99; };
    return std::ranges::adjacent_find(dates, areClose) == dates.end()
               ? date.section('T', 0, 0)
               : QString(date).replace('T', ' ').replace('Z', " UTC");
}

/// Gives each terrain its GroundDrapes, which the terrain's shader reads, and paints the legends
/// and labels of what lies on the ground.
class DrapePass : public RenderPass {
public:
    explicit DrapePass(Renderer &renderer)
        : m_models(renderer.models()), m_contours(m_models.wakeFor(TerrainView))
    {
    }

    void prepare(Frame &frame, std::vector<SharedBuffer *> &) override
    {
        for (auto &drapes : m_drapes) {
            std::erase_if(drapes, [&](const auto &entry) {
                const Dataset *dataset = frame.scene.dataset(entry.first);
                return !dataset || !dataset->terrain()
                       || !entry.second.fits(dataset->terrain()->description());
            });
        }
        m_prepared.clear();
        for (const PlacedTerrain &placed : frame.stage.terrains) {
            GroundDrapes &drape = m_drapes.at(frame.view)
                                      .try_emplace(placed.dataset, placed.terrain->description(),
                                                   m_models.wakeFor(frame.view))
                                      .first->second;
            frame.drapes[placed.dataset] = &drape;
            if (!isLegible(frame, placed, 0.3))
                continue;
            drape.prepare(frame, placed);
            m_prepared.push_back(&drape);
        }
        if (!frame.stage.bodies)
            reportFailures(frame);
        m_isWaiting.at(frame.view) = frame.view == TerrainView && m_contours.follow(frame);
    }

    void compute(Frame &) override {}

    void draw(Frame &frame) override
    {
        for (GroundDrapes *drape : m_prepared) {
            drape->finish(frame);
            m_isWaiting.at(frame.view) |= drape->isBusy();
        }
    }

    void paint(Frame &frame, Overlay &overlay) override
    {
        std::vector<int> projected;
        for (const PlacedTerrain &placed : frame.stage.terrains) {
            if (!isLegible(frame, placed, frame.projection.pictureSize.height() / 6.0))
                continue;
            projected.push_back(placed.dataset);
            for (const auto &[id, source] : frame.drapes.at(placed.dataset)->sources()) {
                if (source->drape())
                    projected.push_back(id);
                if (const DrapeSource::Labels *labels = source->labels())
                    offerLabels(overlay, frame, placed, labels->list, &*labels->hills);
            }
        }
        if (frame.view == TerrainView)
            m_contours.offer(overlay, frame);
        QStringList dates;
        for (const Dataset *dataset : frame.scene.shownIn(frame.view)) {
            if (std::ranges::count(projected, dataset->id) == 0)
                continue;
            if (dataset->timeAxis && !dates.contains(stepText(*dataset)))
                overlay.caption(dates.emplace_back(stepText(*dataset)));
            if (const auto values = dataset->as<Values>())
                paintValuesLegend(ValuesStyle(*values, dataset->settings), overlay);
        }
    }

    bool isBusy() const override { return std::ranges::count(m_isWaiting, true) > 0; }

private:
    static void paintValuesLegend(const ValuesStyle &style, Overlay &overlay)
    {
        QList<QColor> colors;
        for (const glm::vec3 &color : style.colors.colors)
            colors << QColor::fromRgbF(color.r, color.g, color.b);
        overlay.colorBar(style.title, colors, style.low, style.high);
    }

    /// A layer may well lie on only some of several terrains.
    static void reportFailures(Frame &frame)
    {
        const auto report = [&](const QString &failure) {
            if (frame.isStrict)
                throw Error(failure);
            frame.task.warn(failure);
        };
        std::map<int, std::size_t> failures;
        for (const auto &[terrain, drape] : frame.drapes) {
            for (const auto &[id, source] : drape->sources()) {
                if (!source->labelFailure().isEmpty())
                    report(source->labelFailure());
                if (source->failure().isEmpty() || ++failures[id] < frame.drapes.size())
                    continue;
                if (id == GroundDrapes::Coasts || id == GroundDrapes::Borders)
                    frame.task.warn(QString("no %1 of the Earth comes near the terrain.")
                                        .arg(id == GroundDrapes::Coasts ? "coast" : "border"));
                else
                    report(source->failure());
            }
        }
    }

    Models &m_models;
    std::array<std::map<int, GroundDrapes>, ViewCount> m_drapes; ///< by the terrain's dataset
    ContourLabels m_contours;
    std::vector<GroundDrapes *> m_prepared; ///< in this frame
    std::array<bool, ViewCount> m_isWaiting{};
};

} // namespace

PassKind drapePass()
{
    return {.order = 15, .create = [](Renderer &renderer) -> std::unique_ptr<RenderPass> {
                return std::make_unique<DrapePass>(renderer);
            }};
}

} // namespace tellurion
