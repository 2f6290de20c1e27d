#include "operations/run.h"

#include "core/geodata/raster.h"
#include "core/session/datasets.h"

#include <QJsonArray>

namespace tellurion {

QJsonObject Result::toJson() const
{
    QJsonObject json = toJsonObject(figures);
    for (const auto &[name, table] : tables) {
        QJsonArray rows;
        for (std::size_t row = 0; tablesInJson.contains(name) && row < table.rowCount(); ++row)
            rows << toJsonObject(table.row(row));
        if (tablesInJson.contains(name))
            json[name] = rows;
    }
    QJsonArray list;
    for (const Result &part : parts)
        list << part.toJson();
    if (!partsName.isEmpty())
        json[partsName] = list;
    return json;
}

void Run::startDevice(Precision precision, bool isSmall)
{
    const QString choice = environment.deviceFor(precision);
    m_choice = choice == "auto" && isSmall ? "cpu" : choice;
    m_opening.emplace([=, this](Task &own) { return environment.open(m_choice, precision, own); });
}

Device &Run::device(const OrbitWork &work)
{
    if (const QString choice = orbitDeviceFor(environment.deviceFor(Precision::Fp64), work);
        choice != m_choice)
        m_device = environment.open(choice, Precision::Fp64, task);
    return device();
}

Device &Run::device()
{
    if (!m_device)
        m_device = m_opening->take(task);
    return *m_device;
}

const Analysis &Run::analysis()
{
    if (!m_queue) {
        m_queue = device().createQueue();
        m_queue->setTimed(environment.kernelTimes != nullptr);
        m_analysis.emplace(Analysis{*m_device, *m_queue, task});
    }
    return *m_analysis;
}

GridSink *Run::grids(const QString &path)
{
    if (!path.isEmpty())
        return &m_gridFile.emplace(path);
    return environment.gridSink || !environment.keepsGrids ? environment.gridSink : &m_grids;
}

TableSink *Run::stream(const QString &name, const QString &path, bool isWanted,
                       TableHeading heading)
{
    if (!path.isEmpty())
        return m_tableFiles.emplace_back(openTableFile(path, std::move(heading))).get();
    return isWanted || environment.keepsStreams ? &m_tables[name] : nullptr;
}

void Run::write(const QString &path, const Table &table)
{
    if (!path.isEmpty())
        stream({}, path)->add(table);
}

void Run::finish(Result &result)
{
    if (m_queue && environment.kernelTimes)
        *environment.kernelTimes = summedByKernel(m_queue->takeTimes());
    if (m_gridFile)
        m_gridFile->commit();
    for (const std::unique_ptr<TableFile> &file : m_tableFiles)
        file->commit();
    for (auto &[name, kept] : m_tables)
        result.tables[name] = std::move(kept.table);
    const std::vector<KeptGrid> kept = m_grids.kept();
    for (std::size_t i = 0; i < kept.size(); ++i)
        (result.parts.empty() ? result : result.parts.at(i)).grids.push_back(kept[i]);
    if (kept.empty() || !kept.front().layer.date)
        return;
    std::vector<Time> dates;
    Interval range(NAN, NAN);
    for (const KeptGrid &step : kept) {
        dates.push_back(step.layer.date.value());
        for (const float value : step.cells())
            range = {std::fmin(range.first, value), std::fmax(range.second, value)};
    }
    result.layer = {0, kept.front().layer.title, kept.front().toValues(task)};
    giveTimeAxis(
        *result.layer, dates, std::isnan(range.first) ? Interval() : range,
        [kept](int step, Task &later) { return kept[step].toValues(later)->levels.front(); }, task);
}

} // namespace tellurion
