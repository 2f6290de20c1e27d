#include "ui/models/distributions.h"

#include "backends/engines/analysis/value_counts.h"
#include "core/geodata/point_set.h"
#include "core/session/datasets.h"
#include "core/settings/layer_settings.h"
#include "core/stage/layer_style.h"

namespace tellurion {

Distribution Distributions::count(const Question &question, Task &task) const
{
    constexpr int mostSteps = 8;
    const std::unique_ptr<Queue> queue = m_device->createQueue();
    const Analysis analysis{*m_device, *queue, task};
    const Dataset held{0, {}, question.data};
    if (held.as<PointSet>())
        return distributionOf(analysis, held.as<PointSet>()->column(question.column).values);
    if (held.as<Vectors>())
        return distributionOf(analysis,
                              FeatureValues(*held.as<Vectors>(), question.column.value()).values);
    std::vector<std::shared_ptr<const Terrain>> grids;
    if (!question.axis)
        grids.push_back(gridOf(question.data));
    const int steps = question.axis ? int(question.axis->dates.size()) : 0;
    const int taken = std::min(steps, mostSteps);
    for (int i = 0; i < taken; ++i)
        grids.push_back(gridOf(question.axis->read(i * (steps - 1) / (taken - 1), task)));
    return distributionOf(analysis, grids);
}

void Distributions::follow(const Scene &scene, int selected, Task &task)
{
    std::erase_if(m_entries, [&](const auto &entry) { return !scene.dataset(entry.first); });
    for (const Dataset &dataset : scene.datasets) {
        const bool isWanted =
            dataset.id == selected
            || std::holds_alternative<Percentiles>(dataset.settings[setting::layerLimits]);
        const std::optional<QString> column = dataset.settings[setting::layerColorBy];
        if (isWanted
            && (dataset.ground() || dataset.as<Values>() || (dataset.as<Vectors>() && column)))
            m_entries.try_emplace(dataset.id, std::bind_front(&Distributions::count, this), m_wake)
                .first->second.ask(
                    {dataset.timeAxis ? Data() : dataset.data, dataset.timeAxis, column},
                    Superseded::Cancel);
    }
    for (auto &[id, entry] : m_entries)
        entry.collect(task);
}

void Distributions::wait(Task &task)
{
    for (auto &[id, entry] : m_entries) {
        entry.wait(task);
        if (!entry.answer()->result)
            throw Error(entry.answer()->failure);
    }
}

bool Distributions::isBusy() const
{
    return std::ranges::any_of(m_entries, [](const auto &entry) { return entry.second.isBusy(); });
}

const Distribution *Distributions::of(int dataset) const
{
    const auto found = m_entries.find(dataset);
    if (found == m_entries.end())
        return nullptr;
    const std::optional<Distribution> &counted = found->second.answer()->result;
    return counted && counted->count() > 0 ? &*counted : nullptr;
}

Scene Distributions::filledIn(Scene scene) const
{
    for (Dataset &dataset : scene.datasets) {
        const auto limits = dataset.settings[setting::layerLimits];
        const auto *shares = std::get_if<Percentiles>(&limits);
        if (!shares)
            continue;
        const Distribution *counted = of(dataset.id);
        const Interval ends =
            counted ? Interval(counted->percentile(shares->low), counted->percentile(shares->high))
                    : Interval();
        dataset.settings.set(setting::layerColorRange,
                             ends.first < ends.second ? std::optional(ends) : std::nullopt);
    }
    return scene;
}

} // namespace tellurion
