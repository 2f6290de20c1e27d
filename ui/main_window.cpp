#include "ui/main_window.h"

#include "ui/docks.h"
#include "ui/menus.h"
#include "ui/views/scene_view.h"
#include "ui/views/view_area.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/saving.h"
#include "ui/window/data_panel.h"
#include "ui/window/documents.h"
#include "ui/window/notice_bar.h"
#include "ui/window/pointer_readout.h"
#include "ui/window/recovery.h"
#include "ui/window/start_panel.h"
#include "ui/window/status_bar.h"
#include "ui/window/step_follower.h"
#include "ui/window/theme.h"
#include "ui/window/time_bar.h"

#include <QDockWidget>
#include <QDropEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QSettings>
#include <QUrlQuery>

namespace tellurion {
namespace {

std::vector<FileRequest> droppedFiles(const QMimeData &data)
{
    std::vector<FileRequest> requests;
    for (const QUrl &url : data.urls()) {
        if (!url.isLocalFile() && url.scheme() != "sample")
            continue;
        requests.push_back({url.isLocalFile() ? url.toLocalFile() : url.toString()});
        // The Data dock's drags carry their options.
        for (const auto &[option, value] : QUrlQuery(url).queryItems(QUrl::FullyDecoded))
            requests.back().overrides[option] = value;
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
    centralWidget()->setLayout(createColumn({m_notices, {m_views, 1}, m_timeBar}, QMargins(), 0));
    m_timeBar->setIconSize({18, 18});

    m_documents = new Documents(
        workspace, *this,
        {[this] { return m_docks->layout(); },
         [this] { return m_views->view(m_workspace.activeView()).grabFramebuffer(); }});
    m_recovery = std::make_unique<Recovery>(workspace, *m_documents);
    m_docks = new Docks(*this, workspace);
    m_docks->add("start", "Start", Qt::BottomDockWidgetArea,
                 new StartPanel(workspace, *m_documents, std::bind_front(&Docks::show, m_docks)),
                 [this] { return m_documents->isAtStart(); });
    m_docks->add("data", "Data", Qt::LeftDockWidgetArea, new DataPanel(workspace, *m_documents), {})
        ->hide();
    addMenus(*this, {workspace, *m_documents, *m_docks, *m_views, *m_timeBar});

    connect(m_views, &ViewArea::draftChanged, status, &StatusBar::setDraft);
    connect(&workspace, &Workspace::noticed, this, [=, this](const Notice &notice) {
        notice.kind == Notice::Kind::Done ? status->showMessage(notice.text, 8000)
                                          : m_notices->add(notice);
    });
    connect(&workspace, &Workspace::retracted, m_notices, &NoticeBar::remove);
    const auto showClock = [this] {
        const Scene &scene = m_workspace.scene();
        m_timeBar->setVisible(scene.viewOf(ViewKind::Orbits).isOpen || !scene.stepDates().empty()
                              || scene.settings[setting::sunMode] == SunMode::Date);
    };
    connect(&workspace, &Workspace::sceneChanged, this, showClock);
    connect(&workspace, &Workspace::modifiedChanged, this, &MainWindow::showTitle);
    connect(m_documents, &Documents::pathChanged, this, &MainWindow::showTitle);
    connect(m_documents, &Documents::aboutToOpen, m_notices, &NoticeBar::clear);
    connect(m_documents, &Documents::opened, m_docks, &Docks::restore);
    showTitle();

    // The title bar comes on top of this, and its height is not known yet.
    const QSize wanted(1500, 940);
    resize(wanted.boundedTo(screen()->availableSize() - QSize(0, 40)));
    if (size() != wanted)
        setWindowState(Qt::WindowMaximized);
    m_docks->settle();
    restoreGeometry(QSettings().value("geometry").toByteArray());
    m_docks->restore(QSettings().value("layout").toByteArray());
    m_views->view(workspace.activeView()).setFocus();
}

MainWindow::~MainWindow() = default;

void MainWindow::showTitle()
{
    const QString &path = m_documents->path();
    setWindowTitle((path.isEmpty() ? "Untitled" : QFileInfo(path).fileName()) + "[*] — Tellurion");
    setWindowModified(m_workspace.isModified());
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
    QSettings().setValue("layout", m_docks->layout());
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
