#include "core/io/hdf5.h"
#include "tests/support/made_terrain.h"
#include "tests/ui/window_driver.h"
#include "ui/render/analysis/mark_painting.h"
#include "ui/render/renderer.h"
#include "ui/widgets/plot.h"

#include <QDoubleSpinBox>
#include <QLabel>
#include <QPushButton>
#include <QTabBar>
#include <QTabWidget>
#include <QTreeWidget>

#include <numbers>

using namespace tellurion;
using namespace tellurion::test;

/// Drives the Measure dock with the mouse, on a cone that loses its top and gains a heap.
class MeasurePanelTest : public QObject {
    Q_OBJECT

    static double cone(MapPoint p, MapPoint apex, double height, double radius)
    {
        return height * std::max(0.0, 1 - std::hypot(p.x - apex.x, p.y - apex.y) / radius);
    }
    static double before(MapPoint p) { return 100 + cone(p, {1500, 1500}, 600, 1200); }
    static double after(MapPoint p)
    {
        return std::min(before(p), 400.0) + cone(p, {3300, 1500}, 150, 400);
    }

    QString path(const QString &name) const { return m_folder.filePath(name); }

    void click(const QString &button)
    {
        QTest::mouseClick(m_driver->find<QPushButton>(button), Qt::LeftButton);
    }
    QString label(const QString &name) { return m_driver->find<QLabel>(name)->text(); }
    const Measurements &measurements() { return m_driver->workspace().scene().measurements; }

    void open(const QStringList &files)
    {
        m_driver->open(files);
        // They take most of a frame that is drawn on the CPU.
        m_driver->workspace().set("view.antialiasing", "off", TerrainView);
        m_driver->workspace().set("terrain.shadows", "off");
    }

    void showPage(int index)
    {
        m_driver->panel("measure");
        QTabBar *tabs = m_driver->find<QTabWidget>("measurePages")->tabBar();
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
        QVERIFY(m_driver->settle());
    }

    /// Where the view shows a place of the earlier terrain.
    QPoint onScreen(MapPoint point) const
    {
        const std::shared_ptr<const Shot> shot = m_driver->workspace().shot(TerrainView);
        return projectMark(shot->projection, shot->stage.terrains.at(0), {0, point, before(point)})
            .value()
            .toPoint();
    }

    void drag(MapPoint from, MapPoint to)
    {
        QWidget *view = m_driver->view(TerrainView);
        QTest::mousePress(view, Qt::LeftButton, {}, onScreen(from));
        QTest::mouseMove(view, onScreen(to));
        QTest::mouseRelease(view, Qt::LeftButton, {}, onScreen(to));
        QVERIFY(m_driver->settle());
    }

    QTemporaryDir m_folder;
    std::unique_ptr<WindowDriver> m_driver;

private slots:
    void initTestCase()
    {
        writeMadeTerrain(path("before.h5"), metreGrid(201, 151, 20, 20), before);
        writeMadeTerrain(path("after.h5"), metreGrid(201, 151, 20, 20), after);
    }

    void init() { m_driver = std::make_unique<WindowDriver>(); }

    void cleanup()
    {
        const QStringList failures = m_driver->failures();
        m_driver.reset();
        QCOMPARE(failures, QStringList());
    }

    void twoDemsBecomeVolumesAProfileAndAFigure()
    {
        open({path("before.h5"), path("after.h5")});
        showPage(1);
        click("differenceSwitch");
        QVERIFY(m_driver->settle());
        const QTreeWidgetItem *row =
            m_driver->find<QTreeWidget>("differenceTable")->topLevelItem(0);
        QTRY_VERIFY(row->text(1).endsWith(" km³"));
        VERIFY_NEAR(row->text(1).section(' ', 0, 0).toDouble(),
                    std::numbers::pi * 0.4 * 0.4 * 0.15 / 3, 1e-4);
        VERIFY_NEAR(row->text(2).section(' ', 0, 0).toDouble(),
                    std::numbers::pi * 0.6 * 0.6 * 0.3 / 3, 2e-4);
        QVERIFY(!m_driver->find<Plot>("differenceHistogram")->data().series.isEmpty());
        WindowDriver::answerFileDialog(path("change.h5"), [&] { click("differenceExport"); });
        QVERIFY(m_driver->settle());
        const std::vector<float> change = hdf5::readArray<float>(
            hdf5::open(hdf5::openFile(path("change.h5")), "difference"), 1 << 20);
        QCOMPARE(change.at(75 * 201 + 75), -300.0F);

        showPage(0);
        click("profileDraw");
        drag({200, 1000}, {3800, 1000});
        QVERIFY(!m_driver->workspace().tool());
        QTRY_COMPARE(m_driver->find<Plot>("profilePlot")->data().series.size(), 2);
        WindowDriver::answerFileDialog(path("profile.csv"), [&] { click("profileExport"); });
        const QByteArrayList lines = readFile(path("profile.csv")).trimmed().split('\n');
        QCOMPARE(lines.front(), "distance_m,x,y,height_m,height_m after");
        VERIFY_NEAR(lines.back().split(',')[0].toDouble(), 3600, 40);
        for (const QByteArray &line : lines.mid(1)) {
            const QByteArrayList cells = line.split(',');
            const MapPoint place{cells[1].toDouble(), cells[2].toDouble()};
            VERIFY_NEAR(place.y, 1000, 30);
            VERIFY_NEAR(cells[3].toDouble(), before(place), 3);
            VERIFY_NEAR(cells[4].toDouble(), after(place), 3);
        }

        const QSize size = m_driver->view(TerrainView)->size();
        m_driver->exportView(path("figure.png"), size * 2);
        const QImage figure(path("figure.png"));
        QCOMPARE(figure.size(), size * 2);
        const QColor lost = figure.pixelColor(onScreen({1450, 1400}) * 2);
        const QColor gained = figure.pixelColor(onScreen({3300, 1500}) * 2);
        QVERIFY2(lost.red() > lost.blue() + 30, qPrintable(lost.name()));
        QVERIFY2(gained.blue() > gained.red() + 30, qPrintable(gained.name()));
    }

    void theViewshedFollowsTheObserverWhateverTheExaggeration()
    {
        open({path("before.h5")});
        m_driver->workspace().set("terrain.exaggeration", "2");
        showPage(2);
        click("viewshedPlace");
        QWidget *view = m_driver->view(TerrainView);
        const auto visibleArea = [&] {
            m_driver->settle();
            return m_driver->workspace()
                .models()
                .map.answer()
                ->result.value()
                .viewshed.visibleSquareMetres;
        };
        QTest::mousePress(view, Qt::LeftButton, {}, onScreen({1400, 700}));
        QTest::mouseMove(view, onScreen({1500, 800}));
        const double besideTheCone = visibleArea();
        QTRY_VERIFY2(label("measureGround").contains("slope 26."),
                     qPrintable(label("measureGround")));
        VERIFY_NEAR(label("measureGround").section(' ', 0, 0).toDouble(), 350, 10);
        QTest::mouseMove(view, onScreen({3600, 600}));
        QVERIFY(visibleArea() != besideTheCone);
        VERIFY_NEAR(measurements().observer.point.x, 3600, 30);
        QTest::mouseRelease(view, Qt::LeftButton, {}, onScreen({3600, 600}));

        m_driver->find<QDoubleSpinBox>("viewshedEye")->setValue(5000);
        QCOMPARE(visibleArea(), 201 * 151 * 400.0);
        QVERIFY(m_driver->workspace().switchDevice("cpu", SharedDevice::TransferChoice::Staged));
        QCOMPARE(visibleArea(), 201 * 151 * 400.0);
        QTRY_VERIFY(label("viewshedStatus").contains("(100.0%)"));
    }

    void aMeasurementThatCannotBeMadeSaysWhyInPlace()
    {
        open({path("before.h5")});
        showPage(3);
        click("sunSwitch");
        QTRY_VERIFY(label("sunStatus").contains("has no CRS"));
        QVERIFY(!m_driver->find<QPushButton>("sunExport")->isEnabled());
        m_driver->workspace().edit([](Scene &scene) { scene.remove(scene.datasets.front().id); });
        QVERIFY(m_driver->settle());
        QCOMPARE(measurements().map, Measurements::Map::None);
    }
};

REGISTER_TEST(MeasurePanelTest)
#include "measure_panel_test.moc"
