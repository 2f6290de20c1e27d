// Loops over the rows of a catalogue, on all cores once there are enough of them.
#pragma once

#include <tbb/parallel_for.h>

#include <atomic>

namespace tellurion {

template<typename Visit>
void forEachOfMany(std::size_t count, const Visit &visit)
{
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, 4096), [&](const auto &range) {
        for (std::size_t row = range.begin(); row < range.end(); ++row)
            visit(row);
    });
}

template<typename Test>
bool holdsForAllOfMany(std::size_t count, const Test &test)
{
    std::atomic<bool> holds = true;
    forEachOfMany(count, [&](std::size_t row) {
        if (holds && !test(row))
            holds = false;
    });
    return holds;
}

} // namespace tellurion
