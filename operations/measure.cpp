#include "operations/measure.h"

#include "backends/engines/analysis/derived_grids.h"
#include "core/geodata/vectors.h"
#include "core/orbits/ephemeris.h"
#include "core/sky/solar_day.h"
#include "core/terrain/terrain.h"
#include "core/text/csv.h"
#include "operations/region_plan.h"

#include <QJsonArray>

namespace tellurion {
namespace {

ResultSink blocksFor(GridSink *sink, const Analysis &analysis, const GridPlan &plan)
{
    return sink ? sink->begin(analysis, plan) : ResultSink();
}

Report reportOf(const FeatureChange &change, const Vectors &inside, std::optional<qsizetype> label)
{
    const auto ifCompared = [&](double value) {
        return orNull(change.comparedSquareMetres > 0 ? value : NAN);
    };
    const double compared =
        change.comparedSquareMetres > 0 ? change.comparedSquareMetres / change.areaSquareMetres : 0;
    return {{"feature", double(change.feature + 1)},
            {"name", label ? inside.attribute(change.feature, *label) : QString()},
            {"total_m3", orNull(change.totalCubicMetres)},
            {"total_error_m3", orNull(change.totalErrorCubicMetres)},
            {"area_m2", change.areaSquareMetres},
            {"gain_m3", ifCompared(change.gainCubicMetres)},
            {"loss_m3", ifCompared(change.lossCubicMetres)},
            {"net_m3", ifCompared(change.gainCubicMetres - change.lossCubicMetres)},
            {"net_error_m3", orNull(change.netErrorCubicMetres)},
            {"compared_area_m2", change.comparedSquareMetres},
            {"void_fraction", std::max(0.0, std::round(1e9 * (1 - compared)) / 1e9)},
            {"mean_m", ifCompared(change.meanMetres)}};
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
    report.emplace_back("true_aspect_deg", orNull(reading.trueAspectDegrees));
    return report;
}

Report reportOf(const std::vector<ProfileSample> &profile,
                const std::vector<ProfileCompanion> &companions)
{
    QJsonArray rows;
    for (std::size_t i = 0; i < profile.size(); ++i) {
        QJsonObject row{{"distance_m", profile[i].distanceMetres},
                        {"x", profile[i].point.x},
                        {"y", profile[i].point.y},
                        {"height_m", orNull(profile[i].heightMetres)}};
        for (const ProfileCompanion &companion : companions)
            row.insert(companion.quantity.value_or("height_m") + ' ' + companion.name,
                       orNull(companion.values[i]));
        rows.append(row);
    }
    return {{"length_m", profile.back().distanceMetres}, {"profile", rows}};
}

std::vector<Difference> measure(const DifferenceRequest &request, const Analysis &analysis,
                                GridSink *sink)
{
    request.check();
    GridPlan plan = planOfRegion(request.terrain->description(), request.region, {});
    for (std::size_t number = 1; number <= request.others.size(); ++number)
        plan.layers.push_back(
            {request.others.size() == 1 ? "difference" : QString("difference_%1").arg(number),
             "m"});
    return compareTerrains(analysis, *request.terrain, request.others, plan.computed,
                           request.leastChangeMetres, blocksFor(sink, analysis, plan),
                           request.outlines);
}

Report reportOf(const Difference &difference, const Vectors *inside)
{
    const auto ifCompared = [&](double value) {
        return orNull(difference.comparedSquareMetres > 0 ? value : NAN);
    };
    Report report{{"gain_m3", difference.gainCubicMetres},
                  {"loss_m3", difference.lossCubicMetres},
                  {"net_m3", difference.gainCubicMetres - difference.lossCubicMetres},
                  {"compared_area_m2", difference.comparedSquareMetres},
                  {"mean_m", ifCompared(difference.meanMetres)},
                  {"rms_m", ifCompared(difference.rmsMetres)},
                  {"min_m", ifCompared(difference.lowestMetres)},
                  {"max_m", ifCompared(difference.highestMetres)},
                  {"net_error_m3", orNull(difference.netErrorCubicMetres)},
                  {"void_fraction", orNull(difference.voidFraction)},
                  {"stable_area_m2", difference.stableSquareMetres},
                  {"stable_median_m", orNull(difference.stableMedianMetres)},
                  {"stable_nmad_m", orNull(difference.stableNmadMetres)},
                  {"correlation_range_m", orNull(difference.correlationMetres)}};
    if (!difference.features.empty())
        report.insert(report.begin(), {{"total_m3", orNull(difference.totalCubicMetres)},
                                       {"total_error_m3", orNull(difference.totalErrorCubicMetres)},
                                       {"total_area_m2", orNull(difference.totalSquareMetres)}});
    if (const std::optional<Shift> &shift = difference.shift) {
        const glm::dvec2 tilt = difference.tilt.value_or(glm::dvec2(NAN));
        report.insert(
            report.end(),
            {{"shift_m", QJsonArray{shift->east, shift->north, shift->up}},
             {"tilt_m_per_km", orNull(1000 * glm::length(tilt))},
             {"tilt_azimuth_deg",
              orNull(std::fmod(glm::degrees(std::atan2(tilt.x, tilt.y)) + 360, 360))},
             {"height_bias_m_per_km", orNull(1000 * difference.heightBias.value_or(NAN))}});
    }
    if (!difference.datumShift.isEmpty()) {
        report.emplace_back("datum_shift", difference.datumShift);
        report.emplace_back("datum_shift_accuracy_m", orNull(difference.datumShiftAccuracyMetres));
    }
    if (inside) {
        const std::optional<qsizetype> label = inside->labelField();
        QJsonArray features;
        for (const FeatureChange &change : difference.features)
            features.append(toJsonObject(reportOf(change, *inside, label)));
        report.emplace_back("features", features);
    }
    return report;
}

QByteArray featuresCsv(const std::vector<Difference> &differences, const Vectors &inside)
{
    const std::optional<qsizetype> label = inside.labelField();
    QByteArray csv = "other";
    for (const auto &[key, value] : reportOf(FeatureChange(), inside, {}))
        csv += ',' + key.toUtf8();
    for (std::size_t other = 0; other < differences.size(); ++other) {
        for (const FeatureChange &change : differences[other].features) {
            csv += '\n' + QByteArray::number(qulonglong(other) + 1);
            for (const auto &[key, value] : reportOf(change, inside, label))
                csv += ','
                       + (value.isDouble() ? QByteArray::number(value.toDouble(), 'g', 10)
                                           : csvCell(value.toString()));
        }
    }
    return csv + '\n';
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
    const GridPlan plan =
        planOfRegion(request.terrain->description(), request.region, {{"sun_hours", "h"}});
    const SolarDay day = solarDayOn(describeWindow(plan.grid, plan.computed), request.day,
                                    *Ephemeris::builtIn(false));
    return {countSunHours(analysis, *request.terrain, plan.computed, day,
                          blocksFor(sink, analysis, plan), request.far),
            day.noon};
}

Report reportOf(const SunHours &hours)
{
    return {{"noon_utc", hours.noon.toUtcText()},
            {"mean_hours", orNull(hours.meanHours)},
            {"min_hours", orNull(hours.leastHours)},
            {"max_hours", orNull(hours.mostHours)}};
}

ValueSummary measure(const DeriveRequest &request, const Analysis &analysis, GridSink *sink)
{
    const std::array<GridLayer, 4> layers{
        {{"slope", "degree"}, {"aspect", "degree"}, {"hillshade", "1"}, {"sky_view", "1"}}};
    const GridPlan plan = planOfRegion(request.terrain->description(), request.region,
                                       {layers.at(std::size_t(request.derivative))});
    return deriveGrid(analysis, *request.terrain, plan.computed, request.derivative, request.far,
                      blocksFor(sink, analysis, plan));
}

Report reportOf(const ValueSummary &summary)
{
    return {{"mean", orNull(summary.mean())},
            {"min", orNull(summary.lowest)},
            {"max", orNull(summary.highest)}};
}

} // namespace tellurion
