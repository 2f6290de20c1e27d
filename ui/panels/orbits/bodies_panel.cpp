#include "core/settings/setting_keys.h"
#include "core/stage/pinned_bodies.h"
#include "ui/panels/orbits/body_facts.h"
#include "ui/panels/orbits/following.h"
#include "ui/panels/orbits/sky_facts.h"
#include "ui/panels/panel.h"
#include "ui/render/orbits/picking.h"
#include "ui/render/orbits/star_sky.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/saving.h"
#include "ui/widgets/table_view.h"
#include "ui/workspace/workspace.h"

#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>
#include <QTableWidget>

namespace tellurion {
namespace {

/// Finds and selects a body, and shows where it is.
class BodiesPanel : public FollowingPanel {
public:
    explicit BodiesPanel(Workspace &workspace);

private:
    QLayout *createButtons();
    QMenu *createClassMenu();
    void showState() override;
    void search(bool selectsFirst);
    void select(BodyIndex body);
    void pick(const Pointer &pointer);
    void centre();
    std::vector<BodyIndex> pinned() const;
    void pin(bool isPinned);

    QLineEdit *m_query = named(new QLineEdit, "bodySearch", "Find a body");
    QListWidget *m_matches = named(new QListWidget, "bodyMatches", "Bodies found");
    QLabel *m_name = createLabel({}, "bodyName");
    QPushButton *m_centre = nullptr;
    QPushButton *m_pin = nullptr;
    QPushButton *m_clear = nullptr;
    QTableWidget *m_facts = createTable("bodyFacts", "Elements and state", 4);
    Delay m_typingPause{*this, 200, [this] { search(false); }};
    std::weak_ptr<const SolarSystem> m_searched; ///< whose bodies the matches are
};

BodiesPanel::BodiesPanel(Workspace &workspace) : FollowingPanel(workspace)
{
    m_query->setPlaceholderText("Name, number or designation");
    m_query->setClearButtonEnabled(true);
    m_matches->setMaximumHeight(110);
    m_matches->hide();
    m_name->setWordWrap(true);
    m_facts->setColumnCount(2);
    m_facts->setToolTip(
        "About the Sun. Osculating elements on the J2000 ecliptic; state on ICRF axes.");
    m_facts->setHorizontalHeaderLabels({"Quantity", "Value"});
    m_facts->setWordWrap(false);
    m_facts->horizontalHeader()->hide();
    m_facts->horizontalHeader()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    m_facts->horizontalHeader()->setStretchLastSection(true);
    offerSaving(m_facts, "body.csv");

    setLayout(createColumn({m_query, m_matches, m_name, {m_facts, 1}, createButtons()}));

    connect(m_query, &QLineEdit::textChanged, &m_typingPause, qOverload<>(&QTimer::start));
    connect(m_query, &QLineEdit::returnPressed, this, [this] {
        m_typingPause.stop();
        search(true);
    });
    connect(m_matches, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem *item) {
        const Snapshot *shown = snapshot();
        if (item && shown && shown->simulation().system() == m_searched.lock())
            select(item->data(Qt::UserRole).value<BodyIndex>());
    });
    connect(m_matches, &QListWidget::itemActivated, this, &BodiesPanel::centre);
    connect(&workspace, &Workspace::clicked, this,
            [this](const Pointer &pointer) { this->workspace().attempt([&] { pick(pointer); }); });
}

QLayout *BodiesPanel::createButtons()
{
    m_centre =
        createButton("Centre", "centreOnBody", "Keep the selected body in the middle of the view",
                     [this] { centre(); });
    m_pin =
        createButton("Pin", "pinBody", "Keep its label and its path when another body is selected",
                     [this] { pin(m_pin->isChecked()); });
    m_pin->setCheckable(true);
    m_clear = createButton("Clear", {}, "Select no body", [this] {
        workspace().edit("Select no body",
                         [](Scene &scene) { scene.settings.set(setting::bodiesSelected, {}); });
    });
    auto *classes = new QPushButton("Classes");
    classes->setToolTip("Choose the classes of small bodies that are shown");
    classes->setMenu(createClassMenu());
    for (QPushButton *button : {m_centre, m_pin, m_clear, classes})
        button->setMinimumWidth(48);
    return createRow({m_centre, m_pin, m_clear, classes});
}

QMenu *BodiesPanel::createClassMenu()
{
    auto *menu = new QMenu(this);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        const unsigned shown = bodyStyle().classes;
        const auto add = [&](QMenu *parent, const QString &title, unsigned classes) {
            return parent->addAction(title, this, [this, classes] {
                workspace().edit("Choose classes", [&](Scene &scene) {
                    scene.settings.set(setting::bodiesClasses, Subset(classes));
                });
            });
        };
        qDeleteAll(menu->findChildren<QMenu *>());
        menu->clear();
        add(menu, "All", BodyStyle::allClasses);
        QMenu *only = menu->addMenu("Only");
        menu->addSeparator();
        for (int index = 0; index < OrbitClassCount; ++index) {
            const unsigned bit = 1U << index;
            add(only, orbitClassTitles()[index], bit);
            QAction *toggle = add(menu, orbitClassTitles()[index], shown ^ bit);
            toggle->setCheckable(true);
            toggle->setChecked(shown & bit);
        }
    });
    return menu;
}

void BodiesPanel::showState()
{
    if (snapshot() && snapshot()->simulation().system() != m_searched.lock())
        search(false);
    const std::optional<BodyIndex> body = selected();
    m_centre->setEnabled(body.has_value());
    m_pin->setEnabled(body.has_value());
    m_pin->setChecked(body && std::ranges::count(pinned(), *body) > 0);
    m_clear->setEnabled(body.has_value());
    m_name->setText(body ? snapshot()->system().nameOf(*body)
                         : "Search for a body, or click one in the view.");
    QFont nameFont = font();
    nameFont.setBold(body.has_value());
    m_name->setFont(nameFont);

    m_facts->setRowCount(0);
    const QList<BodyFact> facts =
        body ? skyFactsOf(workspace().scene(), *snapshot(), *body) + factsOf(*snapshot(), *body)
             : QList<BodyFact>();
    m_facts->setRowCount(static_cast<int>(facts.size()));
    for (int row = 0; row < facts.size(); ++row) {
        m_facts->setItem(row, 0, new QTableWidgetItem(facts[row].name));
        m_facts->setItem(row, 1, new QTableWidgetItem(facts[row].value));
    }
}

void BodiesPanel::search(bool selectsFirst)
{
    constexpr std::size_t mostMatches = 200;
    const QString query = m_query->text().trimmed();
    m_matches->setVisible(!query.isEmpty());
    if (query.isEmpty() || !snapshot())
        return;
    const auto system = snapshot()->simulation().system();
    m_searched.reset();
    m_matches->clear();
    m_searched = system;
    workspace().compute(
        "Searching", [=](Task &) { return system->search(query, mostMatches); },
        [this, system, selectsFirst](const std::vector<BodyIndex> &found) {
            for (const BodyIndex body : found) {
                auto *item = new QListWidgetItem(system->nameOf(body), m_matches);
                item->setData(Qt::UserRole, QVariant::fromValue(body));
            }
            if (found.empty())
                (new QListWidgetItem("No body has this name", m_matches))->setFlags({});
            else if (selectsFirst)
                m_matches->setCurrentRow(0);
        });
}

void BodiesPanel::select(BodyIndex body)
{
    workspace().edit("Select a body", [&](Scene &scene) {
        scene.settings.set(setting::bodiesSelected, snapshot()->system().queryFor(body));
    });
    refresh();
}

void BodiesPanel::pick(const Pointer &pointer)
{
    if (!snapshot())
        return;
    std::optional<BodyIndex> body =
        pickBody(*pointer.drawn, *snapshot(), bodyStyle(), pointer.position);
    if (!body)
        body = pickInSky(*workspace().models().orbitDevice(), *pointer.drawn, *snapshot(),
                         workspace().scene().settings[setting::skyLimit], pointer.position);
    if (body)
        select(*body);
}

void BodiesPanel::centre()
{
    if (!selected())
        return;
    Camera camera = workspace().scene().view(workspace().orbitView()).camera;
    camera.target = workspace().scene().settings[setting::bodiesSelected].value();
    camera.mode = CameraMode::Orbit;
    camera.offsetMetres = {};
    camera.place = {};
    if (const std::shared_ptr<const DrawnView> &drawn = workspace().drawn(workspace().orbitView());
        drawn && !pinned().empty())
        camera.distanceKm = drawn->stage.anchor.fitDistanceMetres / 1000;
    workspace().setActiveView(workspace().orbitView());
    workspace().flyTo(workspace().orbitView(), camera);
}

std::vector<BodyIndex> BodiesPanel::pinned() const
{
    QStringList shownByTheView;
    return pinnedBodies(snapshot()->system(), workspace().scene().settings, shownByTheView);
}

void BodiesPanel::pin(bool isPinned)
{
    const std::optional<BodyIndex> body = selected();
    const std::shared_ptr<const DrawnView> drawn = workspace().drawn(workspace().orbitView());
    if (!body || !drawn)
        return;
    std::vector<BodyIndex> bodies = pinned();
    std::erase(bodies, *body);
    if (isPinned)
        bodies.push_back(*body);
    workspace().edit(isPinned ? "Pin a body" : "Unpin a body", [&](Scene &scene) {
        scene.settings.set(setting::bodiesPinned, pinnedText(snapshot()->system(), bodies));
        // A camera that the user has zoomed stays where it is.
        if (Camera &camera = scene.view(workspace().orbitView()).camera; camera.zoom != 1)
            camera.distanceKm = drawn->stage.anchor.fitDistanceMetres / 1000;
    });
}

} // namespace

Panel bodiesPanel()
{
    return {"bodies",
            "Bodies",
            Qt::RightDockWidgetArea,
            30,
            createPanel<BodiesPanel>,
            [](const Workspace &workspace) {
                return workspace.scene().viewOf(ViewKind::Orbits).isOpen;
            }};
}

} // namespace tellurion
