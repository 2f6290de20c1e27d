#pragma once

#include "backends/device_list.h"
#include "core/base/task.h"
#include "core/session/session.h"
#include "ui/workspace/delay.h"
#include "ui/workspace/history.h"
#include "ui/workspace/inbox.h"
#include "ui/workspace/jobs.h"
#include "ui/workspace/pointer.h"

#include <QObject>
#include <QTimer>

namespace tellurion {

class GlContext;

/// While it is the workspace's tool, it gets the left button in place of the camera.
class ViewTool {
public:
    virtual ~ViewTool() = default;
    virtual void press(const Pointer &pointer) = 0;
    virtual void drag(const Pointer &pointer) = 0;
    virtual void release(const Pointer &pointer) = 0;
};

/// A line for the window's message bar. Always plain text.
struct Notice {
    enum class Kind { Done, Warning, Failure };

    Kind kind = Kind::Failure;
    QString text;
    QString actionLabel = {}; ///< of a button beside it
    std::function<void()> action = {};
};

/// What lies behind one window: the scene, its models, the renderer and the other jobs. Panels show
/// it, change it and keep no state of their own. GUI thread only.
class Workspace : public QObject {
    Q_OBJECT

public:
    /// Throws Error if there is no OpenGL 4.5, or a named device cannot run.
    explicit Workspace(const QString &device = "auto",
                       SharedDevice::TransferChoice transfer = SharedDevice::TransferChoice::Auto,
                       const QString &orbitDevice = "auto", DeviceOpener open = openDevice);
    ~Workspace() override;

    const Scene &scene() const { return m_scene; }
    using Change = std::function<void(Scene &)>;
    /// Changes the scene in one step that can be undone, marks it as modified and redraws. Edits
    /// with the same `dragKey` are one step. If `change` throws Error, the scene stays as it was,
    /// the message is shown, and the result is false.
    bool edit(const QString &label, const Change &change, const QString &dragKey = {});
    /// The same, but it returns the message, for a form to show. Empty if there is none.
    QString tryEdit(const QString &label, const Change &change, const QString &dragKey = {});
    /// The same for one setting, on the active view unless another is given.
    bool set(const QString &key, const QString &value, std::optional<int> view = {});
    /// Adds a result of an operation, and selects it. Returns its id.
    int addResult(const QString &operation, const Arguments &arguments = {});
    /// True once for the result that was added last.
    bool takeFreshResult(int id)
    {
        return id == m_freshResult && std::exchange(m_freshResult, 0) != 0;
    }
    History &history() { return m_history; }
    /// Changes one view's camera, and redraws only that. Like setClock, it is no modification.
    void moveCamera(int view, const std::function<void(Camera &)> &move);
    void setClock(const Clock &clock);
    /// Stops the clock at a date, and keeps its speed.
    void pauseAt(Time time) { setClock({time, m_scene.clock.daysPerSecond, false}); }
    /// Moves smoothly to another camera.
    void flyTo(int view, const Camera &camera);
    /// Takes a view's camera and the date from a frame of a film. It is no modification.
    void showFrameOf(const Scene &frame, int view);
    /// Nothing before it can be undone.
    void replaceScene(Scene scene);
    /// Gives a dataset another step of its time axis. It is no modification.
    void showStep(int dataset, int step, Data data);
    /// What a view last showed; null before its first frame.
    std::shared_ptr<const DrawnView> drawn(int view) const { return m_drawnViews.value(view); }
    void setDrawnView(int view, std::shared_ptr<const DrawnView> drawn);

    bool isModified() const { return m_isModified; }
    void setModified(bool modified);

    /// The view that was last used.
    int activeView() const { return m_activeView; }
    /// Opens it too.
    void setActiveView(int view);
    /// The active view if it has the orbits, and else the first that has.
    int orbitView() const { return m_scene.viewOf(ViewKind::Orbits, m_activeView).id; }
    static constexpr int mostOpenViews = 4;

    /// The dataset that the inspector shows; 0 for the active view.
    int selectedDataset() const { return m_selectedDataset; }
    void selectDataset(int id);
    /// Also brings one of its settings into sight, and gives it the focus.
    void reveal(int dataset, const QString &key);

    /// Do not keep these: a switch of device replaces them.
    const Models &models() const { return *m_models; }
    template<std::derived_from<Model> M>
    const M &model() const
    {
        return m_models->get<M>();
    }
    const SharedDevice &device() const { return m_renderer->device(); }
    /// For views alone: makes the renderer's GL context current.
    Renderer &enterRenderer() const;
    /// The renderer and version of that context.
    const QString &glDescription() const { return m_glDescription; }
    bool isBusy() const;

    /// The newest work that the user may wait for: a job, or a model's.
    using Activity = Jobs::Activity;
    std::optional<Activity> activity();
    /// Keeps the scene. If the device cannot run, says why and keeps the old one.
    bool switchDevice(const QString &device, SharedDevice::TransferChoice transfer,
                      const QString &orbitDevice = "auto");
    /// "auto" is the same device, or the CPU if that has no fp64.
    const QString &orbitDeviceChoice() const { return m_orbitDevice; }
    SharedDevice::TransferChoice transferChoice() const { return m_transfer; }
    /// Makes, on any thread and for its current GL context, a renderer on the same devices.
    std::function<std::unique_ptr<StandaloneRenderer>(Task &)> rendererMaker() const;

    /// Runs `work` on another thread, with its label, progress and a cancel button in the status
    /// bar. Its warnings and its Error are shown. If it ends well, `done` runs on the GUI thread.
    /// A newer job with the same label cancels an older one, whose result is dropped.
    void run(const QString &label, std::function<void(Task &)> work,
             std::function<void()> done = {}, Jobs::Loss loss = Jobs::Loss::None);
    /// The same, and `done` is given what `work` has returned.
    template<typename Work, typename Done>
    void compute(const QString &label, Work work, Done done)
    {
        const auto result = std::make_shared<std::invoke_result_t<Work, Task &>>();
        run(
            label, [=](Task &task) { *result = work(task); }, [=] { done(*result); });
    }
    /// As run(), with a GL context of its own current during `work`.
    void runWithGl(const QString &label, std::function<void(Task &)> work,
                   std::function<void()> done = {}, Jobs::Loss loss = Jobs::Loss::None);
    /// The same, with a renderer of its own on the same devices, so that the window never waits.
    void runWithRenderer(const QString &label, const std::function<void(Renderer &, Task &)> &work,
                         std::function<void()> done = {}, Jobs::Loss loss = Jobs::Loss::None);
    Jobs &jobs() const { return *m_jobs; }
    /// Parameters that its text mentions become the names of controls.
    void notify(Notice notice);
    /// Runs work that uses a device from an event's handler. If that fails, the scene stays, and
    /// the message offers another device.
    void attempt(const std::function<void()> &work);
    void reportFailure(const Error &error);

    Session session() const { return {m_scene, m_activeView}; }

    /// Null gives the button back to the camera, as Escape does. The caller owns the tool.
    void setTool(ViewTool *tool);
    ViewTool *tool() const { return m_tool; }

Q_SIGNALS:
    /// After an edit, a drag of the camera included. Not while the clock merely runs.
    void sceneChanged();
    /// The running clock has moved on.
    void clockTicked();
    /// Another scene has taken its place.
    void sceneReplaced();
    /// One view, everyOrbitView, or all, would now look different.
    void redrawNeeded(std::optional<int> view);
    void frameDrawn(int view, const std::shared_ptr<const tellurion::DrawnView> &drawn);
    void framesMeasured(const std::vector<tellurion::FrameStatistics> &frames);
    /// A model has published something.
    void resultsChanged();
    void selectionChanged();
    void revealAsked(const QString &key);
    void modifiedChanged();
    void activeViewChanged();
    void rendererChanged();
    void toolChanged();
    void noticed(const tellurion::Notice &notice);
    /// What a notice with this text said no longer holds.
    void retracted(const QString &text);
    /// With no button down, or with the tool's.
    void pointerMoved(const tellurion::Pointer &pointer);
    /// The left button went down and up in one place, and there is no tool.
    void clicked(const tellurion::Pointer &pointer);

private:
    void useDevice(const QString &device, SharedDevice::TransferChoice transfer,
                   const QString &orbitDevice);
    void followScene();
    void takeScene(Scene scene);
    void tick();
    void announceChange(std::optional<int> view);
    void updateTicker();

    Inbox m_inbox; ///< outlasts every job
    Scene m_scene;
    History m_history;
    bool m_isModified = false;
    QString m_refusal; ///< of the last edit, while it is shown
    QStringList m_resultWarnings;
    QString m_orbitDevice;
    DeviceOpener m_openDevice;
    int m_activeView = Scene::firstTerrainView;
    int m_selectedDataset = 0;
    int m_freshResult = 0;
    ViewTool *m_tool = nullptr;
    SharedDevice::TransferChoice m_transfer;
    std::unique_ptr<GlContext> m_context;
    /// By id. Going back to a device finds its kernels built, and makes no second OpenCL context.
    QMap<QString, std::shared_ptr<Device>> m_opened;
    std::unique_ptr<Models> m_models;
    std::unique_ptr<Renderer> m_renderer;
    QString m_glDescription;
    std::unique_ptr<Jobs> m_jobs;
    QTimer m_ticker;
    QElapsedTimer m_sinceTick;
    /// Timers are read late and in batches, when the drawing that they measure has long ended.
    Delay m_measuring;
    QMap<int, std::shared_ptr<const DrawnView>> m_drawnViews;
    /// The share of each view's flight that is done, and that a second adds.
    std::map<int, std::pair<double, double>> m_flights;
};

} // namespace tellurion
