#include "core/base/task.h"
#include "core/measure/grid_to_grid.h"
#include "core/measure/point_reading.h"
#include "core/terrain/vertical_datum.h"
#include "tests/support/made_terrain.h"
#include "tests/support/test.h"

using namespace tellurion;
using namespace tellurion::test;

class PlacementTest : public QObject {
    Q_OBJECT

    static GridDescription gridIn(const QString &crs, MapPoint origin, double step)
    {
        GridDescription grid = projected(metreGrid(200, 150, step, step), crs);
        grid.name = crs;
        grid.georeference.origin = origin;
        grid.georeference.isDegrees = describeCrs(crs).value().degreesPerUnit.has_value();
        return grid;
    }

private slots:
    void aPlaceOnTheEllipsoidHasItsPublishedPosition()
    {
        // The example of IOGP's Guidance Note 7-2, section 4.1.1.
        const MapPoint lonLat{2 + 7 / 60.0 + 46.38 / 3600, 53 + 48 / 60.0 + 33.82 / 3600};
        const glm::dvec3 position(3771793.968, 140253.342, 5124304.349);
        VERIFY_BELOW(glm::distance(Figure().position(lonLat, 73), position), 0.002);
        VERIFY_NEAR(Figure().locate(position).lonLatDegrees.y, lonLat.y, 1e-8);
        VERIFY_NEAR(Figure().locate(position).heightMetres, 73, 0.002);
        VERIFY_NEAR(Figure().locate({0, 0, -6356852.314}).heightMetres, 100, 0.001);
    }

    void planetsKeepTheirOwnConventions()
    {
        // Mars: west-positive and planetographic, planetocentric on the ellipsoid, and a sphere.
        const GridDescription west = gridIn("IAU_2015:49901", {130, 45}, 0.1);
        const GridDescription centric = gridIn("IAU_2015:49902", {225, 45}, 0.1);
        const GridDescription sphere = gridIn("IAU_2015:49900", {225, 45}, 0.1);
        const double squash = std::pow(3376.2 / 3396.19, 2);
        VERIFY_NEAR(std::remainder(lonLatOf(west, {10, 0}).value().x + 131, 360), 0, 1e-9);
        VERIFY_NEAR(lonLatOf(centric, {}).value().y, glm::degrees(std::atan(1 / squash)), 1e-9);
        Task task;
        const GridPoint onSphere = GridToGrid(west, sphere, task)({10, 0}).value();
        VERIFY_NEAR(onSphere.column, 40, 1e-6);
        VERIFY_NEAR(onSphere.row, (45 - glm::degrees(std::atan(squash))) * 10, 1e-6);
        VERIFY_NEAR(GridToGrid(centric, sphere, task)({10, 20}).value().row, 20, 1e-6);
        QCOMPARE(task.warnings(), QStringList());
        QCOMPARE(gridIn("+proj=stere +lat_0=90 +R=3376200", {}, 1).georeference.body, "Mars");
    }

    void aDatumShiftIsNamedAndWarnedOfWhereItIsWorseThanACell()
    {
        for (const double cellMetres : {30.0, 1.0}) {
            Task task;
            const GridToGrid match(gridIn("EPSG:26710", {560000, 5120000}, cellMetres),
                                   gridIn("EPSG:32610", {560000, 5120000}, cellMetres), task);
            VERIFY_CONTAINS(match.datumShift().value().text(), "NAD27 to ");
            QCOMPARE(task.warnings().join("").contains("NAD27 to "),
                     match.datumShift()->accuracyMetres > cellMetres);
            // In Washington State, NAD27's northings are some 200 m short of WGS 84's.
            VERIFY_NEAR(match({0, 0}).value().row * cellMetres, -200, 15);
        }
        QVERIFY(!GridPlace(gridIn("EPSG:32610", {560000, 5120000}, 1)).datumShift());
    }

    void aCrsWithNoNameIsCalledByItsProjection()
    {
        const auto label = [](const char *crs) { return crsLabel(describeCrs(crs).value().wkt); };
        QCOMPARE(label("+proj=ortho +lat_0=40 +ellps=WGS84 +type=crs"), "Orthographic");
        QCOMPARE(label("EPSG:32632"), "WGS 84 / UTM zone 32N (EPSG:32632)");
    }

    void aVerticalDatumHasOneNameHoweverItIsSpelled()
    {
        for (const char *text : {"EPSG:32618+6360", "EPSG:5703", "NAVD88"})
            QCOMPARE(verticalDatumIn(text), "NAVD88");
        QCOMPARE(verticalDatumIn("+proj=longlat +datum=WGS84 +geoidgrids=egm96_15.gtx"), "EGM96");
        QCOMPARE(verticalDatumIn("EPSG:4937"), "ETRS89 ellipsoid");
        QCOMPARE(verticalDatumIn("+proj=utm +zone=18 +datum=WGS84 +vunits=m"), "");
    }

    void aspectHasAGridsNorthAndATrueOne()
    {
        // The meridian of 15° E meets that of the grid, 45° W, at 60°. The ground falls polewards.
        const double radius = 2e6;
        const MapPoint site{radius * std::sin(glm::radians(60.0)), -radius / 2};
        const auto terrain =
            madeTerrain(gridIn("EPSG:3413", {site.x - 600, site.y + 600}, 30),
                        [&](MapPoint p) { return 0.2 * (std::hypot(p.x, p.y) - radius); });
        const PointReading reading = readPoint(*terrain, site);
        VERIFY_NEAR(reading.aspectDegrees.value(), 300, 0.01);
        VERIFY_NEAR(std::remainder(reading.trueAspectDegrees.value(), 360), 0, 0.01);
    }

    void aWordIsNoCrs() { QVERIFY(!describeCrs("foo") && !describeCrs("EPSG:1")); }
};

REGISTER_TEST(PlacementTest)
#include "placement_test.moc"
