#include "app/gdal_helper/requests.h"

#include <cmath>

namespace tellurion::helper {

void GeoTiffOutput::create(const QJsonObject &request)
{
    const QJsonObject grid = request["grid"].toObject();
    const QJsonArray bands = request["bands"].toArray();
    // A side file would keep the temporary name.
    CPLSetConfigOption("GDAL_PAM_ENABLED", "NO");
    CPLStringList options(CSLTokenizeString(
        "TILED=YES COMPRESS=DEFLATE PREDICTOR=3 ZLEVEL=3 INTERLEAVE=BAND BIGTIFF=IF_SAFER"));
    m_dataset.reset(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
        request["path"].toString().toUtf8(), grid["columns"].toInt(), grid["rows"].toInt(),
        int(bands.size()), GDT_Float32, options.List()));
    if (!m_dataset)
        throw Failure::withCause("cannot write the file");

    m_dataset->SetGeoTransform(transformOfGrid(grid).data());
    if (const OGRSpatialReference crs = crsOfGrid(grid); !crs.IsEmpty())
        m_dataset->SetSpatialRef(&crs);
    for (int i = 0; i < bands.size(); ++i) {
        GDALRasterBand &band = *m_dataset->GetRasterBand(i + 1);
        band.SetDescription(bands[i][u"name"].toString().toUtf8());
        band.SetUnitType(bands[i][u"units"].toString().toUtf8());
        band.SetNoDataValue(NAN);
    }
}

void GeoTiffOutput::write(const Message &request)
{
    const QJsonArray window = request.fields["window"].toArray();
    const int columns = window[2].toInt();
    const int rows = window[3].toInt();
    QByteArray values = request.payload;
    if (m_dataset->GetRasterBand(request.fields["band"].toInt())
            ->RasterIO(GF_Write, window[0].toInt(), window[1].toInt(), columns, rows, values.data(),
                       columns, rows, GDT_Float32, 0, 0)
        != CE_None)
        throw Failure::withCause("cannot write the file");
}

void GeoTiffOutput::close()
{
    m_dataset.reset();
    if (CPLGetLastErrorType() >= CE_Failure)
        throw Failure::withCause("cannot write the file");
}

} // namespace tellurion::helper
