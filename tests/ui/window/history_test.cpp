#include "operations/recipes.h"
#include "tests/support/made_terrain.h"
#include "tests/support/test.h"
#include "ui/workspace/history.h"

#include <random>

using namespace tellurion;

class HistoryTest : public QObject {
    Q_OBJECT

    /// Returns the name of the edit. It may change nothing.
    QString editAtRandom(Scene &scene)
    {
        const auto any = [&](auto &all) -> auto &
        {
            return all[m_random() % all.size()];
        };
        const QString number = QString::number(1 + m_random() % 50);
        const int view = any(scene.views).id;
        switch (scene.datasets.empty() ? 0 : m_random() % 11) {
        case 0:
            scene.add({.name = "dem " + number, .data = m_terrain});
            return "Open";
        case 1:
            scene.remove(any(scene.datasets).id);
            return "Remove";
        case 2:
            addRecipe(scene, m_random() % 2 ? "difference" : "derive", view,
                      any(scene.datasets).id);
            return "Analyse";
        case 3:
            any(scene.datasets).name = number;
            return "Rename";
        case 4:
            any(scene.datasets).settings.set("layer.color_range", "0," + number);
            return "Colour";
        case 5:
            scene.set(view, m_random() % 2 ? "terrain.exaggeration" : "camera.zoom", number);
            return "Set";
        case 6:
            scene.views.size() < 5 ? void(scene.splitView(view)) : scene.closeView(view);
            return "Split";
        case 7:
            for (Layer &layer : scene.view(view).layers)
                layer.isVisible = m_random() % 2;
            return "Show";
        case 8:
            scene.viewpoints.push_back({number, view, scene.view(view).camera, scene.clock.now});
            return "Viewpoint";
        case 9:
            scene.clock.now = Time::fromDays(number.toDouble());
            return "Go";
        default:
            if (std::optional<Recipe> &recipe = any(scene.datasets).recipe)
                recipe->arguments["region"] = "0,0:9," + number;
            return "Recipe";
        }
    }

    std::mt19937 m_random{22};
    std::shared_ptr<const Terrain> m_terrain =
        test::madeTerrain(test::metreGrid(9, 9, 1, 1), [](MapPoint p) { return p.x; });

private slots:
    void randomEditsAreUndoneAndRedone()
    {
        Scene scene;
        History history(scene, [&](Scene restored) { scene = std::move(restored); });
        std::vector<Scene> steps{scene};
        while (steps.size() <= 500) {
            const QString label = editAtRandom(scene);
            if (scene == steps.back())
                continue;
            history.record(label, steps.back(), {});
            QCOMPARE(history.undoText(), label);
            steps.push_back(scene);
        }
        for (int step = 499; step >= 0; --step) {
            history.undo();
            QVERIFY2(scene == steps[step], qPrintable(history.redoText()));
        }
        for (int step = 1; step <= 500; ++step) {
            history.redo();
            QVERIFY2(scene == steps[step], qPrintable(history.undoText()));
        }
        for (const Dataset &dataset : scene.datasets)
            QVERIFY(dataset.recipe || dataset.terrain() == m_terrain);
    }

    void aDragIsOneEditAndLookingAroundIsNone()
    {
        Scene scene;
        History history(scene, [&](Scene restored) { scene = std::move(restored); });
        for (const char *value : {"2", "3", "end", "4"}) {
            const Scene before = scene;
            if (value == std::string("end")) {
                history.endDrag();
                continue;
            }
            scene.set(TerrainView, "terrain.exaggeration", value);
            history.record("Drag", before, "slider");
        }
        QCOMPARE(history.count(), 2);
        scene.view(TerrainView).camera.zoom = 5;
        history.undo();
        QCOMPARE(scene.settings[setting::terrainExaggeration], 3);
        history.undo();
        QVERIFY(scene.settings == Settings());
        QCOMPARE(scene.view(TerrainView).camera.zoom, 5);
    }
};

REGISTER_TEST(HistoryTest)
#include "history_test.moc"
