#include "backends/engines/analysis/value_counts.h"
#include "tests/backends/analysis/analysis_rig.h"

using namespace tellurion;
using namespace tellurion::test;

class ValueCountsTest : public QObject {
    Q_OBJECT

private slots:
    void percentilesAreThoseOfTheSortedValues_data() { addDeviceRows(); }
    void percentilesAreThoseOfTheSortedValues()
    {
        OPEN_DEVICE(device, Precision::Any);
        std::mt19937 random(7);
        Task task;
        for (const double middle : {0.0, 3000.0, -1e-6}) {
            std::cauchy_distribution spread(middle, std::abs(middle) / 100 + 1e-9);
            std::vector<float> known;
            const auto grid = madeTerrain(metreGrid(301, 77, 1, 1), [&](MapPoint) {
                return random() % 9 == 0 ? NAN : known.emplace_back(spread(random));
            });
            std::ranges::sort(known);
            const Distribution counted =
                distributionOf({*device, *device->createQueue(), task}, std::array{grid});
            QCOMPARE(counted.count(), known.size());
            QCOMPARE(counted.percentile(0), known.front());
            QCOMPARE(counted.percentile(100), known.back());
            for (const double percent : {0.1, 2.0, 25.0, 98.0}) {
                const double expected =
                    known[std::size_t(std::ceil(percent / 100 * double(known.size()))) - 1];
                VERIFY_NEAR(counted.percentile(percent), expected, std::abs(expected) / 2000);
            }
        }
    }

    void aLargeGridIsSampledEvenly()
    {
        const auto device = openTestDevice("cpu", Precision::Any);
        Task task;
        const auto ramp = madeTerrain(metreGrid(3000, 1500, 1, 1), [](MapPoint p) { return p.x; });
        VERIFY_NEAR(distributionOf({*device, *device->createQueue(), task}, std::array{ramp})
                        .percentile(98),
                    2940, 3);
    }
};

REGISTER_TEST(ValueCountsTest)
#include "value_counts_test.moc"
