#pragma once

#include <QImage>

namespace tellurion::test {

/// For terrain.drawing. CTest runs the tests of terrain's picture once more for each of OpenGL's
/// ways.
inline QString drawingUnderTest()
{
    return qEnvironmentVariableIsSet("TELLURION_OPENGL_DRAWING") ? "opengl" : "kernels";
}

/// The share of pixels in which some channel differs by more than `levels`; 1 if the sizes differ.
inline double differingShare(const QImage &first, const QImage &second, int levels = 0)
{
    if (first.isNull() || first.size() != second.size())
        return 1;
    const QImage a = first.convertToFormat(QImage::Format_RGBA8888_Premultiplied);
    const QImage b = second.convertToFormat(QImage::Format_RGBA8888_Premultiplied);
    qsizetype differing = 0;
    for (qsizetype pixel = 0; pixel < a.sizeInBytes(); pixel += 4) {
        differing +=
            !std::equal(a.constBits() + pixel, a.constBits() + pixel + 4, b.constBits() + pixel,
                        [&](int x, int y) { return std::abs(x - y) <= levels; });
    }
    return double(differing) / a.width() / a.height();
}

/// The share of pixels that differ from the one in the top right corner.
inline double coveredShare(const QImage &picture)
{
    QImage background(picture.size(), QImage::Format_ARGB32);
    background.fill(picture.pixelColor(picture.width() - 1, 0));
    return differingShare(picture, background);
}

} // namespace tellurion::test
