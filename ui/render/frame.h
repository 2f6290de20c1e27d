#pragma once

#include "backends/device.h"
#include "core/stage/stage.h"

#include <QColor>
#include <QRect>

#include <glm/mat4x4.hpp>
#include <map>

namespace tellurion {

struct DeviceGrid;
class GroundDrapes;
class PointCloud;
class RenderTarget;
class Snapshot;
class Task;

enum class Quality {
    Draft, ///< in the window, moving, on a renderer too slow for more: save what can be saved
    Live,  ///< in the window: draw what is there, wait for nothing
    Final  ///< an export: wait for every tile and for the date, and let the picture depend on no
           ///< earlier frame
};

/// What one frame cost.
struct FrameStatistics {
    int view = 0;
    QString viewName;
    Time time;
    double startSeconds = 0; ///< since the renderer was made
    /// Device time of kernels. Layers append what their workers ran for this frame.
    std::vector<KernelTime> kernels;
    double transferMs = 0; ///< handing the shared buffers to the kernels and back
    /// OpenGL's passes, by its timer. They add up to drawMs.
    std::vector<KernelTime> passes;
    double drawMs = 0;
    double totalMs = 0; ///< from the call until the picture was finished; no presentation
    std::size_t hostBytes = 0;
    std::size_t triangles = 0;
    double pixelError = 0;
    std::size_t bodies = 0;
    std::size_t points = 0; ///< that this frame added
    QString drawing; ///< what drew the ground, such as "cuda kernels"; empty if there was none

    double computeMs() const;
    /// What kernels, transfer and OpenGL leave of the total: planning, uploads and waiting.
    double hostMs() const;
};

/// How a picture, or one tile of it, sees the world. Pixels count from the top left.
struct Projection {
    Eye eye;
    QSize pictureSize; ///< in pixels. Choose detail by this, so that tiles match.
    QRect tile;        ///< the part of the picture that the target holds
    /// Pixels for each point: lines, dots and text grow by it on HiDPI screens and posters.
    double pixelScale = 1;

    double focalPixels() const;
    double nearMetres() const;
    /// At the distance of what the eye looks at.
    double metresPerPoint() const { return eye.distanceMetres / focalPixels() * pixelScale; }
    glm::dvec2 sizePixels() const { return {pictureSize.width(), pictureSize.height()}; }
    /// As OpenGL counts rows: from the picture's bottom.
    QRect tileFromBottom() const;
    /// The eye's pose in a frame such as a terrain's.
    Pose eyeIn(const Pose &frame) const;
    /// Where a point of the world is in the whole picture, in points; empty behind the eye.
    std::optional<QPointF> project(const glm::dvec3 &world) const;
    /// The direction through a place given in points, scaled to go one metre along the eye's axis.
    glm::dvec3 rayThrough(QPointF place) const;
};

/// The values that "auto" stood for, by dataset or 0, and by setting.
using Meanings = QMap<std::pair<int, QString>, QString>;

/// A result's grid in a GL buffer.
struct SharedGrid {
    unsigned glBuffer = 0;
    const DeviceGrid *grid = nullptr;
    const Terrain *terrain = nullptr; ///< whose samples it counts
};

/// The points that a picture shows, by dataset.
using Clouds = std::map<int, std::shared_ptr<const PointCloud>>;

/// All that passes need to draw one picture. A stereo pair is two frames.
struct Frame {
    const Scene &scene; ///< with the data of its results
    int view;
    Settings settings; ///< the scene's with the view's
    const Stage &stage;
    Projection projection; ///< its eye, not the stage's, is the one to draw from
    Quality quality;
    QColor background; ///< opaque, also when the picture's is transparent
    RenderTarget &target;
    Task &task; ///< takes warnings; at Quality::Final also progress and a cancel
    FrameStatistics &statistics;
    /// The bodies at the stage's date, if it shows any.
    std::shared_ptr<const Snapshot> bodies = {};
    bool isStrict = false; ///< a setting that cannot be honoured is a failure, not a warning
    /// By dataset: the results that an earlier pass's prepare() has in GL buffers.
    std::map<int, SharedGrid> sharedGrids = {};
    /// By dataset, for each terrain of the stage: all that lies on it.
    std::map<int, const GroundDrapes *> drapes = {};
    Meanings meanings = {}; ///< passes add theirs
    /// In the picture for the right of a swipe: the dataset that is left out. It has no overlay.
    int swipedAway = 0;
    Clouds clouds = {};

    /// Of a setting that cannot be honoured: a warning, or if it is strict an Error.
    void complain(const QString &failure) const;
    /// Terrains of one number share a style. It is above 0, the dataset, for a style of its own.
    int styleGroupOf(const PlacedTerrain &placed) const;
    bool isViewClosed(int id) const { return !scene.hasView(id) || !scene.view(id).isOpen; }
    /// Whether what a pass keeps for a view and a dataset can go, when this view shows those
    /// datasets.
    bool outlives(std::pair<int, int> viewAndDataset, const std::vector<int> &shown) const;
};

} // namespace tellurion
