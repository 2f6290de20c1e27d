#include "core/io/grids/tile_folder.h"

#include "core/base/file_stamp.h"
#include "core/io/grids/mosaic.h"
#include "core/terrain/terrain.h"

#include <QCryptographicHash>
#include <QDir>

namespace tellurion {
namespace {

std::shared_ptr<GridSource> onlyGridOf(const LoadedFile &file)
{
    if (file.grids.size() + file.terrains.size() != 1)
        throw Error(file.path + ": a tile holds one grid. Move this file out of the folder.");
    return file.grids.empty() ? asGridSource(file.terrains.front().terrain) : file.grids.front();
}

class ClosedTile : public GridSource {
public:
    ClosedTile(GridDescription grid, FileRequest request, TileLoading load)
        : m_grid(std::move(grid)), m_request(std::move(request)), m_load(std::move(load))
    {
    }

    const GridDescription &description() const override { return m_grid; }

    void read(const GridWindow &window, std::span<float> heightsMetres) override
    {
        if (Task unheard; !m_open)
            m_open = onlyGridOf(m_load(m_request, unheard));
        if (m_open->description().identity != m_grid.identity)
            throw Error(m_request.argument + ": the tile has changed since its folder was opened.");
        m_open->read(window, heightsMetres);
        Task heard;
        m_open->warnOfSamples(heard);
        m_warnings << heard.warnings();
        m_warnings.removeDuplicates();
        if (window.row + window.rows == m_grid.rows)
            m_open.reset();
    }

    void warnOfSamples(Task &task) const override
    {
        for (const QString &warning : m_warnings)
            task.warn(warning);
    }

private:
    GridDescription m_grid;
    FileRequest m_request;
    TileLoading m_load;
    std::shared_ptr<GridSource> m_open;
    QStringList m_warnings;
};

} // namespace

bool loadTileFolder(LoadContext &context, LoadedFile &loaded, const TileLoading &load)
{
    const QFileInfoList files =
        QDir(context.path)
            .entryInfoList({"*.tif", "*.tiff", "*.hgt", "*.dt?", "*.dem", "*.asc", "*.img", "*.bag",
                            "*.grd", "*.nc", "*.h5", "*.xyz"},
                           QDir::Files, QDir::Name);
    std::vector<std::shared_ptr<GridSource>> tiles;
    QCryptographicHash identity(QCryptographicHash::Sha1);
    QStringList assumed;
    for (const QFileInfo &file : files) {
        context.task.report("Reading the tiles' headers",
                            double(tiles.size()) / double(files.size()));
        FileRequest request = context.request;
        request.argument = file.filePath();
        request.followsClock = request.isBesideTerrain = false;
        Task quiet;
        const LoadedFile tile = load(request, quiet);
        const GridDescription grid = onlyGridOf(tile)->description();
        tiles.push_back(std::make_shared<ClosedTile>(grid, request, load));
        identity.addData((grid.identity + file.fileName() + stampOfFiles(tile.files)).toUtf8());
        context.files << tile.files;
        std::tie(loaded.use, context.title, context.unit) =
            std::tie(tile.use, tile.title, tile.unit);
        // What was assumed of one tile was as a rule assumed of all.
        for (const QString &warning : quiet.warnings()) {
            if (const QString cause = QString(warning).remove(tile.path);
                !assumed.contains(cause)) {
                assumed << cause;
                context.task.warn(warning);
            }
        }
        if (context.assumptions.empty())
            context.assumptions = tile.assumptions;
    }
    if (!tiles.empty())
        loaded.grids.push_back(mosaicOf(tiles,
                                        QDir(QFileInfo(context.path).absoluteFilePath()).dirName(),
                                        context.task, identity.result().toHex()));
    return !tiles.empty();
}

} // namespace tellurion
