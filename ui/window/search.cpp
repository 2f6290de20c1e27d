#include "ui/window/search.h"

#include "core/sky/sites.h"
#include "ui/views/journeys.h"
#include "ui/widgets/controls.h"
#include "ui/workspace/style_keys.h"

#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QMainWindow>
#include <QMenu>
#include <QMenuBar>
#include <QPointer>

namespace tellurion {
namespace {

QString searchable(const QString &text)
{
    return text.toLower().replace("colour", "color").replace('_', ' ');
}

} // namespace

Search::Search(Workspace &workspace, QMainWindow &window)
    : QDialog(&window), m_workspace(workspace), m_query(new QLineEdit), m_list(new QListWidget)
{
    setWindowTitle("Search");
    m_query->setAccessibleName("Search");
    m_query->setPlaceholderText("An action, a setting, a layer, a body or an observatory");
    m_list->setAccessibleName("Matches");
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setLayout(createColumn({m_query, m_list}));
    resize(520, 340);

    addActionsOf(*window.menuBar(), {});
    addScene();
    addSettings();
    for (const QString &site : observatoryTitles())
        m_entries.push_back({site, "Observatory", [&workspace, site] {
                                 if (workspace.set("sky.site", site.section(' ', 0, 0)))
                                     standAtSite(workspace);
                             }});
    connect(m_query, &QLineEdit::textChanged, this, &Search::list);
    connect(m_query, &QLineEdit::returnPressed, this, &Search::choose);
    connect(m_list, &QListWidget::itemClicked, this, &Search::choose);
    list({});
}

void Search::addActionsOf(const QWidget &menu, const QString &title)
{
    for (QAction *action : menu.actions()) {
        const QString text = action->text().remove('&');
        const QString keys = action->shortcut().toString(QKeySequence::NativeText);
        if (action->menu())
            addActionsOf(*action->menu(), text);
        else if (action->isEnabled() && action->isVisible() && !text.isEmpty()
                 && action->objectName() != "search")
            m_entries.push_back(
                {text, keys.isEmpty() ? title : title + ", " + keys,
                 [kept = QPointer(action)] { kept ? kept->trigger() : void(); },
                 action->objectName() + ' ' + action->iconText() + ' ' + action->toolTip()});
    }
}

void Search::addScene()
{
    Workspace *own = &m_workspace;
    for (const Dataset &dataset : own->scene().datasets)
        m_entries.push_back({dataset.name, "Layer", [own, id = dataset.id] {
                                 own->reveal(own->scene().dataset(id) ? id : 0, {});
                             }});
    for (const Viewpoint &stop : own->scene().viewpoints)
        m_entries.push_back({stop.name, "Viewpoint", [=] { flyToViewpoint(*own, stop); }});
}

void Search::addSettings()
{
    Workspace *own = &m_workspace;
    const Scene &scene = own->scene();
    QList<int> owners{own->selectedDataset(), 0};
    for (auto dataset = scene.datasets.rbegin(); dataset != scene.datasets.rend(); ++dataset)
        owners << dataset->id;
    QStringList seen;
    for (const int id : std::as_const(owners)) {
        const StyleKeys keys = styleKeysOf(scene, id, own->activeView());
        for (const QString &key : keys.usual + keys.advanced) {
            if (!seen.contains(key))
                m_entries.push_back(
                    {settingSpec(key).label,
                     key + " of " + (scene.dataset(id) ? scene.dataset(id)->name : "the view"),
                     [=] { own->reveal(id, key); }, settingSpec(key).help});
            seen << key;
        }
    }
}

void Search::insertRow(int row, const Entry &entry)
{
    const int chosen = std::max(m_list->currentRow(), 0);
    m_list->insertItem(row, entry.text + "   ·   " + entry.kind);
    m_listed.insert(m_listed.begin() + row, entry.run);
    m_list->setCurrentRow(chosen);
}

void Search::list(const QString &query)
{
    constexpr std::size_t mostListed = 40;
    const QString wanted = searchable(query.simplified());
    std::multimap<int, const Entry *> ranked;
    for (const Entry &entry : m_entries) {
        const auto holds = [&](const QString &text) {
            return std::ranges::all_of(
                wanted.split(' '),
                [all = searchable(text)](const QString &word) { return all.contains(word); });
        };
        const QString text = searchable(entry.text);
        const int rank = text == wanted ? 0 : text.startsWith(wanted) ? 1 : holds(text) ? 2 : 3;
        if (holds(entry.text + ' ' + entry.kind + ' ' + entry.otherWords))
            ranked.emplace(rank + (entry.kind == "Observatory" ? 4 : 0), &entry);
    }
    m_list->clear();
    m_listed.clear();
    for (const auto &[rank, entry] : ranked) {
        if (m_listed.size() < mostListed)
            insertRow(m_list->count(), *entry);
    }
    // Bodies come after what has the words in its own name.
    listBodies(query, std::min(int(std::distance(ranked.begin(), ranked.lower_bound(3))),
                               m_list->count()));
}

void Search::listBodies(const QString &query, int row)
{
    const auto shown = m_workspace.models().orbits.shown();
    if (!shown || query.trimmed().size() < 2)
        return;
    const auto names = std::make_shared<QStringList>();
    const auto find = [=, system = shown->simulation().system()](Task &) {
        for (const BodyIndex body : system->search(query.trimmed(), 8))
            names->prepend(system->nameOf(body));
    };
    m_workspace.run("Searching", find, [=, self = QPointer(this), own = &m_workspace] {
        for (const QString &name : self && self->m_query->text() == query ? *names : QStringList())
            self->insertRow(row, {name, "Body", [=] {
                                      own->setActiveView(own->orbitView());
                                      own->set("bodies.selected", name);
                                  }});
    });
}

void Search::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
        m_list->setCurrentRow(
            std::clamp(m_list->currentRow() + (event->key() == Qt::Key_Up ? -1 : 1), 0,
                       std::max(m_list->count() - 1, 0)));
    else
        QDialog::keyPressEvent(event);
}

void Search::choose()
{
    if (m_list->currentRow() < 0)
        return;
    // Once this has closed, so that what it opens gets the focus.
    QTimer::singleShot(0, parentWidget(), m_listed.at(m_list->currentRow()));
    accept();
}

} // namespace tellurion
