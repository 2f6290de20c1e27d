#include "backends/engines/analysis/horizon_block.h"

#include "core/base/error.h"
#include "core/base/task.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <numbers>

namespace tellurion {
namespace {

/// How many of its own samples a ring reaches beyond the observers. It starts at half as many.
constexpr double ringSamples = 512;
constexpr int leastTopLevel = 2; // HORIZON_LEAST_LEVEL

double cellAreaOf(const Terrain &terrain)
{
    const CellSize cell = middleCellOf(terrain.description());
    return cell.columnMetres * cell.rowMetres;
}

/// At most 1024 cells and 10° on a side.
std::vector<GridWindow> observerBlocksOf(const GridDescription &grid, const GridWindow &window)
{
    const Georeference &g = grid.georeference;
    const auto side = [&](MapPoint step) {
        const double degrees =
            std::hypot(step.x, step.y)
            * (g.isDegrees ? 1 : glm::degrees(g.metresPerUnit / g.equatorialRadiusMetres));
        return std::int64_t(std::clamp(10 / degrees, 1.0, 1024.0));
    };
    return blocksOf(window, side(g.columnStep), side(g.rowStep));
}

/// The greatest height of each square of `size` cells, and `lowest` where there is none.
HeightGrid reducedByMaximum(const HeightGrid &grid, int size, float lowest)
{
    const int columns = (grid.columns - 1) / size + 1;
    const int rows = (grid.rows - 1) / size + 1;
    HeightGrid tops{columns, rows, std::vector<float>(std::size_t(columns) * rows, lowest)};
    std::vector<float> line(grid.columns);
    for (int row = 0; row < rows; ++row) {
        std::ranges::fill(line, lowest);
        for (int y = row * size; y <= std::min((row + 1) * size, grid.rows - 1); ++y) {
            const float *heights = &grid.heights[std::size_t(y) * grid.columns];
            for (int x = 0; x < grid.columns; ++x)
                line[x] = heights[x] > line[x] ? heights[x] : line[x];
        }
        for (int column = 0; column < columns; ++column) {
            tops.heights[std::size_t(row) * columns + column] =
                *std::max_element(line.begin() + std::ptrdiff_t(column) * size,
                                  line.begin() + std::min((column + 1) * size + 1, grid.columns));
        }
    }
    return tops;
}

/// The greatest of 2×2 values: of those that start at each one, or at every second one.
HeightGrid pairedByMaximum(const HeightGrid &grid, int stride)
{
    HeightGrid pairs{(grid.columns - 1) / stride + 1, (grid.rows - 1) / stride + 1};
    auto out = pairs.heights.begin();
    for (int y = 0; y < grid.rows; y += stride) {
        const float *upper = &grid.heights[std::size_t(y) * grid.columns];
        const float *lower = upper + (y + 1 < grid.rows ? grid.columns : 0);
        for (int x = 0; x < grid.columns; x += stride) {
            const int right = std::min(x + 1, grid.columns - 1);
            *out++ = std::max({upper[x], upper[right], lower[x], lower[right]});
        }
    }
    return pairs;
}

} // namespace

struct HorizonBlock::Lattice {
    std::vector<HorizonNode> nodes;
    std::vector<std::pair<GridPoint, SightFrame::Standpoint>> corners;
    glm::dvec2 low{INFINITY}; ///< of the places in the plane
    glm::dvec2 high{-INFINITY};
    glm::dvec2 cellsPerMetre{0}; ///< the most columns, and rows, in any direction
    double cellMetres = INFINITY;
};

struct HorizonBlock::Ring {
    HorizonRing header{};
    HeightGrid grid;
    std::vector<float> tops = {};

    void findTops(float lowest)
    {
        header.columns = grid.columns;
        header.rows = grid.rows;
        HeightGrid squares = reducedByMaximum(grid, 1 << leastTopLevel, lowest);
        header.highest = std::ranges::max(squares.heights);
        header.topLevel = HORIZON_LEVELS - 1;
        for (int level = leastTopLevel; level <= header.topLevel; ++level) {
            header.firstTop[level] = int(tops.size());
            std::ranges::copy(pairedByMaximum(squares, 1).heights, std::back_inserter(tops));
            squares = pairedByMaximum(squares, 2);
        }
    }
};

HorizonBlock::HorizonBlock(const Analysis &analysis, const HorizonScene &scene)
    : m_analysis(analysis), m_terrain(scene.terrain), m_highestMetres(m_terrain.maxMetres())
{
    std::vector<const Terrain *> terrains{&m_terrain};
    for (const std::shared_ptr<const Terrain> &far : scene.far)
        terrains.push_back(
            m_far.emplace_back(onVerticalDatumOf(m_terrain, far, analysis.task)).get());
    std::stable_sort(terrains.begin() + 1, terrains.end(), [](const Terrain *a, const Terrain *b) {
        return cellAreaOf(*a) < cellAreaOf(*b);
    });
    m_setup.lowest = float(m_terrain.minMetres());
    m_setup.mastMetres = float(scene.mastMetres);
    for (const Terrain *terrain : terrains) {
        const GridDescription &grid = terrain->description();
        m_sources.push_back(
            {terrain, GridPlace(grid), {m_terrain.description(), grid, analysis.task}});
        m_setup.lowest = std::min(m_setup.lowest, float(terrain->minMetres()));
        m_highestMetres = std::max(m_highestMetres, terrain->maxMetres());
    }
}

HorizonBlock::Lattice HorizonBlock::latticeOf(GridPoint first, const GridWindow &cells)
{
    constexpr std::int64_t mostNodes = 17;
    const glm::ivec2 count(std::min(cells.columns, mostNodes), std::min(cells.rows, mostNodes));
    const glm::dvec2 span(cells.columns - 1, cells.rows - 1);
    const glm::dvec2 spacing = glm::max(span, 1.0) / glm::max(glm::dvec2(count - 1), 1.0);
    std::vector<GridPoint> points;
    for (int row = 0; row < count.y; ++row) {
        for (int column = 0; column < count.x; ++column)
            points.push_back({first.column + column * spacing.x, first.row + row * spacing.y});
    }
    m_setup.nodeColumns = count.x;
    m_setup.nodeRows = count.y;
    m_setup.nodesPerColumn = float(1 / spacing.x);
    m_setup.nodesPerRow = float(1 / spacing.y);

    // The middle of a block may be off the globe, on some maps of the world.
    const GridPlace &place = m_sources.front().place;
    GridPoint origin{first.column + span.x / 2, first.row + span.y / 2};
    for (auto other = points.begin(); place && !place.lonLatOf(origin); origin = *other++) {
        if (other == points.end())
            return {};
    }
    m_frame.emplace(m_terrain.description(), place, origin);
    m_setup.curvature = float(1 / m_frame->radiusMetres());
    m_spreadRadians = 0;

    Lattice lattice;
    for (int i = 0; i < std::ssize(points); ++i) {
        const std::optional<SightFrame::Standpoint> stand = m_frame->standAt(points[i]);
        if (!stand) {
            lattice.nodes.push_back({NAN, NAN, 0, 0, 0, 0, 0, 0});
            continue;
        }
        const auto [shorter, longer] =
            std::minmax({glm::length(stand->steps[0]), glm::length(stand->steps[1])});
        // At a pole, a grid in degrees has no columns to follow.
        const glm::dmat2 cellsOfMetre =
            shorter > 1e-6 * longer ? glm::inverse(stand->steps) : glm::dmat2(0);
        lattice.nodes.push_back({float(stand->place.x), float(stand->place.y),
                                 float(stand->up.x / stand->up.z), float(stand->up.y / stand->up.z),
                                 float(cellsOfMetre[0].x), float(cellsOfMetre[0].y),
                                 float(cellsOfMetre[1].x), float(cellsOfMetre[1].y)});
        lattice.low = glm::min(lattice.low, stand->place);
        lattice.high = glm::max(lattice.high, stand->place);
        lattice.cellsPerMetre =
            glm::max(lattice.cellsPerMetre, glm::sqrt(cellsOfMetre[0] * cellsOfMetre[0]
                                                      + cellsOfMetre[1] * cellsOfMetre[1]));
        lattice.cellMetres = std::min(lattice.cellMetres, std::max(shorter, longer / 2));
        m_spreadRadians = std::max(m_spreadRadians, std::acos(std::min(stand->up.z, 1.0)));
        if (lattice.corners.empty() || i == count.x - 1 || i == (count.y - 1) * count.x
            || i == count.x * count.y - 1)
            lattice.corners.emplace_back(points[i], *stand);
    }
    return lattice;
}

/// How far lines of sight are straight on the terrain's own grid, within 0.1°.
double HorizonBlock::straightMetres(const Lattice &lattice, double mostMetres) const
{
    const auto turn = double(columnsPerTurn(m_terrain.description()));
    const auto isStraight = [&](double metres) {
        for (const auto &[point, stand] : lattice.corners) {
            for (const HorizonBearing &along : evenBearings(5)) {
                const glm::dvec2 bearing(along.x, along.y);
                const auto end = m_frame->pointAt(m_frame->placeSeen(stand, bearing, metres));
                if (!end)
                    return false;
                const double columns = end->column - point.column;
                const glm::dvec2 cells(turn > 0 ? std::remainder(columns, turn) : columns,
                                       end->row - point.row);
                if (!(glm::distance(stand.steps * cells, bearing * metres) < 0.002 * metres))
                    return false;
            }
        }
        return true;
    };
    const double cellMetres = 1
                              / std::max({lattice.cellsPerMetre.x, lattice.cellsPerMetre.y,
                                          1 / (2 * lattice.cellMetres)});
    double metres = std::min(ringSamples * cellMetres, mostMetres);
    while (metres > 3 * cellMetres && !isStraight(metres))
        metres *= 0.75;
    return metres;
}

HorizonBlock::Ring HorizonBlock::nearRing(GridPoint first, const GridWindow &cells,
                                          const Lattice &lattice, double farMetres) const
{
    const glm::ivec2 margin(farMetres * lattice.cellsPerMetre + 3.0);
    GridWindow window{cells.column - margin.x, cells.row - margin.y,
                      cells.columns + std::int64_t(2) * margin.x,
                      cells.rows + std::int64_t(2) * margin.y};
    if (m_sources.size() == 1)
        window = widened(m_terrain.description(), cells, margin.x, margin.y);
    Ring ring{{}, {int(window.columns), int(window.rows), readPadded(m_terrain, window)}};
    for (const Source &source : std::span(m_sources).subspan(1)) {
        const auto onSource = [&](GridPoint point) {
            return source.fromFirst(
                {double(window.column) + point.column, double(window.row) + point.row});
        };
        fillGaps(ring.grid, *source.terrain, lattice.cellMetres, onSource, m_analysis.task);
    }
    ring.header.column = float(first.column - double(window.column));
    ring.header.row = float(first.row - double(window.row));
    ring.header.farMetres = float(farMetres);
    return ring;
}

HorizonBlock::Ring HorizonBlock::farRing(const Lattice &lattice, double nearMetres,
                                         double farMetres, double spacingMetres) const
{
    const double stretch =
        1
        / std::max(std::cos(m_spreadRadians)
                       - farMetres / m_frame->radiusMetres() * std::sin(m_spreadRadians),
                   0.5);
    const double margin = farMetres * stretch * stretch + spacingMetres;
    // Every block has a sample at its origin, so that its size does not move the samples.
    const glm::dvec2 first = glm::floor((lattice.low - margin) / spacingMetres);
    const glm::ivec2 size(glm::ceil((lattice.high + margin) / spacingMetres) - first + 1.0);
    Ring ring{{}, {size.x, size.y}};
    const GridPlace &place = m_sources.front().place;
    for (const Source &source : m_sources) {
        const auto onSource = [&](GridPoint point) -> std::optional<GridPoint> {
            const glm::dvec2 inPlane =
                (first + glm::dvec2(point.column, point.row)) * spacingMetres;
            if (place && source.place)
                return source.place.pointAt(source.place.figure().sameDirection(
                    place.figure(), m_frame->lonLatAt(inPlane)));
            const std::optional<GridPoint> onFirst = m_frame->pointAt(inPlane);
            return onFirst ? source.fromFirst(*onFirst) : std::nullopt;
        };
        fillGaps(ring.grid, *source.terrain, spacingMetres, onSource, m_analysis.task);
    }
    ring.header.column = float(-first.x);
    ring.header.row = float(-first.y);
    ring.header.cellsPerMetre = float(1 / spacingMetres);
    ring.header.nearMetres = float(nearMetres);
    ring.header.farMetres = float(farMetres);
    return ring;
}

bool HorizonBlock::load(GridPoint first, const GridWindow &cells, std::vector<float> grounds)
{
    float highestGround = -INFINITY;
    for (const float height : grounds)
        highestGround = height > highestGround ? height : highestGround;
    if (std::isinf(highestGround))
        return false;
    const Lattice lattice = latticeOf(first, cells);
    if (lattice.corners.empty())
        return false;
    m_eyeMetres = grounds.front() + m_setup.mastMetres;

    // Further away, the highest ground is behind the limb at the lowest height.
    const double radius = m_frame->radiusMetres();
    const auto limb = [&](double height) {
        return std::acos(std::min((radius + m_setup.lowest) / (radius + height), 1.0));
    };
    const double reach =
        radius
        * std::tan(std::min(limb(highestGround + m_setup.mastMetres) + limb(m_highestMetres),
                            std::numbers::pi / 6));
    std::vector<std::function<Ring()>> makers;
    double metres = straightMetres(lattice, reach);
    makers.emplace_back([=, this, &lattice] { return nearRing(first, cells, lattice, metres); });
    // Near a pole cells narrow, and the rings must not follow them.
    const glm::dvec2 extent = lattice.high - lattice.low;
    const double finest = std::max(lattice.cellMetres, std::max(extent.x, extent.y) / 2048);
    while (metres < reach) {
        const double spacing = std::max(2 * metres / ringSamples, finest);
        const double from = std::max(metres, spacing);
        metres = std::min(ringSamples * spacing, reach);
        if (from < 0.999 * metres)
            makers.emplace_back(
                [=, this, &lattice] { return farRing(lattice, from, metres, spacing); });
    }
    std::vector<Ring> rings(makers.size());
    tbb::parallel_for(std::size_t(0), rings.size(), [&](std::size_t i) {
        rings[i] = makers[i]();
        rings[i].findTops(m_setup.lowest);
        if (i > 0 && rings[i].header.highest <= m_setup.lowest)
            rings[i] = {};
    });
    std::erase_if(rings, [](const Ring &ring) { return ring.tops.empty(); });

    Queue &queue = m_analysis.queue;
    std::size_t values = grounds.size();
    for (const Ring &ring : rings)
        values += ring.grid.heights.size() + ring.tops.size();
    m_heights.reserve(m_analysis, values * sizeof(float));
    std::size_t used = 0;
    const auto append = [&](const std::vector<float> &more) {
        queue.write(*m_heights, used * sizeof(float), more.data(), more.size() * sizeof(float));
        return int(std::exchange(used, used + more.size()));
    };
    append(grounds);
    std::vector<HorizonRing> headers;
    for (const Ring &ring : rings) {
        HorizonRing &header = headers.emplace_back(ring.header);
        header.first = append(ring.grid.heights);
        const int firstTop = append(ring.tops);
        for (int &level : header.firstTop)
            level += firstTop;
    }
    m_rings.assign(m_analysis, headers);
    m_nodes.assign(m_analysis, lattice.nodes);
    m_setup.rings = int(headers.size());
    m_setup.columns = int(cells.columns);
    m_setup.firstCell = 0;
    m_setup.cells = int(grounds.size());
    return true;
}

void HorizonBlock::load(MapPoint point)
{
    const GridDescription &grid = m_terrain.description();
    GridPoint place = placeInside(grid, point);
    if (columnsPerTurn(grid) == 0)
        place.column = std::clamp(place.column, 0.0, double(grid.columns - 1));
    place.row = std::clamp(place.row, 0.0, double(grid.rows - 1));
    const GridWindow cell{std::llround(place.column), std::llround(place.row), 1, 1};
    if (!load(place, cell, {float(m_terrain.heightAtGrid(place).value_or(NAN))}))
        throw Error(QString("%1 has no ground at %2 for the observer to stand on.")
                        .arg(grid.name, mapPointText(point)));
}

std::vector<ValueSummary> HorizonBlock::map(const GridWindow &window, std::size_t layers,
                                            int cellsPerBatch, const QString &stage,
                                            const Work &work, const ResultSink &sink)
{
    std::vector<ValueSummary> summaries(layers);
    std::vector<ScratchBuffer> results(layers);
    ScratchBuffer rows;
    double done = 0;
    for (const GridWindow &block : observerBlocksOf(m_terrain.description(), window)) {
        const auto cells = int(cellsOf(block));
        const double before = std::exchange(done, done + cells);
        m_analysis.task.report(stage, before / double(cellsOf(window)));
        if (!load({double(block.column), double(block.row)}, block, readHeights(m_terrain, block)))
            continue;
        for (ScratchBuffer &result : results)
            result.reserve(m_analysis, cells * sizeof(float));
        for (m_setup.firstCell = 0; m_setup.firstCell < cells; m_setup.firstCell += m_setup.cells) {
            m_analysis.task.report(stage, (before + m_setup.firstCell) / double(cellsOf(window)));
            m_setup.cells = std::min(cellsPerBatch, cells - m_setup.firstCell);
            work(results);
        }
        for (std::size_t layer = 0; layer < layers; ++layer) {
            if (sink)
                sink(layer, block, *results[layer]);
            summarize(m_analysis, m_terrain.description(), block, *results[layer], rows,
                      summaries[layer]);
        }
    }
    return summaries;
}

std::vector<HorizonTarget> HorizonBlock::targetsAt(std::span<const glm::dvec3> positions) const
{
    std::vector<HorizonTarget> targets;
    for (const glm::dvec3 &position : positions) {
        const glm::dvec3 offset = m_frame->toFrame(position);
        const glm::vec4 scaled = glm::dvec4(offset, m_frame->radiusMetres()) / glm::length(offset);
        targets.push_back({scaled.x, scaled.y, scaled.z, scaled.w});
    }
    return targets;
}

std::vector<HorizonBearing> evenBearings(int count)
{
    std::vector<HorizonBearing> bearings;
    for (int i = 0; i < count; ++i)
        bearings.push_back(bearingAlong(2 * std::numbers::pi * i / count));
    return bearings;
}

} // namespace tellurion
