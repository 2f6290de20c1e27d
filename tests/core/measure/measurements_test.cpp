#include "core/scene/measurements.h"
#include "tests/support/test.h"

#include <QJsonObject>

using namespace tellurion;

class MeasurementsTest : public QObject {
    Q_OBJECT

    static Measurements everything()
    {
        return {3,
                Measurements::Map::Difference,
                ProfileLine{{0.1, -2}, {557805.123456789, 4}, {{1, 2}, {3, 4}}},
                MapRegion{{5, 6}, {7, 8}},
                {4, 9},
                9,
                0.25,
                5,
                6,
                true,
                Observer{{1, 2}, 30, 4, 5000, 0.13},
                SiteQuestion{MapPoint{3, 4}, 10, TimeSpan{builtInEpoch, builtInEpoch.plusDays(2)},
                             0.5, "Earth"},
                Derivative::SkyView,
                Time::parse("2029-04-13").value(),
                ApproachQuestion{builtInEpoch, builtInEpoch.plusDays(9), "Mars", 0.2}};
    }

private slots:
    void jsonRoundTrips()
    {
        for (const Measurements &measurements : {Measurements(), everything()}) {
            const QByteArray text = QJsonDocument(toJson(measurements)).toJson();
            QVERIFY(measurementsFromJson(QJsonDocument::fromJson(text).object()) == measurements);
        }
    }

    void nonsenseTakesTheDefaults()
    {
        const QJsonDocument json = QJsonDocument::fromJson(
            R"({"overlay": "x", "profile": [1], "min_change_m": -1, "sun_day_tdb": 1e300,
                "observer": {"height_m": "tall", "radius_m": -5}})");
        QVERIFY(json.isObject());
        QVERIFY(measurementsFromJson(json.object()) == Measurements());
    }

    void aDatasetTakesItsMeasurementsWithIt()
    {
        Measurements measurements = everything();
        measurements.forget(4);
        QCOMPARE(measurements.map, Measurements::Map::Difference);
        measurements.forget(9);
        QCOMPARE(measurements.map, Measurements::Map::None);
        QVERIFY(measurements.profile);
        measurements.forget(3);
        QVERIFY(!measurements.profile && !measurements.region);
        QCOMPARE(measurements.observer.heightMetres, 30.0);
    }
};

REGISTER_TEST(MeasurementsTest)
#include "measurements_test.moc"
