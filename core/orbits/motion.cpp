#include "core/orbits/motion.h"

#include "core/base/error.h"
#include "core/orbits/satellite.h"
#include "core/orbits/track.h"

namespace tellurion {

bool Motion::covers(Time time) const
{
    constexpr double slackDays = 1e-3 / Time::secondsPerDay;
    const std::optional<TimeSpan> dates = span();
    return !dates
           || TimeSpan{dates->first.plusDays(-slackDays), dates->last.plusDays(slackDays)}.holds(
               time);
}

std::shared_ptr<const Motion> restoredMotion(std::string_view kind, const StoredMotion &stored)
{
    if (kind == Satellite::kindName)
        return Satellite::restored(stored);
    if (kind == Track::kindName)
        return Track::restored(stored);
    throw Error(QString("a motion is of the unknown kind \"%1\".")
                    .arg(QString::fromUtf8(kind.data(), qsizetype(kind.size()))));
}

} // namespace tellurion
