#include "ui/render/analysis/mark_painting.h"

#include "ui/render/overlay.h"

#include <glm/geometric.hpp>

namespace tellurion {
namespace {

constexpr double dotRadius = 9;

void paintLine(Overlay &overlay, const Projection &projection, const PlacedTerrain &placed,
               const std::vector<ProfileSample> &marks, Qt::PenStyle style)
{
    constexpr std::size_t mostPoints = 1024;
    const std::size_t stride = marks.size() / mostPoints + 1;
    // Near the eye's plane a point is projected far out, where dashes would take long to skip.
    const QSizeF size = overlay.size();
    const QRectF reach(QPointF(-size.width(), -size.height()), size * 3);
    QList<QPolygonF> runs(1);
    QRectF bounds;
    for (std::size_t i = 0; !marks.empty() && i < marks.size() - 1 + stride; i += stride) {
        const auto point = projectMark(projection, placed, marks[std::min(i, marks.size() - 1)]);
        if (point && reach.contains(*point)) {
            runs.back() << *point;
            bounds |= QRectF(*point - QPointF(3, 3), QSizeF(6, 6));
        } else if (!runs.back().isEmpty()) {
            runs.emplace_back();
        }
    }
    if (bounds.isEmpty())
        return;
    overlay.paint(bounds, [&](QPainter &painter) {
        for (const QPen &pen : {QPen(Qt::white, 3.5), QPen(Qt::black, 1.5, style)}) {
            painter.setPen(
                QPen(pen.brush(), pen.widthF(), pen.style(), Qt::RoundCap, Qt::RoundJoin));
            for (const QPolygonF &run : runs)
                painter.drawPolyline(run);
        }
    });
}

void paintDot(Overlay &overlay, const std::optional<QPointF> &point, const QString &symbol)
{
    if (!point)
        return;
    const QPointF half(dotRadius + 2, dotRadius + 2);
    overlay.paint({*point - half, *point + half}, [&](QPainter &painter) {
        painter.setPen(QPen(Qt::white, 1.5));
        painter.setBrush(Qt::black);
        painter.drawEllipse(*point, dotRadius, dotRadius);
        painter.drawText({*point - half, *point + half}, Qt::AlignCenter, symbol);
    });
}

} // namespace

std::optional<QPointF> projectMark(const Projection &projection, const PlacedTerrain &placed,
                                   const ProfileSample &mark)
{
    if (!mark.heightMetres)
        return {};
    const glm::dvec3 local =
        placed.geometry.position(mark.point, *mark.heightMetres * placed.exaggeration);
    const glm::dvec3 toEye = placed.pose.toLocal(projection.eye.pose.origin) - local;
    const bool isFar = glm::length(toEye) > placed.geometry.radiusMetres() / 10;
    if (placed.geometry.isCurved() && isFar && glm::dot(toEye, local) < 0)
        return {};
    return projection.project(placed.pose.toWorld(local));
}

void paintMark(Overlay &overlay, const Projection &projection, const PlacedTerrain &placed,
               SettingSpec::Kind kind, const std::vector<ProfileSample> &places)
{
    using Kind = SettingSpec::Kind;
    if (kind != Kind::Point)
        paintLine(overlay, projection, placed, places,
                  kind == Kind::Region ? Qt::DashLine : Qt::SolidLine);
    if (kind != Kind::Region && !places.empty())
        paintDot(overlay, projectMark(projection, placed, places.front()),
                 kind == Kind::Line ? "A" : "+");
    if (kind == Kind::Line && !places.empty())
        paintDot(overlay, projectMark(projection, placed, places.back()), "B");
}

} // namespace tellurion
