#pragma once

#include "backends/engines/terrain/terrain_selection.h"
#include "backends/kernels/terrain_picture_types.h"

#include <QSize>

namespace tellurion {

/// One terrain's triangles in a picture.
struct GroundMesh {
    const TerrainSelection &selection;
    const Buffer &patches;
    const Buffer &levels;
    const Buffer &walls;
    Viewport viewport; ///< all of a picture's have the same pixels
    TerrainPart part;
};

/// Finds the triangle that each sample of a picture shows.
class Rasteriser {
public:
    virtual ~Rasteriser() = default;

    /// Builds its programs, so that no picture waits. Where the device allows, from any thread.
    virtual void prepare() = 0;
    /// Makes room for so many pixels, so that no later frame stalls.
    virtual void reserve(QSize pixels, int samples) = 0;
    /// Queues the work, and returns the hits for the kernel lightGround. The meshes' cuts are among
    /// `maps` and their `entries`.
    virtual const Buffer &draw(std::span<const GroundMesh> meshes, const Buffer &maps,
                               const Buffer &entries) = 0;
};

/// By the kernels of terrain_raster.cl.
class KernelRasteriser : public Rasteriser {
public:
    KernelRasteriser(Device &device, Queue &queue);

    void prepare() override;
    void reserve(QSize pixels, int samples) override;
    const Buffer &draw(std::span<const GroundMesh> meshes, const Buffer &maps,
                       const Buffer &entries) override;

private:
    void drawMesh(const GroundMesh &mesh, const Buffer &maps, const Buffer &entries,
                  int isSecondPass);

    Device &m_device;
    Queue &m_queue;
    GrowingBuffer m_hits;
    GrowingBuffer m_blockCount;
    GrowingBuffer m_blocks;
};

} // namespace tellurion
