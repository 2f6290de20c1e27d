#include "core/measure/ground_scale.h"
#include "core/sky/sky.h"
#include "operations/measure.h"
#include "operations/visibility.h"
#include "tests/support/devices.h"
#include "tests/support/made_terrain.h"
#include "tests/support/operations.h"

#include <numbers>
#include <random>

using namespace tellurion;
using namespace tellurion::test;

class VisibilityTest : public QObject {
    Q_OBJECT

    static constexpr double moonRadius = 1737400;

    struct Bench {
        explicit Bench(std::shared_ptr<Device> opened = openTestDevice("cpu", Precision::Any))
            : device(std::move(opened))
        {
        }

        std::shared_ptr<Device> device;
        std::unique_ptr<Queue> queue = device->createQueue();
        Task task;
        Analysis analysis{*device, *queue, task};
    };

    static GridDescription onMoon(GridDescription grid)
    {
        grid.georeference.body = "Moon";
        grid.georeference.equatorialRadiusMetres = moonRadius;
        grid.georeference.flattening = 0;
        return grid;
    }

    static GridDescription lunarPole(int side, double cell)
    {
        return centredGrid(side, cell, "+proj=stere +lat_0=-90 +R=1737400");
    }

    /// Hills that are a function of the place on the body, whatever grid holds them.
    static std::shared_ptr<const Terrain> hills(const GridDescription &grid, double wavelength)
    {
        const GridPlace place(grid);
        return madeTerrain(grid, [&](MapPoint point) {
            const glm::dvec3 p =
                place.figure().position(place.lonLatOf(toGrid(grid, point)).value())
                * (2 * std::numbers::pi / wavelength);
            return wavelength / 40
                   * (std::sin(p.x + 1) * std::cos(0.7 * p.y) + std::sin(0.45 * (p.y + p.z))
                      + 2 * std::sin(0.13 * p.x - 0.1 * p.y));
        });
    }

    /// By short steps along the vertical plane, with positions on the ellipsoid in doubles.
    static double steppedSkyline(const HorizonRequest &request, double azimuthDegrees,
                                 double stepMetres, double reachMetres)
    {
        std::vector terrains{request.terrain};
        terrains.insert(terrains.end(), request.far.begin(), request.far.end());
        std::vector<GridPlace> places;
        double lowest = INFINITY;
        for (const auto &terrain : terrains) {
            places.emplace_back(terrain->description());
            lowest = std::min(lowest, terrain->minMetres());
        }
        const Figure &figure = places[0].figure();
        const MapPoint lonLat =
            places[0].lonLatOf(toGrid(request.terrain->description(), request.point)).value();
        const glm::dmat3 axes = eastNorthUp(lonLat);
        const glm::dvec3 eye =
            figure.position(lonLat, request.terrain->heightAt(request.point).value()
                                        + request.observerHeightMetres);
        const double azimuth = glm::radians(azimuthDegrees);
        double highest = -90;
        for (double metres = stepMetres; metres < reachMetres;
             metres += std::max(stepMetres, metres / 150)) {
            const MapPoint there =
                figure
                    .locate(eye
                            + axes * glm::dvec3(std::sin(azimuth), std::cos(azimuth), 0) * metres)
                    .lonLatDegrees;
            std::optional<double> height;
            for (std::size_t i = 0; i < terrains.size() && !height; ++i)
                height = terrains[i]->heightAtGrid(places[i].pointAt(there).value());
            highest = std::max(
                highest, toHorizontal(axes, figure.position(there, height.value_or(lowest)) - eye)
                             .altitudeDegrees);
        }
        return highest;
    }

    static TimeSpan days(const QString &from, double count)
    {
        const Time first = Time::parse(from).value();
        return {first, first.plusDays(count)};
    }

private slots:
    void skylinesAreThoseOfShortStepsOnTheEllipsoid_data() { addDeviceRows(); }
    void skylinesAreThoseOfShortStepsOnTheEllipsoid()
    {
        OPEN_DEVICE(device, Precision::Any);
        Bench bench(device);
        struct Case {
            GridDescription near;
            std::optional<GridDescription> far;
            double cellMetres;
        };
        const QString turned = "+proj=omerc +lonc=179.9 +lat_0=62 +alpha=70 +gamma=90 +datum=WGS84";
        GridDescription lunarCap = onMoon(degreeGrid(720, 200, {0, -80}, 0.1));
        lunarCap.georeference.origin.x = 0.25;
        lunarCap.georeference.columnStep.x = 0.5;
        std::mt19937 random(5);
        std::uniform_real_distribution<double> within(0.3, 0.7);
        for (const Case &shape :
             {Case{degreeGrid(400, 300, {8, 67}, 0.004), {}, 300},
              {centredGrid(120, 200, turned), degreeGrid(500, 300, {180, 62}, 0.008), 200},
              {lunarPole(150, 2000), lunarCap, 2000}}) {
            HorizonRequest request{hills(shape.near, 60 * shape.cellMetres)};
            if (shape.far)
                request.far = {hills(*shape.far, 60 * shape.cellMetres)};
            Worst miss;
            for (const double mast : {shape.cellMetres / 4, 3 * shape.cellMetres}) {
                request.observerHeightMetres = mast;
                request.point =
                    toMap(shape.near.georeference, {within(random) * double(shape.near.columns),
                                                    within(random) * double(shape.near.rows)});
                const Skyline skyline = measure(request, bench.analysis);
                for (std::size_t i = 7; i < skyline.altitudesDegrees.size(); i += 97)
                    miss.add(skyline.altitudesDegrees[i]
                             - steppedSkyline(request, skyline.azimuthDegrees(i),
                                              shape.cellMetres / 4, 6e5));
            }
            qInfo() << "largest miss in degrees:" << miss.value();
            VERIFY_BELOW(miss.value(), 0.05);
        }
    }

    void aMastOnASmoothBodySeesItsLimb()
    {
        Bench bench;
        const auto plain = madeTerrain(lunarPole(21, 100), [](MapPoint) { return -3000; });
        for (const double mast : {0.0, 10.0, 5e4}) {
            const Skyline skyline =
                measure(HorizonRequest{plain, {}, {0, 0}, mast}, bench.analysis);
            const double dip =
                glm::degrees(std::acos((moonRadius - 3000) / (moonRadius - 3000 + mast)));
            VERIFY_NEAR(std::ranges::min(skyline.altitudesDegrees), -dip, 1e-4);
            VERIFY_NEAR(std::ranges::max(skyline.altitudesDegrees), -dip, 1e-4);
        }
    }

    void aFarRidgeHidesTheSunUntilItIsOverTheCrest_data() { addDeviceRows(); }
    void aFarRidgeHidesTheSunUntilItIsOverTheCrest()
    {
        OPEN_DEVICE(device, Precision::Any);
        Bench bench(device);
        // On the equator at the equinox, the Sun rises straight up at 15° an hour.
        const auto near = madeTerrain(degreeGrid(9, 9, {}, 1e-4), [](MapPoint) { return 0; });
        const auto far = madeTerrain(degreeGrid(201, 201, {}, 0.01), [](MapPoint p) {
            return std::abs(p.x - 0.51) < 0.011 ? 4000 : 0;
        });
        constexpr double radius = 6378137;
        const double angle = glm::radians(0.5);
        const double crest = glm::degrees(std::atan2((radius + 4000) * std::cos(angle) - radius,
                                                     (radius + 4000) * std::sin(angle)));
        VisibilityRequest request{near, {}, "sun", days("2026-03-20T05:00", 0.125), 1.0 / 8640, 0};
        const double open = measureAt(request, {0, 0}, bench.analysis).longestHiddenHours;
        request.far = {far};
        const SiteVisibility site = measureAt(request, {0, 0}, bench.analysis);
        VERIFY_NEAR(site.longestHiddenHours - open, crest / 15, 0.005);
        GridArrays grids;
        measure(request, bench.analysis, &grids);
        VERIFY_NEAR(test::cellsOf(grids, 1)[40], site.longestHiddenHours, 0.005);
        const SunHours hours =
            measure(SunHoursRequest{near, request.span.first, {}, {far}}, bench.analysis, nullptr);
        VERIFY_NEAR(hours.meanHours, 12 - crest / 15, 0.015);
    }

    void mapsAgreeWithTheirCellsForFewDatesAndForMany_data() { addDeviceRows(); }
    void mapsAgreeWithTheirCellsForFewDatesAndForMany()
    {
        OPEN_DEVICE(device, Precision::Any);
        Bench bench(device);
        // Several blocks, each with its own frame.
        const auto terrain = hills(lunarPole(45, 9000), 90000);
        std::mt19937 random(2);
        for (const auto &[body, stepHours] :
             {std::pair{"Sun", 6.0}, {"Sun", 0.5}, {"Earth", 0.5}}) {
            const VisibilityRequest request{terrain,        {}, body, days("2026-06-01", 30),
                                            stepHours / 24, 10};
            GridArrays grids;
            const VisibilityMap map = measure(request, bench.analysis, &grids);
            QVERIFY(map.visibleFraction.lowest < 0.1 && map.visibleFraction.highest > 0.5);
            for (int i = 0; i < 6; ++i) {
                const auto [row, column] = std::div(int(random() % (45 * 45)), 45);
                const SiteVisibility site = measureAt(
                    request, toMap(terrain->georeference(), {double(column), double(row)}),
                    bench.analysis);
                VERIFY_NEAR(test::cellsOf(grids, 0)[row * 45 + column], site.visibleFraction,
                            0.012);
            }
        }
    }

    void theSkyViewOfASlopeAndOfAPit_data() { addDeviceRows(); }
    void theSkyViewOfASlopeAndOfAPit()
    {
        OPEN_DEVICE(device, Precision::Any);
        Bench bench(device);
        const auto viewInMiddle = [&](const std::function<double(MapPoint)> &height) {
            GridArrays grids;
            measure(
                DeriveRequest{madeTerrain(centredGrid(41, 2, "+proj=tmerc +datum=WGS84"), height),
                              Derivative::SkyView},
                bench.analysis, &grids);
            return test::cellsOf(grids, 0)[20 * 41 + 20];
        };
        VERIFY_NEAR(viewInMiddle([](MapPoint) { return 7; }), 1, 1e-6);
        VERIFY_NEAR(viewInMiddle([](MapPoint p) { return 0.6 * p.x - 0.8 * p.y; }),
                    (1 + std::sqrt(0.5)) / 2, 2e-3);
        // A level floor, and a rim that is 30 m away and 15 m up.
        VERIFY_NEAR(viewInMiddle([](MapPoint p) {
                        return std::clamp(std::hypot(p.x, p.y) - 15, 0.0, 15.0);
                    }),
                    0.8, 0.01);
    }

    void derivedGridsAreThoseOfAPlane_data() { addDeviceRows(); }
    void derivedGridsAreThoseOfAPlane()
    {
        OPEN_DEVICE(device, Precision::Any);
        Bench bench(device);
        const auto plane = madeTerrain(metreGrid(12, 9, 10, 5), [](MapPoint p) {
            return p == MapPoint{50, 20} ? NAN : 0.3 * p.x - 0.4 * p.y;
        });
        const glm::dvec3 normal = glm::normalize(glm::dvec3(-0.3, 0.4, 1));
        for (const auto &[derivative, expected] :
             {std::pair{Derivative::Slope, glm::degrees(std::atan(0.5))},
              {Derivative::Aspect, 360 - glm::degrees(std::atan(0.75))},
              {Derivative::Hillshade, 1 + 254 * glm::dot(normal, {-0.5, 0.5, std::sqrt(0.5)})}}) {
            const ValueSummary found =
                measure(DeriveRequest{plane, derivative}, bench.analysis, nullptr);
            VERIFY_NEAR(found.lowest, expected, 1e-3);
            VERIFY_NEAR(found.highest, expected, 1e-3);
            QCOMPARE(found.areaSquareMetres, (12 * 9 - 1) * 50.0);
        }
    }

    void whatCannotBeSeenIsRefused()
    {
        Bench bench;
        const auto holed =
            madeTerrain(lunarPole(5, 100), [](MapPoint p) { return p.x > 0 ? NAN : 0; });
        const auto error = [&](const VisibilityRequest &request, MapPoint point = {-100, 0}) {
            return errorOf([&] { measureAt(request, point, bench.analysis); });
        };
        VERIFY_CONTAINS(error({holed}, {100, 0}), "no ground at 100,0");
        VERIFY_CONTAINS(error({holed, {}, "moon"}), "lies on it");
        VERIFY_CONTAINS(error({holed, {}, "sun", days("2026-01-01", -1)}), "before");
        VERIFY_CONTAINS(error({holed, {}, "sun", days("2026-01-01", 900), 1e-4}), "longer step");
        VERIFY_CONTAINS(
            error({holed, {madeTerrain(degreeGrid(5, 5, {}, 1), [](MapPoint) { return 0; })}}),
            "is on Earth");
    }
};

REGISTER_TEST(VisibilityTest)
#include "visibility_test.moc"
