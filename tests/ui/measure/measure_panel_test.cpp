#include "core/io/hdf5/hdf5.h"
#include "tests/support/exploradores.h"
#include "tests/support/files.h"
#include "tests/support/made_terrain.h"
#include "tests/ui/window_driver.h"
#include "ui/render/analysis/mark_painting.h"
#include "ui/render/renderer.h"
#include "ui/widgets/plot.h"

#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QStandardPaths>

#include <numbers>

using namespace tellurion;
using namespace tellurion::test;

/// Drives analyses with the mouse, on a cone that loses its top and gains a heap.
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

    QString label(const QString &name) { return m_driver->find<QLabel>(name)->text(); }

    void start(const QString &operation)
    {
        m_driver->trigger(operation);
        QVERIFY(m_driver->settle());
    }

    double figure(const QString &result, const QString &key)
    {
        const Report &figures = m_driver->result(result).result.figures;
        return std::ranges::find(figures, key, &Report::value_type::first)->second.toDouble();
    }

    void open(const QStringList &files)
    {
        m_driver->open(files);
        // They take most of a frame that is drawn on the CPU.
        m_driver->workspace().set("view.antialiasing", "off", TerrainView);
        m_driver->workspace().set("terrain.shadows", "off");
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

    QByteArray saveBy(const QString &action, const QString &name)
    {
        return m_driver->saveBy(action, path(name));
    }

    /// Saves the session, and opens it in a new window.
    void reopen(const QString &name)
    {
        WindowDriver::answerFileDialog(path(name), [&] { m_driver->trigger("saveAs"); });
        QVERIFY(m_driver->settle());
        const auto recipes = [&] {
            std::vector<std::optional<Recipe>> all;
            for (const Dataset &dataset : m_driver->workspace().scene().datasets)
                all.push_back(dataset.recipe);
            return all;
        };
        const auto saved = recipes();
        QCOMPARE(m_driver->failures(), QStringList());
        m_driver.reset();
        m_driver = std::make_unique<WindowDriver>();
        m_driver->open({path(name)});
        QVERIFY(recipes() == saved);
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
        start("difference");
        VERIFY_NEAR(figure("change", "gain_m3") / 1e9, std::numbers::pi * 0.4 * 0.4 * 0.15 / 3,
                    1e-4);
        VERIFY_NEAR(figure("change", "loss_m3") / 1e9, std::numbers::pi * 0.6 * 0.6 * 0.3 / 3,
                    2e-4);
        VERIFY_CONTAINS(label("resultSummary"), "Net -0.08");
        QVERIFY(!m_driver->find<Plot>("histogram plot")->data().series.isEmpty());
        saveBy("save_output", "change.h5");
        const std::vector<float> change = hdf5::readArray<float>(
            hdf5::open(hdf5::openFile(path("change.h5")), "difference"), 1 << 20);
        QCOMPARE(change.at(75 * 201 + 75), -300.0F);

        m_driver->select("before");
        start("profile");
        drag({200, 1000}, {3800, 1000});
        QVERIFY(!m_driver->workspace().tool());
        QCOMPARE(m_driver->workspace().history().undoText(), "Move Line");
        m_driver->choose("againstInput", "after");
        QTRY_COMPARE(m_driver->find<Plot>("profile plot")->data().series.size(), 2);
        const QByteArrayList lines =
            saveBy("save profile table", "profile.csv").trimmed().split('\n');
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
        start("viewshed");
        QWidget *view = m_driver->view(TerrainView);
        const auto visibleArea = [&] {
            m_driver->settle();
            return figure("viewshed", "visible_area_m2");
        };
        QTest::mousePress(view, Qt::LeftButton, {}, onScreen({1400, 700}));
        QTest::mouseMove(view, onScreen({1500, 800}));
        const double besideTheCone = visibleArea();
        QTRY_VERIFY2(label("pointerReadout").contains("viewshed: Visible"),
                     qPrintable(label("pointerReadout")));
        VERIFY_NEAR(label("pointerReadout").section("before: ", 1).section(' ', 0, 0).toDouble(),
                    350, 10);
        QTest::mouseMove(view, onScreen({3600, 600}));
        QVERIFY(visibleArea() != besideTheCone);
        VERIFY_NEAR(
            m_driver->dataset("viewshed").recipe->arguments["at"].section(',', 0, 0).toDouble(),
            3600, 30);
        QTest::mouseRelease(view, Qt::LeftButton, {}, onScreen({3600, 600}));

        m_driver->type("viewshed.observer_height", "5000");
        QCOMPARE(visibleArea(), 201 * 151 * 400.0);
        QVERIFY(m_driver->workspace().switchDevice("cpu", SharedDevice::TransferChoice::Staged));
        QCOMPARE(visibleArea(), 201 * 151 * 400.0);
        QTRY_VERIFY(label("recipeFigures").endsWith("Visible fraction: 1"));
    }

    void aSitesReportIsMadeKeptAndExported()
    {
        const QString crs = describeCrs("+proj=stere +lat_0=-90 +R=1737400").value().wkt;
        writeMadeTerrain(path("pole.h5"), projected(metreGrid(101, 76, 40, 40), crs), before);
        open({path("pole.h5")});
        start("site");
        QTest::mouseClick(m_driver->view(TerrainView), Qt::LeftButton, {}, onScreen({3300, 1500}));
        const auto fill = [&](const QString &operation) {
            m_driver->type(operation + ".observer_height", "10");
            m_driver->type(operation + ".every", "2h");
            m_driver->type(operation + ".from", "2026-12-01");
            m_driver->type(operation + ".to", "2026-12-30");
        };
        fill("site");
        const QString report = label("resultSummary");
        VERIFY_CONTAINS(report, "Earth: visible");
        const QStringList place = m_driver->dataset("site").recipe->arguments["at"].split(',');
        const MapPoint mast{place[0].toDouble(), place[1].toDouble()};
        VERIFY_NEAR(mast.x, 3300, 40);

        reopen("site.tellurion");
        QTRY_COMPARE(label("resultSummary"), report);
        QCOMPARE(m_driver->find<Plot>("skyline plot")->data().series.size(), 3);

        // The cone is the skyline's highest point, and hides the low summer Sun for as long as the
        // Sun takes to pass its foot.
        const double distance = std::hypot(mast.x - 1500, mast.y - 1500);
        saveBy("save skyline table", "ridge.csv");
        double highest = -90;
        for (const QByteArray &line : readFile(path("ridge.csv")).trimmed().split('\n').mid(1))
            highest = std::max(highest, line.split(',')[1].toDouble());
        VERIFY_NEAR(highest, glm::degrees(std::atan(590 / distance)), 1);
        saveBy("save timeline table", "dates.csv");
        const QByteArrayList rows = readFile(path("dates.csv")).trimmed().split('\n').mid(1);
        QCOMPARE(rows.size(), 2 * 349);
        const double lit =
            double(std::ranges::count_if(
                rows,
                [](const QByteArray &row) { return row.startsWith("Sun,") && row.endsWith(",1"); }))
            / 349;
        VERIFY_NEAR(lit, 1 - std::asin(1130 / distance) / std::numbers::pi, 0.03);
        VERIFY_CONTAINS(report, QString("Sun: visible %1%").arg(100 * lit, 0, 'f', 1));
        saveBy("save skyline plot", "skyline.pdf");
        QVERIFY(readFile(path("skyline.pdf")).startsWith("%PDF"));
        saveBy("save timeline plot", "timeline.png");
        QVERIFY(!QImage(path("timeline.png")).isNull());

        start("visibility");
        fill("visibility");
        const auto mappedAtMast = [&](const QString &name) {
            saveBy("save_output", name);
            return hdf5::readArray<float>(
                       hdf5::open(hdf5::openFile(path(name)), "visible_fraction"), 1 << 20)
                .at(std::lround(75 - mast.y / 40) * 101 + std::lround(mast.x / 40));
        };
        VERIFY_NEAR(mappedAtMast("sun.h5"), lit, 0.01);
        m_driver->type("visibility.body", "Earth");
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
        const QString outlines = m_driver->workspace().scene().datasets.back().name;
        start("difference");
        m_driver->choose("insideInput", outlines);
        QVERIFY(m_driver->settle());
        VERIFY_CONTAINS(m_driver->shownNotices(), "look like a shift");
        QTest::keyClick(m_driver->reveal("difference.align")->findChild<QCheckBox *>(),
                        Qt::Key_Space);
        QVERIFY(m_driver->settle());
        QVERIFY(!m_driver->shownNotices().contains("look like a shift"));

        reopen("glacier.tellurion");
        m_driver->select("change");
        const QStringList words = label("resultSummary").section("Moved ", 1).split(' ');
        VERIFY_NEAR(words[0].toDouble(), -11, 0.5);
        VERIFY_NEAR(words[3].toDouble(), 7, 0.5);
        VERIFY_NEAR(words[7].toDouble(), -2.5, 0.5);
        saveBy("save features table", "volumes.csv");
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
        start("sun_hours");
        VERIFY_CONTAINS(label("recipeStatus"), "has no CRS");
        QVERIFY(!m_driver->find<QWidget>("saveResult")->isEnabled());
        m_driver->select("before");
        m_driver->trigger("removeLayer");
        m_driver->select("sun hours");
        QVERIFY(m_driver->dataset("sun hours").recipe->inputs.isEmpty());
        m_driver->trigger("undo");
        QVERIFY(m_driver->settle());
        VERIFY_CONTAINS(label("recipeStatus"), "has no CRS");
    }

    /// tests/example declares it, and no other file names it.
    void aNewOperationHasAFormAndAPlaceInSessions()
    {
        open({path("before.h5")});
        start("relief");
        QCOMPARE(label("recipeFigures"), "Relief (m): 600");
        m_driver->type("relief.base_level", "-50");
        reopen("relief.tellurion");
        m_driver->select("relief");
        QCOMPARE(m_driver->reveal("relief.base_level")->findChild<QLineEdit *>()->text(), "-50");
        QCOMPARE(label("recipeFigures"), "Relief (m): 750");
    }

    void resultsLiveTogetherAndOnlyWhatChangedIsComputedAgain()
    {
        writeMadeTerrain(path("tilted.h5"), metreGrid(201, 151, 20, 20),
                         [](MapPoint p) { return before(p) + p.x / 10; });
        writeMadeTerrain(path("steep.h5"), metreGrid(201, 151, 20, 20),
                         [](MapPoint p) { return before(p) + p.x; });
        open({path("before.h5"), path("steep.h5"), path("tilted.h5"), path("after.h5")});
        start("difference");
        m_driver->select("tilted");
        start("difference");
        start("derive");
        m_driver->select("before");
        start("viewshed");
        m_driver->type("viewshed.at", "3000,500");
        reopen("four.tellurion");
        const QStringList names{"change", "change 2", "slope", "viewshed"};
        const auto answers = [&] {
            QList<std::shared_ptr<const Results::Answer>> all;
            for (const QString &name : names)
                all << m_driver->workspace().models().results.currentAnswer(
                    m_driver->dataset(name).id);
            return all;
        };
        VERIFY_NEAR(figure("slope", "mean"), glm::degrees(std::atan(0.1)), 1e-3);

        const auto first = answers();
        m_driver->select("change 2");
        m_driver->choose("againstInput", "steep");
        m_driver->type("layer.opacity", "0.5");
        m_driver->workspace().set("camera.zoom", "1.1");
        QVERIFY(m_driver->settle());
        VERIFY_NEAR(figure("slope", "mean"), 45, 1e-3);
        for (int i = 0; i < names.size(); ++i)
            QCOMPARE(answers()[i] != first[i], i == 1 || i == 2);

        const ProgramResult run =
            runProgram({"render", path("four.tellurion"), "-o", path("four.pdf"), "--size",
                        "160x120mm", "--dpi", "60"});
        QVERIFY2(run.status == 0, qPrintable(run.errors));
        if (QStandardPaths::findExecutable("pdftotext").isEmpty())
            SKIP_FOR_TOOL("needs poppler-utils");
        const QString text = outputOf("pdftotext", {path("four.pdf"), "-"});
        for (const char *part : {"after minus before", "tilted minus before", "Slope", "Visible"})
            VERIFY_CONTAINS(text, part);
    }
};

REGISTER_TEST(MeasurePanelTest)
#include "measure_panel_test.moc"
