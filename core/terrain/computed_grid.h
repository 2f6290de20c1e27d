#pragma once

#include "core/terrain/grid_source.h"

#include <functional>
#include <memory>

namespace tellurion {

/// Does what GridSource::read does.
using WindowFunction = std::function<void(const GridWindow &window, std::span<float> samples)>;

/// It passes on the warnings of `origin`, the source that `read` draws on.
std::unique_ptr<GridSource> gridReadBy(GridDescription grid, WindowFunction read,
                                       std::shared_ptr<const GridSource> origin = {});

/// Gives the sample of a column and a row. Safe from any thread.
using SampleFunction = std::function<float(std::int64_t column, std::int64_t row)>;

std::shared_ptr<GridSource> computedGrid(GridDescription grid, SampleFunction sampleAt);

} // namespace tellurion
