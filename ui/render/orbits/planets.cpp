#include "ui/render/orbits/planets.h"

#include "core/orbits/built_in_bodies.h"
#include "core/stage/pinned_bodies.h"
#include "core/terrain/terrain.h"
#include "ui/render/orbits/body_colors.h"
#include "ui/render/orbits/shadows.h"

namespace tellurion {
namespace {

/// Flattenings and poles are the IAU's, rounded.
PlanetLooks looksByName(const QString &name)
{
    // clang-format off
    static const std::map<QString, PlanetLooks> known{
        {"mercury", {0xb9aea2, 2.4}},
        {"venus",   {0xf0dcae, 3.2, 0, 0, {272.76, 67.16}, 0, 0.3F}},
        {"earth",   {0x5b9cf0, 3.3, 0, 0, {0, 90}, 0, 0}},
        {"moon",    {0xd8d6d0, 2.0, 0, 0, {270, 66.54}, 0, 1}},
        {"mars",    {0xe2835a, 2.8, 0, 0, {317.68, 52.89}, 0, 0.4F}},
        {"jupiter", {0xecd6b4, 4.6, 0, 0.06487, {268.06, 64.50}, 0.3F, 0}},
        {"saturn",  {0xe8d39a, 4.2, 0, 0.09796, {40.59, 83.54}, 0.1F, 0, true}},
        {"uranus",  {0xa8e0e6, 3.6, 0, 0.02293, {257.31, -15.18}, 0.03F, 0}},
        {"neptune", {0x7399f2, 3.6, 0, 0.01708, {299.36, 43.46}, 0.06F, 0}},
        {"pluto",   {0xd2b9a0, 2.0}},
    };
    // clang-format on
    const auto found = known.find(name);
    return found == known.end() ? PlanetLooks{} : found->second;
}

/// The heavier body in whose Hill sphere it lies, else the Sun.
std::size_t parentOf(std::size_t body, const Snapshot &snapshot)
{
    const std::vector<Body> &bodies = snapshot.system().ephemeris().bodies();
    const std::vector<State> &states = snapshot.massive();
    for (std::size_t other = 1; other < bodies.size(); ++other) {
        if (bodies[other].gm <= bodies[body].gm)
            continue;
        const double hillRadii = glm::distance(states[other].position, states[body].position)
                                 / glm::distance(states[other].position, states[0].position);
        if (3 * bodies[0].gm * hillRadii * hillRadii * hillRadii < bodies[other].gm)
            return other;
    }
    return 0;
}

void makeRoomForTerrain(Planet &planet, const PlacedTerrain &placed)
{
    constexpr double clearanceMetres = 20;
    const double lowestMetres = std::min(placed.terrain->minMetres() * placed.exaggeration, 0.0);
    planet.hasTerrain = true;
    planet.hasGlobe = planet.hasGlobe || placed.geometry.isGlobe();
    if (!placed.geometry.isCurved())
        return;
    // A terrain may be on a figure of its own, such as a sphere for Mars.
    for (const double across : {0.0, 0.5, 1.0}) {
        for (const double down : {0.0, 0.5, 1.0}) {
            const GridPoint point{across * double(placed.terrain->columns() - 1),
                                  down * double(placed.terrain->rows() - 1)};
            const glm::dvec3 below =
                placed.geometry.positionAtGrid(point, lowestMetres - clearanceMetres);
            planet.groundMetres =
                std::fmin(planet.groundMetres,
                          glm::length(below / glm::dvec3(1, 1, 1 - planet.looks.flattening)));
        }
    }
}

} // namespace

std::vector<PlanetLooks> planetLooks(const SolarSystem &system)
{
    std::vector<PlanetLooks> all;
    for (std::size_t body = 0; body < system.massive().size(); ++body) {
        const QString name = builtInName(system.massive()[body].identity).toLower();
        PlanetLooks looks = body == 0 ? PlanetLooks{0xffb347, 4.5} : looksByName(name);
        looks.radiusMetres = system.ephemeris().radiusAu(body) * metresPerAu;
        looks.isMajor = isMajorBody(system, body);
        looks.isListed = system.massiveRows().contains(body);
        if (looks.isMajor)
            looks.dotPoints = std::max(looks.dotPoints, 2.0);
        looks.rotating = rotatingBodyNamed(name);
        if (looks.rotating) {
            looks.radiusMetres = figureOf(*looks.rotating).equatorialRadiusMetres;
            looks.flattening = figureOf(*looks.rotating).flattening;
        }
        all.push_back(looks);
    }
    return all;
}

glm::dvec3 Planet::inRadii(const glm::dvec3 &place) const
{
    return (place - world) * axes / (groundMetres * glm::dvec3(1, 1, 1 - looks.flattening));
}

std::optional<GroundObserver> GroundObserver::of(const Frame &frame, const Snapshot &snapshot,
                                                 std::span<const PlanetLooks> looks)
{
    const Anchor &anchor = frame.stage.anchor;
    if (!anchor.isOnGround || !anchor.body || !anchor.body->isMassive()
        || !looks[anchor.body->massive()].rotating)
        return {};
    const RotatingBody body = *looks[anchor.body->massive()].rotating;
    const State home = snapshot.massive()[anchor.body->massive()];
    const glm::dmat3 toFixed = glm::transpose(bodyFixedToIcrf(body, snapshot.time()));
    const glm::dvec3 world = frame.stage.eye.pose.origin;
    const Site site{body, toFixed * (world - home.position * metresPerAu),
                    toFixed * anchor.pose.rotation};
    return GroundObserver{site, anchor.body->massive(), home, snapshot.time(), world};
}

glm::dvec3 apparentOffset(const Site &site, Time time, const State &home, const State &state)
{
    const SkyPlace place = observe(site, time, home, state);
    return place.apparentIcrf * place.distanceAu * metresPerAu;
}

glm::dvec3 GroundObserver::apparentPlace(const State &state) const
{
    return world + apparentOffset(site, time, home, state);
}

std::vector<Planet> placePlanets(const Frame &frame, const Snapshot &snapshot,
                                 std::span<const PlanetLooks> looks,
                                 const std::optional<GroundObserver> &groundObserver)
{
    const std::vector<State> &states = snapshot.massive();
    std::vector<Planet> planets;
    for (std::size_t body = 0; body < states.size(); ++body) {
        const glm::dvec3 &position = states[body].position;
        const bool isApparent =
            groundObserver && body != groundObserver->body && looks[body].isMajor;
        const glm::dvec2 pole = glm::radians(looks[body].poleDegrees);
        planets.push_back(
            {.looks = looks[body],
             .world =
                 isApparent ? groundObserver->apparentPlace(states[body]) : position * metresPerAu,
             .toSun = body == 0 ? glm::dvec3(0) : glm::normalize(states[0].position - position),
             .parent = parentOf(body, snapshot),
             .groundMetres = looks[body].radiusMetres,
             .axes = looks[body].rotating ? bodyFixedToIcrf(*looks[body].rotating, snapshot.time())
                                          : localAxes(pole.x, pole.y)});
        if (looks[body].rotating)
            planets.back().eclipse =
                eclipseOn(*looks[body].rotating, snapshot.time(), snapshot.system().ephemeris());
        // In a sky, no planet should outgrow the Moon.
        if (groundObserver)
            planets.back().looks.dotPoints = std::min(looks[body].dotPoints, 2.0);
    }
    for (const PlacedTerrain &placed : frame.stage.terrains) {
        if (placed.body && *placed.body < planets.size())
            makeRoomForTerrain(planets[*placed.body], placed);
    }
    // A site with no terrain is at any height, and the ground is level with it.
    if (groundObserver && !planets[groundObserver->body].hasTerrain) {
        Planet &home = planets[groundObserver->body];
        home.groundMetres *= glm::length(home.inRadii(frame.stage.anchor.pose.origin));
    }
    return planets;
}

bool isHidden(const glm::dvec3 &world, const Screen &screen, std::span<const Planet> planets)
{
    return std::ranges::any_of(planets, [&](const Planet &planet) {
        const glm::dvec3 eye = planet.inRadii(screen.eye.origin);
        const glm::dvec3 place = planet.inRadii(world);
        const glm::dvec3 sight = glm::normalize(place - eye);
        return glm::dot(eye, sight) < 0 && glm::dot(place, sight) > 0 && glm::length(place) > 0.9
               && glm::length(glm::cross(eye, sight)) < 1;
    });
}

bool standsApart(const Planet &planet, const Screen &screen, std::span<const Planet> planets)
{
    const Planet &parent = planets[planet.parent];
    return &planet == &parent
           || screen.pointsAcross(glm::distance(planet.world, parent.world), planet.world)
                  > parent.looks.dotPoints + planet.looks.dotPoints + 2;
}

glm::vec3 inkOf(const Planet &planet, const Screen &screen)
{
    const glm::vec3 color = channelsOf(planet.looks.color);
    return screen.isDark ? color : color * color * 0.6F;
}

void addSunGlow(Strokes &strokes, const Screen &screen, const Planet &sun, double skyOpacity,
                double sunShare)
{
    const double discPoints = screen.pointsAcross(sun.looks.radiusMetres, sun.world);
    const double auPoints = screen.pointsAcross(metresPerAu, sun.world);
    const double corePoints = std::max(discPoints, std::clamp(auPoints / 12, 2.0, 4.0));
    const double reachPoints = std::clamp(0.7 * auPoints, 16.0, 70.0) + 4 * discPoints;
    const glm::vec3 color =
        glm::mix(channelsOf(sun.looks.color), channelsOf(0xfff3d6), static_cast<float>(skyOpacity));
    strokes.addGlow(sun.world, corePoints, corePoints + reachPoints, {color, sunShare},
                    screen.isDark ? 1 : 0.3);
    strokes.addGlow(sun.world, corePoints, 4 * corePoints,
                    {channelsOf(0xe8eeff), 1 - glm::smoothstep(0.0, 0.02, sunShare)}, 0);
}

void addPlanetDots(Strokes &strokes, const Screen &screen, std::span<const Planet> planets,
                   bool areMinorShown, double sunShare)
{
    for (const Planet &planet : planets.subspan(1)) {
        const PlanetLooks &looks = planet.looks;
        const double size = screen.pointsAcross(looks.radiusMetres, planet.world) / looks.dotPoints;
        const double opacity = 1 - glm::smoothstep(0.7, 1.3, size);
        if (opacity <= 0 || !(looks.isMajor || (looks.isListed && areMinorShown))
            || !standsApart(planet, screen, planets))
            continue;
        const glm::dvec3 front =
            planet.world
            + glm::normalize(screen.eye.origin - planet.world) * (3 * looks.radiusMetres);
        glm::vec3 ink = inkOf(planet, screen);
        if (looks.rotating == RotatingBody::Moon) {
            if (sunShare < 1) {
                strokes.addDot(front, looks.dotPoints, {0, 0, 0, opacity * (1 - sunShare)});
                continue;
            }
            if (planet.eclipse)
                ink *= glm::sqrt(lightIn(*planet.eclipse, {}));
        }
        if (looks.isMajor && screen.isDark)
            strokes.addGlow(front, looks.dotPoints, 4 * looks.dotPoints, {ink, 0.5 * opacity}, 0);
        strokes.addDot(front, looks.dotPoints, {ink, opacity});
    }
}

} // namespace tellurion
