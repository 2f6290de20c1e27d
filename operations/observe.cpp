#include "operations/observe.h"

#include "backends/engines/orbits/propagator.h"
#include "core/sky/figures.h"
#include "operations/ephemeris.h"

namespace tellurion {

Sighting observe(const ObserveRequest &request, Device &device, Task &task)
{
    const Site site = siteOn(*request.terrain, request.point).site;
    const SolarSystem system(bodiesOrSample(request.input.bodies, {request.body}, task),
                             systemOptionsFrom(request.input.settings), task);
    const std::size_t home = indexOf(site.body, system.ephemeris());
    const BodyIndex target = system.find(request.body);
    const QString name = system.nameOf(target);
    if (target == BodyIndex::ofMassive(home))
        throw Error(QString("%1 is not in the sky of %2: the terrain lies on it.")
                        .arg(name, request.terrain->name()));
    const Time time = request.time.value_or(system.epoch());
    const BodyState found =
        trackBody(device, system, target, {&time, 1}, integrationFrom(request.input.settings), task)
            .front();
    if (found.hasEnded())
        throw Error(QString("%1 cannot be followed past %2: %3.")
                        .arg(name, found.time.toUtcText(), textOf(found.status())));
    if (found.status() != BodyStatus::Ok)
        task.warn(name + ": " + textOf(found.status()));
    const SkyObserver observer = observerAt(site, time, system.ephemeris());
    const SkyFigures seen = figuresOf(found.state, brightnessOf(system, target), observer);
    return {name, time, placeOf(seen, observer), seen};
}

Report reportOf(const Sighting &sighting)
{
    const SkyFigures &seen = sighting.figures;
    return {{"body", sighting.body},
            {"utc", sighting.time.toUtcText()},
            {"azimuth_deg", seen.azimuthDegrees},
            {"altitude_deg", seen.altitudeDegrees},
            {"ra_deg", seen.raDegrees},
            {"dec_deg", seen.decDegrees},
            {"distance_au", seen.distanceAu},
            {"magnitude", orNull(seen.magnitude)},
            {"elongation_deg", seen.elongationDegrees},
            {"phase_deg", seen.phaseDegrees}};
}

} // namespace tellurion
