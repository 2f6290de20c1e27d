#include "operations/propagate.h"
#include "app/invocation.h"
#include "core/base/atomic_file.h"
#include "core/base/job.h"
#include "core/io/bodies/state_writer.h"
#include "core/io/tables/encounter_csv.h"
#include "core/io/tables/parts.h"
#include "operations/outputs.h"

namespace tellurion {
namespace {

PropagateRequest propagateRequestFrom(const Invocation &invocation)
{
    if (invocation.operands().empty())
        throw UsageError("name at least one file of bodies, or sample:solar-system.");
    invocation.required("to");
    if (invocation.has("o") || !invocation.has("encounters"))
        checkStateFileName(invocation.required("output"));
    for (const char *flag : {"with", "within"}) {
        if (invocation.has(flag) && !invocation.has("encounters"))
            throw UsageError(QString("--%1 needs --encounters.").arg(flag));
    }
    PropagateRequest request{{},
                             invocation.time("to").value(),
                             invocation.time("from"),
                             invocation.step("every"),
                             invocation.list("bodies"),
                             invocation.share()};
    if (invocation.has("center"))
        request.center = invocation.text("center");
    request.withElements = invocation.has("elements");
    request.findsApproaches = invocation.has("encounters");
    if (invocation.has("with"))
        request.with = invocation.text("with");
    request.withinAu = invocation.number("within").value_or(request.withinAu);
    request.check();
    return request;
}

void runPropagate(Invocation &invocation)
{
    Task &task = invocation.task();
    PropagateRequest request = propagateRequestFrom(invocation);
    const QString output = invocation.text("o");
    checkOutputs({output, invocation.text("encounters")}, {});
    // Starting a GPU takes as long as reading a million bodies.
    Job<std::shared_ptr<Device>> device(
        [&](Task &) { return invocation.openDevice(Precision::Fp64); });
    request.input = invocation.openBodies(invocation.fileRequests());
    Propagation propagation(request, task);

    const QStringList &inputs = request.input.files;
    checkOutputs({invocation.text("encounters")}, inputs);
    if (!propagation.keepsEveryBody() || !std::ranges::all_of(inputs, [&](const QString &input) {
            return !isSameFile(input, output) || holdsOnlyStates(input, task);
        }))
        checkOutputs({output}, inputs);
    const auto writer = output.isEmpty() ? nullptr : openStateWriter(output, task);
    std::optional<OutputFile> encounters;
    if (request.findsApproaches)
        encounters.emplace(invocation.text("encounters"));

    const std::vector<Approach> approaches = propagation.run(*device.take(), writer.get(), task);
    if (encounters)
        encounters->write(encounterCsv(propagation.system(), approaches));
    if (writer)
        writer->commit();
    if (encounters)
        encounters->commit();
}

} // namespace

Command propagateCommand()
{
    return {
        .name = "propagate",
        .arguments = "FILE... --to T [-o OUT.csv|OUT.h5|OUT.slf] [--encounters E.csv]",
        .summary = "Integrate bodies to a date, and write their states and close approaches.",
        .flags =
            {{{"o", "output"}, "OUT", "The states: .csv, .h5, .slf, or - for standard output."},
             {{"to"}, "T", "The last date: ISO 8601 in UTC, or JD2461041.5 in TDB."},
             {{"from"},
              "T",
              "The first date of --every and --encounters. By default the session's date, else the "
              "data's epoch. An impact on the way there is listed too."},
             {{"every"},
              "STEP",
              "Write states at this interval, in days or as 10m, 1h, 30d, and at the last date."},
             {{"bodies"}, "BODY,...", "Write only these, by number, name or designation."},
             {{"part"}, "K/N", "Take the Kth of N shares of the small bodies, counting from 0."},
             {{"center"},
              "BODY",
              "The origin. The default is the barycenter, or the Sun with --elements."},
             {{"elements"}, "", "Also write osculating J2000 ecliptic elements."},
             {{"keep-duplicates"},
              "",
              "Keep every row of one number or designation, not only the first."},
             {{"strict"}, "", "Fail on a row that cannot be read."},
             {{"encounters"},
              "E.csv",
              "Write the small bodies' close approaches and impacts. It needs no -o."},
             {{"with"},
              "BODY,...",
              "The massive bodies that are approached. The default is the Earth."},
             {{"within"}, "AU", "The greatest distance of an approach. The default is 0.05."}},
        .readsFiles = true,
        .runsKernels = true,
        .run = runPropagate};
}

} // namespace tellurion
