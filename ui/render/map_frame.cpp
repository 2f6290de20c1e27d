#include "ui/render/map_frame.h"

#include "core/base/ticks.h"
#include "core/geodata/earth_lines.h"
#include "core/stage/map_camera.h"
#include "core/terrain/terrain.h"
#include "ui/render/overlay.h"

namespace tellurion {
namespace {

constexpr double coordinatesRoom = 24;
constexpr double titleRoom = 30;
constexpr double columnGap = 14;
constexpr double columnWidth = 150;
constexpr double frameTick = 5;

/// As much of the room as the terrains take.
QRectF frameAround(const Frame &frame, const QRectF &room)
{
    if (!frame.stage.extent
        && std::ranges::any_of(frame.stage.terrains, [](const PlacedTerrain &placed) {
               return placed.geometry.isCurved()
                      && placed.geometry.boundingSphere(0, 0).radiusMetres
                             > placed.geometry.radiusMetres() / 2;
           }))
        return room;
    QPolygonF outline;
    for (const glm::dvec3 &point : outlineOfMap(frame.stage))
        outline << frame.projection.project(point).value_or(room.center());
    const QRectF shared = outline.boundingRect() & room;
    return std::min(shared.width(), shared.height()) < 40 ? room : shared;
}

QString degreesText(double degrees, bool isLongitude)
{
    degrees = isLongitude ? std::remainder(degrees, 360) : degrees;
    const double size = std::round(std::abs(degrees) * 1e9) / 1e9;
    const QString side = size == 0 || size == 180 ? ""
                         : isLongitude            ? (degrees < 0 ? " W" : " E")
                         : degrees < 0            ? " S"
                                                  : " N";
    return QString::number(size, 'g', 10) + "°" + side;
}

/// One side of the frame, with the terrain's own x or y along it.
class FrameEdge {
public:
    FrameEdge(const Frame &frame, QLineF line, bool isAcross) : m_line(line), m_isAcross(isAcross)
    {
        const PlacedTerrain &placed = frame.stage.terrains[*frame.stage.anchor.terrain];
        m_isDegrees = placed.terrain->georeference().isDegrees;
        const Eye &eye = frame.projection.eye;
        for (int i = 0; i <= steps; ++i) {
            const glm::dvec3 inLine =
                eye.pose.origin
                + frame.projection.rayThrough(line.pointAt(double(i) / steps)) * eye.distanceMetres;
            const std::optional<glm::dvec3> ground = groundInLine(frame.stage, inLine);
            const MapPoint map = ground ? placed.geometry.locate(*ground).map : MapPoint{NAN, NAN};
            double value = isAcross ? map.x : map.y;
            if (m_isDegrees && isAcross && m_low <= m_high)
                value = m_last + std::remainder(value - m_last, 360);
            m_values.push_back(value);
            m_last = std::isnan(value) ? m_last : value;
            m_low = std::fmin(m_low, value);
            m_high = std::fmax(m_high, value);
        }
    }

    std::vector<Tick> ticks() const
    {
        if (!(m_low < m_high))
            return {};
        const int most = std::max(2, int(m_line.length() / 85));
        const double step = roundDegreeStep(m_high - m_low, 5);
        std::vector<Tick> ticks =
            m_isDegrees ? std::vector<Tick>() : niceTicks(m_low, m_high, most + 1);
        for (double i = std::ceil(m_low / step); m_isDegrees && i * step <= m_high; ++i)
            ticks.push_back({i * step, degreesText(i * step, m_isAcross)});
        for (Tick &tick : ticks) {
            if (!m_isDegrees && tick.label.contains('e'))
                tick.label = QString::number(tick.value, 'g', 12).replace('-', u'−');
        }
        return ticks;
    }

    /// `outward` has a length of one point.
    void paint(Overlay &overlay, const std::vector<Tick> &ticks, QPointF outward,
               bool isLabelled) const
    {
        double free = -HUGE_VAL;
        for (int i = 0; i < steps; ++i) {
            for (const Tick &tick : ticks) {
                const double share = (tick.value - m_values[i]) / (m_values[i + 1] - m_values[i]);
                if (!(share >= 0 && share < 1))
                    continue;
                const double along = (i + share) / steps * m_line.length();
                const QPointF foot = m_line.pointAt((i + share) / steps);
                const QPointF tip = foot + outward * frameTick;
                overlay.paint(QRectF(foot, tip).normalized().adjusted(-1, -1, 1, 1),
                              [&](QPainter &painter) { painter.drawLine(foot, tip); });
                const double half = overlay.textBounds({}, {}, tick.label).width() / 2;
                if (!isLabelled || along - half < std::max(free, -coordinatesRoom)
                    || along + half > m_line.length() + Overlay::margin)
                    continue;
                overlay.turnedText(tip + outward * 9, m_isAcross ? 0 : -90, tick.label);
                free = along + half + 8;
            }
        }
    }

private:
    static constexpr int steps = 48;

    QLineF m_line;
    bool m_isAcross;
    bool m_isDegrees = false;
    std::vector<double> m_values; ///< NaN beside a globe
    double m_last = 0;
    double m_low = HUGE_VAL;
    double m_high = -HUGE_VAL;
};

} // namespace

std::optional<QRectF> mapRoomOn(QSizeF page, bool hasTitle, bool hasColumn)
{
    constexpr double edge = 8;
    const QRectF room = QRectF({}, page).adjusted(
        edge + coordinatesRoom, edge + frameTick + (hasTitle ? titleRoom : 0),
        -(edge + (hasColumn ? columnGap + columnWidth : 0)), -(edge + coordinatesRoom));
    return std::min(room.width(), room.height()) >= (hasColumn ? 120 : 60) ? std::optional(room)
                                                                           : std::nullopt;
}

Eye eyeOfPage(const Eye &eye, QSizeF page, const QRectF &room)
{
    const double slopePerPoint = 2 * std::tan(eye.fieldOfViewRadians / 2) / room.height();
    const QPointF shift =
        (QRectF({}, page).center() - room.center()) * (slopePerPoint * eye.distanceMetres);
    return {{eye.pose.rotation, eye.pose.toWorld({shift.x(), -shift.y(), 0})},
            eye.distanceMetres,
            2 * std::atan(slopePerPoint * page.height() / 2)};
}

void paintMapFrame(const Frame &frame, const QRectF &room, Overlay &overlay)
{
    const QRectF box = frameAround(frame, room);
    // Beside a low map, the legends take more than its height.
    const double spare =
        overlay.isPanel() ? 0 : std::max(0.0, std::min(room.height(), 380.0) - box.height()) / 2;
    const double top = std::max(room.top(), box.top() - spare);
    overlay.frameData(box, QRectF(box.right() + columnGap, top, columnWidth,
                                  std::min(room.bottom() - top, box.height() + 2 * spare)));
    overlay.inMargin([&] {
        overlay.paint(box.adjusted(-1, -1, 1, 1),
                      [&](QPainter &painter) { painter.drawRect(box); });
        const FrameEdge south(frame, {box.bottomLeft(), box.bottomRight()}, true);
        const FrameEdge west(frame, {box.bottomLeft(), box.topLeft()}, false);
        south.paint(overlay, south.ticks(), {0, 1}, true);
        west.paint(overlay, west.ticks(), {-1, 0}, true);
        FrameEdge(frame, {box.topLeft(), box.topRight()}, true)
            .paint(overlay, south.ticks(), {0, -1}, false);
        FrameEdge(frame, {box.bottomRight(), box.topRight()}, false)
            .paint(overlay, west.ticks(), {1, 0}, false);
        if (const std::optional<QString> title = frame.settings[setting::viewTitle])
            overlay.title({box.left() - 2, top - titleRoom - frameTick},
                          overlay.isPanel() ? overlay.size().width() - box.left()
                                            : box.width() + columnGap + columnWidth,
                          *title);
    });
    if (const QString &crs =
            frame.stage.terrains[*frame.stage.anchor.terrain].terrain->georeference().crs;
        !crs.isEmpty())
        overlay.caption(crsLabel(crs).remove("unknown / "));
}

} // namespace tellurion
