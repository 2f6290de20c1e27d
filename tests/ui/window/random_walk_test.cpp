#include "tests/support/made_terrain.h"
#include "tests/ui/window_driver.h"
#include "ui/window/documents.h"

#include <QAction>
#include <QDockWidget>
#include <QTemporaryDir>

#include <random>

using namespace tellurion;
using namespace tellurion::test;

/// TELLURION_WALK_STEPS makes it longer, as for a run under a sanitizer.
class RandomWalkTest : public QObject {
    Q_OBJECT

    auto any(const auto &list) { return list[m_random() % std::size(list)]; }

    void step(WindowDriver &driver, const QStringList &files)
    {
        static const QStringList actions{
            "undo",        "undo",      "undo",        "redo",        "split",
            "closeView",   "link",      "map",         "home",        "swipe",
            "nextView",    "viewpoint", "removeLayer", "removeLayer", "raiseLayer",
            "difference",  "derive",    "viewshed",    "profile",     "closeViewpoint",
            "timingsDock", "filmDock",  "resetLayout", "lightTheme"};
        static const QStringList settings{"terrain.exaggeration=3", "terrain.contours=auto",
                                          "terrain.color_by=slope", "camera.zoom=2",
                                          "camera.mode=ground",     "view.title=A"};
        Workspace &workspace = driver.workspace();
        const std::vector<Dataset> &datasets = workspace.scene().datasets;
        const unsigned kind = m_random() % 40;
        if (datasets.empty() || (kind < 2 && datasets.size() < 6)) {
            driver.window().documents().open({{any(files)}});
        } else if (kind < 7) {
            workspace.selectDataset(any(datasets).id);
        } else if (kind < 10) {
            const QString setting = any(settings);
            workspace.set(setting.section('=', 0, 0), setting.section('=', 1));
        } else if (kind < 12) {
            workspace.edit("Limits", [&](Scene &scene) {
                scene.dataset(any(datasets).id)->settings.set("layer.color_range", "2%,98%");
            });
        } else if (kind < 16) {
            QWidget *view = driver.view(workspace.activeView());
            QTest::mousePress(view, Qt::LeftButton, {}, view->rect().center() + QPoint(20, 0));
            QTest::mouseMove(view, view->rect().center() + QPoint(35, 9));
            QTest::mouseRelease(view, Qt::LeftButton, {}, view->rect().center() + QPoint(35, 9));
        } else if (kind == 16) {
            QDockWidget *dock = any(driver.window().findChildren<QDockWidget *>());
            dock->setFloating(!dock->isFloating());
        } else if (kind == 17) {
            using Choice = SharedDevice::TransferChoice;
            workspace.switchDevice(m_random() % 2 ? "cpu" : "auto",
                                   m_random() % 2 ? Choice::Auto : Choice::Staged);
        } else if (auto *action = driver.find<QAction>(any(actions)); action->isVisible()) {
            action->trigger();
        }
    }

    std::mt19937 m_random{24};

private slots:
    void endsWithASessionThatReopensEqual()
    {
        const QTemporaryDir folder;
        QStringList files;
        for (const double wave : {150, 190})
            writeMadeTerrain(files.emplace_back(folder.filePath(QString("%1.h5").arg(wave))),
                             projected(metreGrid(33, 30, 50, 50), "EPSG:3413"),
                             [=](MapPoint p) { return 80 * std::sin(p.x / wave) + p.y / 20; });
        WindowDriver driver;
        driver.window().resize(800, 500);
        int edits = 0;
        const QObject listener;
        connect(&driver.workspace().history(), &QUndoStack::indexChanged, &listener,
                [&] { ++edits; });
        const int steps = std::max(qEnvironmentVariableIntValue("TELLURION_WALK_STEPS"), 200);
        for (int i = 0; i < steps; ++i) {
            step(driver, files);
            // Some actions meet jobs under way, and others their results.
            m_random() % 6 == 0 ? void(driver.settle()) : QTest::qWait(1);
        }
        QVERIFY(driver.settle());
        const QString path = folder.filePath("walk.tellurion");
        driver.saveBy("saveAs", path);
        Scene shown = driver.workspace().scene();
        QVERIFY(edits > steps / 10);
        Task task;
        Scene reopened = loadSession(path, task).scene;
        for (Scene *scene : {&shown, &reopened}) {
            for (Dataset &dataset : scene->datasets)
                dataset = {.id = dataset.id,
                           .name = dataset.name + dataset.kind(),
                           .data = NoData(),
                           .settings = dataset.settings,
                           .recipe = dataset.recipe};
        }
        QVERIFY(reopened.datasets == shown.datasets);
        QVERIFY(reopened.views == shown.views);
        QVERIFY(reopened == shown);
    }
};

REGISTER_TEST(RandomWalkTest)
#include "random_walk_test.moc"
