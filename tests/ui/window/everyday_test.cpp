#include "core/base/atomic_file.h"
#include "core/geodata/vectors.h"
#include "core/io/hdf5/hdf5.h"
#include "tests/support/made_terrain.h"
#include "tests/support/pictures.h"
#include "tests/ui/window_driver.h"
#include "ui/export/film.h"
#include "ui/window/documents.h"
#include "ui/window/theme.h"

#include <QAccessible>
#include <QApplication>
#include <QComboBox>
#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QProcess>
#include <QPushButton>
#include <QStandardPaths>
#include <QStatusBar>
#include <QTableWidget>
#include <QTemporaryDir>
#include <QTreeWidget>

using namespace tellurion;
using namespace tellurion::test;

/// What a user meets in the first hour.
class EverydayTest : public QObject {
    Q_OBJECT

    Workspace &workspace() { return m_driver->workspace(); }
    const Scene &scene() { return workspace().scene(); }

    QStringList layerNames()
    {
        QStringList names;
        for (const Dataset &dataset : scene().datasets)
            names << dataset.name;
        return names;
    }

    QString flatFile(const QString &name, double height)
    {
        const QString path = m_folder.filePath(name + ".h5");
        writeMadeTerrain(path, projected(metreGrid(40, 30, 50, 50), "EPSG:3413"),
                         [=](MapPoint p) { return height + p.x / 1e4; });
        return path;
    }

    void pointAtTheMiddle()
    {
        QWidget *view = m_driver->view(TerrainView);
        QMouseEvent move(QEvent::MouseMove, view->rect().center(),
                         view->mapToGlobal(view->rect().center()), {}, {}, {});
        QApplication::sendEvent(view, &move);
    }

    QStringList shownNotices()
    {
        QStringList texts;
        for (const QWidget *row : m_driver->window().findChildren<QWidget *>("notice")) {
            if (row->isVisible())
                texts << row->findChild<QLabel *>()->text();
        }
        return texts;
    }

    /// Ctrl+K, some words and Enter.
    void search(const QString &words)
    {
        WindowDriver::answerDialog(
            [&](QDialog &dialog) {
                QTest::keyClicks(dialog.findChild<QLineEdit *>(), words);
                QTRY_VERIFY(!workspace().jobs().isBusy());
                QTest::keyClick(dialog.findChild<QLineEdit *>(), Qt::Key_Return);
            },
            [&] { press(Qt::Key_K, Qt::ControlModifier); });
        focusWindow();
        QVERIFY(m_driver->settle());
    }

    void focusWindow()
    {
        m_driver->window().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&m_driver->window()));
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        focusWindow();
        QTest::keyClick(m_driver->window().windowHandle(), key, modifiers);
    }

    static QStringList namelessIn(const QWidget &window)
    {
        QStringList nameless;
        for (QWidget *control : window.findChildren<QWidget *>()) {
            const QWidget *parent = control->parentWidget();
            const bool isPart =
                parent->inherits("QLineEdit") || parent->inherits("QAbstractSpinBox")
                || parent->inherits("QComboBox") || parent->inherits("QComboBoxPrivateContainer");
            if ((control->focusPolicy() & Qt::TabFocus || control->inherits("QToolButton"))
                && !isPart && !control->objectName().startsWith("qt_")
                && !control->inherits("QTableCornerButton") && control->accessibleName().isEmpty()
                && (control->inherits("QComboBox")
                    || QAccessible::queryAccessibleInterface(control)
                           ->text(QAccessible::Name)
                           .isEmpty()))
                nameless << QString("%1 %2 in %3")
                                .arg(control->metaObject()->className(), control->objectName(),
                                     parent->metaObject()->className());
        }
        return nameless;
    }

    std::optional<WindowDriver> m_driver;
    QTemporaryDir m_folder;

private slots:
    void init()
    {
        m_driver.emplace("cpu");
        m_driver->window().resize(1000, 640);
    }

    void cleanup()
    {
        applyTheme(Theme::Dark);
        m_driver.reset();
    }

    void theFirstFileReplacesEditedSamplesAndUndoBringsThemBack()
    {
        m_driver->window().documents().openSamples();
        QTRY_COMPARE_WITH_TIMEOUT(layerNames().size(), 3, 60'000);
        workspace().set("terrain.exaggeration", "4");
        m_driver->open({flatFile("own", 10)});
        QCOMPARE(layerNames(), QStringList("own"));
        QVERIFY(coveredShare(m_driver->view(TerrainView)->grab().toImage()) > 0.15);
        m_driver->trigger("undo");
        QCOMPARE(layerNames().size(), 3);
    }

    void keysRenameAndRemoveALayerAndThatIsUndone()
    {
        m_driver->open({flatFile("own", 10)});
        focusWindow();
        m_driver->find<QTreeWidget>("layerList")->setFocus();
        press(Qt::Key_F2);
        QTest::keyClicks(QApplication::focusWidget(), "mine");
        press(Qt::Key_Return);
        QTRY_COMPARE(layerNames(), QStringList("mine"));
        press(Qt::Key_Delete);
        QCOMPARE(layerNames(), QStringList());
        QCOMPARE(workspace().history().undoText(), "Remove mine");
        press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(layerNames(), QStringList("mine"));
    }

    void oneCorrectionServesAllGridsOfAFile()
    {
        const QString path = m_folder.filePath("plain.h5");
        hdf5::NewFile file(path, "other");
        const std::array<float, 6> heights{1, 2, 3, 4, 5, 6};
        for (const char *name : {"a", "b", "c"})
            hdf5::writeArray(file.root(), name, heights.data(), {2, 3}, "m");
        file.commit();
        m_driver->window().documents().open({{path + ":/a"}, {path + ":/b"}, {path + ":/c"}});
        QVERIFY(m_driver->settle());
        WindowDriver::answerDialog(
            [](QDialog &dialog) {
                dialog.findChild<QLineEdit *>("cell-size")->setText("30");
                dialog.accept();
            },
            [&] {
                m_driver->window().findChildren<QPushButton *>("noticeAction").back()->click();
            });
        QVERIFY(m_driver->settle());
        QCOMPARE(layerNames().size(), 3);
        for (const Dataset &dataset : scene().datasets)
            QCOMPARE(dataset.terrain()->georeference().columnStep.x, 30);
    }

    void theStatusBarNamesWhatIsShownAndForgetsItWithTheScene()
    {
        m_driver->open({flatFile("before", 2900), flatFile("after", 1900)});
        const auto *readout = m_driver->find<QLabel>("pointerReadout");
        workspace().edit("Hide", [](Scene &changed) {
            changed.view(TerrainView).layers.front().isVisible = false;
        });
        QVERIFY(m_driver->settle());
        pointAtTheMiddle();
        QTRY_VERIFY(readout->text().contains("after"));
        QVERIFY2(readout->text().contains(QRegularExpression("1,?900"))
                     && !readout->text().contains("before"),
                 qPrintable(readout->text()));
        workspace().setModified(false);
        m_driver->trigger("new");
        QTRY_COMPARE(readout->text(), "");
    }

    void aRecentFileComesBackAsItWasRead()
    {
        m_driver->window().documents().open({{flatFile("speed", 3), {{"as", "values"}}}});
        QVERIFY(m_driver->settle());
        m_driver->trigger("new");
        m_driver->window().documents().open({Documents::recentFiles().front()});
        QVERIFY(m_driver->settle());
        QCOMPARE(m_driver->dataset("speed").kind(), "values");
    }

    void everyWarningShowsAndAnErrorGoesWithItsCause()
    {
        m_driver->open({flatFile("own", 10)});
        const qsizetype before = shownNotices().size();
        for (const char *text : {"a", "b", "c", "d", "e"})
            workspace().notify({Notice::Kind::Warning, text});
        QCOMPARE(shownNotices().size(), before + 5);
        m_driver->type("terrain.exaggeration", "steep");
        const auto *error = m_driver->find<QLabel>("terrain.exaggerationError");
        QVERIFY(error->isVisible());
        m_driver->type("terrain.exaggeration", "2");
        QVERIFY(!error->isVisible());
    }

    void timingsAreThereWhilePausedAndTheirPartsAddUp()
    {
        m_driver->open({flatFile("own", 10)});
        QTest::qWait(300);
        m_driver->trigger("timingsDock");
        m_driver->trigger("devicesDock");
        QVERIFY(m_driver->settle());
        m_driver->trigger("timingsDock");
        const auto *table = m_driver->find<QTableWidget>("timingTable");
        QTRY_VERIFY(!table->visibleRegion().isEmpty() && table->rowCount() > 5);
        m_driver->click("compareDevices");
        QVERIFY(table->columnCount() > 2);
        QVERIFY(table->horizontalHeaderItem(2)->text().endsWith("flight"));
        for (int column = 1; column < table->columnCount(); ++column) {
            double sum = 0;
            for (int row = 3; row < table->rowCount(); ++row)
                sum += table->item(row, column) ? table->item(row, column)->text().toDouble() : 0;
            VERIFY_NEAR(sum, table->item(2, column)->text().toDouble(), 0.005 * table->rowCount());
        }
    }

    void aLaptopsScreenHoldsAllAndTheViewsHaveMostOfIt()
    {
        m_driver->window().resize(1366, 728);
        m_driver->open({"sample:glacier-2000"});
        m_driver->trigger("lightTheme");
        QVERIFY(m_driver->settle());
        QCOMPARE(m_driver->window().size(), QSize(1366, 728));
        const QSize view = m_driver->view(TerrainView)->size();
        QVERIFY(view.width() * view.height() > 0.6 * 1366 * 728);
        for (const QString dock : {"layers", "inspector"})
            QVERIFY(QColor(m_driver->panel(dock)->grab().toImage().pixel(3, 300)).lightness()
                    > 200);
        workspace().setClock({scene().clock.now, 0.00841});
        QCOMPARE(m_driver->find<QComboBox>("speed")->placeholderText(), "12.1 min/s");
    }

    void thePreviewIsTheFigureAndHasTheShapeOfTheView()
    {
        m_driver->open({"sample:glacier-2000"});
        const QString path = m_folder.filePath("figure.png");
        QImage preview;
        WindowDriver::answerDialog(
            [&](QDialog &dialog) {
                dialog.findChild<QLineEdit *>("path")->setText(path);
                dialog.findChild<QSpinBox *>("width")->setValue(800);
                const auto *label = dialog.findChild<QLabel *>("preview");
                QTRY_VERIFY_WITH_TIMEOUT(!label->pixmap().isNull(), 60'000);
                preview = label->pixmap().toImage();
                QCOMPARE(namelessIn(dialog).join("; "), "");
                dialog.accept();
            },
            [&] { m_driver->trigger("export"); });
        QVERIFY(m_driver->settle());
        const QImage figure(path);
        const QSizeF view = m_driver->view(TerrainView)->size();
        VERIFY_NEAR(figure.height(), 800 * view.height() / view.width(), 1.01);
        const auto small = [](const QImage &image) {
            return image.scaled(100, 100, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        };
        VERIFY_BELOW(differingShare(small(figure), small(preview), 24), 0.02);
    }

    void limitsAreDraggedInOneEditFromAClickOnTheColourBar()
    {
        m_driver->open({"sample:glacier-2020", "sample:glacier-speed"});
        workspace().selectDataset(0);
        const int id = m_driver->dataset("speed (synthetic)").id;
        const auto bars = workspace().drawn(TerrainView)->colorBars;
        QCOMPARE(bars.back().second, id);
        QTest::mouseClick(m_driver->view(TerrainView), Qt::LeftButton, {},
                          bars.back().first.center().toPoint());
        QCOMPARE(workspace().selectedDataset(), id);
        QVERIFY(m_driver->settle());
        auto *limits = m_driver->find<QWidget>("limits");
        const int edits = workspace().history().count();
        QTest::mousePress(limits, Qt::LeftButton, {}, {limits->width() - 12, 20});
        QTest::mouseMove(limits, {limits->width() * 3 / 4, 20});
        QTest::mouseRelease(limits, Qt::LeftButton, {}, {limits->width() / 2, 20});
        QCOMPARE(workspace().history().count(), edits + 1);
        // The speeds run from 1 to 161.
        VERIFY_NEAR(scene().dataset(id)->settings[setting::layerColorRange].value().second, 81, 3);
    }

    void aFilmFollowsItsTimeline()
    {
        m_driver->open({flatFile("own", 10)});
        for (const char *zoom : {"1", "2", "4"}) {
            workspace().set("camera.zoom", zoom);
            m_driver->trigger("viewpoint");
        }
        m_driver->trigger("earlierViewpoint");
        m_driver->find<QDoubleSpinBox>("travel")->setValue(0.3);
        m_driver->find<QDoubleSpinBox>("hold")->setValue(0.5);
        QCOMPARE(scene().viewpoints.at(1).camera.zoom, 4);
        Film film{.framesPerSecond = 10, .visitsViewpoints = true};
        film.fitToScene(scene(), false);
        QCOMPARE(film.frames, 38);
        for (const int frame : {3, 7}) {
            const View held = sceneAtFrame(scene(), film, frame).view(TerrainView);
            QVERIFY(held.camera.zoom == 4 && !held.flight);
        }
        workspace().set("camera.zoom", "9");
        m_driver->trigger("playFilm");
        QTRY_VERIFY_WITH_TIMEOUT(!m_driver->find<QAction>("playFilm")->isChecked(), 60'000);
        QCOMPARE(scene().view(TerrainView).camera.zoom, 2);
        QCOMPARE(m_driver->failures(), QStringList());
    }

    void everyCardOpensItsJobAndEveryControlHasAName()
    {
        auto *cards = m_driver->find<QListWidget>("cards");
        QStringList nameless;
        for (int fromEnd = 9; fromEnd > 0; --fromEnd) {
            m_driver->panel("start");
            cards->setCurrentRow(cards->count() - fromEnd);
            Q_EMIT cards->itemClicked(cards->currentItem());
            QVERIFY(m_driver->settle());
            QVERIFY(m_driver->window().documents().showsSamples());
            for (const Dataset &dataset : scene().datasets) {
                if (dataset.recipe)
                    QCOMPARE(workspace().models().results.answer(dataset.id)->failure, "");
            }
            nameless << namelessIn(m_driver->window());
        }
        QCOMPARE(m_driver->failures(), QStringList());
        nameless.removeDuplicates();
        QVERIFY2(nameless.isEmpty(), qPrintable(nameless.join("; ")));
        search("eros");
        VERIFY_CONTAINS(scene().settings.text("bodies.selected"), "Eros");
    }

    void aTrackThroughTheNightLiesOnTheHorizonsGrid()
    {
        if (QStandardPaths::findExecutable("pdftotext").isEmpty())
            SKIP_FOR_TOOL("reading a PDF needs pdftotext");
        m_driver->open({"sample:solar-system"});
        workspace().set("bodies.selected", "Psyche");
        search("950 la palma");
        const QRegularExpression ascension("\\dh");
        for (const bool isWide : {true, false}) {
            workspace().set("camera.field_of_view", isWide ? "70" : "10");
            const QString path = m_folder.filePath(isWide ? "wide.pdf" : "narrow.pdf");
            m_driver->exportView(path, {640, 480});
            QProcess reader;
            reader.start("pdftotext", {path, "-"});
            QVERIFY(reader.waitForFinished());
            const QString text = reader.readAll();
            QVERIFY2(text.contains("alt. ") == isWide && text.contains(ascension) != isWide,
                     qPrintable(text));
        }
    }

    void aMisplacedCornerIsUndone()
    {
        m_driver->open({flatFile("own", 10)});
        m_driver->trigger("drawLine");
        QWidget *view = m_driver->view(TerrainView);
        for (const int right : {-60, 0, 60}) {
            QTest::mouseClick(view, Qt::LeftButton, {}, view->rect().center() + QPoint(right, 20));
            QVERIFY(m_driver->settle());
        }
        m_driver->trigger("undo");
        QCOMPARE(m_driver->dataset("Drawing").as<Vectors>()->points.size(), 2U);
        QTest::mouseClick(view, Qt::LeftButton, {}, view->rect().center() + QPoint(60, -20));
        workspace().setTool(nullptr);
        QCOMPARE(m_driver->dataset("Drawing").as<Vectors>()->points.size(), 3U);
    }

    void aSessionOfFormat2OpensWithAllItsContent()
    {
        const QString path = sourcePath("tests/fixtures/session_format2.tellurion");
        m_driver->open({path});
        Task task;
        const Scene stored = loadSession(path, task).scene;
        QCOMPARE(m_driver->find<QTreeWidget>("layerList")->topLevelItemCount(),
                 std::ssize(stored.datasets) + 1);
        QVERIFY(scene().views == stored.views && scene().viewpoints == stored.viewpoints);
        for (const Dataset &dataset : stored.datasets) {
            m_driver->select(dataset.name);
            if (dataset.recipe)
                QCOMPARE(workspace().models().results.answer(dataset.id)->failure, "");
        }
        QVERIFY(m_driver->panel("layers")->isVisible()
                && m_driver->panel("inspector")->isVisible());
        QCOMPARE(m_driver->failures(), QStringList());
    }

    void keysAloneLeadFromTwoSurveysToAFigureOfTheirChange()
    {
        for (const QString &path : {flatFile("before", 100), flatFile("after", 70)}) {
            WindowDriver::answerFileDialog(path, [&] { press(Qt::Key_O, Qt::ControlModifier); });
            QVERIFY(m_driver->settle());
        }
        press(Qt::Key_Backslash, Qt::ControlModifier);
        QVERIFY(scene().view(workspace().activeView()).isLinked);
        search("compare");
        search("colour range");
        QTest::keyClicks(m_driver->window().focusWidget(), "-40,40");
        press(Qt::Key_Return);
        QCOMPARE(m_driver->dataset("change").settings.text("layer.color_range"), "-40,40");
        const QString path = m_folder.filePath("change.pdf");
        WindowDriver::answerDialog(
            [&](QDialog &dialog) {
                dialog.activateWindow();
                QTRY_VERIFY(dialog.isActiveWindow() && dialog.focusWidget());
                const auto tabTo = [&](const char *name) {
                    for (int i = 0; i < 40 && dialog.focusWidget()->objectName() != name; ++i)
                        QTest::keyClick(dialog.focusWidget(), Qt::Key_Tab);
                    return dialog.focusWidget();
                };
                QTest::keyClick(tabTo("path"), Qt::Key_A, Qt::ControlModifier);
                QTest::keyClicks(dialog.focusWidget(), path);
                QTest::keyClick(tabTo("paperPresets"), Qt::Key_Down);
                QTest::keyClick(tabTo("path"), Qt::Key_Return);
            },
            [&] { press(Qt::Key_E, Qt::ControlModifier); });
        QVERIFY(m_driver->settle());
        // 89 mm are 252 points.
        VERIFY_CONTAINS(QString::fromLatin1(readFile(path)), "/MediaBox [0 0 252");
        QCOMPARE(m_driver->failures(), QStringList());
    }
};

REGISTER_TEST(EverydayTest)
#include "everyday_test.moc"
