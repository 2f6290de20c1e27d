#include "core/layers/laid_vectors.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/terrain/grid_mapping.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

using Path = std::vector<MapPoint>;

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

/// A track goes the short way over the date line. The edge of a polygon round a pole does not.
void unwrapLongitudes(Path &path)
{
    for (std::size_t i = 1, count = path.size(); i < count; ++i) {
        const double step = path[i].x - path[i - 1].x;
        const bool isWholeTurn =
            std::abs(std::abs(step) - 360) < 1e-6 && path[i].y == path[i - 1].y;
        if (std::abs(step) > 180 && !isWholeTurn)
            path[i].x = path[i - 1].x + std::remainder(step, 360);
    }
}

/// Sutherland and Hodgman's method. What was outside runs along the box's edges.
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

double twiceTheArea(const Path &ring)
{
    double sum = 0;
    for (std::size_t i = 1; i < ring.size(); ++i)
        sum += (ring[i].x - ring[i - 1].x) * (ring[i].y + ring[i - 1].y - 2 * ring[0].y);
    return sum;
}

QString spanText(MapPoint low, MapPoint high)
{
    const auto text = [](MapPoint p) {
        return QString("%1,%2").arg(p.x, 0, 'g', 8).arg(p.y, 0, 'g', 8);
    };
    return text(low) + " to " + text(high);
}

class Laying {
public:
    Laying(const Vectors &vectors, const GridDescription &grid, Task &task)
        : m_vectors(vectors), m_grid(grid), m_task(task), m_isDegrees(vectors.isDegrees)
    {
        const auto columns = double(grid.columns);
        const auto rows = double(grid.rows);
        const double reach = 1 + 0.1 * std::max(columns, rows);
        m_near = {{-reach, -reach}, {columns + reach, rows + reach}};
        matchSystems();
        if (m_transform && !grid.georeference.isDegrees)
            findSourceBox();
    }

    LaidVectors lay()
    {
        Path path;
        for (const Vectors::Part &part : m_vectors.parts) {
            m_task.throwIfCancelled();
            path.assign(m_vectors.pointsOf(part).begin(), m_vectors.pointsOf(part).end());
            if (m_isDegrees)
                unwrapLongitudes(path);
            m_sourceBox ? addClipped(part, path) : add(part, path);
        }
        const MapBox whole{{-0.5, -0.5}, {double(m_grid.columns) - 0.5, double(m_grid.rows) - 0.5}};
        m_laid.tree = BoxTree(m_laid.boxes);
        if (!m_laid.tree.meets(whole))
            refuseAsFar();
        return std::move(m_laid);
    }

private:
    void matchSystems()
    {
        const Georeference &place = m_grid.georeference;
        const std::optional<CrsFacts> facts = describeCrs(m_vectors.crs);
        if (!facts && !m_vectors.crs.isEmpty())
            throw Error(
                QString(
                    "%1: \"%2\" is no CRS that PROJ knows. --crs takes a code such as EPSG:32610.")
                    .arg(m_vectors.name, m_vectors.crs.left(60)));
        const bool isOnBody = facts && facts->figure;
        m_isDegrees =
            m_isDegrees || (isOnBody ? facts->degreesPerUnit.has_value() : place.isDegrees);
        if (!isPlaced(m_grid)) {
            if (m_isDegrees)
                throw Error(QString("%1 is in degrees and %2 has no CRS, so they cannot be "
                                    "matched. Give it one with --crs.")
                                .arg(m_vectors.name, m_grid.name));
            if (isOnBody)
                m_task.warn(
                    QString(
                        "%1 has no CRS, and is taken to be in that of %2. --crs overrides that.")
                        .arg(m_grid.name, m_vectors.name));
            return;
        }
        if (!isOnBody && !m_vectors.isDegrees)
            return;
        const QString own = isOnBody ? m_vectors.crs : lonLatCrsOn(place.figure());
        if (const QString body = isOnBody ? facts->figure->body() : QString();
            !body.isEmpty() && !place.body.isEmpty() && body != place.body)
            throw Error(QString("%1 is on %2 and %3 is on %4. If its longitudes and latitudes are "
                                "meant for %4, pass --crs degrees.")
                            .arg(m_vectors.name, body, m_grid.name, place.body));
        if (isSameCrs(own, crsOf(place)))
            return;
        m_transform = CrsTransform::between(crsOf(place), own, toMap(place, centreOf(m_grid)));
        // The middle of a globe says nothing of where a local survey is.
        if (!m_transform || (place.isDegrees && !m_isDegrees)) {
            m_transform = CrsTransform::between(own, crsOf(place), m_vectors.points.front());
            m_isForward = true;
        }
        if (!m_transform)
            throw Error(
                QString(
                    "PROJ cannot take %1 from its CRS, %2, to that of %3. Correct it with --crs.")
                    .arg(m_vectors.name, crsLabel(own), m_grid.name));
    }

    /// A projection means nothing far from its own place, so only what is near goes through it.
    void findSourceBox()
    {
        constexpr int steps = 32;
        const auto sourceOf = [&](GridPoint point) {
            const MapPoint map = toMap(m_grid.georeference, point);
            return m_isForward ? m_transform->inverse(map) : m_transform->forward(map);
        };
        const double middle = sourceOf(centreOf(m_grid)).value_or(MapPoint()).x;
        MapBox box;
        for (int i = 0; i <= steps; ++i) {
            for (int j = 0; j <= steps; ++j) {
                if (const auto found =
                        sourceOf({std::lerp(m_near.low.x, m_near.high.x, double(i) / steps),
                                  std::lerp(m_near.low.y, m_near.high.y, double(j) / steps)}))
                    box.include(
                        {m_isDegrees ? middle + std::remainder(found->x - middle, 360) : found->x,
                         found->y});
            }
        }
        if (m_isDegrees && box.high.x - box.low.x > 180)
            box = {{-1e3, box.low.y > 0 ? box.low.y : -90},
                   {1e3, box.high.y < 0 ? box.high.y : 90}};
        m_sourceBox = box;
    }

    void addClipped(const Vectors::Part &part, const Path &path)
    {
        const MapBox own = boxOf(path);
        for (const double turn : {0, -360, 360}) {
            const MapBox box{{m_sourceBox->low.x + turn, m_sourceBox->low.y},
                             {m_sourceBox->high.x + turn, m_sourceBox->high.y}};
            if (own.meets(box)) {
                Path inside = path;
                clipTo(box, inside, part.isRing());
                add(part, inside);
            }
            if (!m_isDegrees || box.high.x - box.low.x > 360)
                break;
        }
    }

    /// A longitude takes the turn nearest that of `neighbour`, a position among the samples.
    std::optional<MapPoint> placeOf(MapPoint source, const MapPoint *neighbour) const
    {
        std::optional<MapPoint> map = source;
        if (m_transform)
            map = m_isForward ? m_transform->forward(source) : m_transform->inverse(source);
        if (!map)
            return {};
        const Georeference &g = m_grid.georeference;
        if (g.isDegrees && m_transform && (m_isDegrees || neighbour)) {
            const double near = m_isDegrees ? source.x : toMap(g, {neighbour->x, neighbour->y}).x;
            map->x = near + std::remainder(map->x - near, 360);
        }
        const double dx = map->x - g.origin.x;
        const double dy = map->y - g.origin.y;
        const double area = g.columnStep.x * g.rowStep.y - g.columnStep.y * g.rowStep.x;
        return MapPoint{(dx * g.rowStep.y - dy * g.rowStep.x) / area,
                        (dy * g.columnStep.x - dx * g.columnStep.y) / area};
    }

    /// Adds the points after the last one, which is the place of `from`, up to the place of `to`.
    void follow(MapPoint from, MapPoint to, MapPoint end, int depth)
    {
        constexpr double straightCells = 16;
        constexpr double toleranceCells = 0.01;
        const MapPoint start = m_path.back();
        const bool isLongArc = m_isDegrees && std::abs(to.x - from.x) > 45;
        if (m_transform && depth > 0
            && (isLongArc
                || std::abs(end.x - start.x) + std::abs(end.y - start.y) > straightCells)) {
            const MapPoint half = between(from, to, 0.5);
            const MapPoint chord = between(start, end, 0.5);
            const std::optional<MapPoint> middle = placeOf(half, &start);
            if (middle && std::hypot(middle->x - chord.x, middle->y - chord.y) > toleranceCells) {
                follow(from, half, *middle, depth - 1);
                return follow(half, to, end, depth - 1);
            }
        }
        m_path.push_back(end);
    }

    void add(const Vectors::Part &part, const Path &path)
    {
        constexpr int mostHalvings = 12;
        m_path.clear();
        MapPoint last;
        for (const MapPoint point : path) {
            const std::optional<MapPoint> place =
                placeOf(point, m_path.empty() ? nullptr : &m_path.back());
            if (!place)
                continue;
            m_path.empty() ? m_path.push_back(*place) : follow(last, point, *place, mostHalvings);
            last = point;
        }
        if (m_path.empty())
            return;
        if (part.isRing() && m_path.back() != m_path.front())
            m_path.push_back(m_path.front());
        if (part.isRing() && (twiceTheArea(m_path) > 0) != (part.kind == Vectors::Kind::Shell))
            std::ranges::reverse(m_path);
        const Georeference &g = m_grid.georeference;
        const MapBox box = boxOf(m_path);
        const double turn = g.isDegrees ? 360 / g.columnStep.x : 0;
        for (const int turns : {0, -1, 1, -2, 2}) {
            const double shift = turns * turn;
            const MapBox moved{{box.low.x + shift, box.low.y}, {box.high.x + shift, box.high.y}};
            if ((turns != 0 && turn == 0) || !moved.meets(m_near))
                continue;
            m_laid.parts.push_back({part.kind, part.feature, std::uint32_t(m_laid.points.size()),
                                    std::uint32_t(m_path.size())});
            m_laid.boxes.push_back(moved);
            for (const MapPoint point : m_path)
                m_laid.points.push_back({point.x + shift, point.y});
        }
    }

    [[noreturn]] void refuseAsFar() const
    {
        const MapBox own = boxOf(m_vectors.points);
        const MapBounds bounds = boundsOf(m_grid);
        const QString ownSpan = spanText(own.low, own.high);
        const QString gridSpan = spanText({bounds.west, bounds.south}, {bounds.east, bounds.north});
        if (m_vectors.crs.isEmpty() && !m_vectors.isDegrees)
            throw Error(QString("%1 has no CRS, and its coordinates (%2) are not those of %3 (%4). "
                                "Give its CRS with --crs.")
                            .arg(m_vectors.name, ownSpan, m_grid.name, gridSpan));
        const auto system = [](const QString &crs) {
            return crs.isEmpty() ? QString()
                                 : " in " + crsLabel(describeCrs(crs).value_or(CrsFacts()).wkt);
        };
        throw Error(QString("%1 lies wholly outside %2: it spans %3%4, and the terrain %5%6. If a "
                            "CRS is wrong, correct it with --crs.")
                        .arg(m_vectors.name, m_grid.name, ownSpan, system(m_vectors.crs), gridSpan,
                             system(m_grid.georeference.crs)));
    }

    const Vectors &m_vectors;
    const GridDescription &m_grid;
    Task &m_task;
    bool m_isDegrees;
    MapBox m_near;                                   ///< the grid and a margin
    std::shared_ptr<const CrsTransform> m_transform; ///< null in one coordinate system
    bool m_isForward = false;                        ///< it leads from the vectors to the grid
    std::optional<MapBox> m_sourceBox;               ///< holds m_near, in the vectors' coordinates
    Path m_path;
    LaidVectors m_laid;
};

} // namespace

LaidVectors layOn(const Vectors &vectors, const GridDescription &grid, Task &task)
{
    return vectors.parts.empty() ? LaidVectors() : Laying(vectors, grid, task).lay();
}

} // namespace tellurion
