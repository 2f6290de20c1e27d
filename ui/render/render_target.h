#pragma once

#include "ui/render/gl.h"

#include <QImage>

namespace tellurion {

/// The textures of one picture, or of one tile of it. Layers draw into the scene framebuffer:
/// RGBA8 sRGB values with premultiplied alpha, and reversed-Z float depth. The renderer resolves
/// that into the output and lays the overlays on it.
class RenderTarget {
public:
    /// Keeps the textures if nothing has changed. The scene may be smaller than the output.
    void resize(QSize outputSize, QSize sceneSize, int samples);
    /// The longest side that the current context draws.
    static int largestSide();

    QSize outputSize() const { return m_outputSize; }
    QSize sceneSize() const { return m_sceneSize; }
    int samples() const { return m_samples; }

    /// Binds the framebuffer and sets the viewport.
    void bindScene() const;
    void bindOutput() const;
    /// A sampler2D of the scene's colour, or depth, as drawn so far. Depth is near over distance.
    GLuint resolveColor() const;
    GLuint resolveDepth() const;

    /// Rows run from the bottom up.
    GLuint outputTexture() const { return m_output.color; }
    /// Waits for the drawing.
    QImage readOutput() const;
    /// The depth at a place in the picture, from (0, 0) at the top left to (1, 1). 0 is background.
    float depthAt(QPointF place) const;

private:
    struct Surface {
        GlTexture color;
        GlTexture depth;
        GlFramebuffer framebuffer;
    };

    static Surface createSurface(QSize size, int samples, bool hasDepth);
    void resolve(GLbitfield what, const QRect &part) const;

    QSize m_outputSize;
    QSize m_sceneSize;
    int m_samples = 0;
    Surface m_multisampled;
    Surface m_scene;
    Surface m_output;
};

} // namespace tellurion
