#pragma once

#include "core/base/job.h"
#include "ui/render/render_pass.h"
#include "ui/render/terrain/ground_drawer.h"
#include "ui/render/terrain/ground_painter.h"

#include <map>

namespace tellurion {

/// Draws every terrain of a view.
class TerrainPass : public RenderPass {
public:
    explicit TerrainPass(Renderer &renderer) : m_renderer(renderer) {}

    void prepare(Frame &frame, std::vector<SharedBuffer *> &buffers) override;
    void compute(Frame &frame) override;
    void draw(Frame &frame) override;
    void paint(Frame &frame, Overlay &overlay) override;
    void count(FrameStatistics &statistics) override;
    bool isBusy() const override;

private:
    struct Ground {
        TerrainSelection selection;
        std::vector<double> typicalSlopes;
    };
    struct Shown {
        const PlacedTerrain *placed; ///< until the frame's paint()
        Ground *ground;
        GroundLight light;
    };

    void chooseDrawer(const Frame &frame);
    void forgetDrawer();
    bool kernelsAreBuilt(Quality quality);
    Ground &groundOf(const Frame &frame, const PlacedTerrain &placed);
    GroundJob jobFor(const Frame &frame, const PlacedTerrain &placed) const;
    void select(Frame &frame, const PlacedTerrain &placed, Ground &ground);
    void chooseStyles(Frame &frame);

    Renderer &m_renderer;
    TerrainDrawing m_drawing = TerrainDrawing::Auto; ///< that the drawer was chosen by
    GroundWay m_way = GroundWay::Kernels;
    std::unique_ptr<GroundDrawer> m_drawer;
    GroundPicture::Canvas m_canvas;
    std::vector<GroundPicture::Part> m_parts; ///< for each terrain of the stage; none if none shows
    std::unique_ptr<GroundPainter> m_painter;
    std::map<int, std::unique_ptr<Ground>> m_grounds; ///< by dataset
    std::vector<Shown> m_shown;
    std::map<int, std::shared_ptr<const TerrainStyle>> m_styles; ///< by dataset; most share one
    /// For each view, whether its last frame lacked anything.
    std::map<int, bool> m_isWaiting; ///< by view

    bool m_areKernelsBuilt = false;
    std::optional<Job<>> m_build;
};

} // namespace tellurion
