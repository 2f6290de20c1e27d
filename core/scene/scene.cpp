#include "core/scene/scene.h"

#include "core/geodata/point_set.h"
#include "core/orbits/satellite.h"
#include "core/terrain/terrain.h"

#include <algorithm>

namespace tellurion {

int TimeAxis::nearestStep(Time time) const
{
    const auto later = std::lower_bound(dates.begin() + 1, dates.end() - 1, time);
    return int(later - dates.begin())
           - (time.daysSince(later[-1]) < later->daysSince(time) ? 1 : 0);
}

void Recipe::removeInput(const QString &parameter, qsizetype place)
{
    QList<int> &ids = inputs[parameter];
    if (arguments.contains("formula")) {
        QStringList names = arguments.take("names").split(',', Qt::SkipEmptyParts);
        while (names.size() < ids.size())
            names << inputNameAt(names.size());
        names.removeAt(place);
        if (!names.isEmpty())
            arguments["names"] = names.join(',');
    }
    ids.removeAt(place);
    if (ids.isEmpty())
        inputs.remove(parameter);
}

QString Dataset::kind() const
{
    static constexpr std::array names{"missing", "terrain", "bodies", "values",
                                      "image",   "vectors", "points", "result"};
    static_assert(names.size() == std::variant_size_v<Data>);
    return names.at(data.index());
}

std::shared_ptr<const Terrain> Dataset::ground() const
{
    return as<PointSet>() ? as<PointSet>()->frame : terrain();
}

QString Dataset::stepText() const
{
    if (!timeAxis)
        return {};
    const std::vector<Time> &dates = timeAxis->dates;
    QString date = dates[step].toUtcText();
    const auto areClose = [](Time earlier, Time later) { return later.daysSince(earlier) < 0.99; };
    return std::ranges::adjacent_find(dates, areClose) == dates.end()
               ? date.section('T', 0, 0)
               : date.replace('T', ' ').replace('Z', " UTC");
}

ViewKind View::kind() const
{
    return std::ranges::count(layers, Layer::solarSystem, &Layer::dataset) > 0 ? ViewKind::Orbits
                                                                               : ViewKind::Terrain;
}

bool View::showsOrbits() const
{
    return shows(Layer::solarSystem);
}

bool View::shows(int dataset) const
{
    return std::ranges::count(layers, Layer{dataset, true}) > 0;
}

Scene::Scene() : views{{firstTerrainView, "terrain"}, {firstOrbitView, "orbits", {Layer()}}} {}

const Dataset *Scene::dataset(int id) const
{
    const auto found = std::ranges::find(datasets, id, &Dataset::id);
    return found == datasets.end() ? nullptr : &*found;
}

QString Scene::unusedName(const QString &stem) const
{
    QString name = stem;
    for (int number = 2; findDataset(name); ++number)
        name = stem + ' ' + QString::number(number);
    return name;
}

Dataset &Scene::datasetNamed(const QString &name)
{
    QStringList names;
    for (Dataset &dataset : datasets) {
        if (names.emplace_back(dataset.name) == name)
            return dataset;
    }
    throw UsageError(
        QString("there is no layer \"%1\". There are: %2.").arg(name, names.join(", ")));
}

bool Scene::dependsOn(int id, int input) const
{
    QList<int> reached{id};
    for (qsizetype next = 0; next < reached.size(); ++next) {
        const Dataset *one = dataset(reached[next]);
        for (const QList<int> &ids :
             one ? one->recipe.value_or(Recipe()).inputs.values() : QList<QList<int>>())
            std::ranges::copy_if(ids, std::back_inserter(reached),
                                 [&](int other) { return !reached.contains(other); });
    }
    return reached.contains(input);
}

const Dataset *Scene::groundOf(int id) const
{
    const Dataset *found = dataset(id);
    for (std::size_t steps = 0; found && found->recipe && steps < datasets.size(); ++steps)
        found = dataset(found->recipe->inputs.value("terrain").value(0));
    return found && found->terrain() ? found : nullptr;
}

std::vector<const Dataset *> Scene::terrainsAround(const Terrain &terrain) const
{
    const auto cellArea = [](const Terrain &of) {
        const CellSize cell = middleCellOf(of.description());
        return cell.columnMetres * cell.rowMetres;
    };
    const auto hasPlace = [](const Terrain &of) {
        return lonLatOf(of.description(), centreOf(of.description())).has_value();
    };
    // Another survey at about the same resolution is an alternative, and no surroundings.
    constexpr double leastAreaRatio = 1.5;
    std::vector<const Dataset *> around;
    for (const Dataset &dataset : datasets) {
        const std::shared_ptr<const Terrain> other = dataset.terrain();
        if (other && cellArea(*other) > leastAreaRatio * cellArea(terrain)
            && other->georeference().body == terrain.georeference().body && hasPlace(*other)
            && hasPlace(terrain))
            around.push_back(&dataset);
    }
    return around;
}

const View &Scene::view(int id) const
{
    const auto found = std::ranges::find(views, id, &View::id);
    Q_ASSERT(found != views.end());
    return *found;
}

const View &Scene::viewOf(ViewKind kind, std::optional<int> preferred) const
{
    return *std::ranges::min_element(views, {}, [&](const View &one) {
        return std::tuple(one.kind() != kind, one.id != preferred, !one.isOpen);
    });
}

int Scene::splitView(int id)
{
    View copy = view(id);
    copy.id = ++lastIds.view;
    copy.flight.reset();
    const QString stem = copy.kind() == ViewKind::Orbits ? "orbits" : "terrain";
    for (int number = 2; std::ranges::count(views, copy.name, &View::name) > 0; ++number)
        copy.name = stem + ' ' + QString::number(number);
    return views.emplace_back(copy).id;
}

void Scene::closeView(int id)
{
    const ViewKind kind = view(id).kind();
    view(id).isOpen = false;
    if (std::ranges::count(views, kind, &View::kind) == 1)
        return;
    std::erase_if(views, [&](const View &one) { return one.id == id; });
    for (Viewpoint &viewpoint : viewpoints)
        viewpoint.view = viewpoint.view == id ? viewOf(kind).id : viewpoint.view;
}

void Scene::followCamera(int id)
{
    const View &leader = view(id);
    for (View &other : views) {
        if (leader.isLinked && other.isLinked && other.kind() == leader.kind()) {
            other.camera = leader.camera;
            other.flight = leader.flight;
        }
    }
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

bool Scene::hasContent(ViewKind kind) const
{
    return std::any_of(datasets.begin(), datasets.end(), [&](const Dataset &dataset) {
        return kind == ViewKind::Terrain ? bool(dataset.ground()) : bool(dataset.bodies());
    });
}

bool Scene::hasTerrain() const
{
    return std::ranges::count(datasets, "terrain", &Dataset::kind) > 0;
}

const Dataset *Scene::findDataset(const QString &name) const
{
    const auto found = std::ranges::find(datasets, name, &Dataset::name);
    return found == datasets.end() ? nullptr : &*found;
}

std::vector<const Dataset *> Scene::shownIn(int id) const
{
    std::vector<const Dataset *> shown;
    for (const Layer &layer : view(id).layers) {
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
    dataset.id = ++lastIds.dataset;
    if (dataset.timeAxis && stepDates().empty()) {
        constexpr double playingSeconds = 10;
        const std::vector<Time> &dates = dataset.timeAxis->dates;
        clock = {dates.front(), dates.back().daysSince(dates.front()) / playingSeconds};
    }
    // A result with no inputs of its own is about the bodies.
    const bool isOfBodies = dataset.recipe && dataset.recipe->inputs.isEmpty();
    for (View &view : views) {
        if (!dataset.bodies() && (!isOfBodies || view.kind() == ViewKind::Orbits))
            view.layers.push_back({dataset.id, !dataset.startsHidden});
    }
    dataset.startsHidden = false;
    if (dataset.bodies() && !hasContent(ViewKind::Orbits) && stepDates().empty()) {
        clock.now = dataset.bodies()->usualEpoch();
        if (areSatellites(*dataset.bodies()))
            clock.daysPerSecond = 1.0 / 1440;
    }
    datasets.push_back(std::move(dataset));
    return datasets.back().id;
}

void Scene::remove(int id)
{
    std::erase_if(datasets, [&](const Dataset &dataset) { return dataset.id == id; });
    for (View &view : views)
        std::erase_if(view.layers, [&](const Layer &layer) { return layer.dataset == id; });
    for (Dataset &dataset : datasets) {
        for (const QString &parameter : dataset.recipe.value_or(Recipe()).inputs.keys()) {
            while (dataset.recipe->inputs.value(parameter).contains(id))
                dataset.recipe->removeInput(parameter,
                                            dataset.recipe->inputs[parameter].indexOf(id));
        }
    }
}

void Scene::rename(int id, const QString &name)
{
    const QString old = std::exchange(dataset(id)->name, name);
    for (Dataset &other : datasets) {
        for (const char *key : {"layer.clip", "layer.arrows"}) {
            QStringList names = other.settings.text(key).split(',');
            std::ranges::replace(names, old, name);
            if (other.settings.text(key) != "none")
                other.settings.set(key, names.join(','));
        }
    }
}

Settings Scene::settingsOf(int id) const
{
    Settings merged = settings;
    merged.overlay(view(id).settings);
    merged.overlay(view(id).camera.settings());
    return merged;
}

void Scene::set(int view, const QString &key, const QString &value)
{
    Settings change;
    change.set(key, value);
    apply(view, change);
}

void Scene::apply(int id, const Settings &changes)
{
    using Scope = SettingSpec::Scope;
    settings.overlay(changes, Scope::Scene);
    view(id).settings.overlay(changes, Scope::View);
    Settings camera = view(id).camera.settings();
    // An extent is a map's, and is exact only at zoom 1 about its middle.
    if (changes[setting::cameraExtent]
        && changes[setting::cameraExtent] != camera[setting::cameraExtent])
        camera = Camera{.target = {}, .mode = CameraMode::Map}.settings();
    camera.overlay(changes, Scope::Camera);
    view(id).camera = Camera::of(camera);
    followCamera(id);
}

} // namespace tellurion
