// The Earth: IAU 2000B precession and nutation, and the Earth rotation angle, by ERFA.
// The Moon: Archinal et al. (2011), the mean Earth and polar axis frame.
// Mars, Mercury and Venus: Archinal et al. (2018), without the terms under 0.0003°.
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

constexpr std::array<PeriodicTerm, 2> mercuryTerms{{
    {174.7910857, 4.092335, {0, 0, 0.01067257}},
    {349.5821714, 8.184670, {0, 0, -0.00112309}},
}};

struct Spin {
    const char *name;
    Figure figure;
    double degreesPerDay;
    double solarDayDays;
};

/// In the order of RotatingBody.
constexpr std::array<Spin, 5> spins{
    {{"Earth", {}, 360.9856123, 1},
     {"Moon", {1737400, 0}, 13.17635815, 29.530589},
     {"Mars", {3396190, 19990 / 3396190.0}, 350.891982443297, 1.02749125},
     {"Mercury", {2440530, 2270 / 2440530.0}, 6.1385108, 175.938},
     {"Venus", {6051800, 0}, -1.4813688, -116.750}}};

const Spin &spinOf(RotatingBody body)
{
    return spins.at(std::size_t(body));
}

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
    for (std::size_t i = 0; i < spins.size(); ++i) {
        if (name.compare(spins[i].name, Qt::CaseInsensitive) == 0)
            return RotatingBody(i);
    }
    return {};
}

QString nameOf(RotatingBody body)
{
    return spinOf(body).name;
}

Figure figureOf(RotatingBody body)
{
    return spinOf(body).figure;
}

std::size_t builtInIndexOf(RotatingBody body)
{
    return builtInIndexNamed(nameOf(body).toStdString()).value();
}

glm::dmat3 bodyFixedToIcrf(RotatingBody body, Time time)
{
    const double days = time.days();
    const double centuries = days / daysPerCentury;
    const double turnedDegrees = spinOf(body).degreesPerDay * days;
    if (body == RotatingBody::Mercury) {
        return fromIauModel(
            {281.0103 - 0.0328 * centuries, 61.4155 - 0.0049 * centuries, 329.5988 + turnedDegrees},
            mercuryTerms, days);
    }
    if (body == RotatingBody::Venus)
        return fromIauModel({272.76, 67.16, 160.20 + turnedDegrees}, {}, days);
    if (body == RotatingBody::Moon) {
        return fromIauModel({269.9949 + 0.0031 * centuries, 66.5392 + 0.0130 * centuries,
                             38.3213 + turnedDegrees - 1.4e-12 * days * days},
                            moonTerms, days);
    }
    if (body == RotatingBody::Mars) {
        return fromIauModel({317.269202 - 0.10927547 * centuries,
                             54.432516 - 0.05827105 * centuries, 176.049863 + turnedDegrees},
                            marsTerms, days);
    }
    return earthToIcrf(time);
}

double siderealDayDays(RotatingBody body)
{
    return 360 / spinOf(body).degreesPerDay;
}

double solarDayDays(RotatingBody body)
{
    return spinOf(body).solarDayDays;
}

} // namespace tellurion
