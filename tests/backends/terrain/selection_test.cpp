#include "backends/engines/terrain/patch_selector.h"
#include "backends/engines/terrain/terrain_overview.h"
#include "backends/engines/terrain/terrain_sight.h"
#include "backends/engines/terrain/tile_planner.h"
#include "tests/backends/terrain/kernel_positions.h"
#include "tests/support/devices.h"
#include "tests/support/made_terrain.h"
#include "tests/support/terrains.h"

#include <glm/glm.hpp>

#include <numeric>

using namespace tellurion;

namespace {

struct Selection {
    float pixelError = 0;
    std::vector<Patch> patches;
};

enum class Map { BySeed, Antarctic, WebMercator };

/// Longitude and latitude by Snyder's Map Projections: A Working Manual, chapters 7 and 21.
MapPoint lonLatOn(Map map, MapPoint point)
{
    constexpr double a = 6378137;
    if (map == Map::WebMercator)
        return {glm::degrees(point.x / a), glm::degrees(std::atan(std::sinh(point.y / a)))};
    constexpr double e = 0.0818191908426;
    const auto shrinking = [](double latitude) {
        return std::pow((1 - e * std::sin(latitude)) / (1 + e * std::sin(latitude)), e / 2);
    };
    const double standard = glm::radians(71.0);
    const double t = std::hypot(point.x, point.y) * std::tan(M_PI_4 - standard / 2)
                     / shrinking(standard) * std::sqrt(1 - std::pow(e * std::sin(standard), 2))
                     / (a * std::cos(standard));
    double latitude = 1;
    for (int round = 0; round < 6; ++round)
        latitude = M_PI_2 - 2 * std::atan(t * shrinking(latitude));
    return {glm::degrees(std::atan2(point.x, point.y)), -glm::degrees(latitude)};
}

/// A seeded terrain: flat, a piece of a small body, a whole one, or a map of much of the Earth.
struct Landscape {
    Landscape(int seed, int longestSide, Map map = Map::BySeed)
        : map(map), random(seed), source(makeGrid(seed, longestSide))
    {
    }

    glm::dvec3 truePosition(GridPoint point, double heightMetres) const
    {
        if (map == Map::BySeed)
            return geometry.positionAtGrid(point, heightMetres * exaggeration);
        return Figure().position(lonLatOn(map, toMap(source.grid.georeference, point)),
                                 heightMetres * exaggeration);
    }

    double uniform(double low, double high)
    {
        return std::uniform_real_distribution(low, high)(random);
    }

    test::TestGrid makeGrid(int seed, int longestSide)
    {
        const int columns = int(uniform(40, longestSide));
        const int rows = int(uniform(40, longestSide * 0.7));
        test::TestGrid grid = test::ruggedGrid(columns, rows, random, seed % 3 == 1);
        if (map != Map::BySeed) {
            const double width = map == Map::Antarctic ? 6e6 : 40075016.686;
            grid.grid =
                test::projected(grid.grid, map == Map::Antarctic ? "EPSG:3031" : "EPSG:3857");
            grid.grid.georeference.columnStep.x = width / columns;
            grid.grid.georeference.rowStep.y = -width / rows;
            grid.grid.georeference.origin = {(width / columns - width) / 2,
                                             (width - width / rows) / 2};
            return grid;
        }
        grid.grid.georeference.rowStep.y = -uniform(5, 20);
        grid.grid.georeference.equatorialRadiusMetres = 4000;
        if (seed % 4 == 2)
            grid.placeInDegrees({uniform(-180, 180), uniform(0, 85)}, 0.15, 0.1);
        if (seed % 4 == 3)
            grid.makeGlobal(seed % 8 == 3);
        return grid;
    }

    TerrainCamera randomCamera()
    {
        const auto somewhere = [&] {
            return GridPoint{uniform(0, double(terrain->columns() - 1)),
                             uniform(0, double(terrain->rows() - 1))};
        };
        const glm::dvec3 target = geometry.positionAtGrid(somewhere(), 0);
        const glm::dmat3 ground = geometry.eastNorthUp(target);
        const glm::dvec3 back =
            ground * glm::normalize(glm::dvec3(uniform(-1, 1), uniform(-1, 1), uniform(0.1, 1)));
        const glm::dvec3 right = glm::normalize(glm::cross(ground[2], back));
        TerrainCamera camera;
        camera.eye = target + back * scale * std::pow(10, uniform(2.8, 4.6))
                     + ground[2] * 500.0 * exaggeration;
        camera.axes = {right, glm::cross(back, right), back};
        camera.halfPicture = glm::dvec2(1.6, 1) * uniform(0.2, 1);
        camera.windowLow = -camera.halfPicture;
        camera.windowHigh = camera.halfPicture;
        camera.focalPixels = uniform(100, 500) / camera.halfPicture.y;
        return camera;
    }

    Selection select(Device &device, const TerrainCamera &camera, double limit,
                     double missingTileShare = 0)
    {
        placement->follow(camera.eye, exaggeration);
        const SplitView view = splitViewOf(*placement, camera, limit);
        std::vector<int> places(terrain->layout().tileCount);
        std::iota(places.begin(), places.end(), 0);
        for (int i = 0; missingTileShare > 0 && i < terrain->layout().levels[2].firstTile; ++i)
            places[i] = uniform(0, 1) < missingTileShare ? -1 : i;
        const TilePlanner planner(*placement, nodes);
        const auto tiles = planner.candidates(planner.meshTiles(view, places.size()), places);

        const auto queue = device.createQueue();
        GrowingBuffer knots(device);
        knots.assign(*queue, placement->knots());
        PatchSelector selector(device, *queue, terrain->layout(), nodes);
        selector.select(*queue, view, camera.focalPixels, *knots, tiles);
        Selection selection;
        for (const TilePatches &draw : selector.read(*queue)) {
            std::copy_n(draw.patches, draw.count, std::back_inserter(selection.patches));
            Q_ASSERT(!std::isnan(draw.pixelError));
            selection.pixelError = std::max(selection.pixelError, draw.pixelError);
        }
        return selection;
    }

    Map map;
    double scale = map == Map::BySeed ? 1 : map == Map::Antarctic ? 600 : 6000;
    std::mt19937 random;
    test::TestGrid source;
    std::shared_ptr<const Terrain> terrain = source.terrain();
    std::vector<TerrainNode> nodes = TerrainOverview(*terrain).spanningNodes();
    TerrainGeometry geometry{source.grid, TerrainFrame::Body};
    std::optional<TerrainPlacement> placement{std::in_place, *terrain, geometry};
    double exaggeration = uniform(0.5, 2)
                          * (map == Map::BySeed      ? 1
                             : map == Map::Antarctic ? 300
                                                     : 1200);
};

int levelOf(const Patch &patch)
{
    return int(patch.columnAndLevel >> 24);
}

glm::ivec2 cornerOf(const Patch &patch)
{
    return {patch.columnAndLevel & 0xffffff, patch.rowAndStitches & 0xffffff};
}

bool isStitched(const Patch &patch, int side)
{
    return ((patch.rowAndStitches >> (24 + side)) & 1) != 0;
}

/// Rebuilds the drawn triangles from the source's samples, and projects both.
class Projection {
public:
    Projection(Landscape &landscape, const TerrainCamera &camera)
        : m_land(landscape), m_layout(landscape.terrain->layout()), m_camera(camera),
          m_isCovered(landscape.source.heights.size())
    {
    }

    void add(const Patch &patch)
    {
        for (int j = 1; j < 32; j += 2) {
            for (int i = 1; i < 32; i += 2) {
                constexpr std::array<int, 9> di{-1, 0, 1, 1, 1, 0, -1, -1, -1};
                constexpr std::array<int, 9> dj{-1, -1, -1, 0, 1, 1, 1, 0, -1};
                for (int k = 0; k < 8; ++k) {
                    addTriangle({vertex(patch, i, j), vertex(patch, i + di[k], j + dj[k]),
                                 vertex(patch, i + di[k + 1], j + dj[k + 1])});
                }
            }
        }
    }

    /// Samples on the screen that no patch covers, though nothing hides them.
    int countLostSamples() const
    {
        int lost = 0;
        for (int y = 0; y < m_land.terrain->rows(); ++y) {
            for (int x = 0; x < std::min<int>(m_land.terrain->columns(), m_layout.cellsX); ++x) {
                if (m_isCovered[y * m_land.terrain->columns() + x])
                    continue;
                const glm::dvec3 point = position({x, y + m_layout.firstGridRow});
                const bool facesEye =
                    !m_land.geometry.isGlobe() || glm::dot(point, m_camera.eye - point) > 0;
                lost += int(facesEye && onScreen(point).has_value());
            }
        }
        return lost;
    }

    double worstPixels = 0;
    long samplesChecked = 0;

private:
    glm::ivec2 vertex(const Patch &patch, int i, int j) const
    {
        const auto place = [&](int x, int y) {
            return glm::min(cornerOf(patch) + (glm::ivec2(x, y) << levelOf(patch)),
                            glm::ivec2(m_layout.cellsX, m_layout.cellsY));
        };
        const bool onEast = place(i, j).x == place(32, j).x;
        const bool alongRow = (j == 0 && isStitched(patch, 2)) || (j == 32 && isStitched(patch, 3));
        const bool alongColumn =
            (i == 0 && isStitched(patch, 0)) || (onEast && isStitched(patch, 1));
        return place(alongRow ? i & ~1 : i, alongColumn ? j & ~1 : j);
    }

    glm::dvec3 position(glm::ivec2 lattice, bool isAsDrawn = false) const
    {
        const int column = m_layout.wraps ? lattice.x % m_layout.cellsX : lattice.x;
        const int row = lattice.y - m_layout.firstGridRow;
        const int gridRow = std::clamp<int>(row, 0, m_land.terrain->rows() - 1);
        double height = m_land.source.at(column, gridRow);
        if (row != gridRow) {
            double count = 0;
            height = 0;
            for (int x = 0; x < m_layout.cellsX; ++x) {
                const float beside = m_land.source.at(x, gridRow);
                height += std::isnan(beside) ? 0 : beside;
                count += std::isnan(beside) ? 0 : 1;
            }
            height /= count;
        }
        return isAsDrawn ? test::drawnPosition(*m_land.placement, lattice, height)
                         : m_land.truePosition({double(column), double(row)}, height);
    }

    glm::dvec2 project(const glm::dvec3 &point) const
    {
        const glm::dvec3 seen = (point - m_camera.eye) * m_camera.axes;
        return seen.z < 0 ? glm::dvec2(seen) / -seen.z : glm::dvec2(1e9);
    }

    std::optional<glm::dvec2> onScreen(const glm::dvec3 &point) const
    {
        const glm::dvec2 place = project(point);
        return glm::all(glm::lessThan(glm::abs(place), m_camera.halfPicture)) ? std::optional(place)
                                                                              : std::nullopt;
    }

    void addTriangle(const std::array<glm::ivec2, 3> &corners)
    {
        const auto cross = [](glm::ivec2 a, glm::ivec2 b) { return double(a.x * b.y - a.y * b.x); };
        const auto [a, b, c] = corners;
        const double area = cross(b - a, c - a);
        if (area == 0)
            return;
        // A triangle of one cell holds no sample but its corners.
        const bool holdsOthers = std::abs(area) > 1;
        const glm::dmat3 drawn =
            holdsOthers ? glm::dmat3(position(a, true), position(b, true), position(c, true))
                        : glm::dmat3(0);
        const glm::ivec2 low = glm::min(a, glm::min(b, c));
        const glm::ivec2 high = glm::max(a, glm::max(b, c));
        for (glm::ivec2 p = low; p.y <= high.y; ++p.y) {
            const int row = p.y - m_layout.firstGridRow;
            for (p.x = low.x; p.x <= high.x && row >= 0 && row < m_land.terrain->rows(); ++p.x) {
                const glm::dvec3 weights =
                    glm::dvec3(cross(b - p, c - p), cross(c - p, a - p), cross(a - p, b - p))
                    / area;
                if (weights.x < 0 || weights.y < 0 || weights.z < 0)
                    continue;
                m_isCovered[row * m_land.terrain->columns() + p.x % m_land.terrain->columns()] =
                    true;
                const auto truth =
                    p == a || p == b || p == c ? std::nullopt : onScreen(position(p));
                if (!truth)
                    continue;
                // A triangle with a missing corner is not drawn: the nearest corner stands for it.
                double miss = glm::distance(*truth, project(drawn * weights));
                if (std::isnan(drawn[0].x + drawn[1].x + drawn[2].x)) {
                    miss = std::min({glm::distance(*truth, project(drawn[0])),
                                     glm::distance(*truth, project(drawn[1])),
                                     glm::distance(*truth, project(drawn[2]))});
                    miss = miss > 1e8 ? 0 : miss;
                }
                Q_ASSERT(!std::isnan(miss));
                worstPixels = std::max(worstPixels, miss * m_camera.focalPixels);
                ++samplesChecked;
            }
        }
    }

    Landscape &m_land;
    const TerrainLayout &m_layout;
    TerrainCamera m_camera;
    std::vector<bool> m_isCovered;
};

/// Empty if no patches overlap, neighbours are within a level, and just the finer one is stitched.
QString faultBetweenNeighbours(const TerrainLayout &layout, const std::vector<Patch> &patches)
{
    const glm::ivec2 leaves(layout.levels[0].nodesX, layout.levels[0].nodesY);
    std::vector<const Patch *> owners(std::size_t(leaves.x) * leaves.y);
    for (const Patch &patch : patches) {
        const glm::ivec2 first = cornerOf(patch) / 32;
        const glm::ivec2 end = glm::min(first + (1 << levelOf(patch)), leaves);
        for (int y = first.y; y < end.y; ++y) {
            for (int x = first.x; x < end.x; ++x) {
                if (std::exchange(owners[y * leaves.x + x], &patch) != nullptr)
                    return "patches overlap";
            }
        }
    }
    for (int i = 0; i < std::ssize(owners); ++i) {
        for (int side = 0; side < 4 && owners[i] != nullptr; ++side) {
            int x = i % leaves.x + std::array{-1, 1, 0, 0}[side];
            const int y = i / leaves.x + std::array{0, 0, -1, 1}[side];
            x = layout.wraps ? (x + leaves.x) % leaves.x : x;
            const bool isInside = x >= 0 && y >= 0 && x < leaves.x && y < leaves.y;
            const Patch *other = isInside ? owners[y * leaves.x + x] : nullptr;
            if (other == nullptr || other == owners[i])
                continue;
            const int step = levelOf(*other) - levelOf(*owners[i]);
            if (std::abs(step) > 1 || isStitched(*owners[i], side) != (step == 1))
                return QString("leaf %1, side %2: levels differ by %3").arg(i).arg(side).arg(step);
        }
    }
    return {};
}

} // namespace

class SelectionTest : public QObject {
    Q_OBJECT

    std::shared_ptr<Device> m_cpu = test::openTestDevice("cpu", Precision::Any);
    /// Set TELLURION_TEST_SEEDS for a longer search.
    int m_seeds = std::max(qEnvironmentVariableIntValue("TELLURION_TEST_SEEDS"), 24);

    static void checkBound(Device &device, Map map, int seeds, long leastSamples)
    {
        long samples = 0;
        double closest = 0;
        for (int seed = 0; seed < seeds; ++seed) {
            Landscape land(seed, map == Map::BySeed ? 600 : 400, map);
            for (int view = 0; view < 3; ++view) {
                const TerrainCamera camera = land.randomCamera();
                const double limit = std::array{1.0, 3.0, 12.0}[view];
                const Selection selection = land.select(device, camera, limit);
                Projection projection(land, camera);
                for (const Patch &patch : selection.patches)
                    projection.add(patch);
                const QString place = QString("seed %1 at %2 px: %3 px, %4 claimed")
                                          .arg(seed)
                                          .arg(limit)
                                          .arg(projection.worstPixels)
                                          .arg(selection.pixelError);
                QVERIFY2(projection.worstPixels <= selection.pixelError + 1e-3, qPrintable(place));
                QVERIFY2(selection.pixelError <= limit, qPrintable(place));
                QVERIFY2(projection.countLostSamples() == 0, qPrintable(place));
                QCOMPARE(faultBetweenNeighbours(land.terrain->layout(), selection.patches), "");
                samples += projection.samplesChecked;
                closest = std::max(closest, projection.worstPixels / limit);
            }
        }
        qInfo("%ld samples off the vertices; the worst reached %.2f of the limit", samples,
              closest);
        QVERIFY(samples > leastSamples && closest > (map == Map::BySeed ? 0.5 : 0.2));
    }

private slots:
    void noSampleLiesBeyondTheBound() { checkBound(*m_cpu, Map::BySeed, m_seeds, 500000); }

    void theBoundHoldsAgainstTheEllipsoid_data() { test::addDeviceRows(); }
    void theBoundHoldsAgainstTheEllipsoid()
    {
        OPEN_DEVICE(device, Precision::Any);
        for (const Map map : {Map::Antarctic, Map::WebMercator})
            checkBound(*device, map, m_seeds / 4, 20000);
    }

    void neighboursStayWithinALevelWhicheverTilesAreResident()
    {
        std::size_t patches = 0;
        for (int seed = 0; seed < m_seeds / 3; ++seed) {
            Landscape land(seed, 1800);
            for (int view = 0; view < 40; ++view) {
                const Selection selection =
                    land.select(*m_cpu, land.randomCamera(), view % 4, land.uniform(0.02, 0.5));
                QCOMPARE(faultBetweenNeighbours(land.terrain->layout(), selection.patches), "");
                patches += selection.patches.size();
            }
        }
        QVERIFY(patches > 10000);
    }

    void aLimitOfZeroDrawsEverySampleOfAPlane()
    {
        Landscape land(0, 100);
        land.source = test::TestGrid(300, 70, [](int, int) { return 0.0F; });
        land.terrain = land.source.terrain();
        land.nodes = land.terrain->summary().nodes;
        land.geometry = TerrainGeometry(land.source.grid);
        land.placement.emplace(*land.terrain, land.geometry);
        TerrainCamera camera;
        camera.eye = land.geometry.positionAtGrid({150, 35}, 5000);
        camera.focalPixels = 500;
        QCOMPARE(land.select(*m_cpu, camera, 0).patches.size(), 10U * 3U);
        QCOMPARE(land.select(*m_cpu, camera, 1).patches.size(), 1U);
    }

    void everyDeviceSelectsTheSamePatches_data() { test::addDeviceRows(); }
    void everyDeviceSelectsTheSamePatches()
    {
        OPEN_DEVICE(device, Precision::Any);
        std::size_t patches = 0;
        for (int seed = 0; seed < 4; ++seed) {
            Landscape land(seed, 1200);
            for (int view = 0; view < 50; ++view) {
                const TerrainCamera camera = land.randomCamera();
                const Selection expected = land.select(*m_cpu, camera, 2);
                const Selection actual = land.select(*device, camera, 2);
                QCOMPARE(actual.patches.size(), expected.patches.size());
                QVERIFY(std::equal(actual.patches.begin(), actual.patches.end(),
                                   expected.patches.begin(), [](const Patch &a, const Patch &b) {
                                       return std::memcmp(&a, &b, sizeof a) == 0;
                                   }));
                VERIFY_NEAR(actual.pixelError, expected.pixelError, 1e-4);
                patches += actual.patches.size();
            }
        }
        QVERIFY(patches > 5000);
    }
};

REGISTER_TEST(SelectionTest)
#include "selection_test.moc"
