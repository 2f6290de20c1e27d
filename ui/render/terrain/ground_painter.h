#pragma once

#include "ui/render/gl.h"
#include "ui/render/terrain/ground_light.h"

#include <map>

namespace tellurion {

/// One terrain in one frame, with all that decides its colours.
struct GroundJob {
    const Frame &frame;
    const PlacedTerrain &placed;
    const TerrainStyle &style;
    const GroundDrapes &drape;

    /// On a light background they would pass for snow.
    bool hatchesVoids() const
    {
        return frame.background.lightnessF() > 0.7F
               && frame.scene.dataset(placed.dataset)->terrain();
    }
};

/// Colours the fragments that GroundPicture wrote, into the scene's colours and the ground's
/// depths.
class GroundPainter {
public:
    GroundPainter();

    /// Builds the job's program, so that it stalls no frame in the middle of a flight.
    const GlProgram &prepare(const GroundJob &job);

    /// `fragments` holds `canvas`, apron included. Terrains must come in the order of the stage.
    void draw(const GroundJob &job, const GroundLight &light, const GroundPicture::Canvas &canvas,
              GLuint fragments);
    /// After all terrains, if anything is still to be drawn that they can hide.
    void writeDepths(const Frame &frame) const;

private:
    void uploadRamps(const GroundJob &job) const;

    GlTexture m_ramps;
    GlTexture m_fragments; ///< a view of the buffer
    GlProgram m_depthCopy;
    std::map<QByteArray, GlProgram> m_programs; ///< by their features
};

} // namespace tellurion
