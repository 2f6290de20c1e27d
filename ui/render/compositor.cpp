#include "ui/render/compositor.h"

#include "ui/render/render_target.h"

namespace tellurion {

Compositor::Compositor() : m_program({"composite.vert", "composite.frag"}) {}

void Compositor::compose(const RenderTarget &target, const QRect &place, Channels channels,
                         int columns, bool hasOverlay)
{
    const QRect viewport(place.x(), target.outputSize().height() - place.y() - place.height(),
                         place.width(), place.height());
    const GLuint scene = target.sceneColor();
    target.bindOutput();
    glViewport(viewport.x(), viewport.y(), viewport.width(), viewport.height());
    glDisable(GL_DEPTH_TEST);
    glColorMask(channels != Channels::Cyan, channels != Channels::Red, channels != Channels::Red,
                true);
    m_program.use();
    m_program.set("isGrey", int(channels == Channels::Red));
    if (channels == Channels::All && target.sceneSize() == place.size()) {
        // A plain copy is several times faster than a shader on a software renderer.
        glCopyImageSubData(scene, GL_TEXTURE_2D, 0, 0, 0, 0, target.outputTexture(), GL_TEXTURE_2D,
                           0, viewport.x(), viewport.y(), 0, columns, place.height(), 1);
    } else {
        m_program.set("isTopDown", 0);
        glBindTextureUnit(0, scene);
        glEnable(GL_SCISSOR_TEST);
        glScissor(viewport.x(), viewport.y(), columns, place.height());
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glDisable(GL_SCISSOR_TEST);
    }
    if (hasOverlay)
        blendOverlay(viewport);
    glColorMask(true, true, true, true);
}

void Compositor::blendOverlay(const QRect &viewport)
{
    const QImage &image = m_overlay.image();
    if (image.size() != m_overlaySize) {
        m_overlaySize = image.size();
        m_overlayTexture = createGlTexture2D(GL_RGBA8, image.width(), image.height(), GL_NEAREST);
    }
    glPixelStorei(GL_UNPACK_ROW_LENGTH, image.width());
    for (const QRect &part : m_overlay.paintedRegion()) {
        glTextureSubImage2D(m_overlayTexture, 0, part.x(), part.y(), part.width(), part.height(),
                            GL_BGRA, GL_UNSIGNED_BYTE,
                            image.constScanLine(part.y()) + 4L * part.x());
    }
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);

    m_program.set("isTopDown", 1);
    glBindTextureUnit(0, m_overlayTexture);
    glEnable(GL_BLEND);
    glEnable(GL_SCISSOR_TEST);
    for (const QRect &part : m_overlay.paintedRegion()) {
        glScissor(viewport.x() + part.x(), viewport.y() + image.height() - part.y() - part.height(),
                  part.width(), part.height());
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_BLEND);
}

} // namespace tellurion
