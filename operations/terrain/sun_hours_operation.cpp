#include "core/orbits/ephemeris.h"
#include "core/sky/solar_day.h"
#include "operations/measure.h"
#include "operations/operation.h"

namespace tellurion {
namespace {

Result resultOf(const SunHours &hours)
{
    return {"SunHours",
            {{"noon_utc", hours.noon.toUtcText()},
             {"mean_hours", hours.meanHours},
             {"min_hours", hours.leastHours},
             {"max_hours", hours.mostHours}}};
}

class SunHoursOperation : public Operation {
public:
    SunHoursOperation()
        : Operation({.name = "sun_hours",
                     .label = "Sun hours",
                     .summary = "Hours of direct sun on one day, over the skyline.",
                     .examples = {resultOf(SunHours())},
                     .selector = "sun-hours"})
    {
        terrain(m_request.terrain);
        date({"time", "Day", "The date, such as 2026-06-21."}, m_request.day).required().orClock();
        far(m_request.far);
        region(m_request.region);
        gridOutput(m_output);
    }

private:
    Result run(Run &run) override
    {
        Result result = resultOf(measure(m_request, run.analysis(), run.grids(m_output)));
        result.captions << "Sun on " + m_request.day.toDateText();
        return result;
    }

    SunHoursRequest m_request;
    QString m_output;
};

} // namespace

SunHours measure(const SunHoursRequest &request, const Analysis &analysis, GridSink *sink)
{
    const GridPlan plan = planOfRegion(request.terrain->description(), request.region,
                                       {{"sun_hours", "h", "Direct sun", {"lipari"}}});
    const SolarDay day =
        solarDayOn(describeWindow(plan.grid, plan.computed), request.day, *Ephemeris::builtIn());
    const SunHours hours{countSunHours(analysis, *request.terrain, plan.computed, day,
                                       blocksFor(sink, analysis, plan), request.far),
                         day.noon};
    const double high = std::fmax(std::ceil(hours.mostHours), 1);
    if (sink)
        sink->layers[0].coloring.range = {std::fmin(std::floor(hours.leastHours), high - 1), high};
    return hours;
}

OperationMaker sunHoursOperation()
{
    return makeOperation<SunHoursOperation>;
}

} // namespace tellurion
