#include "core/base/job.h"
#include "tests/support/test.h"

#include <QProcess>
#include <QTimer>

using namespace tellurion;

/// Shows that the suppressions do not hide a race in code that Qt calls.
class PlantedRaceTest : public QObject {
    Q_OBJECT

private slots:
    void aRaceInASlotIsReported()
    {
#ifndef __SANITIZE_THREAD__
        QSKIP("needs the build with ThreadSanitizer");
#endif
        if (qEnvironmentVariableIsSet("TELLURION_PLANT_RACE")) {
            [[maybe_unused]] static volatile int shared = 0;
            const Job<> job([](Task &) { shared = 1; });
            QTimer::singleShot(100, this, [] { shared = 2; });
            return QTest::qWait(300);
        }
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("TELLURION_PLANT_RACE", "1");
        QProcess child;
        child.setProcessEnvironment(environment);
        child.start(QCoreApplication::applicationFilePath(), {"planted_race_test"});
        QVERIFY(child.waitForFinished());
        VERIFY_CONTAINS(child.readAllStandardError(), "ThreadSanitizer: data race");
    }
};

REGISTER_TEST(PlantedRaceTest)
#include "planted_race_test.moc"
