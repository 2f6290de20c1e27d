#pragma once

#include "ui/render/gl.h"
#include "ui/render/overlay.h"

namespace tellurion {

class RenderTarget;

/// Puts the scene of one eye, and the overlay painted for it, into a target's output.
class Compositor {
public:
    enum class Channels { All, Red, Cyan };

    Compositor();

    Overlay &overlay() { return m_overlay; }
    /// `place` is in the output's pixels, from its top left, and as large as the overlay's tile.
    /// Only the scene's first `columns` are written.
    void compose(const RenderTarget &target, const QRect &place, Channels channels, int columns,
                 bool hasOverlay);

private:
    void blendOverlay(const QRect &viewport);

    GlProgram m_program;
    Overlay m_overlay;
    GlTexture m_overlayTexture;
    QSize m_overlaySize;
};

} // namespace tellurion
