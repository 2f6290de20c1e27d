#include "ui/export/exporter.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/stage/map_camera.h"
#include "ui/export/figure.h"

#include <QCoreApplication>
#include <QPainter>
#include <QPicture>

#include <cstring>

namespace tellurion {
namespace {

/// Copies a target's output to the host without waiting for it.
class ReadBack {
public:
    void start(const RenderTarget &target)
    {
        m_size = target.outputSize();
        const std::size_t bytes = 4UL * m_size.width() * m_size.height();
        if (bytes > m_capacity) {
            m_buffer = createGlBuffer(bytes, nullptr, GL_MAP_READ_BIT | GL_CLIENT_STORAGE_BIT);
            m_capacity = bytes;
        }
        glBindBuffer(GL_PIXEL_PACK_BUFFER, m_buffer);
        glGetTextureImage(target.outputTexture(), 0, GL_RGBA, GL_UNSIGNED_BYTE, GLsizei(bytes),
                          nullptr);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }

    /// Waits for the pixels, and puts them into `image` with their top left at `corner`.
    void finish(QImage &image, QPoint corner) const
    {
        const auto *rows = static_cast<const uchar *>(glMapNamedBuffer(m_buffer, GL_READ_ONLY));
        checkGl("reading a picture");
        const std::size_t rowBytes = 4UL * m_size.width();
        for (int y = 0; y < m_size.height(); ++y) {
            std::memcpy(image.scanLine(corner.y() + y) + 4L * corner.x(),
                        rows + rowBytes * (m_size.height() - 1 - y), rowBytes);
        }
        glUnmapNamedBuffer(m_buffer);
    }

private:
    GlBuffer m_buffer;
    std::size_t m_capacity = 0;
    QSize m_size;
};

/// Equal tiles where the sides allow it, so that the target is rarely made anew. Their corners are
/// even, which keeps the 2×2 blocks of shader derivatives where the untiled picture has them.
std::vector<QRect> tilesOf(QSize size, int longestSide)
{
    const auto stepAlong = [&](int length) {
        const int count = (length + longestSide - 1) / longestSide;
        return ((length + count - 1) / count + 1) / 2 * 2;
    };
    const QSize step(stepAlong(size.width()), stepAlong(size.height()));
    std::vector<QRect> tiles;
    for (int bottom = size.height(); bottom > 0; bottom -= step.height()) {
        for (int x = 0; x < size.width(); x += step.width())
            tiles.push_back(QRect({x, bottom - step.height()}, step) & QRect({}, size));
    }
    return tiles;
}

QImage blankFrame(const Film &film, bool isTransparent, Time date, const SharedDevice &device)
{
    QImage image(film.size,
                 isTransparent ? QImage::Format_RGBA8888_Premultiplied : QImage::Format_RGBX8888);
    if (image.isNull()) {
        throw Error(QString("there is no memory for a picture of %1×%2 pixels.")
                        .arg(film.size.width())
                        .arg(film.size.height()));
    }
    if (film.dpi) {
        const int perMetre = int(std::lround(*film.dpi * 1000 / Film::millimetresPerInch));
        image.setDotsPerMeterX(perMetre);
        image.setDotsPerMeterY(perMetre);
    }
    const DeviceInfo &info = device.device().info();
    image.setText("Software", ("Tellurion " + QCoreApplication::applicationVersion()).trimmed());
    image.setText("Date", date.toUtcText());
    image.setText("Device", info.id + ' ' + info.name);
    return image;
}

FrameStatistics sumOfTiles(const std::vector<FrameStatistics> &all, std::size_t first,
                           std::size_t count)
{
    FrameStatistics sum = all.at(first);
    for (std::size_t i = first + 1; i < first + count; ++i) {
        const FrameStatistics &tile = all.at(i);
        sum.kernels.insert(sum.kernels.end(), tile.kernels.begin(), tile.kernels.end());
        sum.passes.insert(sum.passes.end(), tile.passes.begin(), tile.passes.end());
        sum.transferMs += tile.transferMs;
        sum.drawMs += tile.drawMs;
        sum.totalMs += tile.totalMs;
        sum.hostBytes += tile.hostBytes;
        sum.triangles += tile.triangles;
        sum.pixelError = std::max(sum.pixelError, tile.pixelError);
    }
    return sum;
}

struct MemorySink : FrameSink {
    void add(int, QImage image) override { kept = std::move(image); }

    QImage kept;
};

} // namespace

void checkExport(const Scene &scene, const Film &film, FrameSink &sink)
{
    film.checkDates(scene);
    if (!film.panels.isEmpty() && (sink.isForGis() || film.frames > 1))
        throw UsageError("⟦panels⟧ make one picture: PNG, JPEG or PDF.");
    if (sink.isForGis() && !isMap(scene.view(film.view)))
        throw UsageError("a GeoTIFF is a map of the terrain view, and needs ⟦camera.mode map⟧.");
    if ((sink.isForGis() || sink.page())
        && scene.settingsOf(film.view)[setting::viewStereo] != Stereo::Off)
        throw UsageError("PDF and GeoTIFF hold one eye's picture, and need ⟦view.stereo off⟧.");
}

std::vector<FrameStatistics> exportFilm(Renderer &renderer, const Scene &scene, const Film &film,
                                        const ExportOptions &options, FrameSink &sink, Task &task)
{
    checkExport(scene, film, sink);
    if (!film.panels.isEmpty())
        return exportFigure(renderer, scene, film, options, sink, task);
    RenderRequest request{.view = film.view,
                          .size = film.size,
                          .pixelScale = film.pixelScale(),
                          .isTransparent = film.isTransparent || sink.isForGis(),
                          .isForgiving = film.isForgiving,
                          .isBare = sink.isForGis(),
                          .isPanel = film.isPanel};
    const std::vector<QRect> tiles =
        tilesOf(film.size, std::min(options.tileSide, RenderTarget::largestSide()));
    const std::size_t count =
        tiles.size() * (options.endFrame.value_or(film.frames) - options.firstFrame);
    const auto frameOf = [&](std::size_t step) {
        return options.firstFrame + int(step / tiles.size());
    };
    RenderTarget target;
    std::array<ReadBack, 2> readBacks;
    QImage image;
    const auto collect = [&](std::size_t step) {
        const std::size_t tile = step % tiles.size();
        if (tile == 0)
            image =
                blankFrame(film, request.isTransparent,
                           sceneAtFrame(scene, film, frameOf(step)).clock.now, renderer.device());
        readBacks.at(step % 2).finish(image, tiles[tile].topLeft());
        if (tile + 1 == tiles.size())
            sink.add(frameOf(step), std::exchange(image, {}));
    };

    const auto draw = [&](std::size_t step, const QRect &tile, QPainter *page) {
        Scene shown = sceneAtFrame(scene, film, frameOf(step));
        shown.followClock(task);
        request.tile = tile;
        request.page = page;
        sink.place(renderer.render(shown, request, target, task).stage);
    };
    // A page's overlays lie above its picture, so they are painted once more when that is whole.
    QPicture unwanted;
    QPainter aside(&unwanted);

    renderer.takeStatistics();
    for (std::size_t step = 0; step < count; ++step) {
        task.report("Drawing", double(step) / double(count));
        draw(step, tiles[step % tiles.size()], sink.page() ? &aside : nullptr);
        readBacks.at(step % 2).start(target);
        if (step > 0)
            collect(step - 1);
    }
    collect(count - 1);

    const std::vector<FrameStatistics> ofTiles = renderer.takeStatistics();
    if (sink.page())
        draw(0, QRect(0, 0, 16, 16) & QRect({}, film.size), sink.page());
    std::vector<FrameStatistics> ofFrames;
    for (std::size_t first = 0; first < count; first += tiles.size())
        ofFrames.push_back(sumOfTiles(ofTiles, first, tiles.size()));
    return ofFrames;
}

QImage exportImage(Renderer &renderer, const Scene &scene, const Film &film, Task &task,
                   const ExportOptions &options)
{
    MemorySink sink;
    exportFilm(renderer, scene, film, {0, 1, options.tileSide}, sink, task);
    return sink.kept;
}

Thumbnail thumbnailOf(const QImage &picture)
{
    if (picture.isNull())
        return {};
    const QImage small = picture.scaled(256, 256, Qt::KeepAspectRatio, Qt::SmoothTransformation)
                             .convertToFormat(QImage::Format_RGB888);
    Thumbnail thumbnail{small.width(), small.height(), {}};
    for (int y = 0; y < small.height(); ++y)
        thumbnail.rgb.append(reinterpret_cast<const char *>(small.constScanLine(y)),
                             3L * small.width());
    return thumbnail;
}

} // namespace tellurion
