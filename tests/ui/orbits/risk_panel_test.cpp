#include "core/geodata/vectors.h"
#include "tests/ui/window_driver.h"
#include "ui/render/orbits/risk_view.h"
#include "ui/widgets/plot.h"

#include <QAbstractButton>
#include <QAction>
#include <QJsonArray>
#include <QLabel>
#include <QLineEdit>
#include <QTableWidget>
#include <QTemporaryDir>

namespace tellurion {
namespace {

void clickAndSettle(test::WindowDriver &driver, const QString &button)
{
    QTRY_VERIFY(driver.find<QAbstractButton>(button)->isEnabled());
    QTest::mouseClick(driver.find<QAbstractButton>(button), Qt::LeftButton);
    QVERIFY(driver.settle());
}

void typeInto(test::WindowDriver &driver, const QString &field, const QString &text)
{
    driver.find<QLineEdit>(field)->selectAll();
    QTest::keyClicks(driver.find<QLineEdit>(field), text);
}

QByteArray savedBy(test::WindowDriver &driver, const QString &action, const QString &path)
{
    test::WindowDriver::answerFileDialog(path, [&] { driver.trigger(action); });
    return test::readFile(path);
}

int pixelsWhere(const QImage &image, bool (*holds)(QRgb))
{
    int count = 0;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x)
            count += holds(image.pixel(x, y));
    }
    return count;
}

bool isCorridorRed(QRgb color)
{
    return qRed(color) > 240 && qGreen(color) < 70 && qBlue(color) < 60;
}

bool isCloneBlue(QRgb color)
{
    return qRed(color) < 150 && qGreen(color) > 170 && qBlue(color) > 200;
}

} // namespace

class RiskPanelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    // By ASSIST, 0.947% of this orbit's clones strike on 2032-12-22, from 100° W to 73° E.
    void goesFromTheFileToTheCorridorAndReopensTheSession()
    {
        const QTemporaryDir folder;
        QByteArray corridor;
        {
            test::WindowDriver driver;
            Workspace &workspace = driver.workspace();
            driver.open({test::sourcePath("examples/2024-yr4.ke1")});
            driver.panel("risk");
            typeInto(driver, "risk_clones", "2000");
            typeInto(driver, "risk_to", "2033-01-01");
            clickAndSettle(driver, "assessRisk");

            const auto &table = *driver.find<QTableWidget>("riskTable");
            QTRY_VERIFY(table.currentRow() >= 0);
            QVERIFY(driver.settle());
            const auto cell = [&](int column) {
                return table.item(table.currentRow(), column)->text();
            };
            QCOMPARE(cell(0), "Earth");
            VERIFY_CONTAINS(cell(1), "2032-12-22");
            const int impacts = cell(3).toInt();
            VERIFY_NEAR(impacts, 2000 * 0.00947, 3 * std::sqrt(2000 * 0.00947));
            QVERIFY(cell(2).startsWith(QString::number(impacts / 20.0, 'f', 2).left(3)));

            const PlotData &plot = driver.find<Plot>("bPlane")->data();
            QCOMPARE(plot.series.at(2).points.size(), impacts);
            // The polar radius is 0.3% less.
            const double discKm = plot.series.at(0).points.front().x();
            for (const QPointF &point : plot.series.at(1).points)
                QVERIFY(std::hypot(point.x(), point.y()) > 0.99 * discKm);
            for (const QPointF &point : plot.series.at(2).points)
                QVERIFY(std::hypot(point.x(), point.y()) < 1.01 * discKm);

            corridor = savedBy(driver, "saveCorridor", folder.filePath("first.geojson"));
            const QJsonArray features = QJsonDocument::fromJson(corridor)["features"].toArray();
            QCOMPARE(features.size(), impacts);
            for (const QJsonValue &feature : features) {
                VERIFY_NEAR(feature["geometry"]["coordinates"][0].toDouble(), -13.5, 90);
                VERIFY_NEAR(feature["geometry"]["coordinates"][1].toDouble(), 13, 15);
            }
            VERIFY_CONTAINS(savedBy(driver, "saveRiskTable", folder.filePath("table.csv")),
                            "probability_low");
            QVERIFY(
                savedBy(driver, "saveRiskPlot", folder.filePath("plot.pdf")).startsWith("%PDF"));

            const Time middle = workspace.scene().clock.now;
            clickAndSettle(driver, "windBackRisk");
            driver.exportView(folder.filePath("pass_%04d.png"), {640, 360}, 2,
                              middle.daysSince(workspace.scene().clock.now));
            const QImage before(folder.filePath("pass_0000.png"));
            const QImage during(folder.filePath("pass_0001.png"));
            QVERIFY(pixelsWhere(during.copy(200, 60, 240, 240), isCorridorRed) > 2 * impacts);
            QVERIFY(pixelsWhere(during.copy(0, 60, 640, 200), isCloneBlue) > 20);
            QVERIFY(!before.isNull() && before != during);

            const DrawnView drawn = *workspace.drawn(OrbitView);
            const auto answer = workspace.model<RiskModel>().answer();
            const CorridorMark mark =
                corridorMarks(*answer->result, drawn.stage, drawn.projection).at(0);
            QTest::mouseClick(driver.view(OrbitView), Qt::LeftButton, {},
                              drawn.projection.project(mark.world)->toPoint());
            QTRY_VERIFY(!workspace.scene().views[OrbitView].flight);
            QVERIFY(driver.settle());
            const MapPoint place =
                std::get<MapPoint>(workspace.scene().views[OrbitView].camera.place);
            VERIFY_NEAR(place.x, mark.impact->entry.longitudeDegrees, 3);
            VERIFY_BELOW(workspace.drawn(OrbitView)->stage.eye.distanceMetres, 4e6);

            driver.trigger("keepCorridor");
            savedBy(driver, "saveAs", folder.filePath("yr4.tellurion"));
            QVERIFY(driver.settle());
            QCOMPARE(driver.failures(), QStringList());
        }

        test::WindowDriver driver;
        driver.open({folder.filePath("yr4.tellurion")});
        driver.panel("risk");
        QTRY_VERIFY_WITH_TIMEOUT(driver.find<QTableWidget>("riskTable")->currentRow() >= 0,
                                 120'000);
        QCOMPARE(driver.find<QLineEdit>("risk_clones")->text(), "2000");
        QCOMPARE(savedBy(driver, "saveCorridor", folder.filePath("again.geojson")), corridor);
        QCOMPARE(qsizetype(driver.workspace().scene().datasets.back().as<Vectors>()->points.size()),
                 QJsonDocument::fromJson(corridor)["features"].toArray().size());
        QCOMPARE(driver.failures(), QStringList());
    }

    void aBodyWithoutACovarianceAndABadDateAreNamed()
    {
        test::WindowDriver driver;
        driver.open({test::sourcePath("examples/bennu.csv"), "sample:2024-yr4"});
        driver.panel("risk");
        driver.workspace().set("bodies.selected", "Bennu");
        typeInto(driver, "risk_clones", "1");
        QTRY_VERIFY(driver.find<QAbstractButton>("assessRisk")->text().contains("101955"));
        clickAndSettle(driver, "assessRisk");
        VERIFY_CONTAINS(driver.failures().join(' '), "Bennu (1999 RQ36) has no covariance");

        driver.workspace().set("bodies.selected", "2024 YR4");
        typeInto(driver, "risk_to", "soon");
        clickAndSettle(driver, "assessRisk");
        QTRY_VERIFY(driver.find<QLabel>("riskSummary")->text().contains("not \"soon\""));
    }
};

REGISTER_TEST(RiskPanelTest)

} // namespace tellurion

#include "risk_panel_test.moc"
