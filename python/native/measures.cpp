// Measurements of a terrain.

#include "python/native/binding.h"

#include "core/geodata/vectors.h"
#include "operations/measure.h"
#include "operations/observe.h"
#include "operations/outputs.h"
#include "operations/visibility.h"

namespace tellurion::python {
namespace {

using Datasets = std::vector<Dataset>;
/// A grid's place, name, unit and values.
using NamedGrid = std::tuple<GridDescription, QString, QString, Array>;
using Measured = std::pair<QJsonObject, std::vector<NamedGrid>>;

std::shared_ptr<const Terrain> terrainOf(const Dataset &dataset)
{
    if (const std::shared_ptr<const Terrain> grid = gridOf(dataset.data))
        return grid;
    throw UsageError(dataset.name + " is no terrain.");
}

std::vector<std::shared_ptr<const Terrain>> terrainsOf(const Datasets &datasets)
{
    std::vector<std::shared_ptr<const Terrain>> terrains(datasets.size());
    std::ranges::transform(datasets, terrains.begin(), terrainOf);
    return terrains;
}

auto onDevice(const QString &choice, Task &task, const auto &work)
{
    Device &device = keptDevice(choice, Precision::Any, task);
    const std::unique_ptr<Queue> queue = device.createQueue();
    return work(Analysis{device, *queue, task});
}

/// Runs a request whose grids go to `output` if that is given, and else to arrays.
auto withGrids(const auto &request, const std::optional<QString> &output, const QString &device,
               Task &task)
{
    std::optional<GridFile> file;
    if (output)
        file.emplace(*output);
    GridArrays arrays;
    GridSink *sink = file ? static_cast<GridSink *>(&*file) : &arrays;
    auto result = onDevice(
        device, task, [&](const Analysis &analysis) { return measure(request, analysis, sink); });
    if (file)
        file->commit();
    std::vector<NamedGrid> grids;
    for (std::size_t i = 0; i < arrays.layers.size(); ++i)
        grids.emplace_back(
            arrays.grid, arrays.layers[i].name, arrays.layers[i].units,
            Array::of(std::move(arrays.values[i]),
                      {std::size_t(arrays.grid.rows), std::size_t(arrays.grid.columns)}));
    return std::pair(std::move(result), grids);
}

Measured measured(const auto &request, const std::optional<QString> &output, const QString &device,
                  Task &task)
{
    const auto [result, grids] = withGrids(request, output, device, task);
    return {toJsonObject(reportOf(result)), grids};
}

QJsonObject readAt(const Dataset &dataset, MapPoint point, Task & /*task*/)
{
    const Terrain &terrain = *terrainOf(dataset);
    return toJsonObject(reportOf(readPoint(terrain, point), terrain));
}

QJsonObject observeFrom(const Dataset &terrain, const Datasets &far, MapPoint point,
                        const QString &body, std::optional<Time> time, double observerHeight,
                        const OpenedFiles &files, const Texts &settings, const QString &device,
                        Task &task)
{
    const HorizonRequest horizon{terrainOf(terrain), terrainsOf(far), point, observerHeight};
    horizon.check();
    const Sighting sighting =
        observe({horizon.terrain, point, body, bodiesIn(files, settings), time},
                keptDevice(device, Precision::Fp64, task), task);
    QJsonObject report = toJsonObject(reportOf(sighting));
    const auto &place = sighting.place.apparent;
    if (horizon.terrain->heightAt(point)) {
        const double skyline = onDevice(device, task, [&](const Analysis &analysis) {
            return skylineAt(horizon, std::array{place.azimuthDegrees}, analysis).front();
        });
        report["skyline_deg"] = skyline;
        report["is_above_skyline"] = place.altitudeDegrees > skyline;
    }
    return report;
}

/// `line` is vectors, or else `points` are its ends and corners.
Columns profile(const Dataset &dataset, const std::optional<Dataset> &line,
                const std::vector<MapPoint> &points, const Datasets &others, Task &task)
{
    const Terrain &terrain = *terrainOf(dataset);
    if (!line && points.size() < 2)
        throw UsageError("a profile needs at least two points.");
    const std::vector<ProfileSample> samples = sampleProfile(
        terrain,
        line ? firstLineOf(*line->as<Vectors>(), terrain.description(), task)
             : ProfileLine{points.front(), points.back(), {points.begin() + 1, points.end() - 1}},
        task);
    const auto orNan = [](std::optional<double> value) { return value.value_or(NAN); };
    Columns columns{
        {"distance_m", Array::column(samples, &ProfileSample::distanceMetres)},
        {"x", Array::column(samples, [](auto &one) { return one.point.x; })},
        {"y", Array::column(samples, [](auto &one) { return one.point.y; })},
        {"height_m", Array::column(samples, [&](auto &one) { return orNan(one.heightMetres); })}};
    for (const Dataset &other : others) {
        const std::optional<ProfileCompanion> companion =
            other.as<Values>() ? companionOf(samples, terrain.description(), *other.as<Values>())
                               : companionOf(samples, terrain.description(), *terrainOf(other));
        if (!companion)
            throw Error(other.name + " has no values along this line.");
        columns.emplace_back(companion->quantity.value_or("height_m " + other.name).toStdString(),
                             Array::column(companion->values, orNan));
    }
    return columns;
}

Columns binsOf(const Histogram &histogram)
{
    const auto [first, end] = histogram.occupiedBins();
    std::vector<int> bins(end - first);
    std::iota(bins.begin(), bins.end(), first);
    const auto column = [&](auto get) { return Array::column(bins, get); };
    return {{"from_m", column([&](int bin) { return histogram.lowerEdge(bin); })},
            {"to_m", column([&](int bin) { return histogram.lowerEdge(bin + 1); })},
            {"cells", column([&](int bin) { return std::int64_t(histogram.counts[bin]); })}};
}

/// The figures and the histogram of each other terrain, and their grids.
std::pair<std::vector<std::pair<QJsonObject, Columns>>, std::vector<NamedGrid>>
difference(const Dataset &terrain, const Datasets &others, std::optional<MapRegion> region,
           double leastChange, const std::optional<Dataset> &inside,
           const std::optional<Dataset> &stableOutside, bool aligns,
           const std::optional<QString> &output, const QString &device, Task &task)
{
    const DifferenceRequest request{terrainOf(terrain),
                                    terrainsOf(others),
                                    region,
                                    leastChange,
                                    {inside ? inside->as<Vectors>() : nullptr,
                                     stableOutside ? stableOutside->as<Vectors>() : nullptr,
                                     aligns}};
    const auto [differences, grids] = withGrids(request, output, device, task);
    std::vector<std::pair<QJsonObject, Columns>> reports;
    for (const Difference &one : differences)
        reports.emplace_back(toJsonObject(reportOf(one, request.outlines.inside.get())),
                             binsOf(one.histogram));
    return {reports, grids};
}

Measured viewshed(const Dataset &terrain, MapPoint point, double observerHeight,
                  double targetHeight, std::optional<double> radius,
                  std::optional<double> refraction, const std::optional<QString> &output,
                  const QString &device, Task &task)
{
    return measured(ViewshedRequest{terrainOf(terrain),
                                    {point, observerHeight, targetHeight, radius, refraction}},
                    output, device, task);
}

Measured sunHours(const Dataset &terrain, const Datasets &far, Time day,
                  std::optional<MapRegion> region, const std::optional<QString> &output,
                  const QString &device, Task &task)
{
    return measured(SunHoursRequest{terrainOf(terrain), day, region, terrainsOf(far)}, output,
                    device, task);
}

Measured derive(const Dataset &terrain, const Datasets &far, const QString &name,
                std::optional<MapRegion> region, const std::optional<QString> &output,
                const QString &device, Task &task)
{
    const qsizetype index = derivativeNames().indexOf(name);
    if (index < 0)
        throw UsageError(
            QString("derive takes %1, not \"%2\".").arg(derivativeNames().join(", "), name));
    return measured(DeriveRequest{terrainOf(terrain), Derivative(index), region, terrainsOf(far)},
                    output, device, task);
}

std::pair<QJsonObject, Columns> horizon(const Dataset &terrain, const Datasets &far, MapPoint point,
                                        double observerHeight, const QString &device, Task &task)
{
    const HorizonRequest request{terrainOf(terrain), terrainsOf(far), point, observerHeight};
    const Skyline skyline = onDevice(
        device, task, [&](const Analysis &analysis) { return measure(request, analysis); });
    std::vector<double> azimuths;
    for (std::size_t i = 0; i < skyline.altitudesDegrees.size(); ++i)
        azimuths.push_back(skyline.azimuthDegrees(i));
    return {toJsonObject(reportOf(skyline)),
            {{"azimuth_deg", Array::of(azimuths)},
             {"altitude_deg", Array::of(skyline.altitudesDegrees)}}};
}

/// At `point` a table of dates, and without one the grids.
std::pair<Measured, Columns> visibility(const Dataset &terrain, const Datasets &far,
                                        const QString &body, Time from, Time to, double stepDays,
                                        double observerHeight, std::optional<MapPoint> point,
                                        std::optional<MapRegion> region, const OpenedFiles &files,
                                        const std::optional<QString> &output, const QString &device,
                                        Task &task)
{
    const std::shared_ptr<const Bodies> bodies = bodiesIn(files, {}).bodies;
    const VisibilityRequest request{
        terrainOf(terrain), terrainsOf(far), body,   {from, to},
        stepDays,           observerHeight,  region, bodies->empty() ? nullptr : bodies};
    if (!point)
        return {measured(request, output, device, task), {}};
    const SiteVisibility site = onDevice(device, task, [&](const Analysis &analysis) {
        return measureAt(request, *point, analysis);
    });
    using Moment = SiteVisibility::Moment;
    const auto column = [&](auto get) { return Array::column(site.moments, get); };
    return {
        {toJsonObject(reportOf(site)), {}},
        {{"days", column([](const Moment &one) { return one.time.days(); })},
         {"azimuth_deg", column(&Moment::azimuthDegrees)},
         {"altitude_deg", column(&Moment::altitudeDegrees)},
         {"skyline_deg", column(&Moment::skylineDegrees)},
         {"is_visible", column([](const Moment &one) { return std::uint8_t(one.isVisible()); })}}};
}

} // namespace

void bindMeasures(nb::module_ &module)
{
    module.def("check_output", [](const QString &output, const Datasets &inputs) {
        for (const Dataset &input : inputs)
            checkOutputs({output}, input.files);
    });
    module.def("read_at", readAt, WithoutGil());
    module.def("observe", observeFrom, WithoutGil());
    module.def("profile", profile, WithoutGil());
    module.def("difference", difference, WithoutGil());
    module.def("viewshed", viewshed, WithoutGil());
    module.def("sun_hours", sunHours, WithoutGil());
    module.def("derive", derive, WithoutGil());
    module.def("horizon", horizon, WithoutGil());
    module.def("visibility", visibility, WithoutGil());
}

} // namespace tellurion::python
