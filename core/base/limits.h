#pragma once

#include "core/base/error.h"

#include <optional>

namespace tellurion {

/// The range of one number of a request. Flags are checked against it, and widgets take it.
struct Limits {
    const char *name; ///< the flag's, without dashes
    double least;
    double most;

    bool holds(double value) const { return value >= least && value <= most; }

    /// Throws UsageError for a value outside the range.
    void check(std::optional<double> value) const
    {
        if (value && !holds(*value))
            throw UsageError(QString("⟦%1⟧ takes a number from %2 to %3, not \"%4\".")
                                 .arg(name)
                                 .arg(least)
                                 .arg(most)
                                 .arg(*value));
    }
};

} // namespace tellurion
