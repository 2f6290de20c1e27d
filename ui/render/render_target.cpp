#include "ui/render/render_target.h"

namespace tellurion {

void RenderTarget::resize(QSize outputSize, QSize sceneSize, int samples)
{
    if (outputSize != m_outputSize)
        m_output = createSurface(outputSize, 1, false);
    if (sceneSize != m_sceneSize)
        m_scene = createSurface(sceneSize, 1, true);
    if (sceneSize != m_sceneSize || samples != m_samples)
        m_multisampled = samples > 1 ? createSurface(sceneSize, samples, true) : Surface();
    m_outputSize = outputSize;
    m_sceneSize = sceneSize;
    m_samples = samples;
}

int RenderTarget::largestSide()
{
    GLint side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
    return side;
}

RenderTarget::Surface RenderTarget::createSurface(QSize size, int samples, bool hasDepth)
{
    const auto create = [&](GLenum format, GLint filter) {
        if (samples == 1)
            return createGlTexture2D(format, size.width(), size.height(), filter);
        GlTexture texture = createGlTexture(GL_TEXTURE_2D_MULTISAMPLE);
        glTextureStorage2DMultisample(texture, samples, format, size.width(), size.height(),
                                      GL_TRUE);
        return texture;
    };
    Surface surface{create(GL_RGBA8, GL_LINEAR),
                    hasDepth ? create(GL_DEPTH_COMPONENT32F, GL_NEAREST) : GlTexture(),
                    createGlFramebuffer()};
    glNamedFramebufferTexture(surface.framebuffer, GL_COLOR_ATTACHMENT0, surface.color, 0);
    glNamedFramebufferTexture(surface.framebuffer, GL_DEPTH_ATTACHMENT, surface.depth, 0);
    checkGl("creating a picture");
    return surface;
}

void RenderTarget::bindScene() const
{
    glBindFramebuffer(GL_FRAMEBUFFER, (m_samples > 1 ? m_multisampled : m_scene).framebuffer);
    glViewport(0, 0, m_sceneSize.width(), m_sceneSize.height());
}

void RenderTarget::bindOutput() const
{
    glBindFramebuffer(GL_FRAMEBUFFER, m_output.framebuffer);
    glViewport(0, 0, m_outputSize.width(), m_outputSize.height());
}

void RenderTarget::resolve(GLbitfield what, const QRect &part) const
{
    const int right = part.x() + part.width();
    const int top = part.y() + part.height();
    if (m_samples > 1) {
        glBlitNamedFramebuffer(m_multisampled.framebuffer, m_scene.framebuffer, part.x(), part.y(),
                               right, top, part.x(), part.y(), right, top, what, GL_NEAREST);
    }
}

GLuint RenderTarget::resolveColor() const
{
    resolve(GL_COLOR_BUFFER_BIT, {{}, m_sceneSize});
    return m_scene.color;
}

GLuint RenderTarget::resolveDepth() const
{
    resolve(GL_DEPTH_BUFFER_BIT, {{}, m_sceneSize});
    return m_scene.depth;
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
    float depth = 0;
    if (QRect({}, m_sceneSize).contains(pixel)) {
        resolve(GL_DEPTH_BUFFER_BIT, {pixel, pixel});
        glGetTextureSubImage(m_scene.depth, 0, pixel.x(), pixel.y(), 0, 1, 1, 1, GL_DEPTH_COMPONENT,
                             GL_FLOAT, sizeof depth, &depth);
    }
    return depth;
}

} // namespace tellurion
