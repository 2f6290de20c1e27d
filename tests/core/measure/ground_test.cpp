#include "core/base/task.h"
#include "core/measure/grid_windows.h"
#include "core/measure/ground_scale.h"
#include "core/measure/histogram.h"
#include "core/measure/point_reading.h"
#include "core/measure/profile.h"
#include "tests/support/made_terrain.h"
#include "tests/support/tables.h"
#include "tests/support/test.h"

#include <glm/trigonometric.hpp>

using namespace tellurion;
using namespace tellurion::test;

class GroundTest : public QObject {
    Q_OBJECT

private slots:
    void aPlaneHasItsSlopeAndAspectUpToItsEdgesAndHoles()
    {
        // Rises 3 to the east and 4 to the north in 10.
        const auto terrain = madeTerrain(metreGrid(9, 7, 10, 25), [](MapPoint p) {
            return p == MapPoint{40, 75} ? NAN : 0.3 * p.x + 0.4 * p.y;
        });
        for (const MapPoint point : {MapPoint{13, 31}, {0, 0}, {80, 150}, {30, 75}}) {
            const PointReading reading = readPoint(*terrain, point);
            VERIFY_NEAR(reading.heightMetres.value(), 0.3 * point.x + 0.4 * point.y, 1e-5);
            VERIFY_NEAR(reading.slopeDegrees.value(), 26.565051, 1e-4);
            VERIFY_NEAR(reading.aspectDegrees.value(), 216.869898, 1e-4);
        }
        QVERIFY(!readPoint(*terrain, {40, 75}).heightMetres);
        VERIFY_CONTAINS(errorOf([&] { readPoint(*terrain, {90, 0}); }), "x -5 to 85");
    }

    void slopeInDegreesUsesTheGroundSize()
    {
        // A degree of longitude is 55,800 m at 60° on WGS 84.
        const auto terrain = madeTerrain(degreeGrid(5, 5, {10, 60}, 0.001),
                                         [](MapPoint p) { return (p.x - 10) * 55800; });
        VERIFY_NEAR(readPoint(*terrain, {370, 60}).slopeDegrees.value(), 45, 0.001);
    }

    void cellsOfAGlobeAddUpToTheEllipsoid()
    {
        for (const GridDescription &grid :
             {degreeGrid(360, 180, {}, 1), degreeGrid(361, 181, {}, 1)}) {
            double area = 0;
            for (int row = 0; row < grid.rows; ++row)
                area += GroundScale(grid).cellAreaAt({0, double(row)})
                        * double(wholeGrid(grid).columns);
            VERIFY_NEAR(area / 5.100656217e14, 1, 1e-6);
        }
    }

    void mercatorIsMeasuredOnTheGround()
    {
        GridDescription grid = projected(metreGrid(11, 11, 100, 100), "+proj=merc +R=6051800");
        const double middle = 6051800 * std::asinh(std::sqrt(3.0));
        grid.georeference.origin.y = middle + 500;
        // At 60° the map is twice the size of the ground.
        VERIFY_NEAR(GroundScale(grid).cellAreaAt({5, 5}), 2500, 0.01);
        Task task;
        const auto terrain = madeTerrain(grid, [](MapPoint) { return 0; });
        VERIFY_NEAR(
            sampleProfile(*terrain, {{0, middle}, {1000, middle}}, task).back().distanceMetres, 500,
            0.01);
    }

    void aProfileMeetsEverySampleOfItsRow()
    {
        const auto terrain = madeTerrain(metreGrid(5, 3, 30, 10),
                                         [](MapPoint p) { return p.x == 60 ? NAN : p.x * p.x; });
        Task task;
        QCOMPARE(test::csvOf(tableOf(sampleProfile(*terrain, {{0, 10}, {120, 10}}, task))),
                 "distance_m,x,y,height_m\n0,0,10,0\n30,30,10,900\n60,60,10,\n90,90,10,8100\n"
                 "120,120,10,14400\n");
    }

    void aProfileInDegreesTakesTheShortWayOnTheEllipsoid()
    {
        const auto globe = madeTerrain(degreeGrid(360, 180, {}, 1), [](MapPoint p) { return p.y; });
        Task task;
        const auto acrossTheSeam = sampleProfile(*globe, {{170, 0}, {-170, 0}}, task);
        VERIFY_NEAR(acrossTheSeam.back().distanceMetres, 20 * 111319.4908, 0.1);
        QCOMPARE(acrossTheSeam.back().point.x, 190.0);
        // WGS 84's quarter meridian.
        VERIFY_NEAR(sampleProfile(*globe, {{5, 0}, {5, 90}}, task).back().distanceMetres,
                    10001965.729, 1);
        const auto opposite = sampleProfile(*globe, {{0, 0}, {180, 0}}, task);
        VERIFY_NEAR(opposite.back().distanceMetres, 180 * 111319.4908, 1);
    }

    void aRegionHoldsTheCellsWhoseCentresItHolds()
    {
        const GridWindow window =
            windowOf(metreGrid(10, 10, 10, 10), MapRegion{{45, 90}, {20, 61}});
        QCOMPARE(QList({window.column, window.row, window.columns, window.rows}),
                 QList<std::int64_t>({2, 0, 3, 3}));
        VERIFY_CONTAINS(errorOf([] {
                            windowOf(metreGrid(4, 4, 1, 1), MapRegion{{9, 9}, {11, 11}});
                        }),
                        "holds no cell");

        const auto globe = madeTerrain(degreeGrid(36, 18, {}, 10), [](MapPoint p) { return p.x; });
        const GridWindow seam = windowOf(globe->description(), MapRegion{{160, 0}, {-170, 10}});
        QCOMPARE(readHeights(*globe, seam), std::vector<float>({165, 175, -175}));
    }

    void wideningAHistogramLosesNothing()
    {
        Histogram histogram;
        histogram.widenToHold(300);
        QCOMPARE(histogram.binWidth, 1.0);
        histogram.counts[512 - 3] = 5;
        histogram.counts[512 + 2] = 7;
        histogram.counts[512 + 3] = 1;
        histogram.widenToHold(512);
        const auto [first, end] = histogram.occupiedBins();
        QCOMPARE(histogram.lowerEdge(first), -4);
        QCOMPARE(histogram.lowerEdge(end), 4);
        QCOMPARE(std::vector(&histogram.counts[first], &histogram.counts[end]),
                 (std::vector<std::uint64_t>{5, 0, 0, 8}));
    }
};

REGISTER_TEST(GroundTest)
#include "ground_test.moc"
