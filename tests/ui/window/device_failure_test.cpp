#include "core/base/atomic_file.h"
#include "operations/propagate.h"
#include "tests/support/devices.h"
#include "tests/support/pictures.h"
#include "tests/support/troubled_device.h"
#include "tests/ui/window_driver.h"

#include <QAbstractButton>
#include <QDockWidget>

#include <atomic>

using namespace tellurion;

namespace {

std::atomic<int> callsBeforeFailure = -1;
std::atomic<int> densityLaunches = 0;

std::shared_ptr<Device> openFailing(const QString &, Precision precision, Task &task)
{
    const auto real = openDevice("cpu", precision, task);
    DeviceInfo info = real->info();
    info.id = "failing";
    return std::make_shared<test::TroubledDevice>(
        info, real, [](const char *call, const auto &run) {
            if (callsBeforeFailure-- == 0)
                throw DeviceError("the device has failed");
            densityLaunches += int(qstrcmp(call, "countOrbits") == 0);
            run();
        });
}

} // namespace

class DeviceFailureTest : public QObject {
    Q_OBJECT

    /// Does `work` with its first call failing, then its second and so on, and `check` after each.
    void failEachCall(const std::function<void()> &work, const std::function<void()> &check)
    {
        int failing = 0;
        for (bool hasFailed = true; hasFailed && !QTest::currentTestFailed(); ++failing) {
            callsBeforeFailure = failing;
            work();
            QVERIFY(m_driver->settle());
            hasFailed = callsBeforeFailure.exchange(-1) < 0;
            check();
            QVERIFY(m_driver->settle());
        }
        QVERIFY(failing > 3 && m_driver->window().isVisible());
        VERIFY_CONTAINS(m_driver->failures().join(' '), "the device has failed");
    }

    Workspace &workspace() { return m_driver->workspace(); }
    void goTo(double days) { workspace().setClock({builtInEpoch.plusDays(days), 10, false}); }

    glm::dvec3 placeAt(double days)
    {
        goTo(days);
        m_driver->settle();
        const Stage &stage = workspace().drawn(OrbitView)->stage;
        return stage.time == builtInEpoch.plusDays(days)
                   ? stage.bodies->positionAu(stage.bodies->system->find("apophis"))
                   : glm::dvec3(NAN);
    }

    std::optional<test::WindowDriver> m_driver;
    QTemporaryDir m_folder;

private slots:
    void init()
    {
        m_driver.emplace("failing", openFailing);
        m_driver->window().resize(700, 600);
        workspace().set("orbits.massive_asteroids", "off");
        m_driver->open({test::sourcePath("examples/apophis.csv")});
    }

    void cleanup() { m_driver.reset(); }

    void whilePlaying()
    {
        const glm::dvec3 expected = placeAt(41);
        QStringList offers;
        const QObject listener;
        connect(&workspace(), &Workspace::noticed, &listener,
                [&](const Notice &notice) { offers << notice.actionLabel; });
        failEachCall([&] { goTo(3); }, [&] { QVERIFY(placeAt(41) == expected); });
        QVERIFY(offers.contains("Use the CPU"));
    }

    void whilePickingAndCounting()
    {
        QCOMPARE(densityLaunches, 0);
        m_driver->panel("density");
        workspace().set("camera.target", "apophis");
        workspace().set("camera.zoom", "200");
        QVERIFY(m_driver->settle() && densityLaunches > 0);
        const auto pick = [&] {
            workspace().set("bodies.selected", "sun");
            QTest::mouseClick(m_driver->view(OrbitView), Qt::LeftButton);
        };
        failEachCall(pick, [&] {
            pick();
            VERIFY_CONTAINS(workspace().scene().settings[setting::bodiesSelected].value_or(""),
                            "Apophis");
        });
    }

    void whileSearching()
    {
        int id = -1;
        const auto search = [&](double withinAu) {
            workspace().edit("Search", [&](Scene &scene) {
                scene.remove(id);
                id = addRecipe(scene, "approaches", OrbitView, 0,
                               {{"from", "2026-01-01"},
                                {"to", "2026-01-31"},
                                {"with", "Sun"},
                                {"within", QString::number(withinAu)}});
            });
        };
        failEachCall([&] { search(2); },
                     [&] {
                         search(3);
                         QVERIFY(m_driver->settle());
                         // It passes its perihelion, of 0.746 au, in that month.
                         VERIFY_NEAR(std::any_cast<Approaches>(
                                         m_driver->result("close approaches").result.detail)
                                         .list.at(0)
                                         .distanceAu,
                                     0.746, 0.001);
                     });
    }

    void whileExporting()
    {
        const QString path = m_folder.filePath("a.png");
        m_driver->exportView(path, {48, 48});
        const QImage expected(path);
        QFile::remove(path);
        failEachCall(
            [&] {
                m_driver->exportView(path, {48, 48});
            },
            [&] {
                QVERIFY(!QFile::exists(path) || QImage(path) == expected);
                QFile::remove(path);
            });
    }
};

REGISTER_TEST(DeviceFailureTest)
#include "device_failure_test.moc"
