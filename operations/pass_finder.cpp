#include "operations/pass_finder.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace tellurion {

double PassPoint::azimuthDegrees() const
{
    const double degrees = glm::degrees(std::atan2(place.x, place.y));
    return degrees < 0 ? degrees + 360 : degrees;
}

class PassFinder::Search {
public:
    Search(const PassFinder &finder, std::span<const glm::dvec3> places)
        : m_finder(finder), m_places(places)
    {
    }

    std::vector<PassPoints> run()
    {
        const std::vector<PassPoint> points = turningPoints();
        m_isUp = isUp(points.front());
        if (m_isUp)
            m_passes.push_back({{}, points.front(), {}});
        for (std::size_t i = 1; i < points.size(); ++i)
            follow(points[i - 1], points[i]);
        return std::move(m_passes);
    }

private:
    static bool isLost(const PassPoint &point) { return std::isinf(point.altitudeDegrees); }

    static PassPoint pointOf(double step, const glm::dvec3 &place)
    {
        const double sine = place.z / glm::length(place);
        return {step, place, std::isnan(sine) ? -HUGE_VAL : glm::degrees(std::asin(sine))};
    }

    /// On Lagrange's polynomial through the six nearest samples.
    PassPoint pointAt(double step) const
    {
        constexpr std::array<double, fewestSamples> divisors{-120, 24, -12, 12, -24, 120};
        const double first =
            std::clamp(std::floor(step) - 2, 0.0, double(m_places.size() - fewestSamples));
        glm::dvec3 place(0);
        for (std::size_t i = 0; i < fewestSamples; ++i) {
            double weight = 1 / divisors[i];
            for (std::size_t j = 0; j < fewestSamples; ++j)
                weight *= i == j ? 1 : step - first - double(j);
            place += weight * m_places[std::size_t(first) + i];
        }
        return pointOf(step, place);
    }

    /// The highest point between two times if `sign` is 1, or the lowest, by golden sections.
    PassPoint extreme(double from, double to, double sign) const
    {
        constexpr double golden = 0.3819660112501051;
        PassPoint best = pointAt(std::lerp(from, to, golden));
        while (to - from > m_finder.m_toleranceSteps) {
            const double far = best.step - from > to - best.step ? from : to;
            PassPoint other = pointAt(std::lerp(best.step, far, golden));
            if (sign * other.altitudeDegrees > sign * best.altitudeDegrees)
                std::swap(best, other);
            (other.step < best.step ? from : to) = other.step;
        }
        return best;
    }

    /// The samples, and such points between them that the altitude only climbs or falls from each
    /// to the next, wherever that matters.
    std::vector<PassPoint> turningPoints() const
    {
        // Even the lowest satellite climbs less than this to the horizon in half a step.
        const double hopelessDegrees = std::min(m_finder.m_lowestDegrees, 0.0) - 10;
        const std::size_t count = m_places.size();
        std::vector<PassPoint> points;
        points.reserve(count + count / 8);
        for (std::size_t i = 0; i < count; ++i)
            points.push_back(pointOf(double(i), m_places[i]));
        for (std::size_t i = 0; i < count; ++i) {
            const PassPoint before = points[std::max<std::size_t>(i, 1) - 1];
            const PassPoint after = points[std::min(i + 1, count - 1)];
            const double altitude = points[i].altitudeDegrees;
            const auto [low, high] = std::minmax(before.altitudeDegrees, after.altitudeDegrees);
            if (altitude >= high && altitude > hopelessDegrees)
                points.push_back(extreme(before.step, after.step, 1));
            else if (altitude <= low && altitude > m_finder.m_lowestDegrees)
                points.push_back(extreme(before.step, after.step, -1));
        }
        const auto added = points.begin() + std::ptrdiff_t(count);
        std::ranges::sort(added, points.end(), {}, &PassPoint::step);
        std::ranges::inplace_merge(points, added, {}, &PassPoint::step);
        return points;
    }

    /// `place` counts the line's steps from the north, and may be a turn or two outside them.
    double limitAt(double place) const
    {
        const std::vector<double> &limits = m_finder.m_limitsDegrees;
        const auto below = std::size_t(std::floor(place) + 2 * double(limits.size()));
        return std::lerp(limits[below % limits.size()], limits[(below + 1) % limits.size()],
                         place - std::floor(place));
    }

    double placeOnLine(const PassPoint &point) const
    {
        return point.azimuthDegrees() / 360 * double(m_finder.m_limitsDegrees.size());
    }

    bool isUp(const PassPoint &point) const
    {
        return !isLost(point) && point.altitudeDegrees > limitAt(placeOnLine(point));
    }

    bool mayCross(const PassPoint &from, const PassPoint &to) const
    {
        const auto [low, high] = std::minmax(from.altitudeDegrees, to.altitudeDegrees);
        if (high <= m_finder.m_lowestDegrees || low > m_finder.m_highestDegrees)
            return false;
        if (isLost(from) || isLost(to))
            return true;
        // With a margin, since the azimuth may turn back between the two.
        const double start = placeOnLine(from);
        const double turn =
            std::remainder(placeOnLine(to) - start, double(m_finder.m_limitsDegrees.size()));
        const double first = start + turn / 2 - 0.75 * std::abs(turn);
        const double last = start + turn / 2 + 0.75 * std::abs(turn);
        double lowest = limitAt(first);
        double highest = lowest;
        for (int node = int(std::ceil(first)); node < last + 1; ++node) {
            const double limit = limitAt(std::min(double(node), last));
            lowest = std::min(lowest, limit);
            highest = std::max(highest, limit);
        }
        return high > lowest && low <= highest;
    }

    void follow(const PassPoint &from, const PassPoint &to)
    {
        if (mayCross(from, to)) {
            if (to.step - from.step > m_finder.m_toleranceSteps) {
                const PassPoint middle = pointAt((from.step + to.step) / 2);
                follow(from, middle);
                return follow(middle, to);
            }
            if (isUp(to) != m_isUp) {
                const auto crossing = isLost(from) || isLost(to) ? std::nullopt : std::optional(to);
                if (m_isUp)
                    m_passes.back().set = crossing;
                else
                    m_passes.push_back({crossing, to, {}});
                m_isUp = !m_isUp;
            }
        }
        if (m_isUp && to.altitudeDegrees > m_passes.back().culmination.altitudeDegrees)
            m_passes.back().culmination = to;
    }

    const PassFinder &m_finder;
    std::span<const glm::dvec3> m_places;
    std::vector<PassPoints> m_passes;
    bool m_isUp = false;
};

PassFinder::PassFinder(std::vector<double> limitsDegrees, double toleranceSteps)
    : m_limitsDegrees(std::move(limitsDegrees)), m_lowestDegrees(std::ranges::min(m_limitsDegrees)),
      m_highestDegrees(std::ranges::max(m_limitsDegrees)), m_toleranceSteps(toleranceSteps)
{
}

std::vector<PassPoints> PassFinder::find(std::span<const glm::dvec3> places) const
{
    return Search(*this, places).run();
}

} // namespace tellurion
