#include "ui/models/site_model.h"

#include "ui/models/models.h"

namespace tellurion {
namespace {

SiteReport reportOnSite(const SiteReportQuestion &asked, Device &device, Task &task)
{
    const HorizonRequest &place = asked.place;
    if (!place.terrain)
        return {};
    const std::unique_ptr<Queue> queue = device.createQueue();
    const Analysis analysis{device, *queue, task};
    SiteReport report;
    for (const QString &body : siteBodiesOf(*place.terrain)) {
        report.bodies.push_back(measureAt({place.terrain, place.far, body, asked.span,
                                           asked.stepDays, place.observerHeightMetres},
                                          place.point, analysis));
    }
    report.skyline = measure(place, analysis);
    return report;
}

} // namespace

SiteReportQuestion SiteReportQuestion::of(const Scene &scene)
{
    const SiteQuestion &site = scene.measurements.site;
    const Dataset *measured = site.point ? measuredDataset(scene) : nullptr;
    if (!measured)
        return {};
    return {{measured->terrain(), terrainsAround(scene, *measured->terrain()), *site.point,
             site.heightMetres},
            siteSpanOf(scene),
            site.stepDays};
}

QStringList siteBodiesOf(const Terrain &terrain)
{
    return {"Sun", terrain.georeference().body == "Earth" ? "Moon" : "Earth"};
}

SiteModel::SiteModel(Models &models)
    : m_reports(
        [device = models.device()](const SiteReportQuestion &asked, Task &task) {
            return reportOnSite(asked, *device, task);
        },
        models.wakeFor())
{
}

void SiteModel::follow(const Scene &scene, Task &task)
{
    m_reports.collect(task);
    m_reports.ask(SiteReportQuestion::of(scene), Superseded::Cancel);
}

} // namespace tellurion
