#pragma once

#include "backends/device_list.h"
#include "core/base/task.h"
#include "core/session/session.h"
#include "ui/render/renderer.h"
#include "ui/workspace/inbox.h"
#include "ui/workspace/jobs.h"

#include <QObject>
#include <QTimer>

namespace tellurion {

class GlContext;
class HeldFile;

/// Where the pointer is in a view.
struct Pointer {
    struct Ground {
        int dataset = 0;
        MapPoint point;
    };

    int view = 0;
    QPointF position; ///< in points, as Projection::project gives them
    std::shared_ptr<const DrawnView> drawn;
    std::optional<glm::dvec3> world; ///< the surface under it
    std::optional<Ground> ground;    ///< if that is a terrain
};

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
    /// Changes the scene, marks it as modified and redraws. If `change` throws Error, the scene
    /// stays as it was, the message is shown, and the result is false.
    bool edit(const std::function<void(Scene &)> &change);
    /// The same for one setting, on the active view unless another is given.
    bool set(const QString &key, const QString &value, std::optional<int> view = {});
    /// Changes one view's camera, and redraws only that. Like setClock, it is no modification.
    void moveCamera(int view, const std::function<void(Camera &)> &move);
    void setClock(const Clock &clock);
    /// Moves smoothly to another camera.
    void flyTo(int view, const Camera &camera);
    void replaceScene(Scene scene);
    /// Gives a dataset another step of its time axis. It is no modification.
    void showStep(int dataset, int step, Data data);
    /// What a view last showed; null before its first frame.
    const std::shared_ptr<const DrawnView> &drawn(int view) const { return m_drawnViews.at(view); }
    void setDrawnView(int view, std::shared_ptr<const DrawnView> drawn);

    bool isModified() const { return m_isModified; }
    void setModified(bool modified);

    /// The view that was last used.
    int activeView() const { return m_activeView; }
    void setActiveView(int view);

    /// The dataset whose own settings the window shows; 0 for none.
    int selectedDataset() const { return m_selectedDataset; }
    void selectDataset(int id);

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
    struct Activity {
        QString label;
        Task::Progress progress;
        std::function<void()> cancel;
    };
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
    /// The same, with a GL context of its own current during `work`.
    void runWithGl(const QString &label, std::function<void(Task &)> work,
                   std::function<void()> done = {}, Jobs::Loss loss = Jobs::Loss::None);
    Jobs &jobs() const { return *m_jobs; }
    /// Flags in its text become the names of controls.
    void notify(Notice notice);
    /// Runs work that uses a device from an event's handler. If that fails, the scene stays, and
    /// the message offers another device.
    void attempt(const std::function<void()> &work);
    void reportFailure(const Error &error);

    /// The scene and the active view, with the drape as it is shown.
    Session session() const { return {m_scene, m_activeView, {}, {}, m_drape}; }

    /// Null gives the button back to the camera, as Escape does. The caller owns the tool.
    void setTool(ViewTool *tool);
    ViewTool *tool() const { return m_tool; }

Q_SIGNALS:
    /// After an edit, a drag of the camera included. Not while the clock merely runs.
    void sceneChanged();
    /// The running clock has moved on.
    void clockTicked();
    /// One view, or all, would now look different.
    void redrawNeeded(std::optional<int> view);
    void frameDrawn(int view, const std::shared_ptr<const tellurion::DrawnView> &drawn);
    void framesMeasured(const std::vector<tellurion::FrameStatistics> &frames);
    /// A model has published something.
    void resultsChanged();
    void selectionChanged();
    void modifiedChanged();
    void activeViewChanged();
    void rendererChanged();
    void toolChanged();
    void noticed(const tellurion::Notice &notice);
    /// With no button down, or with the tool's.
    void pointerMoved(const tellurion::Pointer &pointer);
    /// The left button went down and up in one place, and there is no tool.
    void clicked(const tellurion::Pointer &pointer);

private:
    void useDevice(const QString &device, SharedDevice::TransferChoice transfer,
                   const QString &orbitDevice);
    void followScene();
    void tick();
    void announceChange(std::optional<int> view);
    void updateTicker();

    Inbox m_inbox; ///< outlasts every job
    Scene m_scene;
    bool m_isModified = false;
    std::shared_ptr<const HeldFile> m_drape;
    QString m_orbitDevice;
    DeviceOpener m_openDevice;
    int m_activeView = TerrainView;
    int m_selectedDataset = 0;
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
    QTimer m_measuring;
    std::array<std::shared_ptr<const DrawnView>, ViewCount> m_drawnViews;
    /// The share of each view's flight that is done, and that a second adds.
    std::array<std::pair<double, double>, ViewCount> m_flights{};
};

} // namespace tellurion
