#include "operations/night.h"

#include "backends/device_list.h"
#include "backends/engines/orbits/propagator.h"
#include "backends/engines/sky/spread_tracer.h"
#include "core/orbits/satellite.h"
#include "core/sky/figures.h"

namespace tellurion {
namespace {

/// The whole hour of UTC before the last local noon.
Time startOfNight(const Site &site, Time time, const Ephemeris &ephemeris)
{
    const double sunLongitude = raDecOf(sunDirection(site.body, time, ephemeris)).x;
    const double dayDays = solarDayDays(site.body);
    const double turns =
        (raDecOf(site.eastNorthUp[2]).x - sunLongitude) / std::copysign(360, dayDays);
    const Time::SplitJulianDate noon =
        time.plusDays(-(turns - std::floor(turns)) * std::abs(dayDays)).utc();
    const double days = (noon.first - Time::j2000JulianDate) + noon.second;
    return Time::fromUtc({Time::j2000JulianDate, std::floor(days * 24) / 24});
}

std::optional<std::size_t> bestMomentOf(const std::vector<Night::Moment> &moments)
{
    for (const double darkness : {-18, -12, -6, 0}) {
        std::optional<std::size_t> best;
        for (std::size_t i = 0; i < moments.size(); ++i) {
            const double altitude = moments[i].seen.altitudeDegrees;
            if (moments[i].sunDegrees < darkness
                && altitude > std::fmax(moments[i].skylineDegrees, 0)
                && (!best || altitude > moments[*best].seen.altitudeDegrees))
                best = i;
        }
        if (best)
            return best;
    }
    return {};
}

} // namespace

std::vector<TrackPoint> trackInSky(const SkySubject &subject, const Site &site,
                                   std::span<const Time> times, Task &task)
{
    const SolarSystem &system = *subject.system;
    const Ephemeris &ephemeris = system.ephemeris();
    if (subject.body == BodyIndex::ofMassive(indexOf(site.body, ephemeris)))
        throw Error(system.nameOf(subject.body) + " is not in this sky: the site is on it.");
    std::vector<Time> served;
    std::ranges::copy_if(times, std::back_inserter(served),
                         [&](Time time) { return ephemeris.serves(time); });
    const std::vector<BodyState> states =
        trackBody(*openDevice("cpu", Precision::Fp64, task), system, subject.body, served,
                  subject.integration, task);
    std::vector<TrackPoint> track;
    for (std::size_t i = 0; i < served.size(); ++i) {
        if (!states[i].hasEnded())
            track.push_back(
                {served[i], figuresOf(states[i].state, brightnessOf(system, subject.body),
                                      observerAt(site, served[i], ephemeris))});
    }
    return track;
}

void addCircumstances(std::span<TrackPoint> track, const SkySubject &subject, const Site &site,
                      Task &task)
{
    const Ephemeris &ephemeris = subject.system->ephemeris();
    SpreadTracer spreads(subject.system, subject.integration);
    for (TrackPoint &point : track) {
        const SkyObserver observer = observerAt(site, point.time, ephemeris);
        Surroundings(ephemeris, point.time, observer).describe(point.seen, point.circumstances);
        setEllipse(point.circumstances, spreads.at(subject.body, point.time, task), observer);
    }
}

Night planNight(const SkySubject &subject, const Site &site, Time time,
                const std::optional<Skyline> &skyline, Task &task)
{
    const int stepsInADay = satelliteOf(*subject.system, subject.body) ? 4320 : 288;
    const int steps = stepsInADay * 25 / 24; // the start may be an hour early
    const Ephemeris &ephemeris = subject.system->ephemeris();
    ephemeris.prepare(time, task);
    const Time start = startOfNight(site, time, ephemeris);
    std::vector<Time> times;
    for (int step = 0; step <= steps; ++step)
        times.push_back(start.plusDays(step * std::abs(solarDayDays(site.body)) / stepsInADay));

    Night night{{times.front(), times.back()}, {}, {}};
    for (const TrackPoint &point : trackInSky(subject, site, times, task)) {
        const SkyObserver observer = observerAt(site, point.time, ephemeris);
        const auto altitudeOf = [&](std::size_t body) {
            return figuresOf(ephemeris.state(body, point.time), {}, observer).altitudeDegrees;
        };
        const bool hasMoon = site.body == RotatingBody::Earth && ephemeris.moon();
        night.moments.push_back({point, altitudeOf(0),
                                 hasMoon ? altitudeOf(*ephemeris.moon()) : NAN,
                                 skyline ? skyline->altitudeAt(point.seen.azimuthDegrees) : NAN});
    }
    night.best = bestMomentOf(night.moments);
    return night;
}

} // namespace tellurion
