// The modes that compute a grid on a device: --against, --viewshed and --sun-hours.
#include "app/measure/measure_arguments.h"
#include "app/measure/measure_modes.h"
#include "backends/engines/analysis/exports.h"
#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/orbits/ephemeris.h"
#include "core/sky/solar_day.h"
#include "core/terrain/terrain.h"

#include <QJsonArray>

namespace tellurion {
namespace {

constexpr double largestMetres = 1e8;

/// The device of --device, with a queue.
struct OpenAnalysis {
    explicit OpenAnalysis(Invocation &invocation)
        : device(invocation.openDevice(Precision::Any)),
          queue(device->createQueue()), analysis{*device, *queue, invocation.task()}
    {
    }

    std::shared_ptr<Device> device;
    std::unique_ptr<Queue> queue;
    Analysis analysis;
};

QString gridOutput(const Invocation &invocation)
{
    return outputArgument(invocation, "o", {"h5", "hdf5", "tif", "tiff"});
}

std::vector<Operand> otherFiles(const Invocation &invocation)
{
    std::vector<Operand> files = invocation.fileValues("against");
    files.insert(files.end(), invocation.operands().begin() + 1, invocation.operands().end());
    return files;
}

Results differenceResults(const QString &name, const QString &file, const Difference &difference)
{
    const auto ifCompared = [&](double value) {
        return orNull(difference.comparedSquareMetres > 0 ? value : NAN);
    };
    return {{"name", name},
            {"file", file},
            {"gain_m3", difference.gainCubicMetres},
            {"loss_m3", difference.lossCubicMetres},
            {"net_m3", difference.gainCubicMetres - difference.lossCubicMetres},
            {"compared_area_m2", difference.comparedSquareMetres},
            {"mean_m", ifCompared(difference.meanMetres)},
            {"rms_m", ifCompared(difference.rmsMetres)},
            {"min_m", ifCompared(difference.lowestMetres)},
            {"max_m", ifCompared(difference.highestMetres)}};
}

} // namespace

void measureDifferences(Invocation &invocation)
{
    const std::optional<MapRegion> region = pointPairArgument(invocation, "region");
    const double leastChange = invocation.number("min-change", 0, largestMetres).value_or(0);
    const QString output = gridOutput(invocation);
    const QString histogramOutput = outputArgument(invocation, "histogram", {"csv"});
    const auto base = openTerrain(measuredFile(invocation), invocation.task());
    const std::vector<Operand> files = otherFiles(invocation);
    std::vector<std::shared_ptr<const Terrain>> others;
    others.reserve(files.size());
    for (const Operand &file : files)
        others.push_back(openTerrain(file, invocation.task()));

    // Opened first, so that a name that cannot be written leaves no grid either.
    std::optional<AtomicFile> histogramFile;
    if (!histogramOutput.isEmpty())
        histogramFile.emplace(histogramOutput);
    const OpenAnalysis open(invocation);
    const std::vector<Difference> differences =
        exportDifferences(open.analysis, *base, others, region, leastChange, output);

    QJsonArray json;
    std::vector<Histogram> histograms;
    for (std::size_t i = 0; i < differences.size(); ++i) {
        const Results results = differenceResults(others[i]->name(), files[i].text, differences[i]);
        json.append(toJsonObject(results));
        histograms.push_back(differences[i].histogram);
        if (!invocation.has("json"))
            printResults(invocation, results);
    }
    if (histogramFile)
        writeFile(histogramOutput, histogramCsv(histograms));
    if (invocation.has("json"))
        printResults(invocation, {{"differences", json}});
}

void measureViewshed(Invocation &invocation)
{
    Observer observer{pointArgument(invocation, "viewshed")};
    observer.heightMetres =
        invocation.number("observer-height", 0, largestMetres).value_or(observer.heightMetres);
    observer.targetHeightMetres = invocation.number("target-height", 0, largestMetres).value_or(0);
    observer.radiusMetres = invocation.number("radius", 1e-6, largestMetres);
    observer.refraction = invocation.number("refraction", -1, 1);
    const QString output = gridOutput(invocation);
    const auto terrain = openTerrain(measuredFile(invocation), invocation.task());

    const OpenAnalysis open(invocation);
    const ViewshedSummary summary = exportViewshed(open.analysis, terrain, observer, output);
    printResults(invocation, {{"eye_height_m", summary.eyeMetres},
                              {"radius_m", orNull(summary.radiusMetres)},
                              {"visible_area_m2", summary.visibleSquareMetres},
                              {"examined_area_m2", summary.examinedSquareMetres},
                              {"visible_fraction", orNull(summary.visibleSquareMetres
                                                          / summary.examinedSquareMetres)}});
}

void measureSunHours(Invocation &invocation)
{
    const Time time = requiredTime(invocation);
    const std::optional<MapRegion> region = pointPairArgument(invocation, "region");
    const QString output = gridOutput(invocation);
    const auto terrain = openTerrain(measuredFile(invocation), invocation.task());
    const GridDescription &grid = terrain->description();
    const SolarDay day =
        solarDayOn(describeWindow(grid, windowOf(grid, region)), time, *Ephemeris::builtIn(false));

    const OpenAnalysis open(invocation);
    const SunHoursSummary summary = exportSunHours(open.analysis, *terrain, region, day, output);
    printResults(invocation, {{"noon_utc", day.noon.toUtcText()},
                              {"mean_hours", orNull(summary.meanHours)},
                              {"min_hours", orNull(summary.leastHours)},
                              {"max_hours", orNull(summary.mostHours)}});
}

} // namespace tellurion
