#include "operations/scene_to_draw.h"

namespace tellurion {

Session sessionToDraw(const OpenedFiles &opened, const std::optional<QString> &view,
                      std::optional<Time> time, const Assignments &assignments)
{
    if (view && view != viewName(TerrainView) && view != viewName(OrbitView))
        throw UsageError(QString("⟦view⟧ takes terrain or orbits, not \"%1\".").arg(*view));
    Session session = opened.joinedTo({});
    const Scene &scene = session.scene;
    const auto drape = std::ranges::find_if(scene.datasets, &Dataset::isDraped);
    if (drape != scene.datasets.end() && view != viewName(OrbitView)
        && !scene.hasContent(TerrainView) && !opened.session)
        throw Error(drape->name
                    + " needs a terrain to lie on. Name one too, such as sample:earth.");
    const bool hasTerrainLayer = !scene.views[TerrainView].layers.empty();
    if (view || !hasTerrainLayer)
        session.activeView = view == viewName(TerrainView) ? TerrainView : OrbitView;
    if (session.activeView == TerrainView && !hasTerrainLayer)
        throw Error("the files hold no terrain. Pass ⟦view orbits⟧ to draw their bodies.");
    if (!scene.hasContent(session.activeView)
        && std::ranges::any_of(scene.datasets, &Dataset::isMissing))
        throw Error(opened.sessionPath + ": without its linked files there is nothing to draw.");
    session.scene.apply(session.activeView, assignments.settings);
    session.scene.clock.now = time.value_or(scene.clock.now);
    return session;
}

} // namespace tellurion
