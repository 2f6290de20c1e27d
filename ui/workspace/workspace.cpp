#include "ui/workspace/workspace.h"

#include "backends/device_list.h"
#include "core/base/error.h"
#include "core/orbits/solar_system.h"
#include "ui/render/gl_context.h"
#include "ui/workspace/jobs.h"
#include "ui/workspace/window_words.h"

#include <QScopeGuard>

namespace tellurion {
namespace {

/// The views that depend on the date, or none if all do.
std::optional<int> viewsWithDate(const Scene &scene)
{
    return scene.settings[setting::sunMode] == SunMode::Date || !scene.stepDates().empty()
               ? std::nullopt
               : std::optional<int>(everyOrbitView);
}

} // namespace

Workspace::Workspace(const QString &device, SharedDevice::TransferChoice transfer,
                     const QString &orbitDevice, DeviceOpener open)
    : m_history(m_scene, [this](Scene scene) { setModified(true), takeScene(std::move(scene)); }),
      m_openDevice(open), m_transfer(transfer),
      m_context(GlContext::create(GlContext::Kind::Display)), m_jobs(std::make_unique<Jobs>()),
      m_measuring(*this, 200, [this] {
          attempt([this] { Q_EMIT framesMeasured(enterRenderer().takeStatistics()); });
      })
{
    m_glDescription = GlContext::describeCurrent();
    useDevice(device, transfer, orbitDevice);
    connect(m_jobs.get(), &Jobs::warned, this, [this](const QString &text) {
        notify({Notice::Kind::Warning, text});
    });
    connect(m_jobs.get(), &Jobs::failed, this, &Workspace::reportFailure);
    m_ticker.setTimerType(Qt::PreciseTimer);
    m_ticker.setInterval(GlContext::isCurrentSoftware() ? 33 : 8);
    connect(&m_ticker, &QTimer::timeout, this, &Workspace::tick);
}

Workspace::~Workspace()
{
    m_jobs.reset();
    m_context->makeCurrent();
    m_renderer.reset();
    m_drawnViews = {};
    m_models.reset();
}

QString Workspace::tryEdit(const QString &label, const Change &change, const QString &dragKey)
{
    Scene changed = m_scene;
    try {
        change(changed);
    } catch (const Error &error) {
        return error.message();
    }
    if (!m_refusal.isEmpty())
        Q_EMIT retracted(inWindowWords(std::exchange(m_refusal, {})));
    if (changed == m_scene)
        return {};
    std::swap(changed, m_scene);
    m_history.record(label, std::move(changed), dragKey);
    setModified(true);
    takeScene(m_scene);
    return {};
}

bool Workspace::edit(const QString &label, const Change &change, const QString &dragKey)
{
    const QString refusal = tryEdit(label, change, dragKey);
    if (!refusal.isEmpty())
        notify({Notice::Kind::Failure, m_refusal = refusal});
    return refusal.isEmpty();
}

bool Workspace::set(const QString &key, const QString &value, std::optional<int> view)
{
    return edit(QString("Set ") + settingSpec(key).label,
                [&](Scene &scene) { scene.set(view.value_or(m_activeView), key, value); });
}

int Workspace::addResult(const QString &operation, const Arguments &arguments)
{
    int id = 0;
    edit(findOperation(operation)->declaration.label, [&](Scene &scene) {
        id = addRecipe(scene, operation, m_activeView, m_selectedDataset, arguments);
    });
    selectDataset(m_freshResult = id);
    return id;
}

void Workspace::takeScene(Scene scene)
{
    m_scene = std::move(scene);
    m_drawnViews.removeIf([&](const auto &entry) {
        return !m_scene.hasView(entry.key()) || !m_scene.view(entry.key()).isOpen;
    });
    const int lastActive = m_activeView;
    const int lastSelected = m_selectedDataset;
    View &active = *std::ranges::min_element(m_scene.views, {}, [&](const View &view) {
        return std::pair(!view.isOpen, view.id != lastActive);
    });
    active.isOpen = true;
    m_activeView = active.id;
    if (!m_scene.dataset(m_selectedDataset))
        m_selectedDataset = 0;
    announceChange({});
    if (m_activeView != lastActive)
        Q_EMIT activeViewChanged();
    if (m_selectedDataset != lastSelected)
        Q_EMIT selectionChanged();
}

void Workspace::moveCamera(int view, const std::function<void(Camera &)> &move)
{
    Camera &camera = m_scene.view(view).camera;
    m_scene.view(view).flight.reset();
    move(camera);
    camera = camera.clamped();
    m_scene.followCamera(view);
    announceChange(m_scene.view(view).isLinked ? std::nullopt : std::optional(view));
}

void Workspace::setClock(const Clock &clock)
{
    m_scene.clock = clock;
    announceChange(viewsWithDate(m_scene));
}

void Workspace::flyTo(int view, const Camera &camera)
{
    View &flown = m_scene.view(view);
    flown.flight = Flight{std::exchange(flown.camera, camera.clamped()), 0};
    const double zoomSteps = std::abs(std::log(flown.camera.zoom / flown.flight->from.zoom));
    m_scene.followCamera(view);
    for (const View &other : m_scene.views) {
        if (other.id == view || (other.isLinked && flown.isLinked))
            m_flights[other.id] = {0, 1 / (0.7 + 0.25 * zoomSteps)};
    }
    announceChange(view);
}

void Workspace::showFrameOf(const Scene &frame, int view)
{
    m_scene.clock = {frame.clock.now, m_scene.clock.daysPerSecond};
    m_scene.view(view).camera = frame.view(view).camera;
    m_scene.view(view).flight = frame.view(view).flight;
    m_scene.followCamera(view);
    m_flights.clear();
    announceChange({});
}

void Workspace::reveal(int dataset, const QString &key)
{
    selectDataset(dataset);
    Q_EMIT revealAsked(key);
}

void Workspace::runWithRenderer(const QString &label,
                                const std::function<void(Renderer &, Task &)> &work,
                                std::function<void()> done, Jobs::Loss loss)
{
    runWithGl(
        label, [=, make = rendererMaker()](Task &task) { work(*make(task), task); },
        std::move(done), loss);
}

void Workspace::replaceScene(Scene scene)
{
    Task unheard;
    m_models->results.follow({}, {}, unheard);
    m_history.clear();
    m_drawnViews = {};
    m_selectedDataset = -1;
    takeScene(std::move(scene));
    Q_EMIT sceneReplaced();
}

void Workspace::showStep(int dataset, int step, Data data)
{
    const auto found = std::ranges::find(m_scene.datasets, dataset, &Dataset::id);
    found->step = step;
    found->data = std::move(data);
    const bool wasModified = m_isModified;
    announceChange({});
    setModified(wasModified);
}

void Workspace::setDrawnView(int view, std::shared_ptr<const DrawnView> drawn)
{
    if (!m_scene.hasView(view))
        return;
    m_drawnViews[view] = drawn;
    m_measuring.startIfIdle();
    Q_EMIT frameDrawn(view, drawn);
}

void Workspace::announceChange(std::optional<int> view)
{
    updateTicker();
    followScene();
    Q_EMIT sceneChanged();
    Q_EMIT redrawNeeded(view);
}

void Workspace::setModified(bool modified)
{
    if (std::exchange(m_isModified, modified) != modified)
        Q_EMIT modifiedChanged();
}

void Workspace::setActiveView(int view)
{
    if (!m_scene.view(view).isOpen) {
        if (std::ranges::count(m_scene.views, true, &View::isOpen) >= mostOpenViews)
            m_scene.view(m_activeView).isOpen = false;
        m_scene.view(view).isOpen = true;
        announceChange(view);
    }
    if (std::exchange(m_activeView, view) != view)
        Q_EMIT activeViewChanged();
}

Renderer &Workspace::enterRenderer() const
{
    m_context->makeCurrent();
    return *m_renderer;
}

void Workspace::notify(Notice notice)
{
    notice.text = inWindowWords(notice.text);
    Q_EMIT noticed(notice);
}

void Workspace::attempt(const std::function<void()> &work)
{
    try {
        work();
    } catch (const Error &error) {
        reportFailure(error);
    }
}

void Workspace::reportFailure(const Error &error)
{
    Notice notice{Notice::Kind::Failure, error.message()};
    if (error.isOfDevice()
        && (device().device().info().id != "cpu" || m_models->orbitDevice()->info().id != "cpu")) {
        notice.actionLabel = "Use the CPU";
        notice.action = [this] { switchDevice("cpu", m_transfer); };
    }
    notify(notice);
}

void Workspace::selectDataset(int id)
{
    if (std::exchange(m_selectedDataset, id) == id)
        return;
    followScene();
    Q_EMIT selectionChanged();
}

bool Workspace::isBusy() const
{
    return m_jobs->isBusy() || m_renderer->isBusy();
}

std::optional<Workspace::Activity> Workspace::activity()
{
    if (std::optional<Activity> job = m_jobs->newest())
        return job;
    if (const std::optional<Task::Progress> jump = m_models->orbits.longJump()) {
        const auto shown = m_models->orbits.shown();
        const Clock back{shown ? shown->time() : m_scene.clock.now, m_scene.clock.daysPerSecond};
        return Activity{shown ? "Going to " + m_scene.clock.now.toDateText()
                              : "Preparing the solar system",
                        *jump, [this, back] { setClock(back); }};
    }
    for (const Dataset &dataset : m_scene.datasets) {
        if (const std::optional<Task::Progress> progress = m_models->results.progress(dataset.id))
            return Activity{"Computing " + dataset.name, *progress,
                            [this, id = dataset.id] { m_models->results.cancel(id); }};
    }
    return {};
}

void Workspace::followScene()
{
    Task task;
    m_models->follow(m_scene, task, m_selectedDataset);
    for (const QString &warning : std::exchange(m_resultWarnings, m_models->results.warnings())) {
        if (!m_resultWarnings.contains(warning))
            Q_EMIT retracted(inWindowWords(warning));
    }
    for (const QString &warning : task.warnings())
        notify({Notice::Kind::Warning, warning});
}

void Workspace::useDevice(const QString &device, SharedDevice::TransferChoice transfer,
                          const QString &orbitDevice)
{
    // Queued, so that a window that is still being made hears of it too.
    Task task({{}, [=, this](const QString &text) {
                   m_inbox.post([=, this] { notify({Notice::Kind::Warning, text}); });
               }});
    m_context->makeCurrent();
    const std::shared_ptr<Device> opened =
        m_opened.contains(device) ? m_opened[device] : m_openDevice(device, Precision::Any, task);
    std::shared_ptr<Device> forOrbits;
    if (orbitDevice != "auto")
        forOrbits = orbitDevice == opened->info().id
                        ? opened
                        : m_openDevice(orbitDevice, Precision::Fp64, task);
    auto models = std::make_unique<Models>(opened, forOrbits, [=, this](std::optional<int> view) {
        m_inbox.post([=, this] {
            followScene();
            Q_EMIT resultsChanged();
            Q_EMIT redrawNeeded(view);
        });
    });
    auto renderer = std::make_unique<Renderer>(*models, transfer);
    renderer->device().warnOfFallback(task);
    m_opened[opened->info().id] = opened;

    m_drawnViews = {};
    m_context->makeCurrent();
    m_renderer = std::move(renderer);
    m_models = std::move(models);
    m_transfer = transfer;
    m_orbitDevice = orbitDevice;
}

bool Workspace::switchDevice(const QString &device, SharedDevice::TransferChoice transfer,
                             const QString &orbitDevice)
{
    try {
        useDevice(device, transfer, orbitDevice);
    } catch (const Error &error) {
        notify({Notice::Kind::Failure, error.message()});
        return false;
    }
    followScene();
    Q_EMIT rendererChanged();
    Q_EMIT redrawNeeded({});
    return true;
}

std::function<std::unique_ptr<StandaloneRenderer>(Task &)> Workspace::rendererMaker() const
{
    return [open = m_openDevice, id = device().device().info().id, transfer = m_transfer,
            orbits = m_orbitDevice, known = m_models->results.portableAnswers()](Task &task) {
        auto renderer = std::make_unique<StandaloneRenderer>(
            open(id, Precision::Any, task), transfer,
            orbits == "auto" ? nullptr : open(orbits, Precision::Fp64, task));
        renderer->models().results.know(known);
        return renderer;
    };
}

void Workspace::run(const QString &label, std::function<void(Task &)> work,
                    std::function<void()> done, Jobs::Loss loss)
{
    m_jobs->start(label, std::move(work), std::move(done), loss);
}

void Workspace::runWithGl(const QString &label, std::function<void(Task &)> work,
                          std::function<void()> done, Jobs::Loss loss)
{
    const std::shared_ptr<GlContext> context = GlContext::create(GlContext::Kind::Display);
    context->release();
    const auto withContext = [context, work = std::move(work)](Task &task) {
        context->makeCurrent();
        const auto release = qScopeGuard([&] { context->release(); });
        work(task);
    };
    run(label, withContext, std::move(done), loss);
}

void Workspace::setTool(ViewTool *tool)
{
    if (std::exchange(m_tool, tool) != tool)
        Q_EMIT toolChanged();
}

void Workspace::tick()
{
    const double seconds = double(m_sinceTick.nsecsElapsed()) * 1e-9;
    m_sinceTick.start();
    for (View &view : m_scene.views) {
        std::optional<Flight> &flight = view.flight;
        if (!flight || !m_flights.contains(view.id))
            continue;
        auto &[done, perSecond] = m_flights[view.id];
        done += perSecond * seconds;
        flight->fraction = glm::smoothstep(0.0, 1.0, done);
        if (done >= 1 || perSecond == 0)
            flight.reset();
        Q_EMIT redrawNeeded(view.id);
    }
    if (Clock clock = m_scene.clock; clock.isPlaying) {
        // After a stall the clock goes on from where it was, and does not leap.
        clock.now = clock.now.plusDays(clock.daysPerSecond * std::min(seconds, 0.25));
        if (const std::vector<Time> steps = m_scene.stepDates(); !steps.empty()) {
            const Time end = clock.daysPerSecond > 0 ? steps.back() : steps.front();
            if (m_scene.clock.now.daysSince(end) * clock.now.daysSince(end) < 0)
                return pauseAt(end);
        }
        const std::shared_ptr<const DrawnView> orbits = drawn(orbitView());
        if (orbits && orbits->stage.bodies
            && !orbits->stage.bodies->system->ephemeris().serves(clock.now))
            return pauseAt(m_scene.clock.now);
        m_scene.clock = clock;
        followScene();
        Q_EMIT clockTicked();
        Q_EMIT redrawNeeded(viewsWithDate(m_scene));
    }
    updateTicker();
}

void Workspace::updateTicker()
{
    const bool moves = m_scene.clock.isPlaying
                       || std::any_of(m_scene.views.begin(), m_scene.views.end(),
                                      [](const View &view) { return view.flight.has_value(); });
    if (!moves) {
        m_ticker.stop();
    } else if (!m_ticker.isActive()) {
        m_sinceTick.start();
        m_ticker.start();
    }
}

} // namespace tellurion
