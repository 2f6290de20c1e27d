#include "core/terrain/tile_survey.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

/// The samples from (x0, y0) to (x1, y1) of a tile, both included.
struct Block {
    int x0 = 0;
    int y0 = 0;
    int x1 = 0;
    int y1 = 0;
};

/// The larger of two numbers, or `most` if `value` is NaN. It compiles to one instruction.
inline float largerOf(float most, float value)
{
    return value > most ? value : most;
}

class Surveyor {
public:
    Surveyor(const TerrainLayout &layout, TileKey tile, const float *heights)
        : m_tile(tile), m_heights(heights),
          m_cellsX(std::min(tileCells, layout.cellsX - tile.x * tileCells)),
          m_cellsY(std::min(tileCells, layout.cellsY - tile.y * tileCells)),
          m_isLastInRow(tile.x + 1 == layout.levels[0].tilesX)
    {
    }

    /// Level 0 must come first.
    void addLevel(int level, TileSurvey &survey)
    {
        const int stride = 1 << level;
        const int size = patchCells * stride;
        for (int y0 = 0; y0 < m_cellsY; y0 += size) {
            const Block band = blockAt(0, y0, tileCells, size);
            const Row columnErrors = level > 0 ? errorsByColumn(band, stride) : Row{};
            for (int x0 = 0; x0 < m_cellsX; x0 += size) {
                const Block part = blockAt(x0, y0, size, size);
                TileSurvey::Patch patch{level,
                                        (m_tile.x * tileCells + x0) / size,
                                        (m_tile.y * tileCells + y0) / size,
                                        {},
                                        0,
                                        {}};
                if (level == 0) {
                    patch.range = rangeOf(part);
                    m_hasMissing = m_hasMissing || patch.range.hasMissing;
                } else {
                    patch.error.plain = patch.roughnessMetres =
                        *std::max_element(&columnErrors[x0], &columnErrors[part.x1] + 1);
                    if (m_hasMissing)
                        patch.error.plain =
                            std::max(patch.error.plain, spanBesideHoles(part, stride));
                }
                measureStitches(part, stride, patch.error);
                survey.patches.push_back(patch);
            }
        }
    }

private:
    using Row = std::array<float, tileSide + 1>;

    float at(int x, int y) const { return m_heights[tileOffset(x, y)]; }

    Block blockAt(int x0, int y0, int width, int height) const
    {
        return {x0, y0, std::min(x0 + width, m_cellsX), std::min(y0 + height, m_cellsY)};
    }

    HeightRange rangeOf(const Block &block) const
    {
        HeightRange range;
        for (int y = block.y0; y <= block.y1; ++y) {
            HeightRange row;
            for (int x = block.x0; x <= block.x1; ++x) {
                const float height = at(x, y);
                row.low = height < row.low ? height : row.low;
                row.high = largerOf(row.high, height);
                row.hasMissing |= std::isnan(height);
            }
            range.include(row);
        }
        return range;
    }

    /// In a cell, either triangulation is top + v × slope + min(fold, v) × twist, with one value
    /// of each for a column. That makes the inner loop a plain pass over a row.
    Row errorsByColumn(const Block &band, int stride) const
    {
        Row errors{};
        Row top{};
        Row slope{};
        Row fold{};
        Row twist{};
        for (int y0 = band.y0; y0 < band.y1; y0 += stride) {
            const int y1 = std::min(y0 + stride, m_cellsY);
            for (int x0 = 0; x0 < m_cellsX; x0 += stride) {
                const int x1 = std::min(x0 + stride, m_cellsX);
                const float a = at(x0, y0);
                const float b = at(x1, y0);
                const float c = at(x0, y1);
                const float d = at(x1, y1);
                const bool joinsAAndD = ((x0 ^ y0) & stride) == 0;
                const float perColumn = 1 / float(x1 - x0);
                const float cellSlope = joinsAAndD ? c - a : d - b;
                const float cellTwist = (joinsAAndD ? d - b : c - a) - cellSlope;
                // A column between two cells is measured by whichever has all its corners.
                const bool isShared = x0 > 0 && !std::isnan(twist[x0]);
                for (int x = x0 + int(isShared); x <= x1; ++x) {
                    const float u = float(x - x0) * perColumn;
                    top[x] = a + u * (b - a);
                    slope[x] = cellSlope;
                    fold[x] = joinsAAndD ? u : 1 - u;
                    twist[x] = cellTwist;
                }
            }
            for (int y = y0; y < y1 + int(y1 == band.y1); ++y) {
                const float v = float(y - y0) / float(y1 - y0);
                const float *heights = m_heights + tileOffset(0, y);
                for (int x = 0; x <= m_cellsX; ++x) {
                    const float mesh =
                        top[x] + v * slope[x] + (fold[x] < v ? fold[x] : v) * twist[x];
                    errors[x] = largerOf(errors[x], std::abs(mesh - heights[x]));
                }
            }
        }
        return errors;
    }

    float spanBesideHoles(const Block &part, int stride) const
    {
        float span = 0;
        for (int y = part.y0; y < part.y1; y += 2 * stride) {
            for (int x = part.x0; x < part.x1; x += 2 * stride) {
                const HeightRange range = rangeOf(blockAt(x, y, 2 * stride, 2 * stride));
                span = range.hasMissing ? std::max(span, range.span()) : span;
            }
        }
        return span;
    }

    void measureStitches(const Block &part, int stride, PatchError &error) const
    {
        const int size = patchCells * stride;
        const int blockSize = 2 * stride;
        const auto measure = [&](Side side, int x, int y) {
            const float blockError =
                stitchedError(blockAt(x, y, blockSize, blockSize), stride, side);
            error.stitched[side] = largerOf(error.stitched[side], blockError);
        };
        // A coarse patch covers several tiles, so its sides need not be this tile's.
        const int left = m_tile.x * tileCells;
        const int above = m_tile.y * tileCells;
        for (int y = part.y0; y < part.y1; y += blockSize) {
            if ((left + part.x0) % size == 0)
                measure(West, part.x0, y);
            if ((left + part.x1) % size == 0 || (m_isLastInRow && part.x1 == m_cellsX))
                measure(East, (part.x1 - 1) / blockSize * blockSize, y);
        }
        for (int x = part.x0; x < part.x1; x += blockSize) {
            if ((above + part.y0) % size == 0)
                measure(North, x, part.y0);
            if ((above + part.y1) % size == 0)
                measure(South, x, part.y1 - blockSize);
        }
    }

    float stitchedError(const Block &block, int stride, Side side) const
    {
        if (m_hasMissing) {
            if (const HeightRange range = rangeOf(block); range.hasMissing)
                return range.span();
        }
        if (block.x1 - block.x0 < 2 * stride || block.y1 - block.y0 < 2 * stride)
            return spanAboutPlane(block);

        // The stitched triangle joins the ends of the side to the block's centre.
        const float *first =
            m_heights
            + tileOffset(side == East ? block.x1 : block.x0, side == South ? block.y1 : block.y0);
        const std::ptrdiff_t along = side == West || side == East ? tileSide : 1;
        const std::ptrdiff_t inwards = std::array{1, -1, tileSide, -tileSide}[side];
        const float last = first[2 * along * stride];
        const float risePerStep = (last - *first) / float(2 * stride);
        const float risePerDepth =
            (first[(along + inwards) * stride] - (*first + last) / 2) / float(stride);
        float error = 0;
        for (int depth = 0; depth < stride; ++depth) {
            const float start = *first + float(depth) * risePerDepth;
            for (int step = depth; step <= 2 * stride - depth; ++step) {
                const float height = first[depth * inwards + step * along];
                error = largerOf(error, std::abs(start + float(step) * risePerStep - height));
            }
        }
        return error;
    }

    /// Bounds the error of any triangulation of a block that the grid's edge cuts short.
    float spanAboutPlane(const Block &block) const
    {
        const float corner = at(block.x0, block.y0);
        const float perColumn = (at(block.x1, block.y0) - corner) / float(block.x1 - block.x0);
        const float perRow = (at(block.x0, block.y1) - corner) / float(block.y1 - block.y0);
        float above = 0;
        float below = 0;
        for (int y = block.y0; y <= block.y1; ++y) {
            for (int x = block.x0; x <= block.x1; ++x) {
                const float rest = at(x, y) - corner - float(x - block.x0) * perColumn
                                   - float(y - block.y0) * perRow;
                above = largerOf(above, rest);
                below = largerOf(below, -rest);
            }
        }
        return above + below;
    }

    TileKey m_tile;
    const float *m_heights;
    int m_cellsX;
    int m_cellsY;
    bool m_isLastInRow;
    bool m_hasMissing = false;
};

} // namespace

void PatchError::include(const PatchError &other)
{
    plain = std::max(plain, other.plain);
    for (std::size_t side = 0; side < stitched.size(); ++side)
        stitched[side] = std::max(stitched[side], other.stitched[side]);
}

void HeightRange::include(const HeightRange &other)
{
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    hasMissing = hasMissing || other.hasMissing;
}

TileSurvey surveyTile(const TerrainLayout &layout, TileKey finestTile,
                      std::span<const float> heightsMetres)
{
    TileSurvey survey;
    Surveyor surveyor(layout, finestTile, heightsMetres.data());
    for (int level = 0; level <= std::min(coarsestMeasuredLevel, layout.topLevel()); ++level)
        surveyor.addLevel(level, survey);
    return survey;
}

} // namespace tellurion
