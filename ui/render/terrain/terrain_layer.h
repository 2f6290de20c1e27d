#pragma once

#include "ui/render/layer_renderer.h"
#include "ui/render/terrain/terrain_overlay.h"

#include <future>
#include <map>

namespace tellurion {

class GroundPainter;
struct GroundJob;
struct TerrainStyle;

/// Draws every terrain of a view.
class TerrainLayer : public LayerRenderer {
public:
    explicit TerrainLayer(Renderer &renderer);
    ~TerrainLayer() override;

    /// Tints a dataset's ground in the frame that is being drawn: call it in each prepare().
    void setOverlay(int dataset, const TerrainOverlay &overlay) { m_overlays[dataset] = overlay; }

    void prepare(Frame &frame, std::vector<SharedBuffer *> &buffers) override;
    void compute(Frame &frame) override;
    void draw(Frame &frame) override;
    void paint(Frame &frame, Overlay &overlay) override;
    void count(FrameStatistics &statistics) override;
    bool isBusy() const override;

private:
    struct Ground;
    struct Shown {
        const PlacedTerrain *placed; ///< until the frame's paint()
        Ground *ground;
        bool showsColors = true; ///< that no drape or overlay hides
    };

    bool kernelsAreBuilt(Quality quality);
    Ground &groundOf(const Frame &frame, const PlacedTerrain &placed);
    GroundJob jobFor(const Frame &frame, const PlacedTerrain &placed, const Ground &ground) const;
    void updateDrapes(Frame &frame);

    Renderer &m_renderer;
    std::unique_ptr<GroundPainter> m_painter;
    std::map<int, std::unique_ptr<Ground>> m_grounds; ///< by dataset
    std::map<int, TerrainOverlay> m_overlays;
    std::vector<Shown> m_shown;
    std::unique_ptr<TerrainStyle> m_style;
    /// For each view, whether its last frame lacked anything.
    std::array<bool, ViewCount> m_isWaiting{};

    std::atomic<bool> m_buildHasEnded = false;
    std::shared_future<void> m_build;
};

} // namespace tellurion
