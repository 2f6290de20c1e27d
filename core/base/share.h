#pragma once

#include "core/base/error.h"

#include <cstdint>

namespace tellurion {

/// The Kth of N shares of some work: `--part K/N`.
struct Share {
    std::int64_t index = 0;
    std::int64_t count = 1;

    /// Its items among so many: from `first` up to, but without, `end`.
    std::size_t first(std::size_t items) const { return items * index / count; }
    std::size_t end(std::size_t items) const { return items * (index + 1) / count; }

    /// Throws UsageError.
    void check() const
    {
        if (index < 0 || index >= count || count > 1'000'000)
            throw UsageError(QString("⟦part %1/%2⟧ is no share: K/N counts from 0/N to N-1/N, and "
                                     "N is at most a million.")
                                 .arg(index)
                                 .arg(count));
    }
};

} // namespace tellurion
