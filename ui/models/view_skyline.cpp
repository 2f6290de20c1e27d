#include "ui/models/view_skyline.h"

#include "ui/models/models.h"

namespace tellurion {

ViewSkyline::ViewSkyline(Models &models)
    : m_latest(
        [device = models.device()](const HorizonRequest &request, Task &task) {
            const std::unique_ptr<Queue> queue = device->createQueue();
            return request.terrain ? measure(request, {*device, *queue, task}) : Skyline();
        },
        models.wakeFor(everyOrbitView))
{
}

const Skyline *ViewSkyline::skyline() const
{
    const std::optional<Skyline> &result = m_latest.answer()->result;
    return result && !result->altitudesDegrees.empty() ? &*result : nullptr;
}

} // namespace tellurion
