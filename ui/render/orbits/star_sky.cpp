#include "ui/render/orbits/star_sky.h"

#include "core/settings/setting_keys.h"
#include "core/sky/figures.h"
#include "core/sky/sites.h"
#include "core/sky/sky_grid.h"
#include "core/sky/stars.h"
#include "core/stage/camera.h"
#include "core/terrain/terrain.h"
#include "ui/models/view_skyline.h"
#include "ui/render/orbits/body_colors.h"
#include "ui/render/orbits/shadows.h"
#include "ui/render/overlay.h"
#include "ui/render/renderer.h"

namespace tellurion {
namespace {

constexpr double starMetres = 1e17;
constexpr QRgb skyGridColor = 0x5f86c4;

glm::vec3 skyBodyInk(bool isDark)
{
    return channelsOf(isDark ? 0x62f0a8 : 0x00804a);
}

/// A likeness, from blue at a B-V of -0.4 to orange at 1.6.
glm::vec3 starColor(float colorIndex)
{
    constexpr std::array<QRgb, 6> colors{0x9db4ff, 0xd0dcff, 0xfbf8ff,
                                         0xffeccf, 0xffd29c, 0xffb46e};
    const float place = std::clamp(colorIndex / 0.4F + 1, 0.0F, 4.999F);
    return glm::mix(channelsOf(colors.at(int(place))), channelsOf(colors.at(int(place) + 1)),
                    place - std::floor(place));
}

/// The magnitudes that twilight takes from the faintest star: none at night, and all by sunrise.
double glareOf(const Sky &sky)
{
    // Totality shows the stars of the first magnitude.
    return sky.opacity
           * std::min(9 * std::pow(std::clamp(1 + sky.sunAltitudeDegrees() / 18, 0.0, 1.0), 2),
                      std::lerp(5.5, 9.0, std::min(5 * sky.daylight(), 1.0)));
}

/// From the middle of the picture to a corner.
double cornerRadians(const Screen &screen)
{
    return std::atan(glm::length(screen.centre) / screen.focalPixels);
}

} // namespace

StarSky::StarSky(Renderer &renderer)
    : m_device(renderer.fp64Device()), m_skyline(renderer.models().get<ViewSkyline>())
{
}

void StarSky::prepare(const Frame &frame, const std::optional<GroundObserver> &groundObserver,
                      SharedBuffer *vertices, std::vector<SharedBuffer *> &buffers)
{
    m_groundObserver = groundObserver;
    m_vertices = groundObserver ? vertices : nullptr;
    m_exaggeration.reset();
    if (m_placed.expired())
        m_placer.reset();
    if (!groundObserver)
        return;
    const std::shared_ptr<const SolarSystem> &system = frame.stage.bodies->system;
    m_observer = observerAt(groundObserver->site, groundObserver->time, system->ephemeris());
    askSkyline(frame);
    if (!m_vertices)
        return;
    if (m_placed.lock() != system) {
        m_placed.reset();
        m_placer.emplace(m_device.device(), m_device.queue(), *system);
        m_placed = system;
    }
    buffers.push_back(m_vertices);
}

void StarSky::askSkyline(const Frame &frame)
{
    const Stage &stage = frame.stage;
    const auto under =
        stage.anchor.terrain ? stage.anchor.terrain : terrainUnder(stage, stage.anchor.pose.origin);
    if (!under || !frame.settings[setting::bodiesLabels])
        return;
    const PlacedTerrain &placed = stage.terrains[*under];
    const TerrainGeometry::Location at = placed.locate(stage.anchor.pose.origin);
    // Rounded, so that the turning of the planet does not make it a new question.
    const GridPoint point{std::round(at.grid.column * 100) / 100,
                          std::round(at.grid.row * 100) / 100};
    const double footMetres =
        stage.anchor.terrain ? 0
                             : std::round(at.heightMetres - drawnHeight(placed, point).value_or(0));
    const double eyeMetres = std::max(footMetres, 0.0) + frame.settings[setting::cameraEyeHeight];
    m_exaggeration = placed.exaggeration;
    std::vector<std::shared_ptr<const Terrain>> far;
    for (const Dataset *around : frame.scene.terrainsAround(*placed.terrain))
        far.push_back(around->terrain());
    m_skyline.ask({placed.terrain, far, toMap(placed.terrain->georeference(), point),
                   std::min(eyeMetres / placed.exaggeration, 1e5)});
    if (frame.quality == Quality::Final)
        m_skyline.wait(frame.task);
}

bool StarSky::hides(const Frame &frame, const glm::dvec3 &world) const
{
    const Skyline *skyline = m_skyline.skyline();
    if (!m_exaggeration || !skyline)
        return false;
    const Horizontal seen =
        toHorizontal(frame.stage.anchor.pose.rotation, world - m_groundObserver->world);
    return std::tan(glm::radians(seen.altitudeDegrees))
           < std::tan(glm::radians(skyline->altitudeAt(seen.azimuthDegrees))) * *m_exaggeration;
}

void StarSky::compute(const Frame &frame)
{
    if (m_vertices)
        m_placer->place(m_device.queue(), *frame.bodies->small(), m_observer,
                        frame.projection.eye.pose.rotation, frame.settings[setting::skyLimit],
                        m_vertices->forKernels());
}

glm::dvec3 StarSky::farPlace(const glm::dvec3 &direction) const
{
    return m_groundObserver->world + apparentDirection(direction, m_observer) * starMetres;
}

void StarSky::draw(const Frame &frame, const Screen &screen, const Sky &sky,
                   const EarthShadow &shadow, Strokes &strokes, std::vector<Label> &labels)
{
    if (!m_groundObserver)
        return;
    const double glare = glareOf(sky);
    const double darkness = 1 - glm::smoothstep(2.0, 7.0, glare);
    m_showsBodies = darkness > 0 && (m_vertices || !frame.bodies->system().massiveRows().empty());
    if (frame.settings[setting::skyStars])
        addStars(frame, screen, glare, strokes, labels);
    const glm::vec4 gridInk(channelsOf(skyGridColor), 0.3 * darkness);
    if (frame.settings[setting::skyGrid] && frame.settings[setting::viewOverlays] && darkness > 0)
        showsNightTrack(frame) ? addHorizonGrid(frame, gridInk, strokes, labels)
                               : addGrid(screen, gridInk, strokes, labels);
    if (!m_showsBodies)
        return;
    const glm::vec4 ink(skyBodyInk(screen.isDark), darkness);
    addMassiveAsteroids(frame, ink, strokes, labels);
    if (!m_vertices)
        return;
    if (!m_program)
        m_program.emplace(ShaderFiles{"sky_body.vert", "orbit_sprite.frag"});
    screen.use(*m_program);
    m_program->set("limit", frame.settings[setting::skyLimit]);
    m_program->set("ink", ink);
    shadow.setUniforms(*m_program, screen);
    drawSpritesOf(m_vertices->glName(), frame.bodies->small()->count());
}

void StarSky::addStars(const Frame &frame, const Screen &screen, double glare, Strokes &strokes,
                       std::vector<Label> &labels) const
{
    // A narrow view gathers more light, as a telescope does.
    const double gain =
        std::clamp(-0.8 * std::log2(frame.projection.eye.fieldOfViewRadians), 0.0, 3.0);
    const double leastCosine = std::cos(cornerRadians(screen) + 0.02);
    for (const Star &star : brightStars()) {
        const double excess = faintestStar + 0.5 - glare - star.magnitude;
        if (excess <= 0)
            break;
        const glm::dvec3 direction = star.directionAt(m_groundObserver->time);
        if (-glm::dot(direction, screen.eye.rotation[2]) < leastCosine)
            continue;
        const double strength = excess + gain * std::min(excess, 1.0);
        const double radiusPoints = 0.55 + 0.12 * strength + 0.012 * strength * strength;
        const glm::vec3 color = starColor(star.colorIndex) * (screen.isDark ? 1.0F : 0.15F);
        const glm::dvec3 world = farPlace(direction);
        strokes.addDot(world, radiusPoints,
                       {color, std::min(0.36 * std::pow(strength, 0.75), 1.0)});
        if (!star.name.isEmpty() && strength > 5.4)
            labels.push_back({world, star.name, screen.isDark ? 0x8f9bb3 : 0x5a6270, radiusPoints});
    }
}

void StarSky::addMassiveAsteroids(const Frame &frame, const glm::vec4 &ink, Strokes &strokes,
                                  std::vector<Label> &labels) const
{
    const SolarSystem &system = frame.bodies->system();
    for (const auto &[index, row] : system.massiveRows()) {
        const BodyIndex body = BodyIndex::ofMassive(index);
        const SkyBrightness brightness = brightnessOf(system, body);
        const SkyFigures seen = figuresOf(frame.bodies->massive()[index], brightness, m_observer);
        const double excess = frame.settings[setting::skyLimit] - seen.magnitude;
        if (brightness.law != LawAsteroid || !(excess >= 0))
            continue;
        const glm::dvec3 world = farPlace(directionOf(seen.raDegrees, seen.decDegrees));
        strokes.addDot(world, 0.9 + 0.16 * std::min(excess, 8.0), ink);
        if (seen.magnitude < 9)
            labels.push_back({world, system.nameOf(body), colorOf(glm::vec3(ink)), 2});
    }
}

bool showsNightTrack(const Frame &frame)
{
    constexpr double leastFieldDegrees = 20;
    return glm::degrees(frame.stage.eye.fieldOfViewRadians) >= leastFieldDegrees
           && frame.settings[setting::bodiesTrailDays] != 0.0
           && (frame.settings[setting::bodiesSelected]
               || (frame.stage.bodies && !frame.stage.bodies->pinned.empty()));
}

void StarSky::addHorizonGrid(const Frame &frame, const glm::vec4 &color, Strokes &strokes,
                             std::vector<Label> &labels) const
{
    const auto pointAt = [&](double azimuthDegrees, double altitudeDegrees) {
        const glm::dvec2 angles = glm::radians(glm::dvec2(azimuthDegrees, altitudeDegrees));
        const glm::dvec3 local(std::sin(angles.x) * std::cos(angles.y),
                               std::cos(angles.x) * std::cos(angles.y), std::sin(angles.y));
        return Strokes::CurvePoint{farPlace(frame.stage.anchor.pose.rotation * local), color};
    };
    for (int altitude = 15; altitude < 90; altitude += 15) {
        strokes.addCurve([&](double azimuth) { return pointAt(azimuth, altitude); }, 0, 360, 24,
                         0.8);
        labels.push_back({pointAt(frame.settings[setting::cameraAzimuth] - 15, altitude).world,
                          QString("alt. %1°").arg(altitude), skyGridColor});
    }
    for (int azimuth = 0; azimuth < 360; azimuth += 30)
        strokes.addCurve([&](double altitude) { return pointAt(azimuth, altitude); }, 0, 75, 8,
                         0.8);
}

void StarSky::addGrid(const Screen &screen, const glm::vec4 &color, Strokes &strokes,
                      std::vector<Label> &labels) const
{
    for (const SkyGridLine &line :
         skyGridAbout(raDecOf(-screen.eye.rotation[2]), glm::degrees(cornerRadians(screen)))) {
        const auto placeAt = [&](double fraction) { return farPlace(line.directionAt(fraction)); };
        strokes.addCurve(placeAt, color, 0, 1, 8, 0.8);
        labels.push_back({farPlace(line.labelDirection), line.label, skyGridColor});
    }
}

void StarSky::paint(const Frame &frame, Overlay &overlay) const
{
    if (!m_groundObserver)
        return;
    const Site &site = m_groundObserver->site;
    NamedSite named{site, {}, figureOf(site.body).locate(site.positionMetres)};
    named.place.heightMetres =
        (named.place.heightMetres - frame.settings[setting::cameraEyeHeight])
        / (frame.stage.anchor.terrain ? frame.settings[setting::terrainExaggeration] : 1);
    const CameraTarget place = frame.settings[setting::cameraPlace];
    if (const auto *text = std::get_if<QString>(&place); text && !frame.stage.anchor.terrain)
        named = siteNamed(*text, site.body);
    overlay.caption("From " + named.description());
    if (m_showsBodies)
        overlay.caption(QString("In green: small bodies to magnitude %1")
                            .arg(frame.settings[setting::skyLimit]));
}

std::optional<BodyIndex> pickInSky(Device &device, const DrawnView &drawn, const Snapshot &snapshot,
                                   double limit, QPointF place)
{
    constexpr double reachPoints = 8;
    const Anchor &anchor = drawn.stage.anchor;
    if (!anchor.isOnGround || !anchor.body || !anchor.body->isMassive() || !snapshot.small())
        return {};
    const Pose &eye = drawn.projection.eye.pose;
    const State &home = snapshot.massive()[anchor.body->massive()];
    const auto body = rotatingBodyNamed(snapshot.system().nameOf(*anchor.body));
    if (!body)
        return {};
    const Site site{*body, (eye.origin - home.position * metresPerAu)
                               * bodyFixedToIcrf(*body, snapshot.time())};
    const std::size_t count = snapshot.small()->count();
    const std::unique_ptr<Queue> queue = device.createQueue(Device::Priority::Interactive);
    const std::unique_ptr<Buffer> buffer = device.allocate(count * sizeof(SkyVertex));
    const SkyPlacer placer(device, *queue, snapshot.system());
    placer.place(*queue, *snapshot.small(),
                 observerAt(site, snapshot.time(), snapshot.system().ephemeris()), eye.rotation,
                 limit, *buffer);
    const std::vector<SkyVertex> vertices = queue->read<SkyVertex>(*buffer, count);

    std::optional<BodyIndex> nearest;
    double nearestMiss = reachPoints;
    for (std::size_t small = 0; small < count; ++small) {
        const SkyVertex &vertex = vertices[small];
        const auto seen =
            vertex.magnitude <= limit
                ? drawn.projection.project(eye.toWorld({vertex.x, vertex.y, vertex.z}))
                : std::nullopt;
        if (seen && QLineF(*seen, place).length() < nearestMiss) {
            nearestMiss = QLineF(*seen, place).length();
            nearest = BodyIndex::ofSmall(small);
        }
    }
    return nearest;
}

} // namespace tellurion
