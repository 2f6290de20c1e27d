#include "core/stage/stage.h"
#include "tests/support/catalogues.h"
#include "tests/support/devices.h"
#include "ui/models/simulation.h"

#include <numeric>

namespace tellurion {
namespace {

/// One well-known orbit of each class, in the order of OrbitClass.
SimulationInputs oneOfEachClass()
{
    auto bodies = std::make_shared<Bodies>();
    for (const Body &body : {test::bodyOnOrbit("like Eros", 1.458, 0.223, 10.8),
                             test::bodyOnOrbit("like Aethra", 2.612, 0.387, 24.9),
                             test::bodyOnOrbit("like Lutetia", 2.435, 0.164, 3.1),
                             test::bodyOnOrbit("like Hilda", 3.971, 0.139, 7.8),
                             test::bodyOnOrbit("like Hektor", 5.273, 0.023, 18.2),
                             test::bodyOnOrbit("like Chiron", 13.7, 0.379, 6.9),
                             test::bodyOnOrbit("like Arrokoth", 44.2, 0.038, 2.4),
                             test::bodyOnOrbit("like Encke", 2.215, 0.848, 11.8)})
        bodies->add(body);
    bodies->areComets.back() = true;
    bodies->absoluteMagnitudes[2] = 7.5F;
    return {{bodies}, {.hasMassiveAsteroids = false}, {}};
}

/// The bodies of oneOfEachClass() on a device, with a palette whose colours are their own indices.
struct ViewedBodies {
    explicit ViewedBodies(const std::shared_ptr<Device> &device)
        : simulation(std::make_shared<Simulation>(device, oneOfEachClass())),
          date(simulation->reach(builtInEpoch, task)), queue(device->createQueue()),
          vertices(device->allocate(OrbitClassCount * sizeof(BodyVertex)))
    {
        std::iota(palette.begin(), palette.end(), 0);
    }

    ShownBodies shown(const BodyStyle &style) const
    {
        return {*date->small(), date->massive()[0], style};
    }

    glm::dvec3 worldOf(std::size_t body) const
    {
        return date->small()->read(*queue, body, 1)[0].state.position * metresPerAu;
    }

    std::vector<BodyVertex> place(const BodyStyle &style, const Pose &eye = {})
    {
        simulation->viewer().place(*queue, shown(style), palette, eye, *vertices);
        return queue->read<BodyVertex>(*vertices, OrbitClassCount);
    }

    /// -1 for a body that is hidden.
    QList<int> entries(const QMap<QString, QString> &values)
    {
        Settings settings;
        for (auto value = values.begin(); value != values.end(); ++value)
            settings.set(value.key(), value.value());
        QList<int> found;
        for (const BodyVertex &vertex : place(bodyStyleFrom(settings)))
            found << (vertex.color >> 24 == 0 ? -1 : static_cast<int>(vertex.color & 0xffffff));
        return found;
    }

    Task task;
    std::shared_ptr<Simulation> simulation;
    std::shared_ptr<const Snapshot> date;
    std::unique_ptr<Queue> queue;
    std::unique_ptr<Buffer> vertices;
    BodyPalette palette{};
};

} // namespace

class BodyViewerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aClassIsInViewIfAShownBodyOfItIs_data() { test::addDeviceRows(); }
    void aClassIsInViewIfAShownBodyOfItIs()
    {
        OPEN_DEVICE(device, Precision::Fp64);
        ViewedBodies viewed(device);
        const auto classesOver = [&](std::size_t body, double heightAu, const BodyStyle &style) {
            const Pose eye{glm::dmat3(1),
                           viewed.worldOf(body) + glm::dvec3(0, 0, heightAu * metresPerAu)};
            return viewed.simulation->viewer().classesInView(*viewed.queue, viewed.shown(style),
                                                             eye, {0.01, 0.01});
        };
        QCOMPARE(classesOver(0, 1e5, {}), BodyStyle::allClasses);
        QCOMPARE(classesOver(0, -1e5, {}), 0U);
        QCOMPARE(classesOver(ClassHilda, 0.1, {}), 1U << ClassHilda);
        BodyStyle bright;
        bright.ranges[QuantityMagnitude] = {{0, 10}};
        QCOMPARE(classesOver(0, 1e5, bright), 1U << ClassMainBelt);
    }
    void coloursAndFiltersByElements_data() { test::addDeviceRows(); }
    void coloursAndFiltersByElements()
    {
        OPEN_DEVICE(device, Precision::Fp64);
        ViewedBodies bodies(device);
        QCOMPARE(bodies.entries({}), QList<int>({256, 257, 258, 259, 260, 261, 262, 263}));
        QCOMPARE(bodies.entries({{"bodies.classes", "Trojans, near-earth"}}),
                 QList<int>({256, -1, -1, -1, 260, -1, -1, -1}));
        QCOMPARE(bodies.entries({{"bodies.a_range", "2.3,14"}, {"bodies.i_range", "5,20"}}),
                 QList<int>({-1, -1, -1, 259, 260, 261, -1, -1}));
        QCOMPARE(bodies.entries({{"bodies.magnitude_range", "0,10"}}),
                 QList<int>({-1, -1, 258, -1, -1, -1, -1, -1}));
        // An entry for each degree.
        QCOMPARE(bodies.entries({{"bodies.color", "i"}, {"bodies.color_range", "0,256"}}),
                 QList<int>({10, 24, 3, 7, 18, 6, 2, 11}));
        QCOMPARE(bodies.entries({{"bodies.color", "e"}, {"bodies.color_range", "0,2.56"}}),
                 QList<int>({22, 38, 16, 13, 2, 37, 3, 84}));
        QCOMPARE(bodies.entries({{"bodies.color", "magnitude"}})[0], int{PaletteUnknown});
        VERIFY_CONTAINS(test::errorOf([&] {
                            bodies.entries({{"bodies.classes", "moons"}});
                        }),
                        "cannot be \"moons\"");
    }

    void placesABodyToTheMetreBeyondNeptune_data() { test::addDeviceRows(); }
    void placesABodyToTheMetreBeyondNeptune()
    {
        OPEN_DEVICE(device, Precision::Fp64);
        ViewedBodies bodies(device);
        const Pose eye{glm::dmat3(0, 1, 0, 0, 0, 1, 1, 0, 0),
                       bodies.worldOf(ClassTransNeptunian) + glm::dvec3(1000, -20, -3)};
        const BodyVertex vertex = bodies.place({}, eye)[ClassTransNeptunian];
        VERIFY_NEAR(vertex.x, 20, 0.01);
        VERIFY_NEAR(vertex.y, 3, 0.01);
        VERIFY_NEAR(vertex.z, -1000, 0.01);
    }

    void picksOnlyWhatIsShownAndAhead_data() { test::addDeviceRows(); }
    void picksOnlyWhatIsShownAndAhead()
    {
        OPEN_DEVICE(device, Precision::Fp64);
        ViewedBodies bodies(device);
        const auto pick = [&](const BodyStyle &style, double aboveMetres, glm::dvec2 ray) {
            const Pose eye{glm::dmat3(1),
                           bodies.worldOf(ClassHilda) + glm::dvec3(0, 0, aboveMetres)};
            return bodies.simulation->viewer().pick(*bodies.queue, bodies.shown(style), eye, ray,
                                                    0.01);
        };
        BodyStyle trojans;
        trojans.classes = 1U << ClassTrojan;
        QVERIFY(pick({}, 1e9, {0.009, 0}) == std::size_t{ClassHilda});
        QVERIFY(!pick({}, 1e9, {0.011, 0}));
        QVERIFY(!pick({}, -1e9, {0, 0}));
        QVERIFY(!pick(trojans, 1e9, {0, 0}));
    }

    void countsEachOrbitInItsBin_data() { test::addDeviceRows(); }
    void countsEachOrbitInItsBin()
    {
        OPEN_DEVICE(device, Precision::Fp64);
        ViewedBodies bodies(device);
        // Bins of 0.01 au from 2 au, of 0.01 in e, and of a degree.
        const OrbitDensity density = bodies.simulation->viewer().count(
            *bodies.queue, bodies.shown({}), {2, 5.2F, 0.96F, 96});
        QCOMPARE(std::accumulate(density.byEccentricity.begin(), density.byEccentricity.end(), 0U),
                 4U);
        QCOMPARE(density.byEccentricity[16 * DensityColumns + 43], 1U);
        QCOMPARE(density.byEccentricity[84 * DensityColumns + 21], 1U);
        QCOMPARE(density.byInclination[24 * DensityColumns + 61], 1U);
        QCOMPARE(density.byInclination[7 * DensityColumns + 197], 1U);
    }
};

REGISTER_TEST(BodyViewerTest)

} // namespace tellurion

#include "body_viewer_test.moc"
