#pragma once

#include "core/scene/terrain_style.h"
#include "ui/render/terrain/patch_mesh.h"
#include "ui/render/terrain/terrain_insets.h"
#include "ui/render/terrain/terrain_selection.h"
#include "ui/render/terrain/terrain_tint.h"

#include <map>

namespace tellurion {

/// One terrain in one frame, with all that decides how it looks.
struct GroundJob {
    const Frame &frame;
    const PlacedTerrain &placed;
    const TerrainSelection &selection;
    const TerrainStyle &style;
    std::span<const double> typicalSlopes;
    InsetWork insets;
    const TerrainTint *overlay = nullptr;
    GLuint drape = 0;
};

/// Issues the GL calls that draw selected patches: the shadow maps, the ground and its walls.
class GroundPainter {
public:
    GroundPainter();

    /// Makes the programs and maps that draw() can need for this terrain from any distance, so that
    /// none stalls a frame in the middle of a flight. The job's selection need not be prepared.
    void prepare(const GroundJob &job);

    /// Leaves the scene's framebuffer bound.
    void draw(const GroundJob &job);

private:
    /// Each combination of features is a program of its own, built when it is first drawn.
    const GlProgram &program(std::initializer_list<const char *> files, const QByteArray &features);
    const GlProgram &groundProgram(const GroundJob &job);
    const GlProgram &wallProgram(const GroundJob &job);
    const GlProgram &shadowProgram(const GroundJob &job);
    const ShadowMaps &shadowMaps(const Frame &frame);
    void drawPatches(const TerrainSelection::Pass &pass) const;
    void drawShadowMaps(const GroundJob &job);
    void drawWalls(const GroundJob &job);
    void uploadRamps(const GroundJob &job) const;

    PatchMesh m_mesh;
    std::map<int, ShadowMaps> m_shadowMaps; ///< by their side, which differs between views
    GlTexture m_ramps;
    GlVertexArray m_wallArray;
    std::map<QByteArray, GlProgram> m_programs;
};

} // namespace tellurion
