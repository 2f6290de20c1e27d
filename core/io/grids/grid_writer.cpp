#include "core/io/grids/grid_writer.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/io/grids/cf_crs.h"
#include "core/io/grids/gdal_helper.h"
#include "core/io/hdf5/hdf5.h"
#include "core/terrain/crs.h"

#include <QDateTime>
#include <QFileInfo>
#include <QJsonArray>

#include <cmath>

namespace tellurion {
namespace {

constexpr hsize_t resultChunkSide = 256;

QMap<QString, QString> attributesOfLayer(const GridLayer &layer)
{
    QMap<QString, QString> all = layer.coloring.attributes();
    all.insert("long_name", layer.title);
    return all;
}

class GeoTiffWriter : public GridWriter {
public:
    GeoTiffWriter(const QString &path, const GridDescription &grid,
                  const std::vector<GridLayer> &layers)
        : m_file(path)
    {
        QJsonArray bands;
        for (const GridLayer &layer : layers)
            bands << QJsonObject{{"name", layer.name}, {"units", layer.units}};
        m_gdal.call(path, {{"do", "create"},
                           {"path", m_file.temporaryPath()},
                           {"grid", gridRequest(grid.columns, grid.rows, grid.georeference)},
                           {"bands", bands}});
    }

    void write(std::size_t layer, const GridWindow &window, std::span<const float> values) override
    {
        constexpr std::int64_t samplesPerRequest = std::int64_t(1) << 24;
        const std::int64_t bandRows = std::max<std::int64_t>(1, samplesPerRequest / window.columns);
        for (std::int64_t done = 0; done < window.rows; done += bandRows) {
            const std::int64_t rows = std::min(bandRows, window.rows - done);
            const QJsonArray rectangle{qint64(window.column), qint64(window.row + done),
                                       qint64(window.columns), qint64(rows)};
            const auto bytes =
                std::as_bytes(values.subspan(done * window.columns, rows * window.columns));
            m_gdal.call(m_file.path(),
                        {{"do", "write"}, {"band", int(layer + 1)}, {"window", rectangle}}, nullptr,
                        {bytes.data(), qsizetype(bytes.size())});
        }
    }

    void commit(const std::vector<GridLayer> &layers) override
    {
        QJsonArray bands;
        for (const GridLayer &layer : layers) {
            QJsonObject items;
            for (const auto &[name, text] : attributesOfLayer(layer).toStdMap())
                items[name] = text;
            bands << items;
        }
        m_gdal.call(m_file.path(), {{"do", "close"}, {"bands", bands}});
        m_file.commit();
    }

private:
    AtomicFile m_file;
    GdalHelper m_gdal; ///< after m_file, so that it has ended when an abandoned file is removed
};

/// HDF5's own functions for scales are in its high-level library, which is not thread-safe.
void attachScales(hid_t root, hid_t dataset, std::span<const char *const> axisNames)
{
    std::array<hobj_ref_t, 3> references{};
    std::array<hvl_t, 3> lists{};
    const hsize_t count = axisNames.size();
    for (std::size_t i = 0; i < count; ++i) {
        hdf5::check(H5Rcreate(&references[i], root, axisNames[i], H5R_OBJECT, -1), root,
                    "refer to");
        lists[i] = {1, &references[i]};
    }
    const hdf5::Handle type(H5Tvlen_create(H5T_STD_REF_OBJ));
    hdf5::writeAttribute(dataset, "DIMENSION_LIST", type, lists.data(), {count}, "attach axes to");
}

/// netCDF finds scales only by a CLASS that is a fixed-length, zero-terminated ASCII string.
void markAsScale(hid_t dataset)
{
    static constexpr std::string_view text = "DIMENSION_SCALE";
    const hdf5::Handle type(H5Tcopy(H5T_C_S1));
    H5Tset_size(type, text.size() + 1);
    hdf5::writeAttribute(dataset, "CLASS", type, text.data(), {}, "label");
}

class Hdf5GridWriter : public GridWriter {
public:
    Hdf5GridWriter(const QString &path, const GridDescription &grid,
                   const std::vector<GridLayer> &layers)
        : m_file(path, "grid"), m_rank(layers.front().date ? 3 : 2)
    {
        const Georeference &place = grid.georeference;
        const bool isRotated = place.columnStep.y != 0 || place.rowStep.x != 0;
        const std::array axisNames{"time", place.isDegrees ? "lat" : "y",
                                   place.isDegrees ? "lon" : "x"};
        if (m_rank == 3)
            writeDates(layers);
        if (!isRotated) {
            writeAxis(axisNames[1], place.origin.y, place.rowStep.y, grid.rows, place, true);
            writeAxis(axisNames[2], place.origin.x, place.columnStep.x, grid.columns, place, false);
        }
        writeGridMapping(grid);
        for (const GridLayer &layer : std::span(layers).first(m_rank == 3 ? 1 : layers.size())) {
            m_datasets.push_back(createLayer(layer, grid, layers.size()));
            if (!isRotated)
                attachScales(m_file.root(), m_datasets.back(), std::span(axisNames).last(m_rank));
        }
    }

    void write(std::size_t layer, const GridWindow &window, std::span<const float> values) override
    {
        hdf5::silenceErrors();
        const hdf5::Handle &dataset = m_datasets.at(m_rank == 3 ? 0 : layer);
        const std::array start{hsize_t(layer), hsize_t(window.row), hsize_t(window.column)};
        const std::array count{hsize_t(1), hsize_t(window.rows), hsize_t(window.columns)};
        const hdf5::Handle stored(H5Dget_space(dataset));
        const hdf5::Handle given(H5Screate_simple(m_rank, &count[3 - m_rank], nullptr));
        H5Sselect_hyperslab(stored, H5S_SELECT_SET, &start[3 - m_rank], nullptr, &count[3 - m_rank],
                            nullptr);
        hdf5::check(H5Dwrite(dataset, H5T_NATIVE_FLOAT, given, stored, H5P_DEFAULT, values.data()),
                    dataset, "write");
    }

    void commit(const std::vector<GridLayer> &layers) override
    {
        for (std::size_t i = 0; i < m_datasets.size(); ++i) {
            for (const auto &[name, text] : attributesOfLayer(layers[i]).toStdMap())
                hdf5::setAttribute(m_datasets.at(i), name.toUtf8(), text);
        }
        for (const hdf5::Handle &dataset : m_datasets)
            hdf5::check(H5Dflush(dataset), dataset, "write");
        m_datasets.clear();
        m_file.commit();
    }

private:
    void writeDates(const std::vector<GridLayer> &layers)
    {
        std::vector<double> seconds(layers.size());
        std::ranges::transform(layers, seconds.begin(), [](const GridLayer &layer) {
            return double(QDateTime::fromString(layer.date->toUtcText(3), Qt::ISODateWithMs)
                              .toMSecsSinceEpoch())
                   / 1000;
        });
        const hdf5::Handle axis = hdf5::writeArray(m_file.root(), "time", seconds.data(),
                                                   {seconds.size()}, "seconds since 1970-01-01");
        markAsScale(axis);
        hdf5::setAttribute(axis, "calendar", "proleptic_gregorian");
    }

    void writeAxis(const char *name, double first, double step, std::int64_t count,
                   const Georeference &place, bool isNorth)
    {
        std::vector<double> values(std::size_t(count), 0);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = first + step * double(i);
        const double metres = place.metresPerUnit;
        const QString units = place.isDegrees    ? (isNorth ? "degrees_north" : "degrees_east")
                              : metres == 1000   ? "km"
                              : metres == 0.3048 ? "ft"
                              : metres == 1      ? "m"
                              : std::abs(metres - 0.3048) < 1e-5 ? "US_survey_foot"
                                                                 : "";
        const hdf5::Handle axis =
            hdf5::writeArray(m_file.root(), name, values.data(), {hsize_t(count)}, units);
        markAsScale(axis);
        hdf5::setAttribute(axis, "axis", isNorth ? "Y" : "X");
        hdf5::setAttribute(axis, "standard_name",
                           place.isDegrees
                               ? (isNorth ? "latitude" : "longitude")
                               : (isNorth ? "projection_y_coordinate" : "projection_x_coordinate"));
    }

    void writeGridMapping(const GridDescription &grid)
    {
        Georeference place = grid.georeference;
        place.crs = inDegrees(place.crs);
        const std::int32_t placeholder = 0;
        const hdf5::Handle mapping = hdf5::writeArray(m_file.root(), "crs", &placeholder, {1}, {});
        const QJsonObject described = gridRequest(grid.columns, grid.rows, place);
        QStringList transform;
        for (const auto &number : described["transform"].toArray())
            transform << QString::number(number.toDouble(), 'g', 17);
        hdf5::setAttribute(mapping, "GeoTransform", transform.join(' '));
        if (const QString wkt = described["crs"].toString(); !wkt.isEmpty())
            hdf5::setAttribute(mapping, "crs_wkt", wkt);
        for (const auto &[name, value] : gridMappingOf(place)) {
            if (value.text)
                hdf5::setAttribute(mapping, name, *value.text);
            else
                hdf5::setAttribute(mapping, name, value.numbers);
        }
    }

    hdf5::Handle createLayer(const GridLayer &layer, const GridDescription &grid, hsize_t steps)
    {
        QString name = QString(layer.date ? "result" : layer.name).replace('/', '_');
        while (name.isEmpty() || name == "." || hdf5::hasChild(m_file.root(), name))
            name += '_';
        const std::array shape{steps, hsize_t(grid.rows), hsize_t(grid.columns)};
        const std::array chunk{hsize_t(1), std::min(shape[1], resultChunkSide),
                               std::min(shape[2], resultChunkSide)};
        const float missing = NAN;
        const hdf5::Handle creation(H5Pcreate(H5P_DATASET_CREATE));
        H5Pset_chunk(creation, m_rank, &chunk[3 - m_rank]);
        H5Pset_shuffle(creation);
        H5Pset_deflate(creation, 1);
        H5Pset_fletcher32(creation);
        H5Pset_fill_value(creation, H5T_NATIVE_FLOAT, &missing);
        const hdf5::Handle access(H5Pcreate(H5P_DATASET_ACCESS));
        H5Pset_chunk_cache(access, 65521, 128 << 20, 1);
        const hdf5::Handle space(H5Screate_simple(m_rank, &shape[3 - m_rank], nullptr));
        hdf5::Handle dataset(hdf5::check(H5Dcreate2(m_file.root(), name.toUtf8(), H5T_IEEE_F32LE,
                                                    space, H5P_DEFAULT, creation, access),
                                         m_file.root(), "create a grid in"));
        hdf5::setAttribute(dataset, "units", layer.units);
        hdf5::setAttribute(dataset, "grid_mapping", "crs");
        return dataset;
    }

    hdf5::NewFile m_file;
    int m_rank;
    std::vector<hdf5::Handle> m_datasets;
};

} // namespace

std::unique_ptr<GridWriter> openGridWriter(const QString &path, const GridDescription &grid,
                                           const std::vector<GridLayer> &layers)
{
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (suffix == "tif" || suffix == "tiff")
        return std::make_unique<GeoTiffWriter>(path, grid, layers);
    if (suffix == "h5" || suffix == "hdf5")
        return std::make_unique<Hdf5GridWriter>(path, grid, layers);
    throw UsageError(path + ": a grid is written as .h5 or .tif.");
}

void writeGrid(const QString &path, GridSource &grid, const GridLayer &layer, Task &task)
{
    const GridDescription &description = grid.description();
    const auto writer = openGridWriter(path, description, {layer});
    const std::int64_t bandRows =
        std::clamp<std::int64_t>((1 << 24) / description.columns, 1, resultChunkSide);
    std::vector<float> values;
    for (std::int64_t row = 0; row < description.rows; row += bandRows) {
        task.report("Writing " + QFileInfo(path).fileName(),
                    double(row) / double(description.rows));
        const GridWindow band{0, row, description.columns,
                              std::min(bandRows, description.rows - row)};
        values.resize(std::size_t(band.columns * band.rows));
        grid.read(band, values);
        writer->write(0, band, values);
    }
    writer->commit({layer});
}

} // namespace tellurion
