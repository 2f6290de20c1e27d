#include "operations/observing_plan.h"

#include "backends/device_list.h"

namespace tellurion {

void makePlan(ObservingPlan &plan, Time time, Device &device, Task &task)
{
    constexpr int longSteps = 60;
    const ObservingQuestion &asked = plan.question;
    plan.site = asked.site.resolve();
    if (!plan.skyline)
        plan.skyline = skylineOfSite(asked.site, asked.far, device, task);
    const Night &night = plan.night =
        planNight(asked.subject, plan.site.site, time, plan.skyline, task);
    const double nightDays = night.span.last.daysSince(night.span.first);
    const bool isLong = asked.stepDays >= 1;
    const Time first = !isLong      ? night.span.first
                       : night.best ? night.moments[*night.best].time
                                    : night.span.first.plusDays(0.5);
    const int steps = isLong ? longSteps : std::min(int(nightDays / asked.stepDays + 0.01), 1000);
    std::vector<Time> times;
    for (int step = 0; step <= steps; ++step)
        times.push_back(first.plusDays(step * asked.stepDays));
    plan.rows = trackInSky(asked.subject, plan.site.site, times, task);
    if (!plan.site.isCentre()) {
        const SkySubject &subject = asked.subject;
        const Ephemeris &ephemeris = subject.system->ephemeris();
        const TimeSpan served{std::max(night.span.first, ephemeris.earliest()),
                              std::min(night.span.last, ephemeris.latest())};
        Task quiet; // the Bodies dock has the body's status
        plan.passes = findPasses({subject.system,
                                  subject.integration,
                                  {subject.body},
                                  plan.site.site,
                                  served,
                                  0,
                                  plan.skyline},
                                 *openDevice("cpu", Precision::Fp64, task), quiet);
    }
    addCircumstances(plan.rows, asked.subject, plan.site.site, task);
}

} // namespace tellurion
