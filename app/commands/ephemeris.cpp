#include "operations/ephemeris.h"
#include "app/invocation.h"
#include "core/base/job.h"
#include "core/sky/sky_text.h"
#include "core/terrain/terrain.h"
#include "operations/outputs.h"

namespace tellurion {
namespace {

/// For a person. The columns have fixed widths, so that rows can be printed as they come.
class EphemerisPrinter : public EphemerisWriter {
public:
    void begin(const EphemerisTable &table) override
    {
        constexpr std::uint32_t mostMeasured = 100'000;
        m_table = &table;
        for (std::uint32_t body = 0; body < std::min<std::size_t>(table.bodyCount, mostMeasured);
             ++body)
            m_nameWidth = std::max(m_nameWidth, QString::fromStdString(table.nameOf(body)).size());
        const bool hasNames = !table.fields.empty() && !table.fields.front().name.isEmpty();
        print("From " + table.site + '\n'
              + lineOf("Body", "UTC", figureTitles(), hasNames ? "Field" : ""));
    }

    void add(std::span<const EphemerisRow> rows) override
    {
        QStringList lines;
        QString utc;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const SkyField &field = m_table->fields[rows[i].field];
            if (i == 0 || rows[i].field != rows[i - 1].field)
                utc = field.time.toUtcText().replace('T', ' ').remove('Z');
            lines << lineOf(QString::fromStdString(m_table->nameOf(rows[i].body)), utc,
                            figureTexts(rows[i].seen), field.name);
        }
        if (!lines.isEmpty())
            print(lines.join('\n'));
    }

    void commit() override {}

private:
    QString lineOf(const QString &body, const QString &utc, const QStringList &figures,
                   const QString &field) const
    {
        constexpr std::array widths{13, 13, 10, 10, 7, 7, 6, 10, 8, 9, 9};
        QString line = body.leftJustified(m_nameWidth) + "  " + utc.leftJustified(19);
        for (qsizetype i = 0; i < figures.size(); ++i)
            line += ' ' + figures[i].rightJustified(widths.at(i));
        return field.isEmpty() ? line : line + "  " + field;
    }

    const EphemerisTable *m_table = nullptr;
    qsizetype m_nameWidth = 4;
};

std::optional<SkyCircle> circleFrom(const Invocation &invocation)
{
    if (!invocation.has("field"))
        return {};
    const QStringList parts = invocation.text("field").split(',');
    const std::optional<double> ra = parseRightAscension(parts.value(0));
    const std::optional<double> dec = parseDeclination(parts.value(1));
    bool hasRadius = false;
    const double radius = parts.value(2).toDouble(&hasRadius);
    if (parts.size() != 3 || !ra || !dec || !hasRadius)
        throw UsageError(QString("--field takes RA,DEC,RADIUS, such as 150.1,-2.2,0.5 or "
                                 "10:00:24,-02:12:00,0.5, not \"%1\".")
                             .arg(invocation.text("field")));
    return SkyCircle{*ra, *dec, radius};
}

/// The bodies of the files, and the last of their terrains that holds the site.
void openBodiesAndGround(Invocation &invocation, MapPoint point, EphemerisRequest &request)
{
    const OpenedFiles files = openFiles(invocation.fileRequests(), invocation.task());
    const Scene scene = files.joinedTo({}).scene;
    request.input = {joined(scene.catalogues()), scene.settings, {}, files.files};
    request.input.settings.overlay(invocation.settings());
    if (files.session)
        request.input.files << files.sessionPath;
    for (const Dataset &dataset : scene.datasets) {
        if (dataset.isMissing())
            throw Error(dataset.name + ": the session's file is missing or has changed.");
        const auto terrain = dataset.terrain();
        if (terrain
            && (!request.terrain
                || contains(terrain->description(), toGrid(terrain->description(), point))))
            request.terrain = terrain;
    }
}

void runEphemeris(Invocation &invocation)
{
    Task &task = invocation.task();
    EphemerisRequest request{.input = {},
                             .site = invocation.required("site"),
                             .from = invocation.time("from"),
                             .to = invocation.time("to"),
                             .everyDays = invocation.step("every"),
                             .field = circleFrom(invocation),
                             .bodies = invocation.list("bodies"),
                             .limit = invocation.number("limit"),
                             .part = invocation.share()};
    if (invocation.has("fields"))
        request.fields.emplace();
    request.check();
    const QString output = invocation.output("o", {"csv", "h5", "hdf5"});
    const std::optional<MapPoint> point = terrainPointIn(request.site);
    if (!point)
        siteNamed(request.site);

    // Starting a GPU takes as long as reading a million bodies, and far longer than moving a few.
    Job<std::shared_ptr<Device>> device([&](Task &own) {
        if (invocation.has("bodies") && !invocation.has("device")
            && !invocation.has("orbit-device"))
            return openDevice("cpu", Precision::Fp64, own);
        return invocation.openDevice(Precision::Fp64);
    });
    if (request.fields)
        request.fields = readFields(invocation.text("fields"), task);
    if (point)
        openBodiesAndGround(invocation, *point, request);
    else
        request.input = invocation.openBodies(invocation.fileRequests());
    checkOutputs({output}, request.input.files + QStringList(invocation.text("fields")));

    const EphemerisRun ephemeris(request, task);
    const std::unique_ptr<EphemerisWriter> writer =
        output.isEmpty() ? std::make_unique<EphemerisPrinter>() : openEphemerisWriter(output);
    if (ephemeris.run(*device.take(), *writer, task) == 0 && request.part.count == 1)
        task.warn("no body was found");
    writer->commit();
}

} // namespace

Command ephemerisCommand()
{
    return {
        .name = "ephemeris",
        .arguments = "FILE... --site SITE --from T|--fields FIELDS.csv [-o OUT]",
        .summary = "List where bodies are seen from a site, or which of them are in some fields.",
        .flags = {{{"site"},
                   "SITE",
                   "An observatory's MPC code or name, LON,LAT,HEIGHT_M, or X,Y on a terrain among "
                   "the files. 500 is the Earth's centre."},
                  {{"from"}, "T", "The date, or the first of several."},
                  {{"to"}, "T", "The last date."},
                  {{"every"}, "STEP", "The interval, in days or as 10m, 1h, 30d."},
                  {{"bodies"},
                   "BODY,...",
                   "These, planets included, in place of the files' bodies."},
                  {{"field"},
                   "RA,DEC,RADIUS",
                   "Only what is in this circle. Degrees; RA and Dec may be sexagesimal."},
                  {{"fields"},
                   "FIELDS.csv",
                   "A log with utc or mjd_utc, ra_deg, dec_deg, radius_deg, and perhaps field and "
                   "limit; or Rubin's pointings."},
                  {{"limit"},
                   "MAGNITUDE",
                   "Leave out what is fainter, and what has no known magnitude unless --bodies "
                   "names it."},
                  {{"part"}, "K/N", "Take the Kth of N shares of the bodies, counting from 0."},
                  {{"keep-duplicates"},
                   "",
                   "Keep every row of one number or designation, not only the first."},
                  {{"strict"}, "", "Fail on a row of bodies that cannot be read."},
                  {{"o", "output"},
                   "OUT",
                   "The table: .csv, .h5, or - for standard output. Without it, it is printed."}},
        .readsFiles = true,
        .runsKernels = true,
        .run = runEphemeris};
}

} // namespace tellurion
