#include "core/io/bodies/state_writer.h"
#include "core/io/tables/approach_tables.h"
#include "core/io/tables/parts.h"
#include "operations/operation.h"
#include "operations/orbits/state_arrays.h"
#include "operations/outputs.h"

namespace tellurion {
namespace {

class PropagateOperation : public Operation {
public:
    PropagateOperation()
        : Operation({.name = "propagate",
                     .label = "Propagate",
                     .summary = "Integrate bodies to a date, and give their states.",
                     .examples = {{"States"}},
                     .precision = Precision::Fp64,
                     .isRecipe = false})
    {
        PropagateRequest &asked = m_request;
        bodies(asked.input, "Name at least one file of bodies, or sample:solar-system.").required();
        date({"to", "To", "The last date."}, asked.to).required();
        date({"from", "From",
              "The first date of a series or a search. By default the session's date, else the "
              "data's epoch. An impact on the way there is listed too."},
             asked.from);
        duration({"every", "Every", "Give states at this interval, and at the last date."},
                 asked.everyDays);
        names({"bodies", "Bodies",
               "Only these, by number, name or designation. Planets may be among them."},
              asked.bodies);
        text({"center", "Centre",
              "The origin. By default the barycenter, or with elements the Sun."},
             asked.center)
            .shownAs("BODY");
        toggle({"elements", "Elements", "Also give osculating J2000 ecliptic elements."},
               asked.withElements);
        part(asked.part);
        output({"output", "Output", "The states: .csv, .h5, .slf, or - for standard output."},
               m_output, {"csv", "h5", "slf"})
            .mayReplaceInput = true;
        output({"encounters", "Approaches",
                "Also, or only, write the small bodies' close approaches and impacts."},
               m_approaches, {"csv", "*"});
        names({"with", "With", "The massive bodies that are approached."}, asked.with)
            .needing("encounters")
            .offered(Offer::OnlyInCommands);
        number({"within", "Within", "The greatest distance of an approach."}, asked.withinAu, "au",
               withinAuRange)
            .needing("encounters")
            .offered(Offer::OnlyInCommands);
    }

private:
    bool isSmall(const Call &call) const override { return m_request.isLikelySmall(call.operands); }

    void check(const Environment &environment) const override
    {
        if (m_output.isEmpty() && m_approaches.isEmpty() && !environment.keepsStreams)
            throw UsageError("propagate needs ⟦output⟧.");
    }

    Result run(Run &run) override
    {
        m_request.findsApproaches = !m_approaches.isEmpty();
        m_request.describesRows = !m_output.isEmpty();
        Propagation propagation(m_request, run.task);
        // States may be advanced in place.
        const QStringList &inputs = m_request.input.files;
        if (!propagation.keepsEveryBody()
            || !std::ranges::all_of(inputs, [&](const QString &input) {
                   return !isSameFile(input, m_output) || holdsOnlyStates(input, run.task);
               }))
            checkOutputs({m_output}, inputs);
        const auto writer = m_output.isEmpty() ? nullptr : openStateWriter(m_output, run.task);
        const auto arrays =
            writer || !run.environment.keepsStreams
                ? nullptr
                : std::make_shared<StateArrays>(propagation.system(), m_request.bodies);
        TableSink *table = m_approaches.isEmpty() ? nullptr : run.stream({}, m_approaches);
        const std::vector<Approach> approaches = propagation.run(
            run.device(propagation.work()),
            writer ? writer.get() : static_cast<StateSink *>(arrays.get()), run.task);
        if (table)
            table->add(tableOf(propagation.system(), approaches));
        if (writer)
            writer->commit();
        return {.kind = "States", .detail = arrays};
    }

    PropagateRequest m_request;
    QString m_output;
    QString m_approaches;
};

} // namespace

OperationMaker propagateOperation()
{
    return makeOperation<PropagateOperation>;
}

} // namespace tellurion
