#include "ui/render/orbits/risk_view.h"

#include "core/orbits/built_in_bodies.h"
#include "core/settings/setting_keys.h"
#include "ui/render/orbits/body_colors.h"
#include "ui/render/overlay.h"
#include "ui/render/renderer.h"

#include <QLocale>

#include <glm/packing.hpp>

namespace tellurion {
namespace {

constexpr QRgb corridorColor = 0xff3b30;

QRgb cloneColor(bool isDark)
{
    return isDark ? 0x7fe9ff : 0x00789e;
}

QString entryText(const Impact &impact)
{
    const Entry &entry = impact.entry;
    const auto angle = [](double degrees, char positive, char negative) {
        return QString("%1° %2")
            .arg(std::abs(degrees), 0, 'f', 3)
            .arg(degrees < 0 ? negative : positive);
    };
    return QString("Clone %1 comes in at %2, %3 km above %4, %5: %6 km/s, %7° down, heading %8°.")
        .arg(impact.clone)
        .arg(entry.time.toClockText() + " UTC")
        .arg(std::lround(entry.heightKm))
        .arg(angle(entry.latitudeDegrees, 'N', 'S'), angle(entry.longitudeDegrees, 'E', 'W'))
        .arg(entry.speedKmPerSecond, 0, 'f', 2)
        .arg(entry.angleDegrees, 0, 'f', 1)
        .arg(entry.headingDegrees, 0, 'f', 1);
}

bool isLookedAt(const CorridorMark &mark, const Stage &stage)
{
    return glm::distance(mark.world, stage.anchor.pose.origin) < 0.1;
}

} // namespace

std::vector<CorridorMark> corridorMarks(const Risk &risk, const Stage &stage,
                                        const Projection &projection)
{
    // Clones are independent, so the first of them are a fair sample of all.
    constexpr std::size_t mostMarks = 5000;
    std::vector<CorridorMark> marks;
    for (const Encounter &encounter : risk.encounters) {
        const std::optional<RotatingBody> body = rotatingBodyNamed(
            builtInName(stage.bodies->system->massive()[encounter.with.massive()].identity));
        if (!body)
            continue;
        const Figure figure = figureOf(*body);
        const Pose pose{bodyFixedToIcrf(*body, stage.time),
                        stage.bodies->positionAu(encounter.with) * metresPerAu};
        const glm::dvec3 eye = pose.toLocal(projection.eye.pose.origin);
        if (figure.equatorialRadiusMetres / glm::length(eye) * projection.focalPixels()
            < leastCorridorPoints * projection.pixelScale)
            continue;
        for (const Impact &impact :
             std::span(encounter.corridor).first(std::min(encounter.corridor.size(), mostMarks))) {
            const glm::dvec3 ground =
                figure.position({impact.entry.longitudeDegrees, impact.entry.latitudeDegrees});
            const glm::dvec3 up(ground.x, ground.y, ground.z / (1 - figure.eccentricitySquared()));
            if (glm::dot(eye - ground, up) > 0)
                marks.push_back({&encounter, &impact, pose.toWorld(ground)});
        }
    }
    return marks;
}

RiskView::RiskView(Renderer &renderer)
    : m_device(renderer.fp64Device()), m_results(renderer.models().results)
{
}

void RiskView::prepare(Frame &frame, std::vector<SharedBuffer *> &buffers)
{
    const bool isFromGround = frame.stage.anchor.isOnGround;
    m_clones = isFromGround ? nullptr : frame.bodies->cloud();
    m_marks.clear();
    if (const QString &failure = frame.bodies->simulation().cloudFailure(); !failure.isEmpty())
        frame.complain(failure);
    if (m_clones && !m_clones->small())
        m_clones = nullptr;
    if (m_clones) {
        if (const std::size_t count = m_clones->small()->count(); count != m_vertexCount) {
            m_vertices = m_device.createBuffer(count * sizeof(BodyVertex));
            m_vertexCount = count;
        }
        buffers.push_back(m_vertices.get());
    }

    const Dataset *risk = shownResultOf(frame.scene, frame.view, "risk");
    const bool showsGround = risk && frame.settings[setting::riskCorridor] && !isFromGround;
    m_answer = showsGround ? m_results.currentAnswer(risk->id) : nullptr;
    // Its bodies are numbered as in the scene's system, which may be newer than the one shown.
    const SimulationInputs &shown = frame.bodies->simulation().inputs();
    if (m_answer
        && (shown.catalogues != frame.scene.catalogues()
            || shown.options != systemOptionsFrom(frame.settings)))
        m_answer.reset();
    if (m_answer && m_answer->result)
        m_marks = corridorMarks(std::any_cast<const Risk &>(m_answer->result->result.detail),
                                frame.stage, frame.projection);
    else if (m_answer && frame.quality == Quality::Final)
        frame.complain(m_answer->failure);
}

void RiskView::compute(const Frame &frame)
{
    if (!m_clones)
        return;
    BodyPalette palette;
    palette.fill(glm::packUnorm4x8(glm::vec4(channelsOf(cloneColor(Screen(frame).isDark)), 0)));
    m_clones->simulation().viewer().place(m_device.queue(), m_clones->shownBodies({}), palette,
                                          frame.projection.eye.pose, m_vertices->forKernels());
}

void RiskView::draw(const Frame &frame, const Screen &screen, bool isDepthNeeded)
{
    if (m_clones) {
        // Brighter than a catalogue's bodies, and as bright at any distance.
        const BodyCloud::Exposure exposure{.brightness = 16, .opacity = 0.8, .focusMetres = 1e18};
        m_cloud.draw(screen, frame.target, m_vertices->glName(), m_vertexCount, exposure,
                     isDepthNeeded);
    }
    m_strokes.begin(screen);
    for (const CorridorMark &mark : m_marks)
        m_strokes.addDot(mark.world, 2.6, {channelsOf(0x30060a), 0.6});
    for (const CorridorMark &mark : m_marks)
        m_strokes.addDot(mark.world, 1.7, {channelsOf(corridorColor), 1});
    for (const CorridorMark &mark : m_marks) {
        if (isLookedAt(mark, frame.stage))
            m_strokes.addRing(mark.world, 9, glm::vec4(1));
    }
    // They lie on the ground that faces the eye, whatever the height of a terrain there.
    glDisable(GL_DEPTH_TEST);
    m_strokes.draw();
    glEnable(GL_DEPTH_TEST);
}

void RiskView::paint(const Frame &frame, Overlay &overlay) const
{
    constexpr qsizetype mostEntries = 7;
    const QLocale english(QLocale::English);
    Overlay::Entries entries;
    if (m_clones) {
        entries.append({cloneColor(Screen(frame).isDark),
                        english.toString(qulonglong(m_vertexCount)) + " clones"});
    }
    const Encounter *last = nullptr;
    for (const CorridorMark &mark : m_marks) {
        if (std::exchange(last, mark.encounter) != mark.encounter && entries.size() < mostEntries) {
            entries.append({corridorColor, QString("%1, %2: %3")
                                               .arg(last->withName, last->time.toDateText(),
                                                    probabilityText(*last))});
        }
    }
    if (last) {
        overlay.caption(
            QString("Monte Carlo with %1 clones. No atmosphere; not an official assessment.")
                .arg(english.toString(qlonglong(
                    std::any_cast<const Risk &>(m_answer->result->result.detail).clones))));
    }
    if (const auto chosen = std::ranges::find_if(
            m_marks, [&](const CorridorMark &mark) { return isLookedAt(mark, frame.stage); });
        chosen != m_marks.end())
        overlay.caption(entryText(*chosen->impact));
    if (!entries.isEmpty()) {
        const SolarSystem &system = frame.bodies->system();
        overlay.key(last ? last->bodyName : system.nameOf(frame.bodies->simulation().cloudBody()),
                    entries);
    }
}

} // namespace tellurion
