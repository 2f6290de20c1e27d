#include "core/terrain/terrain_geometry.h"
#include "tests/support/terrains.h"
#include "tests/support/test.h"

#include <glm/glm.hpp>

using namespace tellurion;

class TerrainGeometryTest : public QObject {
    Q_OBJECT

    static GridDescription plainGrid(int columns, int rows)
    {
        GridDescription grid{"test", columns, rows, {}, {}};
        grid.georeference.origin = {500000, 4100000};
        grid.georeference.columnStep = {30, 0};
        grid.georeference.rowStep = {0, -20};
        return grid;
    }

    /// Azimuthal equidistant about the south pole of a sphere, 60 km across.
    static GridDescription polarGrid()
    {
        GridDescription grid = plainGrid(2001, 3001);
        Georeference &g = grid.georeference;
        g.origin = {-20000, 35000};
        g.flattening = 0;
        g.crs = "+proj=aeqd +lat_0=-90 +R=6378137";
        return grid;
    }

    static MapPoint polarLonLat(MapPoint map)
    {
        return {glm::degrees(std::atan2(map.x, map.y)),
                glm::degrees(std::hypot(map.x, map.y) / 6378137) - 90};
    }

private slots:
    void aDegreeHasItsLengthOnTheEllipsoid()
    {
        // The tabulated lengths of a degree on WGS 84 at 45°.
        Georeference degrees;
        degrees.isDegrees = true;
        degrees.origin = {10, 45};
        VERIFY_NEAR(cellSizeAt(degrees, {0, 0}).columnMetres, 78847, 1);
        VERIFY_NEAR(cellSizeAt(degrees, {0, 0}).rowMetres, 111132, 1);
    }

    void aGlobeHasItsOwnBodysRadius()
    {
        test::TestGrid mars(72, 36, [](int, int) { return 0.0F; });
        mars.makeGlobal(false);
        mars.grid.georeference.equatorialRadiusMetres = 3396000;
        mars.grid.georeference.flattening = 0;
        const TerrainGeometry geometry(mars.grid);
        QVERIFY(geometry.isGlobe());
        VERIFY_BELOW(glm::distance(geometry.position({450, 0}, 1000), {0, 3397000, 0}), 1e-6);
        VERIFY_BELOW(glm::distance(geometry.position({17, 90}, 0), {0, 0, 3396000}), 1e-6);
    }

    void aProjectedGridLiesOnItsBodyEvenAcrossAPole()
    {
        const GridDescription grid = polarGrid();
        const TerrainGeometry geometry(grid, TerrainFrame::Body);
        for (const MapPoint map :
             {MapPoint{0, 0}, {-20000, 35000}, {40000, -25000}, {1234, -5678}}) {
            const MapPoint lonLat = polarLonLat(map);
            // The map is of a sphere, but its latitudes are those of the Earth, which is WGS 84.
            const glm::dvec3 up = localAxes(glm::radians(lonLat.x), glm::radians(lonLat.y))[2];
            constexpr double eSquared = 6.69437999014e-3;
            const glm::dvec3 truth = 6378137 / std::sqrt(1 - eSquared * up.z * up.z) * up
                                     * glm::dvec3(1, 1, 1 - eSquared);
            VERIFY_BELOW(glm::distance(geometry.position(map, 0), truth), 1e-3);
        }
    }

    void locatingUndoesPlacing()
    {
        GridDescription rotated = plainGrid(400, 300);
        rotated.georeference.columnStep = {24, 18};
        rotated.georeference.rowStep = {-12, 16};
        rotated.georeference.metresPerUnit = 0.3048;
        test::TestGrid pacific(90, 40, [](int, int) { return 0.0F; });
        pacific.placeInDegrees({150, 30}, 1, 1);
        std::mt19937 random(3);
        std::uniform_real_distribution unit(0.0, 1.0);
        for (const GridDescription &grid : {rotated, polarGrid(), pacific.grid}) {
            const TerrainGeometry geometry(grid, TerrainFrame::Body);
            const TerrainGeometry::Sphere sphere = geometry.boundingSphere(0, 1000);
            for (int i = 0; i < 200; ++i) {
                const GridPoint point{unit(random) * double(grid.columns - 1),
                                      unit(random) * double(grid.rows - 1)};
                const double height = 1000 * unit(random);
                const glm::dvec3 position =
                    geometry.position(toMap(grid.georeference, point), height);
                const TerrainGeometry::Location found = geometry.locate(position);
                VERIFY_NEAR(found.grid.column, point.column, 1e-6);
                VERIFY_NEAR(found.grid.row, point.row, 1e-6);
                VERIFY_NEAR(found.heightMetres, height, 1e-6);
                VERIFY_BELOW(glm::distance(position, sphere.centre), sphere.radiusMetres);
            }
        }
    }
};

REGISTER_TEST(TerrainGeometryTest)
#include "terrain_geometry_test.moc"
