#include "operations/measure.h"

#include "core/orbits/ephemeris.h"
#include "core/sky/solar_day.h"
#include "core/terrain/terrain.h"

#include <QJsonArray>

namespace tellurion {
namespace {

ResultSink blocksFor(GridSink *sink, const Analysis &analysis, const GridPlan &plan)
{
    return sink ? sink->begin(analysis, plan) : ResultSink();
}

GridPlan planOfRegion(const Terrain &terrain, const std::optional<MapRegion> &region)
{
    const GridWindow window = windowOf(terrain.description(), region);
    return {terrain.description(), window, region ? std::optional(window) : std::nullopt, {}};
}

} // namespace

Report reportOf(const PointReading &reading, const Terrain &terrain)
{
    Report report{{"x", reading.point.x},
                  {"y", reading.point.y},
                  {"height_m", orNull(reading.heightMetres)},
                  {"slope_deg", orNull(reading.slopeDegrees)},
                  {"aspect_deg", orNull(reading.aspectDegrees)}};
    if (reading.lonLatDegrees && !terrain.georeference().isDegrees) {
        report.emplace_back("longitude_deg", reading.lonLatDegrees->x);
        report.emplace_back("latitude_deg", reading.lonLatDegrees->y);
    }
    return report;
}

Report reportOf(const std::vector<ProfileSample> &profile, const std::vector<ProfileCompanion> &)
{
    QJsonArray rows;
    for (const ProfileSample &sample : profile)
        rows.append(QJsonObject{{"distance_m", sample.distanceMetres},
                                {"x", sample.point.x},
                                {"y", sample.point.y},
                                {"height_m", orNull(sample.heightMetres)}});
    return {{"length_m", profile.back().distanceMetres}, {"profile", rows}};
}

std::vector<Difference> measure(const DifferenceRequest &request, const Analysis &analysis,
                                GridSink *sink)
{
    request.check();
    GridPlan plan = planOfRegion(*request.terrain, request.region);
    for (std::size_t number = 1; number <= request.others.size(); ++number)
        plan.layers.push_back(
            {request.others.size() == 1 ? "difference" : QString("difference_%1").arg(number),
             "m"});
    return compareTerrains(analysis, *request.terrain, request.others, plan.computed,
                           request.leastChangeMetres, blocksFor(sink, analysis, plan));
}

Report reportOf(const Difference &difference, const Vectors *)
{
    const auto ifCompared = [&](double value) {
        return orNull(difference.comparedSquareMetres > 0 ? value : NAN);
    };
    return {{"gain_m3", difference.gainCubicMetres},
            {"loss_m3", difference.lossCubicMetres},
            {"net_m3", difference.gainCubicMetres - difference.lossCubicMetres},
            {"compared_area_m2", difference.comparedSquareMetres},
            {"mean_m", ifCompared(difference.meanMetres)},
            {"rms_m", ifCompared(difference.rmsMetres)},
            {"min_m", ifCompared(difference.lowestMetres)},
            {"max_m", ifCompared(difference.highestMetres)}};
}

void ViewshedRequest::check() const
{
    eyeLimits.check(observer.heightMetres);
    targetLimits.check(observer.targetHeightMetres);
    radiusLimits.check(observer.radiusMetres);
    refractionLimits.check(observer.refraction);
}

ViewshedSummary measure(const ViewshedRequest &request, const Analysis &analysis, GridSink *sink,
                        Viewshed *kept)
{
    request.check();
    Viewshed fresh(request.terrain);
    Viewshed &viewshed = kept ? *kept : fresh;
    GridPlan plan{request.terrain->description(),
                  viewshed.windowFor(request.observer),
                  {},
                  {{"visible", "1"}}};
    if (cellsOf(wholeGrid(plan.grid)) > mostCellsAtOnce)
        plan.frame = plan.computed;
    return viewshed.compute(analysis, request.observer, blocksFor(sink, analysis, plan));
}

Report reportOf(const ViewshedSummary &viewshed)
{
    return {
        {"eye_height_m", viewshed.eyeMetres},
        {"radius_m", orNull(viewshed.radiusMetres)},
        {"visible_area_m2", viewshed.visibleSquareMetres},
        {"examined_area_m2", viewshed.examinedSquareMetres},
        {"visible_fraction", orNull(viewshed.visibleSquareMetres / viewshed.examinedSquareMetres)}};
}

SunHours measure(const SunHoursRequest &request, const Analysis &analysis, GridSink *sink)
{
    GridPlan plan = planOfRegion(*request.terrain, request.region);
    plan.layers = {{"sun_hours", "h"}};
    const SolarDay day = solarDayOn(describeWindow(plan.grid, plan.computed), request.day,
                                    *Ephemeris::builtIn(false));
    return {countSunHours(analysis, *request.terrain, plan.computed, day,
                          blocksFor(sink, analysis, plan)),
            day.noon};
}

Report reportOf(const SunHours &hours)
{
    return {{"noon_utc", hours.noon.toUtcText()},
            {"mean_hours", orNull(hours.meanHours)},
            {"min_hours", orNull(hours.leastHours)},
            {"max_hours", orNull(hours.mostHours)}};
}

} // namespace tellurion
