#include "core/session/data_kinds.h"

#include "core/io/bodies/hdf5_bodies.h"
#include "core/io/points/point_readers.h"
#include "core/io/pyramids/pyramid_file.h"
#include "core/io/vectors/vector_files.h"
#include "core/session/datasets.h"

namespace tellurion {
namespace {

QString describeGrid(const Dataset &dataset)
{
    const Terrain &grid = *gridOf(dataset.data);
    const QString size = QString("%1×%2").arg(grid.columns()).arg(grid.rows());
    if (dataset.as<Image>())
        return size + " pixels";
    return QString("%1 %2, %3 to %4 %5")
        .arg(size, dataset.terrain() ? "heights" : "values", QString::number(grid.minMetres()),
             QString::number(grid.maxMetres()),
             dataset.terrain() ? "m" : dataset.as<Values>()->quantity.unit);
}

std::int64_t bytesOfGrid(const Dataset &dataset)
{
    const Terrain &grid = *gridOf(dataset.data);
    return grid.columns() * grid.rows() * std::int64_t(sizeof(float))
           * (dataset.timeAxis ? std::ssize(dataset.timeAxis->dates) : 1);
}

void embedGrid(const hdf5::Handle &group, const Dataset &one, Task &task)
{
    writePyramid(group, *asGridSource(gridOf(one.data)), task);
}

const std::vector<DataKind> &dataKinds()
{
    static const std::vector<DataKind> kinds{
        {"terrain", describeGrid, bytesOfGrid, embedGrid,
         [](const hdf5::Handle &group, Task &) { return Data(openPyramid(group)); }},
        {"values", describeGrid, bytesOfGrid,
         [](const hdf5::Handle &group, const Dataset &one, Task &task) {
             embedGrid(group, one, task);
             const Quantity &quantity = one.as<Values>()->quantity;
             hdf5::setAttribute(group, "title", quantity.title);
             hdf5::setAttribute(group, "unit", quantity.unit);
             for (const auto &[name, text] : quantity.coloring.attributes().toStdMap())
                 hdf5::setAttribute(group, name.toUtf8(), text);
         },
         [](const hdf5::Handle &group, Task &task) {
             const auto text = [&](const char *name) {
                 return hdf5::textAttribute(group, name).value_or(QString());
             };
             return Data(std::make_shared<const Values>(
                 openPyramid(group), Quantity{text("title"), text("unit"), Coloring::of(text)},
                 cachingKeeper(task)));
         }},
        {"image", describeGrid, bytesOfGrid,
         [](const hdf5::Handle &group, const Dataset &one, Task &task) {
             embedGrid(group, one, task);
             hdf5::setIntegerAttribute(group, "is_stretched", one.as<Image>()->isStretched ? 1 : 0);
         },
         [](const hdf5::Handle &group, Task &task) {
             return Data(std::make_shared<const Image>(
                 openPyramid(group), hdf5::numberAttribute(group, "is_stretched") == 1,
                 cachingKeeper(task)));
         }},
        {"vectors",
         [](const Dataset &one) {
             return QString("%L1 features").arg(one.as<Vectors>()->featureCount);
         },
         [](const Dataset &one) {
             const Vectors &vectors = *one.as<Vectors>();
             return std::int64_t(vectors.points.size() * sizeof(MapPoint)
                                 + vectors.attributes.bytes());
         },
         [](const hdf5::Handle &group, const Dataset &one, Task &) {
             writeVectors(group, *one.as<Vectors>());
         },
         [](const hdf5::Handle &group, Task &) { return Data(readVectors(group)); }},
        {"points",
         [](const Dataset &one) {
             const PointSet::Column &value = one.as<PointSet>()->columns.front();
             return QString("%L1 points, %2 to %3 %4")
                 .arg(value.values.size())
                 .arg(value.range.first)
                 .arg(value.range.second)
                 .arg(value.quantity.unit);
         },
         [](const Dataset &one) {
             const auto &points = *one.as<PointSet>();
             return std::int64_t(points.size()
                                 * (sizeof(MapPoint) + sizeof(float) * points.columns.size()));
         },
         [](const hdf5::Handle &group, const Dataset &one, Task &task) {
             writePoints(group, *one.as<PointSet>(), task);
         },
         [](const hdf5::Handle &group, Task &) { return Data(readStoredPoints(group)); }},
        {"bodies",
         [](const Dataset &one) { return QString("%L1 bodies").arg(one.bodies()->size()); },
         [](const Dataset &one) { return std::int64_t(96 * one.bodies()->size()); },
         [](const hdf5::Handle &group, const Dataset &one, Task &) {
             writeBodies(group, *one.as<Bodies>());
         },
         [](const hdf5::Handle &group, Task &task) {
             return Data(std::make_shared<const Bodies>(readBodies(group, task)));
         }}};
    return kinds;
}

void embedLaterSteps(hid_t group, const Dataset &dataset, Task &task)
{
    std::vector<double> days;
    for (const Time date : dataset.timeAxis->dates)
        days.push_back(date.days());
    const hdf5::Handle dates =
        hdf5::writeArray(group, "days_from_j2000_tdb", days.data(), {days.size()}, "d");
    const std::shared_ptr<const Terrain> grid = gridOf(dataset.data);
    hdf5::setAttribute(dates, "range", std::array{grid->minMetres(), grid->maxMetres()});
    for (int step = 1; step < std::ssize(days); ++step)
        embedGrid(hdf5::createGroup(group, QString("steps/%1").arg(step)),
                  {0, {}, dataset.timeAxis->read(step, task)}, task);
}

void readTimeAxis(hid_t group, Dataset &dataset, Task &task)
{
    const hdf5::Handle stored = hdf5::open(group, "days_from_j2000_tdb");
    std::vector<Time> dates;
    for (const double days : hdf5::readArray<double>(stored, 1 << 20))
        dates.push_back(Time::fromDays(days));
    const std::vector<double> range = hdf5::numbersAttribute(stored, "range");
    if (dates.size() < 2 || range.size() != 2 || !std::ranges::is_sorted(dates))
        throw Error(hdf5::describe(stored) + ": the time axis is damaged.");
    giveTimeAxis(
        dataset, std::move(dates), {range[0], range[1]},
        [first = gridOf(dataset.data), steps = hdf5::open(group, "steps")](int step, Task &) {
            return step == 0 ? first : openPyramid(hdf5::open(steps, QString::number(step)));
        },
        task);
}

} // namespace

const DataKind &dataKindOf(const Dataset &dataset)
{
    const auto found = std::ranges::find(dataKinds(), dataset.kind(), &DataKind::name);
    Q_ASSERT(found != dataKinds().end());
    return *found;
}

void embedData(hid_t group, const Dataset &dataset, Task &task)
{
    Dataset first = dataset;
    if (dataset.step != 0)
        first.data = dataset.timeAxis->read(0, task);
    dataKindOf(dataset).embed(hdf5::createGroup(group, dataset.kind()), first, task);
    if (dataset.timeAxis)
        embedLaterSteps(group, dataset, task);
}

bool readEmbeddedData(hid_t group, const QString &place, Dataset &dataset, Task &task)
{
    const auto kind = std::ranges::find_if(
        dataKinds(), [&](const DataKind &one) { return hdf5::hasChild(group, one.name); });
    if (kind == dataKinds().end())
        return false;
    dataset.source.argument = place + '/' + kind->name;
    dataset.data = kind->read(hdf5::open(group, kind->name), task);
    if (gridOf(dataset.data) && hdf5::hasChild(group, "steps"))
        readTimeAxis(group, dataset, task);
    return true;
}

} // namespace tellurion
