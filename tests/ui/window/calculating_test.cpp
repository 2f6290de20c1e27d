#include "core/geodata/point_set.h"
#include "core/geodata/raster.h"
#include "core/session/datasets.h"
#include "core/settings/layer_settings.h"
#include "tests/support/test.h"
#include "tests/ui/window_driver.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/table_view.h"

#include <QLabel>
#include <QLineEdit>
#include <QTemporaryDir>

using namespace tellurion;
using namespace tellurion::test;

class CalculatingTest : public QObject {
    Q_OBJECT

    static double valueAt(WindowDriver &driver, const QString &layer, GridPoint point)
    {
        const Scene filled =
            driver.workspace().models().results.filledIn(driver.workspace().scene());
        return gridOf(filled.findDataset(layer)->data)->heightAtGrid(point).value_or(NAN);
    }

private slots:
    void aFormulaFollowsItsTypingAndItsStatisticsTheClock()
    {
        WindowDriver driver("cpu");
        driver.open({"sample:glacier-2000", "sample:glacier-series", "sample:glacier-outline"});
        driver.trigger("calc");
        QVERIFY(driver.settle());
        driver.choose("input0", "glacier (synthetic)");
        driver.choose("input1", "2000 (synthetic)");
        auto *field = driver.reveal("calc.formula")->findChild<QLineEdit *>();
        QTest::keyClick(field, Qt::Key_End);
        QTest::keyClicks(field, " - b + ");
        QVERIFY(driver.settle());
        QVERIFY(driver.find<QLabel>("formulaError")->text().contains("at its end"));
        QCOMPARE(valueAt(driver, "formula", {200, 100}), 0);
        QTest::keyClicks(field, "7");
        QVERIFY(driver.settle());
        QCOMPARE(valueAt(driver, "formula", {200, 100}), 7);

        driver.trigger("stats");
        QVERIFY(driver.settle());
        driver.choose("insideInput", "outline (synthetic)");
        QCOMPARE(driver.find<Plot>("means plot")->data().series.at(0).points.size(), 11);
        driver.find<TableView>("statistics table")->chooseRow(10);
        QVERIFY(driver.settle());
        QCOMPARE(driver.workspace().scene().clock.now.toUtcText().left(10), "2020-09-01");
        QCOMPARE(driver.dataset("outline (synthetic)").settings[setting::layerHighlight], 1);
        QVERIFY(valueAt(driver, "formula", {200, 100}) < -5);
        QCOMPARE(driver.failures(), QStringList());
    }

    void outlinesAreColouredByTheirResult()
    {
        WindowDriver driver("cpu");
        driver.open({"sample:glacier-2000", "sample:glacier-2020", "sample:glacier-outline"});
        driver.trigger("difference");
        QVERIFY(driver.settle());
        driver.choose("insideInput", "outline (synthetic)");
        driver.type("difference.years", "20");
        driver.trigger("colorBy mass_m_we_per_year");
        QVERIFY(driver.settle());
        QCOMPARE(driver.workspace().drawn(0)->meaningOfAuto(
                     "layer.title", driver.dataset("outline (synthetic)").id),
                 "Mass (m w.e./yr)");
        QCOMPARE(driver.failures(), QStringList());
        QCOMPARE(driver.shownNotices(), "");
    }

    void filesOfOneNameAreToldApart()
    {
        WindowDriver driver("cpu");
        const QTemporaryDir earlier;
        const QTemporaryDir later;
        QStringList files{earlier.filePath("dem.asc"), later.filePath("dem.asc")};
        for (const QString &file : files)
            QVERIFY(QFile::copy(sourcePath("tests/fixtures/formats/ascii_grid.asc"), file));
        driver.open(files);
        QCOMPARE(driver.dataset("dem").source.argument, files[0]);
        QCOMPARE(driver.dataset("dem 2").source.argument, files[1]);
    }

    void pointsNeedNoTerrainAndArePicked()
    {
        const QTemporaryDir folder;
        QFile file(folder.filePath("a.xyz"));
        QVERIFY(file.open(QIODevice::WriteOnly));
        file.write("500000 5000000 10\n500900 5000130 30\n500370 5000800 20\n500411 5000377 "
                   "25\n500013 5000555 12\n");
        file.close();
        WindowDriver driver("cpu");
        driver.open({file.fileName()});
        QWidget *view = driver.view(0);
        const QPointF pixel =
            driver.workspace().drawn(0)->projection.project({500411, 5000377, 25}).value();
        // The real cursor is shared with the other tests on this display.
        QMouseEvent move(QEvent::MouseMove, pixel, pixel, Qt::NoButton, Qt::NoButton, {});
        QCoreApplication::sendEvent(view, &move);
        QTRY_VERIFY(driver.find<QLabel>("pointerReadout")->text().contains("z of point 3: 25 m"));
        driver.trigger("grid");
        QVERIFY(driver.settle());
        QCOMPARE(gridOf(driver.result("grid of points").data)->maxMetres(), 30);
        QCOMPARE(driver.failures(), QStringList());
    }
};

REGISTER_TEST(CalculatingTest)
#include "calculating_test.moc"
