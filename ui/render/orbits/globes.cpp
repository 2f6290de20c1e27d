#include "ui/render/orbits/globes.h"

#include "ui/render/orbits/body_colors.h"
#include "ui/render/orbits/shadows.h"

namespace tellurion {
namespace {

constexpr double smallestDiscPoints = 1.2;

/// For a program that includes orbit_sphere.glsl.
void setSphere(const GlProgram &program, const Screen &screen, const Planet &planet,
               double radiusMetres)
{
    glm::dmat3 axes = planet.axes;
    axes[2] /= 1 - planet.looks.flattening;
    const glm::dmat3 worldToBody = glm::transpose(axes);
    const glm::dvec3 eye = worldToBody * (screen.eye.origin - planet.world) / radiusMetres;
    program.set("eyeToBody", glm::mat3(worldToBody * screen.eye.rotation));
    program.set("eye", glm::vec3(eye));
    program.set("eyeExcess", glm::dot(eye, eye) - 1);
    program.set("toSun", glm::vec3(worldToBody * planet.toSun));
    program.set("radiusMetres", radiusMetres);
    if (planet.eclipse)
        setEclipse(program, *planet.eclipse);
}

bool showsDisc(const Planet &planet, const Screen &screen)
{
    return !planet.hasGlobe && glm::length(planet.inRadii(screen.eye.origin)) > 1
           && screen.pointsAcross(planet.groundMetres, planet.world) > smallestDiscPoints;
}

} // namespace

const GlProgram &Globes::programOf(Shape shape, bool isEclipsed)
{
    constexpr std::array shaders{"orbit_sky.frag", "orbit_globe.frag", "orbit_haze.frag"};
    const ShaderFiles files{"orbit_rectangle.vert", shaders.at(shape)};
    return m_programs.try_emplace({shape, isEclipsed}, files, isEclipsed ? "#define ECLIPSE\n" : "")
        .first->second;
}

void Globes::prepare(const Frame &frame, std::span<const Planet> planets, bool isAhead)
{
    m_isFromGround = frame.stage.anchor.isOnGround;
    const Screen screen(frame);
    const auto showsFace = [&](const Planet &planet) {
        return planet.looks.rotating && showsDisc(planet, screen);
    };
    if (isAhead || m_faces.isBusy() || std::ranges::any_of(planets, showsFace))
        m_faces.load(frame);
    if (!isAhead)
        return;
    for (const Shape shape : {SkyShape, GlobeShape, HazeShape})
        programOf(shape);
}

void Globes::drawSky(const Screen &screen, const Sky &sky)
{
    if (sky.opacity <= 0)
        return;
    const GlProgram &program = programOf(SkyShape);
    screen.use(program);
    sky.setUniforms(program, screen);
    glDepthFunc(GL_GEQUAL);
    screen.fill(program, 0);
    glDepthFunc(GL_GREATER);
}

void Globes::drawPlanets(const Screen &screen, std::span<const Planet> planets, const Sky &sky,
                         Side side)
{
    std::multimap<double, const Planet *, std::greater<>> farthestFirst;
    double terrainMetres = INFINITY;
    for (const Planet &planet : planets) {
        const double distance = glm::distance(planet.world, screen.eye.origin);
        // The Sun's smoothed edge would show round a Moon that only just covers it.
        const bool isCovered = &planet == planets.data() && sky.sunShare <= 0;
        if (showsDisc(planet, screen) && !isCovered)
            farthestFirst.emplace(distance, &planet);
        if (planet.hasTerrain)
            terrainMetres = std::min(terrainMetres, distance);
    }
    glDepthMask(GL_TRUE);
    for (const auto &[distance, planet] : farthestFirst) {
        if ((distance >= terrainMetres) == (side == Side::BehindTerrain))
            drawPlanet(screen, *planet, planet == planets.data(), sky);
    }
    glDepthMask(GL_FALSE);
}

bool Globes::canHideBodies(const Screen &screen, const Planet &planet)
{
    const double points = screen.pointsAcross(planet.groundMetres, planet.world);
    return (planet.hasTerrain && points > 2)
           || (showsDisc(planet, screen) && points > planet.looks.dotPoints);
}

void Globes::drawPlanet(const Screen &screen, const Planet &planet, bool isSun, const Sky &sky)
{
    constexpr double ringRadii = 2.3;
    constexpr QRgb bareGround = 0x6d7570;
    const GlProgram &program = programOf(GlobeShape, planet.eclipse.has_value());
    const PlanetLooks &looks = planet.looks;
    const GLuint face = m_faces.textureOf(looks.rotating);
    glm::vec3 albedo = channelsOf(looks.color);
    double faceShare = face != 0 ? 1 : 0;
    if (looks.rotating == RotatingBody::Earth) {
        // From the ground, a blurred blue would pass for a sea around the terrain.
        albedo = glm::mix(albedo * 0.75F, channelsOf(bareGround), static_cast<float>(sky.opacity));
        faceShare *= 1 - sky.opacity;
    }
    glBindTextureUnit(0, face);
    screen.use(program);
    program.set("faceShare", faceShare);
    // In a sky, the Moon is bright, and must show its phase.
    program.set("faceGain", m_isFromGround && sky.opacity > 0 ? 1.5F : 1.0F);
    program.set("nightLight", m_isFromGround ? 0 : 0.27 * faceShare);
    sky.setUniforms(program, screen);
    setSphere(program, screen, planet, planet.groundMetres);
    program.set("albedo", albedo);
    program.set("belts", looks.belts);
    program.set("dustiness", looks.dustiness);
    program.set("isLuminous", isSun ? 1 : 0);
    program.set("hasRings", looks.hasRings ? 1 : 0);
    screen.fillSphere(program, planet.world, planet.groundMetres * (looks.hasRings ? ringRadii : 1),
                      0.5);
}

void Globes::drawHaze(const Screen &screen, const Planet &earth, double opacity)
{
    const double topMetres = 1.04 * earth.looks.radiusMetres;
    opacity *= glm::smoothstep(3.0, 10.0, screen.pointsAcross(topMetres, earth.world));
    const double depthMetres = -screen.seen(earth.world).z - topMetres;
    if (opacity <= 0)
        return;
    const GlProgram &program = programOf(HazeShape, earth.eclipse.has_value());
    screen.use(program);
    setSphere(program, screen, earth, earth.looks.radiusMetres);
    program.set("opacity", opacity);
    screen.fillSphere(program, earth.world, topMetres,
                      screen.nearMetres / std::max(depthMetres, screen.nearMetres));
}

} // namespace tellurion
