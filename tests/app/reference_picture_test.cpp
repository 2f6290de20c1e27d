#include "tests/support/pictures.h"
#include "tests/support/test.h"

#include <QTemporaryDir>

using namespace tellurion;

/// Small pictures of the shipped program. With TELLURION_NEW_PICTURES=1 it writes them anew; look
/// at them before you commit.
class ReferencePictureTest : public QObject {
    Q_OBJECT

private slots:
    void pictureIsAsBefore_data()
    {
        const QString ground = "--view orbits --time 2026-06-21T";
        QTest::addColumn<QString>("arguments");
        QTest::newRow("relief") << "sample:jacksboro";
        QTest::newRow("slope") << "sample:jacksboro --set terrain.color_by=slope";
        QTest::newRow("contours") << "sample:jacksboro --set terrain.contours=100 "
                                     "--set camera.zoom=4 --set terrain.color_map=batlow";
        QTest::newRow("low_sun") << "sample:jacksboro --set sun.elevation=6 --set camera.zoom=2 "
                                    "--set terrain.exaggeration=3";
        QTest::newRow("levels") << "sample:jacksboro --set terrain.color_by=level "
                                   "--set camera.elevation=15 --set camera.zoom=1.4";
        QTest::newRow("globe") << "sample:earth";
        QTest::newRow("dusk") << "sample:earth --set sun.mode=date --time 2026-06-21T18:00";
        QTest::newRow("belt") << "sample:solar-system --time 2026-01-01";
        QTest::newRow("trail") << "sample:solar-system --time 2026-01-01 --set camera.zoom=2 "
                                  "--set bodies.selected=Eros --set bodies.color=e";
        QTest::newRow("saturn") << "sample:solar-system --time 2030-01-01 "
                                   "--set camera.target=Saturn --set camera.zoom=4000";
        QTest::newRow("ground") << "sample:jacksboro " + ground
                                       + "23:30 --set camera.mode=ground "
                                         "--set camera.azimuth=280 --set camera.eye_height=300";
    }

    void pictureIsAsBefore()
    {
        QFETCH(QString, arguments);
        const QTemporaryDir folder;
        const QString reference = test::sourcePath(
            QString("tests/fixtures/pictures/%1.png").arg(QTest::currentDataTag()));
        const QString drawn = qEnvironmentVariableIsSet("TELLURION_NEW_PICTURES")
                                  ? reference
                                  : folder.filePath("drawn.png");
        const test::ProgramResult result = test::runProgram(
            QStringList{"render", "--size", "240x160", "--set", "view.overlays=off", "--set",
                        "terrain.drawing=" + test::drawingUnderTest(), "-o", drawn}
            + arguments.split(' '));
        QVERIFY2(result.status == 0, qPrintable(result.errors));
        QVERIFY(test::coveredShare(QImage(drawn)) > 0.01);
        // Drivers differ along edges, and in the last bits of a colour.
        VERIFY_BELOW(test::differingShare(QImage(drawn), QImage(reference), 16), 0.015);
    }
};

REGISTER_TEST(ReferencePictureTest)
#include "reference_picture_test.moc"
