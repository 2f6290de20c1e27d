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
    bool hatchesVoids() const { return frame.background.lightnessF() > 0.7F; }
};

/// Colours the fragments that GroundPicture wrote, into the scene's framebuffer.
class GroundPainter {
public:
    /// The pixels of the target that fragments are needed for, have this many more all round.
    static constexpr int apron = 1;

    GroundPainter();

    /// Builds the job's program, so that it stalls no frame in the middle of a flight.
    const GlProgram &prepare(const GroundJob &job);

    /// `fragments` holds `canvas`, apron included.
    void draw(const GroundJob &job, const GroundLight &light, const GroundPicture::Canvas &canvas,
              GLuint fragments);

private:
    void uploadRamps(const GroundJob &job) const;

    GlTexture m_ramps;
    std::map<QByteArray, GlProgram> m_programs; ///< by their features
};

} // namespace tellurion
