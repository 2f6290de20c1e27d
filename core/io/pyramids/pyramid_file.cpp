#include "core/io/pyramids/pyramid_file.h"

#include "core/base/error.h"
#include "core/base/file_stamp.h"
#include "core/io/pyramids/tile_codec.h"
#include "core/terrain/grid_mapping.h"
#include "core/terrain/pyramid_builder.h"

#include <QFileInfo>

#include <algorithm>
#include <bit>
#include <cmath>

namespace tellurion {
namespace {

constexpr const char *pyramidMark = "tellurion_pyramid";
constexpr int pyramidVersion = 1;

QString levelName(int level)
{
    return QString("level_%1").arg(level);
}

std::vector<hsize_t> levelShape(const TerrainLayout::Level &level)
{
    return {hsize_t(level.tilesY), hsize_t(level.tilesX), tileSide, tileSide};
}

std::array<hsize_t, 4> chunkOffset(TileKey tile)
{
    return {hsize_t(tile.y), hsize_t(tile.x), 0, 0};
}

class PyramidWriter : public TileSink {
public:
    PyramidWriter(hid_t group, const TerrainLayout &layout)
    {
        const hdf5::Handle properties(H5Pcreate(H5P_DATASET_CREATE));
        const std::array<hsize_t, 4> chunk{1, 1, tileSide, tileSide};
        H5Pset_chunk(properties, chunk.size(), chunk.data());
        H5Pset_shuffle(properties);
        H5Pset_deflate(properties, 1);
        H5Pset_obj_track_times(properties, false);
        for (int level = 0; level <= layout.topLevel(); ++level) {
            const hdf5::Handle space(
                H5Screate_simple(chunk.size(), levelShape(layout.levels[level]).data(), nullptr));
            m_levels.emplace_back(
                hdf5::check(H5Dcreate2(group, qPrintable(levelName(level)), H5T_IEEE_F32LE, space,
                                       H5P_DEFAULT, properties, H5P_DEFAULT),
                            group, "write"));
            hdf5::setAttribute(m_levels.back(), "units", QString("m"));
        }
        m_row.resize(layout.levels[0].tilesX);
    }

    void put(TileKey tile, std::span<const float> heightsMetres) override
    {
        m_row[tile.x] = {tile, encodeTile(heightsMetres)};
    }

    /// Writing in order makes the file the same on any number of cores.
    void endRow() override
    {
        for (auto &[tile, chunk] : m_row) {
            if (chunk.empty())
                break;
            const hid_t dataset = m_levels[tile.level];
            hdf5::check(H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, chunkOffset(tile).data(),
                                       chunk.size(), chunk.data()),
                        dataset, "write");
            chunk.clear();
        }
    }

private:
    std::vector<hdf5::Handle> m_levels;
    std::vector<std::pair<TileKey, std::vector<std::uint8_t>>> m_row;
};

[[noreturn]] void refusePyramid(hid_t object, const QString &fault)
{
    throw Error(hdf5::describe(object) + ": " + fault + ". Import the original grid again.");
}

class PyramidTiles : public TileStore {
public:
    PyramidTiles(hid_t group, const TerrainLayout &layout)
    {
        for (int level = 0; level <= layout.topLevel(); ++level) {
            m_levels.push_back(hdf5::open(group, levelName(level)));
            const hid_t dataset = m_levels.back();
            if (hdf5::shapeOf(dataset) != levelShape(layout.levels[level]))
                refusePyramid(dataset, "the tiles do not fit the grid's size");
            const hdf5::Handle properties(H5Dget_create_plist(dataset));
            std::array<hsize_t, 4> chunk{};
            if (H5Pget_chunk(properties, chunk.size(), chunk.data()) != int(chunk.size())
                || chunk != std::array<hsize_t, 4>{1, 1, tileSide, tileSide}) {
                refusePyramid(dataset, "the chunks are not single tiles");
            }
        }
    }

    void read(TileKey tile, std::span<float> heightsMetres) const override
    {
        hdf5::silenceErrors();
        const hid_t dataset = m_levels[tile.level];
        const auto offset = chunkOffset(tile);
        hsize_t bytes = 0;
        hdf5::check(H5Dget_chunk_storage_size(dataset, offset.data(), &bytes), dataset, "read");
        if (bytes == 0 || bytes > 2 * heightsMetres.size_bytes())
            refusePyramid(dataset, "a tile is missing");
        std::vector<std::uint8_t> chunk(bytes);
        std::uint32_t skippedFilters = 0;
        hdf5::check(
            H5Dread_chunk(dataset, H5P_DEFAULT, offset.data(), &skippedFilters, chunk.data()),
            dataset, "read");
        if (!decodeTile(chunk, heightsMetres))
            refusePyramid(dataset, "a tile fails its checksum");
    }

private:
    std::vector<hdf5::Handle> m_levels;
};

/// For readers that have no projection library. Tellurion itself goes by the CRS.
void writeLonLatLattice(hid_t group, const GridDescription &grid)
{
    const GridPlace place(grid);
    std::array<MapPoint, 16> nodes{};
    for (int i = 0; i < int(nodes.size()); ++i) {
        const auto [down, across] = std::div(i, 4);
        const std::optional<MapPoint> node = place.lonLatOf(
            {double(grid.columns - 1) * across / 3, double(grid.rows - 1) * down / 3});
        if (!node)
            return;
        const double previous = i == 0 ? 0 : nodes[across == 0 ? i - 4 : i - 1].x;
        nodes[i] = {previous + std::remainder(node->x - previous, 360), node->y};
    }
    hdf5::setAttribute(group, "lon_lat_lattice", std::bit_cast<std::array<double, 32>>(nodes));
}

void writeDescription(hid_t group, const GridDescription &grid)
{
    const Georeference &g = grid.georeference;
    hdf5::setAttribute(group, "name", grid.name);
    hdf5::setIntegerAttribute(group, "columns", grid.columns);
    hdf5::setIntegerAttribute(group, "rows", grid.rows);
    hdf5::setAttribute(group, "origin", std::array{g.origin.x, g.origin.y});
    hdf5::setAttribute(group, "column_step", std::array{g.columnStep.x, g.columnStep.y});
    hdf5::setAttribute(group, "row_step", std::array{g.rowStep.x, g.rowStep.y});
    hdf5::setIntegerAttribute(group, "is_degrees", g.isDegrees ? 1 : 0);
    hdf5::setAttribute(group, "metres_per_unit", g.metresPerUnit);
    hdf5::setAttribute(group, "equatorial_radius_m", g.equatorialRadiusMetres);
    hdf5::setAttribute(group, "flattening", g.flattening);
    if (!g.crs.isEmpty())
        hdf5::setAttribute(group, "crs_wkt", g.crs);
    if (!g.body.isEmpty())
        hdf5::setAttribute(group, "body", g.body);
    if (!g.verticalDatum.isEmpty())
        hdf5::setAttribute(group, "vertical_datum", g.verticalDatum);
    if (!g.isDegrees)
        writeLonLatLattice(group, grid);
}

template<std::size_t Count>
std::array<double, Count> requiredNumbers(hid_t group, const char *name)
{
    const std::vector<double> found = hdf5::numbersAttribute(group, name);
    const auto isFinite = [](double number) { return std::isfinite(number); };
    if (found.size() != Count || !std::all_of(found.begin(), found.end(), isFinite))
        refusePyramid(group, QString("the attribute %1 is missing or damaged").arg(name));
    std::array<double, Count> numbers{};
    std::copy(found.begin(), found.end(), numbers.begin());
    return numbers;
}

double requiredNumber(hid_t group, const char *name)
{
    return requiredNumbers<1>(group, name)[0];
}

std::int64_t requiredCount(hid_t group, const char *name)
{
    return std::int64_t(std::clamp(requiredNumber(group, name), 0.0, 1e18));
}

QString identityOf(hid_t group)
{
    const QFileInfo file(hdf5::fileNameOf(group));
    return QStringList{file.canonicalFilePath(), hdf5::describe(group),
                       stampOfFile(file.filePath())}
        .join('\n');
}

GridDescription readDescription(hid_t group)
{
    GridDescription grid;
    grid.name = hdf5::textAttribute(group, "name").value_or(hdf5::describe(group));
    grid.columns = requiredCount(group, "columns");
    grid.rows = requiredCount(group, "rows");
    grid.identity = identityOf(group);
    Georeference &g = grid.georeference;
    g.origin = std::bit_cast<MapPoint>(requiredNumbers<2>(group, "origin"));
    g.columnStep = std::bit_cast<MapPoint>(requiredNumbers<2>(group, "column_step"));
    g.rowStep = std::bit_cast<MapPoint>(requiredNumbers<2>(group, "row_step"));
    g.isDegrees = requiredNumber(group, "is_degrees") != 0;
    g.metresPerUnit = requiredNumber(group, "metres_per_unit");
    g.equatorialRadiusMetres = requiredNumber(group, "equatorial_radius_m");
    g.flattening = requiredNumber(group, "flattening");
    g.crs = hdf5::textAttribute(group, "crs_wkt").value_or(QString());
    g.body = hdf5::textAttribute(group, "body").value_or(QString());
    g.verticalDatum = hdf5::textAttribute(group, "vertical_datum").value_or(QString());
    // Formats 1 and 2 have heights above an ellipsoid only as a third axis of the CRS.
    if (g.verticalDatum.isEmpty() && g.crs.contains("ellipsoidal height"))
        g.verticalDatum = describeCrs(g.crs).value_or(CrsFacts()).verticalDatum;
    return grid;
}

hdf5::Handle nodeType()
{
    hdf5::Handle type(H5Tcreate(H5T_COMPOUND, sizeof(TerrainNode)));
    H5Tinsert(type, "low_m", offsetof(TerrainNode, lowMetres), H5T_NATIVE_FLOAT);
    H5Tinsert(type, "high_m", offsetof(TerrainNode, highMetres), H5T_NATIVE_FLOAT);
    H5Tinsert(type, "error_m", offsetof(TerrainNode, errorMetres), H5T_NATIVE_FLOAT);
    H5Tinsert(type, "flags", offsetof(TerrainNode, flags), H5T_NATIVE_UINT32);
    return type;
}

void writeSummary(hid_t group, const TerrainSummary &summary)
{
    hdf5::writeDataset(group, "nodes", nodeType(), summary.nodes.data(), {summary.nodes.size()},
                       {});
    hdf5::setAttribute(group, "min_m", summary.minMetres);
    hdf5::setAttribute(group, "max_m", summary.maxMetres);
    hdf5::setIntegerAttribute(group, "missing_samples", summary.missingSamples);
    if (!summary.repeatedColumn.empty()) {
        hdf5::writeArray(group, "repeated_column", summary.repeatedColumn.data(),
                         {summary.repeatedColumn.size()}, "m");
    }
}

TerrainSummary readSummary(hid_t group, const GridDescription &grid, const TerrainLayout &layout)
{
    TerrainSummary summary;
    const hdf5::Handle nodes = hdf5::open(group, "nodes");
    if (hdf5::shapeOf(nodes) != std::vector{hsize_t(layout.nodeCount)})
        refusePyramid(nodes, "the node table does not fit the grid's size");
    summary.nodes.resize(layout.nodeCount);
    hdf5::check(H5Dread(nodes, nodeType(), H5S_ALL, H5S_ALL, H5P_DEFAULT, summary.nodes.data()),
                nodes, "read");
    summary.minMetres = requiredNumber(group, "min_m");
    summary.maxMetres = requiredNumber(group, "max_m");
    summary.missingSamples = requiredCount(group, "missing_samples");
    if (layout.wraps && layout.cellsX < grid.columns) {
        const hdf5::Handle column = hdf5::open(group, "repeated_column");
        summary.repeatedColumn = hdf5::readArray<float>(column, grid.rows);
        if (std::ssize(summary.repeatedColumn) != grid.rows)
            refusePyramid(column, "the column does not fit the grid's size");
    }
    return summary;
}

} // namespace

void writePyramid(hid_t group, GridSource &source, Task &task)
{
    hdf5::silenceErrors();
    PyramidWriter writer(group, TerrainLayout(source.description()));
    writeSummary(group, buildPyramid(source, writer, task));
    writeDescription(group, source.description());
    hdf5::setIntegerAttribute(group, pyramidMark, pyramidVersion);
}

void writePyramidFile(const QString &path, GridSource &source, Task &task)
{
    hdf5::NewFile file(path, "terrain");
    writePyramid(hdf5::createGroup(file.root(), "terrain"), source, task);
    file.commit();
}

bool isPyramid(hid_t object)
{
    return H5Iget_type(object) == H5I_GROUP && hdf5::hasAttribute(object, pyramidMark);
}

std::shared_ptr<const Terrain> openPyramid(const hdf5::Handle &group,
                                           const std::optional<GridDescription> &description)
{
    hdf5::silenceErrors();
    if (requiredNumber(group, pyramidMark) != pyramidVersion)
        refusePyramid(group, "the pyramid was written by a newer release");
    const GridDescription grid = description ? *description : readDescription(group);
    const TerrainLayout layout(grid);
    auto tiles = std::make_unique<PyramidTiles>(group, layout);
    return std::make_shared<Terrain>(grid, readSummary(group, grid, layout), std::move(tiles));
}

} // namespace tellurion
