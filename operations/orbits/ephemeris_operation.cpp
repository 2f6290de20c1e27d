#include "core/sky/sky_text.h"
#include "operations/ephemeris.h"
#include "operations/operation.h"

namespace tellurion {
namespace {

/// For a person. The columns have fixed widths, so that rows can be printed as they come.
class EphemerisPrinter : public EphemerisSink {
public:
    explicit EphemerisPrinter(std::function<void(const QString &)> print)
        : m_print(std::move(print))
    {
    }

    void begin(const EphemerisTable &table) override
    {
        constexpr std::uint32_t mostMeasured = 100'000;
        m_table = &table;
        for (std::uint32_t body = 0; body < std::min<std::size_t>(table.bodyCount, mostMeasured);
             ++body)
            m_nameWidth = std::max(m_nameWidth, QString::fromStdString(table.nameOf(body)).size());
        const bool hasNames = !table.fields.empty() && !table.fields.front().name.isEmpty();
        m_print("From " + table.site + '\n'
                + lineOf("Body", "UTC", figureTitles() + circumstanceTitles(table.hasEllipses),
                         hasNames ? "Field" : ""));
    }

    void add(std::span<const EphemerisRow> rows) override
    {
        QStringList lines;
        QString utc;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const SkyField &field = m_table->fields[rows[i].field];
            if (i == 0 || rows[i].field != rows[i - 1].field)
                utc = field.time.toClockText();
            lines << lineOf(QString::fromStdString(m_table->nameOf(rows[i].body)), utc,
                            figureTexts(rows[i].seen)
                                + circumstanceTexts(rows[i].circumstances, m_table->hasEllipses),
                            field.name);
        }
        if (!lines.isEmpty())
            m_print(lines.join('\n'));
    }

private:
    QString lineOf(const QString &body, const QString &utc, const QStringList &figures,
                   const QString &field) const
    {
        constexpr std::array widths{13, 13, 10, 10, 7, 7, 6, 10, 8, 9, 9, 6, 8, 9, 9, 8};
        QString line = body.leftJustified(m_nameWidth) + "  " + utc.leftJustified(19);
        for (qsizetype i = 0; i < figures.size(); ++i)
            line += ' ' + figures[i].rightJustified(widths.at(i));
        return field.isEmpty() ? line : line + "  " + field;
    }

    std::function<void(const QString &)> m_print;
    const EphemerisTable *m_table = nullptr;
    qsizetype m_nameWidth = 4;
};

SkyCircle circleIn(const QString &text)
{
    const QStringList parts = text.split(',');
    const std::optional<double> ra = parseRightAscension(parts.value(0));
    const std::optional<double> dec = parseDeclination(parts.value(1));
    bool hasRadius = false;
    const double radius = parts.value(2).toDouble(&hasRadius);
    if (parts.size() != 3 || !ra || !dec || !hasRadius)
        throw UsageError(QString("⟦field⟧ takes RA,DEC,RADIUS, such as 150.1,-2.2,0.5 or "
                                 "10:00:24,-02:12:00,0.5, not \"%1\".")
                             .arg(text));
    return {*ra, *dec, radius};
}

class EphemerisOperation : public Operation {
public:
    EphemerisOperation()
        : Operation(
            {.name = "ephemeris",
             .label = "Ephemeris",
             .summary =
                 "List where bodies are seen from a site, or which of them are in some fields.",
             .examples = {{"Table"}},
             .precision = Precision::Fp64})
    {
        EphemerisRequest &asked = m_request;
        asked.site = "500";
        bodies(asked.input, "Files of bodies, and perhaps the site's terrain.")
            .positional()
            .alsoTaking("terrain");
        text({"site", "Site",
              "An observatory's MPC code or name, LON,LAT,HEIGHT_M, X,Y on a terrain, or body:NAME "
              "for a track or a satellite. 500 is the Earth's centre."},
             asked.site)
            .required()
            .shownAs("SITE")
            .hasDefaultInPython = true;
        date({"from", "From", "The date, or the first of several."}, asked.from)
            .positional()
            .orClock();
        date({"to", "To", "The last date."}, asked.to).positional();
        duration({"every", "Every", "The interval between the dates."}, asked.everyDays)
            .positional();
        names({"bodies", "Bodies", "These, planets included, in place of the files' bodies."},
              asked.bodies);
        text({"field", "Field", "Only what is in this circle. RA and Dec may be sexagesimal."},
             m_field)
            .shownAs("RA,DEC,RADIUS")
            .unit = "deg";
        file({"fields", "Fields",
              "A log with utc or mjd_utc, ra_deg, dec_deg, radius_deg, and perhaps field and "
              "limit; or Rubin's pointings."},
             m_fields)
            .shownAs("FIELDS.csv")
            .offered(Offer::NotInWindow);
        number({"limit", "Limiting magnitude",
                "Leave out what is fainter, and bodies of unknown magnitude that are not named."},
               asked.limit, "mag", {-30, 99});
        datasets({"terrain", "Terrain", "The terrain that the site is on."}, {"terrain"}, m_ground)
            .offered(Offer::NotInCommands);
        part(asked.part);
        output({"output", "Output",
                "The table: .csv, .h5, or - for standard output. Without it, it is printed."},
               m_output, {"csv", "h5"});
    }

private:
    bool isSmall(const Call &call) const override
    {
        constexpr double yearsOfALog = 100;
        const Time last = m_request.to.value_or(m_request.from.value_or(builtInEpoch));
        return m_request.bodies
               || !mayNeedGpu(call.operands, m_fields.isEmpty() ? yearsUntil(last) : yearsOfALog,
                              m_request.part.count);
    }

    EphemerisRequest request() const
    {
        EphemerisRequest whole = m_request;
        if (whole.site.toUInt() > 0 || whole.site == "0")
            whole.site = whole.site.rightJustified(3, '0');
        if (m_field)
            whole.field = circleIn(*m_field);
        if (!m_fields.isEmpty())
            whole.fields.emplace();
        return whole;
    }

    void check(const Environment &) const override
    {
        request().check();
        if (!terrainPointIn(m_request.site) && !m_request.carrier())
            siteNamed(request().site);
    }

    Result run(Run &run) override
    {
        EphemerisRequest asked = request();
        if (asked.fields)
            asked.fields = readFields(m_fields, run.task);
        for (const Dataset &dataset : m_ground)
            asked.input.terrains.push_back(dataset.terrain());
        const MapPoint point = terrainPointIn(asked.site).value_or(MapPoint());
        for (const TerrainPointer &ground : asked.input.terrains) {
            if (!asked.terrain
                || contains(ground->description(), toGrid(ground->description(), point)))
                asked.terrain = ground;
        }
        // A file's heading is written when this has returned.
        const EphemerisRun &ephemeris = m_ephemeris.emplace(asked, run.task);
        const bool prints = m_output.isEmpty() && run.environment.print;
        std::unique_ptr<EphemerisSink> sink =
            std::make_unique<EphemerisPrinter>(run.environment.print);
        if (!prints)
            sink = std::make_unique<EphemerisTabulator>(
                *run.stream("rows", m_output, true, headingOf(ephemeris.table())));
        if (ephemeris.run(run.device(ephemeris.work()), *sink, run.task) == 0
            && asked.part.count == 1)
            run.task.warn("no body was found");
        return {.kind = "Table", .tablesInJson = {"rows"}, .mainTable = "rows"};
    }

    EphemerisRequest m_request;
    std::optional<QString> m_field;
    QString m_fields;
    std::vector<Dataset> m_ground;
    QString m_output;
    std::optional<EphemerisRun> m_ephemeris;
};

} // namespace

OperationMaker ephemerisOperation()
{
    return makeOperation<EphemerisOperation>;
}

} // namespace tellurion
