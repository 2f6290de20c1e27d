#include "ui/render/render_target.h"

namespace tellurion {

void RenderTarget::resize(QSize outputSize, QSize sceneSize)
{
    if (outputSize != m_outputSize)
        m_output = createSurface(outputSize, false);
    if (sceneSize != m_sceneSize) {
        m_groundDepth =
            createGlTexture2D(GL_R32F, sceneSize.width(), sceneSize.height(), GL_NEAREST);
        m_isGroundDepthClear = false;
        m_scene = createSurface(sceneSize, true);
    }
    m_outputSize = outputSize;
    m_sceneSize = sceneSize;
}

void RenderTarget::clearGroundDepth(bool willHaveGround)
{
    if (!std::exchange(m_isGroundDepthClear, !willHaveGround))
        glClearTexImage(m_groundDepth, 0, GL_RED, GL_FLOAT, nullptr);
}

RenderTarget::Surface RenderTarget::createSurface(QSize size, bool hasDepth)
{
    const auto create = [&](GLenum format, GLint filter) {
        return createGlTexture2D(format, size.width(), size.height(), filter);
    };
    Surface surface{create(GL_RGBA8, GL_LINEAR),
                    hasDepth ? create(GL_DEPTH_COMPONENT32F, GL_NEAREST) : GlTexture()};
    surface.framebuffer = createGlFramebuffer(surface.color, surface.depth);
    checkGl("creating a picture");
    return surface;
}

void RenderTarget::bindScene() const
{
    glBindFramebuffer(GL_FRAMEBUFFER, m_scene.framebuffer);
    glViewport(0, 0, m_sceneSize.width(), m_sceneSize.height());
}

void RenderTarget::bindOutput() const
{
    glBindFramebuffer(GL_FRAMEBUFFER, m_output.framebuffer);
    glViewport(0, 0, m_outputSize.width(), m_outputSize.height());
}

QImage RenderTarget::readOutput() const
{
    QImage image(m_outputSize, QImage::Format_RGBA8888_Premultiplied);
    glGetTextureImage(m_output.color, 0, GL_RGBA, GL_UNSIGNED_BYTE, GLsizei(image.sizeInBytes()),
                      image.bits());
    return std::move(image).mirrored();
}

float RenderTarget::depthAt(QPointF place) const
{
    const QPoint pixel(int(std::floor(place.x() * m_sceneSize.width())),
                       int(std::floor((1 - place.y()) * m_sceneSize.height())));
    if (!QRect({}, m_sceneSize).contains(pixel))
        return 0;
    const auto read = [&](GLuint texture, GLenum format) {
        float depth = 0;
        glGetTextureSubImage(texture, 0, pixel.x(), pixel.y(), 0, 1, 1, 1, format, GL_FLOAT,
                             sizeof depth, &depth);
        return depth;
    };
    return std::max(read(m_scene.depth, GL_DEPTH_COMPONENT), read(m_groundDepth, GL_RED));
}

} // namespace tellurion
