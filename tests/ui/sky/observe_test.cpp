#include "core/settings/setting_keys.h"
#include "core/sky/figures.h"
#include "core/sky/sky_text.h"
#include "operations/ephemeris.h"
#include "tests/support/devices.h"
#include "tests/support/files.h"
#include "tests/ui/window_driver.h"
#include "ui/export/exporter.h"
#include "ui/panels/orbits/sky_plots.h"
#include "ui/render/gl_context.h"
#include "ui/views/journeys.h"
#include "ui/widgets/table_view.h"

#include <QAbstractButton>
#include <QJsonArray>
#include <QLabel>
#include <QLineEdit>
#include <QTableWidget>

namespace tellurion {
namespace {

/// JPL's orbit of Apophis, solution 220, in the Minor Planet Center's format.
QByteArray apophisAsMpcRow()
{
    return QByteArray("99942   19.09  0.24 K2611 358.42204  126.67332  203.89907    3.34096  "
                      "0.1911599  1.11261116   0.9223741")
               .leftJustified(166)
           + QByteArray("(99942) Apophis").leftJustified(28) + "20251201\n";
}

/// The middle of the light within some pixels of the picture's own, measured from that.
QPointF lightNearMiddle(const QImage &image, int (*channel)(QRgb))
{
    constexpr int reach = 8;
    const QPoint middle(image.width() / 2, image.height() / 2);
    QPointF sum;
    double weight = 0;
    for (int y = -reach; y < reach; ++y) {
        for (int x = -reach; x < reach; ++x) {
            const double light = std::max(channel(image.pixel(middle + QPoint(x, y))) - 60, 0);
            sum += QPointF(x + 0.5, y + 0.5) * light;
            weight += light;
        }
    }
    return weight > 0 ? sum / weight : QPointF(NAN, NAN);
}

void typeInto(test::WindowDriver &driver, const QString &name, const QString &text)
{
    auto *line = driver.find<QLineEdit>(name);
    line->setFocus();
    line->selectAll();
    QTest::keyClicks(line, text);
    QTest::keyClick(line, Qt::Key_Return);
    QVERIFY(driver.settle());
}

void clickButton(test::WindowDriver &driver, const QString &name)
{
    QVERIFY(driver.find<QAbstractButton>(name)->isEnabled());
    QTest::mouseClick(driver.find<QAbstractButton>(name), Qt::LeftButton);
    QVERIFY(driver.settle());
}

} // namespace

class ObserveTest : public QObject {
    Q_OBJECT

    /// From La Palma. A pixel is 3.6 arcseconds, a sixth of the aberration.
    QImage lookAt(Renderer &renderer, Scene scene, double azimuth, double altitude)
    {
        scene.views[OrbitView].camera = {.target = QString("Earth"),
                                         .mode = CameraMode::Ground,
                                         .azimuthDegrees = azimuth,
                                         .elevationDegrees = altitude,
                                         .fieldOfViewDegrees = 0.2,
                                         .place = QString("-17.88,28.76,2340")};
        scene.set(OrbitView, "view.overlays", "off");
        return exportImage(renderer, scene, {.view = OrbitView, .size = {200, 200}}, m_task);
    }

    test::Scratch m_scratch;
    Task m_task;

private Q_SLOTS:
    // The references come from tools/generate_sky_references.py.
    void tenBrightStarsAreWhereSkyfieldHasThem()
    {
        const auto context = GlContext::create(GlContext::Kind::Any);
        StandaloneRenderer renderer(test::openTestDevice("cpu", Precision::Fp64),
                                    SharedDevice::TransferChoice::Auto);
        const QJsonArray stars = QJsonDocument::fromJson(test::readFile(
            test::sourcePath("tests/fixtures/sky_references.json")))["stars"]
                                     .toArray();
        QCOMPARE(stars.size(), 10);
        Scene scene;
        test::Worst worst;
        QMap<QString, QColor> colors;
        for (const QJsonValue &star : stars) {
            scene.clock.now = Time::parse(star["utc"].toString()).value();
            const QImage image =
                lookAt(renderer, scene, star["azimuth"].toDouble(), star["altitude"].toDouble());
            worst.add(QLineF({}, lightNearMiddle(image, qGray)).length());
            colors[star["hip"].toString()] = image.pixelColor(100, 100);
        }
        qInfo() << "largest miss in pixels:" << worst.value();
        VERIFY_BELOW(worst.value(), 1);
        // Betelgeuse and Rigel.
        QVERIFY(colors["27989"].red() > colors["27989"].blue() + 60
                && colors["24436"].blue() > colors["24436"].red());
    }

    void aSmallBodyAboveTheLimitIsDrawnWhereTheEphemerisHasIt_data() { test::addDeviceRows(); }
    void aSmallBodyAboveTheLimitIsDrawnWhereTheEphemerisHasIt()
    {
        const auto context = GlContext::create(GlContext::Kind::Any);
        OPEN_DEVICE(device, Precision::Fp64);
        StandaloneRenderer renderer(device, SharedDevice::TransferChoice::Auto);
        const OpenedBodies input =
            openBodies({{m_scratch.save("NEA.txt", apophisAsMpcRow())}}, m_task);
        Scene scene;
        scene.add({.name = "bodies", .data = input.bodies});
        scene.settings.set("bodies.pinned", "none");
        scene.clock.now = Time::parse("2029-02-11T05:00").value();
        EphemerisRows found;
        EphemerisRun({.input = input, .site = "-17.88,28.76,2340", .from = scene.clock.now}, m_task)
            .run(*device, found, m_task);
        const SkyFigures seen = found.rows.at(0).seen;
        const auto missWith = [&](double limit) {
            scene.settings.set(setting::skyLimit, limit);
            return QLineF({}, lightNearMiddle(lookAt(renderer, scene, seen.azimuthDegrees,
                                                     seen.altitudeDegrees),
                                              qGreen))
                .length();
        };
        VERIFY_BELOW(missWith(seen.magnitude + 0.1), 0.3);
        QVERIFY(std::isnan(missWith(seen.magnitude - 0.1)));
    }

    void findsTheBestHourAndExportsAChart()
    {
        test::WindowDriver driver;
        Workspace &workspace = driver.workspace();
        driver.open({m_scratch.save("NEA.txt", apophisAsMpcRow())});
        workspace.setClock({Time::parse("2029-02-10T18:00").value()});
        driver.panel("bodies");
        typeInto(driver, "bodySearch", "apophis");
        driver.panel("observe");
        typeInto(driver, "observeSite", "C51");
        VERIFY_CONTAINS(driver.failures().join(' '), "WISE is in space");
        typeInto(driver, "observeSite", "950");
        QCOMPARE(driver.find<QTableWidget>("observeTable")->rowCount(), 26);
        const PlotData &plot = driver.find<Plot>("observePlot")->data();
        QCOMPARE(plot.series.size(), 2);
        // By Skyfield, the Sun is 18° below La Palma's horizon from 20:17:58 to 06:33:11.
        QCOMPARE(minuteText(Time::fromDays(plot.spans[0].stretches.value(0).second)),
                 "2029-02-10 20:18");
        QCOMPARE(minuteText(Time::fromDays(plot.spans[0].stretches.value(1).first)),
                 "2029-02-11 06:33");

        clickButton(driver, "observeBest");
        VERIFY_CONTAINS(driver.find<QLabel>("observeVerdict")->text(),
                        "Best at " + minuteText(workspace.scene().clock.now));
        clickButton(driver, "observeStand");
        // It is highest on the meridian, at 90° less its distance in declination from the zenith.
        const Camera camera = workspace.scene().views[OrbitView].camera;
        QMap<QString, QString> facts;
        const auto *table = driver.find<QTableWidget>("bodyFacts");
        for (int row = 0; row < table->rowCount(); ++row)
            facts[table->item(row, 0)->text()] = table->item(row, 1)->text();
        QCOMPARE(facts["Seen from"], "950 La Palma");
        VERIFY_NEAR(camera.azimuthDegrees, 180, 1.5);
        VERIFY_NEAR(camera.elevationDegrees.value_or(NAN),
                    90 - 28.76 + parseDeclination(facts["Dec"]).value_or(NAN), 0.2);
        VERIFY_NEAR(facts["Altitude"].chopped(1).toDouble(), *camera.elevationDegrees, 0.01);

        for (const auto &[button, name] : {std::pair("observeChart", "chart.png"),
                                           {"observeChart", "chart.pdf"},
                                           {"observeSave", "rows.csv"}}) {
            test::WindowDriver::answerFileDialog(m_scratch.path(name), [&, button = button] {
                QTest::mouseClick(driver.find<QAbstractButton>(button), Qt::LeftButton);
            });
            QVERIFY(driver.settle());
        }
        QVERIFY(test::readFile(m_scratch.path("chart.pdf")).startsWith("%PDF"));
        QCOMPARE(test::readFile(m_scratch.path("rows.csv")).count("(99942) Apophis,"), 26);
        const QImage chart(m_scratch.path("chart.png"));
        int trackPixels = 0;
        for (int y = chart.height() * 2 / 5; y < chart.height() * 3 / 5; ++y) {
            for (int x = chart.width() * 2 / 5; x < chart.width() * 3 / 5; ++x)
                trackPixels += chart.pixel(x, y) == 0xffd55e00;
        }
        QVERIFY(trackPixels > 500);

        // A click on its dot selects it again.
        workspace.set("bodies.selected", "none");
        workspace.set("sky.limit", "22");
        QVERIFY(driver.settle());
        QTest::mouseClick(driver.view(OrbitView), Qt::LeftButton, {},
                          driver.view(OrbitView)->rect().center());
        VERIFY_CONTAINS(workspace.scene().settings.text("bodies.selected"), "Apophis");
        QCOMPARE(driver.failures().size(), 1);
    }

    void aClickOnAPassFacesItsHighestPoint()
    {
        test::WindowDriver driver;
        Workspace &workspace = driver.workspace();
        driver.open({m_scratch.save(
            "iss.tle", "1 25544U 98067A   22007.05316887  .00003203  00000+0  64361-4 0  9990\n"
                       "2 25544  51.6446  54.5417 0005459  10.3724  72.6222 15.49876317320191\n")});
        workspace.setClock({Time::parse("2022-01-19T18:00").value()});
        workspace.set("bodies.selected", "25544");
        driver.panel("observe");
        typeInto(driver, "observeSite", "0,51.4769,46");
        clickButton(driver, "observeStand");
        auto *passes = driver.find<TableView>("observePasses");
        QVERIFY(passes->isVisible());
        const std::vector<double> &altitudes = passes->table()["max_altitude_deg"].cells;
        const QModelIndex highest =
            passes->model()->index(int(std::ranges::max_element(altitudes) - altitudes.begin()), 0);
        passes->scrollTo(highest);
        QTest::mouseClick(passes->viewport(), Qt::LeftButton, {},
                          passes->visualRect(highest).center());
        QVERIFY(driver.settle());
        // Skyfield has it there.
        QCOMPARE(workspace.scene().clock.now.toUtcText(), "2022-01-19T21:14:18Z");
        VERIFY_NEAR(workspace.scene().views[OrbitView].camera.elevationDegrees.value_or(NAN), 85.45,
                    0.02);
    }

    void standingOnATerrainGivesItsSkyline()
    {
        test::WindowDriver driver;
        Workspace &workspace = driver.workspace();
        driver.open({"sample:jacksboro", m_scratch.save("NEA.txt", apophisAsMpcRow())});
        workspace.setActiveView(OrbitView);
        workspace.setClock({Time::parse("2026-01-25T23:30").value()});
        workspace.set("bodies.selected", "jupiter");
        QVERIFY(driver.settle());
        QStringList notices;
        connect(&workspace, &Workspace::noticed, this,
                [&](const Notice &notice) { notices << notice.text; });
        standOnGround(workspace, {-84.25, 36.6});
        driver.panel("observe");
        QVERIFY(driver.settle());
        // Skyfield has Jupiter there.
        VERIFY_NEAR(workspace.scene().views[OrbitView].camera.azimuthDegrees, 78.965, 0.002);
        VERIFY_NEAR(workspace.scene().views[OrbitView].camera.elevationDegrees.value_or(NAN),
                    23.996, 0.002);
        VERIFY_CONTAINS(notices.join(' '), "You stand at 84.2500° W, 36.6000° N");
        QCOMPARE(driver.find<Plot>("observePlot")->data().series.value(0).name, "Skyline");
        workspace.disconnect(this);
    }
};

REGISTER_TEST(ObserveTest)

} // namespace tellurion

#include "observe_test.moc"
