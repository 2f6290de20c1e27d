#include "ui/render/orbits/orbit_pass.h"

#include "core/orbits/elements.h"
#include "ui/models/spreads.h"
#include "ui/render/orbits/body_colors.h"
#include "ui/render/orbits/orbit_lines.h"
#include "ui/render/orbits/shadows.h"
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

OrbitPass::OrbitPass(Renderer &renderer)
    : m_device(renderer.fp64Device()), m_timer(renderer.timer()),
      m_isSoftware(renderer.isSoftware()), m_orbits(renderer.models().orbits),
      m_trails(renderer.models().get<Trails>()),
      m_globes(renderer.models().wakeFor(everyOrbitView)), m_stars(renderer),
      m_spreads(renderer.models().get<Spreads>()), m_risk(renderer)
{
}

void OrbitPass::adoptSystem(const Frame &frame)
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

void OrbitPass::readSettings(const Frame &frame)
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

void OrbitPass::chooseSubjects(const Frame &frame)
{
    constexpr std::size_t mostTrails = 13;
    constexpr double flybyAu = 0.25;
    m_subjects.clear();
    if (m_selected)
        m_subjects.push_back({*m_selected});
    const std::vector<BodyIndex> &pinned = frame.stage.bodies->pinned;
    for (std::size_t pin = 0; pin < pinned.size(); ++pin) {
        if (pinned[pin] != m_selected)
            m_subjects.push_back({pinned[pin], pin});
    }

    if (m_groundObserver) {
        std::vector<BodyIndex> bodies(m_subjects.size());
        std::ranges::transform(m_subjects, bodies.begin(), &Subject::body);
        followSkyEllipses(m_spreads, frame, bodies);
    }

    // An orbit about the Sun says nothing of a path past a planet, or in a turning frame.
    const Anchor &anchor = frame.stage.anchor;
    const auto passesTarget = [&](BodyIndex body) {
        return anchor.body && anchor.body->isMassive() && !anchor.body->isSun() && !body.isMassive()
               && frame.stage.eye.distanceMetres < flybyAu * metresPerAu
               && glm::distance(m_shown->state(body).state.position,
                                m_shown->state(*anchor.body).state.position)
                      < flybyAu;
    };
    const auto isTrack = [&](BodyIndex body) {
        const Motion *motion =
            body.isMassive() ? nullptr : m_shown->system().motionOf(body.small());
        return motion && motion->span();
    };
    std::size_t slot = 0;
    for (Subject &subject : m_subjects) {
        if (slot == mostTrails
            || (subject.pin
                && (m_groundObserver
                    || !(anchor.turnsWith || passesTarget(subject.body) || isTrack(subject.body)))))
            continue;
        if (slot == m_trailViews.size())
            m_trailViews.emplace_back(m_trails.at(slot));
        TrailView &trail = m_trailViews[slot++];
        trail.follow(frame, *m_shown, subject.body, m_planets, m_groundObserver.has_value());
        subject.trail = &trail;
    }
}

bool OrbitPass::isSubject(BodyIndex body) const
{
    return std::ranges::count(m_subjects, body, &Subject::body) > 0;
}

glm::vec3 OrbitPass::inkOfSubject(const Subject &subject, const Screen &screen,
                                  const Sky &sky) const
{
    if (!subject.pin)
        return selectionInk(screen, sky);
    return isMajor(subject.body) ? inkOf(m_planets[subject.body.massive()], screen)
                                 : pinnedInk(*subject.pin, screen.isDark || sky.opacity > 0.5);
}

/// Bodies that all have their own names and colours need no count and no key.
bool OrbitPass::explainsCloud(const Frame &frame) const
{
    const auto named = std::ranges::count_if(
        m_subjects, [](const Subject &subject) { return !subject.body.isMassive(); });
    return drawsCloud() && frame.settings[setting::viewOverlays]
           && frame.stage.eye.distanceMetres > 0.002 * metresPerAu
           && (m_style.colorBy || std::size_t(named) < m_system->smallCount());
}

void OrbitPass::prepare(Frame &frame, std::vector<SharedBuffer *> &buffers)
{
    adoptSystem(frame);
    m_planets.clear();
    m_groundObserver.reset();
    if (!frame.stage.bodies)
        return;

    readSettings(frame);
    m_groundObserver = GroundObserver::of(frame, *m_shown, m_looks);
    m_planets = placePlanets(frame, *m_shown, m_looks, m_groundObserver);
    chooseSubjects(frame);
    if (drawsCloud())
        buffers.push_back(m_vertices.get());
    m_risk.prepare(frame, buffers);
    m_stars.prepare(frame, m_groundObserver, m_vertices.get(), buffers);
    // A software renderer compiles when it draws, and would only show its first picture later.
    const bool isAhead = !m_isSoftware;
    m_globes.prepare(frame, m_planets, isAhead);
    if (isAhead)
        m_cloud.buildPrograms(Screen(frame), m_system->smallCount());
    if (std::exchange(m_counted, frame.bodies).lock() != frame.bodies)
        std::ranges::copy(m_shown->kernelTimes(), std::back_inserter(frame.statistics.kernels));
    frame.statistics.bodies = m_system->massive().size() + m_system->smallCount();
}

void OrbitPass::compute(Frame &frame)
{
    if (m_groundObserver)
        m_stars.compute(frame);
    if (!drawsCloud())
        return;
    const Screen screen(frame);
    BodyViewer &viewer = m_shown->simulation().viewer();
    const ShownBodies bodies = m_shown->shownBodies(m_style);
    viewer.place(m_device.queue(), bodies, bodyPalette(screen.isDark), screen.eye,
                 m_vertices->forKernels());
    m_risk.compute(frame);
    m_classesInView = explainsCloud(frame) ? viewer.classesInView(
                          m_device.queue(), bodies, screen.eye, screen.centre / screen.focalPixels)
                                           : 0;
}

void OrbitPass::drawBackdrop(Frame &frame)
{
    const Screen screen(frame);
    const Sky sky = Sky::of(frame, m_planets);
    if (sky.opacity <= 0 && m_planets.empty())
        return;
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    m_globes.drawSky(screen, sky);
    m_globes.drawPlanets(screen, m_planets, sky, Globes::Side::BehindTerrain);
    m_timer.lap("sky");
}

void OrbitPass::draw(Frame &frame)
{
    m_labels.clear();
    m_lineLabels.clear();
    if (m_planets.empty())
        return;
    const Screen screen(frame);
    const Sky sky = Sky::of(frame, m_planets);
    glEnable(GL_BLEND);
    m_globes.drawPlanets(screen, m_planets, sky, Globes::Side::BeforeTerrain);
    const bool isDepthNeeded = std::ranges::any_of(
        m_planets, [&](const Planet &planet) { return Globes::canHideBodies(screen, planet); });
    if (drawsCloud() && sky.opacity < 1)
        drawCloud(frame, screen, 1 - sky.opacity, isDepthNeeded);
    for (const Planet &planet : m_planets) {
        if (planet.looks.rotating == RotatingBody::Earth
            && frame.settings[setting::bodiesAtmosphere])
            m_globes.drawHaze(screen, planet, frame.stage.anchor.isOnGround ? 0 : 1 - sky.opacity);
    }
    m_risk.draw(frame, screen, isDepthNeeded);
    m_strokes.begin(screen);
    addLines(frame, screen, sky);
    m_stars.draw(frame, screen, sky, EarthShadow::of(m_planets), m_strokes, m_lineLabels);
    markBodies(frame, screen, sky);
    m_lines = m_strokes.lines();
    m_strokes.draw();
    m_timer.lap("orbits");
}

void OrbitPass::drawCloud(const Frame &frame, const Screen &screen, double opacity,
                          bool isDepthNeeded)
{
    // The main belt covers about this many squares of its median radius.
    constexpr double squaresCovered = 2.7;
    const std::size_t count = m_shown->small()->count();
    const double radiusMetres = m_shown->simulation().typicalDistanceAu() * metresPerAu;
    const double radiusPoints = std::min(screen.pointsAcross(radiusMetres, m_planets[0].world),
                                         screen.focalPixels / screen.pointPixels);
    // The sparse classes weigh four times as much, and are a twentieth of a catalogue.
    const bool hasBelt = radiusMetres < 4 * metresPerAu;
    const double share = !hasBelt ? 8 : m_style.classes & (1U << ClassMainBelt) ? 1 : 0.05;
    const BodyCloud::Exposure exposure{
        static_cast<double>(count) * share / (squaresCovered * radiusPoints * radiusPoints),
        frame.settings[setting::bodiesBrightness], opacity,
        std::max(frame.stage.eye.distanceMetres, 0.3 * metresPerAu), EarthShadow::of(m_planets)};
    m_cloud.draw(screen, frame.target, m_vertices->glName(), count, exposure, isDepthNeeded);
}

void OrbitPass::addLines(const Frame &frame, const Screen &screen, const Sky &sky)
{
    addSunGlow(m_strokes, screen, m_planets[0], sky.opacity, sky.sunShare);
    const double distanceMetres = frame.stage.eye.distanceMetres;
    const bool hasOrbitLines = !m_groundObserver && frame.settings[setting::bodiesOrbitLines];
    if (hasOrbitLines) {
        addOrbitLines(m_strokes, screen, *m_shown, m_planets, distanceMetres);
        addEarthRings(m_strokes, m_lineLabels, screen, *m_shown, m_planets, distanceMetres);
        addDistanceRings(m_strokes, m_lineLabels, screen, m_planets[0], distanceMetres);
    }
    for (const Subject &subject : m_subjects) {
        const glm::vec3 ink = inkOfSubject(subject, screen, sky);
        const Satellite *satellite = satelliteOf(*m_system, subject.body);
        if (const auto earth = m_system->ephemeris().earth();
            satellite && earth && !m_groundObserver && frame.settings[setting::bodiesGroundTracks])
            addGroundTrack(m_strokes, *satellite, m_shown->time(), m_planets[*earth], ink);
        if (m_groundObserver)
            addSkyEllipse(m_strokes, m_lineLabels, m_spreads, frame, *m_groundObserver,
                          subject.body, ink);
        if (subject.trail && m_groundObserver)
            subject.trail->addSkyTrack(m_strokes, m_lineLabels, *m_shown, *m_groundObserver,
                                       showsNightTrack(frame), ink);
        else if (subject.trail)
            subject.trail->addPath(m_strokes, m_lineLabels, screen, *m_shown, ink);
        else if (hasOrbitLines && !satellite && !isMajor(subject.body))
            addPinnedOrbit(m_strokes, *m_shown, subject.body, ink, distanceMetres);
    }
}

std::optional<glm::dvec3> OrbitPass::placeOf(BodyIndex body) const
{
    if (body.isMassive() && (m_planets[body.massive()].looks.isMajor || !m_groundObserver))
        return m_planets[body.massive()].world;
    const BodyState state = m_shown->state(body);
    if (const std::optional<std::size_t> struck = state.struckBody(); struck && !m_groundObserver) {
        // A little above the ground, which would otherwise hide half of its mark.
        const glm::dvec3 &centre = m_planets[*struck].world;
        return glm::mix(centre, state.state.position * metresPerAu, 1.002);
    }
    if (state.hasEnded())
        return {};
    return m_groundObserver ? m_groundObserver->apparentPlace(state.state)
                            : state.state.position * metresPerAu;
}

void OrbitPass::mark(const Screen &screen, BodyIndex body, const glm::vec3 &ink, bool isEssential)
{
    const std::optional<glm::dvec3> world = placeOf(body);
    if (!world)
        return;
    double radiusPoints = isMajor(body) ? m_planets[body.massive()].looks.dotPoints
                          : isEssential ? 3.2
                                        : 2;
    const double discPoints =
        body.isMassive() ? screen.pointsAcross(m_looks[body.massive()].radiusMetres, *world) : 0;
    if (discPoints > largestMarkedPoints)
        return;
    if (!isMajor(body) && discPoints < radiusPoints) {
        // A ring leaves the colour of a value to be seen.
        if (m_style.colorBy && !body.isMassive() && body != m_selected && !m_groundObserver)
            m_strokes.addRing(*world, radiusPoints += 2, {ink, 1});
        else
            m_strokes.addDot(*world, radiusPoints,
                             {ink, EarthShadow::of(m_planets).strengthAt(*world)});
    }
    radiusPoints = std::max(radiusPoints, discPoints);
    if (body == m_selected) {
        radiusPoints += 4.5;
        m_strokes.addRing(*world, radiusPoints, {ink, 0.9});
    }
    const glm::vec3 lettering = screen.isDark ? glm::mix(ink, glm::vec3(1), 0.45F) : ink;
    const bool hasStruck = m_shown->state(body).struckBody().has_value();
    m_labels.push_back({*world, m_system->nameOf(body) + (hasStruck ? " (impact)" : ""),
                        colorOf(lettering), radiusPoints, isEssential});
}

void OrbitPass::markBodies(const Frame &frame, const Screen &screen, const Sky &sky)
{
    constexpr double nearMinorMetres = 0.2 * metresPerAu;
    // Massive asteroids are not filtered one by one, so any filter hides their dots.
    const bool areMinorShown = !m_groundObserver && sky.opacity < 0.5 && !m_style.isFiltered()
                               && !m_style.isAtSemiMajorAxis;
    addPlanetDots(m_strokes, screen, m_planets, areMinorShown, sky.sunShare);

    // Labels find room in this order: the Earth, the subjects, the target, and then by mass.
    const std::optional<BodyIndex> target = frame.stage.anchor.body;
    std::optional<BodyIndex> earth;
    if (const std::optional<std::size_t> index = m_system->ephemeris().earth())
        earth = BodyIndex::ofMassive(*index);
    if (earth && !isSubject(*earth))
        mark(screen, *earth, inkOf(m_planets[earth->massive()], screen), true);
    for (const Subject &subject : m_subjects)
        mark(screen, subject.body, inkOfSubject(subject, screen, sky), true);

    std::multimap<double, BodyIndex, std::greater<>> ranked;
    if (target)
        ranked.emplace(HUGE_VAL, *target);
    for (std::size_t body = 0; body < m_planets.size(); ++body) {
        const Planet &planet = m_planets[body];
        const bool isNear = glm::distance(planet.world, screen.eye.origin) < nearMinorMetres;
        if (BodyIndex::ofMassive(body) != target && standsApart(planet, screen, m_planets)
            && (planet.looks.isMajor || (isNear && planet.looks.isListed && areMinorShown)))
            ranked.emplace(m_system->massive()[body].gm, BodyIndex::ofMassive(body));
    }
    for (const auto &[rank, body] : ranked) {
        if (body != earth && !isSubject(body)) {
            mark(screen, body,
                 body.isMassive() ? inkOf(m_planets[body.massive()], screen)
                                  : glm::vec3(screen.isDark ? 0.95F : 0.1F),
                 body == target);
        }
    }

    m_labels.insert(m_labels.end(), m_lineLabels.begin(), m_lineLabels.end());
    std::erase_if(m_labels, [&](const Label &label) {
        return isHidden(label.world, screen, m_planets) || m_stars.hides(frame, label.world);
    });
}

void OrbitPass::paint(Frame &frame, Overlay &overlay)
{
    const Anchor &anchor = frame.stage.anchor;
    std::vector<QRectF> taken;
    if (anchor.isOnGround)
        taken = paintCompass(frame, overlay);
    if (m_planets.empty()) {
        if (frame.scene.view(frame.view).showsOrbits())
            overlay.caption("Preparing the solar system…");
        return;
    }

    if (!anchor.terrain && !anchor.isOnGround)
        taken.push_back(paintDistanceScale(overlay, frame.projection));
    if (explainsCloud(frame) && m_classesInView != 0) {
        const auto count = static_cast<qulonglong>(m_shown->small()->count());
        overlay.caption(QString("%1 %2small %3")
                            .arg(QLocale(QLocale::English).toString(count),
                                 m_system->catalogue().isSynthetic ? "synthetic " : "",
                                 count == 1 ? "body" : "bodies")
                        + (m_style.isFiltered() ? ", filtered" : ""));
        if (m_style.isAtSemiMajorAxis)
            overlay.caption("drawn at their semi-major axes");
        paintBodyLegend(overlay, m_style, m_classesInView, Screen(frame).isDark);
    }
    m_risk.paint(frame, overlay);
    m_stars.paint(frame, overlay);
    if (const Satellite *satellite = m_selected ? satelliteOf(*m_system, *m_selected) : nullptr)
        overlay.caption(m_system->nameOf(*m_selected) + ": elements "
                        + satellite->ageText(m_shown->time()));
    else if (m_selected && anchor.body && anchor.body != m_selected && !anchor.body->isSun())
        paintSeparation(overlay, *m_selected, *anchor.body);
    else if (const double days = std::abs(m_shown->time().daysSince(m_system->epoch()));
             days > Satellite::freshDays && m_system->smallCount() > 0
             && asSatellite(m_system->motionOf(0)))
        overlay.caption(QString("Elements from %1 days away").arg(days, 0, 'f', 0));
    taken.insert(taken.end(), overlay.legendAreas().begin(), overlay.legendAreas().end());
    if (frame.settings[setting::bodiesLabels])
        paintLabels(overlay, frame.projection, m_labels, taken, m_lines);
}

void OrbitPass::paintSeparation(Overlay &overlay, BodyIndex body, BodyIndex centre) const
{
    const BodyState found = m_shown->state(body);
    const double au = glm::distance(found.state.position, m_shown->state(centre).state.position);
    if (!found.hasEnded()) {
        overlay.caption(QString("%1 to %2: %3")
                            .arg(m_system->nameOf(body), m_system->nameOf(centre),
                                 distanceText(au * metresPerAu)));
    }
}

PassKind orbitPass()
{
    return {.order = 30, .needsFp64 = true, .create = makePass<OrbitPass>};
}

} // namespace tellurion
