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

bool crosses(const QLineF &line, const QRectF &area)
{
    const QPointF middle = line.center() - area.center();
    const double dx = std::abs(line.dx());
    const double dy = std::abs(line.dy());
    return 2 * std::abs(middle.x()) < area.width() + dx
           && 2 * std::abs(middle.y()) < area.height() + dy
           && 2 * std::abs(middle.x() * line.dy() - middle.y() * line.dx())
                  <= area.width() * dy + area.height() * dx;
}

/// The room that is left in a picture.
struct LabelRoom {
    struct Spot {
        QRectF bounds;
        std::optional<QLineF> leader;
    };

    QRectF picture;
    std::vector<QRectF> taken;
    std::vector<QLineF> lines;
    std::vector<QRectF> marks = {}; ///< of the places that have labels

    std::optional<Spot> findFor(const Label &label, QPointF place, QSizeF size) const
    {
        constexpr std::array gaps{3.0, 18.0, 36.0, 60.0};
        constexpr std::array<QPoint, 8> sides{
            {{1, 0}, {-1, 0}, {1, -1}, {1, 1}, {-1, -1}, {-1, 1}, {0, -1}, {0, 1}}};
        const double reach = label.clearPoints + gaps.back() + size.width();
        const QRectF around = QRectF(place, place).adjusted(-reach, -reach, reach, reach);
        std::vector<QLineF> near;
        std::ranges::copy_if(lines, std::back_inserter(near),
                             [&](const QLineF &line) { return crosses(line, around); });

        std::optional<Spot> best;
        double leastCost = HUGE_VAL;
        for (std::size_t step = 0; step < (label.isEssential ? gaps.size() : 1); ++step) {
            for (const QPoint side : sides) {
                const QPointF way = QPointF(side) / std::hypot(side.x(), side.y());
                const QPointF start = place + way * (label.clearPoints + gaps[step]);
                const QRectF bounds(start
                                        + QPointF((side.x() - 1) * size.width() / 2,
                                                  (side.y() - 1) * size.height() / 2),
                                    size);
                const QRectF letters = bounds.adjusted(1, 2, -1, -2);
                const auto covers = [&](const QRectF &other) { return other.intersects(letters); };
                if (!picture.contains(bounds) || std::ranges::any_of(taken, covers))
                    continue;
                const bool isCrossed = std::ranges::any_of(
                    near, [&](const QLineF &line) { return crosses(line, letters); });
                const double cost = double(step) + (isCrossed ? 2.5 : 0)
                                    + (std::ranges::any_of(marks, covers) ? 4 : 0);
                if (cost >= leastCost)
                    continue;
                leastCost = cost;
                best = {bounds, {}};
                if (step > 0)
                    best->leader = QLineF(place + way * (label.clearPoints + 2), start);
            }
        }
        return best;
    }
};

} // namespace

std::vector<QRectF> paintLabels(Overlay &overlay, const Projection &projection,
                                const std::vector<Label> &labels, std::vector<QRectF> taken,
                                std::span<const QLineF> lines)
{
    LabelRoom room{{{0, 0}, overlay.size()}, std::move(taken), {lines.begin(), lines.end()}};
    std::vector<const Label *> shown;
    for (const Label &label : labels) {
        if (const auto place = projection.project(label.world);
            place && room.picture.contains(*place)) {
            const double radius = std::max(0.7 * label.clearPoints, 1.0);
            room.marks.emplace_back(*place - QPointF(radius, radius),
                                    QSizeF(2 * radius, 2 * radius));
            shown.push_back(&label);
        }
    }
    std::vector<QRectF> areas(labels.size());
    for (std::size_t i = 0; i < shown.size(); ++i) {
        const Label &label = *shown[i];
        const auto spot = room.findFor(label, room.marks[i].center(),
                                       overlay.textBounds({}, {}, label.text).size());
        if (!spot)
            continue;
        overlay.text(spot->bounds.topLeft(), {}, label.text, label.color);
        areas[&label - labels.data()] = spot->bounds;
        room.taken.push_back(spot->bounds);
        room.taken.push_back(room.marks[i]);
        if (const std::optional<QLineF> &leader = spot->leader) {
            room.lines.push_back(*leader);
            overlay.paint(QRectF(leader->p1(), leader->p2()).normalized().adjusted(-2, -2, 2, 2),
                          [&](QPainter &painter) {
                              painter.setPen(
                                  QPen(label.color.isValid() ? label.color : overlay.ink(), 0.7));
                              painter.drawLine(*leader);
                          });
        }
    }
    return areas;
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
    const double metresPerPoint = projection.metresPerPoint();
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
