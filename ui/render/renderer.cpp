#include "ui/render/renderer.h"

#include "core/base/error.h"
#include "core/orbits/elements.h"
#include "core/orbits/ephemeris.h"
#include "core/stage/layer_style.h"
#include "core/stage/map_camera.h"
#include "ui/render/compositor.h"
#include "ui/render/gl_context.h"
#include "ui/render/map_frame.h"

#include <glm/gtc/quaternion.hpp>

namespace tellurion {
namespace {

/// One eye's share of a picture.
struct EyePass {
    QRect picture; ///< where its whole picture lies in the requested one
    double turnDegrees = 0;
    Compositor::Channels channels = Compositor::Channels::All;
};

std::vector<EyePass> eyePasses(Stereo stereo, QSize size)
{
    constexpr double turn = 0.9;
    const QRect whole({}, size);
    if (stereo == Stereo::Anaglyph)
        return {{whole, -turn, Compositor::Channels::Red},
                {whole, turn, Compositor::Channels::Cyan}};
    const int half = size.width() / 2;
    if (stereo == Stereo::SideBySide && half > 0)
        return {{whole.adjusted(0, 0, -half, 0), -turn},
                {whole.adjusted(size.width() - half, 0, 0, 0), turn}};
    return {{whole}};
}

/// The eye moved to one side about what it looks at, which so lies in the plane of the screen.
Eye turned(const Eye &eye, double degrees)
{
    if (degrees == 0)
        return eye;
    Eye moved = eye;
    moved.pose.rotation =
        glm::mat3_cast(glm::angleAxis(glm::radians(degrees), eye.pose.rotation[1]))
        * eye.pose.rotation;
    moved.pose.origin = eye.lookedAt() + moved.pose.rotation[2] * eye.distanceMetres;
    return moved;
}

QColor backgroundOf(const Settings &settings, const View &view)
{
    if (const std::optional<Rgb> chosen = settings[setting::viewBackground])
        return QRgb(*chosen);
    if (isMap(view))
        return Qt::white;
    return view.showsOrbits() ? QColor(0x04, 0x06, 0x0b) : QColor(0x15, 0x19, 0x21);
}

/// Says where legends go, and paints what they must keep off.
void layOutPage(const Frame &frame, const std::optional<QRectF> &mapRoom, bool isBare,
                Overlay &overlay)
{
    using Legends = Overlay::Legends;
    if (mapRoom && frame.stage.anchor.terrain)
        return paintMapFrame(frame, *mapRoom, overlay);
    // In perspective, the far corners of a picture of terrain are the empty ones.
    overlay.setLegends(isBare               ? Legends::None
                       : frame.stage.bodies ? Legends::BottomRight
                                            : Legends::TopRight);
    if (const std::optional<QString> title = frame.settings[setting::viewTitle]; title && !isBare)
        overlay.title({Overlay::margin - 1, Overlay::margin - 4}, 0.7 * overlay.size().width(),
                      *title);
}

void paintDivider(double share, const QString &name, Overlay &overlay)
{
    const QRectF line(share * overlay.size().width() - 1.5, 0, 3, overlay.size().height());
    overlay.paint(line, [&](QPainter &painter) {
        painter.fillRect(line, overlay.paper());
        painter.fillRect(line.adjusted(1, 0, -1, 0), overlay.ink());
    });
    overlay.text(line.center() - QPointF(6, 0), Qt::AlignRight | Qt::AlignVCenter, name);
}

BodyPlaces placesOf(const std::shared_ptr<const Snapshot> &snapshot)
{
    // A stage must not keep the device's states from being reused. Once they are gone, it has the
    // two-body orbit to go by.
    const auto positionAu = [weak = std::weak_ptr(snapshot), time = snapshot->time(),
                             system = snapshot->simulation().system()](BodyIndex index) {
        if (const auto held = weak.lock())
            return held->state(index).state.position;
        if (index.isMassive())
            return system->ephemeris().state(index.massive(), time).position;
        if (const Motion *motion = system->motionOf(index.small()); motion && motion->covers(time))
            return system->givenAt(index.small(), time).state.position;
        const Start start = system->startOf(index.small());
        return keplerDrift(start.state, system->massive()[0].gm, time.daysSince(start.epoch))
            .position;
    };
    return {snapshot->simulation().system(), snapshot->time(), positionAu};
}

double millisecondsOf(const QElapsedTimer &timer)
{
    return double(timer.nsecsElapsed()) * 1e-6;
}

void resetGlState(const RenderTarget &target, GLuint vertexArray)
{
    target.bindScene();
    glBindVertexArray(vertexArray);
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_GREATER);
    glDepthMask(GL_TRUE);
    glColorMask(true, true, true, true);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    for (const GLenum feature : {GL_BLEND, GL_CULL_FACE, GL_SCISSOR_TEST, GL_DEPTH_CLAMP, GL_DITHER,
                                 GL_POLYGON_OFFSET_FILL, GL_CLIP_DISTANCE0})
        glDisable(feature);
}

} // namespace

Renderer::Renderer(Models &models, SharedDevice::TransferChoice transfer)
    : m_models(models), m_device(std::make_unique<SharedDevice>(models.device(), transfer)),
      m_compositor(std::make_unique<Compositor>()),
      m_noVertices(GlVertexArray::create(glCreateVertexArrays)),
      m_isSoftware(GlContext::isCurrentSoftware())
{
    m_clock.start();
    if (models.orbitDevice() != models.device())
        m_orbitDevice = std::make_unique<SharedDevice>(models.orbitDevice(), transfer);
    m_device->queue().setTimed(true);
    fp64Device().queue().setTimed(true);
    std::vector<PassKind> kinds = allPassKinds();
    std::ranges::sort(kinds, {}, &PassKind::order);
    for (const PassKind &kind : kinds)
        m_passes.push_back({kind.needsFp64 ? &fp64Device() : m_device.get(), kind.create(*this)});
}

Renderer::~Renderer()
{
    glFinish();
}

DrawnView Renderer::render(const Scene &asked, const RenderRequest &request, RenderTarget &target,
                           Task &task)
{
    closeFrame();
    FrameStatistics statistics;
    statistics.view = request.view;
    statistics.viewName = asked.view(request.view).name;
    const double startMs = millisecondsOf(m_clock);
    statistics.startSeconds = startMs / 1000;

    const Settings settings = asked.settingsOf(request.view);
    const std::vector<EyePass> passes = eyePasses(settings[setting::viewStereo], request.size);
    const QSize eyeSize = passes.front().picture.size();
    const QSizeF page = QSizeF(eyeSize) / request.pixelScale;
    const bool isFramed =
        isMap(asked.view(request.view)) && settings[setting::viewOverlays] && !request.isBare;
    const std::optional<QRectF> mapRoom =
        isFramed ? mapRoomOn(page, settings[setting::viewTitle].has_value(), !request.isPanel)
                 : std::nullopt;
    const QSizeF room = mapRoom ? mapRoom->size() : page;
    const Stage stage = stageFor(asked, request, room.width() / room.height(), task);
    if (request.quality == Quality::Final)
        m_models.complete(asked, request.view, stage,
                          room.height() / 2 / std::tan(stage.eye.fieldOfViewRadians / 2), task);
    const Scene scene = m_models.filledIn(asked);
    Clouds clouds;
    const Eye eye = mapRoom ? eyeOfPage(stage.eye, page, *mapRoom) : stage.eye;
    statistics.time = stage.time;
    const QRect tile = request.tile.isNull() ? QRect({}, request.size) : request.tile;
    const QColor background = backgroundOf(settings, scene.view(request.view));
    const auto reduced = [&](QSize size) { return (size * request.resolution).expandedTo({1, 1}); };

    Meanings meanings{
        {{0, "view.background"}, background.name()},
        {{0, "camera.elevation"}, QString::number(stage.anchor.elevationDegrees, 'g', 3)},
        {{0, "camera.distance"}, QString::number(stage.anchor.fitDistanceMetres / 1000, 'g', 4)},
        {{0, "camera.target"}, stage.bodies ? "the Sun" : "the middle"}};
    const int swiped = passes.size() == 1 ? swipedLayerOf(scene, request.view) : 0;
    const double divider = swiped == 0 ? 1 : settings[setting::viewSwipe].value_or(1);
    for (const EyePass &pass : passes) {
        const QRect part = tile & pass.picture;
        if (part.isEmpty())
            continue;
        const QRect inEye = part.translated(-pass.picture.topLeft());
        target.resize(tile.size(), reduced(part.size()));
        const Projection projection{turned(eye, pass.turnDegrees), reduced(pass.picture.size()),
                                    QRect(inEye.topLeft() * request.resolution, target.sceneSize()),
                                    request.pixelScale * request.resolution};
        Frame frame{scene,
                    request.view,
                    settings,
                    stage,
                    projection,
                    request.quality,
                    background,
                    target,
                    task,
                    statistics,
                    stage.bodies ? m_models.orbits.shown() : nullptr,
                    request.isStrict()};
        if (swiped != 0) {
            m_drawStartMs = millisecondsOf(m_clock) - startMs;
            drawBelowSwipe(frame, swiped, request);
        }
        computePasses(frame);
        if (m_timer.isEmpty())
            m_drawStartMs = millisecondsOf(m_clock) - startMs;
        drawPasses(frame, request.isTransparent);
        // The scene is drawn while the overlay is painted.
        glFlush();

        Overlay &overlay = m_compositor->overlay();
        overlay.begin(pass.picture.size(), inEye, request.pixelScale, background, request.page);
        overlay.setPanel(request.isPanel);
        if (settings[setting::viewOverlays]) {
            layOutPage(frame, mapRoom, request.isBare, overlay);
            paintPasses(frame, overlay);
            if (swiped != 0)
                paintDivider(divider, scene.dataset(swiped)->name, overlay);
        }
        overlay.end();
        meanings.insert(frame.meanings);
        clouds = frame.clouds;
        resetGlState(target, m_noVertices);
        m_compositor->compose(
            target, part.translated(-tile.topLeft()), pass.channels,
            std::clamp(qRound(divider * request.size.width()) - part.x(), 0, part.width()), true);
        m_timer.lap("overlay");
    }
    m_isSoftware ? glFinish() : glFlush();
    checkGl("drawing a frame");
    statistics.totalMs = millisecondsOf(m_clock) - startMs;
    m_openFrame = std::move(statistics);
    return {stage,
            {eye, eyeSize, {{}, eyeSize}, request.pixelScale},
            meanings,
            m_compositor->overlay().colorBars(),
            m_compositor->overlay().kept(),
            clouds};
}

void Renderer::drawBelowSwipe(const Frame &whole, int swiped, const RenderRequest &request)
{
    Frame frame = whole;
    frame.swipedAway = swiped;
    computePasses(frame);
    drawPasses(frame, request.isTransparent);
    const QSize size = frame.target.outputSize();
    m_compositor->compose(frame.target, {{}, size}, Compositor::Channels::All, size.width(), false);
    m_timer.lap("swipe");
}

Stage Renderer::stageFor(const Scene &scene, const RenderRequest &request, double aspect,
                         Task &task)
{
    StageRequest wanted{.view = request.view,
                        .aspect = aspect,
                        .time = scene.clock.now,
                        .isStrict = request.isStrict()};
    const bool showsOrbits = scene.view(request.view).showsOrbits();
    m_models.almanac.collect(task);
    if (request.quality != Quality::Final) {
        // Nearly always enough for a line to keep up with the pointer.
        m_models.marks.collectWithin(std::chrono::milliseconds(2), task);
        wanted.probe = m_models.ground;
    }
    if (showsOrbits) {
        using Pace = OrbitModel::Pace;
        const Pace livePace = scene.clock.isPlaying ? Pace::Running : Pace::Paused;
        m_models.orbits.follow(SimulationInputs::of(scene), scene.clock.now,
                               request.quality == Quality::Final ? Pace::Exact : livePace, task);
        if (m_models.orbits.shown())
            wanted.bodies = placesOf(m_models.orbits.shown());
    }
    if (!showsOrbits && scene.settings[setting::sunMode] == SunMode::Date) {
        wanted.almanac = &m_models.almanac.ephemeris();
        if (request.quality == Quality::Final) {
            wanted.almanac->requireServed(scene.clock.now);
            wanted.almanac->prepare(scene.clock.now, task);
        }
        wanted.time = m_models.almanac.nearestReady(scene.clock.now);
    }

    Stage stage;
    try {
        stage = setStage(scene, wanted);
    } catch (const Error &error) {
        if (request.isStrict())
            throw;
        // The window goes on drawing when the camera's target has been hidden or closed.
        task.warn(error.message());
        Scene recentred = scene;
        recentred.view(request.view).camera = {};
        recentred.view(request.view).flight.reset();
        stage = setStage(recentred, wanted);
    }
    for (const QString &warning : stage.warnings)
        task.warn(warning);
    return stage;
}

void Renderer::computePasses(Frame &frame)
{
    std::map<SharedDevice *, std::vector<SharedBuffer *>> buffers;
    for (const Entry &pass : m_passes)
        pass.renderer->prepare(frame, buffers[pass.device]);
    for (const auto &entry : buffers) {
        SharedDevice &device = *entry.first;
        const double startMs = millisecondsOf(m_clock);
        double kernelsMs = 0;
        frame.statistics.hostBytes += device.acquire(entry.second, [&] {
            const double kernelsStartMs = millisecondsOf(m_clock);
            for (const Entry &pass : m_passes) {
                if (pass.device == &device)
                    pass.renderer->compute(frame);
            }
            for (const KernelTime &time : device.queue().takeTimes())
                frame.statistics.kernels.push_back(time);
            kernelsMs = millisecondsOf(m_clock) - kernelsStartMs;
        });
        frame.statistics.transferMs += millisecondsOf(m_clock) - startMs - kernelsMs;
    }
}

void Renderer::drawPasses(Frame &frame, bool isTransparent)
{
    m_timer.start();
    resetGlState(frame.target, m_noVertices);
    const QColor clear = isTransparent ? QColor(0, 0, 0, 0) : frame.background;
    glClearColor(clear.redF(), clear.greenF(), clear.blueF(), clear.alphaF());
    glClearDepth(0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    frame.target.clearGroundDepth(!frame.stage.terrains.empty());
    m_timer.lap("clear");
    for (const auto step : {&RenderPass::drawBackdrop, &RenderPass::draw}) {
        for (const Entry &pass : m_passes) {
            std::invoke(step, pass.renderer, frame);
            resetGlState(frame.target, m_noVertices);
        }
    }
}

void Renderer::paintPasses(Frame &frame, Overlay &overlay)
{
    const Stage &stage = frame.stage;
    if (stage.bodies || (!stage.terrains.empty() && stage.terrains.back().isSunByDate))
        overlay.caption(stage.time.toUtcText().replace('T', "  ").replace('Z', " UTC"));
    for (const Entry &pass : m_passes)
        pass.renderer->paint(frame, overlay);
}

void Renderer::closeFrame()
{
    // A frame that failed leaves laps too.
    const std::vector<KernelTime> passes = summedByKernel(m_timer.take());
    if (!m_openFrame)
        return;
    FrameStatistics statistics = *std::exchange(m_openFrame, std::nullopt);
    statistics.passes = passes;
    for (const KernelTime &pass : passes)
        statistics.drawMs += pass.milliseconds;
    statistics.totalMs = std::max(statistics.totalMs, m_drawStartMs + statistics.drawMs);
    for (const Entry &pass : m_passes)
        pass.renderer->count(statistics);
    m_statistics.push_back(std::move(statistics));
}

std::vector<FrameStatistics> Renderer::takeStatistics()
{
    closeFrame();
    return std::exchange(m_statistics, {});
}

bool Renderer::isBusy() const
{
    return m_models.isBusy() || std::ranges::any_of(m_passes, [](const Entry &pass) {
               return pass.renderer->isBusy();
           });
}

} // namespace tellurion
