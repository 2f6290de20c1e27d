#include "operations/operation.h"
#include "operations/outputs.h"
#include "operations/visibility.h"

namespace tellurion {
namespace {

Result resultOf(const SiteVisibility &site)
{
    return {.kind = "SiteVisibility",
            .figures = reportOf(site),
            .tables = {{"table", tableOf({&site, 1})}},
            .detail = SiteReport{{}, {site}}};
}

Result resultOf(const VisibilityMap &map)
{
    return {"VisibilityMap",
            {{"body", map.body},
             {"dates", qint64(map.dates)},
             {"mean_visible_fraction", map.visibleFraction.mean()},
             {"min_visible_fraction", map.visibleFraction.lowest},
             {"max_visible_fraction", map.visibleFraction.highest},
             {"min_longest_hidden_hours", map.longestHiddenHours.lowest},
             {"max_longest_hidden_hours", map.longestHiddenHours.highest}}};
}

class VisibilityOperation : public Operation {
public:
    VisibilityOperation()
        : Operation({.name = "visibility",
                     .label = "Visibility of a body",
                     .summary = "How often a body's centre is above the skyline: from one place, "
                                "or from every cell.",
                     .examples = {resultOf(VisibilityMap()), resultOf(SiteVisibility())},
                     .selector = "visibility"})
    {
        terrain(m_request.terrain);
        text({"body", "Body", "How often this body is above the skyline."}, m_request.body)
            .required()
            .spelled("visibility")
            .shownAs("BODY");
        date({"from", "From", "The first date, such as 2026-06-01."}, m_request.span.first)
            .required()
            .orClock();
        date({"to", "To", "The last date. By default the first."}, m_to).positional().orClock(30);
        duration({"every", "Every", "The interval between the dates."}, m_request.stepDays)
            .positional();
        point({"at", "Place", "Only from this place, with a row for each date."}, m_point);
        far(m_request.far);
        bodies(m_input, "Files that may hold the body.");
        eyeHeight(m_request.observerHeightMetres);
        region(m_request.region);
        gridOutput(m_output).suffixes.prepend("csv");
    }

private:
    bool isSmall(const Call &) const override { return m_point.has_value(); }

    void check(const Environment &) const override
    {
        if (m_point && m_request.region)
            throw UsageError("⟦region⟧ limits a map, and does not go with ⟦at⟧.");
        if (!m_output.isEmpty())
            checkSuffix(m_output, m_point ? QStringList{"csv"} : QStringList{"h5", "tif"});
        request().check();
    }

    VisibilityRequest request() const
    {
        VisibilityRequest whole = m_request;
        whole.span.last = m_to.value_or(whole.span.first);
        whole.bodies = m_input.bodies;
        return whole;
    }

    Result run(Run &run) override
    {
        const VisibilityRequest asked = request();
        Result result = m_point ? resultOf(measureAt(asked, *m_point, run.analysis()))
                                : resultOf(measure(asked, run.analysis(), run.grids(m_output)));
        if (m_point)
            run.write(m_output, result.tables["table"]);
        result.captions << QString("%1 to %2, from %3 m above the ground")
                               .arg(asked.span.first.toDateText(), asked.span.last.toDateText(),
                                    QString::number(asked.observerHeightMetres));
        return result;
    }

    VisibilityRequest m_request;
    std::optional<Time> m_to;
    std::optional<MapPoint> m_point;
    OpenedBodies m_input;
    QString m_output;
};

} // namespace

OperationMaker visibilityOperation()
{
    return makeOperation<VisibilityOperation>;
}

} // namespace tellurion
