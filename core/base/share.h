#pragma once

#include "core/base/error.h"
#include <QStringList>

#include <cstdint>

namespace tellurion {

/// The Kth of N shares of some work.
struct Share {
    std::int64_t index = 0;
    std::int64_t count = 1;

    /// Its items among so many: from `first` up to, but without, `end`.
    std::size_t first(std::size_t items) const { return items * index / count; }
    std::size_t end(std::size_t items) const { return items * (index + 1) / count; }

    /// From "K/N". Throws UsageError.
    static Share parse(const QString &text)
    {
        bool hasIndex = false;
        const Share share{text.section('/', 0, 0).toLongLong(&hasIndex),
                          text.section('/', 1).toLongLong()};
        if (!hasIndex || share.index < 0 || share.index >= share.count || share.count > 1'000'000)
            throw UsageError(QString("⟦part %1⟧ is no share: K/N counts from 0/N to N-1/N, and N "
                                     "is at most a million.")
                                 .arg(text));
        return share;
    }
};

} // namespace tellurion
