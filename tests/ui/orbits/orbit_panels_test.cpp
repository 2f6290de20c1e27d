#include "core/base/atomic_file.h"
#include "core/orbits/built_in_bodies.h"
#include "tests/support/catalogues.h"
#include "tests/ui/window_driver.h"
#include "ui/render/orbits/orbit_pass.h"
#include "ui/widgets/plot.h"
#include "ui/workspace/jobs.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QTableWidget>
#include <QTemporaryDir>

namespace tellurion {
namespace {

/// A row of the Minor Planet Center's orbit format, at 2026-01-01.
QByteArray mpcRow(const char *packed, const char *name, const State &state, double degreesAhead = 0)
{
    const Elements elements = elementsFromState(icrfToEcliptic(state), sunGm);
    const auto degrees = [](double radians) { return std::fmod(glm::degrees(radians) + 360, 360); };
    const QString row = QString::asprintf(
        "%-7s 19.09  0.15 K2611 %9.5f  %9.5f  %9.5f  %9.5f  %9.7f %11.8f %11.7f", packed,
        degrees(elements.meanAnomaly(sunGm)) + degreesAhead, degrees(elements.argumentOfPerihelion),
        degrees(elements.node), degrees(elements.inclination), elements.eccentricity,
        degrees(elements.meanMotion(sunGm)), elements.semiMajorAxisAu());
    return (row.leftJustified(166) + QString(name).leftJustified(28) + "20251201\n").toUtf8();
}

/// Apophis, a body a third of a day ahead of it whose name looks like markup, and a belt asteroid.
QString writeMpcFile(const QTemporaryDir &folder)
{
    // NASA/JPL Horizons, solution JPL#220.
    const State apophis{{0.6337626700972959, -0.37410297430167216, -0.12304324956647929},
                        {0.01133680099836021, 0.01728631319534694, 0.006708923261808284}};
    writeFile(
        folder.filePath("NEA.txt"),
        mpcRow("99942", "(99942) Apophis", apophis) + mpcRow("K25X01X", "<b>x</b>", apophis, 0.4)
            + mpcRow("00021", "(21) Lutetia", test::bodyOnOrbit("", 2.435, 0.164, 3.1).state));
    return folder.filePath("NEA.txt");
}

QString cellText(const QTableView &table, int row, int column)
{
    return table.model()->index(row, column).data().toString();
}

void clickRow(QTableView &table, int row)
{
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                      table.visualRect(table.model()->index(row, 0)).center());
}

void press(test::WindowDriver &driver, const QString &button)
{
    QTRY_VERIFY(driver.find<QAbstractButton>(button)->isEnabled());
    QTest::mouseClick(driver.find<QAbstractButton>(button), Qt::LeftButton);
    QVERIFY(driver.settle());
}

QPointF placeInView(const Workspace &workspace, const QString &body)
{
    const DrawnView &drawn = *workspace.drawn(OrbitView);
    const BodyPlaces &places = *drawn.stage.bodies;
    return drawn.projection.project(places.positionAu(places.system->find(body)) * metresPerAu)
        .value_or(QPointF(-1, -1));
}

/// The middle of the pixels that have the full colour of the selection's mark, from the centre.
QPointF selectionIn(const QImage &image)
{
    QPointF sum;
    int count = 0;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            if (image.pixel(x, y) == 0xffffe28a) {
                sum += QPointF(x, y) - QRectF(image.rect()).center();
                ++count;
            }
        }
    }
    return count > 0 ? sum / count : QPointF(qQNaN(), qQNaN());
}

} // namespace

class OrbitPanelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void findsTheClosestApproachAndFilmsIt()
    {
        const QTemporaryDir folder;
        test::WindowDriver driver;
        Workspace &workspace = driver.workspace();
        driver.open({writeMpcFile(folder)});
        driver.panel("approaches");
        driver.find<QComboBox>("approachStart")->setCurrentText("from the clock");
        press(driver, "findApproaches");

        // JPL has 38,011 km at 21:45:04. The format's rounding is worth some hundreds of km.
        auto &table = *driver.find<QTableView>("approachTable");
        QCOMPARE(cellText(table, 0, 0), "(99942) Apophis");
        VERIFY_CONTAINS(cellText(table, 0, 1), "2029-04-13 21:4");
        VERIFY_NEAR(cellText(table, 0, 2).toDouble(), 38'011, 500);
        QCOMPARE(cellText(table, 1, 0), "<b>x</b>");

        test::WindowDriver::answerFileDialog(folder.filePath("found.csv"), [&] {
            QTest::mouseClick(driver.find<QAbstractButton>("saveApproaches"), Qt::LeftButton);
        });
        const QString saved = test::readFile(folder.filePath("found.csv"));
        QVERIFY(saved.startsWith("body,with,jd_tdb,utc,distance_km,speed_km_s,impact"));
        VERIFY_CONTAINS(saved.section('\n', 1, 1), "(99942) Apophis,Earth,2462240.40");

        clickRow(table, 0);
        QVERIFY(driver.settle());
        VERIFY_NEAR(workspace.drawn(OrbitView)->stage.time.julianDate(), 2462240.40709, 0.003);
        QVERIFY(
            driver.view(OrbitView)->rect().contains(placeInView(workspace, "apophis").toPoint()));

        const Time closest = workspace.scene().clock.now;
        press(driver, "windBack");
        const double days = 2 * closest.daysSince(workspace.scene().clock.now);
        QVERIFY(days > 0.05 && days < 0.5);
        driver.exportView(folder.filePath("pass_%04d.png"), {640, 360}, 3, days);
        QList<QPointF> places;
        for (const char *name : {"pass_0000.png", "pass_0001.png", "pass_0002.png"}) {
            const QImage frame(folder.filePath(name));
            QCOMPARE(frame.size(), QSize(640, 360));
            places << selectionIn(frame);
        }
        // Seen from 4.5 least distances away with a field of 40°, one of them is 110 pixels.
        VERIFY_NEAR(std::hypot(places[1].x(), places[1].y()), 110, 3);
        QVERIFY(QLineF(places[0], places[2]).length() > 200);
        QVERIFY(std::hypot(places[0].x(), places[0].y()) > 140);

        QTest::mouseClick(table.horizontalHeader()->viewport(), Qt::LeftButton, {}, {20, 5});
        QVERIFY(cellText(table, 0, 0) < cellText(table, table.model()->rowCount() - 1, 0));
        QCOMPARE(driver.failures(), QStringList());
    }

    void searchesPicksAndCentresOnABody()
    {
        const QTemporaryDir folder;
        test::WindowDriver driver;
        Workspace &workspace = driver.workspace();
        driver.open({writeMpcFile(folder)});
        driver.panel("bodies");
        auto *name = driver.find<QLabel>("bodyName");

        QTest::keyClicks(driver.find<QLineEdit>("bodySearch"), "<B>");
        QTest::keyClick(driver.find<QLineEdit>("bodySearch"), Qt::Key_Return);
        QTRY_COMPARE(name->text(), "<b>x</b>");
        QCOMPARE(name->textFormat(), Qt::PlainText);
        QVERIFY(driver.settle());

        QTest::mouseClick(driver.view(OrbitView), Qt::LeftButton, {},
                          placeInView(workspace, "lutetia").toPoint() + QPoint(3, -2));
        QTRY_COMPARE(name->text(), "(21) Lutetia");
        const auto *facts = driver.find<QTableWidget>("bodyFacts");
        const auto fact = [&](const QString &title) {
            return cellText(*facts, facts->findItems(title, Qt::MatchExactly).at(0)->row(), 1);
        };
        QCOMPARE(fact("Semi-major axis"), "2.435 au");
        QCOMPARE(fact("Inclination"), "3.1000°");

        press(driver, "centreOnBody");
        const QPointF middle = QRectF(driver.view(OrbitView)->rect()).center();
        VERIFY_BELOW(QLineF(placeInView(workspace, "lutetia"), middle).length(), 0.01);

        driver.panel("density");
        QVERIFY(driver.settle());
        const QImage density = driver.find<Plot>("eccentricityDensity")->data().backdrop;
        // From 1.7 to 3.6 au across, and from e = 0.45 down.
        QVERIFY(qAlpha(density.pixel(int((2.435 - 1.7) / 1.9 * density.width()),
                                     int((1 - 0.164 / 0.45) * density.height())))
                > 0);
        QCOMPARE(driver.failures(), QStringList());
    }

    void cancellingALongJumpPutsTheClockBack()
    {
        test::WindowDriver driver("cpu");
        Workspace &workspace = driver.workspace();
        driver.open({"sample:solar-system"});
        const Time start = workspace.scene().clock.now;
        workspace.setClock({*Time::parse("2640-01-01"), 10, false});
        QTRY_VERIFY(workspace.activity() && workspace.activity()->progress.fraction > 0);
        QCOMPARE(workspace.activity()->label, "Going to 2640-01-01");
        QVERIFY(workspace.drawn(OrbitView)->stage.time == start);

        QTRY_VERIFY(driver.find<QAbstractButton>("cancelJob")->isVisible());
        press(driver, "cancelJob");
        QVERIFY(workspace.scene().clock.now == start);
        QVERIFY(workspace.drawn(OrbitView)->stage.time == start);
        QCOMPARE(driver.failures(), QStringList());
    }
};

REGISTER_TEST(OrbitPanelsTest)

} // namespace tellurion

#include "orbit_panels_test.moc"
