#include "core/scene/scene.h"

#include <algorithm>

namespace tellurion {

int TimeAxis::nearestStep(Time time) const
{
    const auto later = std::lower_bound(dates.begin() + 1, dates.end() - 1, time);
    return int(later - dates.begin())
           - (time.daysSince(later[-1]) < later->daysSince(time) ? 1 : 0);
}

QString Dataset::kind() const
{
    static constexpr std::array names{"missing", "terrain", "bodies", "values", "image", "vectors"};
    static_assert(names.size() == std::variant_size_v<Data>);
    return names.at(data.index());
}

bool View::showsOrbits() const
{
    return std::any_of(layers.begin(), layers.end(), [](const Layer &layer) {
        return layer.dataset == Layer::solarSystem && layer.isVisible;
    });
}

QString viewName(int view)
{
    return view == TerrainView ? "terrain" : "orbits";
}

Scene::Scene()
{
    views[OrbitView].layers.push_back({});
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
        if (dataset.bodies())
            all.push_back(dataset.bodies());
    }
    return all;
}

bool Scene::hasContent(int view) const
{
    return std::any_of(datasets.begin(), datasets.end(), [&](const Dataset &dataset) {
        return view == TerrainView ? bool(dataset.terrain()) : bool(dataset.bodies());
    });
}

std::vector<const Dataset *> Scene::shownIn(int view) const
{
    std::vector<const Dataset *> shown;
    for (const Layer &layer : views.at(view).layers) {
        if (const Dataset *found = dataset(layer.dataset); found && layer.isVisible)
            shown.push_back(found);
    }
    return shown;
}

std::vector<Time> Scene::stepDates() const
{
    std::vector<Time> dates;
    for (const Dataset &dataset : datasets) {
        if (dataset.timeAxis)
            dates.insert(dates.end(), dataset.timeAxis->dates.begin(),
                         dataset.timeAxis->dates.end());
    }
    std::ranges::sort(dates);
    dates.erase(std::unique(dates.begin(), dates.end()), dates.end());
    return dates;
}

void Scene::followClock(Task &task)
{
    for (Dataset &dataset : datasets) {
        const int step = dataset.timeAxis ? dataset.timeAxis->nearestStep(clock.now) : dataset.step;
        if (step != dataset.step)
            dataset.data = dataset.timeAxis->read(step, task);
        dataset.step = step;
    }
}

int Scene::add(Dataset dataset)
{
    dataset.id = datasets.empty() ? 1 : datasets.back().id + 1;
    if (dataset.timeAxis && stepDates().empty()) {
        constexpr double playingSeconds = 10;
        const std::vector<Time> &dates = dataset.timeAxis->dates;
        clock = {dates.front(), dates.back().daysSince(dates.front()) / playingSeconds};
    }
    if (dataset.terrain() || dataset.isDraped()) {
        for (View &view : views)
            view.layers.push_back({dataset.id});
    }
    if (dataset.bodies() && !hasContent(OrbitView) && stepDates().empty())
        clock.now = dataset.bodies()->usualEpoch();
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
    merged.overlay(views.at(view).camera.settings());
    return merged;
}

void Scene::set(int view, const QString &key, const QString &value)
{
    Settings change;
    change.set(key, value);
    apply(view, change);
}

void Scene::apply(int view, const Settings &changes)
{
    using Scope = SettingSpec::Scope;
    settings.overlay(changes, Scope::Scene);
    views.at(view).settings.overlay(changes, Scope::View);
    Settings camera = views.at(view).camera.settings();
    camera.overlay(changes, Scope::Camera);
    views.at(view).camera = Camera::of(camera);
}

} // namespace tellurion
