#include "ui/render/orbits/trail_view.h"

#include "core/orbits/frames.h"
#include "core/orbits/satellite.h"
#include "ui/render/orbits/body_colors.h"

#include <QDateTime>
#include <numbers>

namespace tellurion {
namespace {

constexpr double shareAhead = 1.0 / 3;
constexpr double trailWidthPoints = 1.6;
/// Each day of a track is a turn about the pole.
constexpr double longestSkyTrackDays = 30;

/// Infinite on an open orbit.
double periodDays(const State &state, double gm)
{
    const double inverseA =
        2 / glm::length(state.position) - glm::dot(state.velocity, state.velocity) / gm;
    return 2 * std::numbers::pi / std::sqrt(gm * std::pow(std::max(inverseA, 0.0), 3));
}

/// One revolution in all; a Trojan's libration in a turning frame; or enough to cross the view.
double automaticDays(const TrailSubject &subject, const Snapshot &snapshot, double viewAu)
{
    constexpr double longestDays = 150 * Time::daysPerYear;
    constexpr double turnsOfLibration = 10;
    const auto stateOf = [&](BodyIndex body) { return snapshot.state(body).state; };
    const double gm = subject.system->massive()[0].gm;
    const State offset = stateOf(subject.body) - stateOf(subject.centre);
    const double crossingDays =
        3 * std::max(viewAu, glm::length(offset.position)) / glm::length(offset.velocity);
    double days = periodDays(stateOf(subject.body) - stateOf({}), gm) / (1 + shareAhead);
    if (!subject.centre.isSun()) {
        const double moonDays = periodDays(offset, subject.system->body(subject.centre).gm);
        days = std::min({days, crossingDays, moonDays / (1 + shareAhead)});
    } else if (days > longestDays) {
        days = crossingDays;
    }
    if (subject.turnsWith && viewAu > 0.3)
        days =
            turnsOfLibration * periodDays(snapshot.massive()[*subject.turnsWith] - stateOf({}), gm);
    return std::isfinite(days) ? std::clamp(days, 0.01, longestDays) : longestDays;
}

/// Of a body that is on its track now, a trail shows only that, and all of it unless it is long.
TimeSpan keptToTrack(const TimeSpan &trail, const TrailSubject &subject, Time now)
{
    constexpr double mostTrails = 12;
    const Motion *motion =
        subject.body.isMassive() ? nullptr : subject.system->motionOf(subject.body.small());
    const std::optional<TimeSpan> track = motion ? motion->span() : std::nullopt;
    if (!track || !motion->covers(now) || track->first == track->last)
        return trail;
    const double trails = track->last.daysSince(track->first) / trail.last.daysSince(trail.first);
    return trails < (subject.centre.isSun() ? 1 : mostTrails)
               ? *track
               : TimeSpan{std::max(trail.first, track->first), std::min(trail.last, track->last)};
}

/// The point at `time` of knots that span it.
TrailPoint pointAmong(const std::vector<TrailPoint> &knots, Time time)
{
    const auto after =
        std::partition_point(knots.begin() + 1, knots.end() - 1,
                             [&](const TrailPoint &knot) { return knot.time < time; });
    return interpolate(*(after - 1), *after, time);
}

/// The round times of UTC in a span, with their names, at least `leastDays` apart. There are none
/// if that takes over ten days.
std::vector<std::pair<Time, QString>> roundTimes(Time from, Time to, double leastDays)
{
    constexpr std::array minutes{1,   2,   5,   10,   15,   30,   60,   120,
                                 180, 360, 720, 1440, 2880, 7200, 14400};
    constexpr double mostTimes = 300;
    const double leastMinutes = 1440 * std::max(leastDays, to.daysSince(from) / mostTimes);
    const auto step =
        std::ranges::find_if(minutes, [&](int count) { return count >= leastMinutes; });
    const QDateTime start = QDateTime::fromString(from.toUtcText(), Qt::ISODate);
    std::vector<std::pair<Time, QString>> times;
    if (step == minutes.end() || !start.isValid())
        return times;
    const qint64 seconds = 60LL * *step;
    const auto first = qint64(std::floor(double(start.toSecsSinceEpoch()) / double(seconds))) + 1;
    for (qint64 count = first;; ++count) {
        const QDateTime utc = start.addSecs(count * seconds - start.toSecsSinceEpoch());
        const Time time = Time::parse(utc.toString(Qt::ISODate)).value_or(to);
        if (time >= to)
            return times;
        times.emplace_back(
            time, QLocale::c().toString(utc, utc.time() == QTime(0, 0) ? u"d MMM" : u"HH:mm"));
    }
}

} // namespace

void TrailView::follow(const Frame &frame, const Snapshot &snapshot, BodyIndex body,
                       std::span<const Planet> planets, bool isFromGround)
{
    const Anchor &anchor = frame.stage.anchor;
    TrailSubject subject{snapshot.simulation().system(), snapshot.simulation().inputs().integration,
                         body, anchor.body.value_or(BodyIndex()),
                         isFromGround ? std::nullopt : anchor.turnsWith};
    const Satellite *satellite = satelliteOf(*subject.system, body);
    if (const auto earth = subject.system->ephemeris().earth();
        satellite && earth && !isFromGround) {
        subject.centre = BodyIndex::ofMassive(*earth);
        subject.turnsWith.reset();
    }
    if (subject.centre == body)
        subject.centre = BodyIndex::ofMassive(
            body.isMassive() && !isFromGround ? planets[body.massive()].parent : 0);
    const std::optional<double> chosenDays = frame.settings[setting::bodiesTrailDays];
    m_from = m_to = snapshot.time();
    if (subject.centre == body || chosenDays == 0.0 || (isFromGround && anchor.body == body))
        return;

    const double viewAu = frame.stage.eye.distanceMetres / metresPerAu;
    const BodyState found = snapshot.state(body);
    const double mostDays = isFromGround ? longestSkyTrackDays : HUGE_VAL;
    const double periodDays = satellite ? 1 / satellite->elements().turnsPerDay : HUGE_VAL;
    const double days = chosenDays     ? std::clamp(*chosenDays, 1e-4, mostDays)
                        : isFromGround ? std::min(0.5, periodDays / 6)
                        : satellite ? std::min(periodDays, longestSkyTrackDays) / (1 + shareAhead)
                                    : automaticDays(subject, snapshot, viewAu);
    // The path of a body that has struck stays, up to where it ended.
    m_from = (found.hasEnded() ? std::min(found.time, snapshot.time()) : snapshot.time())
                 .plusDays(-days);
    m_to = snapshot.time().plusDays(isFromGround && !chosenDays ? days : days * shareAhead);

    if (found.hasEnded() && found.time < snapshot.time())
        m_to = found.time;
    if (!chosenDays && !isFromGround && !found.hasEnded()) {
        const TimeSpan kept = keptToTrack({m_from, m_to}, subject, snapshot.time());
        m_from = std::min(kept.first, snapshot.time().plusDays(-1e-6));
        m_to = std::max(kept.last, snapshot.time().plusDays(1e-6));
    }

    const bool isNew = std::exchange(m_subject, subject) != subject;
    m_trail.ask({subject, TrailSpan::covering(m_from, m_to, snapshot.time())},
                isNew ? Superseded::Cancel : Superseded::Finish);
    if (frame.quality == Quality::Final)
        m_trail.wait(frame.task);
    if (const auto &answer = *m_trail.answer();
        !answer.result && answer.question.subject == subject)
        frame.task.warn("the trail is left out: " + answer.failure);
}

std::vector<TrailPoint> TrailView::knots(const Snapshot &snapshot) const
{
    const auto &answer = *m_trail.answer();
    if (!answer.result || answer.question.subject != m_subject || answer.result->size() < 2
        || m_from == m_to)
        return {};
    const std::vector<TrailPoint> &traced = *answer.result;
    const Time from = std::max(m_from, traced.front().time);
    const Time to = std::min(m_to, traced.back().time);
    if (from >= to)
        return {};
    std::vector<TrailPoint> knots{pointAmong(traced, from)};
    const Time now = snapshot.time();
    for (const TrailPoint &point : traced) {
        // A knot just beside the body's own would bend the line by the two integrations' rounding.
        if (point.time > knots.back().time && point.time < to
            && std::abs(point.time.daysSince(now)) > 1e-6)
            knots.push_back(point);
    }
    knots.push_back(pointAmong(traced, to));
    if (now >= from && now <= to) {
        const auto next = std::ranges::lower_bound(knots, now, {}, &TrailPoint::time);
        *(next->time == now ? next : knots.emplace(next)) =
            trailPoint(m_subject, now, [&](BodyIndex body) { return snapshot.state(body).state; });
    }
    return knots;
}

float TrailView::opacityAt(Time time, Time now) const
{
    const double days = time.daysSince(now);
    return static_cast<float>(days <= 0 ? std::lerp(0.95, 0.2, days / m_from.daysSince(now))
                                        : std::lerp(0.55, 0.25, days / m_to.daysSince(now)));
}

void TrailView::addPath(Strokes &strokes, std::vector<Label> &labels, const Screen &screen,
                        const Snapshot &snapshot, const glm::vec3 &color) const
{
    const std::vector<TrailPoint> points = knots(snapshot);
    if (points.empty())
        return;
    const TrailSubject &subject = m_subject;
    const glm::dvec3 centre = snapshot.state(subject.centre).state.position;
    const glm::dmat3 axes =
        subject.turnsWith
            ? turningAxes(snapshot.massive()[*subject.turnsWith] - snapshot.massive()[0])
            : glm::dmat3(1);
    for (std::size_t i = 1; i < points.size(); ++i) {
        const TrailPoint &from = points[i - 1];
        const TrailPoint &to = points[i];
        const glm::vec4 ink(color, opacityAt(to.time, snapshot.time()));
        const auto pointAt = [&](double days) {
            const glm::dvec3 offset = interpolate(from, to, Time::fromDays(days)).offset.position;
            return Strokes::CurvePoint{(centre + axes * offset) * metresPerAu, ink};
        };
        strokes.addCurve(pointAt, from.time.days(), to.time.days(), 1, trailWidthPoints);
    }
    if (subject.centre.isSun() || !subject.centre.isMassive())
        return;

    constexpr double tickPoints = 64;
    const TrailPoint &nearest = *std::ranges::min_element(
        points, {}, [](const TrailPoint &point) { return glm::length(point.offset.position); });
    // A whole flight is far slower than its nearest pass, so it takes its mean speed.
    double wayAu = 0;
    for (std::size_t i = 1; i < points.size(); ++i)
        wayAu += glm::distance(points[i - 1].offset.position, points[i].offset.position);
    const bool isGiven =
        !subject.body.isMassive() && subject.system->motionOf(subject.body.small());
    const double speed = isGiven ? wayAu / points.back().time.daysSince(points.front().time)
                                 : glm::length(nearest.offset.velocity);
    const double pointsPerDay = screen.pointsAcross(
        speed * metresPerAu, (centre + axes * nearest.offset.position) * metresPerAu);
    for (const auto &[time, text] :
         roundTimes(points.front().time, points.back().time, tickPoints / pointsPerDay)) {
        const glm::dvec3 world =
            (centre + axes * pointAmong(points, time).offset.position) * metresPerAu;
        strokes.addDot(world, 2.2, {color, 0.85});
        labels.push_back({world, text, colorOf(glm::mix(color, glm::vec3(0.55F), 0.3F)), 2});
    }
}

void TrailView::addSkyTrack(Strokes &strokes, std::vector<Label> &labels, const Snapshot &snapshot,
                            const GroundObserver &groundObserver, bool isOverHorizon,
                            const glm::vec3 &color) const
{
    constexpr double hourDays = 1.0 / 24;
    constexpr double mostHours = 72;
    const std::vector<TrailPoint> points = knots(snapshot);
    if (points.empty())
        return;
    const glm::dmat3 fixedToWorld = bodyFixedToIcrf(groundObserver.site.body, groundObserver.time);
    const auto pointAt = [&](double days) {
        const Time time = Time::fromDays(days);
        const TrailPoint point = pointAmong(points, time);
        const glm::dvec3 fixed =
            apparentOffset(groundObserver.site, time, point.centre, point.centre + point.offset)
            * bodyFixedToIcrf(groundObserver.site.body, isOverHorizon ? time : groundObserver.time);
        return Strokes::CurvePoint{groundObserver.world + fixedToWorld * fixed,
                                   {color, 0.25F + 0.6F * opacityAt(time, groundObserver.time)}};
    };
    const double first = points.front().time.days();
    const double last = points.back().time.days();
    const double hours = (last - first) / hourDays;
    strokes.addCurve(pointAt, first, last, static_cast<int>(std::max(hours, 8.0)),
                     trailWidthPoints);
    if (hours > mostHours)
        return;

    for (const auto &[time, text] : roundTimes(points.front().time, points.back().time,
                                               0.99 * hourDays / (hours < 1 ? 60 : 1))) {
        const Strokes::CurvePoint mark = pointAt(time.days());
        strokes.addDot(mark.world, 2.2, mark.color);
        labels.push_back({mark.world, text, colorOf(color), 2});
    }
}

} // namespace tellurion
