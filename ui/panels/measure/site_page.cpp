#include "ui/models/site_model.h"
#include "ui/panels/measure/ground_tool.h"
#include "ui/panels/measure/measure_page.h"

#include <QComboBox>
#include <QDateEdit>
#include <QDoubleSpinBox>
#include <QFormLayout>

namespace tellurion {
namespace {

/// From now on the site's dates no longer follow the clock.
void fixSiteDates(Scene &scene)
{
    scene.measurements.site.span = siteSpanOf(scene);
}

class SitePage : public MapPage {
public:
    explicit SitePage(Workspace &workspace)
        : MapPage(workspace, Measurements::Map::Visibility, "site"),
          m_mast(createMetresBox(
              "siteMast", Limits{"", 0, 1e5}, "The panel or antenna above the ground.",
              [](Measurements &m, double metres) { m.site.heightMetres = metres; })),
          m_from(createDateBox("siteFrom", true)), m_to(createDateBox("siteTo", false))
    {
        auto *place =
            new GroundTool(workspace, "Place mast", GroundTool::Shape::Point,
                           [&workspace](Measurements &measurements, MapPoint, MapPoint point) {
                               measurements.site.point = point;
                               measurements.site.span = siteSpanOf(workspace.scene());
                           });
        place->setObjectName("sitePlace");
        place->setToolTip("Click on the terrain. The report appears under the view.");
        connect(m_clear, &QPushButton::clicked, this, [this] {
            edit([](Measurements &measurements) { measurements.site.point.reset(); });
        });

        m_step->setObjectName("siteStep");
        m_step->setSuffix(" h");
        m_step->setRange(0.01, 1e4);
        m_step->setKeyboardTracking(false);
        connect(m_step, &QDoubleSpinBox::valueChanged, this, [this](double hours) {
            edit([&](Measurements &measurements) { measurements.site.stepDays = hours / 24; });
        });
        m_body->setObjectName("siteBody");
        m_body->addItems({"Sun", "Earth"});
        connect(m_body, &QComboBox::textActivated, this, [this](const QString &body) {
            edit([&](Measurements &measurements) { measurements.site.mappedBody = body; });
        });

        addRow({place, m_clear});
        auto *form = new QFormLayout;
        form->setVerticalSpacing(3);
        form->addRow("Mast", m_mast);
        form->addRow("From", m_from);
        form->addRow("To", m_to);
        form->addRow("Every", m_step);
        column()->addLayout(form);
        addRow({createSwitch("Map", "Colour each place by how often such a mast sees the body.",
                             fixSiteDates),
                m_body});
        addRegionRow();
        addFooter();
        column()->addStretch();
    }

private:
    QDateEdit *createDateBox(const QString &name, bool isFirst)
    {
        auto *box = new QDateEdit;
        box->setObjectName(name);
        box->setToolTip("At 00:00 UTC.");
        box->setDisplayFormat("yyyy-MM-dd");
        box->setDateRange({1600, 1, 1}, {2600, 1, 1});
        box->setCalendarPopup(true);
        box->setKeyboardTracking(false);
        connect(box, &QDateEdit::dateChanged, this, [this, isFirst](QDate date) {
            editMeasurements(workspace(), [&](Scene &scene) {
                const Time time = Time::parse(date.toString(Qt::ISODate)).value();
                TimeSpan span = siteSpanOf(scene);
                // The first date takes the last along, so that no edit asks for centuries.
                if (isFirst)
                    span = {time, time.plusDays(span.last.daysSince(span.first))};
                else
                    span = {std::min(span.first, time), time};
                scene.measurements.site.span = span;
            });
        });
        return box;
    }

    void refresh() override
    {
        const Scene &scene = workspace().scene();
        const SiteQuestion &site = scene.measurements.site;
        const TimeSpan span = siteSpanOf(scene);
        for (const auto &[box, time] : {std::pair{m_from, span.first}, {m_to, span.last}}) {
            const QDate date = QDate::fromString(time.toUtcText().left(10), Qt::ISODate);
            if (const QSignalBlocker blocker(box); box->date() != date)
                box->setDate(date);
        }
        showValue(m_mast, site.heightMetres);
        showValue(m_step, site.stepDays * 24);
        if (const Dataset *measured = measuredDataset(scene))
            m_body->setItemText(1, siteBodiesOf(*measured->terrain()).back());
        m_body->setCurrentIndex(site.mappedBody == "Sun" ? 0 : 1);
        m_clear->setEnabled(site.point.has_value());
        const ResultMap *found = result();
        if (!found) {
            refreshFooter(site.point ? "" : "Press Place mast, then click on the terrain.");
            return;
        }
        const auto percent = [](double fraction) {
            return QString::number(100 * fraction, 'f', 1);
        };
        refreshFooter(
            std::isnan(found->summary.mean())
                ? "There are no heights here."
                : QString("Visible %1% of the time on average, and %2% at best.")
                      .arg(percent(found->summary.mean()), percent(found->summary.highest)));
    }

    QDoubleSpinBox *m_mast;
    QDateEdit *m_from;
    QDateEdit *m_to;
    QDoubleSpinBox *m_step = new QDoubleSpinBox;
    QComboBox *m_body = new QComboBox;
    QPushButton *m_clear = createButton("Clear", "siteClear", "Remove the mast and its report.");
};

} // namespace

MeasurePage *createSitePage(Workspace &workspace)
{
    return new SitePage(workspace);
}

} // namespace tellurion
