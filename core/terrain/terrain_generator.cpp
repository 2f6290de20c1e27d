// Gradient noise (Perlin 2002), folded into ridges (Musgrave 1994).
#include "core/terrain/terrain_generator.h"

#include "core/terrain/computed_grid.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace tellurion {
namespace {

struct Octave {
    double wavelengthCells;
    float amplitudeMetres;
    bool isRidged;
};

/// The amplitudes up to 100 cells are fitted to the patch errors of SRTM around Everest.
constexpr std::array<Octave, 10> octaves{{{3571.3, 2200, false},
                                          {1093.7, 1600, false},
                                          {401.9, 1300, true},
                                          {173.3, 1500, true},
                                          {83.1, 1300, true},
                                          {40.7, 730, true},
                                          {19.9, 370, true},
                                          {9.7, 168, true},
                                          {4.9, 70, true},
                                          {2.3, 30, false}}};
constexpr float meanHeightMetres = 4500;
constexpr double generatedCellMetres = 90;

/// The finaliser of SplitMix64.
std::uint64_t scramble(std::uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

float fade(float t)
{
    return t * t * (3 - 2 * t);
}

/// Along a row, the noise about one lattice column is value + slope × distance.
struct NoiseLine {
    float value;
    float slope;
};

NoiseLine noiseLine(std::uint64_t key, std::int64_t x, std::int64_t y, float v)
{
    const auto gradient = [&](std::int64_t row) {
        const std::uint64_t bits = scramble(key + (std::uint64_t(row) << 32) + std::uint64_t(x));
        return std::pair(float(std::int16_t(bits)) / 32768,
                         float(std::int16_t(bits >> 16)) / 32768);
    };
    const auto [aboveX, aboveY] = gradient(y);
    const auto [belowX, belowY] = gradient(y + 1);
    const float weight = fade(v);
    return {aboveY * v + weight * (belowY * (v - 1) - aboveY * v),
            aboveX + weight * (belowX - aboveX)};
}

void addOctave(const Octave &octave, std::uint64_t key, std::int64_t firstColumn, std::int64_t row,
               std::span<float> heights)
{
    const double frequency = 1 / octave.wavelengthCells;
    const double shiftX = double(key & 0xffff) / 65536;
    const double y = double(row) * frequency + double((key >> 16) & 0xffff) / 65536;
    const auto latticeY = std::int64_t(y);
    const auto v = float(y - double(latticeY));
    const auto firstColumnOf = [&](std::int64_t latticeX) {
        return std::int64_t((double(latticeX) + 1 - shiftX) * octave.wavelengthCells)
               - std::int64_t(octave.wavelengthCells);
    };

    auto latticeX = std::int64_t(double(firstColumn) * frequency) - 1;
    NoiseLine left = noiseLine(key, latticeX, latticeY, v);
    std::int64_t start = firstColumnOf(latticeX) - firstColumn;
    while (start < std::ssize(heights)) {
        const NoiseLine right = noiseLine(key, ++latticeX, latticeY, v);
        const std::int64_t end = firstColumnOf(latticeX) - firstColumn;
        const float perColumn = 1 / float(end - start);
        const int last = int(std::min<std::int64_t>(end, std::ssize(heights)));
        for (int i = int(std::max<std::int64_t>(start, 0)); i < last; ++i) {
            const float u = float(i - int(start)) * perColumn;
            const float fromLeft = left.value + left.slope * u;
            const float noise =
                fromLeft + fade(u) * (right.value + right.slope * (u - 1) - fromLeft);
            heights[i] +=
                octave.amplitudeMetres * (octave.isRidged ? 0.3F - 2 * std::abs(noise) : noise);
        }
        left = right;
        start = end;
    }
}

void generateWindow(std::uint64_t seed, const GridWindow &window, std::span<float> heightsMetres)
{
    tbb::parallel_for(std::int64_t(0), window.rows, [&](std::int64_t y) {
        const std::span<float> row = heightsMetres.subspan(y * window.columns, window.columns);
        std::fill(row.begin(), row.end(), meanHeightMetres);
        std::uint64_t key = seed;
        for (const Octave &octave : octaves) {
            key = scramble(key + 0x9e3779b97f4a7c15);
            addOctave(octave, key, window.column, window.row + y, row);
        }
        // Whole metres, as SRTM has them.
        for (float &height : row)
            height = float(int(height + 100000.5F) - 100000);
    });
}

} // namespace

std::unique_ptr<GridSource> generatedTerrain(std::int64_t columns, std::int64_t rows,
                                             std::uint64_t seed)
{
    Georeference place;
    place.origin = {0, double(rows - 1) * generatedCellMetres};
    place.columnStep = {generatedCellMetres, 0};
    place.rowStep = {0, -generatedCellMetres};
    place.body.clear();
    return gridReadBy({QString("generated-%1").arg(seed), columns, rows, place,
                       QString("generated 1 %1x%2 %3").arg(columns).arg(rows).arg(seed)},
                      std::bind_front(generateWindow, seed));
}

} // namespace tellurion
