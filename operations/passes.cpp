#include "operations/passes.h"

#include "backends/device.h"
#include "core/base/task.h"
#include "core/orbits/constants.h"
#include "core/sky/circumstances.h"
#include "core/sky/figures.h"
#include "core/stage/site_choice.h"
#include "operations/pass_finder.h"

#include <glm/gtc/type_ptr.hpp>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace tellurion {

namespace {

/// Even steps through a span.
struct SampleTimes {
    /// Two minutes give a low orbit to a metre, and ten an asteroid that grazes the Earth to a
    /// kilometre.
    SampleTimes(const PassRequest &request, bool areGiven)
        : span(request.span),
          count(std::max(PassFinder::fewestSamples,
                         1
                             + std::size_t(std::ceil(span.last.daysSince(span.first)
                                                     * (areGiven ? 720 : 144))))),
          stepDays(span.last.daysSince(span.first) / double(count - 1))
    {
    }

    Time at(double step) const { return std::min(span.first.plusDays(step * stepDays), span.last); }

    TimeSpan span;
    std::size_t count;
    double stepDays;
};

bool hasMotion(const SolarSystem &system, BodyIndex body)
{
    return !body.isMassive() && system.motionOf(body.small());
}

/// East, north and up. The light time and the aberration are both in the relative velocity.
glm::dvec3 placeInSky(const State &body, const SkyObserver &observer)
{
    const glm::dvec3 offset = body.position - glm::make_vec3(observer.state);
    const glm::dvec3 drift = body.velocity - glm::make_vec3(observer.state + 3);
    return (offset - drift * (glm::length(offset) / lightSpeedAuPerDay))
           * glm::make_mat3(observer.axes);
}

class PassSearch {
public:
    PassSearch(const PassRequest &request, Device &device, Task &task)
        : m_request(request), m_system(*request.system), m_device(device), m_task(task)
    {
    }

    std::vector<Pass> run()
    {
        m_system.ephemeris().prepare(m_request.span.first, m_task);
        m_system.ephemeris().prepare(m_request.span.last, m_task);
        std::vector<BodyIndex> bodies = m_request.bodies;
        std::ranges::sort(bodies);
        const auto given = std::stable_partition(bodies.begin(), bodies.end(), [&](BodyIndex body) {
            return !hasMotion(m_system, body);
        });
        search({bodies.begin(), given}, {m_request, false});
        search({given, bodies.end()}, {m_request, true});

        for (const auto &[status, doubt] : m_doubts)
            m_task.warn(doubt.first
                        + (doubt.second > 1 ? QString(" (and %1 more)").arg(doubt.second - 1) : "")
                        + ": " + textOf(status));
        std::ranges::sort(m_passes, {}, [&](const Pass &pass) {
            return std::tuple(pass.rise.value_or(m_request.span.first), pass.body,
                              pass.culmination);
        });
        return std::move(m_passes);
    }

private:
    void search(std::span<const BodyIndex> bodies, const SampleTimes &times)
    {
        constexpr std::size_t mostSamplesAtOnce = 1 << 23;
        constexpr double toleranceDays = 0.01 / Time::secondsPerDay;
        if (bodies.empty())
            return;
        std::vector<double> limits =
            m_request.skyline ? m_request.skyline->altitudesDegrees : std::vector<double>{-90};
        for (double &limit : limits)
            limit = std::fmax(limit, m_request.aboveDegrees);
        const PassFinder finder(limits, toleranceDays / times.stepDays);
        std::vector<SkyObserver> observers(times.count);
        tbb::parallel_for(std::size_t(0), times.count, [&](std::size_t i) {
            m_task.throwIfCancelled();
            observers[i] = observerAt(m_request.site, times.at(double(i)), m_system.ephemeris());
        });

        const std::size_t atOnce = std::max<std::size_t>(mostSamplesAtOnce / times.count, 1);
        for (std::size_t first = 0; first < bodies.size(); first += atOnce) {
            const std::span some = bodies.subspan(first, std::min(atOnce, bodies.size() - first));
            const std::vector<glm::dvec3> places = placesOf(some, times, observers);
            std::vector<std::vector<Pass>> found(some.size());
            tbb::parallel_for(std::size_t(0), some.size(), [&](std::size_t i) {
                m_task.throwIfCancelled();
                for (const PassPoints &points :
                     finder.find(std::span(places).subspan(i * times.count, times.count)))
                    found[i].push_back(passOf(some[i], points, times));
            });
            for (const std::vector<Pass> &passes : found)
                m_passes.insert(m_passes.end(), passes.begin(), passes.end());
            m_doneCount += some.size();
        }
    }

    /// [body][time]. The massive bodies must come first.
    std::vector<glm::dvec3> placesOf(std::span<const BodyIndex> bodies, const SampleTimes &times,
                                     std::span<const SkyObserver> observers)
    {
        std::vector<glm::dvec3> places(bodies.size() * times.count);
        std::vector<std::size_t> small;
        for (std::size_t row = 0; row < bodies.size(); ++row) {
            if (!bodies[row].isMassive()) {
                small.push_back(bodies[row].small());
                continue;
            }
            tbb::parallel_for(std::size_t(0), times.count, [&](std::size_t i) {
                places[row * times.count + i] = placeInSky(
                    m_system.ephemeris().state(bodies[row].massive(), times.at(double(i))),
                    observers[i]);
            });
        }
        if (small.empty())
            return places;

        const auto system = std::make_shared<SolarSystem>(m_system.withSmallBodies(small));
        const std::unique_ptr<Queue> queue = m_device.createQueue();
        Propagator propagator(m_device, *queue, system, m_request.integration, m_task);
        StateBuffer buffer = propagator.createStateBuffer();
        const std::span own = std::span(places).last(small.size() * times.count);
        std::vector<bool> areNoted(small.size());
        for (std::size_t i = 0; i < times.count; ++i) {
            const double done =
                double(m_doneCount) + double(bodies.size() * i) / double(times.count);
            m_task.report("Finding passes", done / double(m_request.bodies.size()));
            const Time time = times.at(double(i));
            propagator.statesAt(time, buffer, m_task);
            const std::vector<BodyState> states = buffer.read(*queue, 0, small.size());
            for (std::size_t row = 0; row < states.size(); ++row) {
                own[row * times.count + i] = states[row].hasEnded()
                                                 ? glm::dvec3(NAN)
                                                 : placeInSky(states[row].state, observers[i]);
                if (const BodyStatus status = states[row].status();
                    status != BodyStatus::Ok && !areNoted[row]) {
                    areNoted[row] = true;
                    if (m_doubts[status].second++ == 0)
                        m_doubts[status].first = system->nameWithTrouble(row, time);
                }
            }
        }
        return places;
    }

    bool isSunlit(const glm::dvec3 &place, Time time) const
    {
        const Ephemeris &ephemeris = m_system.ephemeris();
        const SkyObserver observer = observerAt(m_request.site, time, ephemeris);
        const glm::dvec3 offset = glm::make_mat3(observer.axes) * place;
        return Surroundings(ephemeris, time, observer)
            .isSunlit(glm::normalize(offset), glm::length(offset));
    }

    Pass passOf(BodyIndex body, const PassPoints &points, const SampleTimes &times) const
    {
        Pass pass;
        pass.body = body;
        pass.culmination = times.at(points.culmination.step);
        pass.maxAltitudeDegrees = points.culmination.altitudeDegrees;
        pass.culminationAzimuthDegrees = points.culmination.azimuthDegrees();
        pass.isSunlit = body.isSun() || isSunlit(points.culmination.place, pass.culmination);
        if (points.rise) {
            pass.rise = times.at(points.rise->step);
            pass.riseAzimuthDegrees = points.rise->azimuthDegrees();
        }
        if (points.set) {
            pass.set = times.at(points.set->step);
            pass.setAzimuthDegrees = points.set->azimuthDegrees();
        }
        return pass;
    }

    const PassRequest &m_request;
    const SolarSystem &m_system;
    Device &m_device;
    Task &m_task;
    std::size_t m_doneCount = 0;
    std::vector<Pass> m_passes;
    /// The first body that has each status, and how many have it.
    std::map<BodyStatus, std::pair<QString, std::size_t>> m_doubts;
};

} // namespace

OrbitWork PassRequest::work() const
{
    return {bodyYearsOf(
        *system, bodies.size(), [&](std::size_t i) { return bodies[i]; }, integration, span, 0)};
}

std::vector<Pass> findPasses(const PassRequest &request, Device &device, Task &task)
{
    return PassSearch(request, device, task).run();
}

Table tableOf(const std::shared_ptr<const SolarSystem> &system, std::span<const Pass> passes)
{
    const std::size_t massiveCount = system->massive().size();
    return Tabulate(passes)
        .text(
            "body",
            [&](const Pass &pass) {
                return pass.body.isMassive() ? pass.body.massive()
                                             : massiveCount + pass.body.small();
            },
            [system, massiveCount](std::size_t body) {
                return system
                    ->nameOf(body < massiveCount ? BodyIndex::ofMassive(body)
                                                 : BodyIndex::ofSmall(body - massiveCount))
                    .toStdString();
            })
        .utc("rise_utc", &Pass::rise)
        .utc("culmination_utc", &Pass::culmination)
        .utc("set_utc", &Pass::set)
        .number("max_altitude_deg", 3, &Pass::maxAltitudeDegrees)
        .number("rise_azimuth_deg", 2, &Pass::riseAzimuthDegrees)
        .number("set_azimuth_deg", 2, &Pass::setAzimuthDegrees)
        .flag("is_sunlit", &Pass::isSunlit)
        .table();
}

std::optional<Skyline> skylineOfSite(const SiteChoice &site,
                                     const std::vector<std::shared_ptr<const Terrain>> &far,
                                     Device &device, Task &task)
{
    const auto groundMetres = site.terrain ? site.terrain->heightAt(site.point) : std::nullopt;
    if (!groundMetres)
        return {};
    HorizonRequest request{site.terrain, far, site.point};
    request.observerHeightMetres = std::clamp(site.resolve().place.heightMetres - *groundMetres,
                                              request.observerHeightMetres, 1e5);
    const std::unique_ptr<Queue> queue = device.createQueue();
    return measure(request, {device, *queue, task});
}

} // namespace tellurion
