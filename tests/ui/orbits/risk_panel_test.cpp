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
            driver.trigger("risk");
            driver.type("risk.clones", "2000");
            driver.type("risk.to", "2033-01-01");

            const auto &table = *driver.find<QTableView>("encounters table");
            QTRY_VERIFY(table.currentIndex().isValid());
            const auto cell = [&](int column) {
                return table.currentIndex().siblingAtColumn(column).data().toString();
            };
            QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                              table.visualRect(table.currentIndex()).center());
            QVERIFY(driver.settle());
            QCOMPARE(cell(0), "Earth");
            VERIFY_CONTAINS(cell(1), "2032-12-22");
            const int impacts = cell(3).toInt();
            VERIFY_NEAR(impacts, 2000 * 0.00947, 3 * std::sqrt(2000 * 0.00947));
            QVERIFY(cell(2).startsWith(QString::number(impacts / 20.0, 'f', 2).left(3)));

            const PlotData &plot = driver.find<Plot>("b-plane plot")->data();
            QCOMPARE(plot.series.at(2).points.size(), impacts);
            // The polar radius is 0.3% less.
            const double discKm = plot.series.at(0).points.front().x();
            for (const QPointF &point : plot.series.at(1).points)
                QVERIFY(std::hypot(point.x(), point.y()) > 0.99 * discKm);
            for (const QPointF &point : plot.series.at(2).points)
                QVERIFY(std::hypot(point.x(), point.y()) < 1.01 * discKm);

            corridor = driver.saveBy("save corridor", folder.filePath("first.geojson"));
            const QJsonArray features = QJsonDocument::fromJson(corridor)["features"].toArray();
            QCOMPARE(features.size(), impacts);
            for (const QJsonValue &feature : features) {
                VERIFY_NEAR(feature["geometry"]["coordinates"][0].toDouble(), -13.5, 90);
                VERIFY_NEAR(feature["geometry"]["coordinates"][1].toDouble(), 13, 15);
            }
            VERIFY_CONTAINS(driver.saveBy("save encounters table", folder.filePath("table.csv")),
                            "probability_low");
            QVERIFY(
                driver.saveBy("save b-plane plot", folder.filePath("plot.pdf")).startsWith("%PDF"));

            const Time middle = workspace.scene().clock.now;
            driver.click("windBack");
            driver.exportView(folder.filePath("pass_%04d.png"), {640, 360}, 2,
                              middle.daysSince(workspace.scene().clock.now));
            const QImage before(folder.filePath("pass_0000.png"));
            const QImage during(folder.filePath("pass_0001.png"));
            QVERIFY(pixelsWhere(during.copy(200, 60, 240, 240), isCorridorRed) > 2 * impacts);
            QVERIFY(pixelsWhere(during.copy(0, 60, 640, 200), isCloneBlue) > 20);
            QVERIFY(!before.isNull() && before != during);

            const DrawnView drawn = *workspace.drawn(OrbitView);
            const auto risk = std::any_cast<Risk>(driver.result("impact risk").result.detail);
            const CorridorMark mark = corridorMarks(risk, drawn.stage, drawn.projection).at(0);
            QTest::mouseClick(driver.view(OrbitView), Qt::LeftButton, {},
                              drawn.projection.project(mark.world)->toPoint());
            QTRY_VERIFY(!workspace.scene().views[OrbitView].flight);
            QVERIFY(driver.settle());
            const MapPoint place =
                std::get<MapPoint>(workspace.scene().views[OrbitView].camera.place);
            VERIFY_NEAR(place.x, mark.impact->entry.longitudeDegrees, 3);
            VERIFY_BELOW(workspace.drawn(OrbitView)->stage.eye.distanceMetres, 4e6);

            driver.trigger("keepCorridor");
            driver.saveBy("saveAs", folder.filePath("yr4.tellurion"));
            QVERIFY(driver.settle());
            QCOMPARE(driver.failures(), QStringList());
        }

        test::WindowDriver driver;
        driver.open({folder.filePath("yr4.tellurion")});
        driver.select("impact risk");
        QCOMPARE(driver.reveal("risk.clones")->findChild<QLineEdit *>()->text(), "2000");
        QCOMPARE(driver.saveBy("save corridor", folder.filePath("again.geojson")), corridor);
        QCOMPARE(qsizetype(driver.workspace().scene().datasets.back().as<Vectors>()->points.size()),
                 QJsonDocument::fromJson(corridor)["features"].toArray().size());
        QCOMPARE(driver.failures(), QStringList());
    }

    void aBodyWithoutACovarianceAndABadDateAreNamed()
    {
        test::WindowDriver driver;
        driver.open({test::sourcePath("examples/bennu.csv"), "sample:2024-yr4"});
        driver.trigger("risk");
        const auto shownText = [&] {
            QString all;
            for (const QLabel *label : driver.panel("inspector")->findChildren<QLabel *>())
                all += label->isVisible() ? label->text() : "";
            return all;
        };
        driver.type("risk.bodies", "Bennu");
        VERIFY_CONTAINS(shownText(), "Bennu (1999 RQ36) has no covariance");
        driver.type("risk.to", "soon");
        VERIFY_CONTAINS(shownText(), "not \"soon\"");
    }
};

REGISTER_TEST(RiskPanelTest)

} // namespace tellurion

#include "risk_panel_test.moc"
