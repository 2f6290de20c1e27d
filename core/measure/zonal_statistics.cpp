#include "core/measure/zonal_statistics.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/measure/distribution.h"
#include "core/measure/grid_windows.h"
#include "core/measure/ground_scale.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

namespace tellurion {
namespace {

constexpr std::size_t halfKeys = 1 << 16;

/// The two middle values: among all of them, or by counting first the upper halves of their keys
/// and then the lower.
class MiddleValues {
public:
    std::size_t held() const { return m_values.size(); }
    bool isCounted() const { return !m_counts.empty(); }

    void add(std::span<const float> values)
    {
        if (!isCounted())
            return void(m_values.insert(m_values.end(), values.begin(), values.end()));
        for (const float value : values) {
            const std::uint32_t key = orderOf(value);
            if (!m_isRefining)
                ++m_counts[key >> 16];
            for (std::size_t i = 0; m_isRefining && i < 2; ++i)
                m_counts[i * halfKeys + key % halfKeys] += key >> 16 == m_upper[i] ? 1 : 0;
        }
    }

    void startCounting()
    {
        m_counts.resize(halfKeys);
        add(std::exchange(m_values, {}));
    }

    void startRefining(std::size_t count)
    {
        m_ranks = {(count - 1) / 2, count / 2};
        m_upper = {binOf(m_counts.data(), m_ranks[0]), binOf(m_counts.data(), m_ranks[1])};
        m_counts.assign(2 * halfKeys, 0);
        m_isRefining = true;
    }

    /// Once.
    double takeMedian()
    {
        if (m_isRefining)
            return std::midpoint<double>(
                valueOfOrder(m_upper[0] << 16 | binOf(m_counts.data(), m_ranks[0])),
                valueOfOrder(m_upper[1] << 16 | binOf(&m_counts[halfKeys], m_ranks[1])));
        std::vector<float> values = std::exchange(m_values, {});
        const auto middle = values.begin() + std::ssize(values) / 2;
        std::nth_element(values.begin(), middle, values.end());
        return std::midpoint<double>(
            *middle, values.size() % 2 == 1 ? *middle : *std::max_element(values.begin(), middle));
    }

private:
    /// Leaves the rank within that bin.
    static std::uint32_t binOf(const std::uint32_t *counts, std::size_t &rank)
    {
        std::uint32_t bin = 0;
        while (bin + 1 < halfKeys && rank >= counts[bin])
            rank -= counts[bin++];
        return bin;
    }

    std::vector<float> m_values;
    std::vector<std::uint32_t> m_counts;
    bool m_isRefining = false;
    std::array<std::size_t, 2> m_ranks{};
    std::array<std::uint32_t, 2> m_upper{};
};

struct Zone {
    ZoneStatistics figures;
    double first = NAN; ///< sums are about it, so that they do not cancel
    double sum = 0;
    double squares = 0;
    MiddleValues middle = {};

    /// Cells of about one area.
    void add(std::span<const float> values, double area)
    {
        first = figures.cells == 0 ? values.front() : first;
        double own = 0;
        double ownSquares = 0;
        for (const float value : values) {
            own += value - first;
            ownSquares += (value - first) * (value - first);
        }
        const auto [lowest, highest] = std::ranges::minmax(values);
        figures.lowest = std::fmin(figures.lowest, lowest);
        figures.highest = std::fmax(figures.highest, highest);
        figures.cells += values.size();
        figures.areaSquareMetres += area * double(values.size());
        sum += area * own;
        squares += area * ownSquares;
    }
};

class ZoneGatherer {
public:
    ZoneGatherer(const GridDescription &grid, const BlockReader &values, const Zones &zones)
        : m_grid(grid), m_scale(grid), m_values(values), m_zones(zones)
    {
        for (const OutlineCells::Run &run :
             zones.inside ? zones.inside->runs() : std::vector<OutlineCells::Run>())
            m_lastRows[run.feature] = run.row;
    }

    std::vector<ZoneStatistics> gather(Task &task)
    {
        pass(false, task);
        bool isAnyCounted = false;
        for (auto &[key, zone] : m_all) {
            isAnyCounted |= zone.middle.isCounted();
            if (zone.middle.isCounted())
                zone.middle.startRefining(zone.figures.cells);
        }
        if (isAnyCounted)
            pass(true, task);
        std::vector<ZoneStatistics> all;
        for (auto &[key, zone] : m_all) {
            ZoneStatistics &figures = all.emplace_back(zone.figures);
            std::tie(figures.feature, figures.bin) = key;
            const double offset = zone.sum / figures.areaSquareMetres;
            figures.mean = zone.first + offset;
            figures.deviation =
                std::sqrt(std::max(zone.squares / figures.areaSquareMetres - offset * offset, 0.0));
            figures.integral = figures.mean * figures.areaSquareMetres;
            figures.median = std::isnan(figures.median) ? zone.middle.takeMedian() : figures.median;
        }
        return all;
    }

private:
    void pass(bool isSecond, Task &task)
    {
        const std::vector<GridWindow> blocks = blocksForOnePass(m_grid, 1 << 21);
        for (const GridWindow &block : blocks) {
            task.report("Summing", double(&block - blocks.data()) / double(blocks.size()));
            std::vector<OutlineCells::Run> runs =
                m_zones.inside ? m_zones.inside->runsIn(block) : std::vector<OutlineCells::Run>();
            for (int row = 0; !m_zones.inside && row < block.rows; ++row)
                runs.push_back({0, row, 0, int(block.columns)});
            if (!runs.empty())
                addBlock(block, runs, isSecond);
            if (!isSecond)
                release(block.row);
        }
    }

    void addBlock(const GridWindow &block, const std::vector<OutlineCells::Run> &runs,
                  bool isSecond)
    {
        const std::vector<float> values = m_values(block);
        const std::vector<float> by = m_zones.by ? m_zones.by(block) : std::vector<float>();
        const SmoothField areas = m_scale.cellAreasIn(block);
        const auto longest = int(std::min(m_scale.columnsOfEvenArea(), block.columns));
        for (const OutlineCells::Run &run : runs) {
            const std::size_t line = std::size_t(run.row) * block.columns;
            const auto binAt = [&](int column) {
                return std::isnan(values[line + column]) ? NAN
                       : by.empty()                      ? 0
                                    : std::floor(by[line + column] / m_zones.binWidth);
            };
            for (int first = run.first, end = 0; first < run.end; first = end) {
                const double bin = binAt(first);
                for (end = first + 1;
                     end < std::min(run.end, first + longest) && binAt(end) == bin;)
                    ++end;
                if (std::isnan(bin))
                    continue;
                constexpr std::size_t mostZones = 1'000'000;
                if (m_all.size() >= mostZones || std::abs(bin) > 1e15)
                    throw Error("there would be over a million rows. Choose wider ⟦bins⟧.");
                Zone &zone = m_all[{run.feature, std::int64_t(bin)}];
                const std::span cells = std::span(values).subspan(line + first, end - first);
                if (!isSecond)
                    zone.add(cells, areas.at((first + end - 1) / 2.0, run.row));
                if (!isSecond || zone.middle.isCounted())
                    zone.middle.add(cells);
            }
        }
    }

    /// Lets go of the values of outlines that have ended above a row, and of large zones if many
    /// are held.
    void release(std::int64_t row)
    {
        constexpr std::size_t mostHeld = 1 << 24;
        std::size_t held = 0;
        for (auto &[key, zone] : m_all) {
            if (zone.middle.held() > 0 && m_zones.inside && m_lastRows[key.first] < row)
                zone.figures.median = zone.middle.takeMedian();
            held += zone.middle.held();
        }
        for (auto &[key, zone] : m_all) {
            if (held > mostHeld && zone.middle.held() > 2 * halfKeys)
                zone.middle.startCounting();
        }
    }

    const GridDescription &m_grid;
    GroundScale m_scale;
    const BlockReader &m_values;
    const Zones &m_zones;
    std::map<std::uint32_t, int> m_lastRows;
    std::map<std::pair<std::uint32_t, std::int64_t>, Zone> m_all;
};

} // namespace

std::vector<ZoneStatistics> zonalStatistics(const GridDescription &grid, const BlockReader &values,
                                            const Zones &zones, Task &task)
{
    return ZoneGatherer(grid, values, zones).gather(task);
}

} // namespace tellurion
