#include "core/stage/camera.h"

#include "core/base/error.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/frames.h"
#include "core/orbits/solar_system.h"
#include "core/sky/rotation.h"
#include "core/sky/sites.h"
#include "core/stage/map_camera.h"
#include "core/stage/pinned_bodies.h"
#include "core/stage/tracks_home.h"
#include "core/terrain/ground_probe.h"
#include "core/terrain/terrain.h"

#include <glm/gtc/quaternion.hpp>

namespace tellurion {
namespace {

using Sphere = TerrainGeometry::Sphere;

constexpr double usualElevationDegrees = 40;

Sphere sphereOf(const PlacedTerrain &placed)
{
    return placed.geometry.boundingSphere(placed.terrain->minMetres() * placed.exaggeration,
                                          placed.terrain->maxMetres() * placed.exaggeration);
}

Sphere unite(const Sphere &a, const Sphere &b)
{
    const double apart = glm::distance(a.centre, b.centre);
    if (apart <= std::abs(a.radiusMetres - b.radiusMetres))
        return a.radiusMetres > b.radiusMetres ? a : b;
    const double radius = (apart + a.radiusMetres + b.radiusMetres) / 2;
    return {glm::mix(a.centre, b.centre, (radius - a.radiusMetres) / apart), radius};
}

template<typename Accepts>
std::optional<std::size_t> smallestTerrain(const Stage &stage, Accepts accepts)
{
    std::optional<std::size_t> smallest;
    for (std::size_t i = 0; i < stage.terrains.size(); ++i) {
        if (accepts(stage.terrains[i])
            && (!smallest
                || sphereOf(stage.terrains[i]).radiusMetres
                       <= sphereOf(stage.terrains[*smallest]).radiusMetres))
            smallest = i;
    }
    return smallest;
}

/// From which a disc of the two radii, across and up the picture, just fits.
double fittingDistance(double acrossMetres, double upMetres, double fieldOfView, double aspect)
{
    const double halfAcross = std::atan(std::tan(fieldOfView / 2) * aspect);
    return std::max(acrossMetres / std::sin(halfAcross), upMetres / std::sin(fieldOfView / 2));
}

/// Holds most of the bodies, so that a few comets do not shrink the belt to a dot.
double orbitRadiusMetres(const SolarSystem &system)
{
    const bool hasSmall = system.smallCount() > 0;
    const std::size_t count = hasSmall ? system.smallCount() : system.massive().size();
    std::vector<double> distances;
    for (std::size_t i = 0; i < count; i += count / 256 + 1)
        distances.push_back(
            glm::length((hasSmall ? system.startOf(i).state : system.massive()[i].state).position));
    // The inner system is the usual subject, wherever a fair share of the bodies is in it.
    constexpr double innerAu = 6;
    const auto outer =
        std::partition(distances.begin(), distances.end(), [](double au) { return au < innerAu; });
    if (10 * std::size_t(outer - distances.begin()) > distances.size())
        distances.erase(outer, distances.end());
    const auto most = distances.begin() + std::ptrdiff_t(distances.size() / 2);
    std::nth_element(distances.begin(), most, distances.end());
    return std::max(*most * 2, 1.8) * metresPerAu;
}

void anchorOnTerrain(Anchor &anchor, const Stage &stage, std::size_t index, MapPoint point)
{
    const PlacedTerrain &placed = stage.terrains[index];
    const GridPoint place = toGrid(placed.terrain->description(), point);
    const double height = drawnHeight(placed, place).value_or(middleHeightOf(placed));
    const glm::dvec3 local = placed.geometry.position(point, height);
    anchor.pose = {placed.pose.rotation * placed.geometry.eastNorthUp(local),
                   placed.pose.toWorld(local)};
    anchor.terrain = index;
    if (placed.body)
        anchor.body = BodyIndex::ofMassive(*placed.body);
}

void anchorAtPoint(Anchor &anchor, const Stage &stage, MapPoint point)
{
    const auto index = smallestTerrain(stage, [&](const PlacedTerrain &placed) {
        return contains(placed.terrain->description(),
                        toGrid(placed.terrain->description(), point));
    });
    if (index)
        return anchorOnTerrain(anchor, stage, *index, point);
    QString message =
        QString("⟦camera.target⟧ %1 lies on no terrain of this view.").arg(targetText(point));
    for (const PlacedTerrain &placed : stage.terrains) {
        const MapBounds bounds = boundsOf(placed.terrain->description());
        message += QString(" %1 spans %2 to %3.")
                       .arg(placed.terrain->name(), targetText({bounds.west, bounds.south}),
                            targetText({bounds.east, bounds.north}));
    }
    throw Error(message);
}

void anchorAtMiddle(Anchor &anchor, const Stage &stage, std::size_t index)
{
    const GridDescription &grid = stage.terrains[index].terrain->description();
    MapPoint middle = toMap(grid.georeference, centreOf(grid));
    const MapPoint overLand{15, 20};
    if (stage.terrains[index].geometry.isGlobe() && contains(grid, toGrid(grid, overLand)))
        middle = overLand;
    anchorOnTerrain(anchor, stage, index, middle);
}

/// From which the usual view of a point shows all terrains as large as can be, with the top right
/// corner left to the legends and the bottom edge to the scale bar.
double fillingDistance(const Stage &stage, const Pose &lookedAt, double fieldOfView, double aspect)
{
    const Pose view{lookedAt.rotation * eyeAxes(Camera().azimuthDegrees, usualElevationDegrees),
                    lookedAt.origin};
    const double reach = std::tan(fieldOfView / 2);
    double distance = 0;
    // The margins hold the outer half cell, unless cells are few.
    const Terrain &newest = *stage.terrains.back().terrain;
    const double rimCells = std::min(newest.columns(), newest.rows()) < 30 ? 0.5 : 0;
    for (const glm::dvec3 &point : outlineOf(stage, rimCells)) {
        const glm::dvec3 seen = view.toLocal(point);
        const double across = reach * aspect * (seen.y > 0 ? 0.72 : 0.95);
        distance = std::max(
            distance,
            seen.z + std::max(std::abs(seen.x) / across, std::abs(seen.y) / (0.86 * reach)));
    }
    return distance;
}

Anchor terrainAnchor(const Camera &camera, const Stage &stage, double fieldOfView, double aspect)
{
    Anchor anchor;
    if (stage.terrains.empty())
        return anchor;
    Sphere all = sphereOf(stage.terrains.front());
    for (const PlacedTerrain &placed : stage.terrains)
        all = unite(all, sphereOf(placed));
    const PlacedTerrain &last = stage.terrains.back();
    const bool isWholeBody =
        last.geometry.isCurved() && glm::length(all.centre) < all.radiusMetres / 2;
    const double radius = all.radiusMetres;
    anchor.elevationDegrees = isWholeBody ? 90 : usualElevationDegrees;
    // Perspective enlarges the near edge, so the middle of the picture lies a little lower.
    Pose middle{last.geometry.eastNorthUp(all.centre), all.centre};
    middle.origin -= middle.rotation[2] * (0.08 * radius);
    anchor.fitDistanceMetres =
        isWholeBody ? fittingDistance(1.15 * radius, 1.15 * radius, fieldOfView, aspect) - radius
                    : fillingDistance(stage, middle, fieldOfView, aspect);

    const auto *name = std::get_if<QString>(&camera.target);
    if (const auto *point = std::get_if<MapPoint>(&camera.target)) {
        anchorAtPoint(anchor, stage, *point);
    } else if (name) {
        throw Error(QString("⟦camera.target⟧ is \"%1\", but a terrain view takes X,Y.").arg(*name));
    } else {
        anchorAtMiddle(anchor, stage, stage.terrains.size() - 1);
        if (!isWholeBody && camera.mode != CameraMode::Ground)
            anchor.pose = middle;
    }
    return anchor;
}

/// The ecliptic's axes, or those that follow a planet about the Sun.
glm::dmat3 skyAxes(const BodyPlaces &places, std::optional<std::size_t> turnsWith)
{
    if (!turnsWith) {
        return {eclipticToIcrf(glm::dvec3(1, 0, 0)), eclipticToIcrf(glm::dvec3(0, 1, 0)),
                eclipticToIcrf(glm::dvec3(0, 0, 1))};
    }
    const Ephemeris &ephemeris = places.system->ephemeris();
    const State orbit = ephemeris.state(*turnsWith, places.time) - ephemeris.state(0, places.time);
    const glm::dvec3 outward = glm::normalize(orbit.position);
    const glm::dvec3 pole = glm::normalize(glm::cross(orbit.position, orbit.velocity));
    return {outward, glm::cross(pole, outward), pole};
}

/// Whether camera.place names the place looked at.
bool isAtPlace(const Camera &camera, const Stage &stage)
{
    return stage.bodies && std::holds_alternative<QString>(camera.target)
           && !std::holds_alternative<std::monostate>(camera.place);
}

/// Returns the radius of the anchor's body.
double anchorAtPlace(Anchor &anchor, const BodyPlaces &places, const CameraTarget &place)
{
    const auto *degrees = std::get_if<MapPoint>(&place);
    if (degrees && std::abs(degrees->y) > 90)
        throw Error("⟦camera.place⟧ takes LON,LAT in degrees, with a latitude from -90 to 90.");
    const std::optional<RotatingBody> body =
        rotatingBodyNamed(builtInName(places.system->body(*anchor.body).identity));
    if (!body)
        throw Error(
            QString("⟦camera.place⟧ needs a target whose rotation is known, and that of %1 is not.")
                .arg(places.system->nameOf(*anchor.body)));
    const Pose fixed{bodyFixedToIcrf(*body, places.time), anchor.pose.origin};
    const Site site = degrees
                          ? Site{*body, figureOf(*body).position(*degrees), eastNorthUp(*degrees)}
                          : siteNamed(std::get<QString>(place), *body).site;
    if (site.positionMetres == glm::dvec3(0))
        throw Error(
            "⟦camera.place⟧ needs a site on the ground, and this one is the Earth's centre.");
    anchor.pose = {fixed.rotation * site.eastNorthUp, fixed.toWorld(site.positionMetres)};
    return figureOf(*body).equatorialRadiusMetres;
}

/// What a camera leaves open is taken from the tracks, if they keep to one planet.
Camera aimedAtTracks(Camera camera, const Stage &stage, double fieldOfView, double aspect)
{
    if (camera.mode == CameraMode::Ground || isAtPlace(camera, stage) || !stage.terrains.empty())
        return camera;
    const BodyPlaces &places = *stage.bodies;
    const std::optional<TracksHome> home = homeOfTracks(*places.system);
    if (!home)
        return camera;
    const BodyIndex body = BodyIndex::ofMassive(home->body);
    if (std::holds_alternative<std::monostate>(camera.target))
        camera.target = places.system->numberSignOf(body);
    const auto *name = std::get_if<QString>(&camera.target);
    const double radius = 1.1 * home->radiusAu * metresPerAu;
    if (name && !camera.distanceKm
        && glm::distance(places.positionAu(places.system->find(*name)), places.positionAu(body))
               < 2 * home->radiusAu)
        camera.distanceKm = fittingDistance(radius, 0.85 * radius, fieldOfView, aspect) / 1000;
    return camera;
}

Anchor orbitAnchor(const Camera &camera, const Stage &stage, double fieldOfView, double aspect)
{
    const BodyPlaces &places = *stage.bodies;
    const SolarSystem &system = *places.system;
    Anchor anchor;
    const double radius = orbitRadiusMetres(system);
    anchor.fitDistanceMetres = fittingDistance(radius, 0.85 * radius, fieldOfView, aspect);
    // With a target, a zoom means the same distance whatever is pinned.
    if (!places.pinned.empty() && std::holds_alternative<std::monostate>(camera.target)) {
        const double reach =
            reachOfOrbitsAu(system, places.pinned, places.positionAu) * metresPerAu;
        anchor.fitDistanceMetres = fittingDistance(1.05 * reach, 0.97 * reach, fieldOfView, aspect);
    }
    if (camera.distanceKm)
        anchor.fitDistanceMetres = *camera.distanceKm * 1000;
    anchor.elevationDegrees = 45;
    if (camera.turnsWith) {
        anchor.turnsWith = system.findMassive(*camera.turnsWith, "⟦camera.frame⟧");
        if (anchor.turnsWith == 0U)
            throw Error("⟦camera.frame⟧ takes a planet, and the Sun is none.");
    }
    const glm::dmat3 sky = skyAxes(places, anchor.turnsWith);

    const auto *name = std::get_if<QString>(&camera.target);
    const bool stands = camera.mode == CameraMode::Ground;
    const auto anyTerrain = smallestTerrain(stage, [](const PlacedTerrain &) { return true; });
    double placeRadiusMetres = 0;
    if (const auto *point = std::get_if<MapPoint>(&camera.target)) {
        anchorAtPoint(anchor, stage, *point);
    } else if (stands && anyTerrain && !isAtPlace(camera, stage)) {
        anchorAtMiddle(anchor, stage, *anyTerrain);
    } else {
        anchor.body = name ? system.find(*name) : BodyIndex();
        anchor.pose = {sky, places.positionAu(*anchor.body) * metresPerAu};
        if (!isAtPlace(camera, stage))
            return anchor;
        placeRadiusMetres = anchorAtPlace(anchor, places, camera.place);
    }
    if (!stands) {
        // From afar, the ground's axes would tilt the whole solar system and spin it once a day.
        const double bodyRadii =
            anchor.fitDistanceMetres / camera.zoom
            / (anchor.terrain ? stage.terrains[*anchor.terrain].geometry.radiusMetres()
                              : placeRadiusMetres);
        const double farness =
            glm::smoothstep(std::log(8.0), std::log(3000.0), std::log(bodyRadii));
        anchor.pose.rotation = glm::mat3_cast(
            glm::slerp(glm::quat_cast(anchor.pose.rotation), glm::quat_cast(sky), farness));
    }
    return anchor;
}

/// Beside a terrain that lies on a body, the ground is taken to go on at the height of its edge.
void keepAboveGround(Eye &eye, const Stage &stage)
{
    const std::optional<std::size_t> under = terrainUnder(stage, eye.pose.origin);
    for (std::size_t index = 0; index < stage.terrains.size(); ++index) {
        const PlacedTerrain &placed = stage.terrains[index];
        if (under ? index != *under : !placed.body)
            continue;
        const Terrain &terrain = *placed.terrain;
        const TerrainGeometry::Location at = placed.locate(eye.pose.origin);
        const GridPoint nearest{std::clamp(at.grid.column, 0.0, double(terrain.columns() - 1)),
                                std::clamp(at.grid.row, 0.0, double(terrain.rows() - 1))};
        const double clearance = std::clamp(0.01 * eye.distanceMetres, 0.1, 2.0);
        // The ceiling needs no tile, and nearly always settles it.
        if (at.heightMetres
            > terrain.ceilingAt(nearest).value_or(0) * placed.exaggeration + clearance)
            continue;
        if (const auto ground = drawnHeight(placed, nearest);
            ground && at.heightMetres < *ground + clearance)
            eye.pose.origin =
                placed.pose.toWorld(placed.geometry.positionAtGrid(at.grid, *ground + clearance));
    }
}

} // namespace

glm::dmat3 eyeAxes(double azimuthDegrees, double elevationDegrees)
{
    const double azimuth = glm::radians(azimuthDegrees);
    const double elevation = glm::radians(elevationDegrees);
    const glm::dvec3 back(std::sin(azimuth) * std::cos(elevation),
                          std::cos(azimuth) * std::cos(elevation), std::sin(elevation));
    const glm::dvec3 right(-std::cos(azimuth), std::sin(azimuth), 0);
    return {right, glm::cross(back, right), back};
}

PlacedCamera placeCamera(const Camera &camera, const Stage &stage, double aspect)
{
    const double fieldOfView = glm::radians(camera.fieldOfViewDegrees);
    Anchor anchor = stage.bodies ? orbitAnchor(aimedAtTracks(camera, stage, fieldOfView, aspect),
                                               stage, fieldOfView, aspect)
                                 : terrainAnchor(camera, stage, fieldOfView, aspect);
    if (camera.distanceKm)
        anchor.fitDistanceMetres = *camera.distanceKm * 1000;
    anchor.isOnGround =
        camera.mode == CameraMode::Ground && (anchor.terrain || isAtPlace(camera, stage));
    anchor.elevationDegrees =
        camera.elevationDegrees.value_or(anchor.isOnGround ? 10 : anchor.elevationDegrees);
    if (isAtPlace(camera, stage) && !anchor.isOnGround)
        anchor.elevationDegrees = std::max(anchor.elevationDegrees, 1.0);
    if (camera.mode == CameraMode::Map && anchor.terrain && !stage.bodies)
        return placeMapCamera(camera, stage, anchor, aspect);
    const double azimuth = camera.azimuthDegrees;
    const glm::dmat3 &axes = anchor.pose.rotation;
    if (anchor.isOnGround) {
        constexpr double focusMetres = 1000;
        const Pose head{axes * eyeAxes(azimuth + 180, -anchor.elevationDegrees),
                        anchor.pose.toWorld({0, 0, camera.eyeHeightMetres})};
        Eye eye{head, focusMetres, fieldOfView};
        if (!anchor.terrain && terrainUnder(stage, head.origin))
            keepAboveGround(eye, stage);
        return {anchor, eye};
    }

    double nearestMetres = 0.5;
    if (!anchor.terrain && anchor.body && anchor.body->isMassive() && !isAtPlace(camera, stage))
        nearestMetres += 1.002 * stage.bodies->system->ephemeris().radiusAu(anchor.body->massive())
                         * metresPerAu;
    Eye eye{{axes * eyeAxes(azimuth, anchor.elevationDegrees)},
            std::max(anchor.fitDistanceMetres / camera.zoom, nearestMetres),
            fieldOfView};
    eye.pose.origin =
        anchor.pose.toWorld(camera.offsetMetres) + eye.pose.rotation[2] * eye.distanceMetres;
    keepAboveGround(eye, stage);
    return {anchor, eye};
}

Eye eyeBetween(const Eye &from, const Eye &to, double fraction, const Stage &stage)
{
    const double first = from.distanceMetres;
    const double last = to.distanceMetres;
    const glm::dvec3 way = to.lookedAt() - from.lookedAt();
    const double length = glm::length(way);
    double distance = first * std::pow(last / first, fraction);
    glm::dvec3 point = to.lookedAt();
    if (length > 1e-6 * std::min(first, last)) {
        // A geodesic of the half-plane of place and distance: a half circle. Each half of the
        // flight counts from its own end, where it must be exact.
        const double spread = (last - first) * (last + first);
        const double start = std::asinh(-(spread + length * length) / (2 * length * first));
        const double end = std::asinh(-(spread - length * length) / (2 * length * last));
        const double now = glm::mix(start, end, fraction);
        distance = first * std::cosh(start) / std::cosh(now);
        const glm::dvec3 unit = way * (distance / length);
        point = fraction < 0.5
                    ? from.lookedAt() + unit * (std::sinh(now - start) / std::cosh(start))
                    : to.lookedAt() - unit * (std::sinh(end - now) / std::cosh(end));
    }
    const glm::dmat3 axes = glm::mat3_cast(
        glm::slerp(glm::quat_cast(from.pose.rotation), glm::quat_cast(to.pose.rotation), fraction));
    Eye eye{{axes, point + axes[2] * distance},
            distance,
            glm::mix(from.fieldOfViewRadians, to.fieldOfViewRadians, fraction)};
    keepAboveGround(eye, stage);
    return eye;
}

std::optional<std::size_t> terrainUnder(const Stage &stage, const glm::dvec3 &world)
{
    return smallestTerrain(stage, [&](const PlacedTerrain &placed) {
        const TerrainGeometry::Location at = placed.locate(world);
        // Every point of space is above some place on a globe.
        return contains(placed.terrain->description(), at.grid)
               && (!placed.body || at.heightMetres < placed.geometry.radiusMetres());
    });
}

std::optional<double> drawnHeight(const PlacedTerrain &placed, GridPoint point)
{
    try {
        const std::optional<double> height = placed.probe
                                                 ? placed.probe->heightAt(placed.terrain, point)
                                                 : placed.terrain->heightAtGrid(point);
        return height ? std::optional(*height * placed.exaggeration) : std::nullopt;
    } catch (const Error &) {
        return {}; // A damaged tile is a hole, and the layer reports it.
    }
}

double middleHeightOf(const PlacedTerrain &placed)
{
    return (placed.terrain->minMetres() + placed.terrain->maxMetres()) / 2 * placed.exaggeration;
}

QString targetText(MapPoint point)
{
    return QString::number(point.x, 'g', 12) + ',' + QString::number(point.y, 'g', 12);
}

} // namespace tellurion
