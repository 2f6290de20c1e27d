#include "backends/engines/analysis/alignment.h"

#include "backends/device.h"
#include "backends/engines/analysis/resampling_plan.h"
#include "core/base/task.h"
#include "core/terrain/terrain.h"

#include <algorithm>
#include <numeric>

namespace tellurion {
namespace {

/// Of the other terrain, round each patch: how far it may move before it is read again.
constexpr int marginCells = 16;

/// Stable cells, and the other terrain round them, on the device.
class StableSample {
public:
    StableSample(const Analysis &analysis, const ChangeGround &ground, const Terrain &other,
                 ResamplingPlanner &planner)
        : m_analysis(analysis), m_ground(ground), m_other(other), m_planner(planner)
    {
        read({0, 0});
    }

    /// Of the finer of the two terrains.
    double cellMetres() const { return m_cellMetres; }

    /// The sums of a step, and the differences for spread().
    std::array<double, FIT_SUMS> tryShift(const Shift &shift, double limitMetres)
    {
        const glm::dvec2 metres(shift.east, shift.north);
        if (glm::distance(metres, m_readAt) * m_otherCellsPerMetre > marginCells - 2)
            read(metres);
        std::array<double, FIT_SUMS> sums{};
        m_differences.clear();
        if (m_cells.empty())
            return sums;
        const ShiftTrial trial{float(metres.x - m_readAt.x), float(metres.y - m_readAt.y),
                               float(shift.up), float(1 / limitMetres)};
        const std::size_t groups = (m_cells.size() - 1) / STABLE_CELLS_PER_GROUP + 1;
        Queue &queue = m_analysis.queue;
        m_onDevice.differences.reserve(m_analysis, m_cells.size() * sizeof(float));
        m_onDevice.sums.reserve(m_analysis, groups * FIT_SUMS * sizeof(float));
        queue.launch({"fitShift", groups, ANALYSIS_LANES},
                     {*m_onDevice.heights, *m_onDevice.patches, *m_onDevice.cells,
                      std::uint32_t(m_cells.size()), trial, *m_onDevice.differences,
                      *m_onDevice.sums});
        const std::vector<float> parts = queue.read<float>(*m_onDevice.sums, groups * FIT_SUMS);
        for (std::size_t i = 0; i < parts.size(); ++i)
            sums[i % FIT_SUMS] += parts[i];
        m_differences = queue.read<float>(*m_onDevice.differences, m_cells.size());
        return sums;
    }

    std::vector<float> differences() const
    {
        std::vector<float> found = m_differences;
        std::erase_if(found, [](float metres) { return std::isnan(metres); });
        return found;
    }

    /// From some thousands of cells, which is enough for the weights.
    RobustSpread spreadOnSlopes() const
    {
        const std::size_t stride = m_slopingCells / 20000 + 1;
        std::vector<float> found;
        for (std::size_t i = 0; i < m_differences.size(); i += stride) {
            if (!std::isnan(m_differences[i]) && isSloping(m_cells[i]))
                found.push_back(m_differences[i]);
        }
        return RobustSpread::of(std::move(found));
    }

private:
    static bool isSloping(const StableCell &cell)
    {
        return cell.riseEast != 0 || cell.riseNorth != 0;
    }

    void read(glm::dvec2 shiftMetres)
    {
        constexpr std::size_t enoughCells = 500000;
        constexpr std::size_t mostHeights = std::size_t(1) << 24;
        m_readAt = shiftMetres;
        m_planner.setShift(shiftMetres);
        m_cells.clear();
        m_patches.clear();
        m_heights.clear();

        const auto sideMetres = [](const Terrain &terrain) {
            const CellSize cell =
                cellSizeAt(terrain.georeference(), centreOf(terrain.description()));
            return std::sqrt(cell.columnMetres * cell.rowMetres);
        };
        m_cellMetres = std::min(sideMetres(m_ground.base), sideMetres(m_other));
        const auto side = std::int64_t(
            std::clamp(256 * sideMetres(m_other) / sideMetres(m_ground.base), 1.0, 80.0));
        const GridWindow &window = m_ground.window;
        const std::int64_t across = (window.columns - 1) / side + 1;
        const std::int64_t blocks = across * ((window.rows - 1) / side + 1);
        // Steps of the golden section spread any number of blocks evenly.
        auto step = std::int64_t(0.618034 * double(blocks)) + 1;
        while (std::gcd(step, blocks) != 1)
            ++step;
        for (std::int64_t i = 0, index = 0;
             i < blocks && m_cells.size() < enoughCells && m_heights.size() < mostHeights;
             ++i, index = (index + step) % blocks) {
            m_analysis.task.throwIfCancelled();
            const std::int64_t left = index % across * side;
            const std::int64_t top = index / across * side;
            readBlock({window.column + left, window.row + top,
                       std::min(side, window.columns - left), std::min(side, window.rows - top)});
        }
        m_planner.setShift({0, 0});
        m_slopingCells = std::ranges::count_if(m_cells, isSloping);
        if (m_cells.empty())
            return;
        const auto upload = [&](ScratchBuffer &target, const auto &values) {
            m_analysis.queue.write(target.reserve(m_analysis, values.size() * sizeof values[0]),
                                   values);
        };
        upload(m_onDevice.heights, m_heights);
        upload(m_onDevice.patches, m_patches);
        upload(m_onDevice.cells, m_cells);
    }

    void readBlock(const GridWindow &block)
    {
        const std::vector<std::uint8_t> unstable = m_ground.unstable
                                                       ? m_ground.unstable->maskOf(block)
                                                       : std::vector<std::uint8_t>(cellsOf(block));
        if (std::ranges::count(unstable, 0) == 0)
            return;
        const std::vector<ResamplingPlan> plans = m_planner.plan(block);
        if (plans.empty())
            return;
        const GridWindow around = widened(m_ground.base.description(), block, 1, 1);
        const std::vector<float> base = readHeights(m_ground.base, around);
        const auto heightAt = [&](std::int64_t column, std::int64_t row) {
            column += block.column - around.column;
            row += block.row - around.row;
            const bool isOn =
                column >= 0 && column < around.columns && row >= 0 && row < around.rows;
            return isOn ? base[row * around.columns + column] : NAN;
        };
        const GridPoint middle{double(block.column) + double(block.columns - 1) / 2,
                               double(block.row) + double(block.rows - 1) / 2};
        const glm::mat2 toRise = glm::inverse(glm::transpose(m_planner.shiftStepsAt(middle)));
        const glm::mat2 scale = m_planner.otherCellsPerMetreAt(middle);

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
                const auto [row, firstColumn] =
                    std::div(std::int64_t(segment.first), block.columns);
                for (int i = 0; i < segment.cells; ++i) {
                    const std::int64_t column = firstColumn + i;
                    glm::vec2 place =
                        start + float(i) * glm::vec2(segment.columnsPerCell, segment.rowsPerCell);
                    const glm::vec2 nearest = glm::round(place);
                    if (glm::distance(place, nearest) < 0.001F)
                        place = nearest;
                    if (unstable[segment.first + i] || std::isnan(heightAt(column, row))
                        || nearest.x < 0 || nearest.x >= float(patch.columns) || nearest.y < 0
                        || nearest.y >= float(patch.rows)
                        || std::isnan(heights[std::int64_t(nearest.y) * patch.columns
                                              + std::int64_t(nearest.x)]))
                        continue;
                    glm::vec2 rise =
                        toRise
                        * glm::vec2(heightAt(column + 1, row) - heightAt(column - 1, row),
                                    heightAt(column, row + 1) - heightAt(column, row - 1))
                        / 2.0F;
                    // Level ground, such as a lake, shows no shift, and cliffs are badly mapped.
                    if (const float slope = glm::length(rise); !(slope > 0.01F && slope < 3))
                        rise = {0, 0};
                    m_cells.push_back({int(m_patches.size()), place.x, place.y,
                                       heightAt(column, row), rise.x, rise.y});
                }
            }
            if (m_cells.size() == before)
                continue;
            m_patches.push_back({int(m_heights.size()),
                                 int(patch.columns),
                                 int(patch.rows),
                                 {scale[0].x, scale[0].y, scale[1].x, scale[1].y}});
            m_heights.insert(m_heights.end(), heights.begin(), heights.end());
            m_otherCellsPerMetre = std::max<double>(
                {m_otherCellsPerMetre, glm::length(scale[0]), glm::length(scale[1])});
        }
    }

    const Analysis &m_analysis;
    const ChangeGround &m_ground;
    const Terrain &m_other;
    ResamplingPlanner &m_planner;
    glm::dvec2 m_readAt{};
    double m_cellMetres = 0;
    double m_otherCellsPerMetre = 0;
    std::size_t m_slopingCells = 0;
    std::vector<StableCell> m_cells;
    std::vector<StablePatch> m_patches;
    std::vector<float> m_heights;
    std::vector<float> m_differences;
    struct {
        ScratchBuffer heights;
        ScratchBuffer patches;
        ScratchBuffer cells;
        ScratchBuffer differences;
        ScratchBuffer sums;
    } m_onDevice;
};

/// The horizontal step that best explains the residuals, beside a constant. Empty if the slopes
/// cannot tell one.
std::optional<glm::dvec2> stepFrom(const std::array<double, FIT_SUMS> &sums)
{
    const double weight = sums[FIT_ONE];
    if (weight < double(leastStableCells) / 4)
        return {};
    const glm::dvec2 mean = glm::dvec2(sums[FIT_E], sums[FIT_N]) / weight;
    const glm::dmat2 scatter =
        glm::dmat2(sums[FIT_EE], sums[FIT_EN], sums[FIT_EN], sums[FIT_NN]) / weight
        - glm::outerProduct(mean, mean);
    const double trace = scatter[0][0] + scatter[1][1];
    if (!(trace > 1e-5 && glm::determinant(scatter) > 1e-3 * trace * trace))
        return {};
    return glm::inverse(scatter) * (glm::dvec2(sums[FIT_ER], sums[FIT_NR]) - mean * sums[FIT_R])
           / weight;
}

} // namespace

ShiftFit fitShift(const Analysis &analysis, const ChangeGround &ground, const Terrain &other,
                  ResamplingPlanner &planner)
{
    analysis.task.report("Reading stable ground", 0);
    StableSample sample(analysis, ground, other, planner);
    ShiftFit fit;
    sample.tryShift({}, 1);
    fit.cells = sample.differences().size();
    fit.before = RobustSpread::of(sample.differences());
    const RobustSpread unshifted = sample.spreadOnSlopes();

    constexpr int mostSteps = 50;
    RobustSpread spread = unshifted;
    fit.outcome = ShiftFit::Outcome::Unsettled;
    for (int i = 0; i < mostSteps && fit.outcome == ShiftFit::Outcome::Unsettled; ++i) {
        analysis.task.report("Aligning", double(i) / mostSteps);
        // Tukey's limit. Whole metres can have an NMAD of 0.
        const double limit = std::max({4.685 * spread.nmad, spread.magnitude95 / 4, 1e-3});
        const std::optional<glm::dvec2> step =
            stepFrom(sample.tryShift({fit.shift.east, fit.shift.north, -spread.median}, limit));
        if (!step) {
            fit.outcome = i == 0 ? ShiftFit::Outcome::TooEven : ShiftFit::Outcome::Unsettled;
            break;
        }
        fit.shift.east += step->x;
        fit.shift.north += step->y;
        sample.tryShift(fit.shift, 1);
        spread = sample.spreadOnSlopes();
        if (glm::length(*step) < 0.001 * sample.cellMetres())
            fit.outcome = ShiftFit::Outcome::Settled;
    }
    fit.after = RobustSpread::of(sample.differences());
    fit.shift.up = 0 - std::exchange(fit.after.median, 0);
    fit.spreadRatio = spread.nmad / unshifted.nmad;
    return fit;
}

} // namespace tellurion
