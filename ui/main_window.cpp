#include "ui/main_window.h"

#include "ui/panels/panel.h"
#include "ui/views/journeys.h"
#include "ui/views/scene_view.h"
#include "ui/views/view_area.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/saving.h"
#include "ui/window/documents.h"
#include "ui/window/export_dialog.h"
#include "ui/window/help.h"
#include "ui/window/notice_bar.h"
#include "ui/window/pointer_readout.h"
#include "ui/window/recovery.h"
#include "ui/window/status_bar.h"
#include "ui/window/step_follower.h"
#include "ui/window/theme.h"
#include "ui/window/time_bar.h"
#include "ui/window/viewpoint_menu.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QDropEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QSettings>

namespace tellurion {
namespace {

struct ActionSpec {
    QString name; ///< of the object, and of the icon if it is on the toolbar
    QString text;
    QKeySequence keys;
    std::function<void()> run;
    QToolBar *toolBar = nullptr;
};

QAction *addTo(QMenu &menu, const ActionSpec &spec)
{
    QAction *action = menu.addAction(spec.text, spec.keys, &menu, spec.run);
    action->setObjectName(spec.name);
    if (spec.toolBar) {
        action->setIcon(lineIcon(spec.name));
        action->setToolTip(QString("%1 (%2)").arg(action->iconText(),
                                                  spec.keys.toString(QKeySequence::NativeText)));
        spec.toolBar->addAction(action);
    }
    return action;
}

std::vector<FileRequest> droppedFiles(const QMimeData &data)
{
    std::vector<FileRequest> requests;
    for (const QUrl &url : data.urls()) {
        if (url.isLocalFile() || url.scheme() == "sample")
            requests.push_back({url.isLocalFile() ? url.toLocalFile() : url.toString()});
    }
    return requests;
}

} // namespace

MainWindow::MainWindow(Workspace &workspace) : m_workspace(workspace)
{
    applyTheme(storedTheme());
    setAcceptDrops(true);
    protectInputs(*this, [&workspace] { return filesUnder(workspace.scene()); });
    m_notices = new NoticeBar;
    m_views = new ViewArea(workspace);
    m_timeBar = new TimeBar(workspace);
    auto *status = new StatusBar(workspace);
    status->addWidget(new PointerReadout(workspace), 1);
    setStatusBar(status);
    new StepFollower(workspace, this);
    setCentralWidget(new QWidget);
    auto *layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_notices);
    layout->addWidget(m_views, 1);

    m_documents = new Documents(
        workspace, *this,
        {[this] { return saveState(); },
         [this] { return m_views->view(m_workspace.activeView()).grabFramebuffer(); }});
    m_recovery = std::make_unique<Recovery>(workspace, *m_documents);
    addDocks();
    QToolBar *toolBar = addToolBar("Tools");
    toolBar->setObjectName("toolBar");
    addToolBar(m_timeBar);
    for (QToolBar *bar : {toolBar, static_cast<QToolBar *>(m_timeBar)}) {
        bar->setIconSize({20, 20});
        bar->setMovable(false);
    }
    addFileMenu(*toolBar);
    addViewMenu(*toolBar);
    menuBar()->addMenu("&Time")->addActions(m_timeBar->clockActions());
    fillHelpMenu(*menuBar()->addMenu("&Help"), workspace);

    connect(m_views, &ViewArea::draftChanged, status, &StatusBar::setDraft);
    connect(&workspace, &Workspace::noticed, this, [=, this](const Notice &notice) {
        notice.kind == Notice::Kind::Done ? status->showMessage(notice.text, 8000)
                                          : m_notices->add(notice);
    });
    connect(&workspace, &Workspace::modifiedChanged, this, &MainWindow::showTitle);
    connect(m_documents, &Documents::pathChanged, this, &MainWindow::showTitle);
    connect(m_documents, &Documents::aboutToOpen, m_notices, &NoticeBar::clear);
    connect(m_documents, &Documents::opened, this, [this](const QByteArray &dockLayout) {
        // A session's own layout is as its user left it.
        if (!restoreState(dockLayout))
            followDocks(false);
        m_views->showViewsWithContent();
    });
    showTitle();

    resize(QSize(1500, 940).boundedTo(screen()->availableSize()));
    m_firstLayout = saveState();
    restoreGeometry(QSettings().value("geometry").toByteArray());
    restoreState(QSettings().value("layout").toByteArray());
    followDocks(true);
    connect(&workspace, &Workspace::sceneChanged, this, [this] { followDocks(false); });
    m_views->view(TerrainView).setFocus();
}

MainWindow::~MainWindow() = default;

void MainWindow::addDocks()
{
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    std::vector<Panel> panels = allPanels();
    std::stable_sort(panels.begin(), panels.end(),
                     [](const Panel &a, const Panel &b) { return a.order < b.order; });
    QMap<Qt::DockWidgetArea, QDockWidget *> firstTabs;
    for (const Panel &panel : panels) {
        auto *dock = new QDockWidget(panel.title, this);
        dock->setObjectName(panel.id);
        dock->setWidget(panel.create(m_workspace));
        addDockWidget(panel.area, dock);
        if (panel.isWanted)
            m_occasionalDocks.push_back({dock, panel.isWanted, false});
        if (panel.order < 0)
            resizeDocks({dock}, {190}, Qt::Vertical);
        else if (firstTabs.contains(panel.area))
            tabifyDockWidget(firstTabs[panel.area], dock);
        else
            firstTabs.insert(panel.area, dock);
    }
    for (const auto &[area, dock] : firstTabs.asKeyValueRange()) {
        dock->raise();
        resizeDocks({dock}, {area == Qt::BottomDockWidgetArea ? 200 : 660}, Qt::Vertical);
        if (area != Qt::BottomDockWidgetArea)
            resizeDocks({dock}, {330}, Qt::Horizontal);
    }
}

void MainWindow::followDocks(bool isAfresh)
{
    // Of several that come together, the first ends up in front.
    for (auto one = m_occasionalDocks.rbegin(); one != m_occasionalDocks.rend(); ++one) {
        const bool isWanted = one->isWanted(m_workspace.scene());
        if (std::exchange(one->wasWanted, isWanted) == isWanted && !isAfresh)
            continue;
        one->dock->setVisible(isWanted);
        if (isWanted && dockWidgetArea(one->dock) == Qt::BottomDockWidgetArea)
            one->dock->raise();
    }
}

void MainWindow::addMapToggle(QMenu &menu, QToolBar &toolBar)
{
    const auto isOn = [this] {
        return m_workspace.scene().views[TerrainView].camera.mode == CameraMode::Map;
    };
    QAction *map =
        addTo(menu, {"map", "&Map", Qt::CTRL | Qt::Key_M,
                     [=, this] {
                         m_workspace.setActiveView(TerrainView);
                         m_workspace.set(setting::cameraMode.key, isOn() ? "orbit" : "map");
                     },
                     &toolBar});
    map->setCheckable(true);
    connect(&m_workspace, &Workspace::sceneChanged, map, [=] { map->setChecked(isOn()); });
}

void MainWindow::addFileMenu(QToolBar &toolBar)
{
    QMenu &menu = *menuBar()->addMenu("&File");
    addTo(menu, {"new", "&New", QKeySequence::New, [this] { m_documents->startEmpty(); }});
    addTo(menu,
          {"open", "&Open…", QKeySequence::Open, [this] { m_documents->askAndOpen(); }, &toolBar});
    addTo(menu,
          {"openValues", "Open &values to colour the ground…", Qt::CTRL | Qt::SHIFT | Qt::Key_O,
           [this] { m_documents->askAndOpen(Use::Values); }});
    addRecentMenu(menu);
    QMenu *samples = menu.addMenu("Open sa&mple");
    for (const auto &[text, name] : {std::pair("&Jacksboro fault", "sample:jacksboro"),
                                     {"&Earth", "sample:earth"},
                                     {"&Solar system", "sample:solar-system"},
                                     {"2024 &YR4, with its uncertainty", "sample:2024-yr4"}})
        samples->addAction(text, this,
                           [this, file = FileRequest{name}] { m_documents->open({file}); });
    menu.addSeparator();
    addTo(menu,
          {"save", "&Save session", QKeySequence::Save, [this] { m_documents->save(); }, &toolBar});
    addTo(menu, {"saveAs", "Save session &as…", Qt::CTRL | Qt::SHIFT | Qt::Key_S,
                 [this] { m_documents->saveAs(Embedding::Small); }});
    addTo(menu, {"saveEmbedded", "Save with all &data embedded…", {}, [this] {
                     m_documents->saveAs(Embedding::All);
                 }});
    menu.addSeparator();
    addTo(menu, {"export", "&Export picture or film…", Qt::CTRL | Qt::Key_E,
                 [this] { ExportDialog(m_workspace, activeViewPixels(), this).exec(); }, &toolBar});
    addTo(menu, {"copy", "&Copy frame", Qt::CTRL | Qt::SHIFT | Qt::Key_C,
                 [this] { copyFrame(m_workspace, activeViewPixels()); }, &toolBar});
    menu.addSeparator();
    addTo(menu, {"quit", "&Quit", Qt::CTRL | Qt::Key_Q, [this] { close(); }});
    toolBar.addSeparator();
}

void MainWindow::addRecentMenu(QMenu &parent)
{
    QMenu *recent = parent.addMenu("Open &recent");
    connect(&parent, &QMenu::aboutToShow, this, [=, this] {
        recent->clear();
        for (const QString &path : Documents::recentFiles())
            recent->addAction(QString(path).replace('&', "&&"), this,
                              [=, this] { m_documents->open({{path}}); });
        recent->setEnabled(!recent->isEmpty());
    });
}

void MainWindow::addViewMenu(QToolBar &toolBar)
{
    QMenu &menu = *menuBar()->addMenu("&View");
    for (int view = 0; view < ViewCount; ++view) {
        menu.addAction(m_views->toggle(view));
        toolBar.addAction(m_views->toggle(view));
    }
    addMapToggle(menu, toolBar);
    addTo(menu, {"home", "&Reset camera", Qt::Key_Home,
                 [this] { flyHome(m_workspace, m_workspace.activeView()); }, &toolBar});
    menu.addSeparator();
    for (QDockWidget *dock : findChildren<QDockWidget *>()) {
        menu.addAction(dock->toggleViewAction());
        connect(dock->toggleViewAction(), &QAction::triggered, dock, &QWidget::raise);
    }
    addTo(menu, {"resetLayout", "Reset &layout", {}, [this] {
                     restoreState(m_firstLayout);
                     followDocks(true);
                 }});
    menu.addSeparator();
    QAction *light =
        addTo(menu, {"lightTheme", "Light t&heme", {}, [] {
                         applyTheme(storedTheme() == Theme::Dark ? Theme::Light : Theme::Dark);
                     }});
    light->setCheckable(true);
    light->setChecked(storedTheme() == Theme::Light);
    addTo(menu, {"fullScreen", "&Full screen", Qt::Key_F11,
                 [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); }});

    auto *viewpoints = new ViewpointMenu(m_workspace, this);
    menuBar()->addMenu(viewpoints);
    toolBar.addAction(viewpoints->actions().front());
    toolBar.addSeparator();
}

void MainWindow::showTitle()
{
    const QString &path = m_documents->path();
    setWindowTitle((path.isEmpty() ? "Untitled" : QFileInfo(path).fileName()) + "[*] — Tellurion");
    setWindowModified(m_workspace.isModified());
}

QSize MainWindow::activeViewPixels() const
{
    return m_views->view(m_workspace.activeView()).size() * devicePixelRatioF();
}

void MainWindow::closeWhenWritten()
{
    auto *waiter = new QTimer(this);
    connect(waiter, &QTimer::timeout, this, [=, this] {
        if (m_workspace.jobs().writing())
            return;
        waiter->deleteLater();
        waiter->stop();
        close();
    });
    // The window stays, so that the failure can be read.
    connect(&m_workspace.jobs(), &Jobs::failed, waiter, [waiter] { delete waiter; });
    waiter->start(100);
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    if (const std::optional<QString> writing = m_workspace.jobs().writing()) {
        QMessageBox box(QMessageBox::Question, "Tellurion", *writing + " is not finished.",
                        QMessageBox::Cancel, this);
        box.setTextFormat(Qt::PlainText);
        QPushButton *wait = box.addButton("Quit when it is", QMessageBox::AcceptRole);
        const QPushButton *now = box.addButton("Quit now", QMessageBox::DestructiveRole);
        box.setDefaultButton(wait);
        box.exec();
        if (box.clickedButton() == wait)
            closeWhenWritten();
        if (box.clickedButton() != now)
            return event->ignore();
    }
    if (m_workspace.isModified() && !m_mayClose) {
        event->ignore();
        return m_documents->offerToSave([this] {
            m_mayClose = true;
            QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
        });
    }
    QSettings().setValue("geometry", saveGeometry());
    QSettings().setValue("layout", saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event)
{
    if (!droppedFiles(*event->mimeData()).empty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent *event)
{
    m_documents->open(droppedFiles(*event->mimeData()));
}

} // namespace tellurion
