// The overlay's colour bars and keys.
#include "core/base/ticks.h"
#include "ui/render/overlay.h"

#include <QPainterPath>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

/// Each with its share of the bar's height.
QList<std::pair<double, QString>> marksOf(const Overlay::ColorBar &bar, int most)
{
    QList<std::pair<double, QString>> marks;
    for (std::size_t i = 0; i < bar.edges.size(); i += (bar.edges.size() - 1) / (2UL * most) + 1) {
        const double span = std::abs(bar.edges[i] - bar.edges[i == 0 ? 1 : i - 1]);
        const int digits =
            std::clamp(3 + int(std::log10(std::max(std::abs(bar.edges[i]) / span, 1.0))), 3, 9);
        const double rounded =
            QString::number(
                std::abs(bar.edges[i]) < 1e-9 * span && std::isfinite(span) ? 0 : bar.edges[i], 'g',
                std::isfinite(span) ? digits : 6)
                .toDouble();
        if (std::isfinite(bar.edges[i]))
            marks.append({double(i) / double(bar.edges.size() - 1),
                          QString::number(rounded, 'g', 9).replace('-', u'−')});
    }
    const auto along = [&](double value) {
        return bar.isLog ? std::log(value / bar.low) : value - bar.low;
    };
    for (const Tick &tick : bar.edges.empty()
                                ? (bar.isLog ? logTicks : niceTicks)(bar.low, bar.high, most)
                                : std::vector<Tick>())
        marks.append({bar.high > bar.low ? along(tick.value) / along(bar.high) : 0.5, tick.label});
    return marks;
}

} // namespace

void Overlay::colorBar(const ColorBar &bar)
{
    if (m_isPanel)
        m_kept.colorBars << bar;
    else if (m_legends == Legends::Column)
        m_columnLegends << [=, this](double height) { paintColorBar(bar, height); };
    else if (m_legends != Legends::None)
        paintColorBar(bar, std::clamp(m_size.height() * 0.24, 60.0, 190.0));
}

void Overlay::key(const QString &title, const Entries &entries, double arrowLength)
{
    const Key key{title, entries, arrowLength};
    if (m_isPanel)
        m_kept.keys << key;
    else if (m_legends == Legends::Column)
        m_columnLegends << [=, this](double) { paintKey(key); };
    else if (m_legends != Legends::None)
        paintKey(key);
}

void Overlay::paintColorBar(const ColorBar &shown, double height)
{
    constexpr double barWidth = 12;
    constexpr double tickLength = 4;
    const QList<QColor> &colors = shown.colors;
    const QList<std::pair<double, QString>> marks = marksOf(shown, std::max(3, int(height / 22)));
    double labelWidth = 0;
    for (const auto &[share, label] : marks)
        labelWidth = std::max(labelWidth, textBounds({}, {}, label).width());

    const QRectF area =
        placeLegend({barWidth + tickLength + labelWidth + 1, height + 8}, shown.title);
    m_colorBars.append({area, shown.dataset});
    const QRectF bar(area.left(), area.top() + 5, barWidth, height);
    paint(area, [&](QPainter &painter) {
        QLinearGradient gradient(bar.bottomLeft(), bar.topLeft());
        for (qsizetype i = 0; i < colors.size(); ++i) {
            gradient.setColorAt(double(i) / double(std::max<qsizetype>(colors.size() - 1, 1)),
                                colors[i]);
            if (!shown.edges.empty())
                painter.fillRect(bar.adjusted(0, 0, 0, -height * double(i) / double(colors.size())),
                                 colors[i]);
        }
        if (shown.edges.empty())
            painter.fillRect(bar, gradient);
        for (const auto &[share, label] : marks)
            painter.fillRect(
                QRectF(bar.right(), bar.bottom() - height * share - 0.5, tickLength, 1), m_ink);
    });
    for (const auto &[share, label] : marks)
        text({bar.right() + tickLength + 1, bar.bottom() - height * share}, Qt::AlignVCenter,
             label);
}

void Overlay::paintKey(const Key &key)
{
    const double swatch = std::max(13.0, key.arrowLength + 6);
    const double line = textBounds({}, {}, {}).height();
    const auto fitted = [&](const QString &label) {
        return m_legends == Legends::Column ? QFontMetricsF(m_font).elidedText(
                   label, Qt::ElideRight, m_column.width() - swatch)
                                            : label;
    };
    double labelWidth = 0;
    for (const auto &entry : key.entries)
        labelWidth = std::max(labelWidth, textBounds({}, {}, fitted(entry.second)).width());

    const QRectF area =
        placeLegend({swatch + labelWidth, line * double(key.entries.size())}, key.title);
    QPointF place(area.left(), area.top() + line / 2);
    for (const auto &entry : key.entries) {
        if (key.arrowLength > 0)
            arrows({{place + QPointF(1, 0), place + QPointF(1 + key.arrowLength, 0)}});
        else
            paint(area, [&](QPainter &painter) {
                painter.setPen(Qt::NoPen);
                painter.setBrush(entry.first);
                painter.drawEllipse(place + QPointF(5, 0), 4, 4);
            });
        text(place + QPointF(swatch, 0), Qt::AlignVCenter, fitted(entry.second));
        place.ry() += line;
    }
}

void Overlay::arrows(const QList<QLineF> &lines)
{
    QPainterPath path;
    for (const QLineF &line : lines) {
        const QPointF back = (line.p1() - line.p2()) * std::min(4.2 / line.length(), 0.6);
        const QPointF aside = 0.5 * QPointF(-back.y(), back.x());
        path.addPolygon({line.p1(), line.p2()});
        path.addPolygon({line.p2() + back + aside, line.p2(), line.p2() + back - aside});
    }
    paint(path.boundingRect().adjusted(-2, -2, 2, 2), [&](QPainter &painter) {
        for (const auto &[color, width] :
             {std::pair(QColor(255, 255, 255, 190), 2.3), {QColor(0x10, 0x12, 0x16), 1.0}})
            painter.strokePath(path,
                               QPen(color, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    });
}

} // namespace tellurion
