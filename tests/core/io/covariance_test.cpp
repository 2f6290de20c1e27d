#include "core/io/bodies/hdf5_bodies.h"
#include "core/io/hdf5/hdf5.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/constants.h"
#include "core/orbits/frames.h"
#include "core/orbits/solar_system.h"
#include "tests/support/files.h"

#include <QtMath>

#include <glm/geometric.hpp>

#include <random>

using namespace tellurion;
using namespace tellurion::test;

class CovarianceTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    Bodies read(const QByteArray &text)
    {
        return m_scratch.load(m_scratch.save("file", text)).bodies;
    }

    static SolarSystem systemOf(const Bodies &bodies)
    {
        Task task;
        return {std::make_shared<const Bodies>(bodies), {}, task};
    }

    /// The largest error of F Fᵀ, as a part of the two sigmas.
    static double factorError(const Covariance &covariance)
    {
        const std::vector<double> root = covariance.factor("Test");
        const std::size_t n = covariance.size();
        Worst worst;
        for (std::size_t i = 0; i < n; ++i) {
            for (std::size_t j = 0; j < n; ++j)
                worst.add((std::inner_product(&root[i * n], &root[i * n] + n, &root[j * n], 0.0)
                           - covariance.at(i, j))
                          / std::sqrt(covariance.at(i, i) * covariance.at(j, j)));
        }
        return worst.value();
    }

    static void addFixtures()
    {
        QTest::addColumn<QString>("name");
        for (const char *name : {"oef_keplerian.ke1", "oef_equinoctial.eq1", "json_covariance.json",
                                 "json_mpc_orb.json"})
            QTest::newRow(name) << name;
    }

private slots:
    void everyFormatGivesTheSameOrbitAndUnits_data() { addFixtures(); }
    void everyFormatGivesTheSameOrbitAndUnits()
    {
        QFETCH(QString, name);
        const Body body = read(formatFixture(name)).row(0);
        QCOMPARE(m_scratch.warnings, QStringList());
        QCOMPARE(body.name, "2025 AB1");
        QCOMPARE(body.absoluteMagnitude, 18.5F);
        QCOMPARE(body.magnitudeSlope, 0.25F);
        QVERIFY(body.covariance && body.nonGravitational);
        VERIFY_NEAR(body.nonGravitational->a2, -3e-14, 1e-28);
        QCOMPARE(body.nonGravitational->k, 0);
        QCOMPARE(body.covariance->force, *body.nonGravitational);

        // a = 2.5, e = 0.2, i = 10°, node 80°, perihelion 70°, M = 30°, by Kepler's equation in
        // Python.
        const glm::dvec3 expected(-2.0052398522847614, -0.6166178760104396, 0.09456236754761937);
        const Covariance &covariance = *body.covariance;
        VERIFY_BELOW(glm::distance(body.state.position, expected), 1e-11);
        VERIFY_BELOW(glm::distance(covariance.stateOf(covariance.nominal()).position, expected),
                     1e-11);
        QCOMPARE(covariance.epoch.julianDate(), 2461000.5);

        // Each file has 1σ of 2e-7 au in a or q, 1e-15 au/day² in A2, and a correlation of 0.5.
        QCOMPARE(covariance.forceParameters, std::vector<std::size_t>{1});
        VERIFY_NEAR(covariance.at(0, 0), 4e-14, 1e-27);
        VERIFY_NEAR(covariance.at(6, 6), 1e-30, 1e-43);
        VERIFY_NEAR(covariance.at(6, 0), 1e-22, 1e-35);
        const std::size_t angle = covariance.kind == Covariance::Kind::Equinoctial ? 5 : 2;
        VERIFY_NEAR(std::sqrt(covariance.at(angle, angle)), qDegreesToRadians(3e-5), 1e-19);
    }

    void hdf5KeepsACovarianceToTheBit_data() { addFixtures(); }
    void hdf5KeepsACovarianceToTheBit()
    {
        QFETCH(QString, name);
        Bodies bodies = read(formatFixture("sbdb_csv.csv"));
        bodies.append(read(formatFixture(name)));
        writeBodiesFile(m_scratch.path("kept.h5"), bodies);
        const Bodies again = m_scratch.load(m_scratch.path("kept.h5")).bodies;
        QCOMPARE(again.covariances.size(), 1U);
        QVERIFY(*again.covariances.at(bodies.size() - 1)
                == *bodies.covariances.at(bodies.size() - 1));
    }

    void aUsersMatrixIsOfTheStatesAsTheyAreGiven()
    {
        const glm::dvec3 position(0, 0, 2e8);
        const glm::dvec3 velocity(20, 0, 0);
        std::array<double, 36> matrix{};
        matrix[2 * 6 + 2] = 100; // 10 km along the ICRF's pole
        {
            hdf5::NewFile file(m_scratch.path("own.h5"), "bodies");
            hdf5::writeArray(file.root(), "position", &position.x, {1, 3}, "km");
            hdf5::writeArray(file.root(), "velocity", &velocity.x, {1, 3}, "km/s");
            hdf5::writeArray(file.root(), "covariance", matrix.data(), {1, 6, 6}, {});
            hdf5::setAttribute(file.root(), "epoch_jd_tdb", 2461000.5);
            file.commit();
        }
        const SolarSystem system = systemOf(m_scratch.load(m_scratch.path("own.h5")).bodies);
        const Covariance covariance = system.covarianceOf(BodyIndex::ofSmall(0));
        const glm::dvec3 sun = system.ephemeris().state(SunIndex, covariance.epoch).position;
        VERIFY_BELOW(glm::distance((covariance.stateOf(covariance.nominal()).position + sun)
                                       * kilometresPerAu,
                                   position),
                     1e-6);
        const auto sigmaKm = [&](std::size_t i) {
            return std::sqrt(covariance.at(i, i)) * kilometresPerAu;
        };
        VERIFY_NEAR(sigmaKm(1), 10 * std::sin(qDegreesToRadians(23.4392911)), 1e-6);
        VERIFY_NEAR(sigmaKm(2), 10 * std::cos(qDegreesToRadians(23.4392911)), 1e-6);
        QVERIFY(covariance.at(1, 2) > 0);
    }

    void theFactorGivesBackAnyMatrixEvenARoundedSingularOne()
    {
        std::mt19937 random(15);
        std::normal_distribution<double> normal;
        for (int round = 0; round < 200; ++round) {
            Covariance covariance;
            covariance.forceParameters.resize(round % 5);
            const std::size_t n = covariance.size();
            const std::size_t rank = 1 + random() % n;
            std::vector<double> root(n * rank);
            for (std::size_t i = 0; i < root.size(); ++i)
                root[i] = normal(random) * std::pow(10.0, -2.0 * int(i / rank));
            covariance.digits = round % 2 == 0 ? 6 : 16;
            for (std::size_t i = 0; i < n * n; ++i) {
                const double *row = &root[i / n * rank];
                const double exact = std::inner_product(row, row + rank, &root[i % n * rank], 0.0);
                covariance.matrix.push_back(
                    QString::number(exact, 'e', covariance.digits - 1).toDouble());
            }
            VERIFY_BELOW(factorError(covariance), round % 2 == 0 ? 3e-5 : 1e-13);
        }
    }

    void aBadOrMissingCovarianceIsNamed()
    {
        const QByteArray text = formatFixture("oef_keplerian.ke1");
        const auto refusal = [&](const QByteArray &changed) {
            return errorOf([&] {
                systemOf(read(changed)).covarianceOf(BodyIndex::ofSmall(0)).factor("2025 AB1");
            });
        };
        QCOMPARE(refusal(text), "");
        VERIFY_CONTAINS(refusal(QByteArray(text).replace("1.0E-12", "2.1E-12")),
                        "2025 AB1 is not positive semi-definite");
        VERIFY_CONTAINS(refusal(QByteArray(text).replace("4.0E-14", "-4.0E-14")),
                        "variance 1 is negative");
        VERIFY_CONTAINS(refusal(text.left(text.indexOf(" COV"))), "2025 AB1 has no covariance");
        VERIFY_CONTAINS(refusal(text.left(text.lastIndexOf(" COV"))), "has no covariance");
        VERIFY_CONTAINS(m_scratch.warnings.join(' '), "27 numbers and not 28");
        VERIFY_CONTAINS(refusal(QByteArray(text).replace("ECLM", "EQUM")), "Only ECLM J2000");
    }

    void aCatalogueHasOneBodyALine()
    {
        const Bodies bodies =
            read("format = 'OEF2.0'\nrectype = '1L'\nelem = 'KEP'\nEND_OF_HEADER\n"
                 "'433' 61000.0 2.5 0.2 10 80 70 30 10.4 0.46 0\n"
                 "2025AB1 61000.0 2.6 0.2 10 80 70 30 18.5 0.15 0\n");
        QCOMPARE(bodies.size(), 2U);
        QCOMPARE(bodies.identities[0].number, 433);
        VERIFY_NEAR(bodies.positions[0].x, -2.0052398522847614, 1e-11);
        QCOMPARE(bodies.magnitudeSlopes[0], 0.46F);
    }

    void publishedCovariancesHaveTheirPublishedSigmas_data()
    {
        QTest::addColumn<int>("size");
        QTest::addColumn<double>("epoch");
        QTest::addColumn<int>("parameter");
        QTest::addColumn<double>("sigma");
        QTest::newRow("2024YR4_2025-01-29.ke1")
            << 6 << 2460800.5 << 5 << qDegreesToRadians(3.57225e-3);
        QTest::newRow("99942.ke1") << 7 << 2461000.5 << 6 << 2.32321e-16;
        QTest::newRow("2024YR4_phys.json") << 6 << 2460705.5 << 5 << 1.458369e-5;
        QTest::newRow("101955_phys.json") << 7 << 2455562.5 << 6 << 1.908e-7;
        QTest::newRow("apophis_with_ca.json") << 7 << 2454733.5 << 6 << 2.201e-14;
        QTest::newRow("67P_with_ca.json") << 10 << 2455493.5 << 9 << 0.9227;
        QTest::newRow("2012HN13_mpcorb_yarkovsky.json")
            << 7 << 2460000.5 << 3 << qDegreesToRadians(1.6376e-5);
    }
    void publishedCovariancesHaveTheirPublishedSigmas()
    {
        REQUIRE_TEST_DATA();
        QFETCH(int, size);
        QFETCH(double, epoch);
        QFETCH(int, parameter);
        QFETCH(double, sigma);
        const Body body =
            m_scratch.load(dataPath(QString("orbits/") + QTest::currentDataTag())).bodies.row(0);
        QVERIFY(body.covariance && body.identity.isKnown());
        QCOMPARE(int(body.covariance->size()), size);
        QCOMPARE(body.covariance->epoch.julianDate(), epoch);
        VERIFY_NEAR(std::sqrt(body.covariance->at(parameter, parameter)) / sigma, 1, 3e-4);
        VERIFY_BELOW(factorError(*body.covariance), 1e-11);
    }

    void aRowThatGivesWayPassesOnItsMagnitudesAndItsPlace()
    {
        const auto builtIn = Ephemeris::builtIn();
        const std::size_t ceres = builtInIndexNamed("Ceres").value();
        Bodies bodies;
        bodies.add({"Probe", {{1, 0, 0}, {0, 0.017, 0}}, builtIn->epoch()});
        bodies.add({.name = "(1) Ceres",
                    .state = builtIn->state(ceres, builtIn->epoch()),
                    .epoch = builtIn->epoch(),
                    .absoluteMagnitude = 3.34F,
                    .magnitudeSlope = 0.12F});
        bodies.add({"Other", {{2, 0, 0}, {0, 0.012, 0}}, builtIn->epoch()});
        const SolarSystem system = systemOf(bodies);
        const std::vector expected{BodyIndex::ofSmall(0), BodyIndex::ofMassive(ceres),
                                   BodyIndex::ofSmall(1)};
        QVERIFY(system.listedBodies() == expected);
        QCOMPARE(system.body(expected[1]).absoluteMagnitude, 3.34F);
        QCOMPARE(system.body(expected[1]).magnitudeSlope, 0.12F);
    }
};

REGISTER_TEST(CovarianceTest)
#include "covariance_test.moc"
