#pragma once

#include <QJsonArray>
#include <QJsonObject>

#include <gdal_priv.h>

#include <array>
#include <list>
#include <stdexcept>

/// What tellurion-gdal does. A message, in either direction, is two native 32-bit sizes, then a
/// JSON object and a payload of those sizes. A request's "do" names one of the functions here; a
/// reply with "error" says why it failed. A "grid" has columns, rows, GDAL's "transform", "crs",
/// and for want of a CRS "isDegrees", "radius" and "flattening".
namespace tellurion::helper {

struct Message {
    QJsonObject fields;
    QByteArray payload = {};
};

class Failure : public std::runtime_error {
public:
    explicit Failure(const QString &message) : std::runtime_error(message.toStdString()) {}
    /// "`what`: GDAL's last message."
    static Failure withCause(const QString &what);
};

/// Keeps the most recently used datasets open, so that one process can serve a whole mosaic.
class Rasters {
public:
    /// "dataset", "band" → its size, place and packing, or its "subdatasets", or "isUnknown".
    Message describe(const QJsonObject &request);
    /// "dataset", "band", "window" → int16, floats or doubles, as the payload's size tells, with
    /// NaN where the dataset's mask hides a sample.
    Message read(const QJsonObject &request);
    /// Null if no driver knows the file.
    GDALDataset *open(const QString &name);

private:
    GDALRasterBand &band(const QJsonObject &request);

    std::list<std::pair<QString, GDALDatasetUniquePtr>> m_recent;
};

/// "crs", also in ArcInfo's old form → "wkt".
Message describeCrs(const QJsonObject &request);

/// "dataset" and perhaps "layer" → "crs", "fields", "layers", "files" and the numbers of
/// "features", "parts" and "points", or "isUnknown". The payload is the parts and the points of
/// Vectors, then each attribute with a zero byte after it.
Message readVectors(const QJsonObject &request);

/// Shows one image at a time as red, green, blue and alpha bytes.
class Pictures {
public:
    /// "dataset" → "columns", "rows", and if it has a place "transform" and "crs". With "window",
    /// those pixels.
    Message read(const QJsonObject &request);
    ~Pictures() { close(); }

private:
    void open(const QString &name);
    void close();

    QString m_name;
    std::vector<GDALDatasetH> m_views; ///< each reads the one before it
};

/// "path", "grid" and red, green, blue and alpha bytes → a GeoTIFF.
void writeMap(const Message &request);

class GeoTiffOutput {
public:
    /// "path", "grid", "bands" with a name and units each.
    void create(const QJsonObject &request);
    /// "band", "window" and floats.
    void write(const Message &request);
    void close();

private:
    GDALDatasetUniquePtr m_dataset;
};

QString wktOf(const OGRSpatialReference &crs);
/// Empty for null.
QString wktOfHandle(OGRSpatialReferenceH crs);
/// Empty if the grid has no CRS and is not in degrees.
OGRSpatialReference crsOfGrid(const QJsonObject &grid);
std::array<double, 6> transformOfGrid(const QJsonObject &grid);

} // namespace tellurion::helper
