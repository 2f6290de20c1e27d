#pragma once

#include "ui/models/models.h"
#include "ui/render/gl_timer.h"
#include "ui/render/overlay.h"
#include "ui/render/render_pass.h"
#include "ui/render/render_target.h"

#include <QElapsedTimer>

class QPainter;

namespace tellurion {

class Compositor;

struct RenderRequest {
    int view = 0;
    QSize size = {};       ///< of the whole picture, in pixels
    QRect tile = {};       ///< the part to draw; null for all of it
    double pixelScale = 1; ///< pixels for each point
    Quality quality = Quality::Final;
    double resolution = 1; ///< below 1, layers draw fewer pixels, which are then stretched
    bool isTransparent = false;
    /// As the window does, go on with a warning where a target or a selected body is not
    /// found. Otherwise that fails at Quality::Final.
    bool isForgiving = false;
    bool isBare = false;  ///< a map with no frame, title or legend, as a GIS takes it
    bool isPanel = false; ///< of a figure, which has the legends and captions
    /// If given, it gets the overlays as text and paths, in pixels, and the target gets none.
    QPainter *page = nullptr;

    bool isStrict() const { return quality == Quality::Final && !isForgiving; }
};

/// What a picture showed, for finding what lies under the pointer.
struct DrawnView {
    Stage stage;
    Projection projection;
    Meanings meanings = {};
    QList<std::pair<QRectF, int>> colorBars = {}; ///< in points, each with its dataset
    Overlay::Kept legends = {};                   ///< of a panel
    Clouds clouds = {};

    /// What "auto" stood for in a setting, of one dataset or of all. Empty if that is not known.
    QString meaningOfAuto(const QString &key, int dataset) const
    {
        return meanings.value({dataset, key}, meanings.value({0, key}));
    }
};

/// The one way to a picture, for the window, the command line, posters and films alike.
/// It needs its GL context current in every call, the destructor too, and never a widget.
class Renderer {
public:
    /// It draws what `models`, which outlive it, have computed, and tells them what a view needs.
    Renderer(Models &models, SharedDevice::TransferChoice transfer);
    ~Renderer();

    /// Draws a view into the target's output. Throws Error or Cancelled.
    DrawnView render(const Scene &scene, const RenderRequest &request, RenderTarget &target,
                     Task &task);
    /// The costs of the frames since the last call. Waits for the last one's drawing.
    std::vector<FrameStatistics> takeStatistics();
    /// Whether drawing again, after a wake, will show more.
    bool isBusy() const;

    SharedDevice &device() const { return *m_device; }
    /// The same, unless the orbits run on another.
    SharedDevice &fp64Device() const { return m_orbitDevice ? *m_orbitDevice : *m_device; }
    Models &models() const { return m_models; }
    GlTimer &timer() { return m_timer; }
    /// Whether OpenGL draws on the CPU.
    bool isSoftware() const { return m_isSoftware; }

private:
    struct Entry {
        SharedDevice *device;
        std::unique_ptr<RenderPass> renderer;
    };

    Stage stageFor(const Scene &scene, const RenderRequest &request, double aspect, Task &task);
    void drawBelowSwipe(const Frame &whole, int swiped, const RenderRequest &request);
    void computePasses(Frame &frame);
    void drawPasses(Frame &frame, bool isTransparent);
    void paintPasses(Frame &frame, Overlay &overlay);
    void closeFrame();

    Models &m_models;
    std::unique_ptr<SharedDevice> m_device;
    std::unique_ptr<SharedDevice> m_orbitDevice;
    std::unique_ptr<Compositor> m_compositor;
    GlVertexArray m_noVertices;
    GlTimer m_timer;
    bool m_isSoftware;
    std::vector<Entry> m_passes;

    QElapsedTimer m_clock;
    std::optional<FrameStatistics> m_openFrame; ///< whose drawing may not have ended
    double m_drawStartMs = 0;                   ///< of that frame, since its start
    std::vector<FrameStatistics> m_statistics;
};

struct OwnModels {
    Models ownModels;
};

/// A renderer with models of its own, for pictures that no window shows.
class StandaloneRenderer : private OwnModels, public Renderer {
public:
    StandaloneRenderer(std::shared_ptr<Device> device, SharedDevice::TransferChoice transfer,
                       std::shared_ptr<Device> orbitDevice = {}, Models::ViewWake wake = {})
        : OwnModels{Models(std::move(device), std::move(orbitDevice), std::move(wake))},
          Renderer(ownModels, transfer)
    {
    }
};

} // namespace tellurion
