#include "backends/engines/analysis/stable_sample.h"

#include "backends/device.h"
#include "core/base/task.h"
#include "core/terrain/terrain.h"

#include <numeric>

namespace tellurion {
namespace {

/// Of the other terrain, round each patch: how far it may move before it is read again.
constexpr int marginCells = 16;

double sideMetresOf(const Terrain &terrain)
{
    const CellSize cell = middleCellOf(terrain.description());
    return std::sqrt(cell.columnMetres * cell.rowMetres);
}

} // namespace

StableSample::StableSample(const Analysis &analysis, const ChangeGround &ground,
                           const Terrain &other, ResamplingPlanner &planner,
                           std::size_t enoughCells)
    : m_analysis(analysis), m_ground(ground), m_other(other), m_planner(planner),
      m_enoughCells(enoughCells)
{
    m_cellMetres = std::min(sideMetresOf(ground.base), sideMetresOf(other));
    read({0, 0});
    shiftTo({0, 0});
}

void StableSample::shiftTo(glm::dvec2 metres)
{
    if (glm::distance(metres, m_readAt) * m_otherCellsPerMetre > marginCells - 2)
        read(metres);
    if (m_cells.empty())
        return;
    const glm::vec2 further = metres - m_readAt;
    const Buffer &found = m_onDevice.found.reserve(m_analysis, m_cells.size() * sizeof(float));
    m_analysis.queue.launch(Launch::over("sampleShifted", m_cells.size()),
                            {*m_onDevice.heights, *m_onDevice.patches, *m_onDevice.cells,
                             std::uint32_t(m_cells.size()), further.x, further.y, found});
    const std::vector<float> heights = m_analysis.queue.read<float>(found, m_cells.size());
    for (std::size_t i = 0; i < heights.size(); ++i)
        m_cells[i].difference = heights[i] - m_cells[i].height;
}

void StableSample::read(glm::dvec2 shiftMetres)
{
    m_readAt = shiftMetres;
    m_planner.setShift(shiftMetres);
    m_cells.clear();
    m_onOther.clear();
    m_nearestOther.clear();
    m_patches.clear();
    m_heights.clear();

    const auto side = std::int64_t(
        std::clamp(256 * sideMetresOf(m_other) / sideMetresOf(m_ground.base), 1.0, 80.0));
    const GridWindow &window = m_ground.window;
    const std::int64_t across = (window.columns - 1) / side + 1;
    const std::int64_t blocks = across * ((window.rows - 1) / side + 1);
    // Steps of the golden section spread any number of blocks evenly.
    auto step = std::int64_t(0.618034 * double(blocks)) + 1;
    while (std::gcd(step, blocks) != 1)
        ++step;
    for (std::int64_t i = 0, index = 0;
         i < blocks && m_cells.size() < m_enoughCells && m_heights.size() < 24 * m_enoughCells;
         ++i, index = (index + step) % blocks) {
        m_analysis.task.throwIfCancelled();
        const std::int64_t left = index % across * side;
        const std::int64_t top = index / across * side;
        readBlock({window.column + left, window.row + top, std::min(side, window.columns - left),
                   std::min(side, window.rows - top)});
    }
    m_planner.setShift({0, 0});
    leaveOutWater();
    if (m_cells.empty())
        return;
    m_onDevice.heights.assign(m_analysis, m_heights);
    m_onDevice.patches.assign(m_analysis, m_patches);
    m_onDevice.cells.assign(m_analysis, m_onOther);
}

void StableSample::leaveOutWater()
{
    // A terrain that is all of one height is a plane to measure against.
    if (m_ground.base.minMetres() == m_ground.base.maxMetres()
        || m_other.minMetres() == m_other.maxMetres())
        return;
    std::vector<float> ofBase;
    std::vector<float> ofOther;
    for (std::size_t i = 0; i < m_cells.size(); i += m_cells.size() / 20000 + 1) {
        ofBase.push_back(m_cells[i].height);
        ofOther.push_back(m_nearestOther[i]);
    }
    m_water = WaterLevels::among(m_ground.base, ofBase, m_other, ofOther);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < m_cells.size(); ++i) {
        m_cells[kept] = m_cells[i];
        m_onOther[kept] = m_onOther[i];
        kept += m_water.isWater(m_cells[i].height, m_nearestOther[i]) ? 0 : 1;
    }
    m_cells.resize(kept);
    m_onOther.resize(kept);
}

void StableSample::readBlock(const GridWindow &block)
{
    const std::vector<std::uint8_t> unstable = m_ground.unstable
                                                   ? m_ground.unstable->maskOf(block)
                                                   : std::vector<std::uint8_t>(cellsOf(block));
    const std::vector<ResamplingPlan> plans =
        std::ranges::count(unstable, 0) > 0 ? m_planner.plan(block) : std::vector<ResamplingPlan>();
    if (plans.empty())
        return;
    const BlockHeights base(m_ground.base, block);
    const glm::mat2 toRise = m_planner.toRiseAt(centreOf(block));
    const glm::mat2 scale = m_planner.otherCellsPerMetreAt(centreOf(block));
    const glm::vec2 corner(block.column - m_ground.window.column, block.row - m_ground.window.row);

    for (const ResamplingPlan &plan : plans) {
        const GridWindow patch =
            widened(m_other.description(), plan.otherWindow, marginCells, marginCells);
        const std::vector<float> heights = readHeights(m_other, patch);
        const std::size_t before = m_cells.size();
        for (const DifferenceSegment &segment : plan.segments) {
            const glm::vec2 start(float(segment.column + plan.otherWindow.column - patch.column)
                                      + segment.columnFraction,
                                  float(segment.row + plan.otherWindow.row - patch.row)
                                      + segment.rowFraction);
            const auto [row, firstColumn] = std::div(std::int64_t(segment.first), block.columns);
            for (int i = 0; i < segment.cells; ++i) {
                const std::int64_t column = firstColumn + i;
                const glm::vec2 place =
                    start + float(i) * glm::vec2(segment.columnsPerCell, segment.rowsPerCell);
                const glm::i64vec2 nearest(glm::floor(place + 0.5F));
                const bool isOn = nearest.x >= 0 && nearest.x < patch.columns && nearest.y >= 0
                                  && nearest.y < patch.rows;
                const float own = base.row(row)[column];
                const float other = isOn ? heights[nearest.y * patch.columns + nearest.x] : NAN;
                if (unstable[segment.first + i] || std::isnan(own + other))
                    continue;
                glm::vec2 rise = toRise * base.riseAt(column, row);
                // Level ground shows no shift, and cliffs are badly mapped.
                if (const float squared = glm::dot(rise, rise); !(squared > 1e-4F && squared < 9))
                    rise = {0, 0};
                const float around = (base.row(row)[column - 1] + base.row(row)[column + 1]
                                      + base.row(row - 1)[column] + base.row(row + 1)[column])
                                     / 4;
                m_cells.push_back({corner + glm::vec2(column, row), rise, own,
                                   std::isnan(around) ? own : around, NAN});
                m_onOther.push_back({int(m_patches.size()), place.x, place.y});
                m_nearestOther.push_back(other);
            }
        }
        if (m_cells.size() == before)
            continue;
        m_patches.push_back({int(m_heights.size()),
                             int(patch.columns),
                             int(patch.rows),
                             {scale[0].x, scale[0].y, scale[1].x, scale[1].y},
                             plan.segments.front().footprint});
        m_heights.insert(m_heights.end(), heights.begin(), heights.end());
        m_otherCellsPerMetre =
            std::max<double>({m_otherCellsPerMetre, glm::length(scale[0]), glm::length(scale[1])});
    }
}

} // namespace tellurion
