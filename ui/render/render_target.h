#pragma once

#include "ui/render/gl.h"

#include <QImage>

namespace tellurion {

/// The textures of one picture, or of one tile of it. Layers draw into the scene framebuffer:
/// RGBA8 sRGB values with premultiplied alpha, and reversed-Z float depth. The renderer copies
/// that into the output and lays the overlays on it.
class RenderTarget {
public:
    /// Keeps the textures if nothing has changed. The scene may be smaller than the output.
    void resize(QSize outputSize, QSize sceneSize);
    /// The longest side that the current context draws.
    static int largestSide() { return int(glLimit(GL_MAX_TEXTURE_SIZE)); }

    QSize outputSize() const { return m_outputSize; }
    QSize sceneSize() const { return m_sceneSize; }

    /// Binds the framebuffer and sets the viewport.
    void bindScene() const;
    void bindOutput() const;
    GLuint sceneColor() const { return m_scene.color; }
    /// The near plane's distance over that of what is drawn.
    GLuint sceneDepth() const { return m_scene.depth; }
    /// The same as floats, for compute shaders to write. They are not in the depth buffer.
    GLuint groundDepth() const { return m_groundDepth; }
    /// Before each picture. It costs nothing while no picture has ground.
    void clearGroundDepth(bool willHaveGround);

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
        GlFramebuffer framebuffer = {};
    };
    static Surface createSurface(QSize size, bool hasDepth);

    QSize m_outputSize;
    QSize m_sceneSize;
    Surface m_scene;
    GlTexture m_groundDepth;
    bool m_isGroundDepthClear = false;
    Surface m_output;
};

} // namespace tellurion
