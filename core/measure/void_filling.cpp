#include "core/measure/void_filling.h"

#include <algorithm>

namespace tellurion {
namespace {

using Block = OutlineBlocks::Block;

/// The change as a function of height: straight between the means of bands, and level beyond the
/// heights that were measured.
class ChangeByHeight {
public:
    explicit ChangeByHeight(const std::vector<Block> &blocks) : m_bandOfBlock(blocks.size())
    {
        constexpr double bandsInRange = 20;
        constexpr std::size_t leastInBand = 12;
        std::vector<std::pair<double, std::size_t>> rising;
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            if (blocks[i].compared > 0)
                rising.emplace_back(blocks[i].height / blocks[i].compared, i);
        }
        std::ranges::sort(rising);
        lowest = rising.front().first;
        highest = rising.back().first;
        for (std::size_t i = 0, first = 0; i < rising.size(); ++i) {
            if (i == 0
                || (i >= first + leastInBand && i + leastInBand <= rising.size()
                    && rising[i].first > rising[i - 1].first
                    && rising[i].first - rising[first].first > (highest - lowest) / bandsInRange)) {
                bands.emplace_back();
                first = i;
            }
            const Block &block = blocks[rising[i].second];
            m_bandOfBlock[rising[i].second] = bands.size() - 1;
            bands.back().area += block.compared;
            bands.back().height += block.height;
            bands.back().change += block.change;
        }
        for (Band &band : bands)
            band = {band.area, band.height / band.area, band.change / band.area};
    }

    /// The band below a height, and the weight of the next one.
    std::pair<std::size_t, double> locate(double height) const
    {
        if (bands.size() == 1)
            return {0, 0};
        const auto above =
            std::ranges::lower_bound(bands.begin() + 1, bands.end() - 1, height, {}, &Band::height);
        const double part = (std::clamp(height, lowest, highest) - above[-1].height)
                            / (above->height - above[-1].height);
        return {above - bands.begin() - 1, std::clamp(part, -1.0, 2.0)};
    }

    double at(double height) const
    {
        const auto [below, part] = locate(height);
        return part == 0 ? bands[below].change
                         : std::lerp(bands[below].change, bands[below + 1].change, part);
    }

    std::size_t bandOf(std::size_t block) const { return m_bandOfBlock[block]; }

    struct Band {
        double area = 0;
        double height = 0;
        double change = 0;
    };
    std::vector<Band> bands;
    double lowest = 0;
    double highest = 0;

private:
    std::vector<std::size_t> m_bandOfBlock;
};

} // namespace

OutlineBlocks::OutlineBlocks(int columns, int rows)
    : m_all(columns, rows, 4096), m_compared(m_all), m_blocks(m_all.sums.size())
{
}

void OutlineBlocks::add(int column, int row, double squareMetres, float share, float change,
                        float height, bool isChanged)
{
    float &count = m_all.atCell(column, row);
    const auto index = std::size_t(&count - m_all.sums.data());
    Block &block = m_blocks[index];
    count += 1;
    if (!std::isnan(change)) {
        m_compared.sums[index] += 1;
        block.compared += squareMetres;
        block.change += squareMetres * change;
        block.height += squareMetres * height;
        return;
    }
    block.voids += squareMetres;
    block.ownVoids += squareMetres * share;
    if (!std::isnan(height)) {
        block.voidsWithHeight += squareMetres;
        block.voidsWithChangedHeight += isChanged ? squareMetres : 0;
        block.voidHeight += squareMetres * height;
    }
}

VoidFill OutlineBlocks::fill() const
{
    VoidFill found;
    double known = 0;
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (const Block &block : m_blocks) {
        const double area = block.compared + block.voidsWithHeight;
        known += area;
        found.meanHeightMetres += block.height + block.voidHeight;
        lowest = std::fmin(lowest, (block.height + block.voidHeight) / area);
        highest = std::fmax(highest, (block.height + block.voidHeight) / area);
    }
    found.meanHeightMetres /= known;
    if (m_all.sums == m_compared.sums)
        return found;

    const ChangeByHeight curve(m_blocks);
    const auto [least, most] = std::ranges::minmax(curve.bands, {}, &ChangeByHeight::Band::change);
    const double relief = std::max({highest - lowest, curve.highest - curve.lowest, 1e-3});
    const double steepness =
        (most.change - least.change) / std::max(curve.highest - curve.lowest, relief / 4);
    // The fill is a weighted sum of compared cells. Its error is that less the voids' own change.
    BlockSums weights(m_all.columns, m_all.rows, std::ssize(m_blocks));
    BlockSums residuals = weights;
    BlockSums counts = weights;
    std::vector<double> filledFrom(curve.bands.size() + 1);
    for (std::size_t i = 0; i < m_blocks.size(); ++i) {
        const Block &block = m_blocks[i];
        if (block.voids == 0)
            continue;
        double height = found.meanHeightMetres;
        for (int pass = 0; pass < 3 && block.voidsWithHeight > 0; ++pass)
            height = (block.voidHeight - block.voidsWithChangedHeight * curve.at(height))
                     / block.voidsWithHeight;
        const double change = curve.at(height);
        found.cubicMetres += block.voids * change;
        found.ownCubicMetres += block.ownVoids * change;
        // Out there the change may go on as it did, or fade over the outline's range of heights.
        found.beyondCubicMetres +=
            block.voids * std::abs(height - std::clamp(height, curve.lowest, curve.highest))
            * std::max(steepness, std::abs(change) / relief);
        const auto [below, part] = curve.locate(height);
        filledFrom[below] += block.voids * (1 - part);
        filledFrom[below + 1] += block.voids * part;
        weights.sums[i] -= float(block.voids);
    }
    for (std::size_t i = 0; i < m_blocks.size(); ++i) {
        const Block &block = m_blocks[i];
        if (block.compared == 0)
            continue;
        const std::size_t band = curve.bandOf(i);
        weights.sums[i] += float(filledFrom[band] * block.compared / curve.bands[band].area);
        residuals.sums[i] =
            float(block.change / block.compared - curve.at(block.height / block.compared));
        counts.sums[i] = 1;
    }
    Covariogram scatter;
    scatter.add(residuals, counts, 0, SIZE_MAX);
    scatter.finish(counts);
    found.variance = scatter.varianceOfSum(weights);
    return found;
}

} // namespace tellurion
