#include "app/gdal_helper/requests.h"

#include <cmath>

namespace tellurion::helper {

namespace {

/// At the request's "path", with the size and the transform of its "grid".
Dataset createGeoTiff(const QJsonObject &request, int bands, GDALDataType type, const char *layout)
{
    const QJsonObject grid = request["grid"].toObject();
    const Strings options(
        CSLTokenizeString(QByteArray("TILED=YES COMPRESS=DEFLATE BIGTIFF=IF_SAFER ") + layout));
    Dataset dataset(GDALCreate(GDALGetDriverByName("GTiff"), request["path"].toString().toUtf8(),
                               grid["columns"].toInt(), grid["rows"].toInt(), bands, type,
                               options.get()));
    if (!dataset)
        throw Failure::withCause("cannot write the file");
    std::array<double, 6> transform{};
    for (int i = 0; i < 6; ++i)
        transform[i] = grid["transform"][i].toDouble();
    GDALSetGeoTransform(dataset.get(), transform.data());
    return dataset;
}

} // namespace

void writeMap(const Message &request)
{
    Dataset map =
        createGeoTiff(request.fields, 4, GDT_Byte, "PREDICTOR=2 PHOTOMETRIC=RGB ALPHA=YES");
    const int columns = GDALGetRasterXSize(map.get());
    const int rows = GDALGetRasterYSize(map.get());
    if (const QString crs = request.fields["grid"][u"crs"].toString(); !crs.isEmpty())
        GDALSetProjection(map.get(), crs.toUtf8());
    const CPLErr status = GDALDatasetRasterIO(
        map.get(), GF_Write, 0, 0, columns, rows, const_cast<char *>(request.payload.constData()),
        columns, rows, GDT_Byte, 4, nullptr, 4, 4 * columns, 1);
    map.reset();
    if (status != CE_None || CPLGetLastErrorType() >= CE_Failure)
        throw Failure::withCause("cannot write the file");
}

void GeoTiffOutput::create(const QJsonObject &request)
{
    const QJsonArray bands = request["bands"].toArray();
    m_dataset = createGeoTiff(request, int(bands.size()), GDT_Float32,
                              "PREDICTOR=3 ZLEVEL=1 INTERLEAVE=BAND");
    if (const Crs crs = crsOfGrid(request["grid"].toObject()))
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
    const auto [left, top, columns, rows] = windowOf(request.fields);
    QByteArray values = request.payload;
    if (GDALRasterIO(GDALGetRasterBand(m_dataset.get(), request.fields["band"].toInt()), GF_Write,
                     left, top, columns, rows, values.data(), columns, rows, GDT_Float32, 0, 0)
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
