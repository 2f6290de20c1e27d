#include "core/io/bodies/dated_rows.h"

#include "core/base/error.h"
#include "core/orbits/ephemeris.h"
#include "core/orbits/frames.h"
#include "core/orbits/massive_system.h"
#include "core/orbits/track.h"

#include <algorithm>
#include <cmath>

namespace tellurion {

namespace {

State builtInCenterAt(const QString &center, Time time)
{
    const std::shared_ptr<const Ephemeris> builtIn = Ephemeris::builtIn();
    return centerOfMass(builtIn->bodies(), findCenter(builtIn->bodies(), center),
                        builtIn->states(time));
}

std::shared_ptr<const Track> trackThrough(std::vector<LaterRow> rows, const Bodies &bodies)
{
    const std::uint16_t center = rows.front().center;
    const QString &centerName = bodies.centerNames[center];
    const bool hasVelocities = !std::isnan(rows.front().state.velocity.x);
    std::ranges::stable_sort(rows, {}, &LaterRow::time);
    std::vector<TrackPiece> pieces;
    for (LaterRow &row : rows) {
        if (row.center != center)
            row.state = row.state + builtInCenterAt(bodies.centerNames[row.center], row.time)
                        - builtInCenterAt(centerName, row.time);
        const bool isRepeat = !pieces.empty() && pieces.back().span.last == row.time;
        if (isRepeat && !hasVelocities)
            continue;
        if (pieces.empty() || isRepeat)
            pieces.push_back({.center = centerName, .span = {row.time, row.time}});
        TrackPiece &piece = pieces.back();
        piece.span.last = row.time;
        piece.days.push_back(row.time.days());
        const auto &[r, v] = row.state;
        piece.values.insert(piece.values.end(), {r.x, r.y, r.z});
        if (hasVelocities)
            piece.values.insert(piece.values.end(), {v.x, v.y, v.z});
    }
    return std::make_shared<Track>(std::move(pieces));
}

const Track *trackOf(const Bodies &bodies, std::size_t row)
{
    const auto found = bodies.motions.find(row);
    return found == bodies.motions.end() ? nullptr
                                         : dynamic_cast<const Track *>(found->second.get());
}

} // namespace

void makeTracks(Bodies &bodies, std::vector<LaterRow> later, const QString &path)
{
    std::ranges::stable_sort(later, {}, &LaterRow::body);
    for (auto first = later.begin(); first != later.end();) {
        const std::size_t body = first->body;
        const auto end = std::ranges::upper_bound(first, later.end(), body, {}, &LaterRow::body);
        std::vector<LaterRow> rows{
            {body, bodies.epochs[body], bodies.state(body), bodies.centers[body]}};
        rows.insert(rows.end(), first, end);
        first = end;
        try {
            bodies.motions[body] = trackThrough(std::move(rows), bodies);
        } catch (const Error &error) {
            throw Error(path + ": " + bodies.names.text(body) + ": " + error.message());
        }
        if (std::isnan(bodies.velocities[body].x))
            bodies.velocities[body] = bodies.motions[body]->at(bodies.epochs[body]).state.velocity;
    }
}

bool hasTracks(const Bodies &bodies)
{
    return std::ranges::any_of(
        bodies.motions, [](const auto &one) { return one.second->kind() == Track::kindName; });
}

Bodies bodiesAtStep(Bodies bodies, int step)
{
    std::vector<std::uint32_t> kept;
    for (std::uint32_t row = 0; row < bodies.size(); ++row) {
        const Track *track = trackOf(bodies, row);
        if (step > 0) {
            std::vector<Time> dates = track ? track->rowDates() : std::vector<Time>();
            if (step >= std::ssize(dates))
                continue;
            if (bodies.epochs[row] == dates.back())
                std::ranges::reverse(dates);
            const Motion::Sample sample = track->at(dates[step]);
            bodies.epochs[row] = dates[step];
            bodies.positions[row] = sample.state.position;
            bodies.velocities[row] = sample.state.velocity;
            bodies.centers[row] = bodies.centerIndex(sample.center);
        }
        if (track)
            bodies.motions.erase(row);
        kept.push_back(row);
    }
    if (kept.size() == bodies.size())
        return bodies;
    Bodies fewer;
    fewer.append(bodies, kept);
    return fewer;
}

} // namespace tellurion
