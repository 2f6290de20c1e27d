#include "core/orbits/built_in_bodies.h"
#include "core/orbits/constants.h"
#include "core/settings/risk_settings.h"
#include "ui/panels/orbits/flyby.h"
#include "ui/panels/orbits/following.h"
#include "ui/panels/orbits/risk_figures.h"
#include "ui/panels/panel.h"
#include "ui/render/orbits/risk_view.h"
#include "ui/widgets/saving.h"
#include "ui/workspace/workspace.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTableWidget>

namespace tellurion {
namespace {

constexpr double corridorRadiiAway = 4.4;

/// The impact in the middle of an encounter's, by time.
const Impact &middleImpact(const Encounter &encounter)
{
    std::vector<const Impact *> impacts;
    for (const Impact &impact : encounter.corridor)
        impacts.push_back(&impact);
    const auto middle = impacts.begin() + std::ssize(impacts) / 2;
    std::ranges::nth_element(impacts, middle, {},
                             [](const Impact *one) { return one->entry.time; });
    return **middle;
}

/// Follows the clones of a body, and shows how likely it is to strike, and where.
class RiskPanel : public FollowingPanel {
public:
    explicit RiskPanel(Workspace &workspace);

private:
    QLayout *createQuestion();
    QLayout *createButtons();
    void showState() override;
    void showQuestion();
    void showAnswer();
    void showEncounter();
    QString summary() const;
    std::optional<BodyIndex> subject();
    void assess();

    const RiskModel &model() const { return workspace().model<RiskModel>(); }
    /// That of the chosen row. May be null.
    const Encounter *encounter() const;
    /// Empty unless the encounter has impacts at known places.
    std::optional<RotatingBody> groundOf(const Encounter *encounter) const;
    void goToEncounter(double secondsBefore);
    void flyToEntry(const Encounter &encounter, const Impact &impact);
    void pickEntry(const Pointer &pointer);
    void saveCorridor(const QString &path);
    void addLayer();

    QLineEdit *m_to = new QLineEdit;
    QLineEdit *m_clones = new QLineEdit;
    QLineEdit *m_with = new QLineEdit;
    const std::array<std::pair<QLineEdit *, const char *>, 3> m_fields{
        {{m_clones, setting::riskClones.key},
         {m_to, setting::riskTo.key},
         {m_with, setting::riskWith.key}}};
    QPushButton *m_assess = new QPushButton("Assess");
    QPushButton *m_clear = new QPushButton("Clear");
    QPushButton *m_entry = new QPushButton("Fly to entry");
    QPushButton *m_windBack = new QPushButton("Wind back");
    QPushButton *m_save = new QPushButton("Save");
    QList<QAction *> m_corridorActions;
    QLabel *m_summary = new QLabel;
    QTableWidget *m_table = new QTableWidget(0, int(encounterTitles().size()));
    Plot *m_plot = new Plot;
    QCheckBox *m_near = new QCheckBox("Near the planet");
    QTimer m_progressTimer;

    std::shared_ptr<const RiskModel::Answer> m_answer; ///< that the table holds
    bool m_goesToAnswer = false;
    std::weak_ptr<const SolarSystem> m_searched; ///< for the next
    std::vector<BodyIndex> m_uncertain;
};

RiskPanel::RiskPanel(Workspace &workspace) : FollowingPanel(workspace)
{
    m_table->setObjectName("riskTable");
    m_table->setHorizontalHeaderLabels(encounterTitles());
    styleAsList(*m_table);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_table->setToolTip("Distances are centre to centre; 1σ is the spread of the least ones");
    m_plot->setObjectName("bPlane");
    m_plot->setToolTip("The b-plane. The disc is the planet's, enlarged by its gravity.");
    m_near->setObjectName("nearPlanet");
    m_summary->setObjectName("riskSummary");
    auto *caveat = new QLabel("Monte Carlo from the file's covariance, with no atmosphere. "
                              "It is no official assessment.");
    for (QLabel *label : {m_summary, caveat}) {
        label->setTextFormat(Qt::PlainText);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

    auto *left = new QVBoxLayout;
    left->setSpacing(3);
    left->addLayout(createQuestion());
    left->addWidget(m_table, 1);
    left->addLayout(createButtons());
    left->addWidget(caveat);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 4, 6, 4);
    layout->addLayout(left, 5);
    layout->addWidget(m_plot, 2);

    m_progressTimer.setSingleShot(true);
    m_progressTimer.setInterval(250);
    connect(&m_progressTimer, &QTimer::timeout, this, &RiskPanel::refresh);
    connect(m_table, &QTableWidget::itemSelectionChanged, this, [this] {
        m_near->setChecked(encounter() && encounter()->impacts > 0);
        showEncounter();
    });
    connect(m_table, &QTableView::clicked, this, [this] { goToEncounter(0); });
    connect(m_table, &QTableView::activated, this, [this] { goToEncounter(0); });
    connect(m_near, &QCheckBox::clicked, this, &RiskPanel::showEncounter);
    connect(&workspace, &Workspace::clicked, this, &RiskPanel::pickEntry);
    showEncounter();
}

QLayout *RiskPanel::createQuestion()
{
    for (const auto &[field, key] : m_fields) {
        field->setObjectName(QString(key).replace('.', '_'));
        field->setToolTip(settingSpec(key).help);
        field->setFixedWidth(field == m_clones ? 76 : 92);
        connect(field, &QLineEdit::returnPressed, m_assess, &QPushButton::click);
    }
    m_to->setPlaceholderText("ten years on");
    m_with->setPlaceholderText("Earth, Moon");
    m_assess->setObjectName("assessRisk");
    m_clear->setObjectName("clearRisk");
    connect(m_assess, &QPushButton::clicked, this, &RiskPanel::assess);
    connect(m_clear, &QPushButton::clicked, this, [this] {
        workspace().edit([](Scene &scene) { scene.settings.set(setting::riskBody, {}); });
    });
    auto *row = new QHBoxLayout;
    row->setSpacing(5);
    for (QWidget *widget :
         std::initializer_list<QWidget *>{m_clones, new QLabel("clones until"), m_to,
                                          new QLabel("with"), m_with, m_assess, m_clear})
        row->addWidget(widget);
    row->addStretch();
    return row;
}

QLayout *RiskPanel::createButtons()
{
    m_entry->setObjectName("flyToEntry");
    m_entry->setToolTip("To the middle impact. A click on the corridor flies to any other.");
    m_windBack->setObjectName("windBackRisk");
    m_windBack->setToolTip("Go to just before the encounter, to play it or to export a film of it");
    connect(m_entry, &QPushButton::clicked, this,
            [this] { flyToEntry(*encounter(), middleImpact(*encounter())); });
    connect(m_windBack, &QPushButton::clicked, this, [this] { goToEncounter(leadInSeconds); });

    auto *menu = new QMenu(this);
    const auto offer = [&](const char *name, const QString &title, const QString &file,
                           const QString &filters,
                           const std::function<void(const QString &)> &save) {
        QAction *action = menu->addAction(title + "…", this, [=, this] {
            askAndSave(
                this, "Save the " + title.toLower(), file, filters, [&](const QString &path) {
                    if (!m_answer || !m_answer->result)
                        throw Error("the assessment has changed. Save it again when it is done.");
                    save(path);
                });
        });
        action->setObjectName(name);
        return action;
    };
    offer("saveRiskTable", "Table", "encounters.csv", "CSV (*.csv)",
          [this](const QString &path) { writeFile(path, {}); });
    offer("saveRiskPlot", "Plot", "b-plane.pdf", "PDF (*.pdf);;PNG (*.png);;CSV (*.csv)",
          [this](const QString &path) { m_plot->save(path); });
    m_corridorActions << offer("saveCorridor", "Corridor", "corridor.geojson",
                               "GeoJSON (*.geojson);;CSV (*.csv)",
                               [this](const QString &path) { saveCorridor(path); });
    m_corridorActions << menu->addAction("Corridor as a layer for terrains and maps", this,
                                         &RiskPanel::addLayer);
    m_corridorActions.back()->setObjectName("keepCorridor");
    m_save->setMenu(menu);

    auto *row = new QHBoxLayout;
    row->setSpacing(5);
    row->addWidget(m_summary, 1);
    for (QWidget *widget : std::initializer_list<QWidget *>{m_entry, m_windBack, m_save, m_near})
        row->addWidget(widget);
    return row;
}

std::optional<BodyIndex> RiskPanel::subject()
{
    if (!snapshot())
        return {};
    if (const auto &system = snapshot()->simulation().system(); system != m_searched.lock()) {
        m_searched = system;
        m_uncertain = system->uncertainBodies();
    }
    if (const std::optional<BodyIndex> body = selected(); body && !body->isMassive())
        return body;
    return m_uncertain.size() == 1 ? std::optional(m_uncertain.front()) : std::nullopt;
}

void RiskPanel::showState()
{
    showQuestion();
    showAnswer();
    m_summary->setText(summary());
    m_summary->setToolTip("<p>" + m_summary->text().toHtmlEscaped() + "</p>");
    if (model().isBusy())
        m_progressTimer.start();
}

void RiskPanel::showQuestion()
{
    const Settings &settings = workspace().scene().settings;
    for (const auto &[field, key] : m_fields) {
        const QString text = field == m_clones
                                 ? QString::number(settings[setting::riskClones], 'f', 0)
                             : settings.text(key) == "auto" ? QString()
                                                            : settings.text(key);
        if (!field->isModified() && field->text() != text)
            field->setText(text);
    }
    const std::optional<BodyIndex> body = subject();
    m_assess->setEnabled(body.has_value());
    const QString name = body ? snapshot()->system().nameOf(*body) : QString();
    m_assess->setText(("Assess " + fontMetrics().elidedText(name, Qt::ElideRight, 120))
                          .trimmed()
                          .replace('&', "&&"));
    m_clear->setEnabled(settings[setting::riskBody].has_value());
    m_clear->setText(model().isBusy() ? "Stop" : "Clear");
}

QString RiskPanel::summary() const
{
    if (model().isBusy() && workspace().scene().settings[setting::riskBody])
        return QString("Following the clones: %1%")
            .arg(std::max(qRound(100 * model().progress().fraction), 0));
    if (!m_answer) {
        return m_uncertain.empty()     ? "Open an orbit with a covariance, or sample:2024-yr4"
               : m_assess->isEnabled() ? ""
                                       : "Select a body that has a covariance";
    }
    if (!m_answer->result)
        return m_answer->failure;
    const RiskRequest &request = m_answer->question.request;
    return QString(m_answer->result->encounters.empty() ? "%1: none within %3 au until %2"
                                                        : "%1 until %2, within %3 au")
        .arg(request.bodies->front(), request.to.toUtcText().section('T', 0, 0),
             QString::number(request.withinAu));
}

void RiskPanel::showAnswer()
{
    const std::shared_ptr<const RiskModel::Answer> answer = model().answer();
    if (answer == m_answer)
        return;
    m_table->setRowCount(0);
    m_answer = answer;
    if (answer && answer->result && !answer->result->encounters.empty()) {
        const std::vector<Encounter> &encounters = answer->result->encounters;
        m_table->setRowCount(int(encounters.size()));
        for (int row = 0; row < m_table->rowCount(); ++row) {
            const QStringList cells = encounterCells(encounters[row]);
            for (int column = 0; column < cells.size(); ++column) {
                auto *item = new QTableWidgetItem(cells[column]);
                item->setTextAlignment(Qt::AlignVCenter
                                       | (column > 1 ? Qt::AlignRight : Qt::AlignLeft));
                m_table->setItem(row, column, item);
            }
        }
        const auto worst = std::ranges::max_element(encounters, {}, [](const Encounter &one) {
            return std::pair(one.impacts, -one.minKm);
        });
        m_table->selectRow(int(worst - encounters.begin()));
    }
    showEncounter();
    if (answer && std::exchange(m_goesToAnswer, false))
        goToEncounter(0);
}

void RiskPanel::showEncounter()
{
    const Encounter *chosen = encounter();
    m_plot->setData(
        chosen ? bPlanePlot(*chosen, m_near->isChecked())
               : PlotData{.xLabel = "ξ (km)", .yLabel = "ζ (km)", .emptyText = "The b-plane"});
    for (QWidget *widget : std::initializer_list<QWidget *>{m_windBack, m_save, m_near})
        widget->setEnabled(chosen);
    m_entry->setEnabled(groundOf(chosen).has_value());
    m_corridorActions[0]->setEnabled(chosen && chosen->impacts > 0);
    m_corridorActions[1]->setEnabled(groundOf(chosen).has_value());
}

void RiskPanel::assess()
{
    const std::optional<BodyIndex> body = subject();
    m_goesToAnswer = body && workspace().edit([&](Scene &scene) {
        snapshot()->system().covarianceOf(*body);
        for (const auto &[field, key] : m_fields) {
            const QString text = field->text().trimmed();
            scene.settings.set(key, text.isEmpty() ? settingSpec(key).defaultValue : text);
        }
        scene.settings.set(setting::riskBody, snapshot()->system().queryFor(*body));
    });
    if (!m_goesToAnswer)
        return;
    for (const auto &[field, key] : m_fields)
        field->setModified(false);
    m_answer.reset();
    m_table->setRowCount(0);
    refresh();
}

const Encounter *RiskPanel::encounter() const
{
    const QModelIndexList rows = m_table->selectionModel()->selectedRows();
    return m_answer && m_answer->result && !rows.isEmpty()
               ? &m_answer->result->encounters.at(rows.front().row())
               : nullptr;
}

std::optional<RotatingBody> RiskPanel::groundOf(const Encounter *encounter) const
{
    if (!encounter || encounter->corridor.empty())
        return {};
    return rotatingBodyNamed(
        builtInName(m_answer->question.system->body(encounter->with).identity));
}

void RiskPanel::goToEncounter(double secondsBefore)
{
    const Encounter *chosen = encounter();
    if (!chosen)
        return;
    const std::shared_ptr<const SolarSystem> &system = m_answer->question.system;
    const double kmPerDay =
        std::max(chosen->vInfinityKmPerSecond.value_or(1), 1.0) * Time::secondsPerDay;
    const std::optional<RotatingBody> ground = groundOf(chosen);
    if (!ground) {
        const double reachKm = std::max(chosen->nominalKm.value_or(chosen->minKm), chosen->sigmaKm);
        return goToFlyby(workspace(), system,
                         {chosen->body, chosen->with, chosen->time, reachKm / kilometresPerAu,
                          kmPerDay / kilometresPerAu},
                         secondsBefore);
    }

    const Figure figure = figureOf(*ground);
    glm::dvec3 middle(0);
    for (const auto &[clone, entry] : chosen->corridor)
        middle += figure.position({entry.longitudeDegrees, entry.latitudeDegrees});
    const Time time = middleImpact(*chosen).entry.time;
    const double radiusKm = figure.equatorialRadiusMetres / 1000;
    workspace().setActiveView(OrbitView);
    workspace().edit([&](Scene &scene) {
        const double daysPerSecond = 1.5 * radiusKm / kmPerDay;
        scene.clock = {time.plusDays(-secondsBefore * daysPerSecond), daysPerSecond, false};
        scene.views[OrbitView].flight.reset();
        scene.views[OrbitView].camera =
            cameraFrom(*system, chosen->with, bodyFixedToIcrf(*ground, time) * middle,
                       corridorRadiiAway * radiusKm);
    });
}

void RiskPanel::flyToEntry(const Encounter &encounter, const Impact &impact)
{
    constexpr double nearness = 8;
    const Entry &entry = impact.entry;
    const Camera camera{.target = m_answer->question.system->queryFor(encounter.with),
                        .elevationDegrees = 55,
                        .zoom = nearness,
                        .distanceKm = corridorRadiiAway
                                      * figureOf(*groundOf(&encounter)).equatorialRadiusMetres
                                      / 1000,
                        .place = MapPoint{entry.longitudeDegrees, entry.latitudeDegrees}};
    workspace().setActiveView(OrbitView);
    workspace().setClock({entry.time, 20 / Time::secondsPerDay, false});
    workspace().flyTo(OrbitView, camera);
}

void RiskPanel::pickEntry(const Pointer &pointer)
{
    const Stage &stage = pointer.drawn->stage;
    if (!stage.bodies || stage.anchor.isOnGround
        || !workspace().scene().settings[setting::riskCorridor])
        return;
    showAnswer();
    if (!m_answer || !m_answer->result || m_answer->question.system != stage.bodies->system)
        return;
    std::optional<CorridorMark> nearest;
    double leastPoints = 8;
    for (const CorridorMark &mark :
         corridorMarks(*m_answer->result, stage, pointer.drawn->projection)) {
        const std::optional<QPointF> seen = pointer.drawn->projection.project(mark.world);
        if (const double points = seen ? QLineF(*seen, pointer.position).length() : HUGE_VAL;
            points < leastPoints) {
            leastPoints = points;
            nearest = mark;
        }
    }
    if (nearest)
        flyToEntry(*nearest->encounter, *nearest->impact);
}

void RiskPanel::saveCorridor(const QString &path)
{
    const Encounter *chosen = encounter();
    if (!chosen)
        throw Error("choose an encounter in the table first.");
(void)path;
    if (chosen->corridor.size() < chosen->impacts) {
        workspace().notify(
            {Notice::Kind::Warning, QString("The file has the first %1 of %2 impacts. The command "
                                            "`tellurion risk` writes them all.")
                                        .arg(chosen->corridor.size())
                                        .arg(chosen->impacts)});
    }
}

void RiskPanel::addLayer()
{
    const auto vectors =
        std::make_shared<const Vectors>(corridorVectors(*encounter(), *groundOf(encounter())));
    workspace().edit([&](Scene &scene) { scene.add({.name = vectors->name, .data = vectors}); });
}

} // namespace

Panel riskPanel()
{
    return {"risk",
            "Risk",
            Qt::BottomDockWidgetArea,
            35,
            [](Workspace &workspace) -> QWidget * { return new RiskPanel(workspace); },
            [](const Scene &scene) {
                return std::ranges::any_of(scene.datasets, [](const Dataset &dataset) {
                    return dataset.bodies() && !dataset.bodies()->covariances.empty();
                });
            }};
}

} // namespace tellurion
