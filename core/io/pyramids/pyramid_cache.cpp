#include "core/io/pyramids/pyramid_cache.h"

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/base/task.h"
#include "core/io/pyramids/pyramid_file.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include <algorithm>
#include <shared_mutex>
#include <tbb/task_arena.h>

namespace tellurion {
namespace {

constexpr const char *cachedSuffix = ".pyramid.h5";

QString cachedName(const GridDescription &grid, const TerrainLayout &layout)
{
    const QString key =
        QString("%1 %2 %3 %4 ")
            .arg(layout.cellsX)
            .arg(layout.cellsY)
            .arg(int(layout.wraps))
            .arg(layout.firstGridRow)
        + (grid.identity.isEmpty() ? QUuid::createUuid().toString() : grid.identity);
    return QCryptographicHash::hash(key.toUtf8(), QCryptographicHash::Sha256).toHex().left(32)
           + cachedSuffix;
}

std::shared_ptr<const Terrain> openCached(const QString &path, const GridDescription &grid)
{
    return openPyramid(hdf5::open(hdf5::openFile(path), "terrain"), grid);
}

/// The tiles of a cached pyramid, which is made again when one fails.
class HealingTiles : public TileStore {
public:
    HealingTiles(std::shared_ptr<const Terrain> cached, QString path, Reopen reopen)
        : m_cached(std::move(cached)), m_path(std::move(path)), m_reopen(std::move(reopen))
    {
    }

    void read(TileKey tile, std::span<float> heightsMetres) const override
    {
        try {
            const std::shared_lock lock(m_mutex);
            return m_cached->tiles().read(tile, heightsMetres);
        } catch (const Error &) {
            // While it holds the lock, this thread must not take up another read.
            tbb::this_task_arena::isolate([&] { rebuildOnce(); });
        }
        const std::shared_lock lock(m_mutex);
        m_cached->tiles().read(tile, heightsMetres);
    }

private:
    void rebuildOnce() const
    {
        const std::unique_lock lock(m_mutex);
        if (std::exchange(m_isRebuilt, true))
            return;
        QFile::remove(m_path);
        Task task;
        const std::shared_ptr<GridSource> source = m_reopen ? m_reopen(task) : nullptr;
        if (!source || source->description().identity != m_cached->description().identity)
            return;
        writePyramidFile(m_path, *source, task);
        m_cached = openCached(m_path, source->description());
    }

    mutable std::shared_mutex m_mutex;
    mutable std::shared_ptr<const Terrain> m_cached;
    mutable bool m_isRebuilt = false;
    QString m_path;
    Reopen m_reopen;
};

void markAsUsed(const QString &path)
{
    QFile file(path);
    if (file.open(QIODevice::ReadOnly))
        file.setFileTime(QDateTime::currentDateTimeUtc(), QFileDevice::FileModificationTime);
}

/// A process that still reads a removed file keeps its contents.
void trimCache(const PyramidCache &cache, const QString &keptPath)
{
    std::int64_t bytes = QFileInfo(keptPath).size();
    const QStringList pattern{QString(32, '?') + cachedSuffix};
    for (const QFileInfo &file :
         QDir(cache.folder).entryInfoList(pattern, QDir::Files, QDir::Time)) {
        if (file == QFileInfo(keptPath))
            continue;
        bytes += file.size();
        if (bytes > cache.capacityBytes)
            QFile::remove(file.filePath());
    }
}

} // namespace

PyramidCache PyramidCache::fromEnvironment()
{
    const QString standardFolder =
        QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation)
        + "/tellurion/pyramids";
    const QString capacity = qEnvironmentVariable("TELLURION_CACHE_GB", "20");
    bool isNumber = false;
    const double gigabytes = capacity.toDouble(&isNumber);
    if (!isNumber || !(gigabytes >= 0))
        throw Error("TELLURION_CACHE_GB is \"" + capacity + "\"; give a number of gigabytes.");
    return {qEnvironmentVariable("TELLURION_CACHE_DIR", standardFolder),
            std::int64_t(std::min(gigabytes, 1e9) * 1e9)};
}

std::shared_ptr<const Terrain> loadTerrain(GridSource &source, Task &task,
                                           const PyramidCache &cache, const Reopen &reopen)
{
    const GridDescription grid = source.description();
    const TerrainLayout layout(grid);
    if (grid.columns * grid.rows <= cache.inMemorySamples)
        return Terrain::inMemory(source, task);

    const QString path = QDir(cache.folder).filePath(cachedName(grid, layout));
    AtomicFile::removeLeftovers(cache.folder);
    if (QFile::exists(path)) {
        try {
            markAsUsed(path);
            const std::shared_ptr<const Terrain> cached = openCached(path, grid);
            return std::make_shared<Terrain>(grid, cached->summary(),
                                             std::make_unique<HealingTiles>(cached, path, reopen));
        } catch (const Error &) {
            task.warn(grid.name + ": its cached pyramid is damaged, and is made again.");
        }
    }
    if (!QDir().mkpath(cache.folder)) {
        throw Error(grid.name + ": cannot create the folder " + cache.folder
                    + " for its pyramid. Name another in TELLURION_CACHE_DIR.");
    }
    writePyramidFile(path, source, task);
    auto terrain = openCached(path, grid);
    if (grid.identity.isEmpty())
        QFile::remove(path);
    else
        trimCache(cache, path);
    return terrain;
}

} // namespace tellurion
