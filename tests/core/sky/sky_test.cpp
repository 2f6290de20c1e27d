// The references come from tools/generate_sky_references.py.
#include "core/measure/ground_scale.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/ephemeris.h"
#include "core/sky/figures.h"
#include "core/sky/sites.h"
#include "core/sky/sky.h"
#include "core/sky/sky_grid.h"
#include "core/sky/sky_text.h"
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

    const std::shared_ptr<const Ephemeris> m_ephemeris = Ephemeris::builtIn();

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

    void subSolarPointsOnMercuryAndVenusAgreeWithSpice()
    {
        const QJsonArray rows = references("inner");
        QCOMPARE(rows.size(), 12);
        test::Worst worst;
        for (const QJsonValue &row : rows) {
            const RotatingBody body = rotatingBodyNamed(row["body"].toString()).value();
            const MapPoint place = pairOf(row, "longitude", "latitude");
            worst.add(degreesApart(lonLatOfVertical(sunDirection(body, timeOf(row), *m_ephemeris)),
                                   place));

            // Where the Sun stands overhead, it is noon. Near longitudes 0 and 180, Mercury's Sun
            // turns back, and crosses the meridian three times within 15 days.
            GridDescription grid = test::degreeGrid(3, 3, {place.x, 0}, 1e-4);
            grid.georeference.body = nameOf(body);
            const SolarDay day = solarDayOn(grid, timeOf(row).plusDays(30), *m_ephemeris);
            VERIFY_NEAR(lonLatOfVertical(sunDirection(body, day.noon, *m_ephemeris)).x, place.x,
                        0.002);
            VERIFY_NEAR(day.noon.daysSince(timeOf(row)), 0,
                        std::abs(std::remainder(place.x, 180)) < 1 ? 15 : 0.01);
            VERIFY_NEAR(day.intervalHours * 360 / 24, body == RotatingBody::Venus ? 116.75 : 175.94,
                        0.01);
        }
        qInfo() << "largest miss in degrees:" << worst.value();
        VERIFY_BELOW(worst.value(), 0.001);
    }

    void planetsAreAsBrightAsSkyfieldHasThem()
    {
        const QJsonArray rows = references("magnitudes");
        QCOMPARE(rows.size(), 21);
        test::Worst worst;
        for (const QJsonValue &row : rows) {
            const std::size_t body =
                builtInIndexNamed(row["body"].toString().toStdString()).value();
            const SkyFigures seen =
                figuresOf(m_ephemeris->state(body, timeOf(row)), {0, 0, LawSun + int(body)},
                          observerAt({}, timeOf(row), *m_ephemeris));
            worst.add(seen.magnitude - row["magnitude"].toDouble());
        }
        qInfo() << "largest miss:" << worst.value();
        VERIFY_BELOW(worst.value(), 0.15);
    }

    void sitesAreFoundOrRefusedByName()
    {
        // Rubin Observatory stands at 289.25058° E, 30.24460° S and 2,684 m.
        for (const char *text : {"X05", "x05", "Simonyi", "289.25058,-30.2446,2684"}) {
            const NamedSite site = siteNamed(text);
            VERIFY_BELOW(degreesApart(site.place.lonLatDegrees, {289.25058, -30.2446}), 2e-4);
            VERIFY_NEAR(site.place.heightMetres, 2684, 10);
        }
        QVERIFY(siteNamed("La Palma").place.heightMetres > 2000);
        QVERIFY(siteNamed("500").isCentre());
        for (const auto &[text, cause] :
             {std::pair("ZZ9Z", "no observatory has the code or name \"ZZ9Z\""),
              {"250", "Hubble"},
              {"C51", "in space"},
              {"247", "on the move"},
              {"Observatory", "Give the code"},
              {"10,50", "needs a height"},
              {"10,95,0", "no place on the ground"}})
            VERIFY_CONTAINS(test::errorOf([text = text] { siteNamed(text); }), cause);
    }

    void sexagesimalAnglesAreReadAndWritten()
    {
        for (const char *text :
             {"12:34:56.7", "12 34 56.7", "12h34m56.7s", "12h 34m 56,7s", "188.73625"})
            VERIFY_NEAR(parseRightAscension(text).value_or(NAN), 188.73625, 1e-9);
        for (const char *text : {"-00:30:36", "-0 30 36.0", "−0°30′36″", "-00d30m36s", "-0.51"})
            VERIFY_NEAR(parseDeclination(text).value_or(NAN), -0.51, 1e-9);
        for (const char *text :
             {"34:56.7", "25:00:00", "12:60:00", "12:34:56 PM", "361", "", "nan"})
            QVERIFY2(!parseRightAscension(text), text);
        QVERIFY(!parseDeclination("90:00:01") && !parseDeclination("1h00m00s"));
        QCOMPARE(rightAscensionText(188.73625), "12 34 56.700");
        QCOMPARE(rightAscensionText(359.9999999), "00 00 00.000");
        QCOMPARE(declinationText(-0.51, 0), "-00 30 36");
        QCOMPARE(declinationText(29.9999999), "+30 00 00.00");
    }

    void gridLinesBearTheirOwnValues()
    {
        QStringList labels;
        for (const SkyGridLine &line : skyGridAbout({0.2, -0.1}, 0.6))
            labels << QString("%1=%2")
                          .arg(line.label)
                          .arg(line.from.x == line.to.x ? line.from.x : line.from.y);
        for (const char *label : {"23h 59m=-0.25", "0h 02m=0.5", "−0° 30′=-0.5", "0° 00′=0"})
            VERIFY_CONTAINS(labels.join(';'), label);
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
