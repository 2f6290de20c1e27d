#include "core/drapes/raster_drape.h"

#include "core/base/error.h"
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

/// A rectangle of texels, over which the raster's coordinates change evenly.
struct Block {
    glm::ivec2 first;
    glm::ivec2 size;
    std::array<glm::dvec2, 4> corners; ///< outer ones, row by row
};

/// Four samples, and the weights of the second column and row.
struct Neighbours {
    std::size_t first;
    std::size_t right; ///< 0 at the edge
    std::size_t down;
    glm::vec2 share;
};

class RasterDrape : public Drape {
public:
    RasterDrape(std::shared_ptr<const Raster> raster, ProjectedRaster projected, double opacity)
        : m_raster(std::move(raster)), m_projected(std::move(projected)),
          m_opacity(std::uint32_t(std::lround(256 * opacity)))
    {
        const Georeference &place = m_raster->grid().georeference();
        m_turn = place.isDegrees ? 360 / place.columnStep.x : 0;
    }

    bool meets(const MapBox &box) const override { return m_projected.box.meets(box); }

    void paint(DrapeKey key, std::span<Texel> texels) const override
    {
        if (m_projected.box.meets(key.box(drapeBorder)))
            paintPart(key, {0, 0}, {drapeSide, drapeSide}, texels);
    }

protected:
    const ProjectedRaster &projected() const { return m_projected; }
    virtual void paintBlock(const Block &block, const GridWindow &window,
                            std::span<const float> samples, std::span<Texel> texels,
                            const std::array<glm::dvec2, 2> &limits) const = 0;

    /// The block's corners and `limits` count from the window's first sample.
    void fill(const Block &block, const GridWindow &window, std::span<Texel> texels,
              const std::array<glm::dvec2, 2> &limits, const auto &colorOf) const
    {
        const glm::vec2 low(limits[0]);
        const glm::vec2 high(limits[1]);
        const glm::ivec2 last(window.columns - 1, window.rows - 1);
        for (int y = 0; y < block.size.y; ++y) {
            const double down = (y + 0.5) / block.size.y;
            const glm::vec2 left(glm::mix(block.corners[0], block.corners[2], down));
            const glm::vec2 step =
                (glm::vec2(glm::mix(block.corners[1], block.corners[3], down)) - left)
                / float(block.size.x);
            Texel *out = &texels[std::size_t(block.first.y + y) * drapeSide + block.first.x];
            for (int x = 0; x < block.size.x; ++x) {
                glm::vec2 at = left + step * (float(x) + 0.5F);
                if (at.x < low.x || at.y < low.y || at.x >= high.x || at.y >= high.y)
                    continue;
                at = glm::clamp(at, glm::vec2(0), glm::vec2(last));
                const glm::ivec2 cell(at);
                const Texel color = weighted(
                    colorOf(Neighbours{
                        std::size_t(cell.y * window.columns + cell.x), std::size_t(cell.x < last.x),
                        std::size_t(cell.y < last.y ? window.columns : 0), at - glm::vec2(cell)}),
                    m_opacity);
                const std::uint32_t alpha = color >> 24;
                out[x] = color + weighted(out[x], 255 - alpha + (alpha == 0 ? 1 : 0));
            }
        }
    }

private:
    /// Halves a part until PROJ's places within it are a bilinear blend of its corners'.
    void paintPart(DrapeKey key, glm::ivec2 first, glm::ivec2 size, std::span<Texel> texels) const
    {
        const MapPoint corner = key.box(drapeBorder).low;
        const auto find = [&](glm::dvec2 share, double near) {
            const glm::dvec2 cells =
                (glm::dvec2(first) + glm::dvec2(size) * share) * key.cellsPerTexel();
            const GridPoint found = m_projected.find({corner.x + cells.x, corner.y + cells.y})
                                        .value_or(GridPoint{NAN, NAN});
            return glm::dvec2(m_turn > 0 && !std::isnan(near)
                                  ? near + std::remainder(found.column - near, m_turn)
                                  : found.column,
                              found.row);
        };
        const glm::dvec2 middle = find({0.5, 0.5}, NAN);
        const Block block{first,
                          size,
                          {find({0, 0}, middle.x), find({1, 0}, middle.x), find({0, 1}, middle.x),
                           find({1, 1}, middle.x)}};
        const auto &[a, b, c, d] = block.corners;
        const double perTexel =
            std::max(glm::distance(a, b) / size.x, glm::distance(a, c) / size.y);
        // The middle alone misses what is symmetric about it, such as a part wider than a turn.
        const glm::dvec2 aside(0.3, 0.1);
        const double error =
            glm::distance((a + b + c + d) / 4.0, middle)
            + glm::distance(glm::mix(glm::mix(a, b, aside.x), glm::mix(c, d, aside.x), aside.y),
                            find(aside, middle.x));
        const int longest = std::max(size.x, size.y);
        if (error < 0.1 * perTexel || (longest <= 2 && !std::isnan(error))) {
            for (const double shift : {0.0, -m_turn, m_turn}) {
                readAndPaint(block, shift, perTexel, texels);
                if (m_turn == 0)
                    break;
            }
            return;
        }
        const glm::dvec2 low =
            glm::dvec2(corner.x, corner.y) + glm::dvec2(first) * key.cellsPerTexel();
        const glm::dvec2 high = low + glm::dvec2(size) * key.cellsPerTexel();
        if (longest <= 2 || !m_projected.box.meets({{low.x, low.y}, {high.x, high.y}}))
            return;
        const glm::ivec2 half =
            size.x >= size.y ? glm::ivec2(size.x / 2, 0) : glm::ivec2(0, size.y / 2);
        paintPart(key, first, {half.x > 0 ? half.x : size.x, half.y > 0 ? half.y : size.y}, texels);
        paintPart(key, first + half, size - half, texels);
    }

    void readAndPaint(Block block, double shiftColumns, double samplesPerTexel,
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
        paintBlock(block, window, samples, texels, {-0.5 - low, end - low});
    }

    std::shared_ptr<const Raster> m_raster;
    ProjectedRaster m_projected;
    std::uint32_t m_opacity;
    double m_turn; ///< in columns, if the raster is in degrees
};

class ImageDrape : public RasterDrape {
public:
    using RasterDrape::RasterDrape;

    int finestLevel() const override
    {
        return int(std::floor(-std::log2(projected().samplesPerCell))) - 2;
    }

private:
    void paintBlock(const Block &block, const GridWindow &window, std::span<const float> samples,
                    std::span<Texel> texels, const std::array<glm::dvec2, 2> &limits) const override
    {
        std::vector<Texel> pixels(samples.size());
        std::ranges::transform(samples, pixels.begin(), [](float sample) {
            const std::uint32_t alpha = alphaOfPixel(sample);
            return weighted(std::bit_cast<Texel>(sample) | 0xff000000, alpha + alpha / 128);
        });
        fill(block, window, texels, limits, [&](const Neighbours &near) {
            const Texel *at = &pixels[near.first];
            const glm::ivec2 weight(near.share * 256.0F + 0.5F);
            return blended(blended(at[0], at[near.right], weight.x),
                           blended(at[near.down], at[near.down + near.right], weight.x), weight.y);
        });
    }
};

class ValuesDrape : public RasterDrape {
public:
    ValuesDrape(std::shared_ptr<const Values> values, const ProjectedRaster &projected,
                const ColorMap &colors, double low, double high, double opacity, bool hidesLow)
        : RasterDrape(std::move(values), projected, opacity), m_low(float(low)),
          m_perValue(float(ColorMap::size / (high - low))), m_hidesLow(hidesLow)
    {
        std::ranges::transform(colors.colors, m_colors.begin(), opaqueTexel);
    }

private:
    /// Values are blended before they are coloured. A missing one ends at the edge of its cell.
    void paintBlock(const Block &block, const GridWindow &window, std::span<const float> samples,
                    std::span<Texel> texels, const std::array<glm::dvec2, 2> &limits) const override
    {
        fill(block, window, texels, limits, [&](const Neighbours &near) -> Texel {
            const float *at = &samples[near.first];
            const float nearest =
                at[(near.share.x > 0.5F ? near.right : 0) + (near.share.y > 0.5F ? near.down : 0)];
            if (std::isnan(nearest))
                return 0;
            const auto known = [&](std::size_t offset) {
                return std::isnan(at[offset]) ? nearest : at[offset];
            };
            const float value =
                glm::mix(glm::mix(known(0), known(near.right), near.share.x),
                         glm::mix(known(near.down), known(near.down + near.right), near.share.x),
                         near.share.y);
            if (m_hidesLow && value <= m_low)
                return 0;
            return m_colors[std::size_t(
                std::fmin(std::fmax((value - m_low) * m_perValue, 0.0F), ColorMap::size - 1.0F))];
        });
    }

    float m_low;
    float m_perValue;
    bool m_hidesLow;
    std::array<Texel, ColorMap::size> m_colors{};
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
    const CellSize sample = cellSizeAt(raster.georeference, centreOf(raster));
    samplesPerCell = std::max(cell.columnMetres, cell.rowMetres)
                     / std::min(sample.columnMetres, sample.rowMetres);
}

std::shared_ptr<const Drape> imageDrape(std::shared_ptr<const Image> image,
                                        const ProjectedRaster &projected, double opacity)
{
    return std::make_shared<ImageDrape>(std::move(image), projected, opacity);
}

std::shared_ptr<const Drape> valuesDrape(std::shared_ptr<const Values> values,
                                         const ProjectedRaster &projected, const ColorMap &colors,
                                         double low, double high, double opacity, bool hidesLow)
{
    return std::make_shared<ValuesDrape>(std::move(values), projected, colors, low, high, opacity,
                                         hidesLow);
}

} // namespace tellurion
