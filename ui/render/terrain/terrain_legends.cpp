#include "ui/render/terrain/terrain_legends.h"

#include "core/base/ticks.h"
#include "core/settings/terrain_style.h"
#include "core/stage/map_camera.h"
#include "core/terrain/terrain.h"
#include "ui/render/frame.h"
#include "ui/render/orbits/body_colors.h"
#include "ui/render/overlay.h"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace tellurion {
namespace {

constexpr double compassRadius = 15;
constexpr double compassRoom = 2 * compassRadius + 26;

/// `corner` is the bottom left one of the arrow and the bar.
void paintCompass(double clockwiseRadians, QPointF corner, Overlay &overlay)
{
    const QPointF centre = corner + QPointF(1, -1) * (compassRoom / 2 - 6);
    overlay.reserve(QRectF(centre, QSizeF()).marginsAdded(QMarginsF() + compassRoom / 2));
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

void paintScaleBar(double metresPerPoint, const QString &note, QPointF corner, double longest,
                   Overlay &overlay)
{
    const double metres = roundDownToNice(metresPerPoint * longest);
    const QRectF bar(corner.x() + compassRoom + 2, corner.y() - 12, metres / metresPerPoint, 5);
    const QString label = (metres >= 1000 ? QString::number(metres / 1000, 'f', 0) + " km"
                                          : QString::number(metres) + " m")
                          + note;
    const QPointF labelPlace = bar.topLeft() - QPointF(0, 3);
    const Qt::Alignment alignment = Qt::AlignLeft | Qt::AlignBottom;
    const QRectF card =
        (bar | overlay.textBounds(labelPlace, alignment, label)).adjusted(-6, -3, 6, 7);
    overlay.reserve(card);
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

/// North and the scale where a terrain truly lies, which a projection turns and stretches.
struct TrueAxes {
    std::optional<glm::dvec3> north; ///< in the terrain's frame; none at a pole
    double groundMetresPerMetre = 1;
};

TrueAxes trueAxesAt(const PlacedTerrain &placed, const glm::dvec3 &spot, const glm::dvec3 &right,
                    double halfViewMetres)
{
    const TerrainGeometry &geometry = placed.geometry;
    TrueAxes axes{geometry.eastNorthUp(spot)[1]};
    const GridPlace place(placed.terrain->description());
    const auto lonLatAt = [&](const glm::dvec3 &position) {
        return place.lonLatOf(geometry.locate(position).grid);
    };
    const std::optional<MapPoint> here = lonLatAt(spot);
    if (!here)
        return axes;
    const Figure &figure = place.figure();
    constexpr double stepMetres = 1;
    const auto onBody = [&](const glm::dvec3 &way) {
        return (figure.position(lonLatAt(spot + way * stepMetres).value_or(*here))
                - figure.position(*here))
               / stepMetres;
    };
    if (!geometry.isCurved()) {
        // The way on the map that leads neither east nor west.
        const glm::dmat3 local = localAxes(glm::radians(here->x), glm::radians(here->y));
        const glm::dvec3 x = onBody({1, 0, 0}) * local;
        const glm::dvec3 y = onBody({0, 1, 0}) * local;
        axes.north = glm::dvec3(-y.x, x.x, 0) * (x.x * y.y - y.x * x.y);
        const double scale = glm::length(onBody(right));
        axes.groundMetresPerMetre = scale > 0 ? scale : 1;
    }
    const double poleMetres = glm::radians(90 - std::abs(here->y)) * figure.equatorialRadiusMetres;
    if (poleMetres < std::min(halfViewMetres, 0.15 * figure.equatorialRadiusMetres))
        axes.north.reset();
    return axes;
}

} // namespace

void paintColorLegend(const TerrainStyle &style, int dataset, Overlay &overlay)
{
    if (style.colorBy == ColorBy::None)
        return;
    if (style.colorBy == ColorBy::Level) {
        QList<std::pair<QColor, QString>> entries;
        for (int level = 0; level <= style.high; ++level)
            entries.append({colorOf(style.colorOf(level)), QString::number(level)});
        overlay.key("Level", entries);
        return;
    }
    QList<QColor> colors;
    for (int i = 0; i < ColorMap::size; ++i)
        colors.append(colorOf(
            style.colorOf(style.low + (style.high - style.low) * (i + 0.5) / ColorMap::size)));
    const QString title = style.colorBy == ColorBy::Height  ? "Height (m)"
                          : style.colorBy == ColorBy::Slope ? "Slope (°)"
                                                            : "Aspect (° from north)";
    overlay.colorBar({style.title.value_or(title), colors, style.low, style.high, false, dataset});
}

void paintCompassAndScale(const Frame &frame, Overlay &overlay)
{
    if (overlay.legends() == Overlay::Legends::None)
        return;
    const Stage &stage = frame.stage;
    const PlacedTerrain &placed = stage.terrains[stage.anchor.terrain.value_or(0)];
    const Eye &eye = stage.eye;
    const glm::dvec3 spot =
        placed.pose.toLocal(stage.anchor.isOnGround ? eye.pose.origin : eye.lookedAt());
    const glm::dvec3 right = eye.pose.rotation[0] * placed.pose.rotation;
    const double halfView =
        stage.anchor.isOnGround ? 1 : eye.distanceMetres * std::tan(eye.fieldOfViewRadians / 2);
    const TrueAxes axes = trueAxesAt(placed, spot, right, halfView);
    const bool isInColumn = overlay.legends() == Overlay::Legends::Column && !overlay.isPanel();
    const QPointF corner = isInColumn
                               ? overlay.column().bottomLeft()
                               : overlay.dataArea().bottomLeft()
                                     + QPointF(1, -1) * (overlay.isPanel() ? 6 : Overlay::margin);
    overlay.inMargin([&] {
        const glm::dvec3 ahead = glm::cross(placed.geometry.eastNorthUp(spot)[2], right);
        if (axes.north)
            paintCompass(std::atan2(glm::dot(*axes.north, right), glm::dot(*axes.north, ahead)),
                         corner, overlay);
        if (stage.anchor.isOnGround)
            return;
        QString note = placed.exaggeration == 1
                           ? " at centre"
                           : QString(" at centre, heights ×%1").arg(placed.exaggeration, 0, 'g', 4);
        if (isMap(frame.scene.view(frame.view)))
            note = halfView > 3e5 ? (isInColumn ? " (centre)" : " at centre") : "";
        paintScaleBar(axes.groundMetresPerMetre * eye.distanceMetres * frame.projection.pixelScale
                          / frame.projection.focalPixels(),
                      note, corner - QPointF(isInColumn && !axes.north ? compassRoom : 0, 0),
                      isInColumn ? overlay.column().width() - compassRoom - 4
                                 : std::min(170.0, overlay.dataArea().width() / 4),
                      overlay);
    });
}

} // namespace tellurion
