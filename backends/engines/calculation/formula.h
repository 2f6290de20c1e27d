#pragma once

#include "backends/kernels/formula_types.h"
#include "core/terrain/quantity.h"

#include <QStringList>

#include <vector>

namespace tellurion {

/// A formula as data. Its planes are its inputs, and then the results of its reductions.
struct Formula {
    static constexpr int longest = 2000;

    /// Throws UsageError, which points at the place. With no `names`, any will do.
    Formula(const QString &text, const QStringList &names);

    using Steps = std::vector<FormulaStep>;
    struct Reduction {
        int kind = OVER_TIME_MEAN;
        Steps steps;
    };

    /// Its unit, as far as that of its inputs shows it, or its classes if it is a condition.
    Quantity quantityOf(std::vector<Quantity> inputs) const;

    std::vector<Reduction> reductions; ///< each needs only earlier ones
    Steps steps;
};

} // namespace tellurion
