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
    const bool hasWindow = request.contains("window");
    if (const QString name = request["dataset"].toString(); name != m_name || !hasWindow)
        open(name);
    if (hasWindow)
        return {{}, m_bands->read(windowOf(request))};
    QJsonObject found;
    describePlace(m_views.back(), found);
    return {found};
}

} // namespace tellurion::helper
