#pragma once

#include "core/terrain/grid_source.h"

#include <glm/vec2.hpp>

#include <memory>
#include <vector>

namespace tellurion {

/// Takes samples that each have a longitude and a latitude to an even grid in degrees. A value is
/// bilinear among the four samples round it, and is missing where the nearest of them is.
class Swath {
public:
    static constexpr std::int64_t mostSamples = std::int64_t(1) << 26;

    /// `places` are row by row, and NaN where unknown. Throws Error if they span no ground.
    Swath(const std::vector<MapPoint> &places, std::int64_t columns, Task &task);

    /// `samples` has the shape of the places, and gives its name and its body.
    static std::shared_ptr<GridSource> resample(const std::shared_ptr<const Swath> &swath,
                                                GridSource &samples, const Georeference &body);

private:
    void layOut(const std::vector<MapPoint> &places, double spacingDegrees, bool holdsPole);
    void trace(const std::vector<MapPoint> &places, std::int64_t first);

    std::int64_t m_columns;
    GridDescription m_even;
    std::vector<glm::vec2> m_sources; ///< for each cell of that, a column and a row of the samples
};

} // namespace tellurion
