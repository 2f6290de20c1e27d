#include "core/base/task.h"
#include "core/io/hdf5/hdf5.h"
#include "core/io/hdf5/hdf5_probe.h"
#include "core/io/tables/ephemeris_table.h"
#include "core/text/csv.h"

#include <QFileInfo>

#include <tbb/parallel_for.h>

#include <charconv>
#include <cmath>

namespace tellurion {
namespace {

constexpr hsize_t ephemerisChunkRows = 1 << 16;

std::vector<QString> utcTextsOf(std::span<const SkyField> fields)
{
    std::vector<QString> texts(fields.size());
    tbb::parallel_for(std::size_t(0), fields.size(),
                      [&](std::size_t i) { texts[i] = fields[i].time.toUtcText(3); });
    return texts;
}

void appendFixedCell(std::string &line, double number, int decimals)
{
    std::array<char, 64> text{};
    const auto [end, error] =
        std::to_chars(text.begin(), text.end(), number, std::chars_format::fixed, decimals);
    line += ',';
    if (std::isfinite(number) && error == std::errc())
        line.append(text.begin(), end);
}

class CsvEphemerisWriter : public EphemerisWriter {
public:
    explicit CsvEphemerisWriter(const QString &path) : m_file(path) {}

    void begin(const EphemerisTable &table) override
    {
        m_table = &table;
        std::string header = "body,jd_tdb,utc";
        for (const EphemerisColumn &column : ephemerisColumns)
            header.append(",").append(column.name);
        m_file.write(header + ",field\n");
    }

    void add(std::span<const EphemerisRow> rows) override
    {
        if (rows.empty())
            return;
        const std::size_t first = rows.front().field;
        const std::vector<QString> utc =
            utcTextsOf(std::span(m_table->fields).subspan(first, rows.back().field + 1 - first));
        writeCsvRows(m_file, rows.size(), [&](std::string &line, std::size_t i) {
            const SkyField &field = m_table->fields[rows[i].field];
            appendCsvCell(line, m_table->nameOf(rows[i].body));
            appendFixedCell(line, field.time.julianDate(), 9);
            line.append(",").append(utc[rows[i].field - first].toStdString());
            for (const EphemerisColumn &column : ephemerisColumns)
                appendFixedCell(line, rows[i].seen.*column.member, column.decimals);
            line += ',';
            appendCsvCell(line, field.name.toStdString());
        });
    }

    void commit() override { m_file.commit(); }

private:
    OutputFile m_file;
    const EphemerisTable *m_table = nullptr;
};

/// A run of a dataset of one dimension, as the spaces that H5Dread and H5Dwrite take.
struct ColumnRun {
    ColumnRun(hid_t dataset, hsize_t first, hsize_t count)
        : memory(H5Screate_simple(1, &count, nullptr)), file(H5Dget_space(dataset))
    {
        H5Sselect_hyperslab(file, H5S_SELECT_SET, &first, nullptr, &count, nullptr);
    }

    hdf5::Handle memory;
    hdf5::Handle file;
};

/// A dataset for each column, written a chunk at a time. Texts are indices into the group `names`.
class Hdf5EphemerisWriter : public EphemerisWriter {
public:
    explicit Hdf5EphemerisWriter(const QString &path) : m_file(path, "ephemeris") {}

    void begin(const EphemerisTable &table) override
    {
        m_table = &table;
        m_nameIndices.assign(table.bodyCount, unnamed);
    }

    void add(std::span<const EphemerisRow> rows) override
    {
        for (const EphemerisRow &row : rows) {
            std::uint32_t &index = m_nameIndices[row.body];
            if (index == unnamed) {
                index = std::uint32_t(m_names.size());
                m_names.push_back(m_table->nameOf(row.body));
            }
            m_pending.push_back({row.field, index, row.seen});
            if (m_pending.size() == ephemerisChunkRows)
                writePending();
        }
    }

    void commit() override
    {
        writePending();
        describe(hdf5::createGroup(m_file.root(), "names"));
        m_file.commit();
    }

private:
    static constexpr std::uint32_t unnamed = ~0U;

    void describe(const hdf5::Handle &names)
    {
        std::vector<QString> fieldNames;
        std::vector<double> days;
        for (const SkyField &field : m_table->fields) {
            fieldNames.push_back(field.name);
            days.push_back(field.time.days());
        }
        hdf5::writeTexts(names, "body", m_names);
        hdf5::writeTexts(names, "field", fieldNames);
        hdf5::writeTexts(names, "utc", utcTextsOf(m_table->fields));
        hdf5::writeArray(names, "days_j2000", days.data(), {days.size()}, "day");
        hdf5::setAttribute(m_file.root(), "site", m_table->site);
        hdf5::setIntegerAttribute(m_file.root(), "part", m_table->part.index);
        hdf5::setIntegerAttribute(m_file.root(), "part_count", m_table->part.count);
        if (m_table->part.count > 1) {
            hdf5::setAttribute(m_file.root(), "inputs", m_table->provenance.inputs);
            hdf5::setAttribute(m_file.root(), "settings", m_table->provenance.settings);
        }
    }

    void writePending()
    {
        hdf5::silenceErrors();
        append<std::uint32_t>("body_index", "1", [](auto &row) { return row.body; });
        append<std::uint32_t>("field_index", "1", [](auto &row) { return row.field; });
        append<double>("jd_tdb", "day",
                       [&](auto &row) { return m_table->fields[row.field].time.julianDate(); });
        for (const EphemerisColumn &column : ephemerisColumns) {
            const auto valueOf = [&](const EphemerisRow &row) { return row.seen.*column.member; };
            column.isDouble ? append<double>(column.name, column.unit, valueOf)
                            : append<float>(column.name, column.unit, valueOf);
        }
        m_written += m_pending.size();
        m_pending.clear();
    }

    template<typename Number>
    void append(const char *name, const char *unit, const auto &valueOf)
    {
        std::vector<Number> values(m_pending.size());
        std::ranges::transform(m_pending, values.begin(),
                               [&](const EphemerisRow &row) { return Number(valueOf(row)); });
        const hid_t type = hdf5::nativeType<Number>();
        if (m_written == 0)
            create(name, unit, type);
        // Without a chunk cache, a full disk fails the write and not the close.
        const hdf5::Handle access(H5Pcreate(H5P_DATASET_ACCESS));
        H5Pset_chunk_cache(access, 0, 0, 1);
        const hdf5::Handle dataset(
            hdf5::check(H5Dopen2(m_file.root(), name, access), m_file.root(), "extend"));
        const hsize_t size = m_written + values.size();
        hdf5::check(H5Dset_extent(dataset, &size), dataset, "extend");
        const ColumnRun run(dataset, m_written, values.size());
        if (!values.empty())
            hdf5::check(H5Dwrite(dataset, type, run.memory, run.file, H5P_DEFAULT, values.data()),
                        dataset, "write");
    }

    void create(const char *name, const char *unit, hid_t type)
    {
        const hsize_t none = 0;
        const hsize_t unlimited = H5S_UNLIMITED;
        const hsize_t chunk = std::max<hsize_t>(m_pending.size(), 1);
        const hdf5::Handle space(H5Screate_simple(1, &none, &unlimited));
        const hdf5::Handle creation(H5Pcreate(H5P_DATASET_CREATE));
        H5Pset_chunk(creation, 1, &chunk);
        H5Pset_fletcher32(creation);
        const hdf5::Handle dataset(hdf5::check(
            H5Dcreate2(m_file.root(), name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT),
            m_file.root(), "create a column in"));
        hdf5::setAttribute(dataset, "units", unit);
    }

    hdf5::NewFile m_file;
    const EphemerisTable *m_table = nullptr;
    std::vector<std::uint32_t> m_nameIndices; ///< by body
    TextColumn m_names;
    std::vector<EphemerisRow> m_pending;
    hsize_t m_written = 0;
};

/// Reads the rows of one part a piece at a time.
class EphemerisPart {
public:
    /// Its bodies are added to `names`.
    EphemerisPart(const QString &path, TextColumn &names)
        : m_file(hdf5::openFile(path)), m_firstBody(std::uint32_t(names.size())),
          m_rowCount(hdf5::elementCount(hdf5::open(m_file, "body_index"), SIZE_MAX))
    {
        const TextColumn own =
            hdf5::readTextColumn(hdf5::open(m_file, "names/body"), Bodies::mostRows);
        for (std::size_t i = 0; i < own.size(); ++i)
            names.push_back(own[i]);
        m_bodyCount = own.size();
    }

    hid_t file() const { return m_file; }
    bool isRead() const { return m_next == m_rows.size() && m_read == m_rowCount; }

    void takeField(std::uint32_t field, std::vector<EphemerisRow> &rows)
    {
        for (; !isRead(); ++m_next) {
            if (m_next == m_rows.size())
                readPiece();
            if (m_rows[m_next].field != field)
                return;
            rows.push_back(m_rows[m_next]);
        }
    }

private:
    std::vector<double> column(const char *name) const
    {
        const hdf5::Handle dataset = hdf5::open(m_file, name);
        std::vector<double> values(m_rows.size());
        const ColumnRun run(dataset, m_read, values.size());
        hdf5::check(
            H5Dread(dataset, H5T_NATIVE_DOUBLE, run.memory, run.file, H5P_DEFAULT, values.data()),
            dataset, "read");
        return values;
    }

    void readPiece()
    {
        m_rows.resize(std::min(ephemerisChunkRows, m_rowCount - m_read));
        const std::vector<double> bodies = column("body_index");
        const std::vector<double> fields = column("field_index");
        for (std::size_t i = 0; i < m_rows.size(); ++i) {
            if (!(bodies[i] >= 0 && bodies[i] < double(m_bodyCount) && fields[i] >= 0
                  && fields[i] < 4e9))
                throw Error(hdf5::describe(m_file) + ": a row has an index that leads nowhere.");
            m_rows[i] = {std::uint32_t(fields[i]), m_firstBody + std::uint32_t(bodies[i])};
        }
        for (const EphemerisColumn &figure : ephemerisColumns) {
            const std::vector<double> values = column(figure.name);
            for (std::size_t i = 0; i < m_rows.size(); ++i)
                m_rows[i].seen.*figure.member = values[i];
        }
        m_read += m_rows.size();
        m_next = 0;
    }

    hdf5::Handle m_file;
    std::uint32_t m_firstBody;
    std::size_t m_bodyCount = 0;
    hsize_t m_rowCount;
    hsize_t m_read = 0;
    std::vector<EphemerisRow> m_rows;
    std::size_t m_next = 0;
};

QStringList ephemerisRunOf(hid_t file)
{
    return {hdf5::textAttribute(file, "inputs").value_or(""),
            hdf5::textAttribute(file, "settings").value_or(""),
            QString::number(hdf5::numberAttribute(file, "part_count").value_or(1))};
}

std::vector<SkyField> storedFields(hid_t file)
{
    const auto days =
        hdf5::readArray<double>(hdf5::open(file, "names/days_j2000"), Bodies::mostRows);
    std::vector<QString> names = hdf5::readTexts(hdf5::open(file, "names/field"), Bodies::mostRows);
    names.resize(days.size());
    std::vector<SkyField> fields;
    for (std::size_t i = 0; i < days.size(); ++i)
        fields.push_back({.time = Time::fromDays(days[i]), .name = names[i]});
    return fields;
}

} // namespace

std::unique_ptr<EphemerisWriter> openEphemerisWriter(const QString &path)
{
    if (QStringList{"h5", "hdf5"}.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive))
        return std::make_unique<Hdf5EphemerisWriter>(path);
    return std::make_unique<CsvEphemerisWriter>(path);
}

bool isEphemerisFile(const QString &path)
{
    return isHdf5File(path) && hdf5::formatOf(hdf5::openFile(path)) == "ephemeris";
}

void joinEphemerisParts(const QStringList &paths, const QString &outputPath, Task &task)
{
    TextColumn names;
    std::map<int, EphemerisPart> parts;
    for (const QString &path : paths) {
        EphemerisPart part(path, names);
        if (!parts.empty()
            && ephemerisRunOf(part.file()) != ephemerisRunOf(parts.begin()->second.file()))
            throw Error(QString("%1 is a part of another run than %2.").arg(path, paths.first()));
        const int index =
            qRound(std::clamp(hdf5::numberAttribute(part.file(), "part").value_or(0), 0.0, 1e6));
        if (!parts.try_emplace(index, std::move(part)).second)
            throw Error(QString("%1: part %2 is there twice.").arg(path, QString::number(index)));
    }
    const hid_t first = parts.begin()->second.file();
    for (int index = 0; index < hdf5::numberAttribute(first, "part_count").value_or(1); ++index) {
        if (!parts.contains(index))
            throw Error(QString("part %1 of this ephemeris is missing.").arg(index));
    }

    const EphemerisTable table{storedFields(first), names.size(),
                               [&](std::uint32_t body) { return std::string(names[body]); },
                               hdf5::textAttribute(first, "site").value_or("")};
    const auto writer = openEphemerisWriter(outputPath);
    writer->begin(table);
    std::vector<EphemerisRow> rows;
    for (std::uint32_t field = 0; field < table.fields.size(); ++field) {
        for (auto &[index, part] : parts)
            part.takeField(field, rows);
        if (rows.size() >= ephemerisChunkRows || field + 1 == table.fields.size()) {
            task.report("Joining the parts", double(field) / double(table.fields.size()));
            writer->add(std::exchange(rows, {}));
        }
    }
    for (const auto &[index, part] : parts) {
        if (!part.isRead())
            throw Error(hdf5::describe(part.file())
                        + ": its rows are not in the order of their fields.");
    }
    writer->commit();
}

} // namespace tellurion
