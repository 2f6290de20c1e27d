#include "core/io/grids/cf_slice.h"

#include "core/io/grids/cf_time.h"
#include "core/io/reading/load_context.h"

#include <numeric>

namespace tellurion {
namespace {

class Slicer {
public:
    Slicer(const VariableFile &file, const Variable &grid, std::optional<GridDimensions> map,
           LoadContext &context)
        : m_file(file), m_grid(grid), m_axes(grid.axes), m_context(context)
    {
        m_slice.start.resize(grid.shape.size());
        findUnattachedTime();
        findDimensions(map);
        if (m_slice.time)
            orderDates();
    }

    GridSlice slice(std::optional<int> plane)
    {
        if (plane)
            spellOut(*plane);
        chooseSlices();
        chooseStep();
        return m_slice;
    }

private:
    /// A plain array has no axes, but may have its dates beside it.
    void findUnattachedTime()
    {
        const QString path = pathIn(m_grid.groupPath(), "time");
        const std::vector<int> spanned = longDimensions(m_grid.shape);
        const std::optional<Variable> time =
            spanned.size() > 2 && !m_axes.contains(path) ? m_file.variable(path) : std::nullopt;
        for (const int i : spanned) {
            if (time && m_axes[i].isEmpty() && time->shape == Extent{m_grid.shape[i]}) {
                m_axes[i] = path;
                break;
            }
        }
    }

    void findDimensions(std::optional<GridDimensions> map)
    {
        std::vector<int> spanned = longDimensions(m_grid.shape);
        std::vector<Direction> directions(m_grid.shape.size());
        for (const int i : spanned)
            directions[i] =
                spanned.size() > 2 ? directionOfDimension(m_file, m_axes[i]) : Direction::Unknown;
        const auto rank = [&](int i) {
            if (map && (i == map->row || i == map->column))
                return 3;
            return directions[i] == Direction::X || directions[i] == Direction::Y ? 2
                   : directions[i] == Direction::Unknown                          ? 1
                                                                                  : 0;
        };
        std::ranges::stable_sort(spanned, {}, rank);
        const auto [row, column] = std::minmax(spanned[spanned.size() - 2], spanned.back());
        m_slice.dimensions = {row, column};
        const auto time = std::find_if(spanned.begin(), spanned.end() - 2,
                                       [&](int i) { return directions[i] == Direction::Time; });
        if (time != spanned.end() - 2)
            m_slice.time = *time;
    }

    void orderDates()
    {
        const std::optional<Variable> axis = m_file.variable(m_axes[*m_slice.time]);
        if (axis && axis->shape == Extent{stepCount()})
            m_dates = readDates(*axis);
        m_slice.steps.resize(m_dates.size());
        std::iota(m_slice.steps.begin(), m_slice.steps.end(), 0);
        std::ranges::stable_sort(m_slice.steps, {},
                                 [&](std::uint64_t i) { return m_dates[i].days(); });
        std::ranges::sort(m_dates);
        if (!m_dates.empty() && m_dates.front() == m_dates.back())
            m_dates.clear();
    }

    std::uint64_t stepCount() const { return m_slice.time ? m_grid.shape[*m_slice.time] : 1; }
    bool isOfMap(int i) const
    {
        return i == m_slice.dimensions.row || i == m_slice.dimensions.column;
    }
    QString nameOf(int i) const
    {
        return m_axes[i].isEmpty() ? QString::number(i) : m_axes[i].section('/', -1);
    }

    std::vector<int> furtherDimensions() const
    {
        std::vector<int> further = longDimensions(m_grid.shape);
        std::erase_if(further, [&](int i) { return isOfMap(i) || i == m_slice.time; });
        return further;
    }

    QString hintAtSlices() const
    {
        QStringList names;
        for (const int i : furtherDimensions())
            names << QString("%1 (0 to %2)").arg(nameOf(i)).arg(m_grid.shape[i] - 1);
        return names.isEmpty() ? QString()
                               : " ⟦slice DIM=N⟧ picks along " + names.join(" and ") + '.';
    }

    void spellOut(std::uint64_t plane)
    {
        QMap<QString, QString> &options = m_context.request.overrides;
        options.remove("step");
        QStringList slices;
        for (int i = int(m_grid.shape.size()); i-- > 0;) {
            if (isOfMap(i) || m_grid.shape[i] == 1)
                continue;
            const std::uint64_t index = plane % m_grid.shape[i];
            plane /= m_grid.shape[i];
            const auto step = std::ranges::find(m_slice.steps, index) - m_slice.steps.begin();
            if (i == m_slice.time)
                options["step"] = QString::number(m_slice.steps.empty() ? index : step);
            else
                slices << QString("%1=%2").arg(i).arg(index);
        }
        if (plane > 0)
            m_context.fail(m_grid.path + " has not that many grids.");
        if (!slices.isEmpty())
            options["slice"] = slices.join(',');
    }

    int dimensionNamed(const QString &name) const
    {
        for (int i = 0; i < m_axes.size(); ++i) {
            if (name.compare(nameOf(i), Qt::CaseInsensitive) != 0 && name != QString::number(i))
                continue;
            if (isOfMap(i) || i == m_slice.time)
                m_context.fail(
                    QString("⟦slice⟧ cannot pick along %1, which is %2.%3")
                        .arg(name,
                             isOfMap(i) ? "an axis of the map" : "the time that ⟦step⟧ counts",
                             hintAtSlices()));
            return i;
        }
        m_context.fail(QString("%1 has no dimension %2 for ⟦slice⟧.%3")
                           .arg(m_grid.path, name, hintAtSlices()));
    }

    /// "depth 150 m", or without coordinates "nbin=160".
    QString labelOf(int i) const
    {
        const std::optional<Variable> axis = m_file.numericArray(m_axes[i]);
        if (!axis || axis->shape != Extent{m_grid.shape[i]})
            return QString("%1=%2")
                .arg(m_axes[i].isEmpty() ? "dimension " + nameOf(i) : nameOf(i))
                .arg(m_slice.start[i]);
        double value = 0;
        axis->read({m_slice.start[i]}, {1}, {&value, 1});
        const Attributes &notes = axis->attributes;
        value = value * notes.number("scale_factor").value_or(1)
                + notes.number("add_offset").value_or(0);
        return QString("%1 %2 %3")
            .arg(nameOf(i), QString::number(value), notes.text("units"))
            .trimmed();
    }

    void chooseSlices()
    {
        std::vector<int> open = furtherDimensions();
        for (const QString &choice :
             m_context.request.overrides.value("slice").split(',', Qt::SkipEmptyParts)) {
            bool isWhole = false;
            const std::uint64_t index = choice.section('=', 1).toULongLong(&isWhole);
            if (!isWhole)
                throw UsageError(
                    QString("⟦slice⟧ takes DIM=N, such as depth=0, not \"%1\".").arg(choice));
            const int i = dimensionNamed(choice.section('=', 0, 0).trimmed());
            if (index >= m_grid.shape[i])
                m_context.fail(QString("%1 has only %2 slices, and ⟦slice⟧ counts from 0.")
                                   .arg(nameOf(i))
                                   .arg(m_grid.shape[i]));
            m_slice.start[i] = index;
            std::erase(open, i);
        }
        for (const int i : open)
            m_context.assume(
                "slice", nameOf(i) + "=0",
                QString("of %1 slices the first is read, %2").arg(m_grid.shape[i]).arg(labelOf(i)));
        QStringList labels;
        for (const int i : furtherDimensions()) {
            labels << labelOf(i);
            m_context.sliceAxes.push_back({nameOf(i), m_grid.shape[i], m_slice.start[i]});
        }
        m_context.slice = labels.join(", ");
    }

    void chooseStep()
    {
        const std::optional<int> step = m_context.request.step();
        if (step && std::uint64_t(*step) >= stepCount())
            m_context.fail(
                m_slice.time
                    ? QString("there are only %1 steps, and ⟦step⟧ counts from 0.").arg(stepCount())
                    : "⟦step⟧ needs a time axis, and this grid has only its step 0."
                          + hintAtSlices());
        if (!m_slice.time)
            return;
        m_slice.start[*m_slice.time] =
            m_slice.steps.empty() ? step.value_or(0) : m_slice.steps[step.value_or(0)];
        if (!step && m_context.request.followsClock && !m_dates.empty())
            m_context.dates = m_dates;
        else if (!step)
            m_context.assume("step", "0",
                             QString("the first of %1 steps is read").arg(stepCount()));
    }

    const VariableFile &m_file;
    const Variable &m_grid;
    QStringList m_axes;
    LoadContext &m_context;
    GridSlice m_slice;
    std::vector<Time> m_dates; ///< rising
};

} // namespace

std::vector<int> longDimensions(const Extent &shape)
{
    std::vector<int> dimensions;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        if (shape[i] != 1)
            dimensions.push_back(int(i));
    }
    return dimensions;
}

GridSlice sliceOf(const VariableFile &file, const Variable &grid, std::optional<int> plane,
                  std::optional<GridDimensions> map, LoadContext &context)
{
    context.hasDimensions = true;
    return Slicer(file, grid, map, context).slice(plane);
}

} // namespace tellurion
