#include "app/gdal_helper/requests.h"

#include <cmath>

namespace tellurion::helper {

void GeoTiffOutput::create(const QJsonObject &request)
{
    const QJsonObject grid = request["grid"].toObject();
    const QJsonArray bands = request["bands"].toArray();
    const Strings options(CSLTokenizeString(
        "TILED=YES COMPRESS=DEFLATE PREDICTOR=3 ZLEVEL=1 INTERLEAVE=BAND BIGTIFF=IF_SAFER"));
    m_dataset.reset(GDALCreate(GDALGetDriverByName("GTiff"), request["path"].toString().toUtf8(),
                               grid["columns"].toInt(), grid["rows"].toInt(), int(bands.size()),
                               GDT_Float32, options.get()));
    if (!m_dataset)
        throw Failure::withCause("cannot write the file");

    GDALSetGeoTransform(m_dataset.get(), transformOfGrid(grid).data());
    if (const Crs crs = crsOfGrid(grid))
        GDALSetSpatialRef(m_dataset.get(), crs.get());
    for (int i = 0; i < bands.size(); ++i) {
        GDALRasterBandH band = GDALGetRasterBand(m_dataset.get(), i + 1);
        GDALSetDescription(band, bands[i][u"name"].toString().toUtf8());
        GDALSetRasterUnitType(band, bands[i][u"units"].toString().toUtf8());
        GDALSetRasterNoDataValue(band, NAN);
    }
}

void GeoTiffOutput::write(const Message &request)
{
    const QJsonArray window = request.fields["window"].toArray();
    const int columns = window[2].toInt();
    const int rows = window[3].toInt();
    QByteArray values = request.payload;
    if (GDALRasterIO(GDALGetRasterBand(m_dataset.get(), request.fields["band"].toInt()), GF_Write,
                     window[0].toInt(), window[1].toInt(), columns, rows, values.data(), columns,
                     rows, GDT_Float32, 0, 0)
        != CE_None)
        throw Failure::withCause("cannot write the file");
}

void GeoTiffOutput::close(const QJsonObject &request)
{
    const QJsonArray bands = request["bands"].toArray();
    for (int i = 0; i < bands.size(); ++i) {
        const QJsonObject items = bands[i].toObject();
        for (const QString &name : items.keys())
            GDALSetMetadataItem(GDALGetRasterBand(m_dataset.get(), i + 1), name.toUtf8(),
                                items[name].toString().toUtf8(), nullptr);
    }
    m_dataset.reset();
    if (CPLGetLastErrorType() >= CE_Failure)
        throw Failure::withCause("cannot write the file");
}

} // namespace tellurion::helper
