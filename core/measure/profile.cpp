#include "core/measure/profile.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/geodata/projected_vectors.h"
#include "core/geodata/raster.h"
#include "core/geodata/vectors.h"
#include "core/measure/grid_to_grid.h"
#include "core/measure/grid_windows.h"
#include "core/measure/ground_scale.h"
#include "core/sky/sky.h"
#include "core/terrain/terrain.h"
#include "core/terrain/vertical_datum.h"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

double radiansBetween(const glm::dvec3 &a, const glm::dvec3 &b)
{
    return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b));
}

double lengthInCells(const GridDescription &grid, const ProfileLine &line)
{
    const GridPoint from = placeInside(grid, line.from);
    const GridPoint to = placeInside(grid, line.to);
    const auto turn = double(columnsPerTurn(grid));
    const double columns = to.column - from.column;
    const double cells =
        std::hypot(turn > 0 ? std::remainder(columns, turn) : columns, to.row - from.row);
    const Georeference &g = grid.georeference;
    if (!g.isDegrees)
        return cells;
    return std::max(cells, glm::degrees(radiansBetween(verticalAt(line.from), verticalAt(line.to)))
                               / std::hypot(g.rowStep.x, g.rowStep.y));
}

double metresBetween(const GridDescription &grid, const GroundScale &scale, MapPoint a, MapPoint b)
{
    const Georeference &g = grid.georeference;
    if (g.isDegrees) {
        const double halfAngle = radiansBetween(verticalAt(a), verticalAt(b)) / 2;
        const double arcPerChord = halfAngle > 0 ? halfAngle / std::sin(halfAngle) : 1;
        return glm::distance(onEllipsoid(g, a), onEllipsoid(g, b)) * arcPerChord;
    }
    const GridPoint from = toGrid(grid, a);
    const GridPoint to = toGrid(grid, b);
    return glm::length(scale.stepsAt({(from.column + to.column) / 2, (from.row + to.row) / 2})
                       * glm::dvec2(to.column - from.column, to.row - from.row));
}

} // namespace

ProfileLine firstLineOf(const Vectors &vectors, const GridDescription &grid, Task &task)
{
    auto part = std::ranges::find(vectors.parts, Vectors::Kind::Line, &Vectors::Part::kind);
    if (part == vectors.parts.end())
        part = std::ranges::find(vectors.parts, Vectors::Kind::Shell, &Vectors::Part::kind);
    if (part == vectors.parts.end() || part->count < 2)
        throw Error(vectors.name + " holds no line for a profile to follow.");
    std::vector<MapPoint> points;
    std::vector<int> gaps;
    for (auto next = part; next != vectors.parts.end(); ++next) {
        if (next != part && (part->isRing() || next->kind != Vectors::Kind::Line))
            continue;
        if (next->feature != part->feature) {
            task.warn(vectors.name + " holds several lines, and the profile follows the first.");
            break;
        }
        Vectors line{vectors.name, vectors.crs, vectors.isDegrees};
        line.add(Vectors::Kind::Line, vectors.pointsOf(*next));
        const ProjectedVectors projected = projectOnto(line, grid, task);
        if (!points.empty())
            gaps.push_back(int(points.size()) - 1);
        for (const MapPoint &place : projected.pointsOf(projected.parts.front()))
            points.push_back(toMap(grid.georeference, {place.x, place.y}));
    }
    return {points.front(), points.back(), {points.begin() + 1, points.end() - 1}, gaps};
}

MapPoint pointAlong(const Georeference &georeference, const ProfileLine &line, double fraction)
{
    if (!georeference.isDegrees) {
        return {std::lerp(line.from.x, line.to.x, fraction),
                std::lerp(line.from.y, line.to.y, fraction)};
    }
    if (fraction == 0)
        return line.from;
    const glm::dvec3 start = verticalAt(line.from);
    const glm::dvec3 end = verticalAt(line.to);
    const glm::dvec3 sideways = end - start * glm::dot(start, end);
    // Every great circle joins opposite points: take the one that leaves to the east.
    const glm::dvec3 heading =
        glm::length(sideways) > 1e-14 ? glm::normalize(sideways) : eastNorthUp(line.from)[0];
    const double angle = radiansBetween(start, end) * fraction;
    MapPoint point = fraction == 1
                         ? line.to
                         : lonLatOfVertical(start * std::cos(angle) + heading * std::sin(angle));
    point.x -= 360 * std::nearbyint((point.x - line.from.x) / 360);
    return point;
}

std::vector<ProfileSample> sampleProfile(const Terrain &terrain, const ProfileLine &line,
                                         Task &task)
{
    const GridDescription &grid = terrain.description();
    const GroundScale scale(grid);
    std::vector<MapPoint> ends = line.via;
    ends.push_back(line.to);
    std::vector<ProfileSample> samples{{0, line.from, terrain.heightAt(line.from)}};
    ProfileLine leg{line.from, line.from};
    for (int i = 0; i < std::ssize(ends); ++i) {
        leg = {leg.to, ends[i]};
        if (leg.from == leg.to && ends.size() > 1)
            continue;
        if (std::ranges::count(line.gaps, i) > 0) {
            samples.push_back({samples.back().distanceMetres, leg.to,
                               terrain.heightAtGrid(placeInside(grid, leg.to))});
            continue;
        }
        // Without the allowance, a line between two samples of a row could miss those in between.
        const int steps = std::max(1, int(std::ceil(lengthInCells(grid, leg) - 1e-6)));
        for (int step = 1; step <= steps; ++step) {
            task.throwIfCancelled();
            const MapPoint point = pointAlong(grid.georeference, leg, double(step) / steps);
            const ProfileSample &last = samples.back();
            samples.push_back({last.distanceMetres + metresBetween(grid, scale, last.point, point),
                               point, terrain.heightAt(point)});
        }
    }
    return samples;
}

std::optional<ProfileCompanion> companionOf(const std::vector<ProfileSample> &samples,
                                            const GridDescription &grid, const Terrain &other)
{
    if (!GridToGrid::whyUnmatched(grid, other.description()).isEmpty())
        return {};
    Task unheard;
    const GridToGrid toOther(grid, other.description(), unheard);
    const QString &datum = grid.georeference.verticalDatum;
    std::optional<HeightShift> shift;
    if (datumsDiffer(datum, other.georeference().verticalDatum))
        shift.emplace(other.description(), datum);
    ProfileCompanion companion{other.name(), {}};
    bool hasHeight = false;
    for (const ProfileSample &sample : samples) {
        const std::optional<GridPoint> place = toOther(toGrid(grid, sample.point));
        companion.values.push_back(place ? other.heightAtGrid(*place) : std::nullopt);
        if (std::optional<double> &height = companion.values.back(); height && shift) {
            shift->require();
            *height += shift->metresAt(*place);
            height = std::isnan(*height) ? std::nullopt : height;
        }
        hasHeight = hasHeight || companion.values.back();
    }
    return hasHeight ? std::optional(companion) : std::nullopt;
}

std::optional<ProfileCompanion> companionOf(const std::vector<ProfileSample> &samples,
                                            const GridDescription &grid, const Values &layer)
{
    std::optional<ProfileCompanion> companion = companionOf(samples, grid, layer.grid());
    if (companion)
        companion->quantity = layer.quantity.label();
    return companion;
}

ProfileLine ProfileLine::through(std::span<const MapPoint> points)
{
    ProfileLine line{points.front(), points.back()};
    for (const MapPoint point : points.subspan(1, points.size() - 2)) {
        if (std::isnan(point.x))
            line.gaps.push_back(int(line.via.size()));
        else
            line.via.push_back(point);
    }
    return line;
}

Table tableOf(const std::vector<ProfileSample> &samples,
              const std::vector<ProfileCompanion> &companions)
{
    Tabulate columns(samples);
    columns.number("distance_m", -10, &ProfileSample::distanceMetres)
        .number("x", -12, [](const ProfileSample &sample) { return sample.point.x; })
        .number("y", -12, [](const ProfileSample &sample) { return sample.point.y; })
        .number("height_m", -8, &ProfileSample::heightMetres);
    QStringList names;
    for (const ProfileCompanion &companion : companions) {
        QString name = companion.quantity.value_or("height_m") + ' ' + companion.name;
        while (names.contains(name))
            name += '\'';
        columns.number(names.emplace_back(name), -8, [&](const ProfileSample &sample) {
            return companion.values[&sample - samples.data()];
        });
    }
    return columns.table();
}

} // namespace tellurion
