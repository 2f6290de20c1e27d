#include "ui/render/orbits/labels.h"

#include "core/base/ticks.h"
#include "ui/render/overlay.h"

#include <QLocale>

namespace tellurion {
namespace {

struct DistanceUnit {
    double metres;
    const char *name;
};

DistanceUnit unitFor(double metres)
{
    if (metres >= 0.01 * metresPerAu)
        return {metresPerAu, "au"};
    return metres >= 1000 ? DistanceUnit{1000, "km"} : DistanceUnit{1, "m"};
}

} // namespace

void paintLabels(Overlay &overlay, const Projection &projection, const std::vector<Label> &labels,
                 std::vector<QRectF> taken)
{
    constexpr double gapPoints = 4;
    const QRectF picture({0, 0}, overlay.size());
    const auto isFree = [&](const QRectF &area) {
        return std::none_of(taken.begin(), taken.end(),
                            [&](const QRectF &other) { return other.intersects(area); });
    };
    for (const Label &label : labels) {
        const std::optional<QPointF> place = projection.project(label.world);
        if (!place || !picture.contains(*place))
            continue;
        for (const double side : {1.0, -1.0}) {
            const QPointF start = *place + QPointF(side * (label.clearPoints + gapPoints), 0);
            const Qt::Alignment alignment =
                Qt::AlignVCenter | (side > 0 ? Qt::AlignLeft : Qt::AlignRight);
            const QRectF bounds = overlay.textBounds(start, alignment, label.text);
            if (!picture.contains(bounds) || !isFree(bounds))
                continue;
            overlay.text(start, alignment, label.text, label.color);
            const double radius = std::min(label.clearPoints, 12.0);
            taken.push_back(bounds);
            taken.emplace_back(*place - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
            break;
        }
    }
}

QString distanceText(double metres, int digits)
{
    const DistanceUnit unit = unitFor(metres);
    const double value = metres / unit.metres;
    const QLocale english(QLocale::English);
    const bool isWhole = value >= std::pow(10, digits - 1);
    return (isWhole ? english.toString(value, 'f', 0) : english.toString(value, 'g', digits)) + ' '
           + unit.name;
}

QRectF paintDistanceScale(Overlay &overlay, const Projection &projection)
{
    const double metresPerPoint =
        projection.eye.distanceMetres / projection.focalPixels() * projection.pixelScale;
    const double longestMetres = std::min(140.0, overlay.size().width() / 4) * metresPerPoint;
    const double unitMetres = unitFor(longestMetres).metres;
    const double metres = roundDownToNice(longestMetres / unitMetres) * unitMetres;

    const QPointF left(Overlay::margin + 0.5, overlay.size().height() - Overlay::margin - 0.5);
    const QPointF right = left + QPointF(metres / metresPerPoint, 0);
    const QPointF rise(0, -5);
    const QRectF bar = QRectF(left + rise, right).adjusted(-2, -2, 2, 2);
    overlay.paint(bar, [&](QPainter &painter) {
        painter.drawPolyline(QPolygonF({left + rise, left, right, right + rise}));
    });
    const QPointF textPlace = left + QPointF(5, -4);
    const QString text = distanceText(metres);
    overlay.text(textPlace, Qt::AlignLeft | Qt::AlignBottom, text);
    return bar | overlay.textBounds(textPlace, Qt::AlignLeft | Qt::AlignBottom, text);
}

} // namespace tellurion
