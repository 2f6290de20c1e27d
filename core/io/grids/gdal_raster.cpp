#include "core/io/grids/gdal_raster.h"

#include "core/base/file_stamp.h"
#include "core/geodata/raster.h"
#include "core/io/grids/gdal_helper.h"
#include "core/io/grids/plain_picture.h"
#include "core/io/grids/raster.h"
#include "core/io/hdf5/hdf5.h"
#include "core/io/reading/load_context.h"

#include <QFileInfo>
#include <QJsonArray>

#include <algorithm>

namespace tellurion {
namespace {

/// False if `bytes` is not one Sample for each value.
template<typename Sample>
bool widen(const QByteArray &bytes, std::span<double> values)
{
    if (std::size_t(bytes.size()) != values.size() * sizeof(Sample))
        return false;
    std::copy_n(reinterpret_cast<const Sample *>(bytes.constData()), values.size(), values.begin());
    return true;
}

bool decodeSamples(const QByteArray &bytes, std::span<double> values)
{
    return widen<std::int16_t>(bytes, values) || widen<float>(bytes, values)
           || widen<double>(bytes, values);
}

bool decodePixels(const QByteArray &bytes, std::span<double> values)
{
    if (std::size_t(bytes.size()) != 4 * values.size())
        return false;
    const auto *rgba = reinterpret_cast<const std::uint8_t *>(bytes.constData());
    for (std::size_t i = 0; i < values.size(); ++i, rgba += 4)
        values[i] = packPixel(rgba[0], rgba[1], rgba[2], rgba[3]);
    return true;
}

/// Sends `request` with each window that is read.
RasterReader gdalReader(const LoadContext &context, QJsonObject request,
                        bool (*decode)(const QByteArray &, std::span<double>))
{
    return [request, decode, gdal = context.gdal,
            path = context.path](const GridWindow &window, std::span<double> values) mutable {
        request["window"] = QJsonArray{qint64(window.column), qint64(window.row),
                                       qint64(window.columns), qint64(window.rows)};
        if (!decode(gdal->call(path, request).payload, values))
            throw Error(path + ": tellurion-gdal is from another release. Install both again.");
    };
}

QJsonObject describeDataset(LoadContext &context, const QString &dataset, int band)
{
    const QJsonObject request{{"do", "describe"},
                              {"dataset", dataset},
                              {"band", band},
                              {"followsLinks", hdf5::linksMayLeaveFolder()}};
    return context.gdal->call(context.path, request, &context.task).fields;
}

/// GDAL's name for the subdataset that the inner path chooses.
QString chooseSubdataset(const QJsonArray &subdatasets, const LoadContext &context)
{
    std::vector<SeveralGrids::Choice> choices;
    for (const auto &entry : subdatasets) {
        const QJsonObject subdataset = entry.toObject();
        const QString inner = '/' + subdataset["name"].toString();
        if (inner == context.innerPath || (context.innerPath.isEmpty() && subdatasets.size() == 1))
            return subdataset["dataset"].toString();
        choices.push_back(
            {context.path + ':' + inner, inner + ", " + subdataset["label"].toString()});
    }
    throw SeveralGrids(context.path, std::move(choices));
}

RasterFacts factsOf(const QJsonObject &found, const LoadContext &context)
{
    RasterFacts facts;
    facts.name = context.dataName();
    facts.columns = found["columns"].toInteger();
    facts.rows = found["rows"].toInteger();
    if (const QJsonArray numbers = found["transform"].toArray(); numbers.size() == 6) {
        std::array<double, 6> transform{};
        for (int i = 0; i < 6; ++i)
            transform[i] = numbers[i].toDouble();
        facts.placement = Placement::fromGeoTransform(transform);
    }
    facts.crs = found["crs"].toString();
    facts.validMinimum = found["validMinimum"].toDouble(facts.validMinimum);
    facts.zUnit = found["unit"].toString();
    facts.scale = found["scale"].toDouble(1);
    facts.offset = found["offset"].toDouble(0);
    facts.isFloat32 = found["isFloat32"].toBool();
    if (found["nodata"].isDouble())
        facts.nodata.push_back(found["nodata"].toDouble());
    facts.storage = stampOfFiles(found["files"].toVariant().toStringList());
    return facts;
}

void loadPicture(const QString &dataset, const QJsonValue &files, LoadContext &context,
                 LoadedFile &loaded)
{
    const QJsonObject request{{"do", "picture"}, {"dataset", dataset}};
    QJsonObject found = context.gdal->call(context.path, request, &context.task).fields;
    found["files"] = files;
    addPicture(factsOf(found, context), gdalReader(context, request, decodePixels), context,
               loaded);
}

} // namespace

bool loadGdalRaster(LoadContext &context, LoadedFile &loaded)
{
    const QFileInfo file(context.path);
    QString dataset = file.absoluteFilePath();
    const int chosenBand = context.innerPath.mid(1).toInt();
    const int band = std::max(chosenBand, 1);
    QJsonObject found = describeDataset(context, dataset, band);
    // A PDS image is bare samples, which the label beside it describes.
    for (const char *suffix : {".lbl", ".LBL", ".xml"}) {
        const QString label = file.absolutePath() + '/' + file.completeBaseName() + suffix;
        if (found.value("isUnknown").toBool() && QFileInfo(label).isFile()) {
            dataset = label;
            found = describeDataset(context, dataset, band);
        }
    }
    if (found["isUnknown"].toBool())
        return false;

    if (const QJsonArray subdatasets = found["subdatasets"].toArray(); !subdatasets.isEmpty()) {
        dataset = chooseSubdataset(subdatasets, context);
        found = describeDataset(context, dataset, 1);
    } else if (!context.innerPath.isEmpty() && chosenBand == 0) {
        context.fail(QString("there is no %1 in the file. Leave that out, or give a band's number.")
                         .arg(context.innerPath));
    }
    context.files << found["files"].toVariant().toStringList();
    const std::optional<Use> use = context.request.use();
    const bool isPicture = chosenBand == 0 && found["isPicture"].toBool();
    if (use == Use::Image || (!use && isPicture && context.request.isBesideTerrain)) {
        loadPicture(dataset, found["files"], context, loaded);
        return true;
    }
    if (isPicture && !use)
        context.assume("as", "terrain",
                       "this is a colour image, and with no terrain to lie on its first band is "
                       "taken as heights");
    else if (const int bands = found["bands"].toInt(); chosenBand == 0 && bands > 1)
        context.warn(
            QString("the first of %1 bands is read; FILE:/2 names the second.").arg(bands));

    context.title = found["long_name"].toString();
    context.coloring = Coloring::of([&](const char *key) { return found[key].toString(); });
    const QJsonObject request{{"do", "read"}, {"dataset", dataset}, {"band", band}};
    loaded.grids.push_back(interpretRaster(factsOf(found, context),
                                           gdalReader(context, request, decodeSamples), context));
    return true;
}

QString crsByGdal(LoadContext &context)
{
    try {
        return describeDataset(context, QFileInfo(context.path).absoluteFilePath(), 1)["crs"]
            .toString();
    } catch (const Cancelled &) {
        throw;
    } catch (const Error &error) {
        context.task.warn(error.message() + " The grid is read without its CRS.");
        return {};
    }
}

} // namespace tellurion
