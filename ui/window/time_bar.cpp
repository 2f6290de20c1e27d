#include "ui/window/time_bar.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"

#include <QComboBox>
#include <QDateTime>
#include <QLineEdit>
#include <QPainter>
#include <QSlider>
#include <QStyle>

namespace tellurion {
namespace {

/// The slider reaches this many steps, or a minute of playing, to either side.
constexpr int sliderSteps = 3000;

QString shownDate(Time time)
{
    return time.toClockText();
}

void togglePlaying(Clock &clock, double direction)
{
    clock.isPlaying = !clock.isPlaying || clock.daysPerSecond * direction < 0;
    clock.daysPerSecond = std::copysign(clock.daysPerSecond, direction);
}

/// The step after `now`, or before it; at the ends, the last one.
Time stepBeyond(const std::vector<Time> &steps, Time now, bool isLater)
{
    const auto found =
        isLater ? std::ranges::upper_bound(steps, now) : std::ranges::lower_bound(steps, now);
    return steps[std::clamp<std::ptrdiff_t>(found - steps.begin() - (isLater ? 0 : 1), 0,
                                            std::ssize(steps) - 1)];
}

} // namespace

/// A slider with marks at given values.
class StepSlider : public QSlider {
public:
    StepSlider() : QSlider(Qt::Horizontal) { setMinimumHeight(26); }

    void setMarks(const QList<int> &marks)
    {
        setProperty("marks", QVariant::fromValue(marks));
        update();
    }

protected:
    void paintEvent(QPaintEvent *event) override
    {
        QSlider::paintEvent(event);
        QPainter painter(this);
        const int handle = style()->pixelMetric(QStyle::PM_SliderLength, nullptr, this);
        for (const int mark : property("marks").value<QList<int>>())
            painter.fillRect(
                handle / 2
                    + QStyle::sliderPositionFromValue(minimum(), maximum(), mark, width() - handle),
                height() - 5, 1, 5, palette().windowText());
    }
};

TimeBar::TimeBar(Workspace &workspace)
    : QToolBar("Time"), m_workspace(workspace),
      m_speed(named(new QComboBox, "speed", "Speed of time", "How much time passes in a second")),
      m_date(named(new QLineEdit, "date", "Date in UTC")),
      m_slider(named(new StepSlider, "timeSlider", "Time"))
{
    setObjectName("timeBar");
    m_reverse = addClockAction("reverse", "Play backwards", Qt::SHIFT | Qt::Key_Space,
                               [](Clock &clock) { togglePlaying(clock, -1); });
    m_play = addClockAction("play", "Play or pause", Qt::Key_Space, [this](Clock &clock) {
        togglePlaying(clock, 1);
        if (clock.isPlaying && !m_steps.empty() && clock.now == m_steps.back())
            clock.now = m_steps.front();
    });
    for (const bool isLater : {false, true}) {
        m_stepActions << addClockAction(
            isLater ? "later" : "earlier", isLater ? "Next time step" : "Previous time step",
            isLater ? Qt::Key_Period : Qt::Key_Comma, [=, this](Clock &clock) {
                clock = {stepBeyond(m_steps, clock.now, isLater), clock.daysPerSecond};
            });
        m_stepActions.last()->setVisible(false);
    }
    addSpeeds();
    addDate();
    addClockAction("now", "Go to now", Qt::CTRL | Qt::Key_T, [](Clock &clock) {
        clock.now = Time::parse(QDateTime::currentDateTimeUtc().toString(Qt::ISODate)).value();
    });

    m_slider->setRange(-sliderSteps, sliderSteps);
    m_slider->setPageStep(sliderSteps / 20);
    connect(m_slider, &QSlider::valueChanged, this, [this](int step) {
        changeClock([&](Clock &clock) {
            clock.now = m_sliderMiddle.plusDays(step * m_sliderDaysPerStep);
            if (!m_steps.empty() && std::abs(step) == sliderSteps)
                clock.now = step > 0 ? m_steps.back() : m_steps.front();
        });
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
        m_workspace.pauseAt(*time);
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
    const auto [unit, days] = speed > Time::daysPerYear ? std::pair("yr", Time::daysPerYear)
                              : speed >= 1              ? std::pair("d", 1.0)
                              : speed >= 1.0 / 24       ? std::pair("h", 1.0 / 24)
                              : speed >= 1.0 / 1440     ? std::pair("min", 1.0 / 1440)
                                                        : std::pair("s", 1 / Time::secondsPerDay);
    m_speed->setPlaceholderText(QString("%1 %2/s").arg(speed / days, 0, 'g', 3).arg(unit));
    m_speed->setCurrentIndex(m_speed->findData(speed));
    if (!m_date->hasFocus())
        m_date->setText(shownDate(clock.now));

    spanSlider(clock);
    const QSignalBlocker blocker(m_slider);
    m_slider->setValue(qRound(std::clamp<double>(
        clock.now.daysSince(m_sliderMiddle) / m_sliderDaysPerStep, -sliderSteps, sliderSteps)));
}

void TimeBar::spanSlider(const Clock &clock)
{
    if (std::vector<Time> steps = m_workspace.scene().stepDates(); steps != m_steps) {
        m_steps = std::move(steps);
        for (QAction *action : std::as_const(m_stepActions))
            action->setVisible(!m_steps.empty());
        QList<int> marks;
        m_sliderDaysPerStep = 0;
        if (!m_steps.empty()) {
            m_sliderDaysPerStep = m_steps.back().daysSince(m_steps.front()) / (2 * sliderSteps);
            m_sliderMiddle = m_steps.front().plusDays(sliderSteps * m_sliderDaysPerStep);
            m_slider->setToolTip(QString("%1 steps, from %2 to %3")
                                     .arg(m_steps.size())
                                     .arg(shownDate(m_steps.front()), shownDate(m_steps.back())));
        }
        for (const Time step : m_steps)
            marks << qRound(step.daysSince(m_sliderMiddle) / m_sliderDaysPerStep);
        m_slider->setMarks(marks);
    }
    if (!m_steps.empty())
        return;
    const double daysPerStep = std::max(std::abs(clock.daysPerSecond), 1e-6) * 60 / sliderSteps;
    const bool isPastEnd =
        std::abs(clock.now.daysSince(m_sliderMiddle)) > 0.999 * sliderSteps * daysPerStep;
    if (!m_slider->isSliderDown() && (isPastEnd || daysPerStep != m_sliderDaysPerStep)) {
        m_sliderMiddle = clock.now;
        m_sliderDaysPerStep = daysPerStep;
        m_slider->setToolTip(QString("%1 to %2. A higher speed gives a longer span.")
                                 .arg(shownDate(clock.now.plusDays(-sliderSteps * daysPerStep)),
                                      shownDate(clock.now.plusDays(sliderSteps * daysPerStep))));
    }
}

} // namespace tellurion
