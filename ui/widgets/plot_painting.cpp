#include "ui/widgets/plot_painting.h"

#include "core/base/ticks.h"
#include "core/orbits/time.h"

#include <QDateTime>
#include <QLocale>
#include <QPainter>
#include <QPainterPath>
#include <QTimeZone>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

QColor faded(QColor color, float opacity)
{
    color.setAlphaF(opacity);
    return color;
}

/// From Okabe and Ito's set, which stays apart for colour-blind readers.
QColor colorOf(const PlotData &data, qsizetype series)
{
    constexpr std::array<QRgb, 5> colors{0x3d9be0, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00};
    const QColor &own = data.series[series].color;
    return own.isValid() ? own : QColor(colors.at(series % colors.size()));
}

double barWidthOf(const PlotSeries &series)
{
    const bool hasBars = series.style == PlotSeries::Style::Bars && series.points.size() > 1;
    return hasBars ? series.points[1].x() - series.points[0].x() : 0;
}

std::optional<QRectF> rangeOf(const PlotData &data)
{
    if (data.range)
        return data.range;
    constexpr double huge = std::numeric_limits<double>::max();
    QPointF least(huge, data.startsAtZero ? 0 : huge);
    QPointF most(-huge, -huge);
    for (const PlotSeries &series : data.series) {
        const double reach = barWidthOf(series) / 2;
        for (const QPointF &point : series.points) {
            if (!std::isfinite(point.y()))
                continue;
            least = {std::min(least.x(), point.x() - reach), std::min(least.y(), point.y())};
            most = {std::max(most.x(), point.x() + reach), std::max(most.y(), point.y())};
        }
    }
    if (least.x() > most.x())
        return {};
    if (data.hasEqualAxes) {
        const double extent = std::max(most.x() - least.x(), most.y() - least.y());
        const double room = extent > 0 ? 0.06 * extent : 1;
        return QRectF(least, most).adjusted(-room, -room, room, room);
    }
    const double room = most.y() > least.y() ? 0.06 * (most.y() - least.y()) : 1;
    return QRectF(least, most)
        .adjusted(0, data.startsAtZero ? 0 : -room, most.x() > least.x() ? 0 : 1, room);
}

/// At round times of UTC, at most `most` of them.
std::vector<Tick> timeTicks(double firstDays, double lastDays, int most)
{
    const auto dateOf = [](double days) {
        return QDateTime::fromString(Time::fromDays(days).toUtcText(), Qt::ISODate);
    };
    const QDateTime first = dateOf(firstDays);
    const QDateTime last = dateOf(lastDays);
    const double leastMinutes = (lastDays - firstDays) * 1440 / std::max(most, 1);
    constexpr int day = 1440;
    constexpr int month = 30 * day;
    constexpr std::array steps{1,        2,        5,     10,        20,        30,       60,
                               120,      180,      360,   720,       day,       2 * day,  5 * day,
                               10 * day, 15 * day, month, 2 * month, 3 * month, 6 * month};
    const auto *const step = std::ranges::lower_bound(steps, leastMinutes);
    std::vector<Tick> ticks;
    const auto add = [&](const QDateTime &date, const char *format) {
        const std::optional<Time> time = Time::parse(date.toString(Qt::ISODate));
        if (time && date >= first && date <= last)
            ticks.push_back({time->days(), QLocale::c().toString(date, format)});
    };
    const auto midnight = [](QDate date) { return QDateTime(date, {0, 0}, QTimeZone::utc()); };
    if (step == steps.end()) {
        for (const Tick &year : niceTicks(first.date().year(), last.date().year() + 1, most)) {
            if (year.value == std::floor(year.value))
                add(midnight({int(year.value), 1, 1}), "yyyy");
        }
    } else if (*step >= month) {
        for (QDate date(first.date().year(), 1, 1); date.isValid() && date <= last.date();
             date = date.addMonths(*step / month))
            add(midnight(date), "MMM yyyy");
    } else {
        for (QDateTime date = midnight(first.date()); date.isValid() && date <= last;
             date = date.addSecs(60LL * *step))
            add(date, date.time() == QTime(0, 0) ? "d MMM" : "HH:mm");
    }
    return ticks;
}

class PlotPainter {
public:
    PlotPainter(QPainter &painter, const QRectF &area, const QRectF &range, const PlotData &data,
                const PlotStyle &style)
        : m_painter(painter), m_area(area), m_range(range), m_style(style),
          m_line(painter.fontMetrics().height()), m_xGrowsLeft(data.xGrowsLeft)
    {
        if (!data.title.isEmpty()) {
            m_painter.setPen(m_style.ink);
            write({area.center().x(), titleLevel()}, Qt::AlignHCenter, data.title);
            m_area.setTop(area.top() + 1.2 * m_line);
        }
        const auto yTicks = [&] {
            return niceTicks(m_range.top(), m_range.bottom(), int(area.height() / m_line / 2));
        };
        double labelWidth = 0;
        for (const Tick &tick : yTicks())
            labelWidth = std::max(labelWidth, widthOf(tick.label));
        m_frame = m_area.adjusted(labelWidth + 10, 1.5 * m_line, -m_line, -2.3 * m_line);
        if (data.hasEqualAxes) {
            m_range.setSize(m_frame.size().scaled(range.size(), Qt::KeepAspectRatioByExpanding));
            m_range.moveCenter(range.center());
        }
        m_yTicks = yTicks();
    }

    void paintAxes(const PlotData &data)
    {
        for (const PlotSpans &spans : data.spans) {
            for (const auto &[from, to] : spans.stretches) {
                const QRectF band(QPointF(toScreen({from, 0}).x(),
                                          m_frame.bottom() - spans.high * m_frame.height()),
                                  QPointF(toScreen({to, 0}).x(),
                                          m_frame.bottom() - spans.low * m_frame.height()));
                m_painter.fillRect(band.normalized() & m_frame, spans.color);
            }
        }
        if (!data.backdrop.isNull())
            m_painter.drawImage(m_frame, data.backdrop);
        const QColor grid = faded(m_style.ink, 0.13F);
        m_painter.setPen(faded(m_style.ink, 0.8F));
        for (const Tick &tick : m_yTicks) {
            const double y = toScreen({0, tick.value}).y();
            m_painter.fillRect(QRectF(m_frame.left(), y - 0.5, m_frame.width(), 1), grid);
            write({m_frame.left() - 5, y}, Qt::AlignRight, tick.label);
        }
        for (const Tick &tick : (data.xIsTime ? timeTicks : niceTicks)(
                 m_range.left(), m_range.right(), int(m_frame.width() / m_line / 4))) {
            const double x = toScreen({tick.value, 0}).x();
            m_painter.fillRect(QRectF(x - 0.5, m_frame.top(), 1, m_frame.height()), grid);
            const double half =
                QFontMetricsF(m_painter.font(), m_painter.device()).horizontalAdvance(tick.label)
                / 2;
            write({std::min(x, m_area.right() - half), m_frame.bottom() + 0.65 * m_line},
                  Qt::AlignHCenter, tick.label);
        }
        m_painter.setPen(m_style.ink);
        write({m_frame.center().x(), m_area.bottom() - 0.6 * m_line}, Qt::AlignHCenter,
              data.xLabel);
        write({m_area.left() + 4, titleLevel()}, Qt::AlignLeft, data.yLabel);
    }

    void paintSeries(const PlotSeries &series, const QColor &color)
    {
        m_painter.save();
        m_painter.setClipRect(m_frame);
        const QPointF halfBar(barWidthOf(series) / 2, 0);
        QList<QPolygonF> runs(1);
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(color);
        const auto radiusOf = [&](qsizetype i) {
            return series.radii.value(i, series.radii.value(0, 1.5));
        };
        for (qsizetype i = 0; i < series.points.size(); ++i) {
            const QPointF point = series.points[i];
            if (!std::isfinite(point.y()))
                runs.emplace_back();
            else if (series.style == PlotSeries::Style::Points)
                m_painter.drawEllipse(toScreen(point), radiusOf(i), radiusOf(i));
            else if (series.style == PlotSeries::Style::Bars)
                m_painter.fillRect(
                    QRectF(toScreen(point - halfBar), toScreen({point.x() + halfBar.x(), 0})),
                    color);
            else
                runs.back() << toScreen(point);
        }
        for (const QPolygonF &run : runs) {
            if (series.style == PlotSeries::Style::Area && !run.isEmpty()) {
                m_painter.setPen(Qt::NoPen);
                m_painter.setBrush(faded(color, 0.25F));
                m_painter.drawPolygon(QPolygonF(run) << QPointF(run.back().x(), m_frame.bottom())
                                                     << QPointF(run.front().x(), m_frame.bottom()));
            }
            // Qt strokes a one-pixel line many times faster than a wider one.
            m_painter.setPen(QPen(color, 1));
            m_painter.drawPolyline(run);
        }
        m_painter.setPen(QColor(color.rgb()));
        for (qsizetype i = 0; i < std::min(series.labels.size(), series.points.size()); ++i) {
            const QPointF place = toScreen(series.points[i]);
            const QPointF way = toScreen(series.points[std::min(i + 1, series.points.size() - 1)])
                                - toScreen(series.points[std::max<qsizetype>(i - 1, 0)]);
            paintLabel(place, radiusOf(i) + 2, way.x() * way.y() < -1, series.labels[i]);
        }
        m_painter.restore();
    }

    /// Names the series, with their values under the pointer.
    void paintKey(const PlotData &data, std::optional<QPointF> pointer)
    {
        const bool reads = pointer && m_frame.contains(*pointer);
        const QPointF at = reads ? toData(*pointer) : QPointF();
        double right = m_frame.right();
        for (qsizetype i = data.series.size() - 1; i >= 0; --i) {
            const PlotSeries &series = data.series[i];
            QString text = data.series.size() > 1 ? series.name : QString();
            const auto nearest =
                std::find_if(series.points.begin(), series.points.end(), [&](QPointF point) {
                    return point.x() + barWidthOf(series) / 2 >= at.x();
                });
            if (reads && nearest != series.points.end() && std::isfinite(nearest->y())
                && series.style != PlotSeries::Style::Points
                && std::ranges::is_sorted(series.points, {}, &QPointF::x))
                text += ' ' + QString::number(nearest->y(), 'g', 5);
            if (text.isEmpty())
                continue;
            m_painter.setPen(QColor(colorOf(data, i).rgb()));
            write({right, titleLevel()}, Qt::AlignRight, text);
            right -= widthOf(text) + m_line;
        }
        m_painter.setPen(m_style.ink);
        for (const PlotSpans &spans : data.spans) {
            if (spans.name.isEmpty())
                continue;
            write({right, titleLevel()}, Qt::AlignRight, spans.name);
            right -= widthOf(spans.name) + m_line;
            m_painter.fillRect(
                QRectF(right, titleLevel() - 0.35 * m_line, 0.7 * m_line, 0.7 * m_line),
                spans.color);
            right -= m_line;
        }
        if (!reads)
            return;
        m_painter.fillRect(QRectF(pointer->x(), m_frame.top(), 1, m_frame.height()),
                           faded(m_style.ink, 0.5F));
        m_painter.setPen(m_style.ink);
        write({m_frame.right(), m_area.bottom() - 0.6 * m_line}, Qt::AlignRight,
              (data.xIsTime ? Time::fromDays(at.x()).toUtcText() : QString::number(at.x(), 'g', 5))
                  + (data.series.isEmpty() || data.hasEqualAxes
                         ? ", " + QString::number(at.y(), 'g', 3)
                         : ""));
    }

private:
    double titleLevel() const { return m_area.top() + 0.7 * m_line; }
    double widthOf(const QString &text) const
    {
        return m_painter.fontMetrics().horizontalAdvance(text);
    }

    /// At the first corner that is free, and off a line that rises through the place.
    void paintLabel(QPointF place, double gap, bool isRising, const QString &text)
    {
        const QSizeF size(widthOf(text), 0.85 * m_line);
        for (const QPointF side :
             {QPointF(1, -1), QPointF(-1, 1), QPointF(1, 1), QPointF(-1, -1)}) {
            QRectF box({}, size);
            box.moveCenter(place
                           + QPointF(side.x() * (gap + size.width() / 2),
                                     (isRising ? -side.y() : side.y()) * size.height() / 2));
            const auto touches = [&](const QRectF &other) { return other.intersects(box); };
            if (m_frame.contains(box) && std::ranges::none_of(m_labels, touches)) {
                m_labels.push_back(box);
                return write(box.center(), Qt::AlignHCenter, text);
            }
        }
    }

    QPointF toScreen(QPointF point) const
    {
        const double across = (point.x() - m_range.left()) / m_range.width();
        return {m_frame.left() + (m_xGrowsLeft ? 1 - across : across) * m_frame.width(),
                m_frame.bottom()
                    - (point.y() - m_range.top()) / m_range.height() * m_frame.height()};
    }

    QPointF toData(QPointF place) const
    {
        const double across = (place.x() - m_frame.left()) / m_frame.width();
        return {m_range.left() + (m_xGrowsLeft ? 1 - across : across) * m_range.width(),
                m_range.top()
                    + (m_frame.bottom() - place.y()) / m_frame.height() * m_range.height()};
    }

    void write(QPointF place, Qt::Alignment side, const QString &text)
    {
        m_painter.drawText(QRectF(place, place), int(side | Qt::AlignVCenter) | Qt::TextDontClip,
                           text);
    }

    QPainter &m_painter;
    QRectF m_area;
    QRectF m_range;
    PlotStyle m_style;
    double m_line;
    bool m_xGrowsLeft;
    std::vector<Tick> m_yTicks;
    QRectF m_frame;
    std::vector<QRectF> m_labels;
};

} // namespace

void paintPlot(QPainter &painter, const QRectF &area, const PlotData &data, const PlotStyle &style,
               std::optional<QPointF> pointer)
{
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter.fillRect(area, style.paper);
    const std::optional<QRectF> range = rangeOf(data);
    if (!range) {
        painter.setPen(faded(style.ink, 0.6F));
        painter.drawText(area.adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         data.emptyText);
        return;
    }
    PlotPainter plot(painter, area, *range, data, style);
    plot.paintAxes(data);
    for (qsizetype i = 0; i < data.series.size(); ++i)
        plot.paintSeries(data.series[i], colorOf(data, i));
    plot.paintKey(data, pointer);
}

} // namespace tellurion
