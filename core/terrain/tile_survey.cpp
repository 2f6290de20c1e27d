#include "core/terrain/tile_survey.h"
#include "core/base/vector_clones.h"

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

using Row = std::array<float, tileSide + 1>;

/// In a row of cells, at the fraction v of the way down, either triangulation is
/// top + v × slope + min(fold, v) × twist. That makes measuring a plain pass over each row.
struct MeshRow {
    Row top;
    Row slope;
    Row fold;
    Row twist;
};

class Surveyor {
public:
    Surveyor(const TerrainLayout &layout, TileKey tile, const float *heights)
        : m_tile(tile), m_heights(heights),
          m_cellsX(std::min(tileCells, layout.cellsX - tile.x * tileCells)),
          m_cellsY(std::min(tileCells, layout.cellsY - tile.y * tileCells)),
          m_isLastInRow(tile.x + 1 == layout.levels[0].tilesX)
    {
    }

    /// Comes first: it finds out whether the tile has holes.
    [[gnu::always_inline]] void addLeaves(TileSurvey &survey)
    {
        for (int y0 = 0; y0 < m_cellsY; y0 += patchCells) {
            const Block band = blockAt(0, y0, tileCells, patchCells);
            Row lows;
            Row highs;
            Row sums{};
            lows.fill(HeightRange().low);
            highs.fill(HeightRange().high);
            for (int y = band.y0; y <= band.y1; ++y) {
                const float *heights = m_heights + tileOffset(0, y);
                for (int x = 0; x <= m_cellsX; ++x) {
                    lows[x] = heights[x] < lows[x] ? heights[x] : lows[x];
                    highs[x] = largerOf(highs[x], heights[x]);
                    sums[x] += heights[x] * 0; // NaN once a sample is
                }
            }
            for (int x0 = 0; x0 < m_cellsX; x0 += patchCells) {
                const Block part = blockAt(x0, y0, patchCells, patchCells);
                TileSurvey::Patch patch = patchAt(0, part);
                for (int x = part.x0; x <= part.x1; ++x)
                    patch.range.include({lows[x], highs[x], std::isnan(sums[x])});
                m_hasMissing = m_hasMissing || patch.range.hasMissing;
                measureStitches<1>(part, patch.error);
                survey.patches.push_back(patch);
            }
        }
    }

    /// Adds this level and the coarser ones. A constant stride lets the short loops unroll.
    template<int Level>
    [[gnu::always_inline]] void addLevels(int topLevel, TileSurvey &survey) const
    {
        constexpr int stride = 1 << Level;
        constexpr int size = patchCells * stride;
        if (Level > topLevel)
            return;
        for (int y0 = 0; y0 < m_cellsY; y0 += size) {
            const Row errors = errorsByColumn<stride>(blockAt(0, y0, tileCells, size));
            for (int x0 = 0; x0 < m_cellsX; x0 += size) {
                const Block part = blockAt(x0, y0, size, size);
                TileSurvey::Patch patch = patchAt(Level, part);
                patch.roughnessMetres = *std::max_element(&errors[x0], &errors[part.x1] + 1);
                patch.error.plain = std::max(patch.roughnessMetres, spanBesideHoles(part, stride));
                measureStitches<stride>(part, patch.error);
                survey.patches.push_back(patch);
            }
        }
        if constexpr (Level < coarsestMeasuredLevel)
            addLevels<Level + 1>(topLevel, survey);
    }

private:
    TileSurvey::Patch patchAt(int level, const Block &part) const
    {
        const int size = patchCells << level;
        return {level,
                (m_tile.x * tileCells + part.x0) / size,
                (m_tile.y * tileCells + part.y0) / size,
                {},
                0,
                {}};
    }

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

    /// Fills `count` columns from `first` on for one cell.
    [[gnu::always_inline]] void describeCell(const Block &cell, int stride, int first, int count,
                                             MeshRow &mesh) const
    {
        const float a = at(cell.x0, cell.y0);
        const float b = at(cell.x1, cell.y0);
        const float c = at(cell.x0, cell.y1);
        const float d = at(cell.x1, cell.y1);
        const bool joinsAAndD = ((cell.x0 ^ cell.y0) & stride) == 0;
        const float perColumn = 1 / float(cell.x1 - cell.x0);
        const float slope = joinsAAndD ? c - a : d - b;
        const float twist = (joinsAAndD ? d - b : c - a) - slope;
        for (int i = first; i < first + count; ++i) {
            const float u = float(i) * perColumn;
            mesh.top[cell.x0 + i] = a + u * (b - a);
            mesh.slope[cell.x0 + i] = slope;
            mesh.fold[cell.x0 + i] = joinsAAndD ? u : 1 - u;
            mesh.twist[cell.x0 + i] = twist;
        }
    }

    template<int Stride>
    [[gnu::always_inline]] void describeCells(int y0, int y1, MeshRow &mesh) const
    {
        int x0 = 0;
        for (; !m_hasMissing && x0 + 2 * Stride < m_cellsX; x0 += 2 * Stride) {
            describeCell({x0, y0, x0 + Stride, y1}, Stride, 0, Stride, mesh);
            describeCell({x0 + Stride, y0, x0 + 2 * Stride, y1}, Stride, 0, Stride, mesh);
        }
        for (; x0 < m_cellsX; x0 += Stride) {
            // A column between two cells is measured by whichever has all its corners.
            const int first = int(m_hasMissing && x0 > 0 && !std::isnan(mesh.twist[x0]));
            const int x1 = std::min(x0 + Stride, m_cellsX);
            describeCell({x0, y0, x1, y1}, Stride, first, x1 - x0 + 1 - first, mesh);
        }
    }

    template<int Stride>
    [[gnu::always_inline]] Row errorsByColumn(const Block &band) const
    {
        Row errors{};
        MeshRow mesh{};
        for (int y0 = band.y0; y0 < band.y1; y0 += Stride) {
            const int y1 = std::min(y0 + Stride, m_cellsY);
            describeCells<Stride>(y0, y1, mesh);
            for (int y = y0; y < y1 + int(y1 == band.y1); ++y) {
                const float v = float(y - y0) / float(y1 - y0);
                const float *heights = m_heights + tileOffset(0, y);
                for (int x = 0; x <= m_cellsX; ++x) {
                    const float fold = mesh.fold[x] < v ? mesh.fold[x] : v;
                    const float drawn = mesh.top[x] + v * mesh.slope[x] + fold * mesh.twist[x];
                    errors[x] = largerOf(errors[x], std::abs(drawn - heights[x]));
                }
            }
        }
        return errors;
    }

    float spanBesideHoles(const Block &part, int stride) const
    {
        float span = 0;
        for (int y = part.y0; m_hasMissing && y < part.y1; y += 2 * stride) {
            for (int x = part.x0; x < part.x1; x += 2 * stride) {
                const HeightRange range = rangeOf(blockAt(x, y, 2 * stride, 2 * stride));
                span = range.hasMissing ? std::max(span, range.span()) : span;
            }
        }
        return span;
    }

    template<int Stride>
    void measureStitches(const Block &part, PatchError &error) const
    {
        constexpr int size = patchCells * Stride;
        constexpr int blockSize = 2 * Stride;
        const auto measure = [&](Side side, int x, int y) {
            const float blockError =
                stitchedError(blockAt(x, y, blockSize, blockSize), Stride, side);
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

    [[gnu::always_inline]] float stitchedError(const Block &block, int stride, Side side) const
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

/// AVX2 fuses no multiply-add, so every processor measures the same errors.
FOR_EACH_VECTOR_WIDTH void surveyInto(TileSurvey &survey, Surveyor &surveyor, int topLevel)
{
    surveyor.addLeaves(survey);
    surveyor.addLevels<1>(topLevel, survey);
}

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
    surveyInto(survey, surveyor, layout.topLevel());
    return survey;
}

} // namespace tellurion
