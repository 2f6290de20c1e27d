#pragma once

#include "backends/engines/analysis/difference.h"
#include "core/measure/correlated_error.h"
#include "core/measure/ground_scale.h"
#include "core/measure/outline_cells.h"

#include <map>

namespace tellurion {

/// Fewer cells of stable ground say nothing of a shift or an error.
inline constexpr std::size_t leastStableCells = 100;

/// The ground that is measured, and the ground that is stable, among the cells of a window.
struct ChangeGround {
    const Terrain &base;
    GridWindow window;
    GroundScale scale;
    const OutlineCells *inside = nullptr;   ///< null for everywhere
    const OutlineCells *unstable = nullptr; ///< null for nowhere
};

/// Gathers, block by block, what the differences say of their own error, and each feature's change.
class ChangeStatistics {
public:
    /// `expected` is of a sample of the stable ground. Differences far outside it are blunders or
    /// real change, and count towards the error as if they were at its limit.
    ChangeStatistics(const ChangeGround &ground, const RobustSpread &expected,
                     double leastChangeMetres);

    /// `differences` are of all the block's cells, or empty if it has none. The masks are the
    /// block's, and empty where the ground has no outlines.
    void add(const GridWindow &block, std::span<const float> differences,
             std::span<const std::uint8_t> inside, std::span<const std::uint8_t> unstable);
    /// Fills in all but the totals, which it needs, and the shifts.
    void finish(Difference &difference, bool isAligned);
    std::size_t stableCells() const { return m_stableCells; }

private:
    float errorOf(float difference) const;
    void keep(float difference);
    void addNearPairs(const GridWindow &block, std::span<const float> differences,
                      std::span<const std::uint8_t> unstable);
    void addFeatures(const GridWindow &block, std::span<const float> differences);

    const ChangeGround &m_ground;
    float m_centre;
    float m_limit;
    double m_leastChangeMetres;
    BlockSums m_errors;
    BlockSums m_stable;
    BlockSums m_compared;
    Covariogram m_covariogram;
    std::size_t m_stableCells = 0;
    std::size_t m_keptEvery = 1;
    std::vector<float> m_kept; ///< of the stable differences
    double m_stableSquareMetres = 0;
    double m_insideSquareMetres = 0;
    double m_voidSquareMetres = 0;
    std::map<std::uint32_t, FeatureChange> m_features; ///< whose meanMetres is still a volume
};

} // namespace tellurion
