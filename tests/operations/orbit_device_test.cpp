#include "core/orbits/population.h"
#include "operations/ephemeris.h"
#include "operations/propagate.h"
#include "operations/risk.h"
#include "tests/support/operations.h"
#include "tests/support/orbits.h"

using namespace tellurion;
using namespace tellurion::test;

class OrbitDeviceTest : public QObject {
    Q_OBJECT

    OrbitWork workOf(const PropagateRequest &request)
    {
        return Propagation(request, m_task).work();
    }

    Task m_task;
    OpenedBodies m_catalogue{
        std::make_shared<Bodies>(generatePopulation(Population::Catalog, 20'000, 1, m_task))};

private slots:
    void autoTakesTheCpuForASmallJobOnly()
    {
        const OrbitWork one =
            workOf({.input = m_catalogue, .to = yearsOn(500), .bodies = QStringList("#1")});
        QCOMPARE(orbitDeviceFor("auto", one), "cpu");
        QCOMPARE(orbitDeviceFor("cuda:1", one), "cuda:1");
        QStringList opened;
        const auto note = [&](const QString &id, Precision precision, Task &task) {
            opened << id;
            return openDevice("cpu", precision, task);
        };
        approachesOf(m_catalogue.bodies, {{"to", "2027-01-01"}, {"bodies", "#1"}}, m_task,
                     {.open = note});
        QCOMPARE(opened, QStringList("cpu"));
        QCOMPARE(orbitDeviceFor("auto", {1e9}), "auto");
    }

    void workGrowsWithBodiesYearsDatesAndSteps()
    {
        const double decade = workOf({m_catalogue, yearsOn(10)}).bodyYears;
        QVERIFY(decade > 2e5 && decade < 5e5);
        VERIFY_NEAR(workOf({m_catalogue, yearsOn(-100)}).bodyYears / decade, 10, 0.1);
        QVERIFY(workOf({m_catalogue, yearsOn(10), {}, 1}).bodyYears > 10 * decade);
        OpenedBodies fixed = m_catalogue;
        fixed.settings.set("orbits.integrator", "abm8");
        QVERIFY(workOf({fixed, yearsOn(10)}).bodyYears > 50 * decade);

        const SolarSystem yr4(openBodies({{"sample:2024-yr4"}}, m_task).bodies, {}, m_task);
        QCOMPARE(orbitDeviceFor("auto", tellurion::workOf(yr4, {.to = yearsOn(7), .clones = 1000})),
                 "cpu");
        QCOMPARE(orbitDeviceFor("auto",
                                tellurion::workOf(yr4, {.to = yearsOn(7), .clones = 10'000'000})),
                 "auto");
    }

    /// The shares differ in size, and in how many near-Earth objects they hold.
    void allPartsOfAJobHaveTheSameWork()
    {
        const auto worksOf = [&](Share part) {
            const EphemerisRun seen(
                {.input = m_catalogue, .site = "500", .from = yearsOn(3), .part = part}, m_task);
            return std::pair(
                workOf({.input = m_catalogue, .to = yearsOn(3), .part = part}).bodyYears,
                seen.work().bodyYears);
        };
        QVERIFY(worksOf({0, 777}).second > 6e4);
        for (const int index : {1, 400, 776})
            QVERIFY(worksOf({index, 777}) == worksOf({0, 777}));
    }
};

REGISTER_TEST(OrbitDeviceTest)
#include "orbit_device_test.moc"
