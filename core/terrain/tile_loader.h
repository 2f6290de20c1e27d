#pragma once

#include "core/base/job.h"
#include "core/terrain/terrain.h"

#include <condition_variable>
#include <deque>
#include <functional>
#include <list>

namespace tellurion {

/// Reads and inflates a terrain's tiles in a few jobs. One thread calls it.
class TileLoader {
public:
    struct Tile {
        TileKey key;
        std::vector<float> heightsMetres;
        /// Set for a damaged tile. A coarse one is then made from finer ones; a finest one is a
        /// hole.
        QString fault;
    };

    using Finish = void (*)(std::vector<float> &heightsMetres);

    /// On a job's thread, `finish` may add to each tile, and `onReady` is called when it can be
    /// taken.
    TileLoader(std::shared_ptr<const Terrain> terrain, std::function<void()> onReady,
               Finish finish = nullptr);
    ~TileLoader();

    /// Replaces the tiles that wait to be read, the most urgent first.
    void request(const std::vector<TileKey> &tiles);

    enum class Wait { No, UntilOneIsRead };
    /// Empty if no tile is ready or, when waiting, if none is still to come.
    std::optional<Tile> take(Wait wait);

private:
    void startJobs();
    void work();
    Tile load(TileKey key) const;
    void rebuildFromFiner(Tile &tile) const;

    std::shared_ptr<const Terrain> m_terrain;
    std::function<void()> m_onReady;
    Finish m_finish;
    std::mutex m_mutex;
    std::condition_variable m_hasTile;
    std::deque<TileKey> m_waiting;
    std::vector<TileKey> m_begun; ///< being read, or ready
    std::deque<Tile> m_ready;
    unsigned m_workingCount = 0;
    std::list<Job<>> m_jobs;
};

} // namespace tellurion
