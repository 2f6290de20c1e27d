#include "core/geodata/generated_layers.h"

#include "core/geodata/raster.h"

#include <tbb/parallel_for.h>

#include <numbers>
#include <random>

namespace tellurion {
namespace {

std::uint32_t scrambled(std::int64_t x, std::int64_t y)
{
    const std::uint32_t bits = (std::uint32_t(x) * 0x9e3779b1U) ^ (std::uint32_t(y) * 0x85ebca6bU);
    return (bits ^ bits >> 15) * 0x27d4eb2fU;
}

class GeneratedImage : public GridSource {
public:
    explicit GeneratedImage(GridDescription grid) : m_grid(std::move(grid))
    {
        m_grid.name = "generated image";
        m_grid.identity = QString("generated image %1 %2").arg(m_grid.columns).arg(m_grid.rows);
    }

    const GridDescription &description() const override { return m_grid; }

    void read(const GridWindow &window, std::span<float> pixels) override
    {
        tbb::parallel_for(std::int64_t(0), window.rows, [&](std::int64_t y) {
            for (std::int64_t x = 0; x < window.columns; ++x) {
                const std::uint32_t field =
                    scrambled((window.column + x) / 23, (window.row + y) / 37);
                const std::uint32_t grain = scrambled(window.column + x, window.row + y) >> 28;
                pixels[y * window.columns + x] =
                    packPixel(70 + (field >> 26) + grain, 100 + (field >> 20 & 63) + grain,
                              50 + (field >> 14 & 31) + grain, 255);
            }
        });
    }

private:
    GridDescription m_grid;
};

} // namespace

std::unique_ptr<GridSource> generatedImage(const GridDescription &grid)
{
    return std::make_unique<GeneratedImage>(grid);
}

Vectors generatedOutlines(const GridDescription &grid, int count, int pointsEach)
{
    std::mt19937 random(1);
    std::uniform_real_distribution<double> share;
    const double spacing = std::sqrt(double(grid.columns * grid.rows) / count);
    Vectors outlines{"generated outlines", grid.georeference.crs};
    std::vector<MapPoint> ring(pointsEach);
    for (int i = 0; i < count; ++i) {
        const GridPoint middle{share(random) * double(grid.columns),
                               share(random) * double(grid.rows)};
        const double size = spacing * (0.1 + 0.2 * share(random));
        for (int j = 0; j < pointsEach; ++j) {
            const double angle = 2 * std::numbers::pi * j / pointsEach;
            const double radius = size * (0.85 + 0.3 * share(random));
            ring[j] = toMap(grid.georeference, {middle.column + radius * std::cos(angle),
                                                middle.row + radius * std::sin(angle)});
        }
        outlines.add(Vectors::Kind::Shell, ring);
    }
    return outlines;
}

} // namespace tellurion
