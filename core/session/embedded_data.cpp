#include "core/session/embedded_data.h"

#include "core/io/bodies/hdf5_bodies.h"
#include "core/io/pyramids/pyramid_file.h"
#include "core/io/vectors/vector_files.h"
#include "core/session/datasets.h"

namespace tellurion {
namespace {

QString groupOfGrid(const Dataset &dataset)
{
    return dataset.terrain() ? "terrain" : dataset.as<Values>() ? "values" : "image";
}

QString groupOfStep(int step)
{
    return QString("steps/%1").arg(step);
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
        writePyramid(hdf5::createGroup(group, groupOfStep(step)),
                     *asGridSource(gridOf(dataset.timeAxis->read(step, task))), task);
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

std::int64_t embeddedBytes(const Dataset &dataset)
{
    constexpr std::size_t bytesPerBody = 96;
    if (const auto grid = gridOf(dataset.data))
        return grid->columns() * grid->rows() * std::int64_t(sizeof(float))
               * (dataset.timeAxis ? std::ssize(dataset.timeAxis->dates) : 1);
    if (const auto vectors = dataset.as<Vectors>())
        return std::int64_t(vectors->points.size() * sizeof(MapPoint)
                            + vectors->attributes.bytes());
    return std::int64_t(dataset.bodies()->size() * bytesPerBody);
}

void embedData(hid_t group, const Dataset &dataset, Task &task)
{
    if (dataset.bodies())
        return writeBodies(hdf5::createGroup(group, "bodies"), *dataset.bodies());
    if (const auto vectors = dataset.as<Vectors>())
        return writeVectors(hdf5::createGroup(group, "vectors"), *vectors);

    const hdf5::Handle pyramid = hdf5::createGroup(group, groupOfGrid(dataset));
    writePyramid(
        pyramid,
        *asGridSource(gridOf(dataset.step == 0 ? dataset.data : dataset.timeAxis->read(0, task))),
        task);
    if (const auto values = dataset.as<Values>()) {
        hdf5::setAttribute(pyramid, "title", values->quantity.title);
        hdf5::setAttribute(pyramid, "unit", values->quantity.unit);
    } else if (const auto image = dataset.as<Image>()) {
        hdf5::setIntegerAttribute(pyramid, "is_stretched", image->isStretched ? 1 : 0);
    }
    if (dataset.timeAxis)
        embedLaterSteps(group, dataset, task);
}

bool readEmbeddedData(hid_t group, const QString &place, Dataset &dataset, Task &task)
{
    const QStringList kinds{"terrain", "bodies", "values", "image", "vectors"};
    const auto kind = std::ranges::find_if(
        kinds, [&](const QString &name) { return hdf5::hasChild(group, name); });
    if (kind == kinds.end())
        return false;
    dataset.source.argument = place + '/' + *kind;
    const hdf5::Handle held = hdf5::open(group, *kind);
    const auto text = [&](const char *name) {
        return hdf5::textAttribute(held, name).value_or(QString());
    };
    if (*kind == "terrain")
        dataset.data = openPyramid(held);
    else if (*kind == "bodies")
        dataset.data = std::make_shared<const Bodies>(readBodies(held, task));
    else if (*kind == "values")
        dataset.data = std::make_shared<const Values>(
            openPyramid(held), Quantity{text("title"), text("unit")}, cachingKeeper(task));
    else if (*kind == "image")
        dataset.data = std::make_shared<const Image>(
            openPyramid(held), hdf5::numberAttribute(held, "is_stretched") == 1,
            cachingKeeper(task));
    else
        dataset.data = readVectors(held);
    if (gridOf(dataset.data) && hdf5::hasChild(group, "steps"))
        readTimeAxis(group, dataset, task);
    return true;
}

} // namespace tellurion
