#include "ui/window/step_follower.h"

namespace tellurion {
namespace {

constexpr auto stepLabel = "Reading a time step";

} // namespace

StepFollower::StepFollower(Workspace &workspace, QObject *parent)
    : QObject(parent), m_workspace(workspace)
{
    connect(&workspace, &Workspace::sceneChanged, this, &StepFollower::follow);
    connect(&workspace, &Workspace::clockTicked, this, &StepFollower::follow);
}

std::vector<StepFollower::Step> StepFollower::wantedSteps() const
{
    const Scene &scene = m_workspace.scene();
    std::vector<Step> wanted;
    for (const Dataset &dataset : scene.datasets) {
        if (const int step =
                dataset.timeAxis ? dataset.timeAxis->nearestStep(scene.clock.now) : dataset.step;
            step != dataset.step)
            wanted.push_back({dataset.id, dataset.timeAxis, step});
    }
    return wanted;
}

void StepFollower::follow()
{
    const std::vector<Step> wanted = wantedSteps();
    if (wanted.empty() || wanted == m_asked || !m_reading.expired())
        return;
    m_asked = wanted;
    const auto data = std::make_shared<std::vector<Data>>();
    m_reading = data;
    m_workspace.run(
        stepLabel,
        [=](Task &task) {
            for (const Step &step : wanted)
                data->push_back(step.axis->read(step.step, task));
        },
        [=, this] { show(wanted, *data); });
}

void StepFollower::show(const std::vector<Step> &steps, const std::vector<Data> &data)
{
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const Dataset *dataset = m_workspace.scene().dataset(steps[i].dataset);
        if (dataset && dataset->timeAxis == steps[i].axis)
            m_workspace.showStep(dataset->id, steps[i].step, data[i]);
    }
    m_reading.reset();
    m_asked.clear();
    follow();
}

} // namespace tellurion
