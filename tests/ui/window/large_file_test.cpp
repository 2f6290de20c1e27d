#include "tests/ui/window_driver.h"
#include "ui/window/documents.h"
#include "ui/workspace/jobs.h"

#include <QElapsedTimer>

using namespace tellurion;

/// A benchmark of the window, on a file that the person who runs it provides. It asserts no time.
class LargeFileTest : public QObject {
    Q_OBJECT

private slots:
    void theWindowAnswersWhileAFileLoads()
    {
        const QString path = qEnvironmentVariable("TELLURION_LARGE_FILE");
        if (path.isEmpty())
            QSKIP("a benchmark: set TELLURION_LARGE_FILE to a large terrain or catalogue");
        QElapsedTimer clock;
        clock.start();
        test::WindowDriver driver;
        Workspace &workspace = driver.workspace();
        driver.window().documents().openSamples();
        const auto shows = [&](int view) {
            return workspace.drawn(view) && !workspace.drawn(view)->stage.terrains.empty();
        };
        QTRY_VERIFY_WITH_TIMEOUT(shows(TerrainView), 60'000);
        qInfo("first picture after %lld ms", clock.elapsed());
        QTRY_VERIFY_WITH_TIMEOUT(shows(OrbitView) && !workspace.jobs().isBusy(), 60'000);
        QTest::qWait(3000);

        // Input waits for as long as the event loop does not come round.
        std::vector<qint64> waits;
        QTimer probe;
        connect(&probe, &QTimer::timeout, [&] { waits.push_back(clock.restart()); });
        QEventLoop loading;
        connect(&driver.window().documents(), &Documents::opened, &loading, &QEventLoop::quit);
        connect(&workspace.jobs(), &Jobs::failed, &loading, &QEventLoop::quit);
        driver.window().documents().open({{path}});
        clock.restart();
        probe.start(1);
        loading.exec();
        probe.stop();
        waits.push_back(clock.elapsed());
        QCOMPARE(driver.failures(), QStringList());
        QCOMPARE(workspace.scene().datasets.back().source.argument.left(path.size()), path);
        qInfo("loaded in %lld ms; the longest wait was %lld ms",
              std::accumulate(waits.begin(), waits.end(), 0LL),
              *std::max_element(waits.begin(), waits.end()));
    }
};

REGISTER_TEST(LargeFileTest)
#include "large_file_test.moc"
