#pragma once

#include "ui/models/risk_model.h"
#include "ui/render/orbits/body_cloud.h"
#include "ui/render/orbits/planets.h"
#include "ui/render/render_pass.h"

namespace tellurion {

/// One impact, on the ground under its entry.
struct CorridorMark {
    const Encounter *encounter = nullptr;
    const Impact *impact = nullptr;
    glm::dvec3 world{};
};

/// The impacts that a picture draws: those that face the eye, on planets that show a disc.
std::vector<CorridorMark> corridorMarks(const Risk &risk, const Stage &stage,
                                        const Projection &projection);

/// The part of the orbit layer that draws the cloud of clones and their corridor. Its steps are
/// those of a RenderPass, in frames that have bodies.
class RiskView {
public:
    explicit RiskView(Renderer &renderer);

    void prepare(Frame &frame, std::span<const Planet> planets,
                 std::vector<SharedBuffer *> &buffers);
    void compute(const Frame &frame);
    void draw(const Frame &frame, const Screen &screen, bool isDepthNeeded);
    void paint(const Frame &frame, Overlay &overlay) const;

private:
    SharedDevice &m_device;
    RiskModel &m_model;
    std::unique_ptr<SharedBuffer> m_vertices;
    std::size_t m_vertexCount = 0;
    BodyCloud m_cloud;
    Strokes m_strokes;

    /// Of this frame.
    const Snapshot *m_clones = nullptr;
    std::shared_ptr<const RiskModel::Answer> m_answer;
    std::vector<CorridorMark> m_marks;
};

} // namespace tellurion
