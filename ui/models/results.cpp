#include "ui/models/results.h"

#include "core/geodata/raster.h"
#include "core/settings/layer_settings.h"

namespace tellurion {

void Computed::fill(Dataset &dataset, Time now) const
{
    dataset.data = data;
    dataset.timeAxis = result.layer ? result.layer->timeAxis : nullptr;
    // The steps of a formula are made at once, and computed only as they are read.
    if (Task unheard; dataset.timeAxis)
        dataset.data =
            dataset.timeAxis->read(dataset.step = dataset.timeAxis->nearestStep(now), unheard);
}

Results::Entry::Entry(const Results &results, Wake wake)
    : latest([&results, this](const Question &question,
                              Task &task) { return results.compute(question, *this, task); },
             std::move(wake))
{
}

Results::Results(std::shared_ptr<Device> device, std::shared_ptr<Device> orbitDevice, Wake wake)
    : m_device(std::move(device)), m_orbitDevice(std::move(orbitDevice)), m_wake(std::move(wake))
{
}

Environment Results::environment() const
{
    return {.open = [usual = m_device, forOrbits = m_orbitDevice](
                        const QString &, Precision precision,
                        Task &) { return precision == Precision::Fp64 ? forOrbits : usual; },
            .isScene = true};
}

Computed Results::compute(const Question &question, Entry &entry, Task &task) const
{
    for (const std::shared_ptr<const Answer> &known : m_known) {
        if (known->question == question)
            return known->result.value();
    }
    Computed computed;
    Environment where = environment();
    std::optional<DeviceGridSink> sink;
    if (question.staysOnDevice)
        where.gridSink = &sink.emplace(entry.grids.take(std::make_unique<ScratchBuffer>));
    where.keepsGrids = true;
    where.memory = &entry.memory;
    where.kernelTimes = &computed.kernelTimes;
    Result result = perform(question.operation, question.call(), where, task);
    computed.result = std::move(result.kind.isEmpty() ? result.parts.at(0) : result);
    if (sink)
        computed.deviceGrid = sink->grid();
    else if (computed.result.layer)
        computed.data = computed.result.layer->data;
    else if (!computed.result.grids.empty())
        computed.data = std::exchange(computed.result.grids, {}).front().toValues(task);
    return computed;
}

std::function<void(Task &)> Results::writer(const RecipeQuestion &question,
                                            const Arguments &outputs) const
{
    return [=, where = environment()](Task &task) {
        Call call = question.call();
        call.arguments.insert(outputs);
        perform(question.operation, call, where, task);
    };
}

bool Results::ask(Scene &scene, int id, QList<int> path)
{
    Dataset *dataset = scene.dataset(id);
    if (!dataset || !dataset->recipe || path.contains(id))
        return true;
    path << id;
    bool areInputsReady = true;
    for (const QList<int> &inputs : std::as_const(dataset->recipe->inputs)) {
        for (const int input : inputs)
            areInputsReady = ask(scene, input, path) && areInputsReady;
    }
    auto &latest = m_entries.try_emplace(id, *this, m_wake).first->second.latest;
    if (!areInputsReady)
        return false;
    const Operation *operation = findOperation(dataset->recipe->operation);
    const bool isDragged = operation && operation->declaration.isDragged;
    const auto isMadeFromIt = [&](const Dataset &other) {
        return other.id != id && scene.dependsOn(other.id, id);
    };
    const Question question{RecipeQuestion::of(scene, *dataset->recipe),
                            isDragged && !dataset->settings[setting::layerClip]
                                && std::ranges::none_of(scene.datasets, isMadeFromIt)};
    // A dragged observer would never see a viewshed if each move cancelled the last.
    latest.ask(question, question.staysOnDevice && latest.answer()->result ? Superseded::Finish
                                                                           : Superseded::Cancel);
    if (!latest.isBusy() && latest.answer()->result)
        latest.answer()->result->fill(*dataset, scene.clock.now);
    return !latest.isBusy();
}

void Results::follow(const Scene &scene, const QList<int> &wanted, Task &task)
{
    std::erase_if(m_entries, [&](const auto &entry) {
        return !scene.dataset(entry.first) || !scene.dataset(entry.first)->recipe;
    });
    for (auto &[id, entry] : m_entries) {
        const auto before = entry.latest.answer();
        Task heard;
        entry.latest.collect(heard);
        if (entry.latest.answer() != before)
            entry.warnings = heard.warnings();
        for (const QString &warning : heard.warnings())
            task.warn(warning);
    }
    Scene known = scene;
    for (const int id : wanted)
        ask(known, id, {});
}

void Results::complete(const Scene &scene, const QList<int> &wanted, Task &task)
{
    for (follow(scene, wanted, task); isBusy(); follow(scene, wanted, task)) {
        for (auto &[id, entry] : m_entries)
            entry.latest.wait(task);
    }
}

std::shared_ptr<const Results::Answer> Results::answer(int dataset) const
{
    const auto found = m_entries.find(dataset);
    return found == m_entries.end() || found->second.latest.answer()->question.operation.isEmpty()
               ? nullptr
               : found->second.latest.answer();
}

std::shared_ptr<const Results::Answer> Results::currentAnswer(int dataset) const
{
    return progress(dataset) ? nullptr : answer(dataset);
}

Results::Answers Results::portableAnswers() const
{
    Answers answers;
    for (const auto &[id, entry] : m_entries) {
        if (const auto &found = entry.latest.answer();
            found->result && !found->question.staysOnDevice)
            answers.push_back(found);
    }
    return answers;
}

Scene Results::filledIn(Scene scene) const
{
    for (Dataset &dataset : scene.datasets) {
        if (const auto found = dataset.recipe ? answer(dataset.id) : nullptr;
            found && found->result)
            found->result->fill(dataset, scene.clock.now);
    }
    for (const Dataset &dataset : scene.datasets) {
        Dataset *outlines = dataset.recipe
                                ? scene.dataset(dataset.recipe->inputs.value("inside").value(0))
                                : nullptr;
        const std::optional<QString> field = outlines && outlines->as<Vectors>()
                                                 ? outlines->settings[setting::layerColorBy]
                                                 : std::nullopt;
        if (!field || outlines->as<Vectors>()->fields.contains(*field, Qt::CaseInsensitive))
            continue;
        const auto found = answer(dataset.id);
        const auto joined = found && found->result ? found->result->result.outlines : nullptr;
        if (joined && joined->fields.contains(*field, Qt::CaseInsensitive))
            outlines->data = joined;
        else if (progress(dataset.id))
            outlines->settings.set(setting::layerColorBy, {});
    }
    return scene;
}

QList<int> Results::namedIn(const Scene &scene, int view)
{
    QList<int> ids;
    for (const Dataset *shown : scene.shownIn(view)) {
        const QStringList components =
            shown->settings[setting::layerArrows].value_or(QString()).split(',');
        for (const Dataset &one : scene.datasets) {
            if (one.recipe
                && (components.contains(one.name)
                    || (shown->settings[setting::layerColorBy]
                        && one.recipe->inputs.value("inside").contains(shown->id))))
                ids << one.id;
        }
    }
    return ids;
}

QStringList Results::warnings() const
{
    QStringList all;
    for (const auto &[id, entry] : m_entries)
        all << entry.warnings;
    return all;
}

bool Results::isBusy() const
{
    return std::ranges::any_of(m_entries,
                               [](const auto &entry) { return entry.second.latest.isBusy(); });
}

std::optional<Task::Progress> Results::progress(int dataset) const
{
    const auto found = m_entries.find(dataset);
    return found != m_entries.end() && found->second.latest.isBusy()
               ? std::optional(found->second.latest.progress())
               : std::nullopt;
}

void Results::cancel(int dataset)
{
    if (const auto found = m_entries.find(dataset); found != m_entries.end())
        found->second.latest.cancel();
}

} // namespace tellurion
