#include "core/io/tables/ephemeris_table.h"
#include "core/orbits/satellite.h"
#include "core/settings/setting_keys.h"
#include "core/sky/sky_text.h"
#include "core/stage/site_choice.h"
#include "operations/observing_plan.h"
#include "ui/panels/orbits/following.h"
#include "ui/panels/orbits/sky_plots.h"
#include "ui/panels/panel.h"
#include "ui/views/journeys.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/saving.h"
#include "ui/widgets/table_view.h"

#include <QComboBox>
#include <QCompleter>
#include <QDateTime>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTabWidget>
#include <QTableWidget>

namespace tellurion {
namespace {

QString verdictOf(const ObservingPlan &plan)
{
    const Night &night = plan.night;
    if (!plan.failure.isEmpty() || plan.site.isCentre())
        return plan.failure;
    if (satelliteOf(*plan.question.subject.system, plan.question.subject.body))
        return QString("Passes: %1, of which %2 sunlit")
            .arg(plan.passes.size())
            .arg(std::ranges::count(plan.passes, true, &Pass::isSunlit));
    if (!night.best)
        return "Not up after sunset on this night";
    const Night::Moment &best = night.moments[*night.best];
    return QString("Best at %1 UTC, %2° up%3")
        .arg(minuteText(best.time), QString::number(best.seen.altitudeDegrees, 'f', 0),
             best.sunDegrees > -18 ? ", in twilight" : "");
}

/// The selected body from a site: its ephemeris, its altitude through the night, and a chart.
class ObservePanel : public FollowingPanel {
public:
    explicit ObservePanel(Workspace &workspace);

private:
    QLayout *createControls();
    void showState() override;
    void ask(const ObservingQuestion &question);
    void showPlan(std::shared_ptr<const ObservingPlan> plan);
    void chooseSite();
    void goTo(const TrackPoint &point);
    void goToPass();
    void goToTonight();
    void saveChart();
    void saveRows();

    QLineEdit *m_site =
        named(new QLineEdit, "observeSite", "Site", settingSpec(setting::skySite.key).help);
    QComboBox *m_step = named(new QComboBox, "observeStep", "Step of the table",
                              settingSpec(setting::skyStep.key).help);
    QLabel *m_verdict = createLabel({}, "observeVerdict");
    QPushButton *m_best = nullptr;
    QPushButton *m_chart = nullptr;
    QPushButton *m_save = nullptr;
    QTableWidget *m_table = createTable("observeTable", "Ephemeris of the night", 5);
    TableView *m_passes = new TableView("Passes of the night");
    QTabWidget *m_tabs = named(new QTabWidget, "observeTabs", "Tables of the night");
    Plot *m_plot = new Plot;
    std::shared_ptr<const ObservingPlan> m_plan;               ///< that is shown
    std::optional<std::pair<ObservingQuestion, Time>> m_asked; ///< last
};

ObservePanel::ObservePanel(Workspace &workspace) : FollowingPanel(workspace)
{
    const QStringList titles = QStringList("UTC") + figureTitles() + circumstanceTitles(true);
    m_table->setColumnCount(int(titles.size()));
    m_table->setHorizontalHeaderLabels(titles);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setWordWrap(false);
    m_table->setAlternatingRowColors(true);
    m_table->horizontalHeader()->setHighlightSections(false);
    m_plot->setObjectName("observePlot");
    auto *halves = new QSplitter;
    halves->addWidget(m_plot);
    m_passes->setObjectName("observePasses");
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(m_table, "Ephemeris");
    m_tabs->addTab(m_passes, "Passes");
    halves->addWidget(m_tabs);
    halves->setSizes({1000, 1000});
    setLayout(createColumn({createControls(), {halves, 1}}));
    connect(m_table, &QTableWidget::cellClicked, this,
            [this](int row) { goTo(m_plan->rows.at(row)); });
    connect(m_passes, &QTableView::clicked, this, &ObservePanel::goToPass);
    connect(m_passes, &QTableView::activated, this, &ObservePanel::goToPass);
    connect(&workspace, &Workspace::sceneChanged, this, &ObservePanel::refresh);
    showPlan({});
}

QLayout *ObservePanel::createControls()
{
    auto *completer = new QCompleter(observatoryTitles(), this);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    completer->setFilterMode(Qt::MatchContains);
    m_site->setCompleter(completer);
    m_site->setPlaceholderText("Site: code or name");
    m_site->setMinimumWidth(110);
    m_step->addItems(settingSpec(setting::skyStep.key).choices);
    m_verdict->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    connect(m_site, &QLineEdit::editingFinished, this, &ObservePanel::chooseSite);
    connect(completer, qOverload<const QString &>(&QCompleter::activated), this,
            [this](const QString &title) {
                m_site->setText(title);
                m_site->setModified(true);
                chooseSite();
            });
    connect(m_step, &QComboBox::textActivated, this,
            [this](const QString &step) { workspace().set(setting::skyStep.key, step); });

    QPushButton *tonight =
        createButton("Tonight", "observeTonight", "Set the clock to the site's next midnight",
                     [this] { goToTonight(); });
    m_best = createButton("Best hour", "observeBest",
                          "Set the clock to when the body is highest in a dark sky",
                          [this] { goTo(m_plan->night.moments[m_plan->night.best.value()]); });
    QPushButton *stand =
        createButton("Stand there", "observeStand", "See the site's sky, facing the body",
                     [this] { standAtSite(workspace()); });
    m_save = createButton("Table…", "observeSave", "Save the table", [this] { saveRows(); });
    m_chart = createButton("Chart…", "observeChart", "Save a finder chart for the clock's date",
                           [this] { saveChart(); });
    return createRow(
        {{m_site, 2}, tonight, m_best, stand, {m_verdict, 4}, m_step, m_save, m_chart});
}

void ObservePanel::chooseSite()
{
    if (!m_site->isModified())
        return;
    m_site->setModified(false);
    const QString text = m_site->text().trimmed();
    const bool isChosen = workspace().edit("Choose a site", [&](Scene &scene) {
        scene.settings.set(setting::skySite.key, text.isEmpty() ? "auto" : text);
        SiteChoice::of(scene).resolve();
    });
    if (isChosen
        && workspace().scene().view(workspace().orbitView()).camera.mode == CameraMode::Ground)
        standAtSite(workspace());
}

void ObservePanel::showState()
{
    const Scene &scene = workspace().scene();
    if (!m_site->hasFocus())
        m_site->setText(scene.settings[setting::skySite].value_or(QString()));
    m_step->setCurrentIndex(scene.settings[setting::skyStep].index);
    const std::optional<BodyIndex> body = selected();
    if (!body) {
        m_asked.reset();
        return showPlan({});
    }
    try {
        const SiteChoice site = SiteChoice::of(scene);
        ask({{snapshot()->simulation().system(), snapshot()->simulation().inputs().integration,
              *body},
             site,
             site.surroundingsIn(scene),
             parseStepDays(scene.settings[setting::skyStep].text).value()});
    } catch (const Error &error) {
        m_asked.reset();
        showPlan(std::make_shared<ObservingPlan>(
            ObservingPlan{.question = {}, .failure = error.message()}));
    }
    if (m_plan && m_plan->failure.isEmpty()) {
        const SkySubject &subject = m_plan->question.subject;
        m_plot->setData(
            nightPlot(m_plan->night, subject.system->nameOf(subject.body), scene.clock.now));
    }
}

void ObservePanel::ask(const ObservingQuestion &question)
{
    const Time now = workspace().scene().clock.now;
    const bool isSameSite =
        m_plan && m_plan->question.site == question.site && m_plan->question.far == question.far;
    if (m_plan && m_plan->question == question && m_plan->night.span.holds(now)) {
        m_asked.reset();
        return;
    }
    if (std::exchange(m_asked, std::pair(question, now)) == std::pair(question, now))
        return;
    const auto plan = std::make_shared<ObservingPlan>(ObservingPlan{question});
    if (isSameSite)
        plan->skyline = m_plan->skyline;
    workspace().run(
        "Planning the night",
        [plan, now, device = workspace().models().device()](Task &task) {
            try {
                makePlan(*plan, now, *device, task);
            } catch (const Error &error) {
                task.throwIfCancelled();
                plan->failure = error.message();
            }
        },
        [this, plan] {
            if (m_asked && m_asked->first == plan->question)
                showPlan(plan);
            refresh();
        });
}

void ObservePanel::showPlan(std::shared_ptr<const ObservingPlan> plan)
{
    const auto isOfSatellite = [](const std::shared_ptr<const ObservingPlan> &one) {
        return one && one->failure.isEmpty()
               && satelliteOf(*one->question.subject.system, one->question.subject.body);
    };
    if (isOfSatellite(plan) && !isOfSatellite(m_plan))
        m_tabs->setCurrentWidget(m_passes);
    m_plan = std::move(plan);
    Table passes;
    if (m_plan && m_plan->failure.isEmpty()) {
        passes = tableOf(m_plan->question.subject.system, m_plan->passes);
        passes.columns.erase(passes.columns.begin());
    }
    m_passes->setTable(std::move(passes));
    const std::span rows = m_plan ? std::span(m_plan->rows) : std::span<const TrackPoint>();
    m_verdict->setText(m_plan ? verdictOf(*m_plan) : QString());
    m_best->setEnabled(m_plan && m_plan->night.best);
    m_chart->setEnabled(!rows.empty());
    m_save->setEnabled(!rows.empty());
    m_plot->setData({.xLabel = {},
                     .yLabel = {},
                     .emptyText = m_plan ? m_plan->failure : "Select a body in the Bodies dock."});
    m_table->setRowCount(int(rows.size()));
    for (int row = 0; row < int(rows.size()); ++row) {
        const QStringList cells = QStringList(minuteText(rows[row].time))
                                  + figureTexts(rows[row].seen)
                                  + circumstanceTexts(rows[row].circumstances, true);
        for (int column = 0; column < cells.size(); ++column) {
            auto *item = new QTableWidgetItem(cells[column]);
            item->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
            m_table->setItem(row, column, item);
        }
    }
    m_table->resizeColumnsToContents();
    if (!rows.empty() && m_plan->night.best) {
        const Time best = m_plan->night.moments[*m_plan->night.best].time.plusDays(-1e-4);
        const auto row = std::ranges::lower_bound(rows, best, {}, &TrackPoint::time) - rows.begin();
        m_table->doItemsLayout();
        m_table->scrollToItem(m_table->item(int(row), 0), QAbstractItemView::PositionAtCenter);
    }
}

void ObservePanel::goTo(const TrackPoint &point)
{
    const Horizontal seen{point.seen.azimuthDegrees, point.seen.altitudeDegrees};
    workspace().pauseAt(point.time);
    faceFromGround(workspace(), seen);
}

void ObservePanel::goToPass()
{
    if (const std::optional<std::size_t> row = m_passes->chosenRow()) {
        const Pass &pass = m_plan->passes.at(*row);
        TrackPoint top{pass.culmination, {}};
        top.seen.azimuthDegrees = pass.culminationAzimuthDegrees;
        top.seen.altitudeDegrees = pass.maxAltitudeDegrees;
        goTo(top);
    }
}

void ObservePanel::goToTonight()
{
    workspace().attempt([this] {
        const double eastDays =
            SiteChoice::of(workspace().scene()).resolve().place.lonLatDegrees.x / 360;
        const double days = double(QDateTime::currentSecsSinceEpoch()) / Time::secondsPerDay;
        // Until six in the morning, it is the midnight just past.
        const double midnight = std::ceil(days + eastDays - 0.25) - eastDays;
        constexpr double unixEpoch = 2440587.5;
        workspace().pauseAt(Time::fromUtc({unixEpoch, std::round(midnight * 24) / 24}));
    });
}

void ObservePanel::saveChart()
{
    const std::shared_ptr<const ObservingPlan> plan = m_plan;
    const Time time = workspace().scene().clock.now;
    const QString path =
        askSavePath(this, "Save a finder chart", "chart", "PDF (*.pdf);;PNG (*.png)");
    if (path.isEmpty())
        return;
    workspace().run(
        "Drawing " + path,
        [=](Task &task) {
            savePlot(finderChart(plan->question.subject, plan->site, time, task), path);
        },
        [this, path] {
            workspace().notify({Notice::Kind::Done, "Saved " + path});
        });
}

void ObservePanel::saveRows()
{
    if (m_tabs->currentWidget() == m_passes) {
        const Table passes = tableOf(m_plan->question.subject.system, m_plan->passes);
        return askAndSave(this, "Save the passes", "passes.csv", "CSV (*.csv)",
                          [&](const QString &path) { writeTable(path, passes); });
    }
    const SkySubject &subject = m_plan->question.subject;
    EphemerisTable table{
        {},
        1,
        [name = subject.system->nameOf(subject.body)](std::uint32_t) { return name.toStdString(); },
        m_plan->site.description()};
    std::vector<EphemerisRow> rows;
    for (const TrackPoint &point : m_plan->rows) {
        rows.push_back({std::uint32_t(rows.size()), 0, point.seen, point.circumstances});
        table.fields.push_back({point.time});
    }
    askAndSave(this, "Save the ephemeris", "ephemeris.csv", "CSV (*.csv)",
               [&](const QString &path) {
                   const std::unique_ptr<TableFile> file = openTableFile(path);
                   EphemerisTabulator writer(*file);
                   writer.begin(table);
                   writer.add(rows);
                   file->commit();
               });
}

} // namespace

Panel observePanel()
{
    return {"observe",
            "Observe",
            Qt::BottomDockWidgetArea,
            35,
            createPanel<ObservePanel>,
            [](const Workspace &workspace) {
                return workspace.scene().settings[setting::skySite].has_value();
            }};
}

} // namespace tellurion
