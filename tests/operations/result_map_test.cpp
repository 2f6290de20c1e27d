#include "tests/backends/analysis/analysis_rig.h"
#include "ui/models/result_map.h"

using namespace tellurion;
using namespace tellurion::test;

class ResultMapMakerTest : public QObject {
    Q_OBJECT

private slots:
    void aLargeOverlayIsThinnedAndItsFiguresAreNot_data() { addDeviceRows(); }
    void aLargeOverlayIsThinnedAndItsFiguresAreNot()
    {
        OPEN_DEVICE(device, Precision::Any);
        const GridDescription grid = metreGrid(2501, 1101, 1, 1);
        const auto base = madeTerrain(grid, [](MapPoint) { return 0; });
        const auto other = madeTerrain(grid, [](MapPoint p) { return p.x + 4096 * p.y; });
        // Blocks start at columns 7 and 2055, and at rows 0 and 1024: on and off a stride of 3.
        const MapQuestion question{Measurements::Map::Difference,
                                   1,
                                   base,
                                   MapRegion{{7, 0}, {2500, 1100}},
                                   {base, other},
                                   1};
        Task task;
        const ResultMap result = ResultMapMaker(device, 400'000).make(question, task);
        QCOMPARE(result.grid.spacing, 3);
        QCOMPARE(result.differences[1].comparedSquareMetres, 2494.0 * 1101);

        const std::vector<float> values = device->createQueue()->read<float>(
            **result.values, result.grid.bytes() / sizeof(float));
        QCOMPARE(values.size(), 832U * 367);
        for (int i = 0; i < std::ssize(values); ++i) {
            const auto [row, column] = std::div(i, result.grid.columns);
            QCOMPARE(int(values[i]), 7 + 3 * column + 4096 * (1100 - 3 * row));
        }
    }
};

REGISTER_TEST(ResultMapMakerTest)
#include "result_map_test.moc"
