#pragma once

#include "ui/workspace/workspace.h"

#include <QToolBar>

class QComboBox;
class QLineEdit;

namespace tellurion {

class StepSlider;

/// Shows and sets the scene's clock: play either way, speed, date and a slider, which spans the
/// steps of data with a time axis if there is any.
class TimeBar : public QToolBar {
public:
    explicit TimeBar(Workspace &workspace);

    /// For a menu.
    const QList<QAction *> &clockActions() const { return m_actions; }

private:
    QAction *addClockAction(const QString &icon, const QString &text, const QKeySequence &keys,
                            const std::function<void(Clock &)> &change);
    void changeClock(const std::function<void(Clock &)> &change);
    void addSpeeds();
    void addDate();
    void showClock();
    void spanSlider(const Clock &clock);

    Workspace &m_workspace;
    QList<QAction *> m_actions;
    QAction *m_reverse;
    QAction *m_play;
    QComboBox *m_speed;
    QLineEdit *m_date;
    StepSlider *m_slider;
    QList<QAction *> m_stepActions;
    std::vector<Time> m_steps; ///< of the scene's time axes
    Time m_sliderMiddle;
    double m_sliderDaysPerStep = 0;
};

} // namespace tellurion
