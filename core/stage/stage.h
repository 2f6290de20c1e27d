#pragma once

#include "core/orbits/body_index.h"
#include "core/scene/scene.h"
#include "core/sky/eclipse.h"
#include "core/terrain/terrain_geometry.h"

#include <glm/mat3x3.hpp>

namespace tellurion {

class Ephemeris;
class GroundProbe;
class SolarSystem;

inline constexpr double metresPerAu = 149597870700.0;

/// Takes a frame of its own into the world.
struct Pose {
    glm::dmat3 rotation{1};
    glm::dvec3 origin{0};

    glm::dvec3 toWorld(const glm::dvec3 &local) const { return origin + rotation * local; }
    glm::dvec3 toLocal(const glm::dvec3 &world) const { return (world - origin) * rotation; }
};

/// The camera. Its own frame has x to the right and y up, and it looks along -z.
struct Eye {
    Pose pose;
    double distanceMetres = 1; ///< to the point looked at
    double fieldOfViewRadians = 1;

    glm::dvec3 lookedAt() const { return pose.toWorld({0, 0, -distanceMetres}); }
};

/// A terrain layer in the world.
struct PlacedTerrain {
    int dataset = 0;
    std::shared_ptr<const Terrain> terrain;
    TerrainGeometry geometry;
    Pose pose = {};
    double exaggeration = 1;
    /// In a view with orbits, the index of the massive body that it lies on.
    std::optional<std::size_t> body = {};
    /// The unit vector to the Sun, in the layer's frame.
    glm::dvec3 toSun{0, 0, 1};
    bool isSunByDate = false; ///< so that night can fall
    /// If by date, the same in the body's frame, also where the terrain is drawn flat.
    glm::dvec3 toSunOnBody{0, 0, 1};
    double sunDistanceAu = 1;
    std::optional<Eclipse> eclipse = {}; ///< on its body, if by date
    /// What light and shadows go by. A map may draw the heights themselves flatter.
    double litExaggeration = 1;
    std::shared_ptr<GroundProbe> probe = {}; ///< if its heights must not wait for a file

    TerrainGeometry::Location locate(const glm::dvec3 &world) const
    {
        return geometry.locate(pose.toLocal(world));
    }
};

/// The bodies at the date that is shown.
struct BodyPlaces {
    std::shared_ptr<const SolarSystem> system;
    Time time; ///< the ephemeris is ready at it
    /// The barycentric position in au of any body of the system.
    std::function<glm::dvec3(BodyIndex)> positionAu;
    std::vector<BodyIndex> pinned = {}; ///< by bodies.pinned; setStage() fills it in
};

/// What the camera's settings refer to.
struct Anchor {
    /// The target's place, with the east, north and up that azimuth and elevation are measured in.
    Pose pose;
    std::optional<std::size_t> terrain; ///< an index into Stage::terrains, if the target is on one
    std::optional<BodyIndex> body;      ///< in a view with orbits: the target, or what it lies on
    /// In a view with orbits, the planet that the view turns with.
    std::optional<std::size_t> turnsWith;
    double fitDistanceMetres = 1; ///< the distance at zoom 1
    double elevationDegrees = 0;  ///< with "auto" resolved
    bool isOnGround = false;
};

/// One view at one date, with everything in its place. The world is in metres. With orbits it is
/// barycentric on ICRF axes; without, it is the frame of the view's first terrain.
struct Stage {
    Time time;
    std::vector<PlacedTerrain> terrains;         ///< the visible ones
    std::optional<BodyPlaces> bodies;            ///< if the view shows orbits, and they are ready
    QStringList warnings;                        ///< of terrains that have no place in this world
    std::optional<std::vector<MapPoint>> extent; ///< of a map, as camera.extent has it
    Anchor anchor;
    Eye eye;
};

struct StageRequest {
    int view = 0;
    double aspect = 1; ///< width over height
    std::optional<BodyPlaces> bodies = {};
    /// Gives the Sun to a view without orbits. It must be ready at `time`.
    const Ephemeris *almanac = nullptr;
    Time time = {}; ///< of a view without orbits
    std::shared_ptr<GroundProbe> probe = {};
    bool isStrict = false; ///< a terrain that cannot be placed or lit as asked is an Error
};

/// Throws Error if the camera's target is no body, or lies on no terrain.
Stage setStage(const Scene &scene, const StageRequest &request);

} // namespace tellurion
