#include "core/terrain/tile_loader.h"

#include "core/base/error.h"

#include <algorithm>
#include <limits>
#include <thread>

namespace tellurion {
namespace {

/// Bounds the memory of tiles that nobody has taken yet.
constexpr std::size_t mostTilesBegun = 64;

} // namespace

TileLoader::TileLoader(std::shared_ptr<const Terrain> terrain, std::function<void()> onReady,
                       Finish finish)
    : m_terrain(std::move(terrain)), m_onReady(std::move(onReady)), m_finish(finish)
{
}

TileLoader::~TileLoader()
{
    const std::scoped_lock lock(m_mutex);
    m_waiting.clear();
}

/// Each job reads until nothing waits, or nothing more may be begun. Needs the lock.
void TileLoader::startJobs()
{
    const std::size_t wanted =
        std::min<std::size_t>({std::clamp(std::thread::hardware_concurrency(), 1U, 12U),
                               m_waiting.size(), mostTilesBegun - m_begun.size()});
    m_jobs.remove_if(std::mem_fn(&JobRun::isDone));
    for (; m_workingCount < wanted; ++m_workingCount)
        m_jobs.emplace_back([this](Task &) { work(); });
}

void TileLoader::request(const std::vector<TileKey> &tiles)
{
    const std::scoped_lock lock(m_mutex);
    m_waiting.clear();
    std::copy_if(tiles.begin(), tiles.end(), std::back_inserter(m_waiting), [&](TileKey tile) {
        return std::find(m_begun.begin(), m_begun.end(), tile) == m_begun.end();
    });
    startJobs();
}

std::optional<TileLoader::Tile> TileLoader::take(Wait wait)
{
    std::unique_lock lock(m_mutex);
    if (wait == Wait::UntilOneIsRead)
        m_hasTile.wait(lock,
                       [&] { return !m_ready.empty() || (m_waiting.empty() && m_begun.empty()); });
    if (m_ready.empty())
        return {};
    Tile tile = std::move(m_ready.front());
    m_ready.pop_front();
    std::erase(m_begun, tile.key);
    startJobs();
    return tile;
}

void TileLoader::work()
{
    std::unique_lock lock(m_mutex);
    while (!m_waiting.empty() && m_begun.size() < mostTilesBegun) {
        const TileKey key = m_waiting.front();
        m_waiting.pop_front();
        m_begun.push_back(key);
        lock.unlock();
        Tile tile = load(key);
        if (m_finish)
            m_finish(tile.heightsMetres);
        lock.lock();
        m_ready.push_back(std::move(tile));
        m_hasTile.notify_one();
        lock.unlock();
        m_onReady();
        lock.lock();
    }
    --m_workingCount;
}

TileLoader::Tile TileLoader::load(TileKey key) const
{
    Tile tile{key, std::vector<float>(tileSamples), {}};
    try {
        m_terrain->readTile(key, tile.heightsMetres);
    } catch (const std::exception &error) {
        tile.fault = QString::fromUtf8(error.what());
        tile.heightsMetres.assign(tileSamples, std::numeric_limits<float>::quiet_NaN());
        if (key.level > 0)
            rebuildFromFiner(tile);
    }
    return tile;
}

void TileLoader::rebuildFromFiner(Tile &tile) const
{
    const TileKey key = tile.key;
    const TerrainLayout::Level &own = m_terrain->layout().levels[key.level];
    const TerrainLayout::Level &finer = m_terrain->layout().levels[key.level - 1];
    std::vector<float> part(tileSamples);
    for (int quarter = 0; quarter < 4; ++quarter) {
        const std::optional<TileKey> child = m_terrain->layout().child(key, quarter);
        if (!child)
            continue;
        try {
            m_terrain->readTile(*child, part);
        } catch (const Error &) {
            continue;
        }
        // x and y count samples of the whole level.
        constexpr int half = tileCells / 2;
        for (int y = child->y * half; y < std::min((child->y + 1) * half + 1, own.samplesY); ++y) {
            for (int x = child->x * half; x < std::min((child->x + 1) * half + 1, own.samplesX);
                 ++x) {
                tile.heightsMetres[tileOffset(x - key.x * tileCells, y - key.y * tileCells)] =
                    part[tileOffset(std::min(2 * x, finer.samplesX - 1) - child->x * tileCells,
                                    std::min(2 * y, finer.samplesY - 1) - child->y * tileCells)];
            }
        }
    }
}

} // namespace tellurion
