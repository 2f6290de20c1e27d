#include "operations/scene_to_draw.h"

#include "operations/recipes.h"

namespace tellurion {

Session sessionToDraw(const OpenedFiles &opened, const std::optional<QString> &view,
                      std::optional<Time> time, const Assignments &assignments)
{
    Session session = opened.joinedTo({});
    const Scene &scene = session.scene;
    QStringList names;
    for (const View &one : scene.views)
        names << one.name;
    if (view && !names.contains(*view) && view != "terrain" && view != "orbits")
        throw UsageError(QString("⟦view⟧ takes %1, not \"%2\".").arg(names.join(" or "), *view));
    const bool hasTerrainLayer = !scene.viewOf(ViewKind::Terrain).layers.empty();
    if (view && names.contains(*view))
        session.activeView = scene.views[names.indexOf(*view)].id;
    else if (view || !hasTerrainLayer)
        session.activeView = scene
                                 .viewOf(view == "terrain" ? ViewKind::Terrain : ViewKind::Orbits,
                                         session.activeView)
                                 .id;
    const ViewKind kind = scene.view(session.activeView).kind();
    const auto drape = std::ranges::find_if(scene.datasets, &Dataset::isDraped);
    if (drape != scene.datasets.end() && kind == ViewKind::Terrain && !scene.hasContent(kind)
        && !opened.session)
        throw Error(drape->name
                    + " needs a terrain to lie on. Name one too, such as sample:earth.");
    if (kind == ViewKind::Terrain && !hasTerrainLayer)
        throw Error("the files hold no terrain. Pass ⟦view orbits⟧ to draw their bodies.");
    if (!scene.hasContent(kind) && std::ranges::any_of(scene.datasets, &Dataset::isMissing))
        throw Error(opened.sessionPath + ": without its linked files there is nothing to draw.");
    for (View &one : session.scene.views)
        one.isOpen = one.id == session.activeView
                     || (opened.session ? one.isOpen : scene.hasContent(one.kind()));
    apply(session.scene, session.activeView, assignments);
    session.scene.clock.now = time.value_or(scene.clock.now);
    return session;
}

} // namespace tellurion
