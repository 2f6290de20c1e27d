#include "ui/render/terrain/terrain_legends.h"

#include "core/base/ticks.h"
#include "core/scene/terrain_style.h"
#include "ui/render/frame.h"
#include "ui/render/overlay.h"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace tellurion {
namespace {

constexpr double compassRadius = 15;
constexpr double compassRoom = 2 * compassRadius + 26;

QColor legendColor(const TerrainStyle &style, double value)
{
    const glm::vec3 color = style.colorOf(value);
    return QColor::fromRgbF(color.r, color.g, color.b);
}

void paintCompass(double clockwiseRadians, Overlay &overlay)
{
    const QPointF centre(Overlay::margin + compassRoom / 2 - 6,
                         overlay.size().height() - Overlay::margin - compassRoom / 2 + 6);
    const QPointF north(std::sin(clockwiseRadians), -std::cos(clockwiseRadians));
    const QPointF east(-north.y(), north.x());
    const QPointF reach(compassRadius + 2, compassRadius + 2);
    overlay.paint({centre - reach, centre + reach}, [&](QPainter &painter) {
        const QPointF tip = centre + north * compassRadius;
        const QPointF notch = centre - north * compassRadius * 0.45;
        painter.setPen(QPen(overlay.ink(), 1, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        for (const double side : {-1.0, 1.0}) {
            painter.setBrush(side < 0 ? overlay.ink() : overlay.paper());
            painter.drawPolygon(QPolygonF(
                {tip, centre + (east * side * 0.5 - north * 0.85) * compassRadius, notch}));
        }
    });
    overlay.text(centre + north * (compassRadius + 9), Qt::AlignCenter, "N");
}

void paintScaleBar(double metresPerPoint, const QString &note, Overlay &overlay)
{
    const double metres =
        roundDownToNice(metresPerPoint * std::min(170.0, overlay.size().width() / 4));
    const QRectF bar(Overlay::margin + compassRoom + 4,
                     overlay.size().height() - Overlay::margin - 12, metres / metresPerPoint, 5);
    const QString label = (metres >= 1000 ? QString::number(metres / 1000, 'f', 0) + " km"
                                          : QString::number(metres) + " m")
                          + note;
    const QPointF labelPlace = bar.topLeft() - QPointF(0, 3);
    const Qt::Alignment alignment = Qt::AlignLeft | Qt::AlignBottom;
    const QRectF card =
        (bar | overlay.textBounds(labelPlace, alignment, label)).adjusted(-6, -3, 6, 7);
    overlay.paint(card, [&](QPainter &painter) {
        QColor backing = overlay.paper();
        backing.setAlphaF(0.65F);
        painter.setPen(Qt::NoPen);
        painter.setBrush(backing);
        painter.drawRoundedRect(card, 5, 5);
        painter.setPen(QPen(overlay.ink(), 1));
        painter.drawRect(bar);
        painter.fillRect(bar.adjusted(0, 0, -bar.width() / 2, 0), overlay.ink());
    });
    overlay.text(labelPlace, alignment, label);
}

} // namespace

void paintColorLegend(const TerrainStyle &style, Overlay &overlay)
{
    using ColorBy = ColorBy;
    if (style.colorBy == ColorBy::None)
        return;
    if (style.colorBy == ColorBy::Level) {
        QList<std::pair<QColor, QString>> entries;
        for (int level = 0; level <= style.high; ++level)
            entries.append({legendColor(style, level), QString::number(level)});
        overlay.key("Level", entries);
        return;
    }
    QList<QColor> colors;
    for (int i = 0; i < ColorMap::size; ++i)
        colors.append(
            legendColor(style, style.low + (style.high - style.low) * (i + 0.5) / ColorMap::size));
    const QString title = style.colorBy == ColorBy::Height  ? "Height (m)"
                          : style.colorBy == ColorBy::Slope ? "Slope (°)"
                                                            : "Aspect (° from north)";
    overlay.colorBar(style.title.value_or(title), colors, style.low, style.high);
}

void paintCompassAndScale(const Frame &frame, Overlay &overlay)
{
    const Stage &stage = frame.stage;
    const PlacedTerrain &placed = stage.terrains[stage.anchor.terrain.value_or(0)];
    const Eye &eye = stage.eye;
    const glm::dvec3 spot = stage.anchor.isOnGround ? eye.pose.origin : eye.lookedAt();
    const glm::dvec3 right = eye.pose.rotation[0] * placed.pose.rotation
                             * placed.geometry.eastNorthUp(placed.pose.toLocal(spot));
    paintCompass(std::atan2(right.y, right.x), overlay);
    if (stage.anchor.isOnGround)
        return;
    const QString note =
        placed.exaggeration == 1
            ? " at centre"
            : QString(" at centre, heights ×%1").arg(placed.exaggeration, 0, 'g', 4);
    paintScaleBar(eye.distanceMetres * frame.projection.pixelScale / frame.projection.focalPixels(),
                  note, overlay);
}

} // namespace tellurion
