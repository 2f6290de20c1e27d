#include "ui/render/analysis/result_style.h"

#include "core/settings/color_map.h"
#include "core/terrain/terrain.h"
#include "ui/models/result_map.h"
#include "ui/render/overlay.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

ResultStyle differenceStyle(const MapQuestion &question, const Difference &difference)
{
    ResultStyle style;
    style.title = "Change (m)";
    // A few spikes, as along the edge of a survey, must not bleach the rest.
    style.high =
        std::max(difference.histogram.magnitudeHolding(0.995), 2 * question.leastChangeMetres);
    if (difference.lowestMetres == 0 && difference.highestMetres == 0)
        style.high = 1;
    style.low = -style.high;
    const ColorMap map = ColorMap::named("vik").part(0.93, 0.07); // red is loss, as is the custom

    for (std::size_t i = 0; i < style.colors.size(); ++i) {
        const double change =
            std::lerp(style.low, style.high, double(i) / double(style.colors.size() - 1));
        // Colour comes early, so that a thin deposit shows beside a deep crater.
        const double strength = std::abs(change) < question.leastChangeMetres
                                    ? 0
                                    : std::pow(std::abs(change) / style.high, 0.6);
        style.colors[i] = {map.at(0.5 + std::copysign(strength, change) / 2), 1};
    }
    style.captions = QStringList{
        QString("%1 minus %2")
            .arg(question.others[question.shownOther]->name(), question.terrain->name()),
        QString("Gained %1, lost %2")
            .arg(volumeText(difference.gainCubicMetres), volumeText(difference.lossCubicMetres))};
    if (std::isfinite(difference.totalCubicMetres))
        style.captions.insert(
            1, "Total " + volumeText(difference.totalCubicMetres)
                   + (std::isfinite(difference.totalErrorCubicMetres)
                          ? " ± " + volumeText(difference.totalErrorCubicMetres) + " (1σ)"
                          : ""));
    return style;
}

ResultStyle viewshedStyle(const MapQuestion &question, const ViewshedSummary &viewshed)
{
    ResultStyle style;
    style.title = QString("From %1 m above the +").arg(question.observer.heightMetres);
    style.classes = QStringList{"Hidden", "Visible"};
    style.captions << "Visible: " + areaText(viewshed.visibleSquareMetres);
    for (std::size_t i = 0; i < style.colors.size(); ++i) {
        style.colors[i] = 2 * i < style.colors.size() ? glm::vec4(0.45, 0.5, 0.58, 1)
                                                      : glm::vec4(1, 0.82, 0.25, 1);
    }
    return style;
}

ResultStyle evenStyle(const QString &title, double low, double high, const ColorMap &map)
{
    ResultStyle style;
    style.title = title;
    style.low = low;
    style.high = high;
    for (std::size_t i = 0; i < style.colors.size(); ++i)
        style.colors[i] = {map.colors[i], 1};
    return style;
}

ColorMap lightColors()
{
    return ColorMap::named("lipari").part(0.08, 1);
}

ResultStyle sunHoursStyle(const MapQuestion &question, const SunHoursSummary &hours)
{
    const double high = std::fmax(std::ceil(hours.mostHours), 1);
    ResultStyle style = evenStyle(
        "Direct sun (h)", std::fmin(std::floor(hours.leastHours), high - 1), high, lightColors());
    style.captions << "Sun on " + question.sunDay.toUtcText().section('T', 0, 0);
    return style;
}

ResultStyle visibilityStyle(const SiteQuestion &site, const ValueSummary &fractions)
{
    const double high = std::fmax(std::ceil(20 * fractions.highest) / 20, 0.05);
    const double low = std::clamp(std::floor(20 * fractions.lowest) / 20, 0.0, high - 0.05);
    ResultStyle style =
        evenStyle(site.mappedBody + " visible (fraction)", low, high, lightColors());
    style.captions << QString("%1 to %2, from %3 m above the ground")
                          .arg(site.span.value().first.toUtcText().section('T', 0, 0),
                               site.span.value().last.toUtcText().section('T', 0, 0),
                               QString::number(site.heightMetres));
    return style;
}

ResultStyle derivedStyle(Derivative derivative, const ValueSummary &summary)
{
    if (derivative == Derivative::Slope)
        return evenStyle("Slope (°)", 0, std::clamp(std::ceil(summary.highest), 1.0, 60.0),
                         ColorMap::named("batlow"));
    if (derivative == Derivative::Aspect)
        return evenStyle("Aspect (°)", 0, 360, ColorMap::named("romaO"));
    if (derivative == Derivative::SkyView)
        return evenStyle("Sky view", std::min(std::floor(10 * summary.lowest) / 10, 0.9), 1,
                         ColorMap::named("cividis"));
    const ColorMap grey = ColorMap::named("grayC");
    return evenStyle("Hill shade", 1, 255, grey.at(0).r < grey.at(1).r ? grey : grey.part(1, 0));
}

} // namespace

ResultStyle styleOf(const MapQuestion &question, const ResultMap &result)
{
    if (question.kind == Measurements::Map::Difference)
        return differenceStyle(question, result.differences[question.shownOther]);
    if (question.kind == Measurements::Map::Viewshed)
        return viewshedStyle(question, result.viewshed);
    if (question.kind == Measurements::Map::Visibility)
        return visibilityStyle(question.site, result.summary);
    if (question.kind == Measurements::Map::Derived)
        return derivedStyle(question.derivative, result.summary);
    return sunHoursStyle(question, result.sunHours);
}

void paintLegend(Overlay &overlay, const ResultStyle &style)
{
    QList<QColor> colors;
    for (const glm::vec4 &color : style.colors)
        colors << QColor::fromRgbF(color.r, color.g, color.b);
    if (style.classes.isEmpty())
        overlay.colorBar(style.title, colors, style.low, style.high);
    else
        overlay.key(style.title,
                    {{colors.back(), style.classes[1]}, {colors.front(), style.classes[0]}});
    for (const QString &caption : style.captions)
        overlay.caption(caption);
}

} // namespace tellurion
