#include "core/base/atomic_file.h"
#include "operations/open.h"
#include "tests/support/files.h"
#include "tests/support/made_terrain.h"
#include "tests/ui/window_driver.h"
#include "ui/window/documents.h"
#include "ui/window/recovery.h"

#include <QAbstractButton>
#include <QLineEdit>
#include <QMessageBox>
#include <QSpinBox>

using namespace tellurion;
using namespace tellurion::test;

class UnsavedWorkTest : public QObject {
    Q_OBJECT

    static void answer(QMessageBox::StandardButton button, const QString &text,
                       const std::function<void()> &asking)
    {
        WindowDriver::answerDialog(
            [&](QDialog &dialog) {
                const QString asked = static_cast<QMessageBox &>(dialog).text();
                static_cast<QMessageBox &>(dialog).button(button)->click();
                VERIFY_CONTAINS(asked, text);
            },
            asking);
    }

    static QDir copies()
    {
        return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)
               + "/tellurion/recovery";
    }

    QString writeDem(double heightMetres) const
    {
        writeMadeTerrain(m_files.path("dem.h5"), metreGrid(20, 20, 30, 30),
                         [=](MapPoint) { return heightMetres; });
        return m_files.path("dem.h5");
    }

    Scratch m_files;
    std::optional<WindowDriver> m_driver;

private slots:
    void init()
    {
        copies().removeRecursively();
        m_driver.emplace("cpu");
        m_driver->window().resize(700, 600);
        m_driver->open({m_files.save("junk.h5", "junk"), writeDem(100)});
        QCOMPARE(m_driver->workspace().scene().datasets.size(), 1U);
        VERIFY_CONTAINS(m_driver->failures().join(' '), "junk.h5");
    }

    void cleanup() { m_driver.reset(); }

    void enterExportsAndOldFramesAreAskedAbout()
    {
        const auto fillAndEnter = [&](QDialog &dialog) {
            dialog.findChild<QSpinBox *>("width")->setValue(32);
            dialog.findChild<QSpinBox *>("height")->setValue(32);
            dialog.findChild<QSpinBox *>("frames")->setValue(2);
            dialog.findChild<QLineEdit *>("path")->setText(m_files.path("f_%04d.png"));
            QTest::keyClick(dialog.findChild<QLineEdit *>("path"), Qt::Key_Return);
        };
        WindowDriver::answerDialog(fillAndEnter, [&] { m_driver->trigger("export"); });
        QVERIFY(m_driver->settle() && QFile::exists(m_files.path("f_0001.png")));
        WindowDriver::answerDialog(
            [&](QDialog &dialog) {
                QTimer::singleShot(0, &dialog, [&] {
                    answer(QMessageBox::No, "2 of these frames exist",
                           [&] { fillAndEnter(dialog); });
                    dialog.reject();
                });
            },
            [&] { m_driver->trigger("export"); });
    }

    void quittingAsksAboutAFileThatIsBeingWritten()
    {
        m_driver->workspace().run(
            "Saving a.tellurion",
            [](Task &task) {
                while (!task.isCancelled())
                    QThread::msleep(5);
            },
            {}, Jobs::Loss::AFile);
        answer(QMessageBox::Cancel, "not finished", [&] { m_driver->window().close(); });
        QVERIFY(m_driver->window().isVisible() && m_driver->workspace().jobs().writing());
    }

    void anotherProgramsSaveIsAskedAbout()
    {
        const QString path = m_files.path("s.tellurion");
        WindowDriver::answerFileDialog(path, [&] { m_driver->trigger("save"); });
        QVERIFY(m_driver->settle());
        QCOMPARE(
            runProgram({"render", path, "--set", "camera.zoom=3", "--save-session", path}).status,
            0);
        const QByteArray theirs = readFile(path);
        answer(QMessageBox::Cancel, "another program", [&] { m_driver->trigger("save"); });
        QVERIFY(m_driver->settle() && readFile(path) == theirs);
    }

    void aSessionHoldsWhatTheWindowShowed()
    {
        QImage photo(8, 8, QImage::Format_RGB32);
        photo.fill(Qt::red);
        photo.save(m_files.path("photo.png"));
        m_driver->workspace().set("terrain.drape", m_files.path("photo.png"));
        QVERIFY(m_driver->settle());
        QFile::rename(m_files.path("photo.png"), m_files.path("moved.png"));
        writeDem(200);

        Task task;
        const QString path = m_files.path("held.tellurion");
        for (const Embedding embedding : {Embedding::ForRecovery, Embedding::Small}) {
            saveSession(path, m_driver->workspace().session(), embedding, task, 0);
            const Scene scene = loadSession(path, task).scene;
            QCOMPARE(scene.datasets.at(0).terrain()->maxMetres(), 100);
            QCOMPARE(QImage(scene.settings[setting::terrainDrape].value()).pixelColor(0, 0),
                     Qt::red);
        }
    }

    void theCopyOutlivesASignalAndACancelledRecovery()
    {
        m_driver->workspace().set("terrain.exaggeration", "7");
        m_driver->window().recovery().leaveCopy();
        m_driver.emplace("cpu");
        QTRY_VERIFY(m_driver->window().findChild<QAbstractButton *>("noticeAction"));
        m_driver->workspace().set("terrain.exaggeration", "2");
        answer(QMessageBox::Cancel, "Save the changes",
               [&] { m_driver->find<QAbstractButton>("noticeAction")->click(); });
        m_driver.reset();
        Task task;
        const QString copy = copies().entryInfoList({"*.tellurion"}).value(0).filePath();
        QCOMPARE(loadSession(copy, task).scene.settings[setting::terrainExaggeration], 7);
    }

    void aMessageNamesTheControl()
    {
        m_driver->workspace().notify({Notice::Kind::Failure, "Give it one with --crs."});
        VERIFY_CONTAINS(m_driver->failures().last(), "in the Layers dock");
    }
};

REGISTER_TEST(UnsavedWorkTest)
#include "unsaved_work_test.moc"
