#include "backends/engines/orbit_view/trail.h"
#include "core/orbits/built_in_bodies.h"
#include "tests/support/catalogues.h"
#include "tests/support/devices.h"
#include "ui/models/orbit_model.h"

#include <QSemaphore>

#include <glm/geometric.hpp>

namespace tellurion {
namespace {

using Pace = OrbitModel::Pace;

SimulationInputs inputsOf(std::vector<Body> rows)
{
    auto bodies = std::make_shared<Bodies>();
    for (const Body &row : rows)
        bodies->add(row);
    return {{bodies}, {.hasMassiveAsteroids = false}, {}};
}

struct Player {
    void follow(double days, Pace pace)
    {
        playback.follow(inputs, builtInEpoch.plusDays(days), pace, task);
    }

    /// Follows as a window does, with a frame for each wake, and returns the dates shown.
    QList<double> followUntilIdle(double days, Pace pace)
    {
        QList<double> shown;
        for (follow(days, pace); playback.isBusy(); follow(days, pace)) {
            if (playback.shown())
                shown << shownDays();
            wakes.acquire();
        }
        return shown << shownDays();
    }

    double shownDays() const { return playback.shown()->time().daysSince(builtInEpoch); }
    glm::dvec3 position() const
    {
        return playback.shown()->state(BodyIndex::ofSmall(0)).state.position;
    }

    SimulationInputs inputs = inputsOf({test::bodyOnOrbit("one", 2.5, 0.1, 5)});
    Task task;
    QSemaphore wakes;
    std::shared_ptr<Device> device = test::openTestDevice("cpu", Precision::Fp64);
    std::unique_ptr<Queue> queue = device->createQueue();
    OrbitModel playback{device, [this] { wakes.release(); }};
};

} // namespace

class OrbitModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void showsTheLastDateUntilTheNextIsFinished()
    {
        Player player;
        player.follow(0, Pace::Paused);
        QVERIFY(!player.playback.shown());
        player.followUntilIdle(0, Pace::Paused);
        QCOMPARE(player.followUntilIdle(700, Pace::Paused), QList<double>({0, 700}));
    }

    void aRunningClockIsFollowedInHopsToTheSameState()
    {
        Player running;
        running.followUntilIdle(0, Pace::Paused);
        const QList<double> dates = running.followUntilIdle(2000, Pace::Running);
        QVERIFY(dates.size() > 3 && std::is_sorted(dates.begin(), dates.end()));
        Player exact;
        exact.follow(2000, Pace::Exact);
        QVERIFY(running.position() == exact.position());
    }

    void aJumpThatIsGivenUpLeavesTheShownDate()
    {
        Player player;
        player.follow(10, Pace::Exact);
        const glm::dvec3 before = player.position();
        player.follow(200'000, Pace::Paused);
        player.follow(10, Pace::Exact);
        QCOMPARE(player.shownDays(), 10.0);
        QVERIFY(player.position() == before);
    }

    void aDateThatIsNotServedIsReportedAndFailsAnExport()
    {
        Player player;
        player.followUntilIdle(10, Pace::Paused);
        QCOMPARE(player.followUntilIdle(1e6, Pace::Paused).back(), 10.0);
        VERIFY_CONTAINS(player.playback.failure().value().message(), "2650");
        VERIFY_CONTAINS(test::errorOf([&] { player.follow(1e6, Pace::Exact); }), "2650");
        QCOMPARE(player.followUntilIdle(20, Pace::Paused).back(), 20.0);
    }

    void aTrailKeepsToTheBodyThroughAFlyby()
    {
        // It passes 60,000 km from the Earth ten days after the epoch.
        const State earth = Ephemeris::builtIn(false)->state(EarthIndex, builtInEpoch.plusDays(10));
        Player player;
        player.inputs = inputsOf({{.name = "close",
                                   .state = earth + State{{0, 0, 4e-4}, {0.005, 0, 0}},
                                   .epoch = builtInEpoch.plusDays(10)}});
        player.follow(0, Pace::Exact);
        TrailTracer tracer({player.playback.shown()->simulation().system(),
                            {},
                            BodyIndex::ofSmall(0),
                            BodyIndex::ofMassive(EarthIndex),
                            {}});
        const std::vector<TrailPoint> path = tracer.trace(
            TrailSpan::covering(builtInEpoch, builtInEpoch.plusDays(300)), player.task);
        for (std::size_t i = 1; i < path.size(); i += 3) {
            const double days =
                std::midpoint(path[i - 1].time.days(), path[i].time.days()) - builtInEpoch.days();
            player.follow(days, Pace::Exact);
            const glm::dvec3 offset =
                player.position() - player.playback.shown()->massive()[EarthIndex].position;
            const TrailPoint drawn = interpolate(path[i - 1], path[i], builtInEpoch.plusDays(days));
            VERIFY_BELOW(glm::distance(drawn.offset.position, offset) / glm::length(offset), 1e-4);
        }
    }

    void aTrojanStaysSixtyDegreesAheadInTheTurningFrame()
    {
        const auto ephemeris = Ephemeris::builtIn(false);
        const State jupiter =
            ephemeris->state(JupiterIndex, builtInEpoch) - ephemeris->state(SunIndex, builtInEpoch);
        const glm::dvec3 pole = glm::normalize(glm::cross(jupiter.position, jupiter.velocity));
        const auto ahead = [&](const glm::dvec3 &v) {
            return 0.5 * v + std::sqrt(0.75) * glm::cross(pole, v);
        };
        Player player;
        player.inputs = inputsOf({{.name = "trojan",
                                   .state = {ahead(jupiter.position), ahead(jupiter.velocity)},
                                   .epoch = builtInEpoch,
                                   .center = Bodies::sun}});
        player.follow(0, Pace::Exact);
        TrailTracer tracer({player.playback.shown()->simulation().system(),
                            {},
                            BodyIndex::ofSmall(0),
                            BodyIndex::ofMassive(SunIndex),
                            JupiterIndex});
        const std::vector<TrailPoint> path = tracer.trace(
            TrailSpan::covering(builtInEpoch, builtInEpoch.plusDays(5000)), player.task);
        QVERIFY(path.size() > 100);
        for (const TrailPoint &point : path) {
            const glm::dvec3 &place = point.offset.position;
            VERIFY_NEAR(glm::degrees(std::atan2(place.y, place.x)), 60, 1);
        }
    }
};

REGISTER_TEST(OrbitModelTest)

} // namespace tellurion

#include "orbit_model_test.moc"
