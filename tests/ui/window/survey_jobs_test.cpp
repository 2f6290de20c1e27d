#include "backends/engines/analysis/difference.h"
#include "core/geodata/raster.h"
#include "core/geodata/vectors.h"
#include "tests/support/files.h"
#include "tests/support/pictures.h"
#include "tests/ui/window_driver.h"

#include <QComboBox>
#include <QDockWidget>
#include <QJsonArray>
#include <QJsonObject>
#include <QLabel>
#include <QLineEdit>
#include <QSlider>
#include <QSpinBox>
#include <QTreeWidget>

using namespace tellurion;
using namespace tellurion::test;

namespace {

/// Where the terrain view shows a place of its first terrain.
QPoint pixelOf(WindowDriver &driver, MapPoint point)
{
    const DrawnView &drawn = *driver.workspace().drawn(TerrainView);
    const PlacedTerrain &placed = drawn.stage.terrains.front();
    return drawn.projection
        .project(placed.geometry.position(point, placed.terrain->heightAt(point).value()))
        .value()
        .toPoint();
}

void pointAt(WindowDriver &driver, MapPoint point)
{
    const QPointF pixel = pixelOf(driver, point);
    QMouseEvent move(QEvent::MouseMove, pixel, pixel, Qt::NoButton, Qt::NoButton, {});
    QCoreApplication::sendEvent(driver.view(TerrainView), &move);
}

void clickAt(WindowDriver &driver, MapPoint point)
{
    QTest::mouseClick(driver.view(TerrainView), Qt::LeftButton, {}, pixelOf(driver, point));
    QVERIFY(driver.settle());
}

double shareOfColor(const QImage &picture, QColor color)
{
    QImage plain(picture.size(), QImage::Format_RGB32);
    plain.fill(color);
    return 1 - differingShare(picture, plain, 45);
}

QStringList wordsOf(const QString &line)
{
    return line.split(' ');
}

} // namespace

/// Whole jobs on real surveys: in the window, from the saved session, and from the command line.
class SurveyJobsTest : public QObject {
    Q_OBJECT

    Scratch m_files;

    void saveAndClose(std::optional<WindowDriver> &driver, const QString &session)
    {
        WindowDriver::answerFileDialog(session, [&] { driver->trigger("saveAs"); });
        QVERIFY(driver->settle());
        QCOMPARE(driver->failures(), QStringList());
        driver.emplace();
        driver->open({session});
    }

    QImage pictureOfPage(const QString &pdf)
    {
        outputOf("pdftoppm", {"-r", "100", "-png", "-singlefile", pdf, m_files.path("page")});
        return QImage(m_files.path("page.png"));
    }

private slots:
    void init()
    {
        REQUIRE_TEST_DATA();
        REQUIRE_GDAL_PROGRAMS();
    }

    void aletschByIceSpeedBecomesAPdfMap()
    {
        if (QStandardPaths::findExecutable("pdftotext").isEmpty())
            SKIP_FOR_TOOL("needs the programs of poppler-utils");
        const QString fields = dataPath("terrain/aletsch_fields.nc");
        const QString mask = m_files.path("mask.tif");
        const QString outline = m_files.path("outline.gpkg");
        outputOf("gdal_translate", wordsOf("-q -a_srs EPSG:32632 -a_nodata 0")
                                       << "NETCDF:" + fields + ":glacier_mask" << mask);
        outputOf("gdal_polygonize.py", {"-q", mask, "-f", "GPKG", outline});

        std::optional<WindowDriver> driver(std::in_place);
        WindowDriver::answerDialog(
            [](QDialog &dialog) {
                dialog.findChild<QComboBox *>("/millan_v")->setCurrentText("Values");
                dialog.accept();
            },
            [&] { driver->open({fields}); });
        QVERIFY(driver->settle());
        QVERIFY(!driver->find<QDockWidget>("bodies")->isVisible());
        driver->type("layer.title", "Ice speed (m/yr)");
        QVERIFY(!driver->window().findChild<QWidget *>("layer.width"));
        driver->open({outline});
        driver->type("layer.fill", "0");
        QVERIFY(!driver->window().findChild<QWidget *>("layer.color_map"));
        driver->trigger("map");
        driver->select("terrain");
        driver->type("view.title", "Great Aletsch Glacier");
        driver->select(driver->workspace().scene().datasets.front().name);
        driver->type("terrain.contours", "100");
        const auto exportPdf = [&](const QString &path) {
            WindowDriver::answerDialog(
                [&](QDialog &dialog) {
                    dialog.findChild<QLineEdit *>("path")->setText(path);
                    dialog.findChild<QSpinBox *>("paperHeight")->setValue(120);
                    dialog.findChild<QSpinBox *>("dpi")->setValue(120);
                    dialog.accept();
                },
                [&] { driver->trigger("export"); });
            QVERIFY(driver->settle());
        };
        exportPdf(m_files.path("window.pdf"));
        saveAndClose(driver, m_files.path("aletsch.tellurion"));
        exportPdf(m_files.path("reopened.pdf"));
        const ProgramResult run = runProgram(
            QStringList{"render", fields + ":/topo", fields + ":/millan_v", "--as", "values",
                        "--layer", "title=Ice speed (m/yr)", outline, "--layer", "fill=0", "--set",
                        "view.title=Great Aletsch Glacier", "-o", m_files.path("command.pdf")}
            + wordsOf(
                "--set camera.mode=map --set terrain.contours=100 --size 180x120mm --dpi 120"));
        QVERIFY2(run.status == 0, qPrintable(run.errors));

        const QImage first = pictureOfPage(m_files.path("window.pdf"));
        for (const char *name : {"window.pdf", "reopened.pdf", "command.pdf"}) {
            const QString text = outputOf("pdftotext", {m_files.path(name), "-"});
            for (const char *part : {"Great Aletsch Glacier", "Ice speed (m/yr)", "250", "5150000",
                                     "425000", "Contours every 100 m", "3000"})
                VERIFY_CONTAINS(text, part);
            VERIFY_CONTAINS(outputOf("pdfinfo", {m_files.path(name)}), "510 x 340 pts");
            VERIFY_BELOW(differingShare(pictureOfPage(m_files.path(name)), first, 2), 1e-4);
        }
        QVERIFY(shareOfColor(first, QColor(0xd7191c)) > 0.002);
        QVERIFY(shareOfColor(first, QColor(0x440154)) > 0.01);
        QCOMPARE(driver->failures(), QStringList());
    }

    void aletschRetreatsInAFilm()
    {
        const QString surfaces = dataPath("terrain/aletsch_surfaces.nc");
        // At Konkordiaplatz, at each step.
        const QList<QByteArray> byGdal =
            outputOf("gdallocationinfo", {"-valonly", surfaces, "90", "78"}).split('\n');
        std::optional<WindowDriver> driver(std::in_place);
        const auto heightShown = [&] {
            return driver->workspace()
                .scene()
                .datasets.front()
                .terrain()
                ->heightAtGrid({90, 78})
                .value();
        };
        driver->open({surfaces});
        VERIFY_NEAR(heightShown(), byGdal.at(0).toDouble(), 0.01);
        auto *slider = driver->find<QSlider>("timeSlider");
        QCOMPARE(slider->value(), slider->minimum());
        QCOMPARE(slider->property("marks").value<QList<int>>().size(), 7);
        QTest::keyClick(slider, Qt::Key_End);
        QVERIFY(driver->settle());
        VERIFY_NEAR(heightShown(), byGdal.at(6).toDouble(), 0.01);
        driver->trigger("earlier");
        QVERIFY(driver->settle());
        QVERIFY(!driver->workspace().isModified());
        saveAndClose(driver, m_files.path("retreat.tellurion"));
        VERIFY_NEAR(heightShown(), byGdal.at(5).toDouble(), 0.01);

        QTest::keyClick(driver->find<QSlider>("timeSlider"), Qt::Key_Home);
        driver->exportView(m_files.path("window_%d.png"), {320, 240}, 3, 50039.25);
        const ProgramResult run =
            runProgram(QStringList{"render", surfaces, "-o", m_files.path("command_%d.png")}
                       + wordsOf("--frames 3 --size 320x240"));
        QVERIFY2(run.status == 0, qPrintable(run.errors));
        for (int frame = 0; frame < 3; ++frame) {
            const QImage picture(m_files.path(QString("window_%1.png").arg(frame)));
            VERIFY_BELOW(differingShare(picture,
                                        QImage(m_files.path(QString("command_%1.png").arg(frame))),
                                        2),
                         1e-4);
            QVERIFY(frame == 0
                    || differingShare(picture, QImage(m_files.path("window_0.png")), 2) > 0.02);
        }
        QVERIFY(QImage(m_files.path("command_2.png")).text("Date").startsWith("2017-01-01"));

        const QString series = driver->workspace().scene().datasets.front().name;
        driver->select(series);
        driver->trigger("keepStep");
        QTest::keyClick(driver->find<QSlider>("timeSlider"), Qt::Key_End);
        const QString kept = driver->workspace().scene().datasets.back().name;
        driver->trigger("difference");
        driver->choose("terrainInput", kept);
        driver->choose("againstInput", series);
        VERIFY_NEAR(
            std::any_cast<Difference>(driver->result("change").result.detail).lossCubicMetres,
            7.371e9, 0.001e9);
        driver->exportView(m_files.path("change.pdf"), {640, 480});
        VERIFY_CONTAINS(outputOf("pdftotext", {m_files.path("change.pdf"), "-"}),
                        ", 2017-01-01 minus " + series + ", 1880-01-01");
        const ProgramResult change = runProgram(
            {"measure", surfaces, "--step", "0", "--against", surfaces, "--step", "6", "--json"});
        VERIFY_NEAR(change.json()["differences"][0]["loss_m3"].toDouble(), 7.371e9, 0.001e9);
        QCOMPARE(driver->failures(), QStringList());
    }

    void hintereisfernerGetsAProfileAlongADrawnLine()
    {
        const QString dem = dataPath("terrain/hef_srtm.tif");
        const QString thickness = dataPath("terrain/hef_thickness.tif");
        const QString outline = dataPath("terrain/Hintereisferner_RGI6.shp");
        std::optional<WindowDriver> driver(std::in_place);
        driver->open({dem, outline});
        WindowDriver::answerFileDialog(thickness, [&] { driver->trigger("openValues"); });
        QVERIFY(driver->settle());
        driver->trigger("map");
        driver->workspace().set("camera.target", "10.765,46.8");
        driver->select("terrain");
        driver->type("camera.zoom", "4");
        QVERIFY(driver->settle());

        const std::vector<MapPoint> corners{{10.752, 46.797}, {10.772, 46.805}, {10.785, 46.812}};
        const auto thicknessAt = [&](MapPoint p) {
            return outputOf("gdallocationinfo",
                            {"-valonly", "-wgs84", thickness, QString::number(p.x, 'f', 7),
                             QString::number(p.y, 'f', 7)})
                .trimmed()
                .toDouble();
        };
        pointAt(*driver, corners[1]);
        auto *readout = driver->find<QLabel>("pointerReadout");
        QTRY_VERIFY(readout->text().contains("hef_thickness"));
        VERIFY_CONTAINS(readout->text(), "° E, 46.80");
        QVERIFY(thicknessAt(corners[1]) > 100);
        VERIFY_NEAR(readout->text().section("hef_thickness: ", -1).section(' ', 0, 0).toDouble(),
                    thicknessAt(corners[1]), 8);

        driver->trigger("drawLine");
        for (const MapPoint corner : corners)
            clickAt(*driver, corner);
        clickAt(*driver, corners.back());
        QVERIFY(!driver->workspace().tool());
        driver->trigger("profile");
        driver->choose("lineInput", "Drawing");
        driver->choose("againstInput", "hef_thickness");
        driver->select("Drawing");
        driver->trigger("drawPoint");
        WindowDriver::answerDialog(
            [](QDialog &dialog) {
                dialog.findChild<QLineEdit *>()->setText("<i>Loss</i> 1");
                dialog.accept();
            },
            [&] {
                clickAt(*driver, {10.76, 46.805});
            });
        saveAndClose(driver, m_files.path("hef.tellurion"));

        driver->select("Drawing");
        const QString line = m_files.path("line.geojson");
        WindowDriver::answerFileDialog(line, [&] { driver->trigger("saveGeoJson"); });
        const QJsonValue features = QJsonDocument::fromJson(readFile(line))["features"];
        QCOMPARE(features[1]["properties"]["name"], "<i>Loss</i> 1");
        QCOMPARE(features[0]["geometry"]["coordinates"].toArray().size(), 3);
        for (int i = 0; i < 3; ++i) {
            VERIFY_NEAR(features[0]["geometry"]["coordinates"][i][0].toDouble(), corners[i].x,
                        3e-4);
            VERIFY_NEAR(features[0]["geometry"]["coordinates"][i][1].toDouble(), corners[i].y,
                        3e-4);
        }
        QVERIFY(driver->find<QDockWidget>("result")->isVisible());
        driver->exportView(m_files.path("window.png"), {640, 420});
        QVERIFY(shareOfColor(QImage(m_files.path("window.png")), QColor(0xd7191c)) > 0.001);
        const Table &table = driver->result("profile").result.tables.at("profile");
        const std::vector<double> &ice = table.columns.back().cells;
        QVERIFY(ice.size() > 40);
        for (const std::size_t i : {ice.size() / 3, 2 * ice.size() / 3})
            VERIFY_NEAR(ice[i], thicknessAt({table["x"].cells[i], table["y"].cells[i]}), 8);

        const ProgramResult profile =
            runProgram({"measure", dem, thickness, "--as", "values", "--profile", line});
        QVERIFY2(profile.status == 0, qPrintable(profile.errors));
        const QStringList rows = profile.output.trimmed().split('\n');
        QCOMPARE(std::size_t(rows.size()), ice.size() + 1);
        VERIFY_NEAR(rows[rows.size() / 2 + 1].section(',', -1).toDouble(), ice[rows.size() / 2],
                    0.01);
        const ProgramResult map =
            runProgram({"render", dem, outline, thickness, "--as", "values", line, "--set",
                        "camera.mode=map", "--set", "camera.target=10.765,46.8", "--set",
                        "camera.zoom=4", "--size", "640x420", "-o", m_files.path("command.png")});
        QVERIFY2(map.status == 0, qPrintable(map.errors));
        // They differ by the profile's marks.
        VERIFY_BELOW(differingShare(QImage(m_files.path("command.png")),
                                    QImage(m_files.path("window.png")), 8),
                     0.02);
        QCOMPARE(driver->failures(), QStringList());
    }

    void aDroppedPhotoIsDraped()
    {
        WindowDriver driver;
        driver.open({dataPath("terrain/rmnp-dem.tif")});
        const QImage bare = driver.view(TerrainView)->grab().toImage();
        driver.open({dataPath("terrain/rmnp-rgb.tif")});
        QVERIFY(driver.workspace().scene().datasets.back().as<Image>());
        QVERIFY(differingShare(driver.view(TerrainView)->grab().toImage(), bare, 12) > 0.15);
        QCOMPARE(driver.failures(), QStringList());
    }
};

REGISTER_TEST(SurveyJobsTest)
#include "survey_jobs_test.moc"
