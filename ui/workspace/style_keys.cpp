#include "ui/workspace/style_keys.h"

#include "core/geodata/point_set.h"
#include "core/geodata/vectors.h"
#include "core/settings/layer_settings.h"
#include "core/settings/terrain_style.h"
#include "operations/recipes.h"

namespace tellurion {
namespace {

/// The other settings of some groups are the advanced ones.
StyleKeys withRestOf(const QStringList &groups, const QStringList &usual,
                     const QStringList &never = {})
{
    StyleKeys keys{usual};
    for (const SettingSpec &spec : settingSpecs()) {
        if (groups.contains(QString(spec.key).section('.', 0, 0)) && !usual.contains(spec.key)
            && !never.contains(spec.key))
            keys.advanced << spec.key;
    }
    return keys;
}

StyleKeys keysOfView(const View &view)
{
    QStringList usual{"view.title",  "view.background", "view.overlays",
                      "camera.mode", "camera.target",   "camera.zoom"};
    if (view.kind() == ViewKind::Orbits)
        return withRestOf({"view", "camera", "bodies", "sky", "orbits"}, usual << "camera.frame",
                          {"view.swipe", "camera.extent"});
    QStringList never{"camera.frame", "camera.place"};
    if (view.camera.mode == CameraMode::Map)
        never << "camera.azimuth"
              << "camera.elevation"
              << "camera.field_of_view"
              << "camera.eye_height";
    (view.camera.mode == CameraMode::Map ? usual : never) << "camera.extent";
    return withRestOf({"view", "camera"},
                      usual << "sun.mode"
                            << "sun.azimuth"
                            << "sun.elevation"
                            << "view.swipe",
                      never);
}

} // namespace

QStringList suggestionsFor(const Scene &scene, int id, const QString &key)
{
    const Dataset *dataset = scene.dataset(id);
    QStringList words;
    const Dataset *last = nullptr;
    for (const Dataset &other : scene.datasets) {
        if (key == "layer.clip" && other.as<Vectors>())
            words << other.name;
        if (key == "layer.arrows" && last && other.as<Values>())
            words << last->name + ',' + other.name;
        last = other.as<Values>() ? &other : last;
    }
    if (dataset && dataset->as<Vectors>() && (key == "layer.color_by" || key == "layer.label"))
        words = dataset->as<Vectors>()->fields;
    if (dataset && dataset->as<PointSet>() && key == "layer.color_by")
        std::ranges::transform(dataset->as<PointSet>()->columns, std::back_inserter(words),
                               &PointSet::Column::name);
    return words;
}

StyleKeys styleKeysOf(const Scene &scene, int id, int view)
{
    const Dataset *dataset = scene.dataset(id);
    if (!dataset)
        return keysOfView(scene.view(view));
    if (dataset->terrain()) {
        // Terrains share their colours, unless one was given its own.
        const QString owner = TerrainStyle::isOwnStyle(dataset->settings) ? "layer." : "terrain.";
        StyleKeys keys = withRestOf({"terrain"},
                                    {owner + "color_range", owner + "color_map", "terrain.color_by",
                                     "terrain.exaggeration", "terrain.shading", "terrain.shadows",
                                     "terrain.contours"},
                                    {"terrain.color_range", "terrain.color_map"});
        keys.advanced << "layer.reverse"
                      << "layer.title"
                      << "layer.shaded";
        return keys;
    }
    const QStringList colors{"layer.color_range", "layer.color_map", "layer.scale", "layer.classes",
                             "layer.reverse",     "layer.opacity",   "layer.title"};
    const Dataset *compared = dataset->recipe
                                  ? scene.dataset(dataset->recipe->inputs.value("against").value(0))
                                  : nullptr;
    if (dataset->as<PointSet>() || (compared && compared->as<PointSet>()))
        return {colors + QStringList{"layer.color_by", "layer.width", "layer.on_ground"}};
    if (dataset->as<Values>() || (dataset->recipe && givesGrid(*dataset->recipe)))
        return {colors + QStringList{"layer.clip", "layer.arrows"},
                {"layer.hide_low", "layer.shaded"}};
    if (dataset->as<Vectors>() && dataset->settings[setting::layerColorBy])
        return {colors + QStringList{"layer.color_by", "layer.label"},
                {"layer.color", "layer.width", "layer.fill", "layer.highlight", "layer.shaded"}};
    if (dataset->as<Vectors>())
        return {{"layer.color", "layer.color_by", "layer.width", "layer.fill", "layer.label",
                 "layer.opacity"},
                {"layer.title", "layer.highlight", "layer.shaded"}};
    if (dataset->as<Image>())
        return {{"layer.opacity", "layer.clip", "layer.shaded"}};
    if (dataset->bodies())
        return withRestOf({"bodies", "orbits"},
                          {"bodies.color", "bodies.color_range", "bodies.brightness",
                           "bodies.trail_days", "bodies.orbit_lines", "bodies.labels"});
    return dataset->recipe && dataset->recipe->operation == "risk"
               ? StyleKeys{{"risk.cloud", "risk.corridor"}}
               : StyleKeys();
}

} // namespace tellurion
