#include "operations/operation.h"
#include "operations/visibility.h"

#include <numeric>

namespace tellurion {
namespace {

Result resultOf(const Skyline &skyline)
{
    const auto [lowest, highest] = std::ranges::minmax(skyline.altitudesDegrees);
    return {.kind = "Horizon",
            .figures = {{"eye_height_m", skyline.eyeMetres},
                        {"min_altitude_deg", lowest},
                        {"max_altitude_deg", highest}},
            .tables = {{"table", tableOf(skyline)}},
            .mainTable = "table",
            .detail = SiteReport{skyline}};
}

class HorizonOperation : public Operation {
public:
    HorizonOperation()
        : Operation({.name = "horizon",
                     .label = "Skyline",
                     .summary = "The skyline round a place, every quarter of a degree clockwise "
                                "from the true north.",
                     .examples = {resultOf(Skyline{{0}})},
                     .selector = "horizon"})
    {
        terrain(m_request.terrain);
        point({"at", "Place", "Where the observer stands."}, m_request.point).required();
        far(m_request.far);
        eyeHeight(m_request.observerHeightMetres);
        output({"output", "Output", "Write the table to .csv."}, m_output, {"csv"});
    }

private:
    bool isSmall(const Call &) const override { return true; }

    Result run(Run &run) override
    {
        Result result = resultOf(measure(m_request, run.analysis()));
        run.write(m_output, result.tables["table"]);
        return result;
    }

    HorizonRequest m_request;
    QString m_output;
};

} // namespace

OperationMaker horizonOperation()
{
    return makeOperation<HorizonOperation>;
}

} // namespace tellurion
