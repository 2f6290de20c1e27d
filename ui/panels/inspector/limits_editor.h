#pragma once

#include "core/measure/distribution.h"
#include "core/settings/setting_spec.h"

#include <QWidget>

namespace tellurion {

/// A histogram, over which the two ends of a colour range are dragged, or moved with the keys.
class LimitsEditor : public QWidget {
public:
    using Commit = std::function<void(Interval limits, bool isDragged)>;

    explicit LimitsEditor(Commit commit);

    /// `counted` may be null, and is not kept.
    void showCounts(const Distribution *counted, Interval limits, bool isLog);

protected:
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    QRectF bars() const;
    double valueAt(double share) const;
    double xOf(double value) const;
    void moveEnd(double x, bool isDragged);

    Commit m_commit;
    std::vector<double> m_counts;
    Interval m_axis{0, 1};
    Interval m_limits{0, 1};
    bool m_isLog = false;
    bool m_movesHigh = false;
    bool m_isDragging = false; ///< the axis then holds still
};

} // namespace tellurion
