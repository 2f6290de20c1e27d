#include "operations/visibility.h"

#include "backends/device_list.h"
#include "backends/engines/analysis/body_visibility.h"
#include "backends/engines/orbits/propagator.h"
#include "core/orbits/constants.h"
#include "core/sky/sky.h"
#include "operations/ephemeris.h"

#include <algorithm>

namespace tellurion {
namespace {

std::size_t dateCountOf(const VisibilityRequest &request)
{
    // TDB runs unevenly against UTC by milliseconds, which must not cost the last date.
    constexpr double slackDays = 0.01 / Time::secondsPerDay;
    const double days = request.span.last.daysSince(request.span.first);
    const double steps = (days + std::min(slackDays, request.stepDays / 2)) / request.stepDays;
    return std::size_t(std::clamp(steps, 0.0, double(VisibilityRequest::mostDates))) + 1;
}

/// The body's name, and where it appears from the centre of the terrain's body.
std::pair<QString, BodyPath> pathOf(const VisibilityRequest &request,
                                    const std::vector<Time> &dates, Task &task)
{
    const Site centre{rotatingBodyOf(request.terrain->description())};
    const SolarSystem system(bodiesOrSample(request.bodies, {request.body}, task),
                             systemOptionsFrom({}), task);
    const std::size_t home = indexOf(centre.body, system.ephemeris());
    const BodyIndex target = bodyInSkyOf(*request.terrain, system, request.body);
    const QString name = system.nameOf(target);

    const std::vector<BodyState> states =
        trackBody(*openDevice("cpu", Precision::Fp64, task), system, target, dates,
                  integrationFrom({}), task);
    BodyPath path{{}, request.stepDays * 24, request.span.last.daysSince(request.span.first) * 24};
    for (std::size_t i = 0; i < dates.size(); ++i) {
        task.throwIfCancelled();
        if (states[i].hasEnded())
            throw Error(QString("%1 cannot be followed past %2: %3.")
                            .arg(name, states[i].time.toUtcText(), textOf(states[i].status())));
        const SkyPlace place =
            observe(centre, dates[i], system.ephemeris().state(home, dates[i]), states[i].state);
        Q_ASSERT(std::isfinite(place.distanceAu));
        path.positions.push_back(glm::transpose(bodyFixedToIcrf(centre.body, dates[i]))
                                 * place.apparentIcrf
                                 * (place.distanceAu * kilometresPerAu * 1000));
    }
    return {name, path};
}

} // namespace

BodyIndex bodyInSkyOf(const Terrain &terrain, const SolarSystem &system, const QString &query)
{
    const BodyIndex body = system.find(query);
    if (body
        == BodyIndex::ofMassive(indexOf(rotatingBodyOf(terrain.description()), system.ephemeris())))
        throw Error(QString("%1 is not in the sky of %2: the terrain lies on it.")
                        .arg(system.nameOf(body), terrain.name()));
    return body;
}

double Skyline::altitudeAt(double azimuthDegrees) const
{
    const std::size_t count = altitudesDegrees.size();
    const double steps = (azimuthDegrees / 360 - std::floor(azimuthDegrees / 360)) * double(count);
    const auto before = std::size_t(steps);
    return std::lerp(altitudesDegrees[before % count], altitudesDegrees[(before + 1) % count],
                     steps - double(before));
}

Skyline measure(const HorizonRequest &request, const Analysis &analysis)
{
    HorizonBlock block(analysis, {*request.terrain, request.far, request.observerHeightMetres});
    block.load(request.point);
    constexpr std::size_t count = 1440;
    std::vector<double> azimuths;
    for (std::size_t i = 0; i < count; ++i)
        azimuths.push_back(360.0 * double(i) / count);
    return {traceSkyline(analysis, block, azimuths), block.eyeMetres()};
}

std::vector<double> skylineAt(const HorizonRequest &request,
                              std::span<const double> azimuthsDegrees, const Analysis &analysis)
{
    HorizonBlock block(analysis, {*request.terrain, request.far, request.observerHeightMetres});
    block.load(request.point);
    return traceSkyline(analysis, block, azimuthsDegrees);
}

void VisibilityRequest::check() const
{
    if (!(span.last >= span.first))
        throw UsageError("⟦to⟧ is before ⟦from⟧.");
    if (dateCountOf(*this) > mostDates)
        throw UsageError(QString("these are more than %1 dates. Choose a longer step with ⟦every⟧.")
                             .arg(mostDates));
}

std::vector<Time> VisibilityRequest::dates() const
{
    std::vector<Time> found(dateCountOf(*this));
    for (std::size_t i = 0; i < found.size(); ++i)
        found[i] = span.first.plusDays(double(i) * stepDays);
    return found;
}

SiteVisibility measureAt(const VisibilityRequest &request, MapPoint point, const Analysis &analysis)
{
    request.check();
    const std::vector<Time> dates = request.dates();
    const auto [name, path] = pathOf(request, dates, analysis.task);
    HorizonBlock block(analysis, {*request.terrain, request.far, request.observerHeightMetres});
    block.load(point);

    SiteVisibility found;
    found.body = name;
    const glm::dvec3 eye(0, 0, block.frame().radiusMetres() + block.eyeMetres());
    std::vector<double> azimuths;
    for (std::size_t i = 0; i < dates.size(); ++i) {
        const Horizontal seen =
            toHorizontal(glm::dmat3(1), block.frame().toFrame(path.positions[i]) - eye);
        found.moments.push_back({dates[i], seen.azimuthDegrees, seen.altitudeDegrees});
        azimuths.push_back(seen.azimuthDegrees);
    }
    const std::vector<double> skyline = traceSkyline(analysis, block, azimuths);
    std::size_t visible = 0;
    std::size_t run = 0;
    std::size_t longest = 0;
    for (std::size_t i = 0; i < dates.size(); ++i) {
        found.moments[i].skylineDegrees = skyline[i];
        run = found.moments[i].isVisible() ? 0 : run + 1;
        visible += run == 0 ? 1 : 0;
        if (run > longest) {
            longest = run;
            found.longestHiddenFrom = dates[i + 1 - run];
        }
    }
    found.visibleFraction = double(visible) / double(dates.size());
    found.longestHiddenHours = std::min(double(longest) * path.stepHours, path.spanHours);
    return found;
}

VisibilityMap measure(const VisibilityRequest &request, const Analysis &analysis, GridSink *sink)
{
    request.check();
    const auto [name, path] = pathOf(request, request.dates(), analysis.task);
    const GridPlan plan =
        planOfRegion(request.terrain->description(), request.region,
                     {{"visible_fraction", "1", name + " visible (fraction)", {"lipari"}},
                      {"longest_hidden_hours", "h", name + " hidden at longest"}});
    const std::vector<ValueSummary> layers =
        mapVisibility(analysis, {*request.terrain, request.far, request.observerHeightMetres},
                      plan.computed, path, blocksFor(sink, analysis, plan));
    const double high = std::fmax(std::ceil(20 * layers[0].highest) / 20, 0.05);
    if (sink)
        sink->layers[0].coloring.range = {
            std::clamp(std::floor(20 * layers[0].lowest) / 20, 0.0, high - 0.05), high};
    return {name, path.positions.size(), layers[0], layers[1]};
}

} // namespace tellurion
