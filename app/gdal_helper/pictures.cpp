#include "app/gdal_helper/requests.h"

#include <gdal_utils.h>
#include <gdalwarper.h>

#include <cmath>

namespace tellurion::helper {
namespace {

GDALDatasetH viewOf(GDALDatasetH image, const QString &words)
{
    char **arguments = CSLTokenizeString(("-of VRT " + words).toUtf8());
    GDALTranslateOptions *options = GDALTranslateOptionsNew(arguments, nullptr);
    GDALDatasetH view = GDALTranslate("", image, options, nullptr);
    GDALTranslateOptionsFree(options);
    CSLDestroy(arguments);
    return view;
}

/// A pixel is missing only if all its colours are nodata: snow is not missing for its full red.
void maskWhereAllAreMissing(GDALDatasetH view)
{
    int hasNodata = 0;
    const double nodata = GDALGetRasterNoDataValue(GDALGetRasterBand(view, 1), &hasNodata);
    if (const int bands = GDALGetRasterCount(view); hasNodata != 0 && bands >= 3)
        GDALSetMetadataItem(view, "NODATA_VALUES",
                            (QString::number(nodata, 'g', 17) + ' ').repeated(bands).toUtf8(),
                            nullptr);
}

/// The options that show an image as red, green, blue and alpha bytes.
QString optionsForRgba(GDALDatasetH image)
{
    GDALRasterBandH first = GDALGetRasterBand(image, 1);
    QString words = "-ot Byte -a_nodata none ";
    if (GDALGetRasterColorTable(first))
        return words + "-expand rgba";
    const bool hasColours = GDALGetRasterCount(image) >= 3;
    words += hasColours ? "-b 1 -b 2 -b 3 -b mask" : "-b 1 -b 1 -b 1 -b mask";
    words += " -colorinterp red,green,blue,alpha";
    if (GDALGetRasterDataType(first) == GDT_Byte)
        return words;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (int band = 1; band <= (hasColours ? 3 : 1); ++band) {
        std::array<double, 2> range{};
        GDALComputeRasterMinMax(GDALGetRasterBand(image, band), TRUE, range.data());
        low = std::min(low, range[0]);
        high = std::max(high, range[1]);
    }
    for (int band = 1; band <= 3; ++band)
        words += QString(" -scale_%1 %2 %3").arg(band).arg(low).arg(high);
    return words + " -scale_4 0 255";
}

} // namespace

void Pictures::close()
{
    m_name.clear();
    for (; !m_views.empty(); m_views.pop_back())
        GDALClose(m_views.back());
}

void Pictures::open(const QString &name)
{
    close();
    const auto keep = [&](GDALDatasetH view) {
        if (!view)
            throw Failure::withCause(
                "this is no image that GDAL reads, such as GeoTIFF, PNG or JPEG");
        return m_views.emplace_back(view);
    };
    GDALDatasetH image = keep(GDALOpenEx(name.toUtf8(), GDAL_OF_RASTER, nullptr, nullptr, nullptr));
    GDALDatasetH masked = keep(viewOf(image, ""));
    maskWhereAllAreMissing(masked);
    GDALDatasetH rgba = keep(viewOf(masked, optionsForRgba(masked)));
    GDALSetMetadataItem(rgba, "NODATA_VALUES", nullptr, nullptr);
    if (std::array<double, 6> transform{};
        GDALGetGeoTransform(image, transform.data()) != CE_None && GDALGetGCPCount(image) > 0)
        keep(GDALAutoCreateWarpedVRT(rgba, nullptr, nullptr, GRA_Bilinear, 0.05, nullptr));
    m_name = name;
}

Message Pictures::read(const QJsonObject &request)
{
    const QJsonArray window = request["window"].toArray();
    if (const QString name = request["dataset"].toString(); name != m_name || window.isEmpty())
        open(name);
    GDALDatasetH view = m_views.back();
    if (window.isEmpty()) {
        QJsonObject found{{"columns", GDALGetRasterXSize(view)},
                          {"rows", GDALGetRasterYSize(view)}};
        describePlace(view, found);
        return {found};
    }
    const int columns = window[2].toInt();
    const int rows = window[3].toInt();
    Message reply{{}, QByteArray(qsizetype(4) * columns * rows, Qt::Uninitialized)};
    CPLErrorReset();
    if (GDALDatasetRasterIO(view, GF_Read, window[0].toInt(), window[1].toInt(), columns, rows,
                            reply.payload.data(), columns, rows, GDT_Byte, 4, nullptr, 4,
                            4 * columns, 1)
            != CE_None
        || CPLGetLastErrorType() >= CE_Failure)
        throw Failure::withCause("the image is damaged or incomplete");
    return reply;
}

void writeMap(const Message &request)
{
    const QJsonObject grid = request.fields["grid"].toObject();
    const int columns = grid["columns"].toInt();
    const int rows = grid["rows"].toInt();
    const std::array<const char *, 7> options{
        "TILED=YES", "COMPRESS=DEFLATE", "PREDICTOR=2", "PHOTOMETRIC=RGB",
        "ALPHA=YES", "BIGTIFF=IF_SAFER", nullptr};
    GDALDatasetH map =
        GDALCreate(GDALGetDriverByName("GTiff"), request.fields["path"].toString().toUtf8(),
                   columns, rows, 4, GDT_Byte, options.data());
    if (!map)
        throw Failure::withCause("cannot write the file");
    GDALSetGeoTransform(map, transformOfGrid(grid).data());
    if (const QString crs = grid["crs"].toString(); !crs.isEmpty())
        GDALSetProjection(map, crs.toUtf8());
    const CPLErr status = GDALDatasetRasterIO(
        map, GF_Write, 0, 0, columns, rows, const_cast<char *>(request.payload.constData()),
        columns, rows, GDT_Byte, 4, nullptr, 4, 4 * columns, 1);
    GDALClose(map);
    if (status != CE_None || CPLGetLastErrorType() >= CE_Failure)
        throw Failure::withCause("cannot write the file");
}

} // namespace tellurion::helper
