#include "ui/panels/measure/ground_tool.h"
#include "ui/panels/measure/measure_page.h"

#include <QBoxLayout>
#include <QDateEdit>

namespace tellurion {
namespace {

Time dayOf(const Scene &scene)
{
    return scene.measurements.sunDay.value_or(scene.clock.now);
}

class SunHoursPage : public MapPage {
public:
    explicit SunHoursPage(Workspace &workspace)
        : MapPage(workspace, Measurements::Map::SunHours, "sun")
    {
        m_day->setObjectName("sunDay");
        m_day->setToolTip("The day, from local midnight to local midnight.");
        m_day->setDisplayFormat("yyyy-MM-dd");
        m_day->setDateRange({1600, 1, 1}, {2600, 1, 1});
        m_day->setCalendarPopup(true);
        m_day->setKeyboardTracking(false);
        connect(m_day, &QDateEdit::dateChanged, this, [this](QDate date) {
            edit([&](Measurements &measurements) {
                measurements.sunDay = Time::parse(date.toString(Qt::ISODate)).value();
            });
        });
        addRow({createSwitch("Count hours", "Colour each place by its hours of direct sun.",
                             [](Scene &scene) { scene.measurements.sunDay = dayOf(scene); }),
                m_day});
        addRegionRow();
        addFooter();
        column()->addStretch();
    }

private:
    void refresh() override
    {
        const QDate day =
            QDate::fromString(dayOf(workspace().scene()).toUtcText().left(10), Qt::ISODate);
        if (const QSignalBlocker blocker(m_day); m_day->date() != day)
            m_day->setDate(day);
        const ResultMap *found = result();
        if (!found) {
            refreshFooter("How long each place sees the Sun above its skyline.");
            return;
        }
        const auto text = [](double hours) { return QString::number(hours, 'f', 2); };
        const SunHoursSummary &hours = found->sunHours;
        refreshFooter(
            std::isnan(hours.meanHours)
                ? "There are no heights here."
                : QString("From %1 to %2 hours, and %3 on average.")
                      .arg(text(hours.leastHours), text(hours.mostHours), text(hours.meanHours)));
    }

    QDateEdit *m_day = new QDateEdit;
};

} // namespace

MeasurePage *createSunHoursPage(Workspace &workspace)
{
    return new SunHoursPage(workspace);
}

} // namespace tellurion
