#include "ui/panels/inspector/limits_editor.h"

#include "core/base/ticks.h"

#include <QMouseEvent>
#include <QPainter>

namespace tellurion {

LimitsEditor::LimitsEditor(Commit commit) : m_commit(std::move(commit))
{
    setObjectName("limits");
    setAccessibleName("Colour limits");
    setToolTip("Drag either limit. Left and Right move one, and Up and Down choose which.");
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::SizeHorCursor);
    setFixedHeight(5 * fontMetrics().height());
}

void LimitsEditor::showCounts(const Distribution *counted, Interval limits, bool isLog)
{
    constexpr int barCount = 96;
    if (m_isDragging)
        return;
    m_counts.clear();
    update();
    if (!counted || limits.first >= limits.second)
        return;
    m_limits = limits;
    m_isLog = isLog && limits.first > 0;
    // A few outliers must not squeeze all else into one bar.
    m_axis = {std::min(limits.first, counted->percentile(0.05)),
              std::max(limits.second, counted->percentile(99.95))};
    if (m_isLog)
        m_axis.first = std::max(m_axis.first, limits.first / 100);
    m_axis = {valueAt(-0.04), valueAt(1.04)};
    for (int i = 0; i < barCount; ++i)
        m_counts.push_back(counted->countBelow(valueAt((i + 1.0) / barCount))
                           - counted->countBelow(valueAt(double(i) / barCount)));
}

QRectF LimitsEditor::bars() const
{
    return rect().adjusted(1, 1, -1, -fontMetrics().height() - 1);
}

double LimitsEditor::valueAt(double share) const
{
    const auto [low, high] = m_axis;
    return m_isLog ? low * std::pow(high / low, share) : std::lerp(low, high, share);
}

double LimitsEditor::xOf(double value) const
{
    const auto along = [&](double one) {
        return m_isLog ? std::log(one / m_axis.first) : one - m_axis.first;
    };
    return bars().left() + bars().width() * along(value) / along(m_axis.second);
}

void LimitsEditor::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    const QRectF area = bars();
    painter.fillRect(area, palette().base());
    painter.setPen(palette().color(QPalette::PlaceholderText));
    if (m_counts.empty())
        return painter.drawText(area, Qt::AlignCenter, "No values yet");
    const double most = std::max(std::ranges::max(m_counts), 1.0);
    const double width = area.width() / double(m_counts.size());
    for (std::size_t i = 0; i < m_counts.size(); ++i) {
        // Roots keep the tails in sight beside a tall peak.
        const QRectF bar(area.left() + double(i) * width, area.bottom(), width,
                         -std::sqrt(m_counts[i] / most) * area.height());
        const bool isWithin =
            bar.right() > xOf(m_limits.first) && bar.left() < xOf(m_limits.second);
        painter.fillRect(bar.normalized(),
                         isWithin ? palette().highlight() : palette().placeholderText());
    }
    for (const Tick &tick : (m_isLog ? logTicks : niceTicks)(m_axis.first, m_axis.second, 4)) {
        QRectF label(0, area.bottom(), fontMetrics().horizontalAdvance(tick.label) + 2,
                     fontMetrics().height());
        label.moveLeft(xOf(tick.value) - label.width() / 2);
        if (label.left() >= 0 && label.right() <= area.right())
            painter.drawText(label, Qt::AlignCenter, tick.label);
    }
    for (const bool isHigh : {false, true}) {
        const double x = xOf(isHigh ? m_limits.second : m_limits.first);
        const QBrush &ink =
            hasFocus() && isHigh == m_movesHigh ? palette().link() : palette().text();
        painter.fillRect(QRectF(x - 1, area.top(), 2, area.height()), ink);
        painter.fillRect(QRectF(x - 3, area.center().y() - 8, 6, 16), ink);
    }
}

void LimitsEditor::moveEnd(double x, bool isDragged)
{
    if (m_counts.empty())
        return;
    const bool isAboutZero = m_limits.first == -m_limits.second;
    const double stop = xOf(isAboutZero ? 0 : m_movesHigh ? m_limits.first : m_limits.second);
    x = m_movesHigh ? std::max(x, stop + 3) : std::min(x, stop - 3);
    const double share = (x - bars().left()) / bars().width();
    const double step = roundDownToNice(valueAt(share + 1 / bars().width()) - valueAt(share));
    (m_movesHigh ? m_limits.second : m_limits.first) = std::round(valueAt(share) / step) * step;
    if (const double reach = m_movesHigh ? m_limits.second : -m_limits.first; isAboutZero)
        m_limits = {-reach, reach};
    update();
    m_commit(m_limits, isDragged);
}

void LimitsEditor::mousePressEvent(QMouseEvent *event)
{
    m_isDragging = true;
    m_movesHigh = 2 * event->position().x() > xOf(m_limits.first) + xOf(m_limits.second);
    moveEnd(event->position().x(), true);
}

void LimitsEditor::mouseMoveEvent(QMouseEvent *event)
{
    moveEnd(event->position().x(), true);
}

void LimitsEditor::mouseReleaseEvent(QMouseEvent *event)
{
    m_isDragging = false;
    moveEnd(event->position().x(), false);
}

void LimitsEditor::keyPressEvent(QKeyEvent *event)
{
    const int key = event->key();
    if (key == Qt::Key_Up || key == Qt::Key_Down)
        m_movesHigh = key == Qt::Key_Up;
    else if (key == Qt::Key_Left || key == Qt::Key_Right)
        moveEnd(xOf(m_movesHigh ? m_limits.second : m_limits.first)
                    + (key == Qt::Key_Left ? -4 : 4),
                false);
    else
        QWidget::keyPressEvent(event);
    update();
}

} // namespace tellurion
