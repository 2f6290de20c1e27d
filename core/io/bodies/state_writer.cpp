#include "core/io/bodies/state_writer.h"

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/io/bodies/hdf5_bodies.h"
#include "core/io/bodies/hdf5_rows.h"
#include "core/io/bodies/slf.h"
#include "core/io/hdf5/hdf5.h"
#include "core/text/csv.h"
#include "core/text/numbers.h"

#include <QFileInfo>

#include <array>
#include <charconv>

namespace tellurion {
namespace {

double rowsOf(const StateTable &table)
{
    return double(table.dateCount) * double(table.rows.size());
}

/// A double rounds it to 40 µs, in which the Earth moves a metre. So it gets more digits if it
/// needs them.
std::string exactJulianDate(Time time)
{
    std::string text;
    appendNumber(text, time.julianDate());
    if (Time::fromJulianDate(time.julianDate()) == time)
        return text;
    std::array<char, 64> digits{};
    const long double exact = static_cast<long double>(Time::j2000JulianDate) + time.days();
    return {digits.data(),
            std::to_chars(digits.begin(), digits.end(), exact, std::chars_format::fixed, 13).ptr};
}

class CsvStateWriter : public StateWriter {
public:
    explicit CsvStateWriter(const QString &path) : m_file(path) {}

    void begin(const StateTable &table) override
    {
        // Nearly every number has 16 or 17 digits.
        m_file.requireRoom(rowsOf(table) * (table.elementsGm > 0 ? 280 : 140));
        std::string header = StateTable::stateColumns;
        if (table.elementsGm > 0)
            header.append(",").append(StateTable::elementColumns);
        m_forceCount = table.rows.nonGravitational.empty() ? 0 : table.rows.storedForceCount();
        for (std::size_t i = 0; i < m_forceCount; ++i)
            header.append(",").append(NonGravitational::names[i]);
        m_file.write(header + (table.rows.builtInRows.empty() ? "\n" : ",built_in\n"));
        m_origin = ',' + csvCell(table.center).toStdString() + ",icrf,";
    }

    void add(const StateTable &table) override
    {
        m_date = exactJulianDate(table.time);
        writeCsvRows(m_file, table.rows.size(),
                     [&](std::string &text, std::size_t row) { appendRow(text, table, row); });
    }

    void commit() override { m_file.commit(); }

private:
    void appendRow(std::string &text, const StateTable &table, std::size_t row) const
    {
        const Bodies &rows = table.rows;
        text += m_date;
        text += ',';
        appendCsvCell(text, rows.names[row]);
        appendCsvNumber(text, rows.gms[row]);
        for (const glm::dvec3 &vector : {rows.positions[row], rows.velocities[row]}) {
            for (int axis = 0; axis < 3; ++axis)
                appendCsvNumber(text, vector[axis]);
        }
        text += m_origin;
        text += textOf(table.statuses[row]);
        if (table.elementsGm > 0) {
            for (const double value : table.elementsOf(row))
                appendCsvNumber(text, value);
        }
        const auto force = rows.nonGravitational.find(row);
        for (const auto member : std::span(NonGravitational::members).first(m_forceCount))
            appendCsvNumber(text,
                            force == rows.nonGravitational.end() ? NAN : force->second.*member);
        if (!rows.builtInRows.empty())
            text += rows.builtInRows.contains(row) ? ",1" : ",0";
    }

    OutputFile m_file;
    std::string m_date;
    std::string m_origin;
    std::size_t m_forceCount = 0;
};

/// A dataset of dates × bodies × width that gains a date at a time.
hdf5::Handle createSeries(hid_t group, const char *name, hid_t type,
                          const std::vector<hsize_t> &dateShape, const QString &units)
{
    constexpr hsize_t bodiesPerChunk = 8192;
    std::vector<hsize_t> chunk = dateShape;
    chunk[0] = std::clamp<hsize_t>(chunk[0], 1, bodiesPerChunk);
    chunk.insert(chunk.begin(), std::clamp<hsize_t>(bodiesPerChunk / chunk[0], 1, 64));
    return createGrowing(group, name, type, dateShape, chunk, units, "create a series in");
}

/// The first date is an ordinary group of bodies. With more, all are in its subgroup `series` too.
class Hdf5StateWriter : public StateWriter {
public:
    explicit Hdf5StateWriter(const QString &path) : m_file(path, "bodies") {}

    void begin(const StateTable &table) override
    {
        m_file.requireRoom(rowsOf(table) * (table.elementsGm > 0 ? 116 : 52));
    }

    void add(const StateTable &table) override
    {
        hdf5::silenceErrors();
        if (m_days.empty())
            writeFirstDate(hdf5::createGroup(m_file.root(), "bodies"), table);
        m_days.push_back(table.time.days());
        if (m_series.empty())
            return;
        appendRows(m_series[0], H5T_NATIVE_DOUBLE, 1, table.rows.positions.data());
        appendRows(m_series[1], H5T_NATIVE_DOUBLE, 1, table.rows.velocities.data());
        static_assert(sizeof(BodyStatus) == 1);
        appendRows(m_series[2], H5T_NATIVE_UINT8, 1, table.statuses.data());
        if (table.elementsGm > 0)
            appendRows(m_series[3], H5T_NATIVE_DOUBLE, 1, table.elements().data());
    }

    void commit() override
    {
        if (!m_series.empty())
            finishSeries();
        m_file.commit();
    }

private:
    void writeFirstDate(const hdf5::Handle &group, const StateTable &table)
    {
        const hsize_t count = table.rows.size();
        writeBodies(group, table.rows);
        TextColumn statuses;
        statuses.reserve(count);
        for (const BodyStatus status : table.statuses)
            statuses.push_back(textOf(status));
        hdf5::writeTexts(group, "status", statuses);
        hdf5::setIntegerAttribute(group, "part", table.part.index);
        hdf5::setIntegerAttribute(group, "part_count", table.part.count);
        if (table.part.count > 1) {
            hdf5::setAttribute(group, "inputs", table.provenance.inputs);
            hdf5::setAttribute(group, "settings", table.provenance.settings);
        }
        if (table.elementsGm > 0) {
            const hdf5::Handle elements =
                hdf5::writeDataset(group, "elements", H5T_NATIVE_DOUBLE, table.elements().data(),
                                   {count, 8}, elementUnits);
            hdf5::setAttribute(elements, "columns", StateTable::elementColumns);
            hdf5::setAttribute(elements, "center_gm", table.elementsGm);
        }
        if (table.dateCount == 1)
            return;
        const hdf5::Handle series = hdf5::createGroup(group, "series");
        m_series = {createSeries(series, "position", H5T_NATIVE_DOUBLE, {count, 3}, "au"),
                    createSeries(series, "velocity", H5T_NATIVE_DOUBLE, {count, 3}, "au/day"),
                    createSeries(series, "status_index", H5T_NATIVE_UINT32, {count}, "1")};
        if (table.elementsGm > 0)
            m_series.push_back(
                createSeries(series, "elements", H5T_NATIVE_DOUBLE, {count, 8}, elementUnits));
    }

    void finishSeries()
    {
        for (const hdf5::Handle &dataset : m_series)
            hdf5::check(H5Dflush(dataset), dataset, "write");
        m_series.clear();
        const hdf5::Handle group = hdf5::open(m_file.root(), "bodies/series");
        std::vector<double> julianDates = m_days;
        for (double &date : julianDates)
            date += Time::j2000JulianDate;
        hdf5::writeArray(group, "jd_tdb", julianDates.data(), {m_days.size()}, "day");
        hdf5::writeArray(group, "days_j2000", m_days.data(), {m_days.size()}, "day");
        hdf5::writeTexts(group, "statuses",
                         std::vector<QString>(statusTexts.begin(), statusTexts.end()));
    }

    static constexpr const char *elementUnits = "au,1,degree,degree,degree,degree,au,day";

    hdf5::NewFile m_file;
    std::vector<double> m_days;
    std::vector<hdf5::Handle> m_series;
};

} // namespace

std::unique_ptr<StateWriter> openStateWriter(const QString &path, Task &task)
{
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (suffix == "slf")
        return openSlfWriter(path, task);
    if (suffix.startsWith('h'))
        return std::make_unique<Hdf5StateWriter>(path);
    return std::make_unique<CsvStateWriter>(path);
}

} // namespace tellurion
