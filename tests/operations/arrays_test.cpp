#include "backends/device_list.h"
#include "core/base/host.h"
#include "core/orbits/built_in_bodies.h"
#include "operations/measure.h"
#include "operations/propagate.h"
#include "tests/support/made_terrain.h"
#include "tests/support/operations.h"
#include "tests/support/orbits.h"

using namespace tellurion;
using namespace tellurion::test;

/// Each operation from arrays to arrays, for a host that has no program to start and no GL.
class ArraysTest : public QObject {
    Q_OBJECT

    Task m_task;
    std::shared_ptr<Device> m_device = openDevice("cpu", Precision::Fp64, m_task);
    std::unique_ptr<Queue> m_queue = m_device->createQueue();
    Analysis m_analysis{*m_device, *m_queue, m_task};
    Host m_host;

    struct Tables : StateSink {
        void add(const StateTable &table) override { dates.push_back(table); }
        std::vector<StateTable> dates;
    };

    static std::shared_ptr<const Terrain> levelAt(double heightMetres)
    {
        return madeTerrain(degreeGrid(21, 17, {0, 0}, 1e-4),
                           [=](MapPoint) { return heightMetres; });
    }

private slots:
    void initTestCase()
    {
        m_host = Host::get();
        Host::set({});
    }
    void cleanupTestCase() { Host::set(m_host); }

    void propagate()
    {
        const double speed = std::sqrt(sunGm);
        Bodies bodies;
        bodies.positions = {{0, 0, 0}, {1, 0, 0}};
        bodies.velocities = {{0, 0, 0}, {0, speed, 0}};
        bodies.epochs.assign(2, builtInEpoch);
        bodies.gms = {sunGm, 0};
        bodies.names.push_back("Sun");
        bodies.completeColumns();
        PropagateRequest request{
            {std::make_shared<Bodies>(bodies)}, builtInEpoch.plusDays(100), {}, 40};
        request.input.settings.set(setting::orbitsRelativity, false);
        Tables tables;
        Propagation(request, m_task).run(*m_device, &tables, m_task);
        QCOMPARE(tables.dates.size(), 4U);
        for (const StateTable &table : tables.dates) {
            const double angle = speed * table.time.daysSince(builtInEpoch);
            VERIFY_BELOW(kilometresBetween(table.rows.positions.at(1),
                                           {std::cos(angle), std::sin(angle), 0}),
                         0.001);
        }
        VERIFY_CONTAINS(errorOf([&] {
                            test::performOn("propagate", {{"data", request.input.bodies}},
                                            {{"to", "2027-01-01"}, {"every", "-1"}});
                        }),
                        "--every takes a number of days above 0");
    }

    void findApproaches()
    {
        State state = builtInBodies(false)[MarsIndex].state;
        const glm::dvec3 ahead = glm::normalize(state.velocity);
        state.position += 0.03 * glm::normalize(state.position) - 0.01 * ahead;
        state.velocity += 0.01 * ahead;
        const auto found =
            test::approachesOf(std::make_shared<Bodies>(bodiesOf({{"a", state, builtInEpoch}})),
                               {{"to", "2026-01-06"}, {"with", "Mars"}}, m_task);
        QCOMPARE(found.size(), 1U);
        VERIFY_NEAR(found[0].distanceAu, 0.03, 0.001);
    }

    void measure()
    {
        const auto low = levelAt(10);
        GridArrays grids;
        const Difference change =
            tellurion::measure(DifferenceRequest{low, {levelAt(12.5)}}, m_analysis, &grids).at(0);
        VERIFY_NEAR(change.meanMetres, 2.5, 1e-6);
        QCOMPARE(test::cellsOf(grids, 0), std::vector<float>(21 * 17, 2.5F));

        tellurion::measure(ViewshedRequest{low, {{0, 0}}}, m_analysis, &grids);
        QCOMPARE(test::cellsOf(grids, 0), std::vector<float>(21 * 17, 1));
        VERIFY_CONTAINS(errorOf([&] {
                            test::performOn("viewshed", {{"terrain", low}},
                                            {{"at", "0,0"}, {"observer_height", "-1"}});
                        }),
                        "--observer-height");

        tellurion::measure(SunHoursRequest{low, Time::parse("2026-03-20").value()}, m_analysis,
                           &grids);
        VERIFY_NEAR(test::cellsOf(grids, 0).at(180), 12, 0.02);
    }

    void observe()
    {
        // At the March equinox of 2026 the Sun stands over the equator at 39.6° west.
        const Result sun =
            test::performOn("observe", {{"terrain", levelAt(0)}},
                            {{"at", "0,0"}, {"sky", "Sun"}, {"time", "2026-03-20T14:46"}});
        VERIFY_NEAR(test::figureOf(sun, "altitude_deg"), 90 - 39.6, 0.1);
        VERIFY_NEAR(test::figureOf(sun, "azimuth_deg"), 270, 0.05);
    }
};

REGISTER_TEST(ArraysTest)
#include "arrays_test.moc"
