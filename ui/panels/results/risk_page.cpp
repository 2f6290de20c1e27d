#include "core/io/tables/approach_tables.h"
#include "core/io/tables/table_file.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/constants.h"
#include "core/settings/setting_keys.h"
#include "ui/panels/results/flyby.h"
#include "ui/panels/results/result_page.h"
#include "ui/panels/results/risk_figures.h"
#include "ui/render/orbits/risk_view.h"
#include "ui/widgets/table_view.h"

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

/// Shows how likely a body is to strike, and flies to where it may.
class RiskControls : public QObject {
public:
    explicit RiskControls(ResultPage &page);

private:
    Workspace &workspace() const { return m_page.workspace(); }
    /// That of the chosen row. May be null.
    const Encounter *encounter() const
    {
        return m_table->chosenRow() ? &m_risk.encounters[*m_table->chosenRow()] : nullptr;
    }
    /// Empty unless the encounter has impacts at known places.
    std::optional<RotatingBody> groundOf(const Encounter *encounter) const;
    void showEncounter();
    void goToEncounter(double secondsBefore);
    void flyToEntry(const Encounter &encounter, const Impact &impact);
    void pickEntry(const Pointer &pointer);
    void saveCorridor(const QString &path);
    void addLayer();

    ResultPage &m_page;
    const Risk &m_risk;
    TableView *m_table;
    Plot *m_plot;
    QPushButton *m_near;
    QList<QObject *> m_needingGround;
};

RiskControls::RiskControls(ResultPage &page)
    : QObject(&page), m_page(page), m_risk(page.detail<Risk>())
{
    m_table =
        page.addTable("encounters", encounterTable(m_risk), page.result().tables.at("table"), 5);
    m_table->setToolTip("Distances are centre to centre; 1σ is the spread of the least ones");
    m_plot = page.addPlot("b-plane", {});
    m_plot->setToolTip("The b-plane. The disc is the planet's, enlarged by its gravity.");
    page.setSummary(QString(m_risk.encounters.empty() ? "No clone comes that near. " : "")
                    + "Monte Carlo from the file's covariance, with no atmosphere. It is no "
                      "official assessment.");
    m_needingGround << page.addButton(
        "Fly to entry", "flyToEntry",
        "To the middle impact. A click on the corridor flies to any other.",
        [this] { flyToEntry(*encounter(), middleImpact(*encounter())); })
                    << page.offerSaving("corridor", "GeoJSON (*.geojson);;CSV (*.csv)",
                                        std::bind_front(&RiskControls::saveCorridor, this))
                    << page.saveMenu().addAction("Corridor as a layer for terrains and maps", this,
                                                 &RiskControls::addLayer);
    m_needingGround.back()->setObjectName("keepCorridor");
    page.addButton("Wind back", "windBack",
                   "Go to just before the encounter, to play it or to export a film of it",
                   [this] { goToEncounter(leadInSeconds); });
    m_near = page.addButton("Near the planet", "nearPlanet",
                            "Plot only the clones that pass near it", [this] { showEncounter(); });
    m_near->setCheckable(true);

    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        m_near->setChecked(encounter() && encounter()->impacts > 0);
        showEncounter();
    });
    for (const auto signal : {&QTableView::clicked, &QTableView::activated})
        connect(m_table, signal, this, [this] { goToEncounter(0); });
    connect(&workspace(), &Workspace::clicked, this, &RiskControls::pickEntry);
    showEncounter();
    const auto worst = std::ranges::max_element(m_risk.encounters, {}, [](const Encounter &one) {
        return std::pair(one.impacts, -one.minKm);
    });
    m_table->chooseRow(worst - m_risk.encounters.begin());
    // Only the first answer to what the user has just asked for moves the camera.
    if (workspace().takeFreshResult(page.datasetId()))
        goToEncounter(0);
}

void RiskControls::showEncounter()
{
    const Encounter *chosen = encounter();
    m_plot->setData(
        chosen ? bPlanePlot(*chosen, m_near->isChecked())
               : PlotData{.xLabel = "ξ (km)", .yLabel = "ζ (km)", .emptyText = "The b-plane"});
    for (QObject *control : std::as_const(m_needingGround))
        control->setProperty("enabled", groundOf(chosen).has_value());
}

std::optional<RotatingBody> RiskControls::groundOf(const Encounter *encounter) const
{
    if (!encounter || encounter->corridor.empty())
        return {};
    return rotatingBodyNamed(builtInName(m_risk.system->body(encounter->with).identity));
}

void RiskControls::goToEncounter(double secondsBefore)
{
    const Encounter *chosen = encounter();
    if (!chosen)
        return;
    const std::shared_ptr<const SolarSystem> &system = m_risk.system;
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
    const double daysPerSecond = 1.5 * radiusKm / kmPerDay;
    workspace().setActiveView(workspace().orbitView());
    workspace().setClock({time.plusDays(-secondsBefore * daysPerSecond), daysPerSecond, false});
    workspace().moveCamera(workspace().orbitView(), [&](Camera &camera) {
        camera = cameraFrom(*system, chosen->with, bodyFixedToIcrf(*ground, time) * middle,
                            corridorRadiiAway * radiusKm);
    });
}

void RiskControls::flyToEntry(const Encounter &encounter, const Impact &impact)
{
    constexpr double nearness = 8;
    const Entry &entry = impact.entry;
    const Camera camera{.target = m_risk.system->queryFor(encounter.with),
                        .elevationDegrees = 55,
                        .zoom = nearness,
                        .distanceKm = corridorRadiiAway
                                      * figureOf(*groundOf(&encounter)).equatorialRadiusMetres
                                      / 1000,
                        .place = MapPoint{entry.longitudeDegrees, entry.latitudeDegrees}};
    workspace().setActiveView(workspace().orbitView());
    workspace().setClock({entry.time, 20 / Time::secondsPerDay, false});
    workspace().flyTo(workspace().orbitView(), camera);
}

void RiskControls::pickEntry(const Pointer &pointer)
{
    const Stage &stage = pointer.drawn->stage;
    if (!stage.bodies || stage.anchor.isOnGround
        || !workspace().scene().settings[setting::riskCorridor])
        return;
    if (m_risk.system->massive().size() != stage.bodies->system->massive().size())
        return;
    std::optional<CorridorMark> nearest;
    double leastPoints = 8;
    for (const CorridorMark &mark : corridorMarks(m_risk, stage, pointer.drawn->projection)) {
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

void RiskControls::saveCorridor(const QString &path)
{
    const Encounter *chosen = encounter();
    writeTable(path, tableOf(m_risk.system, chosen->body, chosen->with, chosen->corridor));
    if (chosen->corridor.size() < chosen->impacts) {
        workspace().notify(
            {Notice::Kind::Warning,
             QString("The file has the first %1 of %2 impacts. Save in the recipe writes them all.")
                 .arg(chosen->corridor.size())
                 .arg(chosen->impacts)});
    }
}

void RiskControls::addLayer()
{
    const auto vectors =
        std::make_shared<const Vectors>(corridorVectors(*encounter(), *groundOf(encounter())));
    workspace().edit("Keep the corridor",
                     [&](Scene &scene) { scene.add({.name = vectors->name, .data = vectors}); });
}

} // namespace

ResultPageKind riskPage()
{
    return {{"risk"}, [](ResultPage &page) { new RiskControls(page); }};
}

} // namespace tellurion
