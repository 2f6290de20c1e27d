#include "ui/export/map_sinks.h"

#include "core/base/atomic_file.h"
#include "core/io/grids/gdal_helper.h"
#include "core/stage/map_camera.h"

#include <QBuffer>
#include <QJsonArray>
#include <QPainter>
#include <QPdfWriter>

namespace tellurion {
namespace {

class PdfSink : public FrameSink {
public:
    PdfSink(const QString &path, const Film &film) : m_file(path), m_writer(&m_bytes)
    {
        const double dpi = film.dpi.value_or(Film::usualDpi);
        m_bytes.open(QIODevice::WriteOnly);
        m_writer.setResolution(int(std::lround(dpi)));
        m_writer.setPageSize(
            QPageSize(QSizeF(film.size) / dpi, QPageSize::Inch, {}, QPageSize::ExactMatch));
        m_writer.setPageMargins({});
        m_writer.setCreator("Tellurion");
        m_painter.begin(&m_writer);
        m_painter.setRenderHint(QPainter::LosslessImageRendering);
        // A page is a whole number of typographic points.
        const QSizeF page =
            QSizeF(m_writer.pageLayout().fullRectPoints().size()) * (m_writer.resolution() / 72.0);
        const double fit =
            std::min(page.width() / film.size.width(), page.height() / film.size.height());
        m_painter.scale(fit, fit);
    }

    void add(int, QImage image) override { m_painter.drawImage(QRectF(image.rect()), image); }
    QPainter *page() override { return &m_painter; }

    void commit() override
    {
        m_painter.end();
        m_file.write(m_bytes.data());
        m_file.commit();
    }

private:
    OutputFile m_file;
    QBuffer m_bytes;
    QPdfWriter m_writer;
    QPainter m_painter;
};

class GeoTiffSink : public FrameSink {
public:
    GeoTiffSink(const QString &path, QSize size) : m_file(path)
    {
        if (double(size.width()) * size.height() > 5e8)
            throw UsageError(path + ": a GeoTIFF map holds at most 500 million pixels.");
        if (!m_gdal.isAvailable())
            throw Error(path + ": writing GeoTIFF needs GDAL. " + GdalHelper::installAdvice());
    }

    bool isForGis() const override { return true; }

    void place(const Stage &stage) override
    {
        if (!stage.anchor.terrain)
            throw Error(m_file.path() + ": the view shows no terrain to map.");
        m_stage = stage;
    }

    void add(int, QImage image) override
    {
        image.convertTo(QImage::Format_RGBA8888);
        const MapPlace place = placeOfMap(m_stage, image.width(), image.height());
        QJsonArray transform;
        std::ranges::copy(place.transform, std::back_inserter(transform));
        const QJsonObject grid{{"columns", image.width()},
                               {"rows", image.height()},
                               {"transform", transform},
                               {"crs", place.crs}};
        m_gdal.call(m_file.path(),
                    {{"do", "map"}, {"path", m_file.temporaryPath()}, {"grid", grid}}, nullptr,
                    {image.constBits(), image.sizeInBytes()});
    }

    void commit() override { m_file.commit(); }

private:
    AtomicFile m_file;
    GdalHelper m_gdal; ///< after m_file, so that it has ended when an abandoned file is removed
    Stage m_stage;
};

} // namespace

std::unique_ptr<FrameSink> createPdfSink(const QString &path, const Film &film)
{
    return std::make_unique<PdfSink>(path, film);
}

std::unique_ptr<FrameSink> createGeoTiffSink(const QString &path, const Film &film)
{
    return std::make_unique<GeoTiffSink>(path, film.size);
}

} // namespace tellurion
