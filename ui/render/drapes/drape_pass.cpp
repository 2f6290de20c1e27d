#include "core/base/mentions.h"
#include "core/geodata/raster.h"
#include "core/stage/layer_style.h"
#include "core/stage/map_camera.h"
#include "core/text/quantities.h"
#include "ui/render/drapes/ground_drapes.h"
#include "ui/render/drapes/label_painting.h"
#include "ui/render/overlay.h"
#include "ui/render/renderer.h"
#include "ui/render/values_legend.h"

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

/// Gives each terrain its GroundDrapes, which the terrain's shader reads, and paints the legends
/// and labels of what lies on the ground.
class DrapePass : public RenderPass {
public:
    explicit DrapePass(Renderer &renderer) : m_models(renderer.models()) {}

    void prepare(Frame &frame, std::vector<SharedBuffer *> &) override
    {
        std::erase_if(m_views, [&](const auto &entry) {
            return entry.first != frame.view && frame.isViewClosed(entry.first);
        });
        OfView &own = m_views.try_emplace(frame.view, m_models.wakeFor(frame.view)).first->second;
        for (auto &[id, view] : m_views) {
            std::erase_if(view.drapes, [&](const auto &entry) {
                const Dataset *dataset = frame.scene.dataset(entry.first);
                return !dataset || !dataset->ground()
                       || !entry.second.fits(dataset->ground()->description());
            });
        }
        m_prepared.clear();
        for (const PlacedTerrain &placed : frame.stage.terrains) {
            GroundDrapes &drape = own.drapes
                                      .try_emplace(placed.dataset, placed.terrain->description(),
                                                   m_models.wakeFor(frame.view))
                                      .first->second;
            frame.drapes[placed.dataset] = &drape;
            if (!isLegible(frame, placed, 0.3))
                continue;
            drape.prepare(frame, placed);
            m_prepared.push_back(&drape);
        }
        if (frame.swipedAway != 0)
            return;
        if (!frame.stage.bodies)
            reportFailures(frame);
        own.isWaiting = !frame.stage.bodies && own.contours.follow(frame);
    }

    void draw(Frame &frame) override
    {
        for (GroundDrapes *drape : m_prepared) {
            drape->finish(frame);
            m_views.at(frame.view).isWaiting |= drape->isBusy();
        }
    }

    void paint(Frame &frame, Overlay &overlay) override
    {
        std::vector<int> projected;
        std::map<int, ValuesStyle> ofFeatures;
        for (const PlacedTerrain &placed : frame.stage.terrains) {
            if (!isLegible(frame, placed, frame.projection.pictureSize.height() / 6.0))
                continue;
            projected.push_back(placed.dataset);
            for (const auto &[id, source] : frame.drapes.at(placed.dataset)->sources()) {
                if (source.drape())
                    projected.push_back(id);
                if (source.featureStyle())
                    ofFeatures.emplace(id, *source.featureStyle());
                if (const DrapeSource::Labels *labels = source.labels())
                    offerLabels(overlay, frame, placed, labels->list, &*labels->hills);
            }
        }
        if (!frame.stage.bodies)
            m_views.at(frame.view).contours.offer(overlay, frame);
        QStringList dates;
        Overlay::Entries plainVectors;
        for (const Dataset *dataset : frame.scene.shownIn(frame.view)) {
            const auto shared = frame.sharedGrids.find(dataset->id);
            const bool isShared = shared != frame.sharedGrids.end() && !projected.empty();
            if ((std::ranges::count(projected, dataset->id) == 0 && !isShared)
                || dataset->as<PointSet>())
                continue;
            if (dataset->timeAxis && !dates.contains(dataset->stepText()))
                overlay.caption(dates.emplace_back(dataset->stepText()));
            if (isShared)
                paintValuesLegend({shared->second.grid->quantity, {0, 1}, dataset->settings},
                                  dataset->id, frame, overlay);
            else if (const auto values = dataset->as<Values>())
                paintValuesLegend({*values, dataset->settings}, dataset->id, frame, overlay);
            else if (ofFeatures.contains(dataset->id))
                paintValuesLegend(ofFeatures.at(dataset->id), dataset->id, frame, overlay);
            else if (dataset->as<Vectors>())
                plainVectors.prepend(
                    {QRgb(colorOfVectors(frame.scene, *dataset)),
                     dataset->settings[setting::layerTitle].value_or(dataset->name)});
            paintCaptions(frame.scene, m_models.results, dataset->id, overlay);
        }
        // One layer of lines explains itself.
        if (plainVectors.size() > 1)
            overlay.key({}, plainVectors);
    }

    bool isBusy() const override
    {
        return std::ranges::any_of(m_views,
                                   [](const auto &entry) { return entry.second.isWaiting; });
    }

private:
    struct OfView {
        explicit OfView(const Wake &wake) : contours(wake) {}

        std::map<int, GroundDrapes> drapes; ///< by the terrain's dataset
        ContourLabels contours;
        bool isWaiting = false;
    };

    /// A layer may well lie on only some of several terrains.
    static void reportFailures(Frame &frame)
    {
        std::map<int, std::size_t> failures;
        for (const auto &[terrain, drape] : frame.drapes) {
            for (const auto &[id, source] : drape->sources()) {
                if (!source.lookFailure().isEmpty())
                    frame.complain(source.lookFailure());
                if (source.failure().isEmpty() || ++failures[id] < frame.drapes.size())
                    continue;
                if (id == GroundDrapes::Coasts || id == GroundDrapes::Borders)
                    frame.task.warn(QString("no %1 of the Earth comes near the terrain.")
                                        .arg(id == GroundDrapes::Coasts ? "coast" : "border"));
                else
                    frame.complain(source.failure());
            }
        }
    }

    Models &m_models;
    std::map<int, OfView> m_views;
    std::vector<GroundDrapes *> m_prepared; ///< in this frame
};

} // namespace

PassKind drapePass()
{
    return {.order = 15, .create = makePass<DrapePass>};
}

} // namespace tellurion
