#pragma once

#include "core/terrain/georeference.h"

#include <cstdint>
#include <span>

namespace tellurion {

class Task;

/// A rectangle of samples.
struct GridWindow {
    std::int64_t column = 0;
    std::int64_t row = 0;
    std::int64_t columns = 0;
    std::int64_t rows = 0;

    bool operator==(const GridWindow &) const = default;
};

struct GridDescription {
    QString name;
    std::int64_t columns = 0;
    std::int64_t rows = 0;
    Georeference georeference;
    /// Changes whenever the heights could (path, size, date, dataset, overrides), and so can key a
    /// cache. Empty for a grid that must not be cached.
    QString identity;
};

/// Heights from a file or a generator, a window at a time, so that no grid has to fit in memory.
class GridSource {
public:
    virtual ~GridSource() = default;

    virtual const GridDescription &description() const = 0;

    /// Fills `heightsMetres` row by row, with NaN for missing data. The window lies inside the
    /// grid. One thread at a time; full-width bands from top to bottom are the fast order. Throws
    /// Error.
    virtual void read(const GridWindow &window, std::span<float> heightsMetres) = 0;

    /// Warns of what reading has had to assume so far.
    virtual void warnOfSamples(Task & /*task*/) const {}
};

} // namespace tellurion
