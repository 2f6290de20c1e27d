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
        // A wake that is left from the first date shows that date once more.
        QList<double> shown = player.followUntilIdle(700, Pace::Paused);
        shown.erase(std::unique(shown.begin(), shown.end()), shown.end());
        QCOMPARE(shown, QList<double>({0, 700}));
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
        const State earth = Ephemeris::builtIn()->state(EarthIndex, builtInEpoch.plusDays(10));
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
            TrailSpan::covering(builtInEpoch, builtInEpoch.plusDays(300), builtInEpoch),
            player.task);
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

    void aTrailOfManyRevolutionsStaysOnItsPath()
    {
        Player player;
        player.inputs = inputsOf({});
        player.follow(0, Pace::Exact);
        const auto system = player.playback.shown()->simulation().system();
        TrailTracer tracer(
            {system, {}, BodyIndex::ofMassive(MoonIndex), BodyIndex::ofMassive(EarthIndex), {}});
        const TimeSpan span{builtInEpoch.plusDays(-10000), builtInEpoch.plusDays(3333)};
        const std::vector<TrailPoint> path =
            tracer.trace(TrailSpan::covering(span.first, span.last, builtInEpoch), player.task);
        QVERIFY(path.front().time <= span.first && path.back().time >= span.last);
        Worst km;
        for (std::size_t i = 1; i < path.size(); ++i) {
            const Time time = path[i].time.plusDays(path[i - 1].time.daysSince(path[i].time) / 2);
            km.add(kilometresPerAu
                   * glm::distance(interpolate(path[i - 1], path[i], time).offset.position,
                                   system->ephemeris().state(MoonIndex, time).position
                                       - system->ephemeris().state(EarthIndex, time).position));
        }
        VERIFY_BELOW(km.value(), 3);
    }

    void aSatellitesTrailKeepsItsDistance()
    {
        const Body earth = Ephemeris::builtIn()->bodies()[EarthIndex];
        const double radiusAu = 42164 / kilometresPerAu;
        Player player;
        player.inputs =
            inputsOf({{.name = "geostationary",
                       .state = earth.state
                                + State{{radiusAu, 0, 0}, {0, std::sqrt(earth.gm / radiusAu), 0}},
                       .epoch = builtInEpoch}});
        player.follow(0, Pace::Exact);
        TrailTracer tracer({player.playback.shown()->simulation().system(),
                            {},
                            BodyIndex::ofSmall(0),
                            BodyIndex::ofMassive(EarthIndex),
                            {}});
        // A step of this span is one day, which is nearly one revolution.
        const std::vector<TrailPoint> path = tracer.trace(
            TrailSpan::covering(builtInEpoch, builtInEpoch.plusDays(130), builtInEpoch),
            player.task);
        Worst km;
        for (std::size_t i = 1; i < path.size(); ++i) {
            const Time time = path[i].time.plusDays(path[i - 1].time.daysSince(path[i].time) / 2);
            km.add((glm::length(interpolate(path[i - 1], path[i], time).offset.position) - radiusAu)
                   * kilometresPerAu);
        }
        // The Moon, the Sun and the Earth's bulge move it by some kilometres.
        VERIFY_BELOW(km.value(), 20);
    }

    void aTrailEndsOnTheGroundThatItLeavesAndStrikes()
    {
        // At the top of a lob, 30,000 km over the equator.
        const Time top = builtInEpoch.plusDays(10);
        Player player;
        player.inputs = inputsOf({{.name = "lob",
                                   .state = Ephemeris::builtIn()->state(EarthIndex, top)
                                            + State{{2e-4, 0, 0}, {0, 3e-4, 0}},
                                   .epoch = top}});
        player.follow(0, Pace::Exact);
        TrailTracer tracer({player.playback.shown()->simulation().system(),
                            {},
                            BodyIndex::ofSmall(0),
                            BodyIndex::ofMassive(EarthIndex),
                            {}});
        for (const double days : {1, 300}) {
            const std::vector<TrailPoint> path = tracer.trace(
                TrailSpan::covering(top.plusDays(-days), top.plusDays(days), top), player.task);
            QVERIFY(path.size() > 10);
            for (const TrailPoint &end : {path.front(), path.back()})
                VERIFY_NEAR(glm::length(end.offset.position) * kilometresPerAu, 6378.137, 0.01);
        }
    }

    void aTrojanStaysSixtyDegreesAheadInTheTurningFrame()
    {
        const auto ephemeris = Ephemeris::builtIn();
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
            TrailSpan::covering(builtInEpoch, builtInEpoch.plusDays(5000), builtInEpoch),
            player.task);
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
