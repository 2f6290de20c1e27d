#include "ui/models/models.h"

#include "backends/device_list.h"
#include "core/orbits/built_in_bodies.h"
#include "core/settings/setting_keys.h"
#include "core/sky/rotation.h"

namespace tellurion {
namespace {

std::shared_ptr<Device> withFp64(const std::shared_ptr<Device> &device)
{
    Task quiet;
    return device->info().hasFp64 ? device : openDevice("cpu", Precision::Fp64, quiet);
}

std::vector<GroundMark> marksOf(const Scene &scene)
{
    using Kind = SettingSpec::Kind;
    std::vector<GroundMark> marks;
    for (const Dataset &dataset : scene.datasets) {
        const Dataset *ground = dataset.recipe ? scene.groundOf(dataset.id) : nullptr;
        const Operation *operation = ground ? findOperation(dataset.recipe->operation) : nullptr;
        if (!operation)
            continue;
        for (const Parameter &parameter : operation->parameters()) {
            if (dataset.recipe->arguments.contains(parameter.name())
                && (parameter.kind == Kind::Point || parameter.kind == Kind::Region
                    || parameter.kind == Kind::Line))
                marks.push_back({dataset.id, ground->terrain(), parameter.kind,
                                 dataset.recipe->arguments[parameter.name()]});
        }
    }
    return marks;
}

std::vector<std::vector<ProfileSample>> placesOfAll(const std::vector<GroundMark> &marks,
                                                    Task &task)
{
    std::vector<std::vector<ProfileSample>> places(marks.size());
    std::ranges::transform(marks, places.begin(),
                           [&](const GroundMark &mark) { return placesOf(mark, task); });
    return places;
}

bool showsGroundOfPlanet(const Stage &stage, double focalPoints)
{
    for (std::size_t i = 0;
         stage.bodies && !stage.anchor.isOnGround && i < stage.bodies->system->massive().size();
         ++i) {
        const std::optional<RotatingBody> body =
            rotatingBodyNamed(builtInName(stage.bodies->system->massive()[i].identity));
        const double metres = glm::distance(
            stage.bodies->positionAu(BodyIndex::ofMassive(i)) * metresPerAu, stage.eye.pose.origin);
        if (body
            && figureOf(*body).equatorialRadiusMetres * focalPoints >= leastCorridorPoints * metres)
            return true;
    }
    return false;
}

} // namespace

Models::Models(std::shared_ptr<Device> device, std::shared_ptr<Device> orbitDevice, ViewWake wake)
    : m_device(std::move(device)),
      m_orbitDevice(orbitDevice ? std::move(orbitDevice) : withFp64(m_device)),
      m_wake(std::move(wake)), orbits(m_orbitDevice, wakeFor(everyOrbitView)), almanac(wakeFor()),
      ground(std::make_shared<GroundProbe>(wakeFor())), results(m_device, m_orbitDevice, wakeFor()),
      distributions(m_device, wakeFor()), marks(placesOfAll, wakeFor())
{
}

Wake Models::wakeFor(std::optional<int> view) const
{
    return [wake = m_wake, view] {
        if (wake)
            wake(view);
    };
}

void Models::followOthers(const Scene &scene, Task &task)
{
    orbits.collect(task);
    almanac.collect(task);
    marks.collect(task);
    marks.ask(marksOf(scene));
    for (const std::unique_ptr<Model> &model : m_others)
        model->follow(scene, task);
}

void Models::follow(const Scene &scene, Task &task, int selected)
{
    QList<int> wanted{selected};
    for (const View &view : scene.views) {
        wanted << (view.isOpen ? Results::namedIn(scene, view.id) : QList<int>());
        for (const Layer &layer : view.layers) {
            if (view.isOpen && layer.isVisible)
                wanted << layer.dataset;
        }
    }
    results.follow(scene, wanted, task);
    distributions.follow(results.filledIn(scene), selected, task);
    followOthers(scene, task);
}

void Models::complete(const Scene &scene, int view, const Stage &stage, double focalPoints,
                      Task &task)
{
    QList<int> wanted = Results::namedIn(scene, view);
    for (const Dataset *dataset : scene.shownIn(view)) {
        if (dataset->recipe
            && (dataset->recipe->operation == "risk"
                    ? scene.settings[setting::riskCorridor]
                          && showsGroundOfPlanet(stage, focalPoints)
                    : givesGrid(*dataset->recipe)))
            wanted << dataset->id;
    }
    followOthers(scene, task);
    results.complete(scene, wanted, task);
    distributions.follow(results.filledIn(scene), 0, task);
    distributions.wait(task);
    marks.wait(task);
    for (const std::unique_ptr<Model> &model : m_others)
        model->wait(task);
}

bool Models::isBusy() const
{
    return orbits.isBusy() || almanac.isBusy() || ground->isBusy() || results.isBusy()
           || distributions.isBusy() || marks.isBusy()
           || std::ranges::any_of(m_others, &Model::isBusy);
}

} // namespace tellurion
