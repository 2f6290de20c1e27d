#include "app/gdal_helper/requests.h"

#include <gdal_utils.h>

namespace tellurion::helper {
namespace {

/// An image that ground control points place, on a grid.
GDALDatasetH warpedViewOf(GDALDatasetH image)
{
    const QByteArray method =
        GDALGetRasterColorTable(GDALGetRasterBand(image, 1)) ? "near" : "bilinear";
    const Strings arguments(CSLTokenizeString(
        "-of VRT -et 0.05 -dstalpha -dstnodata None -wo UNIFIED_SRC_NODATA=YES -r " + method));
    const Owned<GDALWarpAppOptions *, GDALWarpAppOptionsFree> options(
        GDALWarpAppOptionsNew(arguments.get(), nullptr));
    return GDALWarp("", nullptr, 1, &image, options.get(), nullptr);
}

} // namespace

void Pictures::close()
{
    m_name.clear();
    m_bands.reset();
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
    if (std::array<double, 6> transform{};
        GDALGetGeoTransform(image, transform.data()) != CE_None && GDALGetGCPCount(image) > 0)
        keep(warpedViewOf(image));
    m_bands.emplace(m_views.back());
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
    return {{},
            m_bands->read(
                {window[0].toInt(), window[1].toInt(), window[2].toInt(), window[3].toInt()})};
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
