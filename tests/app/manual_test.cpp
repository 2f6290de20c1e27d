#include "tests/support/files.h"

using namespace tellurion::test;

class ManualTest : public QObject {
    Q_OBJECT

private slots:
    void theReferencePageIsCurrent()
    {
        QVERIFY2(runProgram({"manual", "--markdown"}).output
                     == readFile(sourcePath("docs/reference.md")),
                 "run: build/bin/tellurion manual --markdown > docs/reference.md");
    }

    void theManPageListsFlagsAndSettings()
    {
        const QString page = runProgram({"manual"}).output;
        VERIFY_CONTAINS(page, "\\-\\-mosaic");
        VERIFY_CONTAINS(page, "terrain.exaggeration");
    }

    void bashCompletesASettingsValue()
    {
        const QString script = runProgram({"manual", "--bash"}).output + R"(
            COMP_LINE='tellurion render --set orbits.integrator=kep' COMP_POINT=99 COMP_CWORD=5
            COMP_WORDS=(tellurion render --set orbits.integrator = kep)
            _tellurion
            echo "${COMPREPLY[@]}")";
        QCOMPARE(outputOf("bash", {}, script.toUtf8()), "kepler\n");
    }
};

REGISTER_TEST(ManualTest)
#include "manual_test.moc"
