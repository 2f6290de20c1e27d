#include "backends/engines/analysis/viewshed.h"
#include "core/measure/ground_scale.h"
#include "core/terrain/terrain_generator.h"
#include "tests/backends/analysis/analysis_rig.h"

#include <glm/geometric.hpp>

#include <numbers>
#include <random>

using namespace tellurion;
using namespace tellurion::test;

class ViewshedTest : public QObject {
    Q_OBJECT

    static constexpr double earthRadius = 6378137;

    /// A sight line of its own to one cell, on a flat world with square cells.
    static bool isInSight(const std::vector<float> &heights, int side, glm::ivec2 eye,
                          double eyeHeight, glm::ivec2 cell)
    {
        const auto at = [&](glm::dvec2 p) { return double(heights[int(p.y) * side + int(p.x)]); };
        const int steps = std::max(std::abs(cell.x - eye.x), std::abs(cell.y - eye.y));
        for (int step = 1; step < steps; ++step) {
            const glm::dvec2 p = glm::dvec2(eye) + glm::dvec2((cell - eye) * step) / double(steps);
            const glm::dvec2 part = glm::fract(p);
            const double ground = std::lerp(at(p), at(glm::ceil(p)), part.x + part.y);
            if (ground > std::lerp(at(eye) + eyeHeight, at(cell), double(step) / steps))
                return false;
        }
        return true;
    }

private slots:
    void everyCellOfATiltedPlaneIsSeenOnce_data() { addDeviceRows(); }
    void everyCellOfATiltedPlaneIsSeenOnce()
    {
        OPEN_DEVICE(device, Precision::Any);
        std::mt19937 random(3);
        for (int round = 0; round < 25; ++round) {
            const int columns = 2 + int(random() % 150);
            const int rows = 2 + int(random() % 150);
            const GridDescription grid = metreGrid(columns, rows, 3, 5);
            const MapPoint point = round % 5 == 0 ? MapPoint{}
                                                  : MapPoint{3.0 * double(random() % columns),
                                                             5.0 * double(random() % rows)};
            AnalysisRig rig(*device, grid);
            Viewshed viewshed(madeTerrain(grid, [](MapPoint p) { return 0.5 * p.x - 0.3 * p.y; }));
            // A first result that is nearly all NaN shows up any cell that the second skips.
            viewshed.compute(rig.analysis(), {point, 2, 0, 1e-3 + (round % 2) * 200});
            const ViewshedSummary summary =
                viewshed.compute(rig.analysis(), {point, 2}, rig.sink());
            QCOMPARE(rig.values(), std::vector<float>(std::size_t(columns) * rows, 1));
            QCOMPARE(summary.visibleSquareMetres, 15.0 * columns * rows);
        }
    }

    void mountainsAgreeWithOneSightLineForEachCell_data() { addDeviceRows(); }
    void mountainsAgreeWithOneSightLineForEachCell()
    {
        OPEN_DEVICE(device, Precision::Any);
        constexpr int side = 301;
        Task task;
        const auto terrain = Terrain::inMemory(*generatedTerrain(side, side, 5), task);
        const std::vector<float> heights = readHeights(*terrain, wholeGrid(terrain->description()));
        AnalysisRig rig(*device, terrain->description());
        Viewshed viewshed(terrain);
        double both = 0;
        double either = 0;
        for (const glm::ivec2 eye : {glm::ivec2(150, 150), {20, 260}, {300, 77}}) {
            const MapPoint point = toMap(terrain->georeference(), {double(eye.x), double(eye.y)});
            viewshed.compute(rig.analysis(), {point, 400, 0, {}, 1}, rig.sink());
            for (int i = 0; i < side * side; ++i) {
                const bool isSeen = isInSight(heights, side, eye, 400, {i % side, i / side});
                both += isSeen && rig.values()[i] == 1 ? 1 : 0;
                either += isSeen || rig.values()[i] == 1 ? 1 : 0;
            }
        }
        qInfo() << "overlap" << both / either << "of" << either << "cells";
        QVERIFY(both / either > 0.98);
    }

    void theSeaEndsAtItsHorizon_data() { addDeviceRows(); }
    void theSeaEndsAtItsHorizon()
    {
        OPEN_DEVICE(device, Precision::Any);
        const auto discOf = [](double eye, double target, double radius) {
            return std::numbers::pi * 2 * radius * std::pow(std::sqrt(eye) + std::sqrt(target), 2);
        };
        GridDescription mars = degreeGrid(400, 300, {10, -50}, 0.005);
        mars.georeference.body = "Mars";
        mars.georeference.equatorialRadiusMetres = 3396190;
        for (const GridDescription &grid :
             {metreGrid(401, 201, 200, 400), degreeGrid(500, 300, {179.9, 60}, 0.003), mars}) {
            AnalysisRig rig(*device, grid);
            Viewshed viewshed(madeTerrain(grid, [](MapPoint) { return 0; }));
            const MapPoint middle = toMap(grid.georeference, centreOf(grid));
            const double radius = grid.georeference.body == "Mars" ? 3396190 : earthRadius * 7 / 6;
            for (const double target : {0, 10}) {
                const double area =
                    viewshed.compute(rig.analysis(), {middle, 30, target}).visibleSquareMetres;
                VERIFY_NEAR(area / discOf(30, target, radius), 1, 0.02);
            }
        }
    }

    void aRadiusIsACircleAcrossTheSeamOfAGlobe_data() { addDeviceRows(); }
    void aRadiusIsACircleAcrossTheSeamOfAGlobe()
    {
        OPEN_DEVICE(device, Precision::Any);
        const GridDescription grid = degreeGrid(1440, 720, {}, 0.25);
        const MapPoint point{179.875, 45.125};
        AnalysisRig rig(*device, grid);
        Viewshed(madeTerrain(grid, [](MapPoint) {
            return 0;
        })).compute(rig.analysis(), {point, 30000, 0, 4e5}, rig.sink());
        for (int row = 150; row < 210; ++row) {
            for (int column = 0; column < 1440; ++column) {
                const MapPoint cell = toMap(grid.georeference, {double(column), double(row)});
                const double metres = glm::distance(onEllipsoid(grid.georeference, cell),
                                                    onEllipsoid(grid.georeference, point));
                if (std::abs(metres - 4e5) > 1000)
                    QCOMPARE(rig.at(column, row) == 1, metres < 4e5);
            }
        }
    }

    void aWallHidesAndAHoleDoesNot_data() { addDeviceRows(); }
    void aWallHidesAndAHoleDoesNot()
    {
        OPEN_DEVICE(device, Precision::Any);
        const GridDescription grid = metreGrid(101, 9, 1, 1);
        AnalysisRig rig(*device, grid);
        Viewshed viewshed(
            madeTerrain(grid, [](MapPoint p) { return p.x == 10 ? NAN : (p.x == 30 ? 4.9 : 0); }));
        viewshed.compute(rig.analysis(), {{0, 4}, 10}, rig.sink());
        // The line from 10 m over 4.9 m at x = 30 meets the ground at 58.8.
        for (int column = 0; column <= 100; ++column) {
            const float expected = column > 30 && column < 59 ? 0 : 1;
            QCOMPARE(rig.at(column, 4), column == 10 ? NAN : expected);
        }
        VERIFY_CONTAINS(errorOf([&] {
                            viewshed.compute(rig.analysis(), {{10, 4}});
                        }),
                        "missing data");
        VERIFY_CONTAINS(errorOf([&] {
                            viewshed.compute(rig.analysis(), {{-3, 4}});
                        }),
                        "-0.5 to 100.5");
    }
};

REGISTER_TEST(ViewshedTest)
#include "viewshed_test.moc"
