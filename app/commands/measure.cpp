#include "app/invocation.h"
#include "app/measure/measure_modes.h"
#include "core/base/error.h"

#include <algorithm>

namespace tellurion {
namespace {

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
