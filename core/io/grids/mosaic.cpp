#include "core/io/grids/mosaic.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/io/grids/raster.h"
#include "core/terrain/crs.h"
#include "core/terrain/vertical_datum.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

/// Headers round their corners and steps, so samples this close to the lattice count as on it.
constexpr double alignedCells = 0.01;

/// How one axis of a tile lies along the mosaic's.
struct TileAxis {
    double start = 0; ///< the mosaic index of the tile's first sample
    double step = 1;  ///< mosaic cells to a cell of the tile
    std::int64_t count = 0;
    bool isAligned = false;

    TileAxis(double first, double cells, std::int64_t samples)
        : start(first), step(cells), count(samples)
    {
        isAligned = std::abs(start - std::round(start)) < alignedCells
                    && std::abs(step - 1) * double(count) < 2 * alignedCells;
        if (isAligned) {
            start = std::round(start);
            step = 1;
        }
    }

    /// The mosaic indices within the tile's outer edges, from `first()` up to before `end()`.
    double first() const { return std::ceil(start - step / 2 - 1e-9); }
    double end() const { return std::ceil(start + step * (double(count) - 0.5) - 1e-9); }
    double tileIndex(std::int64_t index) const
    {
        return std::clamp((double(index) - start) / step, 0.0, double(count - 1));
    }
};

struct MosaicTile {
    std::shared_ptr<GridSource> source;
    TileAxis across;
    TileAxis down;
};

/// Bilinear, but the nearest sample beside missing data, so that voids do not grow.
float sampleTile(const std::vector<float> &heights, std::int64_t columns, double x, double y)
{
    const auto at = [&](double column, double row) {
        return heights[std::size_t(row) * std::size_t(columns) + std::size_t(column)];
    };
    const double left = std::floor(x);
    const double top = std::floor(y);
    if (x == left && y == top)
        return at(x, y);
    const auto along = [&](double row) {
        return std::lerp(double(at(left, row)), double(at(std::ceil(x), row)), x - left);
    };
    const double height = std::lerp(along(top), along(std::ceil(y)), y - top);
    return std::isnan(height) ? at(std::round(x), std::round(y)) : float(height);
}

class Mosaic : public GridSource {
public:
    Mosaic(GridDescription description, std::vector<MosaicTile> tiles)
        : m_description(std::move(description)), m_tiles(std::move(tiles))
    {
    }

    const GridDescription &description() const override { return m_description; }

    void read(const GridWindow &window, std::span<float> heightsMetres) override
    {
        std::fill(heightsMetres.begin(), heightsMetres.end(), NAN);
        for (const MosaicTile &tile : m_tiles)
            paint(tile, window, heightsMetres);
    }

    void warnOfSamples(Task &task) const override
    {
        for (const MosaicTile &tile : m_tiles)
            tile.source->warnOfSamples(task);
    }

private:
    static void paint(const MosaicTile &tile, const GridWindow &window,
                      std::span<float> heightsMetres)
    {
        const std::int64_t left = std::max(window.column, std::int64_t(tile.across.first()));
        const std::int64_t right =
            std::min(window.column + window.columns, std::int64_t(tile.across.end()));
        const std::int64_t top = std::max(window.row, std::int64_t(tile.down.first()));
        const std::int64_t bottom =
            std::min(window.row + window.rows, std::int64_t(tile.down.end()));
        if (left >= right || top >= bottom)
            return;
        GridWindow part{std::int64_t(tile.across.tileIndex(left)),
                        std::int64_t(tile.down.tileIndex(top))};
        part.columns = std::int64_t(std::ceil(tile.across.tileIndex(right - 1))) - part.column + 1;
        part.rows = std::int64_t(std::ceil(tile.down.tileIndex(bottom - 1))) - part.row + 1;
        std::vector<float> heights(std::size_t(part.columns * part.rows));
        tile.source->read(part, heights);
        for (std::int64_t row = top; row < bottom; ++row) {
            const double y = tile.down.tileIndex(row) - double(part.row);
            for (std::int64_t column = left; column < right; ++column) {
                const float height = sampleTile(
                    heights, part.columns, tile.across.tileIndex(column) - double(part.column), y);
                if (!std::isnan(height))
                    heightsMetres[(row - window.row) * window.columns + column - window.column] =
                        height;
            }
        }
    }

    GridDescription m_description;
    std::vector<MosaicTile> m_tiles;
};

QString systemOf(const Georeference &place)
{
    return !place.crs.isEmpty() ? crsLabel(place.crs) : place.isDegrees ? "degrees" : "no CRS";
}

void checkJoinable(const GridDescription &first, const GridDescription &tile)
{
    const Georeference &a = first.georeference;
    const Georeference &b = tile.georeference;
    if (b.columnStep.y != 0 || b.rowStep.x != 0)
        throw Error(tile.name + ": a rotated grid cannot join a mosaic. Turn it with gdalwarp.");
    if (a.isDegrees != b.isDegrees || a.body != b.body || a.metresPerUnit != b.metresPerUnit
        || (!a.crs.isEmpty() && !b.crs.isEmpty() && !isSameCrs(a.crs, b.crs)))
        throw Error(QString("%1 is in %2, but %3 is in %4. The tiles of a mosaic share a CRS: "
                            "reproject one with gdalwarp, or correct it with ⟦crs⟧.")
                        .arg(first.name, systemOf(a), tile.name, systemOf(b)));
}

/// Each tile's first x. Longitudes are turned so that the mosaic leaves out the widest gap.
std::vector<double> firstColumns(const std::vector<std::shared_ptr<GridSource>> &tiles)
{
    std::vector<double> starts;
    starts.reserve(tiles.size());
    for (const auto &tile : tiles)
        starts.push_back(tile->description().georeference.origin.x);
    if (!tiles.front()->description().georeference.isDegrees)
        return starts;
    const auto turnedPast = [](double x, double west) {
        return x - 360 * std::floor((x - west) / 360 + 1e-9);
    };
    const auto spanFrom = [&](double west) {
        double east = west;
        for (std::size_t i = 0; i < tiles.size(); ++i) {
            const GridDescription &grid = tiles[i]->description();
            east = std::max(east, turnedPast(starts[i], west)
                                      + grid.georeference.columnStep.x * double(grid.columns - 1));
        }
        return east - west;
    };
    std::vector<double> candidates = starts;
    std::sort(candidates.begin(), candidates.end());
    candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
    double west = candidates.front();
    for (const double candidate : candidates)
        west = spanFrom(candidate) < spanFrom(west) - 1e-6 ? candidate : west;
    for (double &start : starts)
        start = turnedPast(start, west);
    return starts;
}

} // namespace

std::shared_ptr<GridSource> mosaicOf(std::vector<std::shared_ptr<GridSource>> tiles,
                                     const QString &name, Task &task, const QString &identity)
{
    const std::vector<double> starts = firstColumns(tiles);
    Georeference place = tiles.front()->description().georeference;
    place.origin.x = starts.front();
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        checkJoinable(tiles.front()->description(), tiles[i]->description());
        if (datumsDiffer(place.verticalDatum, tiles[i]->description().georeference.verticalDatum))
            tiles[i] = convertHeights(tiles[i], place.verticalDatum);
        const Georeference &tile = tiles[i]->description().georeference;
        if (place.verticalDatum.isEmpty())
            place.verticalDatum = tile.verticalDatum;
        if (tile.columnStep.x < 0.999 * place.columnStep.x)
            std::tie(place.origin.x, place.columnStep) = std::tie(starts[i], tile.columnStep);
        if (tile.rowStep.y > 0.999 * place.rowStep.y)
            std::tie(place.origin.y, place.rowStep) = std::tie(tile.origin.y, tile.rowStep);
        if (place.crs.isEmpty())
            place.crs = tile.crs;
    }

    std::vector<MosaicTile> placed;
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        const GridDescription &grid = tiles[i]->description();
        const Georeference &tile = grid.georeference;
        placed.push_back({tiles[i],
                          {(starts[i] - place.origin.x) / place.columnStep.x,
                           tile.columnStep.x / place.columnStep.x, grid.columns},
                          {(tile.origin.y - place.origin.y) / place.rowStep.y,
                           tile.rowStep.y / place.rowStep.y, grid.rows}});
    }
    const auto extent = [&](TileAxis MosaicTile::*axis) {
        double first = 0;
        double end = 0;
        for (const MosaicTile &tile : placed) {
            first = std::min(first, (tile.*axis).first());
            end = std::max(end, (tile.*axis).end());
        }
        for (MosaicTile &tile : placed)
            (tile.*axis).start -= first;
        return std::pair(first, end - first);
    };
    const auto [firstColumn, columns] = extent(&MosaicTile::across);
    const auto [firstRow, rows] = extent(&MosaicTile::down);
    if (std::max(columns, rows) > double(maxGridSide) || columns * rows > double(maxGridSamples))
        throw Error(
            QString("the mosaic would have %1×%2 samples; the limit is %3. Join fewer tiles, "
                    "or check that they are neighbours.")
                .arg(columns, 0, 'g', 15)
                .arg(rows, 0, 'g', 15)
                .arg(maxGridSamples));
    const auto resampled = std::count_if(placed.begin(), placed.end(), [](const MosaicTile &tile) {
        return !tile.across.isAligned || !tile.down.isAligned;
    });
    if (resampled > 0)
        task.warn(
            QString(
                "%1 of the %2 tiles are off the mosaic's lattice, and are resampled bilinearly.")
                .arg(resampled)
                .arg(placed.size()));

    place.origin = {place.origin.x + firstColumn * place.columnStep.x,
                    place.origin.y + firstRow * place.rowStep.y};
    GridDescription description{name, std::int64_t(columns), std::int64_t(rows), place, identity};

    return std::make_shared<Mosaic>(std::move(description), std::move(placed));
}

} // namespace tellurion
