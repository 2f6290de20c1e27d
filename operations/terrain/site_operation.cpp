#include "operations/operation.h"
#include "operations/visibility.h"

namespace tellurion {
namespace {

Result resultOf(const SiteReport &site)
{
    Result result{.kind = "Site",
                  .figures = {{"eye_height_m", site.skyline.eyeMetres}},
                  .tables = {{"skyline", tableOf(site.skyline)}, {"table", tableOf(site.bodies)}},
                  .partsName = "bodies",
                  .detail = site};
    for (const SiteVisibility &body : site.bodies)
        result.parts.push_back({"BodyAtSite", reportOf(body)});
    return result;
}

class SiteOperation : public Operation {
public:
    SiteOperation()
        : Operation({.name = "site",
                     .label = "Site",
                     .summary = "A place's skyline, and when the Sun and the Earth, or from the "
                                "Earth the Moon, are above it.",
                     .examples = {resultOf(SiteReport{{}, {SiteVisibility()}})},
                     .selector = "site"})
    {
        terrain(m_request.terrain);
        point({"at", "Place",
               "The skyline of this place, and when the Sun and the Earth or Moon are above it."},
              m_point)
            .required()
            .spelled("site");
        date({"from", "From", "The first date, such as 2026-06-01."}, m_request.span.first)
            .required()
            .orClock();
        date({"to", "To", "The last date."}, m_request.span.last).required().orClock(30);
        duration({"every", "Every", "The interval between the dates."}, m_request.stepDays)
            .positional();
        far(m_request.far);
        eyeHeight(m_request.observerHeightMetres);
        output({"output", "Output", "Write a row for each body and date to .csv."}, m_output,
               {"csv"});
    }

private:
    bool isSmall(const Call &) const override { return true; }
    void check(const Environment &) const override { m_request.check(); }

    Result run(Run &run) override
    {
        SiteReport site;
        for (const char *body :
             {"Sun", m_request.terrain->georeference().body == "Earth" ? "Moon" : "Earth"}) {
            m_request.body = body;
            site.bodies.push_back(measureAt(m_request, m_point, run.analysis()));
        }
        site.skyline = measure(HorizonRequest{m_request.terrain, m_request.far, m_point,
                                              m_request.observerHeightMetres},
                               run.analysis());
        Result result = resultOf(site);
        run.write(m_output, result.tables["table"]);
        return result;
    }

    VisibilityRequest m_request;
    MapPoint m_point;
    QString m_output;
};

} // namespace

OperationMaker siteOperation()
{
    return makeOperation<SiteOperation>;
}

} // namespace tellurion
