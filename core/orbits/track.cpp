#include "core/orbits/track.h"

#include "core/base/error.h"
#include "core/orbits/bodies.h"
#include "core/orbits/frames.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

namespace tellurion {

namespace {

/// A stored piece is its form, window, isEcliptic, isTrusted, first and last day, and the counts of
/// its days and values, and then those. Its target and its centre are two lines of the text.
constexpr std::size_t storedHeadLength = 8;

double daysOutside(const TimeSpan &span, Time time)
{
    return std::max({span.first.daysSince(time), time.daysSince(span.last), 0.0});
}

bool isInGapBeside(const TrackPiece &piece, Time time)
{
    return daysOutside(piece.span, time) > 0.5 / Time::secondsPerDay;
}

QString textOfSpan(const TimeSpan &span)
{
    return span.first.toUtcText() + " to " + span.last.toUtcText();
}

} // namespace

Track::Track(std::vector<TrackPiece> pieces) : m_pieces(std::move(pieces))
{
    constexpr int mostLinks = 8;
    m_span = m_pieces.at(0).span;
    std::set<QString> targets;
    for (const TrackPiece &piece : m_pieces) {
        if (const QString problem = piece.problem(); !problem.isEmpty())
            throw Error("a track cannot be followed: " + problem + '.');
        if (piece.target == m_pieces[0].target)
            m_span = {std::min(m_span.first, piece.span.first),
                      std::max(m_span.last, piece.span.last)};
        targets.insert(piece.target);
    }
    std::set<QString> reached{m_pieces[0].target};
    for (int link = 0; !reached.empty(); ++link) {
        if (link == mostLinks)
            throw Error("the centres of a track lead round in a circle.");
        std::set<QString> next;
        for (const TrackPiece &piece : m_pieces) {
            if (reached.contains(piece.target) && targets.contains(piece.center))
                next.insert(piece.center);
            else if (reached.contains(piece.target) && !m_centers.contains(piece.center))
                m_centers << piece.center;
        }
        reached = std::move(next);
    }
    // Integration starts from the ends, so their centres must be known there.
    for (Time *end : {&m_span.first, &m_span.last}) {
        const QString &center = pieceAt(m_pieces[0].target, *end).center;
        if (const TimeSpan known = pieceAt(center, *end).span; targets.contains(center))
            *end = std::clamp(std::clamp(*end, known.first, known.last), m_span.first, m_span.last);
    }
}

const TrackPiece &Track::pieceAt(const QString &target, Time time) const
{
    return *std::ranges::min_element(
        m_pieces.rbegin(), m_pieces.rend(), {}, [&](const TrackPiece &piece) {
            return std::pair(piece.target != target, daysOutside(piece.span, time));
        });
}

Motion::Sample Track::at(Time time) const
{
    Sample sample{{}, m_pieces[0].target};
    do {
        const TrackPiece &piece = pieceAt(sample.center, time);
        const bool isInGap = isInGapBeside(piece, time);
        const State state =
            piece.stateAt(isInGap ? std::clamp(time, piece.span.first, piece.span.last) : time);
        if (isInGap || !isFiniteState(state))
            sample.status = BodyStatus::InGap;
        else if (sample.status == BodyStatus::Ok && piece.isInDoubtAt(time))
            sample.status = BodyStatus::RowsTooFarApart;
        if (isFiniteState(state))
            sample.state = sample.state + state;
        sample.center = piece.center;
    } while (!m_centers.contains(sample.center));
    return sample;
}

TimeSpan Track::gapAround(const QString &target, Time time) const
{
    TimeSpan gap = m_span;
    for (const TrackPiece &piece : m_pieces) {
        if (piece.target == target && piece.span.last < time)
            gap.first = std::max(gap.first, piece.span.last);
        else if (piece.target == target)
            gap.last = std::min(gap.last, piece.span.first);
    }
    return gap;
}

QString Track::troubleAt(Time time) const
{
    if (!covers(time))
        return "which is given from " + textOfSpan(m_span);
    for (QString target = m_pieces[0].target; !m_centers.contains(target);) {
        const TrackPiece &piece = pieceAt(target, time);
        if (isInGapBeside(piece, time))
            return "which has a gap from " + textOfSpan(gapAround(target, time));
        if (piece.isInDoubtAt(time))
            return "which has no row from " + textOfSpan(piece.rowsAround(time));
        target = piece.center;
    }
    return {};
}

std::vector<Time> Track::rowDates() const
{
    std::set<Time> dates;
    for (const TrackPiece &piece : m_pieces) {
        if (piece.target != m_pieces[0].target || !piece.hasRows())
            continue;
        for (const double day : piece.days) {
            if (piece.span.holds(Time::fromDays(day)))
                dates.insert(Time::fromDays(day));
        }
    }
    return {dates.begin(), dates.end()};
}

StoredMotion Track::stored() const
{
    StoredMotion stored;
    std::vector<double> &numbers = stored.numbers;
    QStringList names;
    for (const TrackPiece &piece : m_pieces) {
        names << piece.target << piece.center;
        numbers.insert(numbers.end(),
                       {double(int(piece.form)), double(piece.window), double(piece.isEcliptic),
                        double(piece.isTrusted), piece.span.first.days(), piece.span.last.days(),
                        double(piece.days.size()), double(piece.values.size())});
        numbers.insert(numbers.end(), piece.days.begin(), piece.days.end());
        numbers.insert(numbers.end(), piece.values.begin(), piece.values.end());
    }
    stored.text = names.join('\n');
    return stored;
}

std::shared_ptr<const Track> Track::restored(const StoredMotion &stored)
{
    std::span<const double> rest = stored.numbers;
    const auto whole = [](double number, std::size_t most) {
        if (!(number >= 0 && number <= double(most)))
            throw Error("a track is damaged.");
        return std::size_t(number);
    };
    const auto take = [&](double count) {
        const std::span<const double> taken = rest.first(whole(count, rest.size()));
        rest = rest.subspan(taken.size());
        return std::vector(taken.begin(), taken.end());
    };
    const QStringList names = stored.text.split('\n');
    std::vector<TrackPiece> pieces;
    for (qsizetype name = 0; name < names.size(); name += 2) {
        const std::vector<double> head = take(storedHeadLength);
        pieces.push_back(
            {names[name],
             names.value(name + 1),
             {Time::fromDays(head[4]), Time::fromDays(head[5])},
             TrackPiece::Form(whole(head[0], std::size_t(TrackPiece::Form::Differences))),
             whole(head[1], TrackPiece::widestWindow),
             head[2] != 0,
             head[3] != 0,
             take(head[6]),
             take(head[7])});
    }
    return std::make_shared<Track>(std::move(pieces));
}

} // namespace tellurion
