#include "core/geodata/paths.h"

#include <algorithm>
#include <map>

namespace tellurion {
namespace {

/// Whether the edges of a ring that are over 180° long go the short way, over 180°.
bool crossesDateLine(const Path &ring, bool isHole)
{
    double longestOther = 0;
    double shortWay = 0;
    double turns = 0;
    bool areParallels = true;
    for (std::size_t i = 1; i < ring.size(); ++i) {
        const double step = ring[i].x - ring[i - 1].x;
        const double length = std::abs(std::remainder(step, 360));
        if (std::abs(step) <= 180) {
            longestOther = std::max(longestOther, length);
        } else if (length > 1e-6 || ring[i].y != ring[i - 1].y) {
            shortWay = std::max(shortWay, length);
            turns += std::round(step / 360);
            areParallels = areParallels && ring[i].y == ring[i - 1].y;
        }
    }
    const MapBox box = boxOf(ring);
    if (turns != 0)
        return box.low.y * box.high.y > 0 && shortWay <= std::min(2 * longestOther, 120.0);
    const bool isWideBox = areParallels && (areaOf(ring) > 0) != isHole
                           && (shortWay >= 10 || box.high.y - box.low.y >= 20);
    return shortWay <= 90 && !isWideBox;
}

} // namespace

MapBox boxOf(std::span<const MapPoint> points)
{
    MapBox box;
    for (const MapPoint point : points)
        box.include(point);
    return box;
}

MapPoint between(MapPoint a, MapPoint b, double share)
{
    return {std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share)};
}

double areaOf(const Path &ring)
{
    double sum = 0;
    for (std::size_t i = 1; i < ring.size(); ++i)
        sum += (ring[i - 1].x - ring[i].x) * (ring[i].y + ring[i - 1].y - 2 * ring[0].y);
    return sum / 2;
}

void clipTo(const MapBox &box, Path &path, bool isRing)
{
    Path kept;
    for (const auto axis : {&MapPoint::x, &MapPoint::y}) {
        for (const double side : {1.0, -1.0}) {
            const double edge = (side > 0 ? box.low : box.high).*axis;
            kept.clear();
            for (std::size_t i = 0; i < path.size(); ++i) {
                const double depth = side * (path[i].*axis - edge);
                const double before = i > 0 ? side * (path[i - 1].*axis - edge) : depth;
                if ((depth >= 0) != (before >= 0))
                    kept.push_back(between(path[i - 1], path[i], before / (before - depth)));
                if (depth >= 0)
                    kept.push_back(path[i]);
            }
            if (isRing && !kept.empty() && kept.back() != kept.front())
                kept.push_back(kept.front());
            std::swap(path, kept);
        }
    }
}

std::vector<Path> cutLine(const Path &line, double edge, double side)
{
    std::vector<Path> pieces;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const double depth = side * (line[i].x - edge);
        const double before = i > 0 ? side * (line[i - 1].x - edge) : depth;
        if (depth > 0 && (i == 0 || before <= 0))
            pieces.emplace_back();
        if ((depth > 0) != (before > 0))
            pieces.back().push_back(
                {edge, between(line[i - 1], line[i], before / (before - depth)).y});
        if (depth > 0)
            pieces.back().push_back(line[i]);
    }
    return pieces;
}

std::vector<Path> cutRings(const std::vector<Path> &rings, double edge, double side)
{
    std::vector<Path> kept;
    // With the inside on its left, a boundary runs along the cut to the nearest start of a piece.
    std::multimap<double, Path> pieces;
    for (Path ring : rings) {
        const auto outside =
            std::ranges::find_if(ring, [&](MapPoint p) { return side * (p.x - edge) <= 0; });
        if (outside == ring.end()) {
            kept.push_back(ring);
            continue;
        }
        std::rotate(ring.begin(), outside, ring.end() - 1);
        ring.back() = ring.front();
        for (const Path &piece : cutLine(ring, edge, side))
            pieces.emplace(-side * piece.front().y, piece);
    }
    while (!pieces.empty()) {
        const auto first = pieces.begin();
        Path &ring = kept.emplace_back(first->second);
        for (auto next = pieces.end();
             (next = pieces.lower_bound(-side * ring.back().y)) != pieces.end() && next != first;
             pieces.erase(next))
            ring.insert(ring.end(), next->second.begin(), next->second.end());
        ring.push_back(ring.front());
        pieces.erase(first);
    }
    return kept;
}

bool holds(std::span<const MapPoint> ring, MapPoint point)
{
    bool isInside = false;
    for (std::size_t i = 1; i < ring.size(); ++i) {
        const MapPoint a = ring[i - 1];
        const MapPoint b = ring[i];
        if ((a.y > point.y) != (b.y > point.y)
            && between(a, b, (point.y - a.y) / (b.y - a.y)).x > point.x)
            isInside = !isInside;
    }
    return isInside;
}

void unwrapLongitudes(Path &path, bool isRing, bool isHole)
{
    if (isRing && !crossesDateLine(path, isHole))
        return;
    const Path given = path;
    for (std::size_t i = 1; i < path.size(); ++i) {
        const double step = given[i].x - given[i - 1].x;
        // The edge of a cap or a belt runs a whole turn along its parallel.
        const bool isWholeTurn =
            std::abs(std::abs(step) - 360) < 1e-6 && given[i].y == given[i - 1].y;
        const double turns = std::round((path[i - 1].x - given[i - 1].x) / 360)
                             - (std::abs(step) > 180 && !isWholeTurn ? std::round(step / 360) : 0);
        path[i].x = given[i].x + 360 * turns;
    }
}

void closeRoundPole(Path &ring, double poleY)
{
    const MapPoint first = ring.front();
    ring.insert(ring.end(), {{ring.back().x, poleY}, {first.x, poleY}, first});
}

} // namespace tellurion
