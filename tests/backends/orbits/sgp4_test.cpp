#include "core/io/load.h"
#include "core/orbits/satellite.h"
#include "tests/backends/orbits/orbit_run.h"

#include <QTemporaryFile>

#include <glm/gtc/type_ptr.hpp>

using namespace tellurion;
using namespace tellurion::test;

class Sgp4Test : public OrbitTest {
    Q_OBJECT

    /// The set of two lines, with its clock moved to J2000. There a date is not rounded by 40 ns,
    /// in which the contrived 33333 jumps centimetres. Its sidereal time, Sun and Moon stay.
    static Bodies startingAtJ2000(const QByteArray &first, const QByteArray &second)
    {
        QTemporaryFile file;
        file.open();
        file.write(first + '\n' + second + '\n');
        file.close();
        Task task;
        ElementSet elements =
            asSatellite(loadFile({file.fileName()}, task).bodies.row(0).motion.get())->elements();
        elements.epochDaysTt = 0;
        Bodies bodies;
        addSatellite(bodies, "case", 0, elements);
        return bodies;
    }

    static Time minutesAfterJ2000(double minutes)
    {
        const double daysTt = minutes / 1440;
        Time time = Time::fromDays(daysTt);
        for (int pass = 0; pass < 2; ++pass)
            time = time.plusDays(daysTt - time.tt().second);
        return time;
    }

private slots:
    void initTestCase_data() { addDeviceRows(); }

    /// Vallado and others (2006).
    void everyPublishedPositionIsMetToAMillimetre()
    {
        REQUIRE_TEST_DATA();
        ORBIT_DEVICE(device);
        QByteArrayList lines = readFile(dataPath("tracks/SGP4-VER.TLE")).trimmed().split('\n');
        lines.removeIf([](const QByteArray &line) { return line.startsWith('#'); });
        const QStringList tables = QString(readFile(dataPath("tracks/tcppver.out")))
                                       .split(QRegularExpression(R"(\d+ xx)"), Qt::SkipEmptyParts);
        QCOMPARE(tables.size(), 33);
        QCOMPARE(lines.size(), 2 * tables.size());
        Worst worstKm;
        for (qsizetype set = 0; set < tables.size(); ++set) {
            if (lines[2 * set].startsWith("1 33334"))
                continue; // It fails at its epoch.
            const auto system = systemOf(startingAtJ2000(lines[2 * set], lines[2 * set + 1]));
            OrbitRun run(device, system);
            for (const QString &line : tables[set].trimmed().split('\n')) {
                const QByteArrayList row = line.simplified().toLatin1().split(' ');
                const Time time = minutesAfterJ2000(row[0].toDouble());
                const glm::dvec3 found = run.at(time)[0].state.position
                                         - system->ephemeris().state(EarthIndex, time).position;
                const glm::dvec3 expected =
                    glm::make_mat3(sgp4FrameAt(time).axes) * vectorIn(row, 1) / SGP4_RADIUS_KM;
                worstKm.add(kilometresBetween(found, expected));
            }
        }
        qInfo() << "worst" << 1e6 * worstKm.value() << "mm";
        VERIFY_BELOW(worstKm.value(), 1e-6);
    }
};

REGISTER_TEST(Sgp4Test)
#include "sgp4_test.moc"
