#include "core/io/tables/approach_tables.h"
#include "operations/operation.h"
#include "operations/propagate.h"

namespace tellurion {
namespace {

class ApproachesOperation : public Operation {
public:
    ApproachesOperation()
        : Operation({.name = "approaches",
                     .label = "Close approaches",
                     .summary = "List the small bodies' close approaches to massive ones, and "
                                "their impacts, in order of time.",
                     .examples = {{"Table"}},
                     .precision = Precision::Fp64})
    {
        m_request.findsApproaches = true;
        bodies(m_request.input, "Name at least one file of bodies, or sample:solar-system.")
            .required();
        date({"to", "To", "The last date of the search."}, m_request.to).required().orClock(3652);
        date({"from", "From",
              "Its first date. By default the session's date, else the data's epoch. An impact on "
              "the way there is listed too."},
             m_request.from)
            .orClock();
        names({"with", "With", "The massive bodies that are approached."}, m_request.with);
        number({"within", "Within", "The greatest distance of an approach."}, m_request.withinAu,
               "au", withinAuRange);
        names({"bodies", "Bodies", "Only these, by number, name or designation."},
              m_request.bodies);
        part(m_request.part);
        output({"output", "Output", "Write the table to .csv or .h5."}, m_output, {"csv", "h5"});
    }

private:
    bool isSmall(const Call &call) const override { return m_request.isLikelySmall(call.operands); }

    Result run(Run &run) override
    {
        Propagation propagation(m_request, run.task);
        const Approaches found{propagation.system(),
                               propagation.run(run.device(propagation.work()), nullptr, run.task)};
        const Table table = tableOf(found.system, found.list);
        run.write(m_output, table);
        return {.kind = "Table",
                .tables = {{"rows", table}},
                .tablesInJson = {"rows"},
                .mainTable = "rows",
                .detail = found};
    }

    PropagateRequest m_request;
    QString m_output;
};

} // namespace

OperationMaker approachesOperation()
{
    return makeOperation<ApproachesOperation>;
}

} // namespace tellurion
