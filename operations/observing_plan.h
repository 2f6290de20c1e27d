#pragma once

#include "core/stage/site_choice.h"
#include "operations/night.h"
#include "operations/passes.h"

namespace tellurion {

struct ObservingQuestion {
    SkySubject subject;
    SiteChoice site;
    std::vector<std::shared_ptr<const Terrain>> far;
    double stepDays = 0;

    bool operator==(const ObservingQuestion &) const = default;
};

struct ObservingPlan {
    ObservingQuestion question;
    NamedSite site = {};
    std::optional<Skyline> skyline = {};
    Night night = {};
    std::vector<TrackPoint> rows = {};
    std::vector<Pass> passes = {}; ///< through the night
    QString failure = {};
};

/// Answers the plan's question for the night of `time`, with the plan's skyline if it has one.
/// Steps under a day go through the night, and longer ones on from its best or middle hour.
/// Throws Error or Cancelled.
void makePlan(ObservingPlan &plan, Time time, Device &device, Task &task);

} // namespace tellurion
