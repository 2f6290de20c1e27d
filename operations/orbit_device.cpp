#include "operations/orbit_device.h"

#include "backends/engines/orbits/cohort.h"

#include <QFileInfo>

#include <oneapi/tbb/info.h>

namespace tellurion {
namespace {

/// What one core does in the half second that a GPU takes to start and to stop.
constexpr double bodyYearsOfAStart = 2.5e5;
/// Parts may run on unlike machines, so they do not count their own.
constexpr int coresOfAPart = 16;
constexpr double yearsOfADate = 0.1;
/// Fewer are read too soon for an early start to matter.
constexpr double leastRowsForAnEarlyStart = 2.5e5;

/// What a year of this body costs, in years of a belt asteroid.
double costOfAYear(const SolarSystem &system, std::size_t small, const Integration &integration)
{
    constexpr double adaptive = 10;
    switch (integration.method) {
    case Integration::Method::Kepler:
        return 0;
    case Integration::Method::Adams:
        return 4 * int(LongStepDays) / integration.stepDays;
    case Integration::Method::Adaptive:
        return adaptive;
    default:
        return paceOf(system.startOf(small).state, system.massive()[0].gm) == LongStepDays
                   ? 1
                   : adaptive;
    }
}

} // namespace

double bodyYearsOf(const SolarSystem &system, std::size_t count,
                   const std::function<BodyIndex(std::size_t)> &bodyAt,
                   const Integration &integration, TimeSpan span, double dates)
{
    const std::size_t samples = std::min<std::size_t>(count, 997);
    double sum = 0;
    for (std::size_t i = 0; i < samples; ++i) {
        const BodyIndex body = bodyAt(i * count / samples);
        if (body.isMassive())
            continue;
        const auto [first, last] =
            std::minmax({span.first, span.last, system.epochOf(body.small())});
        sum += costOfAYear(system, body.small(), integration)
               * (last.daysSince(first) / Time::daysPerYear + dates * yearsOfADate);
    }
    return samples == 0 ? 0 : sum * double(count) / double(samples);
}

QString orbitDeviceFor(const QString &choice, const OrbitWork &work)
{
    const double cores =
        work.parts > 1 ? double(work.parts * coresOfAPart) : tbb::info::default_concurrency();
    const bool isSmall = work.bodyYears < cores * bodyYearsOfAStart;
    return isSmall && choice.compare("auto", Qt::CaseInsensitive) == 0 ? "cpu" : choice;
}

bool mayNeedGpu(const std::vector<FileRequest> &files, double years, std::int64_t parts)
{
    double rows = 0;
    for (const FileRequest &file : files) {
        const QFileInfo info(file.argument);
        rows += double(info.size()) / (info.suffix().startsWith('h') ? 64 : 200);
    }
    return rows >= leastRowsForAnEarlyStart
           && orbitDeviceFor("auto", {rows * years, parts}) != "cpu";
}

double yearsUntil(Time to)
{
    return std::abs(to.daysSince(builtInEpoch)) / Time::daysPerYear;
}

} // namespace tellurion
