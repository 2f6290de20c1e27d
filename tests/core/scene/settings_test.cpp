#include "core/base/ticks.h"
#include "core/scene/scene.h"
#include "tests/support/test.h"

using namespace tellurion;

class SettingsTest : public QObject {
    Q_OBJECT

private slots:
    void everySettingIsDeclaredOnceAndAcceptsItsDefault()
    {
        QSet<QString> keys;
        for (const SettingSpec &spec : settingSpecs()) {
            QVERIFY2(!keys.contains(spec.key) && qstrlen(spec.help) > 0, spec.key);
            keys << spec.key;
            QCOMPARE(test::errorOf([&] { Settings().set(spec.key, spec.defaultValue); }),
                     QString());
        }
    }

    void aBadValueNamesWhatWouldWork()
    {
        Settings settings;
        for (const char *value : {"91", "nan", "1,5", ""})
            VERIFY_CONTAINS(test::errorOf([&] { settings.set("sun.elevation", value); }),
                            "0 to 90");
        VERIFY_CONTAINS(test::errorOf([&] { settings.set("terrain.color_range", "5,1"); }),
                        "LOW,HIGH");
        VERIFY_CONTAINS(test::errorOf([&] { settings.set("terrain.exageration", "2"); }),
                        "no setting");
        VERIFY_CONTAINS(test::errorOf([&] { settings.set("azimuth", "2"); }), "sun.azimuth");
        QVERIFY(settings == Settings());
    }

    void eachViewHasItsOwnCamera()
    {
        Scene scene;
        scene.set(OrbitView, "camera.zoom", "4");
        scene.set(OrbitView, "orbits.relativity", " OFF ");
        QCOMPARE(scene.settingsOf(OrbitView)[setting::cameraZoom], 4);
        QCOMPARE(scene.settingsOf(TerrainView)[setting::cameraZoom], 1);
        QVERIFY(!scene.settingsOf(TerrainView)[setting::orbitsRelativity]);
    }

    void ticksAreRoundAndInRange()
    {
        QStringList labels;
        for (const Tick &tick : niceTicks(-0.31, 0.52, 5))
            labels << tick.label;
        QCOMPARE(labels, QStringList({"−0.2", "0.0", "0.2", "0.4"}));
        QCOMPARE(niceTicks(7, 7, 5).size(), 1U);
    }
};

REGISTER_TEST(SettingsTest)
#include "settings_test.moc"
