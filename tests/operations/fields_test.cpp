#include "backends/engines/orbits/propagator.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/population.h"
#include "core/sky/figures.h"
#include "core/text/csv.h"
#include "operations/ephemeris.h"
#include "tests/support/catalogues.h"
#include "tests/support/devices.h"

#include <random>

using namespace tellurion;

class FieldsTest : public QObject {
    Q_OBJECT

    static double arcsecondsApart(glm::dvec2 a, glm::dvec2 b)
    {
        return 3600 * glm::degrees(glm::distance(directionOf(a.x, a.y), directionOf(b.x, b.y)));
    }

    EphemerisRows rowsOf(const EphemerisRequest &request, Device &device)
    {
        EphemerisRows found;
        EphemerisRun(request, m_task).run(device, found, m_task);
        return found;
    }

    double uniform(double low, double high)
    {
        return std::uniform_real_distribution(low, high)(m_random);
    }

    glm::dvec3 anyDirection()
    {
        return directionOf(uniform(0, 360), glm::degrees(std::asin(uniform(-1, 1))));
    }

    /// A belt, and among it bodies that pass the Earth, the Moon or Jupiter, strike the Earth,
    /// circle it, or graze the Sun, within days of the epoch.
    std::shared_ptr<Bodies> restlessBodies(std::size_t beltCount)
    {
        constexpr double kmS = Time::secondsPerDay / kilometresPerAu;
        const auto planets = Ephemeris::builtIn();
        auto bodies = std::make_shared<Bodies>();
        const auto addPass = [&](std::size_t planet, double missKm, double speedKmS) {
            const Time time = builtInEpoch.plusDays(uniform(-3, 5));
            const glm::dvec3 side = anyDirection();
            const State pass{side * missKm / kilometresPerAu,
                             glm::normalize(glm::cross(side, anyDirection())) * speedKmS * kmS};
            bodies->add({.name = QString("pass %1").arg(bodies->size()),
                         .state = planets->state(planet, time) + pass,
                         .epoch = time,
                         .absoluteMagnitude = float(uniform(18, 30))});
        };
        for (int i = 0; i < 24; ++i)
            addPass(EarthIndex, 7000 * std::pow(10, i / 7.0), uniform(12, 70));
        addPass(EarthIndex, 30000, 3.2);
        addPass(MoonIndex, 2000, 5);
        addPass(JupiterIndex, 1e5, 55);
        addPass(SunIndex, 1e6, 515);
        addPass(SunIndex, 8e6, 182);
        addPass(SunIndex, 4e7, 80);
        const glm::dvec3 fall = anyDirection();
        bodies->add({.name = "impactor",
                     .state = planets->state(EarthIndex, builtInEpoch.plusDays(3))
                              + State{fall * 2e5 / kilometresPerAu, fall * -9.0 * kmS},
                     .epoch = builtInEpoch.plusDays(3)});
        bodies->append(generatePopulation(Population::Catalog, beltCount, 5, m_task));
        return bodies;
    }

    Task m_task;
    std::mt19937 m_random;

private slots:
    void placesAgreeWithHorizons_data() { test::addDeviceRows(); }
    void placesAgreeWithHorizons()
    {
        REQUIRE_TEST_DATA();
        OPEN_DEVICE(device, Precision::Fp64);
        const OpenedBodies input =
            openBodies({{test::dataPath("orbits/observed_states.csv")}}, m_task);
        std::map<std::string, std::vector<std::vector<std::string>>> bySite;
        for (const QByteArray &line : test::readFile(test::dataPath("orbits/truth_observed.csv"))
                                          .trimmed()
                                          .split('\n')
                                          .mid(1)) {
            const std::vector<std::string> cells = splitCsvLine(line.toStdString(), ',');
            bySite[cells.at(1)].push_back(cells);
        }
        std::vector<double> misses;
        test::Worst rate, horizontal, magnitude, distance, angle;
        for (const auto &[site, truths] : bySite) {
            EphemerisRequest request{
                .input = input, .site = site.c_str(), .fields = std::vector<SkyField>()};
            for (const auto &truth : truths)
                request.fields->push_back({.time = Time::parse(truth[2].c_str()).value(),
                                           .name = QString::number(request.fields->size())});
            const EphemerisRows found = rowsOf(request, *device);
            for (const EphemerisRow &row : found.rows) {
                const auto &truth = truths.at(found.table.fields[row.field].name.toUInt());
                const std::string name = found.table.nameOf(row.body);
                if (truth[0] != name
                    && !(truth[0].starts_with("2 Pallas") && name.find("Pallas") != name.npos))
                    continue;
                const auto at = [&](int column) {
                    return QByteArray(truth[column].c_str()).toDouble();
                };
                const SkyFigures &seen = row.seen;
                misses.push_back(
                    arcsecondsApart({seen.raDegrees, seen.decDegrees}, {at(3), at(4)}));
                VERIFY_BELOW(misses.back(), 0.1);
                rate.add(std::hypot(seen.raArcsecPerHour - at(5), seen.decArcsecPerHour - at(6))
                         / std::hypot(at(5), at(6)));
                horizontal.add(
                    arcsecondsApart({seen.azimuthDegrees, seen.altitudeDegrees}, {at(7), at(8)}));
                // Beyond that phase, Horizons rounds to a whole magnitude.
                magnitude.add((at(13) > 120 ? std::round(seen.magnitude) : seen.magnitude) - at(9));
                distance.add(seen.distanceAu / at(10) - 1);
                distance.add(seen.sunDistanceAu / at(11) - 1);
                angle.add(seen.elongationDegrees - at(12));
                angle.add(seen.phaseDegrees - at(13));
            }
        }
        QCOMPARE(misses.size(), 117U);
        std::ranges::sort(misses);
        qInfo() << "arcseconds: median" << misses[58] << "largest" << misses.back() << "horizontal"
                << horizontal.value() << "; rates" << rate.value() << "magnitudes"
                << magnitude.value() << "distances" << distance.value() << "angles"
                << angle.value();
        VERIFY_BELOW(misses[58], 0.01);
        VERIFY_BELOW(rate.value(), 0.01);
        VERIFY_BELOW(horizontal.value(), 20);
        VERIFY_BELOW(magnitude.value(), 0.02);
        VERIFY_BELOW(distance.value(), 1e-6);
        VERIFY_BELOW(angle.value(), 0.02);
    }

    void fieldsHoldExactlyTheBodiesPlacedOneByOne_data() { test::addDeviceRows(); }
    void fieldsHoldExactlyTheBodiesPlacedOneByOne()
    {
        OPEN_DEVICE(device, Precision::Fp64);
        m_random.seed(16);
        constexpr std::size_t restless = 31;
        EphemerisRequest request{
            .input = {restlessBodies(2400)}, .site = "950", .fields = std::vector<SkyField>()};
        request.input.settings.set("orbits.massive_asteroids", "off");
        const auto system = std::make_shared<SolarSystem>(
            request.input.bodies, systemOptionsFrom(request.input.settings), m_task);
        const auto queue = device->createQueue();
        Propagator propagator(*device, *queue, system, {}, m_task);

        std::map<std::pair<QString, std::uint32_t>, SkyFigures> expected;
        for (int look = 0; look < 93; ++look) {
            // Two looks in three are within hours of some body's closest pass.
            const Time time =
                look % 3 == 0
                    ? builtInEpoch.plusDays(look == 0 ? 2 : uniform(-4, 6))
                    : request.input.bodies->epochs[look % restless].plusDays(uniform(-0.1, 0.3));
            const std::vector<BodyState> states = propagator.statesAt(time, m_task);
            const SkyObserver observer =
                observerAt(siteNamed("950").site, time, system->ephemeris());
            std::vector<SkyFigures> all;
            for (std::size_t small = 0; small < states.size(); ++small)
                all.push_back(figuresOf(states[small].state,
                                        brightnessOf(*system, BodyIndex::ofSmall(small)),
                                        observer));
            std::vector<SkyField> fields{
                {time, {0, 90, 30}},
                {time, {123, -89, 70}, 23},
                {time, {359.9, 0, 12}, 22},
                {time, {uniform(0, 360), 0, look % 9 == 0 ? 170.0 : 5}, 20}};
            // And some fields have a body just within their edge or their limit, or just beyond.
            for (std::size_t small = 0; small < 2 * restless; ++small) {
                const SkyFigures &seen = all[small];
                const double radius = std::pow(10, uniform(-3, 0.5));
                const double margin = (m_random() % 2 ? 0.05 : -0.05) / 3600;
                fields.push_back(
                    {time,
                     {seen.raDegrees, seen.decDegrees - std::copysign(radius, seen.decDegrees),
                      radius + margin},
                     small % 2 ? seen.magnitude + uniform(-0.02, 0.06) : HUGE_VAL});
            }
            for (SkyField &field : fields) {
                field.name = QString::number(request.fields->size());
                request.fields->push_back(field);
                const glm::dvec3 centre =
                    directionOf(field.circle.raDegrees, field.circle.decDegrees);
                for (std::uint32_t small = 0; small < all.size(); ++small) {
                    const SkyFigures &seen = all[small];
                    if (states[small].hasEnded()
                        || (std::isfinite(field.limit) && !(seen.magnitude <= field.limit))
                        || std::abs(seen.decDegrees - field.circle.decDegrees)
                               > field.circle.radiusDegrees + 1)
                        continue;
                    const glm::dvec3 direction = directionOf(seen.raDegrees, seen.decDegrees);
                    if (glm::degrees(std::atan2(glm::length(glm::cross(centre, direction)),
                                                glm::dot(centre, direction)))
                        <= field.circle.radiusDegrees)
                        expected[{field.name, small}] = seen;
                }
            }
        }
        std::ranges::shuffle(*request.fields, m_random);

        const EphemerisRows found = rowsOf(request, *device);
        test::Worst miss, rate;
        double fastest = 0;
        for (const EphemerisRow &row : found.rows) {
            const auto truth = expected.find({found.table.fields[row.field].name, row.body});
            QVERIFY2(truth != expected.end(), found.table.nameOf(row.body).c_str());
            miss.add(arcsecondsApart({row.seen.raDegrees, row.seen.decDegrees},
                                     {truth->second.raDegrees, truth->second.decDegrees}));
            const double speed =
                std::hypot(truth->second.raArcsecPerHour, truth->second.decArcsecPerHour);
            rate.add((row.seen.decArcsecPerHour - truth->second.decArcsecPerHour) / (speed + 1));
            fastest = std::max(fastest, speed / 3600);
        }
        qInfo() << found.rows.size() << "rows, at up to" << fastest
                << "degrees an hour; largest miss in arcseconds" << miss.value();
        QCOMPARE(found.rows.size(), expected.size());
        QVERIFY(expected.size() > 10'000 && fastest > 100);
        QVERIFY(std::ranges::is_sorted(found.rows, std::less_equal(), [](const EphemerisRow &row) {
            return std::pair(row.field, row.body);
        }));
        VERIFY_BELOW(miss.value(), 0.005);
        VERIFY_BELOW(rate.value(), 1e-4);
        VERIFY_CONTAINS(m_task.warnings().join('\n'),
                        "impactor cannot be followed past 2026-01-04");
    }

    void aCrowdInOneFieldOverflowsNothing()
    {
        auto bodies = std::make_shared<Bodies>();
        for (int i = 0; i < 5; ++i)
            bodies->add(test::bodyOnOrbit(QString("clone %1").arg(i), 2.5, 0.1, 3, 40 + 1e-4 * i));
        const auto device = test::openTestDevice("cpu", Precision::Fp64);
        EphemerisRequest request{
            .input = {bodies}, .site = "500", .from = builtInEpoch.plusDays(1)};
        const SkyFigures seen = rowsOf(request, *device).rows.at(0).seen;
        QVERIFY(std::isnan(seen.altitudeDegrees) && std::isnan(seen.magnitude));
        request.to = request.from->plusDays(-1000.0 / 1440);
        request.everyDays = 1.0 / 1440;
        request.field = {seen.raDegrees, seen.decDegrees, 1};
        const EphemerisRows found = rowsOf(request, *device);
        QCOMPARE(found.rows.size(), 5005U);
        QCOMPARE(found.rows.front().seen.raDegrees, seen.raDegrees);
    }

    void aCometFollowsItsOwnLaw()
    {
        Body comet = test::bodyOnOrbit("C/2026 A1", 3, 0.5, 20);
        comet.isComet = true;
        comet.absoluteMagnitude = 6;
        comet.magnitudeSlope = 12;
        auto bodies = std::make_shared<Bodies>();
        bodies->add(comet);
        const SkyFigures seen = rowsOf({.input = {bodies}, .site = "500", .from = builtInEpoch},
                                       *test::openTestDevice("cpu", Precision::Fp64))
                                    .rows.at(0)
                                    .seen;
        VERIFY_NEAR(seen.magnitude,
                    6 + 5 * std::log10(seen.distanceAu) + 12 * std::log10(seen.sunDistanceAu),
                    1e-4);
    }
};

REGISTER_TEST(FieldsTest)
#include "fields_test.moc"
