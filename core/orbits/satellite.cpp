#include "core/orbits/satellite.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/orbits/constants.h"
#include "core/orbits/solar_system.h"

#include <erfa.h>

#include <algorithm>
#include <cmath>

namespace tellurion {

namespace {

namespace sgp4 {
#define FUNCTION inline
#define CONSTANT constexpr
#define GLOBAL
#define UNROLL _Pragma("GCC unroll 32")
#include "core/orbits/sgp4_motion.h"
#undef FUNCTION
#undef CONSTANT
#undef GLOBAL
#undef UNROLL
} // namespace sgp4

constexpr double minutesInADay = 1440;

constexpr std::array storedElements{
    &ElementSet::epochDaysTt,    &ElementSet::epochDaysUtc,       &ElementSet::turnsPerDay,
    &ElementSet::eccentricity,   &ElementSet::inclinationDegrees, &ElementSet::nodeDegrees,
    &ElementSet::perigeeDegrees, &ElementSet::anomalyDegrees,     &ElementSet::bStar};

sgp4::Sgp4Answer temeStateAt(const Sgp4Terms &terms, double daysTt)
{
    return sgp4::sgp4StateAfter(
        {terms.common.data(), 1}, {terms.deep ? terms.deep->data() : nullptr, 1},
        terms.deep.has_value(), (daysTt - terms.common[TermEpochDays]) * minutesInADay);
}

} // namespace

Satellite::Satellite(const ElementSet &elements) : m_elements(elements)
{
    const auto require = [](const char *name, double value, double least, double most) {
        if (!(value >= least && value <= most))
            throw Error(QString("%1 is %2, and must be from %3 to %4")
                            .arg(name, QString::number(value), QString::number(least),
                                 QString::number(most, 'g', 7)));
    };
    for (const double days : {elements.epochDaysTt, elements.epochDaysUtc})
        require("the epoch's year", std::floor(2000 + days / Time::daysPerYear), 1900, 2200);
    require("the mean motion", elements.turnsPerDay, 1e-8, 20);
    require("the eccentricity", elements.eccentricity, 0, 0.9999999);
    require("the inclination", elements.inclinationDegrees, 0, 180);
    require("the node", elements.nodeDegrees, -360, 360);
    require("the argument of perigee", elements.perigeeDegrees, -360, 360);
    require("the mean anomaly", elements.anomalyDegrees, -360, 360);
    require("the drag term", elements.bStar, -1000, 1000);
}

std::shared_ptr<const Satellite> Satellite::restored(const StoredMotion &stored)
{
    if (stored.numbers.size() != storedElements.size())
        throw Error("a satellite's elements are damaged.");
    ElementSet elements;
    for (std::size_t i = 0; i < storedElements.size(); ++i)
        elements.*storedElements[i] = stored.numbers[i];
    return std::make_shared<Satellite>(elements);
}

StoredMotion Satellite::stored() const
{
    StoredMotion stored;
    for (const auto element : storedElements)
        stored.numbers.push_back(m_elements.*element);
    return stored;
}

Time Satellite::epoch() const
{
    const double days = m_elements.epochDaysTt;
    return Time::fromDays(days + (days - Time::fromDays(days).tt().second));
}

QString Satellite::ageText(Time time) const
{
    const double days = time.daysSince(epoch());
    return QString::number(std::abs(days), 'f', 1) + (days < 0 ? " days ahead" : " days old");
}

std::function<std::optional<glm::dvec3>(double)> Satellite::pathOverEarth(Time from) const
{
    const Time::SplitJulianDate utc = from.utc();
    return [terms = Sgp4Terms(m_elements), daysTt = from.tt().second,
            daysUtc = (utc.first - Time::j2000JulianDate)
                      + utc.second](double days) -> std::optional<glm::dvec3> {
        const sgp4::Sgp4Answer answer = temeStateAt(terms, daysTt + days);
        if (answer.failure != 0)
            return {};
        const sgp4::Turn turn = sgp4::turnOf(siderealAngleAt(daysUtc + days));
        const double *teme = answer.state;
        return 1e3 * SGP4_RADIUS_KM
               * glm::dvec3(teme[0] * turn.cosine + teme[1] * turn.sine,
                            teme[1] * turn.cosine - teme[0] * turn.sine, teme[2]);
    };
}

Motion::Sample Satellite::at(Time time) const
{
    const Sgp4Frame frame = sgp4FrameAt(time);
    const sgp4::Sgp4Answer answer = temeStateAt(Sgp4Terms(m_elements), frame.daysTt);
    Sample sample{{}, QStringLiteral("Earth")};
    if (answer.failure != 0) {
        // Not at the Earth's centre, where distances and elements would not be finite.
        sample.state.position.z = earthRadiusAu;
        sample.status = BodyStatus::NotGiven;
        return sample;
    }
    for (int k = 0; k < 9; ++k) {
        sample.state.position[k % 3] += frame.axes[k] * answer.state[k / 3];
        sample.state.velocity[k % 3] += frame.axes[k] * answer.state[3 + k / 3] * minutesInADay;
    }
    return sample;
}

QString Satellite::troubleAt(Time time) const
{
    constexpr std::array reasons{"", " and give no ellipse", " and have it decayed",
                                 ", which is over a century"};
    const double failure = temeStateAt(Sgp4Terms(m_elements), time.tt().second).failure;
    return "whose elements are " + ageText(time) + reasons.at(std::size_t(failure));
}

const Satellite *satelliteOf(const SolarSystem &system, BodyIndex body)
{
    return body.isMassive() ? nullptr : asSatellite(system.motionOf(body.small()));
}

void addSatellite(Bodies &bodies, const QString &name, int number, const ElementSet &elements)
{
    const auto satellite = std::make_shared<const Satellite>(elements);
    const Time epoch = satellite->epoch();
    bodies.add({.name = name,
                .state = satellite->at(epoch).state,
                .epoch = epoch,
                .center = bodies.centerIndex("Earth"),
                .identity = {number, {}, Identity::Kind::Satellite},
                .motion = satellite});
}

bool areSatellites(const Bodies &bodies)
{
    return !bodies.empty() && bodies.motions.size() == bodies.size()
           && std::ranges::all_of(bodies.motions,
                                  [](const auto &row) { return asSatellite(row.second.get()); });
}

Sgp4Frame sgp4FrameAt(Time time)
{
    // The nutation costs far more than SGP4, and many satellites are asked for one date.
    thread_local std::optional<std::pair<Time, Sgp4Frame>> last;
    if (last && last->first == time)
        return last->second;

    // TEME is the Earth's frame, turned back by the sidereal angle. The spin cancels, so TT serves
    // for UT1.
    Sgp4Frame frame{time.tt().second, {}, {}};
    double toTeme[3][3]; // NOLINT(modernize-avoid-c-arrays): ERFA's type
    eraC2t00b(Time::j2000JulianDate, frame.daysTt, Time::j2000JulianDate, frame.daysTt, 0, 0,
              toTeme);
    eraRz(-siderealAngleAt(frame.daysTt), toTeme);
    for (int k = 0; k < 9; ++k)
        frame.axes[k] = toTeme[k / 3][k % 3] * (SGP4_RADIUS_KM / kilometresPerAu);
    return last.emplace(time, frame).second;
}

void warnOfOldElements(const SolarSystem &system, TimeSpan span, Task &task)
{
    std::size_t count = 0;
    double oldestDays = 0;
    std::pair<std::size_t, Time> oldest;
    for (const std::uint32_t small : system.givenBodies()) {
        if (!asSatellite(system.motionOf(small)))
            continue;
        const auto ageAt = [&](Time time) {
            return std::abs(time.daysSince(system.epochOf(small)));
        };
        const Time time = ageAt(span.first) > ageAt(span.last) ? span.first : span.last;
        count += ageAt(time) > Satellite::freshDays ? 1 : 0;
        if (ageAt(time) > oldestDays) {
            oldestDays = ageAt(time);
            oldest = {small, time};
        }
    }
    if (count == 0)
        return;
    task.warn(QString("the elements of %1 are %2 on %3%4. SGP4 strays by kilometres a day, so take "
                      "elements from near the date")
                  .arg(system.nameOf(BodyIndex::ofSmall(oldest.first)),
                       asSatellite(system.motionOf(oldest.first))->ageText(oldest.second),
                       oldest.second.toDateText(),
                       count > 1
                           ? QString(", and those of %1 more are over a week off").arg(count - 1)
                           : QString()));
}

} // namespace tellurion
