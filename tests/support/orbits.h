#pragma once

#include "core/base/task.h"
#include "core/orbits/constants.h"
#include "core/orbits/elements.h"
#include "core/orbits/frames.h"
#include "core/orbits/solar_system.h"
#include "tests/support/test.h"

#include <glm/geometric.hpp>

namespace tellurion::test {

inline double kilometresBetween(const glm::dvec3 &a, const glm::dvec3 &b)
{
    return glm::distance(a, b) * kilometresPerAu;
}

inline Time yearsOn(double years)
{
    return builtInEpoch.plusDays(years * Time::daysPerYear);
}

/// The cells of each line after the header. No cell may be quoted.
inline QList<QByteArrayList> readTable(const QString &path)
{
    QList<QByteArrayList> rows;
    for (const QByteArray &line : readFile(path).trimmed().split('\n').mid(1))
        rows << line.trimmed().split(',');
    if (rows.isEmpty())
        qFatal("%s has no rows of reference values", qPrintable(path));
    return rows;
}

inline glm::dvec3 vectorIn(const QByteArrayList &row, int first)
{
    return {row[first].toDouble(), row[first + 1].toDouble(), row[first + 2].toDouble()};
}

inline State stateIn(const QByteArrayList &row, int first)
{
    return {vectorIn(row, first), vectorIn(row, first + 3)};
}

/// From a row of jd_tdb, body, gm and a barycentric state.
inline Body bodyIn(const QByteArrayList &row)
{
    Body body{row[1], stateIn(row, 3), Time::fromJulianDate(row[0].toDouble()), row[2].toDouble()};
    body.identity = identityOfName(row[1].toStdString(), body.gm);
    return body;
}

inline Body heliocentricBody(const QString &name, const State &state, Time epoch = builtInEpoch)
{
    return {.name = name, .state = state, .epoch = epoch, .center = Bodies::sun};
}

inline Body bodyOnOrbit(const QString &name, double perihelionAu, double eccentricity,
                        Time epoch = builtInEpoch)
{
    const Elements elements{perihelionAu, eccentricity, 0.2, 1, 2, -40};
    return heliocentricBody(name, eclipticToIcrf(stateFromElements(elements, sunGm)), epoch);
}

inline std::shared_ptr<SolarSystem> systemOf(Bodies bodies,
                                             const SystemOptions &model = {true, false})
{
    Task task;
    return std::make_shared<SolarSystem>(std::make_shared<Bodies>(std::move(bodies)), model, task);
}

inline Bodies bodiesOf(const std::vector<Body> &rows)
{
    Bodies bodies;
    for (const Body &row : rows)
        bodies.add(row);
    return bodies;
}

} // namespace tellurion::test
