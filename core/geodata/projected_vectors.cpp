#include "core/geodata/projected_vectors.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/geodata/paths.h"
#include "core/terrain/grid_mapping.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace tellurion {
namespace {

constexpr double toleranceCells = 0.01;

QString spanText(MapPoint low, MapPoint high)
{
    const auto text = [](MapPoint p) {
        return QString("%1,%2").arg(p.x, 0, 'g', 8).arg(p.y, 0, 'g', 8);
    };
    return text(low) + " to " + text(high);
}

class Laying {
public:
    /// Unless it `repeats`, a part is there for one turn of longitude only.
    Laying(const Vectors &vectors, const GridDescription &grid, bool repeats, Task &task)
        : m_vectors(vectors), m_grid(grid), m_task(task), m_isDegrees(vectors.isDegrees),
          m_repeats(repeats)
    {
        const auto columns = double(grid.columns);
        const auto rows = double(grid.rows);
        const double reach = 1 + 0.1 * std::max(columns, rows);
        m_near = {{-reach, -reach}, {columns + reach, rows + reach}};
        matchSystems();
        if (m_transform && !grid.georeference.isDegrees)
            findSourceBox();
    }

    ProjectedVectors lay()
    {
        Path path;
        for (const Vectors::Part &part : m_vectors.parts) {
            m_task.throwIfCancelled();
            path.assign(m_vectors.pointsOf(part).begin(), m_vectors.pointsOf(part).end());
            if (m_isDegrees)
                unwrap(part, path);
            m_sourceBoxes.empty() ? add(part, path) : addClipped(part, path);
        }
        const MapBox whole{{-0.5, -0.5}, {double(m_grid.columns) - 0.5, double(m_grid.rows) - 0.5}};
        m_projected.tree = BoxTree(m_projected.boxes);
        if (!m_projected.tree.meets(whole))
            refuseAsFar();
        return std::move(m_projected);
    }

private:
    void unwrap(const Vectors::Part &part, Path &path) const
    {
        unwrapLongitudes(path, part.isRing(), part.kind == Vectors::Kind::Hole);
        // A ring may also be closed by an edge from 180° to -180°, along which it then has no area.
        const MapBox box = boxOf(path);
        const std::size_t last = path.size() - 1;
        if (part.isRing() && last > 3 && box.low.y * box.high.y > 0
            && std::abs(path[last - 1].x - path[last].x) == 360 && path[last - 1].y == path[last].y
            && std::abs(path[last].y) < 90 && path[1].x != path[0].x
            && path[last - 2].x != path[last - 1].x)
            path.pop_back();
        // On a map of its pole it closes by itself, with no line to the pole.
        const bool closesItself = m_isRoundPole && box.low.y > m_sourceBoxes.front().low.y
                                  && box.high.y < m_sourceBoxes.front().high.y;
        if (part.isRing() && std::abs(path.back().x - path.front().x) > 180 && !closesItself)
            closeRoundPole(path, std::copysign(90, box.low.y));
    }

    void matchSystems()
    {
        const Georeference &place = m_grid.georeference;
        const std::optional<CrsFacts> facts = describeCrs(m_vectors.crs);
        if (!facts && !m_vectors.crs.isEmpty())
            throw Error(
                QString(
                    "%1: \"%2\" is no CRS that PROJ knows. ⟦crs⟧ takes a code such as EPSG:32610.")
                    .arg(m_vectors.name, m_vectors.crs.left(60)));
        const bool isOnBody = facts && facts->figure;
        m_isDegrees =
            m_isDegrees || (isOnBody ? facts->degreesPerUnit.has_value() : place.isDegrees);
        if (!isPlaced(m_grid)) {
            if (m_isDegrees)
                throw Error(QString("%1 is in degrees and %2 has no CRS, so they cannot be "
                                    "matched. Give it one with ⟦crs⟧.")
                                .arg(m_vectors.name, m_grid.name));
            if (isOnBody)
                m_task.warn(
                    QString(
                        "%1 has no CRS, and is taken to be in that of %2. ⟦crs⟧ overrides that.")
                        .arg(m_grid.name, m_vectors.name));
            return;
        }
        if (!isOnBody && !m_vectors.isDegrees)
            return;
        const QString own = isOnBody ? m_vectors.crs : lonLatCrsOn(place.figure());
        if (const QString body = isOnBody ? facts->figure->body() : QString();
            !body.isEmpty() && !place.body.isEmpty() && body != place.body)
            throw Error(QString("%1 is on %2 and %3 is on %4. If its longitudes and latitudes are "
                                "meant for %4, pass ⟦crs degrees⟧.")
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
                    "PROJ cannot take %1 from its CRS, %2, to that of %3. Correct it with ⟦crs⟧.")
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
        // Many projections have a pole infinitely far away.
        const auto towards = [&](double pole) {
            const std::optional<MapPoint> place = placeOf({middle, pole}, nullptr);
            return place && m_near.meets({*place, *place}) ? pole : pole * 0.9999;
        };
        const bool isWide = m_isDegrees && box.high.x - box.low.x > 180;
        if (isWide)
            box = {{middle - 180, box.low.y > 0 ? box.low.y : towards(-90)},
                   {middle + 180, box.high.y < 0 ? box.high.y : towards(90)}};
        const std::optional<double> seam = m_isDegrees ? findSeam(box) : std::nullopt;
        m_isRoundPole = isWide && !seam;
        if (m_isRoundPole)
            m_sourceBoxes = {{{-1e3, box.low.y}, {1e3, box.high.y}}};
        else if (seam && isWide)
            m_sourceBoxes = {{{*seam - 360 + 1e-7, box.low.y}, {*seam - 1e-7, box.high.y}}};
        else if (seam)
            m_sourceBoxes = {{box.low, {*seam - 1e-7, box.high.y}},
                             {{*seam + 1e-7, box.low.y}, box.high}};
        else
            m_sourceBoxes = {box};
    }

    /// The longitude at which the map is cut, as a world map is at its two edges, if it is in the
    /// box.
    std::optional<double> findSeam(const MapBox &box) const
    {
        const double latitude = (box.low.y + box.high.y) / 2;
        const auto cellsBetween = [&](double west, double east) {
            const std::optional<MapPoint> a = placeOf({west, latitude}, nullptr);
            const std::optional<MapPoint> b = placeOf({east, latitude}, nullptr);
            return a && b ? std::hypot(a->x - b->x, a->y - b->y) : 0;
        };
        constexpr int steps = 90;
        const double step = (box.high.x - box.low.x + 0.002) / steps;
        double west = box.low.x - 0.001;
        for (int i = 1; i < steps; ++i) {
            const double next = box.low.x - 0.001 + i * step;
            west = cellsBetween(next, next + step) > cellsBetween(west, west + step) ? next : west;
        }
        double east = west + step;
        while (east - west > 1e-8) {
            const double half = (west + east) / 2;
            (cellsBetween(west, half) > cellsBetween(half, east) ? east : west) = half;
        }
        return cellsBetween(west, east) > 10 ? std::optional(west) : std::nullopt;
    }

    void addClipped(const Vectors::Part &part, const Path &path)
    {
        const MapBox own = boxOf(path);
        for (const MapBox &near : m_sourceBoxes) {
            for (const double turn : {0, -360, 360, -720, 720}) {
                const MapBox box{{near.low.x + turn, near.low.y},
                                 {near.high.x + turn, near.high.y}};
                if (own.meets(box)) {
                    Path inside = path;
                    clipTo(box, inside, part.isRing() && path.front() == path.back());
                    add(part, inside);
                }
                if (!m_isDegrees || m_isRoundPole)
                    break;
            }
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
    void follow(MapPoint from, MapPoint to, int depth)
    {
        constexpr double straightCells = 16;
        const MapPoint start = m_path.back();
        const std::optional<MapPoint> end = placeOf(to, &start);
        if (!end)
            return;
        // The ends of so long an edge do not tell which way round the body it goes.
        const bool isLong = std::abs(to.x - from.x) > (m_isDegrees ? 45 : 1e6);
        if (m_transform && depth > 0
            && (isLong || std::abs(end->x - start.x) + std::abs(end->y - start.y) > straightCells
                || isNearPole(start, *end))) {
            const MapPoint half = between(from, to, 0.5);
            const MapPoint chord = between(start, *end, 0.5);
            const std::optional<MapPoint> middle = placeOf(half, &start);
            if (middle
                && (isLong
                    || std::hypot(middle->x - chord.x, middle->y - chord.y) > toleranceCells)) {
                follow(from, half, depth - 1);
                return follow(half, to, depth - 1);
            }
        }
        m_path.push_back(*end);
    }

    /// Whether an edge spans so much longitude that it may bend within a few cells.
    bool isNearPole(MapPoint start, MapPoint end) const
    {
        const Georeference &g = m_grid.georeference;
        return g.isDegrees && std::abs((end.x - start.x) * g.columnStep.x) > 2;
    }

    void add(const Vectors::Part &part, const Path &path)
    {
        constexpr int mostHalvings = 12;
        m_path.clear();
        MapPoint last;
        for (const MapPoint point : path) {
            const std::size_t before = m_path.size();
            if (before > 0)
                follow(last, point, mostHalvings);
            else if (const std::optional<MapPoint> place = placeOf(point, nullptr))
                m_path.push_back(*place);
            last = m_path.size() > before ? point : last;
        }
        if (m_path.empty())
            return;
        const Georeference &g = m_grid.georeference;
        const double turn = g.isDegrees ? 360 / g.columnStep.x : 0;
        if (part.isRing() && turn != 0
            && std::abs(m_path.back().x - m_path.front().x) > std::abs(turn) / 2) {
            const MapBox rows = boxOf(m_path);
            const double pole = std::copysign(90, toMap(g, {0, (rows.low.y + rows.high.y) / 2}).y);
            closeRoundPole(m_path, (pole - g.origin.y) / g.rowStep.y
                                       + std::copysign(0.5, pole * g.rowStep.y));
        }
        if (part.isRing() && m_path.back() != m_path.front())
            m_path.push_back(m_path.front());
        if (part.isRing() && (areaOf(m_path) < 0) != (part.kind == Vectors::Kind::Shell))
            std::ranges::reverse(m_path);
        const MapBox box = boxOf(m_path);
        for (const int turns : {0, -1, 1, -2, 2}) {
            const double shift = turns * turn;
            const MapBox moved{{box.low.x + shift, box.low.y}, {box.high.x + shift, box.high.y}};
            if ((turns != 0 && turn == 0) || !moved.meets(m_near))
                continue;
            m_projected.parts.push_back({part.kind, part.feature,
                                         std::uint32_t(m_projected.points.size()),
                                         std::uint32_t(m_path.size())});
            m_projected.boxes.push_back(moved);
            for (const MapPoint point : m_path)
                m_projected.points.push_back({point.x + shift, point.y});
            if (!m_repeats)
                break;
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
                                "Give its CRS with ⟦crs⟧.")
                            .arg(m_vectors.name, ownSpan, m_grid.name, gridSpan));
        const auto system = [](const QString &crs) {
            return crs.isEmpty() ? QString()
                                 : " in " + crsLabel(describeCrs(crs).value_or(CrsFacts()).wkt);
        };
        throw Error(QString("%1 lies wholly outside %2: it spans %3%4, and the terrain %5%6. If a "
                            "CRS is wrong, correct it with ⟦crs⟧.")
                        .arg(m_vectors.name, m_grid.name, ownSpan, system(m_vectors.crs), gridSpan,
                             system(m_grid.georeference.crs)));
    }

    const Vectors &m_vectors;
    const GridDescription &m_grid;
    Task &m_task;
    bool m_isDegrees;
    bool m_repeats;
    MapBox m_near;                                   ///< the grid and a margin
    std::shared_ptr<const CrsTransform> m_transform; ///< null in one coordinate system
    bool m_isForward = false;                        ///< it leads from the vectors to the grid
    std::vector<MapBox> m_sourceBoxes; ///< they hold m_near, in the vectors' coordinates
    bool m_isRoundPole = false;        ///< the map has all longitudes, and no seam
    Path m_path;
    ProjectedVectors m_projected;
};

} // namespace

std::optional<std::uint32_t> ProjectedVectors::featureAt(GridPoint place) const
{
    std::map<std::uint32_t, bool> isInside;
    for (const std::size_t i :
         tree.meeting({{place.column, place.row}, {place.column, place.row}})) {
        if (parts[i].isRing() && holds(pointsOf(parts[i]), {place.column, place.row}))
            isInside[parts[i].feature] ^= true;
    }
    const auto found =
        std::ranges::find_if(isInside, [](const auto &entry) { return entry.second; });
    return found == isInside.end() ? std::nullopt : std::optional(found->first);
}

ProjectedVectors projectOnto(const Vectors &vectors, const GridDescription &grid, Task &task)
{
    if (vectors.parts.empty())
        return {};
    // A map of much of its body may have a seam or a pole, which only longitudes show.
    const Georeference &g = grid.georeference;
    const CellSize cell = middleCellOf(grid);
    const CrsFacts own = describeCrs(vectors.crs).value_or(CrsFacts());
    if (!g.isDegrees && cell.columnMetres * double(grid.columns) > g.equatorialRadiusMetres / 3
        && own.figure && !own.degreesPerUnit && isPlaced(grid) && !isSameCrs(vectors.crs, g.crs)) {
        const double tolerance = glm::degrees(cell.columnMetres / g.equatorialRadiusMetres) / 1000;
        return Laying(inLongitudes(vectors, *own.figure, tolerance, task), grid, true, task).lay();
    }
    return Laying(vectors, grid, true, task).lay();
}

Vectors inLongitudes(const Vectors &vectors, const Figure &figure, double toleranceDegrees,
                     Task &task)
{
    const double cell = std::exp2(std::floor(std::log2(toleranceDegrees / toleranceCells)));
    GridDescription globe{
        "the globe", std::int64_t(360 / cell) + 1, std::int64_t(180 / cell) + 1, {}, {}};
    globe.georeference = {.origin = {-180, 90},
                          .columnStep = {cell, 0},
                          .rowStep = {0, -cell},
                          .isDegrees = true,
                          .crs = lonLatCrsOn(figure),
                          .body = figure.body(),
                          .equatorialRadiusMetres = figure.equatorialRadiusMetres,
                          .flattening = figure.flattening,
                          .verticalDatum = {}};
    ProjectedVectors projected = Laying(vectors, globe, false, task).lay();
    Vectors placed{vectors.name, globe.georeference.crs, false, {}, {}, vectors.featureCount};
    for (const Vectors::Part &part : projected.parts) {
        const std::size_t first = placed.points.size();
        for (const MapPoint cells : projected.pointsOf(part)) {
            const MapPoint point{cells.x * cell - 180,
                                 std::clamp(90 - cells.y * cell, -90.0, 90.0)};
            if (placed.points.size() > first && std::abs(point.x - placed.points.back().x) > 180)
                placed.points.push_back(between(placed.points.back(), point, 0.5));
            placed.points.push_back(point);
        }
        placed.parts.push_back({part.kind, part.feature, std::uint32_t(first),
                                std::uint32_t(placed.points.size() - first)});
    }
    return placed;
}

} // namespace tellurion
