#pragma once

#include "ui/workspace.h"

#include <QToolBar>

class QComboBox;
class QLineEdit;
class QSlider;

namespace tellurion {

/// Shows and sets the scene's clock: play either way, speed, date and a slider.
class TimeBar : public QToolBar {
public:
    explicit TimeBar(Workspace &workspace, QWidget *parent = nullptr);

    /// For a menu.
    const QList<QAction *> &clockActions() const { return m_actions; }

private:
    QAction *addClockAction(const QString &icon, const QString &text, const QKeySequence &keys,
                            const std::function<void(Clock &)> &change);
    void changeClock(const std::function<void(Clock &)> &change);
    void addSpeeds();
    void addDate();
    void showClock();

    Workspace &m_workspace;
    QList<QAction *> m_actions;
    QAction *m_reverse;
    QAction *m_play;
    QComboBox *m_speed;
    QLineEdit *m_date;
    QSlider *m_slider;
    Time m_sliderMiddle;
    double m_sliderDaysPerStep = 0;
};

} // namespace tellurion
