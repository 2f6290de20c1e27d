#pragma once

#include "backends/device.h"
#include "backends/kernels/point_types.h"
#include "core/geodata/point_set.h"
#include "core/terrain/terrain_geometry.h"

#include <glm/glm.hpp>

namespace tellurion {

/// How a picture sees a terrain's frame. Pixels count from its bottom left.
struct PointCamera {
    glm::dvec3 eye{0};
    glm::dmat3 axes{1}; ///< right, up and back
    glm::dvec2 middle{0};
    double focalPixels = 1;
    double nearMetres = 1;
    double exaggeration = 1;
    glm::ivec2 corner{0}; ///< of the pixels that are drawn
    glm::ivec2 size{1};
    double pointPixels = 1;
    double diameterPixels = 1; ///< of a point that has room

    bool operator==(const PointCamera &) const = default;
};

/// Points on a device, in the frame of a terrain. They lie in chunks of neighbours, each shuffled,
/// so that its first few stand for all. It never changes, and is safe from any thread.
class PointCloud {
public:
    struct Subject {
        std::shared_ptr<const PointSet> points;
        std::optional<QString> column; ///< that colours them
        std::shared_ptr<const Terrain> ground;
        TerrainFrame frame = TerrainFrame::Map;
        bool isOnGround = false;

        bool operator==(const Subject &) const = default;
    };

    /// The chunks that a camera sees.
    struct Sight {
        PointView view;
        std::vector<PointRun> runs;
        std::vector<double> areasPixels; ///< of each
        double farMetres = 0;            ///< a pixel's nearness is that over its distance, less 1
    };

    /// Throws Error or Cancelled.
    PointCloud(std::shared_ptr<Device> device, Subject subject, Task &task);

    const Subject &subject() const { return m_subject; }
    Sight sightOf(const PointCamera &camera) const;
    /// Adds runs to pixels. `scratch` has room for them.
    void draw(Queue &queue, const PointView &view, const PointScale &scale,
              const std::vector<PointRun> &runs, Buffer &scratch, Buffer &pixels) const;
    /// The nearest of the points at a pixel or, if there is none, within `reachPixels` of it.
    std::optional<std::size_t> pick(PointCamera camera, glm::ivec2 pixel, double reachPixels) const;
    std::size_t chunkCount() const { return m_chunks.size(); }

private:
    struct Chunk {
        glm::dvec3 centre{0}; ///< on the datum
        double radiusMetres = 0;
        double lowMetres = 0;
        double highMetres = 0;
        double spacingMetres = 0;
    };

    static Chunk chunkOf(std::span<const glm::dvec4> places, std::span<CloudPoint> points);

    std::shared_ptr<Device> m_device;
    Subject m_subject;
    TerrainGeometry m_geometry;
    std::vector<std::uint32_t> m_order; ///< each point's row in the set
    std::vector<Chunk> m_chunks;
    std::unique_ptr<Buffer> m_points;
    std::unique_ptr<Buffer> m_values;
};

/// A cloud's pixels on a device. A new camera gets as many points as its pixels can show, within a
/// budget, and each further frame adds more, until the picture is that of every point.
class PointPicture {
public:
    /// Returns whether it is whole.
    bool draw(Device &device, Queue &queue, const std::shared_ptr<const PointCloud> &cloud,
              const PointCamera &camera, const PointScale &scale, bool drawsAll);
    const Buffer &pixels() const { return *m_pixels; }
    double farMetres() const { return m_left.farMetres; }
    /// In the last call.
    std::size_t drawnPoints() const { return m_drawnPoints; }

private:
    std::shared_ptr<const PointCloud> m_cloud;
    PointCamera m_camera;
    PointScale m_scale{};
    PointCloud::Sight m_left{};
    std::size_t m_drawnPoints = 0;
    std::unique_ptr<Buffer> m_pixels;
    std::unique_ptr<Buffer> m_runs;
};

} // namespace tellurion
