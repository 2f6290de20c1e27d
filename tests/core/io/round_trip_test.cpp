// Random data is written in each format, by the program or by the test, and must come back.

#include "core/io/bodies/hdf5_bodies.h"
#include "core/io/bodies/state_writer.h"
#include "core/io/grids/bag_metadata.h"
#include "core/orbits/constants.h"
#include "core/orbits/elements.h"
#include "core/orbits/frames.h"
#include "tests/support/files.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QtMath>

#include <glm/geometric.hpp>

#include <random>

using namespace tellurion;
using namespace tellurion::test;

class RoundTripTest : public QObject {
    Q_OBJECT

    /// Rounded as the narrowest format prints it.
    struct Orbit {
        double q, e, i, node, peri;
    };

    Scratch m_scratch;
    std::mt19937 m_random;

    double uniform(double low, double high)
    {
        return std::uniform_real_distribution(low, high)(m_random);
    }
    double printed(double low, double high) { return std::round(uniform(low, high) * 1e4) / 1e4; }

    std::vector<Orbit> randomOrbits(double largestEccentricity)
    {
        std::vector<Orbit> orbits(200);
        for (Orbit &orbit : orbits)
            orbit = {printed(0.2, 9), printed(0.01, largestEccentricity), printed(1, 179),
                     printed(1, 359), printed(1, 359)};
        return orbits;
    }

    void compareOrbits(const QByteArray &text, const std::vector<Orbit> &orbits)
    {
        const Bodies bodies = m_scratch.load(m_scratch.save("orbits", text)).bodies;
        QCOMPARE(m_scratch.warnings, QStringList());
        QCOMPARE(bodies.size(), orbits.size());
        for (std::size_t i = 0; i < orbits.size(); ++i) {
            const Elements found = elementsFromState(icrfToEcliptic(bodies.row(i).state), sunGm);
            VERIFY_NEAR(found.perihelionAu, orbits[i].q, 1e-7);
            VERIFY_NEAR(found.eccentricity, orbits[i].e, 1e-9);
            VERIFY_NEAR(qRadiansToDegrees(found.inclination), orbits[i].i, 1e-8);
            VERIFY_NEAR(qRadiansToDegrees(found.node), orbits[i].node, 1e-8);
            VERIFY_NEAR(qRadiansToDegrees(found.argumentOfPerihelion), orbits[i].peri, 1e-8);
        }
    }

    std::vector<Body> randomBodies()
    {
        std::vector<Body> bodies;
        for (const char *name : {"Sun", "Earth", "Moon", "=1+1", "<b>x</b>", "a,\"b\"", "'=x", "-3",
                                 "@home", "#7", "3138 T-1", "Levy-9", "Šteins", "1P/Halley"}) {
            Body body;
            body.name = name;
            body.state = {{uniform(-9, 9), uniform(-9, 9), uniform(-9, 9)},
                          {uniform(-0.1, 0.1), uniform(-0.1, 0.1), uniform(-0.1, 0.1)}};
            body.gm = bodies.size() < 3 ? uniform(1e-11, 3e-4) : 0;
            bodies.push_back(body);
        }
        bodies.front().state = {};
        return bodies;
    }

private slots:
    void init() { m_random.seed(5); }

    void mpcOrbits()
    {
        const std::vector<Orbit> orbits = randomOrbits(0.9);
        QString text;
        for (const Orbit &o : orbits)
            text += QString::asprintf(
                "K25X01A 15.25  0.15 K25BL %9.5f  %9.5f  %9.5f  %9.5f  %9.7f %11.8f %11.7f\n",
                printed(0, 360), o.peri, o.node, o.i, o.e, 0.1, o.q / (1 - o.e));
        compareOrbits(text.toUtf8(), orbits);
    }

    void mpcComets()
    {
        const std::vector<Orbit> orbits = randomOrbits(3);
        QString text;
        for (const Orbit &o : orbits)
            text += QString::asprintf(
                "    CK25X010  2025 07 %7.4f %9.6f  %8.6f  %8.4f  %8.4f  %8.4f  20251121\n",
                printed(1, 31), o.q, o.e, o.peri, o.node, o.i);
        compareOrbits(text.toUtf8(), orbits);
    }

    void sbdbCsvAndJson()
    {
        const std::vector<Orbit> orbits = randomOrbits(3);
        QString csv = "w,om,i,e,q,tp,epoch\n";
        QJsonArray rows;
        for (const Orbit &o : orbits) {
            const double perihelion = 2461000 + printed(-300, 300);
            csv += QString::asprintf("%.4f,%.4f,%.4f,%.4f,%.4f,%.4f,2461000.5\n", o.peri, o.node,
                                     o.i, o.e, o.q, perihelion);
            rows.append(QJsonArray{o.peri, o.node, o.i, o.e, o.q, perihelion});
        }
        compareOrbits(csv.toUtf8(), orbits);
        const QJsonObject reply{{"fields", QJsonArray{"w", "om", "i", "e", "q", "tp"}},
                                {"data", rows}};
        compareOrbits(QJsonDocument(reply).toJson(), orbits);
    }

    void horizonsElements()
    {
        const std::vector<Orbit> orbits = randomOrbits(3);
        QString text;
        for (const Orbit &o : orbits)
            text += QString::asprintf(
                "Target body name: X\nCenter body name: Sun (10)\n"
                "Keplerian GM : 1.3271244004127939E+11 km^3/s^2\nOutput units : KM-S\n"
                "Reference frame : ICRF/J2000.0\nCoordinate systm: Ecliptic and Mean Equinox\n"
                "*****\nJDTDB\n EC QR IN\n OM W TA\n*****\n$$SOE\n"
                "2461000.5 = A.D. 2025-Nov-21 00:00:00.0000 TDB\n"
                " EC= %.4f QR= %.15E IN= %.4f\n OM= %.4f W = %.4f TA=%.4f\n$$EOE\n",
                o.e, o.q * kilometresPerAu, o.i, o.node, o.peri, printed(-90, 90));
        compareOrbits(text.toUtf8(), orbits);
    }

    void statesAndNames_data()
    {
        QTest::addColumn<double>("tolerance");
        QTest::newRow("csv") << 0.0;
        QTest::newRow("h5") << 0.0;
        QTest::newRow("slf") << 1e-14;
    }

    void statesAndNames()
    {
        QFETCH(double, tolerance);
        const std::vector<Body> bodies = randomBodies();
        const QString path = m_scratch.path(QString("states.") + QTest::currentDataTag());
        Task task;
        const auto writer = openStateWriter(path, task);
        StateTable table;
        for (const Body &body : bodies)
            table.rows.add(body);
        table.statuses.resize(bodies.size());
        table.center = "Sun";
        table.elementsGm = sunGm;
        table.dateCount = path.endsWith("slf") ? 1 : 2;
        writer->begin(table);
        for (int day = 0; day < table.dateCount; ++day) {
            table.setTime(builtInEpoch.plusDays(day));
            writer->add(table);
            std::ranges::reverse(table.rows.positions);
        }
        QVERIFY(!QFile::exists(path));
        writer->commit();

        const std::vector<Body> rows = test::rowsOf(m_scratch.load(path).bodies);
        QCOMPARE(m_scratch.warnings, QStringList());
        QCOMPARE(rows.size(), bodies.size());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            QCOMPARE(rows[i].name, bodies[i].name);
            QCOMPARE(rows[i].epoch, builtInEpoch);
            QCOMPARE(rows[i].center, Bodies::sun);
            VERIFY_NEAR(rows[i].gm, bodies[i].gm, tolerance * bodies[i].gm);
            VERIFY_NEAR(glm::length(rows[i].state.position - bodies[i].state.position), 0,
                        tolerance);
            VERIFY_NEAR(glm::length(rows[i].state.velocity - bodies[i].state.velocity), 0,
                        tolerance);
        }
        if (path.endsWith("csv"))
            VERIFY_CONTAINS(readFile(path), ",'=1+1,");
    }

    void mixedEpochsCentresAndForces()
    {
        Bodies bodies;
        bodies.centerNames.emplace_back("Earth");
        bodies.nonGravitational[4] = {.a2 = 1e-13, .m = 2};
        bodies.isSynthetic = true;
        for (Body &body : randomBodies()) {
            body.epoch = Time::fromDays(uniform(-1e4, 1e4));
            body.center = std::uint16_t(m_random() % 3);
            body.absoluteMagnitude = float(uniform(3, 30));
            body.isComet = m_random() % 2 == 0;
            bodies.add(body);
        }
        writeBodiesFile(m_scratch.path("mixed.h5"), bodies);
        const Bodies found = m_scratch.load(m_scratch.path("mixed.h5")).bodies;
        const auto fields = [](const Body &b) {
            return std::tie(b.name, b.state.position, b.state.velocity, b.epoch, b.gm, b.center,
                            b.absoluteMagnitude, b.isComet);
        };
        QCOMPARE(found.size(), bodies.size());
        for (std::size_t i = 0; i < found.size(); ++i)
            QVERIFY(fields(found.row(i)) == fields(bodies.row(i)));
        QCOMPARE(found.centerNames, bodies.centerNames);
        QCOMPARE(found.nonGravitational.at(4).a2, 1e-13);
        QVERIFY(found.isSynthetic);
    }

    void textGrids()
    {
        for (int trial = 0; trial < 20; ++trial) {
            const int columns = int(uniform(3, 30));
            const int rows = int(uniform(3, 30));
            const double cell = printed(1, 90);
            QString ascii = QString::asprintf(
                "ncols %d\nnrows %d\nxllcenter 5000\nyllcenter 9000\ncellsize %.4f\n", columns,
                rows, cell);
            QStringList points;
            std::vector<float> heights;
            for (int i = 0; i < columns * rows; ++i) {
                const auto [row, column] = std::div(i, columns);
                heights.push_back(float(uniform(-900, 900)));
                ascii +=
                    QString::asprintf("%.9g%s", heights.back(), m_random() % 7 == 0 ? "\n" : " ");
                points << QString::asprintf("%.2f,%.2f,%.9g", 5000 + column * cell,
                                            9000 + (rows - 1 - row) * cell, heights.back());
            }
            std::shuffle(points.begin(), points.end(), m_random);
            for (const QString &text : {ascii, points.join('\n')}) {
                const auto grid = m_scratch.load(m_scratch.save("grid", text.toUtf8())).grids.at(0);
                QCOMPARE(allHeights(*grid), heights);
                VERIFY_NEAR(grid->description().georeference.origin.y, 9000 + (rows - 1) * cell,
                            0.01);
                VERIFY_NEAR(grid->description().georeference.columnStep.x, cell, 0.01);
            }
        }
    }

    void bagMetadata()
    {
        for (int trial = 0; trial < 20; ++trial) {
            const double west = uniform(-1e6, 1e6);
            const double cell = uniform(0.1, 100);
            const BagMetadata found = parseBagMetadata(
                formatFixture("bag_metadata.xml")
                    .replace("500005", QByteArray::number(west, 'g', 17))
                    .replace(">10<", '>' + QByteArray::number(cell, 'g', 17) + '<'));
            QCOMPARE(found.placement.value().origin, (MapPoint{west, 4000005}));
            QCOMPARE(found.placement.value().rowStep, (MapPoint{0, cell}));
            QCOMPARE(found.crs, "EPSG:32610");
        }
    }
};

REGISTER_TEST(RoundTripTest)
#include "core/base/task.h"
#include "round_trip_test.moc"
