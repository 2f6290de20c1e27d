#include "ui/render/terrain/terrain_drape.h"

#include "core/base/error.h"
#include "core/terrain/grid_mapping.h"

#include <QImage>

#include <bit>

namespace tellurion {
namespace {

/// 360 MB with its mipmaps, if square.
constexpr int longestDrapeSide = 8192;

void premultiply(DrapeImage &drape)
{
    QImage image(reinterpret_cast<uchar *>(drape.rgba.data()), drape.width, drape.height,
                 QImage::Format_RGBA8888);
    image.convertTo(QImage::Format_RGBA8888_Premultiplied);
    drape.rgba = QByteArray(reinterpret_cast<const char *>(image.constBits()), image.sizeInBytes());
}

} // namespace

TerrainDrape::TerrainDrape(QString path, const GridDescription &grid, Wake wake)
    : m_path(std::move(path)), m_wraps(columnsPerTurn(grid) > 0)
{
    m_reading.emplace(
        [path = m_path, grid](Task &task) {
            DrapeImage image = drapeImage(path, grid, longestDrapeSide, task);
            premultiply(image);
            return image;
        },
        std::move(wake));
}

void TerrainDrape::update(bool waits, Task &task)
{
    if (!m_reading || !(waits || m_reading->isDone()))
        return;
    m_reading->wait(task);
    DrapeImage image;
    try {
        image = m_reading->take(task);
    } catch (const Error &error) {
        m_failure = error.message();
    }
    m_reading.reset();
    if (!m_failure.isEmpty())
        return;
    m_texture = createGlTexture(GL_TEXTURE_2D);
    glTextureStorage2D(m_texture,
                       GLsizei(std::bit_width(unsigned(std::max(image.width, image.height)))),
                       GL_SRGB8_ALPHA8, image.width, image.height);
    glTextureSubImage2D(m_texture, 0, 0, 0, image.width, image.height, GL_RGBA, GL_UNSIGNED_BYTE,
                        image.rgba.constData());
    glGenerateTextureMipmap(m_texture);
    glTextureParameteri(m_texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTextureParameteri(m_texture, GL_TEXTURE_WRAP_S, m_wraps ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    glTextureParameteri(m_texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    checkGl("upload the draped image");
    // An extension before OpenGL 4.6; without it the image is only softer at a slant.
    glTextureParameterf(m_texture, GL_TEXTURE_MAX_ANISOTROPY, 8);
    glGetError();
}

} // namespace tellurion
