#include "backends/engines/analysis/sun_hours.h"
#include "core/measure/ground_scale.h"
#include "core/orbits/ephemeris.h"
#include "core/sky/sky.h"
#include "core/sky/solar_day.h"
#include "tests/backends/analysis/analysis_rig.h"

#include <QJsonArray>
#include <QJsonObject>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

using namespace tellurion;
using namespace tellurion::test;

class SunHoursTest : public QObject {
    Q_OBJECT

    SolarDay dayOn(const GridDescription &grid, const QString &date) const
    {
        return solarDayOn(grid, Time::parse(date).value(), *m_ephemeris);
    }

    /// A grid in metres on the Earth whose rows are turned 20° from the east.
    static GridDescription turnedGrid(int side, double dx, double dy)
    {
        return projected(metreGrid(side, side, dx, dy),
                         "+proj=omerc +lonc=7 +lat_0=45 +alpha=70 +gamma=90 +datum=WGS84");
    }

    static glm::dvec2 eastNorthOf(glm::dvec2 map)
    {
        const double turn = glm::radians(20.0);
        return {map.x * std::cos(turn) - map.y * std::sin(turn),
                map.x * std::sin(turn) + map.y * std::cos(turn)};
    }

    const std::shared_ptr<const Ephemeris> m_ephemeris = Ephemeris::builtIn();

private slots:
    void flatGroundHasSkyfieldsDaylight_data() { addDeviceRows(); }
    void flatGroundHasSkyfieldsDaylight()
    {
        OPEN_DEVICE(device, Precision::Any);
        const QJsonArray days = QJsonDocument::fromJson(readFile(
            sourcePath("tests/fixtures/sky_references.json")))["daylight"]
                                    .toArray();
        QCOMPARE(days.size(), 7);
        test::Worst worstMinutes;
        for (const QJsonValue &day : days) {
            const GridDescription grid =
                degreeGrid(21, 17, {day["longitude"].toDouble(), day["latitude"].toDouble()}, 1e-4);
            AnalysisRig rig(*device, grid);
            const SunHoursSummary found =
                countSunHours(rig.analysis(), *madeTerrain(grid, [](MapPoint) { return 1234.5; }),
                              wholeGrid(grid), dayOn(grid, day["utc"].toString()));
            for (const double hours : {found.leastHours, found.mostHours})
                worstMinutes.add(60 * std::abs(hours - day["hours"].toDouble()));
        }
        qInfo() << "largest miss in minutes:" << worstMinutes.value();
        VERIFY_BELOW(worstMinutes.value(), 0.7);
    }

    void aGlobeHasTheDayLengthOfEachLatitude()
    {
        const auto device = openTestDevice("cpu", Precision::Any);
        const GridDescription grid = degreeGrid(90, 45, {}, 4);
        AnalysisRig rig(*device, grid);
        countSunHours(rig.analysis(), *madeTerrain(grid, [](MapPoint) { return 0; }),
                      wholeGrid(grid), dayOn(grid, "2026-06-21"), rig.sink());
        for (int i = 0; i < 90 * 45; ++i) {
            const auto [row, column] = std::div(i, 90);
            const double cosine =
                -std::tan(glm::radians(88.0 - 4 * row)) * std::tan(glm::radians(23.437));
            VERIFY_NEAR(rig.at(column, row),
                        glm::degrees(std::acos(std::clamp(cosine, -1.0, 1.0))) / 7.5, 5.0 / 60);
        }
    }

    void aSlopeIsLitWhileTheSunIsOverItsPlane_data() { addDeviceRows(); }
    void aSlopeIsLitWhileTheSunIsOverItsPlane()
    {
        OPEN_DEVICE(device, Precision::Any);
        const GridDescription grid = turnedGrid(41, 2, 3);
        const SolarDay day = dayOn(grid, "2026-04-10");
        for (const glm::dvec2 rise : {glm::dvec2(0.6, 0), {-0.3, -0.9}, {0.1, 0.5}}) {
            double hours = 0;
            for (const glm::dvec3 &sun : day.sunDirections) {
                const glm::dvec3 local = sun * eastNorthUp({7, 45});
                hours += local.z > std::max(0.0, glm::dot(glm::dvec2(local), rise))
                             ? day.intervalHours
                             : 0;
            }
            AnalysisRig rig(*device, grid);
            const auto slope = madeTerrain(grid, [&](MapPoint p) {
                return glm::dot(eastNorthOf({p.x, p.y}), rise);
            });
            const SunHoursSummary found =
                countSunHours(rig.analysis(), *slope, {5, 5, 31, 31}, day);
            VERIFY_NEAR(found.leastHours, hours, 5.0 / 60);
            VERIFY_NEAR(found.mostHours, hours, 5.0 / 60);
        }
    }

    void aTowersShadowIsWhereTheSunPutsIt_data() { addDeviceRows(); }
    void aTowersShadowIsWhereTheSunPutsIt()
    {
        OPEN_DEVICE(device, Precision::Any);
        const GridDescription grid = turnedGrid(201, 1, 1);
        const auto tower = madeTerrain(grid, [](MapPoint p) {
            if (p.y == 120 && p.x < 20)
                return NAN;
            return std::max(std::abs(p.x - 100), std::abs(p.y - 100)) <= 1 ? 30.0F : 0.0F;
        });
        const SolarDay day = dayOn(grid, "2026-06-21");
        for (const int interval : {95, 130, 180, 220, 262}) {
            const glm::dvec3 sun = day.sunDirections[interval];
            AnalysisRig rig(*device, grid);
            countSunHours(rig.analysis(), *tower, wholeGrid(grid), {day.noon, 1, {sun}},
                          rig.sink());
            QVERIFY(std::isnan(rig.at(5, 80)));

            const glm::dvec3 local = sun * eastNorthUp({7, 45});
            const glm::dvec2 tip = glm::dvec2(local) * (-30 / local.z);
            const glm::dvec2 along = glm::normalize(tip);
            double longest = 0;
            for (int i = 0; i < 201 * 201; ++i) {
                const auto [row, column] = std::div(i, 201);
                if (rig.at(column, row) != 0)
                    continue;
                const glm::dvec2 place = eastNorthOf({column - 100, 100 - row});
                longest = std::max(longest, glm::dot(place, along));
                // The tower's foot reaches two cells from its middle, along rows and columns.
                VERIFY_BELOW(std::abs(place.x * along.y - place.y * along.x), 2 * std::sqrt(2.0));
            }
            const double farEdge = std::abs(glm::dot(eastNorthOf({1, 0}), along))
                                   + std::abs(glm::dot(eastNorthOf({0, 1}), along));
            VERIFY_NEAR(longest, glm::length(tip) + farEdge, std::sqrt(2.0));
        }
    }

    void groundOutsideARegionShadesIt()
    {
        const auto device = openTestDevice("cpu", Precision::Any);
        const GridDescription grid = degreeGrid(120, 90, {7, 45}, 0.001);
        const auto hills = madeTerrain(
            grid, [](MapPoint p) { return 400 * std::sin(150 * p.x) * std::cos(210 * p.y); });
        const SolarDay day = dayOn(grid, "2026-12-01");
        AnalysisRig whole(*device, grid);
        AnalysisRig part(*device, grid);
        countSunHours(whole.analysis(), *hills, wholeGrid(grid), day, whole.sink());
        countSunHours(part.analysis(), *hills, {50, 35, 20, 20}, day, part.sink());
        double miss = 0;
        for (int i = 0; i < 400; ++i)
            miss += std::abs(part.at(50 + i % 20, 35 + i / 20) - whole.at(50 + i % 20, 35 + i / 20))
                    / 400;
        VERIFY_BELOW(miss, 5.0 / 60);
    }
};

REGISTER_TEST(SunHoursTest)
#include "sun_hours_test.moc"
