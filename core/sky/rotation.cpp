// The Earth: IAU 2000B precession and nutation, and the Earth rotation angle, by ERFA.
// The Moon: Archinal et al. (2011), the mean Earth and polar axis frame.
// Mars: Archinal et al. (2018), without the terms under 0.0003°.
#include "core/sky/rotation.h"
#include "core/orbits/built_in_bodies.h"

#include <glm/gtc/type_ptr.hpp>
#include <glm/trigonometric.hpp>

#include <erfa.h>

#include <array>
#include <cmath>
#include <span>

namespace tellurion {
namespace {

constexpr double daysPerCentury = 36525;

/// The north pole in the ICRF, and the prime meridian's angle from the node of the equator.
struct PoleAndMeridian {
    double rightAscensionDegrees;
    double declinationDegrees;
    double meridianDegrees;
};

struct PeriodicTerm {
    double phaseDegrees;
    double degreesPerDay;
    PoleAndMeridian amplitude; ///< of the sine, the cosine and the sine
};

constexpr std::array<PeriodicTerm, 13> moonTerms{{
    {125.045, -0.0529921, {-3.8787, 1.5419, 3.5610}},
    {250.089, -0.1059842, {-0.1204, 0.0239, 0.1208}},
    {260.008, 13.0120009, {0.0700, -0.0278, -0.0642}},
    {176.625, 13.3407154, {-0.0172, 0.0068, 0.0158}},
    {357.529, 0.9856003, {0, 0, 0.0252}},
    {311.589, 26.4057084, {0.0072, -0.0029, -0.0066}},
    {134.963, 13.0649930, {0, 0.0009, -0.0047}},
    {276.617, 0.3287146, {0, 0, -0.0046}},
    {34.226, 1.7484877, {0, 0, 0.0028}},
    {15.134, -0.1589763, {-0.0052, 0.0008, 0.0052}},
    {119.743, 0.0036096, {0, 0, 0.0040}},
    {239.961, 0.1643573, {0, 0, 0.0019}},
    {25.053, 12.9590088, {0.0043, -0.0009, -0.0044}},
}};

constexpr std::array<PeriodicTerm, 3> marsTerms{{
    {79.398797, 0.5042615 / daysPerCentury, {0.419057, 0, 0}},
    {166.325722, 0.5042615 / daysPerCentury, {0, 1.591274, 0}},
    {95.391654, 0.5042615 / daysPerCentury, {0, 0, 0.584542}},
}};

constexpr double earthDegreesPerDay = 360.9856123;
constexpr double moonDegreesPerDay = 13.17635815;
constexpr double marsDegreesPerDay = 350.891982443297;

glm::dmat3 fromIauModel(PoleAndMeridian angles, std::span<const PeriodicTerm> terms, double days)
{
    for (const PeriodicTerm &term : terms) {
        const double phase = glm::radians(term.phaseDegrees + term.degreesPerDay * days);
        angles.rightAscensionDegrees += term.amplitude.rightAscensionDegrees * std::sin(phase);
        angles.declinationDegrees += term.amplitude.declinationDegrees * std::cos(phase);
        angles.meridianDegrees += term.amplitude.meridianDegrees * std::sin(phase);
    }
    const double ra = glm::radians(angles.rightAscensionDegrees);
    const double dec = glm::radians(angles.declinationDegrees);
    const double meridian = glm::radians(std::fmod(angles.meridianDegrees, 360.0));

    const glm::dvec3 pole(std::cos(dec) * std::cos(ra), std::cos(dec) * std::sin(ra),
                          std::sin(dec));
    const glm::dvec3 node(-std::sin(ra), std::cos(ra), 0);
    const glm::dvec3 x = node * std::cos(meridian) + glm::cross(pole, node) * std::sin(meridian);
    return {x, glm::cross(pole, x), pole};
}

glm::dmat3 earthToIcrf(Time time)
{
    const Time::SplitJulianDate utc = time.utc();
    Time::SplitJulianDate ut1 = utc;
    eraUtcut1(utc.first, utc.second, 0, &ut1.first, &ut1.second);
    double icrfToEarth[3][3]; // NOLINT(modernize-avoid-c-arrays): ERFA's type
    // Precession cannot tell TDB from TT.
    eraC2t00b(Time::j2000JulianDate, time.days(), ut1.first, ut1.second, 0, 0, icrfToEarth);
    // GLM reads ERFA's rows as columns, which is the inverse.
    return glm::make_mat3(&icrfToEarth[0][0]);
}

} // namespace

std::optional<RotatingBody> rotatingBodyNamed(const QString &name)
{
    for (const RotatingBody body : {RotatingBody::Earth, RotatingBody::Moon, RotatingBody::Mars}) {
        if (name.compare(nameOf(body), Qt::CaseInsensitive) == 0)
            return body;
    }
    return {};
}

QString nameOf(RotatingBody body)
{
    constexpr std::array names{"Earth", "Moon", "Mars"};
    return names.at(std::size_t(body));
}

std::size_t builtInIndexOf(RotatingBody body)
{
    return builtInIndexNamed(nameOf(body).toStdString()).value();
}

glm::dmat3 bodyFixedToIcrf(RotatingBody body, Time time)
{
    const double days = time.days();
    const double centuries = days / daysPerCentury;
    if (body == RotatingBody::Moon) {
        return fromIauModel({269.9949 + 0.0031 * centuries, 66.5392 + 0.0130 * centuries,
                             38.3213 + moonDegreesPerDay * days - 1.4e-12 * days * days},
                            moonTerms, days);
    }
    if (body == RotatingBody::Mars) {
        return fromIauModel({317.269202 - 0.10927547 * centuries,
                             54.432516 - 0.05827105 * centuries,
                             176.049863 + marsDegreesPerDay * days},
                            marsTerms, days);
    }
    return earthToIcrf(time);
}

double siderealDayDays(RotatingBody body)
{
    constexpr std::array rates{earthDegreesPerDay, moonDegreesPerDay, marsDegreesPerDay};
    return 360 / rates.at(std::size_t(body));
}

double solarDayDays(RotatingBody body)
{
    constexpr std::array days{1.0, 29.530589, 1.02749125};
    return days.at(std::size_t(body));
}

} // namespace tellurion
