#include "core/io/parts.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/io/bodies/readers.h"
#include "core/io/bodies/row_log.h"
#include "core/io/hdf5.h"
#include "core/io/hdf5_bodies.h"
#include "core/io/hdf5_probe.h"
#include "core/io/state_writer.h"
#include "core/io/text/csv.h"

#include <QFileInfo>

#include <glm/geometric.hpp>

#include <algorithm>

namespace tellurion {
namespace {

/// One part. HDF5 parts stay on disk and are read a date at a time; CSV parts are held whole.
struct Part {
    QString path;
    StateFileOptions options;
    std::vector<Time> dates;
    std::vector<Body> rows; ///< of the first date, or for CSV of every date
    std::vector<QString> statuses;
    std::size_t bodyCount = 0;
    hdf5::Handle series;
    std::vector<QString> seriesStatuses;

    std::size_t massiveCount() const
    {
        const auto end = rows.begin() + std::ptrdiff_t(bodyCount);
        return std::size_t(std::find_if(rows.begin(), end, [](const Body &b) { return b.gm == 0; })
                           - rows.begin());
    }
};

template<typename Number>
std::vector<Number> readDate(hid_t series, const char *name, std::size_t date, std::size_t count)
{
    const hdf5::Handle dataset = hdf5::open(series, name);
    std::vector<hsize_t> shape = hdf5::shapeOf(dataset);
    if (shape.empty())
        hdf5::fail(dataset, "read");
    std::vector<hsize_t> start(shape.size(), 0);
    start[0] = date;
    shape[0] = 1;
    const hdf5::Handle stored(H5Dget_space(dataset));
    H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr);
    const hsize_t length = count;
    const hdf5::Handle wanted(H5Screate_simple(1, &length, nullptr));
    std::vector<Number> values(count);
    hdf5::check(
        H5Dread(dataset, hdf5::nativeType<Number>(), wanted, stored, H5P_DEFAULT, values.data()),
        dataset, "read");
    return values;
}

Part openHdf5Part(const QString &path, Task &task)
{
    const hdf5::Handle group = hdf5::open(hdf5::openFile(path), "bodies");
    Bodies bodies = readBodies(group, task, true);
    Part part;
    part.path = path;
    part.options.center = bodies.centers[bodies.rows.front().center];
    part.options.part = int(hdf5::numberAttribute(group, "part").value_or(0));
    part.options.partCount = int(hdf5::numberAttribute(group, "part_count").value_or(1));
    part.options.isSynthetic = bodies.isSynthetic;
    part.options.nonGravitational = std::move(bodies.nonGravitational);
    if (hdf5::hasChild(group, "elements"))
        part.options.elementsGm =
            hdf5::numberAttribute(hdf5::open(group, "elements"), "center_gm").value_or(0);
    part.dates = {bodies.rows.front().epoch};
    part.rows = std::move(bodies.rows);
    part.bodyCount = part.rows.size();
    part.statuses = hdf5::readTexts(hdf5::open(group, "status"), part.bodyCount);
    part.statuses.resize(part.bodyCount);
    if (hdf5::hasChild(group, "series")) {
        part.series = hdf5::open(group, "series");
        part.seriesStatuses = hdf5::readTexts(hdf5::open(part.series, "statuses"), maxBodies);
        part.dates.clear();
        for (const double days :
             hdf5::readArray<double>(hdf5::open(part.series, "days_j2000"), maxBodies))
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
    Bodies bodies = readStateCsv(input, *header, true, &part.statuses);
    part.options.center = bodies.centers[bodies.rows.front().center];
    part.rows = std::move(bodies.rows);
    for (const Body &body : part.rows) {
        if (part.dates.empty() || part.dates.back() != body.epoch)
            part.dates.push_back(body.epoch);
    }
    part.bodyCount = part.rows.size() / part.dates.size();
    for (std::size_t i = 0; i < part.rows.size(); ++i) {
        if (i / part.bodyCount >= part.dates.size()
            || part.rows[i].epoch != part.dates[i / part.bodyCount])
            input.fail("its dates do not all have the same bodies, so the file is incomplete.");
    }
    for (std::size_t i = 0; header->find({"a_au"}) && i < part.massiveCount(); ++i) {
        if (part.rows[i].center == Bodies::barycenter || part.rows[i].name == part.options.center)
            part.options.elementsGm += part.rows[i].gm;
    }
    return part;
}

void appendDate(const Part &part, std::size_t date, std::size_t first, std::vector<Body> &rows,
                std::vector<QString> &statuses)
{
    const std::size_t count = part.bodyCount;
    if (!part.series.isValid()) {
        for (std::size_t i = date * count + first; i < (date + 1) * count; ++i) {
            rows.push_back(part.rows[i]);
            statuses.push_back(part.statuses[i]);
        }
        return;
    }
    const auto p = readDate<double>(part.series, "position", date, 3 * count);
    const auto v = readDate<double>(part.series, "velocity", date, 3 * count);
    const auto codes = readDate<std::uint32_t>(part.series, "status_index", date, count);
    for (std::size_t i = first; i < count; ++i) {
        rows.push_back(part.rows[i]);
        rows.back().state = {{p[3 * i], p[3 * i + 1], p[3 * i + 2]},
                             {v[3 * i], v[3 * i + 1], v[3 * i + 2]}};
        if (codes[i] >= part.seriesStatuses.size())
            throw Error(part.path + ": status_index points outside statuses.");
        statuses.push_back(part.seriesStatuses[codes[i]]);
    }
}

void checkOneRun(const std::vector<Part> &parts)
{
    const Part &first = parts.front();
    const auto isSameState = [](const Body &a, const Body &b) {
        return a.name == b.name && glm::length(a.state.position - b.state.position) < 1e-9;
    };
    const auto massiveEnd = first.rows.begin() + std::ptrdiff_t(first.massiveCount());
    for (const Part &part : parts) {
        if (part.dates != first.dates || part.options.center != first.options.center
            || part.options.partCount != first.options.partCount
            || part.massiveCount() != first.massiveCount()
            || !std::equal(first.rows.begin(), massiveEnd, part.rows.begin(), isSameState))
            throw Error(QString("%1 and %2 are from different runs: their dates, centres, massive "
                                "bodies or numbers of parts differ.")
                            .arg(first.path, part.path));
    }
    const int count = first.options.partCount;
    for (int k = 0; count > 1 && k < std::max(count, int(parts.size())); ++k) {
        if (k > 0 && k < int(parts.size()) && parts[k].options.part == k - 1)
            throw Error(QString("%1 and %2 are both part %3/%4.")
                            .arg(parts[k - 1].path, parts[k].path, QString::number(k - 1),
                                 QString::number(count)));
        if (k >= int(parts.size()) || parts[k].options.part != k)
            throw Error(
                QString("part %1/%2 is missing. Run propagate --part %1/%2, and name every part.")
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
    if (head.size() < 2
        || !head[0].text.starts_with("jd_tdb,body,gm,x,y,z,vx,vy,vz,center,frame,status"))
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

void joinParts(const QStringList &paths, const QString &outputPath, Task &task)
{
    std::vector<Part> parts;
    for (const QString &path : paths)
        parts.push_back(isHdf5File(path) ? openHdf5Part(path, task) : openCsvPart(path, task));
    std::stable_sort(parts.begin(), parts.end(),
                     [](const Part &a, const Part &b) { return a.options.part < b.options.part; });
    checkOneRun(parts);

    const std::size_t massive = parts.front().massiveCount();
    StateFileOptions options = parts.front().options;
    options.partCount = 1;
    std::size_t earlier = 0;
    for (const Part &part : parts) {
        for (const auto &[row, force] : part.options.nonGravitational)
            options.nonGravitational[row < massive ? row : earlier + row] = force;
        earlier += part.bodyCount - massive;
    }
    const auto writer = openStateWriter(outputPath, options);
    const std::vector<Time> &dates = parts.front().dates;
    for (std::size_t date = 0; date < dates.size(); ++date) {
        task.report("Joining parts", double(date) / double(dates.size()));
        std::vector<Body> rows;
        std::vector<QString> statuses;
        for (const Part &part : parts)
            appendDate(part, date, &part == &parts.front() ? 0 : massive, rows, statuses);
        writer->write(dates[date], rows, statuses);
    }
    writer->commit();
}

} // namespace tellurion
