#include "core/io/bodies/hdf5_bodies.h"
#include "operations/operation.h"
#include "operations/risk.h"

namespace tellurion {
namespace {

class ClonesOperation : public Operation {
public:
    ClonesOperation()
        : Operation(
            {.name = "clones",
             .label = "Clones",
             .summary =
                 "Draw the first clones that risk follows, to propagate, observe or draw them.",
             .examples = {{"Bodies"}},
             .precision = Precision::Fp64,
             .isRecipe = false})
    {
        bodies(m_input, "Name an orbit file with a covariance, or sample:2024-yr4.").required();
        text({"body", "Body", "The body that has the covariance."}, m_body)
            .required()
            .shownAs("BODY");
        number({"clones", "Clones", "How many. Clone 0 is the nominal orbit."}, m_count, "",
               {1, Bodies::mostRows})
            .required();
        number({"seed", "Seed", "One seed gives the same clones on every device."}, m_seed, "",
               RiskRequest::seedRange);
        output({"output", "Output", "Write them to .h5."}, m_output, {"h5"});
    }

private:
    bool isSmall(const Call &) const override { return true; }

    void check(const Environment &environment) const override
    {
        if (m_output.isEmpty() && !environment.keepsStreams)
            throw UsageError("clones needs ⟦output⟧.");
    }

    Result run(Run &run) override
    {
        const SolarSystem system(m_input.bodies, systemOptionsFrom(m_input.settings), run.task);
        const auto clones = std::make_shared<const Bodies>(drawClones(
            system, system.find(m_body), m_count, m_seed, run.device({double(m_count)}), run.task));
        if (!m_output.isEmpty())
            writeBodiesFile(m_output, *clones);
        return {.kind = "Bodies", .detail = Dataset{0, m_body + " clones", clones}};
    }

    OpenedBodies m_input;
    QString m_body;
    std::int64_t m_count = 1000;
    std::int64_t m_seed = RiskRequest().seed;
    QString m_output;
};

} // namespace

OperationMaker clonesOperation()
{
    return makeOperation<ClonesOperation>;
}

} // namespace tellurion
