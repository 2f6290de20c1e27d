#include "backends/engines/analysis/value_counts.h"
#include "backends/engines/calculation/calculation.h"
#include "backends/engines/points/point_binning.h"
#include "backends/engines/points/point_cloud.h"
#include "backends/engines/sky/field_finder.h"
#include "backends/engines/terrain/ground_picture.h"
#include "backends/kernel_entries.h"
#include "backends/programs.h"
#include "core/geodata/vectors.h"
#include "core/orbits/satellite.h"
#include "core/stage/stage.h"
#include "operations/propagate.h"
#include "operations/risk.h"
#include "tests/support/catalogues.h"
#include "tests/support/devices.h"
#include "tests/support/made_terrain.h"
#include "tests/support/operations.h"
#include "tests/support/troubled_device.h"
#include "ui/models/device_grid.h"
#include "ui/models/simulation.h"

#include <numeric>

using namespace tellurion;
using namespace tellurion::test;

/// Cases so small that an interpreter gets through them. Under Oclgrind they look for races.
class EveryKernelTest : public QObject {
    Q_OBJECT

    void moveBodies(const std::shared_ptr<Device> &device)
    {
        auto bodies = std::make_shared<Bodies>();
        bodies->add({"Sun", {}, builtInEpoch, sunGm});
        Body planet = bodyOnOrbit("Planet", 5, 0.01, 1);
        planet.gm = 1e-3 * sunGm;
        bodies->add(planet);
        for (const Body &body : {bodyOnOrbit("a", 2.4, 0.1, 3), bodyOnOrbit("b", 2.9, 0.1, 9),
                                 bodyOnOrbit("near", 0.4, 0.5, 5)})
            bodies->add(body);
        const Time date = builtInEpoch.plusDays(11);
        const auto queue = device->createQueue();
        for (const char *integrator : {"kepler", "abm4", "auto"}) {
            Settings settings;
            if (integrator != QLatin1String("auto"))
                settings.set("orbits.integrator", integrator);
            const auto simulation = std::make_shared<Simulation>(
                device, SimulationInputs{{bodies}, {}, integrationFrom(settings)});
            const auto snapshot = simulation->reach(
                date.plusDays(integrator == QLatin1String("auto") ? 130 : 20), m_task);
            const auto vertices = device->allocate(3 * sizeof(BodyVertex));
            simulation->viewer().place(*queue, snapshot->shownBodies({}), {}, {}, *vertices);
            queue->finish();
            const SkyObserver observer{{1, 0, 0}, {}, {}, sunGm};
            SkyPlacer(*device, *queue, snapshot->system())
                .place(*queue, *snapshot->small(), observer, glm::dmat3(1), 20, *vertices);
            queue->finish();
            std::vector<EphemerisRow> rows;
            FieldFinder(*device, simulation->system(), integrationFrom(settings), m_task)
                .find(std::array{SkyField{builtInEpoch.plusDays(1)}}, std::array{observer}, {},
                      rows, m_task);
            simulation->viewer().classesInView(*queue, snapshot->shownBodies({}), {}, {1, 1});
            snapshot->pick({}, {}, {0, 0}, 1);
            snapshot->density({}, {2, 5, 1, 90});
            if (integrator != QLatin1String("kepler"))
                test::approachesOf(
                    bodies, {{"to", date.toExactText()}, {"with", "Planet"}, {"within", "9"}},
                    m_task, {.open = [&](const QString &, Precision, Task &) { return device; }},
                    settings);
        }
        auto twoEpochs = std::make_shared<Bodies>(*bodies);
        twoEpochs->epochs.back() = builtInEpoch.plusDays(33);
        Propagator(*device, *queue,
                   std::make_shared<SolarSystem>(twoEpochs, SystemOptions(), m_task),
                   {Integration::Method::Adaptive}, m_task)
            .statesAt(builtInEpoch.plusDays(34), m_task);
    }

    void moveSatellites(Device &device)
    {
        auto bodies = std::make_shared<Bodies>();
        bodies->add({"Sun", {}, builtInEpoch, sunGm});
        Body earth = bodyOnOrbit("Earth", 1, 0.01, 1);
        earth.gm = 3e-6 * sunGm;
        bodies->add(earth);
        const double days = builtInEpoch.tt().second;
        for (const double turnsPerDay : {15.5, 1.0, 2.0})
            addSatellite(*bodies, {}, 0,
                         {days, days, turnsPerDay, turnsPerDay == 2 ? 0.7 : 0.001, 5});
        const auto queue = device.createQueue();
        Propagator(device, *queue, std::make_shared<SolarSystem>(bodies, SystemOptions(), m_task),
                   {}, m_task)
            .statesAt(builtInEpoch.plusDays(1), m_task);
    }

    void followClones(Device &device)
    {
        Body planet = bodyOnOrbit("Planet", 5, 0.01, 1);
        planet.gm = 1e-3 * sunGm;
        Body body = bodyOnOrbit("uncertain", 2.4, 0.1, 3);
        body.covariance = std::make_shared<Covariance>(Covariance{Covariance::Kind::Cometary,
                                                                  builtInEpoch,
                                                                  {2.4, 0.1, 0.2, 1, 2, 5},
                                                                  {},
                                                                  {},
                                                                  std::vector<double>(36)});
        auto bodies = std::make_shared<Bodies>();
        for (const Body &row : {Body{"Sun", {}, builtInEpoch, sunGm}, planet, body})
            bodies->add(row);
        const RiskRequest request{.to = builtInEpoch.plusDays(11),
                                  .clones = 3,
                                  .with = QStringList("Sun"),
                                  .withinAu = 9};
        assessRisk(SolarSystem(bodies, {}, m_task), {}, request, device, m_task);
    }

    void measureGround(const std::shared_ptr<Device> &device)
    {
        const GridDescription grid = degreeGrid(12, 9, {8, 46}, 1e-3);
        const auto terrain = madeTerrain(grid, [](MapPoint p) { return 90 * std::sin(700 * p.x); });
        auto outline = std::make_shared<Vectors>(Vectors{.name = "outline", .isDegrees = true});
        outline->add(Vectors::Kind::Shell,
                     std::array<MapPoint, 4>{{{8, 46}, {8.004, 46}, {8, 46.003}, {8, 46}}});
        const auto measure = [&](const QString &operation, const Arguments &arguments,
                                 const std::map<QString, Data> &inputs) {
            DeviceGridSink sink(std::make_shared<ScratchBuffer>(), 40);
            performOn(operation, inputs, arguments,
                      {.open = [&](const QString &, Precision, Task &) { return device; },
                       .gridSink = &sink});
        };
        const QString region = "7.9985,45.9995:8.0025,46.0015";
        measure("difference", {{"region", region}},
                {{"terrain", terrain}, {"against", terrain}, {"inside", outline}});
        distributionOf({*device, *device->createQueue(), m_task}, std::array{terrain});
        measure("viewshed", {{"at", "8,46"}}, {{"terrain", terrain}});
        measure("sun_hours", {{"region", region}, {"time", "2026-01-01"}}, {{"terrain", terrain}});
        measure("visibility",
                {{"region", region},
                 {"body", "Sun"},
                 {"from", "2026-01-01"},
                 {"to", "2026-02-01"},
                 {"every", "1d"}},
                {{"terrain", terrain}});
        measure("horizon", {{"at", "8,46"}}, {{"terrain", terrain}});
        for (const char *kind : {"slope", "sky-view"})
            measure("derive", {{"region", region}, {"derive", kind}}, {{"terrain", terrain}});
        GridDescription polar = degreeGrid(12, 3, {0, 89}, 2);
        polar.georeference.origin.y = 89.1;
        polar.georeference.rowStep.y = -0.1;
        measure("viewshed", {{"at", "-11,89"}},
                {{"terrain", madeTerrain(polar, [](MapPoint p) { return p.x; })}});
    }

    void calculateAndBin(const std::shared_ptr<Device> &device)
    {
        const auto queue = device->createQueue();
        const Analysis analysis{*device, *queue, m_task};
        const auto seriesOn = [](const GridDescription &grid) {
            const auto terrain = madeTerrain(grid, [](MapPoint p) { return p.x; });
            return GridSeries{"grid", grid, {}, {Time(), builtInEpoch}, [=](int, int) {
                                  return coarseGrid(terrain, 0);
                              }};
        };
        const Calculation calculation(
            Formula("time_trend(a + b)", {"a", "b"}),
            {seriesOn(degreeGrid(4, 4, {8, 46}, 1e-3)), seriesOn(degreeGrid(5, 5, {8, 46}, 1e-3))},
            0, m_task);
        Calculation::Scratch scratch;
        calculation.compute(analysis, {0, 0, 4, 4}, 0, scratch);

        const auto points =
            PointSet::of({"points", {1, 2, 2}, {1, 2, 2}, {{"z", {}, {1, -2, 3}}}, true}, {});
        binPoints(analysis, *points, gridAround(*points, 1), BinMethod::Mean, {});
        const auto cloud = std::make_shared<PointCloud>(
            device, PointCloud::Subject{points, {}, points->frame}, m_task);
        const PointCamera camera{
            .eye = {2, 2, 10}, .middle = {4, 4}, .focalPixels = 8, .size = {8, 8}};
        PointPicture picture;
        picture.draw(*device, *queue, cloud, camera, {}, true);
        queue->finish();
        QCOMPARE(cloud->pick(camera, {4, 4}, 2), 2U);
    }

    void drawGround(Device &device)
    {
        std::vector<PlacedTerrain> terrains;
        for (const GridDescription &grid :
             {degreeGrid(12, 9, {8, 46}, 1e-3), degreeGrid(4, 4, {8, 46}, 5e-4)})
            terrains.push_back(
                {0,
                 madeTerrain(
                     grid, [](MapPoint p) { return p.x > 8.002 ? NAN : 90 * std::sin(700 * p.x); }),
                 TerrainGeometry(grid)});
        const glm::dvec3 eye = terrains[0].geometry.position({8, 46}, 400);
        const TerrainCamera camera{eye, terrains[0].geometry.eastNorthUp(eye), 40};
        const auto queue = device.createQueue();
        const DeviceQueue both{device, *queue};
        std::list<TerrainSelection> selections;
        std::vector<GroundPicture::Part> parts;
        for (const PlacedTerrain &placed : terrains) {
            TerrainSelection &selection =
                selections.emplace_back(placed.terrain, both, both, 1, [] {});
            selection.prepare(placed.geometry, {.camera = camera, .castsShadows = true}, m_task);
            selection.select();
            Lighting light{};
            light.toSun = {0.96F, 0, 0.28F};
            light.lampUp = {0, 0, 1};
            light.sunRadius = light.fullReliefRange = 0.005F;
            light.highest = 90;
            light.skyLevels = 1;
            parts.push_back({&selection, &selection.selector().patches(), light, {1}, 1, true});
        }
        GroundPicture picture(device, *queue, std::make_unique<KernelRasteriser>(device, *queue));
        picture.arrange(terrains);
        const auto fragments = device.allocate(GroundPicture::fragmentBytes({16, 12}));
        picture.draw({{0, 0, 16, 12}, {16, 12}, 4, 1, 400}, parts, *fragments);
        queue->launch(Launch::over("writePattern", 4), {*fragments, 4U, 1U});
        queue->finish();
    }

    Task m_task;

private slots:
    void allAreLaunched_data() { addDeviceRows(); }
    void allAreLaunched()
    {
        OPEN_DEVICE(real, Precision::Fp64);
        QStringList unlaunched;
        for (const Program &program : allPrograms()) {
            for (const CpuKernel &kernel : program.cpu[0]())
                unlaunched << kernel.name;
        }
        unlaunched.removeAll("spinMultiplyAdds"); // a benchmark's, which shares nothing
        if (real->info().backend == "cpu")
            unlaunched.removeAll("tabulateNodes"); // its steps fill the rows that they need
        std::mutex mutex;
        const auto device = std::make_shared<TroubledDevice>(
            real->info(), real, [&](const char *call, const auto &run) {
                const std::lock_guard lock(mutex);
                unlaunched.removeAll(call);
                run();
            });
        moveBodies(device);
        moveSatellites(*device);
        followClones(*device);
        measureGround(device);
        calculateAndBin(device);
        drawGround(*device);
        QCOMPARE(unlaunched.join(' '), "");
    }
};

REGISTER_TEST(EveryKernelTest)
#include "every_kernel_test.moc"
