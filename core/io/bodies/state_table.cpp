#include "core/io/bodies/state_table.h"

#include "core/orbits/elements.h"
#include "core/orbits/frames.h"

#include <tbb/parallel_for.h>

#include <glm/trigonometric.hpp>

namespace tellurion {

void StateTable::setTime(Time date)
{
    time = date;
    rows.epochs.assign(rows.size(), date);
    rows.centers.assign(rows.size(), rows.centerIndex(center));
}

StateTable::Elements StateTable::elementsOf(std::size_t row) const
{
    const State state = rows.state(row);
    if (state.position == glm::dvec3(0) || !isFiniteState(state))
        return {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    const double gm = elementsGm + rows.gms[row];
    const auto orbit = elementsFromState(icrfToEcliptic(state), gm);
    const bool isParabola = orbit.eccentricity == 1;
    return {isParabola ? NAN : orbit.semiMajorAxisAu(),
            orbit.eccentricity,
            glm::degrees(orbit.inclination),
            glm::degrees(orbit.node),
            glm::degrees(orbit.argumentOfPerihelion),
            isParabola ? NAN : glm::degrees(orbit.meanAnomaly(gm)),
            orbit.perihelionAu,
            time.julianDate() - orbit.daysSincePerihelion};
}

std::vector<StateTable::Elements> StateTable::elements() const
{
    std::vector<Elements> all(rows.size());
    tbb::parallel_for(std::size_t(0), all.size(),
                      [&](std::size_t row) { all[row] = elementsOf(row); });
    return all;
}

std::optional<BodyStatus> statusNamed(std::string_view text)
{
    const auto *found = std::ranges::find(statusTexts, text.empty() ? "ok" : text);
    return found == statusTexts.end() ? std::nullopt
                                      : std::optional(BodyStatus(found - statusTexts.begin()));
}

} // namespace tellurion
