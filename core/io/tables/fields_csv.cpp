#include "core/base/task.h"
#include "core/io/reading/date_column.h"
#include "core/io/tables/ephemeris_table.h"
#include "core/sky/sky_text.h"
#include "core/text/numbers.h"

#include <tbb/parallel_for.h>

#include <cmath>

namespace tellurion {
namespace {

constexpr const char *fieldsColumnsText =
    "A file of fields needs the columns utc (or mjd_utc), ra_deg, dec_deg and radius_deg, or "
    "Rubin's observationStartMJD, visitTime, fieldRA and fieldDec.";

constexpr double rubinRadiusDegrees = 1.75;

class FieldRowReader {
public:
    FieldRowReader(const TextInput &input, const TableHeader &header)
        : m_header(header), m_utc(header.find({"utc"})), m_mjd(header.find({"mjd_utc"})),
          m_name(header.find({"field", "observationid", "fieldid"})),
          m_limit(header.find({"limit"})),
          m_visit(DateColumn::find(header, {"observationmidpoint", "observationstart"}, input,
                                   DateColumn::Scale::Tai)),
          m_ra(angleColumn(input, "ra")), m_dec(angleColumn(input, "dec"))
    {
        if (!m_visit || header.findQuantity({"radius", "fieldradius"}))
            m_radius = angleColumn(input, "radius");
        header.refuseDuplicates({"utc", "mjd_utc", "ra_deg", "ra", "dec_deg", "dec", "radius_deg",
                                 "radius", "field", "limit"},
                                input);
        if (m_utc || m_mjd)
            m_visit.reset();
        else if (!m_visit)
            input.fail(header.line, QString("no column is named utc. ") + fieldsColumnsText);
        if (m_visit && header.names[qsizetype(m_visit->column)].startsWith("observationstart"))
            m_visitSeconds = unitColumn(input, {"visittime"}, "visitTime", "s", "seconds");
    }

    /// Returns what is wrong with the record, or empty text.
    QString read(std::span<const std::string> cells, SkyField &field) const
    {
        if (QString mismatch = m_header.mismatchOf(cells); !mismatch.isEmpty())
            return mismatch;
        RecordNumbers record(m_header, cells);
        const auto text = [&](std::optional<std::size_t> column) {
            return toQString(withoutFormulaGuard(record.text(column)));
        };
        if (m_visit) {
            const double date = record.required(m_visit->column);
            const double seconds = m_visitSeconds ? record.required(*m_visitSeconds) : 0;
            if (std::abs(date) > 1e6 && m_visit->isModified != false)
                return "the date is " + quotation(record.text(m_visit->column))
                       + ", not a modified Julian date";
            if (seconds < 0)
                return "visitTime is negative";
            field.time = m_visit->timeOf(date, true).plusDays(seconds / 2 / Time::secondsPerDay);
        } else if (m_mjd && (!m_utc || !record.text(m_mjd).empty())) {
            // A spreadsheet rounds a date to the minute, and leaves a number alone.
            const double mjd = record.required(*m_mjd);
            if (std::abs(mjd) > 1e6)
                return "mjd_utc is " + quotation(record.text(m_mjd))
                       + ", not a modified Julian date";
            field.time = Time::fromUtc({2400000.5, mjd});
        } else if (const auto time = Time::parse(text(m_utc));
                   time && text(m_utc).indexOf('-') == 4) {
            field.time = *time;
        } else {
            return "utc is " + quotation(record.text(m_utc))
                   + ", not a date such as 2026-03-01T04:05:06. A spreadsheet may have rewritten "
                     "it; mjd_utc is safe from that";
        }
        // Plain numbers go through the record, which knows when a comma may group digits.
        for (const std::size_t column : {m_ra, m_dec}) {
            if (parseNumber(record.text(column)))
                record.optional(column);
        }
        const std::optional<double> ra = parseRightAscension(text(m_ra));
        const std::optional<double> dec = parseDeclination(text(m_dec));
        if (!ra)
            return "the RA is " + quotation(record.text(m_ra))
                   + ", not degrees up to 360 or hours such as 12:34:56.7";
        if (!dec)
            return "the Dec is " + quotation(record.text(m_dec))
                   + ", not degrees from -90 to 90 such as -12.5 or -12:30:00";
        field.circle = {*ra, *dec, m_radius ? record.required(*m_radius) : rubinRadiusDegrees};
        field.limit = record.optional(m_limit).value_or(field.limit);
        field.name = text(m_name);
        if (record.problem().isEmpty() && !field.circle.isValid())
            return "the radius is " + quotation(record.text(m_radius))
                   + ", not above 0 and up to 180";
        return record.problem();
    }

private:
    /// Its unit, if it states one, must begin with `symbol`.
    std::size_t unitColumn(const TextInput &input, const QStringList &aliases, const QString &title,
                           const char *symbol, const char *unitName) const
    {
        const auto found = m_header.findQuantity(aliases);
        if (!found)
            input.fail(m_header.line, "no column is named " + title + ". " + fieldsColumnsText);
        if (const QString unit = QString(found->unit).replace("°", "deg");
            !unit.isEmpty() && !unit.startsWith(symbol))
            input.fail(m_header.line,
                       QString("the unit of %1 is \"%2\", and it must be %3.")
                           .arg(m_header.names[qsizetype(found->column)], unit, unitName));
        return found->column;
    }

    std::size_t angleColumn(const TextInput &input, const QString &name) const
    {
        return unitColumn(input, {name + "_deg", name, "field" + name}, name + "_deg", "deg",
                          "degrees");
    }

    const TableHeader &m_header;
    std::optional<std::size_t> m_utc, m_mjd, m_name, m_limit;
    std::optional<DateColumn> m_visit; ///< Rubin's: a visit's middle, or its start
    std::size_t m_ra, m_dec;
    std::optional<std::size_t> m_radius, m_visitSeconds;
};

} // namespace

bool SkyCircle::isValid() const
{
    return std::isfinite(raDegrees) && std::abs(decDegrees) <= 90 && radiusDegrees > 0
           && radiusDegrees <= 180;
}

std::vector<SkyField> readFields(const QString &path, Task &task)
{
    TextInput input(path, task);
    return readFields(input);
}

std::vector<SkyField> readFields(TextInput &input)
{
    if (input.start().starts_with("SQLite format 3"))
        input.fail("this is an SQLite database. Save its table as CSV first, for Rubin's with: "
                   "sqlite3 -csv -header FILE \"select * from observations\" > log.csv");
    const std::optional<TableHeader> header =
        findTableHeader(input.head(),
                        {"utc", "mjd_utc", "ra", "dec", "radius", "observationstart",
                         "observationmidpoint", "visittime", "fieldra", "fielddec"},
                        3);
    if (!header)
        input.fail(QString("no line names the columns that are needed. ") + fieldsColumnsText);
    const FieldRowReader reader(input, *header);

    struct Record {
        std::vector<std::string> cells;
        std::size_t line;
        SkyField field = {};
        QString problem = {};
    };
    std::vector<Record> records;
    std::vector<SkyField> fields;
    // On all cores, because each date costs tens of microseconds.
    const auto convert = [&] {
        tbb::parallel_for(std::size_t(0), records.size(), [&](std::size_t i) {
            records[i].problem = reader.read(records[i].cells, records[i].field);
        });
        for (Record &record : records) {
            if (record.field.name.isEmpty())
                record.field.name = QString::number(fields.size() + 1);
            if (!record.problem.isEmpty())
                input.fail(record.line, record.problem + '.');
            fields.push_back(std::move(record.field));
        }
        records.clear();
    };
    readTable(input, *header, [&](auto cells, std::size_t line) {
        records.push_back({{cells.begin(), cells.end()}, line});
        if (records.size() == 1 << 14)
            convert();
    });
    convert();
    if (fields.empty())
        input.fail("it has a header and no fields.");
    return fields;
}

} // namespace tellurion
