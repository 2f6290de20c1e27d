#include "core/io/tables/table_file.h"

#include "core/base/atomic_file.h"
#include "core/io/bodies/hdf5_rows.h"
#include "core/text/csv.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>

#include <map>

namespace tellurion {
namespace {

class CsvTableFile : public TableFile {
public:
    explicit CsvTableFile(const QString &path) : m_file(path) {}

    void add(const Table &rows) override
    {
        QByteArrayList names;
        for (const Column &column : rows.columns)
            names << csvCell(column.name);
        if (!std::exchange(m_hasHeader, true))
            m_file.write(names.join(',') + '\n');
        writeCsvRows(m_file, rows.rowCount(), [&](std::string &line, std::size_t row) {
            for (const Column &column : rows.columns) {
                if (&column != rows.columns.data())
                    line += ',';
                if (column.type == Column::Type::Text)
                    appendCsvCell(line, column.text(row));
                else
                    line += column.text(row);
            }
        });
    }

    void commit() override { m_file.commit(); }

private:
    OutputFile m_file;
    bool m_hasHeader = false;
};

class GeoJsonTableFile : public TableFile {
public:
    explicit GeoJsonTableFile(const QString &path) : m_file(path)
    {
        m_file.write(std::string_view("{\"type\":\"FeatureCollection\",\"features\":[\n"));
    }

    void add(const Table &rows) override
    {
        writeCsvRows(m_file, rows.rowCount(), [&](std::string &line, std::size_t row) {
            line += m_count + row == 0 ? ' ' : ',';
            line +=
                QJsonDocument(featureOf(rows, row)).toJson(QJsonDocument::Compact).toStdString();
        });
        m_count += rows.rowCount();
    }

    void commit() override
    {
        m_file.write(std::string_view("]}\n"));
        m_file.commit();
    }

private:
    static QJsonObject featureOf(const Table &rows, std::size_t row)
    {
        Report rounded = rows.row(row);
        for (std::size_t i = 0; i < rounded.size(); ++i) {
            if (rounded[i].second.typeId() == QMetaType::Double)
                rounded[i].second = QByteArray::fromStdString(rows.columns[i].text(row)).toDouble();
        }
        const QJsonObject properties = toJsonObject(rounded);
        const QJsonArray place{properties["longitude_deg"], properties["latitude_deg"]};
        const QJsonObject point{{"type", "Point"}, {"coordinates", place}};
        return {{"type", "Feature"},
                {"geometry", place[1].isDouble() ? QJsonValue(point) : QJsonValue()},
                {"properties", properties}};
    }

    OutputFile m_file;
    std::size_t m_count = 0;
};

/// A dataset for each column. Texts are COLUMN_index, into names/COLUMN. Dates are Julian.
class Hdf5TableFile : public TableFile {
public:
    Hdf5TableFile(const QString &path, TableHeading heading)
        : m_file(path, heading.format), m_heading(std::move(heading))
    {
    }

    void add(const Table &rows) override
    {
        m_pending.append(rows);
        while (m_pending.rowCount() >= chunkRows)
            writePending(chunkRows);
    }

    void commit() override
    {
        writePending(m_pending.rowCount());
        {
            const hdf5::Handle names = hdf5::createGroup(m_file.root(), "names");
            for (const auto &[column, texts] : m_texts)
                hdf5::writeTexts(names, column, texts.used);
        }
        if (m_heading.write)
            m_heading.write(m_file.root());
        m_file.commit();
    }

private:
    static constexpr std::size_t chunkRows = 1 << 16;

    /// Only those that a row has, in the order in which they come.
    struct UsedTexts {
        TextColumn used;
        std::vector<double> places; ///< by the column's own index
    };

    void renumber(const Column &column, std::span<double> cells)
    {
        UsedTexts &texts = m_texts[column.name];
        for (double &cell : cells) {
            const std::size_t index = std::isnan(cell) ? 0 : std::size_t(cell) + 1;
            texts.places.resize(std::max(texts.places.size(), index + 1), -1);
            if (texts.places[index] < 0) {
                texts.places[index] = double(texts.used.size());
                texts.used.push_back(index == 0 ? std::string() : column.textOf(index - 1));
            }
            cell = texts.places[index];
        }
    }

    void writePending(std::size_t count)
    {
        hdf5::silenceErrors();
        for (Column &column : m_pending.columns) {
            const std::span cells(column.cells.data(), count);
            Column stored{QString(column.name).replace('/', '_'), column.type};
            if (column.type == Column::Type::Text) {
                stored.name += "_index";
                if (!m_heading.indexedColumns.contains(column.name))
                    renumber(column, cells);
            } else if (column.type == Column::Type::Utc) {
                stored.name.replace("utc", "jd_tdb");
                for (double &cell : cells)
                    cell += Time::j2000JulianDate;
            }
            if (column.name != "utc"
                || std::ranges::count(m_pending.columns, "jd_tdb", &Column::name) == 0)
                append(stored, cells);
            column.cells.erase(column.cells.begin(), column.cells.begin() + std::ptrdiff_t(count));
        }
        m_written += count;
    }

    void append(const Column &column, std::span<const double> cells)
    {
        const std::array types{H5T_NATIVE_DOUBLE, H5T_NATIVE_FLOAT,  H5T_NATIVE_INT64,
                               H5T_NATIVE_UINT8,  H5T_NATIVE_UINT32, H5T_NATIVE_DOUBLE};
        if (m_written == 0)
            createGrowing(m_file.root(), column.name, types.at(int(column.type)), {},
                          {std::max<hsize_t>(cells.size(), 1)}, column.unit(),
                          "create a column in");
        // Without a chunk cache, a full disk fails the write and not the close.
        const hdf5::Handle access(H5Pcreate(H5P_DATASET_ACCESS));
        H5Pset_chunk_cache(access, 0, 0, 1);
        const hdf5::Handle dataset(hdf5::check(
            H5Dopen2(m_file.root(), column.name.toUtf8(), access), m_file.root(), "extend"));
        const bool isEmpty =
            std::ranges::all_of(cells, [](double cell) { return std::isnan(cell); });
        appendRows(dataset, H5T_NATIVE_DOUBLE, cells.size(), isEmpty ? nullptr : cells.data());
    }

    hdf5::NewFile m_file;
    TableHeading m_heading;
    Table m_pending;
    std::map<QString, UsedTexts> m_texts;
    hsize_t m_written = 0;
};

} // namespace

std::unique_ptr<TableFile> openTableFile(const QString &path, TableHeading heading)
{
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (suffix == "h5" || suffix == "hdf5")
        return std::make_unique<Hdf5TableFile>(path, std::move(heading));
    if (suffix == "geojson")
        return std::make_unique<GeoJsonTableFile>(path);
    return std::make_unique<CsvTableFile>(path);
}

void writeTable(const QString &path, const Table &table)
{
    const std::unique_ptr<TableFile> file = openTableFile(path);
    file->add(table);
    file->commit();
}

} // namespace tellurion
