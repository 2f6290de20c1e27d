#include "ui/menus.h"

#include "core/settings/layer_settings.h"
#include "ui/docks.h"
#include "ui/panels/drawing_tool.h"
#include "ui/views/journeys.h"
#include "ui/views/scene_view.h"
#include "ui/views/view_area.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/saving.h"
#include "ui/window/documents.h"
#include "ui/window/export_dialog.h"
#include "ui/window/help.h"
#include "ui/window/search.h"
#include "ui/window/theme.h"
#include "ui/window/time_bar.h"

#include <QApplication>
#include <QFileDialog>
#include <QKeyEvent>
#include <QMenuBar>
#include <QToolBar>

namespace tellurion {
namespace {

/// Text fields on X11 would take Ctrl+K and Ctrl+E for themselves, as Emacs does.
class ShortcutKeeper : public QObject {
public:
    explicit ShortcutKeeper(QObject &parent) : QObject(&parent) { qApp->installEventFilter(this); }

protected:
    bool eventFilter(QObject *, QEvent *event) override
    {
        if (event->type() != QEvent::ShortcutOverride)
            return false;
        const QKeyCombination keys = static_cast<QKeyEvent *>(event)->keyCombination();
        return keys.keyboardModifiers() == Qt::ControlModifier
               && (keys.key() == Qt::Key_K || keys.key() == Qt::Key_E || keys.key() == Qt::Key_B);
    }
};

class MenuBuilder : MenuTargets {
public:
    MenuBuilder(QMainWindow &window, const MenuTargets &targets)
        : MenuTargets(targets), m_window(window), m_bar(*window.addToolBar("Tools"))
    {
        m_bar.setObjectName("toolBar");
        m_bar.setIconSize({18, 18});
        m_bar.setMovable(false);
        addFile(*window.menuBar()->addMenu("&File"));
        addEdit(*window.menuBar()->addMenu("&Edit"));
        addView(*window.menuBar()->addMenu("&View"));
        addAnalyse(*window.menuBar()->addMenu("&Analyse"));
        window.menuBar()->addMenu("&Time")->addActions(timeBar.clockActions());
        fillHelpMenu(*window.menuBar()->addMenu("&Help"), workspace);
        auto *gap = new QWidget;
        gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        m_bar.addWidget(gap);
        pin(window.findChild<QAction *>("search"), "Search (Ctrl+K)");
    }

private:
    /// `name` is that of the object. Its function must not need this builder.
    static QAction *add(QMenu &menu, const QString &name, const QString &text,
                        const QKeySequence &keys, const std::function<void()> &run)
    {
        QAction *action = menu.addAction(text, keys, &menu, run);
        action->setObjectName(name);
        return action;
    }

    /// With the icon of its name, or with `label`.
    void pin(QAction *action, const QString &label = {})
    {
        if (label.isEmpty())
            action->setIcon(lineIcon(action->objectName()));
        else
            action->setIconText(label);
        if (!action->shortcut().isEmpty())
            action->setToolTip(QString("%1 (%2)").arg(
                action->toolTip(), action->shortcut().toString(QKeySequence::NativeText)));
        m_bar.addAction(action);
    }

    void addFile(QMenu &menu)
    {
        Documents *files = &documents;
        const auto pixels = [&views = views, &workspace = workspace] {
            return views.view(workspace.activeView()).size() * views.devicePixelRatioF();
        };
        add(menu, "new", "&New", QKeySequence::New, [=] { files->startEmpty(); });
        pin(add(menu, "open", "&Open…", QKeySequence::Open, [=] { files->askAndOpen(); }));
        add(menu, "openValues", "Open &values to colour the ground…",
            Qt::CTRL | Qt::SHIFT | Qt::Key_O, [=] { files->askAndOpen(Use::Values); });
        add(menu, "openFolder", "Open a &folder of tiles…", {}, [=, &window = m_window] {
            if (const QString path = QFileDialog::getExistingDirectory(
                    &window, "Open a folder of tiles", lastFolder());
                !path.isEmpty())
                files->open({{path}});
        });
        add(menu, "lookInside", "&Look inside a file…", Qt::CTRL | Qt::Key_L,
            [=] { files->askAndLookInside(); });
        QMenu *recent = menu.addMenu("Open &recent");
        QObject::connect(&menu, &QMenu::aboutToShow, recent, [=] {
            recent->clear();
            for (const FileRequest &file : Documents::recentFiles())
                recent->addAction(QString(file.argument).replace('&', "&&"), files,
                                  [=] { files->open({file}); });
            recent->setEnabled(!recent->isEmpty());
        });
        QMenu *samples = menu.addMenu("Open sa&mple");
        for (const auto &[text, name] :
             {std::pair("&Jacksboro fault", "sample:jacksboro"),
              {"&Earth", "sample:earth"},
              {"&Solar system", "sample:solar-system"},
              {"2024 &YR4, with its uncertainty", "sample:2024-yr4"},
              {"A &glacier through time (synthetic)", "sample:glacier-series"}})
            samples->addAction(text, files,
                               [files, file = FileRequest{name}] { files->open({file}); });
        menu.addSeparator();
        pin(add(menu, "save", "&Save session", QKeySequence::Save, [=] { files->save(); }));
        add(menu, "saveAs", "Save session &as…", Qt::CTRL | Qt::SHIFT | Qt::Key_S,
            [=] { files->saveAs(Embedding::Small); });
        add(menu, "saveEmbedded", "Save with all &data embedded…", {},
            [=] { files->saveAs(Embedding::All); });
        menu.addSeparator();
        pin(add(menu, "export", "&Export picture or film…", Qt::CTRL | Qt::Key_E,
                [=, &workspace = workspace, &window = m_window] {
                    ExportDialog(workspace, pixels(), false, &window).exec();
                }));
        add(menu, "copy", "&Copy frame", Qt::CTRL | Qt::SHIFT | Qt::Key_C,
            [=, &workspace = workspace] { copyFrame(workspace, pixels()); });
        menu.addSeparator();
        add(menu, "quit", "&Quit", Qt::CTRL | Qt::Key_Q, [&window = m_window] { window.close(); });
        m_bar.addSeparator();
    }

    void addEdit(QMenu &menu)
    {
        for (const bool undoes : {true, false}) {
            QAction *action = undoes ? workspace.history().createUndoAction(&menu, "&Undo")
                                     : workspace.history().createRedoAction(&menu, "&Redo");
            action->setObjectName(undoes ? "undo" : "redo");
            action->setShortcuts(undoes ? QKeySequence::Undo : QKeySequence::Redo);
            action->setIcon(lineIcon(action->objectName()));
            menu.addAction(action);
            m_bar.addAction(action);
        }
        add(menu, "search", "&Search…", Qt::CTRL | Qt::Key_K,
            [&workspace = workspace, &window = m_window] { Search(workspace, window).exec(); });
        m_bar.addSeparator();
    }

    void addView(QMenu &menu)
    {
        Workspace *own = &workspace;
        for (const ViewKind kind : {ViewKind::Terrain, ViewKind::Orbits}) {
            const bool isTerrain = kind == ViewKind::Terrain;
            QAction *toggle = add(
                menu, isTerrain ? "terrain" : "orbits", isTerrain ? "&Terrain view" : "&Orbit view",
                Qt::CTRL | (isTerrain ? Qt::Key_1 : Qt::Key_2), [=] {
                    const View &view = own->scene().viewOf(kind, own->activeView());
                    view.id == own->activeView()
                            && std::ranges::count(own->scene().views, true, &View::isOpen) > 1
                        ? closeView(*own, view.id)
                        : own->setActiveView(view.id);
                    Q_EMIT own->activeViewChanged();
                });
            follow(*toggle, [=] { return own->scene().viewOf(kind).isOpen; });
            pin(toggle);
        }
        const auto isMap = [=] {
            return own->scene().viewOf(ViewKind::Terrain, own->activeView()).camera.mode
                   == CameraMode::Map;
        };
        QAction *map = add(menu, "map", "&Map", Qt::CTRL | Qt::Key_M, [=] {
            own->setActiveView(own->scene().viewOf(ViewKind::Terrain, own->activeView()).id);
            own->set(setting::cameraMode.key, isMap() ? "orbit" : "map");
        });
        follow(*map, isMap);
        pin(map);
        pin(add(menu, "home", "&Reset camera", Qt::Key_Home,
                [=] { flyHome(*own, own->activeView()); }));
        pin(add(menu, "split", "&Split view", Qt::CTRL | Qt::Key_Backslash,
                [=] { splitView(*own, own->activeView()); }));
        const auto isLinked = [=] { return own->scene().view(own->activeView()).isLinked; };
        follow(*add(menu, "link", "Lin&k its camera", {},
                    [=] { linkView(*own, own->activeView(), !isLinked()); }),
               isLinked);
        const auto isSwiped = [=] {
            return own->scene().view(own->activeView()).settings[setting::viewSwipe].has_value();
        };
        QAction *swipe = add(menu, "swipe", "S&wipe the top layer", {},
                             [=] { own->set("view.swipe", isSwiped() ? "off" : "0.5"); });
        follow(*swipe, isSwiped);
        pin(swipe);
        add(menu, "closeView", "&Close view", Qt::CTRL | Qt::Key_W,
            [=] { closeView(*own, own->activeView()); });
        add(menu, "nextView", "&Next view", Qt::Key_F6, [=, &views = views] {
            const std::vector<View> &all = own->scene().views;
            const int next =
                std::ranges::min(all, {}, [&](const View &view) {
                    return std::tuple(!view.isOpen, view.id <= own->activeView(), view.id);
                }).id;
            own->setActiveView(next);
            views.view(next).setFocus();
        });
        pin(add(menu, "viewpoint", "Add a view&point", Qt::CTRL | Qt::Key_B, [=, &docks = docks] {
            addViewpoint(*own);
            docks.show("film");
        }));
        for (int i = 0; i < 9; ++i)
            m_window.addAction({}, QKeySequence(QString("Alt+%1").arg(i + 1)), [=] {
                if (i < std::ssize(own->scene().viewpoints))
                    flyToViewpoint(*own, Viewpoint(own->scene().viewpoints[i]));
            });
        m_bar.addSeparator();
        menu.addSeparator();
        docks.addTogglesTo(menu);
        add(menu, "resetLayout", "Reset &layout", {}, [&docks = docks] { docks.reset(); });
        menu.addSeparator();
        QAction *light = add(menu, "lightTheme", "Light t&heme", {}, [] {
            applyTheme(storedTheme() == Theme::Dark ? Theme::Light : Theme::Dark);
        });
        light->setCheckable(true);
        light->setChecked(storedTheme() == Theme::Light);
        add(menu, "fullScreen", "&Full screen", Qt::Key_F11, [&window = m_window] {
            window.setWindowState(window.windowState() ^ Qt::WindowFullScreen);
        });
    }

    void addAnalyse(QMenu &menu)
    {
        const QList<std::pair<QString, QString>> pinned{
            {"at", "Probe"},          {"profile", "Profile"}, {"difference", "Compare"},
            {"viewshed", "Viewshed"}, {"sun_hours", "Sun"},   {"site", "Site"},
            {"risk", "Risk"}};
        std::vector<const Operation *> operations = allOperations();
        const auto isOfGround = [](const Operation *one) {
            return !one->parameters().front().takes.contains("bodies");
        };
        std::ranges::sort(operations, {}, [&](const Operation *one) {
            return std::pair(!isOfGround(one), one->declaration.label);
        });
        for (const Operation *operation : operations) {
            const Operation::Declaration &declared = operation->declaration;
            if (!declared.isRecipe)
                continue;
            const ViewKind kind = isOfGround(operation) ? ViewKind::Terrain : ViewKind::Orbits;
            QAction *action = add(menu, declared.name, declared.label, {},
                                  [&workspace = workspace, &declared, kind] {
                                      if (kind == ViewKind::Orbits)
                                          workspace.setActiveView(workspace.orbitView());
                                      workspace.addResult(declared.name);
                                  });
            action->setToolTip(declared.summary);
            const auto enable = [&workspace = workspace, action, kind] {
                action->setEnabled(workspace.scene().hasContent(kind));
            };
            QObject::connect(&workspace, &Workspace::sceneChanged, action, enable);
            enable();
        }
        for (const auto &[name, label] : pinned)
            pin(menu.findChild<QAction *>(name), label);
        m_bar.addSeparator();
        menu.addSeparator();
        const qsizetype before = m_bar.actions().size();
        new DrawingTool(workspace, m_bar);
        menu.addActions(m_bar.actions().mid(before));
    }

    /// Keeps an action checked while something holds.
    void follow(QAction &action, const std::function<bool()> &isOn)
    {
        action.setCheckable(true);
        action.setChecked(isOn());
        for (const auto signal : {&Workspace::sceneChanged, &Workspace::activeViewChanged})
            QObject::connect(&workspace, signal, &action,
                             [&action, isOn] { action.setChecked(isOn()); });
    }

    QMainWindow &m_window;
    QToolBar &m_bar;
};

} // namespace

void addMenus(QMainWindow &window, const MenuTargets &targets)
{
    MenuBuilder(window, targets);
    new ShortcutKeeper(window);
}

} // namespace tellurion
