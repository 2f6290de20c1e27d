#include "core/drapes/raster_drape.h"

#include "core/base/error.h"
#include "core/measure/bilinear_patches.h"
#include "core/measure/grid_to_grid.h"

#include <algorithm>
#include <bit>

namespace tellurion {
namespace {

constexpr int latticeSteps = 24;

void forLattice(const GridDescription &grid, const std::function<void(GridPoint)> &visit)
{
    for (int i = 0; i <= latticeSteps; ++i) {
        for (int j = 0; j <= latticeSteps; ++j)
            visit({double(grid.columns) * i / latticeSteps - 0.5,
                   double(grid.rows) * j / latticeSteps - 0.5});
    }
}

/// Four samples, and the weights of the second column and row.
struct Neighbours {
    std::size_t first;
    std::size_t right; ///< 0 at the edge
    std::size_t down;
    glm::vec2 share;
};

/// Some texels, and the samples under them. All places count from the window's first sample.
struct SampledBlock : BilinearPatch {
    GridWindow window;
    std::vector<float> samples;
    std::array<glm::vec2, 2> limits; ///< of the raster

    void fill(std::span<Texel> texels, const auto &paintTexel) const
    {
        const auto [start, end] = limits;
        const glm::ivec2 last(window.columns - 1, window.rows - 1);
        for (int y = 0; y < cells.rows; ++y) {
            const double down = (y + 0.5) / double(cells.rows);
            const glm::vec2 left(at({0, down}));
            const glm::vec2 step = (glm::vec2(at({1, down})) - left) / float(cells.columns);
            Texel *out = &texels[std::size_t(cells.row + y) * drapeSide + cells.column];
            for (int x = 0; x < cells.columns; ++x) {
                glm::vec2 place = left + step * (float(x) + 0.5F);
                if (place.x < start.x || place.y < start.y || place.x >= end.x || place.y >= end.y)
                    continue;
                place = glm::clamp(place, glm::vec2(0), glm::vec2(last));
                const glm::ivec2 cell(place);
                paintTexel(Neighbours{std::size_t(cell.y * window.columns + cell.x),
                                      std::size_t(cell.x < last.x),
                                      std::size_t(cell.y < last.y ? window.columns : 0),
                                      place - glm::vec2(cell)},
                           out[x]);
            }
        }
    }
};

class RasterDrape : public Drape {
public:
    RasterDrape(std::shared_ptr<const Raster> raster, ProjectedRaster projected)
        : m_raster(std::move(raster)), m_projected(std::move(projected))
    {
        const Georeference &place = m_raster->grid().georeference();
        m_turn = place.isDegrees ? 360 / place.columnStep.x : 0;
    }

    bool meets(const MapBox &box) const override { return m_projected.box.meets(box); }

    void paint(DrapeKey key, std::span<Texel> texels) const override
    {
        const MapPoint corner = key.box(drapeBorder).low;
        const auto onTerrain = [&](double x, double y) {
            return MapPoint{corner.x + x * key.cellsPerTexel(), corner.y + y * key.cellsPerTexel()};
        };
        const auto find = [&](GridPoint texel) {
            const MapPoint place = onTerrain(texel.column + 0.5, texel.row + 0.5);
            return m_projected.find({place.x, place.y});
        };
        const auto paintBlock = [&](const BilinearPatch &block) {
            const auto &[a, b, c, d] = block.corners;
            const double perTexel = std::max(glm::distance(a, b) / double(block.cells.columns),
                                             glm::distance(a, c) / double(block.cells.rows));
            const bool isLeast = std::max(block.cells.columns, block.cells.rows) <= 2;
            if (!block.isWhole || (glm::length(block.bend) > 0.07 * perTexel && !isLeast))
                return isLeast;
            for (int turns = m_turn > 0 ? -1 : 0; turns <= (m_turn > 0 ? 1 : 0); ++turns)
                readAndPaint(block, turns * m_turn, perTexel, texels);
            return true;
        };
        splitUntilBilinear({0, 0, drapeSide, drapeSide}, {find, m_turn, 0.5}, paintBlock,
                           [&](const GridWindow &part) {
                               return meets({onTerrain(double(part.column), double(part.row)),
                                             onTerrain(double(part.column + part.columns),
                                                       double(part.row + part.rows))});
                           });
    }

protected:
    const ProjectedRaster &projected() const { return m_projected; }
    virtual void paintBlock(const SampledBlock &block, std::span<Texel> texels) const = 0;

private:
    void readAndPaint(BilinearPatch block, double shiftColumns, double samplesPerTexel,
                      std::span<Texel> texels) const
    {
        const int level = int(std::clamp(std::round(std::log2(samplesPerTexel)), 0.0,
                                         double(m_raster->levels.size() - 1)));
        const Terrain &grid = *m_raster->levels[level];
        const double scale = std::ldexp(1.0, -level);
        const glm::dvec2 end =
            glm::dvec2(m_raster->grid().columns(), m_raster->grid().rows()) * scale - 0.5;
        glm::dvec2 low(HUGE_VAL);
        glm::dvec2 high(-HUGE_VAL);
        for (glm::dvec2 &corner : block.corners) {
            corner = (corner + glm::dvec2(shiftColumns + 0.5, 0.5)) * scale - 0.5;
            low = glm::min(low, corner);
            high = glm::max(high, corner);
        }
        if (high.x < -0.5 || high.y < -0.5 || low.x > end.x || low.y > end.y)
            return;
        const glm::dvec2 last(grid.columns() - 1, grid.rows() - 1);
        low = glm::clamp(glm::floor(low), glm::dvec2(0), last);
        high = glm::clamp(glm::ceil(high), low, last);
        const GridWindow window{std::int64_t(low.x), std::int64_t(low.y),
                                std::int64_t(high.x - low.x) + 1, std::int64_t(high.y - low.y) + 1};
        std::vector<float> samples(std::size_t(window.columns * window.rows));
        grid.read(window, samples);
        for (glm::dvec2 &corner : block.corners)
            corner -= low;
        paintBlock({block, window, std::move(samples), {-0.5 - low, end - low}}, texels);
    }

    std::shared_ptr<const Raster> m_raster;
    ProjectedRaster m_projected;
    double m_turn; ///< in columns, if the raster is in degrees
};

class ImageDrape : public RasterDrape {
public:
    ImageDrape(std::shared_ptr<const Image> image, const ProjectedRaster &projected, double opacity)
        : RasterDrape(std::move(image), projected),
          m_opacity(std::uint32_t(std::lround(256 * opacity)))
    {
    }

    int finestLevel() const override
    {
        return int(std::floor(-std::log2(projected().samplesPerCell))) - 2;
    }

private:
    void paintBlock(const SampledBlock &block, std::span<Texel> texels) const override
    {
        std::vector<Texel> pixels(block.samples.size());
        std::ranges::transform(block.samples, pixels.begin(), [](float sample) {
            const std::uint32_t alpha = alphaOfPixel(sample);
            return weighted(std::bit_cast<Texel>(sample) | 0xff000000, alpha + alpha / 128);
        });
        block.fill(texels, [&](const Neighbours &near, Texel &texel) {
            const Texel *at = &pixels[near.first];
            const glm::ivec2 weight(near.share * 256.0F + 0.5F);
            const Texel color = weighted(
                blended(blended(at[0], at[near.right], weight.x),
                        blended(at[near.down], at[near.down + near.right], weight.x), weight.y),
                m_opacity);
            const std::uint32_t alpha = color >> 24;
            texel = color + weighted(texel, 255 - alpha + (alpha == 0 ? 1 : 0));
        });
    }

    std::uint32_t m_opacity;
};

class ValuesDrape : public RasterDrape {
public:
    using RasterDrape::RasterDrape;

private:
    /// A missing value ends at the edge of its cell.
    void paintBlock(const SampledBlock &block, std::span<Texel> texels) const override
    {
        block.fill(texels, [&](const Neighbours &near, Texel &texel) {
            const float *at = &block.samples[near.first];
            const float nearest =
                at[(near.share.x > 0.5F ? near.right : 0) + (near.share.y > 0.5F ? near.down : 0)];
            if (std::isnan(nearest))
                return;
            const auto known = [&](std::size_t offset) {
                return std::isnan(at[offset]) ? nearest : at[offset];
            };
            const float value =
                glm::mix(glm::mix(known(0), known(near.right), near.share.x),
                         glm::mix(known(near.down), known(near.down + near.right), near.share.x),
                         near.share.y);
            texel = std::bit_cast<Texel>(value == 0 ? -0.0F : value);
        });
    }
};

} // namespace

ProjectedRaster::ProjectedRaster(const GridDescription &raster, bool isStretched,
                                 const GridDescription &terrain, Task &task)
{
    const MapBox whole{{-1, -1}, {double(terrain.columns), double(terrain.rows)}};
    if (isStretched) {
        const glm::dvec2 scale(double(raster.columns) / double(terrain.columns),
                               double(raster.rows) / double(terrain.rows));
        find = [scale](GridPoint p) {
            return GridPoint{(p.column + 0.5) * scale.x - 0.5, (p.row + 0.5) * scale.y - 0.5};
        };
        box = whole;
        coveredShare = 1;
        samplesPerCell = std::max(scale.x, scale.y);
        return;
    }
    find = GridToGrid(terrain, raster, task);
    std::optional<GridPoint> shared;
    forLattice(terrain, [&](GridPoint point) {
        if (const std::optional<GridPoint> found = find(point); found && contains(raster, *found)) {
            coveredShare += 1.0 / ((latticeSteps + 1) * (latticeSteps + 1));
            box.include({point.column, point.row});
            shared = point;
        }
    });
    const GridToGrid back(raster, terrain, task);
    bool isWhole = true;
    forLattice(raster, [&](GridPoint point) {
        const std::optional<GridPoint> found = back(point);
        isWhole = isWhole && found;
        if (found)
            box.include({found->column, found->row});
        if (found && contains(terrain, *found))
            shared = found;
    });
    if (!(shared || isWhole) || !box.meets(whole))
        throw Error(QString("%1 lies wholly outside %2. If a CRS is wrong, correct it with ⟦crs⟧.")
                        .arg(raster.name, terrain.name));
    const MapPoint pad{1 + (box.high.x - box.low.x) / latticeSteps,
                       1 + (box.high.y - box.low.y) / latticeSteps};
    box = isWhole ? MapBox{{box.low.x - pad.x, box.low.y - pad.y},
                           {box.high.x + pad.x, box.high.y + pad.y}}
                  : whole;
    const CellSize cell = cellSizeAt(terrain.georeference, shared.value_or(centreOf(terrain)));
    const CellSize sample = middleCellOf(raster);
    samplesPerCell = std::max(cell.columnMetres, cell.rowMetres)
                     / std::min(sample.columnMetres, sample.rowMetres);
}

std::shared_ptr<const Drape> imageDrape(std::shared_ptr<const Image> image,
                                        const ProjectedRaster &projected, double opacity)
{
    return std::make_shared<ImageDrape>(std::move(image), projected, opacity);
}

std::shared_ptr<const Drape> valuesDrape(std::shared_ptr<const Values> values,
                                         const ProjectedRaster &projected)
{
    return std::make_shared<ValuesDrape>(std::move(values), projected);
}

} // namespace tellurion
