#include "core/geodata/raster.h"

#include <tbb/parallel_for.h>

#include <bit>
#include <cmath>

namespace tellurion {
namespace {

using Quad = std::array<float, 4>;

float meanValue(const Quad &samples)
{
    float sum = 0;
    int count = 0;
    for (const float sample : samples) {
        sum += std::isnan(sample) ? 0 : sample;
        count += std::isnan(sample) ? 0 : 1;
    }
    return count >= 2 ? sum / float(count) : NAN;
}

float meanPixel(const Quad &samples)
{
    glm::vec4 sum(0);
    for (const float sample : samples)
        sum += unpackPixel(sample);
    const glm::vec4 bytes = sum * (255 / std::max(sum.a, 1e-6F)) + 0.5F;
    return packPixel(std::uint8_t(bytes.r), std::uint8_t(bytes.g), std::uint8_t(bytes.b),
                     std::uint8_t(sum.a * 63.99F));
}

template<float (*Mean)(const Quad &)>
class HalvedGrid : public GridSource {
public:
    explicit HalvedGrid(const Terrain &finer) : m_finer(finer)
    {
        const QString &identity = finer.description().identity;
        m_grid = {finer.name(),
                  (finer.columns() + 1) / 2,
                  (finer.rows() + 1) / 2,
                  {},
                  identity.isEmpty() ? identity : identity + "\nhalved"};
    }

    const GridDescription &description() const override { return m_grid; }

    void read(const GridWindow &window, std::span<float> means) override
    {
        const GridWindow from{2 * window.column, 2 * window.row,
                              std::min(2 * window.columns, m_finer.columns() - 2 * window.column),
                              std::min(2 * window.rows, m_finer.rows() - 2 * window.row)};
        m_samples.resize(std::size_t(from.columns * from.rows));
        m_finer.read(from, m_samples);
        tbb::parallel_for(std::int64_t(0), window.rows, [&](std::int64_t y) {
            const float *upper = &m_samples[2 * y * from.columns];
            const float *lower = &m_samples[std::min(2 * y + 1, from.rows - 1) * from.columns];
            for (std::int64_t x = 0; x < window.columns; ++x) {
                const std::int64_t right = std::min(2 * x + 1, from.columns - 1);
                means[y * window.columns + x] =
                    Mean({upper[2 * x], upper[right], lower[2 * x], lower[right]});
            }
        });
    }

private:
    const Terrain &m_finer;
    GridDescription m_grid;
    std::vector<float> m_samples;
};

template<float (*Mean)(const Quad &)>
Raster withCoarserLevels(std::shared_ptr<const Terrain> grid, const GridKeeper &keep)
{
    Raster raster{{std::move(grid)}};
    while (std::min(raster.levels.back()->columns(), raster.levels.back()->rows()) > 4) {
        HalvedGrid<Mean> halved(*raster.levels.back());
        raster.levels.push_back(keep(halved));
    }
    return raster;
}

} // namespace

Values::Values(std::shared_ptr<const Terrain> grid, Quantity quantity, const GridKeeper &keep)
    : Raster(withCoarserLevels<meanValue>(std::move(grid), keep)), quantity(std::move(quantity))
{
}

Image::Image(std::shared_ptr<const Terrain> grid, bool isStretched, const GridKeeper &keep)
    : Raster(withCoarserLevels<meanPixel>(std::move(grid), keep)), isStretched(isStretched)
{
}

float packPixel(std::uint8_t red, std::uint8_t green, std::uint8_t blue, std::uint8_t alpha)
{
    return alpha < 4 ? NAN
                     : std::bit_cast<float>((leastPixelHighByte + alpha / 4) << 24 | blue << 16
                                            | green << 8 | red);
}

glm::vec4 unpackPixel(float sample)
{
    const auto bits = std::bit_cast<std::uint32_t>(sample);
    return glm::vec4(bits & 255, bits >> 8 & 255, bits >> 16 & 255, 255)
           * (float(alphaOfPixel(sample)) * (1.0F / (255 * 255)));
}

} // namespace tellurion
