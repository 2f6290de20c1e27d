#include "ui/models/models.h"

#include "backends/device_list.h"
#include "operations/propagate.h"

namespace tellurion {
namespace {

std::shared_ptr<Device> withFp64(const std::shared_ptr<Device> &device)
{
    Task quiet;
    return device->info().hasFp64 ? device : openDevice("cpu", Precision::Fp64, quiet);
}

} // namespace

Models::Models(std::shared_ptr<Device> device, std::shared_ptr<Device> orbitDevice, ViewWake wake)
    : m_device(std::move(device)),
      m_orbitDevice(orbitDevice ? std::move(orbitDevice) : withFp64(m_device)),
      m_mapMaker(m_device), m_wake(std::move(wake)), orbits(m_orbitDevice, wakeFor(OrbitView)),
      almanac(wakeFor()), ground(std::make_shared<GroundProbe>(wakeFor())),
      map([this](const MapQuestion &asked, Task &task) { return m_mapMaker.make(asked, task); },
          wakeFor()),
      marks(layMarks, wakeFor()),
      approaches(
          [this](const SystemApproachQuestion &asked, Task &task) {
              return asked.system ? findApproaches(asked.system, asked.integration, asked.question,
                                                   *m_orbitDevice, task)
                                  : std::vector<Approach>();
          },
          wakeFor(OrbitView))
{
}

Wake Models::wakeFor(std::optional<int> view) const
{
    return [wake = m_wake, view] {
        if (wake)
            wake(view);
    };
}

void Models::follow(const Scene &scene, Task &task)
{
    // The view's own integration has given these bodies' warnings already.
    Task unheard;
    approaches.collect(unheard);
    orbits.collect(task);
    almanac.collect(task);
    map.collect(task);
    marks.collect(task);

    // A dragged observer would never see a viewshed if each move cancelled the last.
    const MapQuestion question = MapQuestion::of(scene);
    const MapQuestion &answered = map.answer()->question;
    const bool isDrag = question.kind == Measurements::Map::Viewshed
                        && answered.kind == question.kind && answered.terrain == question.terrain;
    map.ask(question, isDrag ? Superseded::Finish : Superseded::Cancel);
    marks.ask(MarksQuestion::of(scene));
    for (const std::unique_ptr<Model> &model : m_others)
        model->follow(scene, task);
}

void Models::followApproaches(const Scene &scene)
{
    SystemApproachQuestion asked;
    if (scene.measurements.approaches && orbits.shown())
        asked = {orbits.shown()->simulation().system(),
                 orbits.shown()->simulation().inputs().integration, *scene.measurements.approaches};
    approaches.ask(asked, Superseded::Cancel);
}

void Models::wait(Task &task)
{
    map.wait(task);
    marks.wait(task);
    for (const std::unique_ptr<Model> &model : m_others)
        model->wait(task);
}

bool Models::isBusy() const
{
    return orbits.isBusy() || almanac.isBusy() || ground->isBusy() || map.isBusy() || marks.isBusy()
           || approaches.isBusy() || std::ranges::any_of(m_others, &Model::isBusy);
}

} // namespace tellurion
