#include "operations/measure.h"
#include "app/invocation.h"
#include "app/results.h"
#include "app/terminal.h"
#include "backends/device_list.h"
#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "operations/observe.h"
#include "operations/outputs.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <algorithm>

namespace tellurion {
namespace {

/// The terrain that is measured, and every file that was read with it.
class Inputs {
public:
    explicit Inputs(Invocation &invocation) : m_invocation(invocation)
    {
        const std::vector<FileRequest> files = invocation.fileRequests();
        if (files.empty())
            throw UsageError("measure needs a terrain FILE.");
        if (files.size() > 1 && !invocation.has("against") && !invocation.has("sky"))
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

    void protect(const QStringList &files) const
    {
        checkOutputs({m_invocation.text("o"), m_invocation.text("histogram")}, files);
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

void measurePoint(Invocation &invocation)
{
    const MapPoint point = invocation.point("at").value();
    const std::optional<Time> time = invocation.time("time");
    if (time && !invocation.has("sky"))
        throw UsageError("--time with --at needs --sky BODY.");
    const QString output = invocation.output("o", {"csv", "json"});
    Task &task = invocation.task();
    const Inputs inputs(invocation);
    Report report = reportOf(readPoint(*inputs.terrain, point), *inputs.terrain);
    if (invocation.has("sky")) {
        const ObserveRequest request{inputs.terrain, point, invocation.text("sky"),
                                     invocation.openBodies(inputs.further), time};
        inputs.protect(request.input.files);
        const auto device = openDevice(invocation.has("device") ? invocation.deviceChoice() : "cpu",
                                       Precision::Fp64, task);
        std::ranges::copy(reportOf(observe(request, *device, task)), std::back_inserter(report));
    }
    if (!output.isEmpty())
        writeFile(output, output.endsWith("json", Qt::CaseInsensitive)
                              ? QJsonDocument(toJsonObject(report)).toJson()
                              : numbersAsCsv(report));
    if (output != "-")
        printReport(invocation, report);
}

void measureProfile(Invocation &invocation)
{
    const auto [from, to] = invocation.pointPair("profile").value();
    const QString output = invocation.output("o", {"csv", "txt"});
    const std::vector<ProfileSample> samples =
        sampleProfile(*Inputs(invocation).terrain, {from, to}, invocation.task());
    if (!output.isEmpty() || !invocation.has("json"))
        writeFile(output.isEmpty() ? "-" : output, profileCsv(samples));
    if (invocation.has("json"))
        printReport(invocation, reportOf(samples));
}

void measureDifferences(Invocation &invocation)
{
    DifferenceRequest request{
        {}, {}, invocation.pointPair("region"), invocation.number("min-change").value_or(0)};
    request.check();
    GridRun run(invocation);
    // Opened first, so that a name that cannot be written leaves no grid either.
    std::optional<OutputFile> histogramFile;
    if (invocation.has("histogram"))
        histogramFile.emplace(invocation.output("histogram", {"csv"}));
    Inputs inputs(invocation);
    request.terrain = inputs.terrain;
    std::vector<FileRequest> files = invocation.fileValues("against");
    files.insert(files.end(), inputs.further.begin(), inputs.further.end());
    for (const FileRequest &file : files)
        request.others.push_back(inputs.open(file));

    const std::vector<Difference> differences = run(request);
    QJsonArray json;
    std::vector<Histogram> histograms;
    for (std::size_t i = 0; i < differences.size(); ++i) {
        Report report = reportOf(differences[i]);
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
    if (invocation.has("json"))
        printReport(invocation, {{"differences", json}});
}

void measureViewshed(Invocation &invocation)
{
    ViewshedRequest request{{},
                            {invocation.point("viewshed").value(),
                             invocation.number("observer-height").value_or(Observer().heightMetres),
                             invocation.number("target-height").value_or(0),
                             invocation.number("radius"), invocation.number("refraction")}};
    request.check();
    GridRun run(invocation);
    request.terrain = Inputs(invocation).terrain;
    printReport(invocation, reportOf(run(request)));
}

void measureSunHours(Invocation &invocation)
{
    if (!invocation.has("time"))
        throw UsageError("--sun-hours needs the day, such as --time 2026-06-21.");
    SunHoursRequest request{{}, invocation.time("time").value(), invocation.pointPair("region")};
    GridRun run(invocation);
    request.terrain = Inputs(invocation).terrain;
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
        {"at", {"sky", "time"}, measurePoint},
        {"profile", {}, measureProfile},
        {"against", {"region", "min-change", "histogram"}, measureDifferences},
        {"viewshed", {"observer-height", "target-height", "radius", "refraction"}, measureViewshed},
        {"sun-hours", {"time", "region"}, measureSunHours},
    };
}

void runMeasure(Invocation &invocation)
{
    const std::vector<MeasureMode> modes = measureModes();
    const auto isChosen = [&](const MeasureMode &mode) { return invocation.has(mode.flag); };
    if (std::count_if(modes.begin(), modes.end(), isChosen) != 1)
        throw UsageError(
            "measure takes one of --at, --profile, --against, --viewshed and --sun-hours.");
    const MeasureMode &chosen = *std::find_if(modes.begin(), modes.end(), isChosen);
    for (const MeasureMode &mode : modes) {
        for (const QString &option : mode.options) {
            if (invocation.has(option) && !chosen.options.contains(option))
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
        .arguments = "FILE --at|--profile|--against|--viewshed|--sun-hours ... [-o OUT] [--json]",
        .summary = "Measure a terrain at full resolution. X,Y is in the file's own coordinates.",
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
                {{"profile"}, "X,Y:X,Y", "Heights along a line, as CSV."},
                {{"against"}, "OTHER...", "Volumes gained and lost: each OTHER minus FILE."},
                {{"region"},
                 "X,Y:X,Y",
                 "Limit --against or --sun-hours to the rectangle with these corners."},
                {{"min-change"}, "M", "Leave smaller differences out of the volumes."},
                {{"histogram"}, "OUT.csv", "Write the histogram of the differences."},
                {{"viewshed"}, "X,Y", "What an observer at this place sees."},
                {{"observer-height"}, "M", "The eye above the ground. Default: 2."},
                {{"target-height"}, "M", "What is looked for, above its own ground. Default: 0."},
                {{"radius"}, "M", "How far the observer looks."},
                {{"refraction"},
                 "K",
                 "The coefficient of refraction. Default: 1/7 on the Earth, else 0."},
                {{"sun-hours"},
                 "",
                 "Hours of direct sun on the day of --time, with the terrain's own horizon."},
                {{"o", "output"},
                 "OUT",
                 "Write the result: a grid to .h5 or .tif, a profile or a point to .csv."},
                {{"json"}, "", "Print JSON."},
            },
        .readsFiles = true,
        .runsKernels = true,
        .run = runMeasure};
}

} // namespace tellurion
