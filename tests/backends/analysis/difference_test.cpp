#include "backends/engines/analysis/difference.h"
#include "tests/backends/analysis/analysis_rig.h"

#include <glm/trigonometric.hpp>

#include <numeric>
#include <random>

using namespace tellurion;
using namespace tellurion::test;

class DifferenceTest : public QObject {
    Q_OBJECT

    static Difference compare(AnalysisRig &rig, const Terrain &base,
                              const std::shared_ptr<const Terrain> &other, double leastChange = 0)
    {
        return compareTerrains(rig.analysis(), base, {&other, 1}, wholeGrid(base.description()),
                               leastChange, rig.sink())
            .front();
    }

private slots:
    void sumsOfMillionsOfCellsMatchDoubles_data() { addDeviceRows(); }
    void sumsOfMillionsOfCellsMatchDoubles()
    {
        OPEN_DEVICE(device, Precision::Any);
        const GridDescription grid = metreGrid(2101, 1031, 2, 4); // four blocks
        std::mt19937 random(1);
        std::normal_distribution<float> noise(0.3F, 1);
        double gain = 0;
        double loss = 0;
        std::uint64_t cells = 0;
        std::uint64_t risen = 0;
        const auto base = madeTerrain(grid, [](MapPoint) { return 0; });
        const auto other = madeTerrain(grid, [&](MapPoint p) {
            // The last block widens the histogram.
            const float change = p == MapPoint{4200, 0} ? -900 : noise(random);
            if (random() % 50 == 0)
                return NAN;
            ++cells;
            risen += change >= 0 ? 1 : 0;
            (change > 0 ? gain : loss) += std::abs(change) >= 0.5 ? 8.0 * std::abs(change) : 0;
            return change;
        });
        AnalysisRig rig(*device, grid);
        const Difference found = compare(rig, *base, other, 0.5);
        VERIFY_NEAR(found.gainCubicMetres / gain, 1, 1e-10);
        VERIFY_NEAR(found.lossCubicMetres / loss, 1, 1e-10);
        QCOMPARE(found.comparedSquareMetres, 8.0 * double(cells));
        QCOMPARE(found.lowestMetres, -900.0);
        const std::vector<std::uint64_t> &counts = found.histogram.counts;
        QCOMPARE(std::reduce(counts.begin(), counts.end()), cells);
        QCOMPARE(std::reduce(counts.begin() + Histogram::binCount / 2, counts.end()), risen);
        QCOMPARE(rig.at(2100, 1030), -900.0F);
    }

    void anyOtherGridIsResampledBilinearly_data() { addDeviceRows(); }
    void anyOtherGridIsResampledBilinearly()
    {
        OPEN_DEVICE(device, Precision::Any);
        std::mt19937 random(2);
        std::uniform_real_distribution<double> unit(0, 1);
        const auto plane = [](MapPoint p) { return 0.2 * p.x - 0.1 * p.y; };
        const auto base = madeTerrain(metreGrid(71, 45, 10, 7), plane);
        for (int round = 0; round < 20; ++round) {
            GridDescription grid = metreGrid(2 + int(random() % 90), 2 + int(random() % 90), 1, 1);
            const double step = 1 + 30 * unit(random);
            const double turn = round % 2 * unit(random);
            grid.georeference.origin = {600 * unit(random) - 200, 400 * unit(random)};
            grid.georeference.columnStep = {step * std::cos(turn), step * std::sin(turn)};
            grid.georeference.rowStep = {step * std::sin(turn), -step * std::cos(turn)};
            AnalysisRig rig(*device, base->description());
            compare(rig, *base, madeTerrain(grid, [&](MapPoint p) { return plane(p) + 3; }));
            for (int i = 0; i < 71 * 45; ++i) {
                const auto [row, column] = std::div(i, 71);
                const GridPoint there =
                    toGrid(grid, toMap(base->georeference(), {double(column), double(row)}));
                const double inside =
                    std::min({there.column, double(grid.columns - 1) - there.column, there.row,
                              double(grid.rows - 1) - there.row});
                if (inside > 0)
                    VERIFY_NEAR(rig.at(column, row), 3, 0.01);
                else if (inside < -0.002)
                    QVERIFY(std::isnan(rig.at(column, row)));
            }
        }
    }

    void longitudesMatchModulo360_data() { addDeviceRows(); }
    void longitudesMatchModulo360()
    {
        OPEN_DEVICE(device, Precision::Any);
        const auto wave = [](MapPoint p) { return 100 * std::sin(glm::radians(p.x)); };
        const auto raised = [&](MapPoint p) { return wave(p) + 1; };
        const auto base = madeTerrain(degreeGrid(360, 180, {0, 0}, 1), wave);
        const std::array others{madeTerrain(degreeGrid(721, 361, {180.25, 0}, 0.5), raised),
                                madeTerrain(degreeGrid(20, 180, {180, 0}, 1), raised)};
        AnalysisRig rig(*device, base->description());
        const auto found =
            compareTerrains(rig.analysis(), *base, others, wholeGrid(base->description()), 0);
        constexpr double wgs84Area = 5.100656217e14;
        VERIFY_NEAR(found[0].gainCubicMetres / wgs84Area, 1, 1e-5);
        VERIFY_NEAR(found[0].highestMetres, 1, 0.002);
        VERIFY_NEAR(found[1].gainCubicMetres / wgs84Area, 20.0 / 360, 1e-6);
    }

    void gridsOfDifferentCrsMatchByPlace_data() { addDeviceRows(); }
    void gridsOfDifferentCrsMatchByPlace()
    {
        OPEN_DEVICE(device, Precision::Any);
        const auto sinusoidal = [](MapPoint p) {
            const double latitude = 46 + p.y / 111000;
            return MapPoint{-122 + p.x / 111000 / std::cos(glm::radians(latitude)), latitude};
        };
        const auto slope = [](MapPoint lonLat) {
            return 9000 * (lonLat.x + 122) + 5000 * (lonLat.y - 46);
        };
        const auto inMetres =
            madeTerrain(projected(metreGrid(150, 120, 100, 100),
                                  "+proj=sinu +lon_0=-122 +R=6359831.526 +y_0=-5106000"),
                        [&](MapPoint p) { return slope(sinusoidal(p)); });
        const auto inDegrees = madeTerrain(degreeGrid(300, 200, {-121.9, 46.05}, 0.005),
                                           [&](MapPoint p) { return slope(p) + 2; });
        AnalysisRig small(*device, inMetres->description());
        AnalysisRig large(*device, inDegrees->description());
        const Difference forth = compare(small, *inMetres, inDegrees);
        const Difference back = compare(large, *inDegrees, inMetres);
        QCOMPARE(forth.comparedSquareMetres, 150 * 120 * 1e4);
        VERIFY_NEAR(back.comparedSquareMetres / (149 * 119 * 1e4), 1, 0.05);
        for (const double change :
             {forth.lowestMetres, forth.highestMetres, -back.lowestMetres, -back.highestMetres})
            VERIFY_NEAR(change, 2, 0.1);
    }

    void whatCannotBeComparedIsSaid()
    {
        const auto device = openTestDevice("cpu", Precision::Any);
        const auto flat = [](const GridDescription &grid) {
            return madeTerrain(grid, [](MapPoint) { return 0; });
        };
        const auto earth = flat(degreeGrid(4, 4, {}, 1));
        GridDescription mars = earth->description();
        mars.georeference.body = "Mars";
        AnalysisRig rig(*device, earth->description());
        VERIFY_CONTAINS(errorOf([&] { compare(rig, *earth, flat(mars)); }), "on Mars");
        VERIFY_CONTAINS(errorOf([&] { compare(rig, *earth, flat(metreGrid(4, 4, 1, 1))); }),
                        "--crs");
        QCOMPARE(compare(rig, *earth, flat(degreeGrid(4, 4, {50, 0}, 1))).comparedSquareMetres,
                 0.0);
        VERIFY_CONTAINS(rig.analysis().task.warnings().join(' '), "no heights at the same place");
    }
};

REGISTER_TEST(DifferenceTest)
#include "difference_test.moc"
