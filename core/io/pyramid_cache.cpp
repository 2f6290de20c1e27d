#include "core/io/pyramid_cache.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/io/pyramid_file.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include <algorithm>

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
                                           const PyramidCache &cache)
{
    const GridDescription grid = source.description();
    const TerrainLayout layout(grid);
    if (grid.columns * grid.rows <= cache.inMemorySamples)
        return Terrain::inMemory(source, task);

    const QString path = QDir(cache.folder).filePath(cachedName(grid, layout));
    if (QFile::exists(path)) {
        try {
            markAsUsed(path);
            return openCached(path, grid);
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
