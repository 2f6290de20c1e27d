#pragma once

#include "backends/engines/terrain/patch_selector.h"
#include "backends/engines/terrain/tile_planner.h"
#include "ui/render/layer_renderer.h"
#include "ui/render/terrain/shadow_cascades.h"
#include "ui/render/terrain/tile_atlas.h"

namespace tellurion {

bool castsShadows(const Frame &frame);
/// The side of the shadow maps; 1 where no shadows are cast.
int shadowMapSize(const Frame &frame);

/// What is drawn of one terrain: its tiles on the GPU, and its patches for the camera and for each
/// of the Sun's cascades. The steps are those of LayerRenderer.
class TerrainSelection {
public:
    /// One camera's patches.
    struct Pass {
        SplitView view{};
        double focalPixels = 1;
        std::vector<TileKey> tiles;
        std::vector<CandidateTile> candidates;
        std::unique_ptr<PatchSelector> selector;
        std::unique_ptr<SharedBuffer> patches;
        /// A GPU would fetch each vertex's instance from a mapped buffer across its bus.
        GlBuffer copyOnGpu;
    };

    TerrainSelection(std::shared_ptr<const Terrain> terrain, SharedDevice &device, int mostTiles,
                     std::function<void()> wake);

    void prepare(Frame &frame, const PlacedTerrain &placed, std::vector<SharedBuffer *> &buffers);
    void compute();
    /// Reads the camera's draw commands back from GL, and adds their triangles and error.
    void count(FrameStatistics &statistics) const;

    const Terrain &terrain() const { return *m_terrain; }
    const TileAtlas &atlas() const { return m_atlas; }
    GLuint nodeBuffer() const { return m_nodes->glName(); }

    // These describe the frame that was last prepared.
    const TerrainAnchor &anchor() const { return *m_anchor; }
    const Pass &cameraPass() const { return m_passes[0]; }
    const Pass &shadowPass(std::size_t cascade) const { return m_passes[1 + cascade]; }
    const std::vector<ShadowCascade> &cascades() const { return m_cascades; }
    /// Shading reads level L from 2^L times this distance.
    float finestRangeMetres() const { return m_finestRangeMetres; }
    double cellMetres() const { return m_cellMetres; }

private:
    void planShadows(const Frame &frame, const PlacedTerrain &placed, const TerrainCamera &camera);
    std::vector<TileKey> planTiles(const TerrainCamera &camera, double maxPixelError,
                                   double coarsening);

    std::shared_ptr<const Terrain> m_terrain;
    SharedDevice &m_device;
    TilePlanner m_planner;
    TileAtlas m_atlas;
    std::unique_ptr<SharedBuffer> m_nodes;
    std::array<Pass, 1 + mostCascades> m_passes;

    std::optional<TerrainAnchor> m_anchor;
    std::vector<ShadowCascade> m_cascades;
    float m_finestRangeMetres = 1;
    double m_cellMetres = 1;
};

} // namespace tellurion
