#include "ui/render/terrain/ground_light.h"

namespace tellurion {
namespace {

constexpr double sunRadiusAu = 695700e3 / metresPerAu;
constexpr int skyLevels = 6;

struct Daylight {
    glm::vec3 sun;
    glm::vec3 sky;
    bool isAirless = false;
};

Daylight daylightOn(const QString &body)
{
    if (body == "Mars" || body == "Venus" || body == "Titan")
        return {{0.92, 0.89, 0.84}, {0.24, 0.19, 0.15}};
    if (body.isEmpty() || body == "Earth")
        return {{0.92, 0.86, 0.74}, {0.21, 0.25, 0.34}};
    return {glm::vec3(0.9F), glm::vec3(0), true};
}

int shownBy(ColorBy colorBy)
{
    return colorBy == ColorBy::Slope    ? SHOWS_SLOPE
           : colorBy == ColorBy::Aspect ? SHOWS_ASPECT
           : colorBy == ColorBy::Level  ? SHOWS_LEVEL
                                        : SHOWS_HEIGHT;
}

/// Of the terrains that lie on the same ground.
double lowestGround(const Stage &stage, const PlacedTerrain &placed)
{
    double lowest = placed.terrain->minMetres();
    for (const PlacedTerrain &other : stage.terrains)
        lowest = other.body == placed.body ? std::min(lowest, other.terrain->minMetres()) : lowest;
    return lowest * placed.litExaggeration;
}

} // namespace

GroundLight::GroundLight(const Frame &frame, const PlacedTerrain &placed,
                         TerrainSelection &selection, ColorBy colorBy,
                         std::span<const double> typicalSlopes)
    : part{&selection}
{
    const Terrain &terrain = *placed.terrain;
    const Daylight daylight = daylightOn(terrain.georeference().body);
    const bool isDraft = frame.quality == Quality::Draft;
    const glm::dmat3 &axes = selection.lit().placement.axes();
    const glm::dvec3 target = placed.pose.toLocal(frame.stage.anchor.pose.origin);
    const glm::dvec3 lampUp = placed.geometry.eastNorthUp(target)[2];
    Lighting &light = part.light;
    light.toSun = toFloat3((placed.isSunByDate ? placed.toSunOnBody : placed.toSun) * axes);
    light.lampUp = toFloat3(lampUp * axes);
    light.isByDate = int(placed.isSunByDate);
    light.sunRadius = float(sunRadiusAu / placed.sunDistanceAu);
    light.fill = !daylight.isAirless ? 0 : placed.isSunByDate ? 0.03F : 0.2F;
    light.lowest = float(lowestGround(frame.stage, placed));
    light.highest = float(terrain.maxMetres() * placed.litExaggeration);
    light.lift = float(std::min(0.1 * typicalSlopes[0] * placed.litExaggeration, 0.05));
    // What brings out a planet's mountains would be smudges round a place on its ground.
    const bool easesOff = terrain.layout().wraps && !frame.settings[setting::terrainShading];
    light.fullReliefRange = easesOff ? selection.finestRangeMetres() / 4 : 1e-6F;
    light.skyLevels = frame.settings[setting::terrainSkyLight] && !isDraft ? skyLevels : 0;
    light.fades = int(!isDraft);
    part.litExaggeration = placed.litExaggeration;
    light.shows = shownBy(colorBy);
    for (const double slope : typicalSlopes)
        part.reliefs.push_back(
            float(shadingFactor(frame.settings, slope * placed.litExaggeration)));

    // Level ground keeps nearly the colour of the colour bar.
    const double sine = glm::dot(placed.toSun, lampUp);
    double exposure = 0.9 / (daylight.sky.g + daylight.sun.g * (std::max(sine, 0.3) + light.fill));
    glm::vec3 sky = daylight.sky;
    glm::vec3 sun = daylight.sun;
    if (placed.isSunByDate) {
        // From space the whole day side shows, and one place's light cannot set the exposure.
        const double eyeRadius =
            glm::distance(frame.projection.eye.pose.origin, placed.pose.origin);
        const double remoteness =
            placed.geometry.isCurved()
                ? glm::smoothstep(1.01, 1.3, eyeRadius / placed.geometry.radiusMetres())
                : 0;
        exposure = glm::mix(exposure, 1.1, remoteness);
        // Among the planets, the night side can still be read.
        light.night = float(glm::mix(0.12, 0.6, frame.stage.bodies ? remoteness : 0));
        const auto dusk = float((1 - remoteness) * (1 - glm::smoothstep(0.0, 0.25, sine)));
        if (daylight.isAirless)
            sky = glm::vec3(frame.stage.bodies ? float(0.1 * remoteness) : 0);
        else
            sun *= glm::mix(glm::vec3(1), glm::vec3(1.1, 0.8, 0.55), dusk);
    }
    sunlight = sun * float(exposure);
    skylight = sky * float(exposure);
}

} // namespace tellurion
