#include "ui/panels/orbits/body_facts.h"

#include "core/orbits/constants.h"
#include "core/orbits/elements.h"
#include "core/orbits/frames.h"
#include "core/orbits/satellite.h"
#include "ui/models/orbit_model.h"
#include "ui/render/orbits/labels.h"

#include <numbers>

namespace tellurion {
namespace {

QString withUnit(double value, int digits, const QString &unit)
{
    return QString::number(value, 'g', digits) + unit;
}

QString angleText(double radians)
{
    const double degrees = glm::degrees(radians);
    return QString::number(degrees < 0 ? degrees + 360 : degrees, 'f', 4) + "°";
}

BodyFact speedFact(const State &state)
{
    const double speedKmS = glm::length(state.velocity) * kilometresPerAu / Time::secondsPerDay;
    return {"Speed", withUnit(speedKmS, 5, " km/s")};
}

QList<BodyFact> elementFacts(const State &state, double gm)
{
    const Elements elements = elementsFromState(icrfToEcliptic(state), gm);
    QList<BodyFact> facts{{"Semi-major axis", withUnit(elements.semiMajorAxisAu(), 7, " au")},
                          {"Eccentricity", QString::number(elements.eccentricity, 'f', 6)},
                          {"Inclination", angleText(elements.inclination)},
                          {"Perihelion", withUnit(elements.perihelionAu, 7, " au")},
                          {"Ascending node", angleText(elements.node)},
                          {"Arg. of perihelion", angleText(elements.argumentOfPerihelion)}};
    if (elements.eccentricity < 1) {
        const double days = 2 * std::numbers::pi / elements.meanMotion(gm);
        facts.append({"Mean anomaly", angleText(elements.meanAnomaly(gm))});
        facts.append({"Period", withUnit(days / Time::daysPerYear, 6, " years")});
    } else {
        facts.append({"Since perihelion", withUnit(elements.daysSincePerihelion, 7, " days")});
    }
    return facts;
}

/// The mean elements, as its file has them.
QList<BodyFact> satelliteFacts(const ElementSet &elements, const State &geocentric)
{
    return {speedFact(geocentric),
            {"Period", withUnit(1440 / elements.turnsPerDay, 6, " minutes")},
            {"Eccentricity", QString::number(elements.eccentricity, 'f', 7)},
            {"Inclination", angleText(glm::radians(elements.inclinationDegrees))}};
}

} // namespace

QList<BodyFact> factsOf(const Snapshot &snapshot, BodyIndex body)
{
    const SolarSystem &system = snapshot.system();
    const BodyState found = snapshot.state(body);
    QList<BodyFact> facts;
    if (const std::optional<std::size_t> struck = found.struckBody())
        return {{"Struck", system.nameOf(BodyIndex::ofMassive(*struck))},
                {"At", found.time.toUtcText()}};
    if (found.status() != BodyStatus::Ok)
        facts.append(BodyFact{"Status", textOf(found.status())});
    const Satellite *satellite = satelliteOf(system, body);
    if (satellite) {
        facts.append({"NORAD number", QString::number(system.body(body).identity.number)});
        facts.append({"Elements", satellite->ageText(snapshot.time())});
    }
    if (found.hasEnded())
        return facts;

    const auto distanceFrom = [&](std::size_t other) {
        const glm::dvec3 offset = found.state.position - snapshot.massive()[other].position;
        return distanceText(glm::length(offset) * metresPerAu, 6);
    };
    const auto earth = system.ephemeris().earth();
    if (earth && BodyIndex::ofMassive(*earth) != body)
        facts.append({"From the Earth", distanceFrom(*earth)});
    if (earth && satellite)
        return facts
               + satelliteFacts(satellite->elements(), found.state - snapshot.massive()[*earth]);
    if (body.isSun())
        return facts;

    const State state = found.state - snapshot.massive()[0];
    facts.append({"From the Sun", distanceFrom(0)});
    facts.append(speedFact(state));
    facts += elementFacts(state, system.massive()[0].gm + system.body(body).gm);
    if (const float magnitude = system.body(body).absoluteMagnitude; std::isfinite(magnitude))
        facts.append({"Abs. magnitude", QString::number(magnitude, 'f', 2)});
    for (int axis = 0; axis < 3; ++axis)
        facts.append({QChar('x' + axis), withUnit(state.position[axis], 12, " au")});
    for (int axis = 0; axis < 3; ++axis)
        facts.append(
            {QString("v") + QChar('x' + axis), withUnit(state.velocity[axis], 10, " au/d")});
    return facts;
}

} // namespace tellurion
