#include "core/orbits/built_in_bodies.h"
#include "core/orbits/population.h"
#include "operations/propagate.h"
#include "tests/backends/orbits/orbit_run.h"
#include "tests/support/troubled_device.h"

#include <QElapsedTimer>

#include <ctime>

using namespace tellurion;
using namespace tellurion::test;

class OrdinaryGpuTest : public QObject {
    Q_OBJECT

private slots:
    void computeUnitsDoNotCompareAcrossVendors()
    {
        DeviceInfo geForce;
        geForce.driver = "NVIDIA";
        geForce.computeUnits = 20;
        geForce.isGpu = geForce.hasFp64 = geForce.isUsable = true;
        DeviceInfo integrated = geForce;
        integrated.driver = "Intel";
        integrated.computeUnits = 96;
        integrated.isIntegrated = true;
        QVERIFY(isLikelyFaster(geForce, integrated) && !isLikelyFaster(integrated, geForce));
    }

    void onASlowDeviceNoLaunchNearsAWatchdog()
    {
        // Each launch takes a hundred times its processor time, which other programs do not add to.
        std::vector<std::pair<QByteArray, double>> launches;
        const auto real = openTestDevice("cpu", Precision::Fp64);
        TroubledDevice slow(real->info(), real, [&](const char *call, const auto &run) {
            const std::clock_t start = std::clock();
            run();
            const double seconds =
                100 * double(std::clock() - start) / CLOCKS_PER_SEC / real->info().computeUnits;
            QThread::usleep(ulong(seconds * 1e6));
            launches.emplace_back(call, seconds);
        });
        Task task;
        const std::size_t count = std::size_t(6000) * real->info().computeUnits;
        OrbitRun run(slow, systemOf(generatePopulation(Population::Catalog, count, 1, task)));
        run.at(yearsOn(2));
        QMap<QByteArray, int> counts;
        double total = 0;
        for (const auto &[call, seconds] : launches) {
            total += seconds;
            QVERIFY2(++counts[call] <= 3 || seconds < 0.25,
                     qPrintable(call + ' ' + QString::number(seconds)));
        }
        QVERIFY(total > 1);
    }

    void cohortsGiveTheSameTogetherAsInTurn()
    {
        Task task;
        Bodies bodies = generatePopulation(Population::Catalog, 400, 3, task);
        bodies.add(bodyOnOrbit("late", 0.7, 0.4, yearsOn(1.7)));
        const auto system = systemOf(bodies, {});
        const auto real = openTestDevice("cpu", Precision::Fp64);
        DeviceInfo info = real->info();
        info.isGpu = true;
        TroubledDevice gpu(info, real);
        const auto resultsOn = [&](Device &device) {
            OrbitRun run(device, system);
            std::vector<glm::dvec3> results;
            const auto keepStates = [&] {
                for (const double years : {6.1, -3.0, 2.2}) {
                    for (const BodyState &body : run.at(yearsOn(years)))
                        results.push_back(body.state.position);
                }
            };
            for (const Approach &one : run.propagator.findApproaches(
                     {yearsOn(-3), yearsOn(6), {MarsIndex}, 0.5}, task, keepStates))
                results.push_back(one.relative.position);
            return results;
        };
        const std::vector<glm::dvec3> inTurn = resultsOn(*real);
        QVERIFY(inTurn.size() > 3 * bodies.size() + 10);
        QVERIFY(resultsOn(gpu) == inTurn);
    }

    void afterAnyFailedCallLaterDatesAreRight()
    {
        Task task;
        const auto system = systemOf(generatePopulation(Population::Catalog, 40, 3, task));
        const auto real = openTestDevice("cpu", Precision::Fp64);
        const auto lastOf = [](OrbitRun &run, double years) {
            return run.at(yearsOn(years)).back().state.position;
        };
        OrbitRun clean(*real, system);
        const std::array expected{lastOf(clean, 1.2), lastOf(clean, 0.9)};

        int left = 0;
        TroubledDevice device(real->info(), real, [&](const char *, const auto &run) {
            if (left-- == 0)
                throw DeviceError("the device has run out of memory");
            run();
        });
        int failing = 0;
        for (; left < 0 || failing == 0; ++failing) {
            left = failing;
            std::optional<OrbitRun> run;
            errorOf([&] { lastOf(run.emplace(device, system), 1.2); });
            const int unspent = std::exchange(left, -1);
            QVERIFY(!run || (lastOf(*run, 0.9) == expected[1] && lastOf(*run, 1.2) == expected[0]));
            left = unspent;
        }
        QVERIFY(failing > 30);
    }
};

REGISTER_TEST(OrdinaryGpuTest)
#include "ordinary_gpu_test.moc"
