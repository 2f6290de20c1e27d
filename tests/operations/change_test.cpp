#include "core/geodata/vectors.h"
#include "core/measure/correlated_error.h"
#include "operations/measure.h"
#include "tests/support/devices.h"
#include "tests/support/made_terrain.h"
#include "tests/support/operations.h"

#include <QJsonArray>

#include <numbers>
#include <random>

using namespace tellurion;
using namespace tellurion::test;

class ChangeTest : public QObject {
    Q_OBJECT

    static double relief(MapPoint p)
    {
        return 900 + 120 * std::sin(p.x / 310) * std::cos(p.y / 270)
               + 40 * std::sin((p.x + 2 * p.y) / 190);
    }

    /// Rectangles, each a feature.
    static std::shared_ptr<const Vectors> boxes(const std::vector<MapRegion> &regions)
    {
        auto vectors = std::make_shared<Vectors>(Vectors{.name = "boxes", .fields = {"name"}});
        for (const auto &[a, b] : regions)
            vectors->add(Vectors::Kind::Shell,
                         std::array<MapPoint, 5>{{a, {b.x, a.y}, b, {a.x, b.y}, a}},
                         {QString("<b>box</b>, %1").arg(vectors->featureCount + 1)});
        return vectors;
    }

    static bool holds(const MapRegion &box, MapPoint p)
    {
        return p.x > box.first.x && p.x < box.second.x && p.y > box.first.y && p.y < box.second.y;
    }

    /// White noise under a Gaussian blur of `cells`, with a variance of 1.
    static std::vector<float> blurredNoise(int side, double cells, std::mt19937 &random)
    {
        const int reach = int(3 * cells);
        std::vector<float> weights;
        double squares = 0;
        for (int i = -reach; i <= reach; ++i) {
            weights.push_back(i == 0 ? 1 : float(std::exp(-0.5 * i * i / (cells * cells))));
            squares += weights.back() * weights.back();
        }
        int columns = side + 2 * reach;
        int rows = columns;
        std::vector<float> values(std::size_t(columns) * rows);
        std::normal_distribution<float> normal(0, float(1 / squares));
        std::ranges::generate(values, [&] { return normal(random); });
        for (int pass = 0; pass < 2; ++pass) {
            std::vector<float> turned(std::size_t(side) * rows);
            for (std::ptrdiff_t i = 0; i < std::ssize(turned); ++i)
                turned[i] =
                    std::transform_reduce(weights.begin(), weights.end(),
                                          values.begin() + i % rows * columns + i / rows, 0.0F);
            values = std::move(turned);
            columns = std::exchange(rows, side);
        }
        return values;
    }

    Difference compare(const DifferenceRequest &request, Device &device, GridSink *sink = nullptr)
    {
        Task task;
        const auto queue = device.createQueue();
        const Difference found = measure(request, {device, *queue, task}, sink).front();
        m_warnings = task.warnings().join('\n');
        return found;
    }

    const std::shared_ptr<Device> m_cpu = openTestDevice("cpu", Precision::Any);
    QString m_warnings;

private slots:
    void eachOutlineHasItsVolumeAndOverlapsCountOnceInAll_data() { addDeviceRows(); }
    void eachOutlineHasItsVolumeAndOverlapsCountOnceInAll()
    {
        OPEN_DEVICE(device, Precision::Any);
        const GridDescription grid = metreGrid(60, 50, 10, 10);
        const std::vector<MapRegion> regions{{{95, 95}, {195, 195}}, {{145, 95}, {345, 145}}};
        const auto later = madeTerrain(grid, [&](MapPoint p) {
            if (p.x == 100 && p.y > 145)
                return NAN;
            return holds(regions[0], p) ? -4.0F : (holds(regions[1], p) ? 2.0F : 0.25F);
        });
        const auto outlines = boxes(regions);
        GridArrays grids;
        const Difference found =
            compare({madeTerrain(grid, [](MapPoint) { return 0; }), {later}, {}, 0, {outlines}},
                    *device, &grids);
        QCOMPARE(found.lossCubicMetres, 95 * 400.0);
        QCOMPARE(found.gainCubicMetres, 75 * 200.0);
        QCOMPARE(found.voidFraction, 5.0 / 175);
        QCOMPARE(found.stableMedianMetres, 0.25);
        QCOMPARE(found.stableNmadMetres, 0);
        // The offset of the stable ground is an error of every cell.
        QCOMPARE(found.netErrorCubicMetres, 170 * 25.0);
        QCOMPARE(
            std::ranges::count_if(test::cellsOf(grids, 0), [](float v) { return !std::isnan(v); }),
            170);
        const Result all = test::performOn(
            "difference", {{"terrain", madeTerrain(grid, [](MapPoint) { return 0; })},
                           {"against", later},
                           {"inside", outlines}});
        QCOMPARE(test::csvOf(all.parts.at(0).tables.at("features")),
                 "feature,name,total_m3,total_error_m3,area_m2,gain_m3,loss_m3,net_m3,net_"
                 "error_m3,compared_area_m2,void_fraction,mean_m\n"
                 "1,\"<b>box</b>, 1\",-40000,2500,10000,0,38000,-38000,2375,9500,0.05,-4\n"
                 "2,\"<b>box</b>, 2\",5000,2500,10000,15000,10000,5000,2500,10000,0,0.5\n");
    }

    void aShiftIsFoundOnStableGroundOrHintedAt_data() { addDeviceRows(); }
    void aShiftIsFoundOnStableGroundOrHintedAt()
    {
        OPEN_DEVICE(device, Precision::Any);
        const MapRegion glacier{{505, 405}, {1805, 1405}};
        const MapRegion lowered{{490, 390}, {1820, 1420}}; // resampling blurs its rim
        const auto base = madeTerrain(metreGrid(130, 110, 20, 20), relief);
        std::mt19937 random(3);
        std::normal_distribution<double> noise(0, 0.3);
        // On a finer grid, and the second by more than the margin that is read at first.
        for (const Shift &shift : {Shift{-11, 7, -2.5}, {150, -230, 40}}) {
            GridDescription finer = metreGrid(260, 230, 13, 13);
            finer.georeference.origin = {-333, 2700};
            const auto later = madeTerrain(finer, [&](MapPoint p) {
                const MapPoint truly{p.x + shift.east, p.y + shift.north};
                const double blunder = random() % 200 == 0 ? 80 : 0;
                return relief(truly) - shift.up + (holds(lowered, truly) ? -20 : blunder)
                       + noise(random);
            });
            DifferenceRequest request{base, {later}, {}, 0, {boxes({glacier})}};
            QVERIFY(!compare(request, *device).shift);
            VERIFY_CONTAINS(m_warnings, "look like a shift");
            request.outlines.aligns = true;
            const Difference found = compare(request, *device);
            VERIFY_NEAR(found.shift.value().east, shift.east, 0.1);
            VERIFY_NEAR(found.shift.value().north, shift.north, 0.1);
            VERIFY_NEAR(found.shift.value().up, shift.up, 0.03);
            VERIFY_NEAR(found.meanMetres, -20, 0.05);
            VERIFY_NEAR(found.stableMedianMetres, 0, 0.01);
            QVERIFY2(!m_warnings.contains("shift"), qPrintable(m_warnings));
        }
    }

    void twiceTheErrorCoversTheTrueVolume_data()
    {
        QTest::addColumn<bool>("aligns");
        QTest::newRow("as they are") << false;
        QTest::newRow("aligned") << true;
    }
    void twiceTheErrorCoversTheTrueVolume()
    {
        QFETCH(bool, aligns);
        constexpr int side = 128;
        constexpr int pairs = 200;
        const GridDescription grid = metreGrid(side, side, 30, 30);
        const auto base = madeTerrain(grid, relief);
        int covered = 0;
        int coveredIfIndependent = 0;
        int hints = 0;
        for (int seed = 0; seed < pairs; ++seed) {
            std::mt19937 random(seed);
            const int width = 20 + seed % 31;
            const int height = 20 + seed % 23;
            const MapRegion glacier{{915, 1215}, {915.0 + 30 * width, 1215.0 + 30 * height}};
            const std::vector<float> white = blurredNoise(side, 0, random);
            const std::vector<float> near = blurredNoise(side, 1 + seed % 3, random);
            const std::vector<float> far = blurredNoise(side, 4 + seed % 4, random);
            std::size_t i = 0;
            const auto later = madeTerrain(grid, [&](MapPoint p) {
                const std::size_t cell = i++;
                return relief(p) + white[cell] + 1.5 * near[cell] + 0.5 * far[cell]
                       - (holds(glacier, p) ? 10 : 0);
            });
            const Difference found =
                compare({base, {later}, {}, 0, {boxes({glacier}), {}, aligns}}, *m_cpu);
            const double miss =
                std::abs(found.gainCubicMetres - found.lossCubicMetres + 9000.0 * width * height);
            covered += miss < 2 * found.netErrorCubicMetres ? 1 : 0;
            coveredIfIndependent +=
                miss < 2 * 900 * found.stableNmadMetres * std::sqrt(width * height) ? 1 : 0;
            hints += m_warnings.contains("shift") ? 1 : 0;
            VERIFY_NEAR(found.features.at(0).netErrorCubicMetres / found.netErrorCubicMetres, 1,
                        0.1);
        }
        qInfo() << "of" << pairs << "pairs, covered:" << covered
                << "and without correlation:" << coveredIfIndependent;
        QVERIFY(covered >= 0.9 * pairs && covered <= 0.99 * pairs);
        VERIFY_BELOW(hints, pairs / 50.0);
    }

    void theErrorOnALargeGridIsThatOfTheNoise()
    {
        // Above a million cells, near pairs and far ones are summed apart.
        constexpr int side = 1100;
        std::mt19937 random(1);
        const std::vector<float> noise = blurredNoise(side, 2, random);
        const GridDescription grid = metreGrid(side, side, 1, 1);
        const Difference found = compare({madeTerrain(grid, [](MapPoint) { return 0; }),
                                          {Terrain::inMemory(grid, noise)},
                                          {},
                                          0,
                                          {boxes({{{100.5, 100.5}, {400.5, 400.5}}})}},
                                         *m_cpu);
        // The covariance exp(-d² / 4s²) sums to 4πs² over the plane.
        const double expected = std::sqrt(300 * 300 * 4 * std::numbers::pi * 4);
        VERIFY_NEAR(found.netErrorCubicMetres / expected, 1, 0.1);
        VERIFY_NEAR(found.features.at(0).netErrorCubicMetres / expected, 1, 0.1);
        VERIFY_NEAR(found.stableNmadMetres, 1, 0.02);
    }

    void groundThatCannotShowAShiftSaysSo()
    {
        const GridDescription grid = metreGrid(40, 40, 10, 10);
        const auto base = madeTerrain(grid, [](MapPoint p) { return 0.3 * p.x; });
        const auto later = madeTerrain(grid, [](MapPoint p) { return 0.3 * p.x + 2; });
        VERIFY_NEAR(compare({base, {later}, {}, 0, {{}, {}, true}}, *m_cpu).shift.value().up, -2,
                    1e-4);
        VERIFY_CONTAINS(m_warnings, "only moved up or down");

        DifferenceRequest request{base, {later}, {}, 0, {boxes({{{-5, -5}, {385, 395}}})}};
        QVERIFY(std::isnan(compare(request, *m_cpu).netErrorCubicMetres));
        VERIFY_CONTAINS(m_warnings, "too little stable ground: 40 cells outside boxes");
        request.outlines.aligns = true;
        VERIFY_CONTAINS(errorOf([&] { compare(request, *m_cpu); }), "too little stable ground");
        request.outlines.inside = boxes({{{11, 11}, {19, 19}}});
        VERIFY_CONTAINS(errorOf([&] { compare(request, *m_cpu); }), "hold no cell");
    }
};

REGISTER_TEST(ChangeTest)
#include "change_test.moc"
