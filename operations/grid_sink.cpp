#include "operations/grid_sink.h"

#include "backends/device.h"
#include "core/base/error.h"
#include "core/base/task.h"
#include "core/io/pyramids/pyramid_cache.h"
#include "core/session/datasets.h"
#include "core/terrain/computed_grid.h"
#include "core/terrain/terrain_layout.h"
#include "fcntl.h"
#include <QDir>
#include <QTemporaryFile>

namespace tellurion {

namespace {

std::shared_ptr<float> roomForCells(std::size_t count)
{
    constexpr std::size_t mostInMemory = std::size_t(1) << 27;
    if (count <= mostInMemory) {
        const auto cells = std::make_shared<std::vector<float>>(count);
        return {cells, cells->data()};
    }
    const QDir folder(PyramidCache::fromEnvironment().folder);
    const auto file = std::make_shared<QTemporaryFile>(folder.filePath("result"));
    const auto bytes = qint64(count) * qint64(sizeof(float));
    uchar *mapped =
        folder.mkpath(".") && file->open() && posix_fallocate(file->handle(), 0, bytes) == 0
            ? file->map(0, bytes)
            : nullptr;
    if (!mapped)
        throw Error(
            QString(
                "%1 has no room for a result of %2 MB. Name another folder in TELLURION_CACHE_DIR.")
                .arg(folder.path())
                .arg(bytes >> 20));
    return {file, reinterpret_cast<float *>(mapped)};
}

} // namespace

ResultSink blocksFor(GridSink *sink, const Analysis &analysis, const GridPlan &plan)
{
    if (!sink)
        return {};
    sink->layers = plan.layers;
    return sink->begin(analysis, plan);
}

GridPlan planOfRegion(const GridDescription &grid, const std::optional<MapRegion> &region,
                      std::vector<GridLayer> layers)
{
    const GridWindow window = windowOf(grid, region);
    return {grid, window, region ? std::optional(window) : std::nullopt, std::move(layers)};
}

std::shared_ptr<const Values> KeptGrid::toValues(Task &task) const
{
    GridDescription named = grid;
    named.name = layer.name;
    named.identity.clear();
    const auto source =
        gridReadBy(named, [this](const GridWindow &window, std::span<float> samples) {
            copyOverlap(cells(), {0, 0, grid.columns, grid.rows}, samples, window);
        });
    return std::make_shared<Values>(loadTerrain(*source, task),
                                    Quantity{layer.title, layer.units, layer.coloring},
                                    cachingKeeper(task));
}

ResultSink HostGridSink::begin(const Analysis &analysis, const GridPlan &plan)
{
    const GridWindow frame =
        plan.frame.value_or(GridWindow{0, 0, plan.grid.columns, plan.grid.rows});
    GridDescription described = describeWindow(plan.grid, frame);
    if (!plan.layers.front().isHeight)
        described.georeference.verticalDatum.clear();
    open(described);
    return [this, &analysis, &grid = plan.grid, frame](std::size_t layer, const GridWindow &block,
                                                       const Buffer &values) {
        for (const GridWindow &band : blocksOf(block, block.columns, tileCells)) {
            analysis.task.throwIfCancelled();
            const std::vector<float> all = analysis.queue.read<float>(
                values, cellsOf(band), (band.row - block.row) * block.columns);
            for (const WindowPart &part : partsIn(grid, band, frame)) {
                std::vector<float> piece(cellsOf(part.inFrame));
                for (std::int64_t row = 0; row < band.rows; ++row)
                    std::copy_n(&all[row * band.columns + part.offset], part.inFrame.columns,
                                &piece[row * part.inFrame.columns]);
                write(layer, part.inFrame, piece);
            }
        }
    };
}

void GridFile::open(const GridDescription &frame)
{
    m_writer = openGridWriter(m_path, frame, layers);
}

void GridFile::write(std::size_t layer, const GridWindow &window, std::span<const float> values)
{
    m_writer->write(layer, window, values);
}

std::vector<KeptGrid> GridArrays::kept() const
{
    std::vector<KeptGrid> all = m_kept;
    for (std::size_t i = 0; i < all.size(); ++i)
        all[i].layer = layers[i];
    return all;
}

void GridArrays::open(const GridDescription &frame)
{
    m_kept.clear();
    for (const GridLayer &layer : layers) {
        m_kept.push_back({frame, layer, roomForCells(std::size_t(frame.columns * frame.rows))});
        std::ranges::fill(m_kept.back().cells(), NAN);
    }
}

void GridArrays::write(std::size_t layer, const GridWindow &window, std::span<const float> block)
{
    for (std::int64_t row = 0; row < window.rows; ++row)
        std::copy_n(&block[row * window.columns], window.columns,
                    &m_kept[layer]
                         .cells()[(window.row + row) * m_kept[layer].grid.columns + window.column]);
}

} // namespace tellurion
