#include "ui/window/time_bar.h"

#include "ui/widgets/icons.h"

#include <QComboBox>
#include <QDateTime>
#include <QLineEdit>
#include <QSlider>

namespace tellurion {
namespace {

/// The slider reaches this many steps, or a minute of playing, to either side.
constexpr int sliderSteps = 3000;

QString shownDate(Time time)
{
    return time.toUtcText().replace('T', ' ').remove('Z');
}

void togglePlaying(Clock &clock, double direction)
{
    clock.isPlaying = !clock.isPlaying || clock.daysPerSecond * direction < 0;
    clock.daysPerSecond = std::copysign(clock.daysPerSecond, direction);
}

} // namespace

TimeBar::TimeBar(Workspace &workspace, QWidget *parent)
    : QToolBar("Time", parent), m_workspace(workspace), m_speed(new QComboBox),
      m_date(new QLineEdit), m_slider(new QSlider(Qt::Horizontal))
{
    setObjectName("timeBar");
    m_reverse = addClockAction("reverse", "Play backwards", Qt::SHIFT | Qt::Key_Space,
                               [](Clock &clock) { togglePlaying(clock, -1); });
    m_play = addClockAction("play", "Play or pause", Qt::Key_Space,
                            [](Clock &clock) { togglePlaying(clock, 1); });
    addSpeeds();
    addDate();
    addClockAction("now", "Go to now", Qt::CTRL | Qt::Key_T, [](Clock &clock) {
        clock.now = Time::parse(QDateTime::currentDateTimeUtc().toString(Qt::ISODate)).value();
    });

    m_slider->setObjectName("timeSlider");
    m_slider->setRange(-sliderSteps, sliderSteps);
    m_slider->setPageStep(sliderSteps / 20);
    connect(m_slider, &QSlider::valueChanged, this, [this](int step) {
        changeClock(
            [&](Clock &clock) { clock.now = m_sliderMiddle.plusDays(step * m_sliderDaysPerStep); });
    });
    connect(m_slider, &QSlider::sliderReleased, this, &TimeBar::showClock);
    addWidget(m_slider);
    connect(&workspace, &Workspace::sceneChanged, this, &TimeBar::showClock);
    connect(&workspace, &Workspace::clockTicked, this, &TimeBar::showClock);
    showClock();
}

QAction *TimeBar::addClockAction(const QString &icon, const QString &text, const QKeySequence &keys,
                                 const std::function<void(Clock &)> &change)
{
    QAction *action =
        addAction(lineIcon(icon), text, keys, this, [=, this] { changeClock(change); });
    action->setObjectName(icon);
    action->setData(icon);
    action->setToolTip(QString("%1 (%2)").arg(text, keys.toString(QKeySequence::NativeText)));
    m_actions << action;
    return action;
}

void TimeBar::changeClock(const std::function<void(Clock &)> &change)
{
    Clock clock = m_workspace.scene().clock;
    change(clock);
    m_workspace.setClock(clock);
}

void TimeBar::addSpeeds()
{
    const QList<std::pair<QString, double>> speeds{{"real time", 1 / Time::secondsPerDay},
                                                   {"1 min/s", 1.0 / 1440},
                                                   {"10 min/s", 1.0 / 144},
                                                   {"1 hour/s", 1.0 / 24},
                                                   {"6 hours/s", 0.25},
                                                   {"1 day/s", 1},
                                                   {"10 days/s", 10},
                                                   {"1 month/s", Time::daysPerYear / 12},
                                                   {"100 days/s", 100},
                                                   {"1 year/s", Time::daysPerYear}};
    for (const auto &[label, daysPerSecond] : speeds)
        m_speed->addItem(label, daysPerSecond);
    m_speed->setObjectName("speed");
    m_speed->setToolTip("How much time passes in a second");
    connect(m_speed, &QComboBox::activated, this, [this] {
        changeClock([&](Clock &clock) {
            clock.daysPerSecond =
                std::copysign(m_speed->currentData().toDouble(), clock.daysPerSecond);
        });
    });
    addWidget(m_speed);
}

void TimeBar::addDate()
{
    m_date->setObjectName("date");
    m_date->setToolTip(
        "The date in UTC. Type another, such as 2029-04-13 21:45 or JD2462240.4, and press Enter.");
    m_date->setFixedWidth(fontMetrics().horizontalAdvance("0000-00-00 00:00:00") + 18);
    connect(m_date, &QLineEdit::returnPressed, this, [this] {
        const std::optional<Time> time = Time::parse(m_date->text());
        if (!time) {
            return m_workspace.notify(
                {Notice::Kind::Failure, QString("\"%1\" is not a date. Write it as 2029-04-13, "
                                                "2029-04-13 21:45 or JD2462240.4.")
                                            .arg(m_date->text())});
        }
        m_date->clearFocus();
        changeClock([&](Clock &clock) { clock = {*time, clock.daysPerSecond, false}; });
    });
    addWidget(m_date);
}

void TimeBar::showClock()
{
    const Clock &clock = m_workspace.scene().clock;
    for (QAction *action : {m_reverse, m_play}) {
        const bool isRunning =
            clock.isPlaying && (clock.daysPerSecond < 0) == (action == m_reverse);
        const QString icon = isRunning ? "pause" : action->objectName();
        if (action->data() != icon) {
            action->setData(icon);
            action->setIcon(lineIcon(icon));
        }
    }
    const double speed = std::abs(clock.daysPerSecond);
    m_speed->setPlaceholderText(QString("%1 days/s").arg(speed, 0, 'g', 2));
    m_speed->setCurrentIndex(m_speed->findData(speed));
    if (!m_date->hasFocus())
        m_date->setText(shownDate(clock.now));

    const double daysPerStep = std::max(speed, 1e-6) * 60 / sliderSteps;
    const bool isPastEnd =
        std::abs(clock.now.daysSince(m_sliderMiddle)) > 0.999 * sliderSteps * daysPerStep;
    if (!m_slider->isSliderDown() && (isPastEnd || daysPerStep != m_sliderDaysPerStep)) {
        m_sliderMiddle = clock.now;
        m_sliderDaysPerStep = daysPerStep;
        m_slider->setToolTip(QString("%1 to %2. A higher speed gives a longer span.")
                                 .arg(shownDate(clock.now.plusDays(-sliderSteps * daysPerStep)),
                                      shownDate(clock.now.plusDays(sliderSteps * daysPerStep))));
    }
    const QSignalBlocker blocker(m_slider);
    m_slider->setValue(qRound(clock.now.daysSince(m_sliderMiddle) / m_sliderDaysPerStep));
}

} // namespace tellurion
