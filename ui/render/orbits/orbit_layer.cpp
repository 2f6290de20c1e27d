#include "ui/render/orbits/orbit_layer.h"

#include "core/orbits/elements.h"
#include "ui/render/gl_context.h"
#include "ui/render/orbits/body_colors.h"
#include "ui/render/orbits/orbit_lines.h"
#include "ui/render/overlay.h"
#include "ui/render/renderer.h"

#include <QLocale>

namespace tellurion {
namespace {

glm::vec3 selectionInk(const Screen &screen, const Sky &sky)
{
    return channelsOf(screen.isDark || sky.opacity > 0.5 ? 0xffe28a : 0xb3450a);
}

} // namespace

OrbitLayer::OrbitLayer(Renderer &renderer)
    : m_device(renderer.fp64Device()), m_orbits(renderer.models().orbits),
      m_trail(renderer.models())
{
}

void OrbitLayer::adoptSystem(const Frame &frame)
{
    m_shown = frame.bodies.get();
    const auto system = m_orbits.shown() ? m_orbits.shown()->simulation().system() : nullptr;
    if (system == m_system)
        return;
    m_system.reset();
    m_vertices.reset();
    if (!system)
        return;
    m_looks = planetLooks(*system);
    if (system->smallCount() > 0)
        m_vertices = m_device.createBuffer(system->smallCount() * sizeof(BodyVertex));
    m_system = system;
}

void OrbitLayer::readSettings(const Frame &frame)
{
    m_style = bodyStyleFrom(frame.settings);
    m_selected.reset();
    try {
        m_selected = m_orbits.selected(frame.settings[setting::bodiesSelected]);
    } catch (const Error &error) {
        // The window says so, and goes on drawing.
        if (frame.isStrict)
            throw;
        frame.task.warn(error.message());
    }
}

void OrbitLayer::prepare(Frame &frame, std::vector<SharedBuffer *> &buffers)
{
    adoptSystem(frame);
    m_planets.clear();
    m_stargazer.reset();
    if (!frame.stage.bodies)
        return;

    readSettings(frame);
    m_stargazer = Stargazer::of(frame, *shown(), m_looks);
    m_planets = placePlanets(frame, *shown(), m_looks, m_stargazer);
    if (m_selected)
        m_trail.follow(frame, *shown(), *m_selected, m_planets, m_stargazer.has_value());
    if (drawsCloud())
        buffers.push_back(m_vertices.get());
    // A software renderer compiles when it draws, and would only show its first picture later.
    if (!GlContext::isCurrentSoftware()) {
        m_globes.buildPrograms();
        m_cloud.buildPrograms(Screen(frame), m_system->smallCount());
    }
    if (std::exchange(m_counted, frame.bodies).lock() != frame.bodies)
        std::ranges::copy(shown()->kernelTimes(), std::back_inserter(frame.statistics.kernels));
    frame.statistics.bodies = m_system->massive().size() + m_system->smallCount();
}

void OrbitLayer::compute(Frame &frame)
{
    if (drawsCloud()) {
        shown()->simulation().viewer().place(m_device.queue(), shown()->shownBodies(m_style),
                                             bodyPalette(Screen(frame).isDark),
                                             frame.projection.eye.pose, m_vertices->forKernels());
    }
}

void OrbitLayer::draw(Frame &frame)
{
    m_labels.clear();
    m_lineLabels.clear();
    const Screen screen(frame);
    const Sky sky = Sky::of(frame, m_planets);
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    m_globes.drawSky(screen, sky);
    if (m_planets.empty())
        return;

    bool isDepthNeeded = m_globes.drawPlanets(screen, m_planets, sky);
    for (const Planet &planet : m_planets) {
        if (planet.hasTerrain && screen.pointsAcross(planet.groundMetres, planet.world) > 2)
            isDepthNeeded = true;
    }
    if (drawsCloud() && sky.opacity < 1)
        drawCloud(frame, screen, 1 - sky.opacity, isDepthNeeded);
    for (const Planet &planet : m_planets) {
        if (planet.looks.rotating == RotatingBody::Earth
            && frame.settings[setting::bodiesAtmosphere])
            m_globes.drawHaze(screen, planet, frame.stage.anchor.isOnGround ? 0 : 1 - sky.opacity);
    }
    m_strokes.begin(screen);
    addLines(frame, screen, sky);
    markBodies(frame, screen, sky);
    m_strokes.draw();
}

void OrbitLayer::drawCloud(const Frame &frame, const Screen &screen, double opacity,
                           bool isDepthNeeded)
{
    // The main belt covers about this many squares of its median radius.
    constexpr double squaresCovered = 2.7;
    const std::size_t count = shown()->small()->count();
    const double radiusMetres = shown()->simulation().typicalDistanceAu() * metresPerAu;
    const double radiusPoints = std::min(screen.pointsAcross(radiusMetres, m_planets[0].world),
                                         screen.focalPixels / screen.pointPixels);
    // The sparse classes weigh four times as much, and are a twentieth of a catalogue.
    const bool hasBelt = radiusMetres < 4 * metresPerAu;
    const double share = !hasBelt ? 8 : m_style.classes & (1U << ClassMainBelt) ? 1 : 0.05;
    const BodyCloud::Exposure exposure{static_cast<double>(count) * share
                                           / (squaresCovered * radiusPoints * radiusPoints),
                                       frame.settings[setting::bodiesBrightness], opacity,
                                       std::max(frame.stage.eye.distanceMetres, 0.3 * metresPerAu)};
    m_cloud.draw(screen, frame.target, m_vertices->glName(), count, exposure, isDepthNeeded);
}

void OrbitLayer::addLines(const Frame &frame, const Screen &screen, const Sky &sky)
{
    addSunGlow(m_strokes, screen, m_planets[0], sky.opacity);
    if (!m_stargazer && frame.settings[setting::bodiesOrbitLines]) {
        const double distanceMetres = frame.stage.eye.distanceMetres;
        addOrbitLines(m_strokes, screen, *shown(), m_planets, distanceMetres);
        addDistanceRings(m_strokes, m_lineLabels, screen, m_planets[0], distanceMetres);
    }
    if (m_selected && m_stargazer)
        m_trail.addSkyTrack(m_strokes, m_lineLabels, *shown(), *m_stargazer,
                            selectionInk(screen, sky));
    else if (m_selected)
        m_trail.addPath(m_strokes, *shown(), selectionInk(screen, sky));
}

std::optional<glm::dvec3> OrbitLayer::placeOf(BodyIndex body) const
{
    if (body.isMassive() && (m_planets[body.massive()].looks.isMajor || !m_stargazer))
        return m_planets[body.massive()].world;
    const BodyState state = shown()->state(body);
    if (state.hasEnded())
        return {};
    return m_stargazer ? m_stargazer->apparentPlace(state.state)
                       : state.state.position * metresPerAu;
}

void OrbitLayer::mark(const Screen &screen, BodyIndex body, const glm::vec3 &ink)
{
    constexpr double largestMarkedPoints = 60;
    const std::optional<glm::dvec3> world = placeOf(body);
    if (!world)
        return;
    double radiusPoints = 2.4;
    if (body.isMassive()) {
        const PlanetLooks &looks = m_planets[body.massive()].looks;
        radiusPoints = std::max(looks.dotPoints, screen.pointsAcross(looks.radiusMetres, *world));
    }
    if (radiusPoints > largestMarkedPoints)
        return;
    if (!body.isMassive() || (m_stargazer && !m_planets[body.massive()].looks.isMajor))
        m_strokes.addDot(*world, radiusPoints, {ink, 1});
    if (body == m_selected) {
        radiusPoints += 5;
        m_strokes.addRing(*world, radiusPoints, {ink, 0.9});
    }
    const glm::vec3 lettering = screen.isDark ? glm::mix(ink, glm::vec3(1), 0.45F) : ink;
    m_labels.push_back({*world, m_system->nameOf(body), colorOf(lettering), radiusPoints});
}

void OrbitLayer::markBodies(const Frame &frame, const Screen &screen, const Sky &sky)
{
    constexpr double nearMinorMetres = 0.2 * metresPerAu;
    // Massive asteroids are not filtered one by one, so any filter hides their dots.
    addPlanetDots(m_strokes, screen, m_planets,
                  !m_stargazer && sky.opacity < 0.5 && !m_style.isFiltered()
                      && !m_style.isAtSemiMajorAxis);
    if (m_selected)
        mark(screen, *m_selected, selectionInk(screen, sky));

    // The target comes first, then the heaviest.
    std::multimap<double, BodyIndex, std::greater<>> ranked;
    const std::optional<BodyIndex> target = frame.stage.anchor.body;
    if (target)
        ranked.emplace(HUGE_VAL, *target);
    for (std::size_t body = 0; body < m_planets.size(); ++body) {
        const Planet &planet = m_planets[body];
        const bool isNear = glm::distance(planet.world, screen.eye.origin) < nearMinorMetres;
        if (BodyIndex::ofMassive(body) != target
            && (planet.looks.isMajor || (isNear && !m_stargazer)))
            ranked.emplace(m_system->massive()[body].gm, BodyIndex::ofMassive(body));
    }
    for (const auto &[rank, body] : ranked) {
        if (body == m_selected)
            continue;
        if (!body.isMassive())
            mark(screen, body, glm::vec3(screen.isDark ? 0.95F : 0.1F));
        else if (body == target || standsApart(m_planets[body.massive()], screen, m_planets))
            mark(screen, body, inkOf(m_planets[body.massive()], screen));
    }

    m_labels.insert(m_labels.end(), m_lineLabels.begin(), m_lineLabels.end());
    std::erase_if(m_labels, [&](const Label &label) {
        return isHidden(label.world, screen, m_planets)
               || isBehindSkyline(frame.stage, label.world);
    });
}

void OrbitLayer::paint(Frame &frame, Overlay &overlay)
{
    const Anchor &anchor = frame.stage.anchor;
    std::vector<QRectF> taken;
    if (anchor.isOnGround)
        taken = paintCompass(frame, overlay);
    if (m_planets.empty()) {
        if (frame.scene.views[frame.view].showsOrbits())
            overlay.caption("Preparing the solar system…");
        return;
    }

    if (!anchor.terrain)
        taken.push_back(paintDistanceScale(overlay, frame.projection));
    if (drawsCloud() && frame.stage.eye.distanceMetres > 0.002 * metresPerAu) {
        const auto count = static_cast<qulonglong>(shown()->small()->count());
        overlay.caption(QString("%1 %2small %3")
                            .arg(QLocale(QLocale::English).toString(count),
                                 m_system->catalogue().isSynthetic ? "synthetic " : "",
                                 count == 1 ? "body" : "bodies")
                        + (m_style.isFiltered() ? ", filtered" : ""));
        if (m_style.isAtSemiMajorAxis)
            overlay.caption("drawn at their semi-major axes");
        paintBodyLegend(overlay, m_style, m_style.classes, Screen(frame).isDark);
    }
    if (m_selected && anchor.body && anchor.body != m_selected && !anchor.body->isSun())
        paintSeparation(overlay, *m_selected, *anchor.body);
    taken.insert(taken.end(), overlay.legendAreas().begin(), overlay.legendAreas().end());
    if (frame.settings[setting::bodiesLabels])
        paintLabels(overlay, frame.projection, m_labels, taken);
}

void OrbitLayer::paintSeparation(Overlay &overlay, BodyIndex body, BodyIndex centre) const
{
    const BodyState found = shown()->state(body);
    const double au = glm::distance(found.state.position, shown()->state(centre).state.position);
    if (!found.hasEnded()) {
        overlay.caption(QString("%1 to %2: %3")
                            .arg(m_system->nameOf(body), m_system->nameOf(centre),
                                 distanceText(au * metresPerAu)));
    }
}

LayerKind orbitLayer()
{
    return {30, true, [](Renderer &renderer) -> std::unique_ptr<LayerRenderer> {
                return std::make_unique<OrbitLayer>(renderer);
            }};
}

} // namespace tellurion
