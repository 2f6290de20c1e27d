#include "core/base/atomic_file.h"
#include "core/terrain/terrain.h"
#include "tests/support/devices.h"
#include "tests/support/pictures.h"
#include "tests/ui/window_driver.h"
#include "ui/window/documents.h"
#include "ui/window/recovery.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDockWidget>
#include <QJsonArray>
#include <QJsonObject>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QStandardPaths>
#include <QTableWidget>
#include <QTemporaryDir>

#include <malloc.h>

using namespace tellurion;

namespace {

const QStringList bothSamples{"sample:jacksboro", "sample:solar-system"};

double residentMebibytes()
{
    malloc_trim(0);
    return test::readFile("/proc/self/statm").split(' ').value(1).toDouble() * 4096 / (1 << 20);
}

void clickButton(test::WindowDriver &driver, const QString &name)
{
    QTest::mouseClick(driver.find<QPushButton>(name), Qt::LeftButton);
}

/// Small views with no shadows, so that a software renderer gets through many frames.
void makeFramesCheap(test::WindowDriver &driver)
{
    driver.window().resize(900, 640);
    driver.workspace().set("terrain.shadows", "off");
    driver.workspace().set("terrain.max_pixel_error", "4");
    driver.workspace().setModified(false);
}

} // namespace

class WindowTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

private slots:
    void bothSamplesReachTheScreenWithoutTheHost_data() { test::addDeviceRows(); }
    void bothSamplesReachTheScreenWithoutTheHost()
    {
        OPEN_DEVICE(device, Precision::Any);
        test::WindowDriver driver(deviceId);
        makeFramesCheap(driver);
        std::array<FrameStatistics, 2> last;
        connect(&driver.workspace(), &Workspace::framesMeasured,
                [&](const std::vector<FrameStatistics> &frames) {
                    for (const FrameStatistics &frame : frames)
                        last.at(frame.view) = frame;
                });
        driver.open(bothSamples);
        QTRY_VERIFY(last[TerrainView].triangles > 0 && last[OrbitView].bodies > 10'000);
        QCOMPARE(driver.workspace().device().transfer(),
                 device->info().isGpu ? Transfer::InPlace : Transfer::Mapped);
        for (const int view : {TerrainView, OrbitView}) {
            QCOMPARE(last.at(view).hostBytes, 0U);
            QVERIFY(test::coveredShare(driver.view(view)->grab().toImage()) > 0.1);
        }
        QCOMPARE(driver.failures(), QStringList());
    }

    void survivesSwitchesFloatsAndResizes()
    {
        QStringList devices;
        for (const DeviceInfo &info : listDevices()) {
            if (info.isUsable)
                devices << info.id;
        }
        test::WindowDriver driver;
        makeFramesCheap(driver);
        driver.open(bothSamples);
        const QImage before = driver.view(TerrainView)->grab().toImage();
        [[maybe_unused]] double warmMebibytes = 0;
        QString history;
        for (int i = 0; i < 62; ++i) {
            const bool stages = i / devices.size() % 2 == 1;
            QVERIFY(driver.workspace().switchDevice(devices[i % devices.size()],
                                                    SharedDevice::TransferChoice(stages)));
            QVERIFY(driver.settle());
            history += QString(" %1").arg(qRound(residentMebibytes()));
            // Both measurements follow a switch to the same device and transfer.
            // NVIDIA's driver grows over the first four rounds, and then no more.
            if (i == 25)
                warmMebibytes = residentMebibytes();
        }
        qInfo().noquote() << "MiB after each switch among" << devices.join(' ') << ':' << history;
#ifndef __SANITIZE_ADDRESS__ // which holds freed memory back
        VERIFY_BELOW(residentMebibytes() - warmMebibytes, 36);
#endif
        VERIFY_BELOW(test::differingShare(driver.view(TerrainView)->grab().toImage(), before),
                     0.002);

        for (QDockWidget *dock : driver.window().findChildren<QDockWidget *>()) {
            for (const bool floats : {true, false}) {
                dock->setFloating(floats);
                QTest::qWait(20);
            }
        }
        for (const QSize size : {QSize(700, 600), QSize(1101, 733)}) {
            driver.window().resize(size);
            QVERIFY(driver.settle());
        }
        driver.trigger("resetLayout");
        QVERIFY(driver.settle());
        QVERIFY(test::coveredShare(driver.view(TerrainView)->grab().toImage()) > 0.1);
        QVERIFY(driver.window().close());
        QCOMPARE(driver.failures(), QStringList());
    }

    void findTheFastestDeviceSeeWhyAFrameIsSlowAndExportIt()
    {
        test::WindowDriver driver;
        makeFramesCheap(driver);
        driver.open({"sample:jacksboro"});
        driver.panel("devices");
        clickButton(driver, "measureDevices");
        QVERIFY(driver.settle());
        const auto *table = driver.find<QTableWidget>("deviceTable");
        const QString fastest = table->item(0, 0)->text();
        for (int column = 6; column < 14; ++column)
            QVERIFY(table->item(0, column)->text().toDouble() > 0);
        for (int row = 1; row < table->rowCount() && !table->item(row, 6)->text().isEmpty(); ++row)
            QVERIFY(table->item(row, 6)->text().toDouble() >= table->item(0, 6)->text().toDouble());
        auto *orbits = driver.find<QComboBox>("orbitDevice");
        orbits->setCurrentIndex(orbits->findData("cpu"));
        Q_EMIT orbits->activated(orbits->currentIndex());
        QCOMPARE(driver.workspace().orbitDeviceChoice(), "cpu");
        table->selectionModel()->setCurrentIndex(table->model()->index(0, 0),
                                                 QItemSelectionModel::ClearAndSelect);
        clickButton(driver, "useDevice");

        driver.panel("timings");
        QVERIFY(driver.settle());
        QWidget *view = driver.view(TerrainView);
        QTest::mousePress(view, Qt::LeftButton, {}, {100, 100});
        QTest::mouseMove(view, {160, 100});
        QTest::mouseRelease(view, Qt::LeftButton, {}, {160, 100});
        QCOMPARE(driver.workspace().scene().views[TerrainView].camera.azimuthDegrees, 198);
        QVERIFY(driver.settle());
        QTest::qWait(250);
        QTRY_VERIFY(driver.find<QLabel>("timingAdvice")->text().startsWith("Most time goes to"));

        const QString path = m_folder.filePath("frames.json");
        driver.answerFileDialog(path, [&] { clickButton(driver, "saveStatistics"); });
        const QJsonObject json = QJsonDocument::fromJson(test::readFile(path)).object();
        QCOMPARE(json["device"], fastest);
        QVERIFY(!json["driver"].toString().isEmpty());
        const QJsonObject frame = json["frames"].toArray().last().toObject();
        QVERIFY(frame["triangles"].toInt() > 1000
                && frame["total_ms"].toDouble() >= frame["draw_ms"].toDouble());
        QCOMPARE(driver.failures(), QStringList());
    }

    void anExportHasThePixelsOfRender()
    {
        test::WindowDriver driver;
        makeFramesCheap(driver);
        driver.open(bothSamples);
        QTest::keyClick(driver.view(TerrainView), Qt::Key_Plus);
        QTest::keyClick(driver.view(TerrainView), Qt::Key_Left);
        const QString session = m_folder.filePath("same.tellurion");
        driver.answerFileDialog(session, [&] { driver.trigger("save"); });
        QVERIFY(driver.settle());
        QVERIFY(!driver.window().isWindowModified());
        for (const int view : {TerrainView, OrbitView}) {
            const QString name = driver.workspace().scene().view(view).name;
            const QString fromWindow = m_folder.filePath(name + "_window.png");
            const QString fromRender = m_folder.filePath(name + "_render.png");
            driver.workspace().setActiveView(view);
            driver.exportView(fromWindow, {480, 300});
            QCOMPARE(test::runProgram(
                         {"render", session, "--view", name, "--size", "480x300", "-o", fromRender})
                         .status,
                     0);
            QCOMPARE(test::differingShare(QImage(fromWindow), QImage(fromRender)), 0);
        }
        driver.trigger("copy");
        QVERIFY(driver.settle());
        QCOMPARE(QApplication::clipboard()->image().size(), driver.view(OrbitView)->size());
        driver.trigger("copyDiagnostics");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "Terrain: 403×344");
        QCOMPARE(driver.failures(), QStringList());
    }

    void badInputIsShownAndLosesNothing()
    {
        test::WindowDriver driver;
        makeFramesCheap(driver);
        driver.open({"sample:jacksboro"});
        writeFile(m_folder.filePath("junk.h5"), "no data here");
        driver.open({m_folder.filePath("junk.h5")});
        QVERIFY(!driver.workspace().switchDevice("cuda:99", {}));
        QCOMPARE(driver.failures().size(), 2);
        VERIFY_CONTAINS(driver.failures()[0], "junk.h5");
        QCOMPARE(driver.workspace().scene().datasets.size(), 1U);

        driver.select("terrain");
        const auto errors = [&] {
            return std::ranges::count_if(
                driver.window().findChildren<QLabel *>(), [](const QLabel *label) {
                    return label->isVisible() && label->text().startsWith("It takes");
                });
        };
        driver.type("camera.zoom", "far");
        QCOMPARE(errors(), 1);
        QCOMPARE(driver.workspace().scene().view(TerrainView).camera.zoom, 1);
        driver.type("camera.zoom", "2");
        QCOMPARE(errors(), 0);
    }

    void anAssumptionIsCorrectedInPlace()
    {
        const QString path = m_folder.filePath("plain.asc");
        writeFile(
            path,
            "ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 30\n0 0\n0 1000\n");
        test::WindowDriver driver;
        makeFramesCheap(driver);
        driver.open({path});
        QPushButton *correct = nullptr;
        for (QPushButton *button : driver.window().findChildren<QPushButton *>("noticeAction"))
            correct = button->isVisible() ? button : correct;
        QVERIFY(correct);
        driver.answerDialog(
            [](QDialog &dialog) {
                dialog.findChild<QLineEdit *>("z-unit")->setText("ft");
                dialog.accept();
            },
            [&] { QTest::mouseClick(correct, Qt::LeftButton); });
        QVERIFY(driver.settle());
        VERIFY_NEAR(driver.workspace().scene().datasets.at(0).terrain()->maxMetres(), 304.8, 1e-3);
    }

    void unsavedWorkIsAskedAboutAndOutlivesACrash()
    {
        const QDir copies(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)
                          + "/tellurion/recovery");
        {
            test::WindowDriver driver;
            makeFramesCheap(driver);
            driver.open({"sample:jacksboro"});
            driver.workspace().set("terrain.exaggeration", "7");
            driver.answerDialog(
                [](QDialog &dialog) {
                    static_cast<QMessageBox &>(dialog).button(QMessageBox::Cancel)->click();
                },
                [&] { driver.window().close(); });
            QVERIFY(driver.window().isVisible() && driver.window().isWindowModified());
            driver.window().recovery().saveCopy();
            QVERIFY(driver.settle());
            // A crash leaves the copy with no living owner.
            QVERIFY(QFile::copy(copies.entryInfoList({"*.tellurion"}).value(0).filePath(),
                                copies.filePath("crashed.tellurion")));
        }
        test::WindowDriver driver;
        QTRY_VERIFY(driver.window().findChild<QPushButton *>("noticeAction"));
        clickButton(driver, "noticeAction");
        QVERIFY(driver.settle());
        QCOMPARE(driver.workspace().scene().settings[setting::terrainExaggeration], 7);
        QVERIFY(driver.workspace().scene().hasContent(ViewKind::Terrain)
                && driver.workspace().isModified());
    }

    void theSamplesPlayAndAPausedWindowDrawsNothing()
    {
        test::WindowDriver driver;
        driver.window().resize(900, 640);
        driver.window().documents().openSamples();
        QTRY_VERIFY_WITH_TIMEOUT(driver.workspace().scene().clock.now > builtInEpoch, 60'000);
        auto *date = driver.find<QLineEdit>("date");
        date->setText("2026-03-01");
        QTest::keyClick(date, Qt::Key_Return);
        QVERIFY(driver.settle());
        QCOMPARE(driver.workspace().drawn(OrbitView)->stage.time.toUtcText(),
                 "2026-03-01T00:00:00Z");
        QCOMPARE(driver.workspace().drawn(OrbitView)->stage.terrains.size(), 2U);
        QVERIFY(!driver.workspace().isModified());
        int frames = 0;
        connect(&driver.workspace(), &Workspace::frameDrawn, [&] { ++frames; });
        QTest::qWait(500);
        QCOMPARE(frames, 0);
        QCOMPARE(driver.failures(), QStringList());

        driver.workspace().setClock({builtInEpoch, 10, true});
        driver.window().documents().open({{"sample:earth"}});
        QVERIFY(!driver.workspace().scene().clock.isPlaying);
    }
};

REGISTER_TEST(WindowTest)
#include "window_test.moc"
