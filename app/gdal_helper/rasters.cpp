#include "app/gdal_helper/requests.h"

#include <QFile>
#include <QJsonDocument>

#include <cmath>

namespace tellurion::helper {
namespace {

QString metadataOf(GDALMajorObject &object, const QString &key, const char *domain = "")
{
    return QString::fromUtf8(CSLFetchNameValue(object.GetMetadata(domain), key.toUtf8()));
}

QJsonArray subdatasetsOf(GDALDataset &dataset)
{
    QJsonArray subdatasets;
    for (int i = 1;; ++i) {
        const QString name =
            metadataOf(dataset, QString("SUBDATASET_%1_NAME").arg(i), "SUBDATASETS");
        if (name.isEmpty())
            return subdatasets;
        const QString label =
            metadataOf(dataset, QString("SUBDATASET_%1_DESC").arg(i), "SUBDATASETS");
        const QString last = name.section(':', -1);
        if (last.endsWith("_bnds") || last.endsWith("_bounds"))
            continue;
        const bool isPath = last.contains('/') || last.contains('"');
        subdatasets << QJsonObject{{"dataset", name},
                                   {"name", isPath ? QString("grid%1").arg(i) : last},
                                   {"label", label}};
    }
}

/// GDAL leaves out the unit for formats that fix it, or keep it in a label.
QString heightUnitOf(GDALDataset &dataset, GDALRasterBand &band)
{
    QString unit = QString::fromUtf8(band.GetUnitType());
    if (!unit.isEmpty())
        return unit;
    char **label = dataset.GetMetadata("json:PDS");
    if (label && *label) {
        const QJsonObject image = QJsonDocument::fromJson(*label)["IMAGE"].toObject();
        return image["UNIT"].toString().remove('"');
    }
    for (const char *key : {"units", "UNITS", "GRIB_UNIT"}) {
        if (unit.isEmpty())
            unit = metadataOf(band, key).remove('[').remove(']');
    }
    return unit;
}

/// With the members of a VRT, and theirs.
void listFiles(GDALDataset &dataset, QStringList &files)
{
    const CPLStringList list(dataset.GetFileList());
    for (int i = 0; i < list.size(); ++i) {
        const QString file = QString::fromUtf8(list[i]);
        if (files.contains(file))
            continue;
        files << file;
        if (i > 0 && file.endsWith(".vrt", Qt::CaseInsensitive)) {
            if (const GDALDatasetUniquePtr member{GDALDataset::Open(list[i], GDAL_OF_RASTER)})
                listFiles(*member, files);
        }
    }
}

/// Most drivers fail at a missing block. This one would give zeros.
void refuseTruncated(GDALDataset &dataset, const QStringList &files)
{
    if (files.isEmpty() || QLatin1String(dataset.GetDriverName()) != QLatin1String("ENVI"))
        return;
    const double declaredBytes =
        double(dataset.GetRasterXSize()) * dataset.GetRasterYSize() * dataset.GetRasterCount()
            * GDALGetDataTypeSizeBytes(dataset.GetRasterBand(1)->GetRasterDataType())
        + metadataOf(dataset, "header_offset", "ENVI").toDouble();
    const QFile file(files.first());
    if (metadataOf(dataset, "file_compression", "ENVI").toInt() == 0
        && double(file.size()) < declaredBytes)
        throw Failure(QString("the file is truncated: its %1 bytes end before the last of its "
                              "%2×%3 samples. Copy or download it again.")
                          .arg(file.size())
                          .arg(dataset.GetRasterXSize())
                          .arg(dataset.GetRasterYSize()));
}

void describeBand(GDALDataset &dataset, GDALRasterBand &band, QJsonObject &found)
{
    if (GDALDataTypeIsComplex(band.GetRasterDataType()) != 0)
        throw Failure("the samples are complex numbers, not heights.");
    int hasNodata = 0;
    const double nodata = band.GetNoDataValue(&hasNodata);
    if (hasNodata != 0 && std::isfinite(nodata))
        found["nodata"] = nodata;
    found["scale"] = band.GetScale();
    found["offset"] = band.GetOffset();
    found["unit"] = heightUnitOf(dataset, band);
    // ISIS keeps the lowest values for null and saturated pixels.
    if (QString(dataset.GetDriverName()).startsWith("ISIS")
        && band.GetRasterDataType() == GDT_Int16)
        found["validMinimum"] = -32752;
    found["isFloat32"] = band.GetRasterDataType() == GDT_Float32;
    const GDALColorInterp colour = band.GetColorInterpretation();
    found["isPicture"] = band.GetRasterDataType() == GDT_Byte
                         && (colour == GCI_RedBand || colour == GCI_PaletteIndex);
    GDALRasterBand &last = *dataset.GetRasterBand(dataset.GetRasterCount());
    found["bands"] = dataset.GetRasterCount() - (last.GetColorInterpretation() == GCI_AlphaBand);
}

/// Null if the band has at most a nodata value. GDAL takes only an alpha band of integers as a
/// mask.
GDALRasterBand *maskOf(GDALRasterBand &band)
{
    GDALRasterBand *last = band.GetDataset()->GetRasterBand(band.GetDataset()->GetRasterCount());
    if (last != &band && last->GetColorInterpretation() == GCI_AlphaBand)
        return last;
    const int flags = band.GetMaskFlags();
    return flags == GMF_ALL_VALID || flags == GMF_NODATA ? nullptr : band.GetMaskBand();
}

/// Copying samples between the two processes is much of an import's time.
GDALDataType narrowestExactType(GDALRasterBand &band)
{
    for (const GDALDataType type : {GDT_Int16, GDT_Float32}) {
        if (GDALDataTypeIsConversionLossy(band.GetRasterDataType(), type) == 0)
            return type;
    }
    return GDT_Float64;
}

} // namespace

GDALDataset *Rasters::open(const QString &name)
{
    constexpr std::size_t mostOpen = 64;
    const auto known = std::find_if(m_recent.begin(), m_recent.end(),
                                    [&](const auto &entry) { return entry.first == name; });
    if (known != m_recent.end()) {
        m_recent.splice(m_recent.begin(), m_recent, known);
        return m_recent.front().second.get();
    }
    GDALDatasetUniquePtr dataset(GDALDataset::Open(name.toUtf8(), GDAL_OF_RASTER));
    // SRTM's .hgt.zip and .hgt.gz have a driver of their own; other archives need GDAL's prefix.
    for (const QString archive : {"gzip", "zip"}) {
        if (!dataset && name.endsWith(archive == "zip" ? ".zip" : ".gz", Qt::CaseInsensitive))
            dataset.reset(GDALDataset::Open(QString("/vsi%1/%2").arg(archive, name).toUtf8(),
                                            GDAL_OF_RASTER));
    }
    if (!dataset && CPLGetLastErrorType() >= CE_Failure)
        throw Failure::withCause("the file is damaged or incomplete");
    if (!dataset)
        return nullptr;
    m_recent.emplace_front(name, std::move(dataset));
    if (m_recent.size() > mostOpen)
        m_recent.pop_back();
    return m_recent.front().second.get();
}

GDALRasterBand &Rasters::band(const QJsonObject &request)
{
    GDALDataset *dataset = open(request["dataset"].toString());
    if (!dataset)
        throw Failure("the file has changed or gone since it was opened.");
    const int number = request["band"].toInt();
    if (number < 1 || number > dataset->GetRasterCount())
        throw Failure(QString("there is no band %1; the file has %2.")
                          .arg(number)
                          .arg(dataset->GetRasterCount()));
    return *dataset->GetRasterBand(number);
}

Message Rasters::describe(const QJsonObject &request)
{
    const QString name = request["dataset"].toString();
    GDALDataset *dataset = open(name);
    if (!dataset)
        return {{{"isUnknown", true}}};
    if (const QJsonArray inner = subdatasetsOf(*dataset);
        dataset->GetRasterCount() == 0 && !inner.isEmpty())
        return {{{"subdatasets", inner}}};

    QJsonObject found{{"columns", dataset->GetRasterXSize()}, {"rows", dataset->GetRasterYSize()}};
    describeBand(*dataset, band(request), found);
    QStringList files;
    listFiles(*dataset, files);
    found["files"] = QJsonArray::fromStringList(files);
    refuseTruncated(*dataset, files);

    std::array<double, 6> transform{};
    if (dataset->GetGeoTransform(transform.data()) == CE_None
        && transform != std::array<double, 6>{0, 1, 0, 0, 0, 1}) {
        found["transform"] = QJsonArray{transform[0], transform[1], transform[2],
                                        transform[3], transform[4], transform[5]};
    }
    if (const OGRSpatialReference *crs = dataset->GetSpatialRef(); crs && !crs->IsEmpty())
        found["crs"] = wktOf(*crs);
    return {found};
}

Message Rasters::read(const QJsonObject &request)
{
    GDALRasterBand &source = band(request);
    const QJsonArray window = request["window"].toArray();
    const int row = window[1].toInt();
    const int columns = window[2].toInt();
    const int rows = window[3].toInt();
    const auto readInto = [&](GDALRasterBand &from, void *values, GDALDataType type) {
        // A VRT reports a source that it cannot open, and still returns success.
        if (from.RasterIO(GF_Read, window[0].toInt(), row, columns, rows, values, columns, rows,
                          type, 0, 0)
                != CE_None
            || CPLGetLastErrorType() >= CE_Failure)
            throw Failure::withCause(QString("rows %1 to %2 cannot be read; the file is damaged or "
                                             "incomplete")
                                         .arg(row + 1)
                                         .arg(row + rows));
    };

    const qsizetype count = qsizetype(columns) * rows;
    GDALRasterBand *maskBand = maskOf(source);
    const GDALDataType type = maskBand ? GDT_Float64 : narrowestExactType(source);
    Message reply{{}, QByteArray(count * GDALGetDataTypeSizeBytes(type), Qt::Uninitialized)};
    CPLErrorReset();
    readInto(source, reply.payload.data(), type);
    if (maskBand) {
        auto *values = reinterpret_cast<double *>(reply.payload.data());
        std::vector<GByte> mask(std::size_t(count), 0);
        readInto(*maskBand, mask.data(), GDT_Byte);
        for (qsizetype i = 0; i < count; ++i)
            values[i] = mask[i] == 0 ? NAN : values[i];
    }
    return reply;
}

} // namespace tellurion::helper
