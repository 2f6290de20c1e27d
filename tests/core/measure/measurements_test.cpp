#include "core/base/latest_job.h"
#include "core/scene/measurements.h"
#include "tests/support/test.h"

#include <QJsonObject>

#include <semaphore>

using namespace tellurion;

class MeasurementsTest : public QObject {
    Q_OBJECT

    static Measurements everything()
    {
        return {3,
                Measurements::Overlay::Difference,
                ProfileLine{{0.1, -2}, {557805.123456789, 4}},
                MapRegion{{5, 6}, {7, 8}},
                {4, 9},
                9,
                0.25,
                Observer{{1, 2}, 30, 4, 5000, 0.13},
                Time::parse("2029-04-13").value()};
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
        QCOMPARE(measurements.overlay, Measurements::Overlay::Difference);
        measurements.forget(9);
        QCOMPARE(measurements.overlay, Measurements::Overlay::None);
        QVERIFY(measurements.profile);
        measurements.forget(3);
        QVERIFY(!measurements.profile && !measurements.region);
        QCOMPARE(measurements.observer.heightMetres, 30.0);
    }

    void aBusyJobSkipsToTheLastQuestion()
    {
        std::binary_semaphore started(0);
        std::vector<int> worked;
        LatestJob<int, int> job(
            [&](int question, Task &task) {
                worked.push_back(question);
                if (question == 1)
                    started.release();
                while (question == 1)
                    task.throwIfCancelled();
                if (question == 5)
                    throw Error("no");
                return 10 * question;
            },
            [] {});
        Task task;
        job.ask(1);
        started.acquire();
        job.ask(2);
        job.ask(3, LatestJob<int, int>::Running::Cancel);
        job.wait(task);
        QCOMPARE(job.take().value().result, 30);
        job.ask(3);
        QVERIFY(!job.isBusy());
        job.ask(5);
        job.wait(task);
        QCOMPARE(job.take().value().failure, "no");
        QCOMPARE(worked, std::vector({1, 3, 5}));
    }
};

REGISTER_TEST(MeasurementsTest)
#include "measurements_test.moc"
