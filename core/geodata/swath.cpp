#include "core/geodata/swath.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/terrain/computed_grid.h"

#include <glm/glm.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace tellurion {
namespace {

glm::dvec3 directionOfPlace(MapPoint degrees)
{
    const glm::dvec2 angles = glm::radians(glm::dvec2(degrees.x, degrees.y));
    return {std::cos(angles.y) * std::cos(angles.x), std::cos(angles.y) * std::sin(angles.x),
            std::sin(angles.y)};
}

/// The cell between four samples, as two triangles on the sphere.
class SwathCell {
public:
    SwathCell(const std::vector<MapPoint> &places, std::int64_t first, std::int64_t columns)
        : corners{places[first], places[first + 1], places[first + columns],
                  places[first + columns + 1]}
    {
        std::ranges::transform(corners, m_directions.begin(), directionOfPlace);
        m_halves = {glm::inverse(glm::dmat3(m_directions[0], m_directions[1], m_directions[2])),
                    glm::inverse(glm::dmat3(m_directions[3], m_directions[2], m_directions[1]))};
    }

    /// NaN if a corner is unknown.
    double sideDegrees(int corner) const
    {
        return glm::degrees(glm::distance(m_directions[0], m_directions.at(corner)));
    }
    double diagonalDegrees() const
    {
        return (sideDegrees(3) + glm::degrees(glm::distance(m_directions[1], m_directions[2]))) / 2;
    }

    /// From 0 to 1 along the row and down the column. Empty outside.
    std::optional<glm::dvec2> locate(const glm::dvec3 &direction) const
    {
        for (int half = 0; half < 2; ++half) {
            const glm::dvec3 weights = m_halves.at(half) * direction;
            const double sum = weights.x + weights.y + weights.z;
            if (sum > 0 && std::isfinite(sum)
                && std::min({weights.x, weights.y, weights.z}) >= -1e-6 * sum)
                return glm::abs(double(half) - glm::dvec2(weights.y, weights.z) / sum);
        }
        return {};
    }

    bool holdsPole() const { return locate({0, 0, std::copysign(1, corners[0].y)}).has_value(); }

    std::array<MapPoint, 4> corners;

private:
    std::array<glm::dvec3, 4> m_directions{};
    std::array<glm::dmat3, 2> m_halves{};
};

/// The least span of longitudes that holds all places.
std::pair<double, double> longitudesOf(const std::vector<MapPoint> &places)
{
    std::vector<double> all;
    for (const MapPoint place : places) {
        if (!std::isnan(place.x))
            all.push_back(std::remainder(place.x, 360));
    }
    std::ranges::sort(all);
    std::pair span(all.front(), all.back());
    for (std::size_t i = 1; i < all.size(); ++i) {
        if (all[i - 1] + 360 - all[i] < span.second - span.first)
            span = {all[i], all[i - 1] + 360};
    }
    return span;
}

} // namespace

Swath::Swath(const std::vector<MapPoint> &places, std::int64_t columns, Task &task)
    : m_columns(columns)
{
    const std::int64_t count = std::ssize(places) - columns;
    std::vector<double> sides;
    std::vector<double> diagonals;
    bool holdsPole = false;
    for (std::int64_t i = 0; i < count; ++i) {
        if ((i + 1) % columns == 0 || (std::abs(places[i].y) < 80 && i % (count / 10'000 + 1) != 0))
            continue;
        if (const SwathCell cell(places, i, columns); cell.diagonalDegrees() > 0) {
            sides.push_back(std::min(cell.sideDegrees(1), cell.sideDegrees(2)));
            diagonals.push_back(cell.diagonalDegrees());
            holdsPole = holdsPole || cell.holdsPole();
        }
    }
    std::ranges::sort(sides);
    std::ranges::sort(diagonals);
    if (sides.empty() || !(sides[sides.size() / 2] > 0))
        throw Error("its longitudes and latitudes span no ground.");
    layOut(places, sides[sides.size() / 2], holdsPole);
    m_sources.assign(m_even.columns * m_even.rows, glm::vec2(NAN));
    // A cell far larger than the others bridges a gap in the scans.
    const double largestDegrees = 5 * diagonals[diagonals.size() * 9 / 10];
    for (std::int64_t i = 0; i < count; ++i) {
        if ((i + 1) % columns == 0)
            task.report("Placing the samples", double(i) / double(count));
        else if (SwathCell(places, i, columns).diagonalDegrees() < largestDegrees)
            trace(places, i);
    }
}

void Swath::layOut(const std::vector<MapPoint> &places, double spacingDegrees, bool holdsPole)
{
    constexpr double finestShare = 1.0 / 8;
    double south = 90;
    double north = -90;
    for (const MapPoint place : places) {
        south = std::fmin(south, place.y);
        north = std::fmax(north, place.y);
    }
    if (holdsPole)
        (north > -south ? north : south) = north > -south ? 90 : -90;
    auto [west, east] = longitudesOf(places);
    const double widest = std::cos(glm::radians(std::clamp(0.0, south, north)));
    const bool goesRound = holdsPole || (360 - (east - west)) * widest < 3 * spacingDegrees;
    if (goesRound)
        std::tie(west, east) = std::pair(-180, 180);
    const double mostCells = std::clamp(8.0 * double(places.size()), 4e6, 4.0 * mostSamples);
    const double step = std::max(spacingDegrees * finestShare,
                                 std::sqrt((east - west) * widest * (north - south) / mostCells));
    m_even.columns = std::max<std::int64_t>(2, std::llround((east - west) * widest / step));
    m_even.rows = std::max<std::int64_t>(2, std::llround((north - south) / step));
    Georeference &place = m_even.georeference;
    place.columnStep = {(east - west) / double(m_even.columns), 0};
    place.rowStep = {0, (south - north) / double(m_even.rows)};
    place.origin = {west + place.columnStep.x / 2, north + place.rowStep.y / 2};
}

void Swath::trace(const std::vector<MapPoint> &places, std::int64_t first)
{
    const SwathCell cell(places, first, m_columns);
    const Georeference &place = m_even.georeference;
    const double middle = place.origin.x + place.columnStep.x * double(m_even.columns - 1) / 2;
    const double anchor = middle + std::remainder(cell.corners[0].x - middle, 360);
    glm::dvec2 low(HUGE_VAL);
    glm::dvec2 high(-HUGE_VAL);
    for (const MapPoint corner : cell.corners) {
        const glm::dvec2 turned(anchor + std::remainder(corner.x - anchor, 360), corner.y);
        low = glm::min(low, turned);
        high = glm::max(high, turned);
    }
    if (cell.holdsPole())
        std::tie(low.x, high.x) = std::pair(anchor - 180, anchor + 180);
    // Edges bow towards the pole.
    const double bow = cell.diagonalDegrees() * std::min(glm::radians(high.x - low.x) / 4, 1.0);
    const auto index = [](double value, double origin, double step) {
        return std::llround((value - origin) / step);
    };
    const bool goesRound = place.columnStep.x * double(m_even.columns) > 359.999;
    const std::int64_t lastRow = std::min<std::int64_t>(
        index(low.y - bow, place.origin.y, place.rowStep.y), m_even.rows - 1);
    const std::int64_t lastColumn = index(high.x, place.origin.x, place.columnStep.x);
    for (std::int64_t row = std::max(index(high.y + bow, place.origin.y, place.rowStep.y), 0LL);
         row <= lastRow; ++row) {
        for (std::int64_t column = index(low.x, place.origin.x, place.columnStep.x);
             column <= lastColumn; ++column) {
            const std::int64_t kept =
                goesRound ? (column + m_even.columns) % m_even.columns : column;
            const auto within =
                cell.locate(directionOfPlace({place.origin.x + place.columnStep.x * double(column),
                                              place.origin.y + place.rowStep.y * double(row)}));
            const auto [down, across] = std::div(first, m_columns);
            if (within && kept >= 0 && kept < m_even.columns)
                m_sources[row * m_even.columns + kept] = *within + glm::dvec2(across, down);
        }
    }
}

std::shared_ptr<GridSource> Swath::resample(const std::shared_ptr<const Swath> &swath,
                                            GridSource &samples, const Georeference &body)
{
    const GridDescription &stored = samples.description();
    std::vector<float> values(stored.columns * stored.rows);
    samples.read({0, 0, stored.columns, stored.rows}, values);
    GridDescription even = swath->m_even;
    const Georeference lattice = std::exchange(even.georeference, body);
    std::tie(even.georeference.origin, even.georeference.columnStep, even.georeference.rowStep) =
        std::tie(lattice.origin, lattice.columnStep, lattice.rowStep);
    even.name = stored.name;
    even.identity = stored.identity + "\nswath\n" + body.crs;
    const glm::ivec2 last(stored.columns - 2, stored.rows - 2);
    return computedGrid(even, [swath, last, values = std::move(values)](std::int64_t column,
                                                                        std::int64_t row) {
        const glm::vec2 source = swath->m_sources[row * swath->m_even.columns + column];
        if (std::isnan(source.x))
            return NAN;
        const glm::ivec2 corner = glm::clamp(glm::ivec2(source), glm::ivec2(0), last);
        const glm::dvec2 share = glm::dvec2(source) - glm::dvec2(corner);
        const auto at = [&](int x, int y) {
            return values[(corner.y + y) * swath->m_columns + corner.x + x];
        };
        double sum = 0;
        double weights = 0;
        for (int i = 0; i < 4; ++i) {
            const double weight =
                (i % 2 == 1 ? share.x : 1 - share.x) * (i > 1 ? share.y : 1 - share.y);
            if (const float value = at(i % 2, i / 2); !std::isnan(value)) {
                sum += weight * value;
                weights += weight;
            }
        }
        return std::isnan(at(int(share.x > 0.5), int(share.y > 0.5))) ? NAN : float(sum / weights);
    });
}

} // namespace tellurion
