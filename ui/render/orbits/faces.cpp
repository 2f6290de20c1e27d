#include "ui/render/orbits/faces.h"

#include "core/base/host.h"

#include <bit>

namespace tellurion {
namespace {

std::map<RotatingBody, QImage> readFaces(Task &task)
{
    std::map<RotatingBody, QImage> pictures;
    for (const RotatingBody body : {RotatingBody::Earth, RotatingBody::Moon}) {
        const QString path =
            QString("%1/samples/%2-face.jpg").arg(Host::get().dataFolder, nameOf(body).toLower());
        if (const QImage picture(path); picture.isNull())
            task.warn(
                QString("%1 cannot be read, so the %2 is drawn plain.").arg(path, nameOf(body)));
        else
            pictures[body] = picture.convertToFormat(QImage::Format_RGB32);
    }
    return pictures;
}

GlTexture uploadFace(const QImage &picture)
{
    GlTexture texture = createGlTexture(GL_TEXTURE_2D);
    glTextureStorage2D(texture, int(std::bit_width(unsigned(picture.width()))), GL_RGBA8,
                       picture.width(), picture.height());
    glTextureSubImage2D(texture, 0, 0, 0, picture.width(), picture.height(), GL_BGRA,
                        GL_UNSIGNED_INT_8_8_8_8_REV, picture.constBits());
    glGenerateTextureMipmap(texture);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

} // namespace

void Faces::load(const Frame &frame)
{
    if (!std::exchange(m_isStarted, true))
        m_reading.emplace(readFaces, m_wake);
    if (!m_reading || (frame.quality != Quality::Final && !m_reading->isDone()))
        return;
    const Pictures pictures = m_reading->take(frame.task);
    m_reading.reset();
    for (const auto &[body, picture] : pictures)
        m_textures[body] = uploadFace(picture);
}

GLuint Faces::textureOf(std::optional<RotatingBody> body) const
{
    return body && m_textures.contains(*body) ? GLuint(m_textures.at(*body)) : 0;
}

} // namespace tellurion
