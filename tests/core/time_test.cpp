#include "core/orbits/time.h"
#include "tests/support/test.h"

#include <random>

using namespace tellurion;

class TimeTest : public QObject {
    Q_OBJECT

    static double seconds(const char *text) { return Time::parse(text).value().days() * 86400; }

private slots:
    void j2000IsTheDefinedInstantOfUtc()
    {
        VERIFY_NEAR(seconds("2000-01-01T11:58:55.816Z"), 0, 2e-4);
    }

    void leapSecondsCount()
    {
        VERIFY_NEAR(seconds("2017-01-01") - seconds("2016-12-31T23:59:59"), 2, 1e-5);
        QCOMPARE(Time::parse("2016-12-31T23:59:60")->toUtcText(), "2016-12-31T23:59:60Z");
    }

    void beforeUtcTheClockFollowsTheEarth()
    {
        // TT - UT1 from Table S15 of Morrison, Stephenson, Hohenkerk and Zawilski (2021).
        for (const auto &[text, julianDate, deltaT, limit] :
             {std::tuple("1600-01-01", 2305447.5, 109.127, 0.1),
              {"1750-01-01", 2360234.5, 16.876, 0.1},
              {"1875-01-01", 2405889.5, -1.126, 1.0},
              {"1925-01-01", 2424151.5, 23.789, 1.0},
              {"1959-01-01", 2436569.5, 32.652, 0.1}}) {
            const Time time = Time::parse(text).value();
            VERIFY_NEAR((time.julianDate() - julianDate) * 86400, deltaT, limit);
            QCOMPARE(time.toUtcText(), text + QString("T00:00:00Z"));
        }
        VERIFY_NEAR(seconds("1960-01-01T00:00:01") - seconds("1959-12-31T23:59:59"), 2, 0.01);
    }

    void zonesAndSpellingsAgree()
    {
        VERIFY_NEAR(seconds("2029-04-13 23:45+02:00"), seconds("2029-04-13T21:45:00Z"), 1e-5);
        QCOMPARE(Time::parse("JD2461041.5"), builtInEpoch);
    }

    void everySpellingOfADateIsRead()
    {
        for (const char *text : {"JD2461100.5", "2461100.5", "MJD61100", "mjd 61100"})
            QCOMPARE(Time::parse(text).value().julianDate(), 2461100.5);
        QCOMPARE(Time::parse("2026-Mar-01 00:00").value().toUtcText(), "2026-03-01T00:00:00Z");
        for (const auto &[text, days] :
             {std::pair("90m", 0.0625), {"6h", 0.25}, {"30d", 30}, {"1e-3", 0.001}})
            QCOMPARE(parseStepDays(text), days);
        QVERIFY(!parseStepDays("h"));
    }

    void nonsenseIsRefused()
    {
        for (const char *text : {"", "2026-02-30", "2026-01-01T25:00", "2026-01-01T10:00:61",
                                 "01/02/2026", "JDnan", "20260101", "61041"})
            QVERIFY2(!Time::parse(text), text);
    }

    void textRoundTrips()
    {
        std::mt19937 random(1);
        std::uniform_real_distribution<double> days(-146000, 219000);
        for (int i = 0; i < 300; ++i) {
            const Time time = Time::fromDays(days(random));
            VERIFY_NEAR(Time::parse(time.toUtcText(4))->daysSince(time) * 86400, 0, 2e-4);
        }
    }
};

REGISTER_TEST(TimeTest)
#include "time_test.moc"
