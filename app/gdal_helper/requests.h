#pragma once

#include <QJsonArray>
#include <QJsonObject>

// Only GDAL's C API is the same in all of version 3.
#include <cpl_string.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include <array>
#include <list>
#include <memory>
#include <optional>
#include <stdexcept>

/// What tellurion-gdal does. A message, in either direction, is two native 32-bit sizes, then a
/// JSON object and a payload of those sizes. A request's "do" names one of the functions here; a
/// reply with "error" says why it failed. A "grid" has columns, rows, GDAL's "transform", "crs",
/// and for want of a CRS "isDegrees", "radius" and "flattening".
namespace tellurion::helper {

template<auto Release>
struct Releasing {
    void operator()(auto *handle) const { Release(handle); }
};
template<typename Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releasing<Release>>;
using Dataset = Owned<GDALDatasetH, GDALClose>;
using Crs = Owned<OGRSpatialReferenceH, OSRRelease>;
using Strings = Owned<char **, CSLDestroy>;

struct Message {
    QJsonObject fields;
    QByteArray payload = {};
};

class Failure : public std::runtime_error {
public:
    explicit Failure(const QString &message) : std::runtime_error(message.toStdString()) {}
    /// "`what`: GDAL's last message."
    static Failure withCause(const QString &what);
    static Failure ofNetwork();
};

/// Keeps the most recently used datasets open, so that one process can serve a whole mosaic.
class Rasters {
public:
    /// "dataset", "band" → its size, place and packing, or its "subdatasets", or "isUnknown".
    Message describe(const QJsonObject &request);
    /// "dataset", "band", "window" → int16, floats or doubles, as the payload's size tells, with
    /// NaN where the dataset's mask hides a sample.
    Message read(const QJsonObject &request);

private:
    /// Null if no driver knows the file.
    GDALDatasetH open(const QString &name);
    GDALRasterBandH band(const QJsonObject &request);

    std::list<std::pair<QString, Dataset>> m_recent;
};

/// "crs", also in ArcInfo's old form → "wkt".
Message describeCrs(const QJsonObject &request);

/// "dataset" and perhaps "layer" → "crs", "fields", "layers", "files" and the numbers of
/// "features", "parts" and "points", or "isUnknown". The payload is the parts and the points of
/// Vectors, then each attribute with a zero byte after it.
Message readVectors(const QJsonObject &request);

/// An image's bands by what they mean: colours, grey or a palette, and all that makes it clear.
class RgbaBands {
public:
    /// `image` must outlive it.
    explicit RgbaBands(GDALDatasetH image);

    /// Red, green, blue and alpha bytes of a window: left, top, columns and rows.
    QByteArray read(const std::array<int, 4> &window);

private:
    void chooseBands();
    void chooseScales();
    /// Gives the index, colour samples and alpha of each pixel that shows, in a window that is
    /// thinned to `columns` × `rows`.
    void forPixels(const std::array<int, 4> &window, int columns, int rows, const auto &visit);

    GDALDatasetH m_image;
    std::vector<int> m_bands; ///< the colours, then alpha if there is one
    int m_colours = 1;        ///< or 3
    std::array<float, 3> m_nodata{};
    GDALRasterBandH m_mask = nullptr;
    std::vector<GDALColorEntry> m_palette;
    float m_black = 0;
    float m_white = 0;
    float m_opaque = 0;
};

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
    std::optional<RgbaBands> m_bands;  ///< of the last
};

/// "path", "grid" and red, green, blue and alpha bytes → a GeoTIFF.
void writeMap(const Message &request);

class GeoTiffOutput {
public:
    /// "path", "grid", "bands" with a name and units each.
    void create(const QJsonObject &request);
    /// "band", "window" and floats.
    void write(const Message &request);
    void close(const QJsonObject &request);

private:
    Dataset m_dataset;
};

/// Also inside a gzip or zip archive. `kind` is GDAL_OF_RASTER or GDAL_OF_VECTOR. Null if it fails.
Dataset openDataset(const QString &name, unsigned kind);
QStringList filesOf(GDALDatasetH dataset);
/// Every file that the request's "dataset" is made of. Unless it "followsLinks", fails at one that
/// is outside the dataset's folder and no raster tile of a VRT.
QJsonArray membersOf(GDALDatasetH dataset, const QJsonObject &request);
QString driverOf(GDALDatasetH dataset);
/// Adds its "columns" and "rows", its "transform" if it has a place, and its "crs".
void describePlace(GDALDatasetH dataset, QJsonObject &found);

/// Empty for null.
QString wktOf(OGRSpatialReferenceH crs);
/// Null if the grid has no CRS and is not in degrees.
Crs crsOfGrid(const QJsonObject &grid);
/// The request's "window": left, top, columns and rows.
std::array<int, 4> windowOf(const QJsonObject &request);

} // namespace tellurion::helper
