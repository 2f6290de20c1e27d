#include "core/io/hdf5/hdf5.h"
#include "tests/support/exploradores.h"
#include "tests/support/made_terrain.h"
#include "tests/ui/window_driver.h"
#include "ui/render/analysis/mark_painting.h"
#include "ui/render/renderer.h"
#include "ui/widgets/plot.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDateEdit>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QPushButton>
#include <QStandardPaths>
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
        const std::shared_ptr<const DrawnView> drawn = m_driver->workspace().drawn(TerrainView);
        return projectMark(drawn->projection, drawn->stage.terrains.at(0),
                           {0, point, before(point)})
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

    void exportBy(const QString &button, const QString &name)
    {
        WindowDriver::answerFileDialog(path(name), [&] { click(button); });
        QVERIFY(m_driver->settle());
    }

    /// Saves the session, and opens it in a new window.
    void reopen(const QString &name)
    {
        WindowDriver::answerFileDialog(path(name), [&] { m_driver->trigger("saveAs"); });
        QVERIFY(m_driver->settle());
        const Measurements saved = measurements();
        QCOMPARE(m_driver->failures(), QStringList());
        m_driver.reset();
        m_driver = std::make_unique<WindowDriver>();
        m_driver->open({path(name)});
        QVERIFY(measurements() == saved);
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
        m_driver->panel("profile");
        QVERIFY(m_driver->settle());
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

    void aSitesReportIsMadeKeptAndExported()
    {
        const QString crs = describeCrs("+proj=stere +lat_0=-90 +R=1737400").value().wkt;
        writeMadeTerrain(path("pole.h5"), projected(metreGrid(101, 76, 40, 40), crs), before);
        open({path("pole.h5")});
        showPage(4);
        for (const auto &[box, text] : {std::pair{"siteMast", "10"}, {"siteStep", "2"}}) {
            auto *spin = m_driver->find<QDoubleSpinBox>(box);
            spin->selectAll();
            QTest::keyClicks(spin, text);
            QTest::keyClick(spin, Qt::Key_Return);
        }
        m_driver->find<QDateEdit>("siteFrom")->setDate({2026, 12, 1});
        m_driver->find<QDateEdit>("siteTo")->setDate({2026, 12, 30});
        click("sitePlace");
        QTest::mouseClick(m_driver->view(TerrainView), Qt::LeftButton, {}, onScreen({3300, 1500}));
        click("siteSwitch");
        m_driver->panel("site");
        QVERIFY(m_driver->settle());
        QTRY_VERIFY(!label("siteReport").isEmpty());
        const QString report = label("siteReport");
        VERIFY_CONTAINS(report, "Earth: visible");
        const MapPoint mast = measurements().site.point.value();
        VERIFY_NEAR(mast.x, 3300, 40);

        reopen("site.tellurion");
        showPage(4);
        m_driver->panel("site");
        QTRY_COMPARE(label("siteReport"), report);
        QCOMPARE(m_driver->find<Plot>("siteSkyline")->data().series.size(), 3);

        // The cone is the skyline's highest point, and hides the low summer Sun for as long as the
        // Sun takes to pass its foot.
        const double distance = std::hypot(mast.x - 1500, mast.y - 1500);
        exportBy("siteExportSkyline", "ridge.csv");
        double highest = -90;
        for (const QByteArray &line : readFile(path("ridge.csv")).trimmed().split('\n').mid(1))
            highest = std::max(highest, line.split(',')[1].toDouble());
        VERIFY_NEAR(highest, glm::degrees(std::atan(590 / distance)), 1);
        exportBy("siteExportTimeline", "dates.csv");
        const QByteArrayList rows = readFile(path("dates.csv")).trimmed().split('\n').mid(1);
        QCOMPARE(rows.size(), 2 * 349);
        const double lit =
            double(std::ranges::count_if(
                rows,
                [](const QByteArray &row) { return row.startsWith("Sun,") && row.endsWith(",1"); }))
            / 349;
        VERIFY_NEAR(lit, 1 - std::asin(1130 / distance) / std::numbers::pi, 0.03);
        VERIFY_CONTAINS(report, QString("Sun: visible %1%").arg(100 * lit, 0, 'f', 1));
        exportBy("siteExportSkyline", "skyline.pdf");
        QVERIFY(readFile(path("skyline.pdf")).startsWith("%PDF"));
        exportBy("siteExportTimeline", "timeline.png");
        QVERIFY(!QImage(path("timeline.png")).isNull());

        const auto mappedAtMast = [&](const QString &name) {
            exportBy("siteExport", name);
            return hdf5::readArray<float>(
                       hdf5::open(hdf5::openFile(path(name)), "visible_fraction"), 1 << 20)
                .at(std::lround(75 - mast.y / 40) * 101 + std::lround(mast.x / 40));
        };
        VERIFY_NEAR(mappedAtMast("sun.h5"), lit, 0.01);
        QTest::keyClick(m_driver->find<QComboBox>("siteBody"), Qt::Key_Down);
        QVERIFY(m_driver->settle());
        VERIFY_NEAR(mappedAtMast("earth.h5"),
                    report.section("Earth: visible ", 1).section('%', 0, 0).toDouble() / 100, 0.01);
    }

    void exploradoresIsAlignedAndMeasuredInsideItsOutlines()
    {
        REQUIRE_TEST_DATA();
        if (QStandardPaths::findExecutable("gdal_rasterize").isEmpty())
            SKIP_FOR_TOOL("needs gdal-bin");
        QVERIFY(writeLaterExploradores(path("later.tif")));
        open({dataPath("terrain/exploradores_aster.tif"), path("later.tif"),
              dataPath("terrain/exploradores_rgi.gpkg")});
        showPage(1);
        QTest::keyClick(m_driver->find<QComboBox>("differenceInside"), Qt::Key_Down);
        QTest::keyClick(m_driver->find<QCheckBox>("differenceAlign"), Qt::Key_Space);
        click("differenceSwitch");
        QVERIFY(m_driver->settle());

        reopen("glacier.tellurion");
        showPage(1);
        QTRY_VERIFY(label("differenceStatus").contains("Moved"));
        const QStringList words = label("differenceStatus").section("Moved ", 1).split(' ');
        VERIFY_NEAR(words[0].toDouble(), -11, 0.5);
        VERIFY_NEAR(words[3].toDouble(), 7, 0.5);
        VERIFY_NEAR(words[7].toDouble(), -2.5, 0.5);
        exportBy("differenceVolumes", "volumes.csv");
        double volume = 0;
        double area = 0;
        for (const QByteArray &line : readFile(path("volumes.csv")).trimmed().split('\n').mid(1)) {
            const QByteArrayList cells = line.split(',');
            volume += cells[cells.size() - 5].toDouble();
            area += cells[cells.size() - 3].toDouble();
        }
        VERIFY_NEAR(volume / area, -20, 0.5);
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
