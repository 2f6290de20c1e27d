#pragma once

#include "backends/engines/terrain/rasteriser.h"
#include "ui/render/compute/kernel_shader.h"

namespace tellurion {

class GlTimer;

/// Rasterises with OpenGL's graphics pipeline, for a GlDevice that has these definitions. The hits
/// are two textures, which it leaves bound. It changes the framebuffer and the vertex array.
class PipelineRasteriser : public Rasteriser {
public:
    static constexpr const char *definitions = "#define HITS_ARE_TEXTURES\n";

    PipelineRasteriser(DeviceQueue gl, GlTimer &timer);

    void prepare() override {}
    void reserve(QSize pixels, int samples) override;
    const Buffer &draw(std::span<const GroundMesh> meshes, const Buffer &maps,
                       const Buffer &entries) override;

private:
    struct Surface {
        QSize size;
        GlTexture triangles;
        GlTexture depths;
        GlFramebuffer framebuffer = {};
    };

    void listPatches(const GroundMesh &mesh);
    void drawMesh(const GroundMesh &mesh, const Buffer &maps, const Buffer &entries);

    Queue &m_queue;
    GlTimer &m_timer;
    KernelShader m_listing;
    std::map<QByteArray, KernelShader> m_drawing; ///< by their definitions
    GrowingBuffer m_lists;
    GlBuffer m_indices;
    GlVertexArray m_patch;
    std::map<int, Surface> m_surfaces; ///< by their samples
};

} // namespace tellurion
