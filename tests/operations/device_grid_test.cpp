#include "tests/backends/analysis/analysis_rig.h"
#include "tests/support/operations.h"
#include "ui/models/device_grid.h"

using namespace tellurion;
using namespace tellurion::test;

class DeviceGridTest : public QObject {
    Q_OBJECT

private slots:
    void aLargeOverlayIsThinnedAndItsFiguresAreNot_data() { addDeviceRows(); }
    void aLargeOverlayIsThinnedAndItsFiguresAreNot()
    {
        OPEN_DEVICE(device, Precision::Any);
        const GridDescription grid = metreGrid(2501, 1101, 1, 1);
        const auto base = madeTerrain(grid, [](MapPoint) { return 0; });
        const auto other = madeTerrain(grid, [](MapPoint p) { return p.x + 4096 * p.y; });
        DeviceGridSink sink(std::make_shared<ScratchBuffer>(), 400'000);
        // Blocks start at columns 7 and 2055, and at rows 0 and 1024: on and off a stride of 3.
        const Result result = performOn(
            "difference", {{"terrain", base}, {"against", other}}, {{"region", "7,0:2500,1100"}},
            {.open = [&](const QString &, Precision, Task &) { return device; },
             .gridSink = &sink});
        const DeviceGrid kept = sink.grid();
        QCOMPARE(kept.spacing, 3);
        QCOMPARE(figureOf(result.parts.at(0), "compared_area_m2"), 2494.0 * 1101);

        const std::vector<float> values =
            device->createQueue()->read<float>(**kept.values, kept.bytes() / sizeof(float));
        QCOMPARE(values.size(), 832U * 367);
        for (int i = 0; i < std::ssize(values); ++i) {
            const auto [row, column] = std::div(i, kept.columns);
            QCOMPARE(int(values[i]), 7 + 3 * column + 4096 * (1100 - 3 * row));
        }
    }
};

REGISTER_TEST(DeviceGridTest)
#include "device_grid_test.moc"
