#include "operations/observe.h"

#include "backends/engines/orbits/propagator.h"
#include "core/orbits/built_in_bodies.h"

namespace tellurion {

Sighting observe(const ObserveRequest &request, Device &device, Task &task)
{
    const std::optional<double> heightMetres = request.terrain->heightAt(request.point);
    const Site site =
        siteAt(request.terrain->description(), request.point, heightMetres.value_or(0));
    if (!heightMetres)
        task.warn("There is no height here, so the observer is put at height 0.");
    std::shared_ptr<const Bodies> bodies = request.input.bodies;
    const std::string query = request.body.toStdString();
    if (bodies->empty() && !builtInIndexNamed(query) && !builtInIndexOf(parseQuery(query).identity))
        bodies = openBodies({{"sample:solar-system"}}, task).bodies;

    const SolarSystem system(bodies, systemOptionsFrom(request.input.settings), task);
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
    return {name, time, observe(site, time, system.ephemeris().state(home, time), found.state)};
}

Report reportOf(const Sighting &sighting)
{
    const SkyPlace &place = sighting.place;
    return {{"body", sighting.body},
            {"utc", sighting.time.toUtcText()},
            {"azimuth_deg", place.apparent.azimuthDegrees},
            {"altitude_deg", place.apparent.altitudeDegrees},
            {"ra_deg", place.rightAscensionDegrees},
            {"dec_deg", place.declinationDegrees},
            {"distance_au", place.distanceAu}};
}

} // namespace tellurion
