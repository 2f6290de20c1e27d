// The references come from tools/generate_sky_references.py.
#include "core/measure/ground_scale.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/ephemeris.h"
#include "core/sky/sky.h"
#include "core/sky/solar_day.h"
#include "tests/support/made_terrain.h"
#include "tests/support/test.h"

#include <QJsonArray>
#include <QJsonObject>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

using namespace tellurion;

class SkyTest : public QObject {
    Q_OBJECT

    static QJsonArray references(const char *table)
    {
        return QJsonDocument::fromJson(
                   test::readFile(test::sourcePath("tests/fixtures/sky_references.json")))[table]
            .toArray();
    }

    static Time timeOf(const QJsonValue &row) { return Time::parse(row["utc"].toString()).value(); }

    static MapPoint pairOf(const QJsonValue &row, const char *x, const char *y)
    {
        return {row[x].toDouble(), row[y].toDouble()};
    }

    static double degreesApart(MapPoint a, MapPoint b)
    {
        return glm::degrees(glm::distance(verticalAt(a), verticalAt(b)));
    }

    const std::shared_ptr<const Ephemeris> m_ephemeris = Ephemeris::builtIn(false);

private slots:
    void placesFromTheEarthAgreeWithSkyfield()
    {
        const QMap<QString, BuiltInIndex> bodies{{"Sun", SunIndex},
                                                 {"Moon", MoonIndex},
                                                 {"Venus", VenusIndex},
                                                 {"Jupiter", JupiterIndex}};
        const QJsonArray rows = references("earth");
        QCOMPARE(rows.size(), 80);
        QMap<QString, test::Worst> worst;
        for (const QJsonValue &row : rows) {
            const Time time = timeOf(row);
            const MapPoint lonLat = pairOf(row, "longitude", "latitude");
            const QString body = row["body"].toString();
            const SkyPlace place = observe(
                siteAt(test::degreeGrid(3, 3, lonLat, 1), lonLat, row["height"].toDouble()), time,
                m_ephemeris->state(EarthIndex, time), m_ephemeris->state(bodies[body], time));
            const double azimuthMiss =
                std::remainder(place.apparent.azimuthDegrees - row["azimuth"].toDouble(), 360);
            const double altitudeMiss = place.apparent.altitudeDegrees - row["altitude"].toDouble();
            worst[body].add(azimuthMiss);
            worst[body].add(altitudeMiss);
            worst["RA and Dec"].add(degreesApart(
                {place.rightAscensionDegrees, place.declinationDegrees}, pairOf(row, "ra", "dec")));
        }
        VERIFY_BELOW(worst["RA and Dec"].value(), 0.0015);
        for (const char *body : {"Sun", "Moon", "Venus", "Jupiter"})
            VERIFY_BELOW(worst[body].value(), qstrcmp(body, "Jupiter") == 0 ? 0.01 : 0.006);
    }

    void subSolarPointOnMarsAgreesWithDe440()
    {
        const QJsonArray rows = references("mars");
        QCOMPARE(rows.size(), 20);
        test::Worst worst;
        for (const QJsonValue &row : rows) {
            const glm::dvec3 sun = sunDirection(RotatingBody::Mars, timeOf(row), *m_ephemeris);
            worst.add(degreesApart(lonLatOfVertical(sun), pairOf(row, "longitude", "latitude")));
        }
        qInfo() << "largest miss in degrees:" << worst.value();
        VERIFY_BELOW(worst.value(), 0.008);
    }

    void librationOfTheMoonAgreesWithMeeus()
    {
        const QJsonArray rows = references("moon");
        QCOMPARE(rows.size(), 20);
        test::Worst worst;
        for (const QJsonValue &row : rows) {
            const Time time = timeOf(row);
            const glm::dvec3 toEarth = (m_ephemeris->state(EarthIndex, time).position
                                        - m_ephemeris->state(MoonIndex, time).position)
                                       * bodyFixedToIcrf(RotatingBody::Moon, time);
            worst.add(
                degreesApart(lonLatOfVertical(toEarth), pairOf(row, "longitude", "latitude")));
        }
        qInfo() << "largest miss in degrees:" << worst.value();
        VERIFY_BELOW(worst.value(), 0.05);
    }

    void aDateMeansThatDayAtEveryLongitude()
    {
        for (const double longitude : {-170.0, -119.0, 0.0, 170.0, 241.0}) {
            for (const char *time : {"2026-06-21", "2026-06-21T23:59"}) {
                const SolarDay day = solarDayOn(test::degreeGrid(3, 3, {longitude, 40}, 0.1),
                                                Time::parse(time).value(), *m_ephemeris);
                // The equation of time is under 2 minutes on that day.
                VERIFY_NEAR(day.noon.daysSince(Time::parse("2026-06-21T12:00").value()),
                            -std::remainder(longitude, 360) / 360, 3.0 / 1440);
            }
        }
    }

    void aTerrainWithNoPlaceHasNoSky()
    {
        VERIFY_CONTAINS(test::errorOf([] { siteAt(test::metreGrid(3, 3, 1, 1), {}, 0); }), "--crs");
    }
};

REGISTER_TEST(SkyTest)
#include "sky_test.moc"
