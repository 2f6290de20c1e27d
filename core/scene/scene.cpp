#include "core/scene/scene.h"

#include <algorithm>

namespace tellurion {
namespace {

bool isCameraKey(const QString &key)
{
    return key.startsWith("camera.");
}

/// The epoch that most rows have. Small bodies far from the built-in system's dates start at its
/// epoch, unless they bring a system of their own.
Time usualEpoch(const Bodies &bodies)
{
    constexpr double farDays = 400 * Time::daysPerYear;
    std::map<Time, std::size_t> counts{{builtInEpoch, 0}};
    for (const Body &body : bodies.rows) {
        if (body.gm > 0 || std::abs(body.epoch.daysSince(builtInEpoch)) < farDays)
            ++counts[body.epoch];
    }
    const auto byCount = [](const auto &a, const auto &b) { return a.second < b.second; };
    return std::max_element(counts.begin(), counts.end(), byCount)->first;
}

} // namespace

bool View::showsOrbits() const
{
    return std::any_of(layers.begin(), layers.end(), [](const Layer &layer) {
        return layer.kind == Layer::Kind::Orbits && layer.isVisible;
    });
}

QString viewName(int view)
{
    return view == TerrainView ? "terrain" : "orbits";
}

Scene::Scene()
{
    views[OrbitView].layers.push_back({Layer::Kind::Orbits});
}

const Dataset *Scene::dataset(int id) const
{
    const auto found = std::find_if(datasets.begin(), datasets.end(),
                                    [&](const Dataset &dataset) { return dataset.id == id; });
    return found == datasets.end() ? nullptr : &*found;
}

std::vector<std::shared_ptr<const Bodies>> Scene::catalogues() const
{
    std::vector<std::shared_ptr<const Bodies>> all;
    for (const Dataset &dataset : datasets) {
        if (dataset.bodies)
            all.push_back(dataset.bodies);
    }
    return all;
}

bool Scene::hasContent(int view) const
{
    return std::any_of(datasets.begin(), datasets.end(), [&](const Dataset &dataset) {
        return view == TerrainView ? bool(dataset.terrain) : bool(dataset.bodies);
    });
}

int Scene::add(Dataset dataset)
{
    dataset.id = datasets.empty() ? 1 : datasets.back().id + 1;
    if (dataset.terrain) {
        for (View &view : views)
            view.layers.push_back({Layer::Kind::Terrain, dataset.id});
    }
    if (dataset.bodies && !hasContent(OrbitView))
        clock.now = usualEpoch(*dataset.bodies);
    datasets.push_back(std::move(dataset));
    return datasets.back().id;
}

void Scene::remove(int id)
{
    std::erase_if(datasets, [&](const Dataset &dataset) { return dataset.id == id; });
    for (View &view : views)
        std::erase_if(view.layers, [&](const Layer &layer) { return layer.dataset == id; });
    measurements.forget(id);
}

Settings Scene::settingsOf(int view) const
{
    Settings merged = settings;
    merged.overlay(views.at(view).settings);
    return merged;
}

void Scene::set(int view, const QString &key, const QString &value)
{
    (settingSpec(key).isPerView() ? views.at(view).settings : settings).set(key, value);
}

void Scene::apply(int view, const Settings &changes)
{
    for (const auto &[key, value] : changes.explicitValues().asKeyValueRange())
        set(view, key, value);
}

Settings cameraOf(const View &view)
{
    Settings camera;
    for (const auto &[key, value] : view.settings.explicitValues().asKeyValueRange()) {
        if (isCameraKey(key))
            camera.set(key, value);
    }
    return camera;
}

void setCamera(View &view, const Settings &camera)
{
    for (const QString &key : view.settings.explicitValues().keys()) {
        if (isCameraKey(key))
            view.settings.reset(key);
    }
    view.settings.overlay(camera);
}

} // namespace tellurion
