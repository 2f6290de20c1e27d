#include "core/terrain/pyramid_builder.h"

#include "core/base/job.h"
#include "core/base/task.h"
#include "core/terrain/node_table.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace tellurion {
namespace {

constexpr float missingHeight = std::numeric_limits<float>::quiet_NaN();

/// The rows of one level that the next row of tiles needs, with their margins.
struct Strip {
    std::vector<float> heights;
    std::size_t width = 0;
    int rowsFilled = 1; ///< the first strip starts with a margin above the lattice
    int tileRow = 0;
};

struct Band {
    std::vector<float> heights;
    std::int64_t missingSamples = 0;
};

class PyramidCutter {
public:
    PyramidCutter(const TerrainLayout &layout, TileSink &sink)
        : m_layout(layout), m_sink(sink), m_nodes(layout)
    {
        for (const TerrainLayout::Level &level : layout.levels) {
            const std::size_t width = std::size_t(level.tilesX) * tileCells + 3;
            const std::size_t rows = std::min(tileSide, level.samplesY + 2);
            m_strips.push_back({std::vector<float>(width * rows, missingHeight), width});
        }
    }

    /// `row` holds the grid's columns.
    void addLatticeRow(const float *row)
    {
        const bool isLast = m_nextRow == m_layout.cellsY;
        for (int level = 0; level <= m_layout.topLevel(); ++level) {
            if (m_nextRow % (1 << level) != 0 && !isLast)
                break;
            Strip &strip = m_strips[level];
            subsample(row, level, &strip.heights[strip.width * strip.rowsFilled++]);
            if (strip.rowsFilled == tileSide)
                cut(level);
            if (isLast && strip.tileRow < m_layout.levels[level].tilesY) {
                std::fill(strip.heights.data() + strip.width * strip.rowsFilled,
                          strip.heights.data() + strip.heights.size(), missingHeight);
                cut(level);
            }
        }
        ++m_nextRow;
    }

    std::vector<TerrainNode> finish()
    {
        m_strips.clear();
        return m_nodes.finish();
    }

private:
    void subsample(const float *row, int level, float *target) const
    {
        const int last = m_layout.levels[level].samplesX - 1;
        float *samples = target + 1;
        for (int i = 0; i < last; ++i)
            samples[i] = row[std::size_t(i) << level];
        samples[last] = row[m_layout.wraps ? 0 : m_layout.cellsX];
        if (m_layout.wraps) {
            samples[-1] = samples[last - 1];
            samples[last + 1] = samples[1];
        }
    }

    void cut(int level)
    {
        Strip &strip = m_strips[level];
        std::mutex nodesMutex;
        tbb::parallel_for(0, m_layout.levels[level].tilesX, [&](int x) {
            const TileKey key{level, x, strip.tileRow};
            const auto storage = std::make_unique_for_overwrite<float[]>(tileSamples); // NOLINT
            const std::span tile(storage.get(), tileSamples);
            const std::size_t rows = strip.heights.size() / strip.width;
            std::ranges::fill(tile.subspan(rows * tileSide), missingHeight);
            copyOverlap(strip.heights, {0, 0, std::int64_t(strip.width), std::int64_t(rows)}, tile,
                        {std::int64_t(x) * tileCells, 0, tileSide, tileSide});
            m_sink.put(key, tile);
            if (level == 0) {
                const TileSurvey survey = surveyTile(m_layout, key, tile);
                const std::scoped_lock lock(nodesMutex);
                m_nodes.add(survey);
            }
        });
        m_sink.endRow();
        if (++strip.tileRow == m_layout.levels[level].tilesY)
            return;
        strip.rowsFilled = tileSide - tileCells;
        std::copy_n(&strip.heights[strip.width * tileCells], strip.width * strip.rowsFilled,
                    strip.heights.begin());
    }

    const TerrainLayout &m_layout;
    TileSink &m_sink;
    NodeTableBuilder m_nodes;
    std::vector<Strip> m_strips;
    int m_nextRow = 0;
};

void readBand(GridSource &source, std::int64_t firstRow, Band &band)
{
    const GridDescription &grid = source.description();
    const std::int64_t rows = std::min<std::int64_t>(tileCells, grid.rows - firstRow);
    band.heights.resize(grid.columns * rows);
    source.read({0, firstRow, grid.columns, rows}, band.heights);
    std::uint32_t missing = 0;
    const auto isMissing = [](float height) {
        constexpr std::uint32_t exponent = 0x7f800000;
        return (std::bit_cast<std::uint32_t>(height) & exponent) == exponent;
    };
    for (const float height : band.heights)
        missing += std::uint32_t(isMissing(height));
    if (missing > 0)
        std::replace_if(band.heights.begin(), band.heights.end(), isMissing, missingHeight);
    band.missingSamples = missing;
}

/// A pole takes the mean of the row beside it.
std::vector<float> poleRowBeside(std::span<const float> row)
{
    double sum = 0;
    double count = 0;
    for (const float height : row) {
        sum += std::isnan(height) ? 0 : height;
        count += std::isnan(height) ? 0 : 1;
    }
    std::vector<float> pole(row.size(), count > 0 ? float(sum / count) : missingHeight);
    return pole;
}

void findHeightRange(TerrainSummary &summary)
{
    HeightRange range{summary.nodes.back().lowMetres, summary.nodes.back().highMetres};
    for (const float height : summary.repeatedColumn) {
        if (!std::isnan(height))
            range.include({height, height});
    }
    summary.minMetres = range.hasHeights() ? range.low : 0;
    summary.maxMetres = range.hasHeights() ? range.high : 0;
}

} // namespace

TerrainSummary buildPyramid(GridSource &source, TileSink &sink, Task &task)
{
    const GridDescription grid = source.description();
    const TerrainLayout layout(grid);
    const bool addsLastPole = layout.cellsY > layout.firstGridRow + grid.rows - 1;
    const bool repeatsColumn = layout.wraps && layout.cellsX < grid.columns;
    const QString stage = "Tiling " + grid.name;
    PyramidCutter cutter(layout, sink);
    TerrainSummary summary;

    Band band;
    Band nextBand;
    readBand(source, 0, nextBand);
    for (std::int64_t firstRow = 0; firstRow < grid.rows; firstRow += tileCells) {
        task.report(stage, double(firstRow) / double(grid.rows));
        std::swap(band, nextBand);
        std::optional<Job<>> reading;
        if (firstRow + tileCells < grid.rows)
            reading.emplace([&](Task &) { readBand(source, firstRow + tileCells, nextBand); });
        summary.missingSamples += band.missingSamples;
        for (std::int64_t y = firstRow; y < std::min(firstRow + tileCells, grid.rows); ++y) {
            const auto row =
                std::span(band.heights).subspan((y - firstRow) * grid.columns, grid.columns);
            if (y == 0 && layout.firstGridRow > 0)
                cutter.addLatticeRow(poleRowBeside(row).data());
            cutter.addLatticeRow(row.data());
            if (y == grid.rows - 1 && addsLastPole)
                cutter.addLatticeRow(poleRowBeside(row).data());
            if (repeatsColumn)
                summary.repeatedColumn.push_back(row.back());
        }
        if (reading)
            reading->take();
    }
    source.warnOfSamples(task);
    summary.nodes = cutter.finish();
    findHeightRange(summary);
    task.report(stage, 1);
    return summary;
}

} // namespace tellurion
