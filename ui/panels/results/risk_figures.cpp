#include "ui/panels/results/risk_figures.h"

#include <numbers>

namespace tellurion {

Table encounterTable(const Risk &risk)
{
    const auto row = [&](const Encounter &one) { return &one - risk.encounters.data(); };
    const auto texts = [&](const auto &get) {
        QStringList all;
        for (const Encounter &one : risk.encounters)
            all << std::invoke(get, one);
        return [all](std::size_t index) { return all[qsizetype(index)].toStdString(); };
    };
    return Tabulate(risk.encounters)
        .text("with", row, texts(&Encounter::withName))
        .utc("utc", &Encounter::time)
        .text("probability (95%)", row, texts(probabilityText))
        .whole("impacts", &Encounter::impacts)
        .number("nominal_km", 0, &Encounter::nominalKm)
        .number("sigma_km", 1, &Encounter::sigmaKm)
        .number("least_km", 0, &Encounter::minKm)
        .number("v_infinity_km_s", 2, &Encounter::vInfinityKmPerSecond)
        .table();
}

PlotData bPlanePlot(const Encounter &encounter, bool isNear)
{
    using Style = PlotSeries::Style;
    constexpr int discSides = 180;
    constexpr double nearRadii = 2;
    PlotData plot{.xLabel = "ξ (km)",
                  .yLabel = "ζ (km)",
                  .emptyText = "These clones are bound to the planet, and have no b-plane",
                  .title =
                      QString("%1 at %2, %3")
                          .arg(encounter.bodyName, encounter.withName, encounter.time.toDateText()),
                  .hasEqualAxes = true,
                  .figureSize = {520, 480}};
    if (encounter.sample.empty() || !encounter.captureRadiusKm)
        return plot;

    const double radius = *encounter.captureRadiusKm;
    PlotSeries disc{encounter.withName, {}, QColor(0x4a, 0x8f, 0xe0), Style::Area};
    for (int side = 0; side <= discSides; ++side) {
        const double angle = 2 * std::numbers::pi * side / discSides;
        disc.points << radius * QPointF(std::cos(angle), std::sin(angle));
    }
    PlotSeries misses{"Misses", {}, QColor(0x2f, 0xb5, 0xc8), Style::Points, {1.2}};
    PlotSeries impacts{"Impacts", {}, QColor(0xf0, 0x3b, 0x30), Style::Points, {1.5}};
    PlotSeries nominal{"Nominal", {}, QColor(0xe8, 0xa8, 0x20), Style::Points, {3.5}};
    for (const ClonePass &pass : encounter.sample) {
        PlotSeries &series = pass.clone == 0 ? nominal : pass.isImpact ? impacts : misses;
        series.points << QPointF(pass.point.xiKm, pass.point.zetaKm);
    }
    plot.series = {disc, misses, impacts, nominal};
    plot.series.removeIf([](const PlotSeries &series) { return series.points.isEmpty(); });
    if (isNear) {
        const double reach = std::max(nearRadii * radius, 1.5 * encounter.minKm);
        plot.range = QRectF(-reach, -reach, 2 * reach, 2 * reach);
    }
    return plot;
}

Vectors corridorVectors(const Encounter &encounter, RotatingBody body)
{
    const Figure figure = figureOf(body);
    Vectors vectors{
        .name = QString("%1 corridor, %2").arg(encounter.bodyName, encounter.time.toDateText()),
        .crs = body == RotatingBody::Earth ? "EPSG:4326"
                                           : QString("+proj=longlat +a=%1 +b=%2 +type=crs")
                                                 .arg(figure.equatorialRadiusMetres, 0, 'f', 1)
                                                 .arg(figure.polarRadiusMetres(), 0, 'f', 1),
        .isDegrees = true,
        .fields = {"clone", "utc", "speed_km_s", "entry_angle_deg", "heading_deg"}};
    for (const auto &[clone, entry] : encounter.corridor) {
        const MapPoint place{entry.longitudeDegrees, entry.latitudeDegrees};
        vectors.add(Vectors::Kind::Point, {&place, 1},
                    {QString::number(clone), entry.time.toUtcText(),
                     QString::number(entry.speedKmPerSecond), QString::number(entry.angleDegrees),
                     QString::number(entry.headingDegrees)});
    }
    return vectors;
}

} // namespace tellurion
