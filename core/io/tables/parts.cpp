#include "core/io/tables/parts.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/io/bodies/hdf5_bodies.h"
#include "core/io/bodies/hdf5_rows.h"
#include "core/io/bodies/readers.h"
#include "core/io/bodies/row_log.h"
#include "core/io/bodies/state_writer.h"
#include "core/io/hdf5/hdf5.h"
#include "core/io/hdf5/hdf5_probe.h"
#include "core/text/csv.h"
#include "core/text/numbers.h"

#include <QFileInfo>

#include <glm/geometric.hpp>

#include <algorithm>
#include <numeric>

namespace tellurion {
namespace {

/// One part. HDF5 parts stay on disk and are read a date at a time; CSV parts are held whole.
struct Part {
    QString path;
    StateTable table; ///< with the rows of the first date, or for CSV of every date
    std::vector<Time> dates;
    std::size_t bodyCount = 0;
    hdf5::Handle series;
    std::vector<BodyStatus> seriesStatuses;

    std::size_t massiveCount() const
    {
        const std::span gms(table.rows.gms.data(), bodyCount);
        return std::ranges::find(gms, 0.0) - gms.begin();
    }
};

std::vector<BodyStatus> readStatuses(const hdf5::Handle &dataset)
{
    const TextColumn texts = hdf5::readTextColumn(dataset, Bodies::mostRows);
    std::vector<BodyStatus> statuses;
    for (std::size_t row = 0; row < texts.size(); ++row) {
        const std::optional<BodyStatus> status = statusNamed(texts[row]);
        if (!status)
            throw Error(hdf5::describe(dataset) + ": propagate writes no status "
                        + quotation(texts[row]) + '.');
        statuses.push_back(*status);
    }
    return statuses;
}

Part openHdf5Part(const QString &path, Task &task)
{
    const hdf5::Handle group = hdf5::open(hdf5::openFile(path), "bodies");
    Part part;
    part.path = path;
    StateTable &table = part.table;
    table.rows = readBodies(group, task, true, true);
    table.center = table.rows.centerNames[table.rows.centers.front()];
    table.part = {int(hdf5::numberAttribute(group, "part").value_or(0)),
                  int(hdf5::numberAttribute(group, "part_count").value_or(1))};
    table.provenance = {hdf5::textAttribute(group, "inputs").value_or(QString()),
                        hdf5::textAttribute(group, "settings").value_or(QString())};
    if (hdf5::hasChild(group, "elements"))
        table.elementsGm =
            hdf5::numberAttribute(hdf5::open(group, "elements"), "center_gm").value_or(0);
    part.dates = {table.rows.epochs.front()};
    part.bodyCount = table.rows.size();
    table.statuses = readStatuses(hdf5::open(group, "status"));
    table.statuses.resize(part.bodyCount);
    if (hdf5::hasChild(group, "series")) {
        part.series = hdf5::open(group, "series");
        part.seriesStatuses = readStatuses(hdf5::open(part.series, "statuses"));
        part.dates.clear();
        for (const double days :
             hdf5::readArray<double>(hdf5::open(part.series, "days_j2000"), Bodies::mostRows))
            part.dates.push_back(Time::fromDays(days));
    }
    return part;
}

Part openCsvPart(const QString &path, Task &task)
{
    TextInput input(path, task);
    const std::optional<TableHeader> header = findStateHeader(input.head());
    if (!header)
        input.fail("this is no result of propagate.");
    Part part;
    part.path = path;
    StateTable &table = part.table;
    table.rows = readStateCsv(input, *header, true, &table.statuses);
    const Bodies &rows = table.rows;
    table.center = rows.centerNames[rows.centers.front()];
    std::ranges::unique_copy(rows.epochs, std::back_inserter(part.dates));
    part.bodyCount = rows.size() / part.dates.size();
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (i / part.bodyCount >= part.dates.size()
            || rows.epochs[i] != part.dates[i / part.bodyCount])
            input.fail("its dates do not all have the same bodies, so the file is incomplete.");
    }
    for (std::size_t i = 0; header->find({"a_au"}) && i < part.massiveCount(); ++i) {
        if (rows.centers[i] == Bodies::barycenter || rows.names.text(i) == table.center)
            table.elementsGm += rows.gms[i];
    }
    return part;
}

/// Copies a part's bodies from `first` on, at one date, to the rows of `joined` from `row` on.
void copyDate(const Part &part, std::size_t date, std::size_t first, StateTable &joined,
              std::size_t row)
{
    const std::size_t count = part.bodyCount;
    if (!part.series.isValid()) {
        for (std::size_t i = date * count + first; i < (date + 1) * count; ++i, ++row) {
            joined.rows.positions[row] = part.table.rows.positions[i];
            joined.rows.velocities[row] = part.table.rows.velocities[i];
            joined.statuses[row] = part.table.statuses[i];
        }
        return;
    }
    const auto p = readRows<double>(part.series, "position", date, 1, 3 * count);
    const auto v = readRows<double>(part.series, "velocity", date, 1, 3 * count);
    const auto codes = readRows<std::uint32_t>(part.series, "status_index", date, 1, count);
    for (std::size_t i = first; i < count; ++i, ++row) {
        if (codes[i] >= part.seriesStatuses.size())
            throw Error(part.path + ": status_index points outside statuses.");
        joined.rows.positions[row] = {p[3 * i], p[3 * i + 1], p[3 * i + 2]};
        joined.rows.velocities[row] = {v[3 * i], v[3 * i + 1], v[3 * i + 2]};
        joined.statuses[row] = part.seriesStatuses[codes[i]];
    }
}

/// What differs between two parts; null if they are of one run, as far as they tell.
const char *differenceBetween(const Part &a, const Part &b)
{
    if (a.table.provenance.inputs != b.table.provenance.inputs)
        return "input files";
    if (a.table.provenance.settings != b.table.provenance.settings)
        return "settings or flags";
    bool isSame = a.dates == b.dates && a.table.center == b.table.center
                  && a.table.part.count == b.table.part.count
                  && a.massiveCount() == b.massiveCount();
    for (std::size_t i = 0; isSame && i < a.massiveCount(); ++i)
        isSame = a.table.rows.names[i] == b.table.rows.names[i]
                 && glm::distance(a.table.rows.positions[i], b.table.rows.positions[i]) < 1e-9;
    return isSame ? nullptr : "dates, centres, massive bodies or numbers of parts";
}

void checkOneRun(const std::vector<Part> &parts)
{
    const Part &first = parts.front();
    for (const Part &part : parts) {
        if (const char *difference = differenceBetween(first, part))
            throw Error(QString("%1 and %2 are from different runs: their %3 differ.")
                            .arg(first.path, part.path, difference));
    }
    const auto count = int(first.table.part.count);
    for (int k = 0; count > 1 && k < std::max(count, int(parts.size())); ++k) {
        if (k > 0 && k < int(parts.size()) && parts[k].table.part.index == k - 1)
            throw Error(QString("%1 and %2 are both part %3/%4.")
                            .arg(parts[k - 1].path, parts[k].path, QString::number(k - 1),
                                 QString::number(count)));
        if (k >= int(parts.size()) || parts[k].table.part.index != k)
            throw Error(
                QString("part %1/%2 is missing. Run propagate ⟦part %1/%2⟧, and name every part.")
                    .arg(k)
                    .arg(count));
    }
}

/// What parts have in common: "hdf5", or a CSV's first row. Empty for a file that is no part. A
/// whole run is its own only part.
std::string signatureOfPart(const QString &path, bool isAlone, Task &task)
{
    if (!QFileInfo(path).isFile())
        return {};
    if (isHdf5File(path)) {
        const hdf5::Handle file = hdf5::openFile(path);
        const bool isPart =
            hdf5::formatOf(file) == "bodies" && hdf5::hasChild(file, "bodies")
            && hdf5::numberAttribute(hdf5::open(file, "bodies"), "part_count") > (isAlone ? 0 : 1);
        return isPart ? "hdf5" : "";
    }
    const TextInput input(path, task);
    const std::span<const Line> head = input.head();
    if (head.size() < 2 || !head[0].text.starts_with(StateTable::stateColumns))
        return {};
    const std::vector<std::string> cells = splitCsvLine(head[1].text, ',');
    return cells.size() > 2 && cells[2] != "0" ? cells[0] + cells[1] + cells[2] : "";
}

} // namespace

bool areParts(const QStringList &paths, Task &task)
{
    const std::string signature = signatureOfPart(paths.first(), paths.size() == 1, task);
    return !signature.empty() && (signature == "hdf5" || paths.size() > 1)
           && std::all_of(paths.begin(), paths.end(), [&](const QString &path) {
                  return signatureOfPart(path, paths.size() == 1, task) == signature;
              });
}

bool holdsOnlyStates(const QString &path, Task &task)
{
    if (isHdf5File(path)) {
        const hdf5::Handle file = hdf5::openFile(path);
        return hdf5::formatOf(file) == "bodies" && !hdf5::hasChild(file, "bodies/series");
    }
    TextInput input(path, task);
    const std::optional<TableHeader> header = findStateHeader(input.head());
    if (!header)
        return isSlf(input.head());
    // A column of the user's own would be lost, and so would a later date or an unreadable row.
    const QString written =
        QString("%1,built_in,a1,a2,a3,aln,r0,nm,nn,nk,dt,amrat,a,e,i,node,peri,mean_anomaly,q,%2")
            .arg(StateTable::stateColumns, StateTable::elementColumns);
    if (!std::ranges::all_of(header->names, [known = written.split(',')](const QString &name) {
            return known.contains(name);
        }))
        return false;
    try {
        std::vector<BodyStatus> statuses;
        Task quiet;
        TextInput again(path, quiet);
        const Bodies rows = readStateCsv(again, *header, true, &statuses);
        return std::ranges::count(rows.epochs, rows.epochs.front()) == std::ssize(rows.epochs);
    } catch (const Error &) {
        return false;
    }
}

void joinParts(const QStringList &paths, const QString &outputPath, Task &task)
{
    std::vector<Part> parts;
    for (const QString &path : paths)
        parts.push_back(isHdf5File(path) ? openHdf5Part(path, task) : openCsvPart(path, task));
    std::ranges::stable_sort(parts, {}, [](const Part &part) { return part.table.part.index; });
    checkOneRun(parts);

    const std::size_t massive = parts.front().massiveCount();
    const std::vector<Time> &dates = parts.front().dates;
    const auto firstOwnRow = [&](const Part &part) {
        return &part == &parts.front() ? 0 : massive;
    };
    StateTable joined;
    joined.center = parts.front().table.center;
    joined.elementsGm = parts.front().table.elementsGm;
    joined.dateCount = std::ssize(dates);
    for (const Part &part : parts) {
        std::vector<std::uint32_t> rows(part.bodyCount - firstOwnRow(part));
        std::iota(rows.begin(), rows.end(), firstOwnRow(part));
        joined.rows.append(part.table.rows, rows);
    }
    joined.statuses.resize(joined.rows.size());

    const auto writer = openStateWriter(outputPath, task);
    writer->begin(joined);
    for (std::size_t date = 0; date < dates.size(); ++date) {
        task.report("Joining parts", double(date) / double(dates.size()));
        joined.setTime(dates[date]);
        std::size_t row = 0;
        for (const Part &part : parts) {
            copyDate(part, date, firstOwnRow(part), joined, row);
            row += part.bodyCount - firstOwnRow(part);
        }
        writer->add(joined);
    }
    writer->commit();
}

} // namespace tellurion
