#include "ui/render/analysis/result_style.h"

#include "core/scene/color_map.h"
#include "core/terrain/terrain.h"
#include "ui/models/result_map.h"
#include "ui/render/overlay.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

QString quantityText(double value, double perKilometreUnit, const QString &power)
{
    const bool isLarge = std::abs(value) >= std::max(perKilometreUnit / 1000, 1e4);
    const double shown = isLarge ? value / perKilometreUnit : value;
    const int decimals =
        shown == 0 ? 0 : std::clamp(3 - int(std::floor(std::log10(std::abs(shown)))), 0, 6);
    return QString::number(shown, 'f', decimals) + (isLarge ? " km" : " m") + power;
}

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

ResultStyle sunHoursStyle(const MapQuestion &question, const SunHoursSummary &hours)
{
    ResultStyle style;
    style.title = "Direct sun (h)";
    style.high = std::fmax(std::ceil(hours.mostHours), 1);
    style.low = std::fmin(std::floor(hours.leastHours), style.high - 1);

    style.captions << "Sun on " + question.sunDay.toUtcText().section('T', 0, 0);
    const ColorMap map = ColorMap::named("lipari").part(0.08, 1);
    for (std::size_t i = 0; i < style.colors.size(); ++i)
        style.colors[i] = {map.colors[i], 1};
    return style;
}

} // namespace

ResultStyle styleOf(const MapQuestion &question, const ResultMap &result)
{
    if (question.kind == Measurements::Map::Difference)
        return differenceStyle(question, result.differences[question.shownOther]);
    if (question.kind == Measurements::Map::Viewshed)
        return viewshedStyle(question, result.viewshed);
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

QString lengthText(double metres)
{
    return quantityText(metres, 1e3, "");
}

QString areaText(double squareMetres)
{
    return quantityText(squareMetres, 1e6, "²");
}

QString volumeText(double cubicMetres)
{
    return quantityText(cubicMetres, 1e9, "³");
}

} // namespace tellurion
