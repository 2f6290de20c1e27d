#include "operations/risk.h"
#include "app/invocation.h"
#include "core/base/job.h"
#include "core/io/tables/impact_writer.h"
#include "operations/outputs.h"

#include <QJsonDocument>

namespace tellurion {
namespace {

RiskRequest riskRequestFrom(const Invocation &invocation)
{
    if (invocation.operands().empty())
        throw UsageError("name at least one orbit file with a covariance, or sample:2024-yr4.");
    invocation.required("to");
    if (invocation.has("o"))
        ImpactWriter::checkName(invocation.text("o"));
    if (invocation.text("o") == "-" && invocation.has("json"))
        throw UsageError("-o - and --json both need standard output. Give -o a file.");
    RiskRequest request{invocation.time("to").value(), invocation.time("from"),
                        invocation.list("bodies")};
    const auto take = [&](const Limits &limits, std::int64_t &value) {
        value = invocation.integer(limits.name, qint64(limits.least), qint64(limits.most))
                    .value_or(value);
    };
    take(RiskRequest::clonesLimits, request.clones);
    take(RiskRequest::seedLimits, request.seed);
    request.with = invocation.list("with");
    request.withinAu = invocation.number("within").value_or(request.withinAu);
    request.check();
    return request;
}

void printEncounters(const Risk &risk, double withinAu)
{
    const auto fixed = [](std::optional<double> value, int decimals) {
        return value ? QString::number(*value, 'f', decimals) : "-";
    };
    const auto percent = [](double share) { return QString::number(100 * share, 'g', 4) + '%'; };
    QList<QStringList> rows{{"body", "with", "utc", "nominal_km", "sigma_km", "min_km",
                             "v_infinity_km_s", "impacts", "probability", "95% interval"}};
    for (const Encounter &one : risk.encounters) {
        rows.append({one.bodyName, one.withName, one.time.toUtcText(), fixed(one.nominalKm, 1),
                     fixed(one.sigmaKm, 1), fixed(one.minKm, 1), fixed(one.vInfinityKmPerSecond, 3),
                     QString::number(one.impacts), percent(one.probability),
                     percent(one.probabilityLow) + " to " + percent(one.probabilityHigh)});
    }
    if (risk.encounters.empty())
        print(QString("No clone comes within %1 au.").arg(withinAu));
    else
        printTable(rows);
    print(QString("\nMonte Carlo from the given covariance, with %1 clones, seed %2 and no "
                  "atmosphere. It is no official assessment.")
              .arg(risk.clones)
              .arg(risk.seed));
}

void runRisk(Invocation &invocation)
{
    Task &task = invocation.task();
    const RiskRequest request = riskRequestFrom(invocation);
    const QString output = invocation.text("o");
    Job<std::shared_ptr<Device>> device(
        [&](Task &) { return invocation.openDevice(Precision::Fp64); });
    const OpenedBodies input = invocation.openBodies(invocation.fileRequests());
    checkOutputs({output}, input.files);
    const SolarSystem system(input.bodies, systemOptionsFrom(input.settings), task);
    std::optional<ImpactWriter> writer;
    ImpactSink sink;
    if (!output.isEmpty())
        sink = std::bind_front(&ImpactWriter::add, &writer.emplace(output));
    // The planets are integrated while the GPU starts.
    system.ephemeris().prepare(request.to, task);

    const Risk risk =
        assessRisk(system, integrationFrom(input.settings), request, *device.take(), task, sink);
    if (writer)
        writer->commit();
    if (invocation.has("json"))
        print(QJsonDocument(toJsonObject(risk)));
    else if (output != "-")
        printEncounters(risk, request.withinAu);
}

} // namespace

Command riskCommand()
{
    return {
        .name = "risk",
        .arguments = "FILE... --to T [-o OUT.csv|OUT.geojson]",
        .summary = "Follow clones of an uncertain orbit, and tell how likely an impact is, and "
                   "where.",
        .flags = {{{"o", "output"},
                   "OUT",
                   "Each impact's entry: .csv, .geojson, or - for standard output."},
                  {{"to"}, "T", "The last date of the search."},
                  {{"from"},
                   "T",
                   "Its first date. By default each orbit's epoch. An impact on the way there "
                   "counts too."},
                  {{"bodies"}, "BODY,...", "Only these. By default all that have a covariance."},
                  {{"clones"}, "N", "For each body. The default is 100000."},
                  {{"seed"}, "N", "Of the random numbers. The default is 1."},
                  {{"with"}, "BODY,...", "The massive targets. The default is earth,moon."},
                  {{"within"}, "AU", "The greatest distance of a pass. The default is 0.05."},
                  {{"keep-duplicates"},
                   "",
                   "Keep every row of one number or designation, not only the first."},
                  {{"strict"}, "", "Fail on a row that cannot be read."},
                  {{"json"}, "", "Print JSON."}},
        .readsFiles = true,
        .runsKernels = true,
        .run = runRisk};
}

} // namespace tellurion
