#include "app/gdal_helper/requests.h"

#include <QFile>
#include <QJsonDocument>

#include <cmath>

namespace tellurion::helper {
namespace {

QString metadataOf(GDALMajorObjectH object, const QString &key, const char *domain = "")
{
    return QString::fromUtf8(CSLFetchNameValue(GDALGetMetadata(object, domain), key.toUtf8()));
}

QJsonArray subdatasetsOf(GDALDatasetH dataset)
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
QString heightUnitOf(GDALDatasetH dataset, GDALRasterBandH band)
{
    QString unit = QString::fromUtf8(GDALGetRasterUnitType(band));
    if (!unit.isEmpty())
        return unit;
    CSLConstList label = GDALGetMetadata(dataset, "json:PDS");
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

/// GDAL before 3.7 has no type for them.
bool hasSignedBytes(GDALRasterBandH band)
{
    return GDALGetRasterDataType(band) == GDT_Byte
           && metadataOf(band, "PIXELTYPE", "IMAGE_STRUCTURE") == "SIGNEDBYTE";
}

/// Most drivers fail at a missing block. This one would give zeros.
void refuseTruncated(GDALDatasetH dataset)
{
    const QStringList files = filesOf(dataset);
    if (files.isEmpty() || driverOf(dataset) != "ENVI")
        return;
    const double declaredBytes =
        double(GDALGetRasterXSize(dataset)) * GDALGetRasterYSize(dataset)
            * GDALGetRasterCount(dataset)
            * GDALGetDataTypeSizeBytes(GDALGetRasterDataType(GDALGetRasterBand(dataset, 1)))
        + metadataOf(dataset, "header_offset", "ENVI").toDouble();
    const QFile file(files.first());
    if (metadataOf(dataset, "file_compression", "ENVI").toInt() == 0
        && double(file.size()) < declaredBytes)
        throw Failure(QString("the file is truncated: its %1 bytes end before the last of its "
                              "%2×%3 samples. Copy or download it again.")
                          .arg(file.size())
                          .arg(GDALGetRasterXSize(dataset))
                          .arg(GDALGetRasterYSize(dataset)));
}

bool isPicture(GDALDatasetH dataset)
{
    for (int number = 1; number <= GDALGetRasterCount(dataset); ++number) {
        GDALRasterBandH band = GDALGetRasterBand(dataset, number);
        const GDALColorInterp colour = GDALGetRasterColorInterpretation(band);
        if (colour == GCI_RedBand
                ? GDALGetRasterCount(dataset) >= 3
                : colour == GCI_PaletteIndex && GDALGetRasterDataType(band) == GDT_Byte)
            return true;
    }
    return false;
}

void describeBand(GDALDatasetH dataset, GDALRasterBandH band, QJsonObject &found)
{
    if (GDALDataTypeIsComplex(GDALGetRasterDataType(band)) != 0)
        throw Failure("the samples are complex numbers, not heights.");
    int hasNodata = 0;
    const double nodata = GDALGetRasterNoDataValue(band, &hasNodata);
    if (hasNodata != 0 && std::isfinite(nodata))
        found["nodata"] = nodata > 127 && hasSignedBytes(band) ? nodata - 256 : nodata;
    found["scale"] = GDALGetRasterScale(band, nullptr);
    found["offset"] = GDALGetRasterOffset(band, nullptr);
    found["unit"] = heightUnitOf(dataset, band);
    for (const char *name :
         {"long_name", "color_map", "color_range", "color_classes", "color_noise"})
        found[name] = QString::fromUtf8(GDALGetMetadataItem(band, name, nullptr));
    // ISIS keeps the lowest values for null and saturated pixels.
    if (driverOf(dataset).startsWith("ISIS") && GDALGetRasterDataType(band) == GDT_Int16)
        found["validMinimum"] = -32752;
    found["isFloat32"] = GDALGetRasterDataType(band) == GDT_Float32;
    found["isPicture"] = isPicture(dataset);
    GDALRasterBandH last = GDALGetRasterBand(dataset, GDALGetRasterCount(dataset));
    found["bands"] =
        GDALGetRasterCount(dataset) - (GDALGetRasterColorInterpretation(last) == GCI_AlphaBand);
}

/// Null if the band has at most a nodata value. GDAL takes only an alpha band of integers as a
/// mask.
GDALRasterBandH maskOf(GDALRasterBandH band)
{
    GDALDatasetH dataset = GDALGetBandDataset(band);
    GDALRasterBandH last = GDALGetRasterBand(dataset, GDALGetRasterCount(dataset));
    if (last != band && GDALGetRasterColorInterpretation(last) == GCI_AlphaBand)
        return last;
    const int flags = GDALGetMaskFlags(band);
    return flags == GMF_ALL_VALID || flags == GMF_NODATA ? nullptr : GDALGetMaskBand(band);
}

/// Copying samples between the two processes is much of an import's time.
GDALDataType narrowestExactType(GDALRasterBandH band)
{
    for (const GDALDataType type : {GDT_Int16, GDT_Float32}) {
        if (GDALDataTypeIsConversionLossy(GDALGetRasterDataType(band), type) == 0)
            return type;
    }
    return GDT_Float64;
}

} // namespace

GDALDatasetH Rasters::open(const QString &name)
{
    constexpr std::size_t mostOpen = 64;
    const auto known = std::find_if(m_recent.begin(), m_recent.end(),
                                    [&](const auto &entry) { return entry.first == name; });
    if (known != m_recent.end()) {
        m_recent.splice(m_recent.begin(), m_recent, known);
        return m_recent.front().second.get();
    }
    Dataset dataset = openDataset(name, GDAL_OF_RASTER);
    if (!dataset && CPLGetLastErrorType() >= CE_Failure)
        throw Failure::withCause("the file is damaged or incomplete");
    if (!dataset)
        return nullptr;
    m_recent.emplace_front(name, std::move(dataset));
    if (m_recent.size() > mostOpen)
        m_recent.pop_back();
    return m_recent.front().second.get();
}

GDALRasterBandH Rasters::band(const QJsonObject &request)
{
    GDALDatasetH dataset = open(request["dataset"].toString());
    if (!dataset)
        throw Failure("the file has changed or gone since it was opened.");
    const int number = request["band"].toInt();
    if (number < 1 || number > GDALGetRasterCount(dataset))
        throw Failure(QString("there is no band %1; the file has %2.")
                          .arg(number)
                          .arg(GDALGetRasterCount(dataset)));
    return GDALGetRasterBand(dataset, number);
}

Message Rasters::describe(const QJsonObject &request)
{
    const QString name = request["dataset"].toString();
    GDALDatasetH dataset = open(name);
    if (!dataset)
        return {{{"isUnknown", true}}};
    if (const QJsonArray inner = subdatasetsOf(dataset);
        GDALGetRasterCount(dataset) == 0 && !inner.isEmpty())
        return {{{"subdatasets", inner}}};

    QJsonObject found;
    describeBand(dataset, band(request), found);
    found["files"] = membersOf(dataset, request);
    refuseTruncated(dataset);

    describePlace(dataset, found);
    return {found};
}

Message Rasters::read(const QJsonObject &request)
{
    GDALRasterBandH source = band(request);
    const std::array<int, 4> window = windowOf(request);
    const int row = window[1];
    const int columns = window[2];
    const int rows = window[3];
    const auto readInto = [&](GDALRasterBandH from, void *values, GDALDataType type) {
        // A VRT reports a source that it cannot open, and still returns success.
        if (GDALRasterIO(from, GF_Read, window[0], row, columns, rows, values, columns, rows, type,
                         0, 0)
                != CE_None
            || CPLGetLastErrorType() >= CE_Failure)
            throw Failure::withCause(QString("rows %1 to %2 cannot be read; the file is damaged or "
                                             "incomplete")
                                         .arg(row + 1)
                                         .arg(row + rows));
    };

    const qsizetype count = qsizetype(columns) * rows;
    GDALRasterBandH maskBand = maskOf(source);
    const bool isSigned = hasSignedBytes(source);
    const GDALDataType type = maskBand || isSigned ? GDT_Float64 : narrowestExactType(source);
    Message reply{{}, QByteArray(count * GDALGetDataTypeSizeBytes(type), Qt::Uninitialized)};
    CPLErrorReset();
    readInto(source, reply.payload.data(), type);
    auto *values = reinterpret_cast<double *>(reply.payload.data());
    for (qsizetype i = 0; isSigned && i < count; ++i)
        values[i] -= values[i] > 127 ? 256 : 0;
    if (maskBand) {
        std::vector<GByte> mask(std::size_t(count), 0);
        readInto(maskBand, mask.data(), GDT_Byte);
        for (qsizetype i = 0; i < count; ++i)
            values[i] = mask[i] == 0 ? NAN : values[i];
    }
    // Whole rows of blocks are not asked for again, and filling the cache takes longer than
    // reading.
    int blockColumns = 0;
    int blockRows = 1;
    GDALGetBlockSize(source, &blockColumns, &blockRows);
    if (columns == GDALGetRasterBandXSize(source) && (row + rows) % blockRows == 0
        && driverOf(GDALGetBandDataset(source)) == "GTiff")
        GDALFlushRasterCache(source);
    return reply;
}

} // namespace tellurion::helper
