#include "ui/views/scene_view.h"

#include "core/base/error.h"
#include "core/stage/camera.h"
#include "ui/render/gl_context.h"
#include "ui/workspace/jobs.h"
#include "ui/workspace/window_words.h"

namespace tellurion {
namespace {

/// A software renderer lowers its quality while moving if a frame takes longer.
constexpr double frameBudgetMs = 45;

bool drawsInSoftware(const Workspace &workspace)
{
    workspace.enterRenderer();
    return GlContext::isCurrentSoftware();
}

} // namespace

SceneView::SceneView(Workspace &workspace, int view)
    : m_workspace(workspace), m_view(view), m_isSoftware(drawsInSoftware(workspace)),
      m_moving(*this, 300, [this] { drawAtRest(); })
{
    setObjectName(workspace.scene().view(view).name + "View");
    setMinimumSize(160, 120);
    setFocusPolicy(Qt::WheelFocus);
    setMouseTracking(true);
    connect(&workspace, &Workspace::redrawNeeded, this, [this](std::optional<int> which) {
        const Scene &scene = m_workspace.scene();
        if (scene.hasView(m_view)
            && (which.value_or(m_view) == m_view
                || (which == everyOrbitView && scene.view(m_view).showsOrbits())))
            requestFrame();
    });
    // Until a frame has been timed, it is taken to be slow.
    m_fullFrameMs = m_isSoftware ? 2 * frameBudgetMs : 0;
}

SceneView::~SceneView()
{
    m_workspace.enterRenderer();
    glDeleteSync(m_drawn);
    m_target.reset();
}

void SceneView::requestFrame()
{
    m_isStale = true;
    if (m_fullFrameMs > frameBudgetMs)
        m_moving.start();
    update();
}

void SceneView::drawAtRest()
{
    // A full frame holds up the window, and would take the cores from a file that is loading.
    if (m_isDraft && m_workspace.jobs().isBusy())
        return m_moving.start();
    m_isStale = m_isStale || m_isDraft;
    if (m_isStale)
        update();
}

void SceneView::resizeGL(int, int)
{
    requestFrame();
}

void SceneView::paintGL()
{
    if (std::exchange(m_isStale, false) && m_workspace.scene().hasView(m_view)) {
        drawFrame();
        makeCurrent();
    }
    copyToScreen();
}

RenderRequest SceneView::nextRequest() const
{
    const bool isDraft = m_moving.isActive() && m_fullFrameMs > frameBudgetMs;
    return {.view = m_view,
            .size = size() * devicePixelRatioF(),
            .pixelScale = devicePixelRatioF(),
            .quality = isDraft ? Quality::Draft : Quality::Live,
            .resolution = isDraft ? m_draftResolution : 1};
}

void SceneView::drawFrame()
{
    Renderer &renderer = m_workspace.enterRenderer();
    const RenderRequest request = nextRequest();
    QElapsedTimer timer;
    timer.start();
    Task task;
    std::optional<Error> failure;
    try {
        const auto drawn = std::make_shared<const DrawnView>(
            renderer.render(m_workspace.scene(), request, *m_target, task));
        afterPainting([this, drawn, drawer = &renderer.models()] {
            if (drawer == &m_workspace.models())
                m_workspace.setDrawnView(m_view, drawn);
        });
    } catch (const Error &error) {
        failure = error;
    }
    if (!failure && m_workspace.scene().view(m_view).showsOrbits())
        failure = m_workspace.models().orbits.failure();
    if (failure && !m_problems.contains(failure->message()))
        afterPainting([this, error = *failure] { m_workspace.reportFailure(error); });
    for (const QString &warning : task.warnings())
        report(Notice::Kind::Warning, warning);
    if (!failure && !m_problems.value(m_problems.size() - 1).isEmpty())
        afterPainting([this, text = inWindowWords(m_problems.back())] {
            Q_EMIT m_workspace.retracted(text);
        });
    m_problems = task.warnings() << (failure ? failure->message() : QString());

    glDeleteSync(m_drawn);
    m_drawn = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    learnFrom(request, double(timer.nsecsElapsed()) * 1e-6);
}

void SceneView::learnFrom(const RenderRequest &request, double milliseconds)
{
    const bool isDraft = request.quality == Quality::Draft;
    if (!isDraft) {
        // One slow frame on a graphics card is a shader being built, or a buffer growing.
        const double before = std::exchange(m_lastFullFrameMs, milliseconds);
        m_fullFrameMs = m_isSoftware ? milliseconds : std::min(milliseconds, before);
    } else if (milliseconds > frameBudgetMs) {
        // Fewer pixels save much on terrain, and little on a cloud of bodies.
        const std::shared_ptr<const DrawnView> &drawn = m_workspace.drawn(m_view);
        const double lowest = drawn && drawn->stage.anchor.terrain ? 0.4 : 0.8;
        m_draftResolution = std::max(lowest, m_draftResolution - 0.1);
    } else if (milliseconds < frameBudgetMs / 2) {
        m_draftResolution = std::min(1.0, m_draftResolution + 0.1);
    }
    if (isDraft)
        m_moving.start();
    if (std::exchange(m_isDraft, isDraft) != isDraft)
        afterPainting([this] { Q_EMIT draftChanged(); });
}

void SceneView::report(Notice::Kind kind, const QString &text)
{
    if (!m_problems.contains(text))
        afterPainting([=, this] { m_workspace.notify({kind, text}); });
}

void SceneView::afterPainting(const std::function<void()> &call)
{
    QMetaObject::invokeMethod(this, call, Qt::QueuedConnection);
}

void SceneView::copyToScreen()
{
    if (m_target->outputTexture() == 0)
        return;
    glWaitSync(m_drawn, 0, GL_TIMEOUT_IGNORED);
    // Contexts share textures but not framebuffers, and this one changes when the widget moves.
    const GlFramebuffer source = createGlFramebuffer();
    glNamedFramebufferTexture(source, GL_COLOR_ATTACHMENT0, m_target->outputTexture(), 0);
    const QSize from = m_target->outputSize();
    const QSize to = size() * devicePixelRatioF();
    glBlitNamedFramebuffer(source, defaultFramebufferObject(), 0, 0, from.width(), from.height(), 0,
                           0, to.width(), to.height(), GL_COLOR_BUFFER_BIT, GL_NEAREST);
    if (const GLenum status = glGetError(); status != GL_NO_ERROR)
        report(Notice::Kind::Failure,
               QString("OpenGL error 0x%1 while showing a frame.").arg(status, 0, 16));
}

Pointer SceneView::pointerAt(QPointF position) const
{
    Pointer pointer{m_view, position, m_workspace.drawn(m_view), {}, {}};
    if (!pointer.drawn)
        return pointer;
    const Projection &projection = pointer.drawn->projection;
    const QSizeF picture = QSizeF(projection.pictureSize) / projection.pixelScale;
    // Side by side, either eye's picture answers.
    if (position.x() >= picture.width() && picture.width() < width() - 1)
        pointer.position.rx() -= picture.width();
    m_workspace.enterRenderer();
    const float depth = m_target->depthAt(
        {pointer.position.x() / picture.width(), pointer.position.y() / picture.height()});
    if (depth <= 0)
        return pointer;
    pointer.world = projection.eye.pose.origin
                    + projection.rayThrough(pointer.position) * (projection.nearMetres() / depth);
    if (const std::optional<std::size_t> index =
            terrainUnder(pointer.drawn->stage, *pointer.world)) {
        const PlacedTerrain &placed = pointer.drawn->stage.terrains[*index];
        pointer.ground = {placed.dataset, placed.locate(*pointer.world).map};
    }
    return pointer;
}

} // namespace tellurion
