#include "app/gdal_helper/requests.h"

namespace tellurion::helper {

Dataset openDataset(const QString &name, unsigned kind)
{
    const auto open = [&](const QString &path) {
        return Dataset(GDALOpenEx(path.toUtf8(), kind, nullptr, nullptr, nullptr));
    };
    Dataset dataset = open(name);
    // SRTM's .hgt.zip and .hgt.gz have a driver of their own; other archives need GDAL's prefix.
    for (const QString archive : {"gzip", "zip"}) {
        if (!dataset && name.endsWith(archive == "zip" ? ".zip" : ".gz", Qt::CaseInsensitive))
            dataset = open(QString("/vsi%1/%2").arg(archive, name));
    }
    return dataset;
}

QStringList filesOf(GDALDatasetH dataset)
{
    QStringList files;
    const Strings list(GDALGetFileList(dataset));
    for (char **file = list.get(); file && *file; ++file)
        files << QString::fromUtf8(*file);
    return files;
}

QString driverOf(GDALDatasetH dataset)
{
    return GDALGetDriverShortName(GDALGetDatasetDriver(dataset));
}

std::array<int, 4> windowOf(const QJsonObject &request)
{
    const QJsonArray window = request["window"].toArray();
    return {window[0].toInt(), window[1].toInt(), window[2].toInt(), window[3].toInt()};
}

void describePlace(GDALDatasetH dataset, QJsonObject &found)
{
    found["columns"] = GDALGetRasterXSize(dataset);
    found["rows"] = GDALGetRasterYSize(dataset);
    if (std::array<double, 6> t{}; GDALGetGeoTransform(dataset, t.data()) == CE_None
                                   && t != std::array<double, 6>{0, 1, 0, 0, 0, 1})
        found["transform"] = QJsonArray{t[0], t[1], t[2], t[3], t[4], t[5]};
    if (const QString crs = wktOf(GDALGetSpatialRef(dataset)); !crs.isEmpty())
        found["crs"] = crs;
}

} // namespace tellurion::helper
