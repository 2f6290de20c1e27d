#include "core/base/task.h"
#include "core/io/load.h"
#include "core/terrain/roughness.h"
#include "core/terrain/terrain.h"
#include "core/terrain/terrain_generator.h"
#include "tests/support/test.h"

using namespace tellurion;

class TerrainGeneratorTest : public QObject {
    Q_OBJECT

    /// Of NASA's SRTM tile around Everest, at 3 arcseconds, computed with NumPy.
    static constexpr std::array<double, 4> everestErrorsMetres{83.25, 179.75, 344.875, 718.40625};

    static std::vector<float> windowOf(GridSource &source, const GridWindow &window)
    {
        std::vector<float> heights(window.columns * window.rows);
        source.read(window, heights);
        return heights;
    }

private slots:
    void aHeightDependsOnlyOnSeedAndPlace()
    {
        const auto whole = windowOf(*generatedTerrain(5000, 3, 4), {0, 2, 5000, 1});
        for (const int column : {0, 1, 77, 3571, 4900}) {
            QCOMPARE(windowOf(*generatedTerrain(9000, 9000, 4), {column, 2, 100, 1}),
                     std::vector(whole.begin() + column, whole.begin() + column + 100));
        }
        QVERIFY(windowOf(*generatedTerrain(5000, 3, 5), {0, 2, 5000, 1}) != whole);
    }

    void itIsAsRoughAsEverest()
    {
        Task task;
        const auto errors =
            medianPatchErrors(*Terrain::inMemory(*generatedTerrain(2049, 2049, 1), task));
        qInfo("%g %g %g %g m", errors[0], errors[1], errors[2], errors[3]);
        for (std::size_t i = 0; i < errors.size(); ++i)
            VERIFY_NEAR(errors[i] / everestErrorsMetres[i], 1, 0.25);
    }
};

REGISTER_TEST(TerrainGeneratorTest)
#include "terrain_generator_test.moc"
