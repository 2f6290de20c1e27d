#include "operations/measure.h"
#include "app/invocation.h"
#include "app/results.h"
#include "app/terminal.h"
#include "backends/device_list.h"
#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/geodata/raster.h"
#include "core/geodata/vectors.h"
#include "operations/observe.h"
#include "operations/outputs.h"
#include "operations/visibility.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <algorithm>

namespace tellurion {
namespace {

/// The terrain that is measured, and every file that was read with it.
class Inputs {
public:
    enum class Files { One, Several };

    explicit Inputs(Invocation &invocation, Files allowed = Files::Several)
        : m_invocation(invocation)
    {
        const std::vector<FileRequest> files = invocation.fileRequests();
        if (files.empty())
            throw UsageError("measure needs a terrain FILE.");
        if (files.size() > 1 && allowed == Files::One)
            throw UsageError(
                QString("measure takes one FILE, and \"%1\" is a second.").arg(files[1].argument));
        further.assign(files.begin() + 1, files.end());
        terrain = open(files.front());
    }

    std::shared_ptr<const Terrain> open(const FileRequest &file)
    {
        const Dataset dataset = openTerrain(file, m_invocation.task());
        protect(dataset.files);
        return dataset.terrain();
    }

    std::vector<std::shared_ptr<const Terrain>> farTerrains()
    {
        std::vector<std::shared_ptr<const Terrain>> far;
        for (const FileRequest &file : further)
            far.push_back(open(file));
        return far;
    }

    /// Takes the terrains out of the further files, which leaves those of bodies.
    std::vector<std::shared_ptr<const Terrain>> takeFarTerrains()
    {
        std::vector<std::shared_ptr<const Terrain>> far;
        std::erase_if(further, [&](const FileRequest &file) {
            const OpenedFiles opened = openFiles({file}, m_invocation.task());
            if (opened.datasets.size() != 1 || !opened.datasets.front().terrain())
                return false;
            protect(opened.files);
            far.push_back(opened.datasets.front().terrain());
            return true;
        });
        return far;
    }

    /// Null if the flag is absent.
    std::shared_ptr<const Vectors> vectors(const QString &flag)
    {
        const std::vector<FileRequest> files = m_invocation.fileValues(flag);
        if (files.empty())
            return {};
        if (files.size() > 1)
            throw UsageError(QString("--%1 takes one file.").arg(flag));
        const Dataset dataset = openVectors(files.front(), m_invocation.task());
        protect(dataset.files);
        return dataset.as<Vectors>();
    }

    void protect(const QStringList &files) const
    {
        checkOutputs(
            {m_invocation.text("o"), m_invocation.text("histogram"), m_invocation.text("features")},
            files);
    }

    std::shared_ptr<const Terrain> terrain;
    std::vector<FileRequest> further;

private:
    Invocation &m_invocation;
};

/// Runs a measurement on the device of --device, with its grids going to -o.
class GridRun {
public:
    explicit GridRun(Invocation &invocation) : m_invocation(invocation)
    {
        if (invocation.has("o"))
            m_file.emplace(invocation.text("o"));
    }

    auto operator()(const auto &request)
    {
        const std::shared_ptr<Device> device = m_invocation.openDevice(Precision::Any);
        const std::unique_ptr<Queue> queue = device->createQueue();
        auto result =
            measure(request, {*device, *queue, m_invocation.task()}, m_file ? &*m_file : nullptr);
        if (m_file)
            m_file->commit();
        return result;
    }

private:
    Invocation &m_invocation;
    std::optional<GridFile> m_file;
};

/// For the sky of one place, which the CPU finds before a GPU has started.
class PointRun {
public:
    PointRun(Invocation &invocation, Precision precision)
        : m_device(openDevice(invocation.has("device") ? invocation.deviceChoice() : "cpu",
                              precision, invocation.task())),
          m_queue(m_device->createQueue()), m_analysis{*m_device, *m_queue, invocation.task()}
    {
    }

    const Analysis &analysis() const { return m_analysis; }

private:
    std::shared_ptr<Device> m_device;
    std::unique_ptr<Queue> m_queue;
    Analysis m_analysis;
};

double observerHeightOf(const Invocation &invocation)
{
    return invocation.number("observer-height").value_or(Observer().heightMetres);
}

Report reportOfSky(Invocation &invocation, Inputs &inputs, const PointReading &reading)
{
    const HorizonRequest horizon{inputs.terrain, inputs.takeFarTerrains(), reading.point,
                                 observerHeightOf(invocation)};
    horizon.check();
    const ObserveRequest request{inputs.terrain, reading.point, invocation.text("sky"),
                                 invocation.openBodies(inputs.further), invocation.time("time")};
    inputs.protect(request.input.files);
    const PointRun run(invocation, Precision::Fp64);
    const Sighting sighting = observe(request, run.analysis().device, invocation.task());
    const Horizontal &seen = sighting.place.apparent;
    Report report = reportOf(sighting);
    const double skyline = reading.heightMetres
                               ? skylineAt(horizon, {&seen.azimuthDegrees, 1}, run.analysis())[0]
                               : NAN;
    report.emplace_back("skyline_deg", orNull(skyline));
    report.emplace_back("is_above_skyline", std::isnan(skyline)
                                                ? QJsonValue()
                                                : QJsonValue(seen.altitudeDegrees > skyline));
    return report;
}

void measurePoint(Invocation &invocation)
{
    const MapPoint point = invocation.point("at").value();
    for (const char *option : {"time", "observer-height"}) {
        if (invocation.has(option) && !invocation.has("sky"))
            throw UsageError(QString("--%1 with --at needs --sky BODY.").arg(option));
    }
    const QString output = invocation.output("o", {"csv", "json"});
    Inputs inputs(invocation, invocation.has("sky") ? Inputs::Files::Several : Inputs::Files::One);
    const PointReading reading = readPoint(*inputs.terrain, point);
    Report report = reportOf(reading, *inputs.terrain);
    if (invocation.has("sky"))
        std::ranges::copy(reportOfSky(invocation, inputs, reading), std::back_inserter(report));
    // Scripts count on the places of the other columns.
    const auto isOld = [](const auto &entry) {
        return !QStringList{"true_aspect_deg", "skyline_deg", "is_above_skyline"}.contains(
            entry.first);
    };
    std::stable_partition(report.begin(), report.end(), isOld);
    if (!output.isEmpty())
        writeFile(output, output.endsWith("json", Qt::CaseInsensitive)
                              ? QJsonDocument(toJsonObject(report)).toJson()
                              : numbersAsCsv(report));
    if (output != "-")
        printReport(invocation, report);
}

void measureHorizon(Invocation &invocation)
{
    if (!invocation.has("at"))
        throw UsageError("--horizon needs the place, as --at X,Y.");
    HorizonRequest request{{}, {}, invocation.point("at").value(), observerHeightOf(invocation)};
    request.check();
    const QString output = invocation.output("o", {"csv"});
    Inputs inputs(invocation);
    request.terrain = inputs.terrain;
    request.far = inputs.farTerrains();
    const Skyline skyline = measure(request, PointRun(invocation, Precision::Any).analysis());
    if (!output.isEmpty() || !invocation.has("json"))
        writeFile(output.isEmpty() ? "-" : output, skylineCsv(skyline));
    if (output != "-" && (!output.isEmpty() || invocation.has("json")))
        printReport(invocation, reportOf(skyline));
}

void measureVisibility(Invocation &invocation)
{
    if (!invocation.has("from"))
        throw UsageError(
            "--visibility needs its dates, such as --from 2026-06-01 --to 2026-07-01.");
    if (invocation.has("at") && invocation.has("region"))
        throw UsageError("--region limits a map, and does not go with --at.");
    VisibilityRequest request;
    request.body = invocation.text("visibility");
    request.span.first = invocation.time("from").value();
    request.span.last = invocation.time("to").value_or(request.span.first);
    request.stepDays = invocation.step("every").value_or(request.stepDays);
    request.observerHeightMetres = observerHeightOf(invocation);
    request.region = invocation.pointPair("region");
    request.check();
    const std::optional<MapPoint> point = invocation.point("at");
    const QString table = point ? invocation.output("o", {"csv"}) : QString();
    std::optional<GridRun> map;
    if (!point)
        map.emplace(invocation);

    Inputs inputs(invocation);
    request.terrain = inputs.terrain;
    request.far = inputs.takeFarTerrains();
    const OpenedBodies bodies = invocation.openBodies(inputs.further);
    inputs.protect(bodies.files);
    request.bodies = bodies.bodies;
    if (map)
        return printReport(invocation, reportOf((*map)(request)));
    const SiteVisibility found =
        measureAt(request, *point, PointRun(invocation, Precision::Any).analysis());
    if (!table.isEmpty())
        writeFile(table, visibilityCsv({&found, 1}));
    if (table != "-")
        printReport(invocation, reportOf(found));
}

void measureDerived(Invocation &invocation)
{
    const qsizetype index = derivativeNames().indexOf(invocation.text("derive"));
    if (index < 0)
        throw UsageError(QString("--derive takes one of %1, not \"%2\".")
                             .arg(derivativeNames().join(", "), invocation.text("derive")));
    DeriveRequest request{{}, Derivative(index), invocation.pointPair("region")};
    GridRun run(invocation);
    Inputs inputs(invocation, request.derivative == Derivative::SkyView ? Inputs::Files::Several
                                                                        : Inputs::Files::One);
    request.terrain = inputs.terrain;
    request.far = inputs.farTerrains();
    printReport(invocation, reportOf(run(request)));
}

void measureProfile(Invocation &invocation)
{
    const bool isFile = !invocation.fileValues("profile").empty();
    const std::optional<MapRegion> ends = isFile ? std::nullopt : invocation.pointPair("profile");
    const QString output = invocation.output("o", {"csv", "txt"});
    Task &task = invocation.task();
    Inputs inputs(invocation);
    const GridDescription &grid = inputs.terrain->description();
    const ProfileLine line = ends ? ProfileLine{ends->first, ends->second}
                                  : firstLineOf(*inputs.vectors("profile"), grid, task);
    const std::vector<ProfileSample> samples = sampleProfile(*inputs.terrain, line, task);
    std::vector<ProfileCompanion> companions;
    for (const FileRequest &file : inputs.further) {
        const Dataset other = openGrid(file, task);
        inputs.protect(other.files);
        const auto companion = other.terrain() ? companionOf(samples, grid, *other.terrain())
                                               : companionOf(samples, grid, *other.as<Values>());
        if (companion)
            companions.push_back(*companion);
        else
            task.warn(other.name + " has no value along the profile, and is left out.");
    }
    if (!output.isEmpty() || !invocation.has("json"))
        writeFile(output.isEmpty() ? "-" : output, profileCsv(samples, companions));
    if (invocation.has("json"))
        printReport(invocation, reportOf(samples, companions));
}

void measureDifferences(Invocation &invocation)
{
    DifferenceRequest request{
        {}, {}, invocation.pointPair("region"), invocation.number("min-change").value_or(0)};
    request.check();
    if (invocation.has("features") && !invocation.has("inside"))
        throw UsageError("--features needs the outlines, as --inside VECTORS.");
    GridRun run(invocation);
    // Opened first, so that a name that cannot be written leaves no grid either.
    std::optional<OutputFile> histogramFile;
    if (invocation.has("histogram"))
        histogramFile.emplace(invocation.output("histogram", {"csv"}));
    std::optional<OutputFile> featuresFile;
    if (invocation.has("features"))
        featuresFile.emplace(invocation.output("features", {"csv"}));
    Inputs inputs(invocation);
    request.terrain = inputs.terrain;
    request.outlines = {inputs.vectors("inside"), inputs.vectors("stable-outside"),
                        invocation.has("align")};
    std::vector<FileRequest> files = invocation.fileValues("against");
    files.insert(files.end(), inputs.further.begin(), inputs.further.end());
    for (const FileRequest &file : files)
        request.others.push_back(inputs.open(file));

    const std::vector<Difference> differences = run(request);
    QJsonArray json;
    std::vector<Histogram> histograms;
    for (std::size_t i = 0; i < differences.size(); ++i) {
        Report report = reportOf(differences[i],
                                 invocation.has("json") ? request.outlines.inside.get() : nullptr);
        report.insert(report.begin(),
                      {{"name", request.others[i]->name()}, {"file", files[i].argument}});
        json.append(toJsonObject(report));
        histograms.push_back(differences[i].histogram);
        if (!invocation.has("json"))
            printReport(invocation, report);
    }
    if (histogramFile) {
        histogramFile->write(histogramCsv(histograms));
        histogramFile->commit();
    }
    if (featuresFile) {
        featuresFile->write(featuresCsv(differences, *request.outlines.inside));
        featuresFile->commit();
    }
    if (invocation.has("json"))
        printReport(invocation, {{"differences", json}});
}

void measureViewshed(Invocation &invocation)
{
    ViewshedRequest request{{},
                            {invocation.point("viewshed").value(), observerHeightOf(invocation),
                             invocation.number("target-height").value_or(0),
                             invocation.number("radius"), invocation.number("refraction")}};
    request.check();
    GridRun run(invocation);
    request.terrain = Inputs(invocation, Inputs::Files::One).terrain;
    printReport(invocation, reportOf(run(request)));
}

void measureSunHours(Invocation &invocation)
{
    if (!invocation.has("time"))
        throw UsageError("--sun-hours needs the day, such as --time 2026-06-21.");
    SunHoursRequest request{{}, invocation.time("time").value(), invocation.pointPair("region")};
    GridRun run(invocation);
    Inputs inputs(invocation);
    request.terrain = inputs.terrain;
    request.far = inputs.farTerrains();
    printReport(invocation, reportOf(run(request)));
}

struct MeasureMode {
    QString flag;
    QStringList options; ///< the flags that may go with it
    void (*run)(Invocation &);
};

std::vector<MeasureMode> measureModes()
{
    return {
        {"at", {"sky", "time", "observer-height"}, measurePoint},
        {"profile", {}, measureProfile},
        {"against",
         {"region", "min-change", "histogram", "inside", "stable-outside", "align", "features"},
         measureDifferences},
        {"viewshed", {"observer-height", "target-height", "radius", "refraction"}, measureViewshed},
        {"sun-hours", {"time", "region"}, measureSunHours},
        {"visibility",
         {"at", "from", "to", "every", "observer-height", "region"},
         measureVisibility},
        {"horizon", {"at", "observer-height"}, measureHorizon},
        {"derive", {"region"}, measureDerived},
    };
}

void runMeasure(Invocation &invocation)
{
    const std::vector<MeasureMode> modes = measureModes();
    const bool isPlaceAnOption = invocation.has("visibility") || invocation.has("horizon");
    const auto isChosen = [&](const MeasureMode &mode) {
        return invocation.has(mode.flag) && !(mode.flag == "at" && isPlaceAnOption);
    };
    if (std::count_if(modes.begin(), modes.end(), isChosen) != 1)
        throw UsageError("measure takes one of --at, --profile, --against, --viewshed, "
                         "--sun-hours, --visibility, --horizon and --derive.");
    const MeasureMode &chosen = *std::find_if(modes.begin(), modes.end(), isChosen);
    for (const MeasureMode &mode : modes) {
        for (const QString &option : mode.options) {
            if (invocation.has(option) && option != chosen.flag && !chosen.options.contains(option))
                throw UsageError(QString("--%1 goes with --%2, not with --%3.")
                                     .arg(option, mode.flag, chosen.flag));
        }
    }
    chosen.run(invocation);
}

} // namespace

Command measureCommand()
{
    return {
        .name = "measure",
        .arguments = "FILE [FAR...] "
                     "--at|--profile|--against|--viewshed|--sun-hours|--visibility|--horizon|--"
                     "derive ... [-o OUT] [--json]",
        .summary = "Measure a terrain at full resolution. X,Y is in the file's own coordinates. "
                   "FAR are coarser terrains round it, which hide the sky too.",
        .flags =
            {
                {{"at"}, "X,Y", "Height, slope and aspect at a place."},
                {{"sky"},
                 "BODY",
                 "With --at and --time: where a body is seen from there. Further files may hold "
                 "it."},
                {{"time"},
                 "T",
                 "The date for --sky or --sun-hours: ISO 8601 in UTC, or JD2461041.5."},
                {{"profile"},
                 "X,Y:X,Y|VECTORS",
                 "Heights along a line, or along a file's first line, as CSV. Further files add "
                 "columns."},
                {{"against"}, "OTHER...", "Volumes gained and lost: each OTHER minus FILE."},
                {{"region"},
                 "X,Y:X,Y",
                 "Limit --against, --sun-hours, --visibility or --derive to the rectangle with "
                 "these corners."},
                {{"min-change"}, "M", "Leave smaller differences out of the volumes."},
                {{"inside"},
                 "VECTORS",
                 "Sum volumes over the cells whose centres these polygons hold."},
                {{"stable-outside"},
                 "VECTORS",
                 "The ground outside these polygons has not changed. Default: the --inside file."},
                {{"align"},
                 "",
                 "First remove the shift, tilt and bias with height that stable ground shows in "
                 "each OTHER."},
                {{"features"}, "OUT.csv", "Write the volumes inside each polygon."},
                {{"histogram"}, "OUT.csv", "Write the histogram of the differences."},
                {{"viewshed"}, "X,Y", "What an observer at this place sees."},
                {{"observer-height"}, "M", "The eye above the ground. Default: 2."},
                {{"target-height"}, "M", "What is looked for, above its own ground. Default: 0."},
                {{"radius"}, "M", "How far the observer looks."},
                {{"refraction"},
                 "K",
                 "The coefficient of refraction. Default: 1/7 on the Earth, else 0."},
                {{"sun-hours"}, "", "Hours of direct sun on the day of --time, over the skyline."},
                {{"visibility"},
                 "BODY",
                 "How often a body's centre is above the skyline: from --at, or from every cell."},
                {{"from"}, "T", "The first date of --visibility."},
                {{"to"}, "T", "The last date. Default: the first."},
                {{"every"}, "STEP", "Between the dates: days, or such as 10m. Default: 1h."},
                {{"horizon"}, "", "The skyline seen from --at, as CSV."},
                {{"derive"}, "KIND", "A grid of slope, aspect, hillshade or sky-view."},
                {{"o", "output"},
                 "OUT",
                 "Write the result: a grid to .h5 or .tif, a table or a point to .csv."},
                {{"json"}, "", "Print JSON."},
            },
        .readsFiles = true,
        .runsKernels = true,
        .run = runMeasure};
}

} // namespace tellurion
