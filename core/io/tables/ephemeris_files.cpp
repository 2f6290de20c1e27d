#include "core/base/task.h"
#include "core/io/bodies/hdf5_rows.h"
#include "core/io/hdf5/hdf5.h"
#include "core/io/hdf5/hdf5_probe.h"
#include "core/io/tables/ephemeris_table.h"

#include <QFileInfo>

#include <tbb/parallel_for.h>

#include <charconv>
#include <cmath>

namespace tellurion {
namespace {

constexpr hsize_t ephemerisChunkRows = 1 << 16;

void describeEphemeris(hid_t root, const EphemerisTable &table)
{
    std::vector<QString> names(table.fields.size());
    std::vector<QString> utc(names.size());
    std::vector<double> days(names.size());
    tbb::parallel_for(std::size_t(0), names.size(), [&](std::size_t i) {
        names[i] = table.fields[i].name;
        utc[i] = table.fields[i].time.toUtcText(3);
        days[i] = table.fields[i].time.days();
    });
    const hdf5::Handle group = hdf5::open(root, "names");
    hdf5::writeTexts(group, "field", names);
    hdf5::writeTexts(group, "utc", utc);
    hdf5::writeArray(group, "days_j2000", days.data(), {days.size()}, "day");
    hdf5::setAttribute(root, "site", table.site);
    hdf5::setIntegerAttribute(root, "part", table.part.index);
    hdf5::setIntegerAttribute(root, "part_count", table.part.count);
    if (table.part.count > 1) {
        hdf5::setAttribute(root, "inputs", table.provenance.inputs);
        hdf5::setAttribute(root, "settings", table.provenance.settings);
    }
}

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
        return readRows<double>(m_file, name, m_read, m_rows.size());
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
        const auto read = [&](const auto &figures, auto part) {
            for (const auto &figure : figures) {
                const std::vector<double> values = column(figure.name);
                for (std::size_t i = 0; i < m_rows.size(); ++i)
                    m_rows[i].*part.*figure.member = values[i];
            }
        };
        read(ephemerisColumns, &EphemerisRow::seen);
        read(circumstanceColumns, &EphemerisRow::circumstances);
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

void EphemerisTabulator::begin(const EphemerisTable &table)
{
    m_table = std::make_shared<EphemerisTable>(table);
    addSlice({});
}

void EphemerisTabulator::add(std::span<const EphemerisRow> rows)
{
    // Each column passes over the rows, so they should stay in a core's cache.
    constexpr std::size_t sliceRows = 4096;
    for (std::size_t first = 0; first < rows.size(); first += sliceRows)
        addSlice(rows.subspan(first, std::min(sliceRows, rows.size() - first)));
}

void EphemerisTabulator::addSlice(std::span<const EphemerisRow> rows)
{
    Tabulate columns(rows);
    columns
        .text("body", &EphemerisRow::body,
              [table = m_table](std::size_t body) { return table->nameOf(std::uint32_t(body)); })
        .dates([&](const EphemerisRow &row) { return m_table->fields[row.field].time; }, 9);
    const auto addAll = [&](const auto &figures, auto part) {
        for (const auto &figure : figures)
            columns.add({figure.name, figure.type, figure.decimals},
                        [&](const EphemerisRow &row) { return row.*part.*figure.member; });
    };
    addAll(ephemerisColumns, &EphemerisRow::seen);
    addAll(circumstanceColumns, &EphemerisRow::circumstances);
    columns.text("field", &EphemerisRow::field, [table = m_table](std::size_t field) {
        return table->fields[field].name.toStdString();
    });
    m_sink.add(columns.table());
}

TableHeading headingOf(const EphemerisTable &table)
{
    return {"ephemeris", [&table](hid_t root) { describeEphemeris(root, table); }, {"field"}};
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
    const std::unique_ptr<TableFile> file = openTableFile(outputPath, headingOf(table));
    EphemerisTabulator writer(*file);
    writer.begin(table);
    std::vector<EphemerisRow> rows;
    for (std::uint32_t field = 0; field < table.fields.size(); ++field) {
        for (auto &[index, part] : parts)
            part.takeField(field, rows);
        if (rows.size() >= ephemerisChunkRows || field + 1 == table.fields.size()) {
            task.report("Joining the parts", double(field) / double(table.fields.size()));
            writer.add(std::exchange(rows, {}));
        }
    }
    for (const auto &[index, part] : parts) {
        if (!part.isRead())
            throw Error(hdf5::describe(part.file())
                        + ": its rows are not in the order of their fields.");
    }
    file->commit();
}

} // namespace tellurion
